//! The exact kernel matrix between documents and an index.
//!
//! The postings name the sources that may have each n-gram, and a source's own sorted array then
//! confirms all 16 bytes. Documents go in batches, so that an n-gram is confirmed once in a source
//! however many documents have it, and each source is visited once while it is in the cache.

mod slice;

use std::cmp::Ordering;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use self::slice::{Columns, Slice};
use super::kernel::{Embedding, Kernel, Overlap, Spectrum};
use crate::analysis::GramArray;
use crate::error::Result;
use crate::index::DocAddress;
use crate::index::Index;
use crate::work::Batches;
use crate::work::Progress;

/// The text of one batch.
const BATCH_BYTES: u64 = 16 << 20;

/// The values of one batch.
const BATCH_VALUES: u64 = 4 << 20;

/// A batch with more (n-gram, source) hits than this is halved.
const MAX_HITS: usize = 48 << 20;

/// About so many of a batch's n-grams are sorted and looked up together.
const SLICE_GRAMS: usize = 64 << 10;

/// So many keys are looked up before their n-grams are read, which lets memory accesses overlap.
const KEYS_AT_ONCE: usize = 64;

pub struct Matrix<'a> {
    index: &'a Index,
    /// By id. A source's place here is its column.
    pub sources: Vec<(&'a str, DocAddress<'a>)>,
    columns: Columns<'a>,
    spectra: Vec<Spectrum>,
    kernel: Kernel,
    embedding: Embedding,
    progress: &'a Progress,
}

impl<'a> Matrix<'a> {
    pub fn new(
        index: &'a Index,
        kernel: Kernel,
        embedding: Embedding,
        progress: &'a Progress,
    ) -> Result<Self> {
        kernel.check()?;
        let sources = index.documents_by_id()?;
        let spectrum = |(_, position): &(&str, DocAddress)| {
            progress.check()?;
            let source = position.open()?;
            Ok(match embedding {
                Embedding::Presence => Spectrum::of_presence(source.distinct_grams()),
                _ => Spectrum::new(&GramArray::new(&source.text()?, index.grams()), embedding),
            })
        };
        let spectra = sources.par_iter().map(spectrum).collect::<Result<_>>()?;
        let columns = Columns::new(index, sources.iter().map(|&(_, position)| position));
        Ok(Self { index, sources, columns, spectra, kernel, embedding, progress })
    }

    /// The more alike of two values comes first.
    pub fn order(&self, a: f64, b: f64) -> Ordering {
        if self.kernel.is_distance() { a.total_cmp(&b) } else { b.total_cmp(&a) }
    }

    /// Takes documents, each with its [`weight`](Self::weight), and gives `sink` each of them in
    /// turn with its value for each source.
    pub fn rows<T>(
        &self,
        text: impl Fn(&T) -> &str,
        mut sink: impl FnMut(T, &[f64]) -> Result<()>,
    ) -> Batches<T, impl FnMut(Vec<T>) -> Result<()>> {
        Batches::new(BATCH_BYTES, move |batch: Vec<T>| {
            let texts: Vec<_> = batch.iter().map(&text).collect();
            let grams = self.index.grams();
            let arrays: Vec<_> = texts.par_iter().map(|text| GramArray::new(text, grams)).collect();
            let columns = self.columns_of(&arrays, MAX_HITS)?;
            batch.into_iter().enumerate().try_for_each(|(row, document)| {
                sink(document, &columns.iter().map(|column| column[row]).collect::<Vec<_>>())
            })
        })
    }

    /// How much of a batch a document takes: its text, or its row if that is more.
    pub fn weight(&self, text: &str) -> u64 {
        (text.len() as u64).max((self.sources.len() as u64 + 256) * (BATCH_BYTES / BATCH_VALUES))
    }

