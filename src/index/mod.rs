//! Writing, opening and updating an index.

mod build;
mod copy;
mod destination;
mod disk;
mod document_writer;
mod embeddings;
mod file;
mod gram_reader;
mod hidden;
mod hits;
mod info;
mod labels;
mod lock;
mod origins;
mod output;
mod permissions;
mod readahead;
mod runs;
mod same_text;
mod segment;
mod segment_writer;
mod selection;
mod shards;
mod spill;
mod stored;
#[cfg(all(test, unix))]
mod tests;
mod update;
mod verify;

use std::path::Path;

pub use build::{BuildOptions, Changes, build};
pub(crate) use hits::Hits;
pub(crate) use info::fingerprint_of;
pub use info::{Info, Listing, Sizes};
pub use same_text::SameText;
pub(crate) use segment::Segment;
pub use shards::fingerprint;
pub(crate) use spill::Spill;
pub(crate) use stored::StoredDocument;
pub use update::{UpdateOptions, add, merge, remove};

use crate::analysis::Grams;
use crate::error::{Error, Result, Unreadable};
use crate::extract::{Document, ReadAccess};
use crate::format::postings::key_of;
use file::IndexFile;

/// An open index: a snapshot of one or more files, which any number of threads can query.
///
/// Opening maps the file and reads a few hundred bytes. Each block is checked against its
/// checksum when it is first used.
#[derive(Clone)]
pub struct Index {
    files: Vec<IndexFile>,
}

impl Index {
    /// Opens an index file, read-only.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { files: vec![IndexFile::open(path.as_ref())?] })
    }

    /// Opens several files as one index.
    ///
    /// They must have the same [`Grams`] and model. A document that two of them hold unchanged counts once;
    /// different documents under one id are an error.
    pub fn open_all(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let mut paths = paths.into_iter();
        let first =
            paths.next().ok_or_else(|| Error::InvalidOption("no index was named".into()))?;
        paths.try_fold(Self::open(first)?, |index, path| index.join(Self::open(path)?))
    }

    /// This index and `other` as one, under the rules of [`open_all`](Self::open_all).
    pub fn join(mut self, other: Self) -> Result<Self> {
        self.expect_grams_of(&other)?;
        self.expect_model_of(&other)?;
        for mut file in other.files {
            for segment in &mut file.segments {
                for earlier in self.segments() {
                    segment.hide_copies_of(earlier)?;
                }
            }
            self.files.push(file);
        }
        Ok(self)
    }

    fn expect_grams_of(&self, other: &Self) -> Result<()> {
        if self.grams() == other.grams() {
            return Ok(());
        }
        Err(Error::DifferentGrams {
            first: self.files[0].path().to_owned(),
            first_grams: self.grams(),
            second: other.files[0].path().to_owned(),
            second_grams: other.grams(),
        })
    }

    /// Which n-grams it was built with.
    pub fn grams(&self) -> Grams {
        self.files[0].grams
    }

    /// The number of documents.
    pub fn len(&self) -> u64 {
        self.segments().map(|segment| segment.totals.documents.get()).sum()
    }

    /// Whether it has no documents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a document has this id.
    pub fn contains(&self, id: &str) -> Result<bool> {
        Ok(self.find(id)?.is_some())
    }

    /// The document with this id: its text, pages, regions and metadata.
    pub fn document(&self, id: &str) -> Result<Document> {
        self.open_document(id)?.load()
    }

    pub(crate) fn open_document(&self, id: &str) -> Result<StoredDocument<'_>> {
        self.find(id)?.ok_or_else(|| self.unknown_id(id))
    }

    /// A snapshot without the documents that have one of `ids`.
    pub(crate) fn hide_documents(&self, ids: &[&str]) -> Result<Self> {
        let mut index = self.clone();
        for file in &mut index.files {
            for segment in &mut file.segments {
                let mut numbers = roaring::RoaringBitmap::new();
                for id in ids {
                    numbers.extend(segment.find(id)?.map(|stored| stored.doc_address.number));
                }
                segment.hide(&numbers)?;
            }
            file.segments.retain(|segment| segment.totals.documents.get() > 0);
        }
        Ok(index)
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.files.iter().flat_map(|file| &file.segments)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Option<StoredDocument<'_>>> {
        self.segments().find_map(|segment| segment.find(id).transpose()).transpose()
    }

    /// The documents whose text is exactly `text`.
    pub(crate) fn holders_of(
        &self,
        text: &str,
    ) -> impl Iterator<Item = Result<StoredDocument<'_>>> {
        let key = key_of(text);
        self.segments().flat_map(move |segment| {
            let (numbers, failure) = match segment.look_up(&[key]) {
                Ok(hits) => (hits.of(0).to_vec(), None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            let holder = move |number| {
                let document = segment.document(number)?;
                Ok((document.text_bytes() == text.len() && document.text()? == text)
                    .then_some(document))
            };
            numbers.into_iter().map(holder).filter_map(Result::transpose).chain(failure)
        })
    }

    /// Who can read all its files.
    pub(crate) fn get_access(&self) -> ReadAccess {
        self.files.iter().fold(ReadAccess::Everyone, |access, file| access.intersect(file.access))
    }

    /// The inputs that a temporary index had to leave out.
    pub(crate) fn iter_unreadable(&self) -> impl Iterator<Item = &Unreadable> {
        self.files.iter().flat_map(|file| &file.inputs.unreadable)
    }

    /// The entries that [`from_paths`](Self::from_paths) read from the same file as `document`.
    pub(crate) fn find_same_file(&self, document: &Document) -> Result<Vec<DocAddress<'_>>> {
        let mut entries = Vec::new();
        for file in self.files.iter().filter(|file| !file.inputs.origins.is_empty()) {
            for stored in self.holders_of(&document.text) {
                let stored = stored?;
                let origin = file.inputs.origins.get(stored.id()?);
                if origin.is_some_and(|origin| origins::is_same_origin(origin, &document.origin)) {
                    entries.push(stored.doc_address);
                }
            }
        }
        Ok(entries)
    }

    /// All documents, by id, so that nothing depends on how they lie in files.
    pub(crate) fn documents_by_id(&self) -> Result<Vec<(&str, DocAddress<'_>)>> {
        let mut documents = Vec::new();
        for segment in self.segments() {
            for number in segment.scan_catalog() {
                documents.push((segment.document(number)?.id()?, DocAddress { segment, number }));
            }
        }
        documents.sort_unstable_by_key(|&(id, _)| id);
        Ok(documents)
    }

    pub(crate) fn unknown_id(&self, id: &str) -> Error {
        Error::UnknownId { path: self.files[0].path().to_owned(), id: id.to_owned() }
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_tuple("Index")
            .field(&self.files.iter().map(IndexFile::path).collect::<Vec<_>>())
            .finish()
    }
}

/// The address of a document in an index.
#[derive(Clone, Copy)]
pub(crate) struct DocAddress<'a> {
    pub segment: &'a Segment,
    pub number: u32,
}

impl<'a> DocAddress<'a> {
    pub fn open(self) -> Result<StoredDocument<'a>> {
        self.segment.document(self.number)
    }
}

impl PartialEq for DocAddress<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.segment, other.segment) && self.number == other.number
    }
}
