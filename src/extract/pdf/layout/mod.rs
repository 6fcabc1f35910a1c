//! Assigns lines to regions, from their geometry and from repetition across pages.
//!
//! Each pass considers only the lines that earlier passes left unassigned. Distances are in ems:
//! multiples of the font size.

mod body;
mod captions;
mod floats;
mod footnotes;
mod headings;
mod margins;
mod quotations;
mod tables;

use super::page_text::{PageText, TextLine};
use crate::analysis::RegionKind;
use body::BodyStyle;

/// A page with more lines is a map or a plot. It bounds the passes that compare pairs of items.
const MAX_LINE_COUNT: usize = 4000;

pub fn assign_regions(pages: &mut [PageText]) {
    let rotated_lines: Vec<_> = pages.iter_mut().map(remove_rotated_lines).collect();
    let style = BodyStyle::measure_pages(pages);
    margins::mark_running_text(pages, &style);
    for (page_index, page) in pages.iter_mut().enumerate() {
        if page.is_scanned || page.lines.len() > MAX_LINE_COUNT {
            continue;
        }
        margins::mark_line_numbers(page);
        floats::mark_floats(page, &style);
        footnotes::mark_footnotes(page, &style, page_index == 0);
        headings::mark_headings(page, &style);
    }
    quotations::mark_block_quotations(pages, &style);
    for (page, rotated_lines) in pages.iter_mut().zip(rotated_lines) {
        restore_rotated_lines(page, rotated_lines);
    }
}

/// Returns the lines whose coordinates are not comparable with the page's, with their indices.
fn remove_rotated_lines(page: &mut PageText) -> Vec<(usize, TextLine)> {
    let is_rotated = |line: &TextLine| line.angle != page.angle;
    let indices: Vec<usize> =
        (0..page.lines.len()).filter(|&it| is_rotated(&page.lines[it])).collect();
    indices.into_iter().zip(page.lines.extract_if(.., |line| is_rotated(line))).collect()
}

/// Rotated text is an axis label, a column heading or a stamp, except in a skewed scan.
fn restore_rotated_lines(page: &mut PageText, rotated_lines: Vec<(usize, TextLine)>) {
    let region_kind = (!page.is_scanned).then_some(RegionKind::Table);
    let mut upright_lines = std::mem::take(&mut page.lines).into_iter();
    for (index, line) in rotated_lines {
        page.lines.extend(upright_lines.by_ref().take(index - page.lines.len()));
        page.lines.push(TextLine { region_kind, ..line });
    }
    page.lines.extend(upright_lines);
}
