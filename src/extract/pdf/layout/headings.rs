//! Titles and section headings: short, separate blocks in a large, bold or upper-case font.

use super::body::{BodyStyle, is_mostly_letters, is_same_size};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{PageText, TextLine};

const MAX_HEADING_LINE_COUNT: usize = 4;
const MAX_HEADING_LENGTH: usize = 160;

pub fn mark_headings(page: &mut PageText, style: &BodyStyle) {
    let is_emphasized = |line: &TextLine| {
        line.region_kind.is_none()
            && (style.is_larger(line)
                || line.is_bold && line.size > 0.85 * style.size
                || is_upper_case(&line.text) && !style.is_smaller(line))
    };
    let is_same_block = |a: &TextLine, b: &TextLine| {
        is_same_size(a.size, b.size) && a.is_beside(b) || style.is_next_line(a, b)
    };
    let lines = &mut page.lines;
    let mut start = 0;
    while start < lines.len() {
        if !is_emphasized(&lines[start]) {
            start += 1;
            continue;
        }
        let pairs = lines[start..].array_windows();
        let end =
            start + 1 + pairs.take_while(|[a, b]| is_emphasized(b) && is_same_block(a, b)).count();
        let (first, last) = (&lines[start], &lines[end - 1]);
        // Emphasis inside a paragraph, or a run-in heading, is body text.
        let continues_previous = lines[..start].last().is_some_and(|previous| {
            previous.is_beside(first)
                || style.is_next_line(previous, first) && !previous.text.ends_with(['.', '?', '!'])
        });
        let continues_in_next = lines.get(end).is_some_and(|next| {
            last.is_beside(next)
                || style.is_next_line(last, next) && next.text.starts_with(char::is_lowercase)
        });
        let block = &mut lines[start..end];
        let length: usize = block.iter().map(|line| line.text.chars().count()).sum();
        if !(continues_previous || continues_in_next)
            && block.len() <= MAX_HEADING_LINE_COUNT
            && length <= MAX_HEADING_LENGTH
            && block.iter().any(|line| line.glyph_count > 1 && is_title_text(&line.text))
        {
            block.iter_mut().for_each(|line| line.region_kind = Some(RegionKind::Heading));
        }
        start = end;
    }
}

fn is_upper_case(text: &str) -> bool {
    !text.chars().any(char::is_lowercase)
        && text.split(' ').any(|word| word.len() >= 5 && word.chars().all(char::is_uppercase))
}

/// Excludes formulas.
fn is_title_text(text: &str) -> bool {
    let title = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
    is_mostly_letters(title)
        && title.starts_with(|c: char| !c.is_lowercase())
        && !title.contains('=')
}
