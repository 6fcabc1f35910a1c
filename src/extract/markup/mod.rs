//! Text formats with markup.

#[cfg(feature = "markup")]
mod encoded_data;
mod latex;
#[cfg(feature = "markup")]
mod markdown;
#[cfg(feature = "markup")]
mod notebook;
#[cfg(feature = "markup")]
mod xml;

use super::decode::Decoder;
use super::document::Document;
use super::error::ExtractionError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Latex,
    Markdown,
    Notebook,
    Xml,
}

impl Markup {
    pub fn parse(self, bytes: Vec<u8>, decoder: Decoder) -> Result<Document, ExtractionError> {
        match self {
            Self::Latex => latex::parse(bytes, decoder),
            Self::Markdown => with_feature!("markup", markdown::parse(bytes, decoder)),
            Self::Notebook => with_feature!("markup", notebook::parse(bytes, decoder)),
            Self::Xml => with_feature!("markup", xml::parse(bytes, decoder)),
        }
    }
}
