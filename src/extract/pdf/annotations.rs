//! The text of form fields, text boxes and stamps.

use std::iter::successors;

use hayro_font::kurbo::{Affine, Rect};
use hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro_syntax::page::Page;

use super::content::{
    ContentInterpreter, FileContext, GLYPH_COST, StreamRole, get_form_matrix, to_rect,
};
use super::page_content::{Glyph, PageContent};
use super::spelling::{normalized, text_string};
use super::state::GraphicsState;
use crate::extract::ExtractionError;
use crate::extract::style::{TINY_POINTS, Visibility};

/// Annotation flags `Hidden` and `NoView`.
const NOT_DISPLAYED_FLAGS: u32 = 0b10_0010;
/// Field flag `Password`.
const PASSWORD_FLAG: u32 = 1 << 13;
/// Terminates a cycle of `Parent` entries.
const MAX_FIELD_DEPTH: usize = 32;
/// In points, for a field whose font size is automatic.
const DEFAULT_FONT_SIZE: f64 = 10.0;

/// Appends the glyphs of the annotations of `page` to `content`.
pub fn interpret_annotations<'a>(
    page: &Page<'a>,
    context: &mut FileContext<'a>,
    content: &mut PageContent,
) -> Result<(), ExtractionError> {
    let annotations = page.raw().get::<Array<'_>>("Annots");
    for annotation in annotations.iter().flat_map(Array::filter_iter::<Dict<'_>>) {
        let Some(subtype) = annotation.get::<Name<'_>>("Subtype") else { continue };
        if !matches!(subtype.as_str(), "Widget" | "FreeText" | "Stamp" | "Watermark")
            || annotation.get::<u32>("F").unwrap_or(0) & NOT_DISPLAYED_FLAGS != 0
        {
            continue;
        }
        let Some(bounds) = annotation.get("Rect").map(to_rect) else { continue };
        let glyph_count = content.glyphs.len();
        let mut state = GraphicsState::new(Affine::IDENTITY, content.media_box);
        // A viewer may regenerate or omit an appearance, so its shapes hide nothing for certain.
        state.can_occlude = false;
        state.font_size = 0.0;
        let mut interpreter = ContentInterpreter::new(context, content, page.resources(), state);
        interpreter.role = StreamRole::Annotation;
        if let Some((appearance, transform)) = get_appearance(&annotation, bounds) {
            interpreter.state.transform = transform;
            interpreter.draw_form(&appearance)?;
        }
        if let Some(default_style) = get_inherited::<object::String<'_>>(&annotation, "DA") {
            interpreter.run(&default_style)?;
        }
        let state = interpreter.state;
        if content.glyphs.len() == glyph_count
            && let Some(value) = get_value(&annotation, subtype.as_str())
        {
            context.budget.spend(GLYPH_COST * value.len() as u64)?;
            // White text in a field with its own background colour is visible.
            let style = annotation.get::<Dict<'_>>("MK").unwrap_or_default();
            if style.contains_key("BG") || annotation.contains_key("C") {
                content.fills.cover(bounds);
            }
            add_value(&value, bounds, &state, content);
        }
    }
    Ok(())
}

/// The normal appearance stream, and the transform that maps it to `bounds`.
fn get_appearance<'a>(annotation: &Dict<'a>, bounds: Rect) -> Option<(Stream<'a>, Affine)> {
    let form: Stream<'_> = annotation.get::<Dict<'_>>("AP")?.get("N")?;
    let source = get_form_matrix(&form).transform_rect_bbox(to_rect(form.dict().get("BBox")?));
    let transform = Affine::translate(-source.origin().to_vec2())
        .then_scale_non_uniform(bounds.width() / source.width(), bounds.height() / source.height())
        .then_translate(bounds.origin().to_vec2());
    transform.is_finite().then_some((form, transform))
}

fn get_inherited<'a, T: TryFrom<Object<'a>>>(field: &Dict<'a>, key: &str) -> Option<T> {
    successors(Some(field.clone()), |field| field.get("Parent"))
        .take(MAX_FIELD_DEPTH)
        .find_map(|field| field.get::<Object<'a>>(key)?.try_into().ok())
}

/// The text from which a viewer generates a missing appearance.
fn get_value(annotation: &Dict<'_>, subtype: &str) -> Option<String> {
    let is_password = get_inherited::<u32>(annotation, "Ff").unwrap_or(0) & PASSWORD_FLAG != 0;
    let value = match subtype {
        "FreeText" => annotation.get("Contents")?,
        "Widget" if !is_password => get_inherited(annotation, "V")?,
        _ => return None,
    };
    match value {
        Object::String(text) => Some(text_string(&text)),
        Object::Stream(stream) => Some(text_string(&stream.decoded_data().ok()?)),
        Object::Array(choices) => {
            let choices = choices.filter_iter::<object::String<'_>>();
            Some(choices.map(|choice| text_string(&choice) + "\n").collect())
        }
        _ => None,
    }
}

/// Adds each line of `value` as one glyph, which preserves its logical order and its spaces.
fn add_value(value: &str, bounds: Rect, state: &GraphicsState<'_>, content: &mut PageContent) {
    let size = if state.font_size > 0.0 { state.font_size } else { DEFAULT_FONT_SIZE };
    let lines = value.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    for (index, line) in lines.enumerate() {
        content.glyphs.push(Glyph {
            text: normalized(line).into(),
            angle: 0,
            x: bounds.x0 as f32,
            y: (size * (1.0 + 1.2 * index as f64) - bounds.y1) as f32,
            width: bounds.width().min(0.5 * size * line.len() as f64) as f32,
            size: size as f32,
            center: bounds.center(),
            render_mode: state.get_text_render_mode(),
            visibility: Visibility::Shown,
            is_bold: false,
            is_in_figure: false,
            is_occluded: bounds.size().min_side() < f64::from(TINY_POINTS),
        });
    }
}
