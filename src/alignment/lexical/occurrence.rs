//! A greedy aligner for two ranges that are known to be occurrences of one passage.
//!
//! It needs no term frequencies and no significance test, so it costs a tenth of a full alignment.

use std::cell::LazyCell;

use super::blocks::{Block, create_alignment};
use super::excerpt::Excerpt;
use super::ranges::{Range, get_hull};
use super::spelling::extend_match;
use crate::alignment::types::{Alignment, TargetText};
use crate::analysis::Words;
use crate::analysis::shingles::iter_shingles;
use crate::error::Result;
use crate::retrieval::query::AnalyzedQuery;

/// After a block, the next one is sought within this many words in both texts.
const MAX_SKIP: usize = 4;

/// Beyond that distance, a block starts with this many equal words.
const SEED_WORDS: usize = 3;

/// Aligns the query `words` with the bytes `target_span`. `None` if no words match.
pub fn align_occurrence(
    query: &AnalyzedQuery,
    words: Range,
    target: &dyn TargetText,
    target_span: Range,
) -> Result<Option<Alignment>> {
    let excerpt = Excerpt::new(target, &[target_span], &[])?;
    let blocks = find_blocks((&query.words, excerpt.get_words()), words);
    let ranges = blocks.iter().map(|block| (block.query.clone(), block.target.clone()));
    let hulls = ranges.reduce(|a, b| (get_hull(&a.0, &b.0), get_hull(&a.1, &b.1)));
    Ok(hulls.map(|hulls| create_alignment(query, &excerpt, hulls, &blocks)))
}

fn find_blocks(words: (&Words, &Words), range: Range) -> Vec<Block> {
    let target_end = words.1.len();
    let seeds = LazyCell::new(|| {
        let shingles = iter_shingles(words.1, 0..target_end, SEED_WORDS);
        let mut seeds: Vec<_> = shingles.map(|(word, hash)| (hash, word)).collect();
        seeds.sort_unstable();
        seeds
    });
    let (mut blocks, mut query, mut target) = (Vec::<Block>::new(), range.start, 0);
    // Of several target positions, the next one after the previous block is the most likely.
    let find_seed = |query: usize, target: usize| {
        iter_shingles(words.0, query..range.end, SEED_WORDS).find_map(|(word, hash)| {
            let next = seeds.partition_point(|&seed| seed < (hash, target));
            let mut nearest =
                [next, next.wrapping_sub(1)].into_iter().filter_map(|it| seeds.get(it));
            Some((word, nearest.find(|seed| seed.0 == hash)?.1))
        })
    };
    while let Some((i, j)) =
        find_nearby_match(words, query..range.end, target).or_else(|| find_seed(query, target))
    {
        let forward = extend_match::<true>(words, i..range.end, j..target_end);
        let backward = extend_match::<false>(words, query..i, 0..j);
        (query, target) = (i + forward.query.max(1), j + forward.target);
        if forward.query > 0 {
            blocks.push(Block {
                query: i - backward.query..query,
                target: j - backward.target..target,
                is_guaranteed: false,
                has_variants: forward.has_variants || backward.has_variants,
            });
        }
    }
    blocks
}

/// The nearest equal word on the current diagonal, or the nearest two equal words off it.
fn find_nearby_match(
    (query_words, target_words): (&Words, &Words),
    query: Range,
    target: usize,
) -> Option<(usize, usize)> {
    let is_equal = |i: usize, j: usize| {
        i < query.end && j < target_words.len() && query_words.word(i) == target_words.word(j)
    };
    let skips = (0..=2 * MAX_SKIP).flat_map(|sum| {
        (sum.saturating_sub(MAX_SKIP)..=sum.min(MAX_SKIP)).map(move |skip| (skip, sum - skip))
    });
    skips
        .map(|(query_skip, target_skip)| (query.start + query_skip, target + target_skip))
        .find(|&(i, j)| is_equal(i, j) && (i - query.start == j - target || is_equal(i + 1, j + 1)))
}
