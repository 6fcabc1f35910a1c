//! Whether chance and a common topic explain an alignment.
//!
//! The net score is the score of the aligned pairs, less a penalty for each word. The penalty
//! rejects long, sparse alignments, which a common topic produces.
//!
//! - A phrase is discounted by the logarithm of its document frequency. In a long alignment,
//!   frequencies are relative to its rarest phrase, so a much-copied paragraph still counts. A
//!   comparison has no collection, and so no discount.
//! - The threshold grows with the logarithm of the product of the two lengths, except for a related
//!   pair: one whose alignments above that threshold have a high total score. Masked text never
//!   makes a pair related.
//! - A query of 8 to 40 words also matches if three quarters of it are aligned.

use super::local_alignment::LocalAlignment;
use super::pair::{Pair, ln};
use super::prefilter::SearchHints;

/// An n-gram with at least this many bytes in an aligned pair gives that pair's frequency.
const MIN_PHRASE_BYTES: usize = 14;

pub struct SignificanceTest<'a> {
    pair: &'a Pair<'a>,
    hints: SearchHints<'a>,
    /// For a short query, the aligned length in words that makes it a match as a whole.
    min_whole_length: Option<f32>,
    /// The net score that an alignment needs on its own.
    pub threshold: f32,
}

impl<'a> SignificanceTest<'a> {
    pub fn new(pair: &'a Pair, hints: SearchHints<'a>, is_short_query: bool) -> Self {
        let params = pair.params;
        let log_size = ln(1.0 + pair.get_search_space_size() / params.search_space_scale);
        let query_length = pair.query.get_length(&(0..pair.query.words.len()));
        let min_whole_length =
            (params.min_whole_fraction * query_length).max(params.min_whole_words);
        Self {
            pair,
            hints,
            min_whole_length: is_short_query.then_some(min_whole_length),
            threshold: params.min_net_score + params.search_space_penalty * log_size,
        }
    }

    /// The size of the shortest alignment to report, given that of a guaranteed match.
    pub fn get_min_size(&self, guaranteed_size: u32) -> u32 {
        let whole_size =
            self.min_whole_length.map(|it| (it * crate::analysis::WORD_SIZE as f32) as u32);
        whole_size.map_or(guaranteed_size, |size| size.min(guaranteed_size))
    }

    /// Whether `local` is reported at any score.
    pub fn is_required(&self, local: &LocalAlignment) -> bool {
        let lengths =
            local.pairs.iter().map(|it| self.pair.query.get_length(&it.exact.get_query_range()));
        local.is_guaranteed()
            || self.min_whole_length.is_some_and(|min| lengths.sum::<f32>() >= min)
    }

    /// The net score of `local`, less the score of the phrases that other documents share.
    pub fn get_score(&self, local: &LocalAlignment) -> f32 {
        local.get_net_score(self.pair) - self.compute_phrase_penalty(local)
    }

    fn compute_phrase_penalty(&self, local: &LocalAlignment) -> f32 {
        let (words, params) = (self.pair.query.words, self.pair.params);
        // The document frequency of each aligned pair's rarest n-gram, and the pair's score.
        let mut phrases: Vec<(u32, f32)> = Vec::new();
        for aligned in &local.pairs {
            let range = aligned.exact.get_query_range();
            let inside = range
                .clone()
                .take_while(|&word| words.folded(word..range.end).len() >= MIN_PHRASE_BYTES);
            let counts = inside.filter_map(|word| self.hints.document_counts.get(word).copied());
            phrases.extend(
                counts.filter(|&count| count > 0).min().map(|count| (count, aligned.score)),
            );
        }
        // If many documents have the whole passage, all its phrases are frequent for that reason.
        phrases.sort_unstable_by_key(|&(count, _)| count);
        let baseline = match phrases.len() as f32 >= params.min_baseline_phrases {
            true => phrases.first().map_or(1, |&(count, _)| count),
            false => 1,
        };
        let compute_penalty = |&(count, score): &(u32, f32)| {
            score * (params.phrase_frequency_discount * ln(count as f32 / baseline as f32)).min(1.0)
        };
        phrases.iter().map(compute_penalty).sum()
    }
}
