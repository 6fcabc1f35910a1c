//! Guaranteed exact matches: all those of at least `min_size`, even in repetitive text.
//!
//! A shingle is the shortest range of at least `min_size` that starts at a given word. Every query
//! shingle that occurs in the target is covered by a match.

use prefetch_index::prefetch_index;

use super::exact_match::ExactMatch;
use super::pair::Pair;
use super::ranges::{Range, widen_range};
use super::seeds::Seeds;
use super::terms::mix_hash;
use crate::analysis::PREFETCH_DISTANCE;
use crate::analysis::{WORD_SIZE, Words};

/// Maximum number of target occurrences of a shingle that are tried for the longest match.
const MAX_OCCURRENCES: usize = 8;
/// Bounds backward extension to this multiple of the forward length, which keeps the time linear.
const MAX_LOOK_BACK_RATIO: usize = 8;
const MAX_POSITIONS_PER_WORD: usize = 3;
const BASE: u64 = 0xD6E8_FEB8_6659_FD93;
const INVERSE: u64 = 0xCFEE_444D_8B59_A89B;
const _: () = assert!(BASE.wrapping_mul(INVERSE) == 1);
const NONE: u32 = u32::MAX;

/// Returns matches whose query starts and ends both ascend. Adjacent matches may overlap.
pub fn find_guaranteed_matches(pair: &Pair, seeds: &Seeds, min_size: u32) -> Vec<ExactMatch> {
    let mut found: Vec<ExactMatch> = Vec::new();
    if seeds.clusters.is_empty() {
        return found;
    }
    let table =
        ShingleTable::new(pair.target.words, &find_target_ranges(pair, seeds, min_size), min_size);
    let words = pair.query.words;
    for cluster in &seeds.clusters {
        let mut shingles = Shingles::new(words, cluster.clone(), min_size);
        while let Some((shingle, hash)) = shingles.next() {
            if found.last().is_some_and(|exact| shingle.end <= exact.get_query_range().end) {
                continue;
            }
            let positions = table.get_positions(hash);
            let matches = positions.filter_map(|target| extend_shingle(pair, &shingle, target));
            let Some(exact) = matches.max_by_key(|exact| exact.len) else { continue };
            while is_last_redundant(&found, &exact) {
                found.pop();
            }
            found.push(exact);
            let end = exact.get_query_range().end.min(cluster.end);
            let last_inside = (shingle.start..end).rfind(|&word| words.size(word..end) >= min_size);
            let next = last_inside.unwrap_or(shingle.start) + 1;
            shingles = Shingles::new(words, next..cluster.end, min_size);
        }
    }
    found
}

/// The target ranges within one shingle length of an n-gram of a seed cluster.
fn find_target_ranges(pair: &Pair, seeds: &Seeds, min_size: u32) -> Vec<Range> {
    if !seeds.is_exhaustive {
        return pair.excerpt.iter_windows().collect();
    }
    let margin = (min_size / WORD_SIZE) as usize * MAX_POSITIONS_PER_WORD;
    let mut ranges: Vec<Range> = Vec::new();
    let mut previous = 0;
    let find_word = |&offset: &u32| {
        pair.excerpt.find_word(previous, offset as usize).inspect(|&word| previous = word)
    };
    let mut words: Vec<_> = seeds.cluster_offsets.iter().filter_map(find_word).collect();
    // Only the reading order can have changed the order of the offsets.
    words.sort();
    for word in words {
        let window = pair.excerpt.find_window(word);
        let near = widen_range(&(word..word + 1), margin, &window);
        match ranges.last_mut() {
            Some(last) if near.start <= last.end && window.contains(&last.start) => {
                last.end = near.end
            }
            _ => ranges.push(near),
        }
    }
    ranges
}

/// Whether the last match is covered by its predecessor and `next`.
fn is_last_redundant(found: &[ExactMatch], next: &ExactMatch) -> bool {
    match found {
        [.., last] if next.query <= last.query => true,
        [.., previous, _] => next.query <= previous.get_query_range().end,
        _ => false,
    }
}

