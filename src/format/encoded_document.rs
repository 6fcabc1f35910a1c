//! The bytes of one document before they are written: made from its text, or copied from a file.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use super::Result;
use super::document::{DocumentRecord, Head, TALLY_STEP};
use super::postings::key_of;
use super::regions::encode_regions;
use super::table::TableWriter;
use super::text::compress_text;
use super::training::TextEncoder;
use crate::analysis::{GramArray, Grams, Region, Tally, radix};
use crate::extract::Document;

/// A hash of the id, metadata, pages and text. Regions are excluded: they vary between releases.
pub fn digest(document: &Document) -> u64 {
    let description = [encode_identity(document), encode_pages(document)].concat();
    xxh3_64_with_seed(&description, xxh3_64(document.text.as_bytes()))
}

fn encode_identity(document: &Document) -> Vec<u8> {
    let mut bytes = document.id.as_bytes().to_vec();
    for string in document.metadata.iter().flat_map(|(field, value)| [field, value]) {
        bytes.extend((string.len() as u32).to_le_bytes());
        bytes.extend(string.as_bytes());
    }
    bytes
}

fn encode_pages(document: &Document) -> Vec<u8> {
    document.pages.iter().flat_map(|start| start.to_le_bytes()).collect()
}

fn encode_count(count: usize) -> U32 {
    U32::new(count as u32)
}

#[derive(PartialEq, Eq)]
pub struct EncodedDocument {
    /// Its `body_offset` is 0 until the writer sets it.
    pub head: Head,
    /// The id and the metadata.
    pub identity: Vec<u8>,
    regions: Vec<u8>,
    pages_and_tallies: Vec<u8>,
    /// Compressed if it is shorter than `head.text_bytes`.
    pub text: Vec<u8>,
    array: Vec<u8>,
}

impl EncodedDocument {
    /// Returns it with plain text, and the ascending keys under which the postings list it.
    /// `document.regions` must be well-formed, and is stored as it is.
    pub fn new(document: Document, grams: Grams) -> (Self, Vec<u32>) {
        let (identity, text) = (encode_identity(&document), document.text.as_bytes());
        let (mut pages_and_tallies, mut last_tally) = (encode_pages(&document), Tally::default());
        for tally in Tally::every(TALLY_STEP, text) {
            pages_and_tallies
                .extend([tally.characters, tally.line_breaks].map(U32::new).as_bytes());
            last_tally = tally;
        }
        let total = last_tally + Tally::of(text, text.len() / TALLY_STEP * TALLY_STEP..text.len());

        let gram_array = GramArray::new(&document.text, grams);
        let mut keys: Vec<_> = gram_array.pairs().iter().map(|&pair| radix::key(pair)).collect();
        keys.dedup();
        let text_key = key_of(&document.text);
        if let Err(index) = keys.binary_search(&text_key) {
            keys.reserve_exact(1);
            keys.insert(index, text_key);
        }
        // Keys wait in memory for their run, and a repetitive text has few for its length.
        keys.shrink_to_fit();
        let mut head = Head {
            digest: digest(&document).into(),
            id_bytes: encode_count(document.id.len()),
            metadata_bytes: encode_count(identity.len() - document.id.len()),
            page_count: encode_count(document.pages.len()),
            text_bytes: encode_count(text.len()),
            gram_count: encode_count(gram_array.pairs().len()),
            distinct_gram_count: gram_array.distinct().into(),
            key_count: encode_count(keys.len()),
            character_count: total.characters.into(),
            line_break_count: total.line_breaks.into(),
            region_count: encode_count(document.regions.len()),
            stored_text_bytes: encode_count(text.len()),
            array_bytes: 0.into(),
            body_offset: 0.into(),
        };
        let array = TableWriter::encode(head.get_array_shape(), gram_array.pairs());
        head.array_bytes = encode_count(array.len());
        let regions = encode_regions(&document.regions, text.len());
        let text = document.text.into_bytes();
        (Self { head, identity, regions, pages_and_tallies, text, array }, keys)
    }

    /// Copies `record`, with `text` as its stored text. A format 1 record has no regions.
    pub fn from_record(record: &DocumentRecord, text: Vec<u8>) -> Result<Self> {
        let total = record.read_tally(record.text.len())?;
        Ok(Self {
            head: Head {
                character_count: total.characters.into(),
                line_break_count: total.line_breaks.into(),
                stored_text_bytes: encode_count(text.len()),
                body_offset: 0.into(),
                ..record.head
            },
            identity: [record.id.bytes()?, record.metadata.bytes()?].concat(),
            regions: record.regions.map_or(Ok(&[][..]), |list| list.triples.bytes())?.to_vec(),
            pages_and_tallies: [record.pages.bytes()?, record.tallies.bytes()?].concat(),
            text,
            array: record.array.bytes()?.to_vec(),
        })
    }

    pub fn set_regions(&mut self, regions: &[Region]) {
        self.regions = encode_regions(regions, self.head.text_bytes.get() as usize);
        self.head.region_count = encode_count(regions.len());
    }

    /// Compresses its text, which must be plain UTF-8, unless that saves nothing.
    pub fn compress(&mut self, encoder: &TextEncoder) {
        if let Some(stored) = compress_text(encoder, &self.text) {
            self.head.stored_text_bytes = encode_count(stored.len());
            self.text = stored;
        }
    }

    /// The parts of its body, in the order of the file.
    pub fn get_body(&self) -> [&[u8]; 4] {
        [&self.regions, &self.pages_and_tallies, &self.text, &self.array]
    }
}
