//! From documents to a new index.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::destination::{Destination, write_temporary};
use super::document_writer::SharedEncoder;
use super::labels::Labels;
use super::origins::InputRecord;
use super::output::Output;
use super::runs::Runs;
use super::segment_writer::{Budget, SegmentWriter};
use super::{Index, SameText};
use crate::analysis::Grams;
use crate::analysis::structure::detect_regions;
use crate::embedding::{Model, load_requested_model};
use crate::error::Unreadable;
use crate::error::{Error, Result};
use crate::extract::{Document, Inputs, IntoDocument, ReadOptions};
use crate::format::embeddings::encode_windows;
use crate::format::encoded_document::EncodedDocument;
use crate::format::manifest::SegmentRecord;
use crate::metadata::date::describe_date_problem;
use crate::metadata::{DATE_FIELD, find_field};
use crate::work::Pipeline;
use crate::work::Progress;

pub(super) const DEFAULT_MEMORY: u64 = 1 << 30;

/// Longer runs would save little reading, and fall out of the cache while they are made.
const MOST_POSTINGS_PER_RUN: u64 = 1 << 20;

/// How [`build`] and [`merge`](super::merge) write an index.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    /// Which n-grams to index. A merge keeps those of its inputs.
    pub grams: Grams,
    /// Whether to store embeddings, with which every search of the index also finds paraphrases
    /// and translations. A merge keeps those of its inputs.
    pub semantic: bool,
    /// The model for `semantic`: a directory or a Hugging Face id, which is downloaded on first
    /// use. The default is [`DEFAULT_MODEL`](crate::DEFAULT_MODEL).
    pub model: Option<String>,
    /// A bound on the heap in bytes, at least 16 MiB. The default is 1 GiB.
    pub memory: u64,
    /// Whether an index that is already there may be replaced.
    pub force: bool,
    /// Counts the documents, and can cancel the work.
    pub progress: Progress,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            grams: Grams::default(),
            semantic: false,
            model: None,
            memory: DEFAULT_MEMORY,
            force: false,
            progress: Progress::default(),
        }
    }
}

impl BuildOptions {
    pub(super) fn load_model(&self) -> Result<Option<Arc<Model>>> {
        load_requested_model(self.semantic, self.model.as_deref(), &self.progress)
    }
}

/// What writing to an index did.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The documents that were written, replacements included.
    pub added: u64,
    /// The documents that were removed or replaced.
    pub removed: u64,
    /// The documents that the index already held as they are.
    pub unchanged: u64,
    /// The documents that were left out.
    pub unreadable: Vec<Unreadable>,
    /// Problems with documents that were still indexed, each with the document's origin.
    pub warnings: Vec<String>,
    /// The added or removed texts that the index also contains under other ids.
    pub same_text: Vec<SameText>,
}

impl Changes {
    pub(super) fn note_warnings(&mut self, origin: &str, warnings: &[String]) {
        self.warnings.extend(warnings.iter().map(|warning| format!("{origin}: {warning}")));
    }
}

/// Writes an index of `documents`: [`Inputs`](crate::Inputs), [`Document`]s or (id, text) pairs.
///
/// The file appears whole or not at all. Unreadable documents are left out and listed in the
/// result, unless no document is left, which is an error.
pub fn build(
    path: impl AsRef<Path>,
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &BuildOptions,
) -> Result<Changes> {
    let budget = Budget::new(options.memory, &options.progress)?;
    let mut changes = Changes::default();
    Destination::claim(path.as_ref(), options.force, &options.progress)?.write(
        options.grams,
        (),
        |(), output| write_all(documents, options, |_| (), output, budget, &mut changes),
    )?;
    Ok(changes)
}

impl Index {
    /// An index of `documents` that lasts as long as the value, in the system's temporary directory.
    pub fn temporary(
        documents: impl IntoIterator<Item: IntoDocument>,
        options: &BuildOptions,
    ) -> Result<(Self, Changes)> {
        let (index, changes) = write_temporary_index(documents, options, |_| ())?;
        Ok((index.with_inputs(HashMap::new(), &changes), changes))
    }

    /// A [`temporary`](Self::temporary) index of the documents under `paths`. It remembers their
    /// files, so a query that is one of those very files does not match its own entry.
    pub fn from_paths(
        paths: &[impl AsRef<Path>],
        read_options: &ReadOptions,
        options: &BuildOptions,
    ) -> Result<(Self, Changes)> {
        let origins = Mutex::new(HashMap::new());
        let (index, changes) =
            write_temporary_index(Inputs::new(paths, read_options)?, options, |document| {
                let mut origins = origins.lock().unwrap_or_else(PoisonError::into_inner);
                origins.insert(document.id.clone(), document.origin.clone());
            })?;
        let origins = origins.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((index.with_inputs(origins, &changes), changes))
    }

