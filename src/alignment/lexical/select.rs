//! Selection of the best statistically significant alignment for each query range.

use super::chain::find_chains;
use super::exact_match::ExactMatch;
use super::interval_set::IntervalSet;
use super::join::{fill_gaps, join_alignments};
use super::local_alignment::LocalAlignment;
use super::pair::Pair;
use super::ranges::Range;
use super::significance::SignificanceTest;
use super::{paragraph, summary, unordered};

/// Returns disjoint alignments in query order.
pub fn select_alignments(
    pair: &Pair,
    windows: &[Range],
    matches: &[ExactMatch],
    test: &SignificanceTest,
) -> Vec<LocalAlignment> {
    let (mut threshold, params) = (test.threshold, pair.params);
    let mut alignments = join_alignments(pair, extend_chains(pair, matches, test));
    let scores: Vec<f32> = alignments.iter().map(|local| test.get_score(local)).collect();
    // Once reuse is established, the size of the search space no longer explains a weaker alignment.
    let is_related =
        scores.iter().filter(|&&score| score >= threshold).sum::<f32>() >= params.min_related_score;
    if is_related {
        threshold = threshold.min(params.min_related_net_score);
    }
    let mut is_significant = scores.iter().map(|&score| score >= threshold);
    alignments.retain(|local| is_significant.next() == Some(true) || test.is_required(local));
    let intervals = alignments.iter().map(|local| local.query.clone());
    let mut assigned = IntervalSet::new(pair.query.words.len(), intervals);
    let unordered = unordered::find_alignments(pair, windows, &mut assigned, test.threshold);
    if !unordered.is_empty() {
        alignments.extend(unordered);
        alignments.sort_by_key(|alignment| alignment.query.start);
        alignments = join_alignments(pair, alignments);
    }
    let mut alignments = summary::add_summaries(pair, matches, alignments, test);
    if is_related {
        alignments = paragraph::add_paragraphs(pair, windows, alignments);
    }
    alignments.iter_mut().for_each(|alignment| fill_gaps(pair, alignment, matches));
    alignments
}

/// Extends the chains in descending score order, each into the unassigned query words.
fn extend_chains(
    pair: &Pair,
    matches: &[ExactMatch],
    test: &SignificanceTest,
) -> Vec<LocalAlignment> {
    let guaranteed =
        matches.iter().filter(|exact| exact.is_guaranteed).map(ExactMatch::get_query_range);
    let mut assigned = IntervalSet::new(pair.query.words.len(), guaranteed);
    let mut alignments = Vec::new();
    for chain in find_chains(pair, matches, pair.params.max_target_gap, pair.params.min_chain_score)
    {
        let mut stack = vec![&chain[..]];
        while let Some(matches) = stack.pop() {
            let Some((mut consumed, free)) = find_subchain(&mut assigned, matches) else {
                continue;
            };
            let local = LocalAlignment::extend_chain(pair, &matches[consumed.clone()], &free);
            if test.is_required(&local) || local.get_net_score(pair) >= pair.params.min_local_score
            {
                assigned.insert_interval(&local.query);
                let count_before = |word| matches.partition_point(|exact| exact.query < word);
                let contained = count_before(local.query.start)..count_before(local.query.end);
                consumed = if contained.is_empty() { consumed } else { contained };
                alignments.push(local);
            }
            let remainder = [&matches[..consumed.start], &matches[consumed.end..]];
            stack.extend(remainder.into_iter().filter(|remainder| is_extendable(pair, remainder)));
        }
    }
    alignments.sort_unstable_by_key(|alignment| alignment.query.start);
    alignments
}

fn is_extendable(pair: &Pair, matches: &[ExactMatch]) -> bool {
    matches.iter().any(|exact| exact.is_guaranteed)
        || matches.iter().map(|exact| exact.extension_score).sum::<f32>()
            >= pair.params.min_chain_score / 2.0
}

/// The index range of the first `matches` that share a gap of `assigned`, and that gap. A
/// guaranteed match reserves its own interval until it is part of a subchain.
fn find_subchain(assigned: &mut IntervalSet, matches: &[ExactMatch]) -> Option<(Range, Range)> {
    let mut found: Option<(Range, Range)> = None;
    for (index, exact) in matches.iter().enumerate() {
        if found.as_ref().is_some_and(|(_, free)| exact.query > free.end) {
            break;
        }
        if exact.is_guaranteed {
            assigned.remove_interval(&exact.get_query_range());
        }
        found = match (found, assigned.find_enclosing_gap(&exact.get_query_range())) {
            (Some(found), None) => return Some(found),
            (Some((chain, _)), Some(free)) => Some((chain.start..index + 1, free)),
            (None, free) => free.map(|free| (index..index + 1, free)),
        };
    }
    found
}
