//! The embeddings section: the model's identity, and the signature of each window of each document.

use std::ops::Range;

use zerocopy::little_endian::{U32, U64, U128};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::section::Checked;
use crate::embedding::windows::{Signature, TARGET_OVERLAP, create_signature, map_windows};
use crate::embedding::{Model, ModelIdentity};

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct WindowRecord {
    pub start: U32,
    signature: [U64; 4],
}

impl WindowRecord {
    #[inline(always)]
    pub fn get_signature(&self) -> Signature {
        let [a, b, c, d] = &self.signature;
        [a.get(), b.get(), c.get(), d.get()]
    }
}

pub fn encode_windows(model: &Model, text: &str) -> Vec<WindowRecord> {
    map_windows(model, text, TARGET_OVERLAP, |span, vector| WindowRecord {
        start: (span.start as u32).into(),
        signature: create_signature(|index| vector[index] > 0).map(U64::new),
    })
}

/// The bytes of window `index` of a text of `text_bytes`. In a forged file it can be empty.
pub fn get_window_span(windows: &[WindowRecord], index: usize, text_bytes: usize) -> Range<usize> {
    let get_start =
        |index| windows.get(index).map_or(text_bytes, |it: &WindowRecord| it.start.get() as usize);
    let start = get_start(index).min(text_bytes);
    start..get_start(index + TARGET_OVERLAP).clamp(start, text_bytes)
}

pub fn encode_identity(identity: &ModelIdentity) -> Vec<u8> {
    let name_bytes = identity.name.len() as u32;
    [&identity.hash.to_le_bytes()[..], &name_bytes.to_le_bytes(), identity.name.as_bytes()].concat()
}

pub fn decode_identity(mut section: Checked) -> super::Result<ModelIdentity> {
    let hash: U128 = section.take(16)?.record(0)?;
    let name_bytes: U32 = section.take(4)?.record(0)?;
    let name = section.take(name_bytes.get().into())?.text()?.to_owned();
    Ok(ModelIdentity { name, hash: hash.get() })
}

/// The windows of the document with `number`, in a section that holds `count` documents.
pub fn find_windows<'a>(
    section: Checked<'a>,
    count: u32,
    number: u32,
) -> super::Result<&'a [WindowRecord]> {
    let part = section.find_item(count, number)?;
    <[WindowRecord]>::ref_from_bytes(part.bytes()?)
        .map_err(|_| part.damage("the length of a window list is not a multiple of 36"))
}
