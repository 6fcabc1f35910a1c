//! OpenDocument text.

mod properties;

use super::length::parse_inches;
use super::package::{Package, format_part_warning, resolve};
use super::styles::{Properties, Style, Styles};
use super::xml::{Element, Visitor, visit};
use crate::analysis::RegionKind;
use crate::extract::style::{Paint, TextStyle, Visibility};
use crate::extract::writer::builder::DocumentBuilder;
use crate::extract::writer::paragraph::{
    ParagraphFormat, classify_style_name, is_bibliography_field,
};
use crate::extract::writer::{Flow, Gap};
use crate::extract::{Document, ExtractionError};
use properties::parse_properties;

const MANIFEST: &str = "META-INF/manifest.xml";
const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.text";

/// The `mimetype` member is optional; the manifest repeats it.
pub fn is_text_document(package: &mut Package<'_>) -> Result<bool, ExtractionError> {
    Ok(match package.optional("mimetype")? {
        Some(media_type) => media_type.starts_with(MEDIA_TYPE.as_bytes()),
        None => has_manifest_text(package, MEDIA_TYPE)?,
    })
}

fn has_manifest_text(package: &mut Package<'_>, text: &str) -> Result<bool, ExtractionError> {
    let manifest = package.optional(MANIFEST)?.unwrap_or_default();
    Ok(memchr::memmem::find(&manifest, text.as_bytes()).is_some())
}

pub fn parse(package: &mut Package<'_>) -> Result<Document, ExtractionError> {
    if has_manifest_text(package, "encryption-data")? {
        return Err(ExtractionError::encrypted());
    }
    let (styles, content) = (package.optional("styles.xml")?, package.required("content.xml")?);
    let mut reader = Reader { package: Some(package), ..Reader::default() };
    visit(styles.unwrap_or_default(), &mut reader)?;
    reader.read_content(content)
}

pub fn parse_flat(bytes: Vec<u8>) -> Result<Document, ExtractionError> {
    Reader::default().read_content(bytes)
}

/// The state that an element passes to its descendants.
#[derive(Clone, Copy, Default)]
struct Scope {
    text: TextStyle,
    paragraph: ParagraphFormat,
    flow: Flow,
    is_in_paragraph: bool,
    is_bibliography: bool,
}

#[derive(Default)]
struct Reader<'a, 'b> {
    /// `None` for a flat file and for an embedded object.
    package: Option<&'a mut Package<'b>>,
    builder: DocumentBuilder,
    /// By family and name.
    styles: Styles,
    open_style: Option<(String, Style)>,
    has_backdrop: bool,
    scopes: Vec<Scope>,
    /// The size of the latest frame in inches, until its picture or object is read. A frame lists
    /// alternative representations of one thing.
    frame_extent: Option<[f32; 2]>,
    limit_error: Option<ExtractionError>,
}

impl Reader<'_, '_> {
    fn read_content(mut self, bytes: Vec<u8>) -> Result<Document, ExtractionError> {
        visit(bytes, &mut self)?;
        self.limit_error.map_or_else(|| self.builder.finish(), Err)
    }

    fn get_scope(&self) -> Scope {
        self.scopes.last().copied().unwrap_or_default()
    }

    fn get_visibility(&self) -> Visibility {
        self.get_scope().text.get_visibility_on(self.has_backdrop)
    }

    fn write_text(&mut self, text: &str) {
        let Scope { flow, is_in_paragraph, is_bibliography, .. } = self.get_scope();
        if is_in_paragraph {
            self.builder.write_text(flow, text, self.get_visibility());
            if is_bibliography {
                self.builder.mark_bibliography(flow);
            }
        }
    }

    fn read_definition(&mut self, element: &Element<'_>) {
        match element.name() {
            "style" => {
                let get_key =
                    |name| Some(format!("{} {}", element.get("family")?, element.get(name)?));
                let mut style = Style { parent: get_key("parent-style-name"), ..Style::default() };
                let name = element.get("display-name").or_else(|| element.get("name"));
                style.properties.paragraph.style_kind =
                    classify_style_name(&name.unwrap_or_default());
                self.open_style = get_key("name").map(|key| (key, style));
            }
            "page-layout-properties" | "drawing-page-properties" => {
                let background = parse_properties(element).text.background;
                self.has_backdrop |= background.is_some_and(|paint| paint != Paint::WHITE);
            }
            "background-image" => self.has_backdrop |= element.get("href").is_some(),
            name if name.ends_with("-properties") => {
                self.has_backdrop |= element.has("run-through", "background");
                if let Some((_, style)) = &mut self.open_style {
                    style.properties = parse_properties(element).inherit_from(style.properties);
                }
            }
            _ => {}
        }
    }

    fn resolve_style(&self, element: &Element<'_>) -> Option<Properties> {
        let family = match element.name() {
            "p" | "h" => "paragraph",
            "span" | "a" => "text",
            family @ ("table" | "table-row" | "table-cell" | "section") => family,
            _ => return None,
        };
        self.styles.resolve_style(&format!("{family} {}", element.get("style-name")?))
    }

