//! The flags that select and read documents.

use std::path::PathBuf;

use clap::Args;
use plagindex::{MetadataRules, MetadataTable, ReadOptions, Result};

use crate::outcome::Outcome;
use crate::parameter::format_flag;

const INPUT_FORMAT_HELP: &str =
    "The format of the files, regardless of their names; text reads markup and records unparsed";

#[derive(Args)]
#[command(next_help_heading = "Reading documents")]
pub struct InputArgs {
    /// The encoding of text files that are not UTF-8, such as windows-1252
    ///
    /// The labels are those of web browsers: latin2, gbk, shift_jis, utf-16le and so on. Files that
    /// are valid UTF-8 or have a byte order mark are unaffected. HTML, XML, LaTeX and RTF can
    /// declare their own encoding.
    ///
    /// Undecodable bytes become U+FFFD, with a warning, if they are Windows-1252 punctuation, or at
    /// most about one in 500 bytes and 16 in any 1,000. With more, or for UTF-16 without a byte
    /// order mark, the document is "garbled".
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    #[arg(long, value_name = "NAME", help = INPUT_FORMAT_HELP, long_help = describe_input_format())]
    input_format: Option<String>,
    /// In directories and archives, read only the files that match, such as '*.pdf' (repeatable)
    ///
    /// The pattern ignores letter case, and matches an id or any suffix of it after a /. An archive
    /// that matches is read whole, and any other is searched for matching members. A file argument
    /// is always read.
    #[arg(long, value_name = "GLOB")]
    glob: Vec<String>,
    /// In directories and archives, skip the files and subdirectories that match (repeatable)
    ///
    /// It takes precedence over --glob, and also applies to e-mail attachments. The wildcard **
    /// matches /, and * does not.
    #[arg(long, value_name = "GLOB")]
    exclude_glob: Vec<String>,
    /// Follow symbolic links to directories, and to files outside the given directory
    ///
    /// Cycles are skipped. A directory is read through at most one link, and further links to it
    /// are listed as not read. Links in archives are never followed.
    #[arg(long)]
    follow_links: bool,
    /// The field of a JSON, CSV or Parquet record that holds the id [default: id]
    ///
    /// Without this flag, a record that has no id is numbered. With this flag or --text-field,
    /// standard input is read as JSON.
    #[arg(long, value_name = "FIELD")]
    id_field: Option<String>,
    /// The field of a record that holds the text (repeatable) [default: text]
    ///
    /// Several fields are joined with blank lines. A null field is skipped, and a missing one
    /// produces a warning.
    #[arg(long, value_name = "FIELD")]
    text_field: Vec<String>,
    /// Read fields such as author and date from a table with an id column (repeatable)
    ///
    /// The table is CSV, TSV, JSON Lines, a JSON array or Parquet. An empty cell sets no field. The
    /// table is not indexed if it is in an input directory, and outputs are no more readable than
    /// it.
    ///
    /// A row's id is the document's id, its path within the input directory or archive, or a longer
    /// suffix of its path. The longest match applies. A row that matches no document or several
    /// produces a warning, and two values for one field of one id are an error.
    #[arg(long, value_name = "FILE")]
    metadata: Vec<PathBuf>,
    /// Take fields from the named groups that match the id, such as '/(?<author>[^/]+)/'
    /// (repeatable)
    ///
    /// The syntax is that of Rust's regex crate. A pattern that matches no id produces a warning.
    #[arg(long, value_name = "REGEX")]
    metadata_pattern: Vec<String>,
}

fn describe_input_format() -> String {
    format!(
        "{INPUT_FORMAT_HELP}\n\n\
         ZIP archives are still opened, and PDF and Office files are still detected by content. \
         The flag does not apply to attachments or to --pairs, and applies to --template only if \
         it is text.\n\n\
         [formats: {}]",
        ReadOptions::INPUT_FORMATS.join(", ")
    )
}

impl InputArgs {
    /// `skip` are the run's own files, which an input directory can contain. `outcome` will report
    /// the metadata that matched no document.
    pub fn options(
        self,
        skip: impl IntoIterator<Item = PathBuf>,
        outcome: &mut Outcome,
    ) -> Result<ReadOptions> {
        let mut table = MetadataTable::default();
        for path in &self.metadata {
            table.read_file(path, self.encoding.as_deref())?;
        }
        outcome.metadata = MetadataRules::new(table, &self.metadata_pattern)?;
        Ok(ReadOptions {
            encoding: self.encoding,
            input_format: self.input_format,
            globs: self.glob,
            exclude_globs: self.exclude_glob,
            follow_links: self.follow_links,
            id_field: self.id_field,
            text_field: None,
            text_fields: self.text_field,
            metadata: outcome.metadata.clone(),
            skip: skip.into_iter().collect(),
            worker: std::env::current_exe()
                .ok()
                .map(|executable| vec![executable.into(), "extract-worker".into()]),
            format_parameter: Some(format_flag),
        })
    }
}
