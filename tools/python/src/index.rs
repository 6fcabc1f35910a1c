//! An open index.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plagindex::{Changes, Progress, UpdateOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pythonize::pythonize;

use crate::arguments::strings;
use crate::cross::send_results;
use crate::documents::{Item, Supply};
use crate::errors::OrRaise;
use crate::job::{run, run_on, run_sized};
use crate::maintain::announce;
use crate::metadata::warn_about_metadata;
use crate::options::Keywords;
use crate::rank::rank;
use crate::records::Report;
use crate::search::Results;

/// An index file, or several as one. Any number of threads and forked processes can query it.
///
/// It shows the files as they were when it was opened, or last changed through it.
#[pyclass(frozen, module = "plagindex")]
pub struct Index {
    /// Absolute, so that they stay valid after a change of directory.
    paths: Vec<PathBuf>,
    /// Absent once it is closed.
    snapshot: Mutex<Option<Arc<plagindex::Index>>>,
}

impl Index {
    pub fn of(paths: &[PathBuf], index: plagindex::Index) -> PyResult<Self> {
        let paths = paths.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
        Ok(Self { paths, snapshot: Mutex::new(Some(Arc::new(index))) })
    }

    pub fn snapshot(&self) -> PyResult<Arc<plagindex::Index>> {
        self.slot().clone().ok_or_else(|| PyValueError::new_err("the index is closed"))
    }

    fn slot(&self) -> MutexGuard<'_, Option<Arc<plagindex::Index>>> {
        self.snapshot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes its one file, and opens that again even if the change was interrupted too late.
    fn update<'py>(
        &self,
        py: Python<'py>,
        change: impl FnOnce(PathBuf) -> PyResult<Changes>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.snapshot()?;
        let [path] = &self.paths[..] else {
            return Err(PyValueError::new_err("only an index of one file can be changed"));
        };
        let changes = change(path.clone());
        // Holding the GIL keeps an older snapshot from another thread from coming after this one.
        let reopened = plagindex::Index::open(path).map(|index| {
            self.slot().iter_mut().zip([index]).for_each(|(old, new)| *old = Arc::new(new));
        });
        let changes = changes?;
        reopened.or_raise(py)?;
        announce(py, &changes)
    }

    fn start_cross(
        &self,
        py: Python,
        pairs_once: Option<bool>,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Results> {
        let (options, reading) = Keywords::parse(py, options, Keywords::searching)?;
        warn_about_metadata(py, &reading.metadata)?;
        let index = self.snapshot()?;
        Results::start(Supply::default(), options.progress.clone(), move |link| {
            send_results(&index.run_cross(&options)?, pairs_once, link)
        })
    }
}

#[pymethods]
impl Index {
    #[new]
    #[pyo3(signature = (path, *others))]
    fn new(py: Python, path: PathBuf, others: Vec<PathBuf>) -> PyResult<Self> {
        let paths = [vec![path], others].concat();
        Self::of(&paths, py.detach(|| plagindex::Index::open_all(&paths)).or_raise(py)?)
    }

