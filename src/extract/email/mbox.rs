//! The messages of an mbox file.

use std::io::BufReader;

use mail_parser::mailbox::mbox::MessageIterator;

use crate::error::Cause;
use crate::extract::compression::peek_prefix;
use crate::extract::entry::{Entries, Entry, Source};
use crate::extract::error::ExtractionError;
use crate::extract::format::Format;

const PREFIX_BYTES: usize = 64;

/// Each entry has the id `FILE#NUMBER`.
pub fn list_messages(entry: Entry) -> Result<Entries, ExtractionError> {
    let parent = entry.location.clone();
    let (prefix, stream) = peek_prefix(entry.open_stream()?, PREFIX_BYTES)?;
    // `MessageIterator` silently skips everything before the first separator.
    if !prefix.is_empty() && !prefix.trim_ascii_start().starts_with(b"From ") {
        let reason = "not an mbox file: it does not start with \"From \"";
        return Err(ExtractionError::new(Cause::Malformed, reason));
    }
    let messages = MessageIterator::new(BufReader::with_capacity(64 << 10, stream)).zip(1_u64..);
    Ok(Box::new(
        messages
            .scan(false, move |has_failed, (message, number)| {
                if std::mem::replace(has_failed, message.is_err()) {
                    return None;
                }
                let (size, source) = match message.map(|message| message.contents().to_vec()) {
                    Ok(bytes) => (bytes.len() as u64, Source::Bytes(bytes)),
                    Err(error) => (0, Source::Failed(error.into())),
                };
                let location = parent.create_child(&format!("#{number}"));
                Some(Entry { location, format: Format::Email, size, source })
            })
            .fuse(),
    ))
}
