//! Every change that an index makes on disk, so that their order can be read and tested.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

#[cfg(all(test, unix))]
use super::tests::faults::{self, Step};
use crate::extract::ReadAccess;

const STAGED_PREFIX: &str = ".plagindex-";
const STAGED_SUFFIX: &str = ".staged";

/// Lets a test record the step that follows, or make it fail.
macro_rules! step {
    ($step:expr) => {
        #[cfg(all(test, unix))]
        faults::before($step)?;
    };
}

pub fn write_at(mut file: &File, position: u64, bytes: &[u8]) -> io::Result<()> {
    step!(Step::Write { file: file.try_clone()?, position, bytes: bytes.to_vec() });
    file.seek(SeekFrom::Start(position))?;
    file.write_all(bytes)
}

pub fn truncate(file: &File, length: u64) -> io::Result<()> {
    step!(Step::Truncate { file: file.try_clone()?, length });
    file.set_len(length)
}

pub fn sync(file: &File) -> io::Result<()> {
    step!(Step::Sync { file: file.try_clone()? });
    file.sync_all()
}

/// A file that has no name, and is gone once it is closed.
pub fn scratch(folder: &Path) -> io::Result<File> {
    step!(Step::Create);
    tempfile::tempfile_in(folder)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new file beside its destination, which vanishes unless it is published.
///
/// It is locked, which tells it from one that a killed writer left, and keeps the next writer out
/// until its name is on disk.
pub struct Staged {
    pub file: File,
    /// A file without a name leaves nothing behind even when its process is killed.
    name: Option<TempPath>,
    default_permissions: fs::Permissions,
}

impl Staged {
    /// The file is for its owner alone, until it is given other permissions.
    pub fn new(folder: &Path) -> io::Result<Self> {
        step!(Step::Create);
        remove_abandoned(folder);
        // An empty file shows what the umask and the directory's access list give a new file.
        let default_permissions = Self::create(folder, 0o666)?.0.metadata()?.permissions();
        let (file, name) = Self::create(folder, 0o600)?;
        // A file system without locks can still take a new index.
        file.try_lock().ok();
        Ok(Self { file, name, default_permissions })
    }

    /// Gives the file the default permissions of a new file, as far as `access` allows.
    pub fn grant_access(&self, access: ReadAccess) -> io::Result<()> {
        access.set_permissions(&self.file, self.default_permissions.clone())
    }

    fn create(folder: &Path, mode: u32) -> io::Result<(File, Option<TempPath>)> {
        Ok(match nameless::create(folder, mode) {
            Some(file) => (file, None),
            None => {
                let mut options = File::options();
                options.read(true).write(true).create_new(true);
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
                let (file, name) =
                    staged_names().make_in(folder, |name| options.open(name))?.into_parts();
                (file, Some(name))
            }
        })
    }

    /// Gives the synced file a name that is free, in one step.
    pub fn publish_new(&mut self, destination: &Path) -> io::Result<()> {
        step!(Step::Name { file: self.file.try_clone()? });
        match self.name.take() {
            None => nameless::link(&self.file, destination)?,
            Some(name) => name.persist_noclobber(destination).map_err(|refusal| {
                self.name = Some(refusal.path);
                refusal.error
            })?,
        }
        sync_folder(folder_of(destination))
    }

    /// Puts the synced file in the place of another, in one step.
    pub fn publish_over(&mut self, destination: &Path) -> io::Result<()> {
        let folder = folder_of(destination);
        let mut name = match self.name.take() {
            Some(name) => name,
            None => {
                step!(Step::Create);
                let link = |name: &Path| nameless::link(&self.file, name);
                staged_names().make_in(folder, link)?.into_temp_path()
            }
        };
        step!(Step::Name { file: self.file.try_clone()? });
        // Unlike `TempPath::persist`, this can replace a file that is open on Windows.
        fs::rename(&name, destination)?;
        name.disable_cleanup(true);
        sync_folder(folder)
    }
}

fn staged_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(STAGED_PREFIX).suffix(STAGED_SUFFIX);
    builder
}

/// What killed writers left may hold text that has since been removed from the index.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staged =
            |name: &str| name.starts_with(STAGED_PREFIX) && name.ends_with(STAGED_SUFFIX);
        // An empty one may be so new that it is not locked yet.
        if entry.file_name().to_str().is_some_and(is_staged)
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock_shared().is_ok())
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    step!(Step::SyncFolder);
    // Windows, some network file systems and folders that cannot be listed offer no such sync.
    let is_not_offered = |kind| {
        matches!(
            kind,
            ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported
        )
    };
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if is_not_offered(error.kind()) => Ok(()),
        outcome => outcome,
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, OFlags};

    pub fn create(folder: &Path, mode: u32) -> Option<File> {
        #[cfg(test)]
        (!super::faults::NAMED_FILES.get()).then_some(())?;
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, mode.into()).ok()?;
        Some(File::from(file)).filter(|file| handle(file).exists())
    }

    pub fn link(file: &File, name: &Path) -> std::io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::path::Path;

    pub fn create(_: &Path, _: u32) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}
