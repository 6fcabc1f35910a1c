//! Matches that rest on *exclusive* n-grams, which only two or three documents have.
//!
//! Grouped text is not searched, so the aligner misses a copied paragraph that is mostly
//! quotations. The words between the quotations, and the copied slips in them, still show the copy.

use std::ops::Range;

use crate::alignment::Alignment;
use crate::alignment::lexical::align_occurrence;
use crate::alignment::merge::merge_stored;
use crate::analysis::ranges::{count_covered, union};
use crate::analysis::{GRAM_BYTES, WORD_SIZE};
use crate::collector::query_document::QueryDocument;
use crate::error::Result;
use crate::index::StoredDocument;
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::retrieval::ngram::query_ngrams::{Anchor, QueryNgrams};
use crate::retrieval::ngram::retriever::NgramRetriever;
use crate::search::searcher::Searcher;

/// The source's text may be this many times as long as the query's, and as the last n-gram.
const MAX_BYTE_RATIO: usize = 3;

/// The id of each source that `is_selected`, with an alignment that is dense in exclusive n-grams.
pub fn find_exclusive_matches(
    searcher: &Searcher,
    query: &QueryDocument,
    (retriever, ngrams, frequencies): (&NgramRetriever, &QueryNgrams, &Frequencies),
    is_selected: impl Fn(&str) -> bool,
) -> Result<Vec<(String, Alignment)>> {
    let (words, parameters) = (&query.analyzed.words, &searcher.options.scoring.alignment);
    let min_size = query.analyzed.min_words * WORD_SIZE;
    let min_covered_size = (parameters.min_exclusive_fraction * min_size as f32) as u32;
    let max_gap = (parameters.max_exclusive_gap * WORD_SIZE as f32) as u32;
    let excluded = query.mask.merge_ranges();
    let get_gram = |anchor: &Anchor| {
        let word = anchor.word as usize;
        word..words.find_gram_end(word..words.len()).unwrap_or(word + 1)
    };
    let mut matches = Vec::new();
    for (doc_address, mut anchors) in
        retriever.list_holders(frequencies, parameters.max_exclusive_count as u32)
    {
        anchors.retain(|anchor| count_covered(&excluded, get_gram(anchor)) == 0);
        for run in anchors.chunk_by(|a, b| words.size(a.word as usize..b.word as usize) <= max_gap)
        {
            let hull = run[0].word as usize..get_gram(&run[run.len() - 1]).end;
            if words.size(hull.clone()) < min_size
                || words.sum_sizes(&union(run.iter().map(get_gram).collect())) < min_covered_size
            {
                continue;
            }
            let target = doc_address.open()?;
            if !is_selected(target.id()?) {
                break;
            }
            let max_bytes = MAX_BYTE_RATIO * query.get_span(hull.clone()).len();
            if let Some(span) =
                find_target_span(ngrams, run, &target)?.filter(|it| it.len() <= max_bytes)
                && let Some(alignment) =
                    align_occurrence(&query.analyzed, hull, &target, span.clone())?
                && !overlaps_excluded_region(query, &target, &span)?
            {
                matches.push((target.id()?.to_owned(), alignment));
            }
        }
    }
    Ok(matches)
}

/// The bytes of `target` from the first to the last of the n-grams at `anchors`.
fn find_target_span(
    ngrams: &QueryNgrams,
    anchors: &[Anchor],
    target: &StoredDocument,
) -> Result<Option<Range<usize>>> {
    let keys = ngrams.sort_keys(anchors.iter().map(|anchor| anchor.key));
    let hits = merge_stored(&ngrams.array, keys.iter().map(|&key| ngrams.get_run(key)), target)?;
    let positions = || hits.iter().map(|hit| hit.target_positions[0] as usize);
    Ok(positions()
        .min()
        .zip(positions().max())
        .map(|(first, last)| first..last + MAX_BYTE_RATIO * GRAM_BYTES))
}

fn overlaps_excluded_region(
    query: &QueryDocument,
    target: &StoredDocument,
    span: &Range<usize>,
) -> Result<bool> {
    let mut regions = target.get_regions()?;
    regions.retain(|region| query.analyzed.excluded_kinds.contains(&region.kind));
    let ranges = Vec::from_iter(regions.iter().map(|region| region.to_range()));
    Ok(2 * count_covered(&ranges, span.clone()) > span.len())
}
