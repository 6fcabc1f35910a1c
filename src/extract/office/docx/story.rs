//! The parts of a Word document that hold paragraphs: the body, notes, headers and footers.

use std::collections::HashSet;

use super::chunk::{DocxParser, read_chunk};
use super::properties::{
    StyleSheet, apply_paragraph_property, apply_text_property, is_enabled, is_former_formatting,
};
use crate::extract::office::alternate_content::AlternateContent;
use crate::extract::office::fields::FieldStack;
use crate::extract::office::figure::{get_figure_id, read_figure};
use crate::extract::office::length::{EMU_PER_INCH, parse_inches};
use crate::extract::office::package::{Package, format_part_warning};
use crate::extract::office::relationships::Relationships;
use crate::extract::office::styles::Properties;
use crate::extract::office::xml::{Element, Visitor, visit};
use crate::extract::rtf::code_pages::decode_symbol;
use crate::extract::style::{Paint, TextStyle, Visibility};
use crate::extract::writer::builder::DocumentBuilder;
use crate::extract::writer::paragraph::{ParagraphFormat, is_bibliography_field};
use crate::extract::writer::{Flow, Gap};
use crate::extract::{Document, ExtractionError};

/// An element that has its own formatting, such as a table, cell, paragraph, run or text box.
#[derive(Clone, Copy, Default)]
struct Scope {
    text: TextStyle,
    paragraph: ParagraphFormat,
    flow: Flow,
    is_bibliography: bool,
    /// Set for a paragraph whose mark is deleted, and for a drop cap.
    joins_next_paragraph: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum CharacterData {
    #[default]
    Ignored,
    Text,
    FieldInstruction,
}

/// The state within one part.
#[derive(Default)]
struct PartState {
    relationships: Relationships,
    scope: Scope,
    outer_scopes: Vec<Scope>,
    fields: FieldStack,
    alternate_content: AlternateContent,
    character_data: CharacterData,
    is_in_paragraph_properties: bool,
    is_in_control_properties: bool,
    /// The size of the latest drawing, in inches.
    extent: [f32; 2],
    /// A cover page has white text on a picture.
    page_has_backdrop: bool,
}

/// The part, flow and type (`default`, `first` or `even`) of each header and footer, and which
/// types are displayed.
#[derive(Default)]
struct RunningParts {
    references: Vec<(String, Flow, String)>,
    has_first: bool,
    has_even: bool,
}

pub struct StoryReader<'a, 'b> {
    package: &'a mut Package<'b>,
    parse_docx: DocxParser,
    pub style_sheet: StyleSheet,
    builder: DocumentBuilder,
    state: PartState,
    running_parts: RunningParts,
    /// The element name and id of each note that has a reference.
    referenced_notes: HashSet<(&'static str, Option<String>)>,
    has_header_backdrop: bool,
    limit_error: Option<ExtractionError>,
}

/// Whether the element is a drawing behind the text.
pub fn is_backdrop(element: &Element<'_>) -> bool {
    match element.name() {
        "anchor" => element.parse_boolean("behindDoc") == Some(true),
        name => {
            is_vml_shape(name)
                && get_vml_property(element, "z-index").is_some_and(|index| index.starts_with('-'))
        }
    }
}

fn is_vml_shape(name: &str) -> bool {
    matches!(name, "shape" | "rect" | "roundrect" | "oval" | "group" | "image")
}

fn get_vml_property(element: &Element<'_>, name: &str) -> Option<String> {
    let style = element.get("style")?;
    let mut declarations = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    declarations.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().to_owned())
}

impl<'a, 'b> StoryReader<'a, 'b> {
    pub fn new(
        package: &'a mut Package<'b>,
        parse_docx: DocxParser,
        has_header_backdrop: bool,
        has_even_headers: bool,
    ) -> Self {
        Self {
            package,
            parse_docx,
            style_sheet: StyleSheet::default(),
            builder: DocumentBuilder::default(),
            state: PartState::default(),
            running_parts: RunningParts { has_even: has_even_headers, ..RunningParts::default() },
            referenced_notes: HashSet::new(),
            has_header_backdrop,
            limit_error: None,
        }
    }

