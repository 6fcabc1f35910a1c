//! Reading a segment: some documents, and the postings and names that lead to them.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::file::Mapping;
use super::hidden::Hidden;
use super::{DocAddress, Hits, StoredDocument};
use crate::analysis::Grams;
use crate::analysis::radix;
use crate::embedding::ModelIdentity;
use crate::error::{Error, Result};
use crate::format::document::DocumentRecord;
use crate::format::embeddings::decode_identity;
use crate::format::header::Header;
use crate::format::manifest::{SegmentRecord, Totals};
use crate::format::postings::{Postings, key_of};
use crate::format::section::{self, Checked, Section};
use crate::format::symbols::SymbolTable;
use crate::format::table::{Shape, Table};
use crate::format::{self, Damage, bits};

const NAMES_AT_ONCE: u64 = 4096;

/// Each key may cost a page fault, so this many take longer than starting threads.
const KEYS_WORTH_THREADS: usize = 2000;

#[derive(Clone)]
pub struct Segment {
    pub record: SegmentRecord,
    /// The record's totals, less the hidden documents.
    pub totals: Totals,
    pub grams: Grams,
    pub(super) mapping: Arc<Mapping>,
    pub(super) documents: Section,
    /// `None` in format 1.
    catalog: Option<Section>,
    symbols: Arc<SymbolTable>,
    pub(super) postings: Section,
    pub(super) bitmaps: Section,
    pub(super) names: Section,
    pub(super) embeddings: Option<(Section, ModelIdentity)>,
    hidden: Hidden,
}

impl Segment {
    pub(super) fn open(
        mapping: &Arc<Mapping>,
        record: SegmentRecord,
        header: Header,
    ) -> format::Result<Self> {
        let documents = mapping.section(section::DOCUMENTS, record.documents_end.get())?;
        let (catalog, symbols) = match header.version {
            1 => (None, SymbolTable::default()),
            _ => (
                Some(mapping.section(section::CATALOG, record.catalog_end.get())?),
                SymbolTable::parse(documents.read(&mapping.bytes))?,
            ),
        };
        let entries = catalog.as_ref().unwrap_or(&documents).read(&mapping.bytes);
        if record.totals.documents.get() >= (entries.len() as u64 / 8).min(u32::MAX.into()) {
            return Err(entries.damage("too short for its documents"));
        }
        let embeddings = match record.embeddings_end.get() {
            0 => None,
            end => {
                let section = mapping.section(section::EMBEDDINGS, end)?;
                let identity = decode_identity(section.read(&mapping.bytes))?;
                Some((section, identity))
            }
        };
        Ok(Self {
            record,
            totals: record.totals,
            grams: header.grams,
            mapping: mapping.clone(),
            documents,
            catalog,
            symbols: Arc::new(symbols),
            postings: mapping.section(section::POSTINGS, record.postings_end.get())?,
            bitmaps: mapping.section(section::BITMAPS, record.bitmaps_end.get())?,
            names: mapping.section(section::NAMES, record.names_end.get())?,
            embeddings,
            hidden: Hidden::default(),
        })
    }

    /// Its bytes in the file.
    pub fn size(&self) -> u64 {
        [&self.documents, &self.postings, &self.bitmaps, &self.names]
            .into_iter()
            .chain(&self.catalog)
            .chain(self.embeddings.as_ref().map(|(section, _)| section))
            .map(Section::size)
            .sum()
    }

    /// All document numbers are below this.
    pub fn number_limit(&self) -> u32 {
        self.record.totals.documents.get() as u32
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        (0..self.number_limit()).filter(|&number| self.is_visible(number))
    }

    /// Like [`numbers`](Self::numbers), for a caller that reads every id or all metadata.
    pub fn scan_catalog(&self) -> impl Iterator<Item = u32> {
        match &self.catalog {
            Some(catalog) => self.mapping.expect_read(self.read(catalog)),
            None => self.mapping.expect_scan(),
        }
        self.numbers()
    }

