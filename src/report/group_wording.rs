//! What the formats for people say about passage groups.

use std::collections::BTreeMap;

use super::excerpt::Excerpt;
use super::wording::{count, equal_sources};
use super::{Passage, Report, Source};

const MAX_FIELD_CHARS: usize = 120;

/// The number of documents in each group of `report`, by group number.
pub(super) fn get_group_sizes(report: &Report) -> BTreeMap<u32, usize> {
    report.groups.iter().map(|it| (it.group, it.document_count as usize)).collect()
}

/// "group 1 of 15 documents".
pub(super) fn format_group(number: u32, document_count: usize) -> String {
    format!("group {number} of {}", count(document_count, "document"))
}

/// Whether `source` is listed only as a stand-in for the other members of a group.
pub(super) fn is_representative(source: &Source) -> bool {
    !source.passages.is_empty() && source.passages.iter().all(|passage| passage.group.is_some())
}

/// The number of the sources, listed or not, that are not only representatives.
pub(super) fn count_direct_sources(report: &Report) -> usize {
    let listed = report.sources.iter().filter(|source| !is_representative(source));
    listed.count() + report.unlisted_source_count as usize
}

/// "group 1 of 15 documents" or "3 groups", for the distinct `numbers` among the groups of `report`.
fn summarize_groups(report: &Report, numbers: impl Iterator<Item = u32>) -> Option<String> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    match numbers[..] {
        [] => None,
        [number] => {
            let membership = report.groups.iter().find(|it| it.group == number)?;
            Some(format_group(number, membership.document_count as usize))
        }
        _ => Some(count(numbers.len(), "group")),
    }
}

/// "in group 1 of 15 documents" or "in 3 groups".
pub(super) fn summarize_memberships(report: &Report) -> Option<String> {
    summarize_groups(report, report.groups.iter().map(|it| it.group)).map(|it| format!("in {it}"))
}

/// "2 sources, in group 1 of 15 documents". A representative is not counted as a source.
pub(super) fn summarize_matches(report: &Report) -> String {
    let (direct_count, elsewhere_count) = (count_direct_sources(report), report.listed_under.len());
    let Some(groups) = summarize_memberships(report) else {
        return match direct_count + elsewhere_count {
            0 => "no matching passages".to_owned(),
            source_count => count(source_count, "source"),
        };
    };
    // Each group can add one id to `listed_under`, which may or may not be that of a pair too.
    match direct_count + elsewhere_count.saturating_sub(get_group_sizes(report).len()) {
        0 => groups,
        source_count if elsewhere_count == 0 => {
            format!("{}, {groups}", count(source_count, "source"))
        }
        source_count => format!("at least {}, {groups}", count(source_count, "source")),
    }
}

/// The groups in which `source` stands for the other members.
pub(super) fn summarize_source_groups(report: &Report, source: &Source) -> Option<String> {
    summarize_groups(report, source.passages.iter().filter_map(|passage| passage.group))
}

/// "represents group 1 of 15 documents", and the sources that match equally well, so that a list of
/// sources does not single one out.
pub(super) fn describe_source(report: &Report, source: &Source) -> Option<String> {
    match (summarize_source_groups(report, source), equal_sources(source)) {
        (None, equal) => equal,
        (Some(groups), _) if is_representative(source) => Some(format!("represents {groups}")),
        (Some(groups), None) => Some(format!("in part represents {groups}")),
        (Some(groups), Some(equal)) => Some(format!("in part represents {groups}; {equal}")),
    }
}

pub(super) fn describe_grouped_passage(report: &Report, passage: &Passage) -> Option<String> {
    let group = summarize_groups(report, passage.group.into_iter())?;
    Some(format!(
        "This passage belongs to {group}. The source only represents them, and need not be its origin."
    ))
}

/// The fields of an occurrence's metadata on one line.
pub(super) fn format_fields(metadata: &BTreeMap<String, String>) -> String {
    let fields = metadata
        .iter()
        .map(|(name, value)| format!("{name}: {}", Excerpt::plain(value).line(MAX_FIELD_CHARS)));
    Vec::from_iter(fields).join("; ")
}
