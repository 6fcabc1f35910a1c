//! An e-mail message as one document: its body, then its attachments.

pub mod mbox;
mod parts;

use std::collections::BTreeMap;
use std::sync::Arc;

use mail_parser::{Message, MessageParser};

use super::compound::append_part;
use super::document::Document;
use super::entry::Entry;
use super::error::ExtractionError;
use super::format::Format;
use super::options::Settings;
use super::traversal::{Container, GlobFilter, Traversal};
use crate::error::{Cause, Parameter};

/// `parse_entry` reads a body or an attachment.
pub fn parse(
    entry: Entry,
    settings: &Settings,
    parse_entry: fn(Entry, &Settings) -> Result<Document, ExtractionError>,
) -> Result<Document, ExtractionError> {
    let location = entry.location.clone();
    location.check_nesting()?;
    let mut bytes = entry.read_bytes()?;
    // The parser does not accept CR alone as a line end.
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let content = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes);
    let message =
        MessageParser::new().parse(content).filter(has_message_header).ok_or_else(|| {
            ExtractionError::new(Cause::Malformed, "not an e-mail message: it has no header")
                .with_parameter(Parameter::InputFormat)
        })?;
    let parts = parts::split_message(&message, &location)?;
    let mut settings = settings.clone();
    settings.input_format = None;
    let settings = Arc::new(settings);

    let mut document = Document { metadata: collect_metadata(&message), ..Document::default() };
    for body in parts.bodies {
        append_part(&mut document, parse_entry(body, &settings)?, "body")?;
    }
    let entries = Box::new(parts.attachments.into_iter());
    let attachments = vec![Container { entries, filter: GlobFilter::ExcludeOnly }];
    let (mut has_read_attachment, mut first_error) = (false, None);
    for attachment in Traversal::new(attachments, Arc::clone(&settings)) {
        let name = attachment.location.id.get(location.id.len() + 1..).unwrap_or_default();
        let (label, format) = (format!("attachment {name}"), attachment.format);
        match parse_entry(attachment, &settings) {
            Ok(part) => {
                has_read_attachment = true;
                append_part(&mut document, part, &label)?;
            }
            Err(mut error) => {
                error.reason = format!("{label} was not read: {}", error.reason);
                // An unreadable essay must not leave its cover letter to score 0%.
                let is_data_file = error.parameter == Some(Parameter::TextField);
                if error.cause != Cause::Unsupported && !is_data_file {
                    return Err(error);
                }
                document.warnings.push(error.reason.clone());
                if format != Format::Foreign || document.text.trim().is_empty() {
                    first_error.get_or_insert(error);
                }
            }
        }
    }
    // Each part counts its own pages.
    document.pages.clear();
    first_error.filter(|_| !has_read_attachment).map_or(Ok(document), Err)
}

/// The parser accepts any text, and would take its first paragraph for a header.
fn has_message_header(message: &Message) -> bool {
    message.from().is_some()
        || message.to().is_some()
        || message.subject().is_some()
        || message.date().is_some()
        || message.content_type().is_some()
}

fn collect_metadata(message: &Message) -> BTreeMap<String, String> {
    let sender = message.from().and_then(|addresses| addresses.first()?.address());
    let fields = [
        ("from", sender.map(str::to_owned)),
        ("subject", message.subject().map(str::to_owned)),
        ("date", message.date().map(|date| date.to_rfc3339())),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
