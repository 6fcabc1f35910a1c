//! A style sheet as a flat list of rules.

use std::collections::HashMap;
use std::rc::Rc;

use raffia::ast::{ComponentValue, InterpolableStr, UrlValue};

use super::certainty::Certainty;
use super::declaration::{Declaration, Property, parse_declaration};
use super::media::evaluate_media_queries;
use super::selector::{Selector, parse_selectors};
use super::syntax::{parse_construct, split_list, split_statements};

const MAX_RULE_DEPTH: usize = 6;
/// The rank of the rules outside any `@layer`, which override all layers.
pub const UNLAYERED: u32 = u32::MAX;

#[derive(Default)]
pub struct StyleSheet {
    pub(super) rules: Vec<Rule>,
    /// The URL and the condition of each `@import`.
    pub(super) imports: Vec<(String, Certainty)>,
    /// The properties that each animation changes, by its lowercase name.
    pub(super) keyframes: HashMap<String, Vec<Property>>,
    layer_ranks: HashMap<String, u32>,
}

pub(super) struct Rule {
    pub selectors: Rc<[Selector]>,
    pub declarations: Vec<Declaration>,
    pub condition: Certainty,
    pub layer_rank: u32,
}

/// What the enclosing rules impose on a block.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// Returns the selector list of the innermost style rule.
    selectors: Option<&'a dyn Fn() -> Rc<[Selector]>>,
    condition: Certainty,
    layer_rank: u32,
    depth: usize,
}

impl StyleSheet {
    pub fn parse(source: &str) -> Self {
        let mut sheet = Self::default();
        let scope = Scope {
            selectors: None,
            condition: Certainty::Always,
            layer_rank: UNLAYERED,
            depth: 0,
        };
        sheet.parse_block(source, scope);
        sheet
    }

    fn parse_block(&mut self, source: &str, scope: Scope<'_>) {
        if scope.depth > MAX_RULE_DEPTH || scope.condition == Certainty::Never {
            return;
        }
        let inner = Scope { depth: scope.depth + 1, ..scope };
        let mut declarations = Vec::new();
        for statement in split_statements(source) {
            if let Some(at_rule) = statement.prelude.strip_prefix('@') {
                self.push_rule(&mut declarations, scope);
                self.parse_at_rule(at_rule, statement.block, inner);
            } else if let Some(block) = statement.block {
                self.push_rule(&mut declarations, scope);
                // Most rules have no relevant declaration, so their selectors are never parsed.
                let selectors = std::cell::LazyCell::new(|| {
                    parse_selectors(statement.prelude, scope.selectors.map(|get| get()).as_ref())
                });
                let get_selectors = || Rc::clone(&selectors);
                self.parse_block(block, Scope { selectors: Some(&get_selectors), ..inner });
            } else {
                parse_declaration(statement.prelude, &mut declarations);
            }
        }
        self.push_rule(&mut declarations, scope);
    }

    fn push_rule(&mut self, declarations: &mut Vec<Declaration>, scope: Scope<'_>) {
        let declarations = std::mem::take(declarations);
        if let Some(get_selectors) = scope.selectors.filter(|_| !declarations.is_empty()) {
            let Scope { condition, layer_rank, .. } = scope;
            self.rules.push(Rule {
                selectors: get_selectors(),
                declarations,
                condition,
                layer_rank,
            });
        }
    }

    fn parse_at_rule(&mut self, source: &str, block: Option<&str>, mut scope: Scope<'_>) {
        let name_end =
            source.find(|character: char| !character.is_alphabetic() && character != '-');
        let (name, prelude) = source.split_at(name_end.unwrap_or(source.len()));
        let (prelude, block) = (prelude.trim(), block.unwrap_or_default());
        match name.to_ascii_lowercase().as_str() {
            "import" => self.imports.push(parse_import(prelude)),
            "media" => scope.condition = scope.condition.min(evaluate_media_queries(prelude)),
            "supports" | "container" | "scope" => {
                scope.condition = scope.condition.min(Certainty::Maybe);
            }
            "layer" => {
                for layer in split_list(prelude) {
                    let next_rank = self.layer_ranks.len() as u32;
                    scope.layer_rank =
                        *self.layer_ranks.entry(layer.to_owned()).or_insert(next_rank);
                }
            }
            "keyframes" | "-webkit-keyframes" => {
                let properties = self.keyframes.entry(prelude.to_ascii_lowercase()).or_default();
                let frames = split_statements(block).filter_map(|frame| frame.block);
                for declaration in frames.flat_map(parse_declarations) {
                    if !properties.contains(&declaration.property) {
                        properties.push(declaration.property);
                    }
                }
                return;
            }
            _ => return,
        }
        self.parse_block(block, scope);
    }
}

/// The content of a `style` attribute or of a keyframe.
pub(super) fn parse_declarations(source: &str) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for statement in split_statements(source) {
        parse_declaration(statement.prelude, &mut declarations);
    }
    // `content` generates text only on a pseudo-element.
    declarations.retain(|declaration| declaration.property != Property::Before);
    declarations
}

/// The URL is empty if it is invalid.
fn parse_import(prelude: &str) -> (String, Certainty) {
    let (url, end) = match parse_construct(prelude) {
        Some(ComponentValue::InterpolableStr(InterpolableStr::Literal(url))) => {
            (url.value, url.span.end)
        }
        Some(ComponentValue::Url(url)) => match url.value {
            Some(UrlValue::Raw(raw)) => (raw.value, url.span.end),
            Some(UrlValue::Str(InterpolableStr::Literal(text))) => (text.value, url.span.end),
            _ => Default::default(),
        },
        _ => Default::default(),
    };
    (url.into_owned(), evaluate_media_queries(prelude.get(end..).unwrap_or_default()))
}
