//! CSV and TSV: a header row, then one record in each row.

use std::io::{Read, Take};
use std::sync::Arc;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::columns::{is_same_name, resolve_columns};
use super::{BUFFER_BYTES, RecordReader, RecordResult};
use crate::error::Cause;
use crate::extract::compression::{Stream, peek_prefix};
use crate::extract::error::ExtractionError;
use crate::extract::limits::{MAX_TEXT_FILE_BYTES, check_size};
use crate::extract::options::Settings;
use crate::extract::record::Record;

/// The dialect is detected in this many bytes.
const PREFIX_BYTES: usize = 1 << 20;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The limit on rows above the header, such as a title or Excel's `sep=;`.
const MAX_TITLE_ROWS: usize = 20;
/// A longer row is content, which must not be skipped as a title.
const MAX_TITLE_BYTES: usize = 300;
/// Appended to the file. The `csv` crate accepts an unclosed quotation mark, after which this is
/// the end of a cell instead of a blank row.
const SENTINEL: &[u8] = b"\n\x0C \x0C\n";

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    has_quoting: bool,
}

impl Dialect {
    fn new(delimiter: u8, prefix: &[u8]) -> Self {
        Self { delimiter, has_quoting: delimiter != b'\t' || has_valid_quoting(prefix) }
    }

    fn create_reader<R: Read>(self, input: R) -> Reader<R> {
        ReaderBuilder::new()
            .delimiter(self.delimiter)
            .quoting(self.has_quoting)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(BUFFER_BYTES)
            .from_reader(input)
    }
}

/// Spreadsheets quote TSV cells, whereas databases write quotation marks as ordinary text. The
/// latter shows in a cell that starts with a quotation mark and continues after the closing one.
fn has_valid_quoting(prefix: &[u8]) -> bool {
    let is_separator = |byte: &u8| matches!(byte, b'\t' | b'\n' | b'\r');
    let mut quotes = memchr::memchr_iter(b'"', prefix);
    let mut is_in_quotes = false;
    while let Some(offset) = quotes.next() {
        match prefix.get(offset + 1) {
            _ if !is_in_quotes => is_in_quotes = prefix[..offset].last().is_none_or(is_separator),
            Some(b'"') => drop(quotes.next()),
            next_byte if next_byte.is_none_or(is_separator) => is_in_quotes = false,
            _ => return false,
        }
    }
    true
}

fn count_filled_cells(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
}

/// The number of non-blank rows above the first one that names a header field.
fn find_header(prefix: &[u8], dialect: Dialect, settings: &Settings) -> Option<usize> {
    let is_header_field = |cell: &[u8]| {
        settings.decoder.decode(cell.to_vec()).is_ok_and(|cell| {
            settings.fields.get_header_fields().iter().any(|name| is_same_name(&cell.text, name))
        })
    };
    let rows = dialect.create_reader(prefix).into_byte_records().map_while(Result::ok);
    let rows = rows.filter(|row| count_filled_cells(row) > 0);
    let mut max_title_width = 0;
    for (index, row) in rows.take(MAX_TITLE_ROWS + 1).enumerate() {
        let width = count_filled_cells(&row);
        // Below a row of its own width, it is a record that happens to contain the name.
        if width > max_title_width && row.iter().any(is_header_field) {
            return Some(index);
        }
        if row.as_slice().len() > MAX_TITLE_BYTES {
            break;
        }
        max_title_width = max_title_width.max(width);
    }
    None
}

pub fn open_reader(
    stream: Stream,
    default_delimiter: u8,
    settings: &Settings,
) -> Result<Box<dyn RecordReader>, ExtractionError> {
    let (prefix, stream) = peek_prefix(stream, PREFIX_BYTES)?;
    let dialects = [default_delimiter].into_iter().chain(DELIMITERS);
    let (dialect, title_row_count) = dialects
        .map(|delimiter| Dialect::new(delimiter, &prefix))
        .find_map(|dialect| Some((dialect, find_header(&prefix, dialect, settings)?)))
        .unwrap_or_else(|| (Dialect::new(default_delimiter, &prefix), 0));
    let stream: Stream = Box::new(stream.chain(SENTINEL));
    let mut reader = RowReader {
        reader: dialect.create_reader(stream.take(0)),
        row: ByteRecord::new(),
        header: ByteRecord::new(),
        columns: Arc::default(),
        text_fields: settings.fields.texts.clone(),
    };
    for _ in 0..=title_row_count {
        if !reader.read_row()? {
            return Ok(Box::new(reader));
        }
    }
    let decode_name = |cell: &[u8]| {
        settings.decoder.decode(cell.to_vec()).map(|name| name.text.trim().to_owned())
    };
    let columns = reader.row.iter().map(decode_name).collect::<Result<_, _>>()?;
    reader.columns = resolve_columns(columns, &settings.fields)?;
    reader.header = reader.row.clone();
    Ok(Box::new(reader))
}

struct RowReader {
    /// The limit of `Take` is reset for each row, and bounds its size.
    reader: Reader<Take<Stream>>,
    row: ByteRecord,
    header: ByteRecord,
    columns: Arc<[String]>,
    text_fields: Vec<String>,
}

impl RowReader {
    /// Skips blank rows, and the repeated headers of concatenated files. False at the end.
    fn read_row(&mut self) -> Result<bool, ExtractionError> {
        const MAX_ROW_BYTES: u64 = MAX_TEXT_FILE_BYTES + BUFFER_BYTES as u64;
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES + 1);
            let has_row = self.reader.read_byte_record(&mut self.row).map_err(convert_error)?;
            check_size(MAX_ROW_BYTES + 1 - self.reader.get_ref().limit(), MAX_ROW_BYTES)?;
            if has_row && self.row.as_slice().ends_with(SENTINEL) {
                return Err(ExtractionError::damaged("a quotation mark is not closed"));
            }
            if !has_row || count_filled_cells(&self.row) > 0 && self.row != self.header {
                return Ok(has_row);
            }
        }
    }

    fn convert_row(&self) -> RecordResult {
        let (cell_count, column_count) = (self.row.len(), self.columns.len());
        if self.row.iter().skip(column_count).any(|cell| !cell.trim_ascii().is_empty()) {
            let reason = format!(
                "{cell_count} cells under {column_count} columns; \
                 a cell that contains the delimiter must be in quotation marks"
            );
            return Err(ExtractionError::new(Cause::Malformed, reason));
        }
        let convert_cell = |(index, name)| {
            let cell = self.row.get(index)?;
            if self.text_fields.contains(name) {
                return Some(cell.to_vec());
            }
            Some(cell.trim_ascii().to_vec()).filter(|cell| !cell.is_empty())
        };
        let cells = self.columns.iter().enumerate().map(convert_cell).collect();
        Ok(Record::Row { columns: Arc::clone(&self.columns), cells })
    }
}

impl RecordReader for RowReader {
    fn read_record(&mut self) -> Result<Option<RecordResult>, ExtractionError> {
        Ok(self.read_row()?.then(|| self.convert_row()))
    }
}

fn convert_error(error: csv::Error) -> ExtractionError {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        _ => ExtractionError::damaged("not a valid row"),
    }
}
