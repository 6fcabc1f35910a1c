//! Groups glyphs into lines.
//!
//! Programs nearly always draw text in reading order, columns and footnotes included, so the
//! drawing order is kept. Distances are in ems: multiples of the font size.

use std::ops::Range;

use super::columns::reorder_columns;
use super::overprint::{merge_accents, remove_repeated_spans};
use super::page_content::Glyph;
use super::spelling::{combining_accent, is_right_to_left};

const MIN_COLUMN_GAP: f32 = 1.2;
/// A superscript is nearer to the baseline than this, and the next line is farther.
pub const MAX_BASELINE_SHIFT: f32 = 0.55;
/// An accent may be raised far above a capital.
const MAX_ACCENT_SHIFT: f32 = 0.8;
/// The largest offset of a shadow or an overprint from its text.
const MAX_SHADOW_OFFSET: f32 = 0.3;

/// Adjacent glyphs from left to right, within one column or table cell.
pub struct Line {
    /// A non-empty range of the page's glyphs.
    pub glyph_range: Range<usize>,
    pub is_right_to_left: bool,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
}

/// Returns the lines in reading order, and the glyphs to which they refer.
pub fn build_lines(mut drawn_glyphs: Vec<Glyph>) -> (Vec<Line>, Vec<Glyph>) {
    drawn_glyphs.retain(|glyph| !glyph.text.is_empty());
    let row_lengths: Vec<usize> = drawn_glyphs.chunk_by(is_same_row).map(<[_]>::len).collect();
    let (mut lines, mut glyphs) = (Vec::new(), Vec::with_capacity(drawn_glyphs.len()));
    let (mut drawn_glyphs, mut row) = (drawn_glyphs.into_iter(), Vec::new());
    for row_length in row_lengths {
        row.extend(drawn_glyphs.by_ref().take(row_length));
        remove_repeated_spans(&mut row, MAX_SHADOW_OFFSET);
        let is_right_to_left = row.iter().any(|glyph| is_right_to_left(&glyph.text));
        let has_carriage_return = row.array_windows().any(|[a, b]| is_carriage_return(a, b));
        if is_right_to_left || has_carriage_return && !has_overlapping_runs(&row) {
            row.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        merge_accents(&mut row, is_right_to_left);
        let row_start = glyphs.len();
        glyphs.append(&mut row);
        split_row(&glyphs, row_start, is_right_to_left, &mut lines);
    }
    remove_repeated_lines(&mut lines, &mut glyphs);
    reorder_columns(&mut lines);
    (lines, glyphs)
}

fn is_same_row(a: &Glyph, b: &Glyph) -> bool {
    let is_within = |max_shift: f32| (a.y - b.y).abs() <= max_shift * a.size.max(b.size);
    let has_accent = || [a, b].iter().any(|glyph| combining_accent(&glyph.text).is_some());
    a.angle == b.angle
        && (is_within(MAX_BASELINE_SHIFT) || is_within(MAX_ACCENT_SHIFT) && has_accent())
}

/// Whether `next` is too far to the left of `previous` for an accent or a subscript.
fn is_carriage_return(previous: &Glyph, next: &Glyph) -> bool {
    next.x < previous.x - 1.5 * previous.size
}

/// Whether `row` has text drawn over other text, which sorting by position would interleave.
fn has_overlapping_runs(row: &[Glyph]) -> bool {
    const MIN_COLLISION_COUNT: usize = 3;
    let runs = row.chunk_by(|a, b| !is_carriage_return(a, b)).enumerate();
    let mut glyphs: Vec<(usize, &Glyph)> = runs
        .flat_map(|(run_index, run)| run.iter().map(move |glyph| (run_index, glyph)))
        .filter(|(_, glyph)| !glyph.is_space() && combining_accent(&glyph.text).is_none())
        .collect();
    glyphs.sort_by(|(_, a), (_, b)| a.x.total_cmp(&b.x));
    let collisions = glyphs.array_windows().filter(|[(a_run, a), (b_run, b)]| {
        a_run != b_run && b.x < a.end() - 0.3 * a.width.min(b.width)
    });
    collisions.count() >= MIN_COLLISION_COUNT
}

/// Splits `glyphs[start..]` at column gaps and carriage returns.
fn split_row(glyphs: &[Glyph], mut start: usize, is_right_to_left: bool, lines: &mut Vec<Line>) {
    while let Some(first) = glyphs.get(start) {
        let (mut end, mut right) = (start + 1, first.end());
        while let Some(glyph) = glyphs.get(end)
            && (is_right_to_left || glyph.x - right < MIN_COLUMN_GAP * glyph.size)
            && !is_carriage_return(&glyphs[end - 1], glyph)
        {
            (end, right) = (end + 1, right.max(glyph.end()));
        }
        if !glyphs[start..end].iter().all(Glyph::is_space) {
            let Glyph { y, size, .. } = glyphs[start.midpoint(end)];
            let glyph_range = start..end;
            lines.push(Line { glyph_range, is_right_to_left, left: first.x, right, y, size });
        }
        start = end;
    }
}

/// Removes the second copy of a line that is drawn twice, as the shadow of a paragraph is.
fn remove_repeated_lines(lines: &mut Vec<Line>, glyphs: &mut [Glyph]) {
    const MAX_COMPARISON_COUNT: usize = 16;
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by(|&a, &b| lines[a].y.total_cmp(&lines[b].y));
    for (rank, &index) in order.iter().enumerate() {
        for &other_index in order[rank + 1..].iter().take(MAX_COMPARISON_COUNT) {
            let (first, second) = (&lines[index.min(other_index)], &lines[index.max(other_index)]);
            let max_offset = MAX_SHADOW_OFFSET * first.size;
            if (first.y - second.y).abs() > max_offset {
                break;
            }
            let ranges = [first.glyph_range.clone(), second.glyph_range.clone()];
            if (first.left - second.left).abs() <= max_offset
                && let Ok([original, copy]) = glyphs.get_disjoint_mut(ranges)
                && original.iter().map(|it| &it.text).eq(copy.iter().map(|it| &it.text))
            {
                for (original, copy) in original.iter_mut().zip(copy).filter(|it| it.1.is_shown()) {
                    original.visibility = copy.visibility;
                }
                lines[index.max(other_index)].glyph_range = 0..0;
            }
        }
    }
    lines.retain(|line| !line.glyph_range.is_empty());
}
