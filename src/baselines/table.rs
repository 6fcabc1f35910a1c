//! Word n-grams as 64-bit hashes, and a table from those to numbers.

use crate::analysis::Words;

/// The hash of some folded words.
#[inline]
pub fn hash(folded: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(folded)
}

/// The hash of the `n` words from each word on.
pub fn hashes(words: &Words, n: usize) -> impl Iterator<Item = u64> {
    (n..=words.len()).map(move |end| hash(words.folded(end - n..end)))
}

/// Sorted (hash, number) entries, with a directory by the hashes' top bits.
pub struct Table {
    entries: Vec<(u64, u32)>,
    starts: Vec<u32>,
    shift: u32,
}

impl Table {
    /// Equal entries are kept once.
    pub fn new(mut entries: Vec<(u64, u32)>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        let bits = entries.len().max(2).ilog2();
        let (mut starts, shift) = (vec![0; (1 << bits) + 1], 64 - bits);
        entries.iter().for_each(|&(hash, _)| starts[(hash >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        Self { entries, starts, shift }
    }

    /// The entries with this hash, by number.
    #[inline]
    pub fn get(&self, hash: u64) -> &[(u64, u32)] {
        let slot = (hash >> self.shift) as usize;
        let slot = &self.entries[self.starts[slot] as usize..self.starts[slot + 1] as usize];
        let rest = &slot[slot.partition_point(|entry| entry.0 < hash)..];
        &rest[..rest.partition_point(|entry| entry.0 == hash)]
    }

    /// Does [`get`](Self::get) for each hash in turn, with the memory accesses overlapped.
    pub fn get_each(&self, hashes: &[u64]) -> impl Iterator<Item = &[(u64, u32)]> {
        const AHEAD: usize = 8;
        hashes.iter().enumerate().map(move |(at, &hash)| {
            if let Some(later) = hashes.get(at..=at + 2 * AHEAD) {
                let slot = |ahead: usize| (later[ahead] >> self.shift) as usize;
                prefetch_index::prefetch_index(&self.starts, slot(2 * AHEAD));
                prefetch_index::prefetch_index(&self.entries, self.starts[slot(AHEAD)] as usize);
            }
            self.get(hash)
        })
    }
}
