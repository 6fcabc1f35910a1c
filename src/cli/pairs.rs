//! The list of pairs that `compare --pairs` reads.

use std::path::{Path, PathBuf};

use plagindex::{Document, Error, MetadataRules, ReadOptions, Result};

/// A tab separates names that have spaces in them.
pub fn read_pairs(
    list: &Path,
    suspicious: &Path,
    sources: &Path,
    reading: &ReadOptions,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let (input_format, metadata) = (Some("text".into()), MetadataRules::default());
    let options = ReadOptions { input_format, metadata, ..reading.clone() };
    let text = Document::read(list, &options)?.text.replace("\r\n", "\n");
    let lines =
        text.split(['\n', '\r']).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let pair = |(line, number): (&str, u32)| {
        let separator = if line.contains('\t') { '\t' } else { ' ' };
        match line
            .split(separator)
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .collect::<Vec<_>>()[..]
        {
            [document, source] => Ok((suspicious.join(document), sources.join(source))),
            _ => Err(Error::InvalidOption(format!(
                "{}: line {number}: expected two file names, with a space or a tab between",
                list.display()
            ))),
        }
    };
    lines.map(pair).collect()
}
