//! A table with a row for each occurrence of a passage group.

use std::io::{self, Write};

use serde_json::json;

use super::Group;
use super::csv::{MAX_CELL_CHARS, format_metadata, write_records};
use super::excerpt::Excerpt;

pub(super) const HEADER: &str =
    "\u{feff}group,word_count,document_count,document,offset,length,metadata,text\r\n";

pub(super) fn write_rows(out: &mut impl Write, group: &Group) -> io::Result<()> {
    let document_count = group.count_documents();
    let records = group.occurrences.iter().map(|occurrence| {
        Ok(vec![
            json!(group.group),
            json!(group.word_count),
            json!(document_count),
            json!(occurrence.document),
            json!(occurrence.offset),
            json!(occurrence.length),
            json!(format_metadata(&occurrence.metadata)),
            json!(Excerpt::plain(&occurrence.text).line(MAX_CELL_CHARS)),
        ])
    });
    write_records(out, records)
}
