//! A document's text: plain, or as FSST codes with a directory that gives random access.

use std::borrow::Cow;
use std::ops::Range;

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Result;
use super::section::Checked;
use super::symbols::{MAX_SYMBOL_BYTES, OUTPUT_PADDING, SymbolTable};
use super::training::TextEncoder;

/// Decoding can start at every multiple of this. A run has 1 to 256 bytes of codes.
const RUN_BYTES: usize = 128;
const RUNS_PER_ENTRY: usize = 32;

/// The most bytes that [`StoredText::read_short`] can be asked for.
pub const SHORT_READ_BYTES: usize = 40;
pub type ShortReadBuffer = [u8; RUN_BYTES + SHORT_READ_BYTES + OUTPUT_PADDING];

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct DirectoryEntry {
    /// The offset of the codes of its first run.
    offset: U32,
    /// For each run, the length of its codes less 1.
    lengths: [u8; RUNS_PER_ENTRY],
}

impl DirectoryEntry {
    #[inline]
    fn get_offset(&self, run: usize) -> u64 {
        // The earlier runs' lengths are summed in four 16-bit lanes, without a branch.
        const LOW_BYTES: u64 = 0x00FF_00FF_00FF_00FF;
        static MASKS: [[u8; RUNS_PER_ENTRY]; 2] = [[0xFF; _], [0; _]];
        let masks = MASKS.as_flattened()[RUNS_PER_ENTRY - run..][..RUNS_PER_ENTRY].as_chunks().0;
        let mut lanes = 0;
        for (&lengths, &mask) in self.lengths.as_chunks().0.iter().zip(masks) {
            let lengths = u64::from_le_bytes(lengths) & u64::from_le_bytes(mask);
            lanes += (lengths & LOW_BYTES) + (lengths >> 8 & LOW_BYTES);
        }
        u64::from(self.offset.get())
            + (lanes.wrapping_mul(0x0001_0001_0001_0001) >> 48)
            + run as u64
    }
}

/// Returns the directory and the codes of `text`, unless they are no shorter than it.
pub fn compress_text(encoder: &TextEncoder, text: &[u8]) -> Option<Vec<u8>> {
    /// The text that is encoded in one call, which bounds the encoder's buffers.
    const BATCH_BYTES: usize = 16 * RUNS_PER_ENTRY * RUN_BYTES;
    let directory_bytes = get_directory_bytes(text.len());
    let (mut directory, mut stored) = (Vec::new(), Vec::with_capacity(text.len()));
    stored.resize(directory_bytes, 0);
    for batch in text.chunks(BATCH_BYTES) {
        let (codes, ends) = encoder.encode_blocks(&Vec::from_iter(batch.chunks(RUN_BYTES)));
        if stored.len() + codes.len() >= text.len() {
            return None;
        }
        let mut start = 0;
        for ends in ends.chunks(RUNS_PER_ENTRY) {
            let offset = (stored.len() - directory_bytes) as u32 + start as u32;
            let mut entry = DirectoryEntry { offset: offset.into(), lengths: [0; RUNS_PER_ENTRY] };
            for (length, &end) in entry.lengths.iter_mut().zip(ends) {
                *length = (end - std::mem::replace(&mut start, end) - 1) as u8;
            }
            directory.push(entry);
        }
        stored.extend(codes);
    }
    stored[..directory_bytes].copy_from_slice(directory.as_bytes());
    (!text.is_empty()).then_some(stored)
}

fn get_directory_bytes(text_bytes: usize) -> usize {
    text_bytes.div_ceil(RUNS_PER_ENTRY * RUN_BYTES) * size_of::<DirectoryEntry>()
}

#[derive(Clone, Copy)]
pub struct StoredText<'a> {
    /// The plain text, or the directory and the codes.
    pub stored: Checked<'a>,
    /// `None` if the text is plain.
    pub table: Option<&'a SymbolTable>,
    length: usize,
}

