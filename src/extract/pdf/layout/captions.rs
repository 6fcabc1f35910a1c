//! Captions of figures, tables and algorithms.

use std::ops::Range;

use super::body::{BodyStyle, is_prose, is_same_size, is_sentence_end};
use super::tables::{is_marked, is_next_cell, is_numeric_row, mark_line};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{Bounds, TextLine};

/// In lower case. Other languages are recognised only by the geometry of their figures and tables.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "abb", "abbildung", "afbeelding", "algorithm", "algorithme", "algoritmo", "box", "chart",
    "cuadro", "diagram", "exhibit", "fig", "figur", "figura", "figure", "figuur", "graph",
    "gráfico", "illustration", "image", "kuva", "listing", "map", "obr", "photo", "plate",
    "procedure", "quadro", "rys", "rysunek", "scheme", "slika", "tab", "tabel", "tabela",
    "tabell", "tabella", "tabelle", "tabla", "table", "tableau", "tablica", "tablo", "şekil",
    "εικόνα", "πίνακας", "рис", "рисунок", "табл", "таблица", "таблиця", "איור", "טבלה", "جدول",
    "شكل", "图", "圖", "図", "表", "算法", "그림", "표",
];
/// The largest distance between a caption and its figure or table.
const MAX_CAPTION_DISTANCE: f32 = 3.5;
const MAX_TICK_LABEL_LENGTH: usize = 5;
const MAX_LABEL_BYTES: usize = 24;
const MAX_CAPTION_ROW_COUNT: usize = 30;

/// Whether `text` starts with a label and a number, and does not continue as "Figure 2 shows".
fn has_caption_label(text: &str) -> bool {
    let Some(label_end) = text.find(|c: char| !c.is_alphabetic()) else { return false };
    let (label, rest) = text.split_at(label_end);
    let rest = rest.trim_start_matches(['.', ' ']);
    let (number, description) = rest.split_once([' ', ':']).unwrap_or((rest, ""));
    let is_roman = number.trim_end_matches('.').bytes().all(|byte| b"IVXL".contains(&byte));
    let is_arabic = number.chars().take(3).any(char::is_numeric);
    let is_terminated = number.ends_with('.') || rest[number.len()..].starts_with(':');
    label.len() <= MAX_LABEL_BYTES
        && (is_arabic || is_roman && !number.is_empty())
        && !number.ends_with([',', ')', ';'])
        && (is_terminated || !description.starts_with(char::is_lowercase))
        && LABELS.contains(&label.to_lowercase().as_str())
}

/// The lines of the caption that starts at `lines[start]`, if one does.
pub fn find_caption(lines: &[TextLine], start: usize, style: &BodyStyle) -> Option<Range<usize>> {
    let first = &lines[start];
    // A sentence that ends in "Figure 2." may wrap before the label.
    let is_continuation =
        |previous: &TextLine| style.is_body_prose(previous) && style.is_next_line(previous, first);
    if !has_caption_label(&first.text) || lines[..start].last().is_some_and(is_continuation) {
        return None;
    }
    let (mut end, mut row_count) = (start + 1, 1);
    let (mut row_y, mut row_right) = (first.y, first.right);
    let (mut right, mut max_spacing) = (first.right, style.line_spacing.max(1.2) * 1.15);
    while let Some(line) = lines.get(end) {
        let spacing = (line.y - row_y) / first.size;
        // Another cell of the row, or a fragment of an inline formula.
        let is_in_row = spacing.abs() < 0.8 && line.left < row_right + 3.0 * first.size;
        if !is_in_row {
            let is_wrapped = row_right > right.max(line.right) - 8.0 * first.size;
            if !((0.8..max_spacing).contains(&spacing)
                && (is_same_size(line.size, first.size)
                    || row_count == 1 && style.is_smaller(line))
                && line.overlaps_horizontally(first.left, right)
                && is_wrapped
                && row_count < MAX_CAPTION_ROW_COUNT)
            {
                break;
            }
            max_spacing = max_spacing.min(spacing * 1.25);
            (row_y, row_right, row_count) = (line.y, line.right, row_count + 1);
        }
        row_right = row_right.max(line.right);
        (end, right) = (end + 1, right.max(line.right));
    }
    Some(start..end)
}

