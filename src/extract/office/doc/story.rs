//! Converts ranges of a document's characters to paragraphs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::bytes::{Bytes, parse_plc};
use super::drawings::{Shape, parse_shapes};
use super::fib::{Fib, Structure, Subdocument};
use super::formatting::{CharacterProperties, ParagraphProperties, RunTable, parse_style_sheet};
use super::pieces::PieceTable;
use crate::extract::office::fields::FieldStack;
use crate::extract::office::styles::Styles;
use crate::extract::style::Visibility;
use crate::extract::writer::builder::{DocumentBuilder, TWIPS_PER_INCH};
use crate::extract::writer::{Flow, Gap};
use crate::extract::{Document, ExtractionError};

const INLINE_PICTURE: u16 = 0x01;
const CELL_MARK: u16 = 0x07;
const SHAPE_ANCHOR: u16 = 0x08;
const TAB: u16 = 0x09;
const LINE_BREAK: u16 = 0x0B;
const PAGE_BREAK: u16 = 0x0C;
const PARAGRAPH_MARK: u16 = 0x0D;
const COLUMN_BREAK: u16 = 0x0E;
const FIELD_START: u16 = 0x13;
const FIELD_SEPARATOR: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const NON_BREAKING_HYPHEN: u16 = 0x1E;
const FIRST_PRINTABLE: u16 = 0x20;

/// The sizes of an `Spa` and of an `FTXBXS` record.
const ANCHOR_SIZE: usize = 26;
const TEXT_BOX_SIZE: usize = 22;

pub fn read_stories(
    fib: &Fib<'_>,
    main_stream: &[u8],
    table_stream: &[u8],
    data_stream: &[u8],
) -> Result<Document, ExtractionError> {
    let get_structure = |structure| fib.get_structure(structure, table_stream);
    let pieces = PieceTable::parse(get_structure(Structure::PieceTable), main_stream)?;
    if fib.get_range(Subdocument::Main).end > pieces.text.len() {
        return Err(ExtractionError::damaged("the piece table is shorter than the text"));
    }
    let shapes = parse_shapes(get_structure(Structure::Drawings));
    let get_anchors = |structure| parse_plc(get_structure(structure), ANCHOR_SIZE);
    let mut all_anchors =
        get_anchors(Structure::ShapeAnchors).chain(get_anchors(Structure::HeaderShapeAnchors));
    let mut reader = StoryReader {
        pieces: &pieces,
        character_runs: RunTable::parse_characters(
            get_structure(Structure::CharacterPages),
            main_stream,
        ),
        paragraph_runs: RunTable::parse_paragraphs(
            get_structure(Structure::ParagraphPages),
            main_stream,
        ),
        styles: parse_style_sheet(get_structure(Structure::StyleSheet)),
        data_stream,
        has_backdrop: shapes.iter().any(|shape| shape.is_page_fill)
            || all_anchors.any(|(.., anchor)| is_behind_text(anchor)),
        anchors: get_anchors(Structure::ShapeAnchors)
            .map(|(position, _, anchor)| (position, anchor))
            .collect(),
        shapes: HashMap::new(),
        text_boxes: BTreeMap::new(),
        builder: DocumentBuilder::default(),
    };
    for shape in shapes {
        reader.shapes.entry(shape.anchor_id).or_default().push(shape);
    }
    let text_boxes = split_subdocument(
        fib.get_range(Subdocument::TextBoxes),
        get_structure(Structure::TextBoxStories),
        TEXT_BOX_SIZE,
    );
    for (range, record) in text_boxes {
        // A reusable record belongs to a deleted text box.
        if record.read_u16(8) == Some(0) {
            reader.text_boxes.entry(record.read_u32(14).unwrap_or(0)).or_default().push(range);
        }
    }
    if get_structure(Structure::TextBoxStories).is_empty() {
        reader.text_boxes.insert(0, vec![fib.get_range(Subdocument::TextBoxes)]);
    }
    reader.write_story(fib.get_range(Subdocument::Main), Flow::Body);
    for range in std::mem::take(&mut reader.text_boxes).into_values().flatten() {
        reader.write_story(range, Flow::TextBox);
    }
    reader.write_story(fib.get_range(Subdocument::Footnotes), Flow::Note);
    reader.write_story(fib.get_range(Subdocument::Endnotes), Flow::Note);
    // Six note separators come first. Each section then has the even and odd headers, the even and
    // odd footers, and the header and footer of its first page.
    let headers = split_subdocument(
        fib.get_range(Subdocument::Headers),
        get_structure(Structure::HeaderStories),
        0,
    );
    for (index, (range, _)) in headers.skip(6).enumerate() {
        reader.write_story(
            range,
            if matches!(index % 6, 0 | 1 | 4) { Flow::Header } else { Flow::Footer },
        );
    }
    reader.write_story(fib.get_range(Subdocument::HeaderTextBoxes), Flow::Header);
    reader.builder.finish()
}

