//! Keeps users' text from acting as a terminal command, as markup or as a formula.

use std::borrow::Cow;
use std::fmt::{self, Display};

use askama::filters::Escaper;

/// Whether a character can command a terminal, break a line or reorder the text after it.
pub(super) fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes a name or message safe to print on one line of a terminal. Control characters, line
/// breaks and direction overrides are spelled out.
///
/// ```
/// assert_eq!(plagindex::report::printable("a\x1b[2J\n.txt"), r"a\u{1b}[2J\n.txt");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_disruptive) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_disruptive(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// Quotes text as a CSV cell that a spreadsheet shows as text. An apostrophe goes before what
/// would start a formula.
pub(super) fn format_csv_cell(text: &str) -> String {
    let is_formula = |rest: &str| rest.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let text = printable(text);
    let mut cell = String::with_capacity(text.len() + 3);
    cell.push_str(if is_formula(text.trim_start()) { "\"'" } else { "\"" });
    for (at, c) in text.char_indices() {
        cell.push(c);
        match c {
            '"' => cell.push('"'),
            // Where the list separator is a semicolon, a spreadsheet starts a cell here.
            ';' if is_formula(text[at + 1..].trim_start_matches('"')) => cell.push('\''),
            _ => {}
        }
    }
    cell.push('"');
    cell
}

/// Escapes text for an XML or HTML element, or for an attribute in double quotes. Unlike the
/// default escaper of the templates, it also replaces control characters.
#[derive(Clone, Copy)]
pub(super) struct MarkupEscaper;

impl Escaper for MarkupEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let mut written_bytes = 0;
        for (index, &byte) in text.as_bytes().iter().enumerate() {
            // Only a character that starts with one of these bytes can need a replacement.
            let (..0x20 | b'"' | b'&' | b'<' | b'>' | 0x7f | 0xc2 | 0xef) = byte else { continue };
            let Some(c) = text[index..].chars().next() else { break };
            let replacement = match c {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                '\t' | '\n' | '\r' => continue,
                '\x0b' | '\x0c' | '\u{85}' => "\n",
                // XML cannot represent these.
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => "\u{fffd}",
                _ => continue,
            };
            out.write_str(&text[written_bytes..index])?;
            out.write_str(replacement)?;
            written_bytes = index + c.len_utf8();
        }
        out.write_str(&text[written_bytes..])
    }
}

/// A document's id as XML text.
pub(super) fn name(id: &str) -> impl Display {
    fmt::from_fn(move |f| MarkupEscaper.write_escaped_str(f, &printable(id)))
}
