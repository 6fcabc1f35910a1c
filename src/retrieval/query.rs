//! The analyzed query, which every stage reads.

use std::borrow::Cow;
use std::ops::Range;

use crate::analysis::ranges::{get_hull, union};
use crate::analysis::reading_order::ReadingOrder;
use crate::analysis::sentences::find_sentences;
use crate::analysis::{Region, RegionKind, WORD_SIZE, Words};

/// A shorter sentence or document matches by chance too often to be evidence.
pub const MIN_SENTENCE_WORDS: u32 = 8;

/// A query of up to this many times `min_words` is also matched as a whole.
const MAX_SHORT_QUERY_RATIO: u32 = 2;

/// A query with the analysis that retrieval and alignment share.
pub struct AnalyzedQuery<'a> {
    /// The text in reading order. All byte positions in the query refer to it.
    pub text: Cow<'a, str>,
    /// Maps positions in `text` to the document's own order.
    pub order: ReadingOrder,
    /// The words of `text`.
    pub words: Words,
    /// The words that do not follow their predecessor in the document's own order.
    pub breaks: Vec<usize>,
    /// An exact match of this many words is always found.
    pub min_words: u32,
    /// Whether it is so short that a match of most of its words is significant.
    pub is_short: bool,
    /// The sorted, disjoint ranges of words that give no score.
    pub excluded: Vec<Range<usize>>,
    /// Whether `excluded` words are not searched at all, so that none of their matches is shown.
    pub skips_excluded: bool,
    /// With `skips_excluded`, the ascending words whose n-grams an earlier query searched in vain.
    pub exhausted_words: Vec<u32>,
    /// The regions of a target that give no score.
    pub excluded_kinds: Vec<RegionKind>,
    /// The sentences that can be part of a mosaic, in order.
    pub sentences: Vec<Range<usize>>,
}

impl<'a> AnalyzedQuery<'a> {
    /// A query with no exclusions, for which `min_words` is a hard minimum.
    pub fn new(text: &'a str, regions: &[Region], min_words: u32) -> Self {
        let (order, text) = ReadingOrder::apply(text, regions, 0);
        let words = Words::new(&text);
        let (excluded, excluded_kinds, sentences) = Default::default();
        Self {
            breaks: order.iter_breaks().map(|byte| words.at(byte)).collect(),
            skips_excluded: false,
            exhausted_words: Vec::new(),
            text,
            order,
            words,
            min_words,
            is_short: false,
            excluded,
            excluded_kinds,
            sentences,
        }
    }

    /// Enables the matches below `min_words`: mosaics, and a short query as a whole.
    pub fn allow_short_matches(&mut self) {
        self.is_short = self.get_size() <= MAX_SHORT_QUERY_RATIO * self.min_words * WORD_SIZE;
        let mut sentences =
            find_sentences(&self.text, &self.words, MIN_SENTENCE_WORDS..self.min_words);
        sentences.retain(|sentence| !self.overlaps_excluded(sentence));
        self.sentences = sentences;
    }

    /// Leaves the excluded words out of the search, and the ranges of words `skipped` too.
    pub fn restrict_search(&mut self, skipped: &[Range<usize>], exhausted_words: &[u32]) {
        self.exhausted_words = exhausted_words.to_vec();
        self.excluded = union([&self.excluded, skipped].concat());
        self.skips_excluded = true;
    }

    /// The [`Words::size`] of the shortest passage, which for a short query is most of it.
    pub fn get_min_passage_size(&self) -> u32 {
        let min_size = self.min_words * WORD_SIZE;
        if self.is_short { min_size.min(self.get_size() * 3 / 4) } else { min_size }
    }

    /// The [`Words::size`] of all its words.
    pub fn get_size(&self) -> u32 {
        self.words.size(0..self.words.len())
    }

    /// The words that overlap `bytes`.
    pub fn find_words(&self, bytes: Range<usize>) -> Range<usize> {
        let (first, last) = (self.words.at(bytes.start), self.words.at(bytes.end));
        let is_last_cut = last < self.words.len() && self.words.span(last).start < bytes.end;
        first..(last + usize::from(is_last_cut)).max(first)
    }

    /// The words from the first to the last that overlap `bytes` of the document's own text.
    pub fn find_original_words(&self, bytes: Range<usize>) -> Range<usize> {
        let parts = self.order.iter_reordered(bytes);
        self.find_words(parts.reduce(|a, b| get_hull(&a, &b)).unwrap_or_default())
    }

    /// Whether any of `words` is excluded.
    pub fn overlaps_excluded(&self, words: &Range<usize>) -> bool {
        let next = self.excluded.partition_point(|range| range.end <= words.start);
        self.excluded.get(next).is_some_and(|range| range.start < words.end)
    }

    /// The sentence whose first anchor starts at the byte `position`, and that anchor's word.
    pub fn find_seeded_sentence(&self, position: usize) -> Option<(&Range<usize>, usize)> {
        let word = self.words.at(position);
        let sentence = self.sentences.get(self.sentences.partition_point(|it| it.end <= word))?;
        let anchor = self.words.find_anchor(sentence.clone())?;
        (self.words.span(anchor).start == position && !self.overlaps_excluded(sentence))
            .then_some((sentence, anchor))
    }
}
