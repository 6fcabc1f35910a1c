//! Passage groups: one passage and its occurrences in a collection.

pub mod draft;
mod partition;
pub mod table;
