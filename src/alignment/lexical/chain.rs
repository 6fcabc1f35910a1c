//! Chaining of exact matches that are close together in both texts.

use super::exact_match::ExactMatch;
use super::pair::{Pair, ln};
use super::ranges::{get_gap, get_overlap, widen_range};

/// Number of preceding exact matches that are tried as a predecessor.
const MAX_LOOK_BACK: usize = 24;
/// Longer chains are split, which bounds the cost of extending one.
const MAX_CHAIN_LENGTH: usize = 512;

type Chain = Vec<ExactMatch>;
/// A cell of the dynamic programming table: a score and a predecessor index.
type Cell = (f32, Option<usize>);

/// Returns disjoint chains with target gaps of at most `max_gap` words and a score of at least
/// `min_score`, in descending score order.
pub fn find_chains(
    pair: &Pair,
    matches: &[ExactMatch],
    max_gap: f32,
    min_score: f32,
) -> Vec<Chain> {
    let best = score_chains(pair, matches, pair.to_positions(max_gap));
    let is_end = |&index: &usize| best[index].0 >= min_score || matches[index].is_guaranteed;
    let mut ends: Vec<usize> = (0..matches.len()).filter(is_end).collect();
    ends.sort_by(|&a, &b| best[b].0.total_cmp(&best[a].0));
    let mut is_used = vec![false; matches.len()];
    let mut chains = Vec::new();
    for end in ends {
        let (mut chain, mut next) = (Vec::new(), Some(end));
        while let Some(index) = next.filter(|&index| !is_used[index]) {
            is_used[index] = true;
            chain.push(matches[index]);
            next = best[index].1;
        }
        let score = best[end].0 - next.map_or(0.0, |index| best[index].0);
        if score >= min_score || chain.iter().any(|exact| exact.is_guaranteed) {
            chain.reverse();
            split_chain(pair, &chain, score, &mut chains);
        }
    }
    chains.sort_by(|a, b| b.0.total_cmp(&a.0));
    chains.into_iter().map(|(_, chain)| chain).collect()
}

/// For each exact match, the score of the best chain that ends with it, and its predecessor.
fn score_chains(pair: &Pair, matches: &[ExactMatch], max_gap: usize) -> Vec<Cell> {
    let max_query_gap = pair.to_positions(pair.params.max_query_gap);
    let mut best: Vec<Cell> = Vec::with_capacity(matches.len());
    for (index, exact) in matches.iter().enumerate() {
        let window = pair.excerpt.find_window(exact.target);
        let near = widen_range(&exact.get_target_range(), max_gap, &window);
        let mut prefix = (0.0, None);
        for earlier in (index.saturating_sub(MAX_LOOK_BACK)..index).rev() {
            let (previous, score) = (&matches[earlier], best[earlier].0);
            if previous.get_query_range().end + max_query_gap < exact.query {
                break;
            }
            // A single branch, because each condition is unpredictable.
            if (score - pair.params.gap_open_penalty > prefix.0)
                & (get_overlap(&previous.get_target_range(), &near) > 0)
                & (previous.get_query_range().end <= exact.query + 1)
            {
                let score = score - compute_gap_penalty(pair, previous, exact);
                prefix = if score > prefix.0 { (score, Some(earlier)) } else { prefix };
            }
        }
        best.push((prefix.0 + exact.max_information + exact.extension_score, prefix.1));
    }
    best
}

fn compute_gap_penalty(pair: &Pair, previous: &ExactMatch, exact: &ExactMatch) -> f32 {
    let skipped = pair.to_words(get_gap(&previous.get_query_range(), &exact.get_query_range()));
    let affine = pair.params.gap_open_penalty + pair.params.gap_extend_penalty * skipped;
    affine + ln(1.0 + pair.to_words(exact.get_shift(previous)))
}

/// Splits a chain that exceeds `MAX_CHAIN_LENGTH` or matches the same target words twice.
fn split_chain(pair: &Pair, mut chain: &[ExactMatch], score: f32, chains: &mut Vec<(f32, Chain)>) {
    let min_repeat = pair.to_positions(pair.params.min_repeat_words);
    while !chain.is_empty() {
        let is_repeat = |&index: &usize| {
            let target = chain[index].get_target_range();
            let mut earlier = chain[..index].iter().map(ExactMatch::get_target_range);
            target.len() >= min_repeat
                && earlier.any(|other| get_overlap(&other, &target) >= min_repeat)
        };
        let max_length = chain.len().min(MAX_CHAIN_LENGTH);
        let (head, tail) = chain.split_at((1..max_length).find(is_repeat).unwrap_or(max_length));
        chains.push((score, head.to_vec()));
        chain = tail;
    }
}
