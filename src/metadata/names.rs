//! Lists of people, as citation styles and spreadsheets write them.

use super::values::{normalize_value, split_outside_brackets};

/// A field whose name contains one of these lists people. In any other field, such as a title or a
/// course, "and" and commas are part of the value.
const PEOPLE_FIELDS: &str = "author|autor|auteur|creator|contributor|editor|writer|student|member";

/// These never occur inside one name.
const LIST_SEPARATORS: [&str; 6] = [";", "|", "\n", "\r", "；", "、"];
const CONJUNCTIONS: [&str; 2] = [" and ", " & "];
const NAME_SUFFIXES: [&str; 6] = ["jr", "sr", "ii", "iii", "iv", "phd"];

pub struct NameList {
    pub names: Vec<String>,
    /// The halves of the only name, if they may be two names.
    pub ambiguous_pair: Option<[String; 2]>,
}

impl NameList {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, ambiguous_pair: None }
    }
}

pub fn is_people_field(field: &str) -> bool {
    let field = field.to_lowercase();
    PEOPLE_FIELDS.split('|').any(|word| field.contains(word))
}

pub fn split_names(value: &str) -> NameList {
    let value = [" et al.", " et al"].iter().find_map(|it| value.strip_suffix(it)).unwrap_or(value);
    let entries = split_outside_brackets(value, &LIST_SEPARATORS);
    if entries.len() != 1 {
        // The last separator is often "and" or "; and".
        let split_entry = |entry: &String| {
            let entry = format!(" {entry}");
            match split_outside_brackets(&entry, &CONJUNCTIONS) {
                names if names.len() == 1 || names.iter().all(|it| is_full_name(it)) => names,
                _ => vec![entry],
            }
        };
        return NameList::new(entries.iter().flat_map(split_entry).collect());
    }
    let groups = split_outside_brackets(&entries[0], &CONJUNCTIONS);
    let groups: Vec<_> = groups.iter().map(|group| split_commas(group)).collect();
    // "A B, C D and E F" has the given names first throughout.
    let has_natural_order = groups.iter().any(|it| it.len() != 2 && are_full_names(it));
    let mut list = NameList::new(entries);
    for parts in &groups {
        match &parts[..] {
            _ if parts.iter().all(|part| is_identifier(part))
                || has_natural_order && are_full_names(parts) =>
            {
                list.names.extend_from_slice(parts);
            }
            [first, second] if groups.len() == 1 && are_full_names(parts) => {
                list.ambiguous_pair = Some([first.clone(), second.clone()]);
            }
            // "Family, G., Family, G."
            _ if parts.len() % 2 == 0 => list.names.extend(parts.chunks(2).map(|it| it.join(", "))),
            _ => {}
        }
    }
    list
}

/// Gives "Family, G." and "G Family" one form.
pub fn normalize_name(name: &str) -> String {
    let name = match &split_commas(name)[..] {
        [family, given] => format!("{given} {family}"),
        parts => parts.join(", "),
    };
    normalize_value(&name.replace('.', " "))
}

/// A suffix such as "Jr." stays with the part before it.
fn split_commas(text: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in split_outside_brackets(text, &[","]) {
        let is_suffix = NAME_SUFFIXES.contains(&&*part.replace('.', "").to_lowercase());
        match parts.last_mut() {
            Some(previous) if is_suffix => previous.extend([" ", &part]),
            _ => parts.push(part),
        }
    }
    parts
}

fn are_full_names(parts: &[String]) -> bool {
    !parts.is_empty() && parts.iter().all(|part| is_full_name(part))
}

/// False for a single word and for initials, which many people share.
fn is_full_name(text: &str) -> bool {
    let words = || text.split([' ', '.']).filter(|word| !word.is_empty());
    let is_initial =
        |word: &str| word.split('-').all(|it| it.chars().filter(|c| c.is_alphabetic()).count() < 2);
    is_identifier(text) || words().count() >= 2 && !words().all(is_initial)
}

/// A student number, a user name with digits, or an e-mail address.
fn is_identifier(text: &str) -> bool {
    !text.contains(char::is_whitespace) && text.contains(|c: char| c.is_ascii_digit() || c == '@')
}
