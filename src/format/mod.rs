//! On-disk records and checksums. `format-spec/` describes the same bytes.
//!
//! Readers here work on any byte slice and trust nothing in it. Writers fill buffers.

pub mod bits;
pub mod document;
pub mod embeddings;
pub mod encoded_document;
pub mod header;
pub mod manifest;
pub mod postings;
pub mod regions;
pub mod section;
pub mod symbols;
pub mod table;
pub mod text;
pub mod training;

/// Bytes that are not what a writer wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damage {
    /// Where in the file.
    pub offset: u64,
    /// The structure that lies there.
    pub part: &'static str,
    pub problem: &'static str,
}

pub type Result<T> = std::result::Result<T, Damage>;
