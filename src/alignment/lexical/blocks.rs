//! Match blocks: the words of an alignment that count as matched.
//!
//! Aligned pairs have equal stems. A block has equal words, up to tokenization ("well-known" and
//! "well known") and to misread or variant letters.

use super::excerpt::Excerpt;
use super::local_alignment::LocalAlignment;
use super::matching::AlignedPair;
use super::pair::Pair;
use super::ranges::{Range, get_hull};
use super::spelling::extend_match;
use super::summary::is_condensed;
use crate::alignment::types::{Alignment, Kind, MatchBlock, Support};
use crate::analysis::ranges::narrow;
use crate::analysis::reading_order::ReadingOrder;
use crate::analysis::sentences::include_terminators;
use crate::retrieval::query::AnalyzedQuery;

/// A block of at most this many words is replaced by a later block that extends back over it.
const MAX_SHORT_BLOCK: usize = 3;

#[derive(Clone)]
pub struct Block {
    pub query: Range,
    pub target: Range,
    pub is_guaranteed: bool,
    pub has_variants: bool,
}

/// Converts the local alignments of at least `min_size` to the output type.
pub fn build_alignments(
    analyzed: &AnalyzedQuery,
    pair: &Pair,
    selected: &[LocalAlignment],
    min_size: u32,
) -> Vec<Alignment> {
    let mut alignments = Vec::with_capacity(selected.len());
    let mut start = 0;
    for local in selected {
        let Some(mut trimmed) = Trimmed::new(pair, local, start) else { continue };
        let is_short = |trimmed: &Trimmed| pair.query.sizes.size(trimmed.query.clone()) < min_size;
        if is_short(&trimmed) && local.is_guaranteed() {
            // The previous alignment covers the start of a guaranteed match. Both include it.
            let min_start =
                (0..start).rfind(|&word| pair.query.sizes.size(word..start) >= min_size);
            trimmed = Trimmed::new(pair, local, min_start.unwrap_or(0)).unwrap_or(trimmed);
        }
        if is_short(&trimmed) {
            continue;
        }
        let Trimmed { query, target, blocks } = trimmed;
        start = query.end;
        let matched_length: f32 = blocks.iter().map(|it| pair.query.get_length(&it.query)).sum();
        // Sentences that are pasted from all over a target are not a summary of it.
        let is_reworded =
            matched_length < pair.params.max_summary_identity * pair.query.get_length(&query);
        let is_summary = is_reworded && is_condensed(pair, &query, &target);
        let alignment = create_alignment(analyzed, pair.excerpt, (query, target), &blocks);
        alignments.push(Alignment {
            score: local.get_net_score(pair),
            kind: if is_summary && alignment.kind == Kind::Edited {
                Kind::Summary
            } else {
                alignment.kind
            },
            support: find_support(pair, &blocks, min_size),
            ..alignment
        });
    }
    alignments
}

/// A counted alignment of the query and target word ranges `hulls`, without a score.
pub fn create_alignment(
    query: &AnalyzedQuery,
    excerpt: &Excerpt,
    hulls: (Range, Range),
    blocks: &[Block],
) -> Alignment {
    let target_words = excerpt.get_words();
    let mut parts = Vec::with_capacity(blocks.len());
    blocks.iter().for_each(|block| split_at_breaks(query, excerpt, block, &mut parts));
    let to_match_block = |(query, target): (Range, Range)| MatchBlock {
        query_words: narrow(query),
        target_span: excerpt
            .to_target_span(target_words.get_range_span(&target), ReadingOrder::find_longest_part),
    };
    let target_span =
        include_terminators(excerpt.get_text(), target_words.get_range_span(&hulls.1));
    Alignment {
        query_span: narrow(include_terminators(&query.text, query.words.get_range_span(&hulls.0))),
        target_span: excerpt.to_target_span(target_span, ReadingOrder::find_hull),
        score: 0.0,
        kind: match blocks {
            [block] if !block.has_variants => Kind::Verbatim,
            _ => Kind::Edited,
        },
        support: Support::Counted,
        blocks: parts.into_iter().map(to_match_block).collect(),
    }
}

/// The blocks of an alignment, with the resulting boundaries.
struct Trimmed {
    query: Range,
    target: Range,
    blocks: Vec<Block>,
}

