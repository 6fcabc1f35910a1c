//! Indented block quotations and section headings.

use super::lines::{Line, Lines, ends_sentence};
use super::simd::{count_matches, load_padded, match_letters, match_whitespace};
use crate::analysis::region::{Region, RegionKind};

/// How many columns a quotation is indented beyond the body text, at least.
const MIN_QUOTE_INDENT: u8 = 2;
const MIN_QUOTE_BYTES: usize = 80;
/// A longer line is a paragraph that was not hard-wrapped.
const MAX_WRAPPED_BYTES: usize = 200;
const MAX_HEADING_BYTES: usize = 80;

/// Returns the runs of equally indented lines of prose that follow less indented body text.
pub fn find_block_quotes(lines: &Lines) -> Vec<Region> {
    let items = &lines.items;
    if items.iter().all(|line| line.indent < MIN_QUOTE_INDENT) {
        return Vec::new();
    }
    let mut byte_counts = [0; 256];
    // For each indent, how often a sentence continues from it on a less indented line.
    let mut first_line_counts = [0; 256];
    for line in items {
        byte_counts[usize::from(line.indent)] += line.get_length();
    }
    for [line, next] in items.array_windows() {
        if (line.indent > next.indent) & !next.starts_paragraph & line.is_unfinished {
            first_line_counts[usize::from(line.indent)] += 1;
        }
    }
    // The body has the least indent that holds a quarter of the text.
    let total_bytes: usize = byte_counts.iter().sum();
    let Some(body_indent) = byte_counts.iter().position(|count| 4 * count >= total_bytes) else {
        return Vec::new();
    };
    let mut regions = Vec::new();
    let mut end = 0;
    for run in items.chunk_by(|left, right| left.indent == right.indent) {
        let (first, indent) = (end, usize::from(run[0].indent));
        end += run.len();
        if first == 0
            || indent < body_indent + usize::from(MIN_QUOTE_INDENT)
            || usize::from(items[first - 1].indent) > body_indent
        {
            continue;
        }
        // The first line of a paragraph, or the continuation of a hanging one, joins its neighbour.
        let joins_previous = !run[0].starts_paragraph && lines.is_unfinished(first - 1);
        let joins_next = items.get(end).is_some_and(|next| !next.starts_paragraph)
            && lines.is_unfinished(end - 1);
        if joins_previous || joins_next {
            continue;
        }
        let is_introduced = lines.get_text(first - 1).ends_with([':', '：']);
        let is_wrapped = run.iter().all(|line| line.get_length() <= MAX_WRAPPED_BYTES)
            && (first + 1..end)
                .any(|index| !items[index].starts_paragraph && lines.is_unfinished(index - 1));
        let is_quote = if is_wrapped {
            is_introduced || first_line_counts[indent] < 2 || run[0].starts_paragraph
        } else {
            is_introduced && run.len() == 1 && first_line_counts[indent] == 0
        };
        let region = lines.make_region(first, end - 1, RegionKind::BlockQuote);
        if is_quote && is_prose(&lines.text[region.to_range()]) {
            regions.push(region);
        }
    }
    // An indent that most of the text has is layout, not quotation.
    let quoted_bytes: usize = regions.iter().map(|region| region.to_range().len()).sum();
    if 3 * quoted_bytes > 2 * lines.text.len() { Vec::new() } else { regions }
}

/// Whether `block` is running text, unlike code, a table or a bulleted list.
fn is_prose(block: &str) -> bool {
    let letter_count = count_matches(block.as_bytes(), |bytes| match_letters(bytes) | bytes);
    let visible_count = block.len() - count_matches(block.as_bytes(), match_whitespace);
    visible_count >= MIN_QUOTE_BYTES
        && 10 * letter_count >= 9 * visible_count
        && !block.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '*' | '•'))
}

/// Returns the short lines between sentences that have a section number or are in capitals.
pub fn find_headings(lines: &Lines) -> Vec<Region> {
    let is_heading = |&index: &usize| {
        let (line, next) = (lines.items[index], lines.items[index + 1]);
        let prefix: [u8; 3] = load_padded(&lines.text.as_bytes()[line.start as usize..]);
        if line.get_length() > MAX_HEADING_BYTES || prefix.iter().any(u8::is_ascii_lowercase) {
            return false;
        }
        let content = lines.get_text(index);
        let title = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_numbered = title.starts_with(' ')
            && content.find(['.', ' ']).is_some_and(|digit_count| (1..=2).contains(&digit_count))
            && title.trim_start().starts_with(char::is_uppercase)
            && title.ends_with(char::is_alphabetic)
            && (next.starts_paragraph || title.len() <= MAX_HEADING_BYTES / 2)
            && !lines.get_text(index + 1).starts_with(|c: char| c.is_ascii_digit());
        let is_in_capitals = next.starts_paragraph
            && !content.contains(char::is_lowercase)
            && content.chars().filter(|c| c.is_uppercase()).count() >= 5.max(content.len() / 3);
        (is_numbered || is_in_capitals)
            && !lines.get_text(index + 1).starts_with(char::is_lowercase)
            && (index == 0 || ends_sentence(lines.get_text(index - 1)))
    };
    // Operators without short circuit leave one branch, which most lines do not take.
    let is_candidate = |line: &Line, next: &Line| {
        line.starts_paragraph & (next.starts_paragraph | line.first_byte.is_ascii_digit())
    };
    let pairs = lines.items.array_windows().enumerate();
    let indexes = pairs
        .filter_map(|(index, [line, next])| is_candidate(line, next).then_some(index))
        .filter(is_heading);
    indexes.map(|index| lines.make_region(index, index, RegionKind::Heading)).collect()
}
