//! One file out of a ZIP file, for archives and for the formats that are ZIP files inside.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::read_within;
use super::{Cause, ExtractionError};

/// Reads no further than the size that the directory declares, since limits are checked on that.
pub fn open(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
) -> Result<(impl Read, u64), ExtractionError> {
    let entry = archive.by_index_data(index)?;
    if entry.encrypted() {
        return Err(ExtractionError::encrypted());
    }
    let size = entry.size();
    // The spare byte makes the reader reach the end, where it compares the checksum.
    Ok((archive.by_index(index)?.take(size.saturating_add(1)), size))
}

pub fn read(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    limit: u64,
) -> Result<Vec<u8>, ExtractionError> {
    let (reader, size) = open(archive, index)?;
    let bytes = read_within(reader, size, limit)?;
    check_declared(bytes.len() as u64, size).map(|()| bytes)
}

pub fn check_declared(inflated: u64, declared: u64) -> Result<(), ExtractionError> {
    if inflated == declared {
        return Ok(());
    }
    Err(ExtractionError::damaged("not of the size that its ZIP directory gives"))
}

impl From<ZipError> for ExtractionError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::new(Cause::Unsupported, format!("{error}; unpack it first"))
            }
            _ => Self::damaged(error),
        }
    }
}
