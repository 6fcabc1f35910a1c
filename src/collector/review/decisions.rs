//! The decision file that an HTML report saves.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Error, Parameter, Result};

const FORMAT_VERSION: u32 = 1;

/// The bytes of a hash that make up a source key.
const SOURCE_KEY_BYTES: usize = 8;

/// A reviewer's decisions about one document, as an HTML report saves them.
///
/// ```json
/// {
///   "plagindex_decisions": 1,
///   "document": "essay.txt",
///   "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
///   "decisions": [
///     {"source": "drafts/essay.txt", "note": "The author's draft"},
///     {"offset": 211, "length": 257}
///   ]
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DecisionFile {
    /// The version of the file format, which is 1.
    #[serde(rename = "plagindex_decisions")]
    pub version: u32,
    /// The document's id.
    pub document: String,
    /// The [`hash_text`] of the document's text.
    pub sha256: String,
    /// What is dismissed.
    pub decisions: Vec<Decision>,
}

/// Dismisses a source, a range of the document for all sources, or one source's match in a range.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// A misspelt field would widen the decision.
#[serde(deny_unknown_fields)]
pub struct Decision {
    /// The source's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Identifies the source if there is no `source`, as in an anonymous report. It is a hash of
    /// the document and of the source's id, metadata and text, so guessing ids does not reveal it,
    /// and it no longer applies once the source changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_key: Option<String>,
    /// Where the range starts in the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The length of the range, which covers the words that start in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// The reviewer's reason. In an anonymous report, aliases replace the ids and file names of
    /// sources in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The SHA-256 of `text` as UTF-8, in lowercase hexadecimal.
pub fn hash_text(text: &str) -> String {
    base16ct::lower::encode_string(&Sha256::digest(text))
}

/// A hash of the id alone could be inverted with a list of names. `source_digest` also covers the
/// source's whole text, and `document_sha256` makes the keys of two documents' reports unrelated.
pub fn compute_source_key(document_sha256: &str, source_digest: u64) -> String {
    let hash = Sha256::new_with_prefix(document_sha256).chain_update(source_digest.to_le_bytes());
    base16ct::lower::encode_string(&hash.finalize()[..SOURCE_KEY_BYTES])
}

impl Decision {
    pub(crate) fn has_source(&self) -> bool {
        self.source.is_some() || self.source_key.is_some()
    }

    pub(crate) fn get_range(&self) -> Option<Range<usize>> {
        let start = self.offset? as usize;
        Some(start..start.saturating_add(self.length? as usize))
    }
}

impl DecisionFile {
    /// Reads the file at `path`, or each `.json` file in the directory at `path`.
    pub fn read_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        Self::list_files(path.as_ref())?.iter().map(|path| Self::read_file(path)).collect()
    }

    /// The files that [`read_all`](Self::read_all) reads.
    pub fn list_files(path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut paths = Vec::new();
        for entry in fs::read_dir(path).map_err(Error::io(path))? {
            let entry = entry.map_err(Error::io(path))?;
            let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
            // macOS leaves `._NAME.json` files on other file systems.
            if name.ends_with(".json") && !name.starts_with("._") {
                paths.push(entry.path());
            }
        }
        paths.sort();
        Ok(paths)
    }

    fn read_file(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(Error::io(path))?;
        // A byte order mark selects UTF-16.
        let file = match encoding_rs::UTF_8.decode(&bytes) {
            (_, _, true) => Err("it is not UTF-8 or UTF-16 text".to_owned()),
            (json, ..) => serde_json::from_str::<Self>(&json).map_err(|error| error.to_string()),
        };
        file.and_then(|file| file.check_fields().map(|()| file))
            .map_err(|problem| create_error(&path.to_string_lossy(), &problem))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let name = || format!("for \"{}\"", self.document);
        self.check_fields().map_err(|problem| create_error(&name(), &problem))
    }

    fn check_fields(&self) -> Result<(), String> {
        if self.version != FORMAT_VERSION {
            return Err(format!("its version is {}, expected {FORMAT_VERSION}", self.version));
        }
        let mut hash = [0; 32];
        if !base16ct::lower::decode(&self.sha256, &mut hash).is_ok_and(|it| it.len() == 32) {
            return Err("`sha256` must be 64 lowercase hexadecimal digits".into());
        }
        let is_valid = |decision: &Decision| match (decision.offset, decision.length) {
            (Some(_), Some(1..)) => true,
            (None, None) => decision.has_source(),
            _ => false,
        };
        match self.decisions.iter().position(|decision| !is_valid(decision)) {
            Some(index) => Err(format!(
                "decision {} needs a `source`, or an `offset` and a positive `length`",
                index + 1
            )),
            None => Ok(()),
        }
    }
}

fn create_error(name: &str, problem: &str) -> Error {
    let problem = format!("{name}: not a valid decision file: {problem}");
    Error::invalid_parameter(Parameter::Decisions, problem)
}
