//! PowerPoint presentations. Each slide is a page: its title, its other shapes, then its notes.

use std::collections::HashSet;

use super::alternate_content::AlternateContent;
use super::figure::{get_figure_id, read_figure};
use super::package::{Package, format_part_warning};
use super::relationships::Relationships;
use super::xml::{Element, Visitor, each_element, visit};
use crate::analysis::RegionKind;
use crate::extract::style::{TextStyle, Visibility};
use crate::extract::writer::{Gap, Writer};
use crate::extract::{Document, ExtractionError};

/// A slide is a picture if pictures cover this fraction of it and it has little more than a title.
const MIN_PICTURE_COVERAGE: f32 = 0.5;
const MAX_PICTURE_SLIDE_BYTES: usize = 100;

pub fn parse(package: &mut Package<'_>, main_part: &str) -> Result<Document, ExtractionError> {
    let relationships = Relationships::read(package, main_part)?;
    let (mut slide_parts, mut slide_area) = (Vec::new(), f32::INFINITY);
    each_element(package.required(main_part)?, |element| match element.name() {
        "sldId" => slide_parts.extend(relationships.get_target(element.get_relationship_id())),
        "sldSz" => slide_area = parse_area(element).unwrap_or(slide_area),
        _ => {}
    })?;
    let mut presentation = Presentation::default();
    let (mut pages, mut picture_slides) = (Vec::new(), Vec::new());
    for part in &slide_parts {
        presentation.writer.gap(Gap::Paragraph);
        pages.push(presentation.writer.close_gap(false));
        match presentation.write_slide(package, part) {
            Ok(picture_area) if picture_area >= slide_area * MIN_PICTURE_COVERAGE => {
                picture_slides.push(pages.len().to_string());
            }
            Ok(_) => {}
            Err(error) => presentation.add_failure(part, error)?,
        }
    }
    let Presentation { writer, mut warnings, first_error, .. } = presentation;
    let document = writer.finish();
    if let Some(error) = first_error
        && document.text.is_empty()
    {
        return Err(error);
    }
    if !picture_slides.is_empty() {
        let noun = if picture_slides.len() == 1 { "slide" } else { "slides" };
        let numbers = picture_slides.join(", ");
        warnings.push(format!(
            "any text in the pictures of {noun} {numbers} was not read; run OCR to include it"
        ));
    }
    Ok(Document { pages, warnings, ..document })
}

fn parse_area(element: &Element<'_>) -> Option<f32> {
    Some(element.parse_number("cx")? * element.parse_number("cy")?)
}

#[derive(Default)]
struct Presentation {
    writer: Writer,
    seen_footers: HashSet<String>,
    warnings: Vec<String>,
    first_error: Option<ExtractionError>,
}

impl Presentation {
    fn add_failure(&mut self, part: &str, error: ExtractionError) -> Result<(), ExtractionError> {
        self.first_error.get_or_insert_with(|| error.clone());
        self.warnings.push(format_part_warning(part, error)?);
        Ok(())
    }

    /// Returns the area of the slide's pictures, or 0 if it has enough text of its own.
    fn write_slide(
        &mut self,
        package: &mut Package<'_>,
        part: &str,
    ) -> Result<f32, ExtractionError> {
        let relationships = Relationships::read(package, part)?;
        let mut slide = SlideReader::default();
        visit(package.required(part)?, &mut slide)?;
        slide.blocks.sort_by_key(|block| match block {
            Block::Paragraph(Some(RegionKind::Heading), _) => 0,
            Block::Paragraph(Some(RegionKind::HeaderFooter), _) => 2,
            _ => 1,
        });
        let mut text_bytes = 0;
        for block in slide.blocks {
            let id = match block {
                Block::Paragraph(kind, runs) => {
                    text_bytes += self.write_paragraph(kind, &runs);
                    continue;
                }
                Block::Figure(id) => id,
            };
            let figure_part = relationships.get_target(Some(id.clone())).unwrap_or(id);
            match read_figure(package, &figure_part) {
                Ok(paragraphs) => {
                    for text in paragraphs {
                        text_bytes += self
                            .write_paragraph(Some(RegionKind::Table), &[(text, Visibility::Shown)]);
                    }
                }
                Err(error) => self.add_failure(&figure_part, error)?,
            }
        }
        if let Some(program_id) = slide.object_program_id {
            self.warnings.push(format!(
                "an embedded object of type {program_id:?} in {part:?} was not read"
            ));
        }
        if let Some(notes_part) = relationships.find_targets("notesSlide").next()
            && let Err(error) = self.write_notes(package, &notes_part)
        {
            self.add_failure(&notes_part, error)?;
        }
        Ok(match text_bytes {
            0 if slide.has_background_picture => f32::INFINITY,
            ..=MAX_PICTURE_SLIDE_BYTES => slide.picture_area,
            _ => 0.0,
        })
    }

