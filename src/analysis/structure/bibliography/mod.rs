//! Reference lists.
//!
//! Near each anchor, sentences are scored as fields of an entry. A list is a maximal-scoring run of
//! them, extended with an X-drop rule, that holds enough complete entries. A heading only lowers
//! the number of entries that is needed.

mod anchors;
mod headings;
mod lexicon;
mod sentences;
mod tokens;

use std::ops::Range;

pub use headings::is_heading;
use sentences::{Sentence, Sentences};
use tokens::Tokens;

use super::lines::Lines;
use super::overlay::find_region;
use crate::analysis::region::{Region, RegionKind};

/// A run ends when its score falls this far below its maximum.
const MAX_SCORE_DROP: i64 = 150;
const MAX_TITLE_DEFICIT: i64 = 50;
/// The maximum numbers of plain words in a sentence at the position of a title, and elsewhere.
const MAX_TITLE_WORDS: usize = 36;
const MAX_FIELD_WORDS: usize = 11;
/// The maximum length of a one-line entry without authors, such as "Annual report, 1998.".
const MAX_SHORT_ENTRY_WORDS: usize = 12;
const SHORT_ENTRY_SCORE: i64 = 25;
/// The maximum length of the prose after which a list resumes as if it had a heading, in bytes.
const MAX_INTERRUPTION_BYTES: usize = 600;
/// How far before an anchor the scan starts, and how far after it the scan ends, at least.
const MARGIN_BYTES: usize = 400;

/// Returns the reference lists, with their headings. A list can span the `skipped` regions. Text
/// in the `marked` regions is treated as if it followed a heading.
pub fn find_lists(lines: &Lines, skipped: &[Region], marked: &[Region]) -> Vec<Region> {
    let (text, anchors) = (lines.text, anchors::find_anchors(lines, marked));
    let mut scanner = Scanner { marked, ..Scanner::default() };
    let mut position = 0;
    while let Some(&anchor) = anchors.get(anchors.partition_point(|&anchor| anchor < position)) {
        let start = find_scan_start(text, position, anchor);
        let tokens = Tokens { text, position: start, skipped, lowercase_buffer: String::new() };
        position = text.len();
        for sentence in Sentences::new(tokens) {
            let end = sentence.range.end;
            scanner.push_sentence(sentence);
            let next_index = anchors.partition_point(|&anchor| anchor + MARGIN_BYTES / 4 < end);
            let is_near = anchors.get(next_index).is_some_and(|&next| next < end + MARGIN_BYTES);
            if end > anchor && !is_near && !scanner.is_active(end) {
                position = end;
                break;
            }
        }
        scanner.close_run();
    }
    let make_region = |range: Range<usize>| Region {
        start: range.start as u32,
        end: range.end as u32,
        kind: RegionKind::Bibliography,
    };
    scanner.lists.into_iter().map(make_region).collect()
}

/// Returns an offset in `min_start..=anchor` that precedes the entry around `anchor`.
fn find_scan_start(text: &str, min_start: usize, anchor: usize) -> usize {
    const STEP_BYTES: usize = 200;
    let bytes = text.as_bytes();
    let step_back = |offset: usize, length: usize| offset.saturating_sub(length).max(min_start);
    let mut start = step_back(anchor, MARGIN_BYTES);
    // A long list of authors is dense in commas.
    while memchr::memchr_iter(b',', &bytes[start..anchor.min(start + STEP_BYTES)]).count() >= 8
        && start > min_start
    {
        start = step_back(start, STEP_BYTES);
    }
    let earliest = step_back(start, STEP_BYTES);
    let line_break = memchr::memrchr2(b'\n', b'\r', &bytes[earliest..start]);
    text.floor_char_boundary(earliest + line_break.unwrap_or(0))
}

/// Totals over a prefix of a run.
#[derive(Clone, Default)]
struct Totals {
    end: usize,
    score: i64,
    word_count: usize,
    /// The number of sentences that start an entry.
    entry_count: usize,
    personal_name_count: usize,
    date_count: usize,
    source_count: usize,
}

/// Consecutive sentences that can be a list.
struct Run {
    start: usize,
    has_heading: bool,
    starts_line: bool,
    current: Totals,
    /// The prefix that ends with the last confirmed entry.
    confirmed: Totals,
    /// Whether authors have come, and no title since.
    expects_title: bool,
    /// The words of the current line, unless it cannot be a short entry.
    line_word_count: Option<usize>,
}

