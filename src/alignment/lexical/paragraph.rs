//! Paragraph alignments: rewritten paragraphs that keep their terms but few exact matches.
//!
//! Two texts on one topic have similar paragraphs by chance, so this stage runs only for a pair
//! whose other alignments already establish reuse.

use super::exact_match::ExactMatch;
use super::join::join_adjacent;
use super::local_alignment::{LocalAlignment, get_extent};
use super::matching::{AlignedPair, match_words};
use super::pair::Pair;
use super::paragraph_similarity::{ParagraphMatch, ParagraphScorer};
use super::ranges::{Range, find_overlapping, get_hull, get_overlap};

/// Adds paragraph alignments to the disjoint, sorted `alignments`, and removes the parts of those
/// that they replace.
pub fn add_paragraphs(
    pair: &Pair,
    windows: &[Range],
    alignments: Vec<LocalAlignment>,
) -> Vec<LocalAlignment> {
    // A near-duplicate has no unaligned paragraph, and few that could be replaced.
    let guaranteed = alignments.iter().flat_map(|it| &it.pairs).filter(|it| it.exact.is_guaranteed);
    let guaranteed_count: usize = guaranteed.map(|aligned| aligned.exact.len).sum();
    let unaligned_count =
        pair.query.words.len().saturating_sub(alignments.iter().map(|it| it.query.len()).sum());
    if pair.to_words(unaligned_count) < pair.params.min_rewritten_words
        && 2 * guaranteed_count > pair.query.words.len()
    {
        return alignments;
    }
    let mut scorer = ParagraphScorer::new(pair);
    let matches = scorer.find_matches(windows);
    let is_mixed: Vec<bool> = alignments
        .iter()
        .map(|local| local.is_summary || is_rearranged(pair, local, &matches))
        .collect();
    let mut paragraphs = Vec::new();
    for found in matches {
        let indexes = find_overlapping(&alignments, &found.query, |local| local.query.clone());
        let is_mixed = is_mixed[indexes.clone()].contains(&true);
        paragraphs.extend(align_paragraph(
            pair,
            &mut scorer,
            found,
            &alignments[indexes],
            is_mixed,
        ));
    }
    if paragraphs.is_empty() {
        return alignments;
    }
    let mut selected = Vec::new();
    for local in alignments {
        subtract_paragraphs(pair, local, &paragraphs, &mut selected);
    }
    selected.extend(paragraphs);
    selected.sort_by_key(|local| local.query.start);
    join_adjacent(pair, selected)
}

/// Whether `local` consists mostly of whole paragraphs from different parts of the target.
fn is_rearranged(pair: &Pair, local: &LocalAlignment, matches: &[ParagraphMatch]) -> bool {
    let inside = &matches[find_overlapping(matches, &local.query, |it| it.query.clone())];
    let matched_count: usize = inside.iter().map(|it| get_overlap(&it.query, &local.query)).sum();
    let is_jump = |[a, b]: &&[ParagraphMatch; 2]| {
        let expected = a.target.end + (b.query.start - a.query.end);
        pair.to_words(expected.abs_diff(b.target.start)) > pair.params.min_jump_words
    };
    let jump_count = inside.array_windows().filter(is_jump).count();
    2 * matched_count >= local.query.len()
        && jump_count as f32 >= pair.params.min_jump_fraction * inside.len() as f32
}

/// Returns `None` if the `overlapping` alignments describe the paragraph at least as well.
/// `is_mixed` is whether one of them spans several parts of the target.
fn align_paragraph(
    pair: &Pair,
    scorer: &mut ParagraphScorer,
    ParagraphMatch { query, target, anchor, .. }: ParagraphMatch,
    overlapping: &[LocalAlignment],
    is_mixed: bool,
) -> Option<LocalAlignment> {
    let is_contained = |outer: &Range, inner: Range| get_hull(outer, &inner) == *outer;
    let existing = overlapping.iter().flat_map(|local| get_pairs_in(local, &query));
    let (agreeing, conflicting): (Vec<&AlignedPair>, Vec<_>) = existing.partition(|aligned| {
        is_contained(&query, aligned.exact.get_query_range())
            && is_contained(&target, aligned.exact.get_target_range())
    });
    if conflicting.iter().any(|aligned| aligned.exact.is_guaranteed) {
        return None;
    }
    let agreeing_score = sum_scores(agreeing.iter().copied());
    let conflicting_score = sum_scores(conflicting.iter().copied());
    if agreeing_score > conflicting_score {
        let is_covered = overlapping.iter().any(|local| is_contained(&local.query, query.clone()));
        let is_better = if is_covered {
            is_mixed
        } else {
            // An aligned part lends no score to the remainder of its paragraph.
            let (query_part, target_part) =
                get_extent(agreeing.iter().map(|aligned| &aligned.exact));
            let iter_remainder =
                |all: &Range, part: Range| all.clone().filter(move |it| !part.contains(it));
            let similarity = scorer.compute_similarity(
                iter_remainder(&query, query_part),
                iter_remainder(&target, target_part),
            );
            similarity.cosine >= pair.params.min_remainder_cosine
        };
        if !is_better {
            return None;
        }
    }

    let mut chain: Vec<ExactMatch> = agreeing.iter().map(|aligned| aligned.exact).collect();
    if chain.is_empty() {
        chain.push(anchor.with_scores(pair));
    }
    let pairs = match_words(pair, &chain, (&query, &target));
    (sum_scores(pairs.iter()) >= pair.params.paragraph_conflict_weight * conflicting_score)
        .then_some(LocalAlignment { query, target, pairs, is_summary: false })
}

/// Adds to `output` the parts of `local` outside the sorted `paragraphs` that still score.
fn subtract_paragraphs(
    pair: &Pair,
    local: LocalAlignment,
    paragraphs: &[LocalAlignment],
    output: &mut Vec<LocalAlignment>,
) {
    let inside = &paragraphs[find_overlapping(paragraphs, &local.query, |it| it.query.clone())];
    if inside.is_empty() {
        return output.push(local);
    }
    let removed = inside.iter().map(|paragraph| paragraph.query.clone());
    let mut start = local.query.start;
    for removed in removed.chain(std::iter::once(local.query.end..local.query.end)) {
        let query = start..removed.start.max(start);
        start = removed.end;
        let mut pairs = get_pairs_in(&local, &query).to_vec();
        pairs.retain(|it| get_overlap(&it.exact.get_query_range(), &query) == it.exact.len);
        let (_, target) = get_extent(pairs.iter().map(|aligned| &aligned.exact));
        let part = LocalAlignment { query, target, pairs, is_summary: local.is_summary };
        if !part.pairs.is_empty()
            && (part.is_guaranteed() || part.get_net_score(pair) >= pair.params.min_local_score)
        {
            output.push(part);
        }
    }
}

/// The aligned pairs of `local` that overlap the `query` range.
fn get_pairs_in<'a>(local: &'a LocalAlignment, query: &Range) -> &'a [AlignedPair] {
    &local.pairs[find_overlapping(&local.pairs, query, |it| it.exact.get_query_range())]
}

fn sum_scores<'a>(pairs: impl Iterator<Item = &'a AlignedPair>) -> f32 {
    pairs.map(|aligned| aligned.score).sum()
}
