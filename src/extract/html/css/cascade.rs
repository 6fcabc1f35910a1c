//! The style sheets of a page, and the winning declarations for each element.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use super::certainty::Certainty;
use super::declaration::{Declaration, PROPERTY_COUNT, Property};
use super::media::evaluate_media_queries;
use super::selector::{IndexKey, Selector, StepBudget};
use super::sheet::{Rule, StyleSheet, UNLAYERED, parse_declarations};
use super::value::Value;
use crate::extract::html::tags;
use crate::extract::html::tree::Node;
use crate::extract::style::Paint;

const MAX_IMPORT_DEPTH: usize = 8;
const BASE_STEP_COUNT: usize = 50_000_000;
const STEPS_PER_SOURCE_BYTE: usize = 32;

/// Takes the name of the referring resource and a URL, and returns the name and the content of the
/// style sheet at that URL.
pub type SheetLoader<'a> = dyn FnMut(&str, &str) -> Option<(String, Rc<StyleSheet>)> + 'a;

/// The state that the pages of one document share.
pub struct StyleContext<'a> {
    load_sheet: Box<SheetLoader<'a>>,
    budget: StepBudget,
}

impl<'a> StyleContext<'a> {
    pub fn new(load_sheet: Box<SheetLoader<'a>>) -> Self {
        Self { load_sheet, budget: StepBudget(Cell::new(BASE_STEP_COUNT)) }
    }

    /// The warning to report if styles were ignored.
    pub fn get_warning(&self) -> Option<String> {
        let warning = "the style sheets exceed the limit of selector matching steps; \
            the remaining text was extracted without styles, including any hidden text";
        (!self.budget.consume_steps(0)).then(|| warning.to_owned())
    }
}

/// Properties of a whole page that decide whether a style certainly hides text.
#[derive(Clone, Copy, Default)]
pub struct PageFeatures {
    pub has_missing_sheet: bool,
    pub has_dark_scheme: bool,
    pub has_script: bool,
    /// Whether the page has an image or a background that positioned text may overlap.
    pub has_graphics: bool,
}

/// The style sheets of a page, in cascade order.
#[derive(Default)]
pub struct PageSheets {
    sheets: Vec<(Rc<StyleSheet>, Certainty)>,
    /// The number of sheets that precede the last missing one, which may override them.
    overridable_count: usize,
    features: PageFeatures,
}

impl PageSheets {
    pub fn collect(
        root: Node<'_>,
        name: &str,
        source_bytes: usize,
        context: &mut StyleContext<'_>,
    ) -> Self {
        if context.budget.consume_steps(0) {
            let extra_steps = source_bytes.saturating_mul(STEPS_PER_SOURCE_BYTE);
            context.budget.0.update(|steps| steps.saturating_add(extra_steps));
        }
        let mut page = Self::default();
        for element in root.get_descendants() {
            let get_attribute = |name| element.get_attribute(name).unwrap_or_default();
            let has_relation =
                |relation| element.get_tokens("rel").any(|rel| rel.eq_ignore_ascii_case(relation));
            let get_condition = || {
                let parent = element.get_parent().map(Node::get_name);
                let is_optional = matches!(parent, Some("noscript" | "template"))
                    || has_relation("alternate")
                    || element.get_attribute("disabled").is_some()
                    || !matches!(get_attribute("type"), "" | "text/css");
                let limit = if is_optional { Certainty::Maybe } else { Certainty::Always };
                evaluate_media_queries(get_attribute("media")).min(limit)
            };
            match element.get_name() {
                "" => continue,
                "style" => {
                    let source: String = element.get_children().map(Node::get_text).collect();
                    page.add_sheet(
                        Rc::new(StyleSheet::parse(&source)),
                        name,
                        get_condition(),
                        0,
                        context,
                    );
                }
                "link" if has_relation("stylesheet") => {
                    page.add_link(name, get_attribute("href"), get_condition(), 0, context);
                }
                "meta" if get_attribute("name") == "color-scheme" => {
                    page.features.has_dark_scheme |= get_attribute("content").contains("dark");
                }
                "script" => page.features.has_script = true,
                tag => page.features.has_graphics |= tags::is_graphic(tag),
            }
            page.features.has_graphics |= element.get_attributes().any(|(name, value)| {
                matches!(name, "bgcolor" | "background")
                    || name == "style" && value.contains("background")
            });
        }
        page
    }

