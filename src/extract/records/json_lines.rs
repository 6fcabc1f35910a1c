//! JSON Lines: one record on each line.

use std::io::{self, BufRead, BufReader};

use super::{BUFFER_BYTES, RecordReader, RecordResult, append_within_limit};
use crate::extract::compression::Stream;
use crate::extract::error::ExtractionError;
use crate::extract::record::Record;

pub struct LineReader {
    reader: BufReader<Stream>,
    line_number: u64,
    is_after_carriage_return: bool,
}

impl LineReader {
    pub fn new(stream: Stream) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, stream);
        Self { reader, line_number: 0, is_after_carriage_return: false }
    }

    /// Reads up to LF, CR LF or CR. Returns `None` at the end of the stream.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.line_number += 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.is_after_carriage_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            append_within_limit(&mut line, &buffer[..length]);
            self.is_after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl RecordReader for LineReader {
    fn read_record(&mut self) -> Result<Option<RecordResult>, ExtractionError> {
        while let Some(line) = self.read_line()? {
            if !line.trim_ascii().is_empty() {
                return Ok(Some(Ok(Record::Json(line))));
            }
        }
        Ok(None)
    }

    fn get_line_number(&self) -> Option<u64> {
        Some(self.line_number)
    }
}