impl Trimmed {
    /// Drops the words before `start`, and chance matches around a single dominant block.
    fn new(pair: &Pair, local: &LocalAlignment, start: usize) -> Option<Self> {
        let mut blocks = find_blocks(pair, local, &(start..pair.query.words.len()));
        let longest = blocks.iter().max_by_key(|block| block.query.len())?.clone();
        let others = || blocks.iter().filter(|block| block.query != longest.query);
        let other_length: f32 = others().map(|block| pair.query.get_length(&block.query)).sum();
        if other_length <= pair.params.max_trimmed_words
            && others().all(|block| !block.is_guaranteed)
        {
            blocks = vec![longest.clone()];
            return Some(Self { query: longest.query, target: longest.target, blocks });
        }
        let mut query = local.query.start.max(start)..local.query.end;
        // A boundary bonus may have attracted a boundary across masked words, which cost nothing.
        let is_unmasked = |&word: &usize| pair.query.get_word_length(word) > 0.0;
        query = query.clone().find(is_unmasked).unwrap_or(longest.query.start)
            ..query.rfind(is_unmasked).map_or(longest.query.end, |word| word + 1);
        let mut target = local.target.clone();
        for block in &blocks {
            (query, target) = (get_hull(&query, &block.query), get_hull(&target, &block.target));
        }
        Some(Self { query, target, blocks })
    }
}

/// Extends each aligned pair in both directions while the spelling is equal, within `free`.
fn find_blocks(pair: &Pair, local: &LocalAlignment, free: &Range) -> Vec<Block> {
    let words = (pair.query.words, pair.target.words);
    let window = pair.excerpt.find_window(local.target.start);
    let mut blocks: Vec<Block> = Vec::new();
    let is_usable = |aligned: &&AlignedPair| {
        aligned.score >= pair.params.min_block_score || aligned.exact.is_guaranteed
    };
    for &AlignedPair { exact, .. } in local.pairs.iter().filter(is_usable) {
        let get_end = |blocks: &[Block]| blocks.last().map_or(free.start, |last| last.query.end);
        let mut start = exact.query.max(get_end(&blocks));
        if let Some(last) = blocks.last_mut().filter(|_| start > exact.query) {
            last.is_guaranteed |= exact.is_guaranteed;
        }
        while start < exact.get_query_range().end {
            let target = exact.target + start - exact.query;
            let forward = extend_match::<true>(words, start..free.end, target..window.end);
            if forward.query == 0 {
                start += 1;
                continue;
            }
            let mut earlier = blocks.iter().rev().take(MAX_SHORT_BLOCK);
            let long = earlier.find(|block| block.query.len() > MAX_SHORT_BLOCK.min(forward.query));
            let oldest = blocks.len().checked_sub(MAX_SHORT_BLOCK + 1).map(|index| &blocks[index]);
            let min_start = long.or(oldest).map_or(free.start, |block| block.query.end);
            let extend_left =
                |first| extend_match::<false>(words, first..start, window.start..target);
            let mut backward = extend_left(min_start);
            while blocks.pop_if(|last| last.query.start >= start - backward.query).is_some() {}
            if get_end(&blocks) > start - backward.query {
                backward = extend_left(get_end(&blocks));
            }
            let (query, target) = (
                start - backward.query..start + forward.query,
                target - backward.target..target + forward.target,
            );
            start = query.end;
            blocks.push(Block {
                query,
                target,
                is_guaranteed: exact.is_guaranteed,
                has_variants: forward.has_variants || backward.has_variants,
            });
        }
    }
    blocks
}

/// Splits `block` where either text is not continuous in its own order.
fn split_at_breaks(
    analyzed: &AnalyzedQuery,
    excerpt: &Excerpt,
    block: &Block,
    parts: &mut Vec<(Range, Range)>,
) {
    let find_break = |breaks: &[usize], range: &Range| {
        breaks
            .get(breaks.partition_point(|&word| word <= range.start))
            .map_or(range.end, |&it| it.min(range.end))
    };
    let (mut query, mut target) = (block.query.clone(), block.target.clone());
    while !query.is_empty() && !target.is_empty() {
        let ends = (find_break(&analyzed.breaks, &query), find_break(&excerpt.breaks, &target));
        let (mut i, mut j) = ends;
        if ends != (query.end, target.end) {
            // The two sides may split the same letters into different numbers of words.
            let words = (&analyzed.words, excerpt.get_words());
            let equal = extend_match::<true>(words, query.start..i, target.start..j);
            (i, j) = (query.start + equal.query.max(1), target.start + equal.target.max(1));
        }
        if i == query.end || j == target.end {
            i = query.end;
        }
        parts.push((query.start..i, target.start..j));
        (query.start, target.start) = (i, j);
    }
}

/// An alignment that lies mostly in excluded regions of the target does not count.
fn find_support(pair: &Pair, blocks: &[Block], min_size: u32) -> Support {
    let (mut counted_size, mut excluded_size, mut excluded_kind) = (0, 0, None);
    if !pair.excerpt.excluded.is_empty() {
        for (word, target) in blocks.iter().flat_map(|it| it.query.clone().zip(it.target.clone())) {
            let (size, kind) =
                (pair.query.sizes.size(word..word + 1), pair.excerpt.find_excluded_kind(target));
            *if kind.is_some() { &mut excluded_size } else { &mut counted_size } += size;
            excluded_kind = excluded_kind.or(kind);
        }
    }
    excluded_kind
        .filter(|_| counted_size < min_size.min(excluded_size))
        .map_or(Support::Counted, Support::MaskedTarget)
}
