//! Declarations, expanded to the longhand properties that affect text extraction.

use raffia::ast::{self, ComponentValue, FunctionName};

use super::syntax::{get_identifier, parse_construct};
use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Display,
    Visibility,
    Opacity,
    Color,
    BackgroundColor,
    BackgroundImage,
    FontSize,
    WhiteSpace,
    Position,
    Float,
    Left,
    Top,
    Right,
    MarginTop,
    MarginRight,
    MarginLeft,
    PaddingTop,
    PaddingRight,
    PaddingBottom,
    PaddingLeft,
    TextIndent,
    Width,
    Height,
    MinHeight,
    MaxHeight,
    Overflow,
    /// `Number(0)` if the clipping region is empty.
    Clip,
    /// `Number(0)` if the scale factor is zero.
    Transform,
    /// Any shadow, outline, filter or blend mode, which can make text visible in any color.
    PaintEffect,
    Transition,
    /// The identifiers of the value, which include the animation names.
    Animation,
    /// The `content` of `::before`.
    Before,
    /// The `content` of `::after`.
    After,
}

pub const PROPERTY_COUNT: usize = Property::After as usize + 1;

#[derive(Clone, Debug)]
pub struct Declaration {
    pub property: Property,
    pub value: Value,
    pub is_important: bool,
}

fn get_longhands(name: &str) -> &'static [Property] {
    use Property::*;
    match name.trim_prefix("-webkit-").trim_prefix("-moz-") {
        "display" => &[Display],
        "visibility" => &[Visibility],
        "opacity" => &[Opacity],
        "color" => &[Color],
        "background" => &[BackgroundColor, BackgroundImage],
        "background-color" => &[BackgroundColor],
        "background-image" => &[BackgroundImage],
        "font" | "font-size" => &[FontSize],
        "white-space" => &[WhiteSpace],
        "position" => &[Position],
        "float" => &[Float],
        "left" => &[Left],
        "top" => &[Top],
        "right" => &[Right],
        "inset" => &[Top, Right, Left],
        "margin" => &[MarginTop, MarginRight, MarginLeft],
        "margin-top" => &[MarginTop],
        "margin-right" | "margin-inline-end" => &[MarginRight],
        "margin-left" | "margin-inline-start" => &[MarginLeft],
        "padding" => &[PaddingTop, PaddingRight, PaddingBottom, PaddingLeft],
        "padding-top" => &[PaddingTop],
        "padding-right" | "padding-inline-end" => &[PaddingRight],
        "padding-bottom" => &[PaddingBottom],
        "padding-left" | "padding-inline-start" => &[PaddingLeft],
        "text-indent" => &[TextIndent],
        "width" => &[Width],
        "height" => &[Height],
        "min-height" => &[MinHeight],
        "max-height" => &[MaxHeight],
        "overflow" | "overflow-y" => &[Overflow],
        "clip" | "clip-path" => &[Clip],
        "transform" | "scale" | "translate" | "zoom" => &[Transform],
        "text-shadow" | "box-shadow" | "text-stroke" | "text-stroke-width" | "text-fill-color"
        | "background-clip" | "filter" | "mix-blend-mode" | "color-scheme" => &[PaintEffect],
        "transition" | "transition-duration" => &[Transition],
        "animation" | "animation-name" => &[Animation],
        "content" => &[Before],
        "all" => &[Display, Visibility, Opacity, Color, FontSize, Position, Overflow, Clip],
        _ => &[],
    }
}

/// Appends the longhands of `source`, which has the form `name: value`, to `output`.
pub fn parse_declaration(source: &str, output: &mut Vec<Declaration>) {
    let name = source.split([':', '/']).next().unwrap_or_default().trim().to_ascii_lowercase();
    let longhands = get_longhands(&name);
    if longhands.is_empty() {
        return;
    }
    let parsed = parse_construct::<ast::Declaration<'_>>(source);
    let is_important = parsed.as_ref().is_some_and(|parsed| parsed.important.is_some());
    let components = parsed.map(|parsed| parsed.value).unwrap_or_default();
    let values: Vec<_> = components.iter().map(|value| Value::convert(value, source)).collect();
    for &property in longhands {
        let value = match &values[..] {
            [] => Some(Value::Unknown),
            _ => select_value(&name, property, &values, &components),
        };
        output.extend(value.map(|value| Declaration { property, value, is_important }));
    }
}

