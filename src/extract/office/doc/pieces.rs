//! The piece table, which maps character positions to ranges of the `WordDocument` stream.

use encoding_rs::WINDOWS_1252;

use super::bytes::{Bytes, parse_plc};
use crate::extract::ExtractionError;
use crate::extract::limits::check_text_size;

/// Pieces can share bytes, but a document cannot be many times longer than its stream.
const MAX_CHARACTERS_PER_BYTE: usize = 16;

struct Piece {
    end_position: usize,
    end_offset: usize,
    character_size: usize,
    /// The `Prm`: property changes that a fast save recorded for the piece.
    modifier: u16,
}

/// The location of a character in the stream.
pub struct Location<'a> {
    pub offset: usize,
    pub character_size: usize,
    /// The character position at which its piece ends.
    pub end_position: usize,
    single_modifier: [u8; 3],
    modifiers: Option<&'a [u8]>,
}

impl Location<'_> {
    /// The property modifiers of the piece.
    pub fn get_modifiers(&self) -> &[u8] {
        self.modifiers.unwrap_or(&self.single_modifier)
    }
}

pub struct PieceTable<'a> {
    /// UTF-16 code units, indexed by character position.
    pub text: Vec<u16>,
    pieces: Vec<Piece>,
    modifier_lists: Vec<&'a [u8]>,
}

impl<'a> PieceTable<'a> {
    pub fn parse(mut clx: &'a [u8], stream: &[u8]) -> Result<Self, ExtractionError> {
        const SINGLE_BYTE_FLAG: usize = 1 << 30;
        let create_error = || ExtractionError::damaged("the piece table is invalid");
        let mut table = Self { text: Vec::new(), pieces: Vec::new(), modifier_lists: Vec::new() };
        while let [1, ..] = clx {
            let modifiers = clx.get_prefixed_slice(1).ok_or_else(create_error)?;
            table.modifier_lists.push(modifiers);
            clx = &clx[3 + modifiers.len()..];
        }
        let length = clx.read_u32(1).filter(|_| clx[0] == 2).ok_or_else(create_error)?;
        for (start, end, record) in
            parse_plc(clx.get_slice(5, length as usize).ok_or_else(create_error)?, 8)
        {
            if start != table.text.len() || end < start {
                return Err(create_error());
            }
            check_text_size(end)?;
            if end / MAX_CHARACTERS_PER_BYTE > stream.len() {
                return Err(create_error());
            }
            let address = record.read_u32(2).unwrap_or(0) as usize;
            let (offset, character_size) = match address & SINGLE_BYTE_FLAG {
                0 => (address, 2),
                _ => ((address - SINGLE_BYTE_FLAG) / 2, 1),
            };
            let bytes = stream
                .get_slice(offset, (end - start) * character_size)
                .ok_or_else(create_error)?;
            match character_size {
                1 => table
                    .text
                    .extend(WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16()),
                _ => table.text.extend(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)),
            }
            let modifier = record.read_u16(6).unwrap_or(0);
            table.pieces.push(Piece {
                end_position: end,
                end_offset: offset + bytes.len(),
                character_size,
                modifier,
            });
        }
        Ok(table)
    }

    /// `position` must be less than the length of `text`.
    pub fn locate_character(&self, position: usize) -> Location<'a> {
        let index = self.pieces.partition_point(|piece| piece.end_position <= position);
        let Piece { end_position, end_offset, character_size, modifier } = self.pieces[index];
        let [index_byte, operand] = modifier.to_le_bytes();
        // A single modifier is stored as a 7-bit index and a one-byte operand.
        let code: u16 = match index_byte >> 1 {
            0x18 => 0x2416,
            0x19 => 0x2417,
            0x41 => 0x0800,
            0x5C => 0x083C,
            0x62 => 0x2A42,
            _ => 0,
        };
        let [low, high] = code.to_le_bytes();
        let get_list =
            || self.modifier_lists.get(usize::from(modifier >> 1)).copied().unwrap_or_default();
        Location {
            offset: end_offset - (end_position - position) * character_size,
            character_size,
            end_position,
            single_modifier: [low, high, operand],
            modifiers: (modifier & 1 != 0).then(get_list),
        }
    }
}
