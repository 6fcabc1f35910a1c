//! The matched words of a passage, for the methods that find only its ends.

use std::ops::Range;

use super::table::{Table, hashes};
use crate::alignment::{Alignment, Kind, MatchBlock, Support, TargetText};
use crate::analysis::ranges::narrow;
use crate::analysis::{WORD_SIZE, Words};
use crate::error::Result;

/// How many of a bigram's places are tried on each side of where it is expected.
const MAX_POSITIONS_TRIED: usize = 4;

/// Less than this is a stray word, which any two texts have in common.
const MIN_BLOCK_SIZE: u32 = 2 * WORD_SIZE;

/// The bytes of a passage in the suspicious document and in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub query: Range<usize>,
    pub target: Range<usize>,
}

/// The passages of at least `min_words`, in the suspicious document's order. `words` are `text`'s.
pub fn describe(
    text: &str,
    words: &Words,
    source: &dyn TargetText,
    mut extents: Vec<Extent>,
    min_words: u32,
) -> Result<Vec<Alignment>> {
    extents.sort_by_key(|extent| (extent.query.start, extent.target.start));
    let mut alignments = Vec::new();
    for Extent { query, target } in extents {
        let span = text.floor_char_boundary(query.start)..text.ceil_char_boundary(query.end);
        let first = words.at(span.start);
        let is_cut = first < words.len() && words.span(first).start < span.start;
        let inside = first + usize::from(is_cut)..words.at(span.end);
        if words.size(inside.clone()) < min_words * WORD_SIZE {
            continue;
        }
        let (start, excerpt) = source.get_window(target)?;
        let target_words = Words::new(&excerpt);
        let runs = runs(words, inside.clone(), &target_words);
        let is_verbatim = match &runs[..] {
            [] => continue,
            // The excerpt may start and end with a piece of a word.
            [(query_words, _)] => *query_words == inside && target_words.len() <= inside.len() + 2,
            _ => false,
        };
        let stretch = |(query_words, first): (Range<usize>, usize)| {
            let (first, last) =
                (target_words.span(first), target_words.span(first + query_words.len() - 1));
            MatchBlock {
                query_words: narrow(query_words),
                target_span: narrow(start + first.start..start + last.end),
            }
        };
        alignments.push(Alignment {
            query_span: narrow(span),
            score: 0.0,
            support: Support::Counted,
            target_span: narrow(start..start + excerpt.len()),
            kind: if is_verbatim { Kind::Verbatim } else { Kind::Edited },
            blocks: runs.into_iter().map(stretch).collect(),
        });
    }
    Ok(alignments)
}

/// From left to right, the longest runs of equal words: each with its first word in `theirs`.
fn runs(
    query_words: &Words,
    inside: Range<usize>,
    target_words: &Words,
) -> Vec<(Range<usize>, usize)> {
    let bigrams = Table::new(hashes(target_words, 2).zip(0..).collect());
    let (mut runs, mut word, mut expected) = (Vec::new(), inside.start, 0);
    while word + 1 < inside.end {
        let positions = bigrams.get(super::table::hash(query_words.folded(word..word + 2)));
        let middle = positions.partition_point(|&(_, position)| (position as usize) < expected);
        let tried = middle.saturating_sub(MAX_POSITIONS_TRIED)
            ..positions.len().min(middle + MAX_POSITIONS_TRIED);
        let run = |&(_, position): &(u64, u32)| {
            let both = (word..inside.end).zip(position as usize..target_words.len());
            (
                both.take_while(|&(a, b)| query_words.word(a) == target_words.word(b)).count(),
                position as usize,
            )
        };
        let best = positions[tried].iter().map(run).max_by_key(|&(length, position)| {
            (length, std::cmp::Reverse(position.abs_diff(expected)))
        });
        let step = match best {
            Some((length, position)) if query_words.size(word..word + length) >= MIN_BLOCK_SIZE => {
                runs.push((word..word + length, position));
                expected = position;
                length
            }
            _ => 1,
        };
        word += step;
        expected += step;
    }
    runs
}
