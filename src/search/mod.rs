//! The search pipeline. [`Searcher::search`](searcher::Searcher::search) shows it top to bottom.

pub mod batch;
pub mod cross;
pub mod input;
pub mod method;
pub mod options;
mod own_entries;
mod record;
pub mod searcher;
pub mod semantic;
pub mod shards;
pub mod verifier;
