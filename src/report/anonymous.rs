//! Removes the ids and metadata of sources from a report, and all source text that the document
//! does not contain.

use std::collections::HashMap;

use super::excerpt::{CharText, GAP_MARKER};
use super::{Passage, Report};

/// Assigns the aliases "Source 1", "Source 2" and so on. An id keeps its alias.
#[derive(Default)]
pub(super) struct Anonymizer {
    alias_numbers: HashMap<String, usize>,
}

impl Anonymizer {
    pub fn get_alias(&mut self, source_id: &str) -> String {
        let next_number = self.alias_numbers.len() + 1;
        format_alias(self.alias_numbers.entry(source_id.to_owned()).or_insert(next_number))
    }

    /// A copy of `report` whose strings come only from the checked document. Offsets and lengths
    /// still refer to the real sources, so they do not index the redacted `source_text`.
    pub fn anonymize_report(&mut self, report: &Report) -> Report {
        let document_text = CharText::new(&report.text);
        let (original, mut report) = (report, report.clone());
        for source in &mut report.sources {
            source.id = self.get_alias(&source.id);
            source.metadata.clear();
        }
        // A document in a cluster is a source of the other reports of its cross.
        if report.cluster.is_some() {
            report.metadata.clear();
        }
        for passage in report.sources.iter_mut().flat_map(|source| &mut source.passages) {
            passage.source_text = redact_source_text(passage, &document_text);
            for other_source in &mut passage.also_in {
                other_source.id = self.get_alias(&other_source.id);
            }
        }
        for id in report.set_aside.iter_mut().chain(&mut report.listed_under) {
            *id = self.get_alias(id);
        }
        self.anonymize_review(original, &mut report);
        if let Some(record) = &mut report.record {
            record.hide_sources();
        }
        if let Some(id) = report.unreadable_source.take() {
            // A parser's message can quote the source's path, archive entries or content.
            let cause = report.cause.map(|cause| format!(": {}", cause.name())).unwrap_or_default();
            report.reason =
                Some(format!("its source is unreadable: {}{cause}", self.get_alias(&id)));
        }
        report
    }

    fn anonymize_review(&mut self, original: &Report, report: &mut Report) {
        for id in report.decisions.iter_mut().filter_map(|decision| decision.source.as_mut()) {
            *id = self.get_alias(id);
        }
        // A new alias for an unlisted source would shift those of later reports.
        let find_alias = |id: &str| self.alias_numbers.get(id).map(format_alias);
        for source in &mut report.counted_matches.sources {
            source.id = find_alias(&source.id).unwrap_or_default();
        }
        for note in report.decisions.iter_mut().filter_map(|decision| decision.note.as_mut()) {
            let unlisted_ids = original.counted_matches.sources.iter().map(|source| &source.id);
            let mut replacements = Vec::new();
            for id in self.alias_numbers.keys().chain(unlisted_ids) {
                let alias = find_alias(id).unwrap_or("an unlisted source".into());
                let file_name = id.rsplit_once('/').map(|(_, name)| (name, alias.clone()));
                replacements.extend(file_name.into_iter().chain([(&**id, alias)]));
            }
            *note = replace_names(note, replacements);
        }
    }
}

fn format_alias(number: &usize) -> String {
    format!("Source {number}")
}

/// Replaces each name that is not part of a longer word, and prefers the longest.
fn replace_names(text: &str, mut replacements: Vec<(&str, String)>) -> String {
    replacements.retain(|(name, _)| !name.is_empty() && text.contains(name));
    replacements.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
    let is_word_character = |c: char| c.is_ascii_alphanumeric();
    let (mut result, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_word_start = !text[..text.len() - rest.len()].ends_with(is_word_character);
        let replacement = replacements.iter().find_map(|(name, alias)| {
            let after = rest.strip_prefix(name)?;
            (is_word_start && !after.starts_with(is_word_character)).then_some((&**alias, after))
        });
        let (output, after) = replacement.unwrap_or(rest.split_at(first.len_utf8()));
        result += output;
        rest = after;
    }
    result
}

/// The stretches of `passage` in source order, with [`GAP_MARKER`] for the omitted text.
///
/// Each stretch is copied from `document_text`: matching ignores case, accents and punctuation, so
/// the source's own characters could differ. Stretches that are adjacent in the source are
/// separated too, because their concatenation is not in the document.
fn redact_source_text(passage: &Passage, document_text: &CharText) -> String {
    if passage.source_text.is_empty() {
        return String::new();
    }
    let source_text = CharText::new(&passage.source_text);
    let mut ranges = Vec::from_iter(passage.stretches.iter().map(|stretch| {
        let relative_offset = stretch.source_offset.saturating_sub(passage.source_offset);
        (
            source_text.bytes(relative_offset, stretch.source_length),
            document_text.bytes(stretch.offset, stretch.length),
        )
    }));
    ranges.sort_by_key(|(source_range, _)| (source_range.start, usize::MAX - source_range.end));
    // Source text that the document repeats is shown once.
    ranges.dedup_by(|(next, _), (previous, _)| next.end <= previous.end);
    let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else {
        return GAP_MARKER.trim().to_owned();
    };

    // The text outside the stretches, usually a full stop, stays if the document has it there too.
    let text = document_text.as_str();
    let prefix = &passage.source_text[..first.0.start];
    let suffix = &passage.source_text[last.0.end..];
    let stretch_texts = Vec::from_iter(ranges.iter().map(|(_, range)| &text[range.clone()]));
    [
        if text[..first.1.start].ends_with(prefix) { prefix } else { GAP_MARKER.trim_start() },
        &stretch_texts.join(GAP_MARKER),
        if text[last.1.end..].starts_with(suffix) { suffix } else { GAP_MARKER.trim_end() },
    ]
    .concat()
}
