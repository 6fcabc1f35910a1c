//! The document frequencies of a query's n-grams.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::Hits;
use crate::retrieval::semantic::NeighborDistances;

/// For each n-gram of one document, the number of indexed documents that contain it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frequencies {
    pub(super) document_count: u64,
    pub(super) counts: Vec<u32>,
    /// Empty unless the shards have embeddings.
    pub(crate) neighbor_distances: NeighborDistances,
}

impl Frequencies {
    pub(super) fn from_hits(document_count: u64, key_count: usize, hits: &[Hits]) -> Self {
        let mut counts = vec![0u32; key_count];
        for hits in hits {
            for (key, count) in counts.iter_mut().enumerate() {
                *count = count.saturating_add(hits.of(key).len() as u32);
            }
            hits.unread().for_each(|(key, count)| counts[key] = counts[key].saturating_add(count));
        }
        Self { document_count, counts, neighbor_distances: NeighborDistances::default() }
    }

    /// Adds the same document's frequencies in another shard.
    pub fn add(&mut self, other: &Self) -> Result<()> {
        other.check_key_count(self.counts.len())?;
        self.neighbor_distances.merge(&other.neighbor_distances)?;
        self.document_count = self.document_count.saturating_add(other.document_count);
        for (sum, &count) in self.counts.iter_mut().zip(&other.counts) {
            *sum = sum.saturating_add(count);
        }
        Ok(())
    }

    pub(super) fn check_key_count(&self, expected: usize) -> Result<()> {
        match self.counts.len() {
            actual if actual == expected => Ok(()),
            actual => Err(Error::InvalidOption(format!(
                "frequency count mismatch: expected {expected} keys, got {actual}"
            ))),
        }
    }
}
