//! The prefilter, which selects the search windows in two long texts.
//!
//! Most seeds between long texts are fixed phrases. A seed opens a window only if its context
//! matches too, which is probed by normalizing a few lines of the target. In a candidate from an
//! index, a repetitive n-gram is probed only until one of its probes fails.

use super::pair::{Sequence, ln};
use super::ranges::{Range, union, widen_range};
use super::seeds::{Seed, Seeds};
use super::terms::{ABSENT, Vocabulary, find_range_end};
use crate::alignment::types::TargetText;
use crate::analysis::{WORD_SIZE, Words};
use crate::error::Result;
use crate::retrieval::candidate::CandidateConfidence;

/// Query and target words searched on each side of a seed that passes the probe.
const MARGINS: (usize, usize) = (4000, 1350);
/// The margins for a very common n-gram, as in boilerplate, and for a weak candidate's seed that
/// scores below `strong_probe_score`.
const SHORT_MARGINS: (usize, usize) = (150, 170);
/// Bounds on the query's mean bytes per word, from which target word counts are estimated.
const WORD_BYTES: (usize, usize) = (6, 24);
/// The words compared on each side of a seed.
const PROBE_WORDS: u32 = 30;
/// Number of recent probes that are checked to avoid probing a position twice.
const MAX_RECENT_PROBES: usize = 8;

/// Information from retrieval that limits the search. The default suits an explicit pair.
#[derive(Clone, Copy, Default)]
pub struct SearchHints<'a> {
    /// Determines how much of the target is searched.
    pub confidence: CandidateConfidence,
    /// For each query word, the document frequency of the n-gram that starts at it, or 0.
    pub document_counts: &'a [u32],
    /// The highest document frequency of an n-gram that is not common.
    pub max_rare_count: u32,
}

impl SearchHints<'_> {
    /// The prefilter is skipped if `target words + query words / 6` is at most this value.
    fn get_max_unfiltered_cost(&self) -> usize {
        match self.confidence {
            CandidateConfidence::Explicit => 60_000,
            CandidateConfidence::Strong => 4000,
            CandidateConfidence::Weak => 1000,
        }
    }

    fn get_margins(&self, seed: &Seed) -> (usize, usize) {
        let is_common =
            self.document_counts.get(seed.word).is_some_and(|&it| it > self.max_rare_count);
        if is_common { SHORT_MARGINS } else { MARGINS }
    }
}

/// Sorted, non-adjacent ranges: word positions in the query, byte offsets in the target.
#[derive(Default)]
pub struct SearchWindows {
    pub query: Vec<Range>,
    pub target: Vec<Range>,
}

pub fn find_windows(
    query: Sequence,
    vocabulary: &Vocabulary,
    target: &dyn TargetText,
    seeds: &Seeds,
    hints: SearchHints,
    is_short_query: bool,
) -> Result<SearchWindows> {
    let (query_bounds, target_bounds) = (0..query.words.len(), 0..target.get_byte_count());
    let word_bytes =
        query.text.len() / (query.words.size(query_bounds.clone()) / WORD_SIZE).max(1) as usize;
    let word_bytes = word_bytes.clamp(WORD_BYTES.0, WORD_BYTES.1);
    let target_words = target_bounds.len() / word_bytes;
    let cost = target_words + query_bounds.len() / 6;
    if cost <= hints.get_max_unfiltered_cost() || !seeds.is_exhaustive {
        return Ok(SearchWindows { query: vec![query_bounds], target: vec![target_bounds] });
    }
    let widen_word = |word, margin| widen_range(&(word..word + 1), margin, &query_bounds);
    let widen_byte =
        |byte, margin| widen_range(&(byte..byte + 1), margin * word_bytes, &target_bounds);
    let mut windows = SearchWindows::default();

    // A seed cluster is not probed, and its exact match may be at any occurrence of its n-grams.
    let clustered = seeds.clusters.iter().flat_map(|cluster| seeds.get_seeds_in(cluster));
    let margins = clustered.map(|seed| hints.get_margins(seed)).max().unwrap_or(MARGINS);
    let widen_cluster = |cluster| widen_range(cluster, margins.0, &query_bounds);
    windows.query.extend(seeds.clusters.iter().map(widen_cluster));
    let offsets = seeds.cluster_offsets.iter();
    windows.target.extend(offsets.map(|&offset| widen_byte(offset as usize, margins.1)));

    let params = query.params;
    let penalty = match hints.confidence {
        CandidateConfidence::Weak => {
            let size = query_bounds.len() as f32 * target_words as f32;
            params.probe_search_space_penalty * ln(1.0 + size / params.search_space_scale)
        }
        _ => 0.0,
    };
    let min_score = if is_short_query { 0.0 } else { params.min_probe_score + penalty };
    let mut probes: Vec<(Range, Range)> = Vec::new();
    let mut is_rejected = vec![false; seeds.gram_count];
    for seed in seeds.iter_unclustered() {
        for offset in seed.get_target_offsets().iter().map(|&offset| offset as usize) {
            if is_rejected[seed.gram as usize] {
                break;
            }
            let mut recent = probes.iter().rev().take(MAX_RECENT_PROBES);
            if recent.any(|(words, bytes)| words.contains(&seed.word) && bytes.contains(&offset)) {
                continue;
            }
            let words = find_range_end(query.words, seed.word, PROBE_WORDS * WORD_SIZE)
                .map_or(2 * PROBE_WORDS as usize, |end| end - seed.word);
            let context = widen_word(seed.word, words);
            let mut covered =
                (words, (query.get_span(&context).len() / word_bytes).min(MARGINS.1) / 2);
            let (_, target_text) = target.get_window(widen_byte(offset, covered.1))?;
            let probe_score = score_probe(query, vocabulary, context, &target_text);
            if probe_score >= min_score {
                let is_weak = hints.confidence == CandidateConfidence::Weak
                    && probe_score < params.strong_probe_score + penalty;
                let margins = if is_weak { SHORT_MARGINS } else { hints.get_margins(seed) };
                windows.query.push(widen_word(seed.word, margins.0));
                windows.target.push(widen_byte(offset, margins.1));
                covered = margins;
            } else if hints.confidence != CandidateConfidence::Explicit {
                is_rejected[seed.gram as usize] = seed.is_repetitive;
            }
            probes.push((widen_word(seed.word, covered.0 / 2), widen_byte(offset, covered.1 / 2)));
        }
    }
    Ok(SearchWindows { query: union(windows.query), target: union(windows.target) })
}

/// The score of the distinct terms shared by `target_text` and the query range `context`.
fn score_probe(query: Sequence, vocabulary: &Vocabulary, context: Range, target_text: &str) -> f32 {
    const SLOT_COUNT: usize = 1024;
    let mut seen = [ABSENT; SLOT_COUNT];
    for term in vocabulary.look_up_terms(&Words::new(target_text)) {
        seen[term as usize % SLOT_COUNT] = term;
    }
    let mut score = 0.0;
    for (position, &term) in context.clone().zip(&query.terms[context]) {
        if seen[term as usize % SLOT_COUNT] == term {
            seen[term as usize % SLOT_COUNT] = ABSENT;
            let odds = query.params.even_odds_frequency / vocabulary.get_frequency(term, 0, 0);
            score += query.get_word_length(position) * ln(1.0 + odds);
        }
    }
    score
}
