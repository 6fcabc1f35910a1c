//! Strings, paths and lists of them, as Python passes them.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// A string's text. Each surrogate becomes U+FFFD, so that offsets still count its characters.
pub fn text(string: &Bound<PyString>) -> PyResult<String> {
    // Borrowing its UTF-8 would leave a copy in the caller's string for as long as that lives.
    let encoded =
        string.call_method1(intern!(string.py(), "encode"), ("utf-8", "surrogatepass"))?;
    let encoded = encoded.cast::<PyBytes>()?.as_bytes();
    if let Ok(text) = simdutf8::basic::from_utf8(encoded) {
        return Ok(text.to_owned());
    }
    let mut text = String::with_capacity(encoded.len());
    for chunk in encoded.utf8_chunks() {
        text.push_str(chunk.valid());
        // A surrogate is three invalid bytes, of which only the first is this one.
        text.extend((chunk.invalid() == [0xed]).then_some(char::REPLACEMENT_CHARACTER));
    }
    Ok(text)
}

pub fn is_path_like(object: &Bound<PyAny>) -> PyResult<bool> {
    object.hasattr(intern!(object.py(), "__fspath__"))
}

pub fn is_string_or_path(object: &Bound<PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyString>() || is_path_like(object)?)
}

/// The path of a document, where `-` is a name like any other and not standard input.
pub fn document_path(object: &Bound<PyAny>) -> PyResult<PathBuf> {
    let path: PathBuf = object.extract()?;
    Ok(if path.as_os_str() == "-" { Path::new(".").join(path) } else { path })
}

/// The items of an iterable. A string or a path stands for a list of itself alone.
pub fn one_or_many<'py, T>(
    object: &Bound<'py, PyAny>,
    convert: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    if is_string_or_path(object)? {
        return Ok(vec![convert(object)?]);
    }
    object.try_iter()?.map(|item| convert(&item?)).collect()
}

pub fn strings(object: &Bound<PyAny>) -> PyResult<Vec<String>> {
    one_or_many(object, |item| item.extract())
}

pub fn wrong_type(expected: &str, found: &Bound<PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(failure) => failure,
    }
}
