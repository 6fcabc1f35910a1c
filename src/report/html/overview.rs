//! The data of `overview.html`: a summary of each report of a batch, and what the documents share.

use std::collections::BTreeSet;

use askama::Template;

use super::graph;
use super::record::{RecordSection, remove_path};
use super::sharing::SharingView;
use crate::report::escape::printable;
use crate::report::{Report, Status, group_wording, hash_text, wording};

/// The table of groups names this many members of each.
const MAX_NAMED_MEMBERS: usize = 20;

#[derive(Default)]
pub(super) struct Overview {
    anonymous_sources: bool,
    entries: Vec<Entry>,
    /// Whether the documents have no pages.
    lists_groups: bool,
    record: RecordSection,
    /// The id and the text hash of each readable document.
    hashes: BTreeSet<(String, String)>,
}

struct Entry {
    id: String,
    /// The one source of a listed pair.
    source_id: Option<String>,
    file_name: Option<String>,
    /// The status and the reason, if the document was not checked.
    failure: Option<(&'static str, String)>,
    warnings: Vec<String>,
    similarity: f64,
    similarity_without_exclusions: f64,
    word_count: usize,
    source_count: usize,
    group_count: usize,
    /// Its id, and a note on the sources that match equally well.
    largest_source: Option<(String, Option<String>)>,
    flag_count: usize,
    cluster: Option<u32>,
}

#[derive(Template)]
#[template(path = "overview.html", config = "src/report/html/askama.toml")]
struct OverviewPage<'a> {
    checked: Vec<&'a Entry>,
    unchecked: Vec<&'a Entry>,
    with_warnings: Vec<&'a Entry>,
    sharing: SharingView<'a>,
    lists_groups: bool,
    /// The number of checked documents that have a match.
    matched_count: usize,
    has_exclusions: bool,
    has_source_ids: bool,
    has_clusters: bool,
    record: &'a RecordSection,
    hashes: &'a BTreeSet<(String, String)>,
}

impl OverviewPage<'_> {
    const KIND: &'static str = "Overview";
}

impl Overview {
    pub fn new(anonymous_sources: bool, lists_groups: bool) -> Self {
        Self { anonymous_sources, lists_groups, ..Self::default() }
    }

    pub fn add_entry(
        &mut self,
        report: &Report,
        source_id: Option<&str>,
        file_name: Option<String>,
    ) {
        self.record.add_report(report);
        if report.status != Status::Unreadable {
            self.hashes.insert((report.document.clone(), hash_text(&report.text)));
        }
        let similarity = report.similarity.unwrap_or_default();
        self.entries.push(Entry {
            id: report.document.clone(),
            source_id: source_id.map(str::to_owned),
            file_name,
            failure: wording::not_checked(report.status).map(|status| {
                (status, remove_path(report, report.reason.as_deref().unwrap_or_default()))
            }),
            warnings: report.warnings.iter().map(|warning| remove_path(report, warning)).collect(),
            similarity,
            similarity_without_exclusions: wording::without_exclusions(report)
                .unwrap_or(similarity),
            word_count: report.words as usize,
            source_count: group_wording::count_direct_sources(report),
            group_count: group_wording::get_group_sizes(report).len(),
            largest_source: find_largest_source(report).filter(|_| !self.anonymous_sources),
            flag_count: report.flags.len(),
            cluster: report.cluster,
        });
    }

    pub fn render_page(&self, sharing: SharingView) -> String {
        let (mut checked, unchecked): (Vec<_>, Vec<_>) =
            self.entries.iter().partition(|entry| entry.failure.is_none());
        checked.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let page = OverviewPage {
            with_warnings: self.entries.iter().filter(|entry| !entry.warnings.is_empty()).collect(),
            sharing,
            lists_groups: self.lists_groups,
            matched_count: checked.iter().filter(|entry| entry.has_matches()).count(),
            has_clusters: checked.iter().any(|entry| entry.cluster.is_some()),
            has_exclusions: checked.iter().any(|e| e.similarity_without_exclusions != e.similarity),
            has_source_ids: checked.iter().any(|entry| entry.largest_source.is_some()),
            record: &self.record,
            hashes: &self.hashes,
            checked,
            unchecked,
        };
        page.to_string()
    }
}

impl Entry {
    fn has_matches(&self) -> bool {
        self.source_count + self.group_count > 0 || self.cluster.is_some()
    }
}

fn find_largest_source(report: &Report) -> Option<(String, Option<String>)> {
    let (largest, others) = report.sources.split_first()?;
    if group_wording::is_representative(largest) {
        return Some((group_wording::summarize_source_groups(report, largest)?, None));
    }
    let tie_count =
        others.iter().take_while(|other| other.similarity == largest.similarity).count();
    let tie = (tie_count > 0).then(|| format!("tied with {}", wording::count(tie_count, "other")));
    Some((largest.id.clone(), wording::equal_sources(largest).or(tie)))
}
