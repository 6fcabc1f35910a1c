//! HTML: the text that a browser displays without running scripts.

mod css;
mod parser;
mod regions;
mod render;
mod tags;
pub mod tree;

use encoding_rs::{Encoding, UTF_8};

use super::decode::Decoder;
use super::document::Document;
use super::error::ExtractionError;
use css::cascade::{Cascade, PageSheets, SheetLoader, StyleContext};
#[cfg(feature = "office")]
pub use css::sheet::StyleSheet;
#[cfg(feature = "markup")]
pub use render::write_collapsing;
use render::{Output, Renderer};

pub fn parse(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    parse_decoded(decode_declared(bytes, decoder)?)
}

/// The text of `source` is HTML. Its warnings are kept.
pub fn parse_decoded(source: Document) -> Result<Document, ExtractionError> {
    let mut reader = PageReader::new(Box::new(|_, _| None));
    reader.read_page("", source)?;
    Ok(reader.finish_document())
}

/// Concatenates the text of pages.
pub struct PageReader<'a> {
    styles: StyleContext<'a>,
    output: Output,
}

impl<'a> PageReader<'a> {
    pub fn new(load_sheet: Box<SheetLoader<'a>>) -> Self {
        Self { styles: StyleContext::new(load_sheet), output: Output::default() }
    }

    /// `name` is the base of the page's links. Returns whether the page has images and no text.
    pub fn read_page(&mut self, name: &str, source: Document) -> Result<bool, ExtractionError> {
        self.output.warnings.extend(source.warnings);
        let tree = parser::build_tree(&source.text)?;
        let root = tree.get_root();
        let sheets = PageSheets::collect(root, name, source.text.len(), &mut self.styles);
        let initial_byte_count = self.output.byte_count;
        root.traverse(&mut Renderer::new(Cascade::new(&sheets, &self.styles), &mut self.output))?;
        Ok(self.output.byte_count == initial_byte_count
            && root.get_descendants().any(|node| matches!(node.get_name(), "img" | "image")))
    }

    pub fn finish_document(mut self) -> Document {
        self.output.warnings.extend(self.styles.get_warning());
        Document { warnings: self.output.warnings, ..self.output.flows.finish() }
    }
}

/// Decodes HTML or XML. The encoding that it declares overrides that of `decoder`.
pub fn decode_declared(bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
    decoder.override_encoding(find_declared_encoding(&bytes)).decode(bytes)
}

/// A legacy encoding that a `<meta>` element or the XML declaration names.
fn find_declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(16 << 10)]).to_ascii_lowercase();
    let declared = head.split('<').find_map(|tag| {
        let tag = tag.split('>').next()?;
        let key = if tag.starts_with("meta") { "charset" } else { "encoding" };
        let (_, value) = tag.split_once(key).filter(|_| tag.starts_with(['m', '?']))?;
        let value = value.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
        let label = value.split(['"', '\'', ' ', ';', '/']).next()?;
        Encoding::for_label_no_replacement(label.as_bytes())
    });
    declared.filter(|encoding| encoding.output_encoding() != UTF_8)
}
