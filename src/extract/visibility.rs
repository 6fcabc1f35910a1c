//! Which files in a directory or archive are read, reported as not read, or silently ignored.

use super::error::ExtractionError;
use super::format::Format;
use crate::error::Cause;

/// Directories that only version control, editors and operating systems write to.
const TOOL_DIRECTORIES: [&str; 24] = [
    "__MACOSX",
    ".AppleDouble",
    ".bzr",
    ".cache",
    ".DocumentRevisions-V100",
    ".dropbox.cache",
    ".fseventsd",
    ".git",
    ".github",
    ".hg",
    ".idea",
    ".ipynb_checkpoints",
    ".jj",
    ".mypy_cache",
    ".obsidian",
    ".pytest_cache",
    ".Rproj.user",
    ".ruff_cache",
    ".Spotlight-V100",
    ".svn",
    ".TemporaryItems",
    ".Trashes",
    ".venv",
    ".vscode",
];
const DESKTOP_FILES: [&str; 3] = ["Thumbs.db", "desktop.ini", "Icon\r"];
/// The lock files of Microsoft Office have about 165 bytes.
const MAX_LOCK_FILE_BYTES: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Visible,
    /// It can be a submission, so it is reported. It can also be private, so it is not read.
    Hidden,
    /// It cannot be a submission.
    Ignored,
}

pub fn is_tool_directory(name: &str) -> bool {
    TOOL_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// `relative_path` starts below the directory or archive, and has `/` as its separator.
pub fn classify_file(relative_path: &str, size: u64) -> Visibility {
    let (parent, name) = relative_path.rsplit_once('/').unwrap_or(("", relative_path));
    // AppleDouble files and Emacs locks keep the extension of the document that they belong to.
    let is_sidecar = name.starts_with("._")
        || name.starts_with(".#")
        || name.starts_with("~$") && size <= MAX_LOCK_FILE_BYTES;
    let is_configuration = name.starts_with('.')
        && matches!(Format::of_name(name), Format::Unknown | Format::Foreign | Format::Json);
    if is_sidecar
        || is_configuration
        || DESKTOP_FILES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || parent.split('/').any(is_tool_directory)
    {
        Visibility::Ignored
    } else if relative_path.split('/').any(|component| component.starts_with('.')) {
        Visibility::Hidden
    } else {
        Visibility::Visible
    }
}

pub fn create_hidden_error() -> ExtractionError {
    let reason = "a hidden file is read only if it, or its hidden directory, is given as an input";
    ExtractionError::new(Cause::Unsupported, reason)
}
