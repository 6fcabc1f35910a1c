//! Where parsers put the text that they find.

pub mod builder;
pub mod paragraph;
mod pictures;
mod structure;

use super::style::Visibility;
use super::{Document, HiddenText};
use crate::analysis::{Region, RegionKind};

/// Stands before the notes, so that they are not taken for part of a list of references.
pub const NOTES_RULE: &str = "__________";

/// White space that is written only if text follows. Of several in a row, the widest stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// One sequence of paragraphs, and what was hidden in it.
#[derive(Default)]
pub struct Writer {
    document: Document,
    gap: Gap,
    /// Whether a gap has come since the last hidden text.
    hidden_gap: bool,
    region_kind: Option<RegionKind>,
    /// Whether the last region ends with the last text that was written.
    is_region_open: bool,
}

impl Writer {
    /// Assigns the text that follows to a region of `kind`, or with `None` to the body.
    pub fn set_region(&mut self, kind: Option<RegionKind>) {
        self.region_kind = kind;
    }

    fn extend_region(&mut self, start: u32) {
        let (end, regions) = (self.document.text.len() as u32, &mut self.document.regions);
        let was_open = std::mem::replace(&mut self.is_region_open, self.region_kind.is_some());
        match (self.region_kind, regions.last_mut()) {
            (None, _) => {}
            (Some(kind), Some(last)) if was_open && last.kind == kind => last.end = end,
            (Some(kind), _) => regions.push(Region { start, end, kind }),
        }
    }

    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
        self.hidden_gap |= gap != Gap::None;
    }

    pub fn write(&mut self, text: &str, visibility: Visibility) {
        if text.is_empty() {
            return;
        }
        if visibility == Visibility::Shown {
            let start = self.close_gap(text.starts_with(char::is_whitespace));
            self.document.text.push_str(text);
            self.extend_region(start);
            return;
        }
        if visibility == Visibility::Blank {
            self.gap = self.gap.max(Gap::Space);
        }
        let position = self.document.text.len() as u32;
        match self.document.hidden.last_mut() {
            Some(last) if last.position == position => {
                last.text.extend(self.hidden_gap.then_some(' '));
                last.text.push_str(text);
            }
            _ => self.document.hidden.push(HiddenText { position, text: text.to_owned() }),
        }
        self.hidden_gap = false;
    }

    /// Writes the pending gap, and returns the position of what comes next.
    pub fn close_gap(&mut self, space_follows: bool) -> u32 {
        let text = &mut self.document.text;
        text.push_str(match std::mem::take(&mut self.gap) {
            _ if text.is_empty() => "",
            Gap::None => "",
            Gap::Space if space_follows || text.ends_with(char::is_whitespace) => "",
            Gap::Space => " ",
            Gap::Line | Gap::Paragraph if text.ends_with("\n\n") => "",
            Gap::Line => "\n",
            Gap::Paragraph => "\n\n",
        });
        text.len() as u32
    }

    /// Appends the text, regions and hidden text of `other` as separate paragraphs.
    fn append(&mut self, other: Document) {
        let Document { text, hidden, regions, .. } = other;
        self.gap(Gap::Paragraph);
        let start =
            if text.is_empty() { self.document.text.len() as u32 } else { self.close_gap(false) };
        self.document.text.push_str(&text);
        self.is_region_open &= text.is_empty();
        self.document.regions.extend(regions.into_iter().map(|region| Region {
            start: region.start.saturating_add(start),
            end: region.end.saturating_add(start),
            ..region
        }));
        self.document.hidden.extend(
            hidden
                .into_iter()
                .map(|span| HiddenText { position: span.position.saturating_add(start), ..span }),
        );
        self.gap(Gap::Paragraph);
    }

    pub fn finish(mut self) -> Document {
        self.gap = Gap::Line;
        self.close_gap(false);
        // Hidden spaces and punctuation say nothing, and editors leave them by accident.
        self.document.hidden.retain_mut(|span| {
            span.text = span.text.split_whitespace().collect::<Vec<_>>().join(" ");
            span.text.contains(char::is_alphanumeric)
        });
        self.document
    }
}

/// A text flow of a word-processor document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Body,
    TextBox,
    Note,
    Header,
    Footer,
}

impl Flow {
    /// The flow of a text box that is anchored in this flow.
    pub fn to_text_box(self) -> Self {
        if self == Self::Body { Self::TextBox } else { self }
    }
}

/// Orders flows so that no sentence is interrupted: headers, the body with each text box after its
/// anchor paragraph, notes, footers.
pub struct Flows {
    headers: Writer,
    body: Writer,
    text_boxes: Writer,
    notes: Writer,
    footers: Writer,
}

impl Default for Flows {
    fn default() -> Self {
        let create_writer = |kind| Writer { region_kind: Some(kind), ..Writer::default() };
        Self {
            headers: create_writer(RegionKind::HeaderFooter),
            body: Writer::default(),
            text_boxes: Writer::default(),
            notes: create_writer(RegionKind::Footnote),
            footers: create_writer(RegionKind::HeaderFooter),
        }
    }
}

impl Flows {
    pub fn at(&mut self, flow: Flow) -> &mut Writer {
        match flow {
            Flow::Body => &mut self.body,
            Flow::TextBox => &mut self.text_boxes,
            Flow::Note => &mut self.notes,
            Flow::Header => &mut self.headers,
            Flow::Footer => &mut self.footers,
        }
    }

    pub fn end_paragraph(&mut self, flow: Flow) {
        match flow {
            Flow::Body => self.body.append(std::mem::take(&mut self.text_boxes).document),
            _ => self.at(flow).gap(Gap::Paragraph),
        }
    }

    pub fn finish(self) -> Document {
        let mut writer = self.body;
        if !self.headers.document.text.is_empty() {
            let body = std::mem::replace(&mut writer, self.headers);
            writer.append(body.document);
        }
        writer.set_region(None);
        writer.append(self.text_boxes.document);
        if !self.notes.document.text.is_empty() {
            writer.write(NOTES_RULE, Visibility::Shown);
        }
        writer.append(self.notes.document);
        writer.append(self.footers.document);
        writer.finish()
    }
}
