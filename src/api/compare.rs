//! Comparing given pairs of documents, with no index.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::baselines::{encoplot, fastdocode};
use crate::collector::attribution::BestSourceCollector;
use crate::collector::matches::Matches;
use crate::collector::results::Report;
use crate::error::{Error, Result, Unreadable};
use crate::extract::{Document, IntoDocument, ReadOptions};
use crate::search::method::Method;
use crate::search::options::QueryOptions;
use crate::search::searcher::Searcher;
use crate::search::semantic::SemanticQuery;
use crate::search::verifier::PairVerifier;
use crate::work::Pipeline;

/// Up to this many consecutive pairs with one query share its analysis.
const MAX_GROUP_PAIRS: usize = 32;

/// The assumed size of a pair, since reading its files' sizes would cost more than it saves.
const PAIR_WEIGHT: u64 = 32 << 10;

/// The passages of `suspicious` that match `source`, with the default options.
pub fn compare(suspicious: &str, source: &str) -> Result<Report> {
    compare_documents(("suspicious", suspicious), ("source", source), &QueryOptions::default())
}

/// The passages of `suspicious` that match `source`. If either is unreadable, the report says so.
pub fn compare_documents(
    suspicious: impl IntoDocument,
    source: impl IntoDocument,
    options: &QueryOptions,
) -> Result<Report> {
    let searcher = Searcher::new(options, &BestSourceCollector)?;
    searcher.load_model(None)?;
    let sources = [Ok(source.into_document())];
    Ok(compare_group(&searcher, &suspicious.into_document(), sources)?.remove(0).0)
}

/// Compares pairs of (suspicious, source) files on all cores. `sink` gets each pair's report and
/// its source's id, in order. It is fastest when pairs with one suspicious file are adjacent.
pub fn compare_files(
    pairs: &[(PathBuf, PathBuf)],
    read_options: &ReadOptions,
    options: &QueryOptions,
    mut sink: impl FnMut(Report, &str) -> Result<()>,
) -> Result<()> {
    let searcher = Searcher::new(options, &BestSourceCollector)?;
    searcher.load_model(None)?;
    let read = |path: &Path| match Document::read(path, read_options) {
        Err(Error::Unreadable(unreadable)) => Ok(Err(unreadable)),
        result => result.map(Ok),
    };
    let groups = pairs
        .chunk_by(|a, b| a.0.as_os_str() == b.0.as_os_str())
        .flat_map(|group| group.chunks(MAX_GROUP_PAIRS));
    Pipeline::new(&options.progress).run(
        groups,
        |group| group.len() as u64 * PAIR_WEIGHT,
        |group| compare_group(&searcher, &read(&group[0].0)?, group.iter().map(|it| read(&it.1))),
        |reports| reports.into_iter().try_for_each(|(report, source)| sink(report, &source)),
    )
}

/// The report of `document` against each of `sources`, with that source's id.
fn compare_group(
    searcher: &Searcher,
    document: &Result<Document, Unreadable>,
    sources: impl IntoIterator<Item = Result<Result<Document, Unreadable>>>,
) -> Result<Vec<(Report, String)>> {
    let (options, analysis) = (searcher.options, searcher.analyze(document)?);
    let analysis = match &analysis {
        ControlFlow::Continue(query) => {
            Ok((query, LazyCell::new(|| PairVerifier::new(query, options, searcher.collector))))
        }
        ControlFlow::Break(unchecked) => Err(unchecked),
    };
    let semantic = match (searcher.load_model(None)?, &analysis) {
        (Some(model), Ok((query, _))) => Some(SemanticQuery::new(model, query, options)),
        _ => None,
    };
    let compare_source = |source: &Document| -> Result<Report> {
        let (query, verifier) = match &analysis {
            Ok(analysis) => analysis,
            Err(unchecked) => return Ok(Report::clone(unchecked)),
        };
        let source_match = match &options.method {
            Method::Adaptive => verifier.verify_target(source, semantic.as_ref()),
            Method::Encoplot(settings) => {
                encoplot::search::compare_pair(searcher, query, source, settings)
            }
            Method::FastDocode(settings) => {
                fastdocode::search::compare_pair(searcher, query, source, settings)
            }
        };
        let (sources, context) = (Vec::from_iter(source_match?), searcher.get_pair_context(source));
        Ok(searcher.collect(query, &Matches { sources, context, ..Matches::default() }))
    };
    let mut reports = Vec::new();
    for source in sources {
        reports.push(match source? {
            Ok(source) => (compare_source(&source)?, source.id),
            Err(source) => (report_unreadable_source(document, &source), source.id),
        });
        options.progress.count_document();
    }
    Ok(reports)
}

fn report_unreadable_source(
    document: &Result<Document, Unreadable>,
    source: &Unreadable,
) -> Report {
    let (id, origin) = match document {
        Ok(document) => (document.id.clone(), document.origin.clone()),
        Err(unreadable) => return unreadable.clone().into(),
    };
    let reason = format!("its source is unreadable: {}: {}", source.id, source.reason);
    let unreadable = Unreadable { id, origin, reason, ..*source };
    Report { unreadable_source: Some(source.id.clone()), ..unreadable.into() }
}
