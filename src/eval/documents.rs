//! The FastDocode paper's measures, in which a pair of documents is either named or not.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::{Annotation, Average, harmonic_mean, share};

/// How well the pairs of documents with a detection agree with those that have a case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DocumentScore {
    /// The number of pairs: each document with each source.
    pub pairs: u64,
    /// How many of them have a detection.
    pub named: u64,
    /// The share of the named pairs that have a case.
    pub precision: f64,
    /// The share of the pairs with a case that are named.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f_measure: f64,
    /// The fraction of all pairs that are classified correctly.
    pub accuracy: f64,
}

impl DocumentScore {
    /// Recall asks for the `wanted` cases, and precision accepts all `cases`.
    pub(super) fn new<'a>(
        documents: impl Iterator<Item = &'a str>,
        sources: usize,
        [wanted, cases, found]: [&[&Annotation]; 3],
        average: Average,
    ) -> Self {
        let by_document = [wanted, cases, found].map(|passages| {
            let mut sources: HashMap<_, HashSet<_>> = HashMap::new();
            for (document, source) in passages.iter().map(|passage| passage.pair()) {
                sources.entry(document).or_default().insert(source);
            }
            sources
        });
        let none = HashSet::new();
        // For each document, (right, all) of its named pairs and of its wanted ones.
        let (precisions, recalls): (Vec<_>, Vec<_>) = documents
            .map(|document| {
                let [wanted, cases, found] =
                    by_document.each_ref().map(|sources| sources.get(document).unwrap_or(&none));
                let among =
                    |some: &HashSet<_>, others| (some.intersection(others).count(), some.len());
                (among(found, cases), among(wanted, found))
            })
            .unzip();
        let pairs = precisions.len() as u64 * sources as u64;
        let wrong: usize = precisions.iter().chain(&recalls).map(|(right, all)| all - right).sum();
        let (precision, recall) = (mean(&precisions, average), mean(&recalls, average));
        Self {
            pairs,
            named: precisions.iter().map(|&(_, all)| all as u64).sum(),
            precision,
            recall,
            f_measure: harmonic_mean(precision, recall),
            accuracy: 1.0 - share(wrong as f64, pairs as f64),
        }
    }
}

/// The mean of (part, whole) shares. One with no whole says nothing, and is left out.
fn mean(shares: &[(usize, usize)], average: Average) -> f64 {
    let (mut sum, mut weight) = (0.0, 0.0);
    for &(part, whole) in shares.iter().filter(|&&(_, whole)| whole > 0) {
        let divisor = if average == Average::Macro { whole as f64 } else { 1.0 };
        sum += part as f64 / divisor;
        weight += whole as f64 / divisor;
    }
    share(sum, weight)
}
