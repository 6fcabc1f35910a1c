//! The permissions of output files and directories.
//!
//! A descriptor keeps the access that it was opened with, so an output is never created with wider
//! permissions and restricted later. Its final permissions, which depend on the umask, the default
//! ACL and the group of new files, are measured on an empty probe in the same directory.

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::Builder;

use super::ReadAccess;

pub(super) const TEMPORARY_PREFIX: &str = ".plagindex-";

/// The users who can read all of `paths`. A pipe or device says nothing about its content.
pub(super) fn get_common_access(paths: &[PathBuf]) -> ReadAccess {
    (paths.iter().filter_map(|path| fs::metadata(path).ok()))
        .filter(|metadata| metadata.is_file() || metadata.is_dir())
        .map(|metadata| ReadAccess::from_metadata(&metadata))
        .fold(ReadAccess::Everyone, ReadAccess::intersect)
}

/// The permissions for a new file in `directory`, restricted to `access`: those of the file at
/// `replaced_path` if there is one, or else the defaults.
pub(super) fn probe_file_permissions(
    directory: &Path,
    replaced_path: Option<&Path>,
    access: ReadAccess,
) -> io::Result<Permissions> {
    let probe = Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(directory, |probe_path| File::create_new(probe_path))?;
    if let Some(path) = replaced_path
        && let Ok(existing) = fs::metadata(path)
    {
        probe.as_file().set_permissions(existing.permissions())?;
        // The same mode grants more if the new file has another group or another ACL.
        ReadAccess::from_metadata(&existing).restrict_file(probe.as_file())?;
        if read_acl(path) != read_acl(probe.path()) {
            ReadAccess::Owner.restrict_file(probe.as_file())?;
        }
    }
    access.restrict_file(probe.as_file())?;
    Ok(probe.as_file().metadata()?.permissions())
}

#[cfg(target_os = "linux")]
fn read_acl(path: &Path) -> Option<Vec<u8>> {
    const MAX_XATTR_BYTES: usize = 64 << 10;
    let mut acl = vec![0; MAX_XATTR_BYTES];
    let length = rustix::fs::getxattr(path, "system.posix_acl_access", &mut acl[..]).ok()?;
    acl.truncate(length);
    Some(acl)
}

#[cfg(not(target_os = "linux"))]
fn read_acl(_path: &Path) -> Option<Vec<u8>> {
    None
}

/// Skips a redundant `chmod`, which file systems without permissions reject.
pub(super) fn update_permissions(file: &File, permissions: Permissions) -> io::Result<()> {
    if file.metadata()?.permissions() == permissions {
        return Ok(());
    }
    file.set_permissions(permissions)
}

/// Creates a file that only its owner can access.
pub(super) fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Creates a directory that only its owner can access. Missing ancestors get the defaults.
pub(super) fn create_private_directory(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Gives a directory from [`create_private_directory`] the defaults, restricted to `access`.
pub(super) fn publish_directory(path: &Path, access: ReadAccess) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    let probe = Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(path)?;
    let probe_handle = File::open(probe.path())?;
    access.restrict_file(&probe_handle)?;
    update_permissions(&File::open(path)?, probe_handle.metadata()?.permissions())
}
