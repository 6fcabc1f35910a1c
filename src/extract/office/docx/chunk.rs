//! Documents that are embedded in a Word document: alternative format chunks and Word objects.

use mail_parser::{MessageParser, PartKind};

use crate::extract::decode::Decoder;
use crate::extract::office::doc;
use crate::extract::office::package::Package;
use crate::extract::office::relationships::{MainPart, find_main_part};
use crate::extract::{Cause, Document, ExtractionError, html, rtf};

/// Parses a DOCX package, given the name of its main part.
pub type DocxParser = fn(&mut Package<'_>, &str) -> Result<Document, ExtractionError>;

/// Selects the parser by signature, then by extension.
pub fn read_chunk(
    package: &mut Package<'_>,
    part: &str,
    parse_docx: DocxParser,
) -> Result<Document, ExtractionError> {
    let bytes = package.required(part)?;
    let extension = part.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let content = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii_start();
    let unsupported_error =
        ExtractionError::new(Cause::Unsupported, "not DOCX, HTML, MHT, RTF or text");
    match (content, extension.as_str()) {
        ([b'P', b'K', 3, 4, ..], _) => {
            let mut embedded = package.open_embedded(&bytes)?;
            match find_main_part(&mut embedded)? {
                Some(MainPart::Document(name)) => parse_docx(&mut embedded, &name),
                _ => Err(unsupported_error),
            }
        }
        ([0xD0, 0xCF, 0x11, 0xE0, ..], _) => doc::parse(&bytes),
        _ if content.starts_with(br"{\rtf") => rtf::parse(content),
        _ if content.starts_with(b"MIME-Version:") => parse_mht(content),
        (_, "mht" | "mhtml" | "eml") => parse_mht(content),
        (_, "txt") => Decoder::default().decode(bytes),
        (_, "xml") if memchr::memmem::find(content, b"<html").is_none() => Err(unsupported_error),
        ([b'<', ..], _) | (_, "htm" | "html" | "xhtml") => html::parse(bytes, Decoder::default()),
        _ => Decoder::default().decode(bytes),
    }
}

/// A MIME archive whose first HTML part is the page.
fn parse_mht(bytes: &[u8]) -> Result<Document, ExtractionError> {
    let message = MessageParser::default().parse(bytes);
    let parts = || message.iter().flat_map(|message| message.parts());
    if let Some(page) = parts().find(|part| matches!(part.kind(), PartKind::Html)) {
        let has_charset =
            page.content_type().is_some_and(|header| header.attribute("charset").is_some());
        // A byte order mark overrides a `<meta>` element that names the original encoding.
        return match page.text().filter(|_| has_charset) {
            Some(text) => html::parse(
                format!("\u{feff}{}", text.trim_start_matches('\u{feff}')).into_bytes(),
                Decoder::default(),
            ),
            None => html::parse(page.decoded().into_owned(), Decoder::default()),
        };
    }
    let text = parts().find_map(|part| part.text());
    let text = text.ok_or_else(|| ExtractionError::damaged("a MIME archive has no text part"))?;
    Ok(Document::new("", text))
}
