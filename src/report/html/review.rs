//! The data of `review.html`, and the JSON from which `review.js` computes the similarity.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;

use super::document::{NumberedPassage, number_passages};
use crate::analysis::{Offsets, WORD_SIZE};
use crate::report::{Decision, Exclusion, Report, compute_source_key, hash_text};

pub(super) struct ReviewSection {
    /// A [`PageData`] that is safe inside a `script` element.
    pub json: String,
    /// Differs between pages with different results, which must not share stored decisions.
    pub storage_key: String,
    /// The sorted numbers of the passages that the run dismissed.
    dismissed_numbers: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData<'a> {
    document: &'a str,
    sha256: &'a str,
    is_anonymous: bool,
    decisions: Vec<Decision>,
    word_size: u32,
    min_size: u32,
    total_size: u32,
    /// Each word's offset minus that of the previous word.
    word_steps: Vec<i64>,
    word_sizes: Vec<u32>,
    sources: Vec<PageSource<'a>>,
}

#[derive(Serialize)]
struct PageSource<'a> {
    /// Its id or its alias. Empty for an unlisted source of an anonymous report.
    name: &'a str,
    key: String,
    /// Its number in the list of sources.
    number: Option<usize>,
    matches: Vec<PageMatch>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageMatch {
    /// The number, offset and length of its passage, if it is listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    passage: Option<(usize, u32, u32)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_group: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_semantic: bool,
    blocks: Vec<[u32; 2]>,
}

impl ReviewSection {
    /// `None` if there is nothing to dismiss or to undo.
    pub fn new(report: &Report, sha256: &str, is_anonymous: bool) -> Option<Self> {
        let counted = &report.counted_matches;
        if counted.sources.is_empty() && report.decisions.is_empty() {
            return None;
        }
        let (passages, offsets) = (number_passages(report), Offsets::new(&report.text));
        let mut previous_offset = 0;
        let word_steps = counted.words.iter().map(|&(position, _)| {
            let offset = i64::from(offsets.before(position as usize).characters);
            offset - std::mem::replace(&mut previous_offset, offset)
        });
        let data = PageData {
            document: &report.document,
            sha256,
            is_anonymous,
            decisions: list_decisions(report, is_anonymous),
            word_size: WORD_SIZE,
            min_size: counted.min_size,
            total_size: counted.total_size,
            word_steps: word_steps.collect(),
            word_sizes: counted.words.iter().map(|&(_, size)| size).collect(),
            sources: list_sources(report, &passages, sha256),
        };
        let json = serde_json::to_string(&data).ok()?.replace('<', "\\u003c");
        let dismissed = passages.iter().filter(|it| is_dismissal(it.passage.excluded));
        let dismissed_numbers = dismissed.map(|numbered| numbered.number).collect();
        Some(Self { storage_key: hash_text(&json), json, dismissed_numbers })
    }

    pub fn is_dismissed(&self, passage_number: &usize) -> bool {
        self.dismissed_numbers.binary_search(passage_number).is_ok()
    }
}

/// `report` without the reason [`Exclusion::Reviewer`]. The page adds that on top of the other
/// marks, so that it can undo a decision of the run.
pub(super) fn remove_dismissals(report: &Report) -> Cow<'_, Report> {
    if report.decisions.is_empty() {
        return Cow::Borrowed(report);
    }
    let mut report = report.clone();
    report.excluded.retain(|range| range.reason != Exclusion::Reviewer);
    for passage in report.sources.iter_mut().flat_map(|source| &mut source.passages) {
        let other_reasons = passage.also_in.iter_mut().map(|other| &mut other.excluded);
        for reason in other_reasons.chain([&mut passage.excluded]) {
            *reason = reason.filter(|&reason| reason != Exclusion::Reviewer);
        }
    }
    Cow::Owned(report)
}

fn is_dismissal(reason: Option<Exclusion>) -> bool {
    reason == Some(Exclusion::Reviewer)
}

/// The decisions as the page saves them. An alias means nothing to a later run.
fn list_decisions(report: &Report, is_anonymous: bool) -> Vec<Decision> {
    let mut decisions = report.decisions.clone();
    if is_anonymous {
        decisions.retain_mut(|it| it.source.take().is_none() || it.source_key.is_some());
    }
    decisions
}

fn list_sources<'a>(
    report: &'a Report,
    passages: &[NumberedPassage],
    sha256: &str,
) -> Vec<PageSource<'a>> {
    let source_numbers: HashMap<_, _> = report.sources.iter().map(|it| &*it.id).zip(1..).collect();
    let listed = passages
        .iter()
        .filter(|it| it.passage.excluded.is_none() || is_dismissal(it.passage.excluded));
    let listed: HashMap<_, _> = listed
        .map(|&NumberedPassage { number, source_number, passage, .. }| {
            let key = (source_number, [passage.offset, passage.source_offset]);
            (key, (number, passage.offset, passage.length))
        })
        .collect();
    let mut sources = Vec::from_iter(report.counted_matches.sources.iter().map(|source| {
        let number = source_numbers.get(&*source.id).copied();
        let matches = source.matches.iter().map(|counted| PageMatch {
            passage: number.and_then(|number| listed.get(&(number, counted.offsets)).copied()),
            is_group: counted.is_group,
            is_semantic: counted.is_semantic,
            blocks: counted.blocks.iter().map(|block| [block.start, block.end]).collect(),
        });
        let key = compute_source_key(sha256, source.digest);
        PageSource { name: &source.id, key, number, matches: matches.collect() }
    }));
    // The order of the real ids would be a hint in an anonymous report.
    sources.sort_by(|a, b| (a.name, &a.key).cmp(&(b.name, &b.key)));
    sources
}
