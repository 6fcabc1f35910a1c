//! A page as lines of text with their geometry. Unlike glyphs, these are kept for all pages.
//!
//! Coordinates are in points, relative to the writing direction: `x` along it, and `y` increasing
//! from line to line.

use hayro_font::kurbo::{Affine, Rect};

use super::lines::{MAX_BASELINE_SHIFT, build_lines};
use super::page_content::{Glyph, PageContent, get_direction};
use super::state::TextRenderMode;
use super::words::{Token, WordSegmenter};
use crate::analysis::RegionKind;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

impl Bounds {
    pub fn get_width(&self) -> f32 {
        self.right - self.left
    }

    pub fn get_height(&self) -> f32 {
        self.bottom - self.top
    }
}

#[derive(Default)]
pub struct TextLine {
    /// The visible text: not empty, trimmed, and with single spaces.
    pub text: String,
    /// Hidden text, with its byte offset in `text`.
    pub hidden: Vec<(usize, String)>,
    pub left: f32,
    pub right: f32,
    /// The baseline.
    pub y: f32,
    /// The font size of most glyphs.
    pub size: f32,
    pub angle: i16,
    pub glyph_count: usize,
    pub is_bold: bool,
    pub is_in_figure: bool,
    pub is_right_to_left: bool,
    pub starts_with_superscript: bool,
    pub region_kind: Option<RegionKind>,
}

impl TextLine {
    /// `None` if none of `glyphs` is visible.
    fn measure_glyphs(glyphs: &[Glyph]) -> Option<Self> {
        let mut visible = glyphs.iter().filter(|glyph| glyph.is_shown() && !glyph.is_space());
        let first = visible.next()?;
        let (mut right, mut glyph_count) = (first.end(), 1);
        let mut bold_count = usize::from(first.is_bold);
        // Boyer-Moore majority vote, so that superscripts and symbols do not set size or baseline.
        let (mut typical, mut vote_count) = (first, 1_usize);
        for glyph in visible {
            (right, glyph_count) = (right.max(glyph.end()), glyph_count + 1);
            bold_count += usize::from(glyph.is_bold);
            if (glyph.size - typical.size).abs() < 0.1 {
                vote_count += 1;
            } else if vote_count > 0 && glyph.size < typical.size || vote_count > 1 {
                vote_count -= 1;
            } else {
                (typical, vote_count) = (glyph, 1);
            }
        }
        Some(Self {
            left: first.x,
            right,
            y: typical.y,
            size: typical.size,
            angle: first.angle,
            glyph_count,
            is_bold: bold_count * 10 >= glyph_count * 9,
            is_in_figure: first.is_in_figure,
            starts_with_superscript: first.size < 0.9 * typical.size
                && first.y < typical.y - 0.15 * typical.size,
            ..Self::default()
        })
    }

    fn append_tokens(&mut self, tokens: &[Token<'_>]) {
        self.text.reserve(tokens.len());
        let (mut has_pending_space, mut has_space_after_hidden) = (false, true);
        for &Token { text, is_shown } in tokens {
            if is_shown && text == " " {
                (has_pending_space, has_space_after_hidden) = (!self.text.is_empty(), true);
            } else if is_shown {
                if std::mem::take(&mut has_pending_space) {
                    self.text.push(' ');
                }
                self.text.push_str(text);
            } else {
                if self.hidden.last().is_none_or(|(offset, _)| *offset != self.text.len()) {
                    self.hidden.push((self.text.len(), String::new()));
                }
                if let Some((_, hidden)) = self.hidden.last_mut() {
                    hidden.extend(std::mem::take(&mut has_space_after_hidden).then_some(' '));
                    hidden.push_str(text);
                }
            }
        }
    }

    pub fn get_width(&self) -> f32 {
        self.right - self.left
    }

    /// Whether both are on one baseline.
    pub fn is_beside(&self, other: &Self) -> bool {
        (self.y - other.y).abs() < MAX_BASELINE_SHIFT * self.size.max(other.size)
    }

    pub fn overlaps_horizontally(&self, left: f32, right: f32) -> bool {
        self.left < right && left < self.right
    }
}

pub struct PageText {
    /// In reading order.
    pub lines: Vec<TextLine>,
    /// Hidden text that precedes the first line.
    pub leading_hidden: Vec<(usize, String)>,
    /// The writing direction of most glyphs, to which the bounding boxes below are relative.
    pub angle: i16,
    pub bounds: Bounds,
    /// Sorted from top to bottom.
    pub horizontal_rules: Vec<Bounds>,
    pub graphics: Vec<Bounds>,
    /// Whether the text is the OCR layer of a scan, whose font sizes are estimates.
    pub is_scanned: bool,
}

impl PageText {
    pub fn new(content: PageContent) -> Self {
        let (glyph_lines, glyphs) = build_lines(content.glyphs);
        let mut segmenter = WordSegmenter::default();
        let mut lines: Vec<TextLine> = Vec::with_capacity(glyph_lines.len());
        let mut leading = TextLine::default();
        let (mut glyph_counts_by_angle, mut is_scanned) = ([0; 36], false);
        for glyph_line in glyph_lines {
            let glyphs = &glyphs[glyph_line.glyph_range];
            if let Some(line) = TextLine::measure_glyphs(glyphs) {
                glyph_counts_by_angle[line.angle as usize / 10] += line.glyph_count;
                is_scanned |=
                    glyphs[0].render_mode == TextRenderMode::Invisible && glyphs[0].is_shown();
                lines.push(TextLine { is_right_to_left: glyph_line.is_right_to_left, ..line });
            }
            // A line that is entirely hidden has no effect on the layout.
            let tokens = segmenter.segment_line(glyphs, glyph_line.is_right_to_left);
            lines.last_mut().unwrap_or(&mut leading).append_tokens(tokens);
        }
        let angle_index = (0..36).rev().max_by_key(|&index| glyph_counts_by_angle[index]);
        let angle = angle_index.unwrap_or(0) as i16 * 10;
        let along = get_direction(angle);
        let transform = Affine::new([along.x, along.y, along.y, -along.x, 0.0, 0.0]);
        let to_bounds = |rect: Rect| {
            let Rect { x0, y0, x1, y1 } = transform.transform_rect_bbox(rect);
            Bounds { left: x0 as f32, right: x1 as f32, top: y0 as f32, bottom: y1 as f32 }
        };
        let mut horizontal_rules: Vec<Bounds> = content.rules.into_iter().map(to_bounds).collect();
        horizontal_rules.retain(|rule| rule.get_width() > rule.get_height());
        horizontal_rules.sort_by(|a, b| a.top.total_cmp(&b.top));
        Self {
            lines,
            leading_hidden: leading.hidden,
            angle,
            bounds: to_bounds(content.crop_box),
            horizontal_rules,
            graphics: content.graphics.into_iter().map(to_bounds).collect(),
            is_scanned,
        }
    }
}
