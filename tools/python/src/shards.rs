//! The steps of a search over shards, each for a batch of documents and each a task for Dask.
//!
//! Between the steps, values travel as bytes that Python does not look into.

use std::path::PathBuf;

use plagindex::{
    Document, Error, Frequencies, IntoDocument, Matches, Progress, Result, ShardSearch, Unreadable,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use rayon::prelude::*;

use crate::documents::Supply;
use crate::errors::{OrRaise, package_error};
use crate::index::Index;
use crate::job::{run, run_on};
use crate::options::Keywords;
use crate::records::Report;
use crate::wire::{decode, encode};

/// What a document weighs in a batch beside its text, so that empty ones fill it too.
const DOCUMENT_BYTES: u64 = 1 << 10;

type Batch = Vec<Result<Document, Unreadable>>;

/// The steps have a value for each of these, in order.
fn readable(batch: &[u8]) -> Result<Vec<Document>> {
    Ok(decode::<Batch>(batch)?.into_iter().flatten().collect())
}

fn same_length<T>(values: Vec<T>, length: usize) -> Result<Vec<T>> {
    let mismatch = || Error::InvalidOption("these values are of another batch".into());
    (values.len() == length).then_some(values).ok_or_else(mismatch)
}

/// Opens (path, fingerprint) shards as one index, if each is the one that was built.
#[pyfunction]
pub fn open_shards(py: Python, shards: Vec<(PathBuf, String)>) -> PyResult<Index> {
    let mut all: Option<plagindex::Index> = None;
    for (path, fingerprint) in &shards {
        let shard = py.detach(|| plagindex::Index::open(path)).or_raise(py)?;
        if shard.info().fingerprint != *fingerprint {
            let message =
                format!("{}: holds other documents than it was built with", path.display());
            return Err(package_error(py, "BadIndexError", message));
        }
        all = Some(match all {
            Some(all) => all.join_disjoint(shard).or_raise(py)?,
            None => shard,
        });
    }
    let paths: Vec<_> = shards.into_iter().map(|(path, _)| path).collect();
    Index::of(&paths, all.ok_or_else(|| PyValueError::new_err("no shard was named"))?)
}

/// One of `parts` parts of an index's ids. An id falls into the same part in any index.
#[pyfunction]
pub fn ids_in_part(py: Python, index: &Index, part: u32, parts: u32) -> PyResult<Vec<String>> {
    let index = index.snapshot()?;
    run(py, Progress::default(), move || {
        Ok(index.ids_in_part(part, parts)?.into_iter().map(str::to_owned).collect())
    })
}

/// Reads documents into batches of about `batch_bytes`.
#[pyfunction]
#[pyo3(signature = (documents, batch_bytes, **options))]
pub fn read_batches(
    documents: &Bound<PyAny>,
    batch_bytes: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<Vec<u8>>> {
    let (options, reading) = Keywords::parse(documents.py(), options, Keywords::searching)?;
    run_on(documents.py(), Supply::new(documents)?, options.progress, move |link| {
        let (mut documents, mut batches) = (link.documents(&reading).peekable(), Vec::new());
        while documents.peek().is_some() {
            let (mut pending, mut bytes) = (Vec::new(), 0);
            while let Some(next) = documents.next_if(|_| pending.is_empty() || bytes < batch_bytes)
            {
                bytes += next.size() + DOCUMENT_BYTES;
                pending.push(next);
            }
            let batch: Batch = pending.into_par_iter().map(IntoDocument::into_document).collect();
            batches.push(encode(&batch));
        }
        Ok(batches)
    })
}

/// The first step: how common the batch's n-grams are in these shards.
#[pyfunction]
#[pyo3(signature = (index, batch, **options))]
pub fn frequencies(
    py: Python,
    index: &Index,
    batch: PyBackedBytes,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<u8>> {
    let (options, _) = Keywords::parse(py, options, Keywords::searching)?;
    let index = index.snapshot()?;
    run(py, options.progress.clone(), move || {
        let search = ShardSearch::query(&options)?;
        let counted = readable(&batch)?
            .into_par_iter()
            .map(|document| search.count_frequencies(&index, &document));
        Ok(encode(&counted.collect::<Result<Vec<_>>>()?))
    })
}

/// The sum of the first step over all shards.
#[pyfunction]
pub fn add_frequencies(
    py: Python,
    first: PyBackedBytes,
    others: Vec<PyBackedBytes>,
) -> PyResult<Vec<u8>> {
    run(py, Progress::default(), move || {
        let mut sums: Vec<Frequencies> = decode(&first)?;
        for other in others {
            let other: Vec<Frequencies> = same_length(decode(&other)?, sums.len())?;
            sums.iter_mut().zip(&other).try_for_each(|(sum, more)| sum.add(more))?;
        }
        Ok(encode(&sums))
    })
}

/// The second step: what these shards hold of the batch.
#[pyfunction]
#[pyo3(signature = (index, batch, frequencies, **options))]
pub fn find_matches(
    py: Python,
    index: &Index,
    batch: PyBackedBytes,
    frequencies: PyBackedBytes,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<u8>> {
    let (options, _) = Keywords::parse(py, options, Keywords::searching)?;
    let index = index.snapshot()?;
    run(py, options.progress.clone(), move || {
        let (search, documents) = (ShardSearch::query(&options)?, readable(&batch)?);
        let frequencies: Vec<Frequencies> = same_length(decode(&frequencies)?, documents.len())?;
        let matches = documents
            .par_iter()
            .zip(&frequencies)
            .map(|(document, frequencies)| search.matches(&index, document, frequencies));
        Ok(encode(&matches.collect::<Result<Vec<_>>>()?))
    })
}

/// The last step: the batch's reports.
#[pyfunction]
#[pyo3(signature = (batch, matches, **options))]
pub fn conclude(
    py: Python,
    batch: PyBackedBytes,
    matches: Vec<PyBackedBytes>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<Report>> {
    let (options, _) = Keywords::parse(py, options, Keywords::searching)?;
    run(py, options.progress.clone(), move || {
        let (search, batch) = (ShardSearch::query(&options)?, decode::<Batch>(&batch)?);
        let count = batch.iter().flatten().count();
        let of_shard =
            |bytes: &PyBackedBytes| Ok(same_length::<Matches>(decode(bytes)?, count)?.into_iter());
        let mut shards = matches.iter().map(of_shard).collect::<Result<Vec<_>>>()?;
        let with_matches = |document: Result<Document, Unreadable>| {
            document.map(|document| {
                (document, shards.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>())
            })
        };
        let found: Vec<_> = batch.into_iter().map(with_matches).collect();
        let reports = found.into_par_iter().map(|found| {
            let report = match found {
                Ok((document, matches)) => search.report(&document, matches)?,
                Err(unreadable) => unreadable.into(),
            };
            Ok(report.into())
        });
        reports.collect()
    })
}
