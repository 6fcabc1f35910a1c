//! The warnings about `--decisions`. None is abbreviated, since each means a wrong score.

use std::collections::BTreeMap;

use plagindex::{DecisionFile, Notice, Report, hash_text};

use crate::console::say;
use crate::parameter::format_flag;

#[derive(Default)]
pub struct DecisionWarnings {
    /// By text hash, the document ids of the files that no report has had the text of.
    unused_files: BTreeMap<String, String>,
    /// By path, the notices that all the document's reports had. With `compare --pairs`, a
    /// dismissed source need not match in each pair.
    notices: BTreeMap<String, Vec<Notice>>,
}

impl DecisionWarnings {
    pub fn new(files: &[DecisionFile]) -> Self {
        let unused_files = files.iter().map(|file| (file.sha256.clone(), file.document.clone()));
        Self { unused_files: unused_files.collect(), notices: BTreeMap::new() }
    }

    pub fn add_report(&mut self, report: &Report) {
        // Most documents of a batch have no file.
        if report.notices.contains(&Notice::NoDecisions) {
            return;
        }
        if report.notices.contains(&Notice::DecisionsForOtherText) {
            self.unused_files.retain(|_, id| *id != report.document);
        } else if !self.unused_files.is_empty() {
            self.unused_files.remove(&hash_text(&report.text));
        }
        let notices =
            Vec::from_iter(report.notices.iter().filter(|it| it.is_about_decisions()).cloned());
        if !notices.is_empty() || !report.decisions.is_empty() {
            let common = self.notices.entry(report.path.clone()).or_insert_with(|| notices.clone());
            common.retain(|notice| notices.contains(notice));
        }
    }

    pub fn print_all(&self) {
        for (path, notices) in &self.notices {
            for notice in notices {
                say(format_args!("warning: {path}: {}", notice.describe(format_flag)));
            }
        }
        for id in self.unused_files.values() {
            say(format_args!(
                "warning: --decisions: the file for \"{id}\" is not applied: no checked document \
                 has the text that it was saved for"
            ));
        }
    }
}
