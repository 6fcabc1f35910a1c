//! Which sources, and which words of a query, do not count.

mod fields;
pub mod mask;
mod quotes;
pub mod rules;
pub mod usage;
