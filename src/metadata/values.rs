//! Whether two values of a field have an item in common.
//!
//! A wrong overlap excludes a source and hides a copy, so a value is split only where that is
//! certain.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::names::{NameList, is_people_field, normalize_name, split_names};

/// The spellings of a missing value. Two documents by "unknown" do not have the same author.
const PLACEHOLDERS: &str =
    "null|none|nan|na|n/a|#n/a|unknown|anonymous|anon|others|et al|[deleted]";

/// A string in the `repr` of a Python list, which is how pandas writes a list to CSV.
static PYTHON_STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^ *('[^'\\]*'|"[^"\\]*") *(?:,|$)"#).expect("the pattern is constant")
});

/// The normalized items of one value.
#[derive(Debug, Default)]
pub struct ValueSet {
    items: BTreeSet<String>,
    /// The halves of "A B, C D", which is two names, or one name with the family name first.
    ambiguous_pair: Option<[String; 2]>,
}

impl ValueSet {
    pub fn parse(field: &str, value: &str) -> Self {
        let (value, names_people) = (value.trim(), is_people_field(field));
        let NameList { names, ambiguous_pair } = match parse_array(value) {
            Some(elements) => NameList::new(elements),
            None if names_people => split_names(value),
            None => NameList::new(split_outside_brackets(value, &[";"])),
        };
        let normalize = if names_people { normalize_name } else { normalize_value };
        let items = names.iter().map(|item| normalize(item)).filter(|item| !is_placeholder(item));
        Self {
            items: items.collect(),
            ambiguous_pair: ambiguous_pair.map(|pair| pair.map(|half| normalize(&half))),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let contains_half = |set: &Self, other: &Self| {
            other.ambiguous_pair.iter().flatten().any(|half| set.items.contains(half))
        };
        // Equal halves at the same position may be a shared family name or given name.
        let has_crossed_halves = match (&self.ambiguous_pair, &other.ambiguous_pair) {
            (Some([a, b]), Some([c, d])) => a == d || b == c,
            _ => false,
        };
        !self.items.is_disjoint(&other.items)
            || contains_half(self, other)
            || contains_half(other, self)
            || has_crossed_halves
    }
}

/// Removes the differences of letter case, white space and Unicode composition.
pub fn normalize_value(value: &str) -> String {
    let words: Vec<_> = value.split_whitespace().collect();
    words.join(" ").to_lowercase().nfc().collect()
}

fn is_placeholder(item: &str) -> bool {
    !item.contains(char::is_alphanumeric) || PLACEHOLDERS.split('|').any(|word| word == item)
}

/// Splits `value` at each of `separators`, in any ASCII letter case, except inside brackets.
pub(super) fn split_outside_brackets(value: &str, separators: &[&str]) -> Vec<String> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (offset, character) in value.char_indices() {
        let is_at_offset = |separator: &&&str| {
            let text = value.get(offset..offset + separator.len());
            text.is_some_and(|text| text.eq_ignore_ascii_case(separator))
        };
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 || offset < start => {}
            _ => {
                if let Some(separator) = separators.iter().find(is_at_offset) {
                    parts.push(&value[start..offset]);
                    start = offset + separator.len();
                }
            }
        }
    }
    parts.push(&value[start..]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// The elements of a JSON array or of a Python list of strings.
fn parse_array(value: &str) -> Option<Vec<String>> {
    let mut rest = value.strip_prefix('[')?.strip_suffix(']')?;
    if let Ok(elements) = serde_json::from_str::<Vec<Value>>(value) {
        return Some(elements.iter().map(format_element).collect());
    }
    let mut elements = Vec::new();
    while !rest.is_empty() {
        let captures = PYTHON_STRING.captures(rest)?;
        elements.push(captures[1][1..captures[1].len() - 1].to_owned());
        rest = &rest[captures[0].len()..];
    }
    Some(elements)
}

/// A nested array or object is one item, such as `["Family", "Given"]`.
fn format_element(element: &Value) -> String {
    match element {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            let parts = parts.iter().map(format_element).filter(|part| !part.is_empty());
            parts.collect::<Vec<_>>().join(", ")
        }
        Value::Object(fields) => match (&element["family"], &element["given"], &element["name"]) {
            (Value::String(family), Value::String(given), _) => format!("{family}, {given}"),
            (_, _, Value::String(name)) => name.clone(),
            _ if fields.values().all(|it| is_placeholder(&format_element(it))) => String::new(),
            _ => element.to_string(),
        },
        scalar => scalar.to_string(),
    }
}
