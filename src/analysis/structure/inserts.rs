//! Footnotes, captions and tables that are inserted into running text.

use super::bibliography::is_heading;
use super::lines::{Line, Lines, ends_sentence};
use super::simd::{count_matches, load_padded, match_range};
use crate::analysis::region::{Region, RegionKind};

/// The maximum extent of the inserts between the two halves of a sentence.
const MAX_INSERT_LINES: usize = 150;
const MAX_INSERT_BYTES: u32 = 4000;
/// A paragraph with more lines of prose is body text, unless it is a note or a caption.
const MAX_PROSE_LINES: usize = 2;
const MIN_PROSE_BYTES: usize = 30;
const MIN_TABLE_ROWS: usize = 3;
const CAPTION_LABELS: &[&str] = &[
    "Figure",
    "FIGURE",
    "Fig.",
    "FIG.",
    "Table",
    "TABLE",
    "Algorithm",
    "Listing",
    "Chart",
    "Abbildung",
    "Abb.",
    "Tabelle",
    "Tableau",
    "Figura",
    "Tabla",
    "Tabela",
    "Tabella",
    "Tabel",
    "Рисунок",
    "Рис.",
    "Таблица",
    "图",
    "圖",
    "図",
    "表",
    "그림",
    "표",
];

#[derive(Clone, Copy, PartialEq)]
enum Marker {
    /// "3 Text", "3. Text" or "[3] Text", which also start headings and list items.
    Ambiguous,
    /// "3Text", "³ Text" or "† Text".
    Certain,
}

/// Returns the footnotes that a reference list can span, and the inserts that yield to a list:
/// tables, and notes below a rule, which can be the entries of one.
pub fn find_inserts(lines: &Lines) -> (Vec<Region>, Vec<Region>) {
    let (mut footnotes, mut others) = (Vec::new(), Vec::new());
    // Lines before this index were searched for the rest of an interrupted sentence.
    let mut searched_to = 0;
    let mut index = 1;
    while let Some(skipped_count) = lines.items.get(index - 1..).and_then(find_candidate) {
        index += skipped_count;
        let line = lines.items[index];
        let is_block_start = line.starts_paragraph || line.starts_page;
        let content = lines.get_text(index);
        if line.first_byte.is_ascii_alphabetic() && !is_block_start && !is_caption(content) {
            index += 1;
            continue;
        }
        let marker = parse_marker(content);
        let mut found = find_notes_below_rule(lines, index);
        let is_below_rule = found.is_some();
        if found.is_none()
            && index >= searched_to
            && lines.is_unfinished(index - 1)
            && (is_block_start
                || marker.is_some()
                || is_caption(content)
                || is_bare_marker(content))
        {
            let (end, kind) = scan_interruption(lines, index);
            (searched_to, found) = (end, kind.map(|kind| (end, kind)));
        }
        if found.is_none() && marker == Some(Marker::Certain) {
            found = find_page_end(lines, index).map(|end| (end, RegionKind::Footnote));
        }
        if let Some((end, kind)) = found {
            let is_footnote = kind == RegionKind::Footnote && !is_below_rule;
            let regions = if is_footnote { &mut footnotes } else { &mut others };
            regions.push(lines.make_region(index, end - 1, kind));
        }
        index = found.map_or(index + 1, |(end, _)| end);
    }
    (footnotes, others)
}

/// Returns the index of the first of `lines` after which an insert can start.
fn find_candidate(lines: &[Line]) -> Option<usize> {
    /// The first byte of a marker or of a rule, including the sign that an integer can have.
    const MARKER: u8 = 1;
    const CAPTION: u8 = 2;
    const CLASSES: [u8; 256] = {
        let (mut classes, mut index) = ([0; 256], 0);
        while index < CAPTION_LABELS.len() {
            classes[CAPTION_LABELS[index].as_bytes()[0] as usize] = CAPTION;
            index += 1;
        }
        index = 0;
        while index < classes.len() {
            if matches!(index as u8, b'0'..=b'9' | b'*' | b'+' | b'[' | b'_' | b'-' | 0xc2 | 0xe2) {
                classes[index] = MARKER;
            }
            index += 1;
        }
        classes
    };
    // Operators without short circuit leave one branch, which is rarely taken.
    lines.array_windows().position(|[previous, line]| {
        let class = CLASSES[usize::from(line.first_byte)];
        let can_interrupt = line.starts_paragraph | line.starts_page | (class == CAPTION);
        (class == MARKER) | previous.is_unfinished & can_interrupt
    })
}

