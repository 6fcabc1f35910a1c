//! Folding as `format-spec/folding.md` words it, with no thought for speed.

use std::ops::Range;

use crate::analysis::Gram;
use crate::analysis::table::kind::*;
use crate::analysis::table::traits::{NOT_GREEK, ONLY_GREEK, TWO_FACED};
use crate::analysis::table::{Code, Entry};

#[derive(Debug, PartialEq)]
pub struct Word {
    pub span: Range<usize>,
    pub folded: Vec<u8>,
    pub size: u32,
}

fn entry(character: char) -> Entry {
    Entry::of(character.into())
}

fn codes(letters: &[char], code_of: fn(Entry, u32) -> Code) -> Vec<u8> {
    let codes = letters.iter().map(|&letter| code_of(entry(letter), letter.into()));
    codes.flat_map(|code| code.bytes.to_le_bytes().into_iter().take(code.length)).collect()
}

/// Whether `gap`, which lies between two letters or digits, leaves them in one word.
fn joins(before: char, gap: &[char], after: char) -> bool {
    let all = |gap: &[char], kinds: &[u8]| gap.iter().all(|&c| kinds.contains(&entry(c).kind()));
    let silent = gap.iter().take_while(|&&c| all(&[c], &[ACCENT, SIGN, INVISIBLE])).count();
    let (silent, rest) = gap.split_at(silent);
    let Some((&first, tail)) = rest.split_first() else { return true };
    let is_hard = all(&[first], &[HYPHEN]) && all(tail, &[SPACE, INVISIBLE]);
    let is_soft =
        silent.last() == Some(&'\u{ad}') && ('\n'..='\r').contains(&first) && all(tail, &[SPACE]);
    all(&[before, after], &[LETTER]) && (is_hard || is_soft)
}

pub fn words(text: &str) -> Vec<Word> {
    let (offsets, chars): (Vec<usize>, Vec<char>) = text.char_indices().unzip();
    let kind = |index: usize| chars.get(index).map_or(END, |&c| entry(c).kind());
    let next_base = |from: usize| (from..).find(|&index| kind(index) >= LETTER).unwrap();
    let run = |from: usize, kinds: &'static [u8]| {
        (from..).take_while(move |&index| kinds.contains(&kind(index)))
    };
    let mut words = Vec::new();
    let mut first = next_base(0);
    while kind(first) != END {
        let (mut letters, mut last) = (vec![chars[first]], first);
        let (folded, size, trail);
        if matches!(kind(first), HAN | UNSPACED) {
            trail = &[ACCENT, SIGN, INVISIBLE, SPACE][..];
            letters.extend(run(first + 1, trail).filter(|&i| kind(i) == SIGN).map(|i| chars[i]));
            folded = codes(&letters, Entry::code).into_iter().take(4).collect();
            size = if kind(first) == HAN { 6 } else { 4 };
        } else {
            loop {
                let next = next_base(last + 1);
                if !matches!(kind(next), LETTER | DIGIT)
                    || codes(&letters, Entry::code).len() >= 64
                    || !joins(chars[last], &chars[last + 1..next], chars[next])
                {
                    break;
                }
                letters.push(chars[next]);
                last = next;
            }
            let has = |wanted: u8| letters.iter().any(|&c| entry(c).traits() & wanted != 0);
            let is_latin = has(TWO_FACED) && has(NOT_GREEK) && !has(ONLY_GREEK);
            folded =
                codes(&letters, if is_latin { Entry::code_in_latin_word } else { Entry::code });
            (size, trail) = (12, &[ACCENT, SIGN, INVISIBLE][..]);
        }
        let marks = run(last + 1, trail).filter(|&index| matches!(kind(index), ACCENT | SIGN));
        let last = marks.last().unwrap_or(last);
        let span = offsets[first]..offsets[last] + chars[last].len_utf8();
        words.push(Word { span, folded, size });
        first = next_base(last + 1);
    }
    words
}

pub fn prefix(word: &Word) -> u64 {
    word.folded.iter().take(8).rev().fold(0, |prefix, &byte| prefix << 8 | u64::from(byte))
}

/// The index and the n-gram of each anchor.
pub fn anchors(words: &[Word]) -> Vec<(usize, Gram)> {
    let is_strong = |index: usize| {
        words.get(index).is_some_and(|word| match word.size {
            12 => word.folded.len() >= 4,
            _ => prefix(word).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56 < 108,
        })
    };
    let gram = |index: usize| {
        let bytes = words[index..].iter().flat_map(|word| word.folded.iter().chain(b" "));
        let bytes: Vec<u8> = bytes.copied().take(16).collect();
        Some((index, Gram::from_le_bytes(bytes.try_into().ok()?)))
    };
    (0..words.len())
        .filter(|&index| is_strong(index) || !(is_strong(index + 1) || is_strong(index + 2)))
        .filter_map(gram)
        .collect()
}