    pub fn read_story(&mut self, part: &str, flow: Flow) -> Result<(), ExtractionError> {
        let relationships = Relationships::read(self.package, part)?;
        let Properties { mut text, paragraph } = self.style_sheet.defaults;
        // The page color is set in the main part.
        text.background =
            self.state.outer_scopes.first().unwrap_or(&self.state.scope).text.background;
        let scope = Scope { text, paragraph, flow, ..Scope::default() };
        self.state = PartState { relationships, scope, ..PartState::default() };
        visit(self.package.required(part)?, self)
    }

    pub fn read_optional_story(&mut self, part: &str, flow: Flow) {
        if self.package.has(part)
            && let Err(error) = self.read_story(part, flow)
        {
            self.add_failure(part, error);
        }
    }

    pub fn add_failure(&mut self, part: &str, error: ExtractionError) {
        match format_part_warning(part, error) {
            Ok(warning) => self.builder.add_warning(warning),
            Err(error) => self.limit_error = Some(error),
        }
    }

    /// Reads the headers and footers that the stories referred to.
    pub fn finish(mut self) -> Result<Document, ExtractionError> {
        let RunningParts { references, has_first, has_even } =
            std::mem::take(&mut self.running_parts);
        let mut seen_parts = HashSet::new();
        for (part, flow, kind) in &references {
            let is_displayed = (kind != "first" || has_first) && (kind != "even" || has_even);
            if is_displayed && seen_parts.insert(part) {
                self.read_optional_story(part, *flow);
            }
        }
        self.limit_error.map_or_else(|| self.builder.finish(), Err)
    }

    fn push_scope(&mut self) -> &mut Scope {
        self.state.outer_scopes.push(self.state.scope);
        self.state.scope.joins_next_paragraph = false;
        &mut self.state.scope
    }

    fn pop_scope(&mut self) -> Scope {
        let outer_scope = self.state.outer_scopes.pop().unwrap_or_default();
        std::mem::replace(&mut self.state.scope, outer_scope)
    }

    fn set_paragraph_style(&mut self, style: Properties) {
        let parent = self.state.outer_scopes.last().copied().unwrap_or_default();
        self.state.scope.text = style.text.over(parent.text);
        self.state.scope.paragraph = style.paragraph.inherit_from(parent.paragraph);
    }

    fn write_text(&mut self, text: &str) {
        let Scope { text: style, flow, is_bibliography, .. } = self.state.scope;
        let has_backdrop = self.state.page_has_backdrop || self.has_header_backdrop;
        self.builder.write_text(flow, text, style.get_visibility_on(has_backdrop));
        if is_bibliography || self.state.fields.is_in_bibliography() {
            self.builder.mark_bibliography(flow);
        }
    }

    fn write_symbol(&mut self, element: &Element<'_>) {
        let code = element.get("char").and_then(|digits| u32::from_str_radix(&digits, 16).ok());
        let character = match code {
            Some(code @ (..0x100 | 0xF000..0xF100)) if element.has("font", "Symbol") => {
                decode_symbol(code as u8)
            }
            None | Some(0xF000..0xF100) => ' ',
            Some(code) => char::from_u32(code).unwrap_or(' '),
        };
        self.write_text(character.encode_utf8(&mut [0; 4]));
    }

    fn write_figure_text(&mut self, text: &str) {
        let Scope { text: style, flow, .. } = self.state.scope;
        let visibility =
            if style.hidden == Some(true) { Visibility::Collapsed } else { Visibility::Shown };
        self.builder.write_figure_text(flow, text, visibility);
    }

    /// Passes the part that the relationship `id` targets to `read_part`.
    fn read_related_part(
        &mut self,
        id: Option<String>,
        read_part: impl FnOnce(&mut Self, &str) -> Result<(), ExtractionError>,
    ) {
        if self.limit_error.is_some() {
            return;
        }
        let part = self.state.relationships.get_target(id.clone()).or(id).unwrap_or_default();
        if let Err(error) = read_part(self, &part) {
            self.add_failure(&part, error);
        }
    }

