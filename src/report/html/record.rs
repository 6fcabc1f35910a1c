//! The data of `record.html`: what was checked, against what, how and when.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::report::{Notice, Record, Report, SearchedCollection, wording};

const DATE_VARIABLE: &str = "SOURCE_DATE_EPOCH";

/// Labelled values about the run. An overview's come from many reports.
#[derive(Default)]
pub(super) struct RecordSection {
    pub collection: Vec<(String, String)>,
    pub options: Vec<(String, String)>,
}

impl RecordSection {
    pub const VERSION: &'static str = env!("CARGO_PKG_VERSION");

    pub fn new(report: &Report) -> Self {
        let mut section = Self::default();
        section.add_report(report);
        if report.notices.contains(&Notice::DecisionsForOtherText) {
            let value = "not applied: they were saved for a different text";
            section.options.push(("Decisions".into(), value.into()));
        }
        section
    }

    pub fn add_report(&mut self, report: &Report) {
        let Some(Record { collection, options }) = &report.record else { return };
        if let Some(SearchedCollection { fingerprint, document_count, batch_count }) = collection {
            let mut count = wording::count(*document_count as usize, "document");
            if *batch_count > 0 {
                count += &format!(", and {} of the batch", wording::number(*batch_count as usize));
            }
            merge_row(&mut self.collection, "Sources searched", &count);
            merge_row(&mut self.collection, "Index fingerprint", fingerprint);
        }
        options.iter().for_each(|it| merge_row(&mut self.options, &it.label, &it.value));
    }

    pub fn format_date(&self) -> String {
        match get_timestamp() {
            Ok(timestamp) => timestamp.strftime("%Y-%m-%d (UTC)").to_string(),
            Err(error) => format!("unknown: {error}"),
        }
    }
}

fn merge_row(rows: &mut Vec<(String, String)>, label: &str, value: &str) {
    match rows.iter_mut().find(|(other_label, _)| other_label == label) {
        Some((_, merged)) if merged != value => "differs; see each report".clone_into(merged),
        Some(_) => {}
        None => rows.push((label.to_owned(), value.to_owned())),
    }
}

/// The current time, unless `SOURCE_DATE_EPOCH` is set and not empty.
pub(in crate::report) fn get_timestamp() -> Result<Timestamp> {
    let Some(value) = std::env::var_os(DATE_VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let seconds = value.to_str().and_then(|value| value.parse().ok());
    seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()).ok_or_else(|| {
        Error::InvalidOption(format!(
            "{DATE_VARIABLE} must be a whole number of seconds since 1970"
        ))
    })
}

/// A parser's message can quote the path, which would show local directories to the reader.
pub(super) fn remove_path(report: &Report, message: &str) -> String {
    match report.path.contains(['/', '\\']) {
        true => message.replace(&report.path, &report.document),
        false => message.to_owned(),
    }
}
