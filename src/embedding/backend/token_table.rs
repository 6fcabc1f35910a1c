//! The static embedding of each token, computed once for a model and cached on disk.
//!
//! The file is a sequence of parts. Each has the rows of [`PART_TOKENS`] tokens and a checksum, so
//! an interrupted or damaged file keeps its intact parts. Index files depend on how the rows are
//! computed, which `format-spec/` defines.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use memmap2::Mmap;
use prefetch_index::prefetch_index;

use super::files::map_file;
use super::whitening::Whitening;
use crate::embedding::{DIMENSIONS, StaticVector, estimate_inverse_frequency};
use crate::error::{Error, Result};
use crate::work::{Preparation, PreparationStep, Progress};

/// The environment variable that overrides the cache directory.
const CACHE_VARIABLE: &str = "PLAGINDEX_CACHE";

const PART_TOKENS: usize = 1024;
const PART_ROW_BYTES: usize = PART_TOKENS * DIMENSIONS;
const PART_BYTES: usize = PART_ROW_BYTES + size_of::<u32>();

/// Whitening is fitted on all tokens below this id, which are the most frequent ones, and on every
/// [`SAMPLE_STEP`]th token from there on.
const DENSE_SAMPLE_END: usize = 4000;
const SAMPLE_STEP: usize = 60;

/// With this factor, few components of a rare token are clipped to the range of `i8`.
const QUANTIZATION_SCALE: f64 = 3.0;

/// This many rows fit in the L1 cache, and are all those of a typical chunk.
const MAX_PREFETCHED_ROWS: usize = 96;

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct TokenTable(Mmap);

impl TokenTable {
    /// `create_embedder` is called only if rows are missing. Its result embeds each token alone.
    pub fn open_or_compute<Embed: Fn(&[u32]) -> Result<Vec<Vec<f32>>>>(
        model_hash: u128,
        vocab_size: usize,
        progress: &Progress,
        create_embedder: impl FnOnce() -> Result<Embed>,
    ) -> Result<Self> {
        let (directory, part_count) = (find_cache_directory()?, vocab_size.div_ceil(PART_TOKENS));
        let path = directory.join(format!("{model_hash:032x}.tokens"));
        if let Some(table) = Self::open(&path, part_count) {
            return Ok(table);
        }
        let embed = create_embedder()?;
        let report = |part: usize| {
            let (step, completed) = (PreparationStep::TokenTable, (part * PART_TOKENS) as u64);
            progress.set_preparation(Some(Preparation {
                step,
                completed,
                total: vocab_size as u64,
            }));
        };
        std::fs::create_dir_all(&directory).map_err(Error::io(&directory))?;
        let partial_path = path.with_extension("partial");
        let count_parts = || map_file(&partial_path).map_or(0, |it| count_intact_parts(&it));
        let _lock = acquire_lock(&path.with_extension("lock"), progress, || {
            report(partial_path.metadata().map_or(0, |it| it.len() as usize / PART_BYTES));
        })?;
        // Another process may have held the lock, and finished.
        if let Some(table) = Self::open(&path, part_count) {
            return Ok(table);
        }
        let (first_part, to_error) = (count_parts().min(part_count), Error::io(&partial_path));
        report(first_part);
        let file = File::options().create(true).write(true).truncate(false).open(&partial_path);
        let mut file = file.map_err(&to_error)?;
        file.set_len((first_part * PART_BYTES) as u64).map_err(&to_error)?;
        io::Seek::seek(&mut file, io::SeekFrom::End(0)).map_err(&to_error)?;
        let whitening = fit_whitening(vocab_size, &embed)?;
        for part in first_part..part_count {
            let tokens = part * PART_TOKENS..vocab_size.min((part + 1) * PART_TOKENS);
            let tokens: Vec<_> = tokens.map(|token| token as u32).collect();
            file.write_all(&encode_part(&tokens, &embed(&tokens)?, &whitening))
                .map_err(&to_error)?;
            report(part + 1);
        }
        drop(file);
        std::fs::rename(&partial_path, &path).map_err(&to_error)?;
        Self::open(&path, part_count)
            .ok_or_else(|| Error::io(&path)(io::Error::other("checksum mismatch after writing")))
    }

