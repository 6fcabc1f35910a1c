//! Arithmetic on ranges of words or bytes.

pub use crate::analysis::ranges::{get_hull, union};

pub type Range = std::ops::Range<usize>;

/// The length of the intersection.
pub fn get_overlap(a: &Range, b: &Range) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// The distance between the ranges, or 0 if they overlap.
pub fn get_gap(a: &Range, b: &Range) -> usize {
    a.start.max(b.start).saturating_sub(a.end.min(b.end))
}

/// Extends `range` by `margin` at each end, clamped to `bounds`.
pub fn widen_range(range: &Range, margin: usize, bounds: &Range) -> Range {
    let start = range.start.saturating_sub(margin).clamp(bounds.start, bounds.end);
    start..(range.end + margin).clamp(start, bounds.end)
}

/// The indexes of the sorted, disjoint `items` whose ranges overlap `range`.
pub fn find_overlapping<T>(items: &[T], range: &Range, get_range: impl Fn(&T) -> Range) -> Range {
    let first = items.partition_point(|item| get_range(item).end <= range.start);
    first..first + items[first..].partition_point(|item| get_range(item).start < range.end)
}
