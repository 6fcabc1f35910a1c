//! What stands for a document in Python, and how it reaches the library.

use std::path::PathBuf;

use plagindex::{Document, Error, Input, Inputs, IntoDocument, Progress, ReadOptions, Unreadable};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyIterator, PyList, PyMapping, PyString, PyTuple};

use crate::arguments::{
    document_path, is_path_like, is_string_or_path, one_or_many, text, wrong_type,
};
use crate::job::run;
use crate::metadata::{MetadataRules, convert_fields};
use crate::options::Keywords;
use crate::wire;

/// So much is taken from an iterable at a time, which makes the change of threads cheap.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_ITEMS: usize = 256;

/// One item of an iterable of documents.
pub enum Item {
    Text(Document),
    /// A file or a directory.
    Path(PathBuf),
    File(plagindex::InputFile),
}

impl Item {
    /// In a collection, a string is a path.
    fn of_collection(object: &Bound<PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
            pair(object).map(Self::Text)
        } else if let Ok(file) = object.cast::<InputFile>() {
            Ok(Self::File(file.get().0.clone()))
        } else if is_string_or_path(object)? {
            document_path(object).map(Self::Path)
        } else {
            Err(wrong_type("a document must be a path or an (id, text) tuple", object))
        }
    }

    /// On its own, a string is a text, and has `id`.
    pub fn single(object: &Bound<PyAny>, id: &str) -> PyResult<Self> {
        if let Ok(string) = object.cast::<PyString>() {
            Ok(Self::Text(Document::new(id, text(string)?)))
        } else if object.is_instance_of::<PyTuple>() || is_path_like(object)? {
            Self::of_collection(object)
        } else {
            Err(wrong_type("a document must be a str, a Path or an (id, text) tuple", object))
        }
    }

    /// The length of its text, if that is known.
    pub fn text_bytes(&self) -> Option<usize> {
        if let Self::Text(document) = self { Some(document.text.len()) } else { None }
    }

    /// Its documents.
    pub fn open(
        self,
        reading: &ReadOptions,
    ) -> plagindex::Result<Box<dyn Iterator<Item = Pending>>> {
        let inputs = match self {
            Self::Text(mut document) => {
                reading.metadata.apply_to(&mut document);
                return Ok(Box::new(std::iter::once(Pending::Text(document))));
            }
            Self::Path(path) => Inputs::new(&[path], reading)?,
            Self::File(file) => Inputs::of_files(&[file], reading)?,
        };
        Ok(Box::new(inputs.map(Pending::Input)))
    }

    /// Its one document.
    pub fn read(self, reading: &ReadOptions) -> plagindex::Result<Result<Document, Unreadable>> {
        let read = match self {
            Self::Text(mut document) => {
                reading.metadata.apply_to(&mut document);
                Ok(document)
            }
            Self::Path(path) => Document::read(path, reading),
            Self::File(_) => Err(Error::InvalidOption("a listed file is not one document".into())),
        };
        match read {
            Err(Error::Unreadable(unreadable)) => Ok(Err(unreadable)),
            read => read.map(Ok),
        }
    }
}

fn pair(object: &Bound<PyAny>) -> PyResult<Document> {
    let parts = object.try_iter()?.collect::<PyResult<Vec<_>>>()?;
    let ([id, body] | [id, body, _]) = &parts[..] else {
        return Err(PyTypeError::new_err(format!(
            "a document must be (id, text) or (id, text, metadata), not {} values",
            parts.len()
        )));
    };
    let id: String =
        id.cast::<PyString>().map_err(|_| wrong_type("an id must be a str", id))?.extract()?;
    let body = body
        .cast::<PyString>()
        .map_err(|_| wrong_type(&format!("{id}: its text must be a str"), body))?;
    let fields = parts.get(2).filter(|fields| !fields.is_none());
    let metadata = fields.map(|fields| convert_fields(&id, fields)).transpose()?;
    Ok(Document { metadata: metadata.unwrap_or_default(), ..Document::new(&id, text(body)?) })
}

/// A document that a worker thread will read.
pub enum Pending {
    Text(Document),
    Input(Input),
}

impl IntoDocument for Pending {
    fn size(&self) -> u64 {
        match self {
            Self::Text(document) => document.size(),
            Self::Input(input) => input.size(),
        }
    }

    fn into_document(self) -> Result<Document, Unreadable> {
        match self {
            Self::Text(document) => document.into_document(),
            Self::Input(input) => input.into_document(),
        }
    }
}

/// A Python iterable of documents, until it has ended.
#[derive(Default)]
pub struct Supply(Option<Py<PyIterator>>);

impl Supply {
    /// Also takes one path, or a mapping from ids to texts.
    pub fn new(documents: &Bound<PyAny>) -> PyResult<Self> {
        let iterator = if is_string_or_path(documents)? {
            PyList::new(documents.py(), [documents])?.try_iter()
        } else if documents.cast::<PyMapping>().is_ok() {
            documents.call_method0("items")?.try_iter()
        } else {
            documents.try_iter()
        };
        Ok(Self(Some(iterator?.unbind())))
    }

    /// The next few items, or none at the end.
    pub fn next_chunk(&mut self, py: Python) -> PyResult<Vec<Item>> {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while let Some(iterator) = &self.0
            && chunk.len() < CHUNK_ITEMS
            && bytes < CHUNK_BYTES
        {
            match iterator.bind(py).clone().next() {
                None => self.0 = None,
                Some(object) => {
                    let item = Item::of_collection(&object?)?;
                    bytes += item.text_bytes().unwrap_or(0);
                    chunk.push(item);
                }
            }
        }
        Ok(chunk)
    }
}

pub fn read_template(path: &Bound<PyAny>, options: ReadOptions) -> PyResult<String> {
    let (py, path) = (path.py(), document_path(path)?);
    Ok(run(py, Progress::default(), move || Document::read_template(path, &options))?.text)
}

/// The text of one file, which the offsets in its report refer to.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn extract(
    py: Python,
    path: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<String> {
    let reading = Keywords::parse(py, options, |keywords| keywords.reading(None))?;
    let path = document_path(path)?;
    Ok(run(py, Progress::default(), move || Document::read(path, &reading))?.text)
}

/// A file that `list_files` found. It can stand in an iterable of documents, and keeps its id.
#[pyclass(frozen, module = "plagindex._native")]
pub struct InputFile(plagindex::InputFile);

#[pymethods]
impl InputFile {
    #[new]
    fn new(state: &[u8]) -> PyResult<Self> {
        wire::decode(state).map(Self).map_err(wire::value_error)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &wire::encode(&self.0)),)
    }

    /// Its length in bytes.
    #[getter]
    fn size(&self) -> u64 {
        self.0.size()
    }
}

/// The files under `paths`, without those in the directory `skip` and those of `metadata`.
#[pyfunction]
pub fn list_files(
    paths: &Bound<PyAny>,
    skip: Option<PathBuf>,
    follow_links: bool,
    metadata: &MetadataRules,
) -> PyResult<Vec<InputFile>> {
    let (skip, metadata) = (Vec::from_iter(skip), metadata.0.clone());
    let reading = ReadOptions { skip, follow_links, metadata, ..Default::default() };
    let (py, paths) = (paths.py(), one_or_many(paths, document_path)?);
    let files = run(py, Progress::default(), move || Inputs::files(&paths, &reading))?;
    Ok(files.into_iter().map(InputFile).collect())
}

/// Parses one file for the process that started this one.
#[pyfunction]
pub fn serve_worker() -> PyResult<()> {
    Ok(plagindex::serve_worker()?)
}
