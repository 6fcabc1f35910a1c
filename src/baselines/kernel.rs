//! The kernels and distances of the ENCOPLOT paper's Table 1.
//!
//! All of them are functions of how often each n-gram occurs on the two sides. Those counts are
//! kept as integers to the end, so that no value is a small difference of large sums.

use std::collections::BTreeMap;

use crate::analysis::GramArray;
use crate::analysis::radix;
use crate::error::{Error, Parameter, Result};

/// How two documents' vectors of n-grams are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    /// The sum of products. The default is the normalised one.
    Linear {
        /// Whether it is scaled so that a document has 1 with itself.
        normalised: bool,
    },
    /// exp(−d² / 2σ²), where d is the Euclidean distance.
    Rbf {
        /// σ, above 0.
        sigma: f64,
    },
    /// The k-th root of the sum of |x − y|ᵏ. A distance.
    Minkowski {
        /// k, at least 1.
        order: f64,
    },
    /// The sum of |x − y| / (x + y). A distance.
    Canberra,
}

impl Default for Kernel {
    fn default() -> Self {
        Self::Linear { normalised: true }
    }
}

/// The component of an n-gram in a document's vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Embedding {
    /// 1 if the document has it.
    #[default]
    Presence,
    /// How often the document has it.
    Count,
    /// That count, divided by the number of the document's n-grams.
    Frequency,
}

impl Embedding {
    /// What a number of occurrences counts as, before any scaling.
    pub(super) fn count(self, occurrences: usize) -> u32 {
        if self == Self::Presence { occurrences.min(1) as u32 } else { occurrences as u32 }
    }
}

/// How many of a document's distinct n-grams have each count.
pub(super) struct Spectrum {
    /// (count, n-grams), by count.
    grams: Vec<(u32, u32)>,
    /// What the counts are divided by.
    divisor: f64,
}

impl Spectrum {
    pub fn of_presence(distinct: u32) -> Self {
        Self { grams: vec![(1, distinct)], divisor: 1.0 }
    }

    pub fn new(array: &GramArray, embedding: Embedding) -> Self {
        let (mut once, mut repeated) = (0, BTreeMap::new());
        for run in radix::runs(array.pairs()) {
            if run.len() == 1 {
                once += 1;
                continue;
            }
            for (_, positions) in array.split_run(run) {
                match embedding.count(positions.len()) {
                    1 => once += 1,
                    count => *repeated.entry(count).or_default() += 1,
                }
            }
        }
        let divisor =
            if embedding == Embedding::Frequency { array.pairs().len().max(1) } else { 1 };
        Self { grams: [(1, once)].into_iter().chain(repeated).collect(), divisor: divisor as f64 }
    }

    fn embed(&self, count: u32) -> f64 {
        f64::from(count) / self.divisor
    }

    fn squared_length(&self) -> f64 {
        self.grams.iter().map(|&(count, grams)| f64::from(grams) * self.embed(count).powi(2)).sum()
    }

    /// The (value, n-grams) that are left when the `shared` (count, n-grams) are taken away.
    fn unshared(
        &self,
        shared: impl Iterator<Item = (u32, u32)>,
    ) -> impl Iterator<Item = (f64, u32)> {
        let mut rest = self.grams.clone();
        for (count, grams) in shared {
            if let Ok(at) = rest.binary_search_by_key(&count, |&(count, _)| count) {
                rest[at].1 = rest[at].1.saturating_sub(grams);
            }
        }
        rest.into_iter().map(|(count, grams)| (self.embed(count), grams))
    }
}

/// The counts of the n-grams that two documents share.
#[derive(Clone, Default)]
pub(super) struct Overlap {
    /// How many count 1 on both sides, as nearly all do.
    once: u32,
    repeated: Vec<(u32, u32)>,
}

impl Overlap {
    #[inline]
    pub fn add(&mut self, query: u32, target: u32) {
        if query | target == 1 { self.once += 1 } else { self.repeated.push((query, target)) }
    }

    /// (count here, count there, n-grams).
    fn counts(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        self.repeated.iter().map(|&(query, target)| (query, target, 1)).chain([(1, 1, self.once)])
    }
}

impl Kernel {
    /// Whether a smaller value means more alike.
    pub(super) fn is_distance(self) -> bool {
        matches!(self, Self::Minkowski { .. } | Self::Canberra)
    }

    pub(super) fn check(self) -> Result<()> {
        let (parameter, problem) = match self {
            Self::Rbf { sigma } if !(sigma > 0.0 && sigma.is_finite()) => {
                (Parameter::Sigma, "must be above 0")
            }
            Self::Minkowski { order } if !(order >= 1.0 && order.is_finite()) => {
                (Parameter::Order, "must be at least 1")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid_parameter(parameter, problem))
    }

    pub(super) fn value(self, query: &Spectrum, target: &Spectrum, overlap: &Overlap) -> f64 {
        let shared =
            || overlap.counts().map(|(x, y, grams)| (query.embed(x), target.embed(y), grams));
        let differing = || {
            let only_query = query.unshared(overlap.counts().map(|(x, _, grams)| (x, grams)));
            let only_target = target.unshared(overlap.counts().map(|(_, y, grams)| (y, grams)));
            shared()
                .chain(only_query.chain(only_target).map(|(value, grams)| (value, 0.0, grams)))
                .filter(|&(x, y, grams)| x != y && grams > 0)
        };
        match self {
            Self::Linear { normalised } => {
                let product = sum(shared(), |x, y| x * y);
                if normalised && product > 0.0 {
                    product / (query.squared_length() * target.squared_length()).sqrt()
                } else {
                    product
                }
            }
            Self::Rbf { sigma } => {
                (-sum(differing(), |x, y| ((x - y) / sigma).powi(2)) / 2.0).exp()
            }
            Self::Minkowski { order } => {
                // Scaled by the largest difference, no power overflows.
                let largest = differing().map(|(x, y, _)| (x - y).abs()).fold(0.0, f64::max);
                let powers = sum(differing(), |x, y| ((x - y).abs() / largest).powf(order));
                largest * powers.powf(order.recip())
            }
            Self::Canberra => sum(differing(), |x, y| (x - y).abs() / (x + y)),
        }
    }
}

/// Adds up `term` over (x, y, n-grams). Nothing gives 0, where `Iterator::sum` gives −0.
fn sum(coordinates: impl Iterator<Item = (f64, f64, u32)>, term: impl Fn(f64, f64) -> f64) -> f64 {
    coordinates.fold(0.0, |sum, (x, y, grams)| sum + f64::from(grams) * term(x, y))
}
