//! Running headers, running footers, page numbers and line numbers.
//!
//! This text does not count in a score, so a row is marked only if it lies outside the vertical
//! extent of the body and either recurs on other pages or carries the page number.

use std::collections::BTreeMap;

use super::body::{BodyStyle, find_quantile};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{PageText, TextLine};

/// The fraction of the page height, at each edge, in which rows are candidates.
const MARGIN_FRACTION: f32 = 0.2;
const MAX_ROWS_PER_EDGE: usize = 4;
/// In points: how far a running row may move between pages.
const POSITION_TOLERANCE: f32 = 8.0;
/// The limit for a row whose text does not recur, such as a section title with a page number.
const MAX_UNIQUE_ROW_LENGTH: usize = 120;

#[derive(Clone, Copy)]
enum Edge {
    Top,
    Bottom,
}

impl Edge {
    fn get_distance(self, page: &PageText, line: &TextLine) -> f32 {
        match self {
            Self::Top => line.y - page.bounds.top,
            Self::Bottom => page.bounds.bottom - line.y,
        }
    }
}

/// The lines on one baseline near an edge.
struct Row {
    page_index: usize,
    line_indices: Vec<usize>,
    /// From the edge, in points.
    distance: f32,
    /// Whether more than the line spacing separates it from the next row inward.
    is_isolated: bool,
    is_short: bool,
    /// Whether it and the next row inward are lines of one paragraph, as on a duplicated page.
    is_in_paragraph: bool,
    /// Whether it consists of a number.
    is_number: bool,
    /// The number of pages on which a row at this distance has one of its keys.
    recurrence_count: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RowKey {
    /// Its letters, so that page numbers and dates do not matter.
    Letters(String),
    /// A number at one of its ends, minus the page index.
    PageOffset(i64),
}

pub fn mark_running_text(pages: &mut [PageText], style: &BodyStyle) {
    for edge in [Edge::Top, Edge::Bottom] {
        let mut rows: Vec<Row> = (0..pages.len())
            .flat_map(|page_index| collect_rows(&pages[page_index], page_index, edge, style))
            .collect();
        count_recurrences(&mut rows, pages, edge);
        let page_count = pages.len();
        let is_recurrent = |row: &Row| row.recurrence_count >= if page_count <= 5 { 2 } else { 3 };
        let body_distance = find_body_distance(pages, &rows, edge, style, is_recurrent);
        let is_outside_body = |row: &Row| row.distance < body_distance - 0.5 * style.size;
        let is_running = |row: &Row| {
            is_outside_body(row) && (is_recurrent(row) || row.is_number && row.is_isolated)
                || is_recurrent(row) && row.is_isolated && row.recurrence_count * 2 > page_count
        };
        let running_rows = rows.iter().filter(|row| is_running(row) && !row.is_number);
        let mut running_distances: Vec<f32> = running_rows.map(|row| row.distance).collect();
        running_distances.sort_unstable_by(f32::total_cmp);
        // The header of a short section occurs once, at the position of the other headers.
        let is_at_running_position = |row: &Row| {
            let get_rank = |limit: f32| running_distances.partition_point(|&it| it < limit);
            let row_count = get_rank(row.distance + 1.0) - get_rank(row.distance - 1.0);
            row_count >= (page_count / 4).max(3)
                && row.is_isolated
                && row.is_short
                && is_outside_body(row)
        };
        for page_rows in rows.chunk_by(|a, b| a.page_index == b.page_index) {
            let mut unique_row_count = 0;
            for row in page_rows {
                if is_running(row) || is_at_running_position(row) {
                    for &index in &row.line_indices {
                        pages[row.page_index].lines[index].region_kind =
                            Some(RegionKind::HeaderFooter);
                    }
                } else {
                    // One row, such as a download stamp, may lie outside the running rows.
                    unique_row_count += if is_outside_body(row) { 1 } else { 2 };
                    if unique_row_count > 1 {
                        break;
                    }
                }
            }
        }
    }
    pages.iter_mut().for_each(|page| mark_raised_symbols(&mut page.lines));
}

/// Marks a symbol such as a radical, which has its own baseline, between two parts of a running row.
fn mark_raised_symbols(lines: &mut [TextLine]) {
    let kind = Some(RegionKind::HeaderFooter);
    for index in 2..lines.len() {
        if let [before, symbol, after] = &mut lines[index - 2..=index]
            && (before.region_kind, after.region_kind) == (kind, kind)
            && before.is_beside(after)
            && symbol.glyph_count == 1
        {
            symbol.region_kind = kind;
        }
    }
}

/// The outermost rows of `page`, from `edge` inward.
fn collect_rows(page: &PageText, page_index: usize, edge: Edge, style: &BodyStyle) -> Vec<Row> {
    let lines = &page.lines;
    let get_distance = |index: usize| edge.get_distance(page, &lines[index]);
    let max_distance = MARGIN_FRACTION * page.bounds.get_height();
    let mut indices: Vec<usize> = (0..lines.len())
        .filter(|&index| get_distance(index) < max_distance + 4.0 * style.size)
        .collect();
    indices.sort_by(|&a, &b| get_distance(a).total_cmp(&get_distance(b)));
    let mut groups = indices.chunk_by(|&a, &b| lines[a].is_beside(&lines[b])).peekable();
    let mut rows = Vec::new();
    while rows.len() < MAX_ROWS_PER_EDGE
        && let Some(group) = groups.next_if(|group| get_distance(group[0]) < max_distance)
    {
        let distance = get_distance(group[0]);
        let min_gap = style.size * (style.line_spacing * 1.3).min(2.2);
        let mut line_indices = group.to_vec();
        line_indices.sort_by(|&a, &b| lines[a].left.total_cmp(&lines[b].left));
        let length: usize = group.iter().map(|&index| lines[index].text.chars().count()).sum();
        let is_in_paragraph = groups.peek().is_some_and(|inner_group| {
            let (outer, inner) = (&lines[group[0]], &lines[inner_group[0]]);
            let (upper, lower) = if outer.y < inner.y { (outer, inner) } else { (inner, outer) };
            style.is_next_line(upper, lower)
                && style.is_body_prose(upper)
                && style.is_full_width(upper)
        });
        rows.push(Row {
            is_in_paragraph,
            page_index,
            line_indices,
            distance,
            is_isolated: groups.peek().is_none_or(|it| get_distance(it[0]) - distance > min_gap),
            is_short: length <= MAX_UNIQUE_ROW_LENGTH,
            is_number: matches!(*group, [index] if is_page_number(&lines[index].text)),
            recurrence_count: 0,
        });
    }
    rows
}

fn is_page_number(text: &str) -> bool {
    let text = text.trim_matches([' ', '-', '–', '—']);
    (1..=5).contains(&text.len())
        && (text.bytes().all(|byte| byte.is_ascii_digit())
            || text.bytes().all(|byte| b"ivxIVX".contains(&byte)))
}

fn get_row_keys(row: &Row, page: &PageText, edge: Edge) -> Vec<RowKey> {
    let lines: Vec<&TextLine> = row.line_indices.iter().map(|&index| &page.lines[index]).collect();
    let characters = lines.iter().flat_map(|line| line.text.chars());
    let letters: String = characters.filter(|c| c.is_alphabetic()).collect();
    let (first, last) = (lines[0], lines[lines.len() - 1]);
    // A footnote also starts with a number, and may recur as "Ibid."
    let may_be_footnote = matches!(edge, Edge::Bottom)
        && first.text.starts_with(|c: char| c.is_ascii_digit())
        && lines.get(1).is_none_or(|second| second.left - first.right < 3.0 * second.size);
    let mut keys = Vec::new();
    if row.is_short && row.is_isolated {
        let first_word = first.text.split(' ').next().filter(|_| !may_be_footnote);
        let words = first_word.into_iter().chain(last.text.rsplit(' ').next());
        let numbers = words.filter_map(|word| word.parse::<u32>().ok());
        keys.extend(numbers.map(|it| RowKey::PageOffset(i64::from(it) - row.page_index as i64)));
    }
    // Fragments of formulas have no letters either.
    let has_digit = || first.text.contains(char::is_numeric);
    let is_distinctive = row.is_number || !letters.is_empty() || row.is_isolated && has_digit();
    if is_distinctive && !first.starts_with_superscript {
        keys.push(RowKey::Letters(if row.is_number { String::new() } else { letters }));
    }
    keys.dedup();
    keys
}

fn count_recurrences(rows: &mut [Row], pages: &[PageText], edge: Edge) {
    let mut rows_by_key = BTreeMap::<RowKey, Vec<(f32, usize)>>::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_in_paragraph) {
        for key in get_row_keys(row, &pages[row.page_index], edge) {
            rows_by_key.entry(key).or_default().push((row.distance, index));
        }
    }
    for mut entries in rows_by_key.into_values() {
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(distance, index) in &entries {
            let get_rank = |limit: f32| entries.partition_point(|entry| entry.0 < limit);
            let count = get_rank(distance + POSITION_TOLERANCE)
                .saturating_sub(get_rank(distance - POSITION_TOLERANCE));
            rows[index].recurrence_count = rows[index].recurrence_count.max(count);
        }
    }
}

