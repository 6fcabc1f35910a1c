//! Lengths with units, as OpenDocument, VML and strict Office Open XML write them.

use crate::extract::writer::builder::TWIPS_PER_INCH;

/// English Metric Units, the unit of DrawingML.
pub const EMU_PER_INCH: f32 = 914_400.0;

/// Parses a length such as `2.5cm`. A number without a unit is not a length.
pub fn parse_inches(length: &str) -> Option<f32> {
    let length = length.trim();
    let (number, unit) = length.split_at_checked(length.len().checked_sub(2)?)?;
    let units_per_inch = match unit {
        "in" => 1.0,
        "cm" => 2.54,
        "mm" => 25.4,
        "pc" | "pi" => 6.0,
        "pt" => 72.0,
        "px" => 96.0,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? / units_per_inch)
}

/// Parses a length whose default unit is the twip.
pub fn parse_twips(length: &str) -> Option<i32> {
    let twips = length.parse().ok().or_else(|| Some(parse_inches(length)? * TWIPS_PER_INCH));
    twips.map(|twips| twips.round() as i32)
}
