//! The scores of sentence pairs: by static embeddings, by aligned tokens, and by the model.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::chain::{Cell, Chain, find_chains};
use super::parameters::SemanticParameters;
use super::sentences::{Sentence, SentenceReader, SentenceVector};
use super::tokens::{TokenMatch, TokenWeights, align_tokens, find_token_matches};
use crate::alignment::types::Kind;
use crate::embedding::compute_dot_product;
use crate::error::Result;
use crate::work::Progress;

/// The query sentences and the target sentences of a pair.
pub type PairRanges = [Range<usize>; 2];

/// Scores the pairs of the query's sentences and one target's, and caches what they share.
pub struct PairScorer<'a> {
    pub sentences: [&'a [Sentence]; 2],
    pub params: &'a SemanticParameters,
    reader: &'a SentenceReader<'a>,
    token_matches: HashMap<Cell, Vec<TokenMatch>>,
    aligned_weights: HashMap<PairRanges, f32>,
    /// By side and sentence. Each has the length of its token count, so that the sum of two
    /// approximates the embedding of both sentences.
    embeddings: HashMap<(usize, usize), SentenceVector>,
}

impl<'a> PairScorer<'a> {
    pub fn new(sentences: [&'a [Sentence]; 2], reader: &'a SentenceReader) -> Self {
        Self {
            sentences,
            params: reader.params,
            reader,
            token_matches: HashMap::default(),
            aligned_weights: HashMap::default(),
            embeddings: HashMap::default(),
        }
    }

    /// The chains through `cells` with at least `min_score`, where `score_pair` scores one pair.
    pub fn chain_cells(
        &mut self,
        cells: &[Cell],
        shapes: &[Cell],
        min_score: f32,
        mut score_pair: impl FnMut(&mut Self, &PairRanges) -> f32,
    ) -> Vec<Chain> {
        let ([queries, targets], params) = (self.sentences, self.params);
        let is_contiguous = |first: Cell, last: Cell| {
            queries[first.0].run == queries[last.0].run
                && targets[first.1].run == targets[last.1].run
        };
        let score_pair = |ranges: &PairRanges| {
            let merge_count = ranges[0].len() + ranges[1].len() - 2;
            score_pair(self, ranges) - params.merge_penalty * merge_count as f32
        };
        find_chains(cells, shapes, is_contiguous, score_pair, params.gap_penalty, min_score)
    }

    pub fn score_static(&self, ranges: &PairRanges) -> f32 {
        let get_vector = |side: usize, index: usize| &self.sentences[side][index].static_vector;
        let excess = compute_cosine(ranges, get_vector) - self.params.static_baseline;
        self.params.static_gain * self.count_cosine_tokens(ranges) * excess
    }

    /// The exact score of a pair in a passage of `kind`.
    pub fn score_pair(&mut self, ranges: &PairRanges, kind: Kind) -> f32 {
        match kind {
            Kind::Translation => self.score_translation(ranges),
            _ => self.score_paraphrase(ranges),
        }
    }

    fn score_paraphrase(&mut self, ranges: &PairRanges) -> f32 {
        let params = self.params;
        params.paraphrase_gain * self.get_aligned_weight(ranges)
            + params.paraphrase_weight_bonus * self.sum_weights(ranges, |it| it.total_weight)
            - params.paraphrase_length_penalty * self.get_length(ranges)
            + params.pair_bonus
    }

    /// The model's score applies if all the sentences have been embedded, and it is the higher one.
    /// It does not depend on the order of the words, which differs most between distant languages.
    fn score_translation(&mut self, ranges: &PairRanges) -> f32 {
        let params = self.params;
        let score = params.translation_gain * self.get_aligned_weight(ranges)
            - params.translation_length_penalty * self.get_length(ranges);
        if iter_sentences(ranges).all(|key| self.embeddings.contains_key(&key)) {
            let cosine = compute_cosine(ranges, |side, index| &self.embeddings[&(side, index)]);
            let excess = cosine - params.model_baseline;
            return score.max(params.model_gain * self.count_cosine_tokens(ranges) * excess);
        }
        score
    }

    /// The total length of both sides, in tokens.
    pub fn get_length(&self, ranges: &PairRanges) -> f32 {
        self.sum_weights(ranges, |weights| weights.length)
    }

    /// Runs the model on those sentences of `cells` that have no embedding yet.
    pub fn embed_cells(&mut self, cells: &[Cell], progress: &Progress) -> Result<()> {
        let mut keys: BTreeSet<_> =
            cells.iter().flat_map(|&(row, column)| [(0, row), (1, column)]).collect();
        keys.retain(|key| !self.embeddings.contains_key(key));
        let get_tokens = |&(side, index): &(usize, usize)| &self.sentences[side][index].tokens[..];
        let tokens: Vec<_> = keys.iter().map(get_tokens).collect();
        let computed = self.reader.model.embed_sentences(&tokens, progress)?;
        for ((key, tokens), embedding) in keys.into_iter().zip(tokens).zip(computed) {
            let scale = tokens.len() as f32 / compute_dot_product(&embedding, &embedding).sqrt();
            let components = embedding.iter().map(|value| value * scale).collect();
            self.embeddings.insert(key, SentenceVector::new(components));
        }
        Ok(())
    }

    fn get_aligned_weight(&mut self, ranges: &PairRanges) -> f32 {
        if let Some(&weight) = self.aligned_weights.get(ranges) {
            return weight;
        }
        let (reader, [queries, targets]) = (self.reader, self.sentences);
        let (mut matches, mut query_start) = (Vec::new(), 0);
        for row in ranges[0].clone() {
            let mut target_start = 0;
            for column in ranges[1].clone() {
                let cached = self.token_matches.entry((row, column)).or_insert_with(|| {
                    let sides = [&queries[row], &targets[column]]
                        .map(|sentence| (&sentence.tokens[..], reader.get_weights(sentence)));
                    find_token_matches(reader.model, sides, reader.params)
                });
                matches.extend(cached.iter().map(|it| TokenMatch {
                    query: query_start + it.query,
                    target: target_start + it.target,
                    gain: it.gain,
                }));
                target_start += targets[column].tokens.len() as u32;
            }
            query_start += queries[row].tokens.len() as u32;
        }
        *self.aligned_weights.entry(ranges.clone()).or_insert(align_tokens(&mut matches))
    }

    fn sum_weights(&self, ranges: &PairRanges, get_value: impl Fn(&TokenWeights) -> f32) -> f32 {
        let sentences = iter_sentences(ranges).map(|(side, index)| &self.sentences[side][index]);
        sentences.map(|sentence| get_value(self.reader.get_weights(sentence))).sum()
    }

    fn count_cosine_tokens(&self, ranges: &PairRanges) -> f32 {
        let count_tokens = |side: usize| -> usize {
            self.sentences[side][ranges[side].clone()].iter().map(|it| it.tokens.len()).sum()
        };
        (count_tokens(0).min(count_tokens(1)) as f32).min(self.params.max_cosine_tokens)
    }
}

/// The side and the index of each sentence of a pair.
fn iter_sentences(ranges: &PairRanges) -> impl Iterator<Item = (usize, usize)> {
    (0..2).flat_map(|side| ranges[side].clone().map(move |index| (side, index)))
}

/// The cosine of the sums of two ranges of vectors.
fn compute_cosine<'v>(
    ranges: &PairRanges,
    get_vector: impl Fn(usize, usize) -> &'v SentenceVector,
) -> f32 {
    let compute_product = |first: usize, second: usize| {
        let mut sum = 0.0;
        for a in ranges[first].clone().map(|index| get_vector(first, index)) {
            for b in ranges[second].clone().map(|index| get_vector(second, index)) {
                sum += a.compute_product(b);
            }
        }
        sum
    };
    compute_product(0, 1)
        / (compute_product(0, 0) * compute_product(1, 1)).sqrt().max(f32::MIN_POSITIVE)
}