    fn insert_chunk(&mut self, element: &Element<'_>, flow: Flow) {
        self.read_related_part(element.get_relationship_id(), |reader, part| {
            let document = read_chunk(reader.package, part, reader.parse_docx)?;
            reader.builder.insert_document(flow, document);
            Ok(())
        });
    }

    /// Handles drawings, embedded content and references to other parts.
    fn open_object(&mut self, element: &Element<'_>) {
        let flow = self.state.scope.flow;
        self.state.page_has_backdrop |= is_backdrop(element);
        match element.name() {
            "extent" => {
                self.state.extent = ["cx", "cy"]
                    .map(|name| element.parse_number(name).unwrap_or(0.0) / EMU_PER_INCH)
            }
            name if is_vml_shape(name) => {
                let get_inches = |name| parse_inches(&get_vml_property(element, name)?);
                self.state.extent = ["width", "height"].map(|name| get_inches(name).unwrap_or(0.0));
            }
            // A group of pictures shares one extent.
            "blip" | "imagedata" => {
                self.builder.add_picture(flow, std::mem::take(&mut self.state.extent))
            }
            "textpath" => self.write_figure_text(&element.get("string").unwrap_or_default()),
            "relIds" | "chart" => self.read_related_part(get_figure_id(element), |reader, part| {
                read_figure(reader.package, part)?
                    .iter()
                    .for_each(|text| reader.write_figure_text(text));
                Ok(())
            }),
            "altChunk" => self.insert_chunk(element, flow),
            "OLEObject" => match element.get("ProgID").unwrap_or_default() {
                id if id.starts_with("Word.Document") && !element.has("DrawAspect", "Icon") => {
                    self.insert_chunk(element, flow.to_text_box());
                }
                id => self.builder.add_unread_object(&id),
            },
            "subDoc" => {
                self.builder.add_warning("a subdocument in another file was not read".to_owned())
            }
            "footnoteReference" => {
                _ = self.referenced_notes.insert(("footnote", element.get("id")))
            }
            "endnoteReference" => _ = self.referenced_notes.insert(("endnote", element.get("id"))),
            name @ ("headerReference" | "footerReference") => {
                let flow = if name == "headerReference" { Flow::Header } else { Flow::Footer };
                let part = self.state.relationships.get_target(element.get_relationship_id());
                let kind = element.get("type").unwrap_or_default();
                self.running_parts.references.extend(part.map(|part| (part, flow, kind)));
            }
            "titlePg" => self.running_parts.has_first |= is_enabled(element),
            _ => {}
        }
    }

