//! The structure of a document, as typed byte ranges of its text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The role of a part of a document. Text outside all regions is body text.
///
/// A sentence continues across a footnote, header, table or figure. Regions are detected from these
/// signals:
///
/// | Region | PDF | Word processors | HTML and other markup | Plain text |
/// |---|---|---|---|---|
/// | Heading | A short block in a large, bold or upper-case font | A heading or title style, or an outline level | `h1` to `h6`, `\section`, `head`, `title` | A short line with a section number, or in capitals |
/// | Header or footer | A row in the top or bottom fifth that recurs or has the page number; line numbers | Page headers and footers; slide footers | `doc-pageheader`, `doc-pagefooter`, `fw` | Short lines that repeat at page boundaries, or have a number that counts up |
/// | Footnote | Smaller text at the foot of a column | Footnotes, endnotes, speaker notes | ARIA and EPUB roles, common class names, `\footnote`, `note`, `fn` | A note marker at the end of a page, below a rule or inside a sentence |
/// | Table or caption | Captions; text in figures, tables and algorithm boxes; rotated text | Tables, except layout tables; caption styles; diagrams and charts | Data tables, figures, captions | A caption or rows of numbers inside a sentence |
/// | Block quotation | An indented block of 2 to 40 lines that body text introduces | A quotation style that is indented or italic; an indented paragraph of 80 to 3,000 bytes | `blockquote`, `quote`, `quotation`, `disp-quote` | Prose that is indented beyond the body |
/// | Reference list | As in plain text | A bibliography style, or a reference manager's list | `doc-bibliography`, `thebibliography`, `listBibl`, `ref-list` | Its entries: authors, a year, a venue or pages |
///
/// The plain text signals apply to every format, and a reference list or header that markup
/// declares is validated against them. Prose therefore counts even under a "References" heading or
/// between entries. That heading is recognized in about 25 languages, and one entry is enough under
/// it. A scan with a text layer has only the regions that its text and margins indicate.
///
/// A short sentence that is formatted as the title of a complete entry is classified as one. A
/// reference list with neither a heading nor years is body text, as is a personal acknowledgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RegionKind {
    /// A title or a section heading.
    Heading,
    /// A running header, a running footer or a page number.
    HeaderFooter,
    /// A footnote or an endnote.
    Footnote,
    /// A table, the text of a figure, or a caption.
    Table,
    /// A quotation that is set off as a block.
    BlockQuote,
    /// Entries of a reference list, with their heading.
    Bibliography,
}

/// A byte range of a document's text that is not body text.
///
/// The regions of a document are sorted, non-empty and disjoint, and lie on character boundaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// The position of its first byte.
    pub start: u32,
    /// The position after its last byte.
    pub end: u32,
    /// Its role.
    pub kind: RegionKind,
}

impl Region {
    /// `start..end`, for slicing the text.
    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
