//! Adding to, removing from and merging index files.

use std::fs::File;
use std::path::Path;

use super::build::{DEFAULT_MEMORY, write_documents};
use super::destination::{Destination, write_temporary};
use super::disk::{self, folder_of};
use super::file::IndexFile;
use super::lock::{Access, lock};
use super::output::Output;
use super::segment_writer::{Budget, merge_segments};
use super::selection::Selection;
use super::{BuildOptions, Changes, DocAddress, Index, SameText, Segment};
use crate::error::{Error, Result};
use crate::extract::{Document, IntoDocument};
use crate::format::header::VERSION;
use crate::work::Progress;

/// Each segment stays this many times larger than the next, so a query meets only a few.
const SEGMENT_RATIO: u64 = 8;

/// A segment below this size, and below this share of the index, costs less to write again than
/// to keep searching.
const SMALL_SEGMENT: u64 = 256 << 10;
const SMALL_SHARE: u64 = 16;

/// The file is rewritten once more than one part in so many is unused.
const UNUSED_SHARE: u64 = 3;

/// How [`add`] and [`remove`] change an index.
#[derive(Clone, Debug)]
pub struct UpdateOptions {
    /// Whether a changed document may replace the one with its id.
    pub replace: bool,
    /// Where `add` finds the model of an index with embeddings, if not under its recorded name.
    pub model: Option<String>,
    /// A bound on the heap in bytes, at least 16 MiB. The default is 1 GiB.
    pub memory: u64,
    /// Counts the documents, and can cancel the work.
    pub progress: Progress,
}

impl Default for UpdateOptions {
    fn default() -> Self {
        Self { replace: false, model: None, memory: DEFAULT_MEMORY, progress: Progress::default() }
    }
}

/// Adds documents to an index, all or none. Those that it already holds unchanged are skipped.
///
/// It waits for any other writer. An [`Index`] that is open keeps its snapshot.
/// A file in an older format is migrated to the current one if any document is added.
pub fn add(
    path: impl AsRef<Path>,
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &UpdateOptions,
) -> Result<Changes> {
    let (path, budget) = (path.as_ref(), Budget::new(options.memory, &options.progress)?);
    let file = lock(path, Access::Write, budget.progress)?;
    // Unmapped meanwhile, as Windows demands.
    let length = IndexFile::map(&file, path)?.length;
    cut_tail(&file, length);
    let mut index = Index { files: vec![IndexFile::map(&file, path)?] };
    let (grams, mut changes) = (index.grams(), Changes::default());
    let model = index.load_model(false, options.model.as_deref(), budget.progress)?;
    let is_new = |document: &Document| match index.find(&document.id)? {
        Some(stored) if stored.equals(document)? => Ok(false),
        Some(_) if !options.replace => {
            Err(Error::ChangedDocument { path: path.to_owned(), id: document.id.clone() })
        }
        _ => Ok(true),
    };
    let fill = |output: &mut Output| {
        write_documents(documents, grams, model.as_deref(), is_new, output, budget, &mut changes)
    };
    let new = write_temporary(folder_of(path), path, grams, fill)?;
    if changes.added == 0 {
        return Ok(changes);
    }
    let new_access = new.access;
    let first_merged = first_to_merge(&index.files[0], &new.segments[0]);
    let namesake = |number| {
        budget.progress.check()?;
        Ok(index.find(new.segments[0].document(number)?.id()?)?.map(|stored| stored.doc_address))
    };
    let namesakes = new.segments[0].numbers().map(namesake).filter_map(Result::transpose);
    let replaced = Selection::of(&index, namesakes)?;
    index.files.push(new);
    take_out(&mut index, &replaced, budget, &mut changes)?;
    let segment = &index.files[1].segments[0];
    let added = segment.numbers().map(|number| Ok(DocAddress { segment, number }));
    let added = Selection::of(&index, added)?;
    changes.same_text.extend(SameText::of_added(&index, added, budget.progress)?);
    // The file must be as private as the new documents before it holds their text.
    let old_permissions = file.metadata().map_err(Error::io(path))?.permissions();
    new_access.restrict_file(&file).map_err(Error::io(path))?;
    if file.metadata().map_err(Error::io(path))?.permissions() != old_permissions {
        let warning = "its permissions were narrowed to those of the added documents".to_owned();
        changes.note_warnings(&path.to_string_lossy(), &[warning]);
    }
    warn_of_migration(&index.files[0], &mut changes);
    match first_merged.filter(|_| changes.removed == 0) {
        Some(first_merged) => append(&file, &index, first_merged, budget)?,
        None => rewrite(Destination::replacing(path, file, budget.progress), index, budget, || ())?,
    }
    Ok(changes)
}

