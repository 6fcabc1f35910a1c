//! What a document was checked against, and with which options.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::index::Index;

/// The parameters of a check, which an HTML report prints in its last section:
///
/// | Item | Meaning |
/// |---|---|
/// | Date | The day in UTC on which the page was written, or that of the Unix time `SOURCE_DATE_EPOCH` |
/// | Version | The version of plagindex |
/// | Sources searched, index fingerprint | The values of [`Index::info`]. For several indexes, a directory or the source of a comparison, they are those of one index of the same documents. A batch that is checked against itself is counted separately. |
/// | Options and exclusions | The search options, including defaults. A template is given as its hash. An anonymous report gives only the number of source patterns and ids. |
/// | SHA-256 | The [`hash_text`](crate::hash_text) of the extracted text. For a UTF-8 text file without a byte order mark, it is also the hash of the file. |
///
/// The section names no index for a document that is too short, and has only the date and the
/// version for an unreadable one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// `None` if the document was too short to be searched for.
    pub(crate) collection: Option<SearchedCollection>,
    pub(crate) options: Arc<[RecordedOption]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchedCollection {
    pub fingerprint: String,
    pub document_count: u64,
    /// The documents of the batch that were sources too. The other fields do not cover them.
    pub batch_count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedOption {
    pub label: String,
    pub value: String,
    /// Replaces a `value` that can name a source.
    pub anonymous_value: Option<String>,
}

impl Record {
    pub(crate) fn hide_sources(&mut self) {
        for option in Arc::make_mut(&mut self.options) {
            if let Some(value) = option.anonymous_value.take() {
                option.value = value;
            }
        }
    }

    /// After a search of `index` joined with a batch, names `index`, which a reader can identify.
    pub(crate) fn separate_batch(&mut self, index: &Index) {
        if let Some(collection) = &mut self.collection {
            *collection = SearchedCollection {
                fingerprint: index.info().fingerprint,
                document_count: index.len(),
                batch_count: collection.document_count.saturating_sub(index.len()),
            };
        }
    }
}
