//! Infers the spaces and the logical order of a line's text. Distances are in ems.

use super::page_content::Glyph;
use super::spelling::{is_unspaced, mirrored, reading_order};

/// More than kerning, and less than the tightest justified space.
const MIN_WORD_GAP: f32 = 0.13;
const MIN_UNSPACED_SCRIPT_WORD_GAP: f32 = 0.5;
const MAX_TRACKING: f32 = 0.35;

/// The text of a glyph, or an inferred space.
#[derive(Clone, Copy)]
pub struct Token<'g> {
    pub text: &'g str,
    pub is_shown: bool,
}

/// Buffers that are reused for all lines of a page.
#[derive(Default)]
pub struct WordSegmenter<'g> {
    /// `gaps[i]` is the gap before glyph `i`.
    gaps: Vec<f32>,
    tokens: Vec<Token<'g>>,
}

impl<'g> WordSegmenter<'g> {
    /// The tokens of `glyphs`, which are sorted from left to right, in reading order.
    pub fn segment_line(&mut self, glyphs: &'g [Glyph], is_right_to_left: bool) -> &[Token<'g>] {
        self.measure_gaps(glyphs);
        subtract_line_tracking(&mut self.gaps[1..]);
        subtract_word_tracking(&mut self.gaps[1..], glyphs);
        self.tokens.clear();
        for (index, (glyph, &gap)) in glyphs.iter().zip(&self.gaps).enumerate() {
            let is_shown = glyph.is_shown();
            let is_in_unspaced_script =
                || is_unspaced(&glyph.text) && is_unspaced(&glyphs[index - 1].text);
            if gap > MIN_UNSPACED_SCRIPT_WORD_GAP || gap > MIN_WORD_GAP && !is_in_unspaced_script()
            {
                self.tokens.push(Token { text: " ", is_shown });
            }
            self.tokens.push(Token { text: &glyph.text, is_shown });
        }
        if is_right_to_left {
            self.apply_bidirectional_order();
        }
        &self.tokens
    }

    /// Visible and hidden glyphs are spaced independently of each other.
    fn measure_gaps(&mut self, glyphs: &[Glyph]) {
        let mut previous: [Option<(f32, f32)>; 2] = [None; 2];
        self.gaps.clear();
        self.gaps.extend(glyphs.iter().map(|glyph| {
            let previous = &mut previous[usize::from(glyph.is_shown())];
            let (end, size) = previous.unwrap_or((glyph.x, glyph.size));
            *previous = Some((end.max(glyph.end()), glyph.size));
            (glyph.x - end) / glyph.size.max(size)
        }));
    }

    fn apply_bidirectional_order(&mut self) {
        let order = reading_order(self.tokens.iter().map(|token| token.text));
        self.tokens = order.into_iter().map(|index| self.tokens[index]).collect();
        // Some programs encode a mirrored bracket by its shape, and others by its meaning.
        let brackets = self.tokens.iter().map(|it| it.text).filter(|&text| mirrored(text) != text);
        if brackets.take(2).eq([")", "("]) {
            self.tokens.iter_mut().for_each(|token| token.text = mirrored(token.text));
        }
    }
}

/// Handles a line in which all letters are spaced, and words are farther apart still.
fn subtract_line_tracking(gaps: &mut [f32]) {
    let wide_gaps = gaps.iter().copied().filter(|&gap| gap > MIN_WORD_GAP / 2.0);
    let wide_count = wide_gaps.clone().count();
    if wide_count >= 4 && wide_count * 10 >= gaps.len() * 9 {
        let tracking = wide_gaps.fold(f32::MAX, f32::min);
        if tracking < MAX_TRACKING {
            gaps.iter_mut().for_each(|gap| *gap -= tracking);
        }
    }
}

/// Handles words that each have their own letter spacing: a run of equal gaps that has a space
/// glyph, a wider gap or the end of the line on both sides. `gaps[i]` follows `glyphs[i]`.
fn subtract_word_tracking(gaps: &mut [f32], glyphs: &[Glyph]) {
    const TOLERANCE: f32 = 0.02;
    /// Without a space glyph beside them, fewer letters may be one-letter words or a formula.
    const MIN_LETTER_COUNT: usize = 4;
    let (mut start, mut short_words, mut has_tracked_word) = (0, Vec::new(), false);
    while let Some(&tracking) = gaps.get(start) {
        if !(MIN_WORD_GAP..MAX_TRACKING).contains(&tracking) || glyphs[start].is_space() {
            start += 1;
            continue;
        }
        let is_tracked = |&index: &usize| {
            (gaps[index] - tracking).abs() < TOLERANCE && !glyphs[index + 1].is_space()
        };
        let end = start + (start..gaps.len()).take_while(is_tracked).count();
        let is_space_before = start > 0 && glyphs[start - 1].is_space();
        let is_space_after = glyphs.get(end + 1).is_some_and(Glyph::is_space);
        let is_wider = |gap: &f32| *gap > tracking + MIN_WORD_GAP / 2.0;
        if (is_space_before || gaps[..start].last().is_none_or(is_wider))
            && (is_space_after || gaps.get(end).is_none_or(is_wider))
        {
            let word = &glyphs[start..=end];
            let letters = word.iter().filter(|it| it.text.starts_with(char::is_alphabetic));
            let letter_count = letters.count();
            let is_long = letter_count >= MIN_LETTER_COUNT && letter_count + 2 >= word.len();
            has_tracked_word |= is_long;
            if is_long || letter_count >= 2 && (is_space_before || is_space_after) {
                gaps[start..end].fill(0.0);
            } else {
                short_words.push(start..end);
            }
        }
        start = end + 1;
    }
    if has_tracked_word {
        short_words.into_iter().for_each(|range| gaps[range].fill(0.0));
    }
}
