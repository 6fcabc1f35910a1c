//! Metadata from outside a document: a table, patterns on its id, and the name of a submission.

mod rules;
mod table;
mod usage;

pub use rules::MetadataRules;
pub use table::MetadataTable;
pub use usage::MetadataUsage;
