//! The parts of a document that is a ZIP file.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::Cursor;

use zip::ZipArchive;

use crate::extract::limits::{MAX_TEXT_FILE_BYTES, ResourceBudget};
use crate::extract::{Cause, ExtractionError, zip_member};

const MAX_EMBEDDING_DEPTH: usize = 4;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each member by its normalized name.
    normalized_indexes: OnceCell<HashMap<String, usize>>,
    budget: ResourceBudget,
    embedding_depth: usize,
}

impl<'a> Package<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, ExtractionError> {
        Self::open_with_budget(bytes, ResourceBudget::for_packed(bytes.len() as u64), 0)
    }

    /// Opens a package that is a part of this one, within the same budget.
    pub fn open_embedded<'b>(&self, bytes: &'b [u8]) -> Result<Package<'b>, ExtractionError> {
        if self.embedding_depth >= MAX_EMBEDDING_DEPTH {
            let reason = format!("embeds documents more than {MAX_EMBEDDING_DEPTH} levels deep");
            return Err(ExtractionError::new(Cause::Oversized, reason));
        }
        Package::open_with_budget(bytes, self.budget.clone(), self.embedding_depth + 1)
    }

    fn open_with_budget(
        bytes: &'a [u8],
        budget: ResourceBudget,
        embedding_depth: usize,
    ) -> Result<Self, ExtractionError> {
        let archive = ZipArchive::new(Cursor::new(bytes))?;
        Ok(Self { archive, normalized_indexes: OnceCell::new(), budget, embedding_depth })
    }

    /// Part names are case-insensitive and may be percent-encoded, and some writers separate them
    /// with backslashes.
    fn find_index(&self, name: &str) -> Option<usize> {
        let normalize_name =
            |name: &str| name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase();
        let index_names = || {
            let names = self.archive.file_names_raw().map(String::from_utf8_lossy);
            names.map(|name| normalize_name(&percent_decoded(&name))).zip(0..).collect()
        };
        self.archive.index_for_name_raw(name.as_bytes()).or_else(|| {
            self.normalized_indexes.get_or_init(index_names).get(&normalize_name(name)).copied()
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.find_index(name).is_some()
    }

    pub fn has_pictures(&self) -> bool {
        self.archive.file_names().flatten().any(|name| {
            let name = name.to_ascii_lowercase();
            let is_picture = [".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".emf"]
                .iter()
                .any(|extension| name.ends_with(extension));
            is_picture && !name.contains("thumbnail")
        })
    }

    pub fn optional(&mut self, name: &str) -> Result<Option<Vec<u8>>, ExtractionError> {
        let Some(index) = self.find_index(name) else { return Ok(None) };
        // Charged first, so that repeated references to a corrupt part also exhaust the budget.
        self.budget.spend(self.archive.by_index_data(index)?.size())?;
        zip_member::read(&mut self.archive, index, MAX_TEXT_FILE_BYTES).map(Some)
    }

    pub fn required(&mut self, name: &str) -> Result<Vec<u8>, ExtractionError> {
        self.optional(name)?
            .ok_or_else(|| ExtractionError::damaged(format!("its part {name:?} is missing")))
    }
}

/// The name of the part that a link in the part `from` leads to.
pub fn resolve(from: &str, link: &str) -> String {
    let link = percent_decoded(link.split('#').next().unwrap_or(link));
    let mut path: Vec<&str> = from.split('/').filter(|_| !link.starts_with('/')).collect();
    path.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}

fn percent_decoded(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escaped = piece.split_at_checked(2);
        let (byte, rest) = escaped
            .and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest)))
            .unwrap_or((b'%', piece));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Converts the failure of a part that a document can be read without to a warning. An exceeded
/// limit remains an error.
pub fn format_part_warning(part: &str, error: ExtractionError) -> Result<String, ExtractionError> {
    match error.cause {
        Cause::Oversized => Err(error),
        _ => Ok(format!("its part {part:?} was not read: {}", error.reason)),
    }
}
