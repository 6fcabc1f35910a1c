//! Rows of metadata, each for the document that its id names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Cause, Error, Parameter, Result};
use crate::extract::access::ReadAccess;
use crate::extract::entry::{Entry, Location, Source};
use crate::extract::error::ExtractionError;
use crate::extract::format::Format;
use crate::extract::names::own_name;
use crate::extract::options::{ReadOptions, Settings};
use crate::extract::record::FieldNames;
use crate::extract::records::list_records;
use crate::metadata::{Metadata, find_field, set_field};

const SPREADSHEET_EXTENSIONS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];

/// Metadata fields by document id, for [`MetadataRules`](super::MetadataRules).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MetadataTable {
    /// By normalized id.
    pub(super) rows: BTreeMap<String, Metadata>,
    pub(super) paths: Vec<PathBuf>,
    pub(super) access: ReadAccess,
}

impl MetadataTable {
    /// Adds the records of a CSV, TSV, JSON or Parquet file, which need the field `id`.
    /// `encoding` is as in [`ReadOptions`].
    pub fn read_file(&mut self, path: impl AsRef<Path>, encoding: Option<&str>) -> Result<()> {
        let path = path.as_ref();
        let options = ReadOptions { encoding: encoding.map(str::to_owned), ..Default::default() };
        let mut settings = Settings::new(&options)?;
        settings.fields = FieldNames::without_text();
        let file = fs::metadata(path).map_err(Error::io(path))?;
        if file.is_file() {
            self.access = self.access.intersect(ReadAccess::from_metadata(&file));
            self.paths.push(path.to_owned());
        }
        let (name, origin) = (own_name(path), path.to_string_lossy().into_owned());
        let extension = path.extension().unwrap_or_default();
        if SPREADSHEET_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            return Err(create_error(&origin, "a spreadsheet is not read; save it as CSV"));
        }
        let format = match Format::of_name(&name) {
            format @ (Format::Csv | Format::Tsv | Format::Parquet) => format,
            format @ (Format::Json | Format::JsonLines) => format,
            _ => Format::Unknown,
        };
        let location = Location::new(name, origin.clone(), self.access, file.len());
        let entry = Entry { location, format, size: file.len(), source: Source::File(path.into()) };
        let entries = list_records(entry, &settings).map_err(|it| convert_error(&origin, it))?;
        let mut entries = entries.peekable();
        if entries.peek().is_none() {
            return Err(create_error(&origin, "it has no rows"));
        }
        for entry in entries {
            let origin = &entry.location.origin;
            let (id, fields) =
                parse_row(entry.source, &settings).map_err(|it| convert_error(origin, it))?;
            self.merge_row(&id, fields).map_err(|problem| create_error(origin, &problem))?;
        }
        Ok(())
    }

    /// Adds `fields` to the row `id`. It is an error to give one of its fields a second value.
    pub fn insert_row(&mut self, id: &str, fields: BTreeMap<String, String>) -> Result<()> {
        self.merge_row(id, fields).map_err(|problem| create_error("table", &problem))
    }

    fn merge_row(&mut self, id: &str, fields: Metadata) -> Result<(), String> {
        let row = self.rows.entry(normalize_id(id)).or_default();
        for (field, value) in fields.iter().filter(|(_, value)| !value.trim().is_empty()) {
            if let Some(previous) = find_field(row, field).filter(|&it| it != value.trim()) {
                return Err(format!(
                    "the id \"{id}\" has two values for \"{field}\": \"{previous}\" and \
                     \"{value}\"; write a list in one cell, separated by semicolons"
                ));
            }
            set_field(row, field, value);
        }
        Ok(())
    }
}

/// Windows writes paths with backslashes, and macOS decomposes the accents of file names.
pub(super) fn normalize_id(id: &str) -> String {
    id.trim().replace('\\', "/").trim_start_matches("./").nfc().collect()
}

fn parse_row(source: Source, settings: &Settings) -> Result<(String, Metadata), ExtractionError> {
    let row = match source {
        Source::Record(record) => record.parse(&settings.fields, settings.decoder)?,
        Source::Failed(error) => return Err(error),
        _ => return Err(ExtractionError::damaged("not a record")),
    };
    // Replaced characters would make different names equal.
    if !row.warnings.is_empty() {
        let reason = "not valid in its encoding, which must be named, such as windows-1252";
        return Err(
            ExtractionError::new(Cause::Garbled, reason).with_parameter(Parameter::Encoding)
        );
    }
    Ok((row.id, row.metadata))
}

fn convert_error(origin: &str, error: ExtractionError) -> Error {
    // No other parameter applies to a metadata file.
    match error.parameter {
        Some(Parameter::Encoding) => {
            Error::Unreadable(error.into_unreadable(origin.to_owned(), origin.to_owned()))
        }
        _ => create_error(origin, &error.reason),
    }
}

fn create_error(origin: &str, problem: &str) -> Error {
    Error::invalid_parameter(Parameter::Metadata, format!("{origin}: {problem}"))
}
