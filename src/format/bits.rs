//! Numbers of any width, packed from the lowest bit of each byte up.

/// The widest number that one unaligned load can read.
pub const MAX_WIDTH: u32 = 56;

/// How many bits it takes to write `largest`.
pub fn width(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

pub fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

/// The `width` bits from bit `start` on. Bits past the end read as zeros.
#[inline(always)]
pub fn read(bytes: &[u8], start: usize, width: u32) -> u64 {
    u64::from_le_bytes(load_padded(bytes, start / 8)) >> (start % 8) & mask(width)
}

/// [`read`] for at most 4 consecutive numbers, with one bounds check.
#[inline(always)]
pub fn read_array<const COUNT: usize>(bytes: &[u8], start: usize, width: u32) -> [u64; COUNT] {
    const MAX_BYTES: usize = 32;
    const { assert!(COUNT * MAX_WIDTH as usize + 8 <= 8 * MAX_BYTES) };
    let padded: [u8; MAX_BYTES + 8];
    let window = match bytes.get(start / 8..).and_then(<[u8]>::first_chunk) {
        Some(window) => window,
        None => {
            padded = load_padded(bytes, start / 8);
            &padded
        }
    };
    std::array::from_fn(|index| {
        let bit = start % 8 + index * width as usize;
        u64::from_le_bytes(load_padded(window, bit / 8 % MAX_BYTES)) >> (bit % 8) & mask(width)
    })
}

/// The `LENGTH` bytes from `start` on. Bytes past the end read as zeros.
#[inline(always)]
fn load_padded<const LENGTH: usize>(bytes: &[u8], start: usize) -> [u8; LENGTH] {
    #[cold]
    fn load_tail<const LENGTH: usize>(bytes: &[u8], start: usize) -> [u8; LENGTH] {
        let (tail, mut padded) = (bytes.get(start..).unwrap_or_default(), [0; LENGTH]);
        padded[..tail.len()].copy_from_slice(tail);
        padded
    }
    let chunk = bytes.get(start..start + LENGTH).and_then(<[u8]>::first_chunk);
    chunk.copied().unwrap_or_else(|| load_tail(bytes, start))
}

/// The number of consecutive ones from bit `start` on.
#[inline(always)]
pub fn count_run(bytes: &[u8], start: usize) -> usize {
    let mut end = start;
    loop {
        let length = read(bytes, end, MAX_WIDTH).trailing_ones();
        end += length as usize;
        if length < MAX_WIDTH {
            return end - start;
        }
    }
}

/// The position of the zero that has `rank` zeros between bit `start` and itself. `start` is below
/// 64. Bits past the end read as zeros.
#[inline(always)]
pub fn select_zero(bytes: &[u8], start: usize, mut rank: u32) -> usize {
    // Which word has the zero is unpredictable, so several are counted without a branch.
    const WORD_COUNT: usize = 4;
    let (mut first_byte, mut skipped) = (0, [mask(start as u32), 0, 0, 0]);
    loop {
        let block: [u8; 8 * WORD_COUNT] = load_padded(bytes, first_byte);
        let zeros: [u64; WORD_COUNT] = std::array::from_fn(|index| {
            !(u64::from_le_bytes(block.as_chunks().0[index]) | skipped[index])
        });
        let (mut total, mut index, mut rank_in_word) = (0, 0, rank);
        for count in zeros.map(u64::count_ones) {
            total += count;
            index += usize::from(total <= rank);
            rank_in_word = rank_in_word.min(rank.wrapping_sub(total));
        }
        if let Some(&word) = zeros.get(index) {
            return 8 * first_byte + 64 * index + select_one(word, rank_in_word) as usize;
        }
        (first_byte, skipped, rank) = (first_byte + block.len(), [0; _], rank - total);
    }
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The index of the set bit that has `rank` set bits below it, which must exist.
#[inline(always)]
fn select_one(word: u64, rank: u32) -> u32 {
    let pairs = word - (word >> 1 & (LOW_BITS * 0x55));
    let nibbles = (pairs & (LOW_BITS * 0x33)) + (pairs >> 2 & (LOW_BITS * 0x33));
    // Each byte counts the set bits up to and including its own.
    let totals = ((nibbles + (nibbles >> 4)) & (LOW_BITS * 0x0f)).wrapping_mul(LOW_BITS);
    let passed = (((u64::from(rank) * LOW_BITS) | (LOW_BITS * 0x80)) - totals) >> 7 & LOW_BITS;
    let shift = (passed.wrapping_mul(LOW_BITS) >> 56) as u32 * 8;
    let rank_in_byte = rank - u32::from((totals << 8 >> shift) as u8);
    shift + u32::from(SELECT_IN_BYTE[usize::from((word >> shift) as u8)][rank_in_byte as usize % 8])
}

static SELECT_IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut rank) = (byte, 0);
        while rest != 0usize {
            table[byte][rank] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

#[derive(Default)]
pub struct BitWriter {
    /// The finished bytes, which the owner may take away at any time.
    pub bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl BitWriter {
    /// Appends numbers that each fit in `width` bits, at most [`MAX_WIDTH`].
    #[inline]
    pub fn extend(&mut self, width: u32, numbers: impl ExactSizeIterator<Item = u64>) {
        let mut end = self.bytes.len();
        self.bytes.resize(end + numbers.len() * width as usize / 8 + 9, 0);
        let (bytes, mut pending, mut pending_bits) =
            (&mut self.bytes[..], self.pending, self.pending_bits);
        for number in numbers {
            pending |= number << pending_bits;
            pending_bits += width;
            bytes[end..end + 8].copy_from_slice(&pending.to_le_bytes());
            end += pending_bits as usize / 8;
            pending >>= pending_bits & 56;
            pending_bits %= 8;
        }
        self.bytes.truncate(end);
        (self.pending, self.pending_bits) = (pending, pending_bits);
    }

    pub fn push(&mut self, width: u32, number: u64) {
        self.extend(width, std::iter::once(number));
    }

    /// Pads the last byte with zeros.
    pub fn finish(&mut self) {
        self.push((8 - self.pending_bits) % 8, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_arrays_as_single_numbers() {
        let mut random = fastrand::Rng::with_seed(2);
        let bytes = Vec::from_iter((0..60).map(|_| random.u8(..)));
        for (start, width) in (0..500).zip((0..=MAX_WIDTH).cycle()) {
            let expected = [0, 1, 2, 3].map(|it| read(&bytes, start + it * width as usize, width));
            assert_eq!(read_array(&bytes, start, width), expected);
        }
    }

    #[test]
    fn selects_zeros_and_counts_runs_as_scan_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in 0..100 {
            let zero_probability = random.f32().powi(3);
            let bits = Vec::from_iter((0..8 * length).map(|_| random.f32() >= zero_probability));
            let pack_byte =
                |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | bit as u8);
            let bytes = Vec::from_iter(bits.chunks(8).map(pack_byte));
            let iter_zeros = |start: usize| (start..).filter(|&bit| bits.get(bit) != Some(&true));
            let start = random.usize(..64);
            for (rank, expected) in (0..300).zip(iter_zeros(start)) {
                assert_eq!(select_zero(&bytes, start, rank), expected);
            }
            for start in 0..bits.len() + 9 {
                assert_eq!(Some(start + count_run(&bytes, start)), iter_zeros(start).next());
            }
        }
    }
}