    /// Reads the paragraphs of an embedded chart, spreadsheet or text.
    fn read_object(&mut self, link: &str, flow: Flow) -> Result<(), ExtractionError> {
        let Some(package) = &mut self.package else { return Ok(()) };
        let part = resolve("", &format!("{link}/content.xml"));
        match package.required(&part).and_then(parse_flat) {
            Ok(document) => {
                for paragraph in document.text.trim_end().split("\n\n") {
                    self.builder.write_figure_text(flow, paragraph, Visibility::Shown);
                }
            }
            Err(error) => self.builder.add_warning(format_part_warning(&part, error)?),
        }
        Ok(())
    }

    /// Handles the first representation in a frame.
    fn open_frame_content(&mut self, element: &Element<'_>, flow: Flow) {
        let Some(extent) = self.frame_extent.take() else { return };
        match (element.name(), element.get("href")) {
            ("image", _) => self.builder.add_picture(flow, extent),
            ("object-ole", _) => self.builder.add_unread_object("OLE"),
            (_, Some(link)) if self.limit_error.is_none() => {
                self.limit_error = self.read_object(&link, flow).err();
            }
            _ => {}
        }
    }
}

impl Visitor for Reader<'_, '_> {
    fn open(&mut self, element: &Element<'_>) -> bool {
        let mut scope = self.get_scope();
        let style = self.resolve_style(element).unwrap_or_default();
        scope.text = style.text.over(scope.text);
        match element.name() {
            "tracked-changes" | "annotation" | "note-citation" | "desc" | "ruby-text"
            | "number" | "forms" | "script" | "binary-data" | "page-number" | "page-count" => {
                return false;
            }
            "object" | "object-ole" => {
                self.open_frame_content(element, scope.flow);
                return false;
            }
            name @ ("p" | "h") => {
                scope.is_in_paragraph = true;
                scope.paragraph = style.paragraph.inherit_from(scope.paragraph);
                if name == "h" {
                    scope.paragraph.style_kind = Some(RegionKind::Heading);
                }
            }
            "s" => self.write_text(" "),
            "tab" => self.write_text("\t"),
            "line-break" => self.builder.write_gap(scope.flow, Gap::Line),
            "table" => scope.paragraph.is_in_table = true,
            "list" | "numbered-paragraph" => scope.paragraph.is_list_item = Some(true),
            "bibliography" => scope.is_bibliography = true,
            "note-body" | "footnote-body" | "endnote-body" => {
                scope = Scope { flow: Flow::Note, ..Scope::default() }
            }
            name @ ("header" | "header-left" | "header-first" | "footer" | "footer-left"
            | "footer-first") => {
                if element.has("display", "false") {
                    return false;
                }
                scope.flow = if name.starts_with("header") { Flow::Header } else { Flow::Footer };
            }
            // A frame's title is its alternative text; in a paragraph, a title is a visible field.
            "frame" => {
                scope.is_in_paragraph = false;
                let get_inches = |name| parse_inches(&element.get(name)?);
                self.frame_extent =
                    Some(["width", "height"].map(|name| get_inches(name).unwrap_or(0.0)));
            }
            name @ ("text-box" | "image" | "g" | "custom-shape" | "rect" | "ellipse" | "circle"
            | "line" | "polygon" | "polyline" | "regular-polygon" | "path"
            | "connector" | "caption" | "measure") => {
                if name == "image" {
                    self.open_frame_content(element, scope.flow);
                }
                let text = TextStyle { background: Some(Paint::Unknown), ..TextStyle::default() };
                scope = Scope { text, flow: scope.flow.to_text_box(), ..Scope::default() };
            }
            "section" => {
                scope.is_bibliography |=
                    element.get("name").is_some_and(|name| is_bibliography_field(&name));
                scope.text.hidden =
                    scope.text.hidden.or(element.has("display", "none").then_some(true));
            }
            "hidden-text" if element.has("is-hidden", "true") => scope.text.hidden = Some(true),
            "hidden-paragraph" if element.has("is-hidden", "true") => {
                if let Some(paragraph) = self.scopes.last_mut() {
                    paragraph.text.hidden = Some(true);
                }
            }
            _ => self.read_definition(element),
        }
        self.scopes.push(scope);
        true
    }

    fn close(&mut self, name: &str) {
        let scope = self.scopes.pop().unwrap_or_default();
        match name {
            "p" | "h" => self.builder.end_paragraph(scope.flow, scope.paragraph),
            "table-cell" => self.builder.end_cell(scope.flow),
            "table-row" => self.builder.end_row(scope.flow),
            "style" => {
                if let Some((key, style)) = self.open_style.take() {
                    self.styles.insert(key, style);
                }
            }
            _ => {}
        }
    }

    /// A sequence of white space is one space.
    fn text(&mut self, text: &str) {
        let scope = self.get_scope();
        if !scope.is_in_paragraph || self.get_visibility() == Visibility::Collapsed {
            return self.write_text(text);
        }
        for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 {
                self.builder.write_gap(scope.flow, Gap::Space);
            }
            self.write_text(word);
        }
    }
}
