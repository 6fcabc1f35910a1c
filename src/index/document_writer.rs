//! Writing the documents of a segment: their bodies, with compressed text, and their catalog.

use std::sync::OnceLock;

use zerocopy::IntoBytes;

use super::output::Output;
use super::spill::Spill;
use crate::error::Result;
use crate::format::encoded_document::EncodedDocument;
use crate::format::manifest::{SegmentRecord, Totals};
use crate::format::section;
use crate::format::symbols::SymbolTable;
use crate::format::training::TextEncoder;

/// The symbol table is trained on the first documents, up to the one that reaches this size.
const TRAINING_BYTES: usize = 4 << 20;

/// The encoder of a segment, which worker threads use as soon as it is trained.
#[derive(Default)]
pub struct SharedEncoder(OnceLock<Option<TextEncoder>>);

impl SharedEncoder {
    pub fn get(&self) -> Option<&TextEncoder> {
        self.0.get()?.as_ref()
    }

    /// `document` has plain text. Before the training, the writer is left to compress it.
    pub fn prepare(&self, mut document: EncodedDocument) -> PreparedDocument {
        match self.get() {
            Some(encoder) => {
                document.compress(encoder);
                PreparedDocument::Final(document)
            }
            None => PreparedDocument::Plain(document),
        }
    }
}

pub enum PreparedDocument {
    Plain(EncodedDocument),
    Final(EncodedDocument),
}

pub struct DocumentWriter<'a, 'file> {
    encoder: &'a SharedEncoder,
    /// The documents that wait for the training, and their size.
    pending: Vec<EncodedDocument>,
    pending_bytes: usize,
    catalog: Spill<'file>,
    entry_bounds: Spill<'file>,
    totals: Totals,
}

impl<'a, 'file> DocumentWriter<'a, 'file> {
    pub fn new(encoder: &'a SharedEncoder, output: &mut Output<'file>) -> Result<Self> {
        let mut writer = Self {
            encoder,
            pending: Vec::new(),
            pending_bytes: 0,
            catalog: output.spill(),
            entry_bounds: output.spill(),
            totals: Totals::default(),
        };
        writer.entry_bounds.push(&0u64.to_le_bytes())?;
        // A temporary file is read once or a few times and deleted, so compression would only cost.
        if !output.durable {
            writer.train_encoder(output)?;
        }
        Ok(writer)
    }

    pub fn get_document_count(&self) -> u32 {
        self.totals.documents.get() as u32 + self.pending.len() as u32
    }

    pub fn push(&mut self, document: PreparedDocument, output: &mut Output) -> Result<()> {
        let mut document = match document {
            PreparedDocument::Final(document) => return self.write_document(document, output),
            PreparedDocument::Plain(document) => document,
        };
        if let Some(encoder) = self.encoder.0.get() {
            encoder.as_ref().inspect(|encoder| document.compress(encoder));
            return self.write_document(document, output);
        }
        let body_bytes: usize = document.get_body().map(<[u8]>::len).iter().sum();
        // The constant is fixed, unlike a `size_of`, so that all platforms train on the same texts.
        self.pending_bytes += 256 + document.identity.len() + body_bytes;
        self.pending.push(document);
        if self.pending_bytes >= TRAINING_BYTES { self.train_encoder(output) } else { Ok(()) }
    }

    /// Ends both sections. Returns a record with the totals and their ends.
    pub fn finish(mut self, output: &mut Output) -> Result<SegmentRecord> {
        if self.encoder.0.get().is_none() {
            self.train_encoder(output)?;
        }
        let documents_end = output.end_section(section::DOCUMENTS)?.into();
        self.catalog.for_each_piece(|piece| output.write(piece))?;
        self.entry_bounds.for_each_piece(|piece| output.write(piece))?;
        let catalog_end = output.end_section(section::CATALOG)?.into();
        Ok(SegmentRecord { totals: self.totals, documents_end, catalog_end, ..Default::default() })
    }

    /// Writes the symbol table, and the documents that it is trained on.
    fn train_encoder(&mut self, output: &mut Output) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        let texts = Vec::from_iter(pending.iter().map(|document| &document.text[..]));
        match self.encoder.0.get_or_init(|| TextEncoder::train(&texts)) {
            Some(encoder) => output.write(&encoder.table.serialize())?,
            None => output.write(&SymbolTable::default().serialize())?,
        }
        pending.into_iter().try_for_each(|it| self.push(PreparedDocument::Plain(it), output))
    }

    fn write_document(&mut self, mut document: EncodedDocument, output: &mut Output) -> Result<()> {
        document.head.body_offset = output.payload_length().into();
        document.get_body().into_iter().try_for_each(|part| output.write(part))?;
        self.totals.combine(&document.head.get_totals(), u64::wrapping_add);
        self.catalog.push(document.head.as_bytes())?;
        self.catalog.push(&document.identity)?;
        self.entry_bounds.push(&self.catalog.len().to_le_bytes())
    }
}
