//! Filtering without a branch, for conditions that the processor cannot predict.

use std::ops::Range;

/// The `indexes` that satisfy `predicate`, ascending.
#[inline(always)]
pub fn filter_indexes(
    indexes: Range<usize>,
    mut predicate: impl FnMut(usize) -> bool,
) -> Vec<usize> {
    const BLOCK_LENGTH: usize = 64;
    let (mut kept, mut block) = (Vec::new(), [0; BLOCK_LENGTH]);
    for start in indexes.clone().step_by(BLOCK_LENGTH) {
        let mut count = 0;
        for index in start..indexes.end.min(start + BLOCK_LENGTH) {
            block[count % BLOCK_LENGTH] = index;
            count += usize::from(predicate(index));
        }
        kept.extend_from_slice(&block[..count]);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_standard_filter() {
        for (range, divisor) in [(0..0, 1), (5..6, 2), (3..100, 1), (3..100, 7)] {
            let expected = range.clone().filter(|index| index % divisor == 0);
            assert!(filter_indexes(range, |index| index % divisor == 0).into_iter().eq(expected));
        }
    }
}
