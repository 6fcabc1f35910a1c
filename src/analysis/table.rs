//! What each character folds to, from the frozen table that `format-spec/folding.md` describes.

static TABLE: &[u8] = include_bytes!("../../format-spec/folding.bin");
const PAGE: usize = 128;
const PAGE_COUNT: usize = u32::from_le_bytes(*TABLE.first_chunk().unwrap()) as usize;
const PARTS: (&[u8], &[u8]) = TABLE.split_at(8).1.split_at(0x11_0000 / PAGE * 2);
const DIRECTORY: &[[u8; 2]] = PARTS.0.as_chunks().0;
const PAGES: &[[u8; 2]] = PARTS.1.split_at(PAGE_COUNT * PAGE * 2).0.as_chunks().0;
const ENTRIES: &[[u8; 8]] = PARTS.1.split_at(PAGE_COUNT * PAGE * 2).1.as_chunks().0;

/// The characters of one or two bytes, laid out by the compiler so that they take one read.
static SHORT_ENTRIES: [Entry; 0x800] = {
    let mut entries = [Entry::END; 0x800];
    let mut point = 0;
    while point < entries.len() {
        entries[point] = Entry::look_up(point);
        point += 1;
    }
    entries
};

/// The part that a character plays in a word.
pub(super) mod kind {
    pub const BREAK: u8 = 0;
    pub const SPACE: u8 = 1;
    pub const HYPHEN: u8 = 2;
    pub const INVISIBLE: u8 = 3;
    /// A mark that belongs to its word and adds nothing to it.
    pub const ACCENT: u8 = 4;
    /// A vowel, tone or voicing mark in a script without spaces.
    pub const SIGN: u8 = 5;
    pub const LETTER: u8 = 6;
    pub const DIGIT: u8 = 7;
    pub const HAN: u8 = 8;
    /// A letter of any other script without spaces.
    pub const UNSPACED: u8 = 9;
    /// No character: the text is over.
    pub const END: u8 = 10;
}

/// Bits that say what a letter could be taken for.
pub(super) mod traits {
    /// A small Greek letter that looks like another Latin letter than its capital does.
    pub const TWO_FACED: u8 = 1;
    pub const NOT_GREEK: u8 = 2;
    /// A Greek letter that looks Latin in neither case.
    pub const ONLY_GREEK: u8 = 4;
    pub const LATIN: u8 = 8;
    pub const CYRILLIC_OR_GREEK: u8 = 16;
    /// Has the same shape in Latin as in Cyrillic or Greek.
    pub const TWIN: u8 = 32;
    /// A Cyrillic or Greek letter that is merely like a Latin one.
    pub const SIMILAR: u8 = 64;
}

/// A character's row in the table.
#[derive(Clone, Copy)]
pub(super) struct Entry(u64);

/// Folded bytes, little-endian. What lies beyond `length` means nothing.
#[derive(Clone, Copy)]
pub(super) struct Code {
    pub bytes: u64,
    pub length: usize,
}

impl Entry {
    pub const END: Self = Self(kind::END as u64);

    /// A number that is no code point, as from invalid UTF-8, is a break.
    #[inline(always)]
    pub fn of(point: u32) -> Self {
        match SHORT_ENTRIES.get(point as usize) {
            Some(&entry) => entry,
            None => Self::look_up(point as usize),
        }
    }

    #[inline(always)]
    const fn look_up(point: usize) -> Self {
        if point / PAGE >= DIRECTORY.len() {
            return Self(kind::BREAK as u64);
        }
        let page = u16::from_le_bytes(DIRECTORY[point / PAGE]) as usize;
        let number = u16::from_le_bytes(PAGES[page * PAGE + point % PAGE]) as usize;
        Self(u64::from_le_bytes(ENTRIES[number]))
    }

    #[inline(always)]
    pub fn kind(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn traits(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The code of the letter, digit or sign `point`, whose entry this is.
    #[inline(always)]
    pub fn code(self, point: u32) -> Code {
        match usize::from((self.0 >> 16) as u8) {
            0 => computed_code(point),
            length => Code { bytes: self.0 >> 24, length },
        }
    }

    /// The code with its first byte replaced by the second face, if the letter has one.
    pub fn code_in_latin_word(self, point: u32) -> Code {
        let mut code = self.code(point);
        if self.traits() & traits::TWO_FACED != 0 {
            code.bytes = code.bytes & !0xFF | code.bytes >> (8 * code.length);
        }
        code
    }
}

/// Whether `c` is a letter or sign of a script without spaces between words.
pub fn is_unspaced_letter(c: char) -> bool {
    matches!(Entry::of(c.into()).kind(), kind::HAN | kind::UNSPACED | kind::SIGN)
}

/// Hangul syllables and the large scripts would swell the table.
#[inline(always)]
fn computed_code(point: u32) -> Code {
    if let 0xAC00..=0xD7A3 = point {
        let syllable = point - 0xAC00;
        let (lead, vowel, tail) = (syllable / 588, syllable / 28 % 21, syllable % 28);
        let bytes = 0xC0_A0_80 + (lead | vowel << 8 | tail << 16);
        return Code { bytes: bytes.into(), length: 2 + usize::from(tail != 0) };
    }
    Code { bytes: ((128 + point / 223 % 128) | (33 + point % 223) << 8).into(), length: 2 }
}
