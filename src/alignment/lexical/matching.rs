//! Greedy one-to-one matching of the words of two ranges, longest and nearest first.
//!
//! A target word is matched at most once, so topical words that recur around a copied passage stay
//! unmatched and do not extend its boundaries.

use std::cmp::Reverse;

use super::exact_match::ExactMatch;
use super::pair::{Pair, ln};
use super::ranges::{Range, get_gap};

/// Number of a term's occurrences tried on each side of its predicted position.
const MAX_PROBES: usize = 2;
/// Longer matches yield several candidates, which keeps the time linear on repetitive text.
const MAX_CANDIDATE_LENGTH: usize = 16;
/// Number of aligned pairs on each side that may predict a pair's position.
const MAX_NEIGHBOURS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct AlignedPair {
    pub exact: ExactMatch,
    pub score: f32,
}

impl AlignedPair {
    /// Scores `exact`, given the logarithm of its distance from its predicted position.
    fn new(pair: &Pair, exact: ExactMatch, log_distance: f32) -> Self {
        let capped = exact.max_information.min(pair.params.max_information);
        let score = capped - pair.params.pair_penalty - pair.params.distance_penalty * log_distance;
        let length = pair.query.get_length(&(exact.query..exact.query + exact.len.min(2))).min(1.0);
        Self { exact, score: (length * score + exact.extension_score).max(0.0) }
    }

    /// Guaranteed first, then by descending score. Non-negative floats sort as their bits.
    fn get_sort_key(&self) -> Reverse<u64> {
        let rank = u32::from(self.exact.is_guaranteed) << 31 | self.score.to_bits();
        Reverse(u64::from(rank) << 32 | self.exact.query as u64)
    }
}

/// The logarithm of the distance of `exact` from the nearest position that `others` predict.
fn get_log_distance<'a>(
    pair: &Pair,
    exact: &ExactMatch,
    others: impl Iterator<Item = &'a ExactMatch>,
) -> Option<f32> {
    let distance = |other: &ExactMatch| {
        let is_inverted = (exact.query < other.query) != (exact.target < other.target);
        let shift = pair.to_words(exact.get_shift(other));
        let gap = pair.to_words(get_gap(&exact.get_query_range(), &other.get_query_range()));
        let distance = pair.params.shift_scale * shift + pair.params.gap_scale * gap;
        if is_inverted { pair.params.inversion_penalty * distance } else { distance }
    };
    others.map(distance).reduce(f32::min).map(|distance| ln(1.0 + distance))
}

/// Returns the aligned pairs of two ranges in query order. `chain` must not be empty.
pub fn match_words(
    pair: &Pair,
    chain: &[ExactMatch],
    bounds: (&Range, &Range),
) -> Vec<AlignedPair> {
    let (query, target) = bounds;
    let mut matching = GreedyMatching {
        query: query.clone(),
        target: target.clone(),
        is_matched: [vec![false; query.len()], vec![false; target.len()]],
        pairs: Vec::with_capacity(chain.len() + 32),
    };
    let mut candidates: Vec<AlignedPair> = Vec::with_capacity(chain.len() + 64);
    candidates.extend(chain.iter().map(|&exact| AlignedPair::new(pair, exact, 0.0)));
    let mut anchors = chain;
    let mut word = query.start;
    while word < query.end {
        while anchors.len() > 1 && anchors[1].query <= word {
            anchors = &anchors[1..];
        }
        if anchors[0].get_query_range().contains(&word) && anchors[0].len > 2 {
            word = anchors[0].get_query_range().end;
            continue;
        }
        let nearby = &anchors[..anchors.len().min(2)];
        collect_candidates(pair, word, nearby, &matching, &mut candidates);
        word += 1;
    }
    candidates.sort_unstable_by_key(AlignedPair::get_sort_key);
    for candidate in candidates {
        matching.add_pair(pair, candidate);
    }
    let mut pairs = matching.pairs;
    pairs.sort_unstable_by_key(|aligned| aligned.exact.query);
    rescore_pairs(pair, &mut pairs);
    pairs
}

