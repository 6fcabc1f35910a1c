//! Unordered alignments: nearly all words of a target range, in arbitrary order.
//!
//! They contain no exact matches, so a bag-of-words model detects them: the two ranges share far
//! more rare terms than two texts on the same topic do.

use super::boundaries;
use super::exact_match::ExactMatch;
use super::interval_set::IntervalSet;
use super::local_alignment::LocalAlignment;
use super::matching::match_words;
use super::pair::{Pair, Sequence, ln};
use super::ranges::{Range, widen_range};
use super::terms::ABSENT;
use crate::analysis::filter_indexes;

/// Terms with more occurrences in the target update no bin.
const MAX_OCCURRENCES: usize = 2;

/// The decaying score of the rare query words that occur in one target range.
#[derive(Clone, Copy)]
struct Bin {
    score: f32,
    last: ExactMatch,
}

/// Finds the unordered alignments in the parts of `windows` that are not yet `assigned`.
pub fn find_alignments(
    pair: &Pair,
    windows: &[Range],
    assigned: &mut IntervalSet,
    threshold: f32,
) -> Vec<LocalAlignment> {
    let stride = pair.to_positions(pair.params.bin_words / 2.0);
    let empty_bin = Bin { score: 0.0, last: ExactMatch::new(0, 0, 1) };
    let mut bins = vec![empty_bin; pair.target.terms.len() / stride + 2];
    let mut terms = TermSet { generations: vec![0; pair.get_term_count()], generation: 0 };
    let mut found = Vec::new();
    let gaps: Vec<Range> = windows.iter().flat_map(|window| assigned.find_gaps(window)).collect();
    for window in gaps {
        let mut next = window.start;
        let is_rare = |word| (1..=MAX_OCCURRENCES).contains(&pair.count_positions(word));
        for word in filter_indexes(window, is_rare) {
            if word < next {
                continue;
            }
            let Some(hit) = update_bins(pair, &mut bins, stride, word) else { continue };
            let Some(free) = assigned.find_enclosing_gap(&hit.get_query_range()) else { continue };
            let (query, alignment) = verify_hit(pair, hit, &free, &mut terms, threshold);
            next = query.end + stride / 4;
            if let Some(alignment) = alignment {
                assigned.insert_interval(&alignment.query);
                next = alignment.query.end;
                found.push(alignment);
            }
        }
    }
    found
}

/// Adds `word` to its bins. If one reaches `min_bin_score`, resets it and returns its last hit.
fn update_bins(pair: &Pair, bins: &mut [Bin], stride: usize, word: usize) -> Option<ExactMatch> {
    let information = pair.get_information(word) - ln(pair.params.bin_words);
    let score = pair.query.get_word_length(word) * information;
    let mut hit = None;
    for position in pair.get_positions(word).iter().map(|&position| position as usize) {
        for bin in &mut bins[position / stride..][..2] {
            if bin.last.query != word {
                let decay = pair.params.bin_decay * pair.to_words(word - bin.last.query);
                bin.score = (bin.score - decay).max(0.0) + score.max(0.0);
                bin.last = ExactMatch::new(word, position, 1);
            }
            if bin.score >= pair.params.min_bin_score {
                bin.score = 0.0;
                hit = Some(bin.last);
            }
        }
    }
    hit
}

/// Optimizes the query and target ranges alternately. Returns the query range, and the alignment if
/// it is significant.
fn verify_hit(
    pair: &Pair,
    hit: ExactMatch,
    free: &Range,
    terms: &mut TermSet,
    threshold: f32,
) -> (Range, Option<LocalAlignment>) {
    let margin = pair.to_positions(pair.params.unordered_margin);
    let (query_hit, target_hit) = (hit.get_query_range(), hit.get_target_range());
    let query_bounds = widen_range(&query_hit, margin, free);
    let target_bounds = widen_range(&target_hit, margin, &pair.excerpt.find_window(hit.target));
    let (mut query, mut target) = (hit.get_query_range(), target_bounds.clone());
    let (mut net_score, min_score) = (0.0, pair.params.unordered_score_ratio * threshold);
    for round in 1..=2 {
        let (query_score, target_score);
        terms.assign_terms(pair.target, &target);
        (query, query_score) =
            optimize_range(pair, pair.query, &query_bounds, &query_hit, terms, target.len());
        if query_score < min_score * round as f32 / 3.0 {
            return (query, None);
        }
        terms.assign_terms(pair.query, &query);
        (target, target_score) =
            optimize_range(pair, pair.target, &target_bounds, &target_hit, terms, query.len());
        net_score = query_score.min(target_score);
    }
    let alignment = (net_score >= min_score).then(|| {
        let pairs = match_words(pair, &[hit.with_scores(pair)], (&query, &target));
        LocalAlignment { query: query.clone(), target, pairs, is_summary: false }
    });
    (query, alignment)
}

/// The subrange of `bounds` that contains `required` and best matches `terms`, which was built
/// from `other_length` positions, and its score.
fn optimize_range(
    pair: &Pair,
    text: Sequence,
    bounds: &Range,
    required: &Range,
    terms: &mut TermSet,
    other_length: usize,
) -> (Range, f32) {
    let retention = pair.params.retention_probability;
    let compute_gain = |word: usize, is_shared: bool| {
        let term = text.terms[word];
        let frequency = if term == ABSENT { 0.0 } else { pair.get_frequency(term) };
        let chance =
            (pair.params.topical_probability + frequency * other_length as f32).min(retention);
        let odds = if is_shared { retention / chance } else { (1.0 - retention) / (1.0 - chance) };
        text.get_word_length(word) * ln(odds)
    };
    let get_gain = |word: usize| compute_gain(word, terms.contains_term(text, word));
    let range =
        boundaries::extend_range(text, bounds, required, get_gain, pair.params.max_unordered_drop);
    let is_missing = |&word: &usize| !terms.contains_term(text, word);
    let mut score: f32 =
        range.clone().filter(is_missing).map(|word| compute_gain(word, false)).sum();
    // A repeated term scores once.
    let shared = range.clone().filter(|&word| terms.remove_term(text, word));
    score += shared.map(|word| compute_gain(word, true)).sum::<f32>();
    (range, score)
}

/// A set of terms that is cleared in constant time.
struct TermSet {
    generations: Vec<u32>,
    generation: u32,
}

impl TermSet {
    fn assign_terms(&mut self, text: Sequence, words: &Range) {
        self.generation += 1;
        for &term in &text.terms[words.clone()] {
            self.generations[term as usize] = self.generation;
        }
    }

    fn contains_term(&self, text: Sequence, word: usize) -> bool {
        self.generations[text.terms[word] as usize] == self.generation
    }

    fn remove_term(&mut self, text: Sequence, word: usize) -> bool {
        std::mem::take(&mut self.generations[text.terms[word] as usize]) == self.generation
    }
}
