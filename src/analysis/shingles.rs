//! Shingles: hashes of consecutive words.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::Words;
use super::ranges::{invert_ranges, union};

/// The length of the shingles that identify a passage.
pub const SHINGLE_WORDS: usize = 5;

/// A repeat continues across this many changed words.
const MAX_REPEAT_GAP: usize = 6;

/// The first word and the hash of each sequence of `length` words within `range`.
pub fn iter_shingles(
    words: &Words,
    range: Range<usize>,
    length: usize,
) -> impl Iterator<Item = (usize, u64)> {
    (range.start..(range.end + 1).saturating_sub(length))
        .map(move |word| (word, xxh3_64(words.folded(word..word + length))))
}

/// The ranges of at least `min_size` outside `originals` that repeat one of them, each with the
/// index of that original.
pub fn find_repeats(
    words: &Words,
    originals: &[Range<usize>],
    min_size: u32,
) -> Vec<(Range<usize>, usize)> {
    let mut gaps = invert_ranges(&union(originals.to_vec()), words.len());
    gaps.retain(|gap| words.size(gap.clone()) >= min_size);
    if gaps.is_empty() || originals.is_empty() {
        return Vec::new();
    }
    let mut owners = foldhash::HashMap::default();
    for (index, original) in originals.iter().enumerate() {
        for (_, hash) in iter_shingles(words, original.clone(), SHINGLE_WORDS) {
            owners.entry(hash).or_insert(index);
        }
    }
    let mut repeats: Vec<(Range<usize>, usize)> = Vec::new();
    for (word, hash) in gaps.into_iter().flat_map(|gap| iter_shingles(words, gap, SHINGLE_WORDS)) {
        let Some(&index) = owners.get(&hash) else { continue };
        match repeats.last_mut() {
            Some((range, owner)) if *owner == index && word <= range.end + MAX_REPEAT_GAP => {
                range.end = word + SHINGLE_WORDS;
            }
            _ => repeats.push((word..word + SHINGLE_WORDS, index)),
        }
    }
    repeats.retain(|(range, _)| words.size(range.clone()) >= min_size);
    repeats
}