/// Collects the matches that start at `word`, near the position that `anchors` predict.
fn collect_candidates(
    pair: &Pair,
    word: usize,
    anchors: &[ExactMatch],
    matching: &GreedyMatching,
    candidates: &mut Vec<AlignedPair>,
) {
    let positions = pair.get_positions(word);
    if positions.is_empty() {
        return;
    }
    let is_same = |&(i, j): &(usize, usize)| pair.query.terms[i] == pair.target.terms[j];
    let nearest =
        anchors.iter().min_by_key(|anchor| get_gap(&anchor.get_query_range(), &(word..word + 1)));
    let expected = nearest.map_or(0, |anchor| (anchor.target + word).saturating_sub(anchor.query));
    let middle = positions.partition_point(|&position| (position as usize) < expected);
    let tried = middle.saturating_sub(MAX_PROBES)..positions.len().min(middle + MAX_PROBES);
    for target in positions[tried].iter().map(|&position| position as usize) {
        if !matching.target.contains(&target) {
            continue;
        }
        let both = (word..matching.query.end).zip(target..matching.target.end);
        let len = both.take(MAX_CANDIDATE_LENGTH).take_while(is_same).count();
        let exact = ExactMatch::new(word, target, len).with_scores(pair);
        let log_distance = get_log_distance(pair, &exact, anchors.iter()).unwrap_or(0.0);
        let aligned = AlignedPair::new(pair, exact, log_distance);
        if aligned.score >= pair.params.min_candidate_score {
            candidates.push(aligned);
        }
    }
}

/// Rescores each aligned pair by how well its neighbours predict its position.
fn rescore_pairs(pair: &Pair, pairs: &mut [AlignedPair]) {
    for index in 0..pairs.len() {
        let exact = pairs[index].exact;
        let get_distance = |neighbours: &[AlignedPair]| {
            get_log_distance(pair, &exact, neighbours.iter().map(|aligned| &aligned.exact))
        };
        let before = get_distance(&pairs[index.saturating_sub(MAX_NEIGHBOURS)..index]);
        let after = get_distance(&pairs[index + 1..pairs.len().min(index + 1 + MAX_NEIGHBOURS)]);
        let (a, b) = (before.or(after).unwrap_or(0.0), after.or(before).unwrap_or(0.0));
        let log_distance = a.min(b) + pair.params.far_neighbour_weight * (a - b).abs();
        pairs[index] = AlignedPair::new(pair, exact, log_distance);
    }
}

/// The matched positions of the query and target ranges.
struct GreedyMatching {
    query: Range,
    target: Range,
    is_matched: [Vec<bool>; 2],
    pairs: Vec<AlignedPair>,
}

impl GreedyMatching {
    /// Adds the first subrange of `candidate` that is unmatched in both texts.
    fn add_pair(&mut self, pair: &Pair, candidate: AlignedPair) {
        let exact = candidate.exact;
        let (query, target) = (exact.query - self.query.start, exact.target - self.target.start);
        let [query_used, target_used] = &mut self.is_matched;
        let is_free = |step: &usize| {
            !query_used[query + step] && (exact.is_guaranteed || !target_used[target + step])
        };
        let Some(skipped) = (0..exact.len).find(is_free) else { return };
        let len = (skipped..exact.len).take_while(is_free).count();
        query_used[query + skipped..][..len].fill(true);
        target_used[target + skipped..][..len].fill(true);
        let (query, target) = (exact.query + skipped, exact.target + skipped);
        let trimmed = ExactMatch { query, target, len, ..exact };
        let exact = if len == exact.len { exact } else { trimmed.with_scores(pair) };
        self.pairs.push(AlignedPair { exact, ..candidate });
    }
}
