//! Assembles a document from the events of a word-processor parser.

use std::collections::HashSet;

use super::paragraph::ParagraphFormat;
use super::pictures::Pictures;
use super::structure::{Paragraph, find_regions, merge_regions};
use super::{Flow, Flows, Gap};
use crate::analysis::{Region, RegionKind};
use crate::extract::style::Visibility;
use crate::extract::{Cause, Document, ExtractionError};

pub const TWIPS_PER_INCH: f32 = 1440.0;
const MAX_WARNING_COUNT: usize = 20;

/// The paragraph that is being written to the body or to a text box.
#[derive(Default)]
struct OpenParagraph {
    /// The position of its first visible text.
    start: Option<u32>,
    is_bibliography: bool,
}

#[derive(Default)]
pub struct DocumentBuilder {
    flows: Flows,
    body_paragraph: OpenParagraph,
    text_box_paragraph: OpenParagraph,
    paragraphs: Vec<Paragraph>,
    row_count: u32,
    cell_count: u32,
    /// The open paragraph of a header or footer, and the completed ones.
    running_text: String,
    seen_running_texts: HashSet<String>,
    pictures: Pictures,
    write_count: usize,
    warnings: Vec<String>,
}

impl DocumentBuilder {
    pub fn write_text(&mut self, flow: Flow, text: &str, visibility: Visibility) {
        let is_shown = visibility == Visibility::Shown;
        let is_blank = text.trim_start().is_empty();
        self.write_count += usize::from(!is_blank);
        if matches!(flow, Flow::Header | Flow::Footer) {
            let placeholder = if visibility == Visibility::Blank { " " } else { "" };
            return self.running_text.push_str(if is_shown { text } else { placeholder });
        }
        let writer = self.flows.at(flow);
        writer.write(text, visibility);
        let start = writer.document.text.len().saturating_sub(text.len()) as u32;
        if is_shown
            && !is_blank
            && let Some(paragraph) = self.get_open_paragraph(flow)
        {
            paragraph.start.get_or_insert(start);
        }
    }

    pub fn write_gap(&mut self, flow: Flow, gap: Gap) {
        match flow {
            Flow::Header | Flow::Footer if self.running_text.ends_with(' ') => {}
            Flow::Header | Flow::Footer => self.running_text.push(' '),
            _ => self.flows.at(flow).gap(gap),
        }
    }

    fn get_open_paragraph(&mut self, flow: Flow) -> Option<&mut OpenParagraph> {
        match flow {
            Flow::Body => Some(&mut self.body_paragraph),
            Flow::TextBox => Some(&mut self.text_box_paragraph),
            Flow::Note | Flow::Header | Flow::Footer => None,
        }
    }

    /// Records that the open paragraph has text of a bibliography field.
    pub fn mark_bibliography(&mut self, flow: Flow) {
        if let Some(paragraph) = self.get_open_paragraph(flow) {
            paragraph.is_bibliography = true;
        }
    }

    pub fn end_paragraph(&mut self, flow: Flow, mut format: ParagraphFormat) {
        if matches!(flow, Flow::Header | Flow::Footer) {
            // Sections repeat their headers, and a page number alone is an automatic number.
            let text = std::mem::take(&mut self.running_text);
            let text = text.trim();
            if text.contains(char::is_alphabetic) && self.seen_running_texts.insert(text.into()) {
                self.flows.at(flow).write(text, Visibility::Shown);
            }
        }
        if let Some(OpenParagraph { start: Some(start), is_bibliography }) =
            self.get_open_paragraph(flow).map(std::mem::take)
        {
            if is_bibliography {
                format.style_kind = Some(RegionKind::Bibliography);
            }
            let document = &mut self.flows.at(flow).document;
            let end = (document.text.len() as u32).max(start);
            let (row_index, cell_index) = (self.row_count, self.cell_count);
            let paragraph = Paragraph { start, end, format, row_index, cell_index };
            if flow == Flow::Body {
                self.paragraphs.push(paragraph);
            } else if let Some(kind) = paragraph.get_intrinsic_kind() {
                document.regions.push(Region { start, end, kind });
            }
        }
        if flow == Flow::Body {
            // The text boxes move to the body, which invalidates positions in them.
            self.text_box_paragraph = OpenParagraph::default();
        }
        self.flows.end_paragraph(flow);
    }

