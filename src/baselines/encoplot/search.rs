//! ENCOPLOT as a search: the kernel matrix, the best queries for each source, and the merge.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::clustering::extents;
use crate::alignment::merge::{merge, merge_stored};
use crate::analysis::{GramArray, Grams, radix};
use crate::baselines::kernel::{Embedding, Kernel};
use crate::baselines::matrix::Matrix;
use crate::baselines::ranking::SourceRankings;
use crate::baselines::report::{build_source_match, collect_sources, get_weight};
use crate::collector::matches::{InMemoryTarget, SourceMatch};
use crate::collector::overlap::{DocumentSize, Overlap};
use crate::collector::query_document::QueryDocument;
use crate::collector::results::Report;
use crate::error::{Error, Parameter, Result};
use crate::extract::Document;
use crate::index::{DocAddress, Index};
use crate::search::input::{LoadedQuery, QueryInput};
use crate::search::method::encoplot::EncoplotOptions;
use crate::search::searcher::Searcher;
use crate::work::Pipeline;

/// The number of keys in one lookup, which bounds the postings in memory.
const LOOKUP_KEY_COUNT: usize = 4096;

pub fn compare_pair(
    searcher: &Searcher,
    query: &QueryDocument,
    target: &Document,
    settings: &EncoplotOptions,
) -> Result<Option<SourceMatch>> {
    let arrays =
        [&*query.document.text, &target.text].map(|text| GramArray::new(text, Grams::Bytes));
    let hits = merge(&arrays[0], &arrays[1])?;
    let source = build_source_match(
        searcher,
        query,
        &InMemoryTarget::new(target),
        extents(&hits, settings),
    )?;
    Ok(source.map(|source| {
        let sizes = arrays.each_ref().map(DocumentSize::from_array);
        SourceMatch {
            overlap: Overlap::new(&hits, sizes, searcher.collector.get_max_plot_points()),
            ..source
        }
    }))
}

pub fn search_each<'a, Input: QueryInput<'a>>(
    searcher: &Searcher,
    index: &'a Index,
    inputs: impl IntoIterator<Item = Input>,
    settings: &EncoplotOptions,
    sink: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    if index.grams() != Grams::Bytes {
        let problem = "bytes is required when the index is built: the encoplot method needs the \
                       n-gram at every byte";
        return Err(Error::invalid_parameter(Parameter::Grams, problem));
    }
    let (progress, mut queries) = (&searcher.options.progress, Vec::new());
    let load = |input: Input| input.load(index, searcher.options);
    Pipeline::new(progress).run(inputs, Input::get_size, load, |query| {
        queries.push(query);
        Ok(())
    })?;
    let matrix = Matrix::new(index, Kernel::default(), Embedding::Presence, progress)?;
    let candidates = select_candidates(&matrix, &queries, settings.top as usize)?;
    let search =
        |(input, candidates): (&LoadedQuery, Vec<_>)| match searcher.analyze(&input.document)? {
            ControlFlow::Break(unchecked) => Ok(unchecked),
            ControlFlow::Continue(query) => {
                let sources = verify_candidates(searcher, index, &query, &candidates, settings)?;
                collect_sources(searcher, index, (input, &query), sources)
            }
        };
    Pipeline::new(progress).run(
        queries.iter().zip(candidates),
        |(it, _)| get_weight(it),
        search,
        sink,
    )
}

/// Section 2.2: for each query, the sources that rank it among their `top`.
fn select_candidates<'a>(
    matrix: &Matrix<'a>,
    queries: &[LoadedQuery],
    top: usize,
) -> Result<Vec<Vec<DocAddress<'a>>>> {
    let mut rankings = SourceRankings::new(matrix, top);
    let add_row = |query: &LoadedQuery, values: &[f64]| {
        let id = query.document.as_ref().map_or("", |document| &document.id);
        let is_eligible = |&(column, value): &(usize, f64)| {
            value > 0.0 && !query.own_entries.skipped.contains(&matrix.sources[column].1)
        };
        rankings.add(id.to_owned(), values.iter().copied().enumerate().filter(is_eligible));
        Ok(())
    };
    let mut rows = matrix.rows(|query: &&LoadedQuery| query.get_text(), add_row);
    queries.iter().try_for_each(|query| rows.push(matrix.weight(query.get_text()), query))?;
    rows.flush()?;
    drop(rows);
    let mut candidates = vec![Vec::new(); queries.len()];
    for (ranking, &(_, source)) in rankings.finish().1.iter().zip(&matrix.sources) {
        ranking.iter().for_each(|&(_, query)| candidates[query].push(source));
    }
    Ok(candidates)
}

/// Sections 2.3 and 2.4. Each merge skips the keys that the postings show its source to lack.
fn verify_candidates(
    searcher: &Searcher,
    index: &Index,
    query: &QueryDocument,
    candidates: &[DocAddress],
    settings: &EncoplotOptions,
) -> Result<Vec<SourceMatch>> {
    let array = GramArray::new(&query.document.text, Grams::Bytes);
    let runs: Vec<_> = radix::runs(array.pairs()).collect();
    let keys: Vec<_> = runs.iter().map(|run| radix::key(run[0])).collect();
    let mut candidate_keys = vec![Vec::new(); candidates.len()];
    for segment in index.segments() {
        let mut candidate_indexes = vec![None; segment.number_limit() as usize];
        for (doc_address, candidate) in candidates.iter().zip(0u32..) {
            if std::ptr::eq(doc_address.segment, segment) {
                candidate_indexes[doc_address.number as usize] = Some(candidate);
            }
        }
        for (keys, first) in keys.chunks(LOOKUP_KEY_COUNT).zip((0..).step_by(LOOKUP_KEY_COUNT)) {
            let hits = segment.look_up(keys)?;
            for key in 0..keys.len() {
                for candidate in
                    hits.of(key).iter().filter_map(|&it| candidate_indexes[it as usize])
                {
                    candidate_keys[candidate as usize].push(first + key as u32);
                }
            }
        }
    }
    let (query_size, max_points) =
        (DocumentSize::from_array(&array), searcher.collector.get_max_plot_points());
    let verify = |(doc_address, keys): (&DocAddress, Vec<u32>)| {
        searcher.options.progress.check()?;
        let target = doc_address.open()?;
        let hits = merge_stored(&array, keys.iter().map(|&key| runs[key as usize]), &target)?;
        let sizes = [query_size, DocumentSize::from_stored(&target)];
        let source = build_source_match(searcher, query, &target, extents(&hits, settings))?;
        Ok(source.map(|it| SourceMatch { overlap: Overlap::new(&hits, sizes, max_points), ..it }))
    };
    candidates.par_iter().zip(candidate_keys).filter_map(|it| verify(it).transpose()).collect()
}
