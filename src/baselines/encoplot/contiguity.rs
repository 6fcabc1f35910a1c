//! The contiguity score: how much of an encoplot near each point is an unbroken diagonal.

use super::point::Point;
use crate::search::method::encoplot::EncoplotOptions;

/// The smoothed score of each of some points, which are in the source's order.
pub struct Contiguity {
    /// The sum over the points before each of their contiguous steps within the window.
    sums: Vec<u64>,
    window: f64,
}

impl Contiguity {
    pub fn new(points: &[Point], options: &EncoplotOptions) -> Self {
        let steps = running_sums(points.array_windows().map(|[a, b]| {
            let jump = a.source.abs_diff(b.source) + a.suspicious.abs_diff(b.suspicious);
            u64::from(jump < options.small_jump)
        }));
        let window = options.window as usize;
        let before = |point: usize| steps[point.saturating_sub(window / 2).min(steps.len() - 1)];
        let sums = running_sums((0..points.len()).map(|at| before(at + window) - before(at)));
        Self { sums, window: window as f64 }
    }

    /// The mean score of at least one point.
    #[inline]
    pub fn mean(&self, points: std::ops::Range<usize>) -> f64 {
        (self.sums[points.end] - self.sums[points.start]) as f64
            / (self.window * points.len() as f64)
    }
}

fn running_sums(values: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut sum = 0;
    let add = |value| {
        sum += value;
        sum
    };
    [0].into_iter().chain(values).map(add).collect()
}