    fn add_link(
        &mut self,
        base: &str,
        url: &str,
        condition: Certainty,
        depth: usize,
        context: &mut StyleContext<'_>,
    ) {
        // Import cycles multiply the number of links, so each one has a cost.
        let is_within_limits = depth <= MAX_IMPORT_DEPTH && context.budget.consume_steps(200);
        match is_within_limits.then(|| (context.load_sheet)(base, url)).flatten() {
            Some((name, sheet)) => self.add_sheet(sheet, &name, condition, depth, context),
            None => {
                self.features.has_missing_sheet = true;
                self.overridable_count = self.sheets.len();
            }
        }
    }

    fn add_sheet(
        &mut self,
        sheet: Rc<StyleSheet>,
        name: &str,
        condition: Certainty,
        depth: usize,
        context: &mut StyleContext<'_>,
    ) {
        for (url, import_condition) in &sheet.imports {
            if !context.budget.consume_steps(1) {
                return;
            }
            self.add_link(name, url, condition.min(*import_condition), depth + 1, context);
        }
        self.sheets.push((sheet, condition));
    }
}

struct IndexedRule<'a> {
    selector: &'a Selector,
    rule: &'a Rule,
    condition: Certainty,
    is_overridable: bool,
    source_order: usize,
}

/// Sorts in ascending precedence.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    is_important: bool,
    is_inline: bool,
    layer_rank: u32,
    specificity: u32,
    source_order: usize,
}

pub struct Cascade<'a> {
    rules: HashMap<IndexKey<'a>, Vec<IndexedRule<'a>>>,
    keyframes: HashMap<&'a str, &'a [Property]>,
    /// Word processors repeat a few `style` attributes thousands of times.
    inline_styles: HashMap<&'a str, Vec<Declaration>>,
    budget: &'a StepBudget,
    pub features: PageFeatures,
}

/// The winning value of each property that is declared for an element.
pub struct CascadedValues<'a>([Option<&'a Value>; PROPERTY_COUNT]);

impl<'a> CascadedValues<'a> {
    pub(super) fn get_value(&self, property: Property) -> Option<&'a Value> {
        self.0[property as usize]
    }

    /// Declarations must be applied in ascending precedence.
    fn apply_value(&mut self, property: Property, value: &'a Value, certainty: Certainty) {
        let current = &mut self.0[property as usize];
        *current = match (property, value.get_keyword()) {
            _ if certainty == Certainty::Always || *current == Some(value) => Some(value),
            // Of two possible layouts, the one that shows text and separates words is safe.
            (Property::Display, "none") => *current,
            (Property::Display, "inline")
                if current.is_none_or(|old| old.get_keyword() != "none") =>
            {
                *current
            }
            (Property::Display, _) => Some(value),
            _ => Some(&Value::Unknown),
        };
    }
}

impl<'a> Cascade<'a> {
    pub fn new(page: &'a PageSheets, context: &'a StyleContext<'_>) -> Self {
        let mut cascade = Self {
            rules: HashMap::new(),
            keyframes: HashMap::new(),
            inline_styles: HashMap::new(),
            budget: &context.budget,
            features: page.features,
        };
        let mut source_order = 0;
        for (index, (sheet, condition)) in page.sheets.iter().enumerate() {
            if !cascade.budget.consume_steps(sheet.keyframes.len()) {
                break;
            }
            let keyframes = sheet.keyframes.iter();
            cascade
                .keyframes
                .extend(keyframes.map(|(name, properties)| (&name[..], &properties[..])));
            for rule in &sheet.rules {
                if !cascade.budget.consume_steps(8 * rule.selectors.len() + rule.declarations.len())
                {
                    break;
                }
                source_order += 1;
                cascade.features.has_graphics |= rule.declarations.iter().any(|declaration| {
                    is_background(declaration.property)
                        && declaration.value.to_paint().is_some_and(|paint| paint != Paint::WHITE)
                });
                for selector in rule.selectors.iter() {
                    cascade.rules.entry(selector.get_index_key()).or_default().push(IndexedRule {
                        selector,
                        rule,
                        condition: rule.condition.min(*condition),
                        is_overridable: index < page.overridable_count,
                        source_order,
                    });
                }
            }
        }
        cascade
    }

