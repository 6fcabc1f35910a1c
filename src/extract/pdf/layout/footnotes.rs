//! Footnotes, and the author and copyright notes of a first page.

use super::body::{BodyStyle, has_note_symbol, is_formula, is_prose, is_sentence_end};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{Bounds, PageText, TextLine};

pub fn mark_footnotes(page: &mut PageText, style: &BodyStyle, is_first_page: bool) {
    let lines = &page.lines;
    let indices: Vec<usize> =
        (0..lines.len()).filter(|&index| lines[index].region_kind.is_none()).collect();
    let body_lines: Vec<&TextLine> =
        indices.iter().map(|&index| &lines[index]).filter(|it| style.is_body_prose(it)).collect();
    let mut footnote_indices = Vec::new();
    // A column ends where the next line is drawn higher up.
    for column in indices.chunk_by(|&a, &b| lines[b].y > lines[a].y - 2.0 * style.size) {
        let column_lines: Vec<&TextLine> = column.iter().map(|&index| &lines[index]).collect();
        let last = column_lines[column.len() - 1];
        let has_body_below = || {
            let is_below = |it: &&TextLine| it.y > last.y + style.size;
            (body_lines.iter().copied().filter(is_below))
                .any(|line| line.overlaps_horizontally(last.left, last.right))
        };
        if let Some(start) = find_first_note(&column_lines, page, &body_lines, style, is_first_page)
            && !has_body_below()
        {
            footnote_indices.extend_from_slice(&column[start..]);
        }
    }
    for index in footnote_indices {
        page.lines[index].region_kind = Some(RegionKind::Footnote);
    }
}

/// The index in `column` of the first line of its footnotes.
fn find_first_note(
    column: &[&TextLine],
    page: &PageText,
    body_lines: &[&TextLine],
    style: &BodyStyle,
    is_first_page: bool,
) -> Option<usize> {
    // A symbol of a formula in a note may have the size of the body font.
    let is_small = |line: &TextLine| style.is_smaller(line) || line.glyph_count <= 2;
    let small_start = column.iter().rposition(|line| !is_small(line)).map_or(0, |index| index + 1);
    (0..column.len()).find(|&index| {
        let line = column[index];
        let previous = column[..index].last();
        if previous.is_some_and(|previous| line.y - previous.y < 0.8 * line.size) {
            return false;
        }
        if index < small_start {
            // A word processor may set notes in the body font, below a short rule.
            return line.starts_with_superscript
                && !style.is_smaller(line)
                && find_separator(line, previous, page)
                    .is_some_and(|rule| rule.get_width() < 0.6 * style.line_width);
        }
        // A marker may be a line of its own, before a tab.
        let text_line = column.get(index + 1).filter(|it| it.is_beside(line)).unwrap_or(&line);
        let has_marker = has_note_symbol(line)
            || line.glyph_count <= 3 && line.y < text_line.y - 0.15 * text_line.size;
        let is_note_text =
            is_prose(text_line) || has_marker || has_number(line) && !is_formula(line);
        if !style.is_smaller(text_line) || !is_note_text {
            return false;
        }
        // The line above in the column, which precedes in drawing order unless notes come last.
        let above = previous.copied().or_else(|| {
            let mut lines = body_lines.iter().copied().filter(|it| it.y < line.y);
            lines.rfind(|it| it.overlaps_horizontally(line.left, text_line.right))
        });
        let Some(above) = above else { return false };
        // A fraction bar does not start at the margin.
        let is_at_margin = |rule: &Bounds| {
            line.is_right_to_left
                || body_lines.iter().any(|it| (it.left - rule.left).abs() < 0.5 * style.size)
        };
        if find_separator(line, previous, page).is_some_and(is_at_margin) {
            return true;
        }
        // Small text under a heading is a reference list, and indented small text is a quotation.
        let is_after_body = index == small_start
            && (style.is_body_prose(above) || is_sentence_end(&above.text) || is_first_page)
            && !above.is_bold
            && !text_line.text.starts_with('[')
            && !style.is_larger(above);
        let is_detached = line.y - above.y > 1.25 * style.line_spacing.min(1.4) * style.size;
        let is_unindented = line.left < above.left + 1.5 * style.size;
        let is_low = line.y > page.bounds.top + 0.6 * page.bounds.get_height();
        let interrupts_sentence = style.is_body_prose(above) && !is_sentence_end(&above.text);
        is_after_body
            && (has_marker
                || is_detached && has_number(line)
                || is_detached && is_unindented && (interrupts_sentence || is_first_page && is_low))
    })
}

/// Whether `line` starts with a note number.
fn has_number(line: &TextLine) -> bool {
    (1..=3).contains(&line.text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A rule that lies directly above the start of `line`, and clear of `previous`.
fn find_separator<'p>(
    line: &TextLine,
    previous: Option<&&TextLine>,
    page: &'p PageText,
) -> Option<&'p Bounds> {
    let min_y = previous.map_or(f32::MIN, |previous| previous.y + 0.3 * previous.size);
    let y_range = min_y.max(line.y - 3.0 * line.size)..line.y - 0.5 * line.size;
    page.horizontal_rules.iter().find(|rule| {
        let indent =
            if line.is_right_to_left { rule.right - line.right } else { line.left - rule.left };
        y_range.contains(&rule.top)
            && rule.get_width() > 3.0 * line.size
            && (-line.size..4.0 * line.size).contains(&indent)
            // The rule under a heading introduces a section.
            && !previous.is_some_and(|it| it.is_bold && rule.top - it.y < it.size)
    })
}
