//! Passage groups in the text format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::escape::printable;
use super::excerpt::{CharText, Excerpt};
use super::group_wording::format_fields;
use super::terminal::{BOLD, EXCERPT_LIMIT, Printer};
use super::wording::{count, count_words, number};
use super::{Group, Report};

pub(super) const HEADER: &str = "plagindex passage groups\n";

/// A group as the text format prints it.
pub(super) struct GroupListing {
    number: u32,
    document_count: usize,
    word_count: usize,
    excerpt: String,
    /// One for each occurrence.
    lines: Vec<String>,
}

impl GroupListing {
    pub fn from_group(group: &Group) -> Self {
        let lines = group.occurrences.iter().map(|it| {
            let line = format_occurrence(&it.document, it.offset, it.length);
            match it.metadata.is_empty() {
                true => line,
                false => format!("{line}  {}", format_fields(&it.metadata)),
            }
        });
        let text = group.occurrences.first().map_or("", |it| &it.text);
        Self {
            number: group.group,
            document_count: group.count_documents(),
            word_count: group.word_count as usize,
            excerpt: Excerpt::plain(text).line(EXCERPT_LIMIT),
            lines: lines.collect(),
        }
    }

    /// Adds the occurrences in `report`, whose text is `text`, to the `listings` by group number.
    pub fn add_report(listings: &mut BTreeMap<u32, Self>, report: &Report, text: &CharText) {
        for membership in &report.groups {
            let (offset, length) = (membership.offset, membership.length);
            let listing = listings.entry(membership.group).or_insert_with(|| Self {
                number: membership.group,
                document_count: membership.document_count as usize,
                word_count: count_words(text.slice(offset, length)),
                excerpt: Excerpt::plain(text.slice(offset, length)).line(EXCERPT_LIMIT),
                lines: Vec::new(),
            });
            listing.lines.push(format_occurrence(&report.document, offset, length));
        }
    }

    pub fn print_lines(&self, out: &mut impl Write, printer: &Printer) -> io::Result<()> {
        let title = printer.paint(BOLD, &format!("Group {}", self.number));
        let documents = count(self.document_count, "document");
        writeln!(out, "\n{title}: {documents} share {}", count(self.word_count, "word"))?;
        writeln!(out, "    {}", printable(&self.excerpt))?;
        self.lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))
    }
}

fn format_occurrence(id: &str, offset: u32, length: u32) -> String {
    format!("{id} ({} at offset {})", count(length as usize, "character"), number(offset as usize))
}
