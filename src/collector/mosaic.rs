//! The significance test of a mosaic: many short sentences, of which each alone may be chance.

use std::collections::BTreeMap;
use std::ops::Range;

use super::passage_match::PassageMatch;
use crate::alignment::{AlignmentParameters, Support, ln};
use crate::analysis::ranges::union;

/// Maximum number of matched sentences in a tested window, which keeps the time linear.
const MAX_WINDOW_MATCHES: usize = 128;

/// Removes the sentence matches that are in no significant mosaic. `sentences` are all the query's
/// sentences that could have matched.
///
/// A sentence inside a passage is explained by that passage, and is no further evidence. Returns
/// those of them that would be in a mosaic without the passages, which a reviewer may dismiss.
pub fn retain_mosaics<'a>(
    matches: &mut Vec<PassageMatch<'a>>,
    sentences: &[Range<usize>],
    document_count: u64,
    parameters: &AlignmentParameters,
) -> Vec<PassageMatch<'a>> {
    let mut explained = Vec::from_iter(matches.iter().filter(|it| is_sentence(it)).cloned());
    if explained.is_empty() {
        return explained;
    }
    let is_explained = create_explanation_test(matches);
    matches.retain(|passage| !is_explained(passage));
    retain_significant(matches, sentences, document_count, parameters);
    retain_significant(&mut explained, sentences, document_count, parameters);
    explained.retain(is_explained);
    explained
}

/// A test of whether a match is a sentence inside one of the counted passages of `matches`.
pub fn create_explanation_test(matches: &[PassageMatch]) -> impl Fn(&PassageMatch) -> bool + use<> {
    let passages =
        matches.iter().filter(|it| !is_sentence(it) && !it.is_semantic() && it.excluded.is_none());
    let matched = union(passages.flat_map(PassageMatch::iter_blocks).collect());
    move |passage| {
        let block = matched.get(matched.partition_point(|it| it.end < passage.words.end));
        is_sentence(passage) && block.is_some_and(|block| block.start <= passage.words.start)
    }
}

fn is_sentence(passage: &PassageMatch) -> bool {
    passage.located.alignment.support == Support::Sentence
}

fn retain_significant(
    matches: &mut Vec<PassageMatch>,
    sentences: &[Range<usize>],
    document_count: u64,
    parameters: &AlignmentParameters,
) {
    let get_index =
        |it: &PassageMatch| sentences.partition_point(|sentence| sentence.end <= it.words.start);
    let rate = parameters.sentence_match_rate * ln(1.0 + document_count as f32);
    // The matches of excluded sources must not make those of counted sources significant.
    let [among_counted, among_all] = [false, true].map(|includes_excluded| {
        let mut source_counts = BTreeMap::new();
        for passage in matches
            .iter()
            .filter(|it| is_sentence(it) && (includes_excluded || it.excluded.is_none()))
        {
            *source_counts.entry(get_index(passage)).or_insert(0.0) += 1.0;
        }
        // A sentence that several sources have is more likely a stock phrase.
        let weigh = |(index, count): (usize, f32)| {
            (index, count.recip().max(parameters.min_sentence_weight))
        };
        find_significant_windows(
            &source_counts.into_iter().map(weigh).collect::<Vec<_>>(),
            rate,
            parameters,
        )
    });
    matches.retain(|passage| {
        let windows = if passage.excluded.is_some() { &among_all } else { &among_counted };
        !is_sentence(passage) || windows.iter().any(|window| window.contains(&get_index(passage)))
    });
}

/// A scan statistic: the ranges of sentence indexes with far more matches than a Poisson process
/// of `rate` gives. `matches` are (sentence index, weight) pairs in order.
fn find_significant_windows(
    matches: &[(usize, f32)],
    rate: f32,
    parameters: &AlignmentParameters,
) -> Vec<Range<usize>> {
    let mut windows = Vec::new();
    for (start, &(first, _)) in matches.iter().enumerate() {
        let (mut observed, mut end) = (0.0, None);
        for &(last, weight) in matches[start..].iter().take(MAX_WINDOW_MATCHES) {
            observed += weight;
            let expected = rate * (last + 1 - first) as f32;
            let log_likelihood_ratio = observed * ln(observed / expected) - observed + expected;
            if observed > expected.max(parameters.min_mosaic_sentences)
                && log_likelihood_ratio >= parameters.min_mosaic_score
            {
                end = Some(last + 1);
            }
        }
        windows.extend(end.map(|end| first..end));
    }
    union(windows)
}
