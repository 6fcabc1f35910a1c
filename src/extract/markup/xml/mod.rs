//! XML: TEI, JATS, and any other vocabulary by the shape of its content.

mod parser;
mod render;
mod vocabulary;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::extract::decode::Decoder;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::html;

pub fn parse(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    let mut source = html::decode_declared(bytes, decoder)?;
    let mut document = match find_root_name(&source.text).as_deref() {
        Some("html" | "xhtml:html" | "h:html" | "svg" | "svg:svg") => {
            return html::parse_decoded(source);
        }
        Some("office:document" | "office:document-content") => {
            with_feature!("office", crate::extract::office::parse_flat(source.text.into_bytes()))?
        }
        _ => render::render_tree(&parser::build_tree(&source.text, &mut source.warnings)?)?,
    };
    document.warnings.append(&mut source.warnings);
    Ok(document)
}

/// The qualified name of the first element, in lowercase.
fn find_root_name(source: &str) -> Option<String> {
    let mut reader = Reader::from_str(source);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) => return Some(start.name().into_inner().to_ascii_lowercase()),
            Event::Eof => return None,
            _ => {}
        }
    }
}
