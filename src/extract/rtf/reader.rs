//! Interprets RTF tokens. Writers repeat a style's formatting where it is used, so only the name of
//! a style is looked up.

use super::code_pages::{CodePage, decode_symbol};
use super::definitions::Definitions;
use super::destination::Destination;
use super::drawing::Extent;
use crate::extract::limits::check_depth;
use crate::extract::style::{Paint, TextStyle, Visibility};
use crate::extract::writer::builder::DocumentBuilder;
use crate::extract::writer::paragraph::{ParagraphFormat, is_bibliography_field};
use crate::extract::writer::{Flow, Gap};
use crate::extract::{Document, ExtractionError};

/// The properties that `\plain` resets.
#[derive(Clone, Copy, Default)]
struct CharacterState {
    style: TextStyle,
    /// An outline or a shadow makes text of any color visible.
    has_outline: bool,
    /// Covers the shading.
    highlight: Option<Paint>,
    is_deleted: bool,
    font: Option<i32>,
}

/// The state that a pair of braces scopes.
#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    flow: Flow,
    character: CharacterState,
    paragraph: ParagraphFormat,
    paragraph_background: Option<Paint>,
    is_in_shape: bool,
    is_in_bibliography: bool,
    /// The number of characters that follow `\u` for readers without Unicode support.
    fallback_length: Option<usize>,
}

/// How much of the current group has been read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum GroupPosition {
    Start,
    /// After an initial `\*`.
    AfterAsterisk,
    #[default]
    Content,
}

#[derive(Default)]
pub struct Reader {
    builder: DocumentBuilder,
    definitions: Definitions,
    group: Group,
    outer_groups: Vec<Group>,
    position: GroupPosition,
    code_page: CodePage,
    default_font: Option<i32>,
    has_shaded_cells: bool,
    has_backdrop: bool,
    has_title_page: bool,
    /// Bytes are decoded together, since a character may have two.
    pending_bytes: Vec<u8>,
    remaining_fallback: usize,
    high_surrogate: Option<u16>,
    /// The text of the latest field instruction, object class or shape property.
    captured_text: String,
    property_name: String,
    picture_extent: Extent,
    shape_extent: Extent,
    /// The builder's write count at the start of the latest shape.
    shape_write_count: usize,
}

impl Reader {
    pub fn new(bytes: &[u8]) -> Self {
        let has_word = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        Self {
            // These can follow the text that they apply to.
            has_shaded_cells: has_word(r"\clcbpat") || has_word(r"\clshdng"),
            has_title_page: has_word(r"\titlepg"),
            ..Self::default()
        }
    }

    pub fn open_group(&mut self) -> Result<(), ExtractionError> {
        self.flush_bytes();
        self.position = GroupPosition::Start;
        self.remaining_fallback = 0;
        self.outer_groups.push(self.group);
        check_depth(self.outer_groups.len())
    }

    pub fn close_group(&mut self) {
        self.flush_bytes();
        self.position = GroupPosition::Content;
        self.remaining_fallback = 0;
        let closed =
            std::mem::replace(&mut self.group, self.outer_groups.pop().unwrap_or_default());
        if closed.flow != self.group.flow || self.outer_groups.is_empty() {
            self.builder.end_paragraph(closed.flow, closed.paragraph);
        }
        if closed.destination == self.group.destination {
            return;
        }
        let flow = self.group.flow;
        match closed.destination {
            Destination::Picture => self.builder.add_picture(flow, self.picture_extent.to_inches()),
            Destination::ObjectClass => self.builder.add_unread_object(self.captured_text.trim()),
            Destination::PropertyName => self.property_name = self.captured_text.trim().to_owned(),
            Destination::PropertyValue => match self.property_name.as_str() {
                "gtextUNICODE" => {
                    self.builder.write_figure_text(flow, &self.captured_text, Visibility::Shown);
                }
                "pib" => self.builder.add_picture(flow, self.shape_extent.to_inches()),
                "fBehindDocument" => self.has_backdrop |= self.captured_text.trim() == "1",
                _ => {}
            },
            _ => {}
        }
    }

