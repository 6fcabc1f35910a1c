//! The kinds of input to a search, and how a worker thread loads each.

use super::options::QueryOptions;
use super::own_entries::OwnEntries;
use crate::error::{Result, Unreadable};
use crate::extract::{Document, IntoDocument};
use crate::index::{DocAddress, Index};

pub struct LoadedQuery<'a> {
    pub document: Result<Document, Unreadable>,
    pub own_entries: OwnEntries<'a>,
}

impl LoadedQuery<'_> {
    /// Empty if it is unreadable.
    pub fn get_text(&self) -> &str {
        self.document.as_ref().map_or("", |document| &document.text)
    }
}

pub trait QueryInput<'a>: Send {
    /// The approximate size of its text in bytes.
    fn get_size(&self) -> u64;

    fn load(self, index: &'a Index, options: &QueryOptions) -> Result<LoadedQuery<'a>>;
}

/// A document from outside the index.
pub struct ExternalQuery<D>(pub D);

impl<'a, D: IntoDocument> QueryInput<'a> for ExternalQuery<D> {
    fn get_size(&self) -> u64 {
        self.0.size()
    }

    fn load(self, index: &'a Index, options: &QueryOptions) -> Result<LoadedQuery<'a>> {
        let document = self.0.into_document();
        let own_entries = match &document {
            Ok(document) => OwnEntries::find(index, document, options)?,
            Err(_) => OwnEntries::default(),
        };
        Ok(LoadedQuery { document, own_entries })
    }
}

/// One of the index's own documents.
impl<'a> QueryInput<'a> for DocAddress<'a> {
    fn get_size(&self) -> u64 {
        self.open().map_or(0, |stored| stored.text_bytes() as u64)
    }

    fn load(self, index: &'a Index, options: &QueryOptions) -> Result<LoadedQuery<'a>> {
        let own_entries = OwnEntries::from_ids(index, &options.own_ids)?.skip_query(Some(self));
        Ok(LoadedQuery { document: Ok(self.open()?.load()?), own_entries })
    }
}
