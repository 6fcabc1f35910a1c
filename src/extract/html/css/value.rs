//! Specified values.

use raffia::Spanned;
use raffia::ast::{ComponentValue, InterpolableStr};

use super::syntax::{get_identifier, parse_construct};
use crate::extract::style::Paint;

pub const DEFAULT_FONT_PIXELS: f32 = 16.0;
pub const POINTS_PER_PIXEL: f32 = 0.75;
/// Text with a lower opacity is invisible.
pub const MIN_VISIBLE_ALPHA: f32 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Depends on the device, a variable or user interaction, or is not supported.
    Unknown,
    /// In lowercase.
    Keyword(String),
    Text(String),
    Number(f32),
    Percentage(f32),
    Pixels(f32),
    Em(f32),
    Rem(f32),
    Color(Paint),
    Transparent,
}

impl Value {
    pub fn parse(source: &str) -> Self {
        parse_construct(source).map_or(Self::Unknown, |value| Self::convert(&value, source))
    }

    /// The span of `component` refers to `source`.
    pub fn convert(component: &ComponentValue<'_>, source: &str) -> Self {
        match component {
            ComponentValue::InterpolableIdent(name) => {
                Self::Keyword(get_identifier(name).to_ascii_lowercase())
            }
            ComponentValue::InterpolableStr(InterpolableStr::Literal(text)) => {
                Self::Text(text.value.to_string())
            }
            ComponentValue::Number(number) => Self::Number(number.value),
            ComponentValue::Percentage(percentage) => Self::Percentage(percentage.value.value),
            ComponentValue::Dimension(dimension) => {
                Self::convert_length(dimension.value.value, &dimension.unit.name)
            }
            _ => {
                let span = component.span();
                source.get(span.start..span.end).map_or(Self::Unknown, Self::parse_color)
            }
        }
    }

    fn convert_length(number: f32, unit: &str) -> Self {
        match unit.to_ascii_lowercase().as_str() {
            "px" => Self::Pixels(number),
            "pt" => Self::Pixels(number / POINTS_PER_PIXEL),
            "pc" => Self::Pixels(number * 16.0),
            "in" => Self::Pixels(number * 96.0),
            "cm" => Self::Pixels(number * 96.0 / 2.54),
            "mm" => Self::Pixels(number * 96.0 / 25.4),
            "em" => Self::Em(number),
            "ex" | "ch" => Self::Em(number / 2.0),
            "rem" => Self::Rem(number),
            _ if number == 0.0 => Self::Pixels(0.0),
            _ => Self::Unknown,
        }
    }

    pub fn parse_color(source: &str) -> Self {
        let color = match color::parse_color(source) {
            Ok(color) => color.to_alpha_color::<color::Srgb>(),
            Err(_) if matches!(source.trim(), "" | "none") => return Self::Transparent,
            Err(_) => return Self::Unknown,
        };
        let [red, green, blue, _] = color.to_rgba8().to_u8_array();
        match color.components[3] {
            ..MIN_VISIBLE_ALPHA => Self::Transparent,
            0.95.. => Self::Color(Paint::Rgb([red, green, blue])),
            _ => Self::Unknown,
        }
    }

    /// Resolves a named color. The CSS-wide keywords stay.
    pub fn into_color(self) -> Self {
        match &self {
            Self::Keyword(name) if name == "inherit" || name == "unset" => self,
            Self::Keyword(name) => Self::parse_color(name),
            _ => self,
        }
    }

    /// Empty for any other type of value.
    pub fn get_keyword(&self) -> &str {
        if let Self::Keyword(keyword) = self { keyword } else { "" }
    }

    /// `None` if it is transparent.
    pub fn to_paint(&self) -> Option<Paint> {
        match self {
            Self::Color(paint) => Some(*paint),
            Self::Transparent | Self::Keyword(_) => None,
            _ => Some(Paint::Unknown),
        }
    }

    /// All sizes are in pixels, and `None` is unknown.
    pub fn to_pixels(&self, font_size: Option<f32>, root_font_size: Option<f32>) -> Option<f32> {
        match *self {
            Self::Number(0.0) | Self::Percentage(0.0) | Self::Em(0.0) | Self::Rem(0.0) => Some(0.0),
            Self::Pixels(pixels) => Some(pixels),
            Self::Em(factor) => Some(factor * font_size?),
            Self::Rem(factor) => Some(factor * root_font_size?),
            _ => None,
        }
    }

    pub fn to_font_size(&self, parent_size: Option<f32>, root_size: Option<f32>) -> Option<f32> {
        let size = match self {
            Self::Percentage(percentage) => {
                Self::Em(percentage / 100.0).to_pixels(parent_size, root_size)
            }
            Self::Keyword(keyword) => match keyword.as_str() {
                "inherit" | "unset" | "smaller" => parent_size,
                _ => None,
            },
            _ => self.to_pixels(parent_size, root_size),
        };
        size.filter(|size| *size >= 0.0)
    }
}
