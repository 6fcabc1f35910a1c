//! Validates that the extracted text is the text that a reader sees.

use memchr::memmem;

use super::page_content::PageContent;
use super::state::TextRenderMode;
use crate::error::Cause;
use crate::extract::ExtractionError;

/// Text that was converted to outlines takes about ten curves a letter.
const MIN_OUTLINED_TEXT_CURVE_COUNT: usize = 2000;
const MIN_PICTURE_COVERAGE: f64 = 0.3;
/// A page with a large picture and no more text than a heading or a short caption is reported.
const MAX_HEADING_BYTES: usize = 200;
const MAX_STAMP_BYTES: usize = 20;

/// The parser repairs what it can, and would return part of a truncated file without an error.
pub fn check_complete(file: &[u8]) -> Result<(), ExtractionError> {
    match memmem::rfind(file, b"startxref").or_else(|| memmem::rfind(file, b"trailer")) {
        Some(trailer) if memmem::find(&file[trailer..], b"endobj").is_none() => Ok(()),
        _ => Err(ExtractionError::damaged("it does not end as a PDF file does")),
    }
}

/// Page numbers count from 1.
#[derive(Default)]
pub struct ExtractionStats {
    page_count: usize,
    text_page_count: usize,
    /// Pages that are a picture with no text inside the margins.
    scanned_page_count: usize,
    /// Those pages, and pages that are a picture with a heading.
    picture_pages: Vec<usize>,
    damaged_pages: Vec<usize>,
    /// Damaged pages that yielded no text.
    lost_page_count: usize,
    has_pictures: bool,
}

impl ExtractionStats {
    pub fn record_page(&mut self, page: &PageContent) {
        self.page_count += 1;
        let shown_glyphs = page.glyphs.iter().filter(|glyph| glyph.is_shown() && !glyph.is_space());
        let has_text = shown_glyphs.clone().next().is_some();
        let coverage = page.images.covered_share();
        let has_image = coverage > MIN_PICTURE_COVERAGE;
        let mut is_scanned = false;
        if (has_image || page.curve_count > MIN_OUTLINED_TEXT_CURVE_COUNT)
            && shown_glyphs.clone().all(|glyph| glyph.render_mode != TextRenderMode::Invisible)
        {
            // Libraries stamp the margins of their scans with real text.
            let body = page.media_box.inset(-0.1 * page.media_box.size().min_side());
            let body_glyphs = shown_glyphs.filter(|glyph| body.contains(glyph.center));
            let body_bytes: usize = body_glyphs.map(|glyph| glyph.text.len()).sum();
            is_scanned = body_bytes <= MAX_STAMP_BYTES;
            if body_bytes <= MAX_HEADING_BYTES {
                self.picture_pages.push(self.page_count);
            }
        }
        self.has_pictures |= coverage > 0.0 || page.curve_count > 0;
        self.scanned_page_count += usize::from(is_scanned);
        self.text_page_count += usize::from(has_text && !is_scanned);
        if page.is_damaged {
            self.damaged_pages.push(self.page_count);
            self.lost_page_count += usize::from(!has_text);
        }
    }

    /// Returns an error if `text` is unusable, and otherwise a warning for each missing part.
    pub fn validate(self, text: &str) -> Result<Vec<String>, ExtractionError> {
        let Self { page_count, text_page_count, scanned_page_count, .. } = self;
        if page_count == 0 {
            return Err(ExtractionError::damaged("no page can be read"));
        }
        let damage_warning = format_pages(&self.damaged_pages)
            .map(|pages| format!("{pages} of {page_count}: damaged content, text may be missing"));
        if let Some(warning) =
            damage_warning.as_ref().filter(|_| self.lost_page_count * 5 > page_count)
        {
            return Err(ExtractionError::damaged(warning));
        }
        // A typed cover does not make a scan readable, and plates do not make a thesis unreadable.
        let is_scan = scanned_page_count > 4 * text_page_count
            || text_page_count <= 2 && scanned_page_count > text_page_count;
        if is_scan || text_page_count == 0 && self.has_pictures {
            let reason = "its pages are pictures without a text layer; run OCR on it";
            return Err(ExtractionError::new(Cause::Scanned, reason));
        }
        let (mut character_count, mut letter_count, mut unknown_count) = (0_usize, 0, 0);
        // Leaders and rules consist of the skipped characters.
        for character in text.chars().filter(|c| !matches!(c, ' ' | '\n' | '.' | '_' | '-')) {
            character_count += 1;
            letter_count += usize::from(character.is_alphanumeric());
            unknown_count += usize::from(character == char::REPLACEMENT_CHARACTER);
        }
        if unknown_count * 10 > character_count || letter_count * 2 < character_count {
            let reason = "its fonts do not say which letters they draw; export it again or run OCR";
            return Err(ExtractionError::new(Cause::Garbled, reason));
        }
        let picture_warning = format_pages(&self.picture_pages).map(|pages| {
            format!("{pages} of {page_count}: mostly a picture, and text in a picture is not read")
        });
        let glyph_warning = (unknown_count * 100 > character_count)
            .then(|| format!("{unknown_count} glyphs stand for no known character"));
        Ok([damage_warning, picture_warning, glyph_warning].into_iter().flatten().collect())
    }
}

/// Formats ascending `page_numbers` as "page 3" or "pages 2-4, 7". `None` if there are none.
fn format_pages(page_numbers: &[usize]) -> Option<String> {
    let ranges: Vec<String> = page_numbers
        .chunk_by(|previous, next| previous + 1 == *next)
        .map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        })
        .collect();
    let noun = if page_numbers.len() == 1 { "page" } else { "pages" };
    (!ranges.is_empty()).then(|| format!("{noun} {}", ranges.join(", ")))
}
