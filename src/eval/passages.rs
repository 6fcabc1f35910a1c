//! PAN's precision, recall, granularity and plagdet.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use super::{Annotation, Average, harmonic_mean, share};

/// How well detections cover cases. A detection counts for a case that it overlaps on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The number of cases.
    pub cases: usize,
    /// The number of detections.
    pub detections: usize,
    /// The share of the detections' characters that lie in cases.
    pub precision: f64,
    /// The share of the cases' characters that are detected.
    pub recall: f64,
    /// The mean number of detections for a case that has any.
    pub granularity: f64,
    /// The harmonic mean of precision and recall, divided by log₂(1 + granularity).
    pub plagdet: f64,
}

impl Score {
    /// Recall asks for the `wanted` cases, and precision accepts all `cases`.
    pub(super) fn new(
        wanted: &[&Annotation],
        cases: &[&Annotation],
        found: &[&Annotation],
        average: Average,
    ) -> Self {
        let (precision, _) = coverage(found, cases, average);
        let (recall, granularity) = coverage(wanted, found, average);
        let plagdet = harmonic_mean(precision, recall) / (1.0 + granularity).log2();
        Self {
            cases: wanted.len(),
            detections: found.len(),
            precision,
            recall,
            granularity,
            plagdet,
        }
    }
}

/// The share of `targets` that `by` covers, and the mean number of pieces for a target that is hit.
fn coverage(targets: &[&Annotation], by: &[&Annotation], average: Average) -> (f64, f64) {
    let mut by_pair: HashMap<_, Vec<_>> = HashMap::new();
    by.iter().for_each(|&other| by_pair.entry(other.pair()).or_default().push(other));
    let (mut shares, mut hit, mut pieces) = (0.0, 0, 0);
    let (mut all, mut all_covered) = (Characters::default(), Characters::default());
    for target in targets {
        let mut covered = Characters::default();
        let others = by_pair.get(&target.pair()).into_iter().flatten();
        let overlaps: Vec<_> = others.filter_map(|other| overlap(target, other)).collect();
        for ranges in &overlaps {
            covered.add(target, ranges);
            all_covered.add(target, ranges);
        }
        all.add(target, &target.ranges);
        let length: u64 = target.ranges.iter().map(|range| range.end - range.start).sum();
        shares += share(covered.count(), length as f64);
        hit += usize::from(!overlaps.is_empty());
        pieces += overlaps.len();
    }
    let covered = match average {
        Average::Macro => share(shares, targets.len() as f64),
        Average::Micro => share(all_covered.count(), all.count()),
    };
    (covered, share(pieces as f64, hit as f64).max(1.0))
}

fn overlap(a: &Annotation, b: &Annotation) -> Option<[Range<u64>; 2]> {
    let side = |side: usize| {
        let (a, b) = (&a.ranges[side], &b.ranges[side]);
        (a.start < b.end && b.start < a.end).then(|| a.start.max(b.start)..a.end.min(b.end))
    };
    Some([side(0)?, side(1)?])
}

/// A set of characters, as (side, file, start, end).
#[derive(Default)]
struct Characters<'a>(Vec<(usize, &'a str, u64, u64)>);

impl<'a> Characters<'a> {
    fn add(&mut self, of: &'a Annotation, [here, there]: &[Range<u64>; 2]) {
        self.0.push((0, &of.document, here.start, here.end));
        self.0.push((1, &of.source, there.start, there.end));
    }

    fn count(mut self) -> f64 {
        self.0.sort_unstable();
        let mut total = 0;
        for file in self.0.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let mut reached = 0;
            for &(_, _, start, end) in file {
                total += end.saturating_sub(start.max(reached));
                reached = end.max(reached);
            }
        }
        total as f64
    }
}
