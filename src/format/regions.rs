//! A document's regions: a bit string of (start, end, kind code) triples.

use super::Result;
use super::bits::{self, BitWriter};
use super::section::Checked;
use crate::analysis::{Region, RegionKind};

const KIND_BITS: u32 = 3;

fn encode_kind(kind: RegionKind) -> u64 {
    match kind {
        RegionKind::Heading => 0,
        RegionKind::HeaderFooter => 1,
        RegionKind::Footnote => 2,
        RegionKind::Table => 3,
        RegionKind::BlockQuote => 4,
        RegionKind::Bibliography => 5,
    }
}

fn decode_kind(code: u32) -> Option<RegionKind> {
    Some(match code {
        0 => RegionKind::Heading,
        1 => RegionKind::HeaderFooter,
        2 => RegionKind::Footnote,
        3 => RegionKind::Table,
        4 => RegionKind::BlockQuote,
        5 => RegionKind::Bibliography,
        _ => return None,
    })
}

/// Encodes `regions`, which must lie within a text of `text_bytes` bytes.
pub fn encode_regions(regions: &[Region], text_bytes: usize) -> Vec<u8> {
    let position_bits = bits::width(text_bytes as u64);
    let mut writer = BitWriter::default();
    for region in regions {
        writer.push(position_bits, region.start.into());
        writer.push(position_bits, region.end.into());
        writer.push(KIND_BITS, encode_kind(region.kind));
    }
    writer.finish();
    writer.bytes
}

/// The encoded regions in a document's body.
#[derive(Clone, Copy)]
pub struct RegionList<'a> {
    pub triples: Checked<'a>,
    count: u32,
    text_bytes: u32,
}

impl<'a> RegionList<'a> {
    /// Splits the list off the front of `body`, without reading it.
    pub fn take_from(body: &mut Checked<'a>, count: u32, text_bytes: u32) -> Result<Self> {
        let triple_bits = 2 * bits::width(text_bytes.into()) + KIND_BITS;
        let triples = body.take((u64::from(count) * u64::from(triple_bits)).div_ceil(8))?;
        Ok(Self { triples, count, text_bytes })
    }

    /// Fails unless the regions are sorted, disjoint, non-empty and within the text.
    pub fn decode(self) -> Result<Vec<Region>> {
        let (bytes, position_bits) = (self.triples.bytes()?, bits::width(self.text_bytes.into()));
        let mut bit_offset = 0;
        let mut read_field = |width: u32| {
            let value = bits::read(bytes, bit_offset, width);
            bit_offset += width as usize;
            value as u32
        };
        // Not preallocated: `count` is untrusted.
        let (mut regions, mut previous_end) = (Vec::new(), 0);
        for _ in 0..self.count {
            let (start, end) = (read_field(position_bits), read_field(position_bits));
            let kind = decode_kind(read_field(KIND_BITS))
                .ok_or_else(|| self.triples.damage("a region has an unknown kind code"))?;
            if start < previous_end || end <= start || end > self.text_bytes {
                return Err(self
                    .triples
                    .damage("a region is empty, out of order or out of bounds"));
            }
            regions.push(Region { start, end, kind });
            previous_end = end;
        }
        Ok(regions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::section::file_with;

    fn decode_bytes(bytes: &[u8], count: usize, text_bytes: u32) -> Result<Vec<Region>> {
        let (file, section) = file_with(bytes);
        RegionList::take_from(&mut section.read(&file), count as u32, text_bytes)?.decode()
    }

    #[test]
    fn round_trips_at_every_position_width() {
        let mut random = fastrand::Rng::with_seed(2);
        for text_bytes in (0..=28).flat_map(|width| [(1 << width) - 1, 1 << width]) {
            let mut bounds: Vec<u32> = (0..20).map(|_| random.u32(..=text_bytes)).collect();
            bounds.extend([0, text_bytes]);
            bounds.sort_unstable();
            bounds.dedup();
            let create_region = |&[start, end]: &[u32; 2]| Region {
                start,
                end,
                kind: decode_kind(random.u32(..6)).unwrap(),
            };
            let regions: Vec<_> = bounds.array_windows().map(create_region).collect();
            let bytes = encode_regions(&regions, text_bytes as usize);
            assert_eq!(decode_bytes(&bytes, regions.len(), text_bytes), Ok(regions));
        }
    }

    #[test]
    fn encodes_the_example_of_the_specification() {
        let region = Region { start: 2, end: 9, kind: RegionKind::Bibliography };
        assert_eq!(encode_regions(&[region], 12), [0x92, 0x05]);
    }

    #[test]
    fn rejects_malformed_lists() {
        let cases: [&[(u32, u32)]; 5] =
            [&[(3, 3)], &[(4, 3)], &[(0, 13)], &[(0, 5), (4, 8)], &[(6, 8), (0, 2)]];
        for ranges in cases {
            let create_region = |&(start, end)| Region { start, end, kind: RegionKind::Table };
            let regions: Vec<_> = ranges.iter().map(create_region).collect();
            assert!(
                decode_bytes(&encode_regions(&regions, 12), regions.len(), 12).is_err(),
                "{ranges:?}"
            );
        }
        assert!(decode_bytes(&[0x92, 0x06], 1, 12).is_err(), "kind code 6");
        assert!(decode_bytes(&[0x92, 0x05], u32::MAX as usize, 12).is_err(), "count");
    }
}
