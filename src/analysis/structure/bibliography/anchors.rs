//! The prefilter: positions near which a reference list can lie.

use super::headings::{can_be_heading, is_heading};
use crate::analysis::region::Region;
use crate::analysis::structure::lines::Lines;

/// The maximum distance between the years of neighbouring entries, in bytes.
const MAX_YEAR_DISTANCE: usize = 700;
/// How far from a single year its page range can be.
const CONTEXT_BYTES: usize = 60;

/// Returns the sorted offsets of headings, of `marked` lists, and of years that are punctuated as
/// in an entry and lie near another such year or a page range.
pub fn find_anchors(lines: &Lines, marked: &[Region]) -> Vec<usize> {
    let bytes = lines.text.as_bytes();
    let years: Vec<usize> = memchr::memchr2_iter(b'1', b'2', bytes)
        .filter(|&offset| is_entry_year(bytes, offset))
        .collect();
    let is_supported = |&(index, &offset): &(usize, &usize)| {
        let context = &bytes[offset.saturating_sub(CONTEXT_BYTES)..];
        index > 0 && offset - years[index - 1] <= MAX_YEAR_DISTANCE
            || years.get(index + 1).is_some_and(|next| next - offset <= MAX_YEAR_DISTANCE)
            || context.array_windows().take(5 * CONTEXT_BYTES).any(|window| {
                matches!(window, [b'0'..=b'9', b'-', b'0'..=b'9'] | [b'0'..=b'9', 0xe2, 0x80])
            })
    };
    let mut anchors: Vec<usize> =
        years.iter().enumerate().filter(is_supported).map(|(_, &offset)| offset).collect();
    for (index, line) in lines.items.iter().enumerate() {
        if can_be_heading(&bytes[line.start as usize..line.end as usize])
            && is_heading(lines.get_text(index))
        {
            anchors.push(line.start as usize);
        }
    }
    anchors.extend(marked.iter().map(|region| region.start as usize));
    anchors.sort_unstable();
    anchors
}

pub fn is_year(digits: &[u8]) -> bool {
    matches!(digits, [b'1', b'4'..=b'9', ..] | [b'2', b'0' | b'5', ..])
        && digits.len() == 4
        && digits.iter().all(u8::is_ascii_digit)
}

/// Whether a year starts at `offset` with punctuation before it, unlike "in 1998", "May 3, 1998"
/// and "(Ng, 1998)".
fn is_entry_year(bytes: &[u8], offset: usize) -> bool {
    if !bytes.get(offset..offset + 4).is_some_and(is_year)
        || bytes.get(offset + 4).is_some_and(u8::is_ascii_digit)
    {
        return false;
    }
    let context = &bytes[offset.saturating_sub(CONTEXT_BYTES)..offset];
    let is_in_parentheses = bytes.get(offset + 4) == Some(&b')');
    match context.trim_ascii_end() {
        [.., b'('] => true,
        _ if is_in_parentheses => context.contains(&b':'),
        [.., b' ', b'0'..=b'9', b','] | [.., b' ', b'1'..=b'3', b'0'..=b'9', b','] => false,
        [.., b',' | b'.' | b';' | b':' | b')' | b'-' | 0x80..] => true,
        _ if bytes.get(offset + 4) == Some(&b' ') => false,
        // "Proc. ACL 2010", "Smith AB 2010" and "May 2010"
        before => before
            .rsplit(|byte| !byte.is_ascii_alphabetic())
            .next()
            .is_some_and(|word| word.len() >= 2 && word[0].is_ascii_uppercase() && word != b"In"),
    }
}
