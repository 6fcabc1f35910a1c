//! Gives each document the fields of its row and of the patterns that match its id.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use regex::Regex;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use super::table::{MetadataTable, normalize_id};
use super::usage::MetadataUsage;
use crate::error::{Error, Parameter, Result};
use crate::extract::document::Document;
use crate::metadata::{Metadata, set_field};

const MAX_LISTED_ROWS: usize = 5;

/// The metadata that documents get from a table and from patterns on their ids. A row overrides a
/// pattern, and a pattern overrides the document's own field.
///
/// Clones share one record of what has matched, for [`list_warnings`](Self::list_warnings).
///
/// ```
/// use plagindex::{Document, MetadataRules, MetadataTable, ReadOptions};
///
/// let mut table = MetadataTable::default();
/// table.insert_row("essay.txt", [("date".into(), "2024-03".into())].into())?;
/// let metadata = MetadataRules::new(table, &[r"^(?<title>\w+)\."])?;
/// let options = ReadOptions { metadata, ..ReadOptions::default() };
///
/// let document = Document::read("samples/essay.txt", &options)?;
/// assert_eq!([&document.metadata["title"], &document.metadata["date"]], ["essay", "2024-03"]);
/// assert!(options.metadata.list_warnings(|it| it.get_name().into()).is_empty());
/// # Ok::<(), plagindex::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MetadataRules {
    table: Arc<MetadataTable>,
    patterns: Arc<[Regex]>,
    usage: Arc<Mutex<MetadataUsage>>,
}

impl MetadataRules {
    /// Each named group of `patterns`, which are regular expressions, is a field.
    pub fn new(table: MetadataTable, patterns: &[impl AsRef<str>]) -> Result<Self> {
        let patterns = patterns.iter().map(|pattern| compile_pattern(pattern.as_ref()));
        let patterns = patterns.collect::<Result<_>>()?;
        Ok(Self { table: Arc::new(table), patterns, usage: Arc::default() })
    }

    /// Adds the fields for its id to a document that was not read from a file.
    pub fn apply_to(&self, document: &mut Document) {
        let fields = self.match_document(&document.id, None);
        self.write_fields(&fields, document);
    }

    /// One message for each kind of mistake in the rows, and for each pattern that matched nothing.
    /// Call it after all documents have been read. `format_parameter` names each parameter.
    pub fn list_warnings(&self, format_parameter: fn(Parameter) -> String) -> Vec<String> {
        let (usage, rows) = (self.lock_usage(), &self.table.rows);
        let hint = match &usage.first_id {
            Some(id) => format!("one id is \"{id}\""),
            None => "an index file keeps the metadata that it was built with".to_owned(),
        };
        let table_name = format_parameter(Parameter::Metadata);
        let mut warnings = Vec::new();
        let unmatched =
            Vec::from_iter(rows.keys().filter(|id| !usage.row_matches.contains_key(*id)));
        if !unmatched.is_empty() {
            let listed = unmatched.iter().take(MAX_LISTED_ROWS).map(|id| format!("\"{id}\""));
            let ellipsis = (unmatched.len() > MAX_LISTED_ROWS).then(|| "…".to_owned());
            warnings.push(format!(
                "{table_name}: {} of {} rows matched no document that was read: {} ({hint})",
                unmatched.len(),
                rows.len(),
                Vec::from_iter(listed.chain(ellipsis)).join(", "),
            ));
        }
        let shared = Vec::from_iter(usage.row_matches.iter().filter(|(_, names)| names.len() > 1));
        if let Some((id, names)) = shared.first() {
            warnings.push(format!(
                "{table_name}: {} of {} rows matched several documents, such as \"{id}\": {}; \
                 include the directory in the id",
                shared.len(),
                rows.len(),
                names.join(" and "),
            ));
        }
        for (index, pattern) in self.patterns.iter().enumerate() {
            if !usage.matched_patterns.contains(&index) {
                let name = format_parameter(Parameter::MetadataPattern);
                warnings.push(format!(
                    "{name} \"{pattern}\" matched no document that was read ({hint})"
                ));
            }
        }
        warnings
    }

