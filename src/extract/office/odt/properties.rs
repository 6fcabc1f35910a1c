//! The formatting attributes of an OpenDocument style.

use crate::extract::office::length::{parse_inches, parse_twips};
use crate::extract::office::styles::Properties;
use crate::extract::office::xml::Element;
use crate::extract::style::{Paint, TextStyle};
use crate::extract::writer::paragraph::ParagraphFormat;

/// Parses an element such as `style:text-properties`.
pub fn parse_properties(element: &Element<'_>) -> Properties {
    let get_twips = |name| parse_twips(&element.get(name)?);
    let paragraph = ParagraphFormat {
        start_indent: get_twips("margin-left"),
        first_line_indent: get_twips("text-indent"),
        is_italic: element.get("font-style").map(|slant| slant != "normal"),
        ..ParagraphFormat::default()
    };
    Properties { text: parse_text_style(element), paragraph }
}

fn parse_text_style(element: &Element<'_>) -> TextStyle {
    let get_paint = |name| {
        let color = element.get(name).filter(|color| color != "transparent")?;
        color.strip_prefix('#').and_then(Paint::parse_hex).or(Some(Paint::Unknown))
    };
    let fill = element.get("fill").filter(|fill| fill != "none").map(|fill| match fill.as_str() {
        "solid" => get_paint("fill-color").unwrap_or(Paint::Unknown),
        _ => Paint::Unknown,
    });
    // An outline or a shadow makes text of any color visible.
    let has_outline = element.has("text-outline", "true")
        || ["text-shadow", "font-relief"]
            .iter()
            .any(|name| element.get(name).is_some_and(|value| value != "none"));
    let is_automatic = element.has("use-window-font-color", "true");
    TextStyle {
        hidden: element.get("display").map(|display| display == "none"),
        color: if is_automatic { Some(Paint::Unknown) } else { get_paint("color") },
        background: has_outline
            .then_some(Paint::Unknown)
            .or(get_paint("background-color"))
            .or(fill),
        points: element.get("font-size").and_then(|size| parse_font_points(&size)),
    }
}

fn parse_font_points(size: &str) -> Option<f32> {
    const DEFAULT_POINTS: f32 = 12.0;
    match size.strip_suffix('%') {
        Some(percent) => Some(percent.parse::<f32>().ok()? / 100.0 * DEFAULT_POINTS),
        None => Some(parse_inches(size)? * 72.0),
    }
}
