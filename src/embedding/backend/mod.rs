//! Loading a model, and running it.

mod download;
mod encoder;
mod files;
mod token_cache;
mod token_table;
mod tokenizer;
mod weights;
mod whitening;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use xxhash_rust::xxh3::xxh3_128;
use zerocopy::IntoBytes;

use self::encoder::{Config, Encoder};
use self::files::{ModelFiles, ModelLocation};
use self::token_cache::tokenize_words;
use self::token_table::{TokenTable, find_cache_directory};
use self::tokenizer::Tokenizer;
use super::{ModelIdentity, StaticVector, create_model_error};
use crate::error::{Error, Result};
use crate::work::Progress;

/// The models that a process keeps loaded.
const MAX_LOADED_MODELS: usize = 2;

/// The cache of sentence embeddings is cleared at this size, which is 75 MB for the default model.
const MAX_CACHED_SENTENCES: usize = 50_000;

static LOADED_MODELS: Mutex<Vec<(ModelLocation, Arc<Model>)>> = Mutex::new(Vec::new());

/// A BERT sentence encoder with mean pooling, its tokenizer and its token table.
pub struct Model {
    identity: ModelIdentity,
    files: ModelFiles,
    config: Config,
    tokenizer: Tokenizer,
    /// The tokens before and after each sequence.
    delimiters: [u32; 2],
    table: TokenTable,
    /// Building an index does not need it.
    encoder: OnceLock<Result<Encoder, String>>,
    /// By the hash of the tokens.
    sentence_cache: Mutex<foldhash::HashMap<u128, Arc<[f32]>>>,
}

impl Model {
    /// Loads the model in the directory `name`, or the one with that Hugging Face id. The first
    /// use of a model downloads it and computes its token table.
    pub fn load(name: &str, expected_hash: Option<u128>, progress: &Progress) -> Result<Arc<Self>> {
        let location = ModelLocation::parse(name)?;
        let mut loaded = LOADED_MODELS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, model)) = loaded.iter().find(|(other, _)| *other == location) {
            return check_hash(name, model.identity.hash, expected_hash).map(|()| model.clone());
        }
        // A rayon thread that waited for parallel work here could start a task that takes the
        // same lock. So a plain thread waits, for a separate pool.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let pool = pool.build().map_err(|error| create_model_error(name, error))?;
        let open = || pool.install(|| Self::open(name, &location, expected_hash, progress));
        let model = std::thread::scope(|scope| scope.spawn(open).join());
        progress.set_preparation(None);
        let model = Arc::new(model.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        loaded.truncate(MAX_LOADED_MODELS - 1);
        loaded.insert(0, (location, model.clone()));
        Ok(model)
    }

    fn open(
        name: &str,
        location: &ModelLocation,
        expected_hash: Option<u128>,
        progress: &Progress,
    ) -> Result<Self> {
        let fail = |file: &str, error: &dyn std::fmt::Display| {
            create_model_error(name, format_args!("{file}: {error}"))
        };
        let files = ModelFiles::open(name, location, progress)?;
        let hash = files.compute_hash();
        check_hash(name, hash, expected_hash)?;
        let config = Config::parse(&files.config).map_err(|it| fail(files::CONFIG, &it))?;
        let cache_path = find_cache_directory()?.join(format!("{hash:032x}.tokenizer"));
        let cached = tokenizer::read_cached(&cache_path);
        let is_cached = cached.is_some();
        let compiled = cached
            .map_or_else(|| tokenizer::compile_json(&files.tokenizer, config.vocab_size), Ok)
            .map_err(|it| fail(files::TOKENIZER, &it))?;
        let delimiters = compiled.1;
        let table = TokenTable::open_or_compute(hash, config.vocab_size, progress, || {
            let encoder = Encoder::new(&config, &files.weights, delimiters)
                .map_err(|it| fail(files::WEIGHTS, &it))?;
            let weights = &files.weights;
            Ok(move |tokens: &[u32]| {
                encoder.embed(weights, &Vec::from_iter(tokens.chunks(1)), progress)
            })
        })?;
        if !is_cached {
            // A read-only cache that has the token table is slower to load, but works.
            _ = tokenizer::write_cached(&cache_path, &compiled);
        }
        Ok(Self {
            identity: ModelIdentity { name: files.name.clone(), hash },
            files,
            config,
            tokenizer: compiled.0,
            delimiters,
            table,
            encoder: OnceLock::new(),
            sentence_cache: Mutex::default(),
        })
    }

    pub fn get_identity(&self) -> &ModelIdentity {
        &self.identity
    }

    /// The tokens of `text`, without delimiters. Each is below the vocabulary size.
    pub fn tokenize(&self, text: &str) -> Vec<u32> {
        tokenize_words(self.identity.hash, text, |word, tokens| {
            let ids = self.tokenizer.encode_ids(word, false).into_iter();
            tokens.extend(ids.filter(|&id| (id as usize) < self.config.vocab_size));
        })
    }

    #[inline]
    pub fn get_token_vector(&self, token: u32) -> &[i8] {
        self.table.get_row(token)
    }

    pub fn sum_token_vectors(&self, tokens: &[u32]) -> StaticVector {
        self.table.sum_rows(tokens)
    }

    /// The embedding of each sequence of tokens. It does not depend on the other sequences.
    pub fn embed_sentences(
        &self,
        sentences: &[&[u32]],
        progress: &Progress,
    ) -> Result<Vec<Arc<[f32]>>> {
        let lock_cache = || self.sentence_cache.lock().unwrap_or_else(PoisonError::into_inner);
        let keys: Vec<_> = sentences.iter().map(|tokens| xxh3_128(tokens.as_bytes())).collect();
        let (mut embeddings, mut missing) = (foldhash::HashMap::default(), BTreeMap::new());
        for (&key, &tokens) in keys.iter().zip(sentences) {
            match lock_cache().get(&key) {
                Some(embedding) => _ = embeddings.insert(key, Arc::clone(embedding)),
                None => _ = missing.insert(key, tokens),
            }
        }
        if !missing.is_empty() {
            let encoder = self
                .encoder
                .get_or_init(|| Encoder::new(&self.config, &self.files.weights, self.delimiters))
                .as_ref()
                .map_err(|error| create_model_error(&self.identity.name, error))?;
            let sequences = Vec::from_iter(missing.values().copied());
            let computed = encoder.embed(&self.files.weights, &sequences, progress)?;
            let mut cache = lock_cache();
            if cache.len() >= MAX_CACHED_SENTENCES {
                cache.clear();
            }
            for (key, embedding) in missing.into_keys().zip(computed.into_iter().map(Arc::from)) {
                cache.insert(key, Arc::clone(&embedding));
                embeddings.insert(key, embedding);
            }
        }
        Ok(keys.iter().map(|key| Arc::clone(&embeddings[key])).collect())
    }
}

fn check_hash(name: &str, actual: u128, expected: Option<u128>) -> Result<(), Error> {
    if expected.is_none_or(|expected| expected == actual) {
        return Ok(());
    }
    Err(create_model_error(name, format_args!("its files have a different hash, {actual:032x}")))
}
