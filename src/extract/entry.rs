//! A named source of bytes: a document, or a container of documents.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::PathBuf;

use super::access::ReadAccess;
use super::compression::{Compression, SIGNATURE_BYTES, Stream, decompress};
use super::error::ExtractionError;
use super::format::{Format, unsupported};
use super::limits::{ResourceBudget, read_within};
use super::record::Record;
use crate::error::Cause;

/// The limit on containers inside each other, directories aside.
const MAX_NESTING_DEPTH: usize = 4;

pub type Entries = Box<dyn Iterator<Item = Entry> + Send>;

#[derive(Debug)]
pub struct Entry {
    pub location: Location,
    pub format: Format,
    /// The number of bytes, or 0 if that is unknown.
    pub size: u64,
    pub source: Source,
}

/// The names of an entry, and what it inherits from its outermost file.
#[derive(Clone, Debug)]
pub struct Location {
    pub id: String,
    pub origin: String,
    pub access: ReadAccess,
    pub budget: ResourceBudget,
    /// The number of enclosing containers, directories aside.
    pub depth: usize,
}

#[derive(Debug)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    #[cfg(feature = "archives")]
    Member(super::archive::member::Member),
    #[cfg(feature = "email")]
    Bytes(Vec<u8>),
    Record(Record),
    Failed(ExtractionError),
}

impl Location {
    /// The location of an outermost file of `size` bytes.
    pub fn new(id: String, origin: String, access: ReadAccess, size: u64) -> Self {
        // A pipe has size 0, so no compression ratio can be computed for it.
        let budget = ResourceBudget::for_packed(if size == 0 { u64::MAX } else { size });
        Self { id, origin, access, budget, depth: 0 }
    }

    /// A location in this container, with `suffix` appended to both names.
    pub fn create_child(&self, suffix: &str) -> Self {
        Self {
            id: [&self.id, suffix].concat(),
            origin: [&self.origin, suffix].concat(),
            access: self.access,
            budget: self.budget.clone(),
            depth: self.depth + 1,
        }
    }

    /// Fails if a container at this location must not be opened.
    pub fn check_nesting(&self) -> Result<(), ExtractionError> {
        if self.depth < MAX_NESTING_DEPTH {
            return Ok(());
        }
        let reason = format!("archives nested more than {MAX_NESTING_DEPTH} deep");
        Err(ExtractionError::new(Cause::Oversized, reason))
    }
}

impl Entry {
    pub fn from_error(location: Location, format: Format, error: ExtractionError) -> Self {
        Self { location, format, size: 0, source: Source::Failed(error) }
    }

    /// Its decompressed content, within the size limit of its format.
    pub fn read_bytes(self) -> Result<Vec<u8>, ExtractionError> {
        let limit = self.format.max_file_bytes();
        let bytes = match self.source {
            #[cfg(feature = "archives")]
            Source::Member(member) => member.read_bytes(limit)?,
            source => read_within(source.open_stream()?, self.size, limit)?,
        };
        if Compression::detect(&bytes).is_none() {
            return Ok(bytes);
        }
        read_within(decompress(Box::new(Cursor::new(bytes)), self.location.budget)?, 0, limit)
    }

    /// Its decompressed content, which may be larger than memory.
    pub fn open_stream(self) -> Result<Stream, ExtractionError> {
        decompress(self.source.open_stream()?, self.location.budget)
    }

    /// Its decompressed content, for formats that need random access.
    #[cfg_attr(not(any(feature = "archives", feature = "parquet")), expect(dead_code))]
    pub fn open_file(self) -> Result<File, ExtractionError> {
        let mut file = match self.source {
            Source::File(path) if path.is_file() => File::open(path)?,
            #[cfg(feature = "archives")]
            Source::Member(member) => member.copy_to_temporary_file()?,
            source => copy_to_temporary_file(source.open_stream()?)?,
        };
        let mut prefix = Vec::new();
        (&file).take(SIGNATURE_BYTES as u64).read_to_end(&mut prefix)?;
        file.rewind()?;
        if Compression::detect(&prefix).is_none() {
            return Ok(file);
        }
        Ok(copy_to_temporary_file(decompress(Box::new(file), self.location.budget)?)?)
    }
}

impl Source {
    fn open_stream(self) -> Result<Stream, ExtractionError> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::StandardInput => Box::new(io::stdin()),
            #[cfg(feature = "archives")]
            Self::Member(member) => Box::new(member.copy_to_temporary_file()?),
            #[cfg(feature = "email")]
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::Record(_) => return Err(unsupported()),
            Self::Failed(error) => return Err(error),
        })
    }
}

fn copy_to_temporary_file(mut stream: Stream) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    file.rewind()?;
    Ok(file)
}
