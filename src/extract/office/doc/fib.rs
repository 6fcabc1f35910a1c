//! The file information block, which locates all other structures.

use std::ops::Range;

use super::bytes::Bytes;
use crate::extract::{Cause, ExtractionError};

/// A structure in the table stream, as its index in `FibRgFcLcb97`.
#[derive(Clone, Copy)]
pub enum Structure {
    StyleSheet = 1,
    HeaderStories = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    PieceTable = 33,
    ShapeAnchors = 40,
    HeaderShapeAnchors = 41,
    Drawings = 50,
    TextBoxStories = 56,
}

/// A range of character positions, as the index of its length in `FibRgLw97`.
#[derive(Clone, Copy)]
pub enum Subdocument {
    Main = 3,
    Footnotes = 4,
    Headers = 5,
    Endnotes = 8,
    TextBoxes = 9,
    HeaderTextBoxes = 10,
}

pub struct Fib<'a> {
    pub table_stream_name: &'static str,
    lengths: &'a [u8],
    locations: &'a [u8],
}

impl<'a> Fib<'a> {
    pub fn parse(stream: &'a [u8]) -> Result<Self, ExtractionError> {
        const MIN_WORD_97_VERSION: u16 = 0xC0;
        const ENCRYPTED_FLAG: u16 = 0x0100;
        const TABLE_STREAM_FLAG: u16 = 0x0200;
        let create_error = || ExtractionError::damaged("the file information block is invalid");
        let (version, flags) =
            stream.read_u16(2).zip(stream.read_u16(10)).ok_or_else(create_error)?;
        if flags & ENCRYPTED_FLAG != 0 {
            return Err(ExtractionError::encrypted());
        }
        if version < MIN_WORD_97_VERSION {
            let reason = "a format older than Word 97; save it as DOCX or PDF";
            return Err(ExtractionError::new(Cause::Unsupported, reason));
        }
        // Three arrays follow the fixed header, each after its element count.
        let mut offset = 32;
        let arrays = [2, 4, 8].map(|element_size| {
            let length = usize::from(stream.read_u16(offset)?) * element_size;
            offset += 2 + length;
            stream.get_slice(offset - length, length)
        });
        let [_, Some(lengths), Some(locations)] = arrays else { return Err(create_error()) };
        let table_stream_name = if flags & TABLE_STREAM_FLAG != 0 { "1Table" } else { "0Table" };
        Ok(Self { table_stream_name, lengths, locations })
    }

    /// Empty if the structure is absent or outside `table_stream`.
    pub fn get_structure<'b>(&self, structure: Structure, table_stream: &'b [u8]) -> &'b [u8] {
        let read_field =
            |offset| self.locations.read_u32(structure as usize * 8 + offset).unwrap_or(0) as usize;
        table_stream.get_slice(read_field(0), read_field(4)).unwrap_or_default()
    }

    pub fn get_range(&self, subdocument: Subdocument) -> Range<usize> {
        let get_length = |index: usize| self.lengths.read_u32(index * 4).unwrap_or(0) as usize;
        let start = (Subdocument::Main as usize..subdocument as usize)
            .map(get_length)
            .fold(0, usize::saturating_add);
        start..start.saturating_add(get_length(subdocument as usize))
    }
}
