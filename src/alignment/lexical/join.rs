//! Joining of adjacent local alignments.
//!
//! Local alignments are joined if they are consecutive in the query and, in any order, cover one
//! range of the target. A chapter with shuffled sentences is therefore one alignment.

use std::collections::HashSet;

use super::exact_match::ExactMatch;
use super::local_alignment::LocalAlignment;
use super::matching::AlignedPair;
use super::pair::Pair;
use super::ranges::{Range, get_gap, get_hull};

/// Joins neighbours among `alignments`, which are in query order.
pub fn join_alignments(pair: &Pair, alignments: Vec<LocalAlignment>) -> Vec<LocalAlignment> {
    let query_ids = cluster_ranges(pair, alignments.iter().map(|local| (0, local.query.clone())));
    let mut order: Vec<usize> = (0..alignments.len()).collect();
    order.sort_by_key(|&index| (query_ids[index], alignments[index].target.start));
    let target_ranges = order.iter().map(|&index| {
        let target = alignments[index].target.clone();
        ((query_ids[index], pair.excerpt.find_window(target.start).start), target)
    });
    let mut groups = vec![0; alignments.len()];
    for (&index, group) in order.iter().zip(cluster_ranges(pair, target_ranges)) {
        groups[index] = group;
    }
    join_groups(alignments, &groups)
}

/// Joins only the neighbours among `alignments` that are also neighbours in the target.
pub fn join_adjacent(pair: &Pair, alignments: Vec<LocalAlignment>) -> Vec<LocalAlignment> {
    let mut groups = vec![0];
    for (index, [previous, next]) in alignments.array_windows().enumerate() {
        let is_adjacent = is_close(pair, &previous.query, &next.query)
            && is_close(pair, &previous.target, &next.target)
            && pair.excerpt.find_window(previous.target.start).contains(&next.target.start);
        groups.push(groups[index] + usize::from(!is_adjacent));
    }
    join_groups(alignments, &groups)
}

/// Whether the gap between two ranges of one text is short enough to be joined.
fn is_close(pair: &Pair, a: &Range, b: &Range) -> bool {
    let allowed =
        pair.params.min_join_gap + pair.params.join_gap_ratio * pair.to_words(a.len() + b.len());
    pair.to_words(get_gap(a, b)) <= allowed.min(pair.params.max_join_gap)
}

/// Joins consecutive `alignments` with equal `groups`, unless they repeat a target range.
fn join_groups(alignments: Vec<LocalAlignment>, groups: &[usize]) -> Vec<LocalAlignment> {
    let mut joined: Vec<LocalAlignment> = Vec::new();
    let mut coverage = TargetCoverage::default();
    for (index, next) in alignments.into_iter().enumerate() {
        if let Some(last) = joined.last_mut()
            && groups[index - 1] == groups[index]
            && !coverage.is_duplicate(last, &next)
        {
            last.append_alignment(next);
        } else {
            coverage = TargetCoverage::default();
            joined.push(next);
        }
    }
    joined
}

/// Adds the exact matches inside `alignment` that are too short to be local alignments, such as
/// short shuffled sentences. `matches` are in query order. The boundaries do not change.
pub fn fill_gaps(pair: &Pair, alignment: &mut LocalAlignment, matches: &[ExactMatch]) {
    let count_before = |word| matches.partition_point(|exact| exact.query < word);
    let is_free = |pairs: &[AlignedPair], exact: &ExactMatch| {
        let next =
            pairs.partition_point(|aligned| aligned.exact.get_query_range().end <= exact.query);
        pairs.get(next).is_none_or(|aligned| aligned.exact.query >= exact.get_query_range().end)
    };
    let mut added: Vec<AlignedPair> = Vec::new();
    for &exact in &matches[count_before(alignment.query.start)..count_before(alignment.query.end)] {
        if pair.query.get_length(&exact.get_query_range()) >= pair.params.min_gap_match_words
            && get_hull(&alignment.query, &exact.get_query_range()) == alignment.query
            && get_hull(&alignment.target, &exact.get_target_range()) == alignment.target
            && is_free(&alignment.pairs, &exact)
            && is_free(&added, &exact)
        {
            added.push(AlignedPair { exact, score: exact.max_information + exact.extension_score });
        }
    }
    alignment.pairs.extend(added);
    alignment.pairs.sort_by_key(|aligned| aligned.exact.query);
}

/// Assigns cluster ids to sorted ranges. Nearby ranges with equal keys get the same id.
fn cluster_ranges<Key: PartialEq>(
    pair: &Pair,
    ranges: impl Iterator<Item = (Key, Range)>,
) -> Vec<usize> {
    let mut clusters: Vec<(Key, Range, usize)> = Vec::new();
    for (key, mut range) in ranges {
        let mut count = 1;
        while let Some(last) =
            clusters.pop_if(|last| last.0 == key && is_close(pair, &last.1, &range))
        {
            (range, count) = (get_hull(&last.1, &range), count + last.2);
        }
        clusters.push((key, range, count));
    }
    let with_ids = clusters.iter().enumerate();
    with_ids.flat_map(|(id, cluster)| std::iter::repeat_n(id, cluster.2)).collect()
}

/// The target positions covered by the first `pair_count` aligned pairs of an alignment.
#[derive(Default)]
struct TargetCoverage {
    words: HashSet<usize>,
    pair_count: usize,
}

impl TargetCoverage {
    /// Whether `next` has at least 1/8 of the length of `last` and mostly repeats its target.
    fn is_duplicate(&mut self, last: &LocalAlignment, next: &LocalAlignment) -> bool {
        if get_gap(&last.target, &next.target) > 0 || 8 * next.query.len() < last.query.len() {
            return false;
        }
        let get_range = |aligned: &AlignedPair| aligned.exact.get_target_range();
        self.words.extend(last.pairs[self.pair_count..].iter().flat_map(get_range));
        self.pair_count = last.pairs.len();
        let words = || next.pairs.iter().flat_map(get_range);
        2 * words().filter(|word| self.words.contains(word)).count() > words().count()
    }
}
