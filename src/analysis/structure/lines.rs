//! The non-blank lines of a text, with their layout.

use std::ops::Range;

use super::overlay::find_region;
use super::simd::{Block, compute_mask, match_byte, match_range, visit_offsets};
use crate::analysis::region::{Region, RegionKind};

/// Bounds memory use. Later lines get no line-based regions.
const MAX_LINE_COUNT: usize = 1 << 23;
const TAB_WIDTH: u8 = 8;
/// A shorter line is not running text.
const MIN_UNFINISHED_BYTES: usize = 25;

/// A non-blank line, without the ASCII white space at its ends.
#[derive(Clone, Copy)]
pub struct Line {
    pub start: u32,
    pub end: u32,
    /// The width of its leading white space, in columns.
    pub indent: u8,
    /// Whether a blank line or the start of the text precedes it.
    pub starts_paragraph: bool,
    /// Whether it is the first line of a page other than the first page.
    pub starts_page: bool,
    /// Whether it is running text that stops inside a sentence.
    pub is_unfinished: bool,
    /// Copies that let a pass over all lines reject most of them without reading the text.
    pub first_byte: u8,
    pub last_byte: u8,
}

impl Line {
    /// Returns the line in `range` of `text`, unless it is blank.
    #[inline(always)]
    fn parse(text: &str, range: Range<usize>) -> Option<Self> {
        let bytes = &text.as_bytes()[range.clone()];
        let (mut start, mut end, mut indent) = (range.start, range.end, 0);
        let (mut first_byte, mut last_byte) = (*bytes.first()?, *bytes.last()?);
        if first_byte.min(last_byte) <= b' ' {
            let content = bytes.trim_ascii_start();
            start = end - content.len();
            let margin = &bytes[..bytes.len() - content.len()];
            indent = margin.iter().fold(0u8, |width, &byte| {
                width.saturating_add(if byte == b'\t' { TAB_WIDTH } else { 1 })
            });
            let content = content.trim_ascii_end();
            end = start + content.len();
            (first_byte, last_byte) = (*content.first()?, *content.last()?);
        }
        let is_open = if last_byte.is_ascii() {
            last_byte.is_ascii_alphabetic() | (last_byte == b',') | (last_byte == b'-')
        } else {
            text[..end].ends_with(|last: char| last.is_alphabetic() || matches!(last, '，' | '、'))
        };
        Some(Self {
            start: start as u32,
            end: end as u32,
            indent,
            starts_paragraph: false,
            starts_page: false,
            is_unfinished: is_open & (end - start >= MIN_UNFINISHED_BYTES),
            first_byte,
            last_byte,
        })
    }

    pub fn get_length(self) -> usize {
        (self.end - self.start) as usize
    }
}

/// The lines so far, and the state of the line that begins at `start`.
struct Splitter<'a> {
    text: &'a str,
    items: Vec<Line>,
    start: usize,
    starts_paragraph: bool,
    starts_page: bool,
}

impl Splitter<'_> {
    /// Ends the current line at the line break at offset `end`, or at the end of the text.
    #[inline(always)]
    fn push_line(&mut self, end: usize) {
        let bytes = self.text.as_bytes();
        if let Some(mut line) = Line::parse(self.text, self.start..end) {
            line.starts_paragraph = std::mem::take(&mut self.starts_paragraph);
            line.starts_page = std::mem::take(&mut self.starts_page);
            if self.items.len() < MAX_LINE_COUNT {
                self.items.push(line);
            }
        } else if !bytes[end.saturating_sub(1)..].starts_with(b"\r\n") {
            self.starts_paragraph = true;
        }
        self.starts_page |= bytes.get(end) == Some(&b'\x0c');
        self.start = end + 1;
    }
}

pub struct Lines<'a> {
    pub text: &'a str,
    pub items: Vec<Line>,
}

