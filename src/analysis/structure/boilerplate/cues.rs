//! The prefilter: offsets at which a cue phrase can occur.
//!
//! The keyword of a phrase is its longest word. The first five bytes of each word of the text are
//! looked up in a bit set. A hit is compared with the keywords, and then with the adjacent words.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::rules::RULES;
use super::words::{is_word_start, split_words, split_words_reversed};
use crate::analysis::structure::simd::{
    Block, compute_mask, load_padded, match_byte, match_letters, match_range, visit_offsets,
};

const BUCKET_BITS: u32 = 11;
/// The length of a key, and the minimum length of a keyword other than "@" and "©".
const KEY_BYTES: usize = 4;

pub struct Cue {
    pub rule_index: usize,
    pub phrase: &'static str,
    /// The parts of `phrase` before and after its keyword.
    before: &'static str,
    after: &'static str,
    /// One capitalization of the keyword. It is compared without ASCII case.
    keyword: Cow<'static, str>,
    /// The hash of the first bytes of `keyword`.
    hash: usize,
}

impl Cue {
    /// Whether the keyword starts a word at `offset`, between the other words of the phrase.
    fn is_at(&self, text: &str, offset: usize) -> bool {
        let (before, rest) = text.split_at(offset);
        let prefix = rest.as_bytes().get(..self.keyword.len());
        prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(self.keyword.as_bytes()))
            && is_word_start(text, offset)
            && match_words(self.before.split_ascii_whitespace().rev(), split_words_reversed(before))
            && match_words(self.after.split_ascii_whitespace(), split_words(rest).skip(1))
    }
}

/// Whether each of `prefixes` starts the corresponding one of `words`, in normalized form.
fn match_words<'a>(
    mut prefixes: impl Iterator<Item = &'a str>,
    mut words: impl Iterator<Item = &'a str>,
) -> bool {
    prefixes.all(|prefix| {
        let word = words.next().unwrap_or_default();
        if prefix == "#" {
            word.starts_with(|first: char| first.is_ascii_digit())
        } else if word.is_ascii() {
            word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        } else {
            word.to_lowercase().starts_with(prefix)
        }
    })
}

struct CueTable {
    /// Sorted by the hash of the key.
    cues: Vec<Cue>,
    /// For each hash of a key, the index of its first cue.
    first_indexes: Vec<u16>,
    /// For each hash of a key, a bit set of the bytes (modulo 32) that can follow the key.
    next_bytes: Box<[u32; 1 << BUCKET_BITS]>,
}

static CUE_TABLE: LazyLock<CueTable> = LazyLock::new(|| {
    let mut cues = collect_cues();
    cues.sort_unstable_by_key(|cue| cue.hash);
    let mut next_bytes = Box::new([0; 1 << BUCKET_BITS]);
    let mut first_indexes = vec![0; 1 << BUCKET_BITS];
    for (index, cue) in cues.iter().enumerate().rev() {
        first_indexes[cue.hash] = index as u16;
        let next_byte = cue.keyword.as_bytes().get(KEY_BYTES);
        next_bytes[cue.hash] |= next_byte.map_or(u32::MAX, |byte| 1 << (byte % 32));
    }
    CueTable { cues, first_indexes, next_bytes }
});

fn collect_cues() -> Vec<Cue> {
    let mut cues = Vec::with_capacity(256);
    for (rule_index, rule) in RULES.iter().enumerate() {
        for phrase in rule.cue.split('|') {
            let word = phrase.split_ascii_whitespace().max_by_key(|word| word.len());
            let word = word.unwrap_or(phrase);
            let (before, after) = phrase.rsplit_once(word).unwrap_or_default();
            let mut push_cue = |keyword: Cow<'static, str>| {
                let hash = hash_key(load_padded(keyword.as_bytes()));
                cues.push(Cue { rule_index, phrase, before, after, keyword, hash });
            };
            push_cue(word.into());
            if !word.is_ascii() {
                let (first, rest) = word.split_at(word.ceil_char_boundary(1));
                let variants = [first.to_uppercase() + rest, word.to_uppercase()];
                let distinct = variants.into_iter().filter(|v| !v.eq_ignore_ascii_case(word));
                distinct.for_each(|variant| push_cue(variant.into()));
            }
        }
    }
    cues
}

