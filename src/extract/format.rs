//! Which parser a file goes to.

use super::compression::strip_compression_extension;
use super::limits::{MAX_RICH_FILE_BYTES, MAX_TEXT_FILE_BYTES};
use super::markup::Markup;
use super::options::Settings;
use super::text_quality::{is_binary, is_usable};
use super::{Cause, Document, ExtractionError, rtf, worker};

/// What a file is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Markup(Markup),
    Html,
    Rtf,
    Pdf,
    /// DOCX, ODT or EPUB: a ZIP file of XML parts.
    Package,
    /// An OpenDocument text in one XML file.
    FlatOdt,
    /// Word before 2007, and any Office file that has a password.
    OldOffice,
    Email,
    Mbox,
    Zip,
    JsonLines,
    /// An array or sequence of objects, or JSON Lines.
    Json,
    Csv,
    Tsv,
    Parquet,
    /// A directory, or a part of an archive, that could not be listed.
    Directory,
    /// Pictures, media and programs, which need not be opened to be refused.
    Foreign,
    Unknown,
}

impl Format {
    pub fn of_name(id: &str) -> Self {
        let name = id.rsplit('/').next().unwrap_or(id);
        let name = strip_compression_extension(name).unwrap_or(name);
        Self::from_extension(&name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase())
    }

    /// Parses `ReadOptions::input_format`.
    pub fn from_label(label: &str) -> Option<Self> {
        match label.to_ascii_lowercase().as_str() {
            "doc" => Some(Self::OldOffice),
            "email" => Some(Self::Email),
            "notebook" => Some(Self::Markup(Markup::Notebook)),
            extension => Some(Self::from_extension(extension))
                .filter(|format| !matches!(format, Self::Foreign | Self::Unknown)),
        }
    }

    fn from_extension(extension: &str) -> Self {
        match extension {
            "txt" | "text" => Self::Text,
            "md" | "markdown" => Self::Markup(Markup::Markdown),
            "tex" | "latex" => Self::Markup(Markup::Latex),
            "ipynb" => Self::Markup(Markup::Notebook),
            "xml" | "tei" | "nxml" => Self::Markup(Markup::Xml),
            "html" | "htm" | "xhtml" => Self::Html,
            "rtf" => Self::Rtf,
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" | "pptx" | "pptm" | "ppsx" | "odt" | "ott" | "epub" => {
                Self::Package
            }
            "fodt" => Self::FlatOdt,
            "zip" => Self::Zip,
            "jsonl" | "ndjson" => Self::JsonLines,
            "json" => Self::Json,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "parquet" => Self::Parquet,
            "eml" => Self::Email,
            "mbox" => Self::Mbox,
            "svg" | "ps" | "eps" | "mht" | "mhtml" | "png" | "jpg" | "jpeg" | "gif" | "tif"
            | "tiff" | "heic" | "mp3" | "mp4" | "mov" | "wav" | "plx" => Self::Foreign,
            _ => Self::Unknown,
        }
    }

    /// Whether it holds several documents.
    pub fn is_container(self) -> bool {
        use Format::{Csv, Json, JsonLines, Mbox, Parquet, Tsv, Zip};
        matches!(self, Zip | Mbox | JsonLines | Json | Csv | Tsv | Parquet)
    }

    /// People rename files, so a signature counts for more than a name.
    fn confirm(self, bytes: &[u8], settings: &Settings) -> Self {
        let is_binary = || settings.utf16().is_none() && is_binary(bytes);
        let start = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        let starts_with = |signature: &[u8]| {
            start.get(..signature.len()).is_some_and(|head| head.eq_ignore_ascii_case(signature))
        };
        match start {
            [b'%', b'P', b'D', b'F', b'-', b'1' | b'2', b'.', ..] => Self::Pdf,
            [b'P', b'K', 3, 4, ..] => Self::Package,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Self::OldOffice,
            _ if settings.input_format == Some(self) => self,
            _ if starts_with(b"{\\rtf") => Self::Rtf,
            _ if matches!(self, Self::Text | Self::Markup(Markup::Latex | Markup::Markdown)) => {
                self
            }
            _ if starts_with(b"<!doctype html") || starts_with(b"<html") => match self {
                // A login or error page that a download left in a paper's place.
                Self::Pdf | Self::Package => self,
                _ => Self::Html,
            },
            _ if matches!(self, Self::Unknown | Self::Rtf) && is_binary() => Self::Foreign,
            _ if self == Self::Rtf => Self::Text,
            _ => self,
        }
    }

    pub fn max_file_bytes(self) -> u64 {
        match self {
            Self::Pdf | Self::Package | Self::Rtf | Self::OldOffice | Self::Email => {
                MAX_RICH_FILE_BYTES
            }
            _ => MAX_TEXT_FILE_BYTES,
        }
    }

    /// About how many bytes a file of `size` bytes comes to when it is unpacked.
    pub fn inflated(self, size: u64) -> u64 {
        match self {
            _ if self == Self::Foreign || size > self.max_file_bytes() => 0,
            // Beyond the first megabytes, such a file is pictures, which stay packed.
            Self::Package => size + 10 * size.min(4 << 20),
            Self::Pdf => size + 3 * size.min(4 << 20),
            _ => size,
        }
    }

    pub fn parse(self, bytes: Vec<u8>, settings: &Settings) -> Result<Document, ExtractionError> {
        let document = match self.confirm(&bytes, settings) {
            Self::Text | Self::Unknown => return settings.decoder.decode(bytes),
            Self::Html => with_feature!("html", super::html::parse(bytes, settings.decoder)),
            Self::Markup(markup) => markup.parse(bytes, settings.decoder),
            Self::Rtf => rtf::parse(&bytes),
            Self::Pdf => match settings.options.worker.as_deref() {
                Some([program, arguments @ ..]) => worker::parse_pdf(bytes, program, arguments),
                _ => parse_pdf_in_process(bytes),
            },
            Self::Package => with_feature!("office", super::office::parse(&bytes)),
            Self::FlatOdt => with_feature!("office", super::office::parse_flat(bytes)),
            Self::OldOffice => with_feature!("office", super::office::parse_compound(&bytes)),
            _ => Err(unsupported()),
        }?;
        if !is_usable(&document.text, []) {
            let reason = "its text is mostly control or replacement characters";
            return Err(ExtractionError::new(Cause::Garbled, reason));
        }
        Ok(document)
    }
}

#[cfg_attr(not(feature = "pdf"), expect(unused_variables))]
pub fn parse_pdf_in_process(bytes: Vec<u8>) -> Result<Document, ExtractionError> {
    with_feature!("pdf", super::pdf::parse(bytes, parse_portfolio_member))
}

/// Uses the default options, since a worker process has no others.
#[cfg(feature = "pdf")]
fn parse_portfolio_member(name: &str, bytes: Vec<u8>) -> Result<Document, ExtractionError> {
    let settings = Settings::new(&Default::default()).map_err(ExtractionError::damaged)?;
    match Format::of_name(name).confirm(&bytes, &settings) {
        // Only the PDF reader may recurse, because it counts the depth.
        Format::Pdf => Err(ExtractionError::damaged("it has no PDF header")),
        format => {
            super::limits::check_size(bytes.len() as u64, format.max_file_bytes())?;
            super::error::catch_panic(|| format.parse(bytes, &settings))
        }
    }
}

pub fn unsupported() -> ExtractionError {
    let reason = "not a supported format; save it as PDF, DOCX, ODT, RTF, HTML, EPUB or plain text";
    ExtractionError::new(Cause::Unsupported, reason)
}
