//! Retrieval by the postings of 16-byte n-grams.

mod density;
pub mod frequencies;
mod plan;
pub mod query_ngrams;
pub mod retriever;
mod sentences;
