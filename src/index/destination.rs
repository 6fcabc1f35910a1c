//! Writing a whole index file, and what it may replace.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::disk::{self, Staged, folder_of};
use super::file::IndexFile;
use super::lock::{Access, lock};
use super::output::Output;
use super::permissions;
use crate::analysis::Grams;
use crate::error::{Error, INDEX_EXISTS, Result};
use crate::extract::ReadAccess;
use crate::format::header::{BadHeader, HEADER_BYTES, Header};
use crate::format::manifest::SegmentRecord;
use crate::work::Progress;

/// A path that a whole new index file may be written to.
pub struct Destination<'a> {
    path: &'a Path,
    force: bool,
    progress: &'a Progress,
    /// The locked file that is there now.
    replaced: Option<File>,
}

impl<'a> Destination<'a> {
    /// Refuses to replace an index without `force`, and any other file at all.
    pub fn claim(path: &'a Path, force: bool, progress: &'a Progress) -> Result<Self> {
        let refuse = |reason: &str| Err(Error::would_overwrite(path, reason));
        let file = match lock(path, Access::Replace, progress) {
            Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                if path.is_symlink() {
                    return refuse("it is a link that leads nowhere");
                }
                return Ok(Self { path, force, progress, replaced: None });
            }
            Err(Error::NotAnIndex { .. }) => return refuse("it is not a regular file"),
            locked => locked?,
        };
        let mut start = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut start).map_err(Error::io(path))?;
        match Header::decode(&start) {
            Err(BadHeader::NotAnIndex) if !start.is_empty() => {
                refuse("it is not a plagindex index")
            }
            _ if !force => refuse(INDEX_EXISTS),
            _ => Ok(Self::replacing(path, file, progress)),
        }
    }

    pub fn replacing(path: &'a Path, locked: File, progress: &'a Progress) -> Self {
        Self { path, force: true, progress, replaced: Some(locked) }
    }

    /// Writes a file with the one segment that `fill` writes, and puts it in place.
    /// `old` is unmapped first, since Windows cannot replace a mapped file.
    pub fn write<Old>(
        self,
        grams: Grams,
        old: Old,
        fill: impl FnOnce(&Old, &mut Output) -> Result<SegmentRecord>,
    ) -> Result<()> {
        let (failed, target) = (Error::io(self.path), self.target()?);
        let folder = folder_of(&target);
        let mut staged = Staged::new(folder).map_err(&failed)?;
        let mut output = Output::new_file(&staged.file, self.path, folder, true);
        let segment = fill(&old, &mut output)?;
        let access = output.access;
        output.commit(grams, &[segment])?;
        drop(old);
        self.progress.check()?;
        match self.publish(&mut staged, access) {
            // Another writer was quicker. This one goes on as if it had started after it.
            Err(Error::Io { source, .. }) if source.kind() == ErrorKind::AlreadyExists => {
                Self::claim(self.path, self.force, self.progress)?.publish(&mut staged, access)
            }
            outcome => outcome,
        }
    }

    fn publish(&self, staged: &mut Staged, access: ReadAccess) -> Result<()> {
        let target = self.target()?;
        match &self.replaced {
            None => staged.grant_access(access).and_then(|()| staged.publish_new(&target)),
            Some(replaced) => permissions::copy(replaced, &staged.file, access)
                .and_then(|()| staged.publish_over(&target)),
        }
        .map_err(Error::io(self.path))
    }

    /// A link keeps leading to the index.
    fn target(&self) -> Result<PathBuf> {
        if self.replaced.is_none() {
            return Ok(self.path.to_owned());
        }
        self.path.canonicalize().map_err(Error::io(self.path))
    }
}

/// An index file in `folder` that has no name, and is gone once it is closed.
pub fn write_temporary(
    folder: &Path,
    name: &Path,
    grams: Grams,
    fill: impl FnOnce(&mut Output) -> Result<SegmentRecord>,
) -> Result<IndexFile> {
    let file = disk::scratch(folder).map_err(Error::io(name))?;
    let mut output = Output::new_file(&file, name, folder, false);
    let segment = fill(&mut output)?;
    let access = output.access;
    output.commit(grams, &[segment])?;
    Ok(IndexFile { access, ..IndexFile::map(&file, name)? })
}
