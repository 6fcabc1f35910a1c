//! Boilerplate: licences, notices, declarations, title pages and standard statements.
//!
//! Each sentence is judged by its own words. It needs a cue, and nearly all its other words must be
//! names or formula words. So a cue or a heading cannot hide the prose that follows it.

mod cues;
mod rules;
mod sentences;
mod vocabulary;
mod words;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use cues::{Cue, visit_cues};
use rules::{Form, RULES};
use sentences::{find_end, find_start, trim_range};
use words::{WordCounts, normalize_phrase, normalize_sentence};

use super::overlay::{find_region, sanitize_regions};
use crate::analysis::ranges::union;
use crate::analysis::region::{Region, RegionKind};

/// How far into a document title pages and author blocks lie, in bytes.
const FRONT_MATTER_BYTES: usize = 2500;
const MAX_CONTENT_WORDS: usize = 6;
const MAX_FRAGMENT_WORDS: usize = 50;
/// How many fragments without a cue, such as names and dates, can adjoin a cue on each side.
const MAX_ADJOINING_FRAGMENTS: usize = 4;
const MAX_ADJOINING_WORDS: usize = 16;

const _: () = assert!(RULES.len() <= u64::BITS as usize);

/// A sentence with a cue. Its properties are computed once, when a rule needs them.
#[derive(Default)]
struct Candidate {
    range: Range<usize>,
    counts: OnceCell<WordCounts>,
    normalized: OnceCell<String>,
    /// A bit for each rule whose context the sentence lacks.
    rejected_rules: u64,
}

impl Candidate {
    fn matches_rule(&mut self, text: &str, cue: &Cue) -> bool {
        let sentence = &text[self.range.clone()];
        let has_form =
            if RULES[cue.rule_index].form == Form::Statement { is_statement } else { is_fragment };
        // The form comes first because the first few words of most prose fail it.
        let count_words = || WordCounts::count_words(sentence, MAX_CONTENT_WORDS);
        if self.rejected_rules >> cue.rule_index & 1 == 1
            || !has_form(self.counts.get_or_init(count_words))
        {
            return false;
        }
        let normalized = self.normalized.get_or_init(|| normalize_sentence(sentence));
        if !get_context(cue.rule_index).iter().any(|phrase| normalized.contains(phrase)) {
            self.rejected_rules |= 1 << cue.rule_index;
            return false;
        }
        normalized.contains(&normalize_phrase(cue.phrase))
    }
}

/// Returns the normalized context phrases of the rule at `rule_index`.
fn get_context(rule_index: usize) -> &'static [String] {
    static CONTEXTS: [OnceLock<Vec<String>>; RULES.len()] = [const { OnceLock::new() }; _];
    let context = RULES[rule_index].context;
    CONTEXTS[rule_index].get_or_init(|| context.split('|').map(normalize_phrase).collect())
}

/// Returns the sorted, disjoint byte ranges of the boilerplate in `text`. No range crosses the
/// boundary of one of `regions`, and none lies in a reference list.
pub fn find_boilerplate(text: &str, regions: &[Region]) -> Vec<Range<usize>> {
    let regions = sanitize_regions(text, regions);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut candidate = Candidate::default();
    visit_cues(text, |offset, cue| {
        let min_start = ranges.last().map_or(0, |range| range.end);
        let kind = find_region(&regions, offset).map(|region| region.kind);
        if offset < min_start
            || kind == Some(RegionKind::Bibliography)
            || text.as_bytes()[offset] == b'@' && !is_email_address(text, offset)
            || RULES[cue.rule_index].form == Form::FrontMatter
                && offset > FRONT_MATTER_BYTES
                && kind != Some(RegionKind::Footnote)
        {
            return;
        }
        let bounds = find_bounds(&regions, offset, text.len());
        let bounds = bounds.start.max(min_start)..bounds.end;
        if offset >= candidate.range.end {
            let start = find_start(text, bounds.start.max(candidate.range.end), offset);
            let range = start..find_end(text, offset, bounds.end);
            candidate = Candidate { range, ..Candidate::default() };
        }
        if candidate.matches_rule(text, cue) {
            ranges.push(extend_range(text, candidate.range.clone(), bounds));
        }
    });
    let trimmed = union(ranges).into_iter().map(|range| trim_range(text, range));
    trimmed.filter(|range| !range.is_empty()).collect()
}

/// Returns the region that contains `offset`, or the body text between its neighbours.
fn find_bounds(regions: &[Region], offset: usize, text_length: usize) -> Range<usize> {
    let index = regions.partition_point(|region| region.end as usize <= offset);
    match regions.get(index).map(|region| region.to_range()) {
        Some(range) if range.start <= offset => range,
        next => {
            let start = regions[..index].last().map_or(0, |region| region.end as usize);
            start..next.map_or(text_length, |range| range.start)
        }
    }
}

/// Whether the "@" at `offset` is part of an address, unlike those of "@name" and "P@10".
fn is_email_address(text: &str, offset: usize) -> bool {
    let is_domain_byte = |byte: &&u8| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'.');
    let domain = text.as_bytes()[offset + 1..].iter().take_while(is_domain_byte);
    text[..offset].ends_with(|previous: char| !previous.is_whitespace())
        && domain.skip_while(|&&byte| byte != b'.').nth(2).is_some()
}

fn is_statement(counts: &WordCounts) -> bool {
    counts.content <= MAX_CONTENT_WORDS.min(1 + counts.total / 8)
        && counts.content <= counts.formula
}

fn is_fragment(counts: &WordCounts) -> bool {
    !counts.has_verb
        && counts.total <= MAX_FRAGMENT_WORDS
        && counts.content <= MAX_CONTENT_WORDS.min(counts.total / 8)
        && 2 * counts.function <= counts.total
}

/// Extends `range`, within `bounds`, over the adjoining sentences that continue its block.
fn extend_range(text: &str, mut range: Range<usize>, bounds: Range<usize>) -> Range<usize> {
    let continues_block = |sentence: Range<usize>, fragment_count: &mut usize| {
        let counts = WordCounts::count_words(&text[sentence], usize::MAX);
        if counts.formula >= 3
            && 12 * counts.content <= counts.total
            && 5 * counts.formula >= 2 * counts.total
        {
            return true;
        }
        *fragment_count += 1;
        *fragment_count <= MAX_ADJOINING_FRAGMENTS
            && counts.total <= MAX_ADJOINING_WORDS
            && counts.content == 0
            && is_fragment(&counts)
    };
    let mut fragment_count = 0;
    while range.start > bounds.start {
        let start = find_start(text, bounds.start, text.floor_char_boundary(range.start - 1));
        if !continues_block(start..range.start, &mut fragment_count) {
            break;
        }
        range.start = start;
    }
    fragment_count = 0;
    while range.end < bounds.end {
        let end = find_end(text, range.end, bounds.end);
        if !continues_block(range.end..end, &mut fragment_count) {
            break;
        }
        range.end = end;
    }
    range
}
