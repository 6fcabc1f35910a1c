//! Interprets content streams, as far as they position text or paint behind or over it.

use std::rc::Rc;

use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use hayro_syntax::content::{Instruction, UntypedIter};
use hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro_syntax::page::{Page, Resources};
use memchr::memmem;

use super::font::Fonts;
use super::layers::HiddenLayers;
use super::page_content::{Glyph, Occluder, PageContent, get_direction};
use super::path::Path;
use super::spelling::{normalized, text_string};
use super::state::{GraphicsState, TextRenderMode};
use crate::extract::ExtractionError;
use crate::extract::limits::{ResourceBudget, check_depth};
use crate::extract::style::{Paint, TINY_POINTS, Visibility};

/// Terminates a recursive form.
const MAX_FORM_DEPTH: usize = 16;
/// Charges against the budget, so that exponentially nested forms exhaust it quickly.
const FORM_COST: u64 = 1024;
pub const GLYPH_COST: u64 = 32;
const MAX_OCCLUDER_COUNT: usize = 1 << 16;

/// State that the pages of one file share.
pub struct FileContext<'a> {
    pub fonts: Fonts<'a>,
    pub hidden_layers: HiddenLayers,
    pub budget: ResourceBudget,
}

/// Interprets the content streams of `page`.
pub fn interpret_page<'a>(
    page: &Page<'a>,
    context: &mut FileContext<'a>,
) -> Result<PageContent, ExtractionError> {
    let media_box = to_rect(page.media_box());
    let crop_box = to_rect(page.crop_box()).intersect(media_box);
    let crop_box = if crop_box.is_zero_area() { media_box } else { crop_box };
    let mut content = PageContent::new(media_box, crop_box);
    let streams: Vec<Object<'_>> = match page.raw().get("Contents") {
        Some(Object::Array(streams)) => {
            let resolved: Vec<_> = streams.filter_iter().collect();
            content.is_damaged = resolved.len() < streams.raw_iter().count();
            resolved
        }
        Some(stream) => vec![stream],
        None => {
            content.is_damaged = page.raw().contains_key("Contents");
            Vec::new()
        }
    };
    // An instruction may span two streams, so they are concatenated.
    let mut instructions = Vec::new();
    for stream in streams {
        match stream.into_stream().and_then(|stream| stream.decoded_data().ok()) {
            Some(data) => {
                context.budget.spend(data.len() as u64)?;
                instructions.extend_from_slice(&data);
                instructions.push(b'\n');
            }
            None => content.is_damaged = true,
        }
    }
    let state = GraphicsState::new(Affine::IDENTITY, media_box);
    ContentInterpreter::new(context, &mut content, page.resources(), state).run(&instructions)?;
    Ok(content)
}

pub fn to_rect(rect: object::Rect) -> Rect {
    Rect::new(rect.x0, rect.y0, rect.x1, rect.y1).abs()
}

