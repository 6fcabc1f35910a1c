//! Disjoint query intervals already assigned to an alignment.

use std::collections::BTreeMap;

use super::ranges::Range;

pub struct IntervalSet {
    /// Maps the start of each interval to its end.
    ends: BTreeMap<usize, usize>,
    length: usize,
}

impl IntervalSet {
    /// `intervals` are disjoint subranges of `0..length`.
    pub fn new(length: usize, intervals: impl Iterator<Item = Range>) -> Self {
        Self { ends: intervals.map(|range| (range.start, range.end)).collect(), length }
    }

    pub fn insert_interval(&mut self, range: &Range) {
        self.ends.insert(range.start, range.end);
    }

    pub fn remove_interval(&mut self, range: &Range) {
        self.ends.remove(&range.start);
    }

    /// The subranges of `range` that no interval covers, in ascending order.
    pub fn find_gaps(&self, range: &Range) -> Vec<Range> {
        let preceding = self.ends.range(..range.start).next_back();
        let mut start = preceding.map_or(0, |(_, &end)| end).max(range.start);
        let mut gaps = Vec::new();
        for (&first, &end) in self.ends.range(range.clone()).chain([(&range.end, &range.end)]) {
            gaps.extend(Some(start..first).filter(|gap| !gap.is_empty()));
            start = end;
        }
        gaps
    }

    /// The maximal uncovered range that contains `range`, or `None` if an interval overlaps it.
    pub fn find_enclosing_gap(&self, range: &Range) -> Option<Range> {
        let start = self.ends.range(..range.end).next_back().map_or(0, |(_, &end)| end);
        let end = self.ends.range(range.end..).next().map_or(self.length, |(&start, _)| start);
        (start <= range.start).then_some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_same_gaps_as_linear_scan() {
        let intervals = [0..3, 3..5, 9..14, 19..20];
        let set = IntervalSet::new(20, intervals.iter().cloned());
        for range in (0..=20).flat_map(|end| (0..=end).map(move |start| start..end)) {
            let gaps = range
                .clone()
                .filter(|word| !intervals.iter().any(|interval| interval.contains(word)));
            assert!(set.find_gaps(&range).into_iter().flatten().eq(gaps), "{range:?}");
        }
    }
}
