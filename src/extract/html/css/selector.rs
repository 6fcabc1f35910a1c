//! Selector compilation, specificity and matching.

use std::cell::Cell;
use std::rc::Rc;

use raffia::ast::{
    self, AttributeSelectorMatcherKind as Operator, AttributeSelectorValue, CombinatorKind,
    ComplexSelectorChild, InterpolableStr, NthIndex, PseudoClassSelectorArgKind as Argument,
    SimpleSelector, TypeSelector,
};

use super::certainty::Certainty;
use super::syntax::{get_identifier, parse_construct, split_list};
use crate::extract::html::tree::Node;

/// Bounds the recursion of matching, together with the limits on brackets and rule nesting.
const MAX_COMBINATOR_COUNT: usize = 16;
const ID_SPECIFICITY: u32 = 1 << 20;
const CLASS_SPECIFICITY: u32 = 1 << 10;

#[derive(Default)]
pub struct Selector {
    /// Compound selectors and the combinators between them, from left to right.
    components: Vec<Component>,
    pub specificity: u32,
    pub pseudo_element: Option<String>,
}

enum Component {
    Combinator(CombinatorKind),
    Tag(String),
    Id(String),
    Class(String),
    Attribute {
        name: String,
        operator: Option<Operator>,
        value: String,
        ignores_case: bool,
    },
    Is(Rc<[Selector]>),
    Not(Rc<[Selector]>),
    NthChild {
        step: i32,
        offset: i32,
        is_from_end: bool,
    },
    Root,
    /// A pseudo-class that depends on user interaction, or is not supported.
    Unknown,
}

/// What an element must have for a selector to match it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IndexKey<'a> {
    Id(&'a str),
    Class(&'a str),
    Tag(&'a str),
    Universal,
}

/// The number of matching steps that remain for a document.
pub struct StepBudget(pub Cell<usize>);

impl StepBudget {
    /// Returns whether the budget covered `step_count`.
    pub fn consume_steps(&self, step_count: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(step_count));
        self.0.get() > 0
    }
}

/// `parent` is the selector list of the enclosing style rule.
pub fn parse_selectors(source: &str, parent: Option<&Rc<[Selector]>>) -> Rc<[Selector]> {
    let parse_selector = |source: &str| {
        let nested = (parent.is_some() && !source.contains('&')).then(|| format!("& {source}"));
        Selector::compile(&parse_construct(nested.as_deref().unwrap_or(source))?, parent)
    };
    split_list(source).filter_map(parse_selector).collect()
}

fn get_max_specificity(selectors: &[Selector]) -> u32 {
    selectors.iter().map(|selector| selector.specificity).max().unwrap_or_default()
}

impl Selector {
    fn compile(source: &ast::ComplexSelector<'_>, parent: Option<&Rc<[Self]>>) -> Option<Self> {
        if source.children.len() > 2 * MAX_COMBINATOR_COUNT {
            return None;
        }
        let mut selector = Self::default();
        for child in &source.children {
            match child {
                ComplexSelectorChild::Combinator(combinator) => {
                    selector.components.push(Component::Combinator(combinator.kind.clone()));
                }
                ComplexSelectorChild::CompoundSelector(compound) => {
                    for simple in &compound.children {
                        selector.push_simple_selector(simple, parent);
                    }
                }
            }
        }
        Some(selector)
    }

    fn push_simple_selector(&mut self, simple: &SimpleSelector<'_>, parent: Option<&Rc<[Self]>>) {
        let to_lowercase = |name| get_identifier(name).to_ascii_lowercase();
        let (component, specificity) = match simple {
            SimpleSelector::Type(TypeSelector::Universal(_)) => return,
            SimpleSelector::Type(TypeSelector::TagName(tag)) => {
                (Component::Tag(to_lowercase(&tag.name.name)), 1)
            }
            SimpleSelector::Id(id) => {
                (Component::Id(get_identifier(&id.name).to_owned()), ID_SPECIFICITY)
            }
            SimpleSelector::Class(class) => {
                (Component::Class(get_identifier(&class.name).to_owned()), CLASS_SPECIFICITY)
            }
            SimpleSelector::Attribute(attribute) => {
                (compile_attribute(attribute), CLASS_SPECIFICITY)
            }
            SimpleSelector::PseudoElement(pseudo) => {
                self.pseudo_element = Some(to_lowercase(&pseudo.name));
                return;
            }
            SimpleSelector::PseudoClass(pseudo) => {
                let name = to_lowercase(&pseudo.name);
                if matches!(name.as_str(), "before" | "after" | "first-letter" | "first-line") {
                    self.pseudo_element = Some(name);
                    return;
                }
                compile_pseudo_class(&name, pseudo.arg.as_ref().map(|arg| &arg.kind), parent)
            }
            _ => parent.map_or((Component::Root, 0), |parent| {
                (Component::Is(parent.clone()), get_max_specificity(parent))
            }),
        };
        self.components.push(component);
        self.specificity = self.specificity.saturating_add(specificity);
    }

    pub fn get_index_key(&self) -> IndexKey<'_> {
        let mut key = IndexKey::Universal;
        for component in self.components.iter().rev() {
            match component {
                Component::Combinator(_) => break,
                Component::Id(id) => return IndexKey::Id(id),
                Component::Class(class) => return IndexKey::Class(class),
                Component::Tag(tag) => key = IndexKey::Tag(tag),
                _ => {}
            }
        }
        key
    }

    /// The result is meaningless once `budget` is exhausted.
    pub fn match_element(&self, element: Node<'_>, budget: &StepBudget) -> Certainty {
        match_components(&self.components, element, budget)
    }
}