    fn with_inputs(mut self, origins: HashMap<String, String>, changes: &Changes) -> Self {
        self.files[0].inputs =
            Arc::new(InputRecord { origins, unreadable: changes.unreadable.clone() });
        self
    }
}

fn write_temporary_index(
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &BuildOptions,
    inspect: impl Fn(&Document) + Sync,
) -> Result<(Index, Changes)> {
    let budget = Budget::new(options.memory, &options.progress)?;
    let (directory, mut changes) = (std::env::temp_dir(), Changes::default());
    let file = write_temporary(&directory, &directory, options.grams, |output| {
        write_all(documents, options, inspect, output, budget, &mut changes)
    })?;
    Ok((Index { files: vec![file] }, changes))
}

fn write_all(
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &BuildOptions,
    inspect: impl Fn(&Document) + Sync,
    output: &mut Output,
    budget: Budget,
    changes: &mut Changes,
) -> Result<SegmentRecord> {
    let is_new = |document: &Document| {
        inspect(document);
        Ok(true)
    };
    let (grams, model) = (options.grams, options.load_model()?);
    let segment =
        write_documents(documents, grams, model.as_deref(), is_new, output, budget, changes)?;
    if changes.added == 0 {
        return Err(Error::NoDocuments {
            first_unreadable: changes.unreadable.first().cloned().map(Box::new),
        });
    }
    Ok(segment)
}

/// Writes a segment of the documents that `is_new` accepts.
pub(super) fn write_documents(
    documents: impl IntoIterator<Item: IntoDocument>,
    grams: Grams,
    model: Option<&Model>,
    is_new: impl Fn(&Document) -> Result<bool> + Sync,
    output: &mut Output,
    budget: Budget,
    changes: &mut Changes,
) -> Result<SegmentRecord> {
    let postings_per_run = (budget.memory / 64).min(MOST_POSTINGS_PER_RUN) as usize;
    let mut postings = Runs::new(output.spill(), postings_per_run);
    let mut labels = Labels::new(output);
    let encoder = SharedEncoder::default();
    let mut writer = SegmentWriter::new(output, budget, &encoder, model.map(Model::get_identity))?;
    let heap_per_text_byte = if grams == Grams::Bytes { 24 } else { 6 };
    let pipeline =
        Pipeline { max_weight: budget.memory / 2 / heap_per_text_byte, progress: budget.progress };
    let encode = |item| {
        let mut document: Document = match IntoDocument::into_document(item) {
            Ok(document) => document,
            Err(unreadable) => return Ok(Err(unreadable)),
        };
        let is_new = is_new(&document)?;
        let date_problem = find_field(&document.metadata, DATE_FIELD)
            .and_then(describe_date_problem)
            .map(|problem| format!("{}: {problem}", document.origin));
        let label = (
            document.id.clone(),
            std::mem::take(&mut document.origin),
            std::mem::take(&mut document.warnings),
            document.access,
        );
        let windows = match model {
            Some(model) if is_new => encode_windows(model, &document.text),
            _ => Vec::new(),
        };
        let encoded = is_new.then(|| {
            document.regions = detect_regions(&document.text, &document.pages, &document.regions);
            let (encoded, keys) = EncodedDocument::new(document, grams);
            (encoder.prepare(encoded), keys)
        });
        Ok(Ok((label, encoded, windows, date_problem)))
    };
    // One spelling usually recurs in every record, so only the first is quoted.
    let (mut first_date_problem, mut date_problem_count) = (None, 0_u64);
    pipeline.run(documents, IntoDocument::size, encode, |outcome| {
        budget.progress.count_document();
        match outcome {
            Err(unreadable) => changes.unreadable.push(unreadable),
            Ok(((id, origin, warnings, access), encoded, windows, date_problem)) => {
                date_problem_count += u64::from(date_problem.is_some());
                first_date_problem = first_date_problem.take().or(date_problem);
                changes.note_warnings(&origin, &warnings);
                labels.push(&id, &origin, encoded.is_some())?;
                match encoded {
                    None => changes.unchanged += 1,
                    Some((encoded, keys)) => {
                        changes.added += 1;
                        writer.restrict_access(access);
                        writer.push(encoded)?;
                        writer.push_windows(&windows)?;
                        postings.push(keys)?;
                    }
                }
            }
        }
        Ok(())
    })?;
    changes.warnings.extend(first_date_problem.map(|problem| match date_problem_count - 1 {
        0 => problem,
        other_count => format!("{problem} (and {other_count} more like it)"),
    }));
    postings.end_run()?;
    let names = labels.finish(budget)?;
    writer.finish(
        postings.count(),
        |keys, pairs| postings.collect(keys, pairs),
        |keys, pairs| names.collect(keys, pairs),
    )
}
