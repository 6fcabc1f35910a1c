//! Figures, tables and algorithm boxes, with their captions.

use std::ops::Range;

use super::body::{BodyStyle, has_note_symbol};
use super::captions::{find_caption, mark_captioned_float};
use super::tables::{find_ruled_areas, is_inside, is_marked, mark_grids, mark_line};
use crate::extract::pdf::page_text::{Bounds, PageText, TextLine};

const MIN_GRAPHIC_SIDE: f32 = 2.0;
/// These bound the time for one page.
const MAX_AREA_COUNT: usize = 128;
const MAX_WATERMARK_COUNT: usize = 16;
const MAX_CAPTION_COUNT: usize = 32;

pub fn mark_floats(page: &mut PageText, style: &BodyStyle) {
    let captions: Vec<Range<usize>> = (0..page.lines.len())
        .filter(|&start| page.lines[start].region_kind.is_none())
        .filter_map(|start| find_caption(&page.lines, start, style))
        .take(MAX_CAPTION_COUNT)
        .collect();
    let mut is_body = style.find_body_lines(&page.lines);
    captions.iter().for_each(|caption| is_body[caption.clone()].fill(false));
    let mut areas = find_ruled_areas(page, &captions, style);
    for line in &mut page.lines {
        if areas.iter().any(|area| is_inside(line, area)) {
            mark_line(line);
        }
    }
    let is_large =
        |it: &&Bounds| it.get_width().min(it.get_height()) > MIN_GRAPHIC_SIDE * style.size;
    areas.extend(page.graphics.iter().filter(is_large));
    areas.truncate(MAX_AREA_COUNT);
    for (line, &is_body) in page.lines.iter_mut().zip(&is_body) {
        let is_in_graphic = || line.is_in_figure || areas.iter().any(|area| is_inside(line, area));
        if !is_body && is_in_graphic() {
            mark_line(line);
        }
    }
    mark_grids(&mut page.lines);
    mark_watermarks(&mut page.lines, style);
    for caption in captions {
        mark_captioned_float(&mut page.lines, caption, &areas, &is_body, style);
    }
    mark_trailing_lines(&mut page.lines, &is_body, style);
    mark_enclosed_lines(&mut page.lines, &is_body, style);
}

/// Marks large text that is drawn across the body.
fn mark_watermarks(lines: &mut [TextLine], style: &BodyStyle) {
    let is_large =
        |&index: &usize| lines[index].size > 2.0 * style.size && lines[index].glyph_count > 2;
    let candidates: Vec<usize> =
        (0..lines.len()).filter(is_large).take(MAX_WATERMARK_COUNT).collect();
    for index in candidates {
        let line = &lines[index];
        let is_crossed = |other: &TextLine| {
            (line.y - 0.7 * line.size..line.y).contains(&other.y)
                && other.overlaps_horizontally(line.left, line.right)
                && style.is_body_prose(other)
        };
        if lines.iter().any(is_crossed) {
            mark_line(&mut lines[index]);
        }
    }
}

/// Marks short runs of small text between two parts of a float, such as subcaptions.
fn mark_enclosed_lines(lines: &mut [TextLine], is_body: &[bool], style: &BodyStyle) {
    const MAX_RUN_LENGTH: usize = 8;
    let mut run_start = None;
    for index in 0..lines.len() {
        if is_marked(&lines[index]) {
            if let Some(start) = run_start.filter(|start| index - start <= MAX_RUN_LENGTH) {
                lines[start..index].iter_mut().for_each(mark_line);
            }
            run_start = Some(index + 1);
        } else if is_body[index] || !style.is_smaller(&lines[index]) {
            run_start = None;
        }
    }
}

/// Extends each run of marked lines by the fragments that follow within its bounding box, and by
/// the notes directly below it.
fn mark_trailing_lines(lines: &mut [TextLine], is_body: &[bool], style: &BodyStyle) {
    let (mut run_bounds, mut is_in_note): (Option<Bounds>, bool) = (None, false);
    for (line, &is_body) in lines.iter_mut().zip(is_body) {
        if let Some(bounds) = run_bounds.filter(|_| !is_body && !is_marked(line)) {
            let distance = (line.y - bounds.bottom) / style.size;
            is_in_note = style.is_smaller(line)
                && (is_in_note && distance < 1.3 || has_note_symbol(line) && distance < 2.2);
            if (is_in_note || distance < 0.7)
                && line.y > bounds.top - style.size
                && line.overlaps_horizontally(bounds.left, bounds.right)
            {
                mark_line(line);
            }
        }
        let TextLine { left, right, y, .. } = *line;
        let bounds = run_bounds.unwrap_or(Bounds { left, right, top: y, bottom: y });
        run_bounds = is_marked(line).then_some(Bounds {
            left: bounds.left.min(left),
            right: bounds.right.max(right),
            top: bounds.top.min(y),
            bottom: bounds.bottom.max(y),
        });
        is_in_note &= is_marked(line);
    }
}