/// Hashes the first bytes of a word, independently of ASCII case.
#[inline(always)]
fn hash_key(key: [u8; KEY_BYTES]) -> usize {
    // The first bytes of "@" and "©", which are words by themselves
    if matches!(key[0], b'@' | 0xc2) {
        std::hint::cold_path();
        return usize::from(key[0]);
    }
    let lowercase = u32::from_le_bytes(key) | 0x2020_2020;
    (lowercase.wrapping_mul(0x9e37_79b1) >> (u32::BITS - BUCKET_BITS)) as usize
}

impl CueTable {
    #[inline(never)]
    fn visit_bucket(
        &self,
        hash: usize,
        text: &str,
        offset: usize,
        visit: &mut impl FnMut(usize, &Cue),
    ) {
        let first_index = usize::from(self.first_indexes[hash]);
        let cues = self.cues[first_index..].iter().take_while(|cue| cue.hash == hash);
        cues.filter(|cue| cue.is_at(text, offset)).for_each(|cue| visit(offset, cue));
    }
}

/// Calls `visit` with the offset of the keyword of each cue in `text`, in ascending order.
pub fn visit_cues(text: &str, mut visit: impl FnMut(usize, &Cue)) {
    let (table, bytes) = (&*CUE_TABLE, text.as_bytes());
    let next_bytes = &*table.next_bytes;
    let mut follows_letter = 0;
    // Selects ASCII words of `KEY_BYTES` or more, "@" and each non-ASCII character.
    let select = |block: &Block| {
        let letters = compute_mask(block, match_letters);
        let starts = letters & !(letters << 1 | follows_letter);
        follows_letter = letters >> 63;
        let gaps = !(letters | compute_mask(block, |bytes| bytes));
        starts & !(gaps >> 1 | gaps >> 2 | gaps >> 3)
            | compute_mask(block, |bytes| match_byte(bytes, b'@') | match_range(bytes, 0xc2, 0xff))
    };
    visit_offsets::<8>(bytes, select, |offset| {
        let [key @ .., next_byte] = load_padded::<{ KEY_BYTES + 1 }>(&bytes[offset..]);
        let hash = hash_key(key);
        if next_bytes[hash] >> (next_byte % 32) & 1 == 1 {
            table.visit_bucket(hash, text, offset, &mut visit);
        }
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::words::{normalize_phrase, normalize_sentence};
    use super::*;

    #[test]
    fn finds_each_phrase_that_normalized_text_contains() {
        let mut random = fastrand::Rng::with_seed(1);
        let phrases: Vec<&str> = RULES.iter().flat_map(|rule| rule.cue.split('|')).collect();
        let separators = [" ", "\n", ", ", " “", "\u{a0}", "-"];
        for phrase in phrases.iter().cycle().take(12 * phrases.len()) {
            let mut text = "x".repeat(random.usize(..70));
            text += ["", " ", "é", "文", "\n(", "1"][random.usize(..6)];
            for word in phrase.replace('#', "2004").split(' ') {
                let (first, rest) = word.split_at(word.ceil_char_boundary(1));
                let variants = [word.to_owned(), first.to_uppercase() + rest, word.to_uppercase()];
                text += &variants[random.usize(..3)];
                text += separators[random.usize(..separators.len())];
            }
            let text = if random.bool() { text.trim_end() } else { &text };
            let normalized = normalize_sentence(text);
            let is_contained = |phrase: &&str| normalized.contains(&normalize_phrase(phrase));
            let expected: BTreeSet<&str> = phrases.iter().copied().filter(is_contained).collect();
            let mut actual = BTreeSet::new();
            visit_cues(text, |_, cue| actual.extend([cue.phrase]));
            assert!(actual.is_superset(&expected), "{actual:?} lacks {expected:?} in {text:?}");
        }
    }

    #[test]
    fn rejects_keyword_without_its_phrase() {
        let mut found = Vec::new();
        let text = "He received no reply, so they thank nobody. Undeclared. We thank Ada.";
        visit_cues(text, |offset, cue| found.push((offset, cue.phrase)));
        assert_eq!(found, [(text.rfind("thank").unwrap(), "we thank")]);
    }
}