impl Run {
    /// Adds `sentence`. Returns false if it is prose, or if the score has dropped too far.
    fn push_sentence(&mut self, sentence: &Sentence) -> bool {
        let is_title = sentence.has_authors
            || self.expects_title && !sentence.has_label && sentence.line_break_count < 2;
        if is_prose(sentence, is_title) {
            return false;
        }
        if sentence.line_break_count > 0 {
            self.line_word_count = Some(0);
        }
        self.line_word_count = (self.line_word_count)
            .map(|count| count + sentence.word_count)
            .filter(|&count| count <= MAX_SHORT_ENTRY_WORDS && sentence.clause_word_count == 0);
        let has_field = sentence.has_date || sentence.has_source;
        let is_short_entry =
            self.has_heading && has_field && self.line_word_count.take().is_some() && !is_title;

        let follows_confirmed = self.current.end == self.confirmed.end;
        let totals = &mut self.current;
        totals.end = sentence.range.end;
        totals.score += sentence.score + SHORT_ENTRY_SCORE * i64::from(is_short_entry);
        totals.word_count += sentence.word_count;
        let starts_entry = sentence.has_authors || sentence.has_label || is_short_entry;
        totals.entry_count += usize::from(starts_entry);
        totals.personal_name_count += usize::from(sentence.has_personal_names);
        totals.date_count += usize::from(sentence.has_date);
        totals.source_count += usize::from(sentence.has_source);

        let is_evidence = has_field || self.has_heading && sentence.has_personal_names;
        // The title or the publisher that ends an entry has no positive score of its own.
        let completes_entry = follows_confirmed
            && !sentence.has_label
            && (is_title && !sentence.has_authors && sentence.line_break_count < 2
                || sentence.line_break_count == 0
                    && sentence.clause_word_count == 0
                    && sentence.plain_word_count <= 2
                    && sentence.word_count <= 6);
        // An entry with all its fields can have a title that reads like a sentence.
        let is_complete = totals.personal_name_count > self.confirmed.personal_name_count
            && totals.date_count > self.confirmed.date_count
            && sentence.has_source;
        let min_score = self.confirmed.score - if is_complete { MAX_TITLE_DEFICIT } else { 0 };
        if is_evidence && totals.score >= min_score || completes_entry {
            self.confirmed = totals.clone();
        }
        self.expects_title = is_title
            && !sentence.has_source
            && sentence.plain_word_count <= if sentence.has_authors { 2 } else { 0 };
        totals.score >= self.confirmed.score - MAX_SCORE_DROP
    }

    fn is_list(&self) -> bool {
        let totals = &self.confirmed;
        let is_dense = totals.score >= totals.word_count as i64;
        if self.has_heading {
            let evidence_count = totals.date_count + totals.source_count;
            return is_dense
                && totals.entry_count >= 1
                && (evidence_count >= 1 || totals.personal_name_count >= 2);
        }
        let has_entries = |count: usize| totals.entry_count.min(totals.date_count) >= count;
        let (name_count, source_count) = (totals.personal_name_count, totals.source_count);
        totals.score >= 2 * totals.word_count as i64
            && (has_entries(2) && (source_count >= 2 || name_count.min(source_count) >= 1)
                || has_entries(3) && name_count >= 3
                || has_entries(1)
                    && self.starts_line
                    && name_count.min(source_count) >= 1
                    && totals.score >= 90)
    }
}

/// Whether `sentence` is too long or too clause-like for a field. `is_title` says that it follows
/// or includes the authors.
fn is_prose(sentence: &Sentence, is_title: bool) -> bool {
    let (word_count, clause_count) = (sentence.plain_word_count, sentence.clause_word_count);
    if sentence.is_rule || word_count > MAX_TITLE_WORDS {
        true
    } else if sentence.has_personal_names && sentence.has_source && sentence.score > -MAX_SCORE_DROP
    {
        clause_count >= 7
    } else if is_title || sentence.score > 0 || sentence.has_source && clause_count == 0 {
        clause_count >= 4 && word_count >= 14 || clause_count >= 2 && word_count >= 22
    } else {
        word_count > MAX_FIELD_WORDS || clause_count >= 1 && word_count + 2 * clause_count >= 10
    }
}

/// Groups sentences into runs, and keeps the runs that are lists.
#[derive(Default)]
struct Scanner<'a> {
    marked: &'a [Region],
    lists: Vec<Range<usize>>,
    run: Option<Run>,
    /// The start of the heading, if it is the previous sentence.
    heading_start: Option<usize>,
    /// The end of the last sentence that belongs to a list.
    list_end: Option<usize>,
}

impl Scanner<'_> {
    /// Whether a list can continue at `offset` without an anchor.
    fn is_active(&self, offset: usize) -> bool {
        self.run.is_some() || self.follows_list(offset) || self.is_marked(offset)
    }

    fn follows_list(&self, offset: usize) -> bool {
        self.list_end.is_some_and(|end| offset <= end + MAX_INTERRUPTION_BYTES)
    }

    fn is_marked(&self, offset: usize) -> bool {
        find_region(self.marked, offset).is_some()
    }

    fn push_sentence(&mut self, sentence: Sentence) {
        let start = sentence.range.start;
        if sentence.is_heading {
            self.close_run();
            self.heading_start = Some(start);
            return;
        }
        let heading_start = self.heading_start.take();
        if let Some(run) = &mut self.run {
            // Unconfirmed text before the first entry is not part of the list.
            let restarts = run.confirmed.score <= 0
                && run.current.score < 0
                && sentence.has_authors
                && !run.expects_title
                && (sentence.has_personal_names || run.current.personal_name_count == 0);
            if !restarts && run.push_sentence(&sentence) {
                return;
            }
            self.close_run();
        }
        let starts_entry = sentence.has_authors || sentence.has_label && sentence.score > 0;
        let has_heading = heading_start.is_some()
            || self.is_marked(start)
            || self.follows_list(start) && (starts_entry || sentence.has_source);
        if heading_start.is_some()
            || starts_entry
            || sentence.score > 0 && sentence.has_source
            || self.is_marked(start) && sentence.line_break_count > 0
        {
            let mut run = Run {
                start: heading_start.unwrap_or(start),
                has_heading,
                starts_line: sentence.line_break_count > 0 || sentence.has_label,
                current: Totals { end: start, ..Totals::default() },
                confirmed: Totals::default(),
                expects_title: false,
                line_word_count: None,
            };
            self.run = run.push_sentence(&sentence).then_some(run);
        }
    }

    fn close_run(&mut self) {
        self.heading_start = None;
        if let Some(run) = self.run.take().filter(Run::is_list) {
            self.list_end = Some(run.confirmed.end);
            self.lists.push(run.start..run.confirmed.end);
        }
    }
}
