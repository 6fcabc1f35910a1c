//! Folds plain ASCII with vector instructions, and says where the general rules are needed.

use wide::u8x16;

use super::{GRAM_BYTES, Gram};

/// The bytes that are classified at once.
pub(super) const BLOCK: usize = 64;
const LANES: usize = 16;

/// One bit for each byte of a stretch of text that starts outside a word or at its first letter.
pub(super) struct Masks {
    /// ASCII letters and digits.
    pub in_word: u64,
    /// What only the general rules can fold: other bytes than ASCII, and a hyphen after a word.
    pub special: u64,
}

#[inline(always)]
fn between(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let rank = bytes - u8x16::splat(first);
    rank.min(u8x16::splat(last - first)).simd_eq(rank)
}

#[inline(always)]
fn in_word(bytes: u8x16) -> u8x16 {
    between(bytes | u8x16::splat(0x20), b'a', b'z') | between(bytes, b'0', b'9')
}

impl Masks {
    #[inline(always)]
    pub fn of<const BYTES: usize>(text: &[u8; BYTES]) -> Self {
        let (mut words, mut hyphens, mut high) = (0, 0, 0);
        for (index, &lanes) in text.as_chunks::<LANES>().0.iter().enumerate() {
            let bytes = u8x16::from_array(lanes);
            let bits = |mask: u8x16| u64::from(mask.to_bitmask()) << (index * LANES);
            words |= bits(in_word(bytes));
            hyphens |= bits(bytes.simd_eq(u8x16::splat(b'-')));
            high |= bits(bytes);
        }
        Self { in_word: words, special: high | hyphens & words << 1 }
    }
}

/// Lowers the case of letters and keeps digits. Other bytes become anything.
#[inline(always)]
pub(super) fn lower(bytes: [u8; LANES]) -> [u8; LANES] {
    (u8x16::from_array(bytes) | u8x16::splat(0x20)).to_array()
}

/// The n-gram at the start of `text`, if `text` starts with a word and enough of it is plain.
#[inline(always)]
pub(super) fn first_gram(text: &[u8]) -> Option<Gram> {
    let text = text.first_chunk::<{ 2 * GRAM_BYTES }>()?;
    let masks = Masks::of(text);
    if masks.special as u16 != 0 {
        return None;
    }
    let read = |at: usize| Some(Gram::from_le_bytes(*text.get(at..)?.first_chunk()?));
    // Each word keeps the byte after it, which becomes its space. The gaps that remain are closed.
    let mut kept = masks.in_word | masks.in_word << 1;
    let (mut gram, mut skipped) = (read(0)?, 0);
    while kept as u16 != u16::MAX {
        let filled = kept.trailing_ones();
        let gap = (kept >> filled).trailing_zeros();
        skipped += gap as usize;
        let done = (1 << (8 * filled)) - 1;
        gram = gram & done | read(skipped)? & !done;
        kept = kept >> gap | ((1 << filled) - 1);
    }
    let bytes = u8x16::from_array(gram.to_le_bytes());
    let is_plain = masks.special.trailing_zeros() as usize >= skipped + GRAM_BYTES;
    is_plain.then(|| Gram::from_le_bytes(lower((bytes & in_word(bytes)).to_array())))
}
