//! Semantic retrieval: the stored windows that are nearest to each window of a query.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::embedding::windows::{QUERY_OVERLAP, Signature, create_signature, map_windows};
use crate::embedding::{DIMENSIONS, Model, StaticVector};
use crate::error::{Error, Result};
use crate::format::embeddings::WindowRecord;
use crate::work::Progress;

/// The number of nearest windows that each query window retrieves. Ties are retrieved too, so
/// that the order of the documents has no effect, but at most this many in one document.
const NEIGHBOR_COUNT: usize = 12;

/// This many of a query window's components, those of the greatest magnitude, count three times.
const HEAVY_COMPONENT_COUNT: usize = 96;

/// A window with no relation to the query has a distance of about 224.
const MAX_DISTANCE: u32 = 168;

/// The query windows that one task compares with all stored windows. They fit in the L1 cache.
const WINDOWS_PER_TASK: usize = 64;

/// A window of the query, with two bits for each component.
struct QueryWindow {
    span: Range<usize>,
    signs: Signature,
    heavy: Signature,
}

impl QueryWindow {
    fn new(span: Range<usize>, vector: &StaticVector) -> Self {
        let mut keys: [_; DIMENSIONS] = std::array::from_fn(|it| (-vector[it].abs(), it));
        let first_light = *keys.select_nth_unstable(HEAVY_COMPONENT_COUNT).1;
        Self {
            span,
            signs: create_signature(|index| vector[index] > 0),
            heavy: create_signature(|index| (-vector[index].abs(), index) < first_light),
        }
    }

    /// The weighted Hamming distance.
    #[inline(always)]
    fn compute_distance(&self, target: &Signature) -> u32 {
        let mut distance = 0;
        for ((signs, heavy), target) in self.signs.iter().zip(&self.heavy).zip(target) {
            let different = signs ^ target;
            distance += different.count_ones() + 2 * (different & heavy).count_ones();
        }
        distance
    }
}

/// For each window of a query, the ascending distances of its nearest windows in some shards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NeighborDistances(Vec<Vec<u8>>);

impl NeighborDistances {
    /// Adds those of the same query in another shard.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        other.check_window_count(self.0.len())?;
        for (distances, others) in self.0.iter_mut().zip(&other.0) {
            distances.extend(others);
            distances.sort_unstable();
            distances.truncate(NEIGHBOR_COUNT);
        }
        Ok(())
    }

    fn check_window_count(&self, expected: usize) -> Result<()> {
        match self.0.len() {
            actual if actual == expected => Ok(()),
            actual => Err(Error::InvalidOption(format!(
                "window count mismatch: expected {expected} windows, got {actual}; all shards \
                 must have the same model"
            ))),
        }
    }
}

/// A stored window that is near a query window.
pub struct WindowHit {
    /// The index of its document in the scanned list, and its index in that document.
    pub document: usize,
    pub window: usize,
    pub query_span: Range<usize>,
    /// The greatest distance at which its query window retrieves.
    pub cutoff_distance: u32,
}

/// The nearest windows so far of one query window.
struct NeighborList {
    max_distance: u32,
    /// (distance, document, window) triples.
    neighbors: Vec<(u32, u32, u32)>,
    /// The length at which the list is pruned next.
    capacity: usize,
}

impl NeighborList {
    #[cold]
    fn insert(&mut self, neighbor: (u32, u32, u32)) {
        self.neighbors.push(neighbor);
        if self.neighbors.len() >= self.capacity {
            self.prune();
        }
    }

    fn prune(&mut self) {
        self.neighbors.sort_unstable();
        self.max_distance =
            self.neighbors.get(NEIGHBOR_COUNT - 1).map_or(self.max_distance, |it| it.0);
        // All the windows of a repetitive text are tied, and aligning them all would be quadratic.
        let (mut previous, mut tie_count) = (None, 0);
        self.neighbors.retain(|&(distance, document, _)| {
            let is_tied = previous.replace((distance, document)) == Some((distance, document));
            tie_count = if is_tied { tie_count + 1 } else { 1 };
            distance <= self.max_distance && tie_count <= NEIGHBOR_COUNT
        });
        self.capacity = 2 * self.neighbors.len().max(NEIGHBOR_COUNT);
    }
}

pub struct WindowRetriever {
    windows: Vec<QueryWindow>,
}

