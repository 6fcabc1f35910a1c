//! An FSST symbol table: its bytes in the file, and decoding with it.
//!
//! The decoder of the `fsst` crate panics on invalid codes, so it cannot be given a file's bytes.

use super::Result;
use super::section::Checked;

pub const MAX_SYMBOL_BYTES: usize = 8;

/// The code that says that the next byte is a literal. UTF-8 has no such byte, so no literal is one.
pub const ESCAPE: u8 = fsst::ESCAPE_CODE;

/// A *token* is a code, or this plus a literal.
pub const FIRST_LITERAL_TOKEN: usize = 256;
pub const TOKEN_COUNT: usize = 2 * FIRST_LITERAL_TOKEN;

const CODES_PER_STEP: usize = 8;
const MAX_STEP_BYTES: usize = CODES_PER_STEP * MAX_SYMBOL_BYTES;

/// The bytes that [`SymbolTable::decode`] needs after the last byte that it must produce.
pub const OUTPUT_PADDING: usize = MAX_STEP_BYTES + MAX_SYMBOL_BYTES;

/// The token of `byte`, which follows `previous` in a list of codes.
#[inline(always)]
pub fn get_token(previous: u8, byte: u8) -> usize {
    (usize::from(previous) + 1) & FIRST_LITERAL_TOKEN | usize::from(byte)
}

/// The bytes of each token. The escape and unassigned codes have none.
#[derive(PartialEq, Eq)]
pub struct SymbolTable {
    symbols: [[u8; MAX_SYMBOL_BYTES]; TOKEN_COUNT],
    lengths: [u8; TOKEN_COUNT],
}

impl Default for SymbolTable {
    fn default() -> Self {
        Self::new([[0; 0]; 0])
    }
}

impl SymbolTable {
    /// Takes at most 255 `symbols`, of 1 to 8 bytes each.
    pub fn new(symbols: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        let mut table =
            Self { symbols: [[0; MAX_SYMBOL_BYTES]; TOKEN_COUNT], lengths: [0; TOKEN_COUNT] };
        let mut assign_token = |token: usize, bytes: &[u8]| {
            table.symbols[token][..bytes.len()].copy_from_slice(bytes);
            table.lengths[token] = bytes.len() as u8;
        };
        for (code, symbol) in symbols.into_iter().enumerate() {
            assign_token(code, symbol.as_ref());
        }
        for literal in 0..ESCAPE {
            assign_token(get_token(ESCAPE, literal), &[literal]);
        }
        table
    }

    /// Reads the table at the start of `bytes`.
    pub fn parse(mut bytes: Checked) -> Result<Self> {
        let symbol_count: u8 = bytes.take(1)?.record(0)?;
        let lengths = bytes.take(symbol_count.into())?;
        let take_symbol = |&length: &u8| match usize::from(length) {
            1..=MAX_SYMBOL_BYTES => bytes.take(length.into())?.bytes(),
            _ => Err(lengths.damage("the length of a symbol is not in 1..=8")),
        };
        lengths.bytes()?.iter().map(take_symbol).collect::<Result<Vec<_>>>().map(Self::new)
    }

    pub fn serialize(&self) -> Vec<u8> {
        let symbol_count = self.lengths.iter().take_while(|&&length| length > 0).count();
        let mut bytes = [&[symbol_count as u8], &self.lengths[..symbol_count]].concat();
        bytes.extend((0..symbol_count).flat_map(|code| self.get_symbol(code)));
        bytes
    }

    pub fn get_symbol(&self, token: usize) -> &[u8] {
        &self.symbols[token][..self.lengths[token].into()]
    }

    /// Whether each code is assigned, and each escape is followed by a literal.
    pub fn is_valid(&self, codes: &[u8]) -> bool {
        let check_byte = |previous: u8, &byte: &u8| {
            let token = get_token(previous, byte);
            (token == usize::from(ESCAPE) || self.lengths[token] > 0).then_some(byte)
        };
        codes.iter().try_fold(0, check_byte).is_some_and(|last| last != ESCAPE)
    }

    /// Decodes until `codes` end or fewer than [`OUTPUT_PADDING`] bytes of `output` remain.
    /// Returns the number of bytes produced.
    #[inline]
    pub fn decode(&self, codes: &[u8], output: &mut [u8]) -> usize {
        let (steps, tail) = codes.as_chunks();
        let (mut length, mut previous) = (0, 0);
        for step in steps {
            let Some(window) = get_window(output, length) else { return length };
            length += self.decode_step(previous, step, window);
            previous = step[CODES_PER_STEP - 1];
        }
        let Some(window) = get_window(output, length) else { return length };
        // Repeated escapes produce nothing.
        let step = std::array::from_fn(|index| *tail.get(index).unwrap_or(&ESCAPE));
        length + self.decode_step(previous, &step, window)
    }

    /// It has no branch, since escapes are unpredictable.
    #[inline(always)]
    fn decode_step(
        &self,
        mut previous: u8,
        step: &[u8; CODES_PER_STEP],
        window: &mut [u8; OUTPUT_PADDING],
    ) -> usize {
        let mut offset = 0;
        for &byte in step {
            let token = get_token(previous, byte);
            // The remainder changes nothing, and spares the bounds check.
            if let Some(target) = window[offset % MAX_STEP_BYTES..].first_chunk_mut() {
                *target = self.symbols[token];
            }
            offset += usize::from(self.lengths[token]);
            previous = byte;
        }
        offset
    }
}

#[inline(always)]
fn get_window(output: &mut [u8], offset: usize) -> Option<&mut [u8; OUTPUT_PADDING]> {
    output.get_mut(offset..)?.first_chunk_mut()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::section::file_with;

    fn parse_table(bytes: &[u8]) -> Result<SymbolTable> {
        let (file, section) = file_with(bytes);
        SymbolTable::parse(section.read(&file))
    }

    #[test]
    fn decodes_the_example_of_the_specification() {
        let bytes = b"\x02\x04\x02the at";
        let (table, mut output) = (parse_table(bytes).unwrap(), [0; 100]);
        let length = table.decode(&[0x00, 0xFF, 0x63, 0x01], &mut output);
        assert_eq!(&output[..length], b"the cat");
        assert_eq!(table.serialize(), bytes);
        for codes in [&[0x02][..], &[0x00, 0xFF], &[0xFF, 0xFF, 0x00]] {
            assert!(!table.is_valid(codes), "{codes:?}");
        }
    }

    #[test]
    fn rejects_malformed_tables() {
        for bytes in [&b""[..], b"\x01", b"\x01\x00", b"\x01\x09123456789", b"\x01\x02a"] {
            assert!(parse_table(bytes).is_err(), "{bytes:?}");
        }
    }
}
