//! Jupyter notebooks, in formats 3 and 4: cells and their textual outputs, in order.

use std::collections::HashMap;

use pulldown_cmark::Event;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::encoded_data::strip_encoded_data;
use super::latex::convert_formula;
use super::markdown::convert_to_html;
use crate::extract::decode::Decoder;
use crate::extract::document::Document;
use crate::extract::error::ExtractionError;
use crate::extract::html::PageReader;

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<Cell<'a>>>,
    /// Format 3 groups the cells.
    worksheets: Option<Vec<Notebook<'a>>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<MultilineString>,
    #[serde(borrow)]
    outputs: Option<Vec<Fields<'a>>>,
}

/// The values stay unparsed, since most are encoded images.
type Fields<'a> = HashMap<String, &'a RawValue>;

#[derive(Deserialize)]
#[serde(untagged)]
enum MultilineString {
    Joined(String),
    Lines(Vec<String>),
}

impl MultilineString {
    fn into_string(self) -> String {
        match self {
            Self::Joined(text) => text,
            Self::Lines(lines) => lines.concat(),
        }
    }
}

pub fn parse(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    let mut source = decoder.decode(bytes)?;
    let notebook: Notebook<'_> = serde_json::from_str(&source.text)
        .map_err(|error| ExtractionError::damaged(format!("invalid notebook JSON: {error}")))?;
    let cells = match notebook {
        Notebook { cells: Some(cells), .. } => cells,
        Notebook { worksheets: Some(worksheets), .. } => {
            worksheets.into_iter().filter_map(|worksheet| worksheet.cells).flatten().collect()
        }
        _ => return Err(ExtractionError::damaged("the notebook has no field \"cells\"")),
    };
    let mut reader = PageReader::new(Box::new(|_, _| None));
    for cell in cells {
        let text = cell.source.map(MultilineString::into_string).unwrap_or_default();
        let input = match cell.cell_type.as_str() {
            "markdown" => convert_to_html(&text),
            "heading" => convert_to_html(&format!("# {text}")),
            _ => convert_preformatted(&text),
        };
        // One page for each, so that an unclosed element does not affect the next cell.
        for html in
            std::iter::once(input).chain(cell.outputs.iter().flatten().filter_map(convert_output))
        {
            reader.read_page("", Document { text: html, ..Document::default() })?;
        }
    }
    let mut document = reader.finish_document();
    document.warnings.append(&mut source.warnings);
    Ok(document)
}

/// The HTML of the representation that Jupyter displays. `None` for an image or a traceback.
fn convert_output(output: &Fields<'_>) -> Option<String> {
    let bundle: Option<Fields<'_>> =
        output.get("data").and_then(|data| serde_json::from_str(data.get()).ok());
    let fields = bundle.as_ref().unwrap_or(output);
    let get_text = |keys: [&str; 2]| {
        let value = keys.into_iter().find_map(|key| fields.get(key))?;
        serde_json::from_str(value.get()).ok().map(MultilineString::into_string)
    };
    let is_image =
        |key: &String| key.starts_with("image/") || matches!(key.as_str(), "png" | "jpeg" | "svg");
    get_text(["text/html", "html"])
        .or_else(|| Some(convert_to_html(&get_text(["text/markdown", "markdown"])?)))
        .or_else(|| {
            Some(convert_preformatted(&convert_formula(&get_text(["text/latex", "latex"])?)))
        })
        .or_else(|| {
            let text = get_text(["text/plain", "text"]).filter(|_| !fields.keys().any(is_image))?;
            Some(convert_preformatted(&strip_terminal_escapes(&text)))
        })
}

fn convert_preformatted(text: &str) -> String {
    let mut html = String::from("<pre>");
    let text = strip_encoded_data(text.trim_end());
    pulldown_cmark::html::push_html(&mut html, std::iter::once(Event::Text((&*text).into())));
    html
}

/// Removes ANSI control sequences, which end at their first letter.
fn strip_terminal_escapes(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next();
    let rest = pieces.map(|piece| {
        piece
            .split_once(|character: char| character.is_ascii_alphabetic())
            .map_or(piece, |(_, rest)| rest)
    });
    first.into_iter().chain(rest).collect()
}
