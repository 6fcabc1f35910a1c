//! Derives regions from the formats of the body's paragraphs.

use std::collections::BTreeMap;

use super::paragraph::ParagraphFormat;
use crate::analysis::{Region, RegionKind};

/// Longer paragraphs are prose, whatever their style.
const MAX_HEADING_BYTES: usize = 400;
const MAX_CAPTION_BYTES: usize = 1500;
/// A table cell of this length holds prose rather than data.
const MIN_PROSE_CELL_BYTES: usize = 500;
/// The minimum indent of a quotation relative to the body, in twips: 0.5 cm.
const MIN_QUOTE_INDENT: i32 = 280;
/// The length of a quotation that has no quotation style. Shorter indented text is an address or a
/// formula, and longer text is an indented section.
const UNSTYLED_QUOTE_BYTES: std::ops::RangeInclusive<usize> = 80..=3000;

/// A non-empty paragraph and its byte range.
pub struct Paragraph {
    pub start: u32,
    pub end: u32,
    pub format: ParagraphFormat,
    /// The numbers of table rows and cells that end before it.
    pub row_index: u32,
    pub cell_index: u32,
}

impl Paragraph {
    fn count_bytes(&self) -> usize {
        (self.end - self.start) as usize
    }

    fn get_indent(&self) -> i32 {
        self.format.start_indent.unwrap_or(0)
    }

    /// The kind that does not depend on other paragraphs.
    pub fn get_intrinsic_kind(&self) -> Option<RegionKind> {
        let outline_kind =
            self.format.has_outline_level.and_then(|is_set| is_set.then_some(RegionKind::Heading));
        self.format.style_kind.or(outline_kind).filter(|kind| match kind {
            RegionKind::Heading => self.count_bytes() <= MAX_HEADING_BYTES,
            RegionKind::Table => self.count_bytes() <= MAX_CAPTION_BYTES,
            kind => *kind == RegionKind::Bibliography,
        })
    }

    fn has_quote_style(&self) -> bool {
        self.format.style_kind == Some(RegionKind::BlockQuote)
    }

    fn is_list_item(&self) -> bool {
        self.format.is_list_item == Some(true) || self.format.first_line_indent.unwrap_or(0) < 0
    }
}

/// Returns one region for each paragraph that is not body text.
pub fn find_regions(paragraphs: &[Paragraph]) -> impl Iterator<Item = Region> {
    let mut kinds = Vec::with_capacity(paragraphs.len());
    for group in paragraphs.chunk_by(|a, b| a.format.is_in_table == b.format.is_in_table) {
        let table_kind = is_data_table(group).then_some(RegionKind::Table);
        kinds.extend(group.iter().map(|paragraph| match paragraph.get_intrinsic_kind() {
            Some(RegionKind::Bibliography) => Some(RegionKind::Bibliography),
            kind => table_kind.or(kind),
        }));
    }
    mark_block_quotes(paragraphs, &mut kinds);
    paragraphs.iter().zip(kinds).filter_map(|(&Paragraph { start, end, .. }, kind)| {
        Some(Region { start, end, kind: kind? })
    })
}

/// A layout table has one column, or has most of its text in long cells.
fn is_data_table(paragraphs: &[Paragraph]) -> bool {
    let has_columns = paragraphs.array_windows().any(|[a, b]| {
        a.format.is_in_table && a.row_index == b.row_index && a.cell_index != b.cell_index
    });
    let cells = paragraphs.chunk_by(|a, b| a.cell_index == b.cell_index);
    let prose_bytes =
        cells.map(sum_bytes).filter(|&bytes| bytes >= MIN_PROSE_CELL_BYTES).sum::<usize>();
    has_columns && prose_bytes * 2 < sum_bytes(paragraphs)
}

fn sum_bytes(paragraphs: &[Paragraph]) -> usize {
    paragraphs.iter().map(Paragraph::count_bytes).sum()
}

/// Marks only paragraphs that look different from the body, so that a style name alone cannot
/// exclude text from a score.
fn mark_block_quotes(paragraphs: &[Paragraph], kinds: &mut [Option<RegionKind>]) {
    let prose = paragraphs.iter().zip(&*kinds).filter(|(paragraph, kind)| {
        kind.is_none() && !paragraph.has_quote_style() && !paragraph.is_list_item()
    });
    let Some((body_indent, is_body_italic)) = find_body_format(prose.map(|pair| pair.0)) else {
        return;
    };
    let is_indented = |paragraph: &Paragraph| {
        paragraph.get_indent() >= body_indent.saturating_add(MIN_QUOTE_INDENT)
            && !paragraph.is_list_item()
    };
    let mut start = 0;
    let mut follows_body = false;
    for group in paragraphs.chunk_by(|a, b| is_indented(a) == is_indented(b)) {
        let group_kinds = &mut kinds[start..start + group.len()];
        start += group.len();
        // Indented text after a heading or a list item is an outline level or a list continuation.
        let is_quotation = follows_body && UNSTYLED_QUOTE_BYTES.contains(&sum_bytes(group));
        for (paragraph, kind) in group.iter().zip(group_kinds) {
            follows_body = kind.is_none() && !paragraph.is_list_item();
            let is_quote = if paragraph.has_quote_style() {
                is_indented(paragraph)
                    || paragraph.format.is_italic == Some(true) && !is_body_italic
            } else {
                is_indented(paragraph) && is_quotation
            };
            *kind = kind.or(is_quote.then_some(RegionKind::BlockQuote));
        }
    }
}

/// The indent and slant of the body. Quotations can outweigh the body, so this is the smallest
/// indent that covers a fifth of the prose, not the most frequent one.
fn find_body_format<'a>(prose: impl Iterator<Item = &'a Paragraph>) -> Option<(i32, bool)> {
    let mut bytes_by_format = BTreeMap::<_, usize>::new();
    for paragraph in prose {
        let format = (paragraph.get_indent(), paragraph.format.is_italic == Some(true));
        *bytes_by_format.entry(format).or_default() += paragraph.count_bytes();
    }
    let total_bytes: usize = bytes_by_format.values().sum();
    let mut cumulative_bytes = 0;
    bytes_by_format.into_iter().find_map(|(format, bytes)| {
        cumulative_bytes += bytes;
        (cumulative_bytes * 5 >= total_bytes).then_some(format)
    })
}

/// Sorts disjoint regions, and merges those of one kind that only white space separates.
pub fn merge_regions(regions: &mut Vec<Region>, text: &str) {
    regions.sort_by_key(|region| region.start);
    regions.dedup_by(|next, previous| {
        let separator = text.get(previous.end as usize..next.start as usize).unwrap_or_default();
        let is_adjacent = previous.kind == next.kind && separator.trim_start().is_empty();
        if is_adjacent {
            previous.end = next.end;
        }
        is_adjacent
    });
}
