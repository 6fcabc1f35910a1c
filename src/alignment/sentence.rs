//! The sentence aligner, which finds short query sentences that are whole sentences of a target.
//!
//! One such match is no evidence. The collector tests all of a query's matches together.

use std::ops::Range;

use super::merge::SeedHits;
use super::types::{Alignment, Kind, MatchBlock, Support, TargetText};
use crate::analysis::Words;
use crate::analysis::ranges::narrow;
use crate::analysis::sentences::{get_separator_before, include_terminators, is_sentence_start};
use crate::error::Result;
use crate::retrieval::query::AnalyzedQuery;

/// Maximum number of target occurrences of a sentence's first n-gram that are tried.
const MAX_OCCURRENCES: usize = 8;
/// The target's sentence may have this many times the query's bytes, in white space for example.
const MAX_BYTE_RATIO: usize = 3;
/// Bytes read before the sentence, for the end of the previous one.
const CONTEXT_BYTES: usize = 64;

/// Adds the matches of the sentences whose first n-gram is in `hits` to the `alignments` with
/// `target`. A match that lies inside an alignment in both texts becomes one of its blocks.
pub fn add_sentence_matches(
    query: &AnalyzedQuery,
    target: &dyn TargetText,
    hits: &SeedHits,
    alignments: &mut Vec<Alignment>,
) -> Result<()> {
    // The counted alignments are in query order, and so are the sentences.
    let mut counted = alignments.iter_mut().filter(|it| it.support == Support::Counted).peekable();
    let mut sentences = align_sentences(query, target, hits)?;
    sentences.retain(|sentence| {
        while counted.next_if(|it| it.query_span.end < sentence.query_span.end).is_some() {}
        !counted.peek_mut().is_some_and(|alignment| insert_block(alignment, sentence))
    });
    alignments.extend(sentences);
    Ok(())
}

/// Returns whether `alignment` now matches all the words of `sentence`.
fn insert_block(alignment: &mut Alignment, sentence: &Alignment) -> bool {
    let contains = |a: &Range<u32>, b: &Range<u32>| a.start <= b.start && b.end <= a.end;
    let (block, blocks) = (&sentence.blocks[0], &mut alignment.blocks);
    let first = blocks.partition_point(|it| it.query_words.end <= block.query_words.start);
    let end = blocks.partition_point(|it| it.query_words.start < block.query_words.end);
    if blocks[first..end].iter().any(|it| contains(&it.query_words, &block.query_words)) {
        return true;
    }
    let is_inside = contains(&alignment.query_span, &sentence.query_span)
        && contains(&alignment.target_span, &sentence.target_span)
        && blocks[first..end].iter().all(|it| contains(&block.query_words, &it.query_words));
    if is_inside {
        blocks.splice(first..end, [block.clone()]);
    }
    is_inside
}

/// The sentence matches in query order.
fn align_sentences(
    query: &AnalyzedQuery,
    target: &dyn TargetText,
    hits: &SeedHits,
) -> Result<Vec<Alignment>> {
    let mut alignments = Vec::new();
    for hit in hits.iter() {
        for &position in hit.query_positions {
            let Some((sentence, anchor)) = query.find_seeded_sentence(position as usize) else {
                continue;
            };
            for &offset in hit.target_positions.iter().take(MAX_OCCURRENCES) {
                if let Some(alignment) =
                    match_sentence(query, sentence, anchor, target, offset as usize)?
                {
                    alignments.push(alignment);
                    break;
                }
            }
        }
    }
    if !alignments.is_empty() {
        let regions = target.get_regions()?;
        alignments.retain(|alignment| {
            let start = alignment.target_span.start;
            let region = regions.get(regions.partition_point(|region| region.end <= start));
            !region.is_some_and(|it| it.start <= start && query.excluded_kinds.contains(&it.kind))
        });
    }
    alignments.sort_unstable_by_key(|alignment| alignment.query_span.start);
    Ok(alignments)
}

/// Compares `sentence` with the target, in which its word `anchor` is at the byte `offset`.
fn match_sentence(
    query: &AnalyzedQuery,
    sentence: &Range<usize>,
    anchor: usize,
    target: &dyn TargetText,
    offset: usize,
) -> Result<Option<Alignment>> {
    let (span, anchor_start) =
        (query.words.get_range_span(sentence), query.words.span(anchor).start);
    let [before, after] = [anchor_start - span.start, span.end - anchor_start]
        .map(|it| MAX_BYTE_RATIO * it + CONTEXT_BYTES);
    let (base, text) = target.get_window(offset.saturating_sub(before)..offset + after)?;
    let (text, words) = (&*text, Words::new(&text));
    let Some(first) = words.at(offset.saturating_sub(base)).checked_sub(anchor - sentence.start)
    else {
        return Ok(None);
    };
    let range = first..first + sentence.len();
    // A heading or a list item has a line of its own and no terminator.
    let is_boundary = |word: usize| {
        is_sentence_start(text, &words, word)
            || get_separator_before(text, &words, word).contains('\n')
    };
    if range.end > words.len()
        || words.folded(range.clone()) != query.words.folded(sentence.clone())
        || !is_boundary(range.start)
        || !is_boundary(range.end)
    {
        return Ok(None);
    }
    let to_target = |span: Range<usize>| narrow(base + span.start..base + span.end);
    let target_span = words.get_range_span(&range);
    Ok(Some(Alignment {
        query_span: narrow(include_terminators(&query.text, span)),
        target_span: to_target(include_terminators(text, target_span.clone())),
        score: 0.0,
        kind: Kind::Verbatim,
        support: Support::Sentence,
        blocks: vec![MatchBlock {
            query_words: narrow(sentence.clone()),
            target_span: to_target(target_span),
        }],
    }))
}