    /// `ends_with_brace` distinguishes a generator that omits the last brace from a truncated file.
    pub fn finish(mut self, ends_with_brace: bool) -> Result<Document, ExtractionError> {
        self.flush_bytes();
        match self.outer_groups.len() {
            0 => {}
            1 if ends_with_brace => self.builder.add_warning(
                "the outermost RTF group is not closed; the file may be truncated".to_owned(),
            ),
            _ => return Err(ExtractionError::damaged("an RTF group is not closed")),
        }
        self.builder.finish()
    }

    pub fn read_bytes(&mut self, bytes: &[u8]) {
        self.position = GroupPosition::Content;
        let skipped_count = self.remaining_fallback.min(bytes.len());
        self.remaining_fallback -= skipped_count;
        match self.group.destination {
            Destination::FontTable => self.definitions.read_font_text(bytes),
            Destination::ColorTable => self.definitions.read_color_text(bytes),
            Destination::StyleSheet => self.definitions.read_style_text(bytes),
            Destination::Picture | Destination::AnsiAlternative | Destination::Skipped => {}
            _ => self.pending_bytes.extend_from_slice(&bytes[skipped_count..]),
        }
    }

    pub fn read_utf8(&mut self, bytes: &[u8]) {
        if self.group.destination != Destination::Text {
            return self.read_bytes(bytes);
        }
        self.flush_bytes();
        self.position = GroupPosition::Content;
        let skipped_count = std::mem::take(&mut self.remaining_fallback);
        let text: String = String::from_utf8_lossy(bytes).chars().skip(skipped_count).collect();
        self.write_text(&text);
    }

    fn get_code_page(&self) -> CodePage {
        let font = self.group.character.font.or(self.default_font);
        match self.definitions.get_code_page(font) {
            Some(CodePage::Symbol) if self.group.destination != Destination::Text => self.code_page,
            code_page => code_page.unwrap_or(self.code_page),
        }
    }

    fn flush_bytes(&mut self) {
        if self.pending_bytes.is_empty() {
            return;
        }
        let mut bytes = std::mem::take(&mut self.pending_bytes);
        let code_page = self.get_code_page();
        if let CodePage::Unsupported(number) = code_page
            && !bytes.is_ascii()
        {
            let warning = format!("characters in the unsupported code page {number} were replaced");
            self.builder.add_warning(warning);
        }
        self.write_text(&code_page.decode(&bytes));
        bytes.clear();
        self.pending_bytes = bytes;
    }

    fn write_text(&mut self, text: &str) {
        let Group { destination, flow, character, paragraph, is_in_shape, .. } = self.group;
        if destination != Destination::Text {
            return self.captured_text.push_str(text);
        }
        if character.is_deleted {
            return;
        }
        let style = TextStyle {
            color: character.style.color.filter(|_| !character.has_outline),
            background: character.highlight.or(character.style.background),
            ..character.style
        }
        .over(TextStyle { background: self.group.paragraph_background, ..TextStyle::default() });
        let has_backdrop =
            self.has_backdrop || is_in_shape || paragraph.is_in_table && self.has_shaded_cells;
        self.builder.write_text(flow, text, style.get_visibility_on(has_backdrop));
        if self.group.is_in_bibliography {
            self.builder.mark_bibliography(flow);
        }
    }

