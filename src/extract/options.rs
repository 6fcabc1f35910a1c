//! How files are chosen and read.

use std::ffi::OsString;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use super::decode::Decoder;
use super::format::Format;
use super::metadata::MetadataRules;
use super::record::FieldNames;
use crate::error::{Error, Parameter, Result};

/// How files are chosen and read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The label of the encoding of text files that are not UTF-8 and have no byte order mark.
    pub encoding: Option<String>,
    /// The format of all files, whatever their names: one of [`Self::INPUT_FORMATS`], or another
    /// extension of such a format. `text` reads markup as it is. ZIP archives are still opened.
    pub input_format: Option<String>,
    /// If there are any, only the files of a directory or archive that match one are read.
    pub globs: Vec<String>,
    /// The files and subdirectories of a directory or archive that match one are not read.
    pub exclude_globs: Vec<String>,
    /// Follow symbolic links to directories, and to files outside the directory that is read.
    /// Otherwise each such link is reported as unreadable.
    pub follow_links: bool,
    /// The field of a record that holds the id, if it is not `id`.
    pub id_field: Option<String>,
    /// The field of a record that holds the text, if it is not `text`.
    pub text_field: Option<String>,
    /// Several such fields, after `text_field` if that is set. Blank lines separate their values.
    pub text_fields: Vec<String>,
    /// The fields that documents get from a table and from their ids.
    pub metadata: MetadataRules,
    /// Files and directories that a directory walk skips: the index, and the run's own output.
    pub skip: Vec<PathBuf>,
    /// A program and its arguments that call [`serve_worker`](crate::serve_worker). Each PDF is
    /// then parsed in its own process, with a timeout and, on Linux, a memory limit. By default
    /// PDFs are parsed in the calling process, where a panic is caught but a stack overflow is not.
    pub worker: Option<Vec<OsString>>,
    /// How a document's warnings name a parameter, for example as a flag. By default, as its field.
    pub format_parameter: Option<fn(Parameter) -> String>,
}

impl ReadOptions {
    /// The names of the formats, for [`input_format`](Self::input_format).
    pub const INPUT_FORMATS: &[&str] = &[
        "text", "markdown", "latex", "notebook", "xml", "html", "rtf", "pdf", "doc", "docx",
        "pptx", "odt", "fodt", "epub", "email", "mbox", "zip", "jsonl", "json", "csv", "tsv",
        "parquet",
    ];
}

/// Validated [`ReadOptions`].
#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub options: ReadOptions,
    pub decoder: Decoder,
    pub input_format: Option<Format>,
    pub fields: FieldNames,
    include_globs: GlobSet,
    exclude_globs: GlobSet,
}

impl Settings {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let text_fields = options.text_field.iter().chain(&options.text_fields);
        Ok(Self {
            options: options.clone(),
            decoder: Decoder {
                encoding: options.encoding.as_deref().map(parse_encoding).transpose()?,
                format_parameter: options.format_parameter.or(Some(Parameter::quote_name)),
            },
            input_format: options.input_format.as_deref().map(parse_format).transpose()?,
            fields: FieldNames::new(options.id_field.as_deref(), text_fields),
            include_globs: compile_globs(&options.globs, Parameter::Globs)?,
            exclude_globs: compile_globs(&options.exclude_globs, Parameter::ExcludeGlobs)?,
        })
    }

    /// UTF-16, if the user named it. Its bytes look binary, and its line ends are two bytes long.
    pub fn utf16(&self) -> Option<&'static Encoding> {
        self.decoder.encoding.filter(|&named| named == UTF_16LE || named == UTF_16BE)
    }

    /// The format of the file `id`, which is inside `depth` archives.
    pub fn select_format(&self, id: &str, depth: usize) -> Format {
        match (Format::of_name(id), self.input_format) {
            (Format::Zip, _) => Format::Zip,
            (format, Some(Format::Zip)) if depth > 0 => format,
            (format, input_format) => input_format.unwrap_or(format),
        }
    }

    pub fn is_included(&self, id: &str) -> bool {
        self.include_globs.is_empty() || self.include_globs.is_match(id)
    }

    pub fn is_excluded(&self, id: &str) -> bool {
        !self.exclude_globs.is_empty() && self.exclude_globs.is_match(id)
    }
}

fn parse_encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let examples = "windows-1252, windows-1251, gbk or utf-16le";
        let message = format!("{label} is unknown; use a label such as {examples}");
        Error::invalid_parameter(Parameter::Encoding, message)
    })
}

fn parse_format(label: &str) -> Result<Format> {
    Format::from_label(label).ok_or_else(|| {
        let names = ReadOptions::INPUT_FORMATS.join(", ");
        let message = format!("{label} is unknown; use one of {names}");
        Error::invalid_parameter(Parameter::InputFormat, message)
    })
}

/// A glob matches an id, or a suffix of it that starts after a `/`.
///
/// An exclusion also matches everything below a subdirectory. So that it drops no file by accident,
/// its `*` stops at a `/`, and it never matches the named input alone.
fn compile_globs(globs: &[String], parameter: Parameter) -> Result<GlobSet> {
    let is_exclusion = parameter == Parameter::ExcludeGlobs;
    let convert_error = |error| Error::invalid_parameter(parameter, format!("is invalid: {error}"));
    let mut builder = GlobSetBuilder::new();
    for glob in globs {
        // Validated alone, so that the message quotes what the user wrote.
        Glob::new(glob).map_err(convert_error)?;
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let patterns = match (is_exclusion, glob.contains('/')) {
            (false, _) => vec![format!("**/{glob}")],
            (true, false) => vec![format!("*/**/{glob}"), format!("*/**/{glob}/**")],
            (true, true) => vec![format!("**/{glob}"), format!("**/{glob}/**")],
        };
        for pattern in patterns {
            let mut glob = GlobBuilder::new(&pattern);
            glob.case_insensitive(true).literal_separator(is_exclusion);
            builder.add(glob.build().map_err(convert_error)?);
        }
    }
    builder.build().map_err(convert_error)
}
