//! Which of one document's matches form groups, and which are evidence for a pair.

use std::collections::BTreeMap;
use std::ops::Range;

use super::collection::SearchResult;
use crate::alignment::{Alignment, Support};
use crate::analysis::key;
use crate::analysis::ranges::{
    clip_ranges, count_covered, invert_ranges, union, union_within, wide,
};
use crate::collector::background::Background;
use crate::collector::groups::draft::{
    GroupCriteria, GroupDraft, MAX_GAP_WORDS, OccurrenceSpan, find_groups,
};
use crate::collector::pair_alignment::PairAlignment;
use crate::collector::query_document::QueryDocument;
use crate::search::searcher::Searcher;

/// What the search of one document found.
pub struct Outcome {
    pub groups: Vec<GroupDraft>,
    /// By the other document's id.
    pub pairs: BTreeMap<String, PairOutcome>,
    pub shared_excluded: Vec<Range<usize>>,
    pub exhausted_keys: Vec<u32>,
}

#[derive(Default)]
pub struct PairOutcome {
    /// The alignments that are evidence for the pair.
    pub alignments: Vec<PairAlignment>,
    /// Whether more than its sentences were matched, so that the other document need not align it.
    pub is_aligned: bool,
    /// The matched passages outside the query's groups, each with its bytes in the other document.
    pub passages: Vec<(OccurrenceSpan, Range<u32>)>,
}

pub fn evaluate_matches(
    searcher: &Searcher,
    query: &QueryDocument,
    result: &SearchResult,
    collection_size: u64,
) -> Outcome {
    let (options, analyzed, sources) = (searcher.options, &query.analyzed, &result.matches.sources);
    let (parameters, threshold) = (&options.scoring.alignment, options.group_threshold);
    let background =
        Background::new(analyzed, parameters, &result.document_counts, collection_size, threshold);
    let criteria = GroupCriteria {
        min_source_count: threshold as usize,
        background: &if sources.is_empty() {
            Vec::new()
        } else {
            background.find_common_passages()
        },
        skipped: &analyzed.excluded,
    };
    let groups = find_groups(query, sources, &criteria);
    let skipped = groups.iter().flat_map(|group| &group.words).chain(&analyzed.excluded);
    let counted = invert_ranges(&union(skipped.cloned().collect()), analyzed.words.len());

    // For each source, the aligner's matches and the exclusive ones.
    let mut matches = BTreeMap::<&String, (Vec<_>, Vec<_>)>::new();
    for source in sources {
        matches
            .entry(&source.identity.id)
            .or_default()
            .0
            .extend(source.alignments.iter().map(|it| &it.alignment));
    }
    for (id, alignment) in &result.exclusive_matches {
        matches.entry(id).or_default().1.push(alignment);
    }
    let evaluate = |(id, (aligned, exclusive)): (&String, (Vec<_>, Vec<_>))| {
        (id.clone(), evaluate_pair(query, &background, &counted, &aligned, exclusive))
    };
    let mut pairs: BTreeMap<_, _> = matches.into_iter().map(evaluate).collect();
    result.aligned_ids.iter().for_each(|id| pairs.entry(id.clone()).or_default().is_aligned = true);
    let phrase_words = result.phrase_words.iter().map(|&word| word as usize);
    let ungrouped = phrase_words.filter(|&word| count_covered(&counted, word..word + 1) > 0);
    Outcome {
        groups,
        pairs,
        shared_excluded: background.find_shared_ranges(query.mask.merge_ranges().into_iter()),
        exhausted_keys: ungrouped.filter_map(|word| analyzed.words.gram(word)).map(key).collect(),
    }
}

/// `counted` are the ranges of query words that are neither excluded nor in a group.
fn evaluate_pair(
    query: &QueryDocument,
    background: &Background,
    counted: &[Range<usize>],
    aligned: &[&Alignment],
    mut exclusive: Vec<&Alignment>,
) -> PairOutcome {
    let analyzed = &query.analyzed;
    let find_words = |alignment: &Alignment| analyzed.find_words(wide(&alignment.query_span));
    let overlaps = |a: &Alignment, b: &Alignment| {
        a.query_span.start < b.query_span.end && b.query_span.start < a.query_span.end
    };
    let uncounted = if exclusive.is_empty() {
        Vec::new()
    } else {
        invert_ranges(counted, analyzed.words.len())
    };
    // Where no group hides words from the aligner, its significance test decides.
    exclusive.retain(|&alignment| {
        let words = find_words(alignment);
        let mut uncounted = clip_ranges(&uncounted, words);
        uncounted.any(|range| query.mask.get_counted_size(&analyzed.words, range) > 0)
            || aligned.iter().any(|it| it.support == Support::Counted && overlaps(it, alignment))
    });
    let (mut alignments, mut passages) = (Vec::new(), Vec::new());
    for &alignment in aligned {
        let is_passage = alignment.support == Support::Counted;
        if (is_passage || alignment.support == Support::Sentence)
            && background.is_evidence(alignment, counted)
        {
            let replaced_count =
                exclusive.extract_if(.., |it| is_passage && overlaps(it, alignment)).count();
            alignments.push(PairAlignment::new(analyzed, alignment, replaced_count > 0));
        }
        if is_passage
            && 2 * count_covered(counted, find_words(alignment)) > find_words(alignment).len()
        {
            let blocks = alignment.blocks.iter().map(|block| wide(&block.query_words)).collect();
            let span = OccurrenceSpan::from_query(query, &union_within(blocks, MAX_GAP_WORDS));
            passages.push((
                OccurrenceSpan { is_close_copy: false, ..span },
                alignment.target_span.clone(),
            ));
        }
    }
    let is_aligned =
        !exclusive.is_empty() || aligned.iter().any(|it| it.support != Support::Sentence);
    alignments.extend(exclusive.into_iter().map(|it| PairAlignment::new(analyzed, it, true)));
    PairOutcome { alignments, is_aligned, passages }
}
