//! Kernel values as CSV or JSON, one a line, with six decimals.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::escape::format_csv_cell;
use super::file::OutputFile;
use super::{KernelValue, json};
use crate::error::Result;

const CSV_HEADER: &str = "document,source,value\n";

/// The forms that kernel values can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatrixFormat {
    /// The columns `document,source,value`.
    #[default]
    Csv,
    /// An object with those three fields on each line.
    Json,
}

impl MatrixFormat {
    /// A file for this format, which replaces only an earlier one that is not among `inputs`, and
    /// is no more readable than they are.
    pub fn create(self, path: &Path, inputs: &[PathBuf]) -> Result<OutputFile> {
        OutputFile::create(path, inputs, |head| match self {
            Self::Csv => head.starts_with(CSV_HEADER),
            Self::Json => serde_json::from_str(head.lines().next().unwrap_or_default()).is_ok_and(
                |row: serde_json::Map<_, _>| {
                    row.len() == 3
                        && ["document", "source", "value"].iter().all(|&key| row.contains_key(key))
                },
            ),
        })
    }

    /// Writes what comes before the first value.
    pub fn write_header(self, out: &mut impl Write) -> std::io::Result<()> {
        if self == Self::Csv { out.write_all(CSV_HEADER.as_bytes()) } else { Ok(()) }
    }

    /// Writes one value's line.
    pub fn write(self, out: &mut impl Write, cell: KernelValue) -> std::io::Result<()> {
        let KernelValue { document, source, value } = cell;
        if self == Self::Csv {
            return writeln!(
                out,
                "{},{},{value:.6}",
                format_csv_cell(document),
                format_csv_cell(source)
            );
        }
        out.write_all(b"{\"document\":")?;
        json::write_value(out, &document)?;
        out.write_all(b",\"source\":")?;
        json::write_value(out, &source)?;
        writeln!(out, ",\"value\":{value:.6}}}")
    }
}
