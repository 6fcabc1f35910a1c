//! The methods of the ENCOPLOT and FastDocode papers, and the kernel matrix.
//!
//! The papers define only the two ranges of a passage. Its `stretches` are the runs of two or more
//! equal words in those ranges, and `similarity` counts them. It is `verbatim` if one run fills it,
//! and otherwise `edited`. Passages shorter than `min_words` are dropped. `kernel` is the
//! normalised linear kernel of the index's n-grams.

mod describe;
pub mod encoplot;
pub mod fastdocode;
pub mod kernel;
mod matrix;
pub mod ranking;
mod report;
mod table;
