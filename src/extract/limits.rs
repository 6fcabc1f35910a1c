//! How large a file, and what comes out of it, may be.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Cause, ExtractionError};
use crate::analysis::MAX_TEXT_BYTES;

/// A text file, with room for a byte order mark.
pub const MAX_TEXT_FILE_BYTES: u64 = MAX_TEXT_BYTES as u64 + 3;

/// A file of a format that also holds pictures.
pub const MAX_RICH_FILE_BYTES: u64 = 1 << 30;

pub fn check_size(size: u64, limit: u64) -> Result<(), ExtractionError> {
    if size <= limit {
        return Ok(());
    }
    let reason = format!("larger than the limit of {} MiB for one document", limit >> 20);
    Err(ExtractionError::new(Cause::Oversized, reason))
}

/// A document's text, or as much of it as has been read.
pub fn check_text_size(bytes: usize) -> Result<(), ExtractionError> {
    check_size(bytes as u64, MAX_TEXT_BYTES as u64)
}

/// Reads to the end, and refuses as soon as the limit is passed.
pub fn read_within(
    reader: impl Read,
    expected: u64,
    limit: u64,
) -> Result<Vec<u8>, ExtractionError> {
    check_size(expected, limit)?;
    // One spare byte lets the reader find the end without growing the buffer.
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// The bytes that a packed file may still inflate to, shared with the archives inside it.
#[derive(Clone, Debug)]
pub struct ResourceBudget(Arc<AtomicU64>);

impl ResourceBudget {
    /// Prose packs to about a third and XML to about a twentieth, far from this ratio.
    const RATIO: u64 = 200;

    pub fn for_packed(size: u64) -> Self {
        Self(Arc::new(MAX_TEXT_FILE_BYTES.saturating_add(size.saturating_mul(Self::RATIO)).into()))
    }

    pub fn spend(&self, bytes: u64) -> Result<(), ExtractionError> {
        match self.0.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)) {
            Ok(_) => Ok(()),
            Err(_) => {
                let (base, ratio) = (MAX_TEXT_BYTES >> 20, Self::RATIO);
                let reason = format!("inflates past {base} MiB plus {ratio} times the file's size");
                Err(ExtractionError::new(Cause::Oversized, reason))
            }
        }
    }
}

/// Markup that nests deeper is not a document, and its open elements would fill memory.
pub fn check_depth(depth: usize) -> Result<(), ExtractionError> {
    const MAX_DEPTH: usize = 100_000;
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(ExtractionError::new(Cause::Oversized, format!("nested more than {MAX_DEPTH} levels deep")))
}