    fn write_notes(
        &mut self,
        package: &mut Package<'_>,
        part: &str,
    ) -> Result<(), ExtractionError> {
        let mut notes = SlideReader::default();
        visit(package.required(part)?, &mut notes)?;
        for block in notes.blocks {
            if let Block::Paragraph(kind, runs) = block
                && kind != Some(RegionKind::HeaderFooter)
            {
                self.write_paragraph(Some(RegionKind::Footnote), &runs);
            }
        }
        Ok(())
    }

    /// Returns the number of bytes written. A footer is written only on its first slide.
    fn write_paragraph(
        &mut self,
        kind: Option<RegionKind>,
        runs: &[(String, Visibility)],
    ) -> usize {
        let texts = || runs.iter().map(|(text, _)| text.as_str());
        if kind == Some(RegionKind::HeaderFooter) && !self.seen_footers.insert(texts().collect()) {
            return 0;
        }
        self.writer.set_region(kind);
        runs.iter().for_each(|(text, visibility)| self.writer.write(text, *visibility));
        self.writer.gap(Gap::Paragraph);
        texts().map(str::len).sum()
    }
}

enum Block {
    Paragraph(Option<RegionKind>, Vec<(String, Visibility)>),
    /// The relationship id of a diagram or chart.
    Figure(String),
}

#[derive(Clone, Copy, Default)]
struct Shape {
    kind: Option<RegionKind>,
    is_hidden: bool,
    is_picture: bool,
    is_slide_number: bool,
}

#[derive(Default)]
struct SlideReader {
    blocks: Vec<Block>,
    /// In square EMU.
    picture_area: f32,
    has_background_picture: bool,
    object_program_id: Option<String>,
    alternate_content: AlternateContent,
    shape: Shape,
    outer_shapes: Vec<Shape>,
    runs: Vec<(String, Visibility)>,
    run_count: usize,
    font_points: Option<f32>,
    is_in_text: bool,
}

impl SlideReader {
    /// Color is ignored, because a layout, a master or another shape can be behind any text.
    fn add_run(&mut self, text: &str) {
        let style = TextStyle {
            hidden: Some(self.shape.is_hidden),
            points: self.font_points,
            ..TextStyle::default()
        };
        self.runs.push((text.to_owned(), style.visibility()));
        self.run_count += 1;
    }
}

fn is_shape(name: &str) -> bool {
    matches!(name, "sp" | "grpSp" | "pic" | "cxnSp" | "graphicFrame")
}

impl Visitor for SlideReader {
    fn open(&mut self, element: &Element<'_>) -> bool {
        match element.name() {
            name if is_shape(name) => {
                let shape = Shape {
                    is_hidden: self.shape.is_hidden,
                    is_picture: name == "pic",
                    ..Shape::default()
                };
                self.outer_shapes.push(std::mem::replace(&mut self.shape, shape));
            }
            "cNvPr" => self.shape.is_hidden |= element.parse_boolean("hidden") == Some(true),
            "ph" => match element.get("type").as_deref() {
                Some("title" | "ctrTitle") => self.shape.kind = Some(RegionKind::Heading),
                Some("hdr" | "ftr" | "dt") => self.shape.kind = Some(RegionKind::HeaderFooter),
                Some("sldNum") => self.shape.is_slide_number = true,
                _ => {}
            },
            "tbl" => self.shape.kind = Some(RegionKind::Table),
            "ext" if self.shape.is_picture => {
                self.picture_area += parse_area(element).unwrap_or(0.0)
            }
            "blip" if self.outer_shapes.is_empty() => self.has_background_picture = true,
            "oleObj" => {
                let program_id = element.get("progId").filter(|id| !id.starts_with("Equation"));
                self.object_program_id = self.object_program_id.take().or(program_id);
            }
            "r" | "fld" if self.shape.is_slide_number => return false,
            "r" | "fld" => self.font_points = None,
            "rPr" => self.font_points = element.parse_number("sz").map(|size| size / 100.0),
            "t" => self.is_in_text = true,
            "br" => self.runs.push(("\n".to_owned(), Visibility::Shown)),
            "relIds" | "chart" if !self.shape.is_hidden => {
                self.blocks.extend(get_figure_id(element).map(Block::Figure));
                self.run_count += 1;
            }
            "timing" | "extLst" => return false,
            _ => return self.alternate_content.open_element(element, self.run_count),
        }
        true
    }

    fn close(&mut self, name: &str) {
        match name {
            _ if is_shape(name) => self.shape = self.outer_shapes.pop().unwrap_or_default(),
            "t" => self.is_in_text = false,
            "p" => {
                let runs = std::mem::take(&mut self.runs);
                if runs.iter().any(|(text, _)| !text.trim().is_empty()) {
                    self.blocks.push(Block::Paragraph(self.shape.kind, runs));
                }
            }
            _ => self.alternate_content.close_element(name),
        }
    }

    fn text(&mut self, text: &str) {
        if self.is_in_text {
            self.add_run(text);
        }
    }
}
