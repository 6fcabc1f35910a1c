//! The result of interpreting one page: its glyphs and the extent of its graphics.

use std::rc::Rc;

use hayro_font::kurbo::{Point, Rect, Vec2};

use super::backdrop::Backdrop;
use super::path::ConvexPolygon;
use super::state::TextRenderMode;
use crate::extract::style::Visibility;

/// Bounds the time of layout analysis, which compares lines with graphics.
const MAX_GRAPHIC_COUNT: usize = 512;
/// In points.
const MAX_RULE_THICKNESS: f64 = 3.0;

#[derive(Clone)]
pub struct Glyph {
    pub text: Rc<str>,
    /// The writing direction, in degrees. `x` runs along it, and `y` from line to line.
    pub angle: i16,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub size: f32,
    /// In page space.
    pub center: Point,
    pub render_mode: TextRenderMode,
    pub visibility: Visibility,
    pub is_bold: bool,
    /// Whether it belongs to a form XObject that is much smaller than the page.
    pub is_in_figure: bool,
    /// Whether it lies entirely outside the clipping path or under an opaque shape.
    pub is_occluded: bool,
}

impl Glyph {
    pub fn end(&self) -> f32 {
        self.x + self.width
    }

    pub fn is_space(&self) -> bool {
        &*self.text == " "
    }

    pub fn is_shown(&self) -> bool {
        self.visibility == Visibility::Shown
    }
}

/// The unit vector of a writing direction of `angle` degrees, in page space.
pub fn get_direction(angle: i16) -> Vec2 {
    if angle == 0 { Vec2::new(1.0, 0.0) } else { Vec2::from_angle(f64::from(angle).to_radians()) }
}

/// An opaque filled shape.
pub struct Occluder {
    pub polygon: ConvexPolygon,
    /// The polygon's bounding box, intersected with the clipping rectangle.
    pub bounds: Rect,
    /// The number of glyphs that were drawn before it.
    pub glyph_count: usize,
}

pub struct PageContent {
    pub media_box: Rect,
    pub crop_box: Rect,
    /// In drawing order.
    pub glyphs: Vec<Glyph>,
    pub images: Backdrop,
    /// Fills other than white.
    pub fills: Backdrop,
    /// Bounding boxes of thin strokes and fills.
    pub rules: Vec<Rect>,
    /// Bounding boxes of figures, images and other shapes; consecutive ones that touch are merged.
    pub graphics: Vec<Rect>,
    pub occluders: Vec<Occluder>,
    pub curve_count: usize,
    /// Whether part of its content streams could not be decoded or parsed.
    pub is_damaged: bool,
}

impl PageContent {
    pub fn new(media_box: Rect, crop_box: Rect) -> Self {
        Self {
            media_box,
            crop_box,
            glyphs: Vec::new(),
            images: Backdrop::new(media_box),
            fills: Backdrop::new(media_box),
            rules: Vec::new(),
            graphics: Vec::new(),
            occluders: Vec::new(),
            curve_count: 0,
            is_damaged: false,
        }
    }

    /// Whether `bounds` is too large for a figure: a background, a border or an imported page.
    pub fn is_page_sized(&self, bounds: Rect) -> bool {
        bounds.area() > 0.55 * self.crop_box.area()
    }

    pub fn add_graphic(&mut self, bounds: Rect) {
        if self.is_page_sized(bounds) {
            return;
        }
        let is_rule = bounds.size().min_side() <= MAX_RULE_THICKNESS;
        let list = if is_rule { &mut self.rules } else { &mut self.graphics };
        let has_capacity = list.len() < MAX_GRAPHIC_COUNT;
        match list.last_mut() {
            Some(last)
                if last.inflate(1.0, 1.0).overlaps(bounds)
                    && (!is_rule || last.union(bounds).size().min_side() <= MAX_RULE_THICKNESS) =>
            {
                *last = last.union(bounds);
            }
            _ if has_capacity => list.push(bounds),
            _ => {}
        }
    }
}
