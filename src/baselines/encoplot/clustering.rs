//! Section 2.4 of the ENCOPLOT paper: from the points of an encoplot to passages.
//!
//! The parent module lists the choices for the details that the paper does not specify.

use std::ops::Range;

use super::contiguity::Contiguity;
use super::point::Point;
use crate::alignment::merge::SeedHits;
use crate::analysis::GRAM_BYTES;
use crate::analysis::radix;
use crate::baselines::describe::Extent;
use crate::search::method::encoplot::EncoplotOptions;

/// The passages of a pair, given the merge of its n-grams at every byte.
pub(crate) fn extents(shared: &SeedHits, options: &EncoplotOptions) -> Vec<Extent> {
    let mut points = Point::sorted(shared.iter_points().map(|(query, target)| (target, query)));
    let (mut extents, mut failures) = (Vec::new(), 0);
    for round in 0..options.rounds {
        if points.is_empty() || failures == options.failures {
            break;
        }
        let contiguity = Contiguity::new(&points, options);
        let group = largest_group(&points, &contiguity, round, options);
        let is_significant = contiguity.mean(group.clone()) > options.keep_contiguity;
        let group: Vec<_> = points.drain(group).collect();
        match is_significant.then(|| passage(group, options)).flatten() {
            Some(extent) => {
                extents.push(extent);
                failures = 0;
            }
            None => failures += 1,
        }
    }
    extents
}

/// The Monte Carlo step. The draws depend on the seed alone, so a pair always gives one result.
fn largest_group(
    points: &[Point],
    contiguity: &Contiguity,
    round: u32,
    options: &EncoplotOptions,
) -> Range<usize> {
    let groups = (0..options.attempts).map(|attempt| {
        let draw = radix::pack(round, attempt).to_le_bytes();
        let draw = xxhash_rust::xxh3::xxh3_64_with_seed(&draw, options.seed);
        grow(points, contiguity, (draw % points.len() as u64) as usize, options)
    });
    groups.max_by_key(Range::len).unwrap_or(0..1)
}

/// Takes a point on the left and one on the right in turn, while either may be taken.
fn grow(
    points: &[Point],
    contiguity: &Contiguity,
    start: usize,
    options: &EncoplotOptions,
) -> Range<usize> {
    let window = options.window as usize;
    let allows = |group: Range<usize>, first: usize, last: usize| {
        points[last].source - points[first].source <= options.max_jump
            && contiguity.mean(group) > options.grow_contiguity
    };
    let (mut first, mut last) = (start, start);
    loop {
        let before = (first, last);
        if first > 0 && allows(first - 1..last + 1, first - 1, last.min(first - 1 + window)) {
            first -= 1;
        }
        if last + 1 < points.len()
            && allows(first..last + 2, first.max((last + 1).saturating_sub(window)), last + 1)
        {
            last += 1;
        }
        if (first, last) == before {
            return first..last + 1;
        }
    }
}

/// The compact core of a group, if both pass the checks on their lengths.
fn passage(mut group: Vec<Point>, options: &EncoplotOptions) -> Option<Extent> {
    let group_length = hull(&group, |point| point.source).len();
    if group_length < options.min_length as usize {
        return None;
    }
    group.sort_unstable_by_key(|point| point.suspicious);
    let centre = group[group.len() / 2].suspicious;
    let core = group
        .chunk_by(|a, b| b.suspicious - a.suspicious < options.core_skip)
        .find(|piece| piece[piece.len() - 1].suspicious >= centre)?;
    let (query, target) = (hull(core, |point| point.suspicious), hull(core, |point| point.source));
    let mean_length = (query.len() + target.len()) as f64 / 2.0;
    let passes = query.len().min(target.len()) >= options.min_length as usize
        && target.len() as f64 >= options.min_core_share * group_length as f64
        && query.len().abs_diff(target.len()) as f64 <= options.max_difference * mean_length;
    passes.then_some(Extent { query, target })
}

/// The bytes on one axis that the n-grams of some points cover, with all between them.
fn hull(points: &[Point], axis: impl Fn(&Point) -> u32) -> Range<usize> {
    let positions = points.iter().map(|point| axis(point) as usize);
    positions.clone().min().unwrap_or(0)..positions.max().unwrap_or(0) + GRAM_BYTES
}
