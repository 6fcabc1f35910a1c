//! Sections: a payload, a checksum for each block of it, and a trailer.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::header::HEADER_BYTES;
use super::{Damage, Result};

/// Small, since a lookup must check a whole block for the few bytes that it wants.
pub const BLOCK_BYTES: usize = 1024;

pub type Tag = [u8; 4];
pub const DOCUMENTS: Tag = *b"DOCS";
pub const CATALOG: Tag = *b"CATL";
pub const POSTINGS: Tag = *b"POST";
pub const BITMAPS: Tag = *b"ROAR";
pub const NAMES: Tag = *b"NAME";
pub const EMBEDDINGS: Tag = *b"EMBD";
pub const MANIFEST: Tag = *b"MANI";

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Trailer {
    length: U64,
    tag: Tag,
    checksum: U32,
}

impl Trailer {
    pub fn new(tag: Tag, length: u64) -> Self {
        let mut trailer = Self { length: length.into(), tag, checksum: 0.into() };
        trailer.checksum = crc32fast::hash(&trailer.as_bytes()[..12]).into();
        trailer
    }
}

/// Where a section lies in a file, and which of its blocks have been found intact.
#[derive(Clone)]
pub struct Section {
    pub tag: Tag,
    pub payload: Range<usize>,
    pub end: usize,
    intact: Arc<Box<[AtomicU64]>>,
}

impl Section {
    /// The section whose trailer ends at byte `end` of `file`.
    pub fn ending_at(file: &[u8], end: u64) -> Result<Self> {
        let offset = end.saturating_sub(size_of::<Trailer>() as u64);
        let damage = |problem| Damage { offset, part: "section trailer", problem };
        let body = usize::try_from(end).ok().and_then(|end| file.get(HEADER_BYTES..end));
        let (before, trailer) = body
            .and_then(|body| Trailer::ref_from_suffix(body).ok())
            .ok_or(damage("out of bounds"))?;
        if Trailer::new(trailer.tag, trailer.length.get()).checksum != trailer.checksum {
            return Err(damage("wrong checksum"));
        }
        let length = trailer.length.get().min(before.len() as u64 + 1) as usize;
        let blocks = length.div_ceil(BLOCK_BYTES);
        let start = HEADER_BYTES
            + before.len().checked_sub(length + 4 * blocks).ok_or(damage("impossible length"))?;
        // Zeroed pages cost nothing until they are touched, so opening does not grow with the file.
        let intact = <[AtomicU64]>::new_box_zeroed_with_elems(blocks.div_ceil(64))
            .map_err(|_| damage("impossible length"))?;
        Ok(Self {
            tag: trailer.tag,
            payload: start..start + length,
            end: end as usize,
            intact: Arc::new(intact),
        })
    }

    /// Its bytes in the file, checksums and trailer included.
    pub fn size(&self) -> u64 {
        (self.end - self.payload.start) as u64
    }

    /// Its payload. `file` is the one that it was found in.
    pub fn read<'a>(&'a self, file: &'a [u8]) -> Checked<'a> {
        Checked { file, section: self, start: 0, length: self.payload.len() }
    }

    fn name(&self) -> &'static str {
        match self.tag {
            DOCUMENTS => "documents",
            CATALOG => "catalog",
            POSTINGS => "postings",
            BITMAPS => "bitmaps",
            NAMES => "names",
            EMBEDDINGS => "embeddings",
            MANIFEST => "manifest",
            _ => "unknown section",
        }
    }

    #[inline]
    fn is_known_intact(&self, block: usize) -> bool {
        self.intact[block / 64].load(Relaxed) >> (block % 64) & 1 == 1
    }

    /// Verifies the blocks that overlap `range` of the payload, unless they are known to be intact.
    #[inline(never)]
    fn check_range(&self, file: &[u8], range: Range<usize>) -> Result<()> {
        let blocks = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        let mut unverified = blocks.filter(|&block| !self.is_known_intact(block));
        unverified.try_for_each(|block| self.check_block(file, block))
    }

    fn check_block(&self, file: &[u8], block: usize) -> Result<()> {
        let start = self.payload.start + block * BLOCK_BYTES;
        let checksum = crc32fast::hash(&file[start..self.payload.end.min(start + BLOCK_BYTES)]);
        if file[self.payload.end + 4 * block..][..4] != checksum.to_le_bytes() {
            return Err(Damage {
                offset: start as u64,
                part: self.name(),
                problem: "a block does not match its checksum",
            });
        }
        self.intact[block / 64].fetch_or(1 << (block % 64), Relaxed);
        Ok(())
    }
}

/// A part of a payload, whose bytes can only be had through their checksums.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    file: &'a [u8],
    section: &'a Section,
    start: usize,
    length: usize,
}

impl<'a> Checked<'a> {
    pub fn len(self) -> usize {
        self.length
    }

    /// A smaller part. Nothing is read.
    #[inline]
    pub fn part(self, start: u64, length: u64) -> Result<Self> {
        if start.saturating_add(length) > self.length as u64 {
            return Err(self.damage("a reference is out of bounds"));
        }
        Ok(Self { start: self.start + start as usize, length: length as usize, ..self })
    }

