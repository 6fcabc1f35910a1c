//! What the sources of a search offer for source exclusions to match.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::metadata::is_same_field;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExclusionUsage {
    /// The indexes of the patterns that match some source's id.
    pub matched_patterns: BTreeSet<usize>,
    /// The metadata fields of the sources. Complete unless it has all the fields that were sought.
    pub fields: BTreeSet<String>,
}

impl ExclusionUsage {
    pub fn has_field(&self, field: &str) -> bool {
        self.fields.iter().any(|name| is_same_field(name, field))
    }

    pub fn merge(&mut self, other: Self) {
        self.matched_patterns.extend(other.matched_patterns);
        self.fields.extend(other.fields);
    }
}
