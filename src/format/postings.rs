//! For each key, the documents that hold it: a few inline in a table, many in a roaring bitmap.
//!
//! A key with a bitmap has the number of documents as its first value. Its further values are
//! the digits of the bitmap's offset, so that no second table has to be searched.

use std::collections::BTreeMap;
use std::ops::Range;

use roaring::RoaringBitmap;
use zerocopy::little_endian::U32;

use super::section::Checked;
use super::table::{Shape, Table, TableWriter};
use super::{Result, bits};
use crate::analysis::radix;

/// Up to here, table entries are no larger than a bitmap with its header, and quicker to read.
const MOST_INLINE: usize = 64;

const OFFSET_BITS: u32 = 48;

/// The key under which a document's id stands in the names, and its whole text in the postings.
pub fn key_of(string: &str) -> u32 {
    crc32fast::hash(string.as_bytes())
}

/// The sorted postings of a range of keys, with the bitmaps made. Ranges are made in parallel.
pub struct PostingRange {
    inline: Vec<u64>,
    /// Each bitmap with its key, and how many inline pairs come before it.
    bitmaps: Vec<(usize, u32, Vec<u8>)>,
}

/// Gathers the postings of a range of keys. Each key's documents must arrive in ascending order.
///
/// Long lists move into bitmaps as they grow, so text that all documents share takes little heap.
pub struct Gatherer {
    pairs: Vec<u64>,
    long_lists: BTreeMap<u32, RoaringBitmap>,
    most_pairs: usize,
    key_bits: u32,
}

impl Extend<u64> for Gatherer {
    #[inline]
    fn extend<Pairs: IntoIterator<Item = u64>>(&mut self, pairs: Pairs) {
        self.pairs.extend(pairs);
        if self.pairs.len() > self.most_pairs {
            self.move_long_lists();
            self.most_pairs = self.most_pairs.max(self.pairs.len() * 3 / 2);
        }
    }
}

impl Gatherer {
    /// For about `expected` pairs, whose keys differ only in the low `key_bits`.
    pub fn new(expected: usize, key_bits: u32) -> Self {
        Self {
            pairs: Vec::with_capacity(expected + expected / 8),
            long_lists: BTreeMap::new(),
            most_pairs: (expected * 3 / 2).max(16 * MOST_INLINE),
            key_bits,
        }
    }

    pub fn finish(mut self) -> PostingRange {
        if !self.long_lists.is_empty() {
            self.pairs.retain(|&pair| {
                let list = self.long_lists.get_mut(&radix::key(pair));
                list.map(|list| append(list, &[pair])).is_none()
            });
        }
        self.move_long_lists();
        let before = |key| self.pairs.partition_point(|&pair| radix::key(pair) < key);
        let bitmaps =
            self.long_lists.into_iter().map(|(key, list)| (before(key), key, serialise(&list)));
        PostingRange { bitmaps: bitmaps.collect(), inline: self.pairs }
    }

    /// Leaves the pairs sorted.
    #[inline(never)]
    fn move_long_lists(&mut self) {
        let pairs = &mut self.pairs;
        radix::sort(pairs, self.key_bits);
        let (mut kept, mut start, mut probe) = (0, 0, 0);
        // A run that is too long to stay inline covers two neighbouring probes.
        const STRIDE: usize = MOST_INLINE / 2;
        while probe + STRIDE < pairs.len() {
            let key = radix::key(pairs[probe]);
            if key != radix::key(pairs[probe + STRIDE]) {
                probe += STRIDE;
                continue;
            }
            let same = |pair: &&u64| radix::key(**pair) == key;
            let run = probe - pairs[start..probe].iter().rev().take_while(same).count()
                ..probe + pairs[probe..].iter().take_while(same).count();
            if run.len() > MOST_INLINE {
                append(self.long_lists.entry(key).or_default(), &pairs[run.clone()]);
                pairs.copy_within(start..run.start, kept);
                kept += run.start - start;
                start = run.end;
            }
            probe = run.end;
        }
        pairs.drain(kept..start);
    }
}

