//! Compressed streams, which are identified by their signatures and can hold any format.

use std::io::{self, Cursor, Read};

use super::error::ExtractionError;
use super::limits::ResourceBudget;

pub type Stream = Box<dyn Read + Send>;

pub const SIGNATURE_BYTES: usize = 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Bzip2,
    Gzip,
    Xz,
    Zstandard,
}

impl Compression {
    pub fn detect(prefix: &[u8]) -> Option<Self> {
        match prefix {
            // "BZh9" can start a text, so the first block's signature, or the trailer's, must follow.
            [b'B', b'Z', b'h', b'1'..=b'9', block @ ..]
                if block.starts_with(b"1AY&SY") || block.starts_with(b"\x17rE8P\x90") =>
            {
                Some(Self::Bzip2)
            }
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                Some(Self::Zstandard)
            }
            _ => None,
        }
    }

    /// Each decoder continues across concatenated streams, which parallel compressors write.
    #[cfg(feature = "archives")]
    fn create_decoder(self, stream: Stream) -> Result<Stream, ExtractionError> {
        /// The highest preset needs 65 MiB.
        const MAX_XZ_MEMORY_KIB: u32 = 256 << 10;

        let input = io::BufReader::with_capacity(64 << 10, stream);
        Ok(match self {
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Self::Xz => {
                Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, MAX_XZ_MEMORY_KIB))
            }
            Self::Zstandard => Box::new(zstd::Decoder::with_buffer(input)?),
        })
    }
}

/// `name` without the extension of a compression format, if it has one.
pub fn strip_compression_extension(name: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 6] = ["bz2", "gz", "gzip", "xz", "zst", "zstd"];
    let (stem, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// Returns an uncompressed `stream` unchanged. Decompressed bytes are charged to `budget`.
pub fn decompress(stream: Stream, budget: ResourceBudget) -> Result<Stream, ExtractionError> {
    let (prefix, stream) = peek_prefix(stream, SIGNATURE_BYTES)?;
    let Some(_compression) = Compression::detect(&prefix) else { return Ok(stream) };
    let decoder = with_feature!("archives", _compression.create_decoder(stream))?;
    Ok(Box::new(BudgetedReader { decoder, budget }))
}

/// The first `length` bytes of `stream`, and a stream that still includes them.
pub fn peek_prefix(mut stream: Stream, length: usize) -> io::Result<(Vec<u8>, Stream)> {
    let mut prefix = Vec::new();
    stream.by_ref().take(length as u64).read_to_end(&mut prefix)?;
    Ok((prefix.clone(), Box::new(Cursor::new(prefix).chain(stream))))
}

struct BudgetedReader {
    decoder: Stream,
    budget: ResourceBudget,
}

impl Read for BudgetedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.budget.spend(length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}
