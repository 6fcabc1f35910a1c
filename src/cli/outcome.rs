//! What a run met on its way, which decides its last words and its exit status.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::process::ExitCode;

use plagindex::{Cause, Changes, DecisionFile, MetadataRules, Notice, Report, Status, Unreadable};

use crate::console::say;
use crate::decision_warnings::DecisionWarnings;
use crate::parameter::format_flag;

const REACHED_LIMIT: u8 = 1;
const SOME_UNCHECKED: u8 = 3;

#[derive(Default)]
pub struct Outcome {
    /// The percentage of `--fail-at`.
    pub fail_at: Option<f64>,
    /// Whether the run stopped before it had checked all its documents.
    pub is_incomplete: bool,
    pub metadata: MetadataRules,
    reached_limit: bool,
    too_short: Vec<String>,
    /// The notices about the sources that every checked report had. With `compare --pairs`, an
    /// exclusion need not match in each pair.
    source_notices: Option<Vec<Notice>>,
    /// For each kind of notice about a document, the first line and the number of documents.
    document_notices: Vec<(Discriminant<Notice>, String, u64)>,
    decision_warnings: DecisionWarnings,
    unreadable: BTreeMap<Cause, Vec<String>>,
}

impl Outcome {
    pub fn expect_decisions(&mut self, files: &[DecisionFile]) {
        self.decision_warnings = DecisionWarnings::new(files);
    }

    pub fn note_report(&mut self, report: &Report) {
        self.note_warnings(&report.path, &report.warnings);
        if let (Some(cause), Some(reason)) = (report.cause, &report.reason) {
            self.unreadable.entry(cause).or_default().push(format!("{}: {reason}", report.path));
        }
        if let (Some(similarity), Some(percent)) = (report.similarity, self.fail_at) {
            self.reached_limit |= similarity >= percent / 100.0;
        }
        match (report.status, &report.reason) {
            (Status::Checked, _) => self.record_notices(report),
            (Status::TooShort, Some(reason)) if self.fail_at.is_some() => {
                self.too_short.push(format!("{}: {reason}", report.path));
            }
            _ => {}
        }
    }

    fn record_notices(&mut self, report: &Report) {
        self.decision_warnings.add_report(report);
        let (about_document, about_sources): (Vec<_>, Vec<_>) = report
            .notices
            .iter()
            .filter(|notice| !notice.is_about_decisions())
            .cloned()
            .partition(Notice::is_about_document);
        let common = self.source_notices.get_or_insert_with(|| about_sources.clone());
        common.retain(|notice| {
            about_sources.iter().any(|other| match (notice, other) {
                (Notice::UnknownField { field: a, .. }, Notice::UnknownField { field: b, .. }) => {
                    a == b
                }
                _ => notice == other,
            })
        });
        for notice in about_document {
            let kind = discriminant(&notice);
            match self.document_notices.iter_mut().find(|(other, ..)| *other == kind) {
                Some((.., count)) => *count += 1,
                None => {
                    let line = format!("{}: {}", report.path, notice.describe(format_flag));
                    self.document_notices.push((kind, line, 1));
                }
            }
        }
    }

    pub fn note_changes(&mut self, changes: &Changes) {
        changes.warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
        changes.unreadable.iter().for_each(|unreadable| self.note_unreadable(unreadable));
        changes.same_text.iter().for_each(|notice| say(format_args!("{notice}")));
    }

    pub fn note_warnings(&self, origin: &str, warnings: &[String]) {
        warnings.iter().for_each(|warning| say(format_args!("warning: {origin}: {warning}")));
    }

    pub fn note_unreadable(&mut self, unreadable: &Unreadable) {
        let line = format!("{}: {}", unreadable.origin, unreadable.describe_reason(format_flag));
        self.unreadable.entry(unreadable.cause).or_default().push(line);
    }

    pub fn finish(self) -> ExitCode {
        if !self.is_incomplete {
            for warning in self.metadata.list_warnings(format_flag) {
                say(format_args!("warning: {warning}"));
            }
        }
        for notice in self.source_notices.iter().flatten() {
            say(format_args!("warning: {}", notice.describe(format_flag)));
        }
        self.decision_warnings.print_all();
        for (_, line, count) in &self.document_notices {
            match count - 1 {
                0 => say(format_args!("note: {line}")),
                other_count => say(format_args!("note: {line} (and {other_count} more like it)")),
            }
        }
        if !self.too_short.is_empty() {
            say(format_args!("{} could not be checked (too short):", self.too_short.len()));
            self.too_short.iter().for_each(|document| say(format_args!("  {document}")));
        }
        for (cause, documents) in &self.unreadable {
            say(format_args!("{} could not be read ({}):", documents.len(), cause.name()));
            documents.iter().for_each(|document| say(format_args!("  {document}")));
        }
        // With `--fail-at`, status 0 means that every document was checked and passed.
        let is_unverified =
            self.fail_at.is_some() && (self.is_incomplete || !self.too_short.is_empty());
        match (self.reached_limit, self.unreadable.is_empty() && !is_unverified) {
            (true, _) => REACHED_LIMIT.into(),
            (false, false) => SOME_UNCHECKED.into(),
            (false, true) => ExitCode::SUCCESS,
        }
    }
}
