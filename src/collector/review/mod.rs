//! A reviewer's decisions: their file, their effect, and what a page needs to apply them itself.
//!
//! Decisions apply after the mosaic test and `exclude_common`, so they do not change which matches
//! are significant. That is why `review-score.js` reaches the same similarity without a search.

pub mod counted_matches;
pub mod decisions;
pub mod dismissal;
pub mod selection;
