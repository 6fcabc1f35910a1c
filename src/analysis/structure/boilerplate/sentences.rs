//! Sentence boundaries around an offset.

use std::ops::Range;

use super::vocabulary::{is_function_word, is_unspaced};

/// A longer sentence is cut; its parts are judged separately.
const MAX_SENTENCE_BYTES: usize = 900;
/// A shorter line was not wrapped, so a capital letter after it starts a new sentence.
const MIN_WRAPPED_BYTES: usize = 36;
const ABBREVIATIONS: &[&str] =
    &["No", "no", "Nos", "Nr", "Dr", "Prof", "Mr", "Ms", "Mrs", "Univ", "Dept", "Vol", "vol", "pp"];

/// Words that start a notice, even where it interrupts a sentence.
const OPENING_WORDS: &[&str] =
    &["permission", "copyright", "proceedings", "acknowledg", "correspond", "published"];

/// Returns the start of the sentence that contains `offset`, not before `min_start`.
pub fn find_start(text: &str, min_start: usize, offset: usize) -> usize {
    let limit = text.ceil_char_boundary(offset.saturating_sub(MAX_SENTENCE_BYTES).max(min_start));
    (limit..=offset).rev().find(|&start| is_boundary(text, start)).unwrap_or(limit)
}

/// Returns the end of the sentence that contains `offset`, with the white space after it, not
/// after `max_end`.
pub fn find_end(text: &str, offset: usize, max_end: usize) -> usize {
    let limit = text.floor_char_boundary(max_end.min(offset + MAX_SENTENCE_BYTES));
    (offset + 1..limit).find(|&end| is_boundary(text, end)).unwrap_or(limit)
}

/// Whether the first character of a sentence is at `offset`.
#[inline(always)]
fn is_boundary(text: &str, offset: usize) -> bool {
    can_precede_sentence(&text.as_bytes()[..offset]) && check_boundary(text, offset)
}

/// Whether `before` ends with white space, other than one space after a lowercase ASCII letter, or
/// with the last byte of "。", "！" or "？".
#[inline(always)]
fn can_precede_sentence(before: &[u8]) -> bool {
    const LAST_BYTES: [[bool; 256]; 2] = {
        let (mut tables, mut index) = ([[false; 256]; 2], 0);
        while index < 256 {
            let byte = index as u8;
            tables[0][index] = byte.is_ascii_whitespace() || matches!(byte, 0x81 | 0x82 | 0x9f);
            tables[1][index] = tables[0][index] && byte != b' ';
            index += 1;
        }
        tables
    };
    match *before {
        [.., previous, last] => {
            LAST_BYTES[usize::from(previous.is_ascii_lowercase())][usize::from(last)]
        }
        _ => before.first().is_some_and(u8::is_ascii_whitespace),
    }
}

/// As `is_boundary`, without the prefilter.
fn check_boundary(text: &str, offset: usize) -> bool {
    if text.as_bytes().get(offset).is_none_or(u8::is_ascii_whitespace) {
        return false;
    }
    let Some((before, after)) = text.split_at_checked(offset) else { return false };
    let content = before.trim_ascii_end();
    let gap = &before[content.len()..];
    if gap.is_empty() {
        return content.ends_with(['。', '！', '？']);
    }
    let breaks_line = gap != " " && gap.contains(['\n', '\r', '\x0c']);
    if content.ends_with(['?', '!', '。']) {
        return true;
    }
    if let Some(content) = content.trim_end_matches(['"', '”', ')']).strip_suffix('.') {
        let word = content.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_initial = word.len() == 1 && word.starts_with(char::is_alphabetic);
        if !is_initial && !ABBREVIATIONS.contains(&word) {
            return breaks_line || !after.starts_with(char::is_lowercase);
        }
    }
    if !breaks_line {
        return false;
    }
    if gap.len() == 1 && after.starts_with(|first: char| first.is_ascii_lowercase()) {
        return false;
    }
    let tail = &content.as_bytes()[content.len().saturating_sub(MIN_WRAPPED_BYTES)..];
    let follows_short_line = content.len() < MIN_WRAPPED_BYTES || tail.contains(&b'\n');
    // A common word is capitalized only at the start of a sentence.
    let word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_common = |word: String| {
        is_function_word(&word) || OPENING_WORDS.iter().any(|opening| word.starts_with(opening))
    };
    gap.matches('\n').count() > 1
        || after.starts_with(['©', '*', '∗', '†'])
        || after.starts_with(is_unspaced) && follows_short_line
        || after.starts_with(char::is_uppercase)
            && (follows_short_line
                || word.ends_with(char::is_lowercase) && is_common(word.to_lowercase()))
}

/// Returns `range` without the white space at its ends.
pub fn trim_range(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[start..range.end].trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefilter_keeps_each_boundary() {
        let mut random = fastrand::Rng::with_seed(1);
        let fragments: Vec<&str> =
            " | |\n|\r\n|\t|.|?|!|。|！|？|”|)|the|The|Dr|©|文".split('|').collect();
        for _ in 0..2000 {
            let text: String = (0..12).map(|_| *random.choice(&fragments).unwrap()).collect();
            for offset in 0..=text.len() {
                let expected = check_boundary(&text, offset);
                assert_eq!(is_boundary(&text, offset), expected, "offset {offset} in {text:?}");
            }
        }
    }
}
