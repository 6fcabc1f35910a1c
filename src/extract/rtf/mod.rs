//! Rich Text Format.

pub mod code_pages;
mod definitions;
mod destination;
mod drawing;
mod reader;
mod tokens;

use super::{Document, ExtractionError};
use reader::Reader;
use tokens::{Token, Tokens};

pub fn parse(bytes: &[u8]) -> Result<Document, ExtractionError> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii();
    let mut reader = Reader::new(bytes);
    // Word processors escape all non-ASCII characters, but scripts insert UTF-8 into templates.
    let is_utf8 = str::from_utf8(bytes).is_ok();
    for token in Tokens(bytes) {
        match token {
            Token::Bytes(bytes) if is_utf8 && !bytes.is_ascii() => reader.read_utf8(bytes),
            Token::Bytes(bytes) => reader.read_bytes(bytes),
            Token::Byte(byte) => reader.read_bytes(&[byte]),
            Token::Control(word, number) => reader.read_control_word(word, number),
            Token::Open => reader.open_group()?,
            Token::Close => reader.close_group(),
        }
    }
    reader.finish(bytes.ends_with(b"}"))
}