pub fn get_form_matrix(form: &Stream<'_>) -> Affine {
    form.dict().get("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

/// The context in which a content stream is drawn.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum StreamRole {
    #[default]
    Page,
    Figure,
    /// Text that overflows an annotation is not hidden, since a viewer can scroll to it.
    Annotation,
}

#[derive(Default)]
struct MarkedContent {
    /// The `ActualText` of the sequence, and the index of its first glyph.
    replacement: Option<(Rc<str>, usize)>,
    /// Whether the sequence or an enclosing one is in a layer, which a viewer may not draw.
    is_optional: bool,
    /// Whether that layer is certainly not drawn.
    is_hidden: bool,
}

/// Interprets one content stream.
pub struct ContentInterpreter<'p, 'a> {
    context: &'p mut FileContext<'a>,
    page: &'p mut PageContent,
    resources: &'p Resources<'a>,
    pub role: StreamRole,
    pub state: GraphicsState<'a>,
    form_depth: usize,
    /// Whether the stream is a form that belongs to a hidden layer.
    is_hidden_form: bool,
    saved_states: Vec<GraphicsState<'a>>,
    text_matrix: Affine,
    line_matrix: Affine,
    path: Path,
    marked_content: Vec<MarkedContent>,
}

impl<'p, 'a> ContentInterpreter<'p, 'a> {
    pub fn new(
        context: &'p mut FileContext<'a>,
        page: &'p mut PageContent,
        resources: &'p Resources<'a>,
        state: GraphicsState<'a>,
    ) -> Self {
        Self {
            context,
            page,
            resources,
            role: StreamRole::Page,
            state,
            form_depth: 0,
            is_hidden_form: false,
            saved_states: Vec::new(),
            text_matrix: Affine::IDENTITY,
            line_matrix: Affine::IDENTITY,
            path: Path::default(),
            marked_content: Vec::new(),
        }
    }

    /// After a syntax error, marks the page as damaged and resumes at the next text object.
    pub fn run(&mut self, mut stream: &[u8]) -> Result<(), ExtractionError> {
        loop {
            // The parser stops without an error where a stream is malformed or truncated.
            let (unread, is_in_text) = self.run_until_error(stream)?;
            let shows_text = || [b"Tj", b"TJ"].iter().any(|it| memmem::find(unread, *it).is_some());
            if !(is_in_text && unread.iter().any(u8::is_ascii_graphic) || shows_text()) {
                return Ok(());
            }
            self.page.is_damaged = true;
            // An unterminated string makes each attempt scan the remainder.
            self.context.budget.spend(unread.len() as u64)?;
            let is_delimiter = |byte: &u8| byte.is_ascii_whitespace();
            let is_text_start = |[before, operator @ .., after]: &[u8; 4]| {
                operator == b"BT" && is_delimiter(before) && is_delimiter(after)
            };
            let Some(offset) = unread.array_windows().position(is_text_start) else {
                return Ok(());
            };
            stream = &unread[offset + 1..];
            // The skipped instructions may have ended a layer or restored an earlier clipping path.
            self.marked_content.iter_mut().for_each(|sequence| sequence.is_hidden = false);
            (self.state.clip, self.state.can_occlude) = (self.page.media_box, false);
        }
    }

    /// Returns the unparsed remainder of `stream`, and whether a text object is open.
    fn run_until_error<'s>(
        &mut self,
        stream: &'s [u8],
    ) -> Result<(&'s [u8], bool), ExtractionError> {
        let mut instructions = UntypedIter::new(stream);
        let (mut numbers, mut unread, mut is_in_text) = (Vec::new(), stream, false);
        while let Some(instruction) = instructions.next() {
            numbers.clear();
            numbers.extend(instruction.operands().filter_map(|operand| match operand {
                Object::Number(number) => Some(number.as_f64()),
                _ => None,
            }));
            let operator: &[u8] = instruction.operator;
            self.apply_numeric_operands(operator, &numbers);
            self.apply_object_operand(&instruction)?;
            check_depth(self.saved_states.len().max(self.marked_content.len()))?;
            is_in_text = operator == b"BT" || is_in_text && operator != b"ET";
            if let Some(last) = operator.last().and_then(|last| stream.element_offset(last)) {
                unread = &stream[last + 1..];
            }
        }
        Ok((unread, is_in_text))
    }

    fn apply_numeric_operands(&mut self, operator: &[u8], numbers: &[f64]) {
        let state = &mut self.state;
        let transform = state.transform;
        let to_page = |x, y| transform * Point::new(x, y);
        match (operator, numbers) {
            (b"q", _) => self.saved_states.push(state.clone()),
            (b"Q", _) => self.state = self.saved_states.pop().unwrap_or_else(|| state.clone()),
            (b"cm", &[a, b, c, d, e, f]) => state.transform *= Affine::new([a, b, c, d, e, f]),
            (b"BT", _) => self.start_line(Affine::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => self.start_line(Affine::new([a, b, c, d, e, f])),
            (b"Td", &[x, y]) => self.move_line(x, y),
            (b"TD", &[x, y]) => {
                state.leading = -y;
                self.move_line(x, y);
            }
            (b"T*" | b"'" | b"\"", _) => {
                if let &[word, character] = numbers {
                    (state.word_spacing, state.character_spacing) = (word, character);
                }
                self.move_line(0.0, -self.state.leading);
            }
            (b"Tf", &[size]) => state.font_size = size,
            (b"Tc", &[spacing]) => state.character_spacing = spacing,
            (b"Tw", &[spacing]) => state.word_spacing = spacing,
            (b"Tz", &[percent]) => state.horizontal_scale = percent / 100.0,
            (b"TL", &[leading]) => state.leading = leading,
            (b"Ts", &[rise]) => state.rise = rise,
            (b"Tr", &[mode]) => {
                state.render_mode = mode as u8;
                // Modes 4 to 7 add the glyph outlines to the clipping path.
                state.can_occlude &= state.render_mode < 4;
            }
            (b"g" | b"rg" | b"k", _) => {
                state.fill_is_direct = true;
                state.set_fill(numbers);
            }
            (b"sc" | b"scn", _) => state.set_fill(numbers),
            (b"re", &[x, y, width, height]) => {
                self.path.move_to(to_page(x, y));
                self.path.line_to(to_page(x + width, y));
                self.path.line_to(to_page(x + width, y + height));
                self.path.line_to(to_page(x, y + height));
            }
            (b"m", &[x, y]) => self.path.move_to(to_page(x, y)),
            (b"l", &[x, y]) => self.path.line_to(to_page(x, y)),
            (b"c", &[a, b, c, d, x, y]) => {
                self.add_curve(Some(to_page(a, b)), to_page(c, d), to_page(x, y));
            }
            (b"v", &[c, d, x, y]) => self.add_curve(None, to_page(c, d), to_page(x, y)),
            (b"y", &[a, b, x, y]) => {
                self.add_curve(Some(to_page(a, b)), to_page(x, y), to_page(x, y));
            }
            (b"f" | b"F" | b"f*", _) => self.paint_path(true, false),
            (b"B" | b"B*" | b"b" | b"b*", _) => self.paint_path(true, true),
            (b"S" | b"s", _) => self.paint_path(false, true),
            (b"n", _) => self.path.clear(),
            (b"W" | b"W*", _) => {
                state.clip = state.clip.intersect(self.path.bounds.unwrap_or(state.clip));
                state.can_occlude &= self.path.is_rectangle();
            }
            (b"sh", _) => self.page.fills.cover(state.clip),
            (b"BI", _) => self.draw_image(),
            (b"EMC", _) => self.end_marked_content(),
            _ => {}
        }
    }

    fn apply_object_operand(
        &mut self,
        instruction: &Instruction<'_, '_>,
    ) -> Result<(), ExtractionError> {
        let operand = instruction.operands().filter(|it| !matches!(it, Object::Number(_))).last();
        let resources = self.resources;
        match (&**instruction.operator, operand) {
            (b"Tj" | b"'" | b"\"", Some(Object::String(text))) => self.show_text(text)?,
            (b"TJ", Some(Object::Array(elements))) => {
                for element in elements.iter::<Object<'_>>() {
                    match element {
                        Object::String(text) => self.show_text(&text)?,
                        Object::Number(adjustment) => {
                            self.advance_text(-adjustment.as_f64() / 1000.0 * self.state.font_size);
                        }
                        _ => {}
                    }
                }
            }
            (b"Tf", Some(Object::Name(name))) => {
                let dict = resources.get_font(name).unwrap_or_default();
                self.state.font = self.context.fonts.get(&dict);
            }
            (b"cs", Some(Object::Name(name))) => self.state.set_color_space(name, resources),
            (b"gs", Some(Object::Name(name))) => {
                self.set_parameters(&resources.get_ext_g_state(name).unwrap_or_default());
            }
            (b"BMC" | b"BDC", _) => self.begin_marked_content(instruction),
            (b"Do", Some(Object::Name(name))) => match resources.get_x_object(name) {
                Some(form) if is_form(form.dict()) => self.draw_form(&form)?,
                Some(_) => self.draw_image(),
                None => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn set_parameters(&mut self, parameters: &Dict<'a>) {
        self.state.set_parameters(parameters);
        if let Some(entry) = parameters.get::<Array<'_>>("Font") {
            let mut elements = entry.flex_iter();
            self.state.font = self.context.fonts.get(&elements.next().unwrap_or_default());
            self.state.font_size = elements.next().unwrap_or(self.state.font_size);
        }
    }

    fn start_line(&mut self, matrix: Affine) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.start_line(self.line_matrix.pre_translate(Vec2::new(x, y)));
    }

    /// One unit of advance, in text space.
    fn get_advance_unit(&self) -> Vec2 {
        match &self.state.font {
            Some(font) if font.is_vertical() => Vec2::new(0.0, 1.0),
            _ => Vec2::new(self.state.horizontal_scale, 0.0),
        }
    }

    fn advance_text(&mut self, distance: f64) {
        self.text_matrix = self.text_matrix.pre_translate(self.get_advance_unit() * distance);
    }

    fn show_text(&mut self, bytes: &[u8]) -> Result<(), ExtractionError> {
        let state = &self.state;
        let Some(font) = &state.font else { return Ok(()) };
        self.context.budget.spend(GLYPH_COST * bytes.len() as u64)?;
        let to_page = state.transform * self.text_matrix;
        let start = to_page * Point::new(0.0, state.rise);
        let unit = self.get_advance_unit();
        let step = (to_page.with_translation(Vec2::ZERO) * unit.to_point()).to_vec2();
        let scale = to_page.determinant() * unit.length() / step.length();
        let size = (scale * state.font_size * font.em).abs();
        let mut forward =
            step * state.font_size.signum() * if font.is_vertical() { -1.0 } else { 1.0 };
        // OCR programs mirror the text layer of right-to-left lines.
        if scale < 0.0 && forward.x < -forward.y.abs() {
            forward = -forward;
        }
        // Rounded, because each line of a scan has its own skew.
        let angle = if forward.y == 0.0 && forward.x > 0.0 {
            0
        } else {
            (forward.atan2().to_degrees() / 10.0).round().rem_euclid(36.0) as i16 * 10
        };
        let along = get_direction(angle);
        let raised = if font.is_vertical() { Vec2::ZERO } else { along.turn_90() * size / 3.0 };
        // No part of a glyph whose center is outside this area is inside the clipping path.
        let margin = if state.clip.size().min_side() < 0.5 { f64::MIN } else { 0.7 * size };
        let visible_area = state.clip.inflate(margin, margin);
        let is_clipped = self.role != StreamRole::Annotation;
        let render_mode = match self.is_in_hidden_layer() {
            true => TextRenderMode::Invisible,
            false => state.get_text_render_mode(),
        };
        let mut distance = 0.0;
        for character in font.characters(bytes) {
            let origin = (start + step * distance).to_vec2();
            let extent = step * character.advance * state.font_size;
            let center = (origin + extent / 2.0 + raised).to_point();
            distance += character.advance * state.font_size + state.character_spacing;
            distance += if character.is_space_code { state.word_spacing } else { 0.0 };
            self.page.glyphs.push(Glyph {
                text: character.text,
                angle,
                x: (origin.dot(along) + extent.dot(along).min(0.0)) as f32,
                y: origin.cross(along) as f32,
                width: extent.dot(along).abs() as f32,
                size: size as f32,
                center,
                render_mode,
                visibility: Visibility::Shown,
                is_bold: font.is_bold,
                is_in_figure: self.role == StreamRole::Figure,
                is_occluded: is_clipped && !visible_area.contains(center),
            });
        }
        self.advance_text(distance);
        Ok(())
    }

    fn is_in_optional_content(&self) -> bool {
        self.marked_content.last().is_some_and(|sequence| sequence.is_optional)
    }

    fn is_in_hidden_layer(&self) -> bool {
        self.is_hidden_form || self.marked_content.last().is_some_and(|sequence| sequence.is_hidden)
    }

    fn begin_marked_content(&mut self, instruction: &Instruction<'_, '_>) {
        let mut sequence = MarkedContent {
            replacement: None,
            is_optional: self.is_in_optional_content(),
            is_hidden: self.is_in_hidden_layer(),
        };
        for operand in instruction.operands() {
            match operand {
                Object::Name(tag) if tag.as_str() == "OC" => sequence.is_optional = true,
                Object::Name(name) if sequence.is_optional => {
                    let properties = &self.resources.properties;
                    sequence.is_hidden |=
                        self.context.hidden_layers.contains_entry(properties, &**name);
                }
                Object::Dict(properties) => {
                    let text = properties.get::<object::String<'_>>("ActualText");
                    let text = text.map(|text| normalized(&text_string(&text)).into());
                    sequence.replacement = text.zip(Some(self.page.glyphs.len()));
                }
                _ => {}
            }
        }
        self.marked_content.push(sequence);
    }

    /// Replaces the glyphs of a sequence that has `ActualText` by one glyph with that text.
    fn end_marked_content(&mut self) {
        let Some((text, first)) = self.marked_content.pop().and_then(|it| it.replacement) else {
            return;
        };
        let glyphs = &mut self.page.glyphs;
        let Some([merged, rest @ ..]) = glyphs.get_mut(first..) else { return };
        // A replacement that is much longer than its glyphs is not what a reader sees.
        if text.chars().count() > 8 * (1 + rest.len()) {
            return;
        }
        for part in rest.iter().filter(|part| (part.y - merged.y).abs() < part.size) {
            let end = merged.end().max(part.end());
            merged.x = merged.x.min(part.x);
            merged.width = end - merged.x;
            merged.is_occluded &= part.is_occluded;
        }
        merged.text = text;
        glyphs.truncate(first + 1);
        let later_occluders = self.page.occluders.iter_mut().rev();
        for occluder in later_occluders.take_while(|it| it.glyph_count > first + 1) {
            occluder.glyph_count = first + 1;
        }
    }

    fn add_curve(&mut self, first_control: Option<Point>, second_control: Point, end: Point) {
        self.page.curve_count += 1;
        self.path.curve_to(first_control, second_control, end);
    }

    fn paint_path(&mut self, is_filled: bool, is_stroked: bool) {
        if let Some(bounds) = self.path.bounds.filter(|it| it.overlaps(self.state.clip)) {
            let bounds = bounds.intersect(self.state.clip);
            let is_colored = is_filled && !self.state.has_white_fill();
            if is_colored {
                self.page.fills.cover(bounds);
            }
            if (is_colored || is_stroked) && self.role == StreamRole::Page {
                self.page.add_graphic(bounds);
            }
            if is_filled {
                self.add_occluder(bounds);
            }
        }
        self.path.clear();
    }

    fn add_occluder(&mut self, bounds: Rect) {
        let glyph_count = self.page.glyphs.len();
        if glyph_count > 0
            && bounds.size().min_side() > f64::from(TINY_POINTS)
            && self.state.is_opaque()
            && self.state.fill != Paint::Unknown
            && !self.is_in_optional_content()
            && self.page.occluders.len() < MAX_OCCLUDER_COUNT
            && let Some(polygon) = self.path.to_convex_polygon()
        {
            self.page.occluders.push(Occluder { polygon, bounds, glyph_count });
        }
    }

    /// An image is no occluder: it may depict the text under it, as a scan does.
    fn draw_image(&mut self) {
        let bounds = self.state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        let bounds = bounds.intersect(self.state.clip);
        self.page.images.cover(bounds);
        if self.role == StreamRole::Page {
            self.page.add_graphic(bounds);
        }
    }

    pub fn draw_form(&mut self, form: &Stream<'a>) -> Result<(), ExtractionError> {
        self.context.budget.spend(FORM_COST)?;
        let Ok(instructions) = form.decoded_data() else {
            self.page.is_damaged = true;
            return Ok(());
        };
        if self.form_depth == MAX_FORM_DEPTH {
            return Ok(());
        }
        self.context.budget.spend(instructions.len() as u64)?;
        let mut state = self.state.clone();
        state.transform *= get_form_matrix(form);
        if let Some(bounds) = form.dict().get("BBox").map(to_rect) {
            state.clip = state.clip.intersect(state.transform.transform_rect_bbox(bounds));
        }
        let [_, shear_y, shear_x, ..] = state.transform.as_coeffs();
        state.can_occlude = state.is_opaque()
            && (shear_x, shear_y) == (0.0, 0.0)
            && !(self.is_in_optional_content() || form.dict().contains_key("OC"));
        let mut role = self.role;
        if role == StreamRole::Page && !self.page.is_page_sized(state.clip) {
            role = StreamRole::Figure;
            self.page.add_graphic(state.clip);
        }
        let is_hidden = self.is_in_hidden_layer()
            || self.context.hidden_layers.contains_entry(form.dict(), "OC");
        let own_resources = form.dict().get("Resources").map(Resources::new);
        let resources = own_resources.as_ref().unwrap_or(self.resources);
        let mut interpreter = ContentInterpreter::new(self.context, self.page, resources, state);
        (interpreter.role, interpreter.form_depth) = (role, self.form_depth + 1);
        interpreter.is_hidden_form = is_hidden;
        interpreter.run(&instructions)
    }
}

fn is_form(x_object: &Dict<'_>) -> bool {
    x_object.contains_key("BBox")
        || x_object.get::<Name<'_>>("Subtype").is_some_and(|subtype| subtype.as_str() == "Form")
}
