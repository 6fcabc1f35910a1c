//! Keyword arguments as the library's options.

use std::collections::BTreeMap;
use std::path::PathBuf;

use plagindex::{BuildOptions, Grams, Method, QueryOptions, ReadOptions, UpdateOptions};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::{one_or_many, strings, text};
use crate::decisions::extract_decisions;
use crate::documents::read_template;
use crate::errors::OrRaise;

/// The keyword arguments that have not been taken yet. `None` stands for an option's default.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    /// Gives what `take` makes of the arguments, unless it leaves some.
    pub fn parse<T>(
        py: Python<'py>,
        arguments: Option<&Bound<'py, PyDict>>,
        take: impl FnOnce(&Self) -> PyResult<T>,
    ) -> PyResult<T> {
        let keywords = Self(arguments.map_or_else(|| Ok(PyDict::new(py)), |given| given.copy())?);
        let taken = take(&keywords)?;
        match keywords.0.iter().next() {
            Some((name, _)) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(taken),
        }
    }

    pub fn searching(&self) -> PyResult<(QueryOptions, ReadOptions)> {
        let (defaults, reading) = (QueryOptions::default(), self.reading(None)?);
        let template = |template: &Bound<PyAny>| match template.cast::<PyString>() {
            Ok(string) => text(string),
            Err(_) => read_template(template, reading.clone()),
        };
        let min_words = self.value("min_words")?;
        let includes_bibliography = match (
            self.value("include_bibliography")?,
            self.value::<bool>("exclude_bibliography")?,
        ) {
            (Some(includes), Some(excludes)) if includes == excludes => {
                return Err(PyValueError::new_err(
                    "include_bibliography and exclude_bibliography contradict each other",
                ));
            }
            (includes, excludes) => includes == Some(true) || excludes == Some(false),
        };
        let options = QueryOptions {
            method: self.method()?,
            semantic: self.value("semantic")?.unwrap_or_default(),
            model: self.take_model()?,
            min_words: min_words.unwrap_or(defaults.min_words),
            strict_min_words: min_words.is_some(),
            exclude_quotes: self.value("exclude_quotes")?.unwrap_or_default(),
            exclude_bibliography: !includes_bibliography,
            exclude_boilerplate: self.value("include_boilerplate")? != Some(true),
            templates: self
                .take("templates", |templates| one_or_many(templates, template))?
                .unwrap_or_default(),
            exclude_sources: self.take("exclude_sources", strings)?.unwrap_or_default(),
            exclude_same: self.take("exclude_same", strings)?.unwrap_or_default(),
            exclude_common: self.value("exclude_common")?,
            exclude_later: self.value("exclude_later")?.unwrap_or_default(),
            min_source_similarity: self.value("min_source_similarity")?.unwrap_or_default(),
            group_threshold: self.value("group_threshold")?.unwrap_or(defaults.group_threshold),
            max_also_in: self.value("max_also_in")?.unwrap_or(defaults.max_also_in),
            decisions: self.take("decisions", extract_decisions)?.unwrap_or_default(),
            own_ids: self.take("own_ids", strings)?.unwrap_or_default(),
            skip_same_id: self.value("skip_same_id")?.unwrap_or_default(),
            scoring: self
                .take("scoring", |value| {
                    pythonize::depythonize(value)
                        .map_err(|error| PyValueError::new_err(format!("scoring: {error}")))
                })?
                .unwrap_or_default(),
            progress: defaults.progress,
        };
        Ok((options, reading))
    }

    pub fn building(&self, force: bool) -> PyResult<BuildOptions> {
        let grams =
            self.choice("grams", &[Grams::Words, Grams::Bytes].map(|it| (it.name(), it)))?;
        Ok(BuildOptions {
            grams: grams.unwrap_or_default(),
            semantic: self.value("semantic")?.unwrap_or_default(),
            model: self.take_model()?,
            ..self.merging(force)?
        })
    }

    pub fn merging(&self, force: bool) -> PyResult<BuildOptions> {
        let defaults = BuildOptions::default();
        let memory = self.value("memory")?.unwrap_or(defaults.memory);
        Ok(BuildOptions { memory, force, ..defaults })
    }

    pub fn updating(&self, replace: bool) -> PyResult<UpdateOptions> {
        let BuildOptions { memory, progress, .. } = self.merging(false)?;
        Ok(UpdateOptions { replace, model: None, memory, progress })
    }

    /// A Hugging Face id, or the path of a directory.
    pub fn take_model(&self) -> PyResult<Option<String>> {
        Ok(self.value::<PathBuf>("model")?.map(|path| path.to_string_lossy().into_owned()))
    }

    fn method(&self) -> PyResult<Method> {
        let (py, name) = (self.0.py(), self.value::<String>("method")?);
        let mut method =
            name.map_or_else(|| Ok(Method::default()), |name| name.parse()).or_raise(py)?;
        let settings: BTreeMap<String, Bound<PyAny>> = self.value("settings")?.unwrap_or_default();
        // A preset sets all the others.
        let (preset, others) =
            settings.iter().partition::<Vec<_>, _>(|(name, _)| *name == "preset");
        for (name, value) in preset.into_iter().chain(others) {
            method.set(name, &value.str()?.to_cow()?).or_raise(py)?;
        }
        Ok(method)
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
        self.take(name, |given| choose(given, choices))
    }

    pub fn value<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take(name, |value| value.extract().map_err(Into::into))
    }

    pub fn take<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        self.0.del_item(name)?;
        let py = self.0.py();
        let named = |error: PyErr| {
            let message = format!("{name}: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else if error.is_instance_of::<PyOverflowError>(py) {
                PyValueError::new_err(message)
            } else {
                error
            }
        };
        (!value.is_none()).then(|| convert(&value).map_err(named)).transpose()
    }
}

/// The one of `choices` that has the given name.
pub fn choose<T: Copy>(given: &Bound<PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let given: String = given.extract()?;
    choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        PyValueError::new_err(format!("'{given}' is not one of {}", names.join(", ")))
    })
}