fn compile_attribute(attribute: &ast::AttributeSelector<'_>) -> Component {
    let value = match &attribute.value {
        Some(AttributeSelectorValue::Ident(value)) => get_identifier(value),
        Some(AttributeSelectorValue::Str(InterpolableStr::Literal(value))) => &value.value,
        _ => "",
    };
    let mut name = get_identifier(&attribute.name.name).to_ascii_lowercase();
    if let Some(ast::NsPrefix { kind: Some(ast::NsPrefixKind::Ident(prefix)), .. }) =
        &attribute.name.prefix
    {
        name = format!("{}:{name}", get_identifier(prefix));
    }
    let ignores_case =
        attribute.modifier.as_ref().is_some_and(|flag| get_identifier(&flag.ident) == "i");
    Component::Attribute {
        name,
        operator: attribute.matcher.as_ref().map(|matcher| matcher.kind.clone()),
        value: if ignores_case { value.to_ascii_lowercase() } else { value.to_owned() },
        ignores_case,
    }
}

/// Returns the component and its specificity.
fn compile_pseudo_class(
    name: &str,
    argument: Option<&Argument<'_>>,
    parent: Option<&Rc<[Selector]>>,
) -> (Component, u32) {
    let is_from_end = name.contains("last");
    let component = match (name, argument) {
        ("is" | "where" | "not", Some(Argument::SelectorList(list))) => {
            let selectors = list.selectors.iter();
            let list: Rc<[_]> =
                selectors.filter_map(|item| Selector::compile(item, parent)).collect();
            let specificity = if name == "where" { 0 } else { get_max_specificity(&list) };
            let component = if name == "not" { Component::Not(list) } else { Component::Is(list) };
            return (component, specificity);
        }
        // The specificity is that of the argument, so the upper bound is the safe estimate.
        ("has", _) => return (Component::Unknown, ID_SPECIFICITY),
        ("root", _) => Component::Root,
        ("first-child" | "last-child", _) => {
            Component::NthChild { step: 0, offset: 1, is_from_end }
        }
        ("nth-child" | "nth-last-child", Some(Argument::Nth(nth))) if nth.matcher.is_none() => {
            let (step, offset) = match &nth.index {
                NthIndex::Odd(_) => (2, 1),
                NthIndex::Even(_) => (2, 0),
                NthIndex::Integer(number) => (0, number.value as i32),
                NthIndex::AnPlusB(formula) => (formula.a, formula.b),
            };
            Component::NthChild { step, offset, is_from_end }
        }
        _ => Component::Unknown,
    };
    (component, CLASS_SPECIFICITY)
}

