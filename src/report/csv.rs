//! A table with a row for each passage.

use std::io::{self, Write};

use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde::Serialize;
use serde_json::Value;

use super::escape::format_csv_cell;
use super::excerpt::{CharText, Excerpt};
use super::group_wording::get_group_sizes;
use super::json::write_value;
use super::{Exclusion, Kind, Passage, Report, Source, Status};
use crate::metadata::Metadata;

/// Characters in a cell. With every one escaped, that is still under Excel's limit of 32,767.
pub(super) const MAX_CELL_CHARS: usize = 4000;

/// Declares [`Row`] and, from the same list, the names and values of its cells.
macro_rules! row {
    ($($(#[$doc:meta])* $column:ident: $type:ty,)*) => {
        /// One row of `--format csv`: a passage, or a document that has none.
        #[derive(Clone, Debug, Default, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct Row {
            $($(#[$doc])* pub $column: $type,)*
        }

        impl Row {
            /// The names of the columns, in order.
            pub const COLUMNS: &[&str] = &[$(stringify!($column)),*];

            fn get_cells(&self) -> serde_json::Result<Vec<Value>> {
                Ok(vec![$(serde_json::to_value(&self.$column)?),*])
            }
        }
    };
}

row! {
    /// The document's id.
    document: String,
    /// Whether it could be checked.
    status: Status,
    /// Its similarity, from 0 to 1.
    similarity: Option<f64>,
    /// The same with nothing excluded.
    similarity_without_exclusions: Option<f64>,
    /// The id of the source that the passage is attributed to.
    source: Option<String>,
    /// That source's share of the document.
    source_similarity: Option<f64>,
    /// How the passage relates to the source.
    kind: Option<Kind>,
    /// The number of its words.
    words: Option<u32>,
    /// How many of them are matched.
    matched_words: Option<u32>,
    /// Why it does not count.
    excluded: Option<Exclusion>,
    /// Where it starts in the document.
    offset: Option<u32>,
    /// Its length in the document.
    length: Option<u32>,
    /// Its first line in the document.
    line: Option<u32>,
    /// Its first page in the document.
    page: Option<u32>,
    /// Where it starts in the source.
    source_offset: Option<u32>,
    /// Its length in the source.
    source_length: Option<u32>,
    /// Its first line in the source.
    source_line: Option<u32>,
    /// Its first page in the source.
    source_page: Option<u32>,
    /// The listed sources that match it just as well, separated by " | ".
    equally_in: Option<String>,
    /// The other listed sources that have it, separated by " | ".
    also_in: Option<String>,
    /// How many other sources have it, equally or not, listed or not.
    also_in_count: Option<u32>,
    /// The number of flags in the document.
    flags: usize,
    /// From `cross`: the document's cluster.
    cluster: Option<u32>,
    /// From `cross`: the documents whose rows hold its other passages, separated by " | ".
    listed_under: Option<String>,
    /// Why the document was not checked.
    reason: Option<String>,
    /// The passage on one line, without its middle if it has over 4,000 characters.
    text: Option<String>,
    /// The source's side of it, likewise.
    source_text: Option<String>,
    /// The document's metadata fields as a JSON object, if it has any.
    metadata: Option<String>,
    /// The source's, likewise.
    source_metadata: Option<String>,
    /// How many of the document's sources have no row, as they are below the minimum similarity.
    unlisted_source_count: u32,
    /// The passage's group, if it has one. Its source then only represents the other members.
    group: Option<u32>,
    /// The numbers of all the document's groups, separated by " | ".
    groups: Option<String>,
    /// The number of documents in each of those groups, likewise.
    group_document_counts: Option<String>,
    /// From a semantic search: the similarity without paraphrases and translations.
    lexical_similarity: Option<f64>,
}

/// The rows of `--format csv` for one document, with nothing escaped. There is at least one.
pub fn rows(report: &Report) -> Vec<Row> {
    let group_sizes = get_group_sizes(report);
    let document = Row {
        document: report.document.clone(),
        status: report.status,
        similarity: report.similarity,
        similarity_without_exclusions: report.similarity_without_exclusions,
        lexical_similarity: report.lexical_similarity,
        flags: report.flags.len(),
        cluster: report.cluster,
        listed_under: join_values(report.listed_under.iter()),
        reason: report.reason.clone(),
        metadata: format_metadata(&report.metadata),
        unlisted_source_count: report.unlisted_source_count,
        groups: join_values(group_sizes.keys()),
        group_document_counts: join_values(group_sizes.values()),
        ..Row::default()
    };
    let text = CharText::new(&report.text);
    let mut rows = Vec::new();
    for source in &report.sources {
        rows.extend(source.passages.iter().map(|p| build_passage_row(&document, &text, source, p)));
    }
    if rows.is_empty() {
        rows.push(document);
    }
    rows
}

fn build_passage_row(document: &Row, text: &CharText, source: &Source, passage: &Passage) -> Row {
    let join_other_sources = |equal: bool| {
        let others = passage.also_in.iter().filter(|other| other.equal == equal);
        join_values(others.map(|other| &other.id))
    };
    Row {
        source: Some(source.id.clone()),
        source_similarity: Some(source.similarity),
        kind: Some(passage.kind),
        words: Some(passage.words),
        matched_words: Some(passage.matched_words),
        excluded: passage.excluded,
        offset: Some(passage.offset),
        length: Some(passage.length),
        line: Some(passage.lines[0]),
        page: passage.pages.map(|[first, _]| first),
        source_offset: Some(passage.source_offset),
        source_length: Some(passage.source_length),
        source_line: Some(passage.source_lines[0]),
        source_page: passage.source_pages.map(|[first, _]| first),
        equally_in: join_other_sources(true),
        also_in: join_other_sources(false),
        also_in_count: Some(passage.also_in_count),
        text: Some(Excerpt::plain(text.slice(passage.offset, passage.length)).line(MAX_CELL_CHARS)),
        source_text: Some(Excerpt::plain(&passage.source_text).line(MAX_CELL_CHARS)),
        source_metadata: format_metadata(&source.metadata),
        group: passage.group,
        ..document.clone()
    }
}

fn join_values(values: impl Iterator<Item: ToString>) -> Option<String> {
    let values = Vec::from_iter(values.map(|value| value.to_string()));
    (!values.is_empty()).then(|| values.join(" | "))
}

/// The fields differ between documents, and the header is written before any is read.
pub(super) fn format_metadata(metadata: &Metadata) -> Option<String> {
    let mut metadata = metadata.clone();
    for value in metadata.values_mut().filter(|value| value.chars().count() > MAX_CELL_CHARS) {
        *value = Excerpt::plain(value).line(MAX_CELL_CHARS);
    }
    let mut json = Vec::new();
    write_value(&mut json, &metadata).ok()?;
    String::from_utf8(json).ok().filter(|_| !metadata.is_empty())
}

/// Without the byte order mark, Excel does not read the file as UTF-8.
pub(super) fn format_header() -> String {
    format!("\u{feff}{}\r\n", Row::COLUMNS.join(","))
}

/// Columns are only ever appended after `source_text`, so any release's output is recognized.
pub(super) fn has_header(prefix: &str) -> bool {
    prefix.split_once("\r\n").is_some_and(|(line, _)| {
        let header = format_header();
        let rest = header.strip_prefix(line).filter(|_| line.contains(",source_text"));
        rest.is_some_and(|rest| rest.starts_with([',', '\r']))
    })
}

pub(super) fn write_rows(out: &mut impl Write, report: &Report) -> io::Result<()> {
    write_records(out, rows(report).iter().map(Row::get_cells))
}

pub(super) fn write_records(
    out: &mut impl Write,
    records: impl Iterator<Item = serde_json::Result<Vec<Value>>>,
) -> io::Result<()> {
    // The format quotes by type. `QuoteStyle::NonNumeric` quotes by content: it would leave the id
    // "007" bare and quote a missing number.
    let mut writer = WriterBuilder::new()
        .has_headers(false)
        .quote_style(QuoteStyle::Never)
        .terminator(Terminator::CRLF)
        .from_writer(out);
    for record in records {
        let mut cells = record?;
        for cell in &mut cells {
            if let Value::String(text) = cell {
                *text = format_csv_cell(text);
            }
        }
        writer.serialize(cells)?;
    }
    writer.flush()
}
