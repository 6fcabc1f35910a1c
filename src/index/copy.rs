//! Copying the documents of a segment into a new one, which also migrates format 1.

use super::document_writer::{PreparedDocument, SharedEncoder};
use super::segment_writer::Budget;
use super::{Segment, StoredDocument};
use crate::error::Result;
use crate::format::encoded_document::EncodedDocument;
use crate::work::Pipeline;

/// The heap that is budgeted for each byte of text: for its sorted array, or for region detection.
const HEAP_PER_TEXT_BYTE: u64 = 8;

/// Passes the visible documents of `segment` to `write_document`, in order.
pub fn copy_documents(
    segment: &Segment,
    encoder: &SharedEncoder,
    budget: Budget,
    write_document: impl FnMut(PreparedDocument) -> Result<()>,
) -> Result<()> {
    Pipeline { max_weight: budget.memory / 2 / HEAP_PER_TEXT_BYTE, progress: budget.progress }.run(
        segment.numbers(),
        |&number| segment.document(number).map_or(0, |document| document.text_bytes() as u64),
        |number| copy_document(&segment.document(number)?, encoder),
        write_document,
    )
}

fn copy_document(stored: &StoredDocument, encoder: &SharedEncoder) -> Result<PreparedDocument> {
    let record = &stored.record;
    let copy_with_text = |text| stored.checked(EncodedDocument::from_record(record, text));
    // The table stays the same unless the first documents change.
    if encoder.get().is_some_and(|encoder| record.text.table == Some(&encoder.table)) {
        let codes = stored.checked(record.text.stored.bytes())?;
        return copy_with_text(codes.to_vec()).map(PreparedDocument::Final);
    }
    let mut document = copy_with_text(stored.text()?.into_owned().into_bytes())?;
    if record.regions.is_none() {
        document.set_regions(&stored.get_regions()?);
    }
    Ok(encoder.prepare(document))
}
