//! Text as the engine sees it: folded words, their 16-byte n-grams, and the way back to offsets.
//!
//! Inside the crate a position is a byte offset into UTF-8 text, as a `u32`.

mod ascii;
mod filter;
mod flags;
mod fold;
mod grams;
mod offsets;
pub mod radix;
pub mod ranges;
pub mod reading_order;
mod region;
mod scanner;
pub mod sentences;
pub mod shingles;
mod sorted;
pub mod structure;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use filter::filter_indexes;
pub use flags::{Disguise, disguises};
pub use grams::{GRAM_BYTES, Gram, Grams, NeedsMoreText, key};
pub use offsets::{Offsets, Tally};
pub use region::{Region, RegionKind};
pub use sorted::GramArray;
pub(crate) use table::is_unspaced_letter;
pub use words::{WORD_SIZE, Words};

/// The longest text that a document may have, in bytes of UTF-8.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// How many steps ahead a loop asks for memory that it will read out of order.
pub(crate) const PREFETCH_DISTANCE: usize = 16;
