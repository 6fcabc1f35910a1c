//! The schema of a Parquet file. The `parquet` crate parses it recursively without a depth limit,
//! and a stack overflow cannot be caught, so it is parsed on a stack that fits any depth.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use parquet::file::metadata::ParquetMetaDataReader;
use parquet::schema::types::{SchemaDescPtr, Type, TypePtr};

use crate::error::Cause;
use crate::extract::error::ExtractionError;
use crate::extract::limits::{MAX_TEXT_FILE_BYTES, read_within};

/// Columns and groups.
const MAX_ELEMENT_COUNT: usize = 10_000;
const MAX_DEPTH: usize = 64;
/// Several times the size of the parser's frames, in any build profile.
const STACK_BYTES_PER_ELEMENT: usize = 16 << 10;
const BASE_STACK_BYTES: usize = 1 << 20;
/// The length of the footer, and a signature.
const TRAILER_BYTES: i64 = 8;

pub fn read_schema(mut file: &File) -> Result<SchemaDescPtr, ExtractionError> {
    let create_error = || ExtractionError::damaged("no valid Parquet footer");
    let mut trailer = [0; TRAILER_BYTES as usize];
    file.seek(SeekFrom::End(-TRAILER_BYTES)).map_err(|_| create_error())?;
    file.read_exact(&mut trailer)?;
    let footer_length = match trailer {
        [length @ .., b'P', b'A', b'R', b'1'] => u32::from_le_bytes(length),
        [.., b'P', b'A', b'R', b'E'] => return Err(ExtractionError::encrypted()),
        _ => return Err(create_error()),
    };
    file.seek(SeekFrom::End(-TRAILER_BYTES - i64::from(footer_length)))
        .map_err(|_| create_error())?;
    let footer = read_within(file, footer_length.into(), MAX_TEXT_FILE_BYTES)?;
    let element_count = count_elements(&footer).ok_or_else(create_error)?;
    if element_count > MAX_ELEMENT_COUNT {
        let reason = format!("more than {MAX_ELEMENT_COUNT} columns");
        return Err(ExtractionError::new(Cause::Oversized, reason));
    }
    let thread = std::thread::Builder::new()
        .stack_size(BASE_STACK_BYTES + element_count * STACK_BYTES_PER_ELEMENT)
        .spawn(move || parse_schema(&footer))?;
    thread.join().map_err(|_| create_error())?
}

fn parse_schema(footer: &[u8]) -> Result<SchemaDescPtr, ExtractionError> {
    let schema = ParquetMetaDataReader::decode_schema(footer)?;
    if exceeds_depth(schema.root_schema(), MAX_DEPTH) {
        let reason = format!("columns nested more than {MAX_DEPTH} levels deep");
        return Err(ExtractionError::new(Cause::Oversized, reason));
    }
    Ok(schema)
}

fn exceeds_depth(element: &Type, max_depth: usize) -> bool {
    let is_too_deep = |child: &TypePtr| max_depth == 0 || exceeds_depth(child, max_depth - 1);
    element.is_group() && element.get_fields().iter().any(is_too_deep)
}

/// In Thrift's compact protocol, the footer starts with field 1, a one-byte version, and field 2,
/// the list of elements. Its length is in the high nibble, or from 15 on in a varint after it.
fn count_elements(footer: &[u8]) -> Option<usize> {
    match *footer {
        [0x15, 0..0x80, 0x19, header @ 0..0xF0, ..] => Some((header >> 4).into()),
        [0x15, 0..0x80, 0x19, _, low @ 0..0x80, ..] => Some(low.into()),
        [0x15, 0..0x80, 0x19, _, low, high, ..] => {
            Some(usize::from(low & 0x7F) | usize::from(high) << 7)
        }
        _ => None,
    }
}
