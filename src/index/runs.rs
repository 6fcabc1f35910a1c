//! The postings of new documents, until all are known: spilled, at four bytes each.
//!
//! A run holds up to 1,024 documents' postings, cut into 1,024 parts by the top bits of the key.
//! Those bits then need no storing, which makes room for the document.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::spill::Spill;
use crate::analysis::radix;
use crate::error::Result;

pub const PART_BITS: u32 = 10;
const PARTS: usize = 1 << PART_BITS;

pub struct Runs<'a> {
    /// Each run is the bounds of its parts, then its postings, all as `u32`s.
    spill: Spill<'a>,
    /// Where each run starts in `spill`, and the number of its first document.
    runs: Vec<(u64, u32)>,
    documents: u32,
    waiting: Vec<Vec<u32>>,
    waiting_postings: usize,
    postings_per_run: usize,
}

impl<'a> Runs<'a> {
    pub fn new(spill: Spill<'a>, postings_per_run: usize) -> Self {
        Self {
            spill,
            runs: Vec::new(),
            documents: 0,
            waiting: Vec::new(),
            waiting_postings: 0,
            postings_per_run,
        }
    }

    /// Adds the next document's keys.
    pub fn push(&mut self, keys: Vec<u32>) -> Result<()> {
        self.waiting_postings += keys.len();
        self.waiting.push(keys);
        if self.waiting.len() == PARTS || self.waiting_postings >= self.postings_per_run {
            self.end_run()
        } else {
            Ok(())
        }
    }

    pub fn end_run(&mut self) -> Result<()> {
        let part = |key: u32| (key >> (32 - PART_BITS)) as usize;
        let mut next = [0u32; PARTS + 1];
        for keys in &self.waiting {
            for_each_interleaved(keys, |key| next[part(key) + 1] += 1);
        }
        for part in 0..PARTS {
            next[part + 1] += next[part];
        }
        self.runs.push((self.spill.len(), self.documents));
        self.spill.push(next.as_bytes())?;
        self.documents += self.waiting.len() as u32;
        let mut postings = vec![0u32; std::mem::take(&mut self.waiting_postings)];
        for (document, keys) in self.waiting.drain(..).enumerate() {
            for_each_interleaved(&keys, |key| {
                postings[next[part(key)] as usize] = key << PART_BITS | document as u32;
                next[part(key)] += 1;
            });
        }
        self.spill.push(postings.as_bytes())
    }

    /// The number of ended runs.
    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// Appends the postings of `keys` from all ended runs. Each key's documents ascend.
    pub fn collect(&self, keys: Range<u64>, pairs: &mut impl Extend<u64>) -> Result<()> {
        let parts = keys.start >> (32 - PART_BITS)..keys.end.div_ceil(1 << (32 - PART_BITS));
        let is_narrow = keys.end - keys.start < 1 << (32 - PART_BITS);
        for &(start, first_document) in &self.runs {
            let bounds = self.spill.read(start + 4 * parts.start..start + 4 * (parts.end + 1))?;
            let bounds = bounds.as_chunks().0;
            let bound = |index: usize| u32::from_ne_bytes(bounds[index]) as usize;
            let place = |index| start + 4 * (PARTS + 1 + bound(index)) as u64;
            let postings = self.spill.read(place(0)..place(bounds.len() - 1))?;
            for (index, part) in parts.clone().enumerate() {
                let postings =
                    &postings.as_chunks().0[bound(index) - bound(0)..bound(index + 1) - bound(0)];
                let unpacked = postings.iter().map(|&posting| {
                    let posting = u32::from_ne_bytes(posting);
                    radix::pack(
                        (part as u32) << (32 - PART_BITS) | posting >> PART_BITS,
                        first_document + posting % PARTS as u32,
                    )
                });
                if is_narrow {
                    pairs.extend(unpacked.filter(|&pair| keys.contains(&(pair >> 32))));
                } else {
                    pairs.extend(unpacked);
                }
            }
        }
        Ok(())
    }
}

/// Visits four parts of `keys` in turn. Neighbours in a sorted list update the same counter, and
/// each would wait for the one before it.
#[inline(always)]
fn for_each_interleaved(keys: &[u32], mut visit: impl FnMut(u32)) {
    const LANE_COUNT: usize = 4;
    let lane_length = keys.len() / LANE_COUNT;
    let lanes: [_; LANE_COUNT] =
        std::array::from_fn(|lane| &keys[lane * lane_length..][..lane_length]);
    for index in 0..lane_length {
        lanes.iter().for_each(|lane| visit(lane[index]));
    }
    keys[LANE_COUNT * lane_length..].iter().copied().for_each(visit);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_of_any_width_give_every_posting() {
        let mut random = fastrand::Rng::with_seed(6);
        let folder = tempfile::tempdir().unwrap();
        let mut runs = Runs::new(Spill::new(folder.path(), folder.path()), 50_000);
        let mut expected = Vec::new();
        for document in 0..3000 {
            let keys: Vec<_> =
                (0..random.u32(..document / 10 + 1)).map(|_| random.u32(..)).collect();
            expected.extend(keys.iter().map(|&key| radix::pack(key, document)));
            runs.push(keys).unwrap();
        }
        runs.end_run().unwrap();
        expected.sort();
        for range_bits in [0, 3, 10, 12] {
            let (mut pairs, width) = (Vec::new(), 1 << (32 - range_bits));
            (0..1 << range_bits).for_each(|range| {
                runs.collect(range * width..(range + 1) * width, &mut pairs).unwrap()
            });
            pairs.sort();
            assert_eq!(pairs, expected);
        }
    }
}