/// Marks `caption`, and the labels or rows that are drawn directly before or after it.
pub fn mark_captioned_float(
    lines: &mut [TextLine],
    caption: Range<usize>,
    areas: &[Bounds],
    is_body: &[bool],
    style: &BodyStyle,
) {
    let (first, last) = (&lines[caption.start], &lines[caption.end - 1]);
    let (top, bottom) = (first.y - first.size, last.y);
    let max_distance = MAX_CAPTION_DISTANCE * style.size;
    let is_near_area = |line: &TextLine| {
        areas.iter().any(|area| {
            line.overlaps_horizontally(area.left - 2.0 * style.size, area.right + 2.0 * style.size)
                && (area.top - 1.5 * style.size..area.bottom + 2.0 * style.size).contains(&line.y)
        })
    };
    let is_text = |line: &TextLine| is_prose(line) && style.is_full_width(line);
    let is_candidate = |index: usize| {
        !is_body[index] && lines[index].region_kind.is_none_or(|kind| kind == RegionKind::Table)
    };
    let is_float_content = |index: usize| {
        let line = &lines[index];
        let is_cell = lines.get(index + 1).is_some_and(|next| is_next_cell(line, next));
        is_marked(line)
            || is_numeric_row(line)
            || !is_prose(line) && (style.is_smaller(line) || is_cell && !line.is_bold)
    };
    // A heading, or the last line of a paragraph that began in the previous column.
    let is_flow_text =
        |line: &TextLine| !style.is_smaller(line) && (line.is_bold || is_sentence_end(&line.text));
    let run_start = (0..caption.start)
        .rev()
        .take_while(|&index| {
            let line = &lines[index];
            is_candidate(index)
                && line.y < bottom
                && (is_marked(line) || is_near_area(line) || !is_text(line))
        })
        .last()
        .unwrap_or(caption.start);
    // At the top of a column, no formula or heading precedes the float.
    let is_column_top = lines[..run_start]
        .last()
        .is_none_or(|line| line.y > bottom || line.region_kind == Some(RegionKind::HeaderFooter));
    let start = (run_start..caption.start)
        .rev()
        .take_while(|&index| {
            let line = &lines[index];
            let is_adjacent = lines[index + 1].y - line.y < max_distance;
            is_column_top || is_adjacent || is_marked(line) || is_near_area(line)
        })
        .filter(|&index| {
            let line = &lines[index];
            let is_label = is_column_top && line.glyph_count <= MAX_TICK_LABEL_LENGTH;
            is_float_content(index) || !is_flow_text(line) && (is_label || is_near_area(line))
        })
        .last()
        .unwrap_or(caption.start);
    let has_content_above = start < caption.start
        || areas.iter().any(|area| {
            first.overlaps_horizontally(area.left, area.right)
                && (top - area.bottom).abs() < max_distance
        });
    let end = (caption.end..lines.len())
        .take_while(|&index| {
            let line = &lines[index];
            let is_adjacent = line.y - lines[index - 1].y < 2.5 * style.size && !is_text(line);
            is_candidate(index)
                && line.y > top
                && (is_marked(line) || is_adjacent && !has_content_above)
        })
        .filter(|&index| is_float_content(index))
        .last()
        .map_or(caption.end, |index| index + 1);
    let has_content_below = end > caption.end
        || areas.iter().any(|area| {
            first.overlaps_horizontally(area.left, area.right)
                && (area.top - bottom).abs() < max_distance
        });
    // In the body font and with nothing to describe, it is a sentence or an entry of a list.
    if has_content_above || has_content_below || style.is_smaller(first) {
        lines[start..end].iter_mut().for_each(mark_line);
    }
}
