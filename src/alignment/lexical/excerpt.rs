//! The search windows of a target, in reading order, concatenated and normalized as one text.

use std::borrow::Cow;

use super::ranges::Range;
use crate::alignment::types::TargetText;
use crate::analysis::ranges::narrow;
use crate::analysis::reading_order::ReadingOrder;
use crate::analysis::{RegionKind, Words};
use crate::error::Result;

/// Separates the last word of a window from the first word of the next.
const SEPARATOR: &str = " .\n\n";

struct Window {
    /// Its byte range in the target.
    target: Range,
    /// Its start offset in the excerpt.
    start: usize,
    words: Range,
    order: ReadingOrder,
}

pub struct Excerpt<'a> {
    text: Cow<'a, str>,
    words: Words,
    windows: Vec<Window>,
    target_bytes: usize,
    /// The ascending words that do not follow their predecessor in the target's own order.
    pub breaks: Vec<usize>,
    /// The sorted ranges of words in excluded regions, each with its region's kind.
    pub excluded: Vec<(Range, RegionKind)>,
}

impl<'a> Excerpt<'a> {
    /// `ranges` is a non-empty, sorted list of disjoint byte ranges.
    pub fn new(
        target: &'a dyn TargetText,
        ranges: &[Range],
        excluded_kinds: &[RegionKind],
    ) -> Result<Self> {
        let (mut text, regions) = (Cow::Borrowed(""), target.get_regions()?);
        let mut windows = Vec::with_capacity(ranges.len());
        for range in ranges {
            let (first, window_text) = target.get_window(range.clone())?;
            let length = window_text.len();
            let (order, reordered) = match ReadingOrder::apply(&window_text, &regions, first) {
                (order, Cow::Owned(reordered)) => (order, Cow::Owned(reordered)),
                (order, Cow::Borrowed(_)) => (order, window_text),
            };
            if windows.is_empty() {
                text = reordered;
            } else {
                text.to_mut().extend([SEPARATOR, &reordered]);
            }
            let start = text.len() - length;
            windows.push(Window { target: first..first + length, start, words: 0..0, order });
        }
        let words = Words::new(&text);
        let mut end = words.len();
        for window in windows.iter_mut().rev() {
            window.words = words.at(window.start)..end;
            end = window.words.start;
        }
        let (mut breaks, mut excluded) = (Vec::new(), Vec::new());
        for window in &windows {
            let find_word = |byte: usize| words.at(window.start + byte);
            breaks.extend(window.order.iter_breaks().map(find_word));
            let Range { start, end } = window.target;
            let overlapping =
                regions[regions.partition_point(|it| it.end as usize <= start)..].iter();
            for region in overlapping
                .take_while(|it| (it.start as usize) < end)
                .filter(|it| excluded_kinds.contains(&it.kind))
            {
                let bytes = (region.start as usize).saturating_sub(start)
                    ..end.min(region.end as usize) - start;
                let parts = window.order.iter_reordered(bytes);
                excluded.extend(
                    parts.map(|part| (find_word(part.start)..find_word(part.end), region.kind)),
                );
            }
        }
        excluded.retain(|(range, _)| !range.is_empty());
        excluded.sort_unstable_by_key(|(range, _)| range.start);
        Ok(Self { text, words, windows, target_bytes: target.get_byte_count(), breaks, excluded })
    }

    pub fn get_text(&self) -> &str {
        &self.text
    }

    pub fn get_words(&self) -> &Words {
        &self.words
    }

    /// The fraction of the target that the excerpt contains.
    pub fn get_coverage(&self) -> f32 {
        (self.text.len() + 1) as f32 / (self.target_bytes + 1) as f32
    }

    /// The word range of each window.
    pub fn iter_windows(&self) -> impl Iterator<Item = Range> {
        self.windows.iter().map(|window| window.words.clone())
    }

    /// The word range of the window that contains `word`. No alignment crosses a window boundary.
    pub fn find_window(&self, word: usize) -> Range {
        self.find_last_window(|window| window.words.start <= word).words.clone()
    }

    /// The word at the target byte `offset`, if the excerpt has it. `from` is the word at some
    /// earlier offset, or 0.
    pub fn find_word(&self, from: usize, offset: usize) -> Option<usize> {
        let window = self.find_last_window(|window| window.target.start <= offset);
        let byte = window.target.contains(&offset).then(|| offset - window.target.start)?;
        let word = match window.order.is_identity() {
            true => self.words.at_or_after(from, window.start + byte),
            false => self
                .words
                .at(window.start + window.order.iter_reordered(byte..byte + 1).next()?.start),
        };
        window.words.contains(&word).then_some(word)
    }

    /// The kind of the excluded region that contains `word`.
    pub fn find_excluded_kind(&self, word: usize) -> Option<RegionKind> {
        let (range, kind) =
            self.excluded.get(self.excluded.partition_point(|it| it.0.end <= word))?;
        (range.start <= word).then_some(*kind)
    }

    /// Maps a byte range within one window to target offsets. `to_original` undoes the reordering.
    pub fn to_target_span(
        &self,
        bytes: Range,
        to_original: fn(&ReadingOrder, Range) -> Range,
    ) -> std::ops::Range<u32> {
        let window = self.find_last_window(|window| window.start <= bytes.start);
        let [start, end] =
            [bytes.start, bytes.end].map(|it| (it - window.start).min(window.target.len()));
        let original = to_original(&window.order, start..end);
        narrow(window.target.start + original.start..window.target.start + original.end)
    }

    fn find_last_window(&self, is_before: impl Fn(&Window) -> bool) -> &Window {
        &self.windows[self.windows.partition_point(is_before).saturating_sub(1)]
    }
}
