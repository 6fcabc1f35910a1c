//! One record of a JSON, CSV or Parquet file as a document.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserializer;
use serde_json::value::RawValue;

use super::decode::Decoder;
use super::document::Document;
use super::error::ExtractionError;
use crate::error::{Cause, Parameter};

/// The fields that hold a record's id and text.
#[derive(Clone, Debug)]
pub struct FieldNames {
    pub id: String,
    /// False for the default field, without which a record is identified by its number.
    pub requires_id: bool,
    pub texts: Vec<String>,
    /// Whether the user named any field.
    pub is_explicit: bool,
}

impl FieldNames {
    pub fn new<'a>(id: Option<&str>, text_fields: impl Iterator<Item = &'a String>) -> Self {
        let mut texts = Vec::new();
        for name in text_fields {
            if !texts.contains(name) {
                texts.push(name.clone());
            }
        }
        let is_explicit = id.is_some() || !texts.is_empty();
        if texts.is_empty() {
            texts.push("text".to_owned());
        }
        Self { id: id.unwrap_or("id").to_owned(), requires_id: id.is_some(), texts, is_explicit }
    }

    /// The fields of a table whose records have an id and metadata only.
    pub fn without_text() -> Self {
        Self { id: "id".to_owned(), requires_id: true, texts: Vec::new(), is_explicit: true }
    }

    /// The fields by which the header row of a table is recognized.
    pub fn get_header_fields(&self) -> &[String] {
        if self.texts.is_empty() { std::slice::from_ref(&self.id) } else { &self.texts }
    }
}

/// A record that has been split from its file. It is parsed later, in parallel with others.
#[derive(Debug)]
pub enum Record {
    Json(Vec<u8>),
    /// `cells` parallels `columns`, and `None` is null.
    Row {
        columns: Arc<[String]>,
        cells: Vec<Option<Vec<u8>>>,
    },
}

enum Value {
    Null,
    String(String),
    /// A number or Boolean as it is written, so that a long id is not rounded.
    Scalar(String),
    /// The JSON of an array or object.
    Composite(String),
}

type Fields = BTreeMap<String, Value>;

impl Record {
    pub fn count_bytes(&self) -> u64 {
        match self {
            Self::Json(bytes) => bytes.len() as u64,
            Self::Row { cells, .. } => cells.iter().flatten().map(|cell| cell.len() as u64).sum(),
        }
    }

    /// The document's `id` is empty if the record has none.
    pub fn parse(self, names: &FieldNames, decoder: Decoder) -> Result<Document, ExtractionError> {
        let mut warnings = Vec::new();
        let mut decode_text = |bytes| {
            let document = decoder.decode(bytes)?;
            warnings.extend(document.warnings);
            Ok::<_, ExtractionError>(document.text)
        };
        let mut fields = Fields::new();
        match self {
            Self::Json(bytes) => fields = parse_object(&decode_text(bytes)?)?,
            Self::Row { columns, cells } => {
                for (name, cell) in columns.iter().zip(cells).filter(|(name, _)| !name.is_empty()) {
                    let text = cell.map(&mut decode_text).transpose()?;
                    fields.insert(name.clone(), text.map_or(Value::Null, Value::String));
                }
            }
        }
        warnings.dedup();
        let id = get_id(&fields, names)?;
        let text = remove_text(&mut fields, names, &mut warnings)?;
        fields.remove(&names.id);
        let metadata = fields.into_iter().filter_map(|(name, value)| match value {
            Value::Null => None,
            Value::String(text) | Value::Scalar(text) | Value::Composite(text) => {
                Some((name, text))
            }
        });
        Ok(Document { id, text, metadata: metadata.collect(), warnings, ..Document::default() })
    }
}

fn get_id(fields: &Fields, names: &FieldNames) -> Result<String, ExtractionError> {
    match fields.get(&names.id) {
        Some(Value::String(id) | Value::Scalar(id)) if !id.is_empty() => Ok(id.clone()),
        _ if names.requires_id => {
            let reason = format!("no id in the field {:?}", names.id);
            Err(ExtractionError::new(Cause::Malformed, reason).with_parameter(Parameter::IdField))
        }
        _ => Ok(String::new()),
    }
}

/// Joins the text fields. If there are any, at least one must be a string.
fn remove_text(
    fields: &mut Fields,
    names: &FieldNames,
    warnings: &mut Vec<String>,
) -> Result<String, ExtractionError> {
    let describe_missing = |name: &str| format!("no string in the field {name:?}");
    let mut text = names.texts.is_empty().then(String::new);
    for name in &names.texts {
        match (fields.remove(name), &mut text) {
            (Some(Value::String(value)), Some(text)) if !text.is_empty() => {
                text.extend(["\n\n", &value].into_iter().filter(|_| !value.is_empty()));
            }
            (Some(Value::String(value)), _) => text = Some(value),
            (Some(Value::Null), _) => {}
            _ => warnings.push(describe_missing(name)),
        }
    }
    text.ok_or_else(|| {
        let mut reason = describe_missing(&names.texts[0]);
        if !fields.is_empty() {
            reason += &format!(" (other fields: {})", format_names(fields.keys()));
        }
        ExtractionError::new(Cause::Malformed, reason).with_parameter(Parameter::TextField)
    })
}

/// A list of field names for a message, truncated to about one line.
pub fn format_names<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    const MAX_NAME_COUNT: usize = 12;
    const MAX_NAME_LENGTH: usize = 30;
    let quote_name =
        |name: &String| format!("{:?}", name.chars().take(MAX_NAME_LENGTH).collect::<String>());
    let mut quoted: Vec<_> = names.by_ref().take(MAX_NAME_COUNT).map(quote_name).collect();
    quoted.extend(names.next().map(|_| "…".to_owned()));
    quoted.join(", ")
}

fn parse_object(json: &str) -> Result<Fields, ExtractionError> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(|error| {
        let reason = format!("not a JSON object (at column {})", error.column().max(1));
        ExtractionError::new(Cause::Malformed, reason)
    })?;
    let convert_value = |json: &str| match (parse_string(json), json.as_bytes()) {
        (Some(text), _) => Value::String(text),
        (None, b"null") => Value::Null,
        (None, [b'[' | b'{', ..]) => Value::Composite(json.to_owned()),
        (None, _) => Value::Scalar(json.to_owned()),
    };
    Ok(fields.into_iter().map(|(name, value)| (name, convert_value(value.get()))).collect())
}

/// Python and JavaScript write unpaired surrogates, which `serde_json` accepts only in a string
/// that is deserialized as bytes.
fn parse_string(json: &str) -> Option<String> {
    struct LossyVisitor;

    impl serde::de::Visitor<'_> for LossyVisitor {
        type Value = String;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
                return Ok(text.to_owned());
            }
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                // A surrogate is three invalid bytes, of which this is the first.
                if chunk.invalid() == [0xED] {
                    text.push(char::REPLACEMENT_CHARACTER);
                }
            }
            Ok(text)
        }
    }

    serde_json::Deserializer::from_str(json).deserialize_bytes(LossyVisitor).ok()
}
