//! Cuts passages out of a text, tells their shared words from the rest, and shortens them.

use std::cell::OnceCell;
use std::ops::Range;

use super::Passage;
use crate::analysis::ranges::union;
use crate::analysis::{Offsets, is_unspaced_letter};
use crate::collector::results::Stretch;

/// Replaces omitted text.
pub(super) const GAP_MARKER: &str = " […] ";

/// A cut moves by at most this many bytes to fall between words.
const MAX_WORD_BYTES: usize = 30;

/// Characters between two recorded byte positions.
const STRIDE: usize = 32;

/// A text that is cut at character offsets in constant time.
pub(super) struct CharText<'a> {
    text: &'a str,
    /// The byte position of every `STRIDE`-th character. Empty for ASCII.
    positions: Vec<usize>,
    lines: OnceCell<Offsets<'a>>,
}

impl<'a> CharText<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut positions = Vec::new();
        if !text.is_ascii() {
            positions.extend(text.char_indices().step_by(STRIDE).map(|(at, _)| at));
        }
        Self { text, positions, lines: OnceCell::new() }
    }

    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// The byte position of a character, or the end of the text.
    pub fn position(&self, offset: u32) -> usize {
        let offset = offset as usize;
        if self.positions.is_empty() {
            return offset.min(self.text.len());
        }
        let start = self.positions.get(offset / STRIDE).copied().unwrap_or(self.text.len());
        start + prefix(&self.text[start..], offset % STRIDE).len()
    }

    /// The line that a character is on, from 1.
    pub fn line(&self, offset: u32) -> u32 {
        let lines = self.lines.get_or_init(|| Offsets::new(self.text));
        lines.before(self.position(offset)).line_breaks + 1
    }

    /// The bytes that `length` characters take up from `offset`.
    pub fn bytes(&self, offset: u32, length: u32) -> Range<usize> {
        self.position(offset)..self.position(offset.saturating_add(length))
    }

    pub fn slice(&self, offset: u32, length: u32) -> &'a str {
        &self.text[self.bytes(offset, length)]
    }
}

/// The first `count` characters.
fn prefix(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(at, _)| &text[..at])
}

/// One side of a passage.
pub(super) struct Excerpt<'a> {
    text: &'a str,
    /// The bytes that the other side has too, in order and without overlap.
    shared: Vec<Range<usize>>,
    /// The line breaks that must not become spaces.
    soft_breaks: Vec<Range<usize>>,
}

/// A part of an [`Excerpt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    Shared(&'a str),
    Own(&'a str),
    /// Stands for what shortening left out.
    Gap,
}

impl<'a> Excerpt<'a> {
    pub fn plain(text: &'a str) -> Self {
        Self { text, shared: Vec::new(), soft_breaks: find_soft_breaks(text) }
    }

    pub fn in_document(document: &CharText<'a>, passage: &Passage) -> Self {
        let shared = passage.stretches.iter().map(|s| (s.offset, s.length));
        Self::new(document.slice(passage.offset, passage.length), passage.offset, shared)
    }

    /// `is_redacted` says that `passage` is from an anonymized report, whose source text consists
    /// of shared words and gap markers.
    pub fn in_source(passage: &'a Passage, is_redacted: bool) -> Self {
        if is_redacted {
            let text = passage.source_text.as_str();
            let segments = text.split(GAP_MARKER.trim()).map(str::trim);
            let shared = segments.filter_map(|segment| text.substr_range(segment));
            return Self { shared: shared.map(Range::from).collect(), ..Self::plain(text) };
        }
        let shared = passage.stretches.iter().map(|s| (s.source_offset, s.source_length));
        Self::new(&passage.source_text, passage.source_offset, shared)
    }

    /// The document's and the source's side of each pair of aligned sentences. A redacted source
    /// has only gap markers.
    pub fn list_sentence_pairs<'d: 'a>(
        document: &CharText<'d>,
        passage: &'a Passage,
        is_redacted: bool,
    ) -> Vec<[Self; 2]> {
        let source = CharText::new(&passage.source_text);
        let to_texts = |pair: &Stretch| {
            let offset = pair.source_offset.saturating_sub(passage.source_offset);
            let source_text = if is_redacted {
                GAP_MARKER.trim()
            } else {
                source.slice(offset, pair.source_length)
            };
            [document.slice(pair.offset, pair.length), source_text].map(Self::plain)
        };
        passage.sentences.iter().map(to_texts).collect()
    }

