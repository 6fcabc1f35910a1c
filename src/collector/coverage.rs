//! Which match is the best one for each word of the query.

use std::ops::Range;

use super::passage_match::PassageMatch;
use crate::analysis::Words;

/// Matches are inserted best first, and are identified by their index in that order.
pub struct CoverageMap<'a> {
    words: &'a Words,
    /// The size of the shortest passage.
    min_size: u32,
    /// For each word, the match that it is attributed to.
    owners: Vec<Option<u32>>,
    /// For each word, whether its owner matches it.
    is_matched: Vec<bool>,
}

/// How a match compares with the owners of its words. Sizes are those of [`Words::size`].
#[derive(Default)]
struct Comparison {
    /// The size of its matched words that have no owner.
    unowned_size: u32,
    /// Over the owned words, the size that it matches minus the size that the owners match.
    total_gain: i64,
    /// The maximum of that difference over any range of words, and the range.
    max_gain: (i64, Range<usize>),
}

impl<'a> CoverageMap<'a> {
    pub fn new(words: &'a Words, min_size: u32) -> Self {
        let (owners, is_matched) = (vec![None; words.len()], vec![false; words.len()]);
        Self { words, min_size, owners, is_matched }
    }

    /// Attributes to `passage` the words that it matches best, and returns whether there are any.
    pub fn insert(&mut self, index: u32, passage: &PassageMatch) -> bool {
        let Comparison { unowned_size, total_gain, max_gain } = self.compare(passage);
        // An excluded source never displaces a counted one, which is inserted earlier.
        let displaced = match passage.excluded {
            // Nor does a semantic match, whose blocks are whole sentences.
            None if passage.is_semantic() => 0..0,
            None if total_gain > 0 => passage.words.clone(),
            None if max_gain.0 >= self.min_size.into() => max_gain.1,
            _ => 0..0,
        };
        if displaced.is_empty() && !self.is_significant(unowned_size, passage) {
            return false;
        }
        self.owners[displaced.clone()].fill(None);
        self.is_matched[displaced].fill(false);
        for word in passage.iter_blocks().flatten() {
            self.is_matched[word] |= self.owners[word].is_none();
        }
        for owner in &mut self.owners[passage.words.clone()] {
            owner.get_or_insert(index);
        }
        true
    }

    /// Whether later matches have left `passage` enough of its words to be listed.
    pub fn is_still_primary(&self, index: u32, passage: &PassageMatch) -> bool {
        let words = passage.iter_blocks().flatten();
        let owned = words.filter(|&word| self.owners[word] == Some(index));
        self.is_significant(owned.map(|word| self.words.size(word..word + 1)).sum(), passage)
    }

    /// The owners of `words`, each with the size of a run of words that it owns.
    pub fn iter_owners(&self, words: Range<usize>) -> impl Iterator<Item = (usize, u32)> {
        let mut end = words.start;
        self.owners[words].chunk_by(|a, b| a == b).filter_map(move |run| {
            end += run.len();
            Some((run[0]? as usize, self.words.size(end - run.len()..end)))
        })
    }

    /// Whether `size` is that of a passage, or most of the matched size of `passage`.
    pub fn is_significant(&self, size: u32, passage: &PassageMatch) -> bool {
        size >= self.min_size || 2 * size > passage.matched_size
    }

    fn compare(&self, passage: &PassageMatch) -> Comparison {
        let mut comparison = Comparison::default();
        let (mut gain, mut gain_start) = (0, passage.words.start);
        let mut blocks = passage.iter_blocks().peekable();
        for word in passage.words.clone() {
            while blocks.next_if(|block| block.end <= word).is_some() {}
            let is_matched = blocks.peek().is_some_and(|block| block.start <= word);
            if is_matched == self.is_matched[word] {
                continue;
            }
            let size = self.words.size(word..word + 1);
            if self.owners[word].is_none() {
                comparison.unowned_size += size;
                continue;
            }
            let difference = if is_matched { i64::from(size) } else { -i64::from(size) };
            comparison.total_gain += difference;
            if gain <= 0 {
                (gain, gain_start) = (0, word);
            }
            gain += difference;
            if gain > comparison.max_gain.0 {
                comparison.max_gain = (gain, gain_start..word + 1);
            }
        }
        comparison
    }
}
