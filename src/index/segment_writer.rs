//! Writing a segment, from new documents or from other segments.

use std::ops::Range;

use super::Segment;
use super::copy::copy_documents;
use super::document_writer::{DocumentWriter, PreparedDocument, SharedEncoder};
use super::embeddings::EmbeddingsWriter;
use super::output::Output;
use super::runs::PART_BITS;
use super::spill::Spill;
use crate::analysis::radix;
use crate::embedding::ModelIdentity;
use crate::error::{Error, Parameter, Result};
use crate::extract::ReadAccess;
use crate::format::bits;
use crate::format::embeddings::WindowRecord;
use crate::format::manifest::SegmentRecord;
use crate::format::postings::{Gatherer, PostingsWriter};
use crate::format::section::{self, Tag};
use crate::format::table::{Shape, TableWriter};
use crate::work::Pipeline;
use crate::work::Progress;

/// So many postings sort within a core's cache.
const POSTINGS_PER_RANGE: u64 = 48 << 10;

/// A range is read from each run or segment, and fewer postings are not worth a read.
const POSTINGS_PER_READ: u64 = 512;

/// The heap that a posting takes while its range is collected and sorted.
const HEAP_PER_POSTING: u64 = 32;

const LEAST_MEMORY: u64 = 16 << 20;

/// The heap that a writer may use, and the handle that can stop it.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub memory: u64,
    pub progress: &'a Progress,
}

impl<'a> Budget<'a> {
    pub fn new(memory: u64, progress: &'a Progress) -> Result<Self> {
        if memory < LEAST_MEMORY {
            return Err(Error::invalid_parameter(
                Parameter::Memory,
                format!("must be at least {} MiB", LEAST_MEMORY >> 20),
            ));
        }
        Ok(Self { memory, progress })
    }

    /// Cuts the keys of `count` pairs, which lie in so many `places`, into ranges that fit, and has
    /// `work` deal with each.
    pub fn for_each_range<R: Send>(
        self,
        count: u64,
        places: usize,
        work: impl Fn(KeyRange) -> Result<R> + Sync,
        sink: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        // A range narrower than a run's part reads that part again, so only memory asks for one.
        let per_range = POSTINGS_PER_RANGE.max(places as u64 * POSTINGS_PER_READ);
        let for_cache = bits::width(count / per_range).min(PART_BITS);
        let for_memory = bits::width(count / (self.memory / 4 / HEAP_PER_POSTING));
        let range_bits = for_cache.max(for_memory).min(32);
        let (key_bits, expected) = (32 - range_bits, count >> range_bits);
        let work = |range: u64| {
            let keys = range << key_bits..(range + 1) << key_bits;
            work(KeyRange { keys, key_bits, expected: expected as usize })
        };
        let pipeline = Pipeline { max_weight: self.memory / 2, progress: self.progress };
        pipeline.run(0..1 << range_bits, |_| expected * HEAP_PER_POSTING, work, sink)
    }
}

pub struct KeyRange {
    pub keys: Range<u64>,
    /// The low bits in which the keys differ.
    key_bits: u32,
    /// About how many pairs have these keys.
    expected: usize,
}

impl KeyRange {
    /// The pairs that `collect` appends for these keys, sorted.
    pub fn sorted(
        self,
        collect: impl Fn(Range<u64>, &mut Vec<u64>) -> Result<()>,
    ) -> Result<Vec<u64>> {
        let mut pairs = Vec::with_capacity(self.expected + self.expected / 8);
        collect(self.keys, &mut pairs)?;
        radix::sort(&mut pairs, self.key_bits);
        Ok(pairs)
    }
}

pub struct SegmentWriter<'a, 'file> {
    output: &'a mut Output<'file>,
    budget: Budget<'a>,
    documents: DocumentWriter<'a, 'file>,
    embeddings: Option<EmbeddingsWriter<'file>>,
}

impl<'a, 'file> SegmentWriter<'a, 'file> {
    pub fn new(
        output: &'a mut Output<'file>,
        budget: Budget<'a>,
        encoder: &'a SharedEncoder,
        model: Option<&ModelIdentity>,
    ) -> Result<Self> {
        let embeddings = model.map(|model| EmbeddingsWriter::new(model, output)).transpose()?;
        let documents = DocumentWriter::new(encoder, output)?;
        Ok(Self { output, budget, documents, embeddings })
    }

    /// The documents so far.
    pub fn len(&self) -> u32 {
        self.documents.get_document_count()
    }

    /// Records that the segment holds text that only `access` may read.
    pub fn restrict_access(&mut self, access: ReadAccess) {
        self.output.access = self.output.access.intersect(access);
    }

