//! ZIP packages of XML parts (DOCX, PPTX, ODT and EPUB), and OLE compound files (Word 97).

mod alternate_content;
mod doc;
mod docx;
mod epub;
mod fields;
mod figure;
mod length;
mod odt;
mod package;
mod pptx;
mod relationships;
mod styles;
mod xml;

use super::writer::builder::create_scanned_error;
use super::{Cause, Document, ExtractionError};
use package::Package;
use relationships::{MainPart, find_main_part};

pub use doc::parse as parse_compound;

pub fn parse(bytes: &[u8]) -> Result<Document, ExtractionError> {
    let mut package = Package::new(bytes)?;
    let document = if odt::is_text_document(&mut package)? {
        odt::parse(&mut package)?
    } else if package.has(epub::CONTAINER) {
        epub::parse(&mut package)?
    } else {
        match find_main_part(&mut package)? {
            Some(MainPart::Document(name)) => docx::parse(&mut package, &name)?,
            Some(MainPart::Presentation(name)) => pptx::parse(&mut package, &name)?,
            None => {
                let reason =
                    "not DOCX, PPTX, ODT or EPUB; an archive of documents must be named .zip";
                return Err(ExtractionError::new(Cause::Unsupported, reason));
            }
        }
    };
    if document.text.trim().is_empty() && document.hidden.is_empty() && package.has_pictures() {
        return Err(create_scanned_error());
    }
    Ok(document)
}

pub fn parse_flat(bytes: Vec<u8>) -> Result<Document, ExtractionError> {
    odt::parse_flat(bytes)
}
