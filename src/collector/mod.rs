//! From alignments to reports: attribution, exclusions, and the pairs of a cross.

pub mod attribution;
pub mod background;
pub mod clusters;
mod coverage;
pub mod cross;
pub mod exclusions;
pub mod groups;
pub mod matches;
mod mosaic;
pub mod notice;
pub mod overlap;
pub mod pair_alignment;
mod passage_match;
pub mod query_document;
pub mod record;
pub mod report_builder;
pub mod results;
pub mod review;
mod semantic_merge;