    pub fn push(&mut self, document: PreparedDocument) -> Result<()> {
        if self.len() == u32::MAX - 1 {
            return Err(Error::InvalidOption(format!(
                "an index holds at most {} documents",
                self.len()
            )));
        }
        self.documents.push(document, self.output)
    }

    /// Takes the windows of each document, in order. A segment without a model ignores it.
    pub fn push_windows(&mut self, windows: &[WindowRecord]) -> Result<()> {
        self.embeddings.as_mut().map_or(Ok(()), |writer| writer.push(windows))
    }

    /// The collectors append the pairs of a range of keys, with each key's documents ascending.
    /// They read from so many `places`.
    pub fn finish(
        self,
        places: usize,
        collect_postings: impl Fn(Range<u64>, &mut Gatherer) -> Result<()> + Sync,
        collect_names: impl Fn(Range<u64>, &mut Vec<u64>) -> Result<()> + Sync,
    ) -> Result<SegmentRecord> {
        let documents = self.len();
        let Self { output, budget, documents: document_writer, embeddings } = self;
        let record = document_writer.finish(output)?;
        let posting_count = record.totals.postings.get();

        let mut names = TableWriter::new(Shape::whole_keys(documents.into(), documents));
        let mut directory = output.spill();
        let sort = |range: KeyRange| range.sorted(&collect_names);
        budget.for_each_range(documents.into(), places, sort, |pairs| {
            names.extend(&pairs);
            drain_table(&mut names, &mut directory, output)
        })?;
        let names_end = end_table(names, directory, section::NAMES, output)?.into();

        let mut postings = PostingsWriter::new(posting_count, documents);
        let (mut directory, mut bitmaps) = (output.spill(), output.spill());
        let gather = |range: KeyRange| {
            let mut gatherer = Gatherer::new(range.expected, range.key_bits);
            collect_postings(range.keys, &mut gatherer)?;
            Ok(gatherer.finish())
        };
        budget.for_each_range(posting_count, places, gather, |range| {
            postings.push(range);
            bitmaps.take_from(&mut postings.bitmaps)?;
            drain_table(&mut postings.table, &mut directory, output)
        })?;
        let postings_end = end_table(postings.table, directory, section::POSTINGS, output)?.into();
        bitmaps.for_each_piece(|piece| output.write(piece))?;
        let bitmaps_end = output.end_section(section::BITMAPS)?.into();
        let embeddings_end = embeddings.map_or(Ok(0), |writer| writer.finish(output))?.into();
        Ok(SegmentRecord { names_end, postings_end, bitmaps_end, embeddings_end, ..record })
    }
}

fn drain_table(table: &mut TableWriter, directory: &mut Spill, output: &mut Output) -> Result<()> {
    output.write(&table.groups.bytes)?;
    table.groups.bytes.clear();
    directory.take_from(&mut table.directory.bytes)
}

fn end_table(
    mut table: TableWriter,
    mut directory: Spill,
    tag: Tag,
    output: &mut Output,
) -> Result<u64> {
    table.finish();
    drain_table(&mut table, &mut directory, output)?;
    directory.for_each_piece(|piece| output.write(piece))?;
    output.end_section(tag)
}

/// Writes the visible documents of `segments` as one segment, the same that building them gives.
/// `copied` is called for each document.
pub fn merge_segments<'a>(
    segments: impl IntoIterator<Item = &'a Segment>,
    output: &mut Output,
    budget: Budget,
    copied: impl Fn(),
) -> Result<SegmentRecord> {
    let mut segments = segments.into_iter().peekable();
    let model = segments.peek().and_then(|segment| segment.get_model_identity());
    let encoder = SharedEncoder::default();
    let mut writer = SegmentWriter::new(output, budget, &encoder, model)?;
    let mut parts = Vec::new();
    for segment in segments {
        parts.push((segment, writer.len()));
        segment.mapping.expect_scan();
        copy_documents(segment, &encoder, budget, |it| writer.push(it).inspect(|()| copied()))?;
        for number in segment.numbers().filter(|_| model.is_some()) {
            writer.push_windows(segment.get_windows(number)?)?;
        }
    }
    writer.finish(
        parts.len(),
        |keys, pairs| {
            parts.iter().try_for_each(|(segment, first)| {
                segment.collect_postings(keys.clone(), *first, pairs)
            })
        },
        |keys, pairs| {
            parts
                .iter()
                .try_for_each(|(segment, first)| segment.collect_names(keys.clone(), *first, pairs))
        },
    )
}
