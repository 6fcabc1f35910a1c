//! Running headers, running footers and page numbers.

use std::ops::Range;

use foldhash::HashMap;

use super::inserts::is_caption;
use super::lines::{Lines, ends_sentence};
use crate::analysis::region::{Region, RegionKind};

/// The maximum length of a header line, and of a marked region that occurs once, in bytes.
const MAX_LINE_BYTES: usize = 200;
/// The maximum length of a marked region that repeats.
const MAX_REPEATED_BYTES: usize = 1000;
/// The maximum length of a line that only its page number identifies.
const MAX_NUMBERED_BYTES: usize = 90;
/// How many lines at the top and at the bottom of a page are candidates.
const EDGE_LINE_COUNT: usize = 4;
/// The plausible distance between consecutive page numbers, in bytes.
const PAGE_BYTES: Range<u32> = 600..16_000;
const MIN_SEQUENCE_LENGTH: usize = 3;

/// Returns one region for each header or footer line. If `lines` has no page starts, they are
/// inferred from running page numbers and recorded in it.
pub fn find_headers(lines: &mut Lines) -> Vec<Region> {
    let has_pages = lines.items.iter().any(|line| line.starts_page);
    let mut indexes = if has_pages { Vec::new() } else { find_running_numbers(lines) };
    for &index in &indexes {
        lines.items[index].starts_page = true;
    }
    if has_pages || !indexes.is_empty() {
        indexes.extend(find_edge_lines(lines));
    }
    indexes.sort_unstable();
    indexes.dedup();
    // In a repetitive document, the repeated lines are the content.
    let byte_count: usize = indexes.iter().map(|&index| lines.items[index].get_length()).sum();
    if byte_count > lines.text.len() / 3 {
        return Vec::new();
    }
    indexes.iter().map(|&index| lines.make_region(index, index, RegionKind::HeaderFooter)).collect()
}

/// Keeps the `marked` regions that repeat or are short. Regions that occur once share a byte
/// budget, so that prose cannot be hidden in many short ones.
pub fn validate_marked(text: &str, mut marked: Vec<Region>) -> Vec<Region> {
    let counts = count_values(marked.iter().map(|region| hash_letters(&text[region.to_range()])));
    let mut budget = 2 * MAX_LINE_BYTES + text.len() / 20;
    marked.retain(|region| {
        let content = &text[region.to_range()];
        if counts[&hash_letters(content)] > 1 {
            return content.len() <= MAX_REPEATED_BYTES;
        }
        let is_kept = content.len() <= MAX_LINE_BYTES.min(budget);
        budget -= if is_kept { content.len() } else { 0 };
        is_kept
    });
    marked
}

