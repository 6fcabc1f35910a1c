//! What a collection needs that is split over many indexes.

use super::info::fingerprint_of;
use super::{BuildOptions, Changes, Index};
use crate::error::Result;
use crate::extract::IntoDocument;
use crate::format::encoded_document::digest;
use crate::format::postings::key_of;
use crate::work::Pipeline;

/// The [fingerprint](super::Info::fingerprint) and the result that [`build`](super::build) would
/// give, for the cost of reading the documents. Ids are not checked for duplicates.
pub fn fingerprint(
    documents: impl IntoIterator<Item: IntoDocument>,
    options: &BuildOptions,
) -> Result<(String, Changes)> {
    let model = options.load_model()?;
    let (mut sum, mut changes) = (0u64, Changes::default());
    let read = |item| {
        let document = IntoDocument::into_document(item);
        Ok(document.map(|document| (digest(&document), document.origin, document.warnings)))
    };
    Pipeline::new(&options.progress).run(documents, IntoDocument::size, read, |outcome| {
        options.progress.count_document();
        match outcome {
            Err(unreadable) => changes.unreadable.push(unreadable),
            Ok((digest, origin, warnings)) => {
                sum = sum.wrapping_add(digest);
                changes.added += 1;
                changes.note_warnings(&origin, &warnings);
            }
        }
        Ok(())
    })?;
    Ok((fingerprint_of(options.grams, model.map(|it| it.get_identity().hash), sum), changes))
}

impl Index {
    /// Like [`join`](Self::join), at no cost, for indexes that are known to share no id.
    pub fn join_disjoint(mut self, other: Self) -> Result<Self> {
        self.expect_grams_of(&other)?;
        self.expect_model_of(&other)?;
        self.files.extend(other.files);
        Ok(self)
    }

    /// One of `parts` about equal parts of its ids. An id falls into the same part in any index,
    /// so shards can be checked for duplicates a part at a time.
    pub fn ids_in_part(&self, part: u32, parts: u32) -> Result<Vec<&str>> {
        let mut ids = Vec::new();
        for segment in self.segments() {
            for number in segment.scan_catalog() {
                let id = segment.document(number)?.id()?;
                ids.extend((key_of(id).checked_rem(parts) == Some(part)).then_some(id));
            }
        }
        Ok(ids)
    }
}
