//! Algorithm 3.3, the approximate comparison, between one source and many documents at once.

use super::profile::Profile;
use crate::baselines::table::Table;
use crate::search::method::fastdocode::FastDocodeOptions;

/// The n-grams of some suspicious documents, each with the documents that have it.
pub struct Screen<'a> {
    options: &'a FastDocodeOptions,
    documents: usize,
    grams: Table,
    samples: Table,
}

/// Shared n-grams that follow each other in the source.
#[derive(Clone, Copy, Default)]
struct Chain {
    last: u32,
    length: u32,
    longest: u32,
}

impl<'a> Screen<'a> {
    pub fn new(profiles: &[Profile], options: &'a FastDocodeOptions) -> Self {
        let table = |part: fn(&Profile) -> &[u64]| {
            let entries = profiles.iter().zip(0..).flat_map(|(profile, document)| {
                part(profile).iter().map(move |&gram| (gram, document))
            });
            Table::new(entries.collect())
        };
        let (grams, samples) =
            rayon::join(|| table(|profile| &profile.grams), || table(|profile| &profile.sample));
        Self { options, documents: profiles.len(), grams, samples }
    }

    /// The documents that pass the θ1 and θ2 tests with `source`. Passing θ2 implies the
    /// algorithm's first test, that they share an n-gram.
    pub fn related(&self, source: &Profile) -> Vec<usize> {
        let mut sampled = vec![0; self.documents];
        for &(_, document) in self.samples.get_each(&source.sample).flatten() {
            sampled[document as usize] += 1;
        }
        let mut related: Vec<_> =
            (0..self.documents).filter(|&at| sampled[at] >= self.options.theta1).collect();
        if related.is_empty() {
            return related;
        }
        let mut chains = vec![Chain::default(); self.documents];
        for (holders, place) in self.grams.get_each(&source.grams).zip(0..) {
            for &(_, document) in holders {
                let chain = &mut chains[document as usize];
                let length =
                    if place - chain.last <= self.options.sw { chain.length + 1 } else { 1 };
                *chain = Chain { last: place, length, longest: chain.longest.max(length) };
            }
        }
        related.retain(|&at| chains[at].longest >= self.options.theta2);
        related
    }
}
