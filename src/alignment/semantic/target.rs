//! Reading the sentences of a target around its retrieved windows.

use std::ops::Range;

use super::sentences::{Sentence, SentenceReader};
use crate::alignment::types::TargetText;
use crate::analysis::ranges::{iter_gaps, union};
use crate::analysis::sentences::is_sentence_start;
use crate::analysis::{RegionKind, Words};
use crate::error::Result;

/// The target is read this far around a window, so that the sentences at its ends are whole.
const CONTEXT_BYTES: usize = 400;

/// The sentences around the byte ranges `windows`, outside the regions of the `excluded_kinds`.
pub fn read_sentences(
    target: &dyn TargetText,
    windows: impl Iterator<Item = Range<usize>>,
    excluded_kinds: &[RegionKind],
    reader: &SentenceReader,
) -> Result<Vec<Sentence>> {
    let (mut sentences, mut regions) = (Vec::new(), target.get_regions()?);
    regions.retain(|region| excluded_kinds.contains(&region.kind));
    let excluded: Vec<_> = regions.iter().map(|region| region.to_range()).collect();
    let widen = |span: Range<usize>| {
        let end = target.get_byte_count().min(span.end + CONTEXT_BYTES);
        span.start.saturating_sub(CONTEXT_BYTES)..end
    };
    for span in union(windows.map(widen).collect()) {
        for part in iter_gaps(&excluded, span.clone()) {
            let (base, text) = target.get_window(part.clone())?;
            let (text, words) = (&*text, Words::new(&text));
            let starts = || (1..words.len()).filter(|&it| is_sentence_start(text, &words, it));
            let is_near = |word: usize, position: usize| {
                (base + words.span(word).start).abs_diff(position) < CONTEXT_BYTES
            };
            // A sentence that the span cuts is left out.
            let is_start_cut = part.start == span.start && span.start > 0;
            let is_end_cut = part.end == span.end && span.end < target.get_byte_count();
            let start = starts().next().filter(|&it| is_start_cut && is_near(it, span.start));
            let end = starts().next_back().filter(|&it| is_end_cut && is_near(it, span.end));
            let range = start.unwrap_or(0)..end.unwrap_or(words.len());
            reader.append_sentences((text, base), &words, range, &mut sentences);
        }
    }
    Ok(sentences)
}
