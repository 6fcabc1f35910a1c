//! What an index holds.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{DocAddress, Index, Segment};
use crate::analysis::Grams;
use crate::error::Result;
use crate::format::header::VERSION;
use crate::format::manifest::Totals;

/// An index's settings, counts and sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The version of the file format. For several files, the oldest of their versions.
    pub format_version: u32,
    /// `words` or `bytes`.
    pub grams: &'static str,
    /// The model of its embeddings, if it was built with `semantic`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The hash of that model's files, as 32 hexadecimal digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_hash: Option<String>,
    /// The number of documents.
    pub documents: u64,
    /// The length of their texts in bytes, before compression.
    pub text_bytes: u64,
    /// The number of n-grams in their sorted arrays.
    pub ngrams: u64,
    /// The number of segments, each of which a query searches.
    pub segments: u64,
    /// Equal for two indexes with the same settings, ids, texts, pages and metadata, however
    /// they were made. It is not a checksum of the bytes: [`Index::verify`] checks those.
    pub fingerprint: String,
    /// The file's length in bytes.
    pub bytes: u64,
    /// What those bytes are.
    pub sizes: Sizes,
}

/// The bytes of an index, by what they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sizes {
    /// The documents' full text, as it is stored: compressed, from format 2 on.
    pub text: u64,
    /// Their sorted n-gram arrays.
    pub arrays: u64,
    /// Short lists of documents, and the keys of all lists.
    pub postings: u64,
    /// Long lists of documents.
    pub bitmaps: u64,
    /// The embeddings of their windows, if it was built with `semantic`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embeddings: Option<u64>,
    /// Ids, metadata, pages, regions, offsets and checksums.
    pub other: u64,
    /// The header, the manifest, and segments that adding has superseded.
    pub outside_segments: u64,
}

/// One line of [`Index::list`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The document's id.
    pub id: String,
    /// The length of its text, in Unicode scalar values.
    pub length: u32,
    /// The number of its pages, or 0 if its format has none.
    pub pages: usize,
    /// Its fields.
    pub metadata: BTreeMap<String, String>,
}

/// `digests` is the wrapping sum of all documents' digests.
pub(crate) fn fingerprint_of(grams: Grams, model_hash: Option<u128>, digests: u64) -> String {
    let mut settings = grams.name().as_bytes().to_vec();
    settings.extend(model_hash.into_iter().flat_map(u128::to_le_bytes));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(&settings, digests))
}

impl Index {
    /// Its settings, counts and sizes. Nothing is read beyond what opening read.
    pub fn info(&self) -> Info {
        let mut totals = Totals::default();
        self.segments().for_each(|segment| totals.combine(&segment.totals, u64::wrapping_add));
        let sum = |size: fn(&Segment) -> u64| self.segments().map(size).sum::<u64>();
        let (text, arrays) = (totals.stored_text_bytes.get(), totals.array_bytes.get());
        let postings = sum(|segment| segment.postings.payload.len() as u64);
        let bitmaps = sum(|segment| segment.bitmaps.payload.len() as u64);
        let model = self.get_model_identity();
        let embeddings = sum(|it| it.embeddings.as_ref().map_or(0, |it| it.0.payload.len() as u64));
        let other = [text, arrays, postings, bitmaps, embeddings]
            .into_iter()
            .fold(sum(Segment::size), u64::saturating_sub);
        let bytes: u64 = self.files.iter().map(|file| file.length).sum();
        Info {
            format_version: self
                .files
                .iter()
                .map(|file| file.format_version)
                .fold(VERSION, u32::min),
            grams: self.grams().name(),
            model: model.map(|model| model.name.clone()),
            model_hash: model.map(|model| format!("{:032x}", model.hash)),
            documents: totals.documents.get(),
            text_bytes: totals.text_bytes.get(),
            ngrams: totals.grams.get(),
            segments: sum(|_| 1),
            fingerprint: fingerprint_of(self.grams(), model.map(|it| it.hash), self.sum_digests()),
            bytes,
            sizes: Sizes {
                text,
                arrays,
                postings,
                bitmaps,
                embeddings: model.map(|_| embeddings),
                other,
                outside_segments: bytes.saturating_sub(sum(Segment::size)),
            },
        }
    }

    /// The wrapping sum of its documents' digests, which determines its fingerprint.
    pub(crate) fn sum_digests(&self) -> u64 {
        self.segments().map(|segment| segment.totals.digest.get()).fold(0, u64::wrapping_add)
    }

    /// Its documents, by id.
    pub fn list(&self) -> Result<Vec<Listing>> {
        let listing = |(id, place): (&str, DocAddress)| {
            let document = place.open()?;
            let length = document.tally_before(document.text_bytes())?.characters;
            Ok(Listing {
                id: id.to_owned(),
                length,
                pages: document.record.head.page_count.get() as usize,
                metadata: document.metadata()?,
            })
        };
        self.documents_by_id()?.into_iter().map(listing).collect()
    }
}