    /// Applies a property to the innermost scope. The schema puts a style before its overrides.
    fn apply_property(&mut self, element: &Element<'_>) {
        let resolve_style = || self.style_sheet.styles.resolve_style(&element.get("val")?);
        let scope = &mut self.state.scope;
        match element.name() {
            "rStyle" if self.state.is_in_control_properties => {}
            "pStyle" => {
                if let Some(style) = resolve_style() {
                    self.set_paragraph_style(style);
                }
            }
            "rStyle" => {
                let mut style = resolve_style().unwrap_or_default().text;
                // `vanish` toggles: text that both its paragraph and run styles hide is visible.
                style.hidden =
                    style.hidden.map(|hidden| hidden != (scope.text.hidden == Some(true)));
                scope.text = style.over(scope.text);
            }
            "tblStyle" if resolve_style().is_some_and(|style| style.text.background.is_some()) => {
                scope.text.background = Some(Paint::Unknown);
            }
            "framePr" => {
                scope.joins_next_paragraph |=
                    element.get("dropCap").is_some_and(|kind| kind != "none")
            }
            "bibliography" => scope.is_bibliography = true,
            "docPartGallery" => scope.is_bibliography |= element.has("val", "Bibliographies"),
            "tag" => {
                scope.is_bibliography |=
                    element.get("val").is_some_and(|tag| is_bibliography_field(&tag))
            }
            // These format a content control and its placeholder, not its content.
            _ if self.state.is_in_control_properties => {}
            _ => {
                apply_text_property(element, &mut scope.text);
                apply_paragraph_property(element, &mut scope.paragraph);
            }
        }
    }
}

impl Visitor for StoryReader<'_, '_> {
    fn open(&mut self, element: &Element<'_>) -> bool {
        let state = &mut self.state;
        match element.name() {
            "r" | "tr" | "tc" | "sdt" => _ = self.push_scope(),
            "t" => state.character_data = CharacterData::Text,
            "p" => {
                self.push_scope();
                self.set_paragraph_style(self.style_sheet.default_paragraph_style);
            }
            "pPr" => state.is_in_paragraph_properties = true,
            // These apply to the paragraph mark alone.
            "rPr" if state.is_in_paragraph_properties => _ = self.push_scope(),

            "sdtPr" => state.is_in_control_properties = true,
            "del" | "moveFrom" if state.is_in_paragraph_properties => {
                if let Some(paragraph) = state.outer_scopes.last_mut() {
                    paragraph.joins_next_paragraph = true;
                }
            }
            "del" | "moveFrom" | "rt" | "sdtEndPr" | "tabs" | "tabLst" | "ctrlPr" => return false,
            name if is_former_formatting(name) => return false,
            "tbl" => self.push_scope().paragraph.is_in_table = true,
            "txbxContent" | "txBody" => {
                let Properties { text, paragraph } = self.style_sheet.defaults;
                let scope = self.push_scope();
                scope.text = TextStyle {
                    hidden: scope.text.hidden,
                    background: Some(Paint::Unknown),
                    ..text
                };
                (scope.paragraph, scope.flow) = (paragraph, scope.flow.to_text_box());
            }
            name @ ("footnote" | "endnote") => {
                if element.get("type").is_some_and(|kind| kind != "normal") {
                    return false;
                }
                let key =
                    (if name == "footnote" { "footnote" } else { "endnote" }, element.get("id"));
                let is_referenced = self.referenced_notes.contains(&key);
                self.push_scope().text.hidden = (!is_referenced).then_some(true);
            }
            "instrText" => state.character_data = CharacterData::FieldInstruction,
            "fldChar" => match element.get("fldCharType").as_deref() {
                Some("begin") => state.fields.start_field(),
                Some("separate") => _ = state.fields.start_result(),
                _ => state.fields.end_field(),
            },
            "fldSimple" => {
                let instruction = element.get("instr").unwrap_or_default();
                self.push_scope().is_bibliography |= is_bibliography_field(&instruction);
            }
            "tab" | "ptab" => self.write_text("\t"),
            "noBreakHyphen" => self.write_text("-"),
            "sym" => self.write_symbol(element),
            "br" | "cr" => {
                state.page_has_backdrop &= !element.has("type", "page");
                self.builder.write_gap(state.scope.flow, Gap::Line);
            }
            "lastRenderedPageBreak" => state.page_has_backdrop = false,
            _ => {
                self.apply_property(element);
                self.open_object(element);
                return self
                    .state
                    .alternate_content
                    .open_element(element, self.builder.get_write_count());
            }
        }
        true
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" | "instrText" => self.state.character_data = CharacterData::Ignored,
            "pPr" => self.state.is_in_paragraph_properties = false,
            "sdtPr" => self.state.is_in_control_properties = false,
            "rPr" if self.state.is_in_paragraph_properties => _ = self.pop_scope(),
            "r" | "sdt" | "tbl" | "txbxContent" | "txBody" | "footnote" | "endnote"
            | "fldSimple" => {
                self.pop_scope();
            }
            "tc" | "tr" => {
                let Scope { flow, paragraph, .. } = self.pop_scope();
                self.builder.end_paragraph(flow, paragraph);
                if name == "tc" { self.builder.end_cell(flow) } else { self.builder.end_row(flow) }
            }
            "p" => {
                let Scope { flow, paragraph, joins_next_paragraph, .. } = self.pop_scope();
                if !joins_next_paragraph {
                    self.builder.end_paragraph(flow, paragraph);
                }
            }
            _ => self.state.alternate_content.close_element(name),
        }
    }

    fn text(&mut self, text: &str) {
        match self.state.character_data {
            CharacterData::Text => self.write_text(text),
            CharacterData::FieldInstruction => self.state.fields.append_instruction(text),
            CharacterData::Ignored => {}
        }
    }
}
