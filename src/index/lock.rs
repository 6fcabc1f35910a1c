//! One writer at a time.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use same_file::Handle;

use crate::error::{Error, Result};
use crate::work::Progress;

const RETRY: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Write,
    /// Renaming over a file takes no right to write to it.
    Replace,
}

/// The file at `path`, locked against other writers until it is closed. Readers take no lock.
pub fn lock(path: &Path, access: Access, progress: &Progress) -> Result<File> {
    let failed = Error::io(path);
    loop {
        if !path.metadata().map_err(&failed)?.is_file() {
            return Err(Error::NotAnIndex { path: path.to_owned() });
        }
        // NFS locks only what is open for writing, so that is always tried first.
        let file = match File::options().read(true).write(true).open(path) {
            Err(_) if access == Access::Replace => File::open(path),
            opened => opened,
        };
        let file = file.map_err(&failed)?;
        match file.try_lock() {
            // The writer before may have renamed a new file into place since this one was opened.
            Ok(())
                if file.try_clone().and_then(Handle::from_file).map_err(&failed)?
                    != Handle::from_path(path).map_err(&failed)? => {}
            Ok(()) => {
                progress.set_waiting(false);
                return Ok(file);
            }
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Err(TryLockError::WouldBlock) => {
                progress.set_waiting(true);
                progress.check()?;
                std::thread::sleep(RETRY);
            }
        }
    }
}
