//! LaTeX: the text that the typeset document displays.

mod commands;
mod definitions;
mod interpreter;
mod lexer;
mod stream;
mod symbols;

use encoding_rs::Encoding;

use crate::extract::decode::Decoder;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use interpreter::Interpreter;

pub fn parse(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    let decoder = decoder.override_encoding(find_declared_encoding(&bytes));
    let mut source = decoder.decode(bytes)?;
    if source.text.contains('\r') {
        source.text = source.text.replace("\r\n", "\n").replace('\r', "\n");
    }
    let mut document = Interpreter::new(&source.text, false).read_document()?;
    document.warnings.append(&mut source.warnings);
    Ok(document)
}

/// The text of a formula in another format, or `source` itself if it exceeds a limit.
#[cfg(feature = "markup")]
pub fn convert_formula(source: &str) -> String {
    const MAX_FORMULA_GROWTH: usize = 4;
    // Markdown takes the text between two currency signs for a formula, so `%` is no comment.
    let escaped = source.replace("\\%", "%").replace('%', "\\%");
    let document = Interpreter::new(&escaped, true).read_document();
    match document {
        Ok(document) if document.text.len() <= MAX_FORMULA_GROWTH * source.len() => {
            document.text.trim().to_owned()
        }
        _ => source.to_owned(),
    }
}

/// The encoding in `\usepackage[...]{inputenc}`.
fn find_declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(16 << 10)]);
    let option = head.lines().find_map(|line| {
        let (before, _) = line.split('%').next()?.split_once("]{inputenc}")?;
        before.rsplit(['[', ',']).next()
    })?;
    let label = match option.trim() {
        "ansinew" => "windows-1252",
        "applemac" => "macintosh",
        "latin9" => "iso-8859-15",
        "utf8" => return None,
        label => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}
