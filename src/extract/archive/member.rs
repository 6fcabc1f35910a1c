//! One member of a ZIP archive, which any thread can read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use crate::extract::error::ExtractionError;
use crate::extract::zip_member;

#[derive(Debug)]
pub struct Member {
    pub archive: ZipArchive<SharedFile>,
    pub index: usize,
}

impl Member {
    pub fn read_bytes(mut self, limit: u64) -> Result<Vec<u8>, ExtractionError> {
        zip_member::read(&mut self.archive, self.index, limit)
    }

    /// For a member that holds many documents, and so may be larger than memory.
    pub fn copy_to_temporary_file(mut self) -> Result<File, ExtractionError> {
        let (mut reader, size) = zip_member::open(&mut self.archive, self.index)?;
        let mut file = tempfile::tempfile()?;
        zip_member::check_declared(io::copy(&mut reader, &mut file)?, size)?;
        file.rewind()?;
        Ok(file)
    }
}

/// One open file that many threads read, each at a position of its own.
#[derive(Clone, Debug)]
pub struct SharedFile {
    /// The file, and its current position.
    shared: Arc<Mutex<(BufReader<File>, u64)>>,
    position: u64,
}

impl SharedFile {
    pub fn new(file: File) -> Self {
        Self { shared: Arc::new(Mutex::new((BufReader::new(file), 0))), position: 0 }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (file, file_position) =
            &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek_relative(self.position.wrapping_sub(*file_position).cast_signed())?;
        *file_position = self.position;
        let length = file.read(buffer)?;
        self.position += length as u64;
        *file_position = self.position;
        Ok(length)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => {
                let shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
                shared.0.get_ref().metadata()?.len().checked_add_signed(step)
            }
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
