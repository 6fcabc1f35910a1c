//! A point of an encoplot.

use crate::analysis::radix;
use crate::format::bits;

/// The byte positions of one n-gram in both documents.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub source: u32,
    pub suspicious: u32,
}

impl Point {
    /// The points of (source, suspicious) positions, in the source's order.
    pub fn sorted(positions: impl Iterator<Item = (u32, u32)>) -> Vec<Self> {
        let mut pairs: Vec<_> =
            positions.map(|(source, other)| radix::pack(source, other)).collect();
        let last_source = pairs.iter().max().map_or(0, |&pair| radix::key(pair));
        radix::sort(&mut pairs, bits::width(last_source.into()));
        let point = |pair| Self { source: radix::key(pair), suspicious: radix::value(pair) };
        pairs.into_iter().map(point).collect()
    }
}
