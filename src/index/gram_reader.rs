//! Looking keys up in a stored document's sorted array, and reading the n-grams at its positions.

use std::borrow::Cow;
use std::ops::Range;

use super::StoredDocument;
use crate::analysis::{Gram, NeedsMoreText};
use crate::error::Result;
use crate::format::table::Table;
use crate::format::text::SHORT_READ_BYTES;

/// Decoding this many bytes in one pass costs as much as decoding the n-grams of one key.
const BYTES_PER_KEY: usize = 128;

/// More prefetches in one call would evict the first from the cache.
const MAX_PREFETCHED_POSITIONS: usize = 256;

pub struct GramReader<'a> {
    document: &'a StoredDocument<'a>,
    array: Table<'a>,
    /// The whole text, if there are enough keys to repay reading it.
    text: Option<Cow<'a, [u8]>>,
}

impl StoredDocument<'_> {
    /// A reader for about `key_count` keys. The count affects only its speed.
    pub fn open_grams(&self, key_count: usize) -> Result<GramReader<'_>> {
        let is_dense =
            self.record.text.table.is_some() && key_count > self.text_bytes() / BYTES_PER_KEY;
        Ok(GramReader {
            document: self,
            array: self.checked(self.record.get_array())?,
            text: is_dense.then(|| self.read_bytes(0..self.text_bytes())).transpose()?,
        })
    }
}

impl GramReader<'_> {
    /// For each key in turn, appends the positions in its slot of the sorted array, and their end.
    pub fn positions_near(
        &self,
        keys: &[u32],
        positions: &mut Vec<u32>,
        bounds: &mut Vec<usize>,
    ) -> Result<()> {
        let (stored, first) = (&self.document.record.text, positions.len());
        self.document.doc_address.segment.mapping.expect_random_reads(keys.len());
        self.document.checked(self.array.get_each(keys, positions, |positions, _| {
            bounds.push(positions.len());
            Ok(())
        }))?;
        let prefetched = positions[first..].iter().take(MAX_PREFETCHED_POSITIONS);
        let prefetched = prefetched.map(|&position| position as usize);
        if let Some(text) = &self.text {
            prefetched.for_each(|position| prefetch_index::prefetch_index(text, position));
        } else {
            prefetched.clone().for_each(|position| stored.prefetch(position));
            if stored.table.is_some() {
                prefetched.for_each(|position| stored.prefetch_codes(position));
            }
        }
        Ok(())
    }

    /// The n-gram at one of the sorted array's positions.
    #[inline]
    pub fn gram_at(&self, position: u32) -> Result<Gram> {
        let (stored, grams) = (&self.document.record.text, self.document.doc_address.segment.grams);
        let start = stored.len().min(position as usize);
        let range = start..stored.len().min(start + SHORT_READ_BYTES);
        let gram = match &self.text {
            Some(text) => grams.at(&text[start..], true),
            None => {
                let mut buffer = [0; _];
                let bytes = self.document.checked(stored.read_short(range.clone(), &mut buffer))?;
                grams.at(bytes, range.end == stored.len())
            }
        };
        gram.or_else(|NeedsMoreText| self.read_long_gram(range))
    }

    /// The n-gram at the start of `range`, which is too short to determine it.
    #[cold]
    fn read_long_gram(&self, mut range: Range<usize>) -> Result<Gram> {
        let (document, text_bytes) = (self.document, self.document.text_bytes());
        while range.end < text_bytes {
            range.end = text_bytes.min(range.start + 4 * range.len());
            let bytes = document.read_bytes(range.clone())?;
            if let Ok(gram) = document.doc_address.segment.grams.at(&bytes, range.end == text_bytes)
            {
                return Ok(gram);
            }
        }
        document.checked(Err(document.record.text.stored.damage("a position has no n-gram")))
    }
}