/// The distance from `edge` at which the body starts on a full page: the lower quartile over all
/// pages of the distance of the outermost line of prose that is not in a recurrent row.
fn find_body_distance(
    pages: &[PageText],
    rows: &[Row],
    edge: Edge,
    style: &BodyStyle,
    is_recurrent: impl Fn(&Row) -> bool,
) -> f32 {
    let mut min_distances = vec![f32::MIN; pages.len()];
    for row in rows.iter().filter(|row| is_recurrent(row)) {
        min_distances[row.page_index] = row.distance + style.size;
    }
    let distances = pages
        .iter()
        .zip(min_distances)
        .filter_map(|(page, min_distance)| {
            let lines = page.lines.iter().map(|line| (edge.get_distance(page, line), line));
            lines.fold(None, |nearest, (distance, line)| {
                let is_nearer = distance > min_distance && nearest.is_none_or(|it| distance < it);
                if is_nearer && style.is_body_prose(line) { Some(distance) } else { nearest }
            })
        })
        .collect();
    find_quantile(distances, 0.25).unwrap_or(0.0)
}

/// Marks the line numbers of a manuscript: consecutive integers to the left of all other text.
pub fn mark_line_numbers(page: &mut PageText) {
    const MIN_NUMBER_COUNT: usize = 10;
    let parse_number = |line: &TextLine| line.text.parse::<u32>().ok();
    let text_lines =
        page.lines.iter().filter(|line| line.region_kind.is_none() && parse_number(line).is_none());
    let text_left = text_lines.map(|line| line.left).fold(f32::MAX, f32::min);
    let numbers: Vec<(u32, &mut TextLine)> = (page.lines.iter_mut())
        .filter(|line| line.right < text_left)
        .filter_map(|line| Some((parse_number(line)?, line)))
        .collect();
    if numbers.len() >= MIN_NUMBER_COUNT
        && numbers.array_windows().all(|[a, b]| a.0.checked_add(1) == Some(b.0))
    {
        numbers.into_iter().for_each(|(_, line)| line.region_kind = Some(RegionKind::HeaderFooter));
    }
}
