//! What a temporary index remembers of its inputs, which no index file stores.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::error::Unreadable;

#[derive(Default)]
pub struct InputRecord {
    /// The origin of each document, by id. Empty unless the inputs were paths.
    pub origins: HashMap<String, String>,
    pub unreadable: Vec<Unreadable>,
}

/// Whether two origins name the same file, archive member or record, however they are spelled.
pub fn is_same_origin(a: &str, b: &str) -> bool {
    a == b || resolve_origin(a).is_some_and(|resolved| Some(resolved) == resolve_origin(b))
}

/// The canonical path of the file that `origin` starts with, and the location within that file.
fn resolve_origin(origin: &str) -> Option<(PathBuf, &str)> {
    let cuts = origin.rmatch_indices(['/', ',']).map(|(position, _)| position);
    let mut parts = std::iter::once(origin.len()).chain(cuts).map(|cut| origin.split_at(cut));
    let (file, location) = parts.find(|(file, _)| Path::new(file).is_file())?;
    // A link to a source is a copy of it, so only the directory is resolved.
    let file = std::path::absolute(file).ok()?;
    Some((file.parent()?.canonicalize().ok()?.join(file.file_name()?), location))
}