/// Extends `shingle` and its occurrence at `target`, or returns `None` on a hash collision.
fn extend_shingle(pair: &Pair, shingle: &Range, target: usize) -> Option<ExactMatch> {
    let (words, window) = (pair.query.words, pair.excerpt.find_window(target));
    let is_same = |&(i, j): &(usize, usize)| words.word(i) == pair.target.words.word(j);
    let forward = (shingle.start..words.len()).zip(target..window.end).take_while(is_same).count();
    if forward < shingle.len() {
        return None;
    }
    let preceding = (0..shingle.start).rev().zip((window.start..target).rev());
    let backward = preceding.take(MAX_LOOK_BACK_RATIO * forward).take_while(is_same).count();
    let exact = ExactMatch::new(shingle.start - backward, target - backward, backward + forward);
    Some(ExactMatch { is_guaranteed: true, ..exact })
}

/// A chained hash table of the first `MAX_OCCURRENCES` positions of each target shingle.
struct ShingleTable {
    /// For each slot, its last entry.
    slots: Vec<u32>,
    entries: Vec<Entry>,
}

struct Entry {
    hash: u32,
    position: u32,
    /// The previous entry in the same slot.
    previous: u32,
}

impl ShingleTable {
    fn new(words: &Words, ranges: &[Range], min_size: u32) -> Self {
        let count: usize = ranges.iter().map(Range::len).sum();
        let mut table = Self {
            slots: vec![NONE; (2 * count).next_power_of_two()],
            entries: Vec::with_capacity(count),
        };
        let shingles =
            ranges.iter().flat_map(|range| Shingles::new(words, range.clone(), min_size));
        let shingles: Vec<_> = shingles.map(|(range, hash)| (range.start as u32, hash)).collect();
        for (index, &(position, hash)) in shingles.iter().enumerate() {
            if let Some(&(_, next_hash)) = shingles.get(index + PREFETCH_DISTANCE) {
                prefetch_index(&table.slots, table.get_slot(next_hash));
            }
            if table.get_positions(hash).count() < MAX_OCCURRENCES {
                let slot = table.get_slot(hash);
                let previous =
                    std::mem::replace(&mut table.slots[slot], table.entries.len() as u32);
                table.entries.push(Entry { hash, position, previous });
            }
        }
        table
    }

    fn get_slot(&self, hash: u32) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    /// Iterates in reverse insertion order.
    #[inline]
    fn get_positions(&self, hash: u32) -> impl Iterator<Item = usize> {
        let last = self.entries.get(self.slots[self.get_slot(hash)] as usize);
        let entries =
            std::iter::successors(last, |entry| self.entries.get(entry.previous as usize));
        entries.filter(move |entry| entry.hash == hash).map(|entry| entry.position as usize)
    }
}

/// Each shingle in a range of words, with a rolling hash of it.
struct Shingles<'a> {
    words: &'a Words,
    current: Range,
    end: usize,
    min_size: u32,
    /// The current words' hashes as the digits of a number in base `BASE`.
    sum: u64,
    /// `BASE` to the power of the number of current words.
    power: u64,
}

impl<'a> Shingles<'a> {
    fn new(words: &'a Words, range: Range, min_size: u32) -> Self {
        let current = range.start..range.start;
        Self { words, current, end: range.end, min_size, sum: 0, power: 1 }
    }

    #[inline]
    fn hash_word(&self, word: usize) -> u64 {
        let bytes = self.words.word(word);
        let middle = bytes.get(8..).filter(|tail| tail.len() > 8).unwrap_or_default();
        let ends = mix_hash(
            self.words.prefix(word),
            bytes.last_chunk().map_or(0, |&b| u64::from_le_bytes(b)),
        );
        let hash = middle.iter().fold(ends, |hash, &byte| mix_hash(hash, byte.into()));
        mix_hash(hash, bytes.len() as u64)
    }
}

impl Iterator for Shingles<'_> {
    type Item = (Range, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.words.size(self.current.clone()) < self.min_size {
            if self.current.end == self.end {
                return None;
            }
            self.sum = self.sum.wrapping_mul(BASE).wrapping_add(self.hash_word(self.current.end));
            self.power = self.power.wrapping_mul(BASE);
            self.current.end += 1;
        }
        let shingle = (self.current.clone(), (self.sum >> 32) as u32);
        self.power = self.power.wrapping_mul(INVERSE);
        self.sum =
            self.sum.wrapping_sub(self.hash_word(self.current.start).wrapping_mul(self.power));
        self.current.start += 1;
        Some(shingle)
    }
}
