//! Writes the text of a styled tree.

use super::css::cascade::Cascade;
use super::css::computed::{ComputedStyle, get_generated_text};
use super::tree::{Node, Visitor};
use super::{regions, tags};
use crate::analysis::RegionKind;
use crate::extract::error::ExtractionError;
use crate::extract::limits::check_text_size;
use crate::extract::style::Visibility;
use crate::extract::writer::{Flow, Flows, Gap, Writer};

/// The state of an open element.
#[derive(Clone)]
struct Scope {
    style: ComputedStyle,
    region_kind: Option<RegionKind>,
    flow: Flow,
    /// The content of `::after`.
    suffix: Option<String>,
}

/// The text of one or more pages.
#[derive(Default)]
pub struct Output {
    pub flows: Flows,
    pub warnings: Vec<String>,
    /// The size of the text so far. Generated content can make it exceed that of the source.
    pub byte_count: usize,
}

pub struct Renderer<'a, 'o> {
    cascade: Cascade<'a>,
    output: &'o mut Output,
    scope: Scope,
    ancestors: Vec<Scope>,
}

impl<'a, 'o> Renderer<'a, 'o> {
    pub fn new(cascade: Cascade<'a>, output: &'o mut Output) -> Self {
        let style = ComputedStyle::create_initial(cascade.features);
        let scope = Scope { style, region_kind: None, flow: Flow::Body, suffix: None };
        Self { cascade, output, scope, ancestors: Vec::new() }
    }

    fn write_gap(&mut self, gap: Gap) {
        let writer = self.output.flows.at(self.scope.flow);
        if !self.scope.style.is_collapsed() {
            writer.gap(gap);
        } else if gap != Gap::None {
            writer.write(" ", Visibility::Collapsed);
        }
    }

    fn write_text(&mut self, text: &str) -> Result<(), ExtractionError> {
        let is_blank = text.trim_ascii().is_empty();
        self.output.byte_count += if is_blank { 0 } else { text.len() };
        check_text_size(self.output.byte_count)?;
        let writer = self.output.flows.at(self.scope.flow);
        let visibility = self.scope.style.get_visibility();
        writer.set_region(self.scope.region_kind);
        if self.scope.style.is_preformatted {
            writer.write(text, visibility);
        } else if is_blank && !self.scope.style.is_collapsed() {
            // `font-size: 0` on a container removes the spaces between its inline blocks.
            writer.gap(Gap::Space);
        } else {
            write_collapsing(writer, text, visibility);
        }
        writer.set_region(None);
        Ok(())
    }
}

impl<'a> Visitor<'a> for Renderer<'a, '_> {
    fn enter_element(&mut self, element: Node<'a>) -> Result<bool, ExtractionError> {
        if is_unrendered(element) {
            return Ok(false);
        }
        let (parent, features) = (&self.scope, self.cascade.features);
        let (mut style, [prefix, suffix]) = self.cascade.resolve_values(element, |values| {
            (parent.style.compute_child(element, values, features), get_generated_text(values))
        });
        let (tag, mut flow) = (element.get_name(), parent.flow);
        let own_kind = regions::get_region_kind(element);
        let mut region_kind = parent.region_kind.or(own_kind);
        if own_kind == Some(RegionKind::Footnote) && tags::get_default_gap(tag) == Gap::None {
            // A note inside a paragraph moves to the end of the document.
            (flow, region_kind) = (Flow::Note, own_kind);
            (style.gap_before, style.gap_after) = (Gap::Paragraph, Gap::Paragraph);
        } else if tag == "tspan"
            && ["y", "dy"].iter().any(|name| element.get_attribute(name).is_some())
        {
            style.gap_before = Gap::Line;
        }
        let scope = Scope { style, region_kind, flow, suffix };
        self.ancestors.push(std::mem::replace(&mut self.scope, scope));
        self.write_gap(style.gap_before);
        if let Some(text) = prefix.as_deref().or_else(|| get_input_text(element)) {
            self.write_text(text)?;
        }
        if tag == "iframe" {
            if element.get_attribute("srcdoc").is_some() {
                let warning = "the srcdoc of an iframe was not extracted".to_owned();
                if !self.output.warnings.contains(&warning) {
                    self.output.warnings.push(warning);
                }
            }
            self.exit_element(element)?;
            return Ok(false);
        }
        Ok(true)
    }

    fn exit_element(&mut self, _: Node<'a>) -> Result<(), ExtractionError> {
        if let Some(suffix) = self.scope.suffix.take() {
            self.write_text(&suffix)?;
        }
        self.write_gap(self.scope.style.gap_after);
        if let Some(parent) = self.ancestors.pop() {
            self.scope = parent;
        }
        Ok(())
    }

    fn visit_text(&mut self, text: &'a str) -> Result<(), ExtractionError> {
        self.write_text(text)
    }
}

fn is_unrendered(element: Node<'_>) -> bool {
    // The children of an SVG `switch` are alternatives.
    let is_fallback = element
        .get_previous_element()
        .is_some_and(|previous| previous.get_name() == "foreignobject")
        && element.get_parent().is_some_and(|parent| parent.get_name() == "switch");
    match element.get_name() {
        "template" => element.get_attribute("shadowrootmode").is_none(),
        tag => tags::is_skipped(tag) || is_fallback || regions::is_marker(element),
    }
}

fn get_input_text(element: Node<'_>) -> Option<&str> {
    let is_text_field = element.get_name() == "input"
        && element.get_attribute("type").is_none_or(|kind| kind.eq_ignore_ascii_case("text"));
    element.get_attribute("value").filter(|_| is_text_field)
}

/// Writes text in which any run of white space counts as one space.
pub fn write_collapsing(writer: &mut Writer, text: &str, visibility: Visibility) {
    if visibility == Visibility::Collapsed {
        return writer.write(text, visibility);
    }
    for (index, word) in text.split(|character: char| character.is_ascii_whitespace()).enumerate() {
        writer.gap(if index > 0 { Gap::Space } else { Gap::None });
        writer.write(word, visibility);
    }
}
