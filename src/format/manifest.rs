//! The last section: which segments make up the index.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Result;
use super::section::{Checked, EMBEDDINGS, Tag};

const SEGMENT: Tag = *b"SEGM";

/// The totals of a segment, and where the trailer of each of its sections ends.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct SegmentRecord {
    pub totals: Totals,
    pub documents_end: U64,
    /// 0 in format 1.
    pub catalog_end: U64,
    pub names_end: U64,
    pub postings_end: U64,
    pub bitmaps_end: U64,
    /// 0 if it has no embeddings. This field has a manifest record of its own.
    pub embeddings_end: U64,
}

/// The bytes of a [`SegmentRecord`] that are in its `SEGM` record.
const SEGMENT_BYTES: usize = std::mem::offset_of!(SegmentRecord, embeddings_end);

/// Sums over a segment's documents.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Totals {
    pub documents: U64,
    pub text_bytes: U64,
    pub grams: U64,
    pub array_bytes: U64,
    pub postings: U64,
    pub digest: U64,
    pub stored_text_bytes: U64,
}

impl Totals {
    /// Applies `operation` field by field. It should wrap, as the sum of digests must.
    pub fn combine(&mut self, other: &Self, operation: fn(u64, u64) -> u64) {
        let (sums, others): (&mut [U64; 7], &[U64; 7]) =
            (zerocopy::transmute_mut!(self), zerocopy::transmute_ref!(other));
        for (sum, other) in sums.iter_mut().zip(others) {
            sum.set(operation(sum.get(), other.get()));
        }
    }
}

pub fn encode(segments: &[SegmentRecord]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut push_record = |tag: Tag, body: &[u8]| {
        bytes.extend([&tag, &(body.len() as u32).to_le_bytes(), body].concat());
    };
    for segment in segments {
        push_record(SEGMENT, &segment.as_bytes()[..SEGMENT_BYTES]);
        if segment.embeddings_end != 0 {
            push_record(EMBEDDINGS, segment.embeddings_end.as_bytes());
        }
    }
    bytes
}

/// Skips records whose tag starts in lower case, and bytes after the fields that it knows.
pub fn decode(mut manifest: Checked, version: u32) -> Result<Vec<SegmentRecord>> {
    let mut segments: Vec<SegmentRecord> = Vec::new();
    while manifest.len() > 0 {
        let tag: Tag = manifest.take(4)?.record(0)?;
        let length: U32 = manifest.take(4)?.record(0)?;
        let body = manifest.take(length.get().into())?;
        match (tag, segments.last_mut()) {
            (SEGMENT, _) if version == 1 => segments.push(decode_format_1_segment(body)?),
            (SEGMENT, _) => {
                let mut segment = SegmentRecord::default();
                let fields: [u8; SEGMENT_BYTES] = body.record(0)?;
                segment.as_mut_bytes()[..SEGMENT_BYTES].copy_from_slice(&fields);
                segments.push(segment);
            }
            (EMBEDDINGS, Some(segment)) if version > 1 => {
                segment.embeddings_end = body.record(0)?
            }
            ([b'a'..=b'z', ..], _) => {}
            _ => return Err(body.damage("a record of an unknown kind")),
        }
    }
    Ok(segments)
}

fn decode_format_1_segment(body: Checked) -> Result<SegmentRecord> {
    let [documents, text_bytes, grams, array_bytes, postings, digest, ends @ ..]: [U64; 10] =
        body.record(0)?;
    let [documents_end, names_end, postings_end, bitmaps_end] = ends;
    let stored_text_bytes = text_bytes;
    Ok(SegmentRecord {
        totals: Totals {
            documents,
            text_bytes,
            grams,
            array_bytes,
            postings,
            digest,
            stored_text_bytes,
        },
        documents_end,
        names_end,
        postings_end,
        bitmaps_end,
        ..SegmentRecord::default()
    })
}