/// The part of the non-empty `values` that sets `property`. `None` if the declaration has no effect.
fn select_value(
    name: &str,
    property: Property,
    values: &[Value],
    components: &[ComponentValue<'_>],
) -> Option<Value> {
    use Property::*;
    let first = values[0].clone();
    // The sides of a box shorthand are top, right, bottom and left, with defaults in this order.
    let get_side = |indexes: &[usize]| indexes.iter().find_map(|&index| values.get(index)).cloned();
    Some(match property {
        Right | MarginRight | PaddingRight => get_side(&[1, 0])?,
        PaddingBottom => get_side(&[2, 0])?,
        Left | MarginLeft | PaddingLeft => get_side(&[3, 1, 0])?,
        Color => first.into_color(),
        BackgroundColor if name == "background-color" => first.into_color(),
        BackgroundColor => values
            .iter()
            .map(|value| value.clone().into_color())
            .find(|value| matches!(value, Value::Color(_)))
            .or_else(|| (first.get_keyword() == "currentcolor").then_some(Value::Unknown))
            .unwrap_or(Value::Transparent),
        BackgroundImage => {
            let is_image = |(value, component): (&Value, &ComponentValue<'_>)| {
                *value == Value::Unknown && (component.is_function() || component.is_url())
            };
            let has_image = values.iter().zip(components).any(is_image);
            if has_image { Value::Unknown } else { Value::Transparent }
        }
        // In the shorthand, a nonzero number is the weight, and the size precedes the line height.
        FontSize if values.len() > 1 => values
            .iter()
            .find(|value| match value {
                Value::Number(weight) => *weight == 0.0,
                _ => !matches!(value, Value::Keyword(_)),
            })
            .map_or(Value::Unknown, Value::clone),
        Display if values.len() > 1 && first.get_keyword() == "none" => Value::Unknown,
        Overflow => values.last()?.clone(),
        Clip | Transform if components.iter().any(has_zero_area) => Value::Number(0.0),
        Clip => Value::Unknown,
        Transform if name == "zoom" => {
            return (first != Value::Number(1.0)).then_some(Value::Unknown);
        }
        PaintEffect | Transition => match first.get_keyword() {
            "none" | "normal" | "light" | "initial" | "border-box" | "padding-box" => return None,
            _ => Value::Unknown,
        },
        Animation if components.iter().any(ComponentValue::is_function) => Value::Unknown,
        Animation => {
            Value::Text(values.iter().map(Value::get_keyword).collect::<Vec<_>>().join(" "))
        }
        _ => first,
    })
}

/// Whether `component` is a clipping shape or a transform that leaves nothing to display.
fn has_zero_area(component: &ComponentValue<'_>) -> bool {
    let ComponentValue::Function(function) = component else { return false };
    let FunctionName::Ident(name) = &function.name else { return false };
    let arguments = function.args.iter().filter(|argument| !argument.is_delimiter());
    let arguments: Vec<_> = arguments.map(|argument| Value::convert(argument, "")).collect();
    let is_zero = |value: &Value| value.to_pixels(None, None) == Some(0.0);
    match (get_identifier(name).to_ascii_lowercase().as_str(), &arguments[..]) {
        ("scale" | "scalex" | "scaley", factors) => factors.iter().any(is_zero),
        ("circle", [radius, ..]) => is_zero(radius),
        ("inset", [Value::Percentage(50.0..)]) => true,
        ("rect", [top, _, bottom, _]) => top.to_pixels(None, None).is_some() && top == bottom,
        _ => false,
    }
}