    pub fn document(&self, number: u32) -> Result<StoredDocument<'_>> {
        let (documents, count) = (self.read(&self.documents), self.number_limit());
        let record = match &self.catalog {
            Some(catalog) => (self.read(catalog).find_item(count, number))
                .and_then(|entry| DocumentRecord::from_entry(entry, documents, &self.symbols)),
            None => (documents.find_item(count, number))
                .and_then(|record| DocumentRecord::from_format_1(record, &self.symbols)),
        };
        Ok(StoredDocument {
            doc_address: DocAddress { segment: self, number },
            record: self.checked(record)?,
        })
    }

    pub fn find(&self, id: &str) -> Result<Option<StoredDocument<'_>>> {
        self.mapping.expect_random_reads(1);
        let mut numbers = Vec::new();
        self.checked(self.names()?.get(key_of(id), &mut numbers))?;
        for number in numbers.into_iter().filter(|&number| self.is_visible(number)) {
            let document = self.document(number)?;
            if document.id()? == id {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }

    /// The documents that have an n-gram with each of `keys`.
    pub fn look_up(&self, keys: &[u32]) -> Result<Hits> {
        self.hits(keys, false)
    }

    /// The same, except that long lists may be counted and left [unread](Hits::unread).
    pub fn skim(&self, keys: &[u32]) -> Result<Hits> {
        let skim = |keys| self.hits(keys, self.hidden.is_empty());
        // In a batch, the other threads have documents of their own.
        if keys.len() < KEYS_WORTH_THREADS || rayon::current_thread_index().is_some() {
            return skim(keys);
        }
        let parts = keys.par_chunks(keys.len().div_ceil(rayon::current_num_threads()));
        parts.map(skim).try_reduce(Hits::default, |first, later| Ok(first.followed_by(later)))
    }

    fn hits(&self, keys: &[u32], skim: bool) -> Result<Hits> {
        self.mapping.expect_random_reads(keys.len());
        let mut hits = Hits::default();
        hits.documents.reserve(2 * keys.len());
        hits.bounds.reserve(keys.len());
        let Hits { documents, bounds, unread } = &mut hits;
        self.checked(self.postings()?.get_each(keys, documents, bounds, skim.then_some(unread)))?;
        self.check_number(hits.documents.iter().copied().max(), &self.postings)?;
        if !self.hidden.is_empty() {
            hits.retain(|number| self.is_visible(number));
        }
        Ok(hits)
    }

    /// `numbers` must be visible so far.
    pub(super) fn hide(&mut self, numbers: &RoaringBitmap) -> Result<()> {
        for number in numbers {
            let totals = self.document(number)?.record.head.get_totals();
            self.totals.combine(&totals, u64::wrapping_sub);
        }
        self.hidden.extend(numbers);
        Ok(())
    }

    /// Hides the documents that `other` also holds. Their ids may not name anything else there.
    pub(super) fn hide_copies_of(&mut self, other: &Self) -> Result<()> {
        let (few, many) = if self.number_limit() < other.number_limit() {
            (&*self, other)
        } else {
            (other, &*self)
        };
        let (mut namesakes, mut copies) = (Vec::new(), RoaringBitmap::new());
        few.mapping.expect_read(few.read(&few.names));
        many.mapping.expect_read(many.read(&many.names));
        let (few_names, many_names) = (few.names()?, many.names()?);
        let mut compare = |name: u64| {
            namesakes.clear();
            many.checked(many_names.get(radix::key(name), &mut namesakes))?;
            if namesakes.is_empty() || !few.is_visible(radix::value(name)) {
                return Ok(());
            }
            let id = few.document(radix::value(name))?.id()?;
            if let (Some(here), Some(there)) = (self.find(id)?, other.find(id)?) {
                if !here.equals(&there.load_without_regions()?)? {
                    let [first, second] =
                        [other, self].map(|segment| segment.mapping.path.display().to_string());
                    return Err(Error::DuplicateId { id: id.to_owned(), first, second });
                }
                copies.insert(here.doc_address.number);
            }
            Ok(())
        };
        // A range of keys at a time, so that the heap does not grow with the documents.
        let width = 1 << (32 - bits::width(u64::from(few.number_limit()) / NAMES_AT_ONCE));
        for range in 0..(1 << 32) / width {
            let mut names = Vec::new();
            few.checked(few_names.scan(range * width..(range + 1) * width, &mut names))?;
            names.into_iter().try_for_each(&mut compare)?;
        }
        self.hide(&copies)
    }

    /// Appends the postings of `keys`, with the visible documents numbered from `first` on.
    pub(super) fn collect_postings(
        &self,
        keys: Range<u64>,
        first: u32,
        pairs: &mut impl Extend<u64>,
    ) -> Result<()> {
        let mut largest = None;
        self.checked(self.postings()?.scan(keys, |key, number| {
            largest = largest.max(Some(number));
            pairs.extend(self.renumbered(key, number, first));
        }))?;
        self.check_number(largest, &self.postings)
    }

    /// The same for the names.
    pub(super) fn collect_names(
        &self,
        keys: Range<u64>,
        first: u32,
        pairs: &mut impl Extend<u64>,
    ) -> Result<()> {
        let mut names = Vec::new();
        self.checked(self.names()?.scan(keys, &mut names))?;
        let renumbered = |&name: &u64| self.renumbered(radix::key(name), radix::value(name), first);
        pairs.extend(names.iter().filter_map(renumbered));
        self.check_number(names.into_iter().map(radix::value).max(), &self.names)
    }

    #[inline]
    fn renumbered(&self, key: u32, number: u32, first: u32) -> Option<u64> {
        Some(radix::pack(key, first.wrapping_add(self.hidden.renumber(number)?)))
    }

    fn is_visible(&self, number: u32) -> bool {
        self.hidden.renumber(number).is_some()
    }

    fn check_number(&self, largest: Option<u32>, origin: &Section) -> Result<()> {
        if largest < Some(self.number_limit()) {
            return Ok(());
        }
        self.checked(Err(self.read(origin).damage("names a document that does not exist")))
    }

    fn postings(&self) -> Result<Postings<'_>> {
        let postings = self.record.totals.postings.get();
        self.checked(Postings::new(
            self.read(&self.postings),
            self.read(&self.bitmaps),
            postings,
            self.number_limit(),
        ))
    }

    fn names(&self) -> Result<Table<'_>> {
        self.checked(Table::new(
            self.read(&self.names),
            Shape::whole_keys(self.number_limit().into(), self.number_limit()),
        ))
    }

    pub(super) fn read<'a>(&'a self, section: &'a Section) -> Checked<'a> {
        section.read(&self.mapping.bytes)
    }

    /// Puts the file's name on damage.
    #[inline]
    pub(super) fn checked<T>(&self, result: Result<T, Damage>) -> Result<T> {
        result.map_err(|damage| self.mapping.error(damage))
    }
}
