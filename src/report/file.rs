//! Writes one file atomically, and never over an input or a file of another format.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::ReadAccess;
use super::permissions::{
    TEMPORARY_PREFIX, create_private_file, get_common_access, probe_file_permissions,
    update_permissions,
};
use crate::error::{Error, Result};
use crate::index::Index;

/// How much of an existing file is read to detect its format.
const HEADER_BYTES: u64 = 32 * 1024;

/// The canonical paths of the files and directories that a run reads.
pub(super) struct InputPaths(HashSet<PathBuf>);

impl InputPaths {
    pub fn new(inputs: &[PathBuf]) -> Self {
        Self(inputs.iter().filter_map(|input| input.canonicalize().ok()).collect())
    }

    pub fn reject_input(&self, path: &Path) -> Result<()> {
        match path.canonicalize() {
            Ok(canonical_path) if self.0.contains(&canonical_path) => {
                Err(Error::would_overwrite(path, "it is an input of this run"))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the existing file is an earlier output, or is empty and not among the inputs.
    fn check_replaceable(&self, path: &Path, is_output: impl Fn(&str) -> bool) -> Result<()> {
        self.reject_input(path)?;
        let header = read_prefix(path, HEADER_BYTES)?;
        let is_in_input = |path: PathBuf| path.ancestors().any(|parent| self.0.contains(parent));
        if is_output(&String::from_utf8_lossy(&header)) {
            Ok(())
        } else if path.canonicalize().is_ok_and(is_in_input) {
            Err(Error::would_overwrite(path, "it is in an input directory of this run"))
        } else if header.is_empty() {
            Ok(())
        } else {
            Err(Error::would_overwrite(path, "it is not an earlier output of this format"))
        }
    }
}

pub(super) fn is_directory_path(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub(super) fn read_prefix(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let mut prefix = Vec::with_capacity(max_bytes as usize);
    let result = File::open(path).and_then(|file| file.take(max_bytes).read_to_end(&mut prefix));
    result.map_err(Error::io(path))?;
    Ok(prefix)
}

/// A buffered output file that only its owner can read until [`commit`](Self::commit) renames it.
/// Dropping it earlier leaves the destination unchanged. Devices and pipes are written to directly.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    file: BufWriter<File>,
    /// The temporary path and the destination. `None` for a device or pipe.
    pending_rename: Option<(TempPath, PathBuf)>,
    access: ReadAccess,
}

impl OutputFile {
    /// Fails with [`Error::WouldOverwrite`] if `path` resolves to one of `inputs`, or to a file
    /// whose first 32 KiB `is_output` rejects. The file is no more readable than `inputs`.
    pub(super) fn create(
        path: &Path,
        inputs: &[PathBuf],
        is_output: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        if is_directory_path(path) {
            let reason = "it is a directory, and this output is one file";
            return Err(Error::would_overwrite(path, reason));
        }
        let mut file = match fs::metadata(path) {
            Ok(existing) => Self::replace(path, &existing, &InputPaths::new(inputs), is_output),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::create_temporary(path),
            Err(error) => Err(Error::io(path)(error)),
        }?;
        file.restrict_access(get_common_access(inputs));
        Ok(file)
    }

    pub(super) fn replace(
        path: &Path,
        existing: &Metadata,
        inputs: &InputPaths,
        is_output: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        if is_stream(path, existing) {
            if existing.is_file() {
                inputs.reject_input(path)?;
            }
            let file = File::options().append(true).open(path).map_err(Error::io(path))?;
            return Ok(Self::new(path, file, None));
        }
        if !existing.is_file() {
            return Err(Error::would_overwrite(path, "it is not a regular file"));
        }
        inputs.check_replaceable(path, is_output)?;
        Self::create_temporary(path)
    }

    fn create_temporary(path: &Path) -> Result<Self> {
        // A symbolic link stays a link. The caller's `metadata` call has ruled out a cycle.
        let mut destination = std::path::absolute(path).map_err(Error::io(path))?;
        while let Ok(link_target) = fs::read_link(&destination) {
            destination.pop();
            destination.push(link_target);
        }
        let (file, temporary_path) = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(destination.parent().unwrap_or(&destination), create_private_file)
            .map_err(Error::io(path))?
            .into_parts();
        Ok(Self::new(path, file, Some((temporary_path, destination))))
    }

    fn new(path: &Path, file: File, pending_rename: Option<(TempPath, PathBuf)>) -> Self {
        let file = BufWriter::with_capacity(64 * 1024, file);
        Self { path: path.to_owned(), file, pending_rename, access: ReadAccess::Everyone }
    }

    /// Limits the readers of the committed file to `access`, in addition to earlier limits.
    pub fn restrict_access(&mut self, access: ReadAccess) {
        self.access = self.access.intersect(access);
    }

    /// Limits the readers of the committed file to those of `index` and its documents.
    pub fn inherit_index_access(&mut self, index: &Index) {
        self.restrict_access(index.get_access());
    }

    /// Flushes the file, sets its permissions and renames it to its destination.
    pub fn commit(mut self) -> Result<()> {
        let to_error = Error::io(&self.path);
        self.file.flush().map_err(&to_error)?;
        let Some((temporary_path, destination)) = self.pending_rename else { return Ok(()) };
        let directory = destination.parent().unwrap_or(&destination);
        probe_file_permissions(directory, Some(&destination), self.access)
            .and_then(|permissions| update_permissions(self.file.get_ref(), permissions))
            .map_err(&to_error)?;
        drop(self.file);
        temporary_path.persist(destination).map_err(|failure| to_error(failure.error))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Whether `path` names a terminal, a pipe or a descriptor that the shell has opened.
#[cfg(unix)]
fn is_stream(path: &Path, existing: &Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    existing.file_type().is_char_device()
        || existing.file_type().is_fifo()
        || descriptors.iter().any(|prefix| path.starts_with(prefix))
}

#[cfg(not(unix))]
fn is_stream(_path: &Path, existing: &Metadata) -> bool {
    !existing.is_file()
}
