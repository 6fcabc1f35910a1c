//! Reading one document: its catalog entry (id, metadata, counts) and its body (regions, pages,
//! tallies, text, sorted n-gram array). Format 1 has both in one record.

use std::collections::BTreeMap;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::Result;
use super::manifest::Totals;
use super::regions::RegionList;
use super::section::Checked;
use super::symbols::SymbolTable;
use super::table::{Shape, Table};
use super::text::StoredText;
use crate::analysis::{MAX_TEXT_BYTES, Tally};

/// A tally is stored this often, so that no offset is counted from the start of a book.
pub const TALLY_STEP: usize = 4096;

/// The start of a catalog entry.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Head {
    pub digest: U64,
    pub id_bytes: U32,
    pub metadata_bytes: U32,
    pub page_count: U32,
    pub text_bytes: U32,
    pub gram_count: U32,
    pub distinct_gram_count: U32,
    pub key_count: U32,
    // Format 1 has only the fields above.
    pub character_count: U32,
    pub line_break_count: U32,
    pub region_count: U32,
    pub stored_text_bytes: U32,
    pub array_bytes: U32,
    pub body_offset: U64,
}

const FORMAT_1_HEAD_BYTES: usize = std::mem::offset_of!(Head, character_count);

impl Head {
    pub fn get_array_shape(&self) -> Shape {
        Shape::slots_only(self.gram_count.get().into(), self.text_bytes.get())
    }

    pub fn get_totals(&self) -> Totals {
        Totals {
            documents: 1.into(),
            text_bytes: self.text_bytes.into(),
            grams: self.gram_count.into(),
            array_bytes: self.array_bytes.into(),
            postings: self.key_count.into(),
            digest: self.digest,
            stored_text_bytes: self.stored_text_bytes.into(),
        }
    }
}

/// A document in a file. Making one reads only its head.
#[derive(Clone, Copy)]
pub struct DocumentRecord<'a> {
    pub head: Head,
    pub id: Checked<'a>,
    pub metadata: Checked<'a>,
    /// `None` in format 1.
    pub regions: Option<RegionList<'a>>,
    pub pages: Checked<'a>,
    pub tallies: Checked<'a>,
    pub text: StoredText<'a>,
    pub array: Checked<'a>,
}

impl<'a> DocumentRecord<'a> {
    /// The document of a catalog `entry`, whose body is in the section `documents`.
    pub fn from_entry(
        mut entry: Checked<'a>,
        mut documents: Checked<'a>,
        table: &'a SymbolTable,
    ) -> Result<Self> {
        let head: Head = entry.take(size_of::<Head>() as u64)?.record(0)?;
        documents.take(head.body_offset.get())?;
        let regions =
            RegionList::take_from(&mut documents, head.region_count.get(), head.text_bytes.get())?;
        Self::from_parts(head, entry, Some(regions), documents, table)
    }

    pub fn from_format_1(mut record: Checked<'a>, table: &'a SymbolTable) -> Result<Self> {
        let mut head = Head::new_zeroed();
        head.as_mut_bytes()[..FORMAT_1_HEAD_BYTES]
            .copy_from_slice(record.take(FORMAT_1_HEAD_BYTES as u64)?.bytes()?);
        let get_size = |field: U32| u64::from(field.get());
        let identity = record.take(get_size(head.id_bytes) + get_size(head.metadata_bytes))?;
        let front_bytes = 4 * get_size(head.page_count) + get_tally_bytes(&head);
        let array_bytes =
            (record.len() as u64).saturating_sub(front_bytes + get_size(head.text_bytes));
        head.stored_text_bytes = head.text_bytes;
        head.array_bytes = (array_bytes as u32).into();
        Self::from_parts(head, identity, None, record, table)
    }

    /// `identity` starts with the id, and `body` with the pages.
    fn from_parts(
        head: Head,
        mut identity: Checked<'a>,
        regions: Option<RegionList<'a>>,
        mut body: Checked<'a>,
        table: &'a SymbolTable,
    ) -> Result<Self> {
        let text_bytes = head.text_bytes.get() as usize;
        let max_count = head.gram_count.get().max(head.key_count.get().saturating_sub(1));
        if text_bytes > MAX_TEXT_BYTES || u64::from(max_count) > 32 * text_bytes as u64 {
            return Err(identity.damage("a document has impossible counts"));
        }
        Ok(Self {
            head,
            id: identity.take(head.id_bytes.get().into())?,
            metadata: identity.take(head.metadata_bytes.get().into())?,
            regions,
            pages: body.take(4 * u64::from(head.page_count.get()))?,
            tallies: body.take(get_tally_bytes(&head))?,
            text: StoredText::new(
                body.take(head.stored_text_bytes.get().into())?,
                text_bytes,
                table,
            )?,
            array: body.take(head.array_bytes.get().into())?,
        })
    }

    pub fn get_array(&self) -> Result<Table<'a>> {
        Table::new(self.array, self.head.get_array_shape())
    }

    pub fn read_metadata(&self) -> Result<BTreeMap<String, String>> {
        let take_string = |rest: &mut Checked| {
            let length: U32 = rest.take(4)?.record(0)?;
            Ok(rest.take(length.get().into())?.text()?.to_owned())
        };
        let (mut rest, mut metadata) = (self.metadata, BTreeMap::new());
        while rest.len() > 0 {
            metadata.insert(take_string(&mut rest)?, take_string(&mut rest)?);
        }
        Ok(metadata)
    }

    pub fn read_pages(&self) -> Result<Vec<u32>> {
        Ok(self.pages.bytes()?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    /// The characters and line breaks before `position`.
    pub fn read_tally(&self, position: usize) -> Result<Tally> {
        let position = position.min(self.text.len());
        let is_format_1 = self.regions.is_none();
        if position == self.text.len() && !is_format_1 {
            let Head { character_count, line_break_count, .. } = self.head;
            return Ok(Tally {
                characters: character_count.get(),
                line_breaks: line_break_count.get(),
            });
        }
        let step_count = position / TALLY_STEP;
        let [characters, line_breaks] = match step_count {
            0 => [0, 0],
            _ => self.tallies.record::<[U32; 2]>(step_count as u64 - 1)?.map(U32::get),
        };
        // One byte more shows whether a last CR is followed by LF.
        let start = step_count * TALLY_STEP;
        let rest = self.text.read(start..self.text.len().min(position + 1))?;
        Ok(Tally { characters, line_breaks } + Tally::of(&rest, 0..position - start))
    }
}

fn get_tally_bytes(head: &Head) -> u64 {
    u64::from(head.text_bytes.get()) / TALLY_STEP as u64 * 8
}
