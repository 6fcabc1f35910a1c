//! Low-complexity numbers: repeated values and arithmetic progressions, which independent tables
//! share by chance.
//!
//! An exact match of such numbers counts only if its Lempel-Ziv complexity is too high for chance.

use super::ranges::{Range, union};
use crate::analysis::{Words, filter_indexes};

/// A table is a run of at least this many numbers, with at most `MAX_LABEL_WORDS` words between two.
const MIN_TABLE_NUMBERS: usize = 12;
const MAX_LABEL_WORDS: usize = 2;
/// A number is predictable if it occurs twice within this distance.
const REPEAT_DISTANCE: usize = 12;
/// The Lempel-Ziv complexity from which an exact match of predictable numbers is a copy.
const MIN_PHRASE_COUNT: usize = 14;
const MAX_LOOK_BACK: usize = 256;

fn parse_number(words: &Words, word: usize) -> Option<i64> {
    let digits = words.word(word);
    let add_digit = |value: i64, digit: &u8| {
        digit.is_ascii_digit().then(|| value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')))
    };
    digits.iter().try_fold(0, add_digit)
}

/// Whether `values[index]` continues a progression. A decimal number is two words, hence step 2.
fn is_progression(values: &[i64], index: usize) -> bool {
    (1..=2).filter(|step| index >= 2 * step).any(|step| {
        let [a, b, c] = [index - 2 * step, index - step, index].map(|index| values[index]);
        a != b && b.wrapping_sub(a) == c.wrapping_sub(b)
    })
}

/// The sorted ranges of the predictable numbers in tables.
pub fn find_predictable_numbers(words: &Words) -> Vec<Range> {
    let mut numbers =
        filter_indexes(0..words.len(), |word| words.folded(word..word + 1)[0].is_ascii_digit());
    numbers.retain(|&word| parse_number(words, word).is_some());
    let tables = numbers.chunk_by(|a, b| b - a <= MAX_LABEL_WORDS + 1);
    let mut ranges = Vec::new();
    for table in tables.filter(|table| table.len() >= MIN_TABLE_NUMBERS) {
        let values: Vec<_> = table.iter().filter_map(|&word| parse_number(words, word)).collect();
        for (index, &word) in table.iter().enumerate() {
            let near = &values
                [index.saturating_sub(REPEAT_DISTANCE)..values.len().min(index + REPEAT_DISTANCE)];
            if near.iter().filter(|&&value| value == values[index]).count() > 2
                || is_progression(&values, index)
            {
                ranges.push(word..word + 1);
            }
        }
    }
    union(ranges)
}

/// Whether `range` has too many Lempel-Ziv phrases to be equal to other text by chance.
pub fn is_complex(words: &Words, range: Range) -> bool {
    let values: Vec<_> =
        range.map(|word| parse_number(words, word).unwrap_or(words.prefix(word) as i64)).collect();
    let (mut index, mut phrase_count) = (0, 0);
    while index < values.len() && phrase_count < MIN_PHRASE_COUNT {
        let count_repeated = |start: usize| {
            values[start..].iter().zip(&values[index..]).take_while(|(a, b)| a == b).count()
        };
        let repeated = (index.saturating_sub(MAX_LOOK_BACK)..index).map(count_repeated).max();
        let progression =
            (index..values.len()).take_while(|&next| is_progression(&values, next)).count();
        index += repeated.unwrap_or(0).max(progression) + 1;
        phrase_count += 1;
    }
    phrase_count >= MIN_PHRASE_COUNT
}