impl<'a> StoredText<'a> {
    /// A text of `length` bytes is compressed with `table` if `stored` is shorter than that.
    pub fn new(stored: Checked<'a>, length: usize, table: &'a SymbolTable) -> Result<Self> {
        if stored.len() > length || length / MAX_SYMBOL_BYTES > stored.len() {
            return Err(stored.damage("the stored length of a text is impossible"));
        }
        Ok(Self { stored, table: (stored.len() < length).then_some(table), length })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// The stored bytes that reading `range` needs, after its directory entries.
    #[inline]
    pub fn locate(&self, range: Range<usize>) -> Result<Checked<'a>> {
        if self.table.is_none() {
            return self.stored.part(range.start as u64, range.len() as u64);
        }
        let start = self.find_run(range.start / RUN_BYTES)?;
        let end = self.find_run(range.end.div_ceil(RUN_BYTES))?;
        self.stored.part(start, end.wrapping_sub(start))
    }

    /// The bytes in `range`, which must lie within the text.
    pub fn read(&self, range: Range<usize>) -> Result<Cow<'a, [u8]>> {
        let stored = self.locate(range.clone())?;
        let Some(table) = self.table else { return stored.bytes().map(Cow::Borrowed) };
        let skipped = range.start % RUN_BYTES;
        let mut bytes = vec![0; skipped + range.len() + OUTPUT_PADDING];
        decode_into(table, stored, &mut bytes)?;
        bytes.truncate(skipped + range.len());
        bytes.drain(..skipped);
        Ok(bytes.into())
    }

    /// Like [`read`](Self::read) without an allocation, for at most [`SHORT_READ_BYTES`].
    #[inline]
    pub fn read_short<'b>(
        &self,
        range: Range<usize>,
        buffer: &'b mut ShortReadBuffer,
    ) -> Result<&'b [u8]>
    where
        'a: 'b,
    {
        let stored = self.locate(range.clone())?;
        let Some(table) = self.table else { return stored.bytes() };
        let skipped = range.start % RUN_BYTES;
        decode_into(table, stored, &mut buffer[..skipped + range.len() + OUTPUT_PADDING])?;
        Ok(&buffer[skipped..][..range.len()])
    }

    /// Checks that the runs' codes lie end to end, and that each decodes to exactly its run.
    pub fn verify_runs(&self) -> Result<()> {
        let Some(table) = self.table else { return Ok(()) };
        let mut buffer = [0; 2 * RUN_BYTES + OUTPUT_PADDING];
        let mut is_valid = self.find_run(0)? == get_directory_bytes(self.length) as u64;
        for start in (0..self.length).step_by(RUN_BYTES) {
            let run = start..self.length.min(start + RUN_BYTES);
            let codes = self.locate(run.clone())?.bytes()?;
            is_valid &= table.is_valid(codes) && table.decode(codes, &mut buffer) == run.len();
        }
        if is_valid {
            Ok(())
        } else {
            Err(self.stored.damage("a text's directory does not match its codes"))
        }
    }

    /// Starts loading the byte at `position`, or its directory entry, into the processor's cache.
    #[inline]
    pub fn prefetch(&self, position: usize) {
        self.stored.prefetch(match self.table {
            None => position,
            Some(_) => position / (RUNS_PER_ENTRY * RUN_BYTES) * size_of::<DirectoryEntry>(),
        });
    }

    /// Starts loading the codes of the byte at `position` of a compressed text.
    #[inline]
    pub fn prefetch_codes(&self, position: usize) {
        // The read that follows reports any damage.
        if let Ok(offset) = self.find_run(position / RUN_BYTES) {
            self.stored.prefetch(offset as usize);
            self.stored.prefetch(offset as usize + RUN_BYTES / 2);
        }
    }

    /// The offset in `stored` of the codes of `run`, or their end if there is no such run.
    #[inline]
    fn find_run(&self, run: usize) -> Result<u64> {
        if run * RUN_BYTES >= self.length {
            return Ok(self.stored.len() as u64);
        }
        let entry: DirectoryEntry = self.stored.record((run / RUNS_PER_ENTRY) as u64)?;
        Ok(get_directory_bytes(self.length) as u64 + entry.get_offset(run % RUNS_PER_ENTRY))
    }
}