    pub fn end_cell(&mut self, flow: Flow) {
        self.cell_count += u32::from(flow == Flow::Body);
    }

    pub fn end_row(&mut self, flow: Flow) {
        self.row_count += u32::from(flow == Flow::Body);
    }

    /// Writes one paragraph of a diagram, a chart or WordArt that is anchored in `flow`.
    pub fn write_figure_text(&mut self, flow: Flow, text: &str, visibility: Visibility) {
        let format = ParagraphFormat { style_kind: Some(RegionKind::Table), ..Default::default() };
        self.write_gap(flow.to_text_box(), Gap::Paragraph);
        self.write_text(flow.to_text_box(), text, visibility);
        self.end_paragraph(flow.to_text_box(), format);
    }

    /// Inserts an embedded document between two paragraphs.
    #[cfg(feature = "office")]
    pub fn insert_document(&mut self, flow: Flow, mut document: Document) {
        self.end_paragraph(flow, ParagraphFormat::default());
        self.write_count += 1;
        std::mem::take(&mut document.warnings).into_iter().for_each(|text| self.add_warning(text));
        document.text.truncate(document.text.trim_end().len());
        let length = document.text.len() as u32;
        document.hidden.iter_mut().for_each(|span| span.position = span.position.min(length));
        document.regions.retain_mut(|region| {
            region.end = region.end.min(length);
            region.start < region.end
        });
        match flow {
            Flow::Body | Flow::TextBox => self.flows.at(flow).append(document),
            Flow::Note | Flow::Header | Flow::Footer => {
                self.write_text(flow, &document.text, Visibility::Shown);
                self.end_paragraph(flow, ParagraphFormat::default());
            }
        }
    }

    /// Records a picture, with its displayed size in inches.
    pub fn add_picture(&mut self, flow: Flow, [width, height]: [f32; 2]) {
        self.write_count += 1;
        if !matches!(flow, Flow::Header | Flow::Footer) {
            self.pictures.add(width * height, self.flows.body.document.text.len());
        }
    }

    /// Warns of an OLE object of the class `program_id`, unless it is a formula.
    pub fn add_unread_object(&mut self, program_id: &str) {
        if !program_id.starts_with("Equation") {
            self.add_warning(format!("an embedded object of type {program_id:?} was not read"));
        }
    }

    pub fn add_warning(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNING_COUNT && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Increases with each text or picture. It shows whether one of several alternative
    /// representations had content.
    pub fn get_write_count(&self) -> usize {
        self.write_count
    }

    /// Fails if there is no text and a part was not read.
    pub fn finish(mut self) -> Result<Document, ExtractionError> {
        self.end_paragraph(Flow::Body, ParagraphFormat::default());
        let has_notes = !self.flows.notes.document.text.trim_start().is_empty();
        let body = &mut self.flows.body.document;
        if body.text.trim_start().is_empty() && body.hidden.is_empty() && !has_notes {
            if self.pictures.count > 0 {
                return Err(create_scanned_error());
            }
            if let Some(warning) = self.warnings.first() {
                return Err(ExtractionError::new(Cause::Unsupported, warning));
            }
        }
        body.regions.extend(find_regions(&self.paragraphs));
        self.warnings.extend(self.pictures.format_warning(&body.text));
        let mut document = Document { warnings: self.warnings, ..self.flows.finish() };
        merge_regions(&mut document.regions, &document.text);
        Ok(document)
    }
}

pub fn create_scanned_error() -> ExtractionError {
    ExtractionError::new(Cause::Scanned, "holds pictures and no text; run OCR on it")
}
