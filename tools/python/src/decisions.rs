//! The `decisions` argument: paths, or the parsed JSON of decision files.

use std::path::PathBuf;

use plagindex::DecisionFile;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::one_or_many;
use crate::errors::OrRaise;

pub fn extract_decisions(object: &Bound<PyAny>) -> PyResult<Vec<DecisionFile>> {
    let extract_files = |item: &Bound<PyAny>| {
        if !item.is_instance_of::<PyDict>() {
            return DecisionFile::read_all(item.extract::<PathBuf>()?).or_raise(item.py());
        }
        let file = pythonize::depythonize(item);
        Ok(vec![file.map_err(|error| PyValueError::new_err(format!("decisions: {error}")))?])
    };
    match object.is_instance_of::<PyDict>() {
        true => extract_files(object),
        false => Ok(one_or_many(object, extract_files)?.concat()),
    }
}

/// The files of a `decisions` argument as dicts, which a worker can use without the paths.
#[pyfunction]
pub fn read_decisions<'py>(decisions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(decisions.py(), &extract_decisions(decisions)?)?)
}
