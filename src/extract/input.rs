//! One document that has been found, and how it is read.

use std::sync::Arc;

use super::access::ReadAccess;
use super::compression::strip_compression_extension;
use super::document::Document;
use super::entry::{Entry, Location, Source};
use super::error::{ExtractionError, catch_panic};
use super::format::{Format, unsupported};
use super::limits::check_text_size;
use super::options::Settings;
use crate::error::Unreadable;
use crate::metadata::moodle::Submission;
use crate::metadata::{AUTHOR_FIELD, set_field};

const TYPICAL_COMPRESSION_RATIO: u64 = 4;

/// One document that has been found and not yet read. Reading is the costly step, so that many
/// can be read in parallel.
#[derive(Debug)]
pub struct Input {
    pub(super) entry: Entry,
    pub(super) settings: Arc<Settings>,
}

impl Input {
    /// Extracts its text.
    pub fn read(self) -> Result<Document, Unreadable> {
        let Location { id, origin, access, .. } = self.entry.location.clone();
        let rules = &self.settings.options.metadata;
        let result = catch_panic(|| parse_entry(self.entry, &self.settings));
        // An unreadable document is matched too, so that its row is not reported as unused.
        let fields = match &result {
            Ok(record) if !record.id.is_empty() => rules.match_document(&record.id, None),
            _ => rules.match_document(&id, Some(&origin)),
        };
        let submission = Submission::find(&id).or_else(|| Submission::find(&origin));
        let author = submission.and_then(|submission| submission.get_author()).map(str::to_owned);
        let mut document = match result {
            Ok(record) if !record.id.is_empty() => Document { origin, access, ..record },
            Ok(document) => Document { id, origin, access, ..document },
            Err(error) => return Err(error.into_unreadable(id, origin)),
        };
        if let Some(author) = author {
            set_field(&mut document.metadata, AUTHOR_FIELD, &author);
        }
        rules.write_fields(&fields, &mut document);
        Ok(document)
    }

    /// Who can read its file.
    pub fn get_access(&self) -> ReadAccess {
        self.entry.location.access
    }

    pub(super) fn estimate_text_size(&self) -> u64 {
        let Entry { location, format, size, source } = &self.entry;
        match (source, strip_compression_extension(&location.id)) {
            (Source::Failed(_), _) => 0,
            (_, Some(_)) => format.inflated(*size) * TYPICAL_COMPRESSION_RATIO,
            (_, None) => format.inflated(*size),
        }
    }
}

fn parse_entry(entry: Entry, settings: &Settings) -> Result<Document, ExtractionError> {
    let document = match (entry.format, entry.source) {
        (_, Source::Failed(error)) => Err(error),
        (_, Source::Record(record)) => record.parse(&settings.fields, settings.decoder),
        (Format::Foreign, _) => Err(unsupported()),
        (format, source) => {
            let entry = Entry { source, ..entry };
            match format {
                Format::Email => {
                    with_feature!("email", super::email::parse(entry, settings, parse_entry))
                }
                _ => format.parse(entry.read_bytes()?, settings),
            }
        }
    }?;
    check_text_size(document.text.len())?;
    Ok(document)
}