    fn new(text: &'a str, start: u32, shared: impl Iterator<Item = (u32, u32)>) -> Self {
        let chars = CharText::new(text);
        let position = |offset: u32| chars.position(offset.saturating_sub(start));
        let ranges = shared.map(|(at, length)| position(at)..position(at.saturating_add(length)));
        Self { shared: union(ranges.collect()), ..Self::plain(text) }
    }

    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// Its pieces in order. Past `limit` characters, the middle is left out.
    pub fn pieces(&self, limit: usize) -> Vec<Piece<'a>> {
        let Some(gap) = middle(self.text, limit) else { return self.split(0..self.text.len()) };
        [self.split(0..gap.start), vec![Piece::Gap], self.split(gap.end..self.text.len())].concat()
    }

    /// The pieces of the range `bytes`, none of which is a gap.
    pub fn split(&self, bytes: Range<usize>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (line, is_soft_break) in partition_range(bytes, &self.soft_breaks) {
            if !is_soft_break {
                let parts = partition_range(line, &self.shared).into_iter();
                pieces.extend(parts.map(|(bytes, is_shared)| match is_shared {
                    true => Piece::Shared(&self.text[bytes]),
                    false => Piece::Own(&self.text[bytes]),
                }));
            }
        }
        pieces
    }

    /// The sorted byte ranges to omit so that at most `max_chars` remain in all, and at most
    /// `max_unshared_chars` of each run with no shared word.
    pub fn find_gaps(&self, max_chars: usize, max_unshared_chars: usize) -> Vec<Range<usize>> {
        let runs = partition_range(0..self.text.len(), &self.shared).into_iter();
        let gaps = runs.filter(|(_, is_shared)| !is_shared).filter_map(|(run, _)| {
            let gap = middle(&self.text[run.clone()], max_unshared_chars)?;
            Some(run.start + gap.start..run.start + gap.end)
        });
        union(gaps.chain(middle(self.text, max_chars)).collect())
    }

    /// Its text on one line, shortened to about `limit` characters.
    pub fn line(&self, limit: usize) -> String {
        self.pieces(limit).into_iter().map(Piece::line).collect()
    }
}

impl Piece<'_> {
    /// Its text, with one space for each run of white space.
    pub fn line(self) -> String {
        let (Self::Shared(text) | Self::Own(text)) = self else { return GAP_MARKER.to_owned() };
        let mut line = String::with_capacity(text.len());
        for c in text.chars() {
            if !c.is_whitespace() {
                line.push(c);
            } else if !line.ends_with(' ') {
                line.push(' ');
            }
        }
        line
    }
}

/// Splits `range` at the boundaries of the sorted, disjoint `subranges`. Returns each non-empty
/// part, and whether it is in one of them.
pub(super) fn partition_range(
    range: Range<usize>,
    subranges: &[Range<usize>],
) -> Vec<(Range<usize>, bool)> {
    let (mut parts, mut position) = (Vec::new(), range.start);
    let first_index = subranges.partition_point(|subrange| subrange.end <= range.start);
    for subrange in subranges[first_index..].iter().take_while(|it| it.start < range.end) {
        let (start, end) = (subrange.start.max(position), subrange.end.min(range.end));
        parts.extend([(position..start, false), (start..end, true)]);
        position = end;
    }
    parts.push((position..range.end, false));
    parts.retain(|(part, _)| !part.is_empty());
    parts
}

/// The single line breaks inside text without spaces, each with the white space around it. Such
/// text wraps anywhere, also inside a word.
fn find_soft_breaks(text: &str) -> Vec<Range<usize>> {
    // CJK punctuation and fullwidth forms have their own spacing.
    let is_fullwidth = |c| matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff65}');
    let is_joined = |c: char, neighbor: char| {
        is_fullwidth(c)
            || is_unspaced_letter(c)
                && (is_unspaced_letter(neighbor) || !neighbor.is_alphanumeric())
    };
    let is_padding = |c: char| c.is_whitespace() && c != '\n';
    let soft_breaks = text.match_indices('\n').filter_map(|(position, _)| {
        let head = text[..position].trim_end_matches(is_padding);
        let tail = text[position + 1..].trim_start_matches(is_padding);
        let (before, after) = (head.chars().next_back()?, tail.chars().next()?);
        let is_single = before != '\n' && after != '\n';
        (is_single && (is_joined(before, after) || is_joined(after, before)))
            .then(|| head.len()..text.len() - tail.len())
    });
    soft_breaks.collect()
}

