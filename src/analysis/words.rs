//! A text cut into folded words.

use std::ops::Range;

use super::fold::{Folder, Record, STEP_BYTES, STEP_WORDS};

/// What one spaced word adds to [`Words::size`].
///
/// Two Han characters count as one word, and so do three characters, each with its signs, of
/// another script without spaces, such as kana or Thai.
pub const WORD_SIZE: u32 = 12;

/// The words that are folded at a time, few enough to stay in the nearest cache.
const PIECE_WORDS: usize = 768;
/// Bytes after the last word, so that a prefix is always one read.
const PADDING: usize = 8;

/// The folded words of a text. In scripts without spaces, each character is one "word".
///
/// Folded bytes are a code for comparing, and no text to show. Only ASCII letters and digits stand
/// for themselves, and no word holds a zero or a space.
#[derive(Clone, Debug)]
pub struct Words {
    /// Each word's folded bytes, followed by a space, and then the padding.
    folded: Vec<u8>,
    /// A record that stands before the first word, and then one for each word.
    records: Vec<Record>,
}

impl Default for Words {
    fn default() -> Self {
        Self { folded: vec![0; PADDING], records: vec![Record::default()] }
    }
}

impl Words {
    /// Folds `text`, which is at most [`MAX_TEXT_BYTES`](super::MAX_TEXT_BYTES) long.
    pub fn new(text: &str) -> Self {
        let mut words = Self::default();
        words.folded.reserve(text.len() + 2 * STEP_BYTES);
        words.records.reserve(text.len() / 5 + 2 * STEP_WORDS);
        let mut next = Some(0);
        while let Some(position) = next {
            next = words.fold_piece(text, position);
        }
        words
    }

    /// Adds some of the words from `position` on. Returns where to go on, unless the text is over.
    pub(super) fn fold_piece(&mut self, text: &str, position: usize) -> Option<usize> {
        let (folded_count, record_count) = (self.folded.len() - PADDING, self.records.len());
        let size_so_far = self.records[record_count - 1].size_so_far;
        let room = PIECE_WORDS.min((text.len() - position) / 6);
        self.folded.resize(folded_count + 6 * room + STEP_BYTES, 0);
        self.records.resize(record_count + room + STEP_WORDS, Record::default());
        let (folded, records) = (&mut self.folded[..], &mut self.records[..]);
        let mut folder = Folder { folded, records, folded_count, record_count, size_so_far };
        let next = folder.fill(text.as_bytes(), position);
        let Folder { folded_count, record_count, .. } = folder;
        self.folded.resize(folded_count + PADDING, 0);
        self.records.truncate(record_count);
        next
    }

    /// Forgets the first `count` words.
    pub(super) fn forget(&mut self, count: usize) {
        let bytes = self.records[count].folded_end;
        self.folded.drain(..bytes as usize);
        self.records.drain(..count);
        self.records.iter_mut().for_each(|record| record.folded_end -= bytes);
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len() - 1
    }

    /// Whether the text has no words.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a word starts in the folded bytes.
    #[inline]
    fn folded_start(&self, index: usize) -> usize {
        self.records[index].folded_end as usize
    }

    /// The folded bytes of one word.
    #[inline]
    pub fn word(&self, index: usize) -> &[u8] {
        &self.folded[self.folded_start(index)..self.folded_start(index + 1) - 1]
    }

    /// The folded bytes of several words, each followed by a space.
    #[inline]
    pub fn folded(&self, words: Range<usize>) -> &[u8] {
        &self.folded[self.folded_start(words.start)..self.folded_start(words.end)]
    }

    /// The first eight folded bytes of a word, little-endian, padded with zeros.
    #[inline]
    pub fn prefix(&self, index: usize) -> u64 {
        self.read_prefix(self.folded_start(index), self.folded_start(index + 1) - 1)
    }