    /// For each source, its value with each document.
    fn columns_of(&self, documents: &[GramArray], most_hits: usize) -> Result<Vec<Vec<f64>>> {
        let Some(slices) = self.slices(documents, most_hits)? else {
            let (first, second) = documents.split_at(documents.len() / 2);
            let mut columns = self.columns_of(first, most_hits)?;
            let rest = self.columns_of(second, most_hits)?;
            columns.iter_mut().zip(rest).for_each(|(column, rest)| column.extend(rest));
            return Ok(columns);
        };
        let spectra: Vec<_> =
            documents.par_iter().map(|array| Spectrum::new(array, self.embedding)).collect();
        let values = |column: usize| {
            let overlaps = self.overlaps(column, &slices, documents.len())?;
            let value = |(query, overlap)| self.kernel.value(query, &self.spectra[column], overlap);
            Ok(spectra.iter().zip(&overlaps).map(value).collect())
        };
        (0..self.sources.len()).into_par_iter().map(values).collect()
    }

    /// `None` if several documents have too many hits together.
    fn slices(&self, documents: &[GramArray], most_hits: usize) -> Result<Option<Vec<Slice>>> {
        let grams: usize = documents.iter().map(|array| array.pairs().len()).sum();
        let bits = (grams / SLICE_GRAMS).next_power_of_two().ilog2();
        let hits = AtomicUsize::new(0);
        let slice = |prefix| {
            self.progress.check()?;
            let slice = Slice::new(documents, prefix, bits, &self.columns, self.embedding)?;
            let so_far = hits.fetch_add(slice.hit_count(), Relaxed) + slice.hit_count();
            Ok((so_far <= most_hits || documents.len() == 1).then_some(slice))
        };
        let slices = (0..1u64 << bits).into_par_iter().map(|prefix| slice(prefix).transpose());
        slices.collect::<Option<Result<_>>>().transpose()
    }

    /// What one source shares with each document.
    fn overlaps(&self, column: usize, slices: &[Slice], documents: usize) -> Result<Vec<Overlap>> {
        self.progress.check()?;
        let source = self.sources[column].1.open()?;
        let mut hits = Vec::new();
        for slice in slices {
            hits.extend(slice.hits(column).map(|term| (term, slice)));
        }
        let source = source.open_grams(hits.len())?;
        let mut overlaps = vec![Overlap::default(); documents];
        let (mut keys, mut positions, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
        for (chunk, terms) in hits.chunks(KEYS_AT_ONCE).enumerate() {
            for (later, _) in hits.iter().skip((chunk + 1) * KEYS_AT_ONCE).take(KEYS_AT_ONCE) {
                prefetch_index(std::slice::from_ref(*later), 0);
            }
            keys.splice(.., terms.iter().map(|(term, _)| term.key));
            terms.iter().for_each(|(term, slice)| prefetch_index(slice.holders(term), 0));
            positions.clear();
            bounds.splice(.., [0]);
            source.positions_near(&keys, &mut positions, &mut bounds)?;
            for ((term, slice), &[start, end]) in terms.iter().zip(bounds.array_windows()) {
                let mut occurrences = 0;
                for &position in &positions[start..end] {
                    occurrences += usize::from(source.gram_at(position)? == term.gram);
                }
                let target = self.embedding.count(occurrences);
                for holder in slice.holders(term).iter().filter(|_| target > 0) {
                    overlaps[holder.document as usize].add(holder.count, target);
                }
            }
        }
        Ok(overlaps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BuildOptions, Grams};

    #[test]
    fn halving_a_batch_changes_no_value() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || (0..30_000).map(|_| random.char('a'..='b')).collect::<String>();
        let sources: Vec<_> = (0..3).map(|id| (id.to_string(), text())).collect();
        let options = BuildOptions { grams: Grams::Bytes, ..BuildOptions::default() };
        let (index, progress) =
            (Index::temporary(sources, &options).unwrap().0, Progress::default());
        let matrix =
            Matrix::new(&index, Kernel::Canberra, Embedding::Frequency, &progress).unwrap();
        let texts = [text(), text(), text(), text(), text()];
        let arrays = texts.each_ref().map(|text| GramArray::new(text, Grams::Bytes));
        assert!(matrix.slices(&arrays, 100).unwrap().is_none());
        assert_eq!(matrix.slices(&arrays, MAX_HITS).unwrap().unwrap().len(), 2);
        assert_eq!(
            matrix.columns_of(&arrays, 100).unwrap(),
            matrix.columns_of(&arrays, MAX_HITS).unwrap()
        );
    }
}
