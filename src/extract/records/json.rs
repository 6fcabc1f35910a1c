//! JSON files: an array of records, or a sequence of them.
//!
//! Only the boundaries of records are found here. `serde_json` parses each one later, in parallel,
//! and a record that it rejects does not end the file.

use std::io::{self, BufRead, BufReader};

use super::json_lines::LineReader;
use super::{BUFFER_BYTES, RecordReader, RecordResult, append_within_limit};
use crate::error::{Cause, Parameter};
use crate::extract::compression::{Stream, peek_prefix};
use crate::extract::error::ExtractionError;
use crate::extract::format::Format;
use crate::extract::record::Record;

/// The layout is detected, because JSON Lines is often named .json, and an array .jsonl.
pub fn open_reader(
    stream: Stream,
    format: Format,
) -> Result<Box<dyn RecordReader>, ExtractionError> {
    const PREFIX_BYTES: usize = 256;
    let (prefix, stream) = peek_prefix(stream, PREFIX_BYTES)?;
    let content = prefix.trim_ascii_start();
    let is_json_lines = match content {
        [b'[', elements @ ..] if elements.trim_ascii_start().starts_with(b"{") => false,
        _ if format == Format::JsonLines => true,
        // An indented object continues after its first line.
        [b'{', ..] => memchr::memchr2(b'\n', b'\r', content)
            .is_none_or(|end| !matches!(content[..end].trim_ascii(), [.., b'{' | b'[' | b','])),
        _ => false,
    };
    if is_json_lines {
        return Ok(Box::new(LineReader::new(stream)));
    }
    let reader = BufReader::with_capacity(BUFFER_BYTES, stream);
    Ok(Box::new(ValueReader { reader, is_in_array: false }))
}

struct ValueReader {
    reader: BufReader<Stream>,
    is_in_array: bool,
}

impl ValueReader {
    /// Skips separators and the outer brackets. Returns the first byte of the next value.
    fn peek_value(&mut self) -> io::Result<Option<u8>> {
        while let Some(&byte) = self.reader.fill_buf()?.first() {
            match byte {
                b'[' if !self.is_in_array => self.is_in_array = true,
                b']' if self.is_in_array => self.is_in_array = false,
                b',' | b' ' | b'\t' | b'\n' | b'\r' => {}
                _ => return Ok(Some(byte)),
            }
            self.reader.consume(1);
        }
        Ok(None)
    }

    fn read_object(&mut self) -> Result<Vec<u8>, ExtractionError> {
        let (mut scanner, mut object) = (ObjectScanner::default(), Vec::new());
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Err(ExtractionError::damaged("the JSON object is not closed"));
            }
            let end = scanner.find_end(buffer);
            let length = end.unwrap_or(buffer.len());
            append_within_limit(&mut object, &buffer[..length]);
            self.reader.consume(length);
            if end.is_some() {
                return Ok(object);
            }
        }
    }
}

impl RecordReader for ValueReader {
    fn read_record(&mut self) -> Result<Option<RecordResult>, ExtractionError> {
        match self.peek_value()? {
            Some(b'{') => Ok(Some(Ok(Record::Json(self.read_object()?)))),
            Some(_) => {
                let reason = "not a JSON object, so the file is not read from here on";
                Err(ExtractionError::new(Cause::Malformed, reason)
                    .with_parameter(Parameter::InputFormat))
            }
            None if self.is_in_array => {
                Err(ExtractionError::damaged("the JSON array is not closed"))
            }
            None => Ok(None),
        }
    }
}

/// Matches braces outside strings, across buffers.
#[derive(Default)]
struct ObjectScanner {
    depth: u64,
    is_in_string: bool,
    is_escaped: bool,
}

impl ObjectScanner {
    /// The offset in `buffer` after the brace that closes the object.
    fn find_end(&mut self, buffer: &[u8]) -> Option<usize> {
        let mut offset = usize::from(std::mem::take(&mut self.is_escaped));
        loop {
            let remainder = buffer.get(offset..)?;
            offset += 1 + match self.is_in_string {
                true => memchr::memchr2(b'"', b'\\', remainder)?,
                false => memchr::memchr3(b'"', b'{', b'}', remainder)?,
            };
            match buffer[offset - 1] {
                b'"' => self.is_in_string = !self.is_in_string,
                b'\\' => {
                    self.is_escaped = offset == buffer.len();
                    offset += 1;
                }
                b'{' => self.depth += 1,
                _ if self.depth == 1 => return Some(offset),
                _ => self.depth -= 1,
            }
        }
    }
}
