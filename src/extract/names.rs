//! From file names to ids.

use std::fmt::Write;
use std::path::Path;

/// A name as it stands in an id. Bytes that are not UTF-8 become `%XX`, which keeps names apart.
pub fn id_part(name: &[u8]) -> String {
    let mut part = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        part.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(part, "%{byte:02X}");
        }
    }
    part
}

/// The id of a path that the user named. For `.` and `..` that is the directory's real name.
pub fn own_name(path: &Path) -> String {
    let name = |path: &Path| path.file_name().map(|name| id_part(name.as_encoded_bytes()));
    name(path).or_else(|| name(&path.canonicalize().ok()?)).unwrap_or_default()
}

/// The id of something inside `parent`, which is empty for the root of the file system.
pub fn child_id(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { [parent, name].join("/") }
}
