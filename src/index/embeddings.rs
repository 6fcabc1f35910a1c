//! Writing and reading the embeddings of a segment, and the model of an index.

use std::sync::Arc;

use zerocopy::IntoBytes;

use super::output::Output;
use super::spill::Spill;
use super::{BuildOptions, Index, Segment, StoredDocument};
use crate::embedding::windows::list_target_window_starts;
use crate::embedding::{Model, ModelIdentity, load_recorded_model};
use crate::error::{Error, Result};
use crate::format::embeddings::{WindowRecord, encode_identity, find_windows};
use crate::format::section;
use crate::work::Progress;

/// Buffers a segment's embeddings section while its other sections are written.
pub struct EmbeddingsWriter<'file> {
    identity: Vec<u8>,
    windows: Spill<'file>,
    bounds: Spill<'file>,
    payload_length: u64,
}

impl<'file> EmbeddingsWriter<'file> {
    pub fn new(identity: &ModelIdentity, output: &Output<'file>) -> Result<Self> {
        let (identity, mut bounds) = (encode_identity(identity), output.spill());
        let payload_length = identity.len() as u64;
        bounds.push(&payload_length.to_le_bytes())?;
        Ok(Self { identity, windows: output.spill(), bounds, payload_length })
    }

    /// Appends the windows of the next document.
    pub fn push(&mut self, windows: &[WindowRecord]) -> Result<()> {
        self.payload_length += size_of_val(windows) as u64;
        self.windows.push(windows.as_bytes())?;
        self.bounds.push(&self.payload_length.to_le_bytes())
    }

    /// Returns where the section ends in the file.
    pub fn finish(self, output: &mut Output) -> Result<u64> {
        output.write(&self.identity)?;
        self.windows.for_each_piece(|piece| output.write(piece))?;
        self.bounds.for_each_piece(|piece| output.write(piece))?;
        output.end_section(section::EMBEDDINGS)
    }
}

impl Segment {
    pub(super) fn get_model_identity(&self) -> Option<&ModelIdentity> {
        self.embeddings.as_ref().map(|(_, identity)| identity)
    }

    /// Like [`numbers`](Self::numbers), for a caller that reads every document's windows.
    pub fn scan_embeddings(&self) -> impl Iterator<Item = u32> {
        if let Some((section, _)) = &self.embeddings {
            self.mapping.expect_read(self.read(section));
        }
        self.numbers()
    }

    /// Empty if the segment has no embeddings.
    pub fn get_windows(&self, number: u32) -> Result<&[WindowRecord]> {
        let Some((section, _)) = &self.embeddings else { return Ok(&[]) };
        self.checked(find_windows(self.read(section), self.number_limit(), number))
    }
}

impl StoredDocument<'_> {
    /// Checks the positions of its windows. Checking their signatures would need the model.
    pub(super) fn verify_windows(&self, text: &str) -> Result<()> {
        let segment = self.doc_address.segment;
        let Some((section, _)) = &segment.embeddings else { return Ok(()) };
        let windows = segment.get_windows(self.doc_address.number)?;
        let starts = windows.iter().map(|window| window.start.get() as usize);
        if starts.eq(list_target_window_starts(text)) {
            return Ok(());
        }
        segment
            .checked(Err(segment.read(section).damage("window positions differ from the text's")))
    }
}

impl Index {
    /// Whether it was built with `semantic`.
    pub fn has_embeddings(&self) -> bool {
        self.get_model_identity().is_some()
    }

    pub(crate) fn get_model_identity(&self) -> Option<&ModelIdentity> {
        self.segments().next()?.get_model_identity()
    }

    /// The model that it was built with, read from `model` if that is given. An index without
    /// embeddings has none, which is an error if `semantic` or `model` is set.
    pub(crate) fn load_model(
        &self,
        semantic: bool,
        model: Option<&str>,
        progress: &Progress,
    ) -> Result<Option<Arc<Model>>> {
        match self.get_model_identity() {
            Some(recorded) => load_recorded_model(recorded, model, progress).map(Some),
            None if semantic || model.is_some() => {
                Err(Error::NoEmbeddings { path: self.files[0].path().to_owned() })
            }
            None => Ok(None),
        }
    }

    /// The options that build an index which can be [joined](Self::join) with this one. `model`
    /// is where its model is found, if not under the recorded name.
    pub fn create_matching_options(
        &self,
        model: Option<&str>,
        progress: &Progress,
    ) -> Result<BuildOptions> {
        let model = self
            .load_model(false, model, progress)?
            .map(|loaded| loaded.get_identity().name.clone());
        Ok(BuildOptions {
            grams: self.grams(),
            semantic: model.is_some(),
            model,
            ..BuildOptions::default()
        })
    }

    pub(super) fn expect_model_of(&self, other: &Self) -> Result<()> {
        let identities = [self, other].map(Self::get_model_identity);
        if identities[0].map(|it| it.hash) == identities[1].map(|it| it.hash) {
            return Ok(());
        }
        Err(Error::DifferentModels {
            paths: [self, other].map(|index| index.files[0].path().to_owned()),
            models: Box::new(identities.map(|identity| identity.map(ModelIdentity::to_string))),
        })
    }
}
