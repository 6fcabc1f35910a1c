//! The encoplot merge: the n-grams that two sorted arrays share.
//!
//! Arrays are merged by key; equal keys are then verified on all 16 bytes. A memory-mapped array is
//! not copied, and its ranges without a query key are skipped.

use std::ops::Range;

use crate::analysis::radix;
use crate::analysis::ranges::wide;
use crate::analysis::{Gram, GramArray};
use crate::error::{Error, Result};
use crate::index::StoredDocument;

/// Keys looked up before their n-grams are read, so that memory accesses overlap.
const KEY_BATCH_SIZE: usize = 64;

/// From this ratio of their lengths, it is faster to look the target's keys up in the query.
const MIN_LOOKUP_RATIO: usize = 16;

/// One n-gram that occurs in both the query and the target.
#[derive(Clone, Copy, Debug)]
pub struct SeedHit<'a> {
    /// Its byte offsets in the query, ascending.
    pub query_positions: &'a [u32],
    /// Its byte offsets in the target, ascending.
    pub target_positions: &'a [u32],
}

impl<'a> SeedHit<'a> {
    /// Pairs the k-th query occurrence with the k-th target occurrence.
    fn iter_points(self) -> impl Iterator<Item = (u32, u32)> + 'a {
        self.query_positions.iter().copied().zip(self.target_positions.iter().copied())
    }
}

/// The n-grams that a query and a target share, each with all its positions in both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeedHits {
    query_positions: Vec<u32>,
    target_positions: Vec<u32>,
    groups: Vec<(Range<u32>, Range<u32>)>,
}

impl SeedHits {
    /// Each distinct n-gram, in the order of the arrays.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = SeedHit<'_>> {
        self.groups.iter().map(move |(query, target)| SeedHit {
            query_positions: &self.query_positions[wide(query)],
            target_positions: &self.target_positions[wide(target)],
        })
    }

    /// The paper's encoplot, as (query, target) byte offsets.
    pub fn iter_points(&self) -> impl Iterator<Item = (u32, u32)> {
        self.iter().flat_map(SeedHit::iter_points)
    }

    /// Verifies a `group` of equal query keys against the `target` positions that may have the key.
    fn add_hits(
        &mut self,
        array: &GramArray,
        group: &[u64],
        target: impl Iterator<Item = u32> + Clone,
        get_target_gram: impl Fn(u32) -> Result<Gram>,
    ) -> Result<()> {
        array.split_run(group).try_for_each(|(gram, group)| {
            let (query_start, target_start) =
                (self.query_positions.len() as u32, self.target_positions.len() as u32);
            for position in target.clone() {
                if get_target_gram(position)? == gram {
                    self.target_positions.push(position);
                }
            }
            if self.target_positions.len() as u32 > target_start {
                self.query_positions.extend(group.iter().map(|&pair| radix::value(pair)));
                self.groups.push((
                    query_start..self.query_positions.len() as u32,
                    target_start..self.target_positions.len() as u32,
                ));
            }
            Ok(())
        })
    }
}

/// Merges two arrays in memory.
pub fn merge(query: &GramArray, target: &GramArray) -> Result<SeedHits> {
    let mut seed_hits = SeedHits::default();
    let (left, right) = (query.pairs(), target.pairs());
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        let (a, b) = (radix::key(left[i]), radix::key(right[j]));
        if a == b {
            query.prefetch_after(i);
            target.prefetch_after(j);
            let count_equal =
                |pairs: &[u64]| pairs.iter().take_while(|&&pair| radix::key(pair) == a).count();
            let (i_end, j_end) = (i + count_equal(&left[i..]), j + count_equal(&right[j..]));
            let positions = right[j..j_end].iter().map(|&pair| radix::value(pair));
            seed_hits.add_hits(query, &left[i..i_end], positions, |position| {
                Ok(target.gram_at(position))
            })?;
            (i, j) = (i_end, j_end);
        } else {
            // Branchless, because the comparison is unpredictable.
            i += usize::from(a < b);
            j += usize::from(a > b);
        }
    }
    Ok(seed_hits)
}

/// The complete merge with a stored document. `merge_by_query` computes it from the query's keys,
/// and is not called if the target is so much shorter that its keys are faster to look up.
pub(crate) fn merge_complete(
    query: &GramArray,
    target: &StoredDocument,
    merge_by_query: impl FnOnce() -> Result<SeedHits>,
) -> Result<SeedHits> {
    if query.text_bytes() / MIN_LOOKUP_RATIO <= target.text_bytes() {
        return merge_by_query();
    }
    // The stored keys are truncated, so the text is sorted again.
    look_up_runs(query, &GramArray::new(&target.text()?, query.get_grams()))
}

