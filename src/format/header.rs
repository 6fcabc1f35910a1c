//! The first 64 bytes: what the file is, and where its committed part ends.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::analysis::Grams;

pub const MAGIC: [u8; 8] = *b"\x89PLX\r\n\x1a\n";
/// The format version that writers produce.
pub const VERSION: u32 = 2;
/// The oldest format version that readers accept.
const MIN_VERSION: u32 = 1;
pub const HEADER_BYTES: usize = size_of::<Record>();

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Record {
    magic: [u8; 8],
    version: U32,
    grams: U32,
    length: U64,
    reserved: [u8; 36],
    checksum: U32,
}

impl Record {
    fn expected_checksum(&self) -> u32 {
        crc32fast::hash(&self.as_bytes()[..HEADER_BYTES - 4])
    }
}

/// Writing it is what commits a change.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub version: u32,
    pub grams: Grams,
    /// The bytes of the file that belong to the index.
    pub length: u64,
}

/// Why the start of a file is no usable header.
#[derive(Clone, Copy, Debug)]
pub enum BadHeader {
    NotAnIndex,
    Truncated,
    Damaged,
    Newer { version: u32, intact: bool },
}

impl Header {
    pub fn encode(self) -> [u8; HEADER_BYTES] {
        let mut record = Record {
            magic: MAGIC,
            version: self.version.into(),
            grams: u32::from(self.grams == Grams::Bytes).into(),
            length: self.length.into(),
            reserved: [0; 36],
            checksum: 0.into(),
        };
        record.checksum = record.expected_checksum().into();
        zerocopy::transmute!(record)
    }

    pub fn decode(file: &[u8]) -> Result<Self, BadHeader> {
        let Ok((mut record, _)) = Record::read_from_prefix(file) else {
            let begun = !file.is_empty() && file.iter().zip(MAGIC).all(|(&a, b)| a == b);
            return Err(if begun { BadHeader::Truncated } else { BadHeader::NotAnIndex });
        };
        // A checksum that is right for the true magic shows an index whose magic was damaged.
        let magic = std::mem::replace(&mut record.magic, MAGIC);
        let intact = record.checksum == record.expected_checksum();
        let version = record.version.get();
        if magic != MAGIC {
            return Err(if intact { BadHeader::Damaged } else { BadHeader::NotAnIndex });
        }
        if version > VERSION {
            return Err(BadHeader::Newer { version, intact });
        }
        let grams = match (intact && version >= MIN_VERSION, record.grams.get()) {
            (true, 0) => Grams::Words,
            (true, 1) => Grams::Bytes,
            _ => return Err(BadHeader::Damaged),
        };
        Ok(Self { version, grams, length: record.length.get() })
    }
}