    /// What has matched so far. Serializing the rules omits it.
    pub fn get_usage(&self) -> MetadataUsage {
        self.lock_usage().clone()
    }

    /// Adds the usage of the same rules in another process.
    pub fn merge_usage(&self, usage: MetadataUsage) {
        self.lock_usage().merge(usage);
    }

    pub(in crate::extract) fn get_paths(&self) -> &[PathBuf] {
        &self.table.paths
    }

    /// The fields of the document `id`, whose file or archive member is at `path`.
    pub(in crate::extract) fn match_document(&self, id: &str, path: Option<&str>) -> Metadata {
        let mut fields = Metadata::new();
        if self.table.rows.is_empty() && self.patterns.is_empty() {
            return fields;
        }
        self.lock_usage().record_id(id);
        let composed_id: String = id.nfc().collect();
        for (index, pattern) in self.patterns.iter().enumerate() {
            let Some(captures) = pattern.captures(&composed_id) else { continue };
            self.lock_usage().matched_patterns.insert(index);
            for field in pattern.capture_names().flatten() {
                if let Some(group) = captures.name(field).filter(|group| !group.is_empty()) {
                    set_field(&mut fields, field, group.as_str());
                }
            }
        }
        let id = normalize_id(id);
        let path = path.and_then(|path| std::path::absolute(path).ok());
        let path = path.map(|path| normalize_id(&path.to_string_lossy()));
        let keys = list_row_keys(&id, path.as_deref());
        let rows = keys.into_iter().filter_map(|key| self.table.rows.get_key_value(key));
        if let Some((row_id, row)) = rows.max_by_key(|(row_id, _)| row_id.len()) {
            row.iter().for_each(|(field, value)| set_field(&mut fields, field, value));
            self.lock_usage().record_row(row_id, path.unwrap_or(id));
        }
        fields
    }

    pub(in crate::extract) fn write_fields(&self, fields: &Metadata, document: &mut Document) {
        fields.iter().for_each(|(field, value)| set_field(&mut document.metadata, field, value));
        document.access = document.access.intersect(self.table.access);
    }

    fn lock_usage(&self) -> MutexGuard<'_, MetadataUsage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The row ids that name a document: its id and, for a file, that id without the directory or
/// archive that the user named, and the longer suffixes of its path.
///
/// A shorter suffix, such as `essay.docx`, would give many authors' files the same author.
fn list_row_keys<'a>(id: &'a str, path: Option<&'a str>) -> Vec<&'a str> {
    let Some(path) = path else { return vec![id] };
    let relative_id = id.split_once('/').map_or(id, |(_, rest)| rest);
    let suffixes = path.match_indices('/').map(|(offset, _)| &path[offset + 1..]);
    suffixes.filter(|it| it.len() > relative_id.len()).chain([path, id, relative_id]).collect()
}

fn compile_pattern(pattern: &str) -> Result<Regex> {
    let create_error = |problem: &str| {
        Error::invalid_parameter(Parameter::MetadataPattern, format!("\"{pattern}\" {problem}"))
    };
    // The lines before the last one repeat the pattern.
    let regex = Regex::new(&String::from_iter(pattern.nfc())).map_err(|error| {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        create_error(&format!("is invalid: {cause}"))
    })?;
    if regex.capture_names().flatten().next().is_none() {
        return Err(create_error("has no named group, such as (?<author>[^/]+)"));
    }
    Ok(regex)
}

impl Serialize for MetadataRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let patterns = Vec::from_iter(self.patterns.iter().map(Regex::as_str));
        (&*self.table, patterns).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MetadataRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (table, patterns): (_, Vec<String>) = Deserialize::deserialize(deserializer)?;
        Self::new(table, &patterns).map_err(serde::de::Error::custom)
    }
}
