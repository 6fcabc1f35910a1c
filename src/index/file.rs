//! Mapping an index file and finding its segments. This is the only place that maps an index.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;

use super::Segment;
use super::origins::InputRecord;
use super::readahead::RandomReadBudget;
use crate::analysis::Grams;
use crate::error::{Error, Result};
use crate::extract::ReadAccess;
use crate::format::header::{BadHeader, HEADER_BYTES, Header, VERSION};
use crate::format::section::{self, Section, Tag};
use crate::format::{self, Damage, manifest};

/// A header that is being rewritten can be seen half done, or ahead of the mapped length.
const ATTEMPTS: u32 = 4;

pub struct Mapping {
    pub path: PathBuf,
    pub bytes: Mmap,
    pub budget: RandomReadBudget,
}

impl Mapping {
    #[allow(unsafe_code)]
    fn new(file: &File, path: &Path) -> Result<Self> {
        // SAFETY: the mapping is read-only, and writers never change a committed byte past the
        // header, which is copied out and checksummed: they append, or rename a new file into
        // place. What another program does to the file is beyond any mapping; the docs say so.
        let bytes = unsafe { Mmap::map(file) }.map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), budget: RandomReadBudget::new(&bytes), bytes })
    }

    #[cold]
    pub fn error(&self, Damage { offset, part, problem }: Damage) -> Error {
        Error::Damaged { path: self.path.clone(), offset, part, problem }
    }

    pub fn section(&self, tag: Tag, end: u64) -> format::Result<Section> {
        let section = Section::ending_at(&self.bytes, end)?;
        if section.tag == tag {
            Ok(section)
        } else {
            Err(section.read(&self.bytes).damage("not the section that was expected"))
        }
    }

    fn header(&self) -> Result<Header> {
        let (path, found) = (self.path.clone(), self.bytes.len() as u64);
        match Header::decode(&self.bytes) {
            Ok(header) if header.length <= found => Ok(header),
            Ok(header) => Err(Error::Truncated { path, found, expected: header.length }),
            Err(BadHeader::Truncated) => {
                Err(Error::Truncated { path, found, expected: HEADER_BYTES as u64 })
            }
            Err(BadHeader::NotAnIndex) => Err(Error::NotAnIndex { path }),
            Err(BadHeader::Newer { version, intact: true }) => {
                Err(Error::NewerFormat { path, version, supported: VERSION })
            }
            Err(BadHeader::Newer { intact: false, .. }) => Err(self.error(Damage {
                offset: 0,
                part: "header",
                problem: "wrong checksum, or a newer format version",
            })),
            Err(BadHeader::Damaged) => Err(self.error(Damage {
                offset: 0,
                part: "header",
                problem: "wrong checksum or field",
            })),
        }
    }
}

#[derive(Clone)]
pub struct IndexFile {
    pub mapping: Arc<Mapping>,
    pub format_version: u32,
    pub grams: Grams,
    /// The committed length. Bytes past it are from a writer that is at work or was killed.
    pub length: u64,
    pub segments: Vec<Segment>,
    /// Who can read the file or, for a temporary index, its inputs.
    pub access: ReadAccess,
    pub inputs: Arc<InputRecord>,
}

impl IndexFile {
    pub fn open(path: &Path) -> Result<Self> {
        // Checked first, since opening a named pipe would block.
        if !path.metadata().map_err(Error::io(path))?.is_file() {
            return Err(Error::NotAnIndex { path: path.to_owned() });
        }
        Self::map(&File::open(path).map_err(Error::io(path))?, path)
    }

    pub fn map(file: &File, path: &Path) -> Result<Self> {
        let mut attempt = 1;
        let (mapping, header @ Header { version, grams, length }) = loop {
            let mapping = Mapping::new(file, path)?;
            match mapping.header() {
                Ok(header) => break (Arc::new(mapping), header),
                Err(error) if attempt == ATTEMPTS => return Err(error),
                Err(_) => std::thread::sleep(std::time::Duration::from_micros(100 << attempt)),
            }
            attempt += 1;
        };
        let segments = || {
            let manifest = mapping.section(section::MANIFEST, length)?;
            let records = manifest::decode(manifest.read(&mapping.bytes), version)?;
            let segments = records
                .into_iter()
                .map(|record| Segment::open(&mapping, record, header))
                .collect::<format::Result<Vec<_>>>()?;
            let get_hash = |it: &Segment| it.get_model_identity().map(|identity| identity.hash);
            if segments.iter().any(|segment| get_hash(segment) != get_hash(&segments[0])) {
                return Err(manifest.read(&mapping.bytes).damage("segments have different models"));
            }
            Ok(segments)
        };
        Ok(Self {
            segments: segments().map_err(|damage| mapping.error(damage))?,
            mapping,
            format_version: version,
            grams,
            length,
            access: ReadAccess::from_metadata(&file.metadata().map_err(Error::io(path))?),
            inputs: Arc::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.mapping.path
    }
}
