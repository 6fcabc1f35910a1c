//! Which 16-byte n-grams a text has, and the key that orders them.

use super::scanner::{Scanner, WORD_ROOM};
use super::{WORD_SIZE, Words, ascii};

/// The length of an n-gram.
pub const GRAM_BYTES: usize = 16;

/// A spaced word is strong from this many folded bytes.
const STRONG_LENGTH: u32 = 4;
/// Of 256 characters without spaces, this many are strong: the share that gives fewest anchors.
const STRONG_SHARE: u64 = 108;

/// Sixteen bytes, read as a little-endian number.
pub type Gram = u128;

/// Which n-grams an index takes from a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Grams {
    /// Folded text, at word starts.
    #[default]
    Words,
    /// The text as it is, at every byte.
    Bytes,
}

/// The slice ended before the n-gram was certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeedsMoreText;

/// The hash that orders a document's n-grams and stands for an n-gram in the postings.
#[inline]
pub fn key(gram: Gram) -> u32 {
    let mixed =
        (gram as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32) ^ (gram >> 64) as u64;
    let mixed = mixed.wrapping_mul(0xD6E8_FEB8_6659_FD93);
    ((mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}

impl Words {
    /// The n-gram that starts at a word, unless the text ends too soon.
    #[inline]
    pub fn gram(&self, index: usize) -> Option<Gram> {
        self.bytes_from(index).map(|&bytes| Gram::from_le_bytes(bytes))
    }

    /// The end of the words of the n-gram at the start of `words`, if it lies within them.
    pub(crate) fn find_gram_end(&self, words: std::ops::Range<usize>) -> Option<usize> {
        (words.start + 1..=words.end).find(|&end| self.folded(words.start..end).len() >= GRAM_BYTES)
    }

    /// Calls `found` with the index and the n-gram of each anchor, in order.
    ///
    /// A word is an anchor if it is strong, or if neither of the next two is. So one of any three
    /// words in a row is an anchor, and a word's n-gram alone decides whether it is one.
    #[inline]
    pub fn for_each_anchor(&self, mut found: impl FnMut(usize, Gram)) {
        // A mask's last two words are only looked ahead to.
        const STEP: usize = 62;
        for first in (0..self.len()).step_by(STEP) {
            let strong = self.strong_mask(first..self.len().min(first + 64));
            let mut anchors = to_anchor_mask(strong) & ((1 << STEP) - 1);
            while anchors != 0 {
                let index = first + anchors.trailing_zeros() as usize;
                let Some(gram) = self.gram(index.min(self.len())) else { return };
                found(index, gram);
                anchors &= anchors - 1;
            }
        }
    }

    /// The first anchor in `words`.
    pub fn find_anchor(&self, words: std::ops::Range<usize>) -> Option<usize> {
        let anchors =
            to_anchor_mask(self.strong_mask(words.start..self.len().min(words.start + 5)));
        Some(words.start + anchors.trailing_zeros() as usize)
            .filter(|anchor| words.contains(anchor))
    }

    /// One bit for each of at most 64 `words`, set if the word is strong.
    fn strong_mask(&self, words: std::ops::Range<usize>) -> u64 {
        if self.size(words.clone()) == words.len() as u32 * WORD_SIZE {
            let lengths = self.measures(words).map(|(length, _)| length);
            return lengths.rfold(0, |mask, length| 2 * mask + u64::from(length >= STRONG_LENGTH));
        }
        self.measures(words.clone()).zip(words).rev().fold(0, |mask, ((length, size), index)| {
            let is_strong = if size == WORD_SIZE {
                length >= STRONG_LENGTH
            } else {
                self.prefix(index).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56 < STRONG_SHARE
            };
            mask << 1 | u64::from(is_strong)
        })
    }
}

fn to_anchor_mask(strong: u64) -> u64 {
    strong | !(strong >> 1 | strong >> 2)
}

impl Grams {
    /// Its value for `--grams`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Bytes => "bytes",
        }
    }

    /// Calls `found` with the byte position and the value of each n-gram of `text`, in order.
    pub(crate) fn for_each(self, text: &str, mut found: impl FnMut(u32, Gram)) {
        match self {
            Self::Words => {
                let mut words = Words::default();
                let mut next = Some(0);
                while let Some(position) = next {
                    next = words.fold_piece(text, position);
                    words
                        .for_each_anchor(|index, gram| found(words.span(index).start as u32, gram));
                    // The last few words wait for the next piece to complete their n-grams.
                    let last_done = (0..words.len()).rfind(|&index| words.gram(index).is_some());
                    words.forget(last_done.map_or(0, |index| index + 1));
                }
            }
            Self::Bytes => {
                for (position, bytes) in text.as_bytes().array_windows().enumerate() {
                    found(position as u32, Gram::from_le_bytes(*bytes));
                }
            }
        }
    }

    /// The n-gram at the start of `rest`, which begins at a position that `for_each` gave.
    ///
    /// `rest` may stop anywhere, even inside a character; `is_whole` says that the text ends there.
    /// In ordinary text 64 bytes are enough, but any amount of space can lie between two words.
    #[inline]
    pub(crate) fn at(self, rest: &[u8], is_whole: bool) -> Result<Gram, NeedsMoreText> {
        match self {
            Self::Bytes => rest.first_chunk().map(|&bytes| Gram::from_le_bytes(bytes)),
            Self::Words => ascii::first_gram(rest).or_else(|| first_gram(rest, is_whole)),
        }
        .ok_or(NeedsMoreText)
    }
}

/// The first n-gram of `text`, by the general rules.
fn first_gram(text: &[u8], is_whole: bool) -> Option<Gram> {
    let mut folded = [0; GRAM_BYTES + WORD_ROOM];
    let mut scanner = Scanner::new(text, 0);
    let mut length = 0;
    while length < GRAM_BYTES {
        let word = scanner.next_word(folded[length..].first_chunk_mut()?)?;
        length += if is_whole { word.length } else { word.settled };
    }
    folded.first_chunk().map(|&bytes| Gram::from_le_bytes(bytes))
}
