//! Sorting (key, value) pairs, each packed in a `u64` with the key on top.

/// Below this, counting costs more than comparing.
const FEWEST: usize = 48;

/// Above this, a second buffer for one document's n-grams costs too much memory.
const MOST: usize = 16 << 20;

pub fn pack(key: u32, value: u32) -> u64 {
    u64::from(key) << 32 | u64::from(value)
}

pub fn key(pair: u64) -> u32 {
    (pair >> 32) as u32
}

pub fn value(pair: u64) -> u32 {
    pair as u32
}

/// The runs of equal keys in sorted pairs.
pub fn runs(pairs: &[u64]) -> impl Iterator<Item = &[u64]> {
    pairs.chunk_by(|&a, &b| key(a) == key(b))
}

/// Sorts pairs whose keys differ only in the low `key_bits`, and whose values already ascend
/// among equal keys.
pub fn sort(pairs: &mut Vec<u64>, key_bits: u32) {
    let most = if key_bits == 32 { MOST } else { u32::MAX as usize };
    if !(FEWEST..=most).contains(&pairs.len()) {
        return pairs.sort_unstable();
    }
    match (pairs.len(), key_bits) {
        (_, 0) => {}
        (_, ..=8) => by_digits::<1, 256>(pairs, key_bits),
        (4096.., ..=11) => by_digits::<1, 2048>(pairs, key_bits),
        // With far more prefixes than pairs, two digits leave few pairs out of order.
        (..4096, _) | (_, ..=16) => by_digits::<2, 256>(pairs, key_bits),
        (..=0x3_FFFF, _) | (_, ..=22) => by_digits::<2, 2048>(pairs, key_bits),
        (_, ..=24) => by_digits::<3, 256>(pairs, key_bits),
        _ => by_digits::<3, 2048>(pairs, key_bits),
    }
}

/// Sorts by the highest `DIGITS` digits of the low `key_bits`, and then by any bits below them.
fn by_digits<const DIGITS: usize, const BASE: usize>(pairs: &mut Vec<u64>, key_bits: u32) {
    let shift = 32 + key_bits.saturating_sub(DIGITS as u32 * BASE.ilog2());
    let digit =
        |pair: u64, place: usize| (pair >> shift >> (place as u32 * BASE.ilog2())) as usize % BASE;
    let mut counts = [[0u32; BASE]; DIGITS];
    for &pair in pairs.iter() {
        for (place, counts) in counts.iter_mut().enumerate() {
            counts[digit(pair, place)] += 1;
        }
    }
    let mut other = vec![0; pairs.len()];
    for (place, next) in counts.iter_mut().enumerate() {
        let mut total = 0;
        for count in next.iter_mut() {
            total += std::mem::replace(count, total);
        }
        for &pair in pairs.iter() {
            let next = &mut next[digit(pair, place)];
            other[*next as usize] = pair;
            *next += 1;
        }
        std::mem::swap(pairs, &mut other);
    }
    if shift > 32 {
        sort_equal_prefixes(pairs, shift);
    }
}

/// Finishes sorting pairs that are in the order of `pair >> shift`.
fn sort_equal_prefixes(mut pairs: &mut [u64], shift: u32) {
    while let Some(index) = pairs.array_windows().position(|[a, b]| a > b) {
        let prefix = pairs[index] >> shift;
        let has_prefix = |pair: &&u64| **pair >> shift == prefix;
        let start = index - pairs[..index].iter().rev().take_while(has_prefix).count();
        let end = index + pairs[index..].iter().take_while(has_prefix).count();
        pairs[start..end].sort_unstable();
        pairs = &mut pairs[end..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for key_bits in 0..=32 {
            // With few bits that vary, many keys are equal, and more have equal prefixes.
            for (length, varying) in [
                (0, !0),
                (47, !0),
                (900, !0),
                (900, 0x8001_0103),
                (5000, !0),
                (5000, 0x8001_0103),
                (0x4_0000, !0),
            ] {
                if length > 5000 && ![23, 32].contains(&key_bits) {
                    continue;
                }
                let low = ((1u64 << key_bits) - 1) as u32;
                let high = random.u32(..) & !low;
                let mut pairs: Vec<_> =
                    (0..length).map(|at| pack(high | random.u32(..) & low & varying, at)).collect();
                let mut expected = pairs.clone();
                expected.sort();
                sort(&mut pairs, key_bits);
                assert_eq!(pairs, expected);
            }
        }
    }
}