fn append(list: &mut RoaringBitmap, pairs: &[u64]) {
    for &pair in pairs {
        // Only a damaged index that is being merged can name a document twice; once is enough.
        list.try_push(radix::value(pair)).ok();
    }
}

fn serialise(bitmap: &RoaringBitmap) -> Vec<u8> {
    let mut bytes = (bitmap.serialized_size() as u32).to_le_bytes().to_vec();
    bitmap.serialize_into(&mut bytes).expect("writing to memory cannot fail");
    bytes
}

pub struct PostingsWriter {
    pub table: TableWriter,
    /// The finished bitmaps, which the owner may take away at any time.
    pub bitmaps: Vec<u8>,
    bitmap_bytes: u64,
    documents: u32,
    value_bits: u32,
}

impl PostingsWriter {
    pub fn new(postings: u64, documents: u32) -> Self {
        let shape = Shape::whole_keys(postings, documents);
        Self {
            table: TableWriter::new(shape),
            bitmaps: Vec::new(),
            bitmap_bytes: 0,
            documents,
            value_bits: shape.value_bits,
        }
    }

    pub fn push(&mut self, range: PostingRange) {
        let mut written = 0;
        for (before, key, bitmap) in range.bitmaps {
            self.table.extend(&range.inline[written..before]);
            written = before;
            self.table.extend(&[radix::pack(key, self.documents)]);
            for shift in (0..OFFSET_BITS).step_by(self.value_bits as usize) {
                let digit = self.bitmap_bytes >> shift & bits::mask(self.value_bits);
                self.table.extend(&[radix::pack(key, digit as u32)]);
            }
            self.bitmap_bytes += bitmap.len() as u64;
            self.bitmaps.extend(bitmap);
        }
        self.table.extend(&range.inline[written..]);
    }
}

#[derive(Clone, Copy)]
pub struct Postings<'a> {
    table: Table<'a>,
    bitmaps: Checked<'a>,
    documents: u32,
}

impl<'a> Postings<'a> {
    pub fn new(
        table: Checked<'a>,
        bitmaps: Checked<'a>,
        postings: u64,
        documents: u32,
    ) -> Result<Self> {
        Ok(Self {
            table: Table::new(table, Shape::whole_keys(postings, documents))?,
            bitmaps,
            documents,
        })
    }

    /// For each key in turn, appends its documents to `documents` and their end to `ends`.
    ///
    /// Given `unread`, a bitmap is only counted: the key's index and its count go there.
    pub fn get_each(
        &self,
        keys: &[u32],
        documents: &mut Vec<u32>,
        ends: &mut Vec<usize>,
        unread: Option<&mut Vec<(usize, u32)>>,
    ) -> Result<()> {
        let (first_end, mut offsets) = (ends.len(), Vec::new());
        self.table.get_each(keys, documents, |documents, start| {
            // Whether a key has values is unpredictable, so it is tested last.
            let first = documents.get(start.min(documents.len().wrapping_sub(1)));
            if first == Some(&self.documents) && start < documents.len() {
                let offset = self.decode_offset(documents.drain(start..).skip(1));
                if unread.is_some() {
                    offsets.push((ends.len() - first_end, offset));
                } else {
                    self.read_bitmap(offset)?.iter().for_each(|document| documents.push(document));
                }
            }
            ends.push(documents.len());
            Ok(())
        })?;
        // A separate loop lets the reads of the bitmaps' headers overlap.
        if let Some(unread) = unread {
            for (key, offset) in offsets {
                unread.push((key, cardinality(self.locate_bitmap(offset)?)?));
            }
        }
        Ok(())
    }

    /// Calls `found` with each key in `keys` and each of its documents, in order.
    pub fn scan(&self, keys: Range<u64>, mut found: impl FnMut(u32, u32)) -> Result<()> {
        let mut pairs = Vec::new();
        self.table.scan(keys, &mut pairs)?;
        let mut rest = &pairs[..];
        while let Some((&pair, later)) = rest.split_first() {
            let key = radix::key(pair);
            rest = later;
            if radix::value(pair) == self.documents {
                let digits;
                (digits, rest) = later
                    .split_at(later.iter().take_while(|&&pair| radix::key(pair) == key).count());
                let offset = self.decode_offset(digits.iter().map(|&pair| radix::value(pair)));
                self.read_bitmap(offset)?.iter().for_each(|document| found(key, document));
            } else {
                found(key, radix::value(pair));
            }
        }
        Ok(())
    }

