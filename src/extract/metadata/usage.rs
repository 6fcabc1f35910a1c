//! Which rows and patterns have matched a document.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// What some [`MetadataRules`](super::MetadataRules) have matched. It does not depend on the order
/// in which documents were read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MetadataUsage {
    /// By row id, the first two in byte order of the documents that it matched.
    pub(super) row_matches: BTreeMap<String, Vec<String>>,
    pub(super) matched_patterns: BTreeSet<usize>,
    /// The first in byte order of all ids, as an example for messages.
    pub(super) first_id: Option<String>,
}

impl MetadataUsage {
    pub(super) fn record_id(&mut self, id: &str) {
        if self.first_id.as_deref().is_none_or(|first_id| id < first_id) {
            self.first_id = Some(id.to_owned());
        }
    }

    pub(super) fn record_row(&mut self, row_id: &str, document_name: String) {
        let names = self.row_matches.entry(row_id.to_owned()).or_default();
        if let Err(index) = names.binary_search(&document_name) {
            names.insert(index, document_name);
            names.truncate(2);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.first_id.iter().for_each(|id| self.record_id(id));
        self.matched_patterns.extend(other.matched_patterns);
        for (row_id, names) in other.row_matches {
            names.into_iter().for_each(|name| self.record_row(&row_id, name));
        }
    }
}
