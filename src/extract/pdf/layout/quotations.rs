//! Indented block quotations.
//!
//! `--exclude-quotes` omits this text from a score, so indentation alone is not sufficient: body
//! text must introduce the block, and quotations must be a minority of the document.

use super::body::{BodyStyle, is_formula, is_prose, is_same_size, is_sentence_end};
use crate::analysis::RegionKind;
use crate::extract::pdf::page_text::{PageText, TextLine};

const INDENT_RANGE: std::ops::Range<f32> = 1.4..10.0;
const MAX_QUOTATION_LINE_COUNT: usize = 40;
const MAX_QUOTED_FRACTION: f32 = 0.5;

/// A line of the body or a heading, with its position on the page.
struct FlowLine<'p> {
    line: &'p TextLine,
    page: &'p PageText,
    page_index: usize,
    line_index: usize,
}

pub fn mark_block_quotations(pages: &mut [PageText], style: &BodyStyle) {
    let flow: Vec<FlowLine<'_>> = (pages.iter().enumerate())
        .flat_map(|(page_index, page)| {
            let lines = page.lines.iter().enumerate();
            lines.map(move |(line_index, line)| FlowLine { line, page, page_index, line_index })
        })
        .filter(|it| matches!(it.line.region_kind, None | Some(RegionKind::Heading)))
        .collect();
    let (mut quoted, mut start) = (Vec::new(), 1);
    while start < flow.len() {
        let length = measure_quotation(&flow, start, style).unwrap_or(0);
        quoted.extend(&flow[start..start + length]);
        start += length + 1;
    }
    let quoted_bytes: usize = quoted.iter().map(|it| it.line.text.len()).sum();
    let total_bytes: usize = flow.iter().map(|it| it.line.text.len()).sum();
    if quoted_bytes as f32 > MAX_QUOTED_FRACTION * total_bytes as f32 {
        return;
    }
    let positions: Vec<_> = quoted.iter().map(|it| (it.page_index, it.line_index)).collect();
    for (page_index, line_index) in positions {
        pages[page_index].lines[line_index].region_kind = Some(RegionKind::BlockQuote);
    }
}

/// The start and the end of `line`, increasing in the direction in which `reference` is read.
fn get_extent(line: &TextLine, reference: &TextLine) -> (f32, f32) {
    if reference.is_right_to_left { (-line.right, -line.left) } else { (line.left, line.right) }
}

/// The line count of the quotation that starts at `flow[start]`, if one does.
fn measure_quotation(flow: &[FlowLine<'_>], start: usize, style: &BodyStyle) -> Option<usize> {
    let (introduction, first) = (flow[start - 1].line, flow[start].line);
    let second = flow.get(start + 1)?.line;
    let get_start = |line: &TextLine| get_extent(line, first).0;
    let get_end = |line: &TextLine| get_extent(line, first).1;
    // The introduction may be the indented first line of a paragraph.
    let paragraph = flow[start.saturating_sub(2)..start].iter().map(|it| it.line);
    let paragraph = paragraph.filter(|it| it.overlaps_horizontally(first.left, first.right));
    let margin = paragraph.clone().map(get_start).fold(get_start(introduction), f32::min);
    let block_start = get_start(first).min(get_start(second));
    if !INDENT_RANGE.contains(&((block_start - margin) / style.size))
        || !is_same_size(introduction.size, style.size)
        || introduction.region_kind.is_some()
        || introduction.is_beside(first)
        || style.is_larger(first)
        || !is_prose(first)
        || has_list_marker(&flow[start])
    {
        return None;
    }
    let is_in_block = |it: &&FlowLine<'_>| {
        it.line.region_kind.is_none()
            && is_same_size(it.line.size, first.size)
            && (-0.2..3.1).contains(&((get_start(it.line) - block_start) / style.size))
    };
    let candidates = flow[start..].iter().take(MAX_QUOTATION_LINE_COUNT + 1);
    let mut length = candidates.take_while(is_in_block).count();
    if length > MAX_QUOTATION_LINE_COUNT {
        return None;
    }
    let block_end =
        flow[start..start + length].iter().map(|it| get_end(it.line)).reduce(f32::max)?;
    let following = flow.get(start + length).map(|it| it.line);
    // The first line of the next paragraph may have the indentation of the block.
    if let (Some(following), [.., before_last, last]) = (following, &flow[start..start + length])
        && style.is_next_line(last.line, following)
        && is_prose(last.line)
        && (!is_sentence_end(&last.line.text) || !style.is_next_line(before_last.line, last.line))
    {
        length -= 1;
    }
    let block = &flow[start..start + length];
    let is_wrapped = |it: &&FlowLine<'_>| get_end(it.line) > block_end - 7.0 * first.size;
    let [wrapped @ .., last] = block else { return None };
    let is_paragraph = !wrapped.is_empty()
        && wrapped.iter().filter(|it| is_wrapped(it) && is_prose(it.line)).count() * 4
            >= wrapped.len() * 3
        && block[1..].iter().any(|it| (get_start(it.line) - block_start).abs() < 0.1 * style.size)
        && !block.iter().any(|it| is_formula(it.line));
    let column_end = paragraph.chain(following).map(get_end).fold(f32::MIN, f32::max);
    let is_detached = !style.is_next_line(introduction, first) && first.y > introduction.y;
    let is_announced = introduction.text.ends_with([':', '：']);
    let has_quotation_style =
        style.is_smaller(first) || INDENT_RANGE.contains(&((column_end - block_end) / style.size));
    let is_cited = last.line.text.trim_end_matches('.').ends_with([')', ']', '”', '"', '»']);
    // Without these, the block may be the hanging indent of a list item or a reference.
    let is_set_off = is_announced
        && (is_detached || is_cited || get_end(introduction) < block_end - 7.0 * first.size)
        || is_detached && (has_quotation_style || is_cited);
    (is_paragraph && is_set_off).then_some(length)
}

/// Whether the line starts with a bullet or an item number, or has a small graphic as its bullet.
fn has_list_marker(&FlowLine { line, page, .. }: &FlowLine<'_>) -> bool {
    let word = line.text.split(' ').next().unwrap_or_default();
    let is_bullet =
        word.starts_with(|c: char| !c.is_alphanumeric() && !"\"'“‘„«[(….「".contains(c));
    let is_number =
        word.len() <= 5 && word.ends_with(['.', ')', ']']) && word.contains(char::is_alphanumeric);
    let has_graphic_bullet = page.graphics.iter().chain(&page.horizontal_rules).any(|graphic| {
        graphic.get_width() < line.size
            && (line.y - line.size..line.y).contains(&graphic.top)
            && (line.left - 3.0 * line.size..line.left).contains(&graphic.left)
    });
    is_bullet || is_number || has_graphic_bullet
}
