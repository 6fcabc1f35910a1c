//! Appending sections to a file, and committing them.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use zerocopy::IntoBytes;

use super::disk;
use super::spill::Spill;
use crate::analysis::Grams;
use crate::error::{Error, Result};
use crate::extract::ReadAccess;
use crate::format::header::{HEADER_BYTES, Header, VERSION};
use crate::format::manifest::{self, SegmentRecord};
use crate::format::section::{self, Checksums, Tag, Trailer};

/// Writes end on multiples of this, so that the page cache can use pages that large.
const WRITE_BYTES: u64 = 2 << 20;

/// The disk is set to work this often, so that the last sync has little left to wait for.
const SYNC_BYTES: u64 = 4 * WRITE_BYTES;

pub struct Output<'a> {
    /// Who can read all the inputs so far.
    pub access: ReadAccess,
    file: &'a File,
    path: &'a Path,
    scratch_folder: &'a Path,
    /// Whether the file has to survive a power cut.
    pub durable: bool,
    /// Where `buffer` belongs in the file.
    position: u64,
    buffer: Vec<u8>,
    checksums: Checksums,
    finished_checksums: Spill<'a>,
    early_sync: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

impl<'a> Output<'a> {
    /// `path` is the name in errors.
    pub fn new_file(
        file: &'a File,
        path: &'a Path,
        scratch_folder: &'a Path,
        durable: bool,
    ) -> Self {
        Self {
            durable,
            buffer: vec![0; HEADER_BYTES],
            ..Self::append(file, path, scratch_folder, 0)
        }
    }

    pub fn append(file: &'a File, path: &'a Path, scratch_folder: &'a Path, position: u64) -> Self {
        Self {
            access: ReadAccess::Everyone,
            file,
            path,
            scratch_folder,
            durable: true,
            position,
            buffer: Vec::new(),
            checksums: Checksums::default(),
            finished_checksums: Spill::new(scratch_folder, path),
            early_sync: None,
        }
    }

    pub fn spill(&self) -> Spill<'a> {
        Spill::new(self.scratch_folder, self.path)
    }

    /// The bytes of the current section so far.
    pub fn payload_length(&self) -> u64 {
        self.checksums.payload_length
    }

    /// Adds to the current section.
    pub fn write(&mut self, payload: &[u8]) -> Result<()> {
        for piece in payload.chunks(128 << 10) {
            self.checksums.update(piece);
            self.write_raw(piece)?;
        }
        self.finished_checksums.take_from(&mut self.checksums.bytes)
    }

    /// Returns where the section ends in the file.
    pub fn end_section(&mut self, tag: Tag) -> Result<u64> {
        let mut checksums = std::mem::take(&mut self.checksums);
        checksums.finish();
        let fresh = self.spill();
        std::mem::replace(&mut self.finished_checksums, fresh)
            .for_each_piece(|piece| self.write_raw(piece))?;
        self.write_raw(&checksums.bytes)?;
        self.write_raw(Trailer::new(tag, checksums.payload_length).as_bytes())?;
        Ok(self.position + self.buffer.len() as u64)
    }

    /// Writes the manifest, and puts all on disk that the returned header would commit.
    pub fn prepare(&mut self, grams: Grams, segments: &[SegmentRecord]) -> Result<Header> {
        self.write(&manifest::encode(segments))?;
        let length = self.end_section(section::MANIFEST)?;
        self.flush()?;
        if let Some((requests, thread)) = self.early_sync.take() {
            drop(requests);
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map_err(Error::io(self.path))?;
        }
        self.sync()?;
        Ok(Header { version: VERSION, grams, length })
    }

    pub fn write_header(self, header: Header) -> Result<()> {
        disk::write_at(self.file, 0, &header.encode()).map_err(Error::io(self.path))?;
        self.sync()
    }

    pub fn commit(mut self, grams: Grams, segments: &[SegmentRecord]) -> Result<()> {
        let header = self.prepare(grams, segments)?;
        self.write_header(header)
    }

    fn sync(&self) -> Result<()> {
        if self.durable { disk::sync(self.file).map_err(Error::io(self.path)) } else { Ok(()) }
    }

    fn write_raw(&mut self, mut bytes: &[u8]) -> Result<()> {
        loop {
            let room = WRITE_BYTES - (self.position + self.buffer.len() as u64) % WRITE_BYTES;
            let Some((now, later)) = bytes.split_at_checked(room as usize) else {
                self.buffer.extend(bytes);
                return Ok(());
            };
            self.buffer.extend(now);
            self.flush()?;
            if self.durable && self.position.is_multiple_of(SYNC_BYTES) {
                self.start_sync().map_err(Error::io(self.path))?;
            }
            bytes = later;
        }
    }

    fn flush(&mut self) -> Result<()> {
        disk::write_at(self.file, self.position, &self.buffer).map_err(Error::io(self.path))?;
        self.position += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    fn start_sync(&mut self) -> io::Result<()> {
        if self.early_sync.is_none() {
            let (file, (requests, requested)) = (self.file.try_clone()?, sync_channel(1));
            let thread = std::thread::Builder::new()
                .spawn(move || requested.iter().try_for_each(|()| disk::sync(&file)))?;
            self.early_sync = Some((requests, thread));
        }
        // A full queue means that a sync is due anyway; a failed thread is reported when joined.
        if let Some((requests, _)) = &self.early_sync {
            requests.try_send(()).ok();
        }
        Ok(())
    }
}
