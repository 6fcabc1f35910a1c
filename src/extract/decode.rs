//! Bytes to text.

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, WINDOWS_1252};

use super::document::Document;
use super::error::ExtractionError;
use super::text_quality::{find_replacements, has_excess_controls, is_usable};
use crate::error::{Cause, Parameter};

/// The default reads UTF-8 and UTF-16, and is for the parts that `ReadOptions::encoding` does not
/// apply to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decoder {
    pub encoding: Option<&'static Encoding>,
    /// Names the parameter that sets `encoding`, if there is one.
    pub format_parameter: Option<fn(Parameter) -> String>,
}

impl Decoder {
    pub fn override_encoding(self, declared: Option<&'static Encoding>) -> Self {
        Self { encoding: declared.or(self.encoding), ..self }
    }

    /// Decodes by the byte order mark, else as UTF-8, else as `encoding`. A directory often mixes
    /// UTF-8 with one legacy encoding, so `encoding` does not apply to text that is valid UTF-8.
    pub fn decode(self, bytes: Vec<u8>) -> Result<Document, ExtractionError> {
        let encoding = self.encoding.filter(|&encoding| !prefers_utf8(&bytes, encoding));
        let (text, encoding, has_errors) = encoding.unwrap_or(UTF_8).decode(&bytes);
        let is_usable = match has_errors {
            false => is_usable(&text, []),
            true if encoding == UTF_8 => is_usable(&text, find_invalid_letters(&bytes)),
            true => is_usable(&text, find_replacements(&text)),
        };
        let name = encoding.name();
        if !is_usable {
            let reason = format!(
                "not {name} text; its encoding must be named, such as windows-1252, \
                 windows-1251, gbk or utf-16le"
            );
            let error = ExtractionError::new(Cause::Garbled, reason);
            return Err(error.with_parameter(Parameter::Encoding));
        }
        let warnings = Vec::from_iter(has_errors.then(|| {
            let count = find_replacements(&text).count();
            let warning = format!("characters that are not {name} were replaced ({count} in all)");
            match self.format_parameter {
                Some(format) => format!("{warning}; {} reads them", format(Parameter::Encoding)),
                None => warning,
            }
        }));
        Ok(Document { text: text.into_owned(), warnings, ..Document::default() })
    }
}

/// ISO-2022-JP, and often UTF-16, is valid UTF-8 with control characters.
fn prefers_utf8(bytes: &[u8], encoding: &'static Encoding) -> bool {
    simdutf8::basic::from_utf8(bytes).is_ok()
        && !has_excess_controls(bytes)
        && !(encoding == ISO_2022_JP && bytes.is_ascii())
}

/// The offsets of invalid UTF-8 sequences, except Windows-1252 punctuation and symbols, which
/// normalization discards anyway.
fn find_invalid_letters(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut offset = 0;
    bytes.utf8_chunks().filter_map(move |chunk| {
        offset += chunk.valid().len() + chunk.invalid().len();
        let (characters, _) = WINDOWS_1252.decode_without_bom_handling(chunk.invalid());
        characters.chars().any(char::is_alphabetic).then_some(offset)
    })
}
