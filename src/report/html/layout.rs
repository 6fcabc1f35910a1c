//! Splits a text into blocks for display, each with one writing direction.

use std::ops::Range;

use unicode_bidi::{BidiClass, bidi_class};

use crate::analysis::Words;
use crate::analysis::sentences::is_terminator;

/// The browser lays out only the blocks near the viewport, so a book opens as fast as an essay.
const BLOCK_BYTES: usize = 4000;
/// A longer line is a whole paragraph, not a line of wrapped text.
const PARAGRAPH_BYTES: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    #[default]
    LeftToRight,
    RightToLeft,
}

impl Direction {
    /// The value of the `dir` attribute.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::LeftToRight => "ltr",
            Self::RightToLeft => "rtl",
        }
    }
}

pub(super) struct Block {
    pub bytes: Range<usize>,
    pub direction: Direction,
}

/// Consecutive, non-empty blocks that cover `text`.
pub(super) fn split_blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for Block { bytes, direction } in find_direction_runs(text) {
        let mut start = bytes.start;
        while start < bytes.end {
            let end = find_block_end(&text[..bytes.end], start);
            blocks.push(Block { bytes: start..end, direction });
            start = end;
        }
    }
    blocks
}

/// The ends of the paragraphs that need vertical space, because no blank line follows them.
pub(super) fn find_paragraph_ends(text: &str) -> impl Iterator<Item = usize> {
    iter_lines(text)
        .filter(|(line, end)| {
            line.len() > PARAGRAPH_BYTES && text[*end..].starts_with(|c| c != '\n' && c != '\r')
        })
        .map(|(_, end)| end)
}

/// The direction of most words of `text`, or `None` if it has no letters.
///
/// A browser would take the direction of the first letter, which is often that of a foreign name.
pub(super) fn find_main_direction(text: &str) -> Option<Direction> {
    let words = Words::new(text);
    let mut sizes = [0; 2];
    for index in 0..words.len() {
        if let Some(direction) = text[words.span(index)].chars().find_map(get_char_direction) {
            sizes[direction as usize] += words.size(index..index + 1);
        }
    }
    match sizes {
        [0, 0] => None,
        // Right-to-left text has Latin words far more often than the reverse, so it wins a tie.
        [left_to_right, right_to_left] if right_to_left >= left_to_right => {
            Some(Direction::RightToLeft)
        }
        _ => Some(Direction::LeftToRight),
    }
}

fn get_char_direction(c: char) -> Option<Direction> {
    match bidi_class(c) {
        BidiClass::L => Some(Direction::LeftToRight),
        BidiClass::R | BidiClass::AL => Some(Direction::RightToLeft),
        _ => None,
    }
}

/// The maximal runs of paragraphs that have the same main direction. A paragraph without letters
/// continues the run before it.
fn find_direction_runs(text: &str) -> Vec<Block> {
    let mut runs = vec![Block { bytes: 0..text.len(), direction: Direction::LeftToRight }];
    let is_right_to_left =
        |c: char| !c.is_ascii() && get_char_direction(c) == Some(Direction::RightToLeft);
    if !text.contains(is_right_to_left) {
        return runs;
    }
    let mut start = 0;
    for (line, end) in iter_lines(text) {
        if end < text.len() && !is_paragraph_end(line) {
            continue;
        }
        if let Some(direction) = find_main_direction(&text[start..end])
            && let Some(run) = runs.last_mut().filter(|run| run.direction != direction)
        {
            run.bytes.end = start;
            runs.push(Block { bytes: start..text.len(), direction });
        }
        start = end;
    }
    runs
}

/// The other lines are wrapped text, in which a single line can consist mostly of foreign words.
fn is_paragraph_end(line: &str) -> bool {
    line.len() > PARAGRAPH_BYTES || line.trim_end().chars().next_back().is_none_or(is_terminator)
}

/// Each line with its line break, and the byte position of its end.
fn iter_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line, *end))
    })
}

/// The end of the block at `start`: after a line break, or else after a space.
fn find_block_end(text: &str, start: usize) -> usize {
    let min_end = text.ceil_char_boundary(start + BLOCK_BYTES);
    let max_end = text.ceil_char_boundary(min_end + 4 * BLOCK_BYTES);
    let window = &text[min_end..max_end];
    let find_space = || window.find(' ').filter(|_| max_end < text.len());
    window.find('\n').or_else(find_space).map_or(max_end, |index| min_end + index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_blocks(expected: &[(&str, &str)]) {
        let text = String::from_iter(expected.iter().map(|(_, text)| *text));
        let blocks = split_blocks(&text).into_iter();
        let actual = Vec::from_iter(blocks.map(|it| (it.direction.as_str(), &text[it.bytes])));
        assert_eq!(actual, expected);
    }

    #[test]
    fn paragraph_has_direction_of_most_words() {
        assert_blocks(&[("rtl", "Internationalization היא מילה.")]);
        assert_blocks(&[("ltr", "שלום is a greeting.")]);
        assert_blocks(&[("ltr", "这个词的意思是和平 שלום עליכם")]);
        assert_blocks(&[("ltr", "One.\n"), ("rtl", "PDF هو تنسيق.\n\n12\n\n"), ("ltr", "Two")]);
    }

    #[test]
    fn wrapped_line_has_direction_of_its_paragraph() {
        assert_blocks(&[("rtl", "הספר הזה מתאר את השיטה\nSupport Vector Machine של\nהמחבר.")]);
    }
}
