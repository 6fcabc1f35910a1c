//! Comparing two documents, and the stream of a search's results.

use std::sync::Mutex;
use std::sync::mpsc::Sender;

use plagindex::{MetadataRules, Progress, Result};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::documents::{Item, Supply};
use crate::job::{Job, Link, run_sized};
use crate::metadata::warn_about_metadata;
use crate::options::Keywords;
use crate::records::{Group, Report};

/// The passages of `suspicious` that match `source`. Each is a text, a Path or an (id, text) tuple.
#[pyfunction]
#[pyo3(signature = (suspicious, source, **options))]
pub fn compare(
    py: Python,
    suspicious: &Bound<PyAny>,
    source: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Report> {
    let (options, reading) = Keywords::parse(py, options, Keywords::searching)?;
    let (suspicious, source) =
        (Item::single(suspicious, "suspicious")?, Item::single(source, "source")?);
    let metadata = reading.metadata.clone();
    let text_bytes: Option<_> = [&suspicious, &source].into_iter().map(Item::text_bytes).sum();
    // Loading a model can take long, however short the texts are.
    let text_bytes = text_bytes.filter(|_| !options.semantic);
    let report = run_sized(py, text_bytes, options.progress.clone(), move || {
        plagindex::compare_documents(suspicious.read(&reading)?, source.read(&reading)?, &options)
    })?;
    warn_about_metadata(py, &metadata)?;
    Report::with_warnings(py, report)
}

pub enum Output {
    Report(Box<plagindex::Report>),
    Group(plagindex::Group),
    /// A request for all shards, and the channel for their responses.
    Request(Vec<u8>, Sender<Vec<Vec<u8>>>),
}

impl From<plagindex::Report> for Output {
    fn from(report: plagindex::Report) -> Self {
        Self::Report(Box::new(report))
    }
}

/// An iterator of reports or groups. The work runs a little ahead of it, and stops when it is
/// dropped.
#[pyclass(frozen, module = "plagindex._native")]
pub struct Results {
    pub job: Mutex<Option<Job<Output>>>,
    /// Its warnings are issued after the last result.
    pub metadata: MetadataRules,
    /// The function that answers each [`Output::Request`].
    pub broadcast: Option<Py<PyAny>>,
}

impl Results {
    pub fn start(
        supply: Supply,
        progress: Progress,
        work: impl FnOnce(&Link<Output>) -> Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let job = Mutex::new(Some(Job::start(supply, progress, work)?));
        Ok(Self { job, metadata: MetadataRules::default(), broadcast: None })
    }

    pub fn with_metadata(self, metadata: MetadataRules) -> Self {
        Self { metadata, ..self }
    }
}

#[pymethods]
impl Results {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let busy = |_| PyValueError::new_err("these results are being read by another caller");
        let mut job = self.job.try_lock().map_err(busy)?;
        while let Some(running) = job.take() {
            let Some((output, rest)) = running.next(py)? else {
                warn_about_metadata(py, &self.metadata)?;
                break;
            };
            match output {
                Output::Report(report) => {
                    *job = Some(rest);
                    return Report::with_warnings(py, *report)?.into_py_any(py).map(Some);
                }
                Output::Group(group) => {
                    *job = Some(rest);
                    return Group::from(group).into_py_any(py).map(Some);
                }
                // An exception drops the job, which cancels it.
                Output::Request(request, sender) => {
                    if let Some(broadcast) = &self.broadcast {
                        drop(sender.send(broadcast.call1(py, (request,))?.extract(py)?));
                    }
                    *job = Some(rest);
                }
            }
        }
        Ok(None)
    }
}
