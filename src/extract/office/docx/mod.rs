//! Word documents (Office Open XML).

mod chunk;
mod properties;
mod story;

use super::package::{Package, resolve};
use super::relationships::Relationships;
use super::xml::each_element;
use crate::extract::writer::Flow;
use crate::extract::{Document, ExtractionError};
use properties::StyleSheet;
use story::{StoryReader, is_backdrop};

pub fn parse(package: &mut Package<'_>, main_part: &str) -> Result<Document, ExtractionError> {
    let relationships = Relationships::read(package, main_part)?;
    let find_part = |kind: &str| {
        let related_part = relationships.find_targets(kind).next();
        related_part.unwrap_or_else(|| resolve(main_part, &format!("{kind}.xml")))
    };
    let style_sheet = package.optional(&find_part("styles")).and_then(StyleSheet::parse);
    // Errors in these parts are reported when their text is read, or do not affect the text.
    let (mut has_header_backdrop, mut has_even_headers) = (false, false);
    for part in relationships.find_targets("header").chain([find_part("settings")]) {
        let bytes = package.optional(&part).ok().flatten().unwrap_or_default();
        let _ = each_element(bytes, |element| {
            has_header_backdrop |= is_backdrop(element);
            has_even_headers |= element.name() == "evenAndOddHeaders"
                && element.parse_boolean("val") != Some(false);
        });
    }
    let mut reader = StoryReader::new(package, parse, has_header_backdrop, has_even_headers);
    match style_sheet {
        Ok(style_sheet) => reader.style_sheet = style_sheet,
        Err(error) => reader.add_failure(&find_part("styles"), error),
    }
    reader.read_story(main_part, Flow::Body)?;
    for part in [find_part("footnotes"), find_part("endnotes")] {
        reader.read_optional_story(&part, Flow::Note);
    }
    reader.finish()
}
