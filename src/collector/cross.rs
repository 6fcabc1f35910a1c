//! Which pairs a cross lists, and in which report.

use std::collections::{BTreeMap, BTreeSet};

use super::results::{Group, Report, Source, Status};
use crate::error::Result;
use crate::index::Index;

/// The whole result of a cross, in memory.
#[derive(Debug, Default)]
pub struct Cross {
    /// Sorted by id, without their texts, which would be the whole collection.
    reports: Vec<(Report, PairListing)>,
    pub(crate) groups: Vec<Group>,
}

impl Cross {
    /// Each document's report, by id, with all its pairs and a representative of each of its groups.
    ///
    /// Its text and its sources' excerpts are empty until [`Index::with_texts`] fills them in.
    pub fn reports(self) -> Vec<Report> {
        self.reports.into_iter().map(|(report, _)| report).collect()
    }

    /// The same with each pair and each group once: under the first of its ids for which it counts.
    pub fn pairs_once(mut self) -> Vec<Report> {
        self.reports.iter_mut().for_each(|(report, listing)| listing.apply(report));
        self.reports()
    }

    /// The passage groups of two or more documents, by number. Only the default method has any.
    pub fn get_groups(&self) -> &[Group] {
        &self.groups
    }

    pub(crate) fn push_report(&mut self, mut report: Report, listing: PairListing) {
        report.text = String::new();
        let passages = report.sources.iter_mut().flat_map(|source| &mut source.passages);
        passages.for_each(|passage| passage.source_text = String::new());
        self.reports.push((report, listing));
    }
}

/// What the other reports of a cross list about one document.
#[derive(Debug, Default)]
pub struct PairListing {
    /// The documents whose reports have a pair with it.
    pub listed_by: BTreeSet<String>,
    /// For each of its groups that another report lists, that report's document.
    pub groups_listed_under: BTreeMap<u32, String>,
}

impl PairListing {
    /// Removes from `report` the sources whose passages an earlier report lists. A dismissal is
    /// one document's own, so it stays.
    pub fn apply(&self, report: &mut Report) {
        let mut listed_under = self.listed_by.clone();
        report.sources.retain(|source| {
            let lists_pair = has_pair(source)
                && (source.id > report.document || !self.listed_by.contains(&source.id));
            if lists_pair {
                listed_under.remove(&source.id);
            }
            let mut groups = source.passages.iter().filter_map(|passage| passage.group);
            lists_pair
                || source.has_dismissed_passage()
                || groups.any(|group| !self.groups_listed_under.contains_key(&group))
        });
        listed_under.extend(self.groups_listed_under.values().cloned());
        report.listed_under = listed_under.into_iter().collect();
    }
}

/// Whether `source` has a counted passage besides those of groups.
pub fn has_pair(source: &Source) -> bool {
    source.passages.iter().any(|passage| passage.excluded.is_none() && passage.group.is_none())
}

/// Removes the sources that match only excluded text, which forms no pair. What a reviewer
/// dismissed stays visible.
pub fn retain_evidence(report: &mut Report) {
    report.sources.retain(|source| {
        source.has_dismissed_passage()
            || source.passages.iter().any(|passage| passage.excluded.is_none())
    });
}

pub fn restore_texts(index: &Index, mut report: Report) -> Result<Report> {
    if report.status == Status::Unreadable {
        return Ok(report);
    }
    let get_text = |id: &str| index.open_document(id)?.text();
    report.text = get_text(&report.document)?.into_owned();
    for source in &mut report.sources {
        let mut passages: Vec<_> = source.passages.iter_mut().collect();
        passages.sort_by_key(|passage| passage.source_offset);
        let text = get_text(&source.id)?;
        let (mut rest, mut offset) = (&*text, 0);
        for passage in passages {
            rest = skip_characters(rest, passage.source_offset - offset);
            offset = passage.source_offset;
            let after = skip_characters(rest, passage.source_length);
            passage.source_text = rest[..rest.len() - after.len()].to_owned();
        }
    }
    Ok(report)
}

fn skip_characters(text: &str, count: u32) -> &str {
    let mut rest = text.chars();
    if let Some(last) = count.checked_sub(1) {
        rest.nth(last as usize);
    }
    rest.as_str()
}
