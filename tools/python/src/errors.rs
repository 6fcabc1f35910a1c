//! The library's errors as Python exceptions.

use std::io;
use std::path::Path;

use plagindex::{Error, Parameter};
use pyo3::exceptions::{PyFileExistsError, PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;

/// A parameter of the library as a keyword argument.
pub fn format_keyword(parameter: Parameter) -> String {
    let name = parameter.get_name();
    match parameter {
        Parameter::ExcludeLater
        | Parameter::FollowLinks
        | Parameter::Force
        | Parameter::Replace
        | Parameter::Semantic
        | Parameter::SkipSameId => {
            format!("{name}=True")
        }
        Parameter::Output => "path".to_owned(),
        _ => name.to_owned(),
    }
}

pub trait OrRaise<T> {
    fn or_raise(self, py: Python) -> PyResult<T>;
}

impl<T> OrRaise<T> for plagindex::Result<T> {
    fn or_raise(self, py: Python) -> PyResult<T> {
        self.map_err(|error| exception(py, &error).unwrap_or_else(|failure| failure))
    }
}

fn exception(py: Python, error: &Error) -> PyResult<PyErr> {
    let message = error.describe(format_keyword);
    let class = match error {
        Error::Io { path, source } => return os_error(py, path, source),
        Error::WouldOverwrite { .. } => return Ok(PyFileExistsError::new_err(message)),
        Error::Cancelled => return Ok(PyKeyboardInterrupt::new_err(())),
        Error::InvalidOption(_)
        | Error::InvalidParameter { .. }
        | Error::DifferentGrams { .. }
        | Error::DifferentModels { .. }
        | Error::ModelWithoutSemantic
        | Error::NoEmbeddings { .. } => {
            return Ok(PyValueError::new_err(message));
        }
        Error::NotAnIndex { .. }
        | Error::Truncated { .. }
        | Error::NewerFormat { .. }
        | Error::Damaged { .. } => "BadIndexError",
        Error::DuplicateId { .. } | Error::ChangedDocument { .. } => "DuplicateIdError",
        Error::Model { .. } => "ModelError",
        Error::UnknownId { .. } => "UnknownIdError",
        Error::Unreadable(_) => "UnreadableError",
        Error::NoDocuments { .. } => "NoDocumentsError",
        _ => "Error",
    };
    Ok(package_error(py, class, message))
}

/// One of the exceptions that the package defines.
pub fn package_error(py: Python, class: &str, message: String) -> PyErr {
    let made = py.import("plagindex").and_then(|package| package.call_method1(class, (message,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// Given an `errno`, Python chooses the subclass itself. Windows has other numbers.
fn os_error(py: Python, path: &Path, source: &io::Error) -> PyResult<PyErr> {
    let Some(errno) = source.raw_os_error().filter(|_| cfg!(unix)) else {
        return Ok(io::Error::new(source.kind(), format!("{}: {source}", path.display())).into());
    };
    let reason = py.import("os")?.call_method1("strerror", (errno,))?.unbind();
    Ok(PyOSError::new_err((errno, reason, path.as_os_str().to_owned())))
}
