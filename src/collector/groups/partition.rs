//! Splitting intervals into sets that have a common part, so that groups do not chain.

use std::ops::Range;

/// The part of the interval `index` that belongs to one set.
pub struct Piece {
    pub index: usize,
    pub range: Range<usize>,
}

/// Cuts `intervals` into pieces, and returns them in as few sets as possible. All pieces of a set
/// overlap each other. An overlap of less than `margin` positions may be chance, and is ignored.
///
/// This is greedy interval stabbing, with a window of `margin` positions as each stabbing point.
pub fn partition_intervals(intervals: &[Range<usize>], margin: usize) -> Vec<Vec<Piece>> {
    let mut by_end: Vec<_> = intervals.iter().collect();
    by_end.sort_by_key(|interval| (interval.end, usize::MAX - interval.start));
    // Each set's window, and the position at which its pieces are cut from those of the previous set.
    let mut sets: Vec<(Range<usize>, usize)> = Vec::new();
    for interval in by_end {
        let previous = sets.last().map(|(window, _)| window);
        if previous.is_none_or(|window| window.start < interval.start) {
            let width = margin.min(interval.len() / 4);
            let window = interval.end - width - width.max(1)..interval.end - width;
            let cut = previous.map_or(0, |it| it.end).clamp(interval.start, window.start);
            sets.push((window, cut));
        }
    }
    let mut pieces: Vec<Vec<Piece>> = sets.iter().map(|_| Vec::new()).collect();
    for (index, interval) in intervals.iter().enumerate() {
        let first = sets.partition_point(|(window, _)| window.start < interval.start);
        let count = sets[first..].iter().take_while(|(it, _)| it.end <= interval.end).count();
        let mut start = interval.start;
        for set in first..first + count {
            let end = if set + 1 == first + count { interval.end } else { sets[set + 1].1 };
            pieces[set].push(Piece { index, range: start..end });
            start = end;
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_tile_each_interval_and_overlap_within_a_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let starts: Vec<_> = (0..random.usize(1..30)).map(|_| random.usize(..300)).collect();
            let intervals: Vec<_> =
                starts.iter().map(|&start| start..start + random.usize(1..120)).collect();
            let mut ends: Vec<_> = intervals.iter().map(|interval| interval.start).collect();
            for set in partition_intervals(&intervals, 5) {
                let last_start = set.iter().map(|piece| piece.range.start).max().unwrap();
                assert!(set.iter().all(|piece| piece.range.end > last_start), "{intervals:?}");
                for Piece { index, range } in set {
                    assert_eq!(std::mem::replace(&mut ends[index], range.end), range.start);
                }
            }
            assert!(intervals.iter().map(|interval| interval.end).eq(ends), "{intervals:?}");
        }
    }

    #[test]
    fn splits_only_between_disjoint_intervals() {
        let count_pieces = |intervals: &[Range<usize>]| {
            Vec::from_iter(partition_intervals(intervals, 5).iter().map(Vec::len))
        };
        assert_eq!(count_pieces(&[0..100, 3..98, 40..70]), [3]);
        assert_eq!(count_pieces(&[0..100, 0..52, 49..100]), [2, 2]);
    }
}
