//! One line of JSON for each document or passage group.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::escape::is_disruptive;

pub(super) fn recognise(head: &str) -> bool {
    let is_group = head.starts_with(r#"{"group":"#)
        && head.contains(r#","word_count":"#)
        && head.contains(r#","occurrences":[{"document":"#);
    is_group
        || head.starts_with(r#"{"document":"#)
            && head.contains(r#","similarity_without_exclusions":"#)
}

/// Writes a value as one line of JSON that is safe to show on a terminal.
pub fn write_json(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    write_value(out, value)?;
    out.write_all(b"\n")
}

pub(super) fn write_value(
    out: &mut (impl Write + ?Sized),
    value: &impl Serialize,
) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, TerminalSafe))?)
}

/// Also escapes the control characters and line separators that JSON allows in a string.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    #[inline]
    fn write_string_fragment<W>(&mut self, out: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        if fragment.is_ascii() {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| match is_disruptive(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => write!(out, "{c}"),
        })
    }
}