fn look_up_runs(query: &GramArray, target: &GramArray) -> Result<SeedHits> {
    let (mut seed_hits, mut rest) = (SeedHits::default(), query.pairs());
    for run in radix::runs(target.pairs()) {
        let key = radix::key(run[0]);
        rest = &rest[gallop(rest, |pair| radix::key(pair) < key)..];
        let group = &rest[..gallop(rest, |pair| radix::key(pair) == key)];
        if !group.is_empty() {
            let positions = run.iter().map(|&pair| radix::value(pair));
            seed_hits.add_hits(query, group, positions, |position| Ok(target.gram_at(position)))?;
        }
    }
    Ok(seed_hits)
}

/// The partition point of `pairs`, by exponential search from the start.
fn gallop(pairs: &[u64], predicate: impl Fn(u64) -> bool) -> usize {
    let (mut start, mut step) = (0, 1);
    while pairs.get(start + step - 1).is_some_and(|&pair| predicate(pair)) {
        (start, step) = (start + step, 4 * step);
    }
    start + pairs[start..pairs.len().min(start + step)].partition_point(|&pair| predicate(pair))
}

/// Merges `key_groups`, groups of equal keys of `query` in array order, with a mapped array.
pub(crate) fn merge_stored<'a>(
    query: &GramArray,
    key_groups: impl IntoIterator<Item = &'a [u64]>,
    target: &StoredDocument,
) -> Result<SeedHits> {
    let (mut seed_hits, mut key_groups) = (SeedHits::default(), key_groups.into_iter());
    let target = target.open_grams(key_groups.size_hint().1.unwrap_or(0))?;
    let (mut chunk, mut keys, mut positions, mut bounds) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    loop {
        chunk.splice(.., key_groups.by_ref().take(KEY_BATCH_SIZE));
        if chunk.is_empty() {
            return Ok(seed_hits);
        }
        keys.splice(.., chunk.iter().map(|group| radix::key(group[0])));
        positions.clear();
        bounds.splice(.., [0]);
        target.positions_near(&keys, &mut positions, &mut bounds)?;
        for (group, &[start, end]) in
            chunk.iter().zip(bounds.array_windows()).filter(|(_, [start, end])| start < end)
        {
            let candidates = positions[start..end].iter().copied();
            seed_hits.add_hits(query, group, candidates, |position| target.gram_at(position))?;
        }
    }
}

/// The encoplot of two byte strings, as the paper defines and orders it: for each 16-gram that
/// both have, its k-th offset in `a` with its k-th offset in `b`.
///
/// Each string is at most [`MAX_TEXT_BYTES`](crate::MAX_TEXT_BYTES) long.
pub fn encoplot(a: &[u8], b: &[u8]) -> Result<Vec<(u32, u32)>> {
    Error::check_length("a file for encoplot", a.len().max(b.len()))?;
    let (query, target) = rayon::join(|| GramArray::of_bytes(a), || GramArray::of_bytes(b));
    let seed_hits = merge(&query, &target)?;
    let mut grams: Vec<_> =
        seed_hits.iter().map(|gram| (query.gram_at(gram.query_positions[0]), gram)).collect();
    grams.sort_unstable_by_key(|&(value, _)| value);
    Ok(grams.iter().flat_map(|(_, gram)| gram.iter_points()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Grams;

    #[test]
    fn lookups_equal_the_linear_merge() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let vocabulary =
                &["alpha ", "beta ", "gamma ", "delta. ", "語 "][..random.usize(1..=5)];
            let texts = [3000, 60].map(|max_count| {
                let count = random.usize(..max_count);
                String::from_iter((0..count).map(|_| *random.choice(vocabulary).unwrap()))
            });
            let grams = if random.bool() { Grams::Words } else { Grams::Bytes };
            let [query, target] = texts.each_ref().map(|text| GramArray::new(text, grams));
            assert_eq!(look_up_runs(&query, &target).unwrap(), merge(&query, &target).unwrap());
        }
    }

    #[test]
    fn separates_colliding_grams_in_short_and_long_runs() {
        let text = "first collision!other collision!".repeat(20);
        for count in [4, 40] {
            let pairs = (0..count).map(|index| radix::pack(7, 16 * index));
            let array = GramArray::from_sorted(&text, Grams::Bytes, pairs.collect());
            let hits = merge(&array, &array).unwrap();
            let lengths = Vec::from_iter(hits.iter().map(|hit| hit.query_positions.len() as u32));
            assert_eq!(lengths, [count / 2; 2]);
        }
    }
}
