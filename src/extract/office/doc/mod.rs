//! Word 97-2003 binary documents, as specified in [MS-DOC].

mod bytes;
mod drawings;
mod fib;
mod formatting;
mod pieces;
mod story;

use std::io::Cursor;

use cfb::CompoundFile;

use crate::extract::limits::read_within;
use crate::extract::{Cause, Document, ExtractionError};
use fib::Fib;

/// Parses an OLE compound file, or names the reason why it is not a readable Word document.
pub fn parse(bytes: &[u8]) -> Result<Document, ExtractionError> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(ExtractionError::damaged)?;
    if file.is_stream("EncryptedPackage") {
        return Err(ExtractionError::encrypted());
    }
    if !file.is_stream("WordDocument") {
        let reason = if file.is_stream("PowerPoint Document") {
            "a PowerPoint 97-2003 presentation; save it as PPTX or PDF"
        } else {
            "an OLE file that is not a Word document; save it as DOCX or PDF"
        };
        return Err(ExtractionError::new(Cause::Unsupported, reason));
    }
    let mut read_stream = |name: &str| {
        let stream = file.open_stream(name).map_err(ExtractionError::damaged)?;
        // A stream is not compressed, so it cannot be longer than the file.
        read_within(stream, 0, bytes.len() as u64)
            .map_err(|_| ExtractionError::damaged(format!("its stream {name:?} cannot be read")))
    };
    let main_stream = read_stream("WordDocument")?;
    let fib = Fib::parse(&main_stream)?;
    let table_stream = read_stream(fib.table_stream_name)?;
    // It holds pictures and long property lists, and no text.
    let data_stream = read_stream("Data").unwrap_or_default();
    story::read_stories(&fib, &main_stream, &table_stream, &data_stream)
}
