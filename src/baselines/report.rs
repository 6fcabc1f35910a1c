//! From a baseline's extents to matches for the common collect stage.

use super::describe::{Extent, describe};
use crate::alignment::merge::merge;
use crate::analysis::{GramArray, Grams};
use crate::collector::matches::{Matches, SourceMatch, TargetDocument};
use crate::collector::overlap::{DocumentSize, Overlap};
use crate::collector::query_document::QueryDocument;
use crate::collector::results::Report;
use crate::error::Result;
use crate::index::Index;
use crate::search::input::LoadedQuery;
use crate::search::searcher::Searcher;

/// The weight of a query in a pipeline: its text, and an allowance for its other allocations.
pub fn get_weight(input: &LoadedQuery) -> u64 {
    input.get_text().len() as u64 + 1024
}

/// The match of those `extents` that are passages, without its overlap.
pub fn build_source_match(
    searcher: &Searcher,
    query: &QueryDocument,
    target: &impl TargetDocument,
    extents: Vec<Extent>,
) -> Result<Option<SourceMatch>> {
    let min_words = searcher.options.min_words;
    SourceMatch::new(
        target,
        describe(&query.document.text, &query.analyzed.words, target, extents, min_words)?,
    )
}

/// The overlap of two texts that have not been merged.
pub fn measure_overlap(searcher: &Searcher, texts: [&str; 2], grams: Grams) -> Result<Overlap> {
    let arrays = texts.map(|text| GramArray::new(text, grams));
    let sizes = arrays.each_ref().map(DocumentSize::from_array);
    Ok(Overlap::new(
        &merge(&arrays[0], &arrays[1])?,
        sizes,
        searcher.collector.get_max_plot_points(),
    ))
}

pub fn collect_sources(
    searcher: &Searcher,
    index: &Index,
    (input, query): (&LoadedQuery, &QueryDocument),
    sources: Vec<SourceMatch>,
) -> Result<Report> {
    let context = searcher.get_index_context(index, &input.own_entries)?;
    Ok(searcher.collect(query, &Matches { sources, context, ..Matches::default() }))
}
