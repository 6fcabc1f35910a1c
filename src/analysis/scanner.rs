//! Folds one word at a time, in any script. `format-spec/folding.md` states these rules.

use super::WORD_SIZE;
use super::table::{Code, Entry, kind, traits};

/// A spaced word takes no more letters once it has this many folded bytes.
pub(super) const LONGEST_WORD: usize = 64;
/// So that three characters of a script without spaces always fit into an n-gram.
const LONGEST_UNSPACED: usize = 4;
/// The bytes that folding one word may write to.
pub(super) const WORD_ROOM: usize = LONGEST_WORD + 8;
const SOFT_HYPHEN: u32 = 0xAD;

/// One word, whose folded bytes and closing space have been written out.
pub(super) struct Scanned {
    pub start: usize,
    pub end: usize,
    /// Folded bytes, with the space.
    pub length: usize,
    /// How many of those would stay as they are if the text went on.
    pub settled: usize,
    pub size: u32,
}

/// A place in a text, with the character that stands there.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
    after: usize,
    point: u32,
    entry: Entry,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], position: usize) -> Self {
        let mut scanner = Self { text, position, after: position, point: 0, entry: Entry::END };
        scanner.advance();
        scanner
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    /// A character that is cut short ends the text. Invalid UTF-8 gives arbitrary characters.
    #[inline(always)]
    fn advance(&mut self) {
        self.position = self.after;
        let low = |byte: u8, bits: u32| u32::from(byte) & ((1 << bits) - 1);
        let (point, width) = match self.text[self.position..] {
            [a @ ..0x80, ..] => (u32::from(a), 1),
            [a @ ..0xE0, b, ..] => (low(a, 5) << 6 | low(b, 6), 2),
            [a @ ..0xF0, b, c, ..] => (low(a, 4) << 12 | low(b, 6) << 6 | low(c, 6), 3),
            [a, b, c, d, ..] => (low(a, 3) << 18 | low(b, 6) << 12 | low(c, 6) << 6 | low(d, 6), 4),
            _ => {
                (self.point, self.entry) = (0, Entry::END);
                return;
            }
        };
        (self.point, self.entry) = (point, Entry::of(point));
        self.after += width;
    }

    #[inline(always)]
    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while is_skipped(self.entry.kind()) {
            self.advance();
        }
    }

    /// Folds the next word into `out`.
    #[inline(always)]
    pub fn next_word(&mut self, out: &mut [u8; WORD_ROOM]) -> Option<Scanned> {
        self.skip_while(|kind| kind < kind::LETTER);
        match self.entry.kind() {
            kind::LETTER | kind::DIGIT => {
                let start = self.position;
                let (word, seen) = self.spaced_word(out, Entry::code);
                let deciding = traits::TWO_FACED | traits::NOT_GREEK | traits::ONLY_GREEK;
                if seen & deciding == traits::TWO_FACED | traits::NOT_GREEK {
                    refold_as_latin(self.text, start, out);
                }
                Some(word)
            }
            kind::HAN => Some(self.unspaced_word(out, WORD_SIZE / 2)),
            kind::UNSPACED => Some(self.unspaced_word(out, WORD_SIZE / 3)),
            _ => None,
        }
    }

    /// Also returns the traits of all the word's letters.
    #[inline(always)]
    fn spaced_word(
        &mut self,
        out: &mut [u8; WORD_ROOM],
        code_of: impl Fn(Entry, u32) -> Code,
    ) -> (Scanned, u8) {
        let (start, mut end) = (self.position, self.position);
        let (mut length, mut seen, mut last) = (0, 0, kind::DIGIT);
        loop {
            while matches!(self.entry.kind(), kind::LETTER | kind::DIGIT) && length < LONGEST_WORD {
                let code = code_of(self.entry, self.point);
                out[length..length + 8].copy_from_slice(&code.bytes.to_le_bytes());
                length += code.length;
                (seen, last, end) = (seen | self.entry.traits(), self.entry.kind(), self.after);
                self.advance();
            }
            match self.entry.kind() {
                kind::ACCENT | kind::SIGN => {
                    end = self.after;
                    self.advance();
                }
                kind::HYPHEN | kind::INVISIBLE if self.passes_joint(last) => {}
                _ => break,
            }
        }
        out[length] = b' ';
        let settled = match self.entry.kind() {
            kind::END if seen & traits::TWO_FACED != 0 => 0,
            kind::END => length,
            _ => length + 1,
        };
        (Scanned { start, end, length: length + 1, settled, size: WORD_SIZE }, seen)
    }

    /// Moves past a hyphen or an invisible character, and says whether the word may go on.
    #[inline(always)]
    fn passes_joint(&mut self, last: u8) -> bool {
        let (is_hyphen, is_soft) = (self.entry.kind() == kind::HYPHEN, self.point == SOFT_HYPHEN);
        self.advance();
        if is_hyphen {
            self.skip_while(|kind| matches!(kind, kind::SPACE | kind::INVISIBLE));
        } else if is_soft && matches!(self.point, 0x0A..=0x0D) {
            self.skip_while(|kind| kind == kind::SPACE);
        } else {
            return true;
        }
        last == kind::LETTER && self.entry.kind() == kind::LETTER
    }

    #[inline(always)]
    fn unspaced_word(&mut self, out: &mut [u8; WORD_ROOM], size: u32) -> Scanned {
        let (start, mut length) = (self.position, 0);
        let mut end;
        loop {
            if self.entry.kind() != kind::ACCENT {
                let code = self.entry.code(self.point);
                out[length..length + 8].copy_from_slice(&code.bytes.to_le_bytes());
                length = (length + code.length).min(LONGEST_UNSPACED);
            }
            end = self.after;
            self.advance();
            // A line may be broken anywhere, even between a letter and its sign.
            self.skip_while(|kind| matches!(kind, kind::SPACE | kind::INVISIBLE));
            if !matches!(self.entry.kind(), kind::SIGN | kind::ACCENT) {
                break;
            }
        }
        out[length] = b' ';
        let settled = length + usize::from(self.entry.kind() != kind::END);
        Scanned { start, end, length: length + 1, settled, size }
    }
}

#[cold]
fn refold_as_latin(text: &[u8], start: usize, out: &mut [u8; WORD_ROOM]) {
    Scanner::new(text, start).spaced_word(out, Entry::code_in_latin_word);
}