impl<'a> Lines<'a> {
    /// Splits `text` at line feeds, carriage returns and form feeds.
    pub fn split(text: &'a str, page_starts: &[u32]) -> Self {
        let bytes = text.as_bytes();
        let items = Vec::with_capacity((text.len() / 48).min(MAX_LINE_COUNT));
        let mut splitter =
            Splitter { text, items, start: 0, starts_paragraph: true, starts_page: false };
        let select_breaks = |block: &Block| {
            compute_mask(block, |bytes| match_byte(bytes, b'\n') | match_range(bytes, 0x0c, b'\r'))
        };
        visit_offsets::<2>(bytes, select_breaks, |end| splitter.push_line(end));
        splitter.push_line(bytes.len());
        let mut items = splitter.items;
        for &page_start in page_starts {
            let index = items.partition_point(|line| line.end <= page_start);
            if let Some(line) = items.get_mut(index) {
                line.starts_page = true;
            }
        }
        if let Some(first) = items.first_mut() {
            first.starts_page = false;
        }
        Self { text, items }
    }

    pub fn get_text(&self, index: usize) -> &'a str {
        let line = self.items[index];
        &self.text[line.start as usize..line.end as usize]
    }

    /// Returns the region from the start of line `first` to the end of line `last`.
    pub fn make_region(&self, first: usize, last: usize, kind: RegionKind) -> Region {
        Region { start: self.items[first].start, end: self.items[last].end, kind }
    }

    /// Removes each line that lies within one of `regions`; its page start moves to the next line.
    pub fn remove_covered(&mut self, regions: &[Region]) {
        if regions.is_empty() {
            return;
        }
        let mut starts_page = false;
        self.items.retain_mut(|line| {
            line.starts_page |= starts_page;
            let is_covered = find_region(regions, line.start as usize)
                .is_some_and(|region| region.end >= line.end);
            starts_page = is_covered && line.starts_page;
            !is_covered
        });
    }

    /// Whether line `index` is running text that stops inside a sentence.
    pub fn is_unfinished(&self, index: usize) -> bool {
        self.items[index].is_unfinished
    }

    /// Whether line `index` can continue a sentence: it starts with a lowercase word, or with a
    /// letter of a script that has no case.
    pub fn is_continuation(&self, index: usize) -> bool {
        let line = self.get_text(index);
        line.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
            && !line.starts_with("http")
            && !line.starts_with("www.")
    }
}

/// Whether `text` ends with sentence-final punctuation, before any closing quotes or brackets.
pub fn ends_sentence(text: &str) -> bool {
    match text.as_bytes().last() {
        Some(b'.') => return true,
        Some(b'a'..=b'z' | b',') => return false,
        _ => {}
    }
    text.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」'])
        .ends_with(['.', '?', '!', '。', '．', '？', '！', '؟', '।'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_scalar_reference() {
        let mut random = fastrand::Rng::with_seed(1);
        let fragments: Vec<&str> =
            "\n|\r\n|\r|\x0c|\x0b|\0| |\t|,|-|.|é|、|”|a line of running text".split('|').collect();
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..400)).map(|_| *random.choice(&fragments).unwrap()).collect();
            let (mut expected, mut starts_paragraph, mut starts_page) = (Vec::new(), true, false);
            let normalized = text.replace("\r\n", "\n");
            for line in normalized.split_inclusive(['\n', '\r', '\x0c']) {
                let content = line.trim_ascii();
                if !content.is_empty() {
                    let margin = &line[..line.len() - line.trim_ascii_start().len()];
                    let is_open =
                        content.ends_with(|c: char| c.is_alphabetic() || ",-、".contains(c));
                    let indent = margin.replace('\t', "        ").len();
                    let starts_page = std::mem::take(&mut starts_page) && !expected.is_empty();
                    let flags = [starts_paragraph, starts_page, is_open && content.len() >= 25];
                    expected.push((content, indent, flags));
                }
                starts_paragraph = content.is_empty();
                starts_page |= line.ends_with('\x0c');
            }
            let lines = Lines::split(&text, &[]);
            let describe_line = |(index, line): (usize, &Line)| {
                let flags = [line.starts_paragraph, line.starts_page, line.is_unfinished];
                (lines.get_text(index), usize::from(line.indent), flags)
            };
            let actual: Vec<_> = lines.items.iter().enumerate().map(describe_line).collect();
            assert_eq!(actual, expected, "{text:?}");
        }
    }
}
