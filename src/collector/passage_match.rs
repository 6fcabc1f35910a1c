//! One alignment of one source, measured in query words.

use std::ops::Range;

use super::matches::LocatedAlignment;
use super::results::Exclusion;
use crate::analysis::ranges::wide;
use crate::analysis::{WORD_SIZE, Words};

#[derive(Clone)]
pub struct PassageMatch<'a> {
    pub source_index: usize,
    /// The source's date, which breaks ties. An undated source comes last.
    pub date_key: i64,
    /// The source's id, which breaks the remaining ties.
    pub id: &'a str,
    /// Why none of it counts.
    pub excluded: Option<Exclusion>,
    pub located: &'a LocatedAlignment,
    pub words: Range<usize>,
    /// The size of its matched words.
    pub matched_size: u32,
}

impl PassageMatch<'_> {
    pub fn is_semantic(&self) -> bool {
        self.located.alignment.kind.is_semantic()
    }

    /// The ranges of matched query words, in order.
    pub fn iter_blocks(&self) -> impl Iterator<Item = Range<usize>> {
        self.located.alignment.blocks.iter().map(|block| wide(&block.query_words))
    }

    /// The parts of its blocks that lie in `range`.
    pub fn iter_blocks_within(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let blocks = &self.located.alignment.blocks;
        let first = blocks.partition_point(|block| block.query_words.end as usize <= range.start);
        let blocks = blocks[first..].iter().map(|block| wide(&block.query_words));
        blocks
            .take_while(move |block| block.start < range.end)
            .map(move |block| block.start.max(range.start)..block.end.min(range.end))
    }

    /// Increases with the matched size, and decreases with the number of blocks.
    pub fn get_quality(&self) -> i64 {
        if self.is_semantic() {
            return self.get_semantic_quality();
        }
        compute_quality(self.matched_size, self.located.alignment.blocks.len())
    }

    /// The quality of its part in `range`.
    pub fn get_quality_within(&self, words: &Words, range: Range<usize>) -> i64 {
        if self.is_semantic() {
            return self.get_semantic_quality();
        }
        let blocks = self.iter_blocks_within(range);
        blocks.map(|block| compute_quality(words.size(block), 1)).sum()
    }

    /// Increases with the score, and is below the quality of any match of shared words.
    fn get_semantic_quality(&self) -> i64 {
        i64::MIN / 2 + i64::from((self.located.alignment.score * 1000.0) as i32)
    }
}

fn compute_quality(matched_size: u32, block_count: usize) -> i64 {
    2 * i64::from(matched_size) - i64::from(WORD_SIZE) * block_count as i64
}
