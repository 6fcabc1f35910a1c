//! Records the steps that this thread takes on disk, and makes one of them fail.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// A disk writes this many bytes whole or not at all.
pub const SECTOR: u64 = 512;

pub enum Step {
    /// A temporary file, or a temporary name for one.
    Create,
    Write {
        file: File,
        position: u64,
        bytes: Vec<u8>,
    },
    Truncate {
        file: File,
        length: u64,
    },
    Sync {
        file: File,
    },
    /// The file takes the index's name.
    Name {
        file: File,
    },
    SyncFolder,
}

thread_local! {
    /// The numbers of the steps that fail, and the steps so far.
    static RECORDING: RefCell<Option<(Range<usize>, Vec<Step>)>> = const { RefCell::new(None) };

    /// Whether to do without nameless files, as most systems must.
    pub static NAMED_FILES: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and returns all the steps that it tried. They keep its files open and locked.
pub fn record<T>(failing: Range<usize>, work: impl FnOnce() -> T) -> (T, Vec<Step>) {
    RECORDING.set(Some((failing, Vec::new())));
    let outcome = work();
    (outcome, RECORDING.take().unwrap().1)
}

pub fn before(step: Step) -> io::Result<()> {
    RECORDING.with_borrow_mut(|recording| {
        let Some((failing, steps)) = recording else { return Ok(()) };
        let fails = failing.contains(&steps.len());
        if let (true, Step::Write { file, position, bytes }) = (fails, &step) {
            // A disk that fills up takes what still fits.
            let end = (position + bytes.len() as u64 / 2) / SECTOR * SECTOR;
            file.write_all_at(&bytes[..end.saturating_sub(*position) as usize], *position)?;
        }
        steps.push(step);
        if fails { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    })
}
