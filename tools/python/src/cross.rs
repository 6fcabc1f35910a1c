//! A collection against itself: one index, or shards that Python reaches.

use std::sync::mpsc;

use plagindex::{CrossResults, Error, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::documents::Supply;
use crate::index::Index;
use crate::job::{Link, run};
use crate::options::Keywords;
use crate::search::{Output, Results};

/// Streams the reports of `results`, or its groups if `pairs_once` is `None`.
pub fn send_results(
    results: &CrossResults,
    pairs_once: Option<bool>,
    link: &Link<Output>,
) -> Result<()> {
    match pairs_once {
        Some(pairs_once) => results.for_each_report(pairs_once, |report| link.send(report.into())),
        None => results.for_each_group(|group| link.send(Output::Group(group))),
    }
}

/// The reports of a cross over shards, or its groups if `pairs_once` is `None`. `broadcast` passes
/// a request to `answer_cross_request` for all shards, and returns the responses.
#[pyfunction]
#[pyo3(signature = (broadcast, pairs_once, **options))]
pub fn cross_shards(
    broadcast: Bound<PyAny>,
    pairs_once: Option<bool>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Results> {
    let (options, _) = Keywords::parse(broadcast.py(), options, Keywords::searching)?;
    let results = Results::start(Supply::default(), options.progress.clone(), move |link| {
        let send = link.create_sender();
        let results = plagindex::cross_shards(&options, move |request| {
            let (sender, responses) = mpsc::channel();
            send(Output::Request(request, sender))?;
            responses.recv().map_err(|_| Error::Cancelled)
        })?;
        send_results(&results, pairs_once, link)
    })?;
    Ok(Results { broadcast: Some(broadcast.unbind()), ..results })
}

/// The response of `index` to a request of `cross_shards`.
#[pyfunction]
#[pyo3(signature = (index, request, **options))]
pub fn answer_cross_request(
    py: Python,
    index: &Index,
    request: PyBackedBytes,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<u8>> {
    let (options, _) = Keywords::parse(py, options, Keywords::searching)?;
    let index = index.snapshot()?;
    run(py, options.progress.clone(), move || index.answer_cross_request(&request, &options))
}
