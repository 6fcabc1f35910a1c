//! The reading order of a text: a permutation that defers the regions that interrupt a paragraph.

use std::borrow::Cow;
use std::ops::Range;

use super::region::{Region, RegionKind};
use super::sentences::is_terminator;

/// An interruption is deferred by at least this many bytes, so that a guaranteed match fits.
const MIN_CONTINUATION_BYTES: usize = 200;
/// It is deferred to the end of the paragraph, but by no more than about this many bytes.
const MAX_CONTINUATION_BYTES: usize = 2000;

/// Consecutive bytes that keep their order.
#[derive(Clone, Copy)]
struct Piece {
    original: usize,
    reordered: usize,
    length: usize,
}

/// The default value is the identity.
#[derive(Default)]
pub struct ReadingOrder {
    /// The same pieces, sorted by their position in each text. Empty for the identity.
    by_original: Vec<Piece>,
    by_reordered: Vec<Piece>,
}

impl ReadingOrder {
    /// Returns the order and the reordered text, which has the same length. `regions` are sorted
    /// and disjoint, and `text` starts at their byte `base`.
    pub fn apply<'a>(text: &'a str, regions: &[Region], base: usize) -> (Self, Cow<'a, str>) {
        let interruptions = find_interruptions(text, regions, base);
        let mut builder =
            Builder { text, reordered: String::new(), pieces: Vec::new(), deferred: Vec::new() };
        let mut position = 0;
        for (index, interruption) in interruptions.iter().enumerate() {
            let limit = interruptions.get(index + 1).map_or(text.len(), |next| next.start);
            builder.push_piece(position..interruption.start);
            builder.deferred.push(interruption.clone());
            let end = find_paragraph_end(&text[..limit], interruption.end);
            position = end.unwrap_or(limit);
            builder.push_continuation(interruption.end..position);
            if end.is_some() || index + 1 == interruptions.len() {
                std::mem::take(&mut builder.deferred)
                    .into_iter()
                    .for_each(|it| builder.push_piece(it));
            }
        }
        if interruptions.is_empty() {
            return (Self::default(), Cow::Borrowed(text));
        }
        builder.push_piece(position..text.len());
        let mut by_original = builder.pieces.clone();
        by_original.sort_unstable_by_key(|piece| piece.original);
        (Self { by_original, by_reordered: builder.pieces }, Cow::Owned(builder.reordered))
    }

    pub fn is_identity(&self) -> bool {
        self.by_reordered.is_empty()
    }

    /// The positions in the reordered text at which the original text is not continuous.
    pub fn iter_breaks(&self) -> impl Iterator<Item = usize> {
        self.by_reordered.iter().skip(1).map(|piece| piece.reordered)
    }

    /// The ranges of the original text that make up a reordered `range`, in reading order.
    pub fn iter_original(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        map_range(&self.by_reordered, range, |piece| (piece.reordered, piece.original))
    }

    /// The ranges of the reordered text that make up an original `range`.
    pub fn iter_reordered(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        map_range(&self.by_original, range, |piece| (piece.original, piece.reordered))
    }

    /// The smallest range of the original text that contains a reordered `range`.
    pub fn find_hull(&self, range: Range<usize>) -> Range<usize> {
        let parts = self.iter_original(range.clone());
        parts.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(range)
    }

    /// The longest continuous part of a reordered `range`, in the original text. A word that is
    /// hyphenated across an interruption has two parts.
    pub fn find_longest_part(&self, range: Range<usize>) -> Range<usize> {
        self.iter_original(range.clone()).max_by_key(Range::len).unwrap_or(range)
    }
}

/// `get_starts` gives a piece's start in the text of `range`, and its start in the other text.
fn map_range(
    pieces: &[Piece],
    range: Range<usize>,
    get_starts: impl Fn(&Piece) -> (usize, usize) + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = range;
    let first = pieces.partition_point(|piece| get_starts(piece).0 + piece.length <= start);
    let overlapping = pieces[first..].iter().take_while(move |piece| get_starts(piece).0 < end);
    let parts = overlapping.map(move |piece| {
        let (from, to) = get_starts(piece);
        to + start.saturating_sub(from)..to + (end - from).min(piece.length)
    });
    parts.chain(pieces.is_empty().then_some(range))
}

struct Builder<'a> {
    text: &'a str,
    reordered: String,
    pieces: Vec<Piece>,
    deferred: Vec<Range<usize>>,
}

