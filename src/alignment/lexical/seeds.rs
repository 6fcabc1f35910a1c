//! Seeds: the query occurrences of the seed hits, in query order.

use super::ranges::{Range, union};
use crate::alignment::merge::SeedHits;
use crate::analysis::radix;
use crate::analysis::{GRAM_BYTES, WORD_SIZE, Words};
use crate::format::bits;

/// An n-gram with more target occurrences is paired k-th with k-th, not all with all.
const MAX_OCCURRENCES: usize = 4;

/// An n-gram with more pairs of a query and a target occurrence is usually a term of both texts.
const MAX_OCCURRENCE_PAIRS: usize = 8;

/// Neighbouring anchors are at most this far apart.
const MAX_ANCHOR_GAP: u32 = 3 * WORD_SIZE;

/// An exact match below this size may contain no complete n-gram.
const MIN_SEEDED_SIZE: u32 = 12 * WORD_SIZE;

/// One query occurrence of a shared n-gram.
#[derive(Clone)]
pub struct Seed<'a> {
    pub word: usize,
    /// The index of the n-gram in [`SeedHits`].
    pub gram: u32,
    /// The byte offsets of all its target occurrences.
    offsets: &'a [u32],
    /// The number of earlier query occurrences of the n-gram.
    rank: u32,
    /// Whether the n-gram has more than `MAX_OCCURRENCE_PAIRS` pairs of occurrences.
    pub is_repetitive: bool,
}

impl Seed<'_> {
    /// The target byte offsets that this seed is paired with.
    pub fn get_target_offsets(&self) -> &[u32] {
        if self.offsets.len() <= MAX_OCCURRENCES {
            return self.offsets;
        }
        std::slice::from_ref(&self.offsets[self.rank as usize % self.offsets.len()])
    }
}

pub struct Seeds<'a> {
    pub sorted: Vec<Seed<'a>>,
    /// Query ranges whose seeds are dense enough to contain a guaranteed exact match.
    pub clusters: Vec<Range>,
    /// The ascending target byte offsets of the n-grams of the clusters.
    pub cluster_offsets: Vec<u32>,
    /// Whether every guaranteed exact match contains a seed.
    pub is_exhaustive: bool,
    pub gram_count: usize,
}

impl<'a> Seeds<'a> {
    /// No seeds, and one cluster that spans the query.
    pub fn new_unseeded(words: &Words) -> Self {
        let clusters = std::iter::once(0..words.len()).collect();
        Self {
            sorted: Vec::new(),
            clusters,
            cluster_offsets: Vec::new(),
            is_exhaustive: false,
            gram_count: 0,
        }
    }

    /// Ignores offsets past the end of a text, which a corrupt index can produce.
    pub fn new(words: &Words, seed_hits: &'a SeedHits, target_bytes: usize, min_size: u32) -> Self {
        // The seeds without their words, and each one's byte packed with its index among them.
        let mut unsorted = Vec::with_capacity(seed_hits.iter().len());
        let mut by_byte = Vec::with_capacity(seed_hits.iter().len());
        for (gram, hit) in seed_hits.iter().enumerate() {
            if hit.target_positions.iter().all(|&offset| (offset as usize) < target_bytes) {
                let pair_count =
                    hit.query_positions.len().saturating_mul(hit.target_positions.len());
                let is_repetitive = pair_count > MAX_OCCURRENCE_PAIRS;
                for (rank, &byte) in (0..).zip(hit.query_positions) {
                    by_byte.push(radix::pack(byte, unsorted.len() as u32));
                    let (gram, offsets) = (gram as u32, hit.target_positions);
                    unsorted.push(Seed { word: 0, gram, offsets, rank, is_repetitive });
                }
            }
        }
        let last_byte = by_byte.iter().max().map_or(0, |&pair| radix::key(pair));
        radix::sort(&mut by_byte, bits::width(last_byte.into()));
        let mut word = 0;
        let seed = |pair: u64| {
            word = words.at_or_after(word, radix::key(pair) as usize);
            Seed { word, ..unsorted[radix::value(pair) as usize] }
        };
        let mut sorted: Vec<_> = by_byte.into_iter().map(seed).collect();
        sorted.truncate(sorted.partition_point(|seed| seed.word < words.len()));
        let mut seeds =
            Self { sorted, gram_count: seed_hits.iter().len(), ..Self::new_unseeded(words) };
        if min_size >= MIN_SEEDED_SIZE {
            seeds.clusters = find_clusters(words, &seeds.sorted, min_size);
            seeds.is_exhaustive = true;
        }
        seeds
    }

    /// The seeds of one layer: the clusters that `is_relevant` accepts, and the other seeds that lie
    /// in the sorted `ranges`.
    pub fn select_layer(&self, ranges: &[Range], is_relevant: impl Fn(&Range) -> bool) -> Self {
        let clusters: Vec<_> = self.clusters.iter().filter(|it| is_relevant(it)).cloned().collect();
        let kept = union(ranges.iter().chain(&clusters).cloned().collect());
        let sorted = kept.iter().flat_map(|range| self.get_seeds_in(range)).cloned().collect();
        let mut seeds = Self { sorted, clusters, cluster_offsets: Vec::new(), ..*self };
        if self.is_exhaustive {
            seeds.cluster_offsets = seeds.collect_cluster_offsets();
        }
        seeds
    }

    fn collect_cluster_offsets(&self) -> Vec<u32> {
        let mut is_seen = vec![false; self.gram_count];
        let seeds = self.clusters.iter().flat_map(|cluster| self.get_seeds_in(cluster));
        let distinct =
            seeds.filter(|seed| !std::mem::replace(&mut is_seen[seed.gram as usize], true));
        let mut offsets = Vec::new();
        distinct.for_each(|seed| offsets.extend(seed.offsets));
        // A copy in target order leaves the offsets nearly sorted.
        offsets.sort();
        offsets
    }

    /// The seeds outside all clusters, in query order.
    pub fn iter_unclustered(&self) -> impl Iterator<Item = &Seed<'a>> {
        let starts = std::iter::once(0).chain(self.clusters.iter().map(|cluster| cluster.end));
        let ends = self.clusters.iter().map(|cluster| cluster.start).chain([usize::MAX]);
        starts.zip(ends).flat_map(|(start, end)| self.get_seeds_in(&(start..end)))
    }

    /// The seeds in a range of words.
    pub fn get_seeds_in(&self, range: &Range) -> &[Seed<'a>] {
        let count_before = |word| self.sorted.partition_point(|seed| seed.word < word);
        &self.sorted[count_before(range.start)..count_before(range.end)]
    }
}

/// In an exact match every anchor is a seed, up to the first whose n-gram crosses the match's end.
fn find_clusters(words: &Words, seeds: &[Seed], min_size: u32) -> Vec<Range> {
    let is_near = |from: usize, to: usize| words.size(from..to) <= MAX_ANCHOR_GAP;
    let get_range = |cluster: &[Seed]| {
        let (first, last) = (cluster[0].word, cluster[cluster.len() - 1].word);
        let start = (0..first).rev().take_while(|&start| is_near(start, first)).last();
        let next =
            (last..words.len()).take_while(|&next| is_near(last, next)).last().unwrap_or(last);
        let end = (next..words.len()).find(|&end| words.folded(next..end).len() >= GRAM_BYTES);
        start.unwrap_or(first)..end.unwrap_or(words.len())
    };
    let clusters = seeds.chunk_by(|a, b| is_near(a.word, b.word)).map(get_range);
    union(clusters.filter(|cluster| words.size(cluster.clone()) >= min_size).collect())
}
