//! Which documents are searched in parallel.
//!
//! Documents of one batch do not see each other's groups, so the batches are part of the result.
//! They depend only on the ids and the texts.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::analysis::filter_indexes;
use crate::analysis::ranges::invert_ranges;
use crate::analysis::shingles::{SHINGLE_WORDS, iter_shingles};
use crate::retrieval::query::AnalyzedQuery;

const MAX_BATCH_DOCUMENTS: usize = 512;
const MAX_BATCH_BYTES: u64 = 32 << 20;

/// A batch that has both this many documents and this many bytes keeps all cores busy.
const SUFFICIENT_DOCUMENTS: usize = 64;
const SUFFICIENT_BYTES: u64 = 1 << 20;

/// What one pair adds to the size of a batch.
pub const PAIR_BYTES: u64 = 4 << 10;

/// One shingle in this many is part of a signature.
const SAMPLING_RATIO: u64 = 4;

/// A document is postponed if this many consecutive shingles of its signature are each in
/// `MAX_SEARCHES` other documents of the batch.
const MIN_CONFLICT_SHINGLES: usize = 3;
const MAX_SEARCHES: u8 = 2;

/// Removes the next batch of at most `max_count` documents from `queue`.
pub fn take_batch(
    queue: &mut VecDeque<usize>,
    get_size: impl Fn(usize) -> u64,
    max_count: usize,
) -> Vec<usize> {
    let (mut batch, mut byte_count) = (Vec::new(), 0);
    while batch.len() < max_count.min(MAX_BATCH_DOCUMENTS)
        && byte_count < MAX_BATCH_BYTES
        && (batch.len() < SUFFICIENT_DOCUMENTS || byte_count < SUFFICIENT_BYTES)
        && let Some(document) = queue.pop_front()
    {
        byte_count += get_size(document);
        batch.push(document);
    }
    batch
}

/// The number of documents in the batch after one of `document_count` that had `pair_count` pairs.
/// It starts small, so that text which all documents have is grouped early.
pub fn get_next_count(document_count: usize, pair_count: usize) -> usize {
    let max_pair_count = (MAX_BATCH_BYTES / PAIR_BYTES) as usize;
    (document_count * max_pair_count / pair_count.max(1)).clamp(1, 2 * document_count)
}

/// The batches of all `documents`, in order.
pub fn iter_batches(
    documents: impl Iterator<Item = usize>,
    get_size: impl Fn(usize) -> u64,
) -> impl Iterator<Item = Vec<usize>> {
    let mut queue = documents.collect();
    std::iter::repeat_with(move || take_batch(&mut queue, &get_size, usize::MAX))
        .take_while(|batch| !batch.is_empty())
}

/// A sample of the shingles that `query` searches, in order.
pub fn compute_signature(query: &AnalyzedQuery) -> Vec<u64> {
    let mut hashes = Vec::with_capacity(query.words.len());
    for range in invert_ranges(&query.excluded, query.words.len()) {
        hashes.extend(iter_shingles(&query.words, range, SHINGLE_WORDS).map(|(_, hash)| hash));
    }
    let is_sampled = |index: usize| hashes[index].is_multiple_of(SAMPLING_RATIO);
    filter_indexes(0..hashes.len(), is_sampled).into_iter().map(|index| hashes[index]).collect()
}

/// Keeps the members of a new group from all aligning its passage in the same batch.
#[derive(Default)]
pub struct ConflictFilter {
    /// The shingles that postponed a document. They do so in one batch only, since a shared phrase
    /// may be too short to ever become a group.
    resolved: HashSet<u64>,
}

impl ConflictFilter {
    /// For each of a batch's `signatures`, whether its document must wait for the next batch.
    pub fn select_postponed(&mut self, signatures: &[&[u64]]) -> Vec<bool> {
        // For each shingle, the number of searched documents that have it, and the last of them.
        let mut searches = HashMap::<u64, (u8, u32)>::default();
        let counts = CountSketch::new(signatures);
        let (mut is_postponed, mut conflicts) = (Vec::new(), Vec::new());
        for (index, &signature) in (0..).zip(signatures) {
            let is_conflict = |hash: &u64| {
                counts.get_upper_bound(*hash) > MAX_SEARCHES
                    && searches.get(hash).is_some_and(|it| it.0 >= MAX_SEARCHES)
                    && !self.resolved.contains(hash)
            };
            let previous_count = conflicts.len();
            let runs = signature.split(|hash| !is_conflict(hash));
            conflicts.extend(runs.filter(|run| run.len() >= MIN_CONFLICT_SHINGLES).flatten());
            is_postponed.push(conflicts.len() > previous_count);
            if !is_postponed[index as usize] {
                for &hash in
                    signature.iter().filter(|&&it| counts.get_upper_bound(it) > MAX_SEARCHES)
                {
                    let (count, last) = searches.entry(hash).or_insert((0, u32::MAX));
                    *count =
                        count.saturating_add(u8::from(std::mem::replace(last, index) != index));
                }
            }
        }
        self.resolved.extend::<Vec<u64>>(conflicts);
        is_postponed
    }
}

/// A count-min sketch with one row. Most shingles occur once, and it keeps those out of a hash map.
struct CountSketch(Vec<u8>);

impl CountSketch {
    fn new(signatures: &[&[u64]]) -> Self {
        let hash_count: usize = signatures.iter().map(|signature| signature.len()).sum();
        let mut sketch = Self(vec![0; (4 * hash_count).next_power_of_two()]);
        for &hash in signatures.iter().copied().flatten() {
            let slot = sketch.get_slot(hash);
            sketch.0[slot] = sketch.0[slot].saturating_add(1);
        }
        sketch
    }

    /// At least the number of occurrences of `hash`, or 255.
    fn get_upper_bound(&self, hash: u64) -> u8 {
        self.0[self.get_slot(hash)]
    }

    fn get_slot(&self, hash: u64) -> usize {
        (hash / SAMPLING_RATIO) as usize & (self.0.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postpones_third_document_with_shared_passage_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut generate_hashes = |count| Vec::from_iter((0..count).map(|_| random.u64(..)));
        let passage = generate_hashes(MIN_CONFLICT_SHINGLES);
        let signatures = [&passage[..], &passage[1..], &passage, &[], &passage]
            .map(|shared| [&generate_hashes(500), shared].concat());
        let signatures = signatures.each_ref().map(Vec::as_slice);
        let mut filter = ConflictFilter::default();
        assert_eq!(filter.select_postponed(&signatures), [false, false, false, false, true]);
        assert_eq!(filter.select_postponed(&signatures), [false; 5]);
    }
}
