//! The effect of decisions on matches. `review-score.js` has the same rules.

use std::ops::Range;

use super::selection::SelectedDecisions;
use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::union;
use crate::collector::exclusions::mask::ExclusionMask;
use crate::collector::passage_match::PassageMatch;
use crate::collector::query_document::QueryDocument;
use crate::collector::results::Exclusion;

/// Excludes the dismissed ones of `matches`, and adds the dismissed words to `mask`.
pub fn apply_decisions<'a, 'm: 'a>(
    selected: &SelectedDecisions,
    query: &QueryDocument,
    matches: impl Iterator<Item = &'a mut PassageMatch<'m>>,
    mask: &mut ExclusionMask,
) {
    let words = &query.analyzed.words;
    let get_offset = |word| query.offsets.before(query.find_word_start(word)).characters as usize;
    let word_offsets = Vec::from_iter((0..words.len()).map(get_offset));
    // A word is in a range if its first character is.
    let contains_word = |ranges: &[Range<usize>], word: usize| {
        let next = ranges.partition_point(|range| range.end <= word_offsets[word]);
        ranges.get(next).is_some_and(|range| range.start <= word_offsets[word])
    };
    let decisions = || selected.decisions.iter().zip(&selected.source_indexes);

    for passage in matches.filter(|passage| passage.excluded.is_none()) {
        // The source of a group's match represents the other members, which still have the text.
        let is_named =
            |index| passage.located.group.is_none() && index == Some(passage.source_index);
        let applicable = decisions().filter(|&(it, &index)| !it.has_source() || is_named(index));
        let ranges =
            union(applicable.map(|(it, _)| it.get_range().unwrap_or(0..usize::MAX)).collect());
        let (mut size, mut remaining_size) = (0, 0);
        for word in passage.iter_blocks().flatten() {
            let word_size = mask.get_counted_size(words, word..word + 1);
            size += word_size;
            remaining_size += if contains_word(&ranges, word) { 0 } else { word_size };
        }
        // Another source's match of a dismissed passage is often a few words longer.
        let is_significant =
            remaining_size >= query.analyzed.min_words * WORD_SIZE || 2 * remaining_size > size;
        if remaining_size < size && !is_significant {
            passage.excluded = Some(Exclusion::Reviewer);
        }
    }

    let for_all_sources = selected.decisions.iter().filter(|decision| !decision.has_source());
    let ranges = union(for_all_sources.filter_map(|decision| decision.get_range()).collect());
    for word in (0..words.len()).filter(|&word| contains_word(&ranges, word)) {
        mask.mark_words(words, word..word + 1, Exclusion::Reviewer);
    }
}
