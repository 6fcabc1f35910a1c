//! The entries of an index that are the query itself, and so are not searched.

use std::path::{MAIN_SEPARATOR, Path};

use super::options::QueryOptions;
use crate::error::Result;
use crate::extract::Document;
use crate::index::{DocAddress, Index};

#[derive(Default)]
pub struct OwnEntries<'a> {
    /// All the entries that are not searched.
    pub skipped: Vec<DocAddress<'a>>,
    /// Those of them that the report names.
    pub set_aside: Vec<DocAddress<'a>>,
    /// The ids of the searched entries that have the query's id and text.
    pub identical_ids: Vec<String>,
}

impl<'a> OwnEntries<'a> {
    /// An id proves nothing, so an entry is skipped only on request, or if it was read from the
    /// query's own file.
    pub fn find(index: &'a Index, document: &Document, options: &QueryOptions) -> Result<Self> {
        let mut entries = Self::from_ids(index, &options.own_ids)?;
        index.find_same_file(document)?.into_iter().for_each(|it| entries.set_aside(it));
        for id in list_own_ids(document) {
            let Some(stored) = index.find(&id)? else { continue };
            if options.skip_same_id {
                entries.set_aside(stored.doc_address);
            } else if !entries.skipped.contains(&stored.doc_address)
                && stored.text_bytes() == document.text.len()
                && stored.text()? == document.text
            {
                entries.identical_ids.push(id);
            }
        }
        Ok(entries)
    }

    /// Sets aside those of `ids` that `index` contains.
    pub fn from_ids(index: &'a Index, ids: &[String]) -> Result<Self> {
        let mut entries = Self::default();
        for id in ids {
            index.find(id)?.into_iter().for_each(|it| entries.set_aside(it.doc_address));
        }
        Ok(entries)
    }

    /// Skips the entry that the run itself took the query from, without naming it.
    pub fn skip_query(mut self, doc_address: Option<DocAddress<'a>>) -> Self {
        self.set_aside.retain(|&other| Some(other) != doc_address);
        self.skipped.extend(doc_address);
        self
    }

    fn set_aside(&mut self, doc_address: DocAddress<'a>) {
        if !self.skipped.contains(&doc_address) {
            self.skipped.push(doc_address);
            self.set_aside.push(doc_address);
        }
    }
}

/// The document's id and, if it was read from a file, each suffix of its path after a `/`.
fn list_own_ids(document: &Document) -> Vec<String> {
    let mut ids = vec![document.id.clone()];
    // A document that is made in memory has its id as its origin.
    if (document.origin != document.id || Path::new(&document.origin).is_file())
        && let Ok(path) = std::path::absolute(&document.origin)
    {
        let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        ids.extend(path.match_indices('/').map(|(slash, _)| path[slash + 1..].to_owned()));
    }
    ids
}