    /// `None` unless the file is complete and intact.
    fn open(path: &Path, part_count: usize) -> Option<Self> {
        map_file(path).ok().filter(|bytes| count_intact_parts(bytes) == part_count).map(Self)
    }

    /// `token` is below the vocabulary size.
    #[inline]
    pub fn get_row(&self, token: u32) -> &[i8] {
        let (part, row) = (token as usize / PART_TOKENS, token as usize % PART_TOKENS);
        zerocopy::transmute_ref!(&self.0[part * PART_BYTES + row * DIMENSIONS..][..DIMENSIONS])
    }

    /// All `tokens` are below the vocabulary size.
    pub fn sum_rows(&self, tokens: &[u32]) -> StaticVector {
        for row in tokens.iter().take(MAX_PREFETCHED_ROWS).map(|&token| self.get_row(token)) {
            (0..DIMENSIONS).step_by(64).for_each(|offset| prefetch_index(row, offset));
        }
        let mut total = [0; DIMENSIONS];
        // A sum of this many rows fits in 16 bits, which doubles the lanes of a vector register.
        for tokens in tokens.chunks(256) {
            let mut sums = [0i16; DIMENSIONS];
            for &token in tokens {
                for (sum, &value) in sums.iter_mut().zip(self.get_row(token)) {
                    *sum = sum.wrapping_add(value.into());
                }
            }
            total.iter_mut().zip(sums).for_each(|(total, sum)| *total += i32::from(sum));
        }
        total
    }
}

pub fn find_cache_directory() -> Result<PathBuf> {
    let configured = std::env::var_os(CACHE_VARIABLE).filter(|path| !path.is_empty());
    let directory =
        configured.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("plagindex")));
    directory.ok_or_else(|| {
        Error::InvalidOption(format!("the user has no cache directory; set {CACHE_VARIABLE}"))
    })
}

fn acquire_lock(path: &Path, progress: &Progress, on_wait: impl Fn()) -> Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(path);
    let file = file.map_err(Error::io(path))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(Error::io(path)(error)),
            Err(TryLockError::WouldBlock) => progress.check()?,
        }
        on_wait();
        std::thread::sleep(LOCK_POLL_INTERVAL);
    }
}

/// The number of leading parts that match their checksums.
fn count_intact_parts(bytes: &[u8]) -> usize {
    let parts = bytes.as_chunks::<PART_BYTES>().0.iter().map(|part| part.split_at(PART_ROW_BYTES));
    parts.take_while(|(rows, checksum)| crc32fast::hash(rows).to_le_bytes() == **checksum).count()
}

/// Weights each token by its frequency under Zipf's law, so that no corpus is needed.
fn fit_whitening(
    vocab_size: usize,
    embed: impl Fn(&[u32]) -> Result<Vec<Vec<f32>>>,
) -> Result<Whitening> {
    let dense_end = DENSE_SAMPLE_END.min(vocab_size);
    let tokens = (0..dense_end).chain((dense_end..vocab_size).step_by(SAMPLE_STEP));
    let tokens: Vec<_> = tokens.map(|token| token as u32).collect();
    let weights = tokens.iter().map(|&token| {
        let multiplicity = if (token as usize) < dense_end { 1 } else { SAMPLE_STEP };
        multiplicity as f64 * estimate_inverse_frequency(token) / (f64::from(token) + 10.0)
    });
    Ok(Whitening::fit(&Vec::from_iter(embed(&tokens)?.into_iter().zip(weights))))
}

fn encode_part(tokens: &[u32], embeddings: &[Vec<f32>], whitening: &Whitening) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(PART_BYTES);
    for (&token, embedding) in tokens.iter().zip(embeddings) {
        let scale = (QUANTIZATION_SCALE * estimate_inverse_frequency(token)) as f32;
        bytes.extend(
            whitening.apply(embedding).map(|it| ((it * scale).round() as i8).cast_unsigned()),
        );
    }
    bytes.resize(PART_ROW_BYTES, 0);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}
