//! Reassembles passage groups from the memberships in a stream of reports.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crate::report::excerpt::CharText;
use crate::report::wording::count_words;
use crate::report::{Group, Occurrence, Report};

/// The texts of the occurrences lie in a temporary file, since together they can be most of the
/// collection.
#[derive(Default)]
pub(super) struct GroupSpool {
    file: Option<File>,
    /// Each group without its texts, and their byte ranges in `file`.
    groups: BTreeMap<u32, (Group, Vec<Range<u64>>)>,
}

impl GroupSpool {
    /// `id` names the document of `report` in the groups.
    pub fn add_report(&mut self, id: &str, report: &Report) -> io::Result<()> {
        if report.groups.is_empty() {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let (document_text, mut position) = (CharText::new(&report.text), file.stream_position()?);
        for membership in &report.groups {
            let (offset, length) = (membership.offset, membership.length);
            let text = document_text.slice(offset, length);
            file.write_all(text.as_bytes())?;
            let (group, ranges) = self.groups.entry(membership.group).or_insert_with(|| {
                let word_count = count_words(text) as u32;
                (Group { group: membership.group, word_count, ..Group::default() }, Vec::new())
            });
            group.access = group.access.intersect(report.access);
            let document = id.to_owned();
            group.occurrences.push(Occurrence { document, offset, length, ..Default::default() });
            ranges.push(position..position + text.len() as u64);
            position += text.len() as u64;
        }
        Ok(())
    }

    /// Removes the group with the lowest number. No report may be added afterwards.
    pub fn pop_group(&mut self) -> io::Result<Option<Group>> {
        let (Some(file), Some((_, (mut group, ranges)))) =
            (&mut self.file, self.groups.pop_first())
        else {
            return Ok(None);
        };
        for (occurrence, range) in group.occurrences.iter_mut().zip(ranges) {
            file.seek(SeekFrom::Start(range.start))?;
            file.take(range.end - range.start).read_to_string(&mut occurrence.text)?;
        }
        Ok(Some(group))
    }
}
