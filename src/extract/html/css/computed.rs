//! Inheritance, and the visibility and layout that follow from an element's values.

use super::cascade::{CascadedValues, PageFeatures};
use super::declaration::Property::{self, *};
use super::value::{DEFAULT_FONT_PIXELS, MIN_VISIBLE_ALPHA, POINTS_PER_PIXEL, Value};
use crate::extract::html::tags;
use crate::extract::html::tree::Node;
use crate::extract::style::{self, Paint, TINY_POINTS};
use crate::extract::writer::Gap;

/// An absolutely positioned box is outside the viewport at this negative offset, in pixels.
const MIN_OFFSCREEN_POSITION: f32 = 999.0;
/// Layouts cancel smaller negative margins with other offsets.
const MIN_OFFSCREEN_MARGIN: f32 = 2500.0;
/// Horizontal spacing of this many pixels separates words.
const MIN_WORD_SPACING: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct ComputedStyle {
    /// Set by `display: none` and by whatever else no descendant can undo.
    is_removed: bool,
    is_invisible: bool,
    /// Outside the viewport or its container. A positioned descendant may still be visible.
    is_displaced: bool,
    opacity: f32,
    /// `None` if it is transparent.
    color: Option<Paint>,
    backdrop: Paint,
    has_paint_effect: bool,
    /// In pixels. `None` is unknown.
    font_size: Option<f32>,
    root_font_size: Option<f32>,
    is_scaled: bool,
    /// A flex or grid container, whose children are blocks.
    is_container: bool,
    pub is_preformatted: bool,
    pub gap_before: Gap,
    pub gap_after: Gap,
}

impl ComputedStyle {
    /// What the root element inherits.
    pub fn create_initial(page: PageFeatures) -> Self {
        let is_canvas_unknown = page.has_missing_sheet || page.has_dark_scheme;
        let font_size = (!page.has_missing_sheet).then_some(DEFAULT_FONT_PIXELS);
        Self {
            is_removed: false,
            is_invisible: false,
            is_displaced: false,
            opacity: 1.0,
            color: Some(Paint::Unknown),
            backdrop: if is_canvas_unknown { Paint::Unknown } else { Paint::WHITE },
            has_paint_effect: false,
            font_size,
            root_font_size: font_size,
            is_scaled: false,
            is_container: false,
            is_preformatted: false,
            gap_before: Gap::None,
            gap_after: Gap::None,
        }
    }

    pub fn compute_child(
        self,
        element: Node<'_>,
        values: &CascadedValues<'_>,
        page: PageFeatures,
    ) -> Self {
        let mut style = self;
        if let Some(size) = values.get_value(FontSize) {
            style.font_size = size.to_font_size(self.font_size, self.root_font_size);
        } else if page.has_missing_sheet {
            style.font_size = None;
        }
        if element.get_parent().is_none() {
            style.root_font_size = style.font_size;
        }
        match get_keyword(values, WhiteSpace) {
            "pre" | "pre-wrap" | "pre-line" | "break-spaces" => style.is_preformatted = true,
            "normal" | "nowrap" => style.is_preformatted = false,
            _ => {}
        }
        style.compute_colors(values, page);
        let is_block = style.compute_gaps(element, values);
        // Scripts reveal a page that is initially hidden, and e-readers show notes in a pop-up.
        let is_revealed = matches!(element.get_name(), "html" | "body")
            || element.get_tokens("epub:type").any(|role| role.trim_suffix('s').ends_with("note"));
        if !is_revealed {
            style.compute_visibility(values, is_block, page);
        }
        style.is_scaled |=
            values.get_value(Transform).is_some_and(|value| value.get_keyword() != "none");
        style
    }

    fn get_pixels(&self, values: &CascadedValues<'_>, property: Property) -> Option<f32> {
        let font_size = self.font_size.or(Some(DEFAULT_FONT_PIXELS));
        values.get_value(property)?.to_pixels(font_size, self.root_font_size.or(font_size))
    }

    fn compute_colors(&mut self, values: &CascadedValues<'_>, page: PageFeatures) {
        if let Some(color) = values.get_value(Color).filter(|color| color.get_keyword().is_empty())
        {
            self.color = color.to_paint();
        }
        let may_overlap = self.is_container
            || values.get_value(Position).is_some_and(|value| value.get_keyword() != "static")
            || values.get_value(Transform).is_some()
            || values.get_value(MarginTop).is_some_and(|margin| match margin {
                Value::Percentage(percentage) => *percentage < 0.0,
                _ => self.get_pixels(values, MarginTop).is_some_and(|pixels| pixels < 0.0),
            });
        let get_paint = |property| values.get_value(property)?.to_paint();
        self.backdrop = get_paint(BackgroundImage).or(get_paint(BackgroundColor)).unwrap_or(
            if may_overlap && page.has_graphics { Paint::Unknown } else { self.backdrop },
        );
        self.has_paint_effect |= values.get_value(PaintEffect).is_some();
    }

