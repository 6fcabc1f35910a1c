//! The collection as a background: text that many documents have is no evidence against two.
//!
//! An n-gram is common if its document frequency exceeds the greatest of 10, the group threshold
//! and 1% of the collection. Without the words of groups, an alignment is evidence for a pair if:
//!
//! - it has a verbatim run of `min_words`, of which 8 words are in no common n-gram;
//! - n-grams that are not common cover three quarters of `min_words`; or
//! - common n-grams and groups explain at most a quarter of its matched words.

use std::ops::{Range, RangeInclusive};

use crate::alignment::{Alignment, AlignmentParameters, Support};
use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::{clip_ranges, invert_ranges, union, union_within, wide};
use crate::retrieval::query::{AnalyzedQuery, MIN_SENTENCE_WORDS};

/// The document frequencies of one query's n-grams, in the collection that it is crossed with.
pub struct Background<'a> {
    query: &'a AnalyzedQuery<'a>,
    parameters: &'a AlignmentParameters,
    /// For each word, the document frequency of the n-gram that starts at it, or 0.
    document_counts: &'a [u32],
    /// An n-gram in more documents is common.
    max_rare_count: u32,
}

impl<'a> Background<'a> {
    pub fn new(
        query: &'a AnalyzedQuery,
        parameters: &'a AlignmentParameters,
        document_counts: &'a [u32],
        collection_size: u64,
        group_threshold: u32,
    ) -> Self {
        // In a large collection, a fixed count would make ordinary language common.
        let scaled_count = collection_size as f32 * parameters.background_document_fraction;
        let max_rare_count =
            group_threshold.max(scaled_count.max(parameters.min_background_count) as u32);
        Self { query, parameters, document_counts, max_rare_count }
    }

    /// Whether `alignment` is evidence for its pair. `counted` are the ranges of query words that
    /// are neither excluded nor in a passage group.
    pub fn is_evidence(&self, alignment: &Alignment, counted: &[Range<usize>]) -> bool {
        let (words, min_size) = (&self.query.words, self.query.get_min_passage_size());
        let (mut matched_size, mut rare_size, mut background_size) = (0, 0, 0);
        for block in alignment.blocks.iter().map(|block| wide(&block.query_words)) {
            matched_size += words.size(block.clone());
            background_size += words.size(block.clone());
            for part in clip_ranges(counted, block) {
                let sum_covered = |counts: RangeInclusive<u32>| {
                    words.sum_sizes(&self.find_covered(part.clone(), counts))
                };
                let (part_size, rare) =
                    (words.size(part.clone()), sum_covered(1..=self.max_rare_count));
                // A common phrase and a few chance words beside it are not a run of their own.
                let uncommon_size = part_size - sum_covered(self.get_common_counts());
                if part_size >= min_size
                    && uncommon_size >= (MIN_SENTENCE_WORDS * WORD_SIZE).min(min_size)
                {
                    return true;
                }
                rare_size += rare;
                background_size -= part_size - sum_covered(1..=u32::MAX) + rare;
            }
        }
        if alignment.support == Support::Sentence {
            return rare_size > 0;
        }
        // A reworded passage has few whole n-grams, and is evidence unless the background explains it.
        rare_size as f32 >= self.parameters.min_rare_fraction * min_size as f32
            || background_size as f32
                <= self.parameters.max_background_fraction * matched_size as f32
    }

    /// The passages that common n-grams cover, but for single misspelled words.
    pub fn find_common_passages(&self) -> Vec<Range<usize>> {
        let words = &self.query.words;
        let covered = self.find_covered(0..words.len(), self.get_common_counts());
        let mut passages = union_within(covered, 1);
        passages.retain(|range| words.size(range.clone()) >= self.query.get_min_passage_size());
        passages
    }

    /// The passages among the excluded `ranges` all of whose n-grams another document has.
    pub fn find_shared_ranges(
        &self,
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Range<usize>> {
        let words = &self.query.words;
        let mut shared = Vec::new();
        for range in ranges {
            // The last n-gram of a shared passage can reach into text that is not shared.
            let unique = range.clone().filter(|&word| self.document_counts[word] == 1);
            let last_words = unique.filter_map(|word| words.find_gram_end(word..range.end));
            let breaks = union(last_words.map(|end| end - 1..end).collect());
            shared.extend(clip_ranges(&invert_ranges(&breaks, range.end), range));
        }
        shared.retain(|range| words.size(range.clone()) >= self.query.get_min_passage_size());
        shared
    }

    fn get_common_counts(&self) -> RangeInclusive<u32> {
        self.max_rare_count.saturating_add(1)..=u32::MAX
    }

    /// The words covered by those n-grams within `range` whose document frequency is in `counts`.
    fn find_covered(&self, range: Range<usize>, counts: RangeInclusive<u32>) -> Vec<Range<usize>> {
        let is_start = |&word: &usize| counts.contains(&self.document_counts[word]);
        let get_gram = |word| Some(word..self.query.words.find_gram_end(word..range.end)?);
        union(range.clone().filter(is_start).map_while(get_gram).collect())
    }
}