    /// Passes the values for `element` to `compute`.
    pub fn resolve_values<T>(
        &mut self,
        element: Node<'a>,
        compute: impl FnOnce(&CascadedValues<'_>) -> T,
    ) -> T {
        let mut values = CascadedValues([None; PROPERTY_COUNT]);
        let mut matched = self.match_rules(element);
        if !self.budget.consume_steps(0) {
            values.apply_value(Property::PaintEffect, &Value::Unknown, Certainty::Always);
            values.apply_value(Property::FontSize, &Value::Unknown, Certainty::Always);
            return compute(&values);
        }
        if let Some(style) = element.get_attribute("style") {
            let declarations =
                self.inline_styles.entry(style).or_insert_with(|| parse_declarations(style));
            matched.extend(declarations.iter().map(
                |Declaration { property, value, is_important }| {
                    let precedence = Precedence {
                        is_important: *is_important,
                        is_inline: true,
                        ..Precedence::default()
                    };
                    (precedence, *property, value, Certainty::Always)
                },
            ));
        }
        let hints = get_presentational_hints(element);
        for (property, value) in &hints {
            values.apply_value(*property, value, Certainty::Always);
        }
        matched.sort_by_key(|(precedence, ..)| *precedence);
        for (_, property, value, certainty) in matched {
            values.apply_value(property, value, certainty);
        }
        let animation = values.get_value(Property::Animation);
        let mut set_unknown = |properties: &[Property]| {
            for &property in properties {
                values.apply_value(property, &Value::Unknown, Certainty::Always);
            }
        };
        match animation {
            Some(Value::Text(names)) => {
                self.budget.consume_steps(names.len() / 8);
                let known = names.split(' ').filter_map(|name| self.keyframes.get(name));
                known.for_each(|properties| set_unknown(properties));
                if self.features.has_missing_sheet && names != "none" {
                    set_unknown(&ANIMATABLE);
                }
            }
            Some(_) => set_unknown(&ANIMATABLE),
            None => {}
        }

        compute(&values)
    }

    fn match_rules(&self, element: Node<'a>) -> Vec<(Precedence, Property, &'a Value, Certainty)> {
        let mut matched = Vec::new();
        if self.rules.is_empty() {
            return matched;
        }
        let keys = [IndexKey::Universal, IndexKey::Tag(element.get_name())]
            .into_iter()
            .chain(element.get_attribute("id").map(IndexKey::Id))
            .chain(element.get_tokens("class").map(IndexKey::Class));
        let candidates = keys.filter_map(|key| self.rules.get(&key)).flatten();
        for candidate in candidates.take_while(|_| self.budget.consume_steps(0)) {
            let IndexedRule { selector, rule, source_order, .. } = *candidate;
            let certainty = candidate.condition.min(selector.match_element(element, self.budget));
            if certainty == Certainty::Never || !self.budget.consume_steps(rule.declarations.len())
            {
                continue;
            }
            for &Declaration { property, ref value, is_important } in &rule.declarations {
                let (property, mut certainty) = match (selector.pseudo_element.as_deref(), property)
                {
                    (Some(_), Property::Before)
                        if rule.declarations.iter().any(may_hide_content) =>
                    {
                        continue;
                    }
                    (Some("before"), Property::Before) => (Property::Before, certainty),
                    (Some("after"), Property::Before) => (Property::After, certainty),
                    // A pseudo-element may be painted behind the text of its element.
                    (Some("before" | "after" | "first-line"), _)
                        if is_background(property) && value.to_paint().is_some() =>
                    {
                        let precedence = Precedence::default();
                        matched.push((
                            precedence,
                            Property::PaintEffect,
                            &Value::Unknown,
                            certainty,
                        ));
                        continue;
                    }
                    (Some(_), _) | (None, Property::Before) => continue,
                    (None, _) => (property, certainty),
                };
                if candidate.is_overridable && !is_important {
                    certainty = Certainty::Maybe;
                }
                let precedence = Precedence {
                    is_important,
                    is_inline: false,
                    layer_rank: if is_important {
                        UNLAYERED - rule.layer_rank
                    } else {
                        rule.layer_rank
                    },
                    specificity: selector.specificity,
                    source_order,
                };
                matched.push((precedence, property, value, certainty));
            }
        }
        matched
    }
}

/// What an animation with unknown keyframes may change to reveal text.
const ANIMATABLE: [Property; 10] = {
    use Property::*;
    [Opacity, Visibility, Color, Transform, Clip, Left, Top, Width, Height, MaxHeight]
};

/// Pseudo-elements have no computed style, so a tooltip or an icon is recognized by its rule.
fn may_hide_content(declaration: &Declaration) -> bool {
    use Property::*;
    matches!(declaration.property, Opacity | Visibility | Position | FontSize)
        || declaration.property == Display && declaration.value.get_keyword() == "none"
}

fn is_background(property: Property) -> bool {
    matches!(property, Property::BackgroundColor | Property::BackgroundImage)
}

/// The browser's default styles and the legacy attributes, which any author rule overrides.
fn get_presentational_hints(element: Node<'_>) -> Vec<(Property, Value)> {
    let tag = element.get_name();
    let mut hints = match tag {
        "a" if element.get_attribute("href").is_some() => vec![(Property::Color, Value::Unknown)],
        "mark" | "button" | "input" | "textarea" | "dialog" => {
            vec![(Property::Color, Value::Unknown), (Property::BackgroundColor, Value::Unknown)]
        }
        "pre" | "xmp" | "listing" | "plaintext" => {
            vec![(Property::WhiteSpace, Value::Keyword("pre".into()))]
        }
        // SVG text has its own coordinate system, and `fill` instead of `color`.
        "svg" => {
            vec![(Property::PaintEffect, Value::Unknown), (Property::Transform, Value::Unknown)]
        }
        "h1" => vec![(Property::FontSize, Value::Em(2.0))],
        "h2" => vec![(Property::FontSize, Value::Em(1.5))],
        _ => Vec::new(),
    };
    let is_svg = matches!(tag, "g" | "text" | "tspan");
    hints.extend(element.get_attributes().filter_map(|(name, value)| {
        Some(match (name, tag) {
            ("hidden", _) if value != "until-found" => {
                (Property::Display, Value::Keyword("none".into()))
            }
            ("color", "font") | ("text", "body") if !value.is_empty() => {
                (Property::Color, parse_legacy_color(value))
            }
            ("bgcolor", _) => (Property::BackgroundColor, parse_legacy_color(value)),
            ("background", _) => (Property::BackgroundImage, Value::Unknown),
            ("size", "font") => (Property::FontSize, Value::Unknown),
            ("display", _) if is_svg => (Property::Display, Value::parse(value)),
            ("visibility", _) if is_svg => (Property::Visibility, Value::parse(value)),
            ("opacity", _) if is_svg => (Property::Opacity, Value::parse(value)),
            ("font-size", _) if is_svg => (Property::FontSize, Value::parse(value)),
            _ => return None,
        })
    }));
    hints
}

/// An attribute may omit the `#` of a hexadecimal color.
fn parse_legacy_color(source: &str) -> Value {
    if source.len() == 6 && source.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Value::parse_color(&format!("#{source}"));
    }
    Value::parse_color(source)
}