    pub fn read_control_word(&mut self, word: &[u8], number: Option<i32>) {
        self.flush_bytes();
        let is_fallback = std::mem::take(&mut self.remaining_fallback) > 0;
        let position = std::mem::take(&mut self.position);
        if word == b"*" && position == GroupPosition::Start {
            return self.position = GroupPosition::AfterAsterisk;
        }
        let is_ignorable = position == GroupPosition::AfterAsterisk;
        match self.group.destination {
            Destination::Skipped => {}
            Destination::AnsiAlternative if word == b"ud" => {
                self.group.destination = Destination::Text;
            }
            Destination::AnsiAlternative => {}
            Destination::Text => {
                self.enter_destination(word, is_ignorable);
                if self.group.destination == Destination::Text {
                    self.apply_document_word(word, number);
                    self.apply_paragraph_word(word, number);
                    self.apply_character_word(word, number);
                    self.write_break(word);
                    self.write_character(word, number, is_fallback);
                }
            }
            _ if is_ignorable => self.group.destination = Destination::Skipped,
            Destination::FontTable => self.definitions.read_font_word(word, number),
            Destination::ColorTable => self.definitions.read_color_word(word, number),
            Destination::StyleSheet => self.definitions.read_style_word(word, number),
            Destination::Picture => self.picture_extent.read_word(word, number),
            _ if word == b"pict" => self.group.destination = Destination::Skipped,
            _ => self.write_character(word, number, is_fallback),
        }
    }

    fn enter_destination(&mut self, word: &[u8], is_ignorable: bool) {
        let group = &mut self.group;
        group.destination = Destination::from_control_word(word, is_ignorable);
        let flow = match word {
            b"headerf" | b"footerf" if !self.has_title_page => {
                return group.destination = Destination::Skipped;
            }
            b"footnote" => Some(Flow::Note),
            b"shptxt" | b"dptxbxtext" => Some(group.flow.to_text_box()),
            b"header" | b"headerl" | b"headerr" | b"headerf" => Some(Flow::Header),
            b"footer" | b"footerl" | b"footerr" | b"footerf" => Some(Flow::Footer),
            _ => None,
        };
        if let Some(flow) = flow {
            group.flow = flow;
            group.is_in_shape = matches!(word, b"shptxt" | b"dptxbxtext");
            group.paragraph = ParagraphFormat::default();
            self.builder.write_gap(flow, Gap::Paragraph);
        }
        match word {
            b"fonttbl" | b"colortbl" | b"stylesheet" => self.definitions.start_table(),
            b"fldinst" | b"objclass" | b"sn" | b"sv" | b"field" => self.captured_text.clear(),
            b"fldrslt" => {
                let instruction = std::mem::take(&mut self.captured_text);
                group.is_in_bibliography |= is_bibliography_field(&instruction);
            }
            b"pict" => self.picture_extent = Extent::default(),
            b"background" => self.has_backdrop = true,
            b"shp" | b"shpgrp" => {
                self.shape_extent = Extent::default();
                self.shape_write_count = self.builder.get_write_count();
            }
            // The result repeats the shape for older readers.
            b"shprslt" if self.builder.get_write_count() > self.shape_write_count => {
                group.destination = Destination::Skipped;
            }
            _ => {}
        }
    }

    fn apply_document_word(&mut self, word: &[u8], number: Option<i32>) {
        match (word, number) {
            (b"mac", _) => self.code_page = CodePage::from_number(10000),
            (b"pc", _) => self.code_page = CodePage::from_number(437),
            (b"pca", _) => self.code_page = CodePage::from_number(850),
            (b"ansicpg", Some(number)) => self.code_page = CodePage::from_number(number),
            (b"deff", _) => self.default_font = number,
            (b"shpfblwtxt", Some(1)) => self.has_backdrop = true,
            ([b's', b'h', b'p', ..], _) => self.shape_extent.read_word(word, number),
            _ => {}
        }
    }