fn match_components(components: &[Component], element: Node<'_>, budget: &StepBudget) -> Certainty {
    if !budget.consume_steps(1) {
        return Certainty::Never;
    }
    let mut certainty = Certainty::Always;
    for (index, component) in components.iter().enumerate().rev() {
        if let Component::Combinator(kind) = component {
            return certainty.min(match_relatives(&components[..index], kind, element, budget));
        }
        certainty = certainty.min(match_simple_selector(component, element, budget));
        if certainty == Certainty::Never {
            break;
        }
    }
    certainty
}

fn match_relatives<'a>(
    components: &[Component],
    combinator: &CombinatorKind,
    element: Node<'a>,
    budget: &StepBudget,
) -> Certainty {
    let (get_next, max_count): (fn(Node<'a>) -> Option<Node<'a>>, _) = match combinator {
        CombinatorKind::Descendant => (Node::get_parent, usize::MAX),
        CombinatorKind::Child => (Node::get_parent, 1),
        CombinatorKind::LaterSibling => (Node::get_previous_element, usize::MAX),
        CombinatorKind::NextSibling => (Node::get_previous_element, 1),
        CombinatorKind::Column => return Certainty::Maybe,
    };
    let mut certainty = Certainty::Never;
    for relative in std::iter::successors(get_next(element), |&node| get_next(node)).take(max_count)
    {
        certainty = certainty.max(match_components(components, relative, budget));
        if certainty == Certainty::Always || !budget.consume_steps(0) {
            break;
        }
    }
    certainty
}

fn match_simple_selector(
    component: &Component,
    element: Node<'_>,
    budget: &StepBudget,
) -> Certainty {
    let get_attribute = |name: &str| {
        let value = element.get_attribute(name);
        budget.consume_steps(element.get_attributes().len() / 4 + value.map_or(0, str::len) / 32);
        value
    };
    let match_any = |selectors: &[Selector]| {
        let remaining = selectors.iter().take_while(|_| budget.consume_steps(0));
        let results = remaining.map(|selector| selector.match_element(element, budget));
        results.fold(Certainty::Never, Certainty::max)
    };
    Certainty::from(match component {
        Component::Tag(tag) => element.get_name() == tag,
        Component::Id(id) => get_attribute("id") == Some(id),
        Component::Class(class) => get_attribute("class")
            .is_some_and(|classes| classes.split_ascii_whitespace().any(|item| item == class)),
        Component::Attribute { name, operator, value, ignores_case } => get_attribute(name)
            .is_some_and(|actual| {
                let lowercase = ignores_case.then(|| actual.to_ascii_lowercase());
                let actual = lowercase.as_deref().unwrap_or(actual);
                operator.as_ref().is_none_or(|operator| compare_attribute(actual, operator, value))
            }),
        Component::NthChild { step, offset, is_from_end } => {
            let distance = i64::from(element.get_sibling_index(*is_from_end)) - i64::from(*offset);
            let step = i64::from(*step);
            distance == 0 || step != 0 && distance % step == 0 && distance / step > 0
        }
        Component::Root => element.get_parent().is_none(),
        Component::Is(selectors) => return match_any(selectors),
        Component::Not(selectors) => return !match_any(selectors),
        Component::Unknown | Component::Combinator(_) => return Certainty::Maybe,
    })
}

fn compare_attribute(actual: &str, operator: &Operator, expected: &str) -> bool {
    match operator {
        Operator::Exact => actual == expected,
        Operator::MatchWord => actual.split_ascii_whitespace().any(|word| word == expected),
        Operator::ExactOrPrefixThenHyphen => actual
            .strip_prefix(expected)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
        _ if expected.is_empty() => false,
        Operator::Prefix => actual.starts_with(expected),
        Operator::Suffix => actual.ends_with(expected),
        Operator::Substring => actual.contains(expected),
    }
}
