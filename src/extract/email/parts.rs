//! The MIME parts of a message as entries.

use mail_parser::{DecodeProblems, Message, MessagePart, PartFlags, PartKind};

use crate::error::Cause;
use crate::extract::entry::{Entry, Location, Source};
use crate::extract::error::ExtractionError;
use crate::extract::format::Format;

/// Signatures, contact cards and invitations, which mail clients attach by themselves.
const IGNORED_SUBTYPES: [&str; 6] =
    ["pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "vcard", "x-vcard", "calendar"];
const ENCRYPTED_SUBTYPES: [&str; 3] = ["encrypted", "pkcs7-mime", "x-pkcs7-mime"];

#[derive(Default)]
pub struct Parts {
    pub bodies: Vec<Entry>,
    pub attachments: Vec<Entry>,
}

/// Includes the parts of forwarded messages. Of alternative bodies, the HTML one is used, because
/// that is what a mail client displays.
pub fn split_message(message: &Message, parent: &Location) -> Result<Parts, ExtractionError> {
    let mut parts = Parts::default();
    for part in message.parts() {
        check_structure(&part)?;
        let is_body = part.in_html_body() && part.is_text();
        let is_plain_alternative = part.in_text_body() && part.is_text();
        let is_embedded_image = has_main_type(&part, "image") && part.content_id().is_some();
        if is_body {
            parts.bodies.push(create_entry(&part, parent.create_child("")));
        } else if !(part.is_multipart()
            || part.is_message()
            || is_plain_alternative
            || is_embedded_image && part.is_inline()
            || has_subtype(&part, &IGNORED_SUBTYPES))
        {
            let default_name = format!("part {}", parts.attachments.len() + 1);
            let name = part.attachment_name().unwrap_or(&default_name);
            parts.attachments.push(create_entry(&part, parent.create_child(&format!("/{name}"))));
        }
    }
    Ok(parts)
}

fn check_structure(part: &MessagePart) -> Result<(), ExtractionError> {
    let has_flag = |flag| part.flags().contains(flag);
    if has_subtype(part, &ENCRYPTED_SUBTYPES) {
        Err(ExtractionError::encrypted())
    } else if has_flag(PartFlags::LIMIT_REACHED) || has_flag(PartFlags::NESTING_LIMIT) {
        let reason = "its MIME parts are too many or nested too deeply";
        Err(ExtractionError::new(Cause::Oversized, reason))
    } else if has_flag(PartFlags::UNTERMINATED)
        || part.is_multipart() && part.children().next().is_none()
    {
        Err(ExtractionError::damaged("a MIME boundary is missing"))
    } else if has_flag(PartFlags::NO_BLANK_LINE) && part.id() == 0 {
        Err(ExtractionError::damaged("no blank line ends the header"))
    } else {
        Ok(())
    }
}

fn has_main_type(part: &MessagePart, name: &str) -> bool {
    part.content_type().is_some_and(|content_type| content_type.ctype().eq_ignore_ascii_case(name))
}

fn has_subtype(part: &MessagePart, names: &[&str]) -> bool {
    let subtype = part.content_type().and_then(|content_type| content_type.subtype());
    subtype.is_some_and(|subtype| names.iter().any(|name| subtype.eq_ignore_ascii_case(name)))
}

fn create_entry(part: &MessagePart, location: Location) -> Entry {
    let format =
        match (part.attachment_name().map_or(Format::Unknown, Format::of_name), part.kind()) {
            (Format::Unknown, PartKind::Html) => Format::Html,
            (Format::Unknown, PartKind::Text) => Format::Text,
            (Format::Unknown, _) if has_main_type(part, "image") => Format::Foreign,
            (format, _) => format,
        };
    let has_charset = part.content_type().is_some_and(|it| it.attribute("charset").is_some());
    let bytes = match has_charset.then(|| part.text_checked()).flatten() {
        Some((text, problems))
            if !problems.contains(DecodeProblems::UNKNOWN_CHARSET)
                && !problems.contains(DecodeProblems::MALFORMED_CHARSET) =>
        {
            text.into_owned().into_bytes()
        }
        // Without a valid charset, the part is decoded and checked like a file.
        _ => part.decoded().into_owned(),
    };
    Entry { location, format, size: bytes.len() as u64, source: Source::Bytes(bytes) }
}
