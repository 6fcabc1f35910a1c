//! The result of text extraction.

use std::collections::BTreeMap;

use super::access::ReadAccess;
use crate::analysis::Region;

/// The extracted text of a document, with its structure and metadata.
///
/// # Extracted content
///
/// | Format | Content |
/// |---|---|
/// | Plain text | The file unchanged, including CR LF. A file with an unknown extension is plain text, unless it is binary or starts as HTML. |
/// | PDF | Pages, form fields, text boxes, stamps and portfolios |
/// | Word, RTF, OpenDocument | Body, tables, text boxes, notes, headers and footers; WordArt in Word and RTF; SmartArt, chart labels and embedded documents in DOCX; embedded charts and sheets in ODT |
/// | PowerPoint | One page per slide: title, shapes, tables, SmartArt, chart labels, then speaker notes |
/// | HTML | The text that a browser renders without scripts, including `noscript`, SVG text and CDATA |
/// | EPUB | The HTML and SVG pages of the spine, in order |
/// | LaTeX | The typeset text with the file's macros expanded, without comments, citation keys or labels |
/// | Markdown | The rendered text, with GitHub and Pandoc extensions; the title and abstract of front matter |
/// | XML | TEI and JATS without their metadata, and with TEI's corrected readings; otherwise all character data |
/// | Jupyter notebook | Cells and text outputs, without images and tracebacks |
///
/// In **word processor files**, the order is page headers, the body with each text box after its
/// anchor paragraph, notes, and page footers. Each distinct header or footer appears once. Deleted
/// tracked changes, comments, field instructions and automatic numbering are omitted. In
/// **markup**, a note inside a sentence moves to the end of the text. In LaTeX and XML, a figure
/// inside a paragraph moves after the paragraph.
///
/// **PDF** text is extracted in drawing order, except that interleaved columns and right-to-left
/// lines are reordered. Ligatures are decomposed, hyphenated words are joined, and text that is
/// drawn twice is extracted once. Form fields, text boxes and stamps follow the text of their page.
/// Pages are numbered from the start of the file. Restrictions on printing and copying are ignored.
/// A portfolio is one document: its cover, then its files, which are read with default options and
/// count as at least one page each. It is unreadable if all its files are.
///
/// **Record files** are streamed, and each record is a document whose other non-null fields are
/// metadata. A malformed record is reported by its number, and the others are read.
///
/// | Format | Details |
/// |---|---|
/// | JSON | An array of objects, one object, or one on each line. An array element that is not an object ends the file with an error |
/// | CSV, TSV | The delimiter is a comma, semicolon, tab or `\|`. Title rows above the header and blank rows are skipped. The id and text columns match in any letter case. A TSV file may be quoted or not; its first MiB decides |
/// | Parquet | Nested and binary columns are not read |
///
/// An **e-mail message** is one document without page numbers: its body, preferring HTML, then its
/// attachments, including ZIP members. Signatures, contact cards, invitations and inline images are
/// skipped.
///
/// | Unreadable attachment | Result |
/// |---|---|
/// | An image | A warning, unless the message has no text |
/// | Another unsupported format, or a table without a text column | A warning if another attachment was read; otherwise the message is unreadable |
/// | Damaged, encrypted, scanned or garbled | The message is unreadable. [`exclude_globs`](crate::ReadOptions::exclude_globs) can skip the attachment. |
///
/// # Unread parts
///
/// Each of these parts produces a [warning](Self::warnings), and the rest of the document is
/// checked.
///
/// | Format | Part |
/// |---|---|
/// | PDF | A page that is an image, with at most a heading or a short caption; the damaged part of a page; a dynamic XFA form; an unreadable file of a portfolio |
/// | Office, RTF | An image of about a page, or each of 4 square inches in a document that is mostly images; a slide that is mostly an image; an embedded object, except a formula; a damaged slide, notes part or embedded document; a subdocument in another file; RTF text in Mac Arabic, Hebrew or Thai, or Johab |
/// | HTML, EPUB | The `srcdoc` of an `iframe`; an EPUB page that is missing or has only images |
/// | LaTeX, XML | Included files; external entities |
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Document {
    /// The id, which identifies it in an index and in results.
    pub id: String,
    /// The path that it was read from, for messages. It is never stored.
    pub origin: String,
    /// The text that all offsets refer to.
    pub text: String,
    /// The byte position in `text` at which each page starts. Empty if the format has no pages.
    pub pages: Vec<u32>,
    /// The parts of `text` that are not body text, as far as the file's markup or layout shows.
    pub regions: Vec<Region>,
    /// Fields such as the author, from a record, an e-mail header or the read options.
    pub metadata: BTreeMap<String, String>,
    /// Text that is invisible in the file, and that `text` omits.
    pub hidden: Vec<HiddenText>,
    /// Problems with the file, such as parts that could not be read.
    pub warnings: Vec<String>,
    /// Who can read its file. A new index or report is no more readable.
    pub access: ReadAccess,
}

impl Document {
    /// Creates a plain text document.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let id = id.into();
        Self { origin: id.clone(), id, text: text.into(), ..Self::default() }
    }
}

/// Text that is invisible in its file. It is omitted from the document's text, so that it neither
/// interrupts a match nor lowers the similarity, and reports flag it.
///
/// | Format | Hidden text |
/// |---|---|
/// | Word, OpenDocument, RTF | Marked hidden, directly or by a style; in the colour of its background; under 2.5 pt; in DOCX, a note that nothing refers to |
/// | PowerPoint | In a hidden shape; under 2.5 pt |
/// | HTML, EPUB, HTML in Markdown | By the CSS cascade: `hidden`, `display: none`, `visibility: hidden`, no opacity, clipped away, far off the screen; transparent or in the colour of its background; under 2.5 pt |
/// | LaTeX | `\phantom`; `white` text with no background |
/// | PDF | Drawn invisibly or in a layer that is switched off, except on a scan; white with nothing behind it; under 2.5 pt; outside the page or its crop box; clipped away; covered by an opaque convex shape |
///
/// White text of normal size is replaced by a space. In a PDF, up to 300 invisible characters per
/// page in figures, in tables or outside the crop box are omitted without a flag, because labels
/// and printer's marks are common there.
///
/// Text whose visibility is uncertain is kept:
///
/// | Format | Kept |
/// |---|---|
/// | Office | White text in a text box, on an image, on a slide, or in a table of a `.doc` file |
/// | HTML, EPUB | Text that may show at some screen width, in print, on hover, after an animation, over an image, or through `var()` or `calc()`. The linked style sheets of an HTML file are not read, and are assumed to override earlier rules |
/// | PDF | Text under an image or a translucent shape, or in a layer that depends on zoom, printing or other layers |
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct HiddenText {
    /// The byte position in the document's text at which it was omitted.
    pub position: u32,
    /// The hidden text.
    pub text: String,
}