/// Yields the disjoint ranges into which `plc` divides a subdocument, each with its record.
fn split_subdocument(
    range: Range<usize>,
    plc: &[u8],
    record_size: usize,
) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    let to_position = move |offset: usize| range.start.saturating_add(offset).min(range.end);
    parse_plc(plc, record_size)
        .take_while(|(start, end, _)| start <= end)
        .map(move |(start, end, record)| (to_position(start)..to_position(end), record))
}

fn is_behind_text(anchor: &[u8]) -> bool {
    anchor.read_u16(20).is_some_and(|flags| flags & 0x4000 != 0)
}

/// The positions of field starts that have no end. Such a field would hide the rest of its story.
fn find_unmatched_fields(text: &[u16], range: Range<usize>) -> HashSet<usize> {
    let mut open_fields = Vec::new();
    for position in range {
        match text[position] {
            FIELD_START => open_fields.push(position),
            FIELD_END => drop(open_fields.pop()),
            _ => {}
        }
    }
    open_fields.into_iter().collect()
}

struct StoryReader<'a> {
    pieces: &'a PieceTable<'a>,
    character_runs: RunTable<'a>,
    paragraph_runs: RunTable<'a>,
    styles: Styles<u16>,
    data_stream: &'a [u8],
    has_backdrop: bool,
    /// The unread anchors by character position, shapes by anchor id and text boxes by shape id.
    anchors: HashMap<usize, &'a [u8]>,
    shapes: HashMap<u32, Vec<Shape>>,
    text_boxes: BTreeMap<u32, Vec<Range<usize>>>,
    builder: DocumentBuilder,
}

struct Story {
    flow: Flow,
    fields: FieldStack,
    unmatched_fields: HashSet<usize>,
}

