//! The forward pass of a BERT encoder with mean pooling, on the kernels of `rten`.
//!
//! The sequences of a batch are concatenated without padding, one row for each token.

use std::ops::Range;

use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use super::weights::{Weights, iter_floats};
use crate::embedding::{DIMENSIONS, compute_dot_product};
use crate::error::Result;
use crate::work::Progress;

/// With this many rows, a batch amortizes reading the weights and its activations fit in cache.
const BATCH_ROWS: usize = 192;

/// Sentence encoders are trained on sequences of at most this many tokens.
const MAX_SEQUENCE_TOKENS: usize = 128;

/// The fields of `config.json` that inference needs.
#[derive(Deserialize)]
pub struct Config {
    pub vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f32,
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let value: serde_json::Value = serde_json::from_slice(json).map_err(|it| it.to_string())?;
        let supported = [
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ];
        for (field, expected) in supported {
            if let Some(actual) = value.get(field).filter(|&actual| actual != expected) {
                return Err(format!("{field} is {actual}, and only \"{expected}\" is supported"));
            }
        }
        let config = Self::deserialize(value).map_err(|error| error.to_string())?;
        let Self { hidden_size, num_attention_heads, .. } = config;
        if hidden_size < DIMENSIONS || !hidden_size.is_multiple_of(num_attention_heads) {
            return Err(format!(
                "hidden_size is {hidden_size}, and must be at least {DIMENSIONS} and a multiple \
                 of num_attention_heads, {num_attention_heads}"
            ));
        }
        if config.max_position_embeddings < 3
            || config.type_vocab_size == 0
            || config.intermediate_size == 0
        {
            return Err(
                "max_position_embeddings, type_vocab_size or intermediate_size is too small"
                    .to_owned(),
            );
        }
        Ok(config)
    }
}

struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    fn read(
        weights: &Weights,
        name: &str,
        shape @ [outputs, _]: [usize; 2],
    ) -> Result<Self, String> {
        let weight = weights.read_tensor(&format!("{name}.weight"), &shape)?;
        let weight = Matrix::from_data(shape, &weight[..]);
        Ok(Self {
            weight: GemmExecutor::<f32>::new().prepack_b(weight.transposed()),
            bias: weights.read_tensor(&format!("{name}.bias"), &[outputs])?,
        })
    }

    /// Sets `output` to `input * weight + bias + beta * output`.
    fn apply(&self, input: &[f32], row_count: usize, beta: f32, output: &mut Vec<f32>) {
        output.resize(row_count * self.bias.len(), 0.0);
        let input = Matrix::from_data([row_count, input.len() / row_count], input);
        let bias = Some(BiasVector::Row(&self.bias));
        let options = GemmOptions { beta, bias, ..GemmOptions::default() };
        GemmExecutor::<f32>::new()
            .gemm(output, GemmInputA::Unpacked(input), GemmInputB::Packed(&self.weight), options)
            .expect("the shapes were validated when the weights were read");
    }
}

struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    fn read(weights: &Weights, name: &str, config: &Config) -> Result<Self, String> {
        let read = |part| weights.read_tensor(&format!("{name}.{part}"), &[config.hidden_size]);
        Ok(Self { weight: read("weight")?, bias: read("bias")?, epsilon: config.layer_norm_eps })
    }

    fn apply(&self, rows: &mut [f32]) {
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

struct Layer {
    /// The projections to queries, keys and values.
    projections: [Linear; 3],
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn read(weights: &Weights, index: usize, config: &Config) -> Result<Self, String> {
        let Config { hidden_size, intermediate_size, .. } = *config;
        let get_name = |name: &str| format!("encoder.layer.{index}.{name}");
        let read_linear = |name, shape| Linear::read(weights, &get_name(name), shape);
        let read_square = |name| read_linear(name, [hidden_size; 2]);
        let read_norm = |name| LayerNorm::read(weights, &get_name(name), config);
        Ok(Self {
            projections: [
                read_square("attention.self.query")?,
                read_square("attention.self.key")?,
                read_square("attention.self.value")?,
            ],
            attention_output: read_square("attention.output.dense")?,
            attention_norm: read_norm("attention.output.LayerNorm")?,
            intermediate: read_linear("intermediate.dense", [intermediate_size, hidden_size])?,
            output: read_linear("output.dense", [hidden_size, intermediate_size])?,
            output_norm: read_norm("output.LayerNorm")?,
        })
    }
}

pub struct Encoder {
    hidden_size: usize,
    head_size: usize,
    /// The maximum length of a sequence, without its delimiters.
    max_token_count: usize,
    delimiters: [u32; 2],
    /// The bytes of the word embeddings in the weights file, which are too many to copy.
    word_embeddings: Range<usize>,
    /// With the embedding of token type 0 added.
    position_embeddings: Vec<f32>,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn new(config: &Config, file: &[u8], delimiters: [u32; 2]) -> Result<Self, String> {
        let (weights, hidden_size) = (Weights::parse(file)?, config.hidden_size);
        let read = |name, row_count| weights.read_tensor(name, &[row_count, hidden_size]);
        let mut position_embeddings =
            read("embeddings.position_embeddings.weight", config.max_position_embeddings)?;
        let types = read("embeddings.token_type_embeddings.weight", config.type_vocab_size)?;
        for row in position_embeddings.chunks_exact_mut(hidden_size) {
            add_scaled(row, &types, 1.0);
        }
        let layers = (0..config.num_hidden_layers).map(|it| Layer::read(&weights, it, config));
        Ok(Self {
            hidden_size,
            head_size: hidden_size / config.num_attention_heads,
            max_token_count: config.max_position_embeddings.min(MAX_SEQUENCE_TOKENS) - 2,
            delimiters,
            word_embeddings: weights.find_tensor(
                "embeddings.word_embeddings.weight",
                &[config.vocab_size, hidden_size],
            )?,
            position_embeddings,
            embedding_norm: LayerNorm::read(&weights, "embeddings.LayerNorm", config)?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    /// The mean of the last layer's output for each of `sequences`. `file` is the one given to
    /// [`new`](Self::new), and all tokens are below the vocabulary size.
    pub fn embed(
        &self,
        file: &[u8],
        sequences: &[&[u32]],
        progress: &Progress,
    ) -> Result<Vec<Vec<f32>>> {
        let (mut batches, mut start, mut row_count) = (Vec::new(), 0, 0);
        for (index, tokens) in sequences.iter().enumerate() {
            row_count += tokens.len() + 2;
            if row_count >= BATCH_ROWS || index + 1 == sequences.len() {
                batches.push(&sequences[start..=index]);
                (start, row_count) = (index + 1, 0);
            }
        }
        let embed = |batch| progress.check().map(|()| self.embed_batch(file, batch));
        let batches: Vec<_> = batches.into_par_iter().map(embed).collect::<Result<_>>()?;
        Ok(batches.into_iter().flatten().collect())
    }

    fn embed_batch(&self, file: &[u8], sequences: &[&[u32]]) -> Vec<Vec<f32>> {
        let width = self.hidden_size;
        let (mut hidden, spans) = self.look_up_embeddings(file, sequences);
        let row_count = hidden.len() / width;
        self.embedding_norm.apply(&mut hidden);
        let (mut projected, mut context, mut intermediate): ([Vec<f32>; 3], Vec<f32>, Vec<f32>) =
            Default::default();
        for layer in &self.layers {
            for (projection, output) in layer.projections.iter().zip(&mut projected) {
                projection.apply(&hidden, row_count, 0.0, output);
            }
            context.clear();
            context.resize(hidden.len(), 0.0);
            for span in &spans {
                let inputs = projected.each_ref().map(|rows| &rows[span.clone()]);
                self.apply_attention(inputs, &mut context[span.clone()]);
            }
            layer.attention_output.apply(&context, row_count, 1.0, &mut hidden);
            layer.attention_norm.apply(&mut hidden);
            layer.intermediate.apply(&hidden, row_count, 0.0, &mut intermediate);
            Gelu {}.map_mut(&mut intermediate);
            layer.output.apply(&intermediate, row_count, 1.0, &mut hidden);
            layer.output_norm.apply(&mut hidden);
        }
        let compute_mean = |span: Range<usize>| {
            let (mut mean, scale) = (vec![0.0; width], width as f32 / span.len() as f32);
            hidden[span].chunks_exact(width).for_each(|row| add_scaled(&mut mean, row, scale));
            mean
        };
        spans.into_iter().map(compute_mean).collect()
    }

    /// The input rows of all `sequences`, and the range of each one's values.
    fn look_up_embeddings(
        &self,
        file: &[u8],
        sequences: &[&[u32]],
    ) -> (Vec<f32>, Vec<Range<usize>>) {
        let (words, row_bytes) = (&file[self.word_embeddings.clone()], 4 * self.hidden_size);
        let ([first, last], mut rows, mut spans) = (self.delimiters, Vec::new(), Vec::new());
        for tokens in sequences {
            let (start, tokens) = (rows.len(), tokens.iter().copied().take(self.max_token_count));
            for token in [first].into_iter().chain(tokens).chain([last]) {
                rows.extend(iter_floats(&words[token as usize * row_bytes..][..row_bytes]));
            }
            add_scaled(&mut rows[start..], &self.position_embeddings, 1.0);
            spans.push(start..rows.len());
        }
        (rows, spans)
    }

    /// Adds the multi-head self-attention of one sequence to `output`.
    fn apply_attention(&self, [queries, keys, values]: [&[f32]; 3], output: &mut [f32]) {
        let (width, head_size) = (self.hidden_size, self.head_size);
        let scale = (head_size as f32).sqrt().recip();
        let mut scores = vec![0.0; queries.len() / width];
        for head in (0..width).step_by(head_size).map(|start| start..start + head_size) {
            for (query, output) in queries.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
                let (query, output) = (&query[head.clone()], &mut output[head.clone()]);
                for (score, key) in scores.iter_mut().zip(keys.chunks_exact(width)) {
                    *score = scale * compute_dot_product(query, &key[head.clone()]);
                }
                Softmax::new_mut(&mut scores).dispatch();
                for (&score, value) in scores.iter().zip(values.chunks_exact(width)) {
                    add_scaled(output, &value[head.clone()], score);
                }
            }
        }
    }
}

#[inline]
fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