/// Whether `line` starts like "Figure 3: Text" or "Table 2. Text", unlike "Table 2 shows".
pub fn is_caption(line: &str) -> bool {
    /// The first two bytes of each label, which one vector comparison searches.
    const PREFIXES: [u16; CAPTION_LABELS.len().next_multiple_of(32)] = {
        let (mut prefixes, mut index) = ([u16::MAX; _], 0);
        while index < CAPTION_LABELS.len() {
            let label = CAPTION_LABELS[index].as_bytes();
            prefixes[index] = u16::from_le_bytes([label[0], label[1]]);
            index += 1;
        }
        prefixes
    };
    if !PREFIXES.contains(&u16::from_le_bytes(load_padded(line.as_bytes()))) {
        return false;
    }
    CAPTION_LABELS.iter().filter_map(|label| line.strip_prefix(label)).any(|rest| {
        let number = rest.trim_start();
        let title = number.trim_start_matches(|c: char| c.is_ascii_digit() || "IVX.".contains(c));
        number.starts_with(|c: char| c.is_ascii_digit() || "IVX".contains(c))
            && !title.starts_with([',', ')'])
            && !title.trim_start().starts_with(char::is_lowercase)
    })
}

fn is_bare_marker(line: &str) -> bool {
    matches!(line, "*" | "∗" | "†" | "‡") || line.len() <= 2 && line.parse::<u8>().is_ok()
}

