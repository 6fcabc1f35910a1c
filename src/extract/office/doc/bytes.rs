//! Bounds-checked access to little-endian binary structures.

pub trait Bytes {
    fn read_u16(&self, offset: usize) -> Option<u16>;
    fn read_u32(&self, offset: usize) -> Option<u32>;
    fn get_slice(&self, offset: usize, length: usize) -> Option<&[u8]>;

    /// The bytes that follow a 16-bit length.
    fn get_prefixed_slice(&self, offset: usize) -> Option<&[u8]> {
        let length = self.read_u16(offset)?;
        self.get_slice(offset + 2, length.into())
    }
}

impl Bytes for [u8] {
    fn read_u16(&self, offset: usize) -> Option<u16> {
        self.get(offset..)?.first_chunk().copied().map(u16::from_le_bytes)
    }

    fn read_u32(&self, offset: usize) -> Option<u32> {
        self.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    fn get_slice(&self, offset: usize, length: usize) -> Option<&[u8]> {
        self.get(offset..)?.get(..length)
    }
}

/// Parses a PLC: n + 1 positions, then n records of `record_size` bytes. Each item is the start
/// position, the end position and the record.
pub fn parse_plc(bytes: &[u8], record_size: usize) -> impl Iterator<Item = (usize, usize, &[u8])> {
    let record_count = bytes.len().saturating_sub(4) / (4 + record_size);
    (0..record_count).map_while(move |index| {
        let record = bytes.get_slice((record_count + 1) * 4 + index * record_size, record_size)?;
        Some((bytes.read_u32(index * 4)? as usize, bytes.read_u32(index * 4 + 4)? as usize, record))
    })
}