/// Removes documents, by rewriting the file without them. An unknown id changes nothing.
///
/// A file in an older format is migrated to the current one.
pub fn remove(
    path: impl AsRef<Path>,
    ids: &[impl AsRef<str>],
    options: &UpdateOptions,
) -> Result<Changes> {
    let (path, budget) = (path.as_ref(), Budget::new(options.memory, &options.progress)?);
    let file = lock(path, Access::Write, budget.progress)?;
    let mut index = Index { files: vec![IndexFile::map(&file, path)?] };
    let place = |id: &str| Ok(index.find(id)?.ok_or_else(|| index.unknown_id(id))?.doc_address);
    let going = Selection::of(&index, ids.iter().map(|id| place(id.as_ref())))?;
    let mut changes = Changes::default();
    take_out(&mut index, &going, budget, &mut changes)?;
    warn_of_migration(&index.files[0], &mut changes);
    let destination = Destination::replacing(path, file, budget.progress);
    rewrite(destination, index, budget, || budget.progress.count_document())?;
    Ok(changes)
}

/// Writes the documents of several indexes to a new one, under the rules of [`Index::open_all`].
pub fn merge(
    inputs: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    options: &BuildOptions,
) -> Result<Changes> {
    let (output, budget) = (output.as_ref(), Budget::new(options.memory, &options.progress)?);
    let index = Index::open_all(inputs)?;
    if output.is_file()
        && inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false))
    {
        return Err(Error::would_overwrite(output, "it is an input"));
    }
    let stored: u64 = index.segments().map(|segment| u64::from(segment.number_limit())).sum();
    let changes =
        Changes { added: index.len(), unchanged: stored - index.len(), ..Changes::default() };
    let destination = Destination::claim(output, options.force, budget.progress)?;
    destination.write(index.grams(), index, |index, output| {
        output.access = index.get_access();
        merge_segments(index.segments(), output, budget, || budget.progress.count_document())
    })?;
    Ok(changes)
}

/// Adds a warning if rewriting `file` changes its format version.
fn warn_of_migration(file: &IndexFile, changes: &mut Changes) {
    if file.format_version < VERSION {
        let warning = format!(
            "migrated from format version {} to {VERSION}, which earlier releases cannot read",
            file.format_version
        );
        changes.note_warnings(&file.path().to_string_lossy(), &[warning]);
    }
}

/// Takes documents out of the open index, and notes who still holds their texts.
fn take_out(
    index: &mut Index,
    going: &Selection,
    budget: Budget,
    changes: &mut Changes,
) -> Result<()> {
    changes.same_text = SameText::of_removed(index, going.clone(), budget.progress)?;
    changes.removed = going.len();
    going.hide(index)
}

/// The first of the segments to merge with `new`, or `None` if the whole file should be rewritten.
fn first_to_merge(file: &IndexFile, new: &Segment) -> Option<usize> {
    // All segments of a file have the format version in its header.
    if file.format_version < VERSION {
        return None;
    }
    let (mut first, mut merged) = (file.segments.len(), new.size());
    let small = SMALL_SEGMENT.min(file.length / SMALL_SHARE);
    while file.segments[..first].last()?.size() < small.max(SEGMENT_RATIO * merged) {
        first -= 1;
        merged += file.segments[first].size();
    }
    let kept: u64 = file.segments[..first].iter().map(Segment::size).sum();
    (file.length.saturating_sub(kept) * UNUSED_SHARE <= file.length + merged).then_some(first)
}

/// Merges the segments from `first_merged` on into one, after the end of the index's first file.
fn append(file: &File, index: &Index, first_merged: usize, budget: Budget) -> Result<()> {
    let (path, length) = (index.files[0].path(), index.files[0].length);
    let mut output = Output::append(file, path, folder_of(path), length);
    let mut prepare = || {
        let merged =
            merge_segments(index.segments().skip(first_merged), &mut output, budget, || ())?;
        let kept = index.segments().take(first_merged).map(|segment| segment.record);
        let header = output.prepare(index.grams(), &kept.chain([merged]).collect::<Vec<_>>())?;
        budget.progress.check().map(|()| header)
    };
    let header = prepare().inspect_err(|_| cut_tail(file, length))?;
    output.write_header(header)
}

/// Readers ignore what lies past the committed `length`, so failing to cut it off is harmless.
fn cut_tail(file: &File, length: u64) {
    if file.metadata().is_ok_and(|metadata| metadata.len() > length) {
        disk::truncate(file, length).ok();
    }
}

fn rewrite(
    destination: Destination,
    index: Index,
    budget: Budget,
    copied: impl Fn(),
) -> Result<()> {
    destination.write(index.grams(), index, |index, output| {
        merge_segments(index.segments(), output, budget, copied)
    })
}
