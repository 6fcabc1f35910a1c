//! Folds a piece of text into buffers: plain ASCII by blocks, and the rest word by word.

use super::WORD_SIZE;
use super::ascii::{BLOCK, Masks, lower};
use super::scanner::{Scanner, WORD_ROOM};

/// A block, and what copying its last word in whole vectors may touch.
const BLOCK_ROOM: usize = BLOCK + 16;
/// The free folded bytes and records that one step of folding needs.
pub(super) const STEP_BYTES: usize = BLOCK_ROOM;
pub(super) const STEP_WORDS: usize = BLOCK / 2;

/// One word. Its folded bytes start where those of the record before it end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub start: u32,
    pub end: u32,
    /// Where the word's closing space ends in the folded bytes.
    pub folded_end: u32,
    /// The size of the text up to and with this word.
    pub size_so_far: u32,
}

/// Buffers that are being filled.
pub(super) struct Folder<'a> {
    pub folded: &'a mut [u8],
    pub records: &'a mut [Record],
    /// How much of each buffer is full.
    pub folded_count: usize,
    pub record_count: usize,
    pub size_so_far: u32,
}

impl Folder<'_> {
    /// Folds from `position`, which is in no word's middle, until the buffers are nearly full.
    /// Returns where to go on, unless the text is over.
    #[inline(always)]
    pub fn fill(&mut self, text: &[u8], mut position: usize) -> Option<usize> {
        while self.has_room() {
            let rest = &text[position..];
            let mut padded;
            let block = match rest.first_chunk() {
                Some(block) => block,
                None if rest.is_empty() => return None,
                None => {
                    padded = [b' '; BLOCK_ROOM];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            let (taken, is_stuck) = self.fold_block(block, position);
            position += taken.min(rest.len());
            if !is_stuck {
                continue;
            }
            position = self.fold_words(text, position)?;
        }
        Some(position)
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.folded_count + STEP_BYTES <= self.folded.len()
            && self.record_count + STEP_WORDS <= self.records.len()
    }

    #[inline(always)]
    fn record(&mut self, start: usize, end: usize, length: usize, size: u32) {
        self.folded_count += length;
        self.size_so_far += size;
        self.records[self.record_count] = Record {
            start: start as u32,
            end: end as u32,
            folded_end: self.folded_count as u32,
            size_so_far: self.size_so_far,
        };
        self.record_count += 1;
    }

    /// Folds the plain words that end in a block. Returns how many bytes are done with, and
    /// whether the next word needs the general rules.
    #[inline(always)]
    fn fold_block(&mut self, block: &[u8; BLOCK_ROOM], position: usize) -> (usize, bool) {
        let Masks { in_word, special } = Masks::of::<BLOCK>(block.first_chunk().expect("fits"));
        let plain = !special & special.wrapping_sub(1);
        let taken = BLOCK - (!in_word & plain).leading_zeros() as usize;
        let mut starts = in_word & !(in_word << 1);
        let mut ends = !in_word & in_word << 1 & plain;
        let output: &mut [u8; BLOCK_ROOM] =
            self.folded[self.folded_count..].first_chunk_mut().expect("there is room");
        let records: &mut [Record; STEP_WORDS] =
            self.records[self.record_count..].first_chunk_mut().expect("there is room");
        let (mut byte_count, mut word_count) = (0, 0);
        // The remainders change nothing, and spare the bounds checks.
        while ends != 0 {
            let start = starts.trailing_zeros() as usize % BLOCK;
            let end = ends.trailing_zeros() as usize;
            let (length, offset) = (end - start, byte_count % BLOCK);
            let mut copy = |done: usize| {
                let bytes = lower(*block[start + done..].first_chunk().expect("fits"));
                output[offset + done..][..16].copy_from_slice(&bytes);
            };
            copy(0);
            if length > 16 {
                std::hint::cold_path();
                (16..length).step_by(16).for_each(copy);
            }
            output[(offset + length) % BLOCK] = b' ';
            byte_count += length + 1;
            self.size_so_far += WORD_SIZE;
            records[word_count % STEP_WORDS] = Record {
                start: (position + start) as u32,
                end: (position + end) as u32,
                folded_end: (self.folded_count + byte_count) as u32,
                size_so_far: self.size_so_far,
            };
            word_count += 1;
            starts &= starts.wrapping_sub(1);
            ends &= ends - 1;
        }
        self.folded_count += byte_count;
        self.record_count += word_count;
        (taken, special != 0 || taken == 0)
    }

    /// Folds words by the general rules until plain ASCII lies ahead.
    #[inline(always)]
    fn fold_words(&mut self, text: &[u8], position: usize) -> Option<usize> {
        let mut scanner = Scanner::new(text, position);
        while self.has_room() {
            let out = self.folded[self.folded_count..].first_chunk_mut::<WORD_ROOM>();
            let word = scanner.next_word(out.expect("there is room"))?;
            self.record(word.start, word.end, word.length, word.size);
            let ahead = text[scanner.position()..].first_chunk();
            if ahead.is_some_and(|&ahead| u64::from_le_bytes(ahead) & 0x8080_8080_8080_8080 == 0) {
                break;
            }
        }
        Some(scanner.position())
    }
}
