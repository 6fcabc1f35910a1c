//! Writing new indexes.

use std::path::PathBuf;

use plagindex::{Changes, MetadataRules};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::one_or_many;
use crate::documents::Supply;
use crate::job::{run, run_on};
use crate::metadata::warn_about_metadata;
use crate::options::Keywords;

fn to_python<'py>(py: Python<'py>, changes: &Changes) -> PyResult<Bound<'py, PyAny>> {
    let fields = pythonize::pythonize(py, changes)?;
    py.import("plagindex._changes")?.call_method1("from_fields", (fields,))
}

/// The package's `Changes`, after a warning if documents were left out.
pub fn announce<'py>(py: Python<'py>, changes: &Changes) -> PyResult<Bound<'py, PyAny>> {
    let changes = to_python(py, changes)?;
    py.import("plagindex._changes")?.call_method1("warn", (&changes, 2))?;
    Ok(changes)
}

/// Writes an index of `documents`: paths of files and directories, or (id, text) tuples.
///
/// They are read incrementally, and the file is created atomically.
#[pyfunction]
#[pyo3(signature = (documents, path, *, force = false, **options))]
pub fn build<'py>(
    documents: &Bound<'py, PyAny>,
    path: PathBuf,
    force: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (changes, metadata) = write_index(documents, path, force, options)?;
    warn_about_metadata(documents.py(), &metadata)?;
    announce(documents.py(), &changes)
}

/// `build` without the warnings, which are for the client to give.
#[pyfunction]
#[pyo3(signature = (documents, path, *, force = false, **options))]
pub fn build_shard<'py>(
    documents: &Bound<'py, PyAny>,
    path: PathBuf,
    force: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    to_python(documents.py(), &write_index(documents, path, force, options)?.0)
}

fn write_index<'py>(
    documents: &Bound<'py, PyAny>,
    path: PathBuf,
    force: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<(Changes, MetadataRules)> {
    let py = documents.py();
    let (options, reading) = Keywords::parse(py, options, |keywords| {
        Ok((keywords.building(force)?, keywords.reading(Some(path.clone()))?))
    })?;
    run_on(py, Supply::new(documents)?, options.progress.clone(), move |link| {
        Ok((plagindex::build(path, link.documents(&reading), &options)?, reading.metadata))
    })
}

/// The fingerprint and the changes that `build` would give, without building.
#[pyfunction]
#[pyo3(signature = (documents, **options))]
pub fn fingerprint<'py>(
    documents: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<(String, Bound<'py, PyAny>)> {
    let py = documents.py();
    let (options, reading) = Keywords::parse(py, options, |keywords| {
        Ok((keywords.building(false)?, keywords.reading(None)?))
    })?;
    let (fingerprint, changes) =
        run_on(py, Supply::new(documents)?, options.progress.clone(), move |link| {
            plagindex::fingerprint(link.documents(&reading), &options)
        })?;
    Ok((fingerprint, to_python(py, &changes)?))
}

/// Writes the documents of several indexes to a new one.
#[pyfunction]
#[pyo3(signature = (indexes, path, *, force = false, **options))]
pub fn merge<'py>(
    indexes: &Bound<'py, PyAny>,
    path: PathBuf,
    force: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, indexes) = (indexes.py(), one_or_many(indexes, |path| path.extract::<PathBuf>())?);
    let options = Keywords::parse(py, options, |keywords| keywords.merging(force))?;
    let changes =
        run(py, options.progress.clone(), move || plagindex::merge(&indexes, path, &options))?;
    announce(py, &changes)
}
