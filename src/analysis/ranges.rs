//! Ranges of words or bytes.

use std::ops::Range;

/// A stored range, as one that can index.
#[inline]
pub fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The inverse of [`wide`].
#[inline]
pub fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

/// The smallest range that contains both.
pub fn get_hull(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// The same positions, as sorted ranges that do not touch.
pub fn union(ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    union_within(ranges, 0)
}

/// The [`union`] of `ranges` and of the gaps of at most `max_gap` between them.
#[inline]
pub fn union_within(mut ranges: Vec<Range<usize>>, max_gap: usize) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end + max_gap;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

/// The non-empty ranges of `0..length` that the sorted, disjoint `ranges` do not cover.
pub fn invert_ranges(ranges: &[Range<usize>], length: usize) -> Vec<Range<usize>> {
    iter_gaps(ranges, 0..length).collect()
}

/// The parts of the sorted, disjoint `ranges` that lie in `bounds`.
pub fn clip_ranges(
    ranges: &[Range<usize>],
    bounds: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let first = ranges.partition_point(|range| range.end <= bounds.start);
    ranges[first..].iter().map_while(move |range| {
        Some(range.start.max(bounds.start)..range.end.min(bounds.end)).filter(|it| !it.is_empty())
    })
}

/// The number of positions of `bounds` that lie in the sorted, disjoint `ranges`.
pub fn count_covered(ranges: &[Range<usize>], bounds: Range<usize>) -> usize {
    clip_ranges(ranges, bounds).map(|range| range.len()).sum()
}

/// The non-empty parts of `range` outside the sorted, disjoint `ranges`.
pub fn iter_gaps(
    ranges: &[Range<usize>],
    range: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = range;
    let ranges = &ranges[ranges.partition_point(|it| it.end <= start)..];
    let ranges = &ranges[..ranges.partition_point(|it| it.start < end)];
    let starts = [start].into_iter().chain(ranges.iter().map(|it| it.end));
    let ends = ranges.iter().map(|it| it.start).chain([end]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty())
}
