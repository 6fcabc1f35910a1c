//! A query and a target, with an inverted index of the target and term frequency estimates.

use super::excerpt::Excerpt;
use super::ranges::Range;
use super::terms::{Term, Vocabulary};
use crate::alignment::parameters::AlignmentParameters;
use crate::analysis::{WORD_SIZE, Words};

/// The query or the target, as a sequence of terms.
#[derive(Clone, Copy)]
pub struct Sequence<'a> {
    pub text: &'a str,
    pub words: &'a Words,
    /// `words`, with a size of 0 for masked words.
    pub sizes: &'a Words,
    pub terms: &'a [Term],
    pub params: &'a AlignmentParameters,
}

impl Sequence<'_> {
    /// The length of `range` in words. A character of an unspaced script is a fraction of a word.
    #[inline]
    pub fn get_length(&self, range: &Range) -> f32 {
        self.sizes.size(range.clone()) as f32 * (1.0 / WORD_SIZE as f32)
    }

    /// The length of one position in words.
    #[inline]
    pub fn get_word_length(&self, word: usize) -> f32 {
        self.get_length(&(word..word + 1))
    }

    /// The byte span of a non-empty `range` of words.
    pub fn get_span(&self, range: &Range) -> Range {
        self.words.get_range_span(range)
    }

    /// The text between `word` and the next word, or the end of the text.
    #[inline]
    pub fn get_separator(&self, word: usize) -> &str {
        let is_last = word + 1 == self.words.len();
        let end = if is_last { self.text.len() } else { self.words.span(word + 1).start };
        self.text.get(self.words.span(word).end..end).unwrap_or("")
    }
}

pub struct Pair<'a> {
    pub query: Sequence<'a>,
    pub target: Sequence<'a>,
    pub excerpt: &'a Excerpt<'a>,
    pub params: &'a AlignmentParameters,
    vocabulary: &'a Vocabulary,
    /// Target positions, sorted by term and then by position.
    positions: Vec<u32>,
    /// The start index in `positions` of each term.
    starts: Vec<u32>,
    /// The mean length of a target position in words.
    words_per_position: f32,
}

impl<'a> Pair<'a> {
    pub fn new(
        query: Sequence<'a>,
        target: Sequence<'a>,
        vocabulary: &'a Vocabulary,
        excerpt: &'a Excerpt<'a>,
    ) -> Self {
        let mut starts = vec![0; vocabulary.len() + 1];
        for &term in target.terms {
            starts[term as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut positions = vec![0; target.terms.len()];
        for (position, &term) in target.terms.iter().enumerate().rev() {
            starts[term as usize] -= 1;
            positions[starts[term as usize] as usize] = position as u32;
        }
        let words_per_position =
            (target.get_length(&(0..positions.len())) + 1.0) / (positions.len() + 1) as f32;
        let params = query.params;
        Self { query, target, excerpt, params, vocabulary, positions, starts, words_per_position }
    }

    /// One more than the greatest term.
    pub fn get_term_count(&self) -> usize {
        self.vocabulary.len()
    }

    /// The ascending target positions of the term of the query word `word`.
    #[inline]
    pub fn get_positions(&self, word: usize) -> &[u32] {
        let term = self.query.terms[word] as usize;
        &self.positions[self.starts[term] as usize..self.starts[term + 1] as usize]
    }

    /// The length of [`get_positions`](Self::get_positions).
    #[inline]
    pub fn count_positions(&self, word: usize) -> usize {
        self.count_occurrences(self.query.terms[word]) as usize
    }

    #[inline]
    fn count_occurrences(&self, term: Term) -> u32 {
        self.starts[term as usize + 1] - self.starts[term as usize]
    }

    /// The background frequency of a query term.
    #[inline]
    pub fn get_frequency(&self, term: Term) -> f32 {
        let count = self.count_occurrences(term).saturating_sub(1);
        self.vocabulary.get_frequency(term, count, self.positions.len() as u32)
    }

    /// The self-information of the query word `word`, in nats.
    #[inline(always)]
    pub fn get_information(&self, word: usize) -> f32 {
        -ln(self.get_frequency(self.query.terms[word]))
    }

    /// The estimated number of word pairs of the two complete texts.
    pub fn get_search_space_size(&self) -> f32 {
        let [query, target] =
            [self.query, self.target].map(|text| text.get_length(&(0..text.words.len())));
        query * target / self.excerpt.get_coverage()
    }

    /// Converts a position count to a length in words.
    pub fn to_words(&self, positions: usize) -> f32 {
        // The conversion from `u32` is branchless.
        positions as u32 as f32 * self.words_per_position
    }

    /// Converts a length in words to a position count.
    pub fn to_positions(&self, words: f32) -> usize {
        (words / self.words_per_position) as usize
    }
}

/// A fast, platform-independent approximation of the natural logarithm, to two decimals.
#[inline]
pub fn ln(value: f32) -> f32 {
    const ONE: f32 = (1 << 23) as f32;
    let bits = value.to_bits();
    let fraction = (bits & 0x7F_FFFF) as f32 / ONE;
    let log2 = (bits >> 23) as f32 - 127.0 + fraction + 0.3466 * fraction * (1.0 - fraction);
    log2 * std::f32::consts::LN_2
}
