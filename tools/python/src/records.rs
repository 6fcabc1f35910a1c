//! The result types. Each holds the library's value, and makes Python objects when they are used.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList, PyString};
use pythonize::pythonize;

use crate::errors::format_keyword;
use crate::output::{notebook_frame, row_dicts};
use crate::wire::{self, Wire};

/// Declares the class for one of the library's types. Every field must be named, so a new one
/// cannot be forgotten: `fields` are plain values, `texts` may be long, `lists` hold other records,
/// and `unseen` are only pickled.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $name:ident shows [$($shown:ident),*],
        fields [$($field:ident),*]
        $(, texts [$($text:ident),*])?
        $(, lists [$($list:ident: $item:ident),*])?
        $(, unseen [$($unseen:ident),*])?
        $(, methods { $($methods:tt)* })?
    ) => {
        $(#[$doc])*
        #[pyclass(frozen, module = "plagindex")]
        pub struct $name {
            pub value: plagindex::$name,
            $($($text: PyOnceLock<Py<PyString>>,)*)?
            $($($list: PyOnceLock<Py<PyList>>,)*)?
        }

        impl From<plagindex::$name> for $name {
            fn from(value: plagindex::$name) -> Self {
                Self { value, $($($text: PyOnceLock::new(),)*)? $($($list: PyOnceLock::new(),)*)? }
            }
        }

        impl Wire for plagindex::$name {
            fn write(&self, out: &mut Vec<u8>) {
                $(wire::write(&self.$field, out);)*
                $($(wire::write(&self.$text, out);)*)?
                $($(wire::write(&self.$unseen, out);)*)?
                $($(
                    wire::write(&self.$list.len(), out);
                    self.$list.iter().for_each(|item| item.write(out));
                )*)?
            }

            fn read(input: &mut &[u8]) -> plagindex::Result<Self> {
                Ok(Self {
                    $($field: wire::read(input)?,)*
                    $($($text: wire::read(input)?,)*)?
                    $($($unseen: wire::read(input)?,)*)?
                    $($($list: (0..wire::read::<usize>(input)?)
                        .map(|_| Wire::read(input))
                        .collect::<plagindex::Result<_>>()?,)*)?
                })
            }
        }

        #[pymethods]
        impl $name {
            #[new]
            fn unpickle(state: &[u8]) -> PyResult<Self> {
                let value = wire::unstamped(state).and_then(|mut input| Wire::read(&mut input));
                value.map(<Self as From<plagindex::$name>>::from).map_err(wire::value_error)
            }

            fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
                (PyBytes::new(py, &wire::stamped(|out| self.value.write(out))),)
            }

            fn __eq__(&self, other: &Self) -> bool {
                self.value == other.value
            }

            fn __repr__(&self, py: Python) -> PyResult<String> {
                let fields = [$(
                    format!("{}={:?}", stringify!($shown), pythonize(py, &self.value.$shown)?)
                ),*];
                Ok(format!("{}({})", stringify!($name), fields.join(", ")))
            }

            /// Its fields in `--format json`, as a dict.
            fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                let json = serde_json::to_string(&self.value).map_err(std::io::Error::from)?;
                py.import("json")?.call_method1("loads", (json,))
            }

            $(
                #[getter]
                fn $field<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                    Ok(pythonize(py, &self.value.$field)?)
                }
            )*

            $($(
                #[getter]
                fn $text(&self, py: Python) -> &Py<PyString> {
                    self.$text.get_or_init(py, || PyString::new(py, &self.value.$text).unbind())
                }
            )*)?

            $($(
                #[getter]
                fn $list(&self, py: Python) -> PyResult<&Py<PyList>> {
                    let items = self.value.$list.iter().cloned().map($item::from);
                    self.$list.get_or_try_init(py, || Ok(PyList::new(py, items)?.unbind()))
                }
            )*)?

            $($($methods)*)?
        }
    };
}

record! {
    /// The result for one document: a line of `--format json`, and the document's `text`.
    Report shows [document, status, similarity],
    fields [
        document, path, status, reason, length, words, similarity, similarity_without_exclusions,
        set_aside, cluster, listed_under, warnings, cause, pages, metadata, unlisted_source_count,
        lexical_similarity
    ],
    texts [text],
    lists [
        sources: Source, flags: Flag, excluded: Excluded, groups: GroupMembership,
        decisions: Decision
    ],
    unseen [unreadable_source, parameter, access, notices, counted_matches, record, batch_id],
    methods {
        /// Signs that the search's options do not do what was intended.
        #[getter]
        fn notices(&self) -> Vec<String> {
            self.value.notices.iter().map(|notice| notice.describe(format_keyword)).collect()
        }

        /// The rows of `--format csv`: one for each passage, or one for the document.
        fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
            row_dicts(py, &self.value)
        }

        /// A web page that needs no other file.
        #[pyo3(signature = (*, anonymous_sources = false))]
        fn html(&self, py: Python, anonymous_sources: bool) -> String {
            py.detach(|| plagindex::report::html(&self.value, anonymous_sources))
        }

        fn _repr_html_(&self, py: Python) -> PyResult<String> {
            notebook_frame(py, &self.html(py, false))
        }
    }
}

impl Report {
    /// Wraps the result of a search, and issues a `SearchWarning` for each of its notices.
    pub fn with_warnings(py: Python, value: plagindex::Report) -> PyResult<Self> {
        let report = Self::from(value);
        if !report.value.notices.is_empty() {
            py.import("plagindex._errors")?.call_method1("warn_notices", (report.notices(), 2))?;
        }
        Ok(report)
    }
}

record! {
    /// A document that passages were found in.
    Source shows [id, similarity],
    fields [id, similarity, kernel, length, metadata],
    lists [passages: Passage],
    unseen [encoplot]
}

record! {
    /// A part of the document that matches a part of a source.
    Passage shows [offset, length, source_offset, source_length, kind],
    fields [
        offset, length, source_offset, source_length, kind, words, matched_words, lines,
        source_lines, pages, source_pages, excluded, also_in_count, group
    ],
    texts [source_text],
    lists [stretches: Stretch, sentences: Stretch, also_in: AlsoIn],
    unseen [excluded_words]
}

record! {
    /// One passage, and its occurrences in a collection: a line of `--groups --format json`.
    Group shows [group, word_count],
    fields [group, word_count],
    lists [occurrences: Occurrence],
    unseen [access]
}

record! {
    /// The part of one document that belongs to a group.
    Occurrence shows [document, offset, length],
    fields [document, offset, length, metadata],
    texts [text]
}

record! {
    /// An occurrence, as the report of its document lists it.
    GroupMembership shows [group, offset, length],
    fields [group, document_count, offset, length]
}

record! {
    /// Consecutive words that both sides of a passage have.
    Stretch shows [offset, length, source_offset, source_length],
    fields [offset, length, source_offset, source_length]
}

record! {
    /// Another source of a passage, or of a part of it.
    AlsoIn shows [id, source_offset, source_length],
    fields [id, offset, length, source_offset, source_length, equal, excluded]
}

record! {
    /// A part of the document that does not count.
    Excluded shows [offset, length, reason],
    fields [offset, length, reason]
}

record! {
    /// A reviewer's dismissal of a source, of a range of the document, or of one match.
    Decision shows [source, offset, length],
    fields [source, source_key, offset, length, note]
}

record! {
    /// Something unusual in the document's characters. It may well be innocent.
    Flag shows [kind, offset, length],
    fields [kind, offset, length, text]
}
