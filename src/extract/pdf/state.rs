//! The part of PDF's graphics state that affects the position and visibility of text.

use std::rc::Rc;

use hayro_font::kurbo::{Affine, Rect};
use hayro_syntax::object::{Array, Dict, Name, Object};
use hayro_syntax::page::Resources;

use super::font::Font;
use crate::extract::style::Paint;

#[derive(Clone)]
pub struct GraphicsState<'a> {
    pub transform: Affine,
    /// The bounding box of the clipping path, in page space.
    pub clip: Rect,
    /// False once a fill may leave part of its area unpainted for a reason that no other field
    /// records: a non-rectangular clipping path, or an enclosing translucent or optional form.
    pub can_occlude: bool,
    pub fill: Paint,
    /// Whether the fill components are grey, RGB or CMYK, as opposed to an index or a tint.
    pub fill_is_direct: bool,
    pub opacity: f64,
    has_blend_mode: bool,
    has_soft_mask: bool,
    has_overprint: bool,
    pub font: Option<Rc<Font<'a>>>,
    pub font_size: f64,
    pub character_spacing: f64,
    pub word_spacing: f64,
    pub horizontal_scale: f64,
    pub leading: f64,
    pub rise: f64,
    pub render_mode: u8,
}

/// The combined effect of rendering mode, fill colour and opacity on text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextRenderMode {
    Normal,
    White,
    Invisible,
}

impl GraphicsState<'_> {
    pub fn new(transform: Affine, clip: Rect) -> Self {
        Self {
            transform,
            clip,
            can_occlude: true,
            fill: Paint::Rgb([0; 3]),
            fill_is_direct: true,
            opacity: 1.0,
            has_blend_mode: false,
            has_soft_mask: false,
            has_overprint: false,
            font: None,
            font_size: 1.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            horizontal_scale: 1.0,
            leading: 0.0,
            rise: 0.0,
            render_mode: 0,
        }
    }

    pub fn set_color_space(&mut self, name: &Name<'_>, resources: &Resources<'_>) {
        let defined = resources.color_spaces.get::<Array<'_>>(name);
        let family = defined
            .and_then(|space| space.iter::<Name<'_>>().next())
            .or_else(|| resources.color_spaces.get::<Name<'_>>(name));
        self.fill_is_direct = matches!(
            family.as_ref().unwrap_or(name).as_str(),
            "DeviceGray" | "DeviceRGB" | "DeviceCMYK" | "CalGray" | "CalRGB" | "ICCBased"
        );
        self.fill = Paint::Unknown;
    }

    pub fn set_fill(&mut self, components: &[f64]) {
        let to_paint = |rgb: [f64; 3]| Paint::Rgb(rgb.map(|level| (level * 255.0) as u8));
        self.fill = match *components {
            _ if !self.fill_is_direct => Paint::Unknown,
            [grey] => to_paint([grey; 3]),
            [red, green, blue] => to_paint([red, green, blue]),
            [cyan, magenta, yellow, black] => {
                to_paint([cyan, magenta, yellow].map(|level| 1.0 - level - black))
            }
            _ => Paint::Unknown,
        };
    }

    /// Applies the compositing entries of an `ExtGState` dictionary.
    pub fn set_parameters(&mut self, parameters: &Dict<'_>) {
        let is_enabled = |key: &str| {
            let value = parameters.get::<Object<'_>>(key)?;
            Some(!matches!(value, Object::Name(name)
                if matches!(name.as_str(), "None" | "Normal" | "Compatible")))
        };
        self.opacity = parameters.get("ca").unwrap_or(self.opacity);
        self.has_blend_mode = is_enabled("BM").unwrap_or(self.has_blend_mode);
        self.has_soft_mask = is_enabled("SMask").unwrap_or(self.has_soft_mask);
        self.has_overprint =
            parameters.get("op").or_else(|| parameters.get("OP")).unwrap_or(self.has_overprint);
    }

    /// Whether painting replaces the backdrop completely.
    pub fn is_opaque(&self) -> bool {
        self.can_occlude
            && self.opacity >= 0.99
            && !(self.has_blend_mode || self.has_soft_mask || self.has_overprint)
    }

    pub fn has_white_fill(&self) -> bool {
        self.fill.blends_with(Paint::WHITE)
    }

    /// Stroked text (modes 1, 2, 5 and 6) and text that clips an image (7) count as normal.
    pub fn get_text_render_mode(&self) -> TextRenderMode {
        match self.render_mode {
            3 => TextRenderMode::Invisible,
            0 | 4 if self.opacity < 0.02 => TextRenderMode::Invisible,
            0 | 4 if self.has_white_fill() => TextRenderMode::White,
            _ => TextRenderMode::Normal,
        }
    }
}
