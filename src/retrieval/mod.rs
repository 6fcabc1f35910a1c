//! Retrieval: from a query to the indexed documents that are worth aligning with it.
//!
//! A result must not depend on document numbers or segments, only on hits and content.
//!
//! Shared n-grams are weighted by inverse document frequency, and a candidate is classified by the
//! density of its hits in the query. [`parameters`] has the thresholds.
//!
//! | Candidate | Its hits | Number aligned |
//! |---|---|---|
//! | Strong | Are very dense, or could form an exact match of `min_words` | All |
//! | Focused | Are concentrated in one part of the query | A number that grows with the query's length |
//! | Weak | Are scattered | A fixed number |
//! | For a mosaic | Contain a short sentence that few documents can have | All, for that sentence only |

pub mod candidate;
pub mod ngram;
pub mod parameter_macro;
pub mod parameters;
pub mod query;
pub mod semantic;
