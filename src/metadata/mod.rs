//! The interpretation of metadata values: dates, lists and the names of people.

pub mod date;
pub mod moodle;
mod names;
#[cfg(test)]
mod tests;
pub mod values;

use std::collections::BTreeMap;

pub const AUTHOR_FIELD: &str = "author";
pub const DATE_FIELD: &str = "date";
pub const TITLE_FIELD: &str = "title";

/// Field names, with their values as they were written. A list is a JSON array.
pub type Metadata = BTreeMap<String, String>;

/// Spreadsheets capitalize their headers, so letter case does not distinguish fields.
pub fn is_same_field(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The trimmed value of `field`, unless it is missing or blank.
pub fn find_field<'a>(metadata: &'a Metadata, field: &str) -> Option<&'a str> {
    let find_variant = || metadata.iter().find(|(name, _)| is_same_field(name, field));
    let (_, value) = metadata.get_key_value(field).or_else(find_variant)?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

/// Sets `field`, and removes its variants in another letter case.
pub fn set_field(metadata: &mut Metadata, field: &str, value: &str) {
    metadata.retain(|name, _| !is_same_field(name, field));
    metadata.insert(field.to_owned(), value.to_owned());
}