    /// Returns whether the element generates a box that has a size of its own.
    fn compute_gaps(&mut self, element: Node<'_>, values: &CascadedValues<'_>) -> bool {
        let default_gap = tags::get_default_gap(element.get_name());
        let display = get_keyword(values, Display);
        let is_floated = matches!(get_keyword(values, Float), "left" | "right");
        let is_blockified = self.is_container || is_floated || is_out_of_flow(values);
        let gap = match display {
            // A floated initial is part of the first word.
            _ if is_floated && default_gap == Gap::None && element.is_short_label() => Gap::None,
            _ if is_blockified => default_gap.max(Gap::Line),
            "inline" | "contents" if matches!(element.get_name(), "div" | "p") => Gap::None,
            "inline" | "inline-block" | "inline-flex" | "inline-grid"
                if default_gap == Gap::Paragraph =>
            {
                Gap::Space
            }
            "block" | "flex" | "grid" | "flow-root" | "list-item" | "-webkit-box" => {
                default_gap.max(Gap::Line)
            }
            _ if display.starts_with("table") => default_gap.max(Gap::Line),
            _ => default_gap,
        };
        let add_spacing = |sides: [Property; 2]| {
            let spacing: f32 =
                sides.into_iter().filter_map(|side| self.get_pixels(values, side)).sum();
            if spacing >= MIN_WORD_SPACING && !is_floated { gap.max(Gap::Space) } else { gap }
        };
        (self.gap_before, self.gap_after) =
            (add_spacing([MarginLeft, PaddingLeft]), add_spacing([MarginRight, PaddingRight]));
        self.is_container = display.ends_with("flex") || display.ends_with("grid");
        gap >= Gap::Line || display.starts_with("inline-")
    }

    fn compute_visibility(
        &mut self,
        values: &CascadedValues<'_>,
        is_block: bool,
        page: PageFeatures,
    ) {
        self.is_removed |= get_keyword(values, Display) == "none";
        match values.get_value(Visibility).map(Value::get_keyword) {
            None | Some("inherit" | "unset") => {}
            Some(keyword) => self.is_invisible = matches!(keyword, "hidden" | "collapse"),
        }
        // A transition or a transform on a scripted page is the first frame of an entrance effect.
        let has_value = |property| values.get_value(property).is_some();
        if page.has_script && (has_value(Transition) || has_value(Transform)) {
            return;
        }
        self.opacity *= match values.get_value(Opacity) {
            Some(Value::Number(opacity)) => opacity.clamp(0.0, 1.0),
            Some(Value::Percentage(percentage)) => (percentage / 100.0).clamp(0.0, 1.0),
            _ => 1.0,
        };
        let is_zero = |property| values.get_value(property) == Some(&Value::Number(0.0));
        self.is_removed |= is_zero(Clip) || is_block && is_zero(Transform);

        let get_pixels = |property| self.get_pixels(values, property).unwrap_or_default();
        let is_positioned = is_out_of_flow(values) || get_keyword(values, Position) == "relative";
        let get_offset = |property| if is_positioned { get_pixels(property) } else { 0.0 };
        let indent = if is_block { get_pixels(TextIndent) } else { 0.0 };
        let x = get_offset(Left) + get_pixels(MarginLeft) + get_pixels(PaddingLeft) + indent;
        let y = get_offset(Top)
            + get_pixels(PaddingTop)
            + if is_block { get_pixels(MarginTop) } else { 0.0 };
        let limit =
            if is_out_of_flow(values) { MIN_OFFSCREEN_POSITION } else { MIN_OFFSCREEN_MARGIN };
        let is_offscreen = x.min(y) <= -limit || get_offset(Right) >= 2.0 * MIN_OFFSCREEN_MARGIN;

        let is_thin = |property| self.get_pixels(values, property).is_some_and(|size| size <= 1.0);
        let is_thin_or_unset = |property| !has_value(property) || is_thin(property);
        let is_clipped = is_block
            && matches!(get_keyword(values, Overflow), "hidden" | "clip")
            && (is_thin(Height) || is_thin(MaxHeight) || is_thin(Width) && is_out_of_flow(values))
            && [MinHeight, PaddingTop, PaddingBottom].into_iter().all(is_thin_or_unset);
        let may_return =
            get_keyword(values, Position) == "fixed" || x.max(y) >= MIN_OFFSCREEN_POSITION;
        self.is_displaced = is_offscreen || is_clipped || self.is_displaced && !may_return;
    }

    pub fn get_visibility(&self) -> style::Visibility {
        let is_tiny = self.font_size.is_some_and(|pixels| {
            pixels == 0.0 || !self.is_scaled && pixels * POINTS_PER_PIXEL < TINY_POINTS
        });
        // Transparent text over an image is the text layer of a scan.
        let has_no_contrast = !self.has_paint_effect
            && self
                .color
                .map_or(self.backdrop != Paint::Unknown, |color| color.blends_with(self.backdrop));
        if self.is_removed || self.is_displaced || is_tiny {
            style::Visibility::Collapsed
        } else if self.is_invisible || self.opacity < MIN_VISIBLE_ALPHA || has_no_contrast {
            style::Visibility::Blank
        } else {
            style::Visibility::Shown
        }
    }

    /// Whether the element takes no space, and so does not separate the words around it.
    pub fn is_collapsed(&self) -> bool {
        self.is_removed || self.is_displaced
    }
}

/// The prose that `::before` and `::after` insert. Icons, counters and punctuation are omitted.
pub fn get_generated_text(values: &CascadedValues<'_>) -> [Option<String>; 2] {
    [Before, After].map(|property| match values.get_value(property)? {
        Value::Text(text) if text.contains(char::is_alphabetic) => Some(text.clone()),
        _ => None,
    })
}

fn get_keyword<'a>(values: &CascadedValues<'a>, property: Property) -> &'a str {
    values.get_value(property).map_or("", Value::get_keyword)
}

fn is_out_of_flow(values: &CascadedValues<'_>) -> bool {
    matches!(get_keyword(values, Position), "absolute" | "fixed")
}
