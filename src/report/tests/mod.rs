//! The formats and the file guards, on hand-built reports.

mod anonymous;
mod formats;
mod groups;
mod output;
mod pages;
#[cfg(unix)]
mod permissions;

use std::fs;
use std::path::Path;

use super::{
    AlsoIn, Excluded, Exclusion, Flag, FlagKind, Format, Kind, Passage, Report, Source, Status,
    Stretch, WriteOptions, Writer,
};
use crate::error::Result;

const ALL_FORMATS: [Format; 5] =
    [Format::Text, Format::Json, Format::Csv, Format::Pan, Format::Html];

/// A passage of which one stretch, given as offset and length within it, is shared.
fn passage(offset: u32, length: u32, source_text: &str, shared: (u32, u32)) -> Passage {
    let source_offset = 100;
    Passage {
        group: None,
        offset,
        length,
        source_offset,
        source_length: source_text.chars().count() as u32,
        kind: Kind::Edited,
        words: 3,
        matched_words: 2,
        excluded_words: 0,
        lines: [2, 3],
        source_lines: [7, 7],
        pages: Some([1, 1]),
        source_pages: Some([4, 5]),
        excluded: None,
        stretches: vec![Stretch {
            offset: offset + shared.0,
            length: shared.1,
            source_offset: source_offset + shared.0,
            source_length: shared.1,
        }],
        sentences: Vec::new(),
        also_in: Vec::new(),
        also_in_count: 0,
        source_text: source_text.to_owned(),
    }
}

fn source(id: &str, similarity: f64, passages: Vec<Passage>) -> Source {
    Source { id: id.to_owned(), similarity, length: 200, passages, ..Source::default() }
}

/// A report with one of everything.
fn report(id: &str) -> Report {
    let text = "Très tôt.\r\nthé vert\nfroid, puis “mot à mot” cаfé";
    let other = |id: &str, equal| AlsoIn {
        id: id.to_owned(),
        offset: 11,
        length: 14,
        source_offset: 0,
        source_length: 14,
        equal,
        excluded: None,
    };
    let edited = Passage {
        also_in: vec![other("secret/twin.txt", true), other("secret/cousin.txt", false)],
        also_in_count: 500,
        ..passage(11, 14, "thé vert chaud", (0, 8))
    };
    let quoted =
        Passage { excluded: Some(Exclusion::Quote), ..passage(33, 9, "mot à mot", (0, 9)) };
    Report {
        document: id.to_owned(),
        path: format!("/private/{id}"),
        length: text.chars().count() as u32,
        words: 10,
        similarity: Some(0.2),
        similarity_without_exclusions: Some(0.5),
        sources: vec![source("secret/tea.pdf", 0.2, vec![edited, quoted])],
        flags: vec![Flag { kind: FlagKind::LookAlike, offset: 44, length: 4, text: None }],
        excluded: vec![Excluded { offset: 32, length: 11, reason: Exclusion::Quote }],
        set_aside: vec!["secret/own.txt".to_owned()],
        text: text.to_owned(),
        pages: vec![0],
        ..Report::default()
    }
}

fn unreadable(id: &str) -> Report {
    Report {
        document: id.to_owned(),
        path: format!("/private/{id}"),
        status: Status::Unreadable,
        reason: Some("it is a scan".to_owned()),
        ..Report::default()
    }
}

fn options(format: Format) -> WriteOptions {
    WriteOptions { format, ..WriteOptions::default() }
}

fn write(path: &Path, options: WriteOptions, reports: &[Report]) -> Result<()> {
    let mut writer = Writer::to_path(path, options, reports.len() > 1)?;
    reports.iter().try_for_each(|report| writer.write(report))?;
    writer.finish()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// The output, or for a folder all its files one after another.
fn render(options: WriteOptions, reports: &[Report]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("out");
    write(&path, options, reports).unwrap();
    match path.is_dir() {
        true => names(&path).iter().map(|n| fs::read_to_string(path.join(n)).unwrap()).collect(),
        false => fs::read_to_string(path).unwrap(),
    }
}
