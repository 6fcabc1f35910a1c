//! Media queries, evaluated over all the devices on which a person may read a page.

use raffia::ast::{
    ComponentValue, MediaCondition, MediaConditionKind, MediaFeature, MediaFeatureComparisonKind,
    MediaFeatureName, MediaInParens, MediaInParensKind, MediaQuery,
};

use super::certainty::Certainty;
use super::syntax::{get_identifier, parse_construct, split_list};
use super::value::{DEFAULT_FONT_PIXELS, Value};

const MIN_VIEWPORT_PIXELS: f32 = 320.0;
const MAX_VIEWPORT_PIXELS: f32 = 3840.0;

pub fn evaluate_media_queries(source: &str) -> Certainty {
    if source.trim().is_empty() {
        return Certainty::Always;
    }
    let evaluate = |query| parse_construct(query).map_or(Certainty::Maybe, evaluate_query);
    split_list(source).map(evaluate).fold(Certainty::Never, Certainty::max)
}

fn evaluate_query(query: MediaQuery<'_>) -> Certainty {
    let query = match query {
        MediaQuery::ConditionOnly(condition) => return evaluate_condition(&condition),
        MediaQuery::WithType(query) => query,
        _ => return Certainty::Maybe,
    };
    let is_negated = query.modifier.is_some_and(|word| word.name.eq_ignore_ascii_case("not"));
    let media_type = match get_identifier(&query.media_type).to_ascii_lowercase().as_str() {
        "all" | "screen" => Certainty::Always,
        "speech" | "aural" | "braille" => Certainty::Never,
        _ if is_negated => Certainty::Never,
        // Text that is visible only in print or on one e-reader is still visible.
        _ => Certainty::Maybe,
    };
    let features = query.condition.map(|rest| evaluate_condition(&rest.condition));
    let certainty = media_type.min(features.unwrap_or(Certainty::Always));
    if is_negated { !certainty } else { certainty }
}

fn evaluate_condition(condition: &MediaCondition<'_>) -> Certainty {
    condition.conditions.iter().fold(Certainty::Always, |left, term| match term {
        MediaConditionKind::MediaInParens(term) => evaluate_term(term),
        MediaConditionKind::And(term) => left.min(evaluate_term(&term.media_in_parens)),
        MediaConditionKind::Or(term) => left.max(evaluate_term(&term.media_in_parens)),
        MediaConditionKind::Not(term) => !evaluate_term(&term.media_in_parens),
    })
}

fn evaluate_term(term: &MediaInParens<'_>) -> Certainty {
    match &term.kind {
        MediaInParensKind::MediaCondition(condition) => evaluate_condition(condition),
        MediaInParensKind::MediaFeature(feature) => {
            evaluate_feature(feature).unwrap_or(Certainty::Maybe)
        }
    }
}

/// `None` for any feature other than a bound on the viewport width.
fn evaluate_feature(feature: &MediaFeature<'_>) -> Option<Certainty> {
    use MediaFeatureComparisonKind::*;
    let (is_minimum, bound) = match feature {
        MediaFeature::Plain(feature) => {
            let MediaFeatureName::Ident(name) = &feature.name else { return None };
            match get_identifier(name) {
                "min-width" | "min-device-width" => (true, &feature.value),
                "max-width" | "max-device-width" => (false, &feature.value),
                _ => return None,
            }
        }
        MediaFeature::Range(range) => {
            let ComponentValue::InterpolableIdent(name) = &range.left else { return None };
            match (get_identifier(name), &range.comparison.kind) {
                ("width", GreaterThan | GreaterThanOrEqual) => (true, &range.right),
                ("width", LessThan | LessThanOrEqual) => (false, &range.right),
                _ => return None,
            }
        }
        _ => return None,
    };
    let font_size = Some(DEFAULT_FONT_PIXELS);
    match Value::convert(bound, "").to_pixels(font_size, font_size)? {
        ..MIN_VIEWPORT_PIXELS => Some(is_minimum.into()),
        MAX_VIEWPORT_PIXELS.. => Some((!is_minimum).into()),
        _ => None,
    }
}
