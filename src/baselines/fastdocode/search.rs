//! FastDocode as a search of the stored texts. Each source is read once for a batch of queries.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::extend::Extender;
use super::profile::preprocess;
use super::screen::Screen;
use crate::analysis::{Grams, Words};
use crate::baselines::describe::Extent;
use crate::baselines::report::{build_source_match, collect_sources, get_weight, measure_overlap};
use crate::collector::matches::{InMemoryTarget, SourceMatch};
use crate::collector::query_document::QueryDocument;
use crate::collector::results::Report;
use crate::error::Result;
use crate::extract::Document;
use crate::index::{DocAddress, Index};
use crate::search::input::{LoadedQuery, QueryInput};
use crate::search::method::fastdocode::FastDocodeOptions;
use crate::search::searcher::Searcher;
use crate::work::{Batches, Pipeline};

/// The text of one batch. Its tables take about ten times as much.
const BATCH_BYTES: u64 = 64 << 20;

/// The sources in which one query has extents.
type SourceExtents<'a> = Vec<(DocAddress<'a>, Vec<Extent>)>;

pub fn compare_pair(
    searcher: &Searcher,
    query: &QueryDocument,
    target: &Document,
    settings: &FastDocodeOptions,
) -> Result<Option<SourceMatch>> {
    let target_words = Words::new(&target.text);
    let (profile, bigrams) = preprocess(&query.analyzed.words, settings);
    let (target_profile, target_bigrams) = preprocess(&target_words, settings);
    if Screen::new(&[profile], settings).related(&target_profile).is_empty() {
        return Ok(None);
    }
    let extents = Extender::new(&target_words, target_bigrams, settings)
        .extents(&query.analyzed.words, &bigrams);
    let mut source = build_source_match(searcher, query, &InMemoryTarget::new(target), extents)?;
    if let Some(source) = &mut source {
        source.overlap =
            measure_overlap(searcher, [&*query.document.text, &target.text], Grams::Words)?;
    }
    Ok(source)
}

pub fn search_each<'a, Input: QueryInput<'a>>(
    searcher: &Searcher,
    index: &'a Index,
    inputs: impl IntoIterator<Item = Input>,
    settings: &FastDocodeOptions,
    mut sink: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    let pipeline = Pipeline::new(&searcher.options.progress);
    let mut batches = Batches::new(BATCH_BYTES, |batch: Vec<LoadedQuery>| {
        let work = batch.iter().zip(find_extents(searcher, index, &batch, settings)?);
        let report = |(input, extents)| build_report(searcher, index, input, extents);
        pipeline.run(work, |(input, _)| get_weight(input), report, &mut sink)
    });
    let load = |input: Input| input.load(index, searcher.options);
    pipeline.run(inputs, Input::get_size, load, |query| batches.push(get_weight(&query), query))?;
    batches.flush()
}

fn build_report(
    searcher: &Searcher,
    index: &Index,
    input: &LoadedQuery,
    extents: SourceExtents,
) -> Result<Report> {
    let query = match searcher.analyze(&input.document)? {
        ControlFlow::Continue(query) => query,
        ControlFlow::Break(unchecked) => return Ok(unchecked),
    };
    let mut sources = Vec::new();
    for (doc_address, extents) in extents {
        let target = doc_address.open()?;
        if let Some(source) = build_source_match(searcher, &query, &target, extents)? {
            let overlap =
                measure_overlap(searcher, [&*query.document.text, &target.text()?], index.grams())?;
            sources.push(SourceMatch { overlap, ..source });
        }
    }
    collect_sources(searcher, index, (input, &query), sources)
}

/// Algorithm 3.1.
fn find_extents<'a>(
    searcher: &Searcher,
    index: &'a Index,
    batch: &[LoadedQuery],
    settings: &FastDocodeOptions,
) -> Result<Vec<SourceExtents<'a>>> {
    let words: Vec<_> = batch.par_iter().map(|query| Words::new(query.get_text())).collect();
    let (profiles, bigrams): (Vec<_>, Vec<_>) =
        words.par_iter().map(|words| preprocess(words, settings)).unzip();
    let screen = Screen::new(&profiles, settings);
    drop(profiles);
    let search_source = |&(_, doc_address): &(&str, DocAddress)| {
        searcher.options.progress.check()?;
        let target_words = Words::new(&doc_address.open()?.text()?);
        let (profile, target_bigrams) = preprocess(&target_words, settings);
        let mut related = screen.related(&profile);
        related.retain(|&query| !batch[query].own_entries.skipped.contains(&doc_address));
        if related.is_empty() {
            return Ok(Vec::new());
        }
        let extender = Extender::new(&target_words, target_bigrams, settings);
        let extend = |query: usize| (query, extender.extents(&words[query], &bigrams[query]));
        Ok(related.into_iter().map(extend).filter(|(_, extents)| !extents.is_empty()).collect())
    };
    let sources = index.documents_by_id()?;
    let by_source: Vec<Vec<_>> = sources.par_iter().map(search_source).collect::<Result<_>>()?;
    let mut by_query = vec![Vec::new(); batch.len()];
    for ((_, doc_address), queries) in sources.into_iter().zip(by_source) {
        queries
            .into_iter()
            .for_each(|(query, extents)| by_query[query].push((doc_address, extents)));
    }
    Ok(by_query)
}