    fn decode_offset(&self, digits: impl DoubleEndedIterator<Item = u32>) -> u64 {
        digits.rfold(0, |offset, digit| offset << self.table.shape.value_bits | u64::from(digit))
    }

    fn locate_bitmap(&self, offset: u64) -> Result<Checked<'a>> {
        let length: U32 = self.bitmaps.part(offset, 4)?.record(0)?;
        self.bitmaps.part(offset + 4, length.get().into())
    }

    fn read_bitmap(&self, offset: u64) -> Result<RoaringBitmap> {
        let bytes = self.locate_bitmap(offset)?;
        let bitmap = RoaringBitmap::deserialize_from(bytes.bytes()?).ok();
        bitmap
            .filter(|bitmap| bitmap.max() < Some(self.documents))
            .ok_or_else(|| bytes.damage("a bitmap is invalid"))
    }
}

/// The number of a bitmap's documents, from its header: after the cookie come the number of
/// containers, and for each its key and its size less one.
fn cardinality(bitmap: Checked) -> Result<u32> {
    let containers = bitmap.record::<U32>(1)?.get();
    let headers = bitmap.part(8, 4 * u64::from(containers))?.bytes()?.as_chunks().0;
    let size = |&[_, _, low, high]: &[u8; 4]| u32::from(u16::from_le_bytes([low, high])) + 1;
    Ok(headers.iter().map(size).fold(0, u32::saturating_add))
}

#[cfg(test)]
mod tests {
    use super::super::section::file_with;
    use super::*;

    #[test]
    fn lists_of_every_length_come_back() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut lists: Vec<_> =
            (1..200).chain([5000]).map(|length| (random.u32(..), length)).collect();
        lists.sort();
        let pairs: Vec<_> = lists
            .iter()
            .flat_map(|&(key, length)| (0..length).map(move |at| radix::pack(key, at)))
            .collect();
        // By document, as they arrive, and far more than expected.
        let (mut arriving, mut gatherer) = (pairs.clone(), Gatherer::new(100, 32));
        arriving.sort_by_key(|&pair| radix::value(pair));
        arriving.chunks(50).for_each(|chunk| gatherer.extend(chunk.iter().copied()));
        let range = gatherer.finish();
        assert_eq!(range.bitmaps.len(), 200 - MOST_INLINE);
        let mut writer = PostingsWriter::new(pairs.len() as u64, 5000);
        writer.push(range);
        writer.table.finish();
        let (table_file, table) =
            file_with(&[writer.table.groups.bytes, writer.table.directory.bytes].concat());
        let (bitmap_file, bitmaps) = file_with(&writer.bitmaps);
        let postings = Postings::new(
            table.read(&table_file),
            bitmaps.read(&bitmap_file),
            pairs.len() as u64,
            5000,
        )
        .unwrap();

        let mut scanned = Vec::new();
        postings
            .scan(0..1 << 32, |key, document| scanned.push(radix::pack(key, document)))
            .unwrap();
        assert_eq!(scanned, pairs);
        let keys: Vec<_> = lists.iter().map(|&(key, _)| key).collect();
        let (mut documents, mut ends) = (Vec::new(), Vec::new());
        postings.get_each(&keys, &mut documents, &mut ends, None).unwrap();
        assert!(documents.into_iter().eq(pairs.into_iter().map(radix::value)));
        assert_eq!(ends[1] - ends[0], lists[1].1 as usize);

        let mut unread = Vec::new();
        postings.get_each(&keys, &mut Vec::new(), &mut ends, Some(&mut unread)).unwrap();
        let lengths = lists.iter().map(|&(_, length)| length).enumerate();
        assert!(lengths.filter(|&(_, length)| length as usize > MOST_INLINE).eq(unread));
    }
}
