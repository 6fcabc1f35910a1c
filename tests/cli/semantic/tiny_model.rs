//! A generated model, and texts in its two artificial languages.
//!
//! Each concept has a word, a synonym and a foreign word, whose embeddings are nearly equal.

use std::collections::BTreeMap;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use zerocopy::IntoBytes;

const CONCEPT_COUNT: usize = 300;
const HIDDEN_SIZE: usize = 256;
const INTERMEDIATE_SIZE: usize = 8;
const MAX_POSITION_COUNT: usize = 64;

/// The first ids are those of a real vocabulary's most frequent tokens, which have no weight.
const RESERVED_TOKEN_COUNT: usize = 60;

#[derive(Clone, Copy)]
pub enum Wording {
    Original,
    /// Three words in four are synonyms.
    Paraphrase,
    Translation,
}

fn spell_word(concept: usize, variant: usize) -> String {
    let mut random = fastrand::Rng::with_seed((3 * concept + variant) as u64);
    let alphabet = if variant == 2 { 'α'..='ρ' } else { 'a'..='z' };
    (0..7).map(|_| random.char(alphabet.clone())).collect()
}

/// `sentence_count` sentences of 16 words. The `seed` determines their meaning.
pub fn generate_text(seed: u64, sentence_count: usize, wording: Wording) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut generate_sentence = || {
        let words = (0..16).map(|position| {
            let variant = match wording {
                Wording::Original => 0,
                Wording::Paraphrase => usize::from(position % 4 != 3),
                Wording::Translation => 2,
            };
            spell_word(random.usize(..CONCEPT_COUNT), variant)
        });
        let sentence = Vec::from_iter(words).join(" ");
        format!("{sentence}.")
    };
    Vec::from_iter((0..sentence_count).map(|_| generate_sentence())).join(" ")
}

/// Writes the three files of a model to `directory`. Each `seed` gives different weights.
pub fn write_model(directory: &Path, seed: u64) {
    let mut tokens = Vec::from_iter(["[UNK]", "[CLS]", "[SEP]", "."].map(str::to_owned));
    tokens.extend((tokens.len()..RESERVED_TOKEN_COUNT).map(|id| format!("[unused{id}]")));
    tokens.extend((0..3 * CONCEPT_COUNT).map(|id| spell_word(id / 3, id % 3)));
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "vocab_size": tokens.len(),
        "hidden_size": HIDDEN_SIZE, "intermediate_size": INTERMEDIATE_SIZE,
        "num_hidden_layers": 1, "num_attention_heads": 4, "type_vocab_size": 1,
        "max_position_embeddings": MAX_POSITION_COUNT, "layer_norm_eps": 1e-12,
    });
    let vocabulary: BTreeMap<_, _> = tokens.iter().zip(0..).collect();
    let tokenizer = json!({
        "version": "1.0", "truncation": null, "padding": null, "added_tokens": [],
        "normalizer": null, "pre_tokenizer": {"type": "BertPreTokenizer"}, "decoder": null,
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    std::fs::create_dir_all(directory).unwrap();
    std::fs::write(directory.join("config.json"), config.to_string()).unwrap();
    std::fs::write(directory.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    std::fs::write(directory.join("model.safetensors"), generate_weights(seed)).unwrap();
}

fn generate_weights(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut words = vec![0.0f32; RESERVED_TOKEN_COUNT * HIDDEN_SIZE];
    for _ in 0..CONCEPT_COUNT {
        let concept: Vec<_> = (0..HIDDEN_SIZE).map(|_| random.f32() - 0.5).collect();
        words.extend(concept.repeat(3).iter().map(|value| value + 0.1 * (random.f32() - 0.5)));
    }
    let shape = vec![words.len() / HIDDEN_SIZE, HIDDEN_SIZE];
    let mut tensors = vec![("embeddings.word_embeddings.weight".to_owned(), shape, words)];
    let mut push_constant = |name: String, shape: &[usize], value: f32| {
        tensors.push((name, shape.to_vec(), vec![value; shape.iter().product()]));
    };
    for (name, row_count) in [("position", MAX_POSITION_COUNT), ("token_type", 1)] {
        push_constant(
            format!("embeddings.{name}_embeddings.weight"),
            &[row_count, HIDDEN_SIZE],
            0.0,
        );
    }
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        push_constant(format!("{name}.LayerNorm.weight"), &[HIDDEN_SIZE], 1.0);
        push_constant(format!("{name}.LayerNorm.bias"), &[HIDDEN_SIZE], 0.0);
    }
    for (name, shape) in [
        ("attention.self.query", [HIDDEN_SIZE; 2]),
        ("attention.self.key", [HIDDEN_SIZE; 2]),
        ("attention.self.value", [HIDDEN_SIZE; 2]),
        ("attention.output.dense", [HIDDEN_SIZE; 2]),
        ("intermediate.dense", [INTERMEDIATE_SIZE, HIDDEN_SIZE]),
        ("output.dense", [HIDDEN_SIZE, INTERMEDIATE_SIZE]),
    ] {
        push_constant(format!("encoder.layer.0.{name}.weight"), &shape, 0.0);
        push_constant(format!("encoder.layer.0.{name}.bias"), &shape[..1], 0.0);
    }
    let views = tensors.iter().map(|(name, shape, values)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), values.as_bytes()).unwrap())
    });
    safetensors::serialize(views, None).unwrap()
}
