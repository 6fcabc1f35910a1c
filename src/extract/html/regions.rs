//! The region that an element's tag, ARIA role, `epub:type` or class declares.

use super::tags::HEADINGS;
use super::tree::Node;
use crate::analysis::RegionKind;

/// A table without header cells is a page layout if a cell has more bytes than this.
const MAX_DATA_CELL_BYTES: usize = 300;

/// ARIA and EPUB use the same terms, except for the prefix `doc-`.
fn get_roles(element: Node<'_>) -> impl Iterator<Item = &str> {
    let roles = element.get_tokens("role").chain(element.get_tokens("epub:type"));
    roles.map(|role| role.strip_prefix("doc-").unwrap_or(role))
}

pub fn get_region_kind(element: Node<'_>) -> Option<RegionKind> {
    let tag = element.get_name();
    if matches!(tag, "html" | "a") {
        return None;
    }
    let from_role = get_roles(element).find_map(|role| match role {
        "footnote" | "footnotes" | "endnote" | "endnotes" | "rearnote" | "rearnotes" => {
            Some(RegionKind::Footnote)
        }
        "bibliography" | "biblioentry" => Some(RegionKind::Bibliography),
        "pageheader" | "pagefooter" => Some(RegionKind::HeaderFooter),
        "heading" => Some(RegionKind::Heading),
        "table" | "caption" => Some(RegionKind::Table),
        _ => None,
    });
    // The class names of Pandoc, LaTeXML, Sphinx, MediaWiki, Word and LibreOffice.
    let from_class = || {
        element.get_tokens("class").find_map(|class| match class {
            "footnote"
            | "footnotes"
            | "endnote"
            | "endnotes"
            | "footnote-definition"
            | "sidenote"
            | "marginnote"
            | "ltx_note"
            | "MsoFootnoteText"
            | "MsoEndnoteText"
            | "sdfootnote"
            | "sdendnote" => Some(RegionKind::Footnote),
            "bibliography" | "references" | "ref-list" | "csl-bib-body" | "csl-entry"
            | "ltx_bibliography" | "thebibliography" | "MsoBibliography" => {
                Some(RegionKind::Bibliography)
            }
            _ => None,
        })
    };
    from_role.or_else(from_class).or_else(|| match tag {
        "blockquote" => Some(RegionKind::BlockQuote),
        "caption" | "figcaption" => Some(RegionKind::Table),
        "table" => is_data_table(element).then_some(RegionKind::Table),
        _ => HEADINGS.contains(&tag).then_some(RegionKind::Heading),
    })
}

/// Whether `element` is a note number or a page number, which would split a sentence.
pub fn is_marker(element: Node<'_>) -> bool {
    let is_marker_role = |role| matches!(role, "noteref" | "backlink" | "pagebreak");
    let is_marker_class = |class| {
        matches!(class, "footnote-ref" | "footnote-reference" | "footnote-back" | "ltx_note_mark")
            || matches!(class, "footnote-definition-label" | "MsoFootnoteReference" | "pagenum")
            || matches!(class, "sdfootnoteanc" | "sdfootnotesym")
    };
    (get_roles(element).any(is_marker_role) || element.get_tokens("class").any(is_marker_class))
        && element.is_short_label()
        && !element.get_descendants().any(|node| is_word(node.get_text()))
}

/// Whether `text` has letters and is not an Arabic or Roman numeral.
fn is_word(text: &str) -> bool {
    !text.contains(char::is_numeric)
        && text.contains(|character: char| character.is_alphabetic() && !"ivxl".contains(character))
}

/// Stops at the first nested table, so that all tables together take linear time.
fn is_data_table(table: Node<'_>) -> bool {
    if get_roles(table).any(|role| matches!(role, "presentation" | "none")) {
        return false;
    }
    let (mut has_header, mut row_count, mut cell_count) = (false, 0, 0);
    let (mut cell_bytes, mut max_cell_bytes) = (0, 0);
    for node in table.get_descendants() {
        match node.get_name() {
            "table" | "h1" | "h2" | "h3" => return false,
            "th" | "thead" | "caption" => has_header = true,
            "tr" => row_count += 1,
            "td" => (cell_count, cell_bytes) = (cell_count + 1, 0),
            _ => cell_bytes += node.get_text().trim_ascii().len(),
        }
        max_cell_bytes = max_cell_bytes.max(cell_bytes);
    }
    has_header || row_count > 1 && cell_count > row_count && max_cell_bytes <= MAX_DATA_CELL_BYTES
}
