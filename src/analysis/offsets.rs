//! From byte positions to the character offsets and line numbers that results give.

use std::ops::{Add, Range};

/// Short enough that a count fits a byte, which lets the compiler use wide vectors.
const STEP: usize = 128;

/// How many characters and line breaks come before a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub characters: u32,
    pub line_breaks: u32,
}

impl Tally {
    /// Counts `range` of the UTF-8 `text`. LF, CR LF and a lone CR each break a line.
    pub fn of(text: &[u8], range: Range<usize>) -> Self {
        let mut tally = Self::default();
        for start in range.clone().step_by(STEP) {
            let piece = &text[start..range.end.min(start + STEP)];
            let after = text.get(start + piece.len()).copied();
            let (mut characters, mut breaks, mut returns) = (0u8, 0u8, 0u8);
            for &byte in piece {
                characters += u8::from(byte as i8 >= -0x40);
                breaks += u8::from(byte == b'\n');
                returns += u8::from(byte == b'\r');
            }
            if returns > 0 {
                let pairs = piece
                    .iter()
                    .zip(&piece[1..])
                    .map(|(&a, &b)| u8::from((a == b'\r') & (b == b'\n')));
                breaks += returns
                    - pairs.sum::<u8>()
                    - u8::from(piece.ends_with(b"\r") && after == Some(b'\n'));
            }
            tally = tally + Self { characters: characters.into(), line_breaks: breaks.into() };
        }
        tally
    }

    /// The tally before each positive multiple of `step` in `text`, up to its length.
    pub fn every(step: usize, text: &[u8]) -> impl Iterator<Item = Self> {
        (1..=text.len() / step).scan(Self::default(), move |tally, steps| {
            *tally = *tally + Self::of(text, (steps - 1) * step..steps * step);
            Some(*tally)
        })
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            characters: self.characters.saturating_add(other.characters),
            line_breaks: self.line_breaks.saturating_add(other.line_breaks),
        }
    }
}

/// The tally of any position of one text, in constant time.
pub struct Offsets<'a> {
    text: &'a [u8],
    steps: Vec<Tally>,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.as_bytes();
        Self {
            text,
            steps: std::iter::once(Tally::default()).chain(Tally::every(STEP, text)).collect(),
        }
    }

    pub fn before(&self, position: usize) -> Tally {
        let position = position.min(self.text.len());
        self.steps[position / STEP] + Tally::of(self.text, position / STEP * STEP..position)
    }

    /// The offset and the length of a byte range, in characters.
    pub fn characters(&self, range: Range<usize>) -> (u32, u32) {
        let start = self.characters_before(range.start);
        (start, self.characters_before(range.end).saturating_sub(start))
    }

    fn characters_before(&self, position: usize) -> u32 {
        let is_ascii = |start: Tally, end: Tally| end.characters - start.characters == STEP as u32;
        match self.steps.get(position / STEP..).unwrap_or_default() {
            // A step without continuation bytes needs no counting.
            &[start, end, ..] if is_ascii(start, end) => {
                start.characters + (position % STEP) as u32
            }
            _ => self.before(position).characters,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let mut random = fastrand::Rng::with_seed(2);
        for alphabet in [&["a", "é", "語", "😀", "\r", "\n", "\r\n"][..], &["a", "\r", "\n"]] {
            let text: String = (0..700).map(|_| *random.choice(alphabet).unwrap()).collect();
            let offsets = Offsets::new(&text);
            for (characters, (position, next)) in text.char_indices().enumerate() {
                let before = text[..position].replace("\r\n", "\n");
                let unfinished = usize::from(before.ends_with('\r') && next == '\n');
                let line_breaks = (before.matches(['\r', '\n']).count() - unfinished) as u32;
                assert_eq!(
                    offsets.before(position),
                    Tally { characters: characters as u32, line_breaks }
                );
                assert_eq!(
                    offsets.characters(position..position + next.len_utf8()),
                    (characters as u32, 1)
                );
            }
        }
    }
}