    /// Checks one document: a text, a Path or an (id, text) tuple.
    #[pyo3(signature = (text, **options))]
    fn query(&self, text: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Report> {
        let (py, index, item) = (text.py(), self.snapshot()?, Item::single(text, "")?);
        let (options, reading) = Keywords::parse(py, options, Keywords::searching)?;
        let metadata = reading.metadata.clone();
        // Loading a model can take long, however short the text is.
        let text_bytes = item.text_bytes().filter(|_| !index.has_embeddings());
        let report = run_sized(py, text_bytes, options.progress.clone(), move || {
            index.query_document(item.read(&reading)?, &options)
        })?;
        warn_about_metadata(py, &metadata)?;
        Report::with_warnings(py, report)
    }

    /// Checks paths or (id, text) tuples on all cores, and yields their reports in order.
    ///
    /// With `among`, the documents are each other's sources too, and are all held in memory.
    #[pyo3(signature = (documents, *, among = false, **options))]
    fn query_many(
        &self,
        documents: &Bound<PyAny>,
        among: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Results> {
        let (options, reading) = Keywords::parse(documents.py(), options, Keywords::searching)?;
        let (index, metadata) = (self.snapshot()?, reading.metadata.clone());
        let reports =
            Results::start(Supply::new(documents)?, options.progress.clone(), move |link| {
                let (documents, sink) = (link.documents(&reading), |report: plagindex::Report| {
                    link.send(report.into())
                });
                match among {
                    true => index.query_among(documents, &options, sink),
                    false => index.query_each(documents, &options, sink),
                }
            })?;
        Ok(reports.with_metadata(metadata))
    }

    /// Checks each of its documents against the others, and yields their reports by id.
    ///
    /// With `pairs_once`, each pair and each group is listed in only one report.
    #[pyo3(signature = (*, pairs_once = true, **options))]
    fn cross(
        &self,
        py: Python,
        pairs_once: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Results> {
        self.start_cross(py, Some(pairs_once), options)
    }

    /// Yields each passage that two or more of its documents share, with all its occurrences.
    #[pyo3(signature = (**options))]
    fn cross_groups(&self, py: Python, options: Option<&Bound<PyDict>>) -> PyResult<Results> {
        self.start_cross(py, None, options)
    }

    /// The kernel values between documents and its sources, as rows for a data frame.
    #[pyo3(signature = (documents, **options))]
    fn rank<'py>(
        &self,
        documents: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        rank(self.snapshot()?, documents, options)
    }

    /// Adds documents to the file, all or none. Those that it holds unchanged are skipped.
    #[pyo3(signature = (documents, *, replace = false, **options))]
    fn add<'py>(
        &self,
        documents: &Bound<'py, PyAny>,
        replace: bool,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = documents.py();
        let mut metadata = plagindex::MetadataRules::default();
        let changes = self.update(py, |path| {
            let (options, reading) = Keywords::parse(py, options, |keywords| {
                let options =
                    UpdateOptions { model: keywords.take_model()?, ..keywords.updating(replace)? };
                Ok((options, keywords.reading(Some(path.clone()))?))
            })?;
            metadata = reading.metadata.clone();
            run_on(py, Supply::new(documents)?, options.progress.clone(), move |link| {
                plagindex::add(path, link.documents(&reading), &options)
            })
        })?;
        warn_about_metadata(py, &metadata).map(|()| changes)
    }

    /// Removes documents from the file, all or none.
    #[pyo3(signature = (ids, **options))]
    fn remove<'py>(
        &self,
        ids: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, ids) = (ids.py(), strings(ids)?);
        let options = Keywords::parse(py, options, |keywords| keywords.updating(false))?;
        self.update(py, |path| {
            run(py, options.progress.clone(), move || plagindex::remove(path, &ids, &options))
        })
    }

    /// The stored text of a document, which source offsets refer to.
    fn text(&self, py: Python, id: &str) -> PyResult<String> {
        let index = self.snapshot()?;
        Ok(py.detach(|| index.document(id)).or_raise(py)?.text)
    }

    /// Each document's id, length, number of pages and metadata, by id.
    fn documents<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let index = self.snapshot()?;
        Ok(pythonize(py, &run(py, Progress::default(), move || index.list())?)?)
    }

    /// Its settings, counts, sizes and fingerprint.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.snapshot()?.info())?)
    }

    /// Checks every byte, and unless `quick`, that the parts agree. Raises `BadIndexError` if not.
    #[pyo3(signature = (*, quick = false))]
    fn verify(&self, py: Python, quick: bool) -> PyResult<()> {
        let (index, progress) = (self.snapshot()?, Progress::default());
        run(py, progress.clone(), move || match quick {
            true => index.verify_checksums(&progress),
            false => index.verify(&progress),
        })
    }

    /// Unmaps the files, once running searches have ended.
    fn close(&self) {
        self.slot().take();
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyTuple>) {
        self.close();
    }

    fn __len__(&self) -> PyResult<usize> {
        Ok(self.snapshot()?.len() as usize)
    }

    fn __contains__(&self, py: Python, id: &str) -> PyResult<bool> {
        self.snapshot()?.contains(id).or_raise(py)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.paths.iter().map(PathBuf::as_path).map(Path::as_os_str))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Index{}", self.__getnewargs__(py)?.repr()?).replace(",)", ")"))
    }
}