fn parse_marker(line: &str) -> Option<Marker> {
    let is_symbol =
        |c: char| matches!(c, '*' | '∗' | '†' | '‡' | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹');
    let starts_note = |rest: &str| {
        let mut characters = rest.chars();
        rest.len() > 8
            && (rest.starts_with("http")
                || characters.next().is_some_and(|c| c.is_alphabetic() && !c.is_lowercase())
                    && characters.next().is_some_and(|c| !c.is_uppercase() && c != '-'))
    };
    if line.starts_with(is_symbol) {
        let rest = line.trim_start_matches(is_symbol);
        // "* Text" is a list item, and "*Text*" is emphasis.
        let is_markup = line.starts_with('*') && (rest.starts_with(' ') || rest.contains('*'));
        let marker = if is_markup { Marker::Ambiguous } else { Marker::Certain };
        return starts_note(rest.trim_start()).then_some(marker);
    }
    let number = line.strip_prefix('[').unwrap_or(line);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    if !(1..=3).contains(&(number.len() - rest.len())) {
        return None;
    }
    if starts_note(rest) && rest.starts_with(|c: char| c.is_uppercase() || c == 'h') {
        return Some(Marker::Certain);
    }
    starts_note(rest.trim_start_matches(['.', ']', ')']).trim_start()).then_some(Marker::Ambiguous)
}

/// Returns the end of the notes that follow the horizontal rule in line `index`.
fn find_notes_below_rule(lines: &Lines, index: usize) -> Option<(usize, RegionKind)> {
    let rule = lines.get_text(index);
    let is_rule = rule.len() >= 5 && rule.chars().all(|c| matches!(c, '_' | '-' | '—' | '─'));
    if !is_rule || index + 1 == lines.items.len() {
        return None;
    }
    // Dashes directly below a short line underline a heading.
    let is_underline = !lines.items[index].starts_paragraph
        && lines.items[index - 1].get_length() <= rule.len() + 2;
    if is_underline || is_heading(lines.get_text(index - 1)) {
        return None;
    }
    parse_marker(lines.get_text(index + 1))?;
    let is_end = |&other: &usize| {
        let line = lines.items[other];
        line.starts_page
            || line.starts_paragraph && parse_marker(lines.get_text(other)).is_none()
            || lines.is_continuation(other) && ends_sentence(lines.get_text(other - 1))
    };
    let end = (index + 2..lines.items.len()).find(is_end).unwrap_or(lines.items.len());
    Some((end, RegionKind::Footnote))
}

/// Returns the start of the next page, if only notes lie between line `index` and it.
fn find_page_end(lines: &Lines, index: usize) -> Option<usize> {
    const MAX_NOTE_LINES: usize = 15;
    let is_boundary = |&other: &usize| {
        let line = lines.items[other];
        line.starts_page || line.starts_paragraph && parse_marker(lines.get_text(other)).is_none()
    };
    let end = (index + 1..lines.items.len()).take(MAX_NOTE_LINES).find(is_boundary)?;
    lines.items[end].starts_page.then_some(end)
}

/// Scans from line `first`, which follows an unfinished sentence, to the rest of that sentence.
/// Returns the line index at which the scan stopped and, if the sentence resumes there, the kind
/// of the text between.
fn scan_interruption(lines: &Lines, first: usize) -> (usize, Option<RegionKind>) {
    let mut kind = None;
    let (mut row_count, mut prose_line_count, mut paragraph_start) = (0, 0, first);
    let mut is_labelled = false;
    for index in (first..lines.items.len()).take(MAX_INSERT_LINES) {
        let (line, content) = (lines.items[index], lines.get_text(index));
        let starts_block = index == first || line.starts_paragraph || line.starts_page;
        let is_prose = is_prose_line(content);
        if is_prose && lines.is_continuation(index) {
            let previous = lines.get_text(index - 1);
            let follows_sentence = ends_sentence(previous)
                && content.starts_with(char::is_lowercase)
                && ![" al.", "e.g.", "i.e.", "vs."].iter().any(|end| previous.ends_with(end));
            let follows_row = row_count >= MIN_TABLE_ROWS && is_table_row(previous);
            if starts_block || follows_sentence || follows_row {
                let table = (row_count >= MIN_TABLE_ROWS).then_some(RegionKind::Table);
                return (index, kind.or(table));
            }
        }
        if starts_block {
            (is_labelled, paragraph_start) = (false, index);
        }
        // An ambiguous marker needs more evidence: a bare number after which the page ends soon.
        let is_note = match parse_marker(content) {
            Some(Marker::Certain) => true,
            Some(Marker::Ambiguous) => {
                index == paragraph_start
                    && !content.starts_with('[')
                    && !content.split(' ').next().is_some_and(|word| word.ends_with(['.', ')']))
                    && (is_prose || ends_sentence(content))
                    && (kind.is_some() || find_page_end(lines, index).is_some())
            }
            // pdftotext puts a raised marker on a line of its own.
            None => {
                content.len() >= MIN_PROSE_BYTES
                    && content.starts_with(char::is_uppercase)
                    && is_bare_marker(lines.get_text(index - 1))
            }
        };
        if is_note || is_caption(content) {
            is_labelled = true;
            kind.get_or_insert(if is_note { RegionKind::Footnote } else { RegionKind::Table });
        } else if is_table_row(content) {
            row_count += 1;
        } else if is_prose && !is_labelled {
            prose_line_count += content.len().div_ceil(120);
        }
        // A publisher's notice can follow the notes of a first page.
        let max_prose_lines = MAX_PROSE_LINES + if kind.is_some() { 2 } else { 0 };
        if prose_line_count > max_prose_lines
            || line.end - lines.items[first].start > MAX_INSERT_BYTES
        {
            return (index, None);
        }
    }
    (lines.items.len().min(first + MAX_INSERT_LINES), None)
}

/// Whether `line` is long and mostly consists of lowercase or uncased letters.
fn is_prose_line(line: &str) -> bool {
    let is_letter = |bytes| match_range(bytes, b'a', b'z') | bytes;
    line.len() >= MIN_PROSE_BYTES
        && 10 * count_matches(line.as_bytes(), is_letter) >= 6 * line.len()
}

fn is_table_row(line: &str) -> bool {
    let count_numbers = || {
        let is_number = |cell: &&str| cell.starts_with(|c: char| c.is_ascii_digit());
        line.split_ascii_whitespace().filter(is_number).count()
    };
    let is_half_of_cells =
        |count: usize| count >= 2 && line.split_ascii_whitespace().nth(2 * count).is_none();
    // The number of digits is a cheap upper bound on the number of numbers.
    let digit_count = count_matches(line.as_bytes(), |bytes| match_range(bytes, b'0', b'9'));
    memchr::memchr2_iter(b'|', b'\t', line.as_bytes()).nth(1).is_some()
        || is_half_of_cells(digit_count) && is_half_of_cells(count_numbers())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_each_line_that_can_start_insert() {
        let get_candidate = |text: &str| find_candidate(&Lines::split(text, &[]).items);
        let markers = "* ∗ † ‡ ¹ ² ³ ⁰ ⁹ 0 9 [1] _____ ----- ————— ─────";
        for marker in markers.split(' ') {
            assert_eq!(get_candidate(&format!("One.\nTwo.\n{marker}")), Some(1), "{marker}");
        }
        for label in CAPTION_LABELS {
            let caption = format!("{label} 1: Tolls");
            assert!(is_caption(&caption), "{caption}");
            assert_eq!(get_candidate(&format!("a sentence that stops at the\n{caption}")), Some(0));
        }
        assert_eq!(get_candidate("a sentence that stops at the\nend.\n\nAnother one."), None);
    }
}
