//! The keyword arguments `metadata` and `metadata_pattern`.

use std::collections::BTreeMap;

use plagindex::MetadataTable;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::arguments::{document_path, one_or_many, strings, text, wrong_type};
use crate::errors::{OrRaise, format_keyword};
use crate::options::Keywords;
use crate::wire;

impl Keywords<'_> {
    pub fn take_metadata(&self, encoding: Option<&str>) -> PyResult<plagindex::MetadataRules> {
        let (py, mut table) = (self.0.py(), MetadataTable::default());
        let loaded_rules = self.take("metadata", |value| {
            if let Ok(rules) = value.cast::<MetadataRules>() {
                return Ok(Some(rules.get().0.clone()));
            } else if let Ok(rows) = value.cast::<PyMapping>() {
                for row in rows.items()? {
                    let (id, fields): (String, Bound<PyAny>) = row.extract()?;
                    table.insert_row(&id, convert_fields(&id, &fields)?).or_raise(py)?;
                }
            } else {
                for path in one_or_many(value, document_path)? {
                    py.detach(|| table.read_file(path, encoding)).or_raise(py)?;
                }
            }
            Ok(None)
        })?;
        if let Some(rules) = loaded_rules.flatten() {
            return Ok(rules);
        }
        let patterns = self.take("metadata_pattern", strings)?.unwrap_or_default();
        plagindex::MetadataRules::new(table, &patterns).or_raise(py)
    }
}

/// The fields of the document `id`. A list of strings becomes a JSON array.
pub fn convert_fields(id: &str, fields: &Bound<PyAny>) -> PyResult<BTreeMap<String, String>> {
    let convert_string = |value: &Bound<PyAny>, role: &str| match value.cast::<PyString>() {
        Ok(string) => text(string),
        Err(_) => Err(wrong_type(&format!("{id}: its metadata {role} must be a str"), value)),
    };
    let mut metadata = BTreeMap::new();
    for field in fields.cast::<PyMapping>()?.items()? {
        let (name, value): (Bound<PyAny>, Bound<PyAny>) = field.extract()?;
        let value = if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let items = one_or_many(&value, |item| convert_string(item, "value"))?;
            serde_json::Value::from(items).to_string()
        } else {
            convert_string(&value, "value")?
        };
        metadata.insert(convert_string(&name, "name")?, value);
    }
    Ok(metadata)
}

/// Issues a `MetadataWarning` for the rows and patterns that did not match as intended.
pub fn warn_about_metadata(py: Python, rules: &plagindex::MetadataRules) -> PyResult<()> {
    for message in rules.list_warnings(format_keyword) {
        let category = py.import("plagindex._errors")?.getattr("MetadataWarning")?;
        py.import("warnings")?.call_method1("warn", (message, category))?;
    }
    Ok(())
}

/// The result of `load_metadata`. It can be the `metadata` argument of Dask's tasks.
#[pyclass(frozen, module = "plagindex._native")]
pub struct MetadataRules(pub plagindex::MetadataRules);

#[pymethods]
impl MetadataRules {
    #[new]
    fn new(state: &[u8]) -> PyResult<Self> {
        wire::decode(state).map(Self).map_err(wire::value_error)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &wire::encode(&self.0)),)
    }

    fn get_usage(&self) -> Vec<u8> {
        wire::encode(&self.0.get_usage())
    }

    fn merge_usage(&self, usage: &[u8]) -> PyResult<()> {
        wire::decode(usage).map(|usage| self.0.merge_usage(usage)).map_err(wire::value_error)
    }

    fn issue_warnings(&self, py: Python) -> PyResult<()> {
        warn_about_metadata(py, &self.0)
    }
}

/// Reads and validates the metadata options once, for all the tasks of a run.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn load_metadata(py: Python, options: Option<&Bound<PyDict>>) -> PyResult<MetadataRules> {
    Keywords::parse(py, options, |keywords| Ok(MetadataRules(keywords.reading(None)?.metadata)))
}