    fn apply_paragraph_word(&mut self, word: &[u8], number: Option<i32>) {
        let Group { paragraph, paragraph_background, .. } = &mut self.group;
        match word {
            b"pard" => (*paragraph, *paragraph_background) = Default::default(),
            b"s" => *paragraph = self.definitions.get_style(number).inherit_from(*paragraph),
            b"intbl" | b"cell" | b"nestcell" => paragraph.is_in_table = true,
            b"li" | b"lin" => paragraph.start_indent = number,
            b"fi" => paragraph.first_line_indent = number,
            b"ls" => paragraph.is_list_item = Some(number != Some(0)),
            b"outlinelevel" => paragraph.has_outline_level = Some(matches!(number, Some(0..9))),
            b"cbpat" if *paragraph_background != Some(Paint::Unknown) => {
                *paragraph_background = self.definitions.get_color(number);
            }
            b"shading" if number != Some(0) => *paragraph_background = Some(Paint::Unknown),
            _ => {}
        }
    }

    fn apply_character_word(&mut self, word: &[u8], number: Option<i32>) {
        let is_enabled = number != Some(0);
        let character = &mut self.group.character;
        let style = &mut character.style;
        match word {
            b"uc" => self.group.fallback_length = number.and_then(|length| length.try_into().ok()),
            b"plain" => *character = CharacterState::default(),
            b"f" => character.font = number,
            b"deleted" | b"mvf" => character.is_deleted = is_enabled,
            b"outl" | b"shad" | b"embo" | b"impr" => character.has_outline |= is_enabled,
            b"v" => style.hidden = Some(is_enabled),
            b"fs" => style.points = number.filter(|&size| size > 0).map(|size| size as f32 / 2.0),
            b"cf" => style.color = self.definitions.get_color(number),
            b"chshdng" if is_enabled => character.highlight = Some(Paint::Unknown),
            b"highlight" => character.highlight = self.definitions.get_color(number),
            b"cb" | b"chcbpat" => style.background = self.definitions.get_color(number),
            _ => {}
        }
    }

    fn write_break(&mut self, word: &[u8]) {
        let Group { flow, paragraph, character, .. } = self.group;
        match word {
            b"par" | b"line" if character.is_deleted => {}
            b"par" | b"\n" | b"\r" | b"sect" | b"page" => {
                self.builder.end_paragraph(flow, paragraph)
            }
            b"cell" | b"nestcell" => {
                self.builder.end_paragraph(flow, paragraph);
                self.builder.end_cell(flow);
            }
            b"row" | b"nestrow" => {
                self.builder.end_paragraph(flow, paragraph);
                self.builder.end_row(flow);
            }
            b"line" | b"column" => self.builder.write_gap(flow, Gap::Line),
            b"tab" | b"\t" | b"pmartabql" | b"pmartabqc" | b"pmartabqr" => self.write_text("\t"),
            _ => {}
        }
    }

    /// `is_fallback` is whether `word` directly follows a `\u` that has a fallback character.
    fn write_character(&mut self, word: &[u8], number: Option<i32>, is_fallback: bool) {
        let text = match word {
            // The parameter is a signed 16-bit UTF-16 code unit.
            b"u" => return self.write_code_unit(number.unwrap_or(0) as u16),
            _ if is_fallback => return,
            b"~" | b"emspace" | b"enspace" | b"qmspace" => " ",
            b"_" => "-",
            b"emdash" => "—",
            b"endash" => "–",
            b"lquote" => "‘",
            b"rquote" => "’",
            b"ldblquote" => "“",
            b"rdblquote" => "”",
            b"bullet" => "•",
            b"zwnj" => "\u{200c}",
            b"zwj" => "\u{200d}",
            _ => return,
        };
        self.write_text(text);
    }

    fn write_code_unit(&mut self, unit: u16) {
        self.remaining_fallback = self.group.fallback_length.unwrap_or(1);
        let high_surrogate = self.high_surrogate.take();
        let character = match unit {
            0xD800..0xDC00 => return self.high_surrogate = Some(unit),
            0xF020..=0xF0FF if matches!(self.get_code_page(), CodePage::Symbol) => {
                Some(decode_symbol(unit as u8))
            }
            _ => char::decode_utf16(high_surrogate.into_iter().chain([unit])).flatten().last(),
        };
        if let Some(character) = character {
            self.write_text(character.encode_utf8(&mut [0; 4]));
        }
    }
}
