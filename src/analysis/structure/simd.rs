//! Byte classification with vector instructions.

use wide::u8x16;

const LANE_COUNT: usize = 16;
const BLOCK_BYTES: usize = 64;
const BATCH_BYTES: usize = 1024;

pub type Block = [u8; BLOCK_BYTES];

/// Sets the lanes of `bytes` that lie in `first..=last`.
#[inline(always)]
pub fn match_range(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let rank = bytes - u8x16::splat(first);
    rank.min(u8x16::splat(last - first)).simd_eq(rank)
}

#[inline(always)]
pub fn match_byte(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// Sets the lanes of `bytes` that are ASCII letters.
#[inline(always)]
pub fn match_letters(bytes: u8x16) -> u8x16 {
    match_range(bytes | u8x16::splat(0x20), b'a', b'z')
}

/// Sets the lanes of `bytes` that are ASCII white space.
#[inline(always)]
pub fn match_whitespace(bytes: u8x16) -> u8x16 {
    match_byte(bytes, b' ') | match_range(bytes, b'\t', b'\n') | match_range(bytes, 0x0c, b'\r')
}

/// Returns one bit for each byte of `block`: the high bit of its lane in the result of `classify`.
#[inline(always)]
pub fn compute_mask(block: &Block, classify: impl Fn(u8x16) -> u8x16) -> u64 {
    let mut mask = 0;
    for (index, &lanes) in block.as_chunks::<LANE_COUNT>().0.iter().enumerate() {
        mask |= u64::from(classify(u8x16::from_array(lanes)).to_bitmask()) << (index * LANE_COUNT);
    }
    mask
}

/// Counts the bytes whose lane has its high bit set by `classify`, which must not select zero.
#[inline(always)]
pub fn count_matches(bytes: &[u8], classify: impl Fn(u8x16) -> u8x16) -> usize {
    let count_block = |block| compute_mask(&load_padded(block), &classify).count_ones() as usize;
    bytes.chunks(BLOCK_BYTES).map(count_block).sum()
}

/// Returns the first `N` of `bytes`, padded with zeros.
#[inline(always)]
pub fn load_padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        std::hint::cold_path();
        let mut padded = [0; N];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

/// Calls `select` on consecutive blocks of `bytes`, and `visit` on the offset of each bit that it
/// sets, in ascending order. `select` must not set the bit of a zero byte, which pads the last
/// block.
///
/// Bits are decoded `STRIDE` at a time, so a block with at most that many costs no branch
/// misprediction.
#[inline(always)]
pub fn visit_offsets<const STRIDE: usize>(
    bytes: &[u8],
    mut select: impl FnMut(&Block) -> u64,
    mut visit: impl FnMut(usize),
) {
    let mut offsets = [0u16; BATCH_BYTES + BLOCK_BYTES];
    for (batch_index, batch) in bytes.chunks(BATCH_BYTES).enumerate() {
        let mut count = 0;
        for (block_index, block) in batch.chunks(BLOCK_BYTES).enumerate() {
            let mut mask = select(&load_padded(block));
            let end = count + mask.count_ones() as usize;
            loop {
                for offset in &mut offsets[count..count + STRIDE] {
                    *offset = (block_index * BLOCK_BYTES) as u16 + mask.trailing_zeros() as u16;
                    mask &= mask.wrapping_sub(1);
                }
                count += STRIDE;
                if mask == 0 {
                    break;
                }
            }
            count = end;
        }
        for &offset in &offsets[..count] {
            visit(batch_index * BATCH_BYTES + usize::from(offset));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visits_same_offsets_as_scalar_filter() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..200).chain([1023, 1024, 1025, 5000]) {
            for alphabet in [0..=u8::MAX, b'a'..=b'z', b'0'..=b'A'] {
                let bytes: Vec<u8> = (0..length).map(|_| random.u8(alphabet.clone())).collect();
                let mut actual = Vec::new();
                let select = |block: &Block| compute_mask(block, match_letters);
                visit_offsets::<3>(&bytes, select, |offset| actual.push(offset));
                let expected = (0..length).filter(|&offset| bytes[offset].is_ascii_alphabetic());
                assert_eq!(actual, expected.collect::<Vec<_>>());
                assert_eq!(count_matches(&bytes, match_letters), actual.len());
            }
        }
    }
}
