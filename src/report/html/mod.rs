//! Self-contained pages: a report for each document, and an overview for a batch.
//!
//! The templates escape every expression. Ids and messages also go through `printable`. A page is
//! complete without its script, except for comparing two documents that the reader selects.

mod batch;
mod document;
mod graph;
mod group_page;
mod group_spool;
mod layout;
mod notes;
mod overview;
mod plot;
mod record;
mod report;
mod review;
mod sharing;
mod sides;

pub(super) use batch::Batch;
pub(super) use record::get_timestamp;
pub(super) use report::has_signature;
pub use report::html;
