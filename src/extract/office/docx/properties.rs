//! Formatting properties, and the styles that define them.

use crate::extract::ExtractionError;
use crate::extract::office::length::parse_twips;
use crate::extract::office::styles::{Properties, Style, Styles};
use crate::extract::office::xml::{Element, Visitor, visit};
use crate::extract::style::{Paint, TextStyle};
use crate::extract::writer::paragraph::{ParagraphFormat, classify_style_name};

/// Whether the element holds the formatting from before a tracked change.
pub fn is_former_formatting(name: &str) -> bool {
    name.ends_with("PrChange") || name.ends_with("PrExChange")
}

pub fn is_enabled(element: &Element<'_>) -> bool {
    element.parse_boolean("val") != Some(false)
}

/// A theme color overrides the literal one, which Word keeps equal to it but other writers may not.
fn parse_color(element: &Element<'_>, attribute: &str, theme_attribute: &str) -> Option<Paint> {
    match element.get(theme_attribute).as_deref() {
        None | Some("none" | "background1" | "light1") => {
            Paint::parse_hex(&element.get(attribute)?)
        }
        Some(_) => Some(Paint::Unknown),
    }
}

pub fn apply_text_property(element: &Element<'_>, style: &mut TextStyle) {
    let mut change = TextStyle::default();
    match element.name() {
        "vanish" => change.hidden = Some(is_enabled(element)),
        "sz" => {
            change.points =
                element.parse_number("val").filter(|&size| size > 0.0).map(|size| size / 2.0)
        }
        "color" => {
            change.color = parse_color(element, "val", "themeColor").or(Some(Paint::Unknown))
        }
        // These effects make text of any color visible.
        "outline" | "shadow" | "emboss" | "imprint" | "glow" if is_enabled(element) => {
            change.background = Some(Paint::Unknown);
        }
        "textOutline" if element.parse_number("w").is_some_and(|width| width > 0.0) => {
            change.background = Some(Paint::Unknown);
        }
        "textFill" => change.color = Some(Paint::Unknown),
        "highlight" => {
            let highlight = match element.get("val").as_deref() {
                None | Some("none") => return,
                Some("white") => Paint::WHITE,
                Some("black") => Paint::Rgb([0; 3]),
                Some(_) => Paint::Unknown,
            };
            change.background = Some(highlight);
            // The highlight covers any shading, which follows it in the schema.
            if !style.color.is_some_and(|color| color.blends_with(highlight)) {
                change.color = Some(Paint::Unknown);
            }
        }
        // Whether the page color is displayed depends on the view.
        "background" if !element.has("color", "FFFFFF") => change.background = Some(Paint::Unknown),
        "shd" => {
            change.background = match element.get("val").as_deref() {
                Some("nil") => None,
                None | Some("clear") => parse_color(element, "fill", "themeFill"),
                Some(_) => Some(Paint::Unknown),
            };
        }
        _ => return,
    }
    *style = change.over(*style);
}

pub fn apply_paragraph_property(element: &Element<'_>, format: &mut ParagraphFormat) {
    let get_twips = |name| parse_twips(&element.get(name)?);
    match element.name() {
        "outlineLvl" => {
            format.has_outline_level = element.parse_number("val").map(|level| level < 9.0)
        }
        "numId" => format.is_list_item = Some(!element.has("val", "0")),
        "ind" => {
            // East Asian documents give indents in hundredths of a character of about 10 points.
            let character_indent =
                || get_twips("leftChars").filter(|&n| n != 0).map(|n| n.saturating_mul(2));
            let indent = get_twips("start").or_else(|| get_twips("left")).or_else(character_indent);
            format.start_indent = indent.or(format.start_indent);
            let indent =
                get_twips("hanging").map(i32::saturating_neg).or_else(|| get_twips("firstLine"));
            format.first_line_indent = indent.or(format.first_line_indent);
        }
        _ => {}
    }
}

#[derive(Default)]
pub struct StyleSheet {
    pub styles: Styles,
    /// The properties of `docDefaults`, from which all others inherit.
    pub defaults: Properties,
    pub default_paragraph_style: Properties,
}

impl StyleSheet {
    pub fn parse(bytes: Option<Vec<u8>>) -> Result<Self, ExtractionError> {
        let mut reader = StyleReader::default();
        visit(bytes.unwrap_or_default(), &mut reader)?;
        let StyleReader { mut sheet, default_id, .. } = reader;
        sheet.default_paragraph_style = sheet.styles.resolve_style(&default_id).unwrap_or_default();
        Ok(sheet)
    }
}

#[derive(Default)]
struct StyleReader {
    sheet: StyleSheet,
    default_id: String,
    id: String,
    style: Style,
}

impl Visitor for StyleReader {
    fn open(&mut self, element: &Element<'_>) -> bool {
        let Properties { text, paragraph } = &mut self.style.properties;
        match element.name() {
            name if name == "latentStyles" || is_former_formatting(name) => return false,
            "style" => {
                self.id = element.get("styleId").unwrap_or_default();
                paragraph.style_kind = classify_style_name(&self.id);
                if element.has("type", "paragraph")
                    && element.parse_boolean("default") == Some(true)
                {
                    self.default_id.clone_from(&self.id);
                }
            }
            "name" => {
                paragraph.style_kind = classify_style_name(&element.get("val").unwrap_or_default())
            }
            "basedOn" => self.style.parent = element.get("val"),
            "i" => paragraph.is_italic = Some(is_enabled(element)),
            _ => {
                let previous_background = text.background;
                apply_text_property(element, text);
                apply_paragraph_property(element, paragraph);
                // A table style has several fills, and any dark one may be behind the text.
                if text.background == Some(Paint::WHITE) {
                    text.background = previous_background;
                }
            }
        }
        true
    }

    fn close(&mut self, name: &str) {
        match name {
            "docDefaults" => self.sheet.defaults = std::mem::take(&mut self.style).properties,
            "style" => self
                .sheet
                .styles
                .insert(std::mem::take(&mut self.id), std::mem::take(&mut self.style)),
            _ => {}
        }
    }
}