impl WindowRetriever {
    pub fn new(model: &Model, text: &str) -> Self {
        Self { windows: map_windows(model, text, QUERY_OVERLAP, QueryWindow::new) }
    }

    pub fn measure_distances(
        &self,
        documents: &[&[WindowRecord]],
        progress: &Progress,
    ) -> Result<NeighborDistances> {
        let lists = self.find_neighbors(documents, None, progress)?.into_iter();
        let get_distances = |list: NeighborList| {
            list.neighbors.iter().take(NEIGHBOR_COUNT).map(|it| it.0 as u8).collect()
        };
        Ok(NeighborDistances(lists.map(get_distances).collect()))
    }

    /// The hits in `documents`, sorted by document. `distances` are those of the whole collection,
    /// if `documents` are only a part of it.
    pub fn retrieve(
        &self,
        documents: &[&[WindowRecord]],
        distances: Option<&NeighborDistances>,
        progress: &Progress,
    ) -> Result<Vec<WindowHit>> {
        distances.map(|it| it.check_window_count(self.windows.len())).transpose()?;
        let mut hits = Vec::new();
        for (list, query) in
            self.find_neighbors(documents, distances, progress)?.iter().zip(&self.windows)
        {
            hits.extend(list.neighbors.iter().map(|&(_, document, window)| WindowHit {
                document: document as usize,
                window: window as usize,
                query_span: query.span.clone(),
                cutoff_distance: list.max_distance,
            }));
        }
        hits.sort_by_key(|hit| hit.document);
        Ok(hits)
    }

    fn find_neighbors(
        &self,
        documents: &[&[WindowRecord]],
        distances: Option<&NeighborDistances>,
        progress: &Progress,
    ) -> Result<Vec<NeighborList>> {
        let create_list = |window: usize| {
            let cutoff = distances.and_then(|it| it.0[window].get(NEIGHBOR_COUNT - 1));
            let max_distance = cutoff.map_or(MAX_DISTANCE, |&distance| distance.into());
            NeighborList { max_distance, neighbors: Vec::new(), capacity: 2 * NEIGHBOR_COUNT }
        };
        let mut lists: Vec<_> = (0..self.windows.len()).map(create_list).collect();
        let tasks =
            self.windows.par_chunks(WINDOWS_PER_TASK).zip(lists.par_chunks_mut(WINDOWS_PER_TASK));
        tasks.try_for_each(|(queries, lists)| {
            for (document, targets) in (0..).zip(documents) {
                progress.check()?;
                dispatch_scan(queries, lists, document, targets);
            }
            lists.iter_mut().for_each(NeighborList::prune);
            Ok::<_, Error>(())
        })?;
        Ok(lists)
    }
}

/// The x86-64 baseline has no population count instruction, and is several times slower without.
#[allow(unsafe_code)]
fn dispatch_scan(
    queries: &[QueryWindow],
    lists: &mut [NeighborList],
    document: u32,
    targets: &[WindowRecord],
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "popcnt")]
        fn scan_with_popcnt(
            queries: &[QueryWindow],
            lists: &mut [NeighborList],
            document: u32,
            targets: &[WindowRecord],
        ) {
            scan_windows(queries, lists, document, targets);
        }
        // SAFETY: the processor has the only feature that the function enables.
        return unsafe { scan_with_popcnt(queries, lists, document, targets) };
    }
    scan_windows(queries, lists, document, targets);
}

#[inline(always)]
fn scan_windows(
    queries: &[QueryWindow],
    lists: &mut [NeighborList],
    document: u32,
    targets: &[WindowRecord],
) {
    for (window, target) in (0..).zip(targets) {
        let signature = target.get_signature();
        for (query, list) in queries.iter().zip(&mut *lists) {
            let distance = query.compute_distance(&signature);
            if distance <= list.max_distance {
                list.insert((distance, document, window));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_first_ties_of_each_document() {
        let mut list = NeighborList { max_distance: 50, neighbors: Vec::new(), capacity: 1 };
        let list_ties = |count: u32| (0..3).flat_map(move |it| (0..count).map(move |n| (7, it, n)));
        list_ties(500).for_each(|neighbor| list.insert(neighbor));
        list.insert((8, 3, 0));
        list.prune();
        assert_eq!(list.neighbors, Vec::from_iter(list_ties(NEIGHBOR_COUNT as u32)));
        assert_eq!(list.max_distance, 7);
    }
}