    /// The [`prefix`](Self::prefix) and the [`size`](Self::size) of each of `words`.
    #[inline(always)]
    pub(crate) fn iter_prefixes(&self, words: Range<usize>) -> impl Iterator<Item = (u64, u32)> {
        self.records[words.start..=words.end].windows(2).map(|records| {
            let (previous, word) = (&records[0], &records[1]);
            let prefix =
                self.read_prefix(previous.folded_end as usize, word.folded_end as usize - 1);
            (prefix, word.size_so_far - previous.size_so_far)
        })
    }

    #[inline(always)]
    fn read_prefix(&self, start: usize, end: usize) -> u64 {
        let bytes = self.folded[start..start + 8].try_into().expect("the range has 8 bytes");
        u64::from_le_bytes(bytes) & u64::MAX >> (64 - 8 * (end - start).min(8))
    }

    /// Where a word lies in the original text, in bytes.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        let record = &self.records[index + 1];
        record.start as usize..record.end as usize
    }

    /// The byte span of a non-empty `range` of words.
    #[inline]
    pub(crate) fn get_range_span(&self, range: &Range<usize>) -> Range<usize> {
        self.span(range.start).start..self.span(range.end - 1).end
    }

    /// The first word that ends after the byte `position` of the original text, or `len()`.
    pub fn at(&self, position: usize) -> usize {
        self.records[1..].partition_point(|record| record.end as usize <= position)
    }

    /// The same as [`at`](Self::at), and faster if the answer is `from` or a little more.
    #[inline]
    pub fn at_or_after(&self, from: usize, position: usize) -> usize {
        const NEAR: usize = 8;
        let is_before = |record: &Record| record.end as usize <= position;
        let later = &self.records[from + 1..];
        match later.first_chunk::<NEAR>() {
            Some(near) if !is_before(&near[NEAR - 1]) => {
                from + near.iter().filter(|record| is_before(record)).count()
            }
            _ => {
                // An exponential search reads fewer cache lines than a binary one of all records.
                let mut end = 8 * NEAR;
                while later.get(end).is_some_and(is_before) {
                    end *= 8;
                }
                from + later[..end.min(later.len())].partition_point(is_before)
            }
        }
    }

    /// How much text these words are, at [`WORD_SIZE`] for a spaced word. Takes constant time.
    #[inline]
    pub fn size(&self, words: Range<usize>) -> u32 {
        self.records[words.end].size_so_far.saturating_sub(self.records[words.start].size_so_far)
    }

    /// The sum of the sizes of `ranges`.
    pub(crate) fn sum_sizes(&self, ranges: &[Range<usize>]) -> u32 {
        ranges.iter().map(|range| self.size(range.clone())).sum()
    }

    /// A copy in which the words in the sorted, disjoint `ranges` have a size of 0.
    pub fn without_sizes(&self, ranges: &[Range<usize>]) -> Self {
        let (mut words, mut removed_size, mut start) = (self.clone(), 0, 0);
        for range in ranges.iter().chain([&(self.len()..self.len())]) {
            let kept = &mut words.records[start + 1..=range.start];
            kept.iter_mut().for_each(|record| record.size_so_far -= removed_size);
            let size_so_far = words.records[range.start].size_so_far;
            let removed = &mut words.records[range.start + 1..=range.end];
            removed.iter_mut().for_each(|record| record.size_so_far = size_so_far);
            (removed_size, start) = (removed_size + self.size(range.clone()), range.end);
        }
        words
    }

    /// The folded length and the size of each of these words.
    #[inline]
    pub(super) fn measures(
        &self,
        words: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (u32, u32)> + ExactSizeIterator {
        self.records[words.start..=words.end].array_windows().map(|[before, word]| {
            (word.folded_end - before.folded_end - 1, word.size_so_far - before.size_so_far)
        })
    }

    /// The `BYTES` folded bytes from the start of a word on, unless the text ends too soon.
    #[inline]
    pub(super) fn bytes_from<const BYTES: usize>(&self, index: usize) -> Option<&[u8; BYTES]> {
        let start = self.folded_start(index);
        self.folded.get(start..start + BYTES + PADDING)?.first_chunk()
    }
}
