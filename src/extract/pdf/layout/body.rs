//! The font size and line spacing of a document's body text.

use std::collections::BTreeMap;

use crate::extract::pdf::page_text::{PageText, TextLine};

/// Lines of prose are wider than this, and most table cells and labels are not.
const MIN_PROSE_WIDTH: f32 = 12.0;
/// Font expansion and rounding vary a font size by less than this fraction.
const SIZE_TOLERANCE: f32 = 0.04;

pub struct BodyStyle {
    /// In points.
    pub size: f32,
    /// The distance between baselines, in ems.
    pub line_spacing: f32,
    /// The width of a full line, in points.
    pub line_width: f32,
}

impl BodyStyle {
    pub fn measure_pages(pages: &[PageText]) -> Self {
        let mut weights_by_size = BTreeMap::<u32, usize>::new();
        for line in pages.iter().flat_map(|page| &page.lines) {
            let is_wide = line.get_width() >= MIN_PROSE_WIDTH * line.size;
            let weight = line.text.len() * if is_wide { 20 } else { 1 };
            *weights_by_size.entry((line.size * 4.0).round() as u32).or_default() += weight;
        }
        // Notes and references may outweigh the body, but their font is never the larger.
        let max_weight = weights_by_size.values().copied().max().unwrap_or(0);
        let entry = weights_by_size.iter().rfind(|&(_, weight)| weight * 3 >= max_weight);
        let size = entry.map_or(0.0, |(&quarter_points, _)| quarter_points as f32 / 4.0);
        let (spacings, widths) = pages
            .iter()
            .flat_map(|page| page.lines.array_windows())
            .filter(|[a, b]| is_same_size(a.size, size) && is_same_size(b.size, size))
            .filter(|[a, _]| a.get_width() >= MIN_PROSE_WIDTH * size)
            .map(|[a, b]| ((b.y - a.y) / size, a.get_width()))
            .filter(|(spacing, _)| (0.9..3.0).contains(spacing))
            .unzip();
        Self {
            size,
            line_spacing: find_quantile(spacings, 0.33).unwrap_or(1.2),
            line_width: find_quantile(widths, 0.5).unwrap_or(0.0),
        }
    }

    pub fn is_smaller(&self, line: &TextLine) -> bool {
        line.size < self.size * (1.0 - SIZE_TOLERANCE)
    }

    pub fn is_larger(&self, line: &TextLine) -> bool {
        line.size > self.size * 1.12
    }

    pub fn is_full_width(&self, line: &TextLine) -> bool {
        line.get_width() > 0.75 * self.line_width
    }

    pub fn is_body_prose(&self, line: &TextLine) -> bool {
        is_same_size(line.size, self.size) && is_prose(line)
    }

    /// For each of `lines`, whether it belongs to a paragraph of body text.
    pub fn find_body_lines(&self, lines: &[TextLine]) -> Vec<bool> {
        let is_full = |line| self.is_full_width(line) && self.is_body_prose(line);
        let mut is_body: Vec<bool> = lines.iter().map(is_full).collect();
        for (index, [upper, lower]) in lines.array_windows().enumerate() {
            if self.is_next_line(upper, lower) && self.is_body_prose(upper) {
                // Text that flows around a figure has no full lines.
                is_body[index] |= is_prose(lower);
                is_body[index + 1] |=
                    is_body[index] && (lower.left < upper.left + lower.size || is_prose(lower));
            }
        }
        // Inline formulas split a line into fragments, and no float fits in so small a gap.
        let body_indices: Vec<usize> = (0..lines.len()).filter(|&index| is_body[index]).collect();
        for &[upper, lower] in body_indices.array_windows() {
            let y_range = lines[upper].y - self.size..lines[lower].y + self.size;
            let is_enclosed = |line: &TextLine| y_range.contains(&line.y) && !line.is_in_figure;
            if lines[lower].y - lines[upper].y < 4.5 * self.size
                && lines[upper..lower].iter().all(is_enclosed)
            {
                is_body[upper..lower].fill(true);
            }
        }
        is_body
    }

    /// Whether `line` is directly below `previous`, with the font size and spacing of a paragraph.
    pub fn is_next_line(&self, previous: &TextLine, line: &TextLine) -> bool {
        let spacing = (line.y - previous.y) / line.size;
        is_same_size(previous.size, line.size)
            && (0.8..self.line_spacing.max(1.2) * 1.15).contains(&spacing)
            && line.overlaps_horizontally(previous.left, previous.right)
    }
}

/// `fraction` is at least 0 and less than 1.
pub fn find_quantile(mut values: Vec<f32>, fraction: f32) -> Option<f32> {
    values.sort_unstable_by(f32::total_cmp);
    values.get((values.len() as f32 * fraction) as usize).copied()
}

pub fn has_note_symbol(line: &TextLine) -> bool {
    line.starts_with_superscript
        || line.text.starts_with(['*', '∗', '†', '‡', '§', '¶', '⋆', '©', '¹', '²', '³'])
}

pub fn is_formula(line: &TextLine) -> bool {
    line.text.contains(['=', '≤', '≥', '∈', '‖', '∥'])
}

pub fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SIZE_TOLERANCE * a.max(b)
}

/// Whether `line` is wide and consists mostly of letters.
pub fn is_prose(line: &TextLine) -> bool {
    line.get_width() >= MIN_PROSE_WIDTH * line.size && is_mostly_letters(&line.text)
}

/// Counts bytes, and any non-ASCII byte as a letter, which is fast and accurate enough.
pub fn is_mostly_letters(text: &str) -> bool {
    let letters = text.bytes().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    letters.count() * 2 > text.len()
}

pub fn is_sentence_end(text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit() || "\"'”’»)]".contains(c));
    text.ends_with(['.', '!', '?', ':', '。', '！', '？', '：'])
}
