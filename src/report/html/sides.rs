//! The data of `sides.html`: the excerpts of a passage in the document and in its source.

use std::ops::Range;

use super::layout::{Direction, split_blocks};
use crate::analysis::ranges::union;
use crate::report::excerpt::{CharText, Excerpt, Piece, partition_range};
use crate::report::{Excluded, Exclusion, Passage, Report, wording};

// A summary can match all over its source, and the report must not reveal that source. The
// document's side is never shortened.
/// Characters shown of a run of source text with no shared word.
const MAX_UNSHARED_CHARS: usize = 400;
/// Characters shown of a source excerpt, beyond twice the length of the passage.
const MAX_EXTRA_SOURCE_CHARS: usize = 12_000;

pub(super) struct Side<'a> {
    pub label: &'static str,
    pub location: String,
    pub blocks: Vec<ExcerptBlock<'a>>,
}

pub(super) struct ExcerptBlock<'a> {
    pub direction: Direction,
    pub parts: Vec<Part<'a>>,
}

pub(super) enum Part<'a> {
    Text { pieces: Vec<Piece<'a>>, is_excluded: bool },
    Gap { word_count: usize },
}

/// One row for the whole passage, or one for each pair of its aligned sentences.
pub(super) fn build_rows<'a>(
    report: &Report,
    text: &CharText<'a>,
    passage: &'a Passage,
    is_anonymous: bool,
) -> Vec<[Side<'a>; 2]> {
    let [document, source] = build_sides(report, text, passage, is_anonymous);
    if passage.sentences.is_empty() || is_anonymous {
        return vec![[document, source]];
    }
    let build_side = |side: &Side, excerpt: &Excerpt<'a>| Side {
        label: side.label,
        location: side.location.clone(),
        blocks: build_blocks(excerpt, &[], &[]),
    };
    let pairs = Excerpt::list_sentence_pairs(text, passage, false).into_iter();
    pairs.map(|[left, right]| [build_side(&document, &left), build_side(&source, &right)]).collect()
}

fn build_sides<'a>(
    report: &Report,
    text: &CharText<'a>,
    passage: &'a Passage,
    is_anonymous: bool,
) -> [Side<'a>; 2] {
    let start = text.position(passage.offset);
    let excluded = iter_excluded(report, passage).map(|range| {
        let bytes = text.bytes(range.offset, range.length);
        bytes.start.saturating_sub(start)..bytes.end.saturating_sub(start)
    });
    let document_excerpt = Excerpt::in_document(text, passage);
    let source_excerpt = Excerpt::in_source(passage, is_anonymous);
    let max_source_chars = MAX_EXTRA_SOURCE_CHARS + 2 * passage.length as usize;
    let gaps = source_excerpt.find_gaps(max_source_chars, MAX_UNSHARED_CHARS);
    [
        Side {
            label: "Document",
            location: wording::place(passage.lines, passage.pages),
            blocks: build_blocks(&document_excerpt, &[], &union(excluded.collect())),
        },
        Side {
            label: "Source",
            location: wording::place(passage.source_lines, passage.source_pages),
            blocks: build_blocks(&source_excerpt, &gaps, &[]),
        },
    ]
}

/// "30 not counted: quotation", for a passage that counts in part.
pub(super) fn describe_partial_exclusion(report: &Report, passage: &Passage) -> Option<String> {
    let word_count = wording::count_partly_excluded_words(passage)?;
    let mut reasons: Vec<Exclusion> = iter_excluded(report, passage).map(|it| it.reason).collect();
    reasons.sort_unstable();
    reasons.dedup();
    let labels = Vec::from_iter(reasons.into_iter().map(wording::exclusion));
    Some(format!("{} not counted: {}", wording::number(word_count), labels.join(", ")))
}

/// The excluded ranges that overlap `passage`.
fn iter_excluded<'a>(report: &'a Report, passage: &Passage) -> impl Iterator<Item = &'a Excluded> {
    let (start, end) = (passage.offset, passage.offset.saturating_add(passage.length));
    (report.excluded.iter()).filter(move |range| {
        range.offset < end && start < range.offset.saturating_add(range.length)
    })
}

/// `gaps` and `excluded` are sorted, disjoint byte ranges of `excerpt`.
fn build_blocks<'a>(
    excerpt: &Excerpt<'a>,
    gaps: &[Range<usize>],
    excluded: &[Range<usize>],
) -> Vec<ExcerptBlock<'a>> {
    let blocks = split_blocks(excerpt.as_str()).into_iter().map(|block| {
        let mut parts = Vec::new();
        for (bytes, is_gap) in partition_range(block.bytes, gaps) {
            if !is_gap {
                parts.extend(partition_range(bytes, excluded).into_iter().map(
                    |(bytes, is_excluded)| Part::Text { pieces: excerpt.split(bytes), is_excluded },
                ));
            } else if let Ok(index) = gaps.binary_search_by_key(&bytes.start, |gap| gap.start) {
                // A gap that spans several blocks is reported in the first.
                let word_count = wording::count_words(&excerpt.as_str()[gaps[index].clone()]);
                parts.push(Part::Gap { word_count });
            }
        }
        ExcerptBlock { direction: block.direction, parts }
    });
    blocks.filter(|block| !block.parts.is_empty()).collect()
}
