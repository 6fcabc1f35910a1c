//! A query's n-grams, both in text order and sorted by key.

use std::collections::HashSet;

use prefetch_index::prefetch_index;

use crate::analysis::{GramArray, Grams, Words, key};
use crate::analysis::{PREFETCH_DISTANCE, radix};

/// More anchors than a guaranteed match can contain, in any script.
const REPEAT_ANCHOR_COUNT: usize = 96;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub word: u32,
    /// An index into [`QueryNgrams::keys`].
    pub key: u32,
    position: u32,
    /// Whether another anchor has its key.
    is_repeated: bool,
}

pub struct QueryNgrams<'a> {
    pub words: &'a Words,
    pub anchors: Vec<Anchor>,
    /// The distinct keys, ascending.
    pub keys: Vec<u32>,
    pub array: GramArray<'a>,
    /// Where each key's run starts in `array`, and one entry more for the end.
    run_bounds: Vec<u32>,
}

impl<'a> QueryNgrams<'a> {
    /// Anchors are word starts for either kind of `grams`, so that scores are comparable.
    pub fn new(text: &'a str, words: &'a Words, grams: Grams) -> Self {
        let (mut anchors, mut pairs) =
            (Vec::with_capacity(words.len()), Vec::with_capacity(words.len()));
        words.for_each_anchor(|word, folded| {
            let position = words.span(word).start;
            let gram = match grams {
                Grams::Words => Ok(folded),
                Grams::Bytes => grams.at(&text.as_bytes()[position..], true),
            };
            if let Ok(gram) = gram {
                pairs.push(radix::pack(key(gram), anchors.len() as u32));
                anchors.push(Anchor {
                    word: word as u32,
                    key: 0,
                    position: position as u32,
                    is_repeated: false,
                });
            }
        });
        radix::sort(&mut pairs, 32);
        let (mut keys, mut run_bounds) =
            (Vec::with_capacity(pairs.len()), Vec::with_capacity(pairs.len() + 1));
        for index in 0..pairs.len() {
            if let Some(&later) = pairs.get(index + PREFETCH_DISTANCE) {
                prefetch_index(&anchors, radix::value(later) as usize);
            }
            let key = radix::key(pairs[index]);
            let anchor = &mut anchors[radix::value(pairs[index]) as usize];
            let is_first = keys.last() != Some(&key);
            if is_first {
                keys.push(key);
                run_bounds.push(index as u32);
            }
            anchor.key = keys.len() as u32 - 1;
            anchor.is_repeated =
                !is_first || pairs.get(index + 1).is_some_and(|&next| radix::key(next) == key);
            pairs[index] = radix::pack(key, anchor.position);
        }
        run_bounds.push(pairs.len() as u32);
        Self { words, anchors, keys, array: GramArray::from_sorted(text, grams, pairs), run_bounds }
    }

    /// The part of the sorted array that has one of [`keys`](Self::keys).
    pub fn get_run(&self, key: u32) -> &[u64] {
        &self.array.pairs()
            [self.run_bounds[key as usize] as usize..self.run_bounds[key as usize + 1] as usize]
    }

    /// Sorts and deduplicates indexes into [`keys`](Self::keys).
    pub fn sort_keys(&self, keys: impl Iterator<Item = u32>) -> Vec<u32> {
        /// A bit set is faster than sorting when at least one key in this many is given.
        const BIT_SET_RATIO: usize = 256;
        let mut all = Vec::new();
        // Faster than `collect` on chained and flattened iterators.
        keys.for_each(|key| all.push(key));
        if all.len() < self.keys.len() / BIT_SET_RATIO {
            all.sort_unstable();
            all.dedup();
            return all;
        }
        let mut bits = vec![0_u64; self.keys.len().div_ceil(64)];
        all.drain(..).for_each(|key| bits[key as usize / 64] |= 1 << (key % 64));
        for (first, mut word) in (0..).step_by(64).zip(bits) {
            while word != 0 {
                all.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        all
    }

    /// For each anchor, whether it lies inside a long repeat of earlier text.
    ///
    /// The other anchors contain every distinct sequence of [`REPEAT_ANCHOR_COUNT`] anchors, so skipping repeats
    /// loses no candidate and bounds the cost of repetitive text.
    pub fn find_repeats(&self) -> Vec<bool> {
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        let removal_factor = BASE.wrapping_pow(REPEAT_ANCHOR_COUNT as u32);
        let (mut seen, mut repeats) = (HashSet::new(), vec![true; self.anchors.len()]);
        let (mut hash, mut repeated, mut next) = (0u64, 0, 0);
        for (index, anchor) in self.anchors.iter().enumerate() {
            let removed = index
                .checked_sub(REPEAT_ANCHOR_COUNT)
                .map_or(0, |removed| self.anchors[removed].key);
            hash = hash
                .wrapping_mul(BASE)
                .wrapping_add(anchor.key.into())
                .wrapping_sub(removal_factor.wrapping_mul(removed.into()));
            repeated = if anchor.is_repeated { repeated + 1 } else { 0 };
            if repeated < REPEAT_ANCHOR_COUNT || seen.insert(hash) {
                repeats[next.max((index + 1).saturating_sub(REPEAT_ANCHOR_COUNT))..=index]
                    .fill(false);
                next = index + 1;
            }
        }
        repeats
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn sorts_sparse_and_dense_keys() {
        let mut random = fastrand::Rng::with_seed(1);
        let text: String = (0..5000).map(|word| format!("word{word} ")).collect();
        let words = Words::new(&text);
        let ngrams = QueryNgrams::new(&text, &words, Grams::Words);
        for count in [0, 7, 100, 9000] {
            let keys: Vec<_> = (0..count).map(|_| random.u32(..ngrams.keys.len() as u32)).collect();
            let sorted = ngrams.sort_keys(keys.iter().chain(&keys).copied());
            assert!(sorted.into_iter().eq(BTreeSet::from_iter(keys)));
        }
    }
}
