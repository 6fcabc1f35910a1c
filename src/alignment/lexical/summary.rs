//! Summaries: a short query range that is aligned with a much longer target range.

use super::chain::find_chains;
use super::exact_match::ExactMatch;
use super::interval_set::IntervalSet;
use super::local_alignment::{LocalAlignment, find_boundaries, get_extent};
use super::matching::match_words;
use super::pair::Pair;
use super::ranges::{Range, find_overlapping, get_hull, get_overlap, widen_range};
use super::significance::SignificanceTest;

/// Adds summaries to `alignments`. Each replaces the alignments that it overlaps.
pub fn add_summaries(
    pair: &Pair,
    matches: &[ExactMatch],
    alignments: Vec<LocalAlignment>,
    test: &SignificanceTest,
) -> Vec<LocalAlignment> {
    let mut assigned = IntervalSet::new(pair.query.words.len(), std::iter::empty());
    let mut selected = Vec::new();
    let min_score = pair.params.min_summary_chain_score;
    for chain in find_chains(pair, matches, pair.params.max_summary_gap, min_score) {
        let (query, target) = get_extent(chain.iter());
        if (target.len() as f32) < pair.params.min_summary_chain_ratio * query.len() as f32 {
            continue;
        }
        let mut summary = extend_summary(pair, &chain);
        let overlapping =
            &alignments[find_overlapping(&alignments, &summary.query, |it| it.query.clone())];
        if is_significant(pair, &summary, overlapping, test) {
            absorb_alignments(&mut summary, overlapping);
            if assigned.find_enclosing_gap(&summary.query).is_some() {
                assigned.insert_interval(&summary.query);
                selected.push(summary);
            }
        }
    }
    let is_free = |local: &LocalAlignment| assigned.find_enclosing_gap(&local.query).is_some();
    selected.extend(alignments.into_iter().filter(is_free));
    selected.sort_by_key(|local| local.query.start);
    selected
}

/// Whether the ratio of the lengths of `target` and `query` reaches `min_summary_ratio`.
pub fn is_condensed(pair: &Pair, query: &Range, target: &Range) -> bool {
    pair.target.get_length(target) >= pair.params.min_summary_ratio * pair.query.get_length(query)
}

fn extend_summary(pair: &Pair, chain: &[ExactMatch]) -> LocalAlignment {
    let (query, target) = get_extent(chain.iter());
    let margin = pair.to_positions(pair.params.summary_query_margin);
    let query_bounds = widen_range(&query, margin, &(0..pair.query.words.len()));
    let window = pair.excerpt.find_window(target.start);
    let margin = pair.to_positions(pair.params.summary_target_margin);
    let target_bounds = widen_range(&target, margin, &window);
    let bounds = (&query_bounds, &target_bounds);
    let pairs = match_words(pair, chain, bounds);
    let mismatches = (pair.params.summary_query_mismatch, pair.params.summary_target_mismatch);
    let (query, target) = find_boundaries(pair, &pairs, bounds, bounds.1, mismatches);
    LocalAlignment { is_summary: true, ..LocalAlignment::new(query, target, pairs) }
}

/// Whether `summary` is significant and outscores the `overlapping` alignments.
fn is_significant(
    pair: &Pair,
    summary: &LocalAlignment,
    overlapping: &[LocalAlignment],
    test: &SignificanceTest,
) -> bool {
    let window = pair.excerpt.find_window(summary.target.start);
    let is_absorbable = |alignment: &LocalAlignment| {
        pair.query.get_length(&alignment.query) < pair.params.max_absorbed_words
            && window.contains(&alignment.target.start)
    };
    let (mut best, mut second) = (0.0_f32, 0.0_f32);
    for net_score in overlapping.iter().map(|local| local.get_net_score(pair)) {
        (best, second) = (best.max(net_score), second.max(best.min(net_score)));
    }
    let length = pair.query.get_length(&summary.query);
    let summary_score = summary.get_net_score(pair);
    let copied = overlapping.iter().map(|alignment| pair.query.get_length(&alignment.query));
    let copied: f32 = copied.filter(|&length| length >= pair.params.min_paragraph_words).sum();
    let replaced_score = best + pair.params.second_best_weight * second;
    overlapping.iter().all(is_absorbable)
        && copied <= pair.params.max_copied_fraction * length
        && test.get_score(summary) >= test.threshold + pair.params.summary_threshold_offset
        && summary_score >= replaced_score + pair.params.min_summary_gain
}

/// Extends `summary` over the `overlapping` alignments, whose aligned pairs replace its own.
fn absorb_alignments(summary: &mut LocalAlignment, overlapping: &[LocalAlignment]) {
    for local in overlapping {
        summary.query = get_hull(&summary.query, &local.query);
        summary.target = get_hull(&summary.target, &local.target);
        summary.pairs.retain(|own| get_overlap(&own.exact.get_query_range(), &local.query) == 0);
        summary.pairs.extend(&local.pairs);
    }
    summary.pairs.sort_by_key(|aligned| aligned.exact.query);
}
