//! The text format, for a person at a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::escape::printable;
use super::excerpt::{CharText, Excerpt, Piece};
use super::group_text::{self, GroupListing};
use super::group_wording;
use super::wording::{self, count, percent};
use super::{Passage, Report};

pub(super) const HEADER: &str = "plagindex similarity report\n";

pub(super) const EXCERPT_LIMIT: usize = 210;
const FLAGS_SHOWN: usize = 3;
const MAX_FLAG_CHARS: usize = 300;

// Parameters of the terminal's "select graphic rendition" sequence.
pub(super) const BOLD: &str = "1";
const FAINT: &str = "2";
const SHARED: &str = "33";
const NAME: &str = "1;36";

pub(super) fn recognise(head: &str) -> bool {
    head.starts_with(HEADER) || head.starts_with(group_text::HEADER)
}

/// Prints reports, and remembers their groups and clusters for the end.
pub(super) struct Printer {
    colour: bool,
    anonymous_sources: bool,
    groups: BTreeMap<u32, GroupListing>,
    clusters: BTreeMap<u32, Vec<String>>,
}

impl Printer {
    pub fn new(colour: bool, anonymous_sources: bool) -> Self {
        Self { colour, anonymous_sources, groups: BTreeMap::new(), clusters: BTreeMap::new() }
    }

    pub fn paint(&self, style: &str, text: &str) -> String {
        match self.colour && !style.is_empty() {
            true => format!("\x1b[{style}m{}\x1b[0m", printable(text)),
            false => printable(text).into_owned(),
        }
    }