/// Splits `text` after at most `max_chars` characters, between words where it has a space nearby.
pub(super) fn split_head(text: &str, max_chars: usize) -> (&str, &str) {
    let head = prefix(text, max_chars);
    let space = head.rfind(char::is_whitespace);
    let end = space.filter(|at| head.len() < text.len() && head.len() - at <= MAX_WORD_BYTES);
    text.split_at(head[..end.unwrap_or(head.len())].trim_end().len())
}

/// The bytes to leave out so that at most `limit` characters remain, cut between words where the
/// text has a space nearby.
fn middle(text: &str, limit: usize) -> Option<Range<usize>> {
    if text.len() <= limit || prefix(text, limit).len() == text.len() {
        return None;
    }
    let (head, _) = split_head(text, limit - limit / 3);
    let tail = text.char_indices().rev().take(limit / 3).last().map_or(text.len(), |(at, _)| at);
    let end = text[tail..].find(char::is_whitespace).filter(|&at| at <= MAX_WORD_BYTES);
    let kept_tail = text[tail + end.unwrap_or(0)..].trim_start();
    Some(head.len()..text.len() - kept_tail.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_text(random: &mut fastrand::Rng) -> Vec<char> {
        let alphabet = &['a', 'b', ' ', '\n', 'é', '한', '𝔸'][..random.usize(3..=7)];
        (0..random.usize(..200)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
    }

    #[test]
    fn slices_equal_counting_characters() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let chars = random_text(&mut random);
            let text = String::from_iter(&chars);
            let (offset, length) = (random.usize(..220), random.usize(..220));
            let expected = String::from_iter(chars.iter().skip(offset).take(length));
            assert_eq!(CharText::new(&text).slice(offset as u32, length as u32), expected);
        }
    }

    #[test]
    fn line_break_becomes_space_only_in_spaced_text() {
        for (text, expected) in [
            ("热\n量，\r\n只能 \n “传\n递”", "热量，只能“传递”"),
            ("ひら\nがな ภา\nษา", "ひらがな ภาษา"),
            ("使用\nLaTeX\n排版，\nPDF", "使用 LaTeX 排版，PDF"),
            ("标题\n\n正文", "标题 正文"),
            ("한국어\n문장 two\nwords", "한국어 문장 two words"),
        ] {
            // The result must not depend on which word a shared range ends with.
            for (length, _) in (1..).zip(text.chars()).filter(|(_, c)| !c.is_whitespace()) {
                assert_eq!(Excerpt::new(text, 0, [(0, length)].into_iter()).line(100), expected);
            }
        }
    }

    #[test]
    fn pieces_mark_exactly_the_shared_characters_and_keep_both_ends() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let chars = random_text(&mut random);
            let text = String::from_iter(&chars);
            let shared: Vec<_> = (0..5).map(|_| (random.u32(..300), random.u32(..40))).collect();
            let is_shared = |at| shared.iter().any(|&(s, length)| (s..s + length).contains(&at));
            let expected: Vec<_> =
                chars.iter().zip(50..).map(|(&c, i)| (c, is_shared(i))).collect();

            let limit = random.usize(..250);
            let pieces = Excerpt::new(&text, 50, shared.iter().copied()).pieces(limit);
            let flatten = |part: &[Piece]| {
                let mut marked = Vec::new();
                for piece in part {
                    if let Piece::Shared(text) | Piece::Own(text) = piece {
                        marked.extend(text.chars().map(|c| (c, matches!(piece, Piece::Shared(_)))));
                    }
                }
                marked
            };
            match &pieces.split(|&piece| piece == Piece::Gap).map(flatten).collect::<Vec<_>>()[..] {
                [whole] => assert!(*whole == expected && chars.len() <= limit),
                [head, tail] => {
                    assert!(expected.starts_with(head) && expected.ends_with(tail));
                    assert!(head.len() + tail.len() <= limit && limit < chars.len());
                }
                _ => panic!("more than one gap"),
            }
        }
    }
}
