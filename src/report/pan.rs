//! The XML that the PAN workshop's scorer reads.

use std::fmt::{self, Display};
use std::ops::Range;

use super::escape::name;
use super::excerpt::CharText;
use super::{Report, Source, wording};
use crate::analysis::sentences::has_blank_line;

/// The characters that can lie between the parts of one detection, on each side.
const MAX_GAP_CHARS: u32 = 300;

/// The comment tells detections from PAN's truth files, which look the same when they are empty.
const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- plagindex detections -->\n";

pub(super) fn recognise(head: &str) -> bool {
    head.starts_with(START)
}

/// What PAN calls a document: its file name.
fn reference(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

/// The name, less `.xml`, of the file for a document or for a listed pair.
pub(super) fn file_stem(document: &str, source: Option<&str>) -> String {
    let stem = |id| reference(id).rsplit_once('.').map_or(reference(id), |(stem, _)| stem);
    match source {
        Some(source) => [stem(document), stem(source)].join("-"),
        None => stem(document).to_owned(),
    }
}

/// The passages of a report that count.
pub(super) struct Detections<'a>(pub &'a Report);

impl Display for Detections<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        write!(f, "{START}<document reference=\"{}\"", name(reference(&report.document)))?;
        if let Some(why) = wording::not_checked(report.status) {
            let reason = name(report.reason.as_deref().unwrap_or_default());
            write!(f, " not_checked=\"{why}\" reason=\"{reason}\"")?;
        }
        f.write_str(">\n")?;
        let text = CharText::new(&report.text);
        for source in &report.sources {
            let source_name = name(reference(&source.id));
            for [document, target] in list_detections(source, &text) {
                writeln!(
                    f,
                    "<feature name=\"detected-plagiarism\" this_offset=\"{}\" this_length=\"{}\" \
                     source_reference=\"{source_name}\" source_offset=\"{}\" source_length=\"{}\"/>",
                    document.start,
                    document.len(),
                    target.start,
                    target.len()
                )?;
            }
        }
        f.write_str("</document>\n")
    }
}

/// The ranges in the document and in `source` of each counted passage. PAN has no kinds, so a
/// paraphrase or a translation forms one detection with its neighbours in the same paragraph.
fn list_detections(source: &Source, text: &CharText) -> Vec<[Range<u32>; 2]> {
    let (mut detections, mut follows_semantic) = (Vec::<[Range<u32>; 2]>::new(), false);
    for passage in source.passages.iter().filter(|passage| passage.excluded.is_none()) {
        let ranges =
            [(passage.offset, passage.length), (passage.source_offset, passage.source_length)]
                .map(|(offset, length)| offset..offset.saturating_add(length));
        let is_semantic = passage.kind.is_semantic();
        let may_join = std::mem::replace(&mut follows_semantic, is_semantic) || is_semantic;
        let is_adjacent = |previous: &&mut [Range<u32>; 2]| {
            let gap_length = ranges[0].start.saturating_sub(previous[0].end);
            previous.iter().zip(&ranges).all(|(a, b)| a.end.abs_diff(b.start) <= MAX_GAP_CHARS)
                && !has_blank_line(text.slice(previous[0].end, gap_length))
        };
        match detections.last_mut().filter(|previous| may_join && is_adjacent(previous)) {
            Some(previous) => {
                for (joined, range) in previous.iter_mut().zip(ranges) {
                    *joined = joined.start.min(range.start)..joined.end.max(range.end);
                }
            }
            None => detections.push(ranges),
        }
    }
    detections
}
