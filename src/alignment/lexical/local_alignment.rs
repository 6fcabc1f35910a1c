//! Extension of a chain to a local alignment.

use super::boundaries::extend_over_pairs;
use super::exact_match::ExactMatch;
use super::matching::{AlignedPair, match_words};
use super::pair::{Pair, ln};
use super::ranges::{Range, get_hull, get_overlap, widen_range};

/// Maximum number of extension rounds.
const MAX_ROUNDS: usize = 4;

#[derive(Clone, Debug)]
pub struct LocalAlignment {
    pub query: Range,
    pub target: Range,
    /// Non-empty, in query order.
    pub pairs: Vec<AlignedPair>,
    /// Whether the summary scoring model applies.
    pub is_summary: bool,
}

impl LocalAlignment {
    /// Extends a non-empty `chain` within the query range `free`, which contains it.
    pub fn extend_chain(pair: &Pair, chain: &[ExactMatch], free: &Range) -> Self {
        let window = pair.excerpt.find_window(chain[0].target);
        let margin = pair.to_positions(pair.params.extension_margin);
        let clearance = pair.to_positions(pair.params.min_clearance);
        let mut chain = chain.to_vec();
        let mut ranges = get_extent(chain.iter());
        let mut round = 1;
        loop {
            let query = widen_range(&ranges.0, round * margin, free);
            let target = widen_range(&ranges.1, round * margin, &window);
            let alignment = Self::align_ranges(pair, &chain, (&query, &target));
            let is_inside = |found: &Range, searched: &Range, bounds: &Range| {
                get_hull(&widen_range(found, clearance, bounds), searched) == *searched
            };
            if round == MAX_ROUNDS
                || is_inside(&alignment.query, &query, free)
                    && is_inside(&alignment.target, &target, &window)
            {
                return alignment;
            }
            let anchors = alignment.pairs.iter().filter(|aligned| {
                aligned.score >= pair.params.min_anchor_score || aligned.exact.is_guaranteed
            });
            chain = anchors.map(|aligned| aligned.exact).collect();
            if chain.is_empty() {
                return alignment;
            }
            ranges = (alignment.query, alignment.target);
            round += 1;
        }
    }

    /// Matches the words of two ranges, and optimizes the query and target boundaries alternately.
    fn align_ranges(pair: &Pair, chain: &[ExactMatch], bounds: (&Range, &Range)) -> Self {
        let pairs = match_words(pair, chain, bounds);
        let (mut query, mut target) = get_extent(chain.iter());
        let mut target_range = bounds.1.clone();
        for _ in 0..2 {
            let inside = pairs.iter().filter(|aligned| aligned.overlaps_ranges(&query, &target));
            let aligned_words: f32 =
                inside.map(|aligned| pair.query.get_length(&aligned.exact.get_query_range())).sum();
            let get_penalty = |length| compute_mismatch(pair, length, aligned_words);
            let mismatches = (
                get_penalty(pair.query.get_length(&query)).max(pair.params.min_query_mismatch),
                get_penalty(pair.target.get_length(&target)).max(pair.params.min_target_mismatch),
            );
            (query, target) = find_boundaries(pair, &pairs, bounds, &target_range, mismatches);
            target_range = target.clone();
        }
        Self::new(query, target, pairs)
    }

    /// Keeps the `pairs` that overlap both ranges, and widens the ranges to contain them.
    pub fn new(query: Range, target: Range, mut pairs: Vec<AlignedPair>) -> Self {
        pairs.retain(|aligned| aligned.overlaps_ranges(&query, &target));
        let extent = get_extent(pairs.iter().map(|aligned| &aligned.exact));
        let (query, target) = (get_hull(&query, &extent.0), get_hull(&target, &extent.1));
        Self { query, target, pairs, is_summary: false }
    }

    /// The total score of the aligned pairs, minus the length penalties.
    pub fn get_net_score(&self, pair: &Pair) -> f32 {
        let score: f32 = self.pairs.iter().map(|aligned| aligned.score).sum();
        let (length, params) = (pair.query.get_length(&self.query), pair.params);
        if !self.is_summary {
            let target_penalty =
                params.target_length_penalty * pair.target.get_length(&self.target);
            return score - params.query_length_penalty * length - target_penalty;
        }
        let unspaced = params.unspaced_length_factor * (1.0 - pair.to_words(1)) * length;
        let excess = (length - params.long_summary_words).max(0.0);
        score - params.summary_length_penalty * (length + unspaced + excess)
    }

    /// Whether it contains a guaranteed exact match.
    pub fn is_guaranteed(&self) -> bool {
        self.pairs.iter().any(|aligned| aligned.exact.is_guaranteed)
    }

    /// Merges `next`, which must not start earlier in the query.
    pub fn append_alignment(&mut self, next: Self) {
        self.query = get_hull(&self.query, &next.query);
        self.target = get_hull(&self.target, &next.target);
        self.pairs.extend(next.pairs);
    }
}

impl AlignedPair {
    fn overlaps_ranges(&self, query: &Range, target: &Range) -> bool {
        get_overlap(&self.exact.get_query_range(), query) > 0
            && get_overlap(&self.exact.get_target_range(), target) > 0
    }
}

/// The smallest query and target ranges that contain all `matches`.
pub fn get_extent<'a>(matches: impl Iterator<Item = &'a ExactMatch>) -> (Range, Range) {
    let ranges = matches.map(|exact| (exact.get_query_range(), exact.get_target_range()));
    ranges.reduce(|a, b| (get_hull(&a.0, &b.0), get_hull(&a.1, &b.1))).unwrap_or_default()
}

/// Finds the query boundaries from the pairs that overlap `target_range`, then the target's. Both
/// contain the best pair and all guaranteed ones. `mismatches` are penalties per unaligned word.
pub fn find_boundaries(
    pair: &Pair,
    pairs: &[AlignedPair],
    bounds: (&Range, &Range),
    target_range: &Range,
    mismatches: (f32, f32),
) -> (Range, Range) {
    let best = pairs.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    let guaranteed = pairs.iter().filter(|aligned| aligned.exact.is_guaranteed);
    let required = get_extent(guaranteed.chain(best).map(|aligned| &aligned.exact));
    let usable = pairs.iter().filter(|aligned| aligned.overlaps_ranges(bounds.0, target_range));
    let scores = usable.map(|aligned| (aligned.exact.get_query_range(), aligned.score));
    let query = extend_over_pairs(pair.query, bounds.0, &required.0, scores, mismatches.0);
    let usable = pairs.iter().filter(|aligned| aligned.overlaps_ranges(&query, bounds.1));
    let scores = usable.map(|aligned| (aligned.exact.get_target_range(), aligned.score));
    let target = extend_over_pairs(pair.target, bounds.1, &required.1, scores, mismatches.1);
    (query, target)
}

/// The penalty per unaligned word, which increases with the density of aligned words.
fn compute_mismatch(pair: &Pair, length: f32, aligned_words: f32) -> f32 {
    let prior_words = pair.params.prior_density_words;
    let density = (aligned_words + pair.params.prior_density * prior_words)
        / (length.max(aligned_words) + prior_words);
    -pair.params.mismatch_scale * ln(1.0 - density.min(0.999))
}
