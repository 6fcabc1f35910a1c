//! The words of a sentence: their normalized form and their statistics.

use super::vocabulary::{is_formula_word, is_function_word, is_unspaced};

/// Whether `character` is a word by itself: a Chinese or Japanese character, "©" or "@".
fn is_single(character: char) -> bool {
    is_unspaced(character) || matches!(character, '©' | '@')
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && !is_single(character)
}

/// Whether `character` can be part of a word of several characters.
fn is_joining(character: char) -> bool {
    character.is_alphanumeric() && !is_single(character)
}

/// Whether the character at `offset`, which is not a separator, is the first of its word.
pub fn is_word_start(text: &str, offset: usize) -> bool {
    !text[..offset].ends_with(is_joining) || text[offset..].starts_with(is_single)
}

pub fn split_words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_separator);
        let first = text.chars().next()?;
        let length = text.find(|character| !is_joining(character)).unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(length.max(first.len_utf8()));
        Some(word)
    })
}

/// Returns the words of `text` from last to first.
pub fn split_words_reversed(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_end_matches(is_separator);
        let (last_offset, _) = text.char_indices().next_back()?;
        let word;
        (text, word) = text.split_at(text.trim_end_matches(is_joining).len().min(last_offset));
        Some(word)
    })
}

fn push_lowercase(buffer: &mut String, word: &str) {
    if word.is_ascii() {
        let start = buffer.len();
        buffer.push_str(word);
        buffer[start..].make_ascii_lowercase();
    } else {
        buffer.push_str(&word.to_lowercase());
    }
}

/// Returns the form of a rule's `phrase` to search for in a normalized sentence. It matches a
/// prefix of its last word, unless it ends with a space.
pub fn normalize_phrase(phrase: &str) -> String {
    let mut normalized = normalize_sentence(&phrase.replace('#', "0"));
    if !phrase.ends_with(' ') {
        normalized.pop();
    }
    normalized
}

/// Returns the form of `sentence` in which cues are matched: a space before and after each word.
pub fn normalize_sentence(sentence: &str) -> String {
    let mut normalized = String::with_capacity(sentence.len() + 2);
    for word in split_words(sentence) {
        normalized.push(' ');
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            normalized.push('#');
        } else {
            push_lowercase(&mut normalized, word);
        }
    }
    normalized + " "
}

/// The words of a sentence, by class. Names, numbers and addresses are only in `total`.
#[derive(Default)]
pub struct WordCounts {
    pub total: usize,
    pub formula: usize,
    /// Function words in lowercase.
    pub function: usize,
    /// Words that are in no vocabulary and are not names.
    pub content: usize,
    pub has_verb: bool,
}

impl WordCounts {
    /// Counts the words of `sentence`. Stops early once `content` exceeds `max_content`.
    pub fn count_words(sentence: &str, max_content: usize) -> Self {
        const VERBS: &[&str] = &["is", "are", "was", "were", "has", "have", "had", "ist", "est"];
        let mut counts = Self::default();
        let mut lowercase = String::with_capacity(32);
        let can_have_address = memchr::memchr3(b'@', b'{', b'}', sentence.as_bytes()).is_some()
            || sentence.contains("://");
        let is_address = |chunk: &str| chunk.contains(['@', '{', '}']) || chunk.contains("://");
        let is_in_capitals = !sentence.contains(char::is_lowercase);
        for chunk in sentence.split_whitespace() {
            if counts.content > max_content {
                break;
            }
            if can_have_address && is_address(chunk) || chunk.starts_with("www.") {
                counts.total += 1;
                continue;
            }
            for word in split_words(chunk) {
                lowercase.clear();
                push_lowercase(&mut lowercase, word);
                let is_capitalized = word.starts_with(char::is_uppercase);
                counts.has_verb |= VERBS.contains(&lowercase.as_str());
                if word.contains(char::is_numeric) {
                } else if is_formula_word(&lowercase) {
                    counts.formula += 1;
                } else if is_function_word(&lowercase) {
                    counts.function += usize::from(!is_capitalized);
                    // Prose in title case is not a list of names.
                    let is_title_case = is_capitalized && counts.total > 0 && word.len() > 3;
                    counts.content += usize::from(is_title_case && !is_in_capitals);
                } else if !is_capitalized || is_in_capitals && counts.total >= 20 {
                    counts.content += 1;
                }
                counts.total += 1;
            }
        }
        counts
    }
}
