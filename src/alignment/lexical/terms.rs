//! Terms: integer ids of word stems.
//!
//! The stem of a space-delimited word is its first `STEM_BYTES` bytes, which removes most suffixes.
//! In an unspaced script, the stem at a character is a hash of one word length of characters.

use super::ranges::Range;
use crate::alignment::parameters::AlignmentParameters;
use crate::analysis::{WORD_SIZE, Words};

/// An index into the query's vocabulary.
pub type Term = u32;

/// The term of every word that does not occur in the query.
pub const ABSENT: Term = 0;

/// The term of every query word outside the layer that is aligned. No target word has it.
pub const MASKED: Term = 1;

const STEM_BYTES: usize = 5;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// The distinct terms of the query.
pub struct Vocabulary {
    /// An open-addressed table from stems to terms, at most a quarter full.
    slots: Vec<Term>,
    stems: Vec<u64>,
    /// For each term, its pseudo-count plus its leave-one-out count in the query.
    counts: Vec<f32>,
    terms: Vec<Term>,
    /// The pseudo-count of a stem, indexed by its byte length minus 1.
    prior_counts: [f32; STEM_BYTES],
    /// The number of unmasked query words, plus the pseudo-count of the prior.
    word_count: f32,
}

impl Vocabulary {
    /// Words outside the sorted `ranges` are [`MASKED`].
    pub fn new(words: &Words, ranges: &[Range], parameters: &AlignmentParameters) -> Self {
        let prior_counts = parameters.get_prior_counts();
        let word_count =
            parameters.prior_word_count + ranges.iter().map(Range::len).sum::<usize>() as f32;
        let mut vocabulary = Self {
            slots: vec![ABSENT; (2 * words.len()).clamp(64, 1 << 15).next_power_of_two()],
            stems: vec![0; 2],
            counts: vec![prior_counts[0], word_count],
            prior_counts,
            word_count,
            terms: Vec::new(),
        };
        let mut terms = Vec::with_capacity(words.len());
        for range in ranges {
            terms.resize(range.start, MASKED);
            terms.extend(iter_stems(words, range.clone()).map(|stem| vocabulary.insert_stem(stem)));
        }
        terms.resize(words.len(), MASKED);
        vocabulary.terms = terms;
        vocabulary
    }

    /// One more than the greatest term.
    pub fn len(&self) -> usize {
        self.stems.len()
    }

    /// The term of each query word.
    pub fn get_terms(&self) -> &[Term] {
        &self.terms
    }

    /// The term of each word of another text.
    pub fn look_up_terms(&self, words: &Words) -> Vec<Term> {
        iter_stems(words, 0..words.len()).map(|stem| self.find_slot(stem).1).collect()
    }

    /// Estimates a term's frequency from the query and `count` occurrences in `word_count` others.
    #[inline]
    pub fn get_frequency(&self, term: Term, count: u32, word_count: u32) -> f32 {
        let total_words = self.word_count + word_count as f32;
        (self.counts[term as usize] + count as f32) / total_words
    }

    /// The slot of `stem` and its term, or an empty slot and [`ABSENT`].
    #[inline(always)]
    fn find_slot(&self, stem: u64) -> (usize, Term) {
        let mask = self.slots.len() - 1;
        let mut slot = (stem.wrapping_mul(MULTIPLIER) >> (mask as u64).leading_zeros()) as usize;
        loop {
            // One branch for both exit conditions, because a lookup's outcome is unpredictable.
            // Without `black_box`, the compiler emits two.
            let term = self.slots[slot];
            let occupied_mask = 0_u64.wrapping_sub(u64::from(term != ABSENT));
            if (self.stems[term as usize] ^ stem) & std::hint::black_box(occupied_mask) == 0 {
                return (slot, term);
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline(always)]
    fn insert_stem(&mut self, stem: u64) -> Term {
        let (slot, term) = self.find_slot(stem);
        if term != ABSENT {
            self.counts[term as usize] += 1.0;
            return term;
        }
        let term = self.len() as Term;
        self.slots[slot] = term;
        self.stems.push(stem);
        let length_index = (stem | 1).ilog2() as usize / 8;
        self.counts.push(self.prior_counts[length_index.min(STEM_BYTES - 1)]);
        if 4 * self.len() > self.slots.len() {
            self.grow_table();
        }
        term
    }

    #[cold]
    fn grow_table(&mut self) {
        self.slots = vec![ABSENT; 4 * self.slots.len()];
        for term in MASKED as usize + 1..self.len() {
            let (slot, _) = self.find_slot(self.stems[term]);
            self.slots[slot] = term as Term;
        }
    }
}

#[inline(always)]
fn iter_stems(words: &Words, range: Range) -> impl Iterator<Item = u64> {
    words.iter_prefixes(range.clone()).enumerate().map(move |(index, (prefix, size))| {
        if size >= WORD_SIZE {
            prefix & ((1 << (8 * STEM_BYTES)) - 1)
        } else {
            hash_unspaced_stem(words, range.start + index)
        }
    })
}

/// Sets the top bit, so that the hash has the prior frequency of the longest stem.
#[inline(never)]
fn hash_unspaced_stem(words: &Words, position: usize) -> u64 {
    let (mut hash, mut end) = (0, position);
    while end < words.len() && words.size(position..end) < WORD_SIZE {
        hash = mix_hash(hash, words.prefix(end));
        end += 1;
    }
    hash | 1 << 63
}

/// Adds `value` to a hash.
pub fn mix_hash(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_mul(MULTIPLIER)
}

/// The end of the shortest range from `start` with at least `size`, if there is one.
pub fn find_range_end(words: &Words, start: usize, size: u32) -> Option<usize> {
    let min_end = start + size.div_ceil(WORD_SIZE) as usize;
    (min_end..=words.len()).find(|&end| words.size(start..end) >= size)
}
