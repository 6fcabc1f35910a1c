//! Alignment of a query with a target: the seed hit merge, and one module per aligner.

pub mod lexical;
pub mod merge;
mod parameters;
pub mod semantic;
pub mod sentence;
mod types;

pub use lexical::pair::ln;
pub use parameters::AlignmentParameters;
pub use types::{Alignment, Kind, MatchBlock, Support, TargetText};
