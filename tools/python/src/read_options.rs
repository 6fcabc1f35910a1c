//! The keyword arguments that select and read files.

use std::ffi::OsString;
use std::path::PathBuf;

use plagindex::ReadOptions;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::arguments::strings;
use crate::errors::format_keyword;
use crate::options::Keywords;

/// Loads this module by its path, so that nothing in the user's directory or environment can stand in.
const WORKER_SCRIPT: &str = "import importlib.util as u, sys\n\
    spec = u.spec_from_file_location('_native', sys.argv[1])\n\
    module = u.module_from_spec(spec)\n\
    spec.loader.exec_module(module)\n\
    module.serve_worker()";

impl Keywords<'_> {
    /// `index` is skipped in any directory that is read.
    pub fn reading(&self, index: Option<PathBuf>) -> PyResult<ReadOptions> {
        let encoding: Option<String> = self.value("encoding")?;
        Ok(ReadOptions {
            metadata: self.take_metadata(encoding.as_deref())?,
            encoding,
            input_format: self.value("input_format")?,
            globs: self.take("globs", strings)?.unwrap_or_default(),
            exclude_globs: self.take("exclude_globs", strings)?.unwrap_or_default(),
            follow_links: self.value("follow_links")?.unwrap_or_default(),
            id_field: self.value("id_field")?,
            text_field: None,
            text_fields: self.take("text_field", strings)?.unwrap_or_default(),
            skip: index.into_iter().collect(),
            worker: get_worker_command(self.0.py())?.map(<[OsString]>::to_vec),
            format_parameter: Some(format_keyword),
        })
    }
}

/// This interpreter as the process that parses a PDF. A frozen or embedding program has none.
fn get_worker_command(py: Python<'_>) -> PyResult<Option<&[OsString]>> {
    static COMMAND: PyOnceLock<Option<Vec<OsString>>> = PyOnceLock::new();
    let find = || {
        let sys = py.import("sys")?;
        let interpreter = sys.getattr("executable")?;
        let module = py.import("plagindex._native")?.getattr("__file__")?;
        if sys.hasattr("frozen")? || !interpreter.is_truthy()? {
            return PyResult::Ok(None);
        }
        let arguments = ["-I", "-S", "-c", WORKER_SCRIPT].map(OsString::from);
        Ok(Some([&[interpreter.extract()?], &arguments[..], &[module.extract()?]].concat()))
    };
    Ok(COMMAND.get_or_try_init(py, find)?.as_deref())
}
