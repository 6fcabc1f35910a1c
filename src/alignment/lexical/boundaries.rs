//! The boundaries of a local alignment in one text.
//!
//! An aligned word adds its score, an unaligned word is penalized, and a boundary at the end of a
//! sentence gets a bonus. The result is the maximum-sum range.

use super::pair::Sequence;
use super::ranges::Range;
use crate::analysis::sentences::is_terminator;

/// Calls [`extend_range`] with the scores of `aligned_words`, and `-mismatch` for other words.
pub fn extend_over_pairs(
    text: Sequence,
    bounds: &Range,
    required: &Range,
    aligned_words: impl Iterator<Item = (Range, f32)>,
    mismatch: f32,
) -> Range {
    let mut gains: Vec<f32> =
        bounds.clone().map(|word| -mismatch * text.get_word_length(word)).collect();
    for (words, score) in aligned_words {
        gains[words.start - bounds.start..][..words.len()].fill(score / words.len() as f32);
    }
    extend_range(text, bounds, required, |word| gains[word - bounds.start], f32::INFINITY)
}

/// The maximum-sum subrange of `bounds` that contains `required`. Extension stops where the sum is
/// `max_drop` below its peak.
pub fn extend_range(
    text: Sequence,
    bounds: &Range,
    required: &Range,
    get_gain: impl Fn(usize) -> f32,
    max_drop: f32,
) -> Range {
    let backward = (bounds.start..required.start).rev().map(|word| (word, get_gain(word)));
    let forward = (required.end..bounds.end).map(|word| (word + 1, get_gain(word)));
    find_peak(text, required.start, backward, max_drop)
        ..find_peak(text, required.end, forward, max_drop)
}

/// The boundary that maximizes the cumulative gain plus the boundary bonus.
fn find_peak(
    text: Sequence,
    first: usize,
    steps: impl Iterator<Item = (usize, f32)>,
    max_drop: f32,
) -> usize {
    let max_bonus = text.params.get_max_bonus();
    let (mut sum, mut best) = (0.0, (get_bonus(text, first), first));
    for (boundary, gain) in steps {
        sum += gain;
        if sum + max_bonus > best.0 {
            let total = sum + get_bonus(text, boundary);
            best = if total > best.0 { (total, boundary) } else { best };
        } else if sum + max_drop < best.0 {
            break;
        }
    }
    best.1
}

/// The bonus for a boundary immediately before `word`.
fn get_bonus(text: Sequence, word: usize) -> f32 {
    if word == 0 || word == text.words.len() {
        return text.params.paragraph_bonus;
    }
    let separator = text.get_separator(word - 1);
    if matches!(separator, "" | " " | ", ") {
        return 0.0;
    }
    let is_lower = text.text[text.words.span(word).start..].starts_with(char::is_lowercase);
    let newline_count = separator.bytes().filter(|&byte| byte == b'\n').count();
    let is_spaced = separator.len() > 1;
    let is_initial = text.words.word(word - 1).len() == 1;
    match (is_spaced && separator.contains(is_terminator), newline_count) {
        (_, 2..) => text.params.paragraph_bonus,
        (true, 1) if !is_lower => text.params.paragraph_bonus,
        (true, _) if !is_lower && !is_initial => text.params.sentence_bonus,
        (true, _) => text.params.ambiguous_stop_bonus,
        (false, 1) if !is_lower => text.params.line_bonus,
        _ => 0.0,
    }
}
