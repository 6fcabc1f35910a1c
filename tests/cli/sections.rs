//! The sections of an index file, found without the library's help.

use std::ops::Range;

pub const BLOCK: usize = 1024;
const HEADER: usize = 64;
const TRAILER: usize = 16;

pub struct Section {
    pub payload: Range<usize>,
    pub trailer: usize,
}

/// From the last to the first, as far as their lengths make sense.
pub fn sections(file: &[u8]) -> impl Iterator<Item = Section> {
    let ending_at = |end: usize| {
        let trailer = end.checked_sub(TRAILER)?;
        let length = usize::try_from(u64::from_le_bytes(*file[trailer..].first_chunk()?)).ok()?;
        let payload_end = trailer.checked_sub(4 * length.div_ceil(BLOCK))?;
        let start = payload_end.checked_sub(length).filter(|&start| start >= HEADER)?;
        Some(Section { payload: start..payload_end, trailer })
    };
    std::iter::successors(ending_at(file.len()), move |later| ending_at(later.payload.start))
}

/// Makes the header's length and all checksums right for the bytes that are there.
pub fn reseal(file: &mut [u8]) {
    if file.len() < HEADER {
        return;
    }
    let length = file.len() as u64;
    file[16..24].copy_from_slice(&length.to_le_bytes());
    let mut sums = vec![(0..HEADER - 4, HEADER - 4)];
    for Section { payload, trailer } in sections(file) {
        sums.push((trailer..trailer + TRAILER - 4, trailer + TRAILER - 4));
        let blocks =
            payload.clone().step_by(BLOCK).map(|start| start..payload.end.min(start + BLOCK));
        sums.extend(blocks.zip((payload.end..).step_by(4)));
    }
    for (covered, place) in sums {
        let checksum = crc32fast::hash(&file[covered]);
        file[place..place + 4].copy_from_slice(&checksum.to_le_bytes());
    }
}
