//! Reports as rows, files and notebook cells.

use std::path::PathBuf;

use plagindex::report::{Format, WriteOptions, Writer};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};
use pythonize::pythonize;

use crate::errors::OrRaise;
use crate::options::choose;
use crate::records::{Group, Report};

const FORMATS: [(&str, Format); 5] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("pan", Format::Pan),
    ("html", Format::Html),
];

pub fn row_dicts<'py>(
    py: Python<'py>,
    report: &plagindex::Report,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    plagindex::report::rows(report).iter().map(|row| Ok(pythonize(py, row)?)).collect()
}

/// The frame keeps the page's style and script away from the notebook's. Without the base, a link
/// within the page would load the notebook into the frame.
pub fn notebook_frame(py: Python, page: &str) -> PyResult<String> {
    let page = format!("<base href=\"about:srcdoc\">{page}");
    let escaped = py.import("html")?.call_method1("escape", (page,))?;
    Ok(format!(
        "<iframe title=\"Similarity report\" sandbox=\"allow-scripts\" \
         style=\"width: 100%; height: 40rem; border: 0\" srcdoc=\"{escaped}\"></iframe>"
    ))
}

fn each<'py>(reports: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    match reports.is_instance_of::<Report>() {
        true => PyList::new(reports.py(), [reports])?.try_iter(),
        false => reports.try_iter(),
    }
}

/// The rows of `--format csv` for one report or many, as dicts that a data frame takes.
#[pyfunction]
pub fn rows<'py>(reports: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut rows = Vec::new();
    for report in each(reports)? {
        reports.py().check_signals()?;
        rows.extend(row_dicts(reports.py(), &report?.cast::<Report>()?.get().value)?);
    }
    Ok(rows)
}

/// Writes one report, many, or passage groups, as the command line's `--format` and `-o` do.
#[pyfunction]
#[pyo3(signature = (reports, path, format, *, anonymous_sources = false))]
pub fn write(
    reports: &Bound<PyAny>,
    path: PathBuf,
    format: &Bound<PyString>,
    anonymous_sources: bool,
) -> PyResult<()> {
    let (py, format) = (reports.py(), choose(format, &FORMATS)?);
    let (is_batch, mut items) = (!reports.is_instance_of::<Report>(), each(reports)?.peekable());
    let groups = matches!(items.peek(), Some(Ok(first)) if first.is_instance_of::<Group>());
    let options = WriteOptions { format, anonymous_sources, groups, ..WriteOptions::default() };
    let mut writer = Writer::to_path(&path, options, is_batch).or_raise(py)?;
    for item in items {
        py.check_signals()?;
        if groups {
            let group = item?.cast_into::<Group>()?;
            let group = &group.get().value;
            py.detach(|| writer.write_group(group)).or_raise(py)?;
        } else {
            let report = item?.cast_into::<Report>()?;
            let report = &report.get().value;
            py.detach(|| writer.write(report)).or_raise(py)?;
        }
    }
    py.detach(|| writer.finish()).or_raise(py)
}
