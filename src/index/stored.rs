//! A document where it lies in the mapped file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::DocAddress;
use crate::analysis::structure::detect_regions;
use crate::analysis::{Region, Tally};
use crate::error::Result;
use crate::extract::Document;
use crate::format::Damage;
use crate::format::document::DocumentRecord;

#[derive(Clone, Copy)]
pub struct StoredDocument<'a> {
    pub doc_address: DocAddress<'a>,
    pub(super) record: DocumentRecord<'a>,
}

impl<'a> StoredDocument<'a> {
    pub fn id(&self) -> Result<&'a str> {
        self.checked(self.record.id.text())
    }

    pub fn text(&self) -> Result<Cow<'a, str>> {
        Ok(self.window(0..self.text_bytes())?.1)
    }

    pub fn text_bytes(&self) -> usize {
        self.record.text.len()
    }

    /// A hash of its id, text, pages and metadata.
    pub fn digest(&self) -> u64 {
        self.record.head.digest.get()
    }

    pub fn distinct_grams(&self) -> u32 {
        self.record.head.distinct_gram_count.get()
    }

    pub fn metadata(&self) -> Result<BTreeMap<String, String>> {
        self.checked(self.record.read_metadata())
    }

    pub fn pages(&self) -> Result<Vec<u32>> {
        self.checked(self.record.read_pages())
    }

    pub fn tally_before(&self, position: usize) -> Result<Tally> {
        self.checked(self.record.read_tally(position))
    }

    /// Returns its regions: sorted, disjoint, non-empty and within the text.
    ///
    /// Stored regions are decoded without reading the text, so in a forged file their bounds can
    /// lie inside a character; [`load`](Self::load) checks that too. Format 1 stores no regions,
    /// and each call detects them from the text and pages.
    pub fn get_regions(&self) -> Result<Vec<Region>> {
        match self.record.regions {
            Some(regions) => self.checked(regions.decode()),
            None => Ok(detect_regions(&self.text()?, &self.pages()?, &[])),
        }
    }

    pub fn load(&self) -> Result<Document> {
        let document = Document { regions: self.get_regions()?, ..self.load_without_regions()? };
        if document.regions.iter().any(|region| document.text.get(region.to_range()).is_none()) {
            let problem = "a region is not on character boundaries";
            return self.checked(Err(self.record.text.stored.damage(problem)));
        }
        Ok(document)
    }

    pub(super) fn load_without_regions(&self) -> Result<Document> {
        Ok(Document {
            pages: self.pages()?,
            metadata: self.metadata()?,
            ..Document::new(self.id()?, self.text()?)
        })
    }

    /// Whether `document` has the same text, pages and metadata. As in the digest, regions are
    /// ignored, so a newer detector does not turn a document into a changed one.
    pub fn equals(&self, document: &Document) -> Result<bool> {
        Ok(self.text()? == document.text
            && self.pages()? == document.pages
            && self.metadata()? == document.metadata)
    }

    /// The text in `range`, widened to whole characters, and where it then starts.
    pub fn window(&self, range: Range<usize>) -> Result<(usize, Cow<'a, str>)> {
        const MAX_CONTINUATION_BYTES: usize = 3;
        let start = range.start.min(self.text_bytes());
        let end = range.end.clamp(start, self.text_bytes());
        let base = start.saturating_sub(MAX_CONTINUATION_BYTES);
        let bytes = self.read_bytes(base..self.text_bytes().min(end + MAX_CONTINUATION_BYTES))?;
        let is_boundary = |&index: &usize| bytes.get(index).is_none_or(|&byte| byte as i8 >= -0x40);
        let start = (0..=start - base).rfind(is_boundary).unwrap_or(0);
        let end = (end - base..bytes.len()).find(is_boundary).unwrap_or(bytes.len());
        let text = match bytes {
            Cow::Borrowed(bytes) => {
                simdutf8::basic::from_utf8(&bytes[start..end]).ok().map(Cow::from)
            }
            Cow::Owned(mut bytes) => {
                bytes.truncate(end);
                bytes.drain(..start);
                String::from_utf8(bytes).ok().map(Cow::from)
            }
        };
        let text = text.ok_or_else(|| self.record.text.stored.damage("text is not UTF-8"));
        Ok((base + start, self.checked(text)?))
    }

    pub(super) fn read_bytes(&self, range: Range<usize>) -> Result<Cow<'a, [u8]>> {
        let stored = self.checked(self.record.text.locate(range.clone()))?;
        self.doc_address.segment.mapping.expect_read(stored);
        self.checked(self.record.text.read(range))
    }

    #[inline]
    pub(super) fn checked<T>(&self, result: Result<T, Damage>) -> Result<T> {
        self.doc_address.segment.checked(result)
    }
}
