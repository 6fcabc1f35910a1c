//! Checking every byte of an index, and that its parts agree with each other.

use std::ops::Range;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::build::DEFAULT_MEMORY;
use super::file::IndexFile;
use super::segment_writer::{Budget, KeyRange};
use super::{Index, Segment, StoredDocument};
use crate::analysis::radix;
use crate::error::Result;
use crate::format::encoded_document::EncodedDocument;
use crate::format::header::HEADER_BYTES;
use crate::format::manifest::Totals;
use crate::format::postings::key_of;
use crate::format::section::Section;
use crate::work::Pipeline;
use crate::work::Progress;

const BYTES_PER_TASK: usize = 4 << 20;

impl Index {
    /// Checks all checksums, and that the arrays, postings and names are those of the stored texts.
    ///
    /// Stored regions must be well-formed, but are not detected again. Embeddings are not
    /// computed again either, so no model is needed.
    ///
    /// It takes about as long as building. The error names the first place that is damaged.
    pub fn verify(&self, progress: &Progress) -> Result<()> {
        for file in &self.files {
            verify_checksums(file, progress)?;
            file.segments.iter().try_for_each(|segment| self.verify_content(segment, progress))?;
        }
        Ok(())
    }

    /// The quick part of [`verify`](Self::verify): that every byte is as it was written.
    pub fn verify_checksums(&self, progress: &Progress) -> Result<()> {
        self.files.iter().try_for_each(|file| verify_checksums(file, progress))
    }

    fn verify_content(&self, segment: &Segment, progress: &Progress) -> Result<()> {
        let fail = |section, problem| segment.checked(Err(segment.read(section).damage(problem)));
        let mut expected = Content::default();
        Pipeline::new(progress).run(
            (0..).zip(segment.numbers()),
            |&(_, number)| segment.document(number).map_or(0, |stored| stored.text_bytes() as u64),
            |(visible_number, number)| {
                self.verify_document(segment.document(number)?, visible_number)
            },
            |content| {
                progress.count_document();
                expected.totals.combine(&content.totals, u64::wrapping_add);
                expected.postings.add(content.postings);
                expected.names.add(content.names);
                Ok(())
            },
        )?;
        if expected.totals != segment.totals {
            return fail(&segment.documents, "the manifest has other totals");
        }
        let postings = |keys, sum: &mut _| segment.collect_postings(keys, 0, sum);
        if PairSum::of_table(expected.totals.postings.get(), postings, progress)?
            != expected.postings
        {
            return fail(&segment.postings, "not what the documents give");
        }
        let names = |keys, sum: &mut _| segment.collect_names(keys, 0, sum);
        if PairSum::of_table(expected.totals.documents.get(), names, progress)? != expected.names {
            return fail(&segment.names, "not what the documents give");
        }
        Ok(())
    }

    /// Returns what the document adds to its segment, where it counts as `number`.
    fn verify_document(&self, document: StoredDocument, number: u32) -> Result<Content> {
        let fail = |problem| document.checked(Err(document.record.text.stored.damage(problem)));
        let loaded = match document.record.regions {
            Some(_) => document.load()?,
            None => document.load_without_regions()?,
        };
        document.verify_windows(&loaded.text)?;
        document.checked(document.record.text.verify_runs())?;
        let actual =
            EncodedDocument::from_record(&document.record, loaded.text.clone().into_bytes());
        let (expected, keys) = EncodedDocument::new(loaded, self.grams());
        if document.checked(actual)? != expected {
            return fail("a record is not what its text gives");
        }
        if self.find(document.id()?)?.is_none_or(|found| found.doc_address != document.doc_address)
        {
            return fail("an id does not lead to its document");
        }
        let mut content =
            Content { totals: document.record.head.get_totals(), ..Content::default() };
        content.postings.extend(keys.iter().map(|&key| radix::pack(key, number)));
        content.names.extend([radix::pack(key_of(document.id()?), number)]);
        Ok(content)
    }
}

/// Sections lie end to end, so walking back over their trailers meets the unused ones too.
fn verify_checksums(file: &IndexFile, progress: &Progress) -> Result<()> {
    let (mapping, mut end) = (&file.mapping, file.length);
    mapping.expect_scan();
    while end > HEADER_BYTES as u64 {
        let section =
            Section::ending_at(&mapping.bytes, end).map_err(|damage| mapping.error(damage))?;
        let payload = section.read(&mapping.bytes);
        let check = |start: usize| {
            progress.check()?;
            let piece =
                payload.part(start as u64, BYTES_PER_TASK.min(payload.len() - start) as u64);
            piece.and_then(|piece| piece.bytes()).map(drop).map_err(|damage| mapping.error(damage))
        };
        let starts = (0..payload.len()).into_par_iter().step_by(BYTES_PER_TASK);
        starts.map(check).find_first(Result::is_err).transpose()?;
        end = section.payload.start as u64;
    }
    Ok(())
}

/// What the manifest and the tables must say about some documents.
#[derive(Default)]
struct Content {
    totals: Totals,
    postings: PairSum,
    names: PairSum,
}

/// A checksum of a set of pairs that does not depend on their order.
#[derive(Default, PartialEq)]
struct PairSum(u64);

impl PairSum {
    fn of_table(
        pairs: u64,
        collect: impl Fn(Range<u64>, &mut Self) -> Result<()> + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let mut total = Self::default();
        let sum = |range: KeyRange| {
            let mut sum = Self::default();
            collect(range.keys, &mut sum).map(|()| sum)
        };
        Budget::new(DEFAULT_MEMORY, progress)?.for_each_range(pairs, 1, sum, |sum| {
            total.add(sum);
            Ok(())
        })?;
        Ok(total)
    }

    fn add(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl Extend<u64> for PairSum {
    fn extend<Pairs: IntoIterator<Item = u64>>(&mut self, pairs: Pairs) {
        pairs.into_iter().for_each(|pair| self.add(Self(xxh3_64(&pair.to_le_bytes()))));
    }
}
