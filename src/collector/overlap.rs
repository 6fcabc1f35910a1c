//! The statistics of all the n-grams that a pair shares: its kernel and its plot.

use serde::{Deserialize, Serialize};

use super::results::Source;
use crate::alignment::merge::{SeedHits, merge_complete, merge_stored};
use crate::analysis::{GramArray, Grams, radix};
use crate::error::Result;
use crate::index::StoredDocument;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overlap {
    /// The bits of an `f64`, since a JSON parser may change a number's last digit.
    kernel_bits: u64,
    points: Vec<(f32, f32)>,
}

#[derive(Clone, Copy)]
pub struct DocumentSize {
    byte_count: usize,
    distinct_gram_count: u32,
}

impl DocumentSize {
    /// Reads every repeated n-gram, so callers cache the result.
    pub fn from_array(array: &GramArray) -> Self {
        Self { byte_count: array.text_bytes(), distinct_gram_count: array.distinct() }
    }

    pub fn from_stored(document: &StoredDocument) -> Self {
        Self { byte_count: document.text_bytes(), distinct_gram_count: document.distinct_grams() }
    }
}

impl Overlap {
    /// `hits` is the complete merge of the pair.
    pub fn new(hits: &SeedHits, [query, target]: [DocumentSize; 2], max_points: usize) -> Self {
        let norm = f64::from(query.distinct_gram_count) * f64::from(target.distinct_gram_count);
        let kernel = hits.iter().len() as f64 / norm.sqrt().max(1.0);
        let step = hits.iter_points().count().div_ceil(max_points).max(1);
        let scale =
            |(x, y)| (x as f32 / query.byte_count as f32, y as f32 / target.byte_count as f32);
        let points = hits.iter_points().step_by(step).map(scale).collect();
        Self { kernel_bits: kernel.to_bits(), points }
    }

    pub fn write_to(self, source: &mut Source) {
        (source.kernel, source.encoplot) = (f64::from_bits(self.kernel_bits), self.points);
    }
}

/// All the n-grams of a query's own text, prepared once for its overlaps with stored documents.
pub struct OverlapQuery<'a> {
    array: GramArray<'a>,
    size: DocumentSize,
}

impl<'a> OverlapQuery<'a> {
    pub fn new(text: &'a str, grams: Grams) -> Self {
        let array = GramArray::new(text, grams);
        Self { size: DocumentSize::from_array(&array), array }
    }

    pub fn measure_overlap(&self, target: &StoredDocument, max_points: usize) -> Result<Overlap> {
        let hits = merge_complete(&self.array, target, || {
            merge_stored(&self.array, radix::runs(self.array.pairs()), target)
        })?;
        Ok(Overlap::new(&hits, [self.size, DocumentSize::from_stored(target)], max_points))
    }
}