/// Fills `output` up to its padding.
#[inline]
fn decode_into(table: &SymbolTable, codes: Checked, output: &mut [u8]) -> Result<()> {
    if table.decode(codes.bytes()?, output) + OUTPUT_PADDING < output.len() {
        return Err(codes.damage("a text's codes end before the text"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::section::file_with;

    const ALPHABETS: [&[&str]; 4] = [
        &["the ", "ferry ", "a", "n", "d", ".\r\n", "1", "é"],
        &["渡", "船", "在黎明", "，", "😀"],
        &["\0", "\0\0\0", "a\0", "\0b", "\x7f"],
        &["aaaaaaaaaaaaaaaa"],
    ];

    fn generate_text(alphabet: &[&str], length: usize, random: &mut fastrand::Rng) -> Vec<u8> {
        let symbols = std::iter::repeat_with(|| *random.choice(alphabet).unwrap());
        symbols.flat_map(str::bytes).take(length).collect()
    }

    fn train_encoder(alphabet: &[&str], random: &mut fastrand::Rng) -> TextEncoder {
        TextEncoder::train(&[&generate_text(alphabet, 5000, random)]).unwrap()
    }

    #[test]
    fn reads_any_range_of_a_compressed_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for alphabet in ALPHABETS {
            let encoder = train_encoder(alphabet, &mut random);
            let (file, section) = file_with(&encoder.table.serialize());
            let table = SymbolTable::parse(section.read(&file)).unwrap();
            for length in [2000, 4095, 4096, 4097, 65_536, 70_001] {
                let mut text = generate_text(alphabet, length, &mut random);
                // A run of escapes has the longest codes.
                text[300..600].fill(b'~');
                let (file, section) = file_with(&compress_text(&encoder, &text).unwrap());
                let stored = StoredText::new(section.read(&file), length, &table).unwrap();
                assert_eq!(stored.verify_runs(), Ok(()));
                let starts = (0..200).map(|_| random.usize(..length)).collect::<Vec<_>>();
                for start in starts.into_iter().chain([0, 127, 128, 384, length - 1, length]) {
                    for end in [start, random.usize(start..=length.min(start + 5000)), length] {
                        assert_eq!(stored.read(start..end).unwrap(), &text[start..end]);
                    }
                    let (range, mut buffer) = (start..length.min(start + SHORT_READ_BYTES), [0; _]);
                    assert_eq!(stored.read_short(range.clone(), &mut buffer), Ok(&text[range]));
                }
            }
        }
    }

    #[test]
    fn leaves_short_and_unfamiliar_texts_plain() {
        let mut random = fastrand::Rng::with_seed(2);
        let encoder = train_encoder(ALPHABETS[0], &mut random);
        for text in [&b""[..], b"the ferry ", &generate_text(ALPHABETS[1], 9000, &mut random)] {
            assert_eq!(compress_text(&encoder, text), None);
        }
    }

    #[test]
    fn a_forged_text_fails_verification_or_reads_consistently() {
        let mut random = fastrand::Rng::with_seed(3);
        let encoder = train_encoder(ALPHABETS[0], &mut random);
        let text = generate_text(ALPHABETS[0], 700, &mut random);
        let original = compress_text(&encoder, &text).unwrap();
        let mut rejected_count = 0;
        for position in 0..original.len() {
            for value in [0, 254, 255, original[position] ^ 1] {
                let mut forged = original.clone();
                forged[position] = value;
                let (file, section) = file_with(&forged);
                let stored = StoredText::new(section.read(&file), 700, &encoder.table).unwrap();
                let pieces = (0..700).step_by(100).map(|start| stored.read(start..start + 100));
                let pieces = pieces.collect::<Result<Vec<_>>>().map(|pieces| pieces.concat());
                let whole = stored.read(0..700);
                match stored.verify_runs() {
                    Ok(()) => assert_eq!(pieces.unwrap(), *whole.unwrap()),
                    Err(_) => rejected_count += 1,
                }
            }
        }
        assert!(rejected_count > original.len());
    }
}
