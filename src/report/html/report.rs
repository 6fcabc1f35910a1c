//! The data of `report.html`, the page of one document.

use askama::Template;

use super::document::{self, Node, NumberedPassage};
use super::notes::{self, NoteGroup};
use super::plot::{self, SourcePlot};
use super::record::{RecordSection, remove_path};
use super::review::{ReviewSection, remove_dismissals};
use super::sides::{self, Part};
use crate::report::anonymous::Anonymizer;
use crate::report::escape::printable;
use crate::report::excerpt::{CharText, Piece};
use crate::report::{Passage, Report, Status, group_wording, hash_text, wording};

/// The first lines of `page.html`.
const SIGNATURE: &str = "<!doctype html>\n<!-- plagindex report -->\n";

/// A passage of at most this many characters is printed on one page.
const MAX_UNBROKEN_CHARS: u32 = 1000;

/// The approximate width of the passage map.
const MAP_PIXELS: f64 = 700.0;
/// The number of one-pixel marks that the passage map draws at full opacity.
const MAX_OPAQUE_MARKS: f64 = 100.0;

/// Renders the report of one document as a self-contained web page.
///
/// It can be given to the document's author: it has no local path, and of the sources it has only
/// ids, titles, dates and matching excerpts. With `anonymous_sources` it has no text that is not in
/// the document.
///
/// A source excerpt omits the middle of any run of more than 400 characters without a shared word,
/// and its own middle beyond 12,000 characters plus twice the passage's length. Each omission
/// states its word count. All hidden text is listed, and the first 2,000 each of look-alike letters
/// and invisible characters.
///
/// The URL fragment `#d31` selects passage 31 in the text, and `#p31` opens its side-by-side view.
/// In print, `S2 P31` marks passage 31 of source 2. Chromium prints the document's id on each page;
/// Firefox needs "Print headers and footers" for that.
pub fn html(report: &Report, anonymous_sources: bool) -> String {
    let anonymized = anonymous_sources.then(|| Anonymizer::default().anonymize_report(report));
    render_page(anonymized.as_ref().unwrap_or(report), anonymous_sources)
}

/// `is_anonymous` says whether `report` is anonymized.
pub(super) fn render_page(report: &Report, is_anonymous: bool) -> String {
    let sha256 = hash_text(&report.text);
    let review = ReviewSection::new(report, &sha256, is_anonymous);
    ReportPage::new(&remove_dismissals(report), is_anonymous, sha256, review).to_string()
}

pub(in crate::report) fn has_signature(prefix: &str) -> bool {
    prefix.starts_with(SIGNATURE)
}

#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct ReportPage<'a> {
    report: &'a Report,
    /// Whether `report` is anonymized.
    is_anonymous: bool,
    text: CharText<'a>,
    /// All passages, in document order.
    passages: Vec<NumberedPassage<'a>>,
    exclusion_groups: Vec<NoteGroup>,
    flag_groups: Vec<NoteGroup>,
    /// Of the document's text.
    sha256: String,
    review: Option<ReviewSection>,
    record: RecordSection,
}

impl<'a> ReportPage<'a> {
    const KIND: &'static str = "Similarity report";

    fn new(
        report: &'a Report,
        is_anonymous: bool,
        sha256: String,
        review: Option<ReviewSection>,
    ) -> Self {
        let (text, passages) = (CharText::new(&report.text), document::number_passages(report));
        let exclusion_groups = notes::group_exclusions(report, &text, &passages);
        let flag_groups = notes::group_flags(report, &text);
        let record = RecordSection::new(report);
        Self {
            report,
            is_anonymous,
            text,
            passages,
            exclusion_groups,
            flag_groups,
            sha256,
            review,
            record,
        }
    }

    fn has_text(&self) -> bool {
        self.report.status != Status::Unreadable && !self.report.text.is_empty()
    }

    fn count_exclusions(&self) -> usize {
        self.exclusion_groups.iter().map(|group| group.item_count).sum()
    }

    fn get_document_share(&self, char_count: u32) -> f64 {
        f64::from(char_count) / f64::from(self.report.length.max(1))
    }

    /// A mark is at least one pixel wide, so many short passages would fill the map at opacity 1.
    fn get_mark_opacity(&self, passage: &Passage) -> f64 {
        let min_opacity = MAX_OPAQUE_MARKS / self.passages.len() as f64;
        (self.get_document_share(passage.length) * MAP_PIXELS).max(min_opacity).min(1.0)
    }

    /// The passages of each source, with the source's number.
    fn group_passages(&self) -> Vec<(usize, Vec<&NumberedPassage<'a>>)> {
        wording::grouped(&self.passages, |numbered| numbered.source_number)
    }

    /// The document's id as the content of a CSS string. Every character is escaped.
    fn format_page_header(&self) -> String {
        printable(&self.report.document).chars().map(|c| format!("\\{:x}", u32::from(c))).collect()
    }
}