impl Builder<'_> {
    fn push_piece(&mut self, range: Range<usize>) {
        let (reordered, length) = (self.reordered.len(), range.len());
        match self.pieces.last_mut() {
            _ if length == 0 => {}
            Some(last) if last.original + last.length == range.start => last.length += length,
            _ => self.pieces.push(Piece { original: range.start, reordered, length }),
        }
        self.reordered.push_str(&self.text[range]);
    }

    /// The white space that ended the interruption is no paragraph break in an unfinished sentence.
    fn push_continuation(&mut self, range: Range<usize>) {
        let (start, text) = (self.reordered.len(), &self.text[range.clone()]);
        let is_unfinished = !self.reordered.ends_with(is_terminator);
        self.push_piece(range);
        if is_unfinished {
            let length = text.len() - text.trim_ascii_start().len();
            self.reordered.replace_range(start..start + length, &" ".repeat(length));
        }
    }
}

/// The runs of regions that body text precedes and follows. Each starts with the white space before
/// it, so moving it joins no words.
fn find_interruptions(text: &str, regions: &[Region], base: usize) -> Vec<Range<usize>> {
    let first = regions.partition_point(|region| region.end as usize <= base);
    let clamp = |byte: u32| text.floor_char_boundary((byte as usize).saturating_sub(base));
    // Each run, and whether it consists of tables only.
    let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
    for region in regions[first..].iter().take_while(|it| (it.start as usize) < base + text.len()) {
        let is_table = region.kind == RegionKind::Table;
        if is_table || matches!(region.kind, RegionKind::HeaderFooter | RegionKind::Footnote) {
            let [start, end] =
                [region.start, region.end].map(|it| text[..clamp(it)].trim_end().len());
            match runs.last_mut() {
                Some((run, has_tables_only)) if start <= run.end => {
                    (run.end, *has_tables_only) = (end, *has_tables_only && is_table);
                }
                _ => runs.push((start..end, is_table)),
            }
        }
    }
    // A table between two sentences is where its author put it, unlike a page's footer.
    runs.retain(|(run, has_tables_only)| {
        run.start > 0
            && !text[run.end..].trim_start().is_empty()
            && !(*has_tables_only
                && text[..run.start].ends_with(|it| is_terminator(it) || it == ':'))
    });
    runs.into_iter().map(|(run, _)| run).collect()
}

/// Where the paragraph that continues at `start` ends, unless it reaches the end of `text`.
fn find_paragraph_end(text: &str, start: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(start + MIN_CONTINUATION_BYTES);
    let mut positions = text[from..].char_indices().map(|(offset, it)| (from + offset, it));
    let is_end = |&(position, character): &(usize, char)| {
        matches!(character, '\n' | '\r') && text[..position].ends_with(is_terminator)
            || position > start + MAX_CONTINUATION_BYTES && character.is_whitespace()
    };
    positions.find(is_end).map(|(position, _)| position)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(text: &str, part: &str, kind: RegionKind) -> Region {
        let start = text.find(part).unwrap() as u32;
        Region { start, end: start + part.len() as u32, kind }
    }

    #[test]
    fn joins_a_sentence_across_interruptions() {
        let text = "The tide\n\n1 A note.\n\nPage 2\n\nturns at\nTable 1\nnoon.\n";
        let regions = [
            mark(text, "1 A note.", RegionKind::Footnote),
            mark(text, "Page 2", RegionKind::HeaderFooter),
            mark(text, "Table 1", RegionKind::Table),
        ];
        let (_, reordered) = ReadingOrder::apply(text, &regions, 0);
        assert_eq!(reordered, "The tide  turns at noon.\n\n\n1 A note.\n\nPage 2\nTable 1");
    }

    #[test]
    fn is_a_permutation_that_both_mappings_invert() {
        let kinds = [RegionKind::Footnote, RegionKind::Table, RegionKind::Heading];
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let tokens = ["tide", "é語", " ", " ", ".", "\n"];
            let text: String =
                (0..rng.usize(..900)).map(|_| *rng.choice(&tokens).unwrap()).collect();
            let base = rng.usize(..50);
            let mut bounds: Vec<_> = (0..10).map(|_| rng.u32(..text.len() as u32 + 100)).collect();
            bounds.sort_unstable();
            let build_region = |&[start, end]: &[u32; 2]| Region {
                start,
                end,
                kind: *rng.choice(&kinds).unwrap(),
            };
            let regions: Vec<_> = bounds.as_chunks().0.iter().map(build_region).collect();
            let (order, reordered) = ReadingOrder::apply(&text, &regions, base);
            assert_eq!(reordered.len(), text.len());
            for (position, character) in text.char_indices().filter(|(_, it)| !it.is_whitespace()) {
                let range = position..position + character.len_utf8();
                let moved = order.iter_reordered(range.clone()).next().unwrap();
                assert_eq!(reordered[moved.clone()], text[range.clone()], "seed {seed}");
                assert_eq!(order.find_hull(moved), range, "seed {seed}");
            }
        }
    }
}
