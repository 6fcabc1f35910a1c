//! Glyphs that are drawn on top of each other: shadows, synthetic bold and accents.

use unicode_normalization::char::is_combining_mark;

use super::page_content::Glyph;
use super::spelling::{combining_accent, with_marks};

/// More than any letter with its marks.
const MAX_CLUSTER_BYTES: usize = 32;
/// More glyphs than a line has. It bounds the backward search.
const MAX_SPAN_LENGTH: usize = 256;

/// Removes each span of `row` that repeats the preceding span within `max_offset` ems.
pub fn remove_repeated_spans(row: &mut Vec<Glyph>, max_offset: f32) {
    if !row.array_windows().any(|[a, b]| is_backward_step(a, b)) {
        return;
    }
    let (mut kept_count, mut index) = (1, 1);
    while index < row.len() {
        let (kept, rest) = row.split_at_mut(index);
        let kept = &mut kept[..kept_count];
        if let Some(length) = find_repeated_length(kept, rest, max_offset) {
            let pairs = kept[kept_count - length..].iter_mut().zip(rest);
            for (original, copy) in pairs.filter(|(_, copy)| copy.is_shown()) {
                original.visibility = copy.visibility;
            }
            index += length;
        } else {
            row.swap(kept_count, index);
            (kept_count, index) = (kept_count + 1, index + 1);
        }
    }
    row.truncate(kept_count);
}

fn is_backward_step(previous: &Glyph, next: &Glyph) -> bool {
    next.x < previous.x + 0.5 * previous.width
}

/// The length of a suffix of `kept` that is drawn again as a prefix of `rest`.
fn find_repeated_length(kept: &[Glyph], rest: &[Glyph], max_offset: f32) -> Option<usize> {
    let (last, next) = kept.last().zip(rest.first())?;
    if !is_backward_step(last, next) {
        return None;
    }
    let max_offset = max_offset * next.size;
    let is_copy = |(original, copy): (&Glyph, &Glyph)| {
        (original.x - copy.x).abs() <= max_offset
            && (original.y - copy.y).abs() <= max_offset
            && original.text == copy.text
    };
    // A double letter in right-to-left logical order also steps back, but by its whole width.
    let min_length = if (next.x - last.x).abs() < 0.5 * last.width { 1 } else { 2 };
    (min_length..=kept.len().min(rest.len()).min(MAX_SPAN_LENGTH))
        .map(|length| &kept[kept.len() - length..])
        .take_while(|span| span[0].x >= next.x - max_offset)
        .find(|span| span.iter().zip(rest).all(is_copy))
        .map(<[_]>::len)
}

/// Joins accents to their letters, and drops overprints that sorting has made adjacent.
pub fn merge_accents(row: &mut Vec<Glyph>, is_right_to_left: bool) {
    // Vowel marks must stay with their letters when a line is reversed.
    let is_mark = |glyph: &Glyph| is_right_to_left && glyph.text.chars().all(is_combining_mark);
    let attach_mark = |mark: &Glyph, letter: &Glyph| {
        let middle = mark.x + mark.width / 2.0;
        let marks = match combining_accent(&mark.text) {
            Some(accent) if letter.x < middle && middle < letter.end() => accent.to_string(),
            None if is_mark(mark) && (middle - letter.x) < letter.width * 0.9 => {
                mark.text.to_string()
            }
            _ => return None,
        };
        (letter.text.len() < MAX_CLUSTER_BYTES && letter.text.starts_with(char::is_alphabetic))
            .then(|| Glyph { text: with_marks(&letter.text, &marks).into(), ..letter.clone() })
    };
    row.dedup_by(|glyph, last| {
        if !is_right_to_left && glyph.x >= last.end() {
            return false;
        }
        if (glyph.x - last.x).abs() < 0.2 * last.width
            && last.text == glyph.text
            && last.visibility == glyph.visibility
        {
            return true;
        }
        let merged = attach_mark(last, glyph).or_else(|| attach_mark(glyph, last));
        merged.map(|merged| *last = merged).is_some()
    });
}