fn count_values<T: std::hash::Hash + Eq>(values: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

/// Hashes the ASCII letters and non-ASCII bytes of `line`. Returns 0 if it has none.
fn hash_letters(line: &str) -> u64 {
    let letters = line.bytes().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    letters.fold(0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Parses the number at the start or end of `line`, as in "- 7 -", "Results 7" or "Page 7 of 9".
fn parse_page_number(line: &str) -> Option<i64> {
    let line = line.trim_matches(['-', '–', '—', '[', ']', '|', ' ']);
    let is_digit = |character: char| character.is_ascii_digit();
    if !line.starts_with(is_digit) && !line.ends_with(is_digit) {
        return None;
    }
    let parse = |word: &str| word.parse::<u16>().ok().map(i64::from);
    let mut words = line.rsplit([' ', '\t', '/']).filter(|word| !word.is_empty());
    let last = words.next().and_then(parse);
    let before_total = match words.next() {
        Some("of" | "von" | "de" | "sur" | "di" | "van" | "из") => words.next().and_then(parse),
        word => word.and_then(parse).filter(|_| line.contains('/')),
    };
    let first = || line.split([' ', '\t']).next().and_then(parse);
    let is_page = |number: &i64| !(1900..2100).contains(number);
    before_total.filter(|_| last.is_some()).or(last).filter(is_page).or_else(first)
}

fn has_letters(line: &str) -> bool {
    line.contains(char::is_alphabetic)
}

/// Returns the indexes of lines that are equal but for a number that counts up at regular
/// intervals.
fn find_running_numbers(lines: &Lines) -> Vec<usize> {
    // Keyed by the hash of the letters and the last number of the sequence.
    let mut open: HashMap<(u64, i64), Vec<usize>> = HashMap::default();
    let mut indexes = Vec::new();
    for (index, line) in lines.items.iter().enumerate() {
        let (first, last) = (line.first_byte, line.last_byte);
        let can_match = first.is_ascii_digit()
            || last.is_ascii_digit()
            || matches!(first, b'-' | b'[' | 0xe2) && line.get_length() < 16;
        if !can_match || line.get_length() > MAX_NUMBERED_BYTES {
            continue;
        }
        let content = lines.get_text(index);
        let Some(number) = parse_page_number(content) else { continue };
        let hash = hash_letters(content);
        let is_one_page_back = |sequence: &Vec<usize>, step: i64| {
            let distance = line.start - lines.items[sequence[sequence.len() - 1]].start;
            PAGE_BYTES.contains(&(distance / step as u32))
        };
        // Odd and even pages can have different headers.
        let step = (1..=2).find(|&step| {
            open.get(&(hash, number - step)).is_some_and(|found| is_one_page_back(found, step))
        });
        let is_adjacent = open.get(&(hash, number - 1)).is_some_and(|found| {
            line.start - lines.items[found[found.len() - 1]].start < PAGE_BYTES.start
        });
        let previous = step.filter(|_| !is_adjacent).and_then(|s| open.remove(&(hash, number - s)));
        let mut sequence = previous.unwrap_or_default();
        sequence.push(index);
        let replaced = open.insert((hash, number), sequence);
        indexes.extend(replaced.filter(|found| is_pagination(lines, found)).unwrap_or_default());
    }
    indexes.extend(open.into_values().filter(|found| is_pagination(lines, found)).flatten());
    indexes
}

/// Distinguishes page numbers from numbered chapters, stanzas and questions, which are less
/// regular and never interrupt a sentence.
fn is_pagination(lines: &Lines, sequence: &[usize]) -> bool {
    if sequence.len() < MIN_SEQUENCE_LENGTH {
        return false;
    }
    let get_start = |index: usize| lines.items[index].start;
    let mut gaps: Vec<u32> =
        sequence.array_windows().map(|&[left, right]| get_start(right) - get_start(left)).collect();
    gaps.sort_unstable();
    let median = gaps[gaps.len() / 2];
    let regular_count = gaps.iter().filter(|gap| gap.abs_diff(median) <= median / 3).count();
    let interrupts_sentence = |&index: &usize| {
        let mut following = index + 1..lines.items.len().min(index + EDGE_LINE_COUNT);
        let mut preceding = index.saturating_sub(2)..index;
        index > 0
            && !ends_sentence(lines.get_text(index - 1))
            && preceding.any(|other| lines.is_unfinished(other))
            && following.any(|other| lines.is_continuation(other))
    };
    let first_line = lines.get_text(sequence[0]).to_lowercase();
    let names_page =
        ["page ", "seite ", "página ", "pagina ", "стр"].map(|w| first_line.contains(w));
    let is_set_off = |&index: &usize| lines.items[index].starts_paragraph;
    3 * regular_count >= 2 * gaps.len()
        && !is_caption(lines.get_text(sequence[0]))
        && (names_page.contains(&true)
            || sequence.iter().any(interrupts_sentence)
                && (!has_letters(&first_line)
                    || sequence.iter().all(is_set_off)
                    || !lines.is_continuation(sequence[0])))
}

/// Returns the indexes of lines at page edges that repeat there or carry the page number.
fn find_edge_lines(lines: &Lines) -> Vec<usize> {
    let mut edges = Vec::new();
    let mut page_start = 0;
    for page in lines.items.chunk_by(|_, next| !next.starts_page) {
        let range = page_start..page_start + page.len();
        let top_count = page.len().div_ceil(2).min(EDGE_LINE_COUNT);
        let bottom_count = (page.len() - top_count).min(EDGE_LINE_COUNT);
        page_start = range.end;
        edges.push(range.clone().take(top_count).collect::<Vec<_>>());
        edges.push(range.rev().take(bottom_count).collect());
    }
    let page_count = edges.len() / 2;
    let get_hash = |index: usize| {
        let line = lines.get_text(index);
        (line.len() <= MAX_LINE_BYTES).then(|| hash_letters(line)).filter(|_| has_letters(line))
    };
    // The difference between the printed number and the page index is constant in a document.
    let get_offset = |edge_index: usize, index: usize| {
        let line = Some(lines.get_text(index)).filter(|line| line.len() <= MAX_NUMBERED_BYTES)?;
        Some(parse_page_number(line)? - (edge_index / 2) as i64)
    };
    // Each value counts once for each edge.
    let (mut hashes, mut offsets) = (Vec::new(), Vec::new());
    for (edge_index, edge) in edges.iter().enumerate() {
        hashes.extend(edge.iter().filter_map(|&index| Some((edge_index, get_hash(index)?))));
        offsets.extend(edge.iter().filter_map(|&i| Some((edge_index, get_offset(edge_index, i)?))));
    }
    let edge_counts = count_values(count_values(hashes.into_iter()).into_keys().map(|key| key.1));
    let offset_counts = count_values(count_values(offsets.into_iter()).into_keys().map(|k| k.1));
    let min_count = if page_count <= 5 { 2 } else { 3 };
    let is_frequent = |hash: &u64| edge_counts.get(hash).is_some_and(|&count| count >= min_count);
    let counted_lines =
        if edge_counts.keys().any(is_frequent) { 0..lines.items.len() } else { 0..0 };
    let total_counts = count_values(counted_lines.filter_map(get_hash).filter(is_frequent));

    let is_header = |edge_index: usize, index: usize| {
        let line = lines.get_text(index);
        // A refrain or a log line also occurs inside pages; a title does so once.
        let repeats = get_hash(index).filter(is_frequent).is_some_and(|hash| {
            total_counts[&hash] <= edge_counts[&hash] + edge_counts[&hash] / 2 + 1
        });
        let offset_count = get_offset(edge_index, index).map_or(0, |offset| offset_counts[&offset]);
        let is_top = edge_index.is_multiple_of(2);
        let is_numbered = if has_letters(line) {
            is_top
                && index == edges[edge_index][0]
                && offset_count >= 3.max(page_count / 3)
                && !lines.is_continuation(index)
        } else {
            offset_count >= 2.max(page_count / 5) && line.len() < 16
        };
        is_numbered || repeats && line.len() >= 4
    };
    let select_headers = |(edge_index, edge): (usize, &Vec<usize>)| {
        let count = edge.iter().take_while(|&&index| is_header(edge_index, index)).count();
        edge[..count].to_vec()
    };
    edges.iter().enumerate().flat_map(select_headers).collect()
}
