//! Tables and algorithm boxes, from their rules and their cells.

use std::ops::Range;

use super::body::{BodyStyle, is_formula, is_prose};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{Bounds, PageText, TextLine};

/// Fraction bars and underlines are mostly narrower than this.
const MIN_RULE_WIDTH: f32 = 8.0;
/// The height of a header row or a summary row that has its own pair of rules.
const MAX_BAND_HEIGHT: f32 = 4.5;

pub fn mark_line(line: &mut TextLine) {
    line.region_kind.get_or_insert(RegionKind::Table);
}

pub fn is_marked(line: &TextLine) -> bool {
    line.region_kind == Some(RegionKind::Table)
}

pub fn is_next_cell(left: &TextLine, right: &TextLine) -> bool {
    (left.y - right.y).abs() < 0.1 * left.size
}

pub fn is_inside(line: &TextLine, area: &Bounds) -> bool {
    (area.top..area.bottom).contains(&(line.y - 0.3 * line.size))
        && line.left > area.left - line.size
        && line.right < area.right + line.size
}

/// Whether `line` is a table row whose cells are too close to be separate lines.
pub fn is_numeric_row(line: &TextLine) -> bool {
    let numbers = line.text.split(' ').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    numbers.count() >= 3 && !is_prose(line) && !is_formula(line)
}

/// The areas between two horizontal rules of equal extent that hold table rows or an algorithm.
pub fn find_ruled_areas(
    page: &PageText,
    captions: &[Range<usize>],
    style: &BodyStyle,
) -> Vec<Bounds> {
    let is_wide = |rule: &&Bounds| rule.get_width() >= MIN_RULE_WIDTH * style.size;
    let rules: Vec<&Bounds> = page.horizontal_rules.iter().filter(is_wide).collect();
    let bands = rules.iter().enumerate().filter_map(|(index, upper)| {
        let lower = rules[index + 1..].iter().find(|lower| has_same_extent(upper, lower))?;
        Some(Bounds { bottom: lower.top, ..**upper })
    });
    let (mut areas, mut narrow_bands, mut caption_boxes) = (Vec::new(), Vec::new(), Vec::new());
    for band in bands {
        let is_caption_box = captions.iter().any(|caption| {
            let (first, last) = (&page.lines[caption.start], &page.lines[caption.end - 1]);
            is_inside(first, &band)
                && first.y - band.top < 1.6 * first.size
                && band.bottom - last.y < first.size
        });
        // An algorithm box has its caption between the first two rules, and its steps below.
        let is_algorithm = caption_boxes.iter().any(|caption_box| is_stacked(caption_box, &band));
        caption_boxes.extend(is_caption_box.then_some(band));
        if is_caption_box || is_algorithm || has_table_rows(page, &band, style) {
            areas.push(band);
        } else if band.get_height() < MAX_BAND_HEIGHT * style.size {
            narrow_bands.push(band);
        }
    }
    narrow_bands.retain(|band| areas.iter().any(|it| is_stacked(it, band) || is_stacked(band, it)));
    areas.extend(narrow_bands);
    areas
}

fn has_same_extent(a: &Bounds, b: &Bounds) -> bool {
    (a.left - b.left).abs() < 2.0 && (a.right - b.right).abs() < 2.0
}

/// Whether one rule is the bottom of `upper` and the top of `lower`.
fn is_stacked(upper: &Bounds, lower: &Bounds) -> bool {
    upper.bottom == lower.top && has_same_extent(upper, lower)
}

/// Whether `band` holds cells, as opposed to the prose or formulas between two unrelated rules.
fn has_table_rows(page: &PageText, band: &Bounds, style: &BodyStyle) -> bool {
    let (mut prose_bytes, mut other_bytes, mut cell_count) = (0, 0, 0);
    let is_in_band = |line: &&TextLine| {
        (band.top..band.bottom).contains(&line.y)
            && line.overlaps_horizontally(band.left, band.right)
    };
    let mut lines = page.lines.iter().filter(is_in_band).peekable();
    while let Some(line) = lines.next() {
        let is_cell = lines.peek().is_some_and(|next| is_next_cell(line, next));
        let is_wide = line.get_width() > 0.7 * band.get_width() || style.is_full_width(line);
        if !is_cell && is_wide && is_prose(line)
            || is_formula(line) && !style.is_smaller(line)
            || style.is_larger(line)
            || !is_inside(line, band)
        {
            prose_bytes += line.text.len();
        } else {
            other_bytes += line.text.len();
        }
        cell_count += usize::from(is_cell || is_numeric_row(line));
    }
    cell_count > 1
        && prose_bytes * 4 < other_bytes
        && band.get_height() < 0.6 * page.bounds.get_height()
}

/// Marks tables without rules: several consecutive rows of several cells.
pub fn mark_grids(lines: &mut [TextLine]) {
    const MIN_ROW_COUNT: usize = 3;
    const MIN_CELL_COUNT: usize = 3;
    let mut rows: Vec<&mut [TextLine]> = lines.chunk_by_mut(is_next_cell).collect();
    let is_grid_row = |row: &[TextLine]| row.len() >= MIN_CELL_COUNT && !row.iter().any(is_formula);
    for grid in rows.chunk_by_mut(|a, b| is_grid_row(a) && a.len() == b.len()) {
        if grid.len() >= MIN_ROW_COUNT {
            grid.iter_mut().flat_map(|row| row.iter_mut()).for_each(mark_line);
        }
    }
}
