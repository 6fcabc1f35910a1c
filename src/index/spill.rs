//! Bytes that grow with the collection, kept out of the heap.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use super::disk;
use crate::error::{Error, Result};

const BUFFER_BYTES: usize = 256 << 10;

/// An append-only buffer whose older part lies in a nameless file.
pub struct Spill<'a> {
    folder: Cow<'a, Path>,
    /// The index that it serves, which errors name.
    index: Cow<'a, Path>,
    file: Option<File>,
    file_length: u64,
    buffer: Vec<u8>,
}

impl<'a> Spill<'a> {
    pub fn new(folder: &'a Path, index: &'a Path) -> Self {
        Self::from_paths(folder.into(), index.into())
    }

    /// One that serves no index, in the system's temporary directory.
    pub fn create_temporary() -> Self {
        Self::from_paths(std::env::temp_dir().into(), std::env::temp_dir().into())
    }

    fn from_paths(folder: Cow<'a, Path>, index: Cow<'a, Path>) -> Self {
        Self { folder, index, file: None, file_length: 0, buffer: Vec::new() }
    }

    pub fn len(&self) -> u64 {
        self.file_length + self.buffer.len() as u64
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        if self.buffer.len() + bytes.len() <= BUFFER_BYTES {
            self.buffer.extend(bytes);
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(disk::scratch(&self.folder).map_err(Error::io(&self.index))?),
        };
        for piece in [&self.buffer, bytes] {
            disk::write_at(file, self.file_length, piece).map_err(Error::io(&self.index))?;
            self.file_length += piece.len() as u64;
        }
        self.buffer.clear();
        Ok(())
    }

    /// Moves the content of `bytes` here.
    pub fn take_from(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        self.push(bytes)?;
        bytes.clear();
        Ok(())
    }

    pub fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>> {
        let in_buffer = |position: u64| position.saturating_sub(self.file_length) as usize;
        let buffered = &self.buffer[in_buffer(range.start)..in_buffer(range.end)];
        let Some(file) = self.file.as_ref().filter(|_| range.start < self.file_length) else {
            return Ok(buffered.into());
        };
        let mut bytes = vec![0; (range.end.min(self.file_length) - range.start) as usize];
        read_at(file, range.start, &mut bytes).map_err(Error::io(&self.index))?;
        bytes.extend(buffered);
        Ok(bytes.into())
    }

    pub fn for_each_piece(self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut starts = (0..self.len()).step_by(BUFFER_BYTES);
        starts.try_for_each(|start| {
            take(&self.read(start..self.len().min(start + BUFFER_BYTES as u64))?)
        })
    }
}

#[cfg(unix)]
fn read_at(file: &File, position: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, position)
}

#[cfg(windows)]
fn read_at(file: &File, position: u64, bytes: &mut [u8]) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, bytes, position)?;
    if read == bytes.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
