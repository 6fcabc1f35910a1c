//! Equality of words up to tokenization, and up to misread or variant letters.
//!
//! A variant is a word within an edit distance of 1, 2 or 3, from lengths of 2, 6 and 10 bytes.
//! Replacing one letter throughout a word is one edit. This covers OCR errors, u for v, f for a
//! long s, and Arabic letter variants. Two numbers are never variants.

use super::ranges::Range;
use crate::analysis::{WORD_SIZE, Words};

/// Maximum number of words read without reaching a word boundary common to both texts.
const MAX_SPLIT: usize = 8;
/// Maximum number of consecutive variant words before an equal word must confirm them.
const MAX_VARIANT_RUN: usize = 4;
/// A variant of at least this many bytes needs no confirmation at the end of a range.
const MIN_UNCONFIRMED_BYTES: usize = 4;

/// The query and target word counts of a common prefix or suffix.
#[derive(Clone, Copy, Default)]
pub struct Extension {
    pub query: usize,
    pub target: usize,
    pub has_variants: bool,
}

fn get_position(range: &Range, step: usize, forwards: bool) -> Option<usize> {
    (step < range.len()).then(|| if forwards { range.start + step } else { range.end - 1 - step })
}

/// The common prefix (`FORWARDS`) or suffix of two ranges. It includes variant spellings that an
/// equal word, or the end of both ranges, follows.
pub fn extend_match<const FORWARDS: bool>(
    words: (&Words, &Words),
    query: Range,
    target: Range,
) -> Extension {
    let skip = |range: &Range, count: usize| match FORWARDS {
        true => range.start + count..range.end,
        false => range.start..range.end - count,
    };
    let (mut result, mut variant_count) = (Extension::default(), 0);
    while variant_count <= MAX_VARIANT_RUN {
        let (query_rest, target_rest) = (
            skip(&query, result.query + variant_count),
            skip(&target, result.target + variant_count),
        );
        let equal = count_equal::<FORWARDS>(words, query_rest.clone(), target_rest.clone());
        if equal.0 > 0 {
            result.query += variant_count + equal.0;
            result.target += variant_count + equal.1;
            result.has_variants |= std::mem::take(&mut variant_count) > 0;
            continue;
        }
        let next =
            get_position(&query_rest, 0, FORWARDS).zip(get_position(&target_rest, 0, FORWARDS));
        let Some((i, j)) = next.filter(|&(i, _)| words.0.size(i..i + 1) == WORD_SIZE) else {
            break;
        };
        if !is_variant(words.0.word(i), words.1.word(j)) {
            break;
        }
        variant_count += 1;
        if query_rest.len().min(target_rest.len()) == 1
            && words.0.word(i).len() >= MIN_UNCONFIRMED_BYTES
        {
            return Extension {
                query: result.query + variant_count,
                target: result.target + variant_count,
                has_variants: true,
            };
        }
    }
    result
}

/// The query and target word counts of the prefix or suffix whose letters are equal.
fn count_equal<const FORWARDS: bool>(
    words: (&Words, &Words),
    query: Range,
    target: Range,
) -> (usize, usize) {
    fn strip_affix<'a>(long: &'a [u8], short: &[u8], forwards: bool) -> Option<&'a [u8]> {
        if forwards { long.strip_prefix(short) } else { long.strip_suffix(short) }
    }
    let (mut equal, mut read) = ((0, 0), (0, 0));
    let (mut query_rest, mut target_rest): (&[u8], &[u8]) = (&[], &[]);
    while read.0 + read.1 <= equal.0 + equal.1 + MAX_SPLIT {
        if query_rest.is_empty() {
            let Some(word) = get_position(&query, read.0, FORWARDS) else { break };
            (query_rest, read.0) = (words.0.word(word), read.0 + 1);
        }
        if target_rest.is_empty() {
            let Some(word) = get_position(&target, read.1, FORWARDS) else { break };
            (target_rest, read.1) = (words.1.word(word), read.1 + 1);
        }
        let stripped = strip_affix(query_rest, target_rest, FORWARDS);
        (query_rest, target_rest) = match (stripped, strip_affix(target_rest, query_rest, FORWARDS))
        {
            (Some(remainder), _) => (remainder, &[][..]),
            (_, Some(remainder)) => (&[][..], remainder),
            _ => break,
        };
        if query_rest.is_empty() && target_rest.is_empty() {
            equal = read;
        }
    }
    equal
}

/// Whether two words are within an edit distance that grows with their length. Replacing one
/// letter by another throughout, as a long s that is read as f, is one edit.
fn is_variant(a: &[u8], b: &[u8]) -> bool {
    let length = a.len().max(b.len());
    let max_distance = 1 + usize::from(length >= 6) + usize::from(length >= 10);
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    if a.len().min(b.len()) < 2
        || a.len().abs_diff(b.len()) > max_distance
        || is_number(a) && is_number(b)
    {
        return false;
    }
    let mut differences = a.iter().zip(b).filter(|(x, y)| x != y);
    let (count, first) = (differences.clone().count(), differences.next());
    a.len() == b.len() && 2 * count <= length && differences.all(|other| Some(other) == first)
        || is_within_distance(a, b, max_distance)
}

/// Levenshtein distance by branching, which is fast for a bound of at most 3.
fn is_within_distance(a: &[u8], b: &[u8], max_distance: usize) -> bool {
    let common = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    match (&a[common..], &b[common..]) {
        ([], rest) | (rest, []) => rest.len() <= max_distance,
        _ if max_distance == 0 => false,
        (a, b) => [(1, 1), (1, 0), (0, 1)]
            .into_iter()
            .any(|(i, j)| is_within_distance(&a[i..], &b[j..], max_distance - 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_misread_and_variant_spellings_only() {
        let is_match = |a: &str, b: &str| is_variant(Words::new(a).word(0), Words::new(b).word(0));
        for (a, b) in [
            ("vp", "up"),
            ("poffeffion", "possession"),
            ("vniuerse", "universe"),
            ("rnodern", "modern"),
            ("smal1", "small"),
            ("مدرسه", "مدرسة"),
            ("فى", "في"),
        ] {
            assert!(is_match(a, b), "{a} {b}");
        }
        for (a, b) in
            [("2012", "2016"), ("a", "i"), ("river", "rocks"), ("cross", "pass"), ("of", "in")]
        {
            assert!(!is_match(a, b), "{a} {b}");
        }
    }
}