impl StoryReader<'_> {
    fn write_story(&mut self, range: Range<usize>, flow: Flow) {
        let text = &self.pieces.text;
        let Range { mut start, end } = range.start..range.end.min(text.len());
        let unmatched_fields = find_unmatched_fields(text, start..end);
        let mut story = Story { flow, fields: FieldStack::default(), unmatched_fields };
        while start < end {
            let is_mark = |position: &usize| {
                matches!(text[*position], PARAGRAPH_MARK | CELL_MARK | PAGE_BREAK)
            };
            let mark_position = (start..end).find(is_mark).unwrap_or(end - 1);
            self.write_paragraph(start..mark_position + 1, &mut story);
            start = mark_position + 1;
        }
        self.builder.end_paragraph(flow, Default::default());
    }

    fn get_paragraph_properties(&self, mark_position: usize) -> ParagraphProperties {
        let location = self.pieces.locate_character(mark_position);
        let (_, stored) = self.paragraph_runs.find_run(location.offset);
        let properties =
            self.styles.resolve_style(&stored.read_u16(0).unwrap_or(0)).unwrap_or_default();
        let mut paragraph = ParagraphProperties { properties, ..Default::default() };
        paragraph.apply_modifiers(stored.get(2..).unwrap_or_default(), self.data_stream);
        paragraph.apply_modifiers(location.get_modifiers(), &[]);
        paragraph
    }

    fn write_paragraph(&mut self, Range { mut start, end }: Range<usize>, story: &mut Story) {
        let paragraph = self.get_paragraph_properties(end - 1);
        let format = paragraph.properties.paragraph;
        // The fill of a cell or a text box is not read.
        let has_backdrop = self.has_backdrop || format.is_in_table || story.flow == Flow::TextBox;
        let mut is_mark_deleted = false;
        while start < end {
            let location = self.pieces.locate_character(start);
            let (end_offset, modifiers) = self.character_runs.find_run(location.offset);
            let run_length = (end_offset - location.offset).div_ceil(location.character_size);
            let run_end = start.saturating_add(run_length).min(location.end_position).min(end);
            let mut character =
                CharacterProperties { style: paragraph.properties.text, ..Default::default() };
            character.apply_modifiers(modifiers, &self.styles);
            character.apply_modifiers(location.get_modifiers(), &self.styles);
            character.style.background = character.highlight.or(character.style.background);
            self.write_run(
                start..run_end,
                &character,
                character.style.get_visibility_on(has_backdrop),
                story,
            );
            (start, is_mark_deleted) = (run_end, character.is_deleted);
        }
        let ends_cell = self.pieces.text[end - 1] == CELL_MARK || paragraph.ends_inner_cell;
        if ends_cell
            || !(is_mark_deleted || paragraph.is_drop_cap || story.fields.is_in_instruction())
        {
            self.builder.end_paragraph(story.flow, format);
        }
        if paragraph.ends_row {
            self.builder.end_row(story.flow);
        } else if ends_cell {
            self.builder.end_cell(story.flow);
        }
    }

    /// Writes characters that have the same properties.
    fn write_run(
        &mut self,
        run: Range<usize>,
        character: &CharacterProperties,
        visibility: Visibility,
        story: &mut Story,
    ) {
        let (mut position, flow) = (run.start, story.flow);
        for units in self.pieces.text[run].chunk_by(|a, b| *a.min(b) >= FIRST_PRINTABLE) {
            let decode_text = || match character.symbol {
                Some(symbol) => symbol.to_string().repeat(units.len()),
                None => String::from_utf16_lossy(units),
            };
            match units[0] {
                FIELD_START if !story.unmatched_fields.contains(&position) => {
                    story.fields.start_field()
                }
                FIELD_SEPARATOR => {
                    let mut words = story.fields.start_result().split_whitespace();
                    if let (Some("EMBED"), Some(program_id)) = (words.next(), words.next())
                        && !character.is_deleted
                    {
                        self.builder.add_unread_object(program_id);
                    }
                }
                FIELD_END => story.fields.end_field(),
                FIRST_PRINTABLE.. if story.fields.is_in_instruction() => {
                    story.fields.append_instruction(&decode_text())
                }
                _ if character.is_deleted || story.fields.is_in_instruction() => {}
                FIRST_PRINTABLE.. => {
                    self.builder.write_text(flow, &decode_text(), visibility);
                    if story.fields.is_in_bibliography() {
                        self.builder.mark_bibliography(flow);
                    }
                }
                TAB => self.builder.write_text(flow, "\t", visibility),
                NON_BREAKING_HYPHEN => self.builder.write_text(flow, "-", visibility),
                LINE_BREAK | COLUMN_BREAK => self.builder.write_gap(flow, Gap::Line),
                INLINE_PICTURE if !character.has_other_data => {
                    let size =
                        character.picture_offset.and_then(|offset| self.read_picture_size(offset));
                    self.builder.add_picture(flow, size.unwrap_or_default());
                }
                SHAPE_ANCHOR if flow == Flow::Body => self.write_shapes(position),
                _ => {}
            }
            position += units.len();
        }
    }

    /// The size in inches, from a `PICF`: the unscaled size in twips, then the scale in thousandths.
    fn read_picture_size(&self, offset: usize) -> Option<[f32; 2]> {
        let fields = self.data_stream.get(offset..)?.get_slice(28, 8)?;
        let read_field = |offset| f32::from(fields.read_u16(offset).unwrap_or(0));
        Some([0, 2].map(|axis| read_field(axis) / TWIPS_PER_INCH * read_field(axis + 4) / 1000.0))
    }

    fn write_shapes(&mut self, position: usize) {
        let Some(anchor) = self.anchors.remove(&position) else { return };
        let anchor_id = anchor.read_u32(0).unwrap_or(0);
        let shapes = self.shapes.remove(&anchor_id).unwrap_or_default();
        if shapes.iter().any(|shape| shape.is_picture) {
            // The left, top, right and bottom edges, in twips.
            let read_edge = |offset| anchor.read_u32(offset).unwrap_or(0).cast_signed() as f32;
            let size = [4, 8].map(|axis| (read_edge(axis + 8) - read_edge(axis)) / TWIPS_PER_INCH);
            self.builder.add_picture(Flow::Body, size);
        }
        for text in shapes.iter().filter_map(|shape| shape.word_art.as_ref()) {
            self.builder.write_figure_text(Flow::Body, text, Visibility::Shown);
        }
        for id in shapes.iter().map(|shape| shape.id).chain([anchor_id]) {
            for range in self.text_boxes.remove(&id).unwrap_or_default() {
                self.write_story(range, Flow::TextBox);
            }
        }
    }
}
