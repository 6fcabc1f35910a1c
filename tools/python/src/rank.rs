//! Kernel values.

use std::sync::Arc;

use plagindex::{Embedding, Kernel, KernelValue, Per, RankOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

use crate::documents::Supply;
use crate::job::run_on;
use crate::metadata::warn_about_metadata;
use crate::options::Keywords;

const KERNELS: [(&str, Kernel); 4] = [
    ("linear", Kernel::Linear { normalised: true }),
    ("rbf", Kernel::Rbf { sigma: 1.0 }),
    ("minkowski", Kernel::Minkowski { order: 2.0 }),
    ("canberra", Kernel::Canberra),
];
const EMBEDDINGS: [(&str, Embedding); 3] = [
    ("presence", Embedding::Presence),
    ("count", Embedding::Count),
    ("frequency", Embedding::Frequency),
];
const SIDES: [(&str, Per); 2] = [("document", Per::Document), ("source", Per::Source)];

#[derive(Serialize)]
struct Cell {
    document: String,
    source: String,
    value: f64,
}

fn rank_options(keywords: &Keywords) -> PyResult<RankOptions> {
    let kernel = match keywords.choice("kernel", &KERNELS)?.unwrap_or_default() {
        Kernel::Linear { normalised } => {
            Kernel::Linear { normalised: keywords.value("normalised")?.unwrap_or(normalised) }
        }
        Kernel::Rbf { sigma } => Kernel::Rbf { sigma: keywords.value("sigma")?.unwrap_or(sigma) },
        Kernel::Minkowski { order } => {
            Kernel::Minkowski { order: keywords.value("order")?.unwrap_or(order) }
        }
        other => other,
    };
    for name in ["normalised", "sigma", "order"] {
        if keywords.value::<Bound<PyAny>>(name)?.is_some() {
            return Err(PyValueError::new_err(format!("{name} goes with another kernel")));
        }
    }
    Ok(RankOptions {
        kernel,
        embedding: keywords.choice("embedding", &EMBEDDINGS)?.unwrap_or_default(),
        top: keywords.value("top")?,
        per: keywords.choice("per", &SIDES)?.unwrap_or_default(),
        ..RankOptions::default()
    })
}

pub fn rank<'py>(
    index: Arc<plagindex::Index>,
    documents: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = documents.py();
    let (options, reading) = Keywords::parse(py, options, |keywords| {
        Ok((rank_options(keywords)?, keywords.reading(None)?))
    })?;
    let metadata = reading.metadata.clone();
    let (cells, unreadable) =
        run_on(py, Supply::new(documents)?, options.progress.clone(), move |link| {
            let mut cells = Vec::new();
            let keep = |KernelValue { document, source, value }: KernelValue| {
                cells.push(Cell { document: document.into(), source: source.into(), value });
                Ok(())
            };
            let unreadable = index.rank(link.documents(&reading), &options, keep)?;
            Ok((cells, unreadable))
        })?;
    warn_about_metadata(py, &metadata)?;
    if let Some(first) = unreadable.first() {
        let message =
            format!("left out {} unreadable document(s); the first is {first}", unreadable.len());
        let category = py.import("plagindex")?.getattr("UnreadableWarning")?;
        py.import("warnings")?.call_method1("warn", (message, category))?;
    }
    Ok(pythonize::pythonize(py, &cells)?)
}