    /// Cuts `length` bytes off the front.
    pub fn take(&mut self, length: u64) -> Result<Self> {
        let front = self.part(0, length)?;
        *self = self.part(length, self.length as u64 - length)?;
        Ok(front)
    }

    /// Cuts `length` bytes off the back.
    pub fn take_last(&mut self, length: u64) -> Result<Self> {
        let back = self.part((self.length as u64).saturating_sub(length), length)?;
        self.length -= back.length;
        Ok(back)
    }

    /// The item `index` of a list of `count` items that ends with their `count + 1` offsets.
    pub fn find_item(mut self, count: u32, index: u32) -> Result<Self> {
        let bounds = self.take_last((u64::from(count) + 1) * 8)?;
        let [start, end] =
            bounds.part(u64::from(index) * 8, 16)?.record::<[U64; 2]>(0)?.map(U64::get);
        self.part(start, end.wrapping_sub(start))
    }

    /// Where its bytes and their checksums lie in the file.
    pub fn get_file_ranges(self) -> [Range<usize>; 2] {
        let (payload, end) = (&self.section.payload, self.start + self.length);
        [
            payload.start + self.start..payload.start + end,
            payload.end + 4 * (self.start / BLOCK_BYTES)
                ..payload.end + 4 * end.div_ceil(BLOCK_BYTES),
        ]
    }

    #[inline(always)]
    pub fn bytes(self) -> Result<&'a [u8]> {
        // Whether a short part crosses a block boundary is unpredictable, so both ends are tested.
        let [first, last] =
            [self.start, self.start + self.length.saturating_sub(1)].map(|it| it / BLOCK_BYTES);
        if !((1..=BLOCK_BYTES).contains(&self.length)
            && self.section.is_known_intact(first) & self.section.is_known_intact(last))
        {
            self.section.check_range(self.file, self.start..self.start + self.length)?;
        }
        Ok(&self.file[self.section.payload.start + self.start..][..self.length])
    }

    pub fn text(self) -> Result<&'a str> {
        simdutf8::basic::from_utf8(self.bytes()?).map_err(|_| self.damage("text is not UTF-8"))
    }

    /// The record at `index`, with this part seen as an array of them.
    pub fn record<T: FromBytes>(self, index: u64) -> Result<T> {
        let size = size_of::<T>() as u64;
        T::read_from_bytes(self.part(index * size, size)?.bytes()?)
            .map_err(|_| self.damage("a record is cut short"))
    }

    /// Starts loading the byte at `position` into the processor's cache.
    #[inline]
    pub fn prefetch(self, position: usize) {
        prefetch_index::prefetch_index(
            self.file,
            self.section.payload.start + self.start + position,
        );
    }

    /// Starts loading its first 32 bytes, and their block and its checksum unless that is verified.
    #[inline(always)]
    pub fn prefetch_start(self) {
        const CACHE_LINE: usize = 64;
        self.prefetch(0);
        self.prefetch(CACHE_LINE / 2);
        let (block, payload) = (self.start / BLOCK_BYTES, &self.section.payload);
        if self.length > 0 && !self.section.is_known_intact(block) {
            let start = payload.start + block * BLOCK_BYTES;
            for position in (start..start + BLOCK_BYTES).step_by(CACHE_LINE) {
                prefetch_index::prefetch_index(self.file, position);
            }
            prefetch_index::prefetch_index(self.file, payload.end + 4 * block);
        }
    }

    #[cold]
    pub fn damage(self, problem: &'static str) -> Damage {
        Damage {
            offset: (self.section.payload.start + self.start) as u64,
            part: self.section.name(),
            problem,
        }
    }
}

/// Takes the checksums of a payload that arrives in pieces.
#[derive(Default)]
pub struct Checksums {
    /// The finished checksums, which the owner may take away at any time.
    pub bytes: Vec<u8>,
    pub payload_length: u64,
    block: crc32fast::Hasher,
}

impl Checksums {
    pub fn update(&mut self, mut payload: &[u8]) {
        while !payload.is_empty() {
            let room = BLOCK_BYTES - self.payload_length as usize % BLOCK_BYTES;
            let (now, later) = payload.split_at(room.min(payload.len()));
            self.block.update(now);
            self.payload_length += now.len() as u64;
            payload = later;
            if now.len() == room {
                self.end_block();
            }
        }
    }

    pub fn finish(&mut self) {
        if !self.payload_length.is_multiple_of(BLOCK_BYTES as u64) {
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        self.bytes.extend(self.block.clone().finalize().to_le_bytes());
        self.block.reset();
    }
}

/// A file that holds just `payload`, for testing the structures that lie in sections.
#[cfg(test)]
pub fn file_with(payload: &[u8]) -> (Vec<u8>, Section) {
    let mut checksums = Checksums::default();
    checksums.update(payload);
    checksums.finish();
    let trailer = Trailer::new(POSTINGS, payload.len() as u64);
    let file = [&[0; HEADER_BYTES], payload, &checksums.bytes, trailer.as_bytes()].concat();
    let section = Section::ending_at(&file, file.len() as u64).unwrap();
    (file, section)
}
