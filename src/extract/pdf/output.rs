//! Writes classified lines to a `Document`.

use super::page_text::{PageText, TextLine};
use super::spelling::is_unspaced;
use crate::extract::document::Document;
use crate::extract::style::Visibility;
use crate::extract::writer::{Gap, Writer};

pub fn write_pages(pages: &[PageText]) -> Document {
    let (mut writer, mut page_starts) = (Writer::default(), Vec::with_capacity(pages.len()));
    let mut ends_in_hyphen = false;
    for page in pages {
        writer.gap(if ends_in_hyphen { Gap::Line } else { Gap::Paragraph });
        page_starts.push(writer.close_gap(false));
        write_text("", &page.leading_hidden, &mut writer);
        write_lines(&page.lines, &mut writer);
        ends_in_hyphen = page.lines.last().is_some_and(|it| strip_hyphen(&it.text).is_some());
    }
    Document { pages: page_starts, ..writer.finish() }
}

fn write_lines(lines: &[TextLine], writer: &mut Writer) {
    for (index, line) in lines.iter().enumerate() {
        writer.set_region(line.region_kind);
        let stem = strip_hyphen(&line.text);
        let next = lines.get(index + 1);
        // Across another region the hyphen and one line break stay, for the tokenizer to join.
        let is_joined = next.is_some_and(|next| {
            next.region_kind == line.region_kind
                && !next.is_beside(line)
                && next.text.starts_with(char::is_lowercase)
        });
        if let Some(stem) = stem.filter(|_| is_joined) {
            write_text(stem, &line.hidden, writer);
            continue;
        }
        write_text(&line.text, &line.hidden, writer);
        if let Some(next) = next {
            let gap = choose_gap(lines[..index].last(), line, next);
            writer.gap(if stem.is_some() { gap.min(Gap::Line) } else { gap });
        }
    }
}

fn write_text(text: &str, hidden: &[(usize, String)], writer: &mut Writer) {
    let mut start = 0;
    for (offset, hidden_text) in hidden {
        let end = text.len().min(*offset);
        writer.write(&text[start..end], Visibility::Shown);
        writer.write(hidden_text, Visibility::Collapsed);
        start = end;
    }
    writer.write(&text[start..], Visibility::Shown);
}

/// `text` without its final hyphen, if that follows a letter.
fn strip_hyphen(text: &str) -> Option<&str> {
    let stem = text.strip_suffix(['-', '\u{2010}', '\u{AD}'])?;
    stem.ends_with(char::is_alphabetic).then_some(stem)
}

/// A paragraph ends where the line spacing increases.
fn choose_gap(previous: Option<&TextLine>, line: &TextLine, next: &TextLine) -> Gap {
    let spacing = next.y - line.y;
    let previous_spacing = previous.map(|it| line.y - it.y).filter(|&it| it > line.size / 2.0);
    let is_ideograph = |line: &TextLine| line.glyph_count == 1 && is_unspaced(&line.text);
    if is_ideograph(line) && is_ideograph(next) && (next.left - line.left).abs() < line.size / 2.0 {
        // Vertical writing in a horizontal font.
        Gap::None
    } else if next.is_beside(line) {
        Gap::Space
    } else if spacing > 3.0 * line.size || previous_spacing.is_some_and(|it| spacing > 1.25 * it) {
        Gap::Paragraph
    } else {
        Gap::Line
    }
}
