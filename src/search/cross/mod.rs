//! A collection against itself, in time that is linear in the size of each passage group.
//!
//! 1. [`discovery`] searches the documents in id order. The first document that has a widely shared
//!    passage aligns it with all the others and so forms a group, and they do not search it again.
//!    Each other pair is aligned by its first document, and goes to the [`store`] for both.
//! 2. [`results`] builds the reports from these [`findings`], once to link the clusters and then to
//!    stream them.
//!
//! The documents are behind a [`collection`]: one index, or [`remote`] shards.
//!
//! Any two occurrences of a group overlap. A report aligns its occurrence with two others, the
//! earliest and the one that it was found from, since with only one, each edit in that one would
//! lower every member's similarity. The second document of a pair aligns it too if quotations are
//! excluded, which differ between the two, or if the first did not although it is a strong
//! candidate.

pub mod collection;
pub mod discovery;
mod evidence;
mod exclusive;
pub mod findings;
pub mod remote;
pub mod results;
mod schedule;
mod store;
