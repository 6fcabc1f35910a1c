//! Files that hold one document in each record. They are streamed, so they can exceed memory.

mod columns;
mod delimited;
mod json;
mod json_lines;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "parquet")]
mod parquet_schema;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::{Stream, peek_prefix};
use super::entry::{Entries, Entry, Source};
use super::error::ExtractionError;
use super::format::Format;
use super::limits::{MAX_TEXT_FILE_BYTES, check_size};
use super::options::Settings;
use super::record::Record;

const BUFFER_BYTES: usize = 64 << 10;

/// A record, or an error that affects that record alone.
type RecordResult = Result<Record, ExtractionError>;

trait RecordReader: Send {
    /// Returns `Ok(None)` at the end of the file. After `Err`, it is not called again.
    fn read_record(&mut self) -> Result<Option<RecordResult>, ExtractionError>;

    /// The line of the last record, in a format that has one record on each line.
    fn get_line_number(&self) -> Option<u64> {
        None
    }
}

/// Each entry has the id `FILE#NUMBER`, which the record's own id replaces.
pub fn list_records(entry: Entry, settings: &Settings) -> Result<Entries, ExtractionError> {
    let parent = entry.location.clone();
    let mut reader = open_reader(entry, settings)?;
    let (mut record_number, mut has_failed) = (0_u64, false);
    Ok(Box::new(std::iter::from_fn(move || {
        if has_failed {
            return None;
        }
        let result = reader.read_record().transpose()?;
        has_failed = result.is_err();
        record_number += 1;
        let mut location = parent.create_child(&format!("#{record_number}"));
        location.origin = match reader.get_line_number() {
            Some(line_number) => format!("{}, line {line_number}", parent.origin),
            None => format!("{}, record {record_number}", parent.origin),
        };
        let result = result.flatten().and_then(|record| {
            let size = record.count_bytes();
            check_size(size, MAX_TEXT_FILE_BYTES).map(|()| (size, Source::Record(record)))
        });
        let (size, source) = result.unwrap_or_else(|error| (0, Source::Failed(error)));
        Some(Entry { location, format: Format::Text, size, source })
    })))
}

fn open_reader(
    entry: Entry,
    settings: &Settings,
) -> Result<Box<dyn RecordReader>, ExtractionError> {
    let format = entry.format;
    if format == Format::Parquet {
        return with_feature!("parquet", parquet::open_reader(entry, &settings.fields));
    }
    // UTF-16 must be transcoded before its separators can be found.
    let stream: Stream = Box::new(
        DecodeReaderBytesBuilder::new()
            .encoding(settings.utf16())
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(entry.open_stream()?),
    );
    match format {
        Format::Csv => delimited::open_reader(stream, b',', settings),
        Format::Tsv => delimited::open_reader(stream, b'\t', settings),
        Format::Unknown => {
            let (prefix, stream) = peek_prefix(stream, BUFFER_BYTES)?;
            match prefix.trim_ascii_start() {
                [b'{' | b'[', ..] => json::open_reader(stream, Format::Json),
                _ => delimited::open_reader(stream, b',', settings),
            }
        }
        _ => json::open_reader(stream, format),
    }
}

/// Stops appending past the size limit, so that an oversized record is rejected and not held.
fn append_within_limit(record: &mut Vec<u8>, bytes: &[u8]) {
    if record.len() as u64 <= MAX_TEXT_FILE_BYTES {
        record.extend_from_slice(bytes);
    }
}