    /// `against` names the one source of a listed pair.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        report: &Report,
        against: Option<&str>,
    ) -> io::Result<()> {
        if let Some(cluster) = report.cluster {
            self.clusters.entry(cluster).or_default().push(report.document.clone());
        }
        write!(out, "\n{}", self.paint(BOLD, &report.document))?;
        if let Some(source) = against {
            write!(out, " against {}", printable(source))?;
        }
        write!(out, ": ")?;
        self.outcome(out, report)?;
        for warning in &report.warnings {
            writeln!(out, "  {} {}", self.paint(BOLD, "Warning:"), printable(warning))?;
        }
        for source in &report.sources {
            let passages = wording::passage_count(source);
            let (share, id) = (percent(source.similarity), printable(&source.id));
            writeln!(out, "  {share:>4}  {id} ({passages})")?;
            if let Some(note) = group_wording::describe_source(report, source) {
                writeln!(out, "        {}", printable(&note))?;
            }
        }
        for id in &report.listed_under {
            match report.groups.is_empty() {
                true => {
                    writeln!(out, "        {} (see its report for the passages)", printable(id))
                }
                // It can be just the first member of a group, so it is not shown as a source.
                false => writeln!(out, "  Passages are listed in the report of {}", printable(id)),
            }?;
        }
        if let Some(note) = wording::describe_hidden_sources(report) {
            writeln!(out, "  {note}")?;
        }
        let text = CharText::new(&report.text);
        GroupListing::add_report(&mut self.groups, report, &text);
        for membership in &report.groups {
            let size = membership.document_count as usize;
            let group = group_wording::format_group(membership.group, size);
            let start = wording::character_place(report, &text, membership.offset);
            let word_count = wording::count_words(text.slice(membership.offset, membership.length));
            writeln!(out, "  In {group}: {} from {start}", count(word_count, "word"))?;
        }
        self.notes(out, report, &text)?;
        if self.anonymous_sources && !report.sources.is_empty() {
            writeln!(out, "  {}", wording::REDACTION_NOTE)?;
        }
        if let Some(note) = wording::describe_semantic_evidence(report) {
            writeln!(out, "  {note}")?;
        }
        for source in &report.sources {
            for passage in &source.passages {
                self.passage(out, &text, &source.id, passage)?;
            }
        }
        Ok(())
    }

    fn outcome(&self, out: &mut impl Write, report: &Report) -> io::Result<()> {
        if let Some(why) = wording::not_checked(report.status) {
            write!(out, "{}", self.paint(BOLD, &format!("not checked, {why}")))?;
            if let Some(reason) = &report.reason {
                write!(out, ": {}", printable(reason))?;
            }
            return writeln!(out);
        }
        let similarity = percent(report.similarity.unwrap_or_default());
        write!(out, "{}", self.paint(BOLD, &format!("{similarity} similar")))?;
        if let Some(all) = wording::without_exclusions(report) {
            write!(out, " ({} without exclusions)", percent(all))?;
        }
        if let Some(lexical) = wording::get_lexical_similarity(report) {
            write!(out, " ({} in shared words)", percent(lexical))?;
        }
        let sources = group_wording::summarize_matches(report);
        writeln!(out, ", {}, {sources}", count(report.words as usize, "word"))
    }

    fn notes(&self, out: &mut impl Write, report: &Report, text: &CharText) -> io::Result<()> {
        if let Some(note) = wording::describe_word_unit(&report.text) {
            writeln!(out, "  {note}")?;
        }
        for (reason, parts) in wording::grouped(&report.excluded, |part| part.reason) {
            let places = count(parts.len(), "place");
            writeln!(out, "  Not counted: {} ({places})", wording::exclusion(reason))?;
        }
        for decision in &report.decisions {
            let note = decision.note.iter().map(|note| format!(" (\"{note}\")"));
            let line =
                wording::describe_decision(decision, report, text) + &String::from_iter(note);
            writeln!(out, "  Dismissed by a reviewer: {}", printable(&line))?;
        }
        for id in &report.set_aside {
            writeln!(out, "  Set aside as the document's own entry: {}", printable(id))?;
        }
        for (kind, flags) in wording::grouped(&report.flags, |flag| flag.kind) {
            let places = count(flags.len(), "place");
            writeln!(out, "  {} in {places}, which may be innocent:", wording::flag(kind))?;
            for flag in flags.iter().take(FLAGS_SHOWN) {
                let place = wording::character_place(report, text, flag.offset);
                let flagged = wording::flagged(text, flag, MAX_FLAG_CHARS);
                writeln!(out, "    {place}: {}", printable(&flagged))?;
            }
            if flags.len() > FLAGS_SHOWN {
                writeln!(out, "    and {} more", wording::number(flags.len() - FLAGS_SHOWN))?;
            }
        }
        Ok(())
    }

    fn passage(
        &self,
        out: &mut impl Write,
        text: &CharText,
        source: &str,
        passage: &Passage,
    ) -> io::Result<()> {
        let (kind, words) = (wording::kind(passage.kind), wording::shared_words(passage));
        write!(out, "\n  {}: {kind}, {words}", self.paint(NAME, source))?;
        if let Some(group) = passage.group {
            write!(out, ", in group {group}")?;
        }
        if let Some(reason) = passage.excluded {
            write!(out, " (not counted: {})", wording::exclusion(reason))?;
        }
        writeln!(out)?;

        let here = wording::place(passage.lines, passage.pages);
        let there = wording::place(passage.source_lines, passage.source_pages);
        if passage.kind.is_semantic() {
            writeln!(
                out,
                "    {}",
                self.paint(FAINT, &format!("document, {here}; source, {there}"))
            )?;
            for pair in Excerpt::list_sentence_pairs(text, passage, self.anonymous_sources) {
                for (label, side) in ["document:", "  source:"].into_iter().zip(pair) {
                    writeln!(
                        out,
                        "      {} {}",
                        self.paint(FAINT, label),
                        printable(&side.line(EXCERPT_LIMIT))
                    )?;
                }
            }
        } else {
            self.side(out, &format!("document, {here}"), &Excerpt::in_document(text, passage))?;
            let source_excerpt = Excerpt::in_source(passage, self.anonymous_sources);
            self.side(out, &format!("source, {there}"), &source_excerpt)?;
        }

        for (label, others) in wording::other_sources(passage) {
            let names: Vec<String> = others.into_iter().map(wording::other_source).collect();
            writeln!(out, "    {label}: {}", printable(&names.join(", ")))?;
        }
        if let Some(unlisted) = wording::unlisted_sources(passage) {
            writeln!(out, "    {unlisted}")?;
        }
        Ok(())
    }

    fn side(&self, out: &mut impl Write, label: &str, excerpt: &Excerpt) -> io::Result<()> {
        write!(out, "    {}\n      ", self.paint(FAINT, label))?;
        for piece in excerpt.pieces(EXCERPT_LIMIT) {
            let style = match piece {
                Piece::Shared(_) => SHARED,
                Piece::Own(_) => "",
                Piece::Gap => FAINT,
            };
            out.write_all(self.paint(style, &piece.line()).as_bytes())?;
        }
        writeln!(out)
    }

    pub fn finish(&self, out: &mut impl Write) -> io::Result<()> {
        self.groups.values().try_for_each(|group| group.print_lines(out, self))?;
        for (cluster, documents) in &self.clusters {
            let title = self.paint(BOLD, &format!("Cluster {cluster}"));
            writeln!(out, "\n{title}: {}", count(documents.len(), "document"))?;
            for id in documents {
                writeln!(out, "  {}", printable(id))?;
            }
        }
        Ok(())
    }
}
