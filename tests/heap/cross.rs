//! The heap of a cross does not grow with the number of its pairs.

use plagindex::{BuildOptions, Index, QueryOptions};

use crate::Turn;
use crate::bounds::words;

/// The peak heap and the number of listed sources, for documents that all share one passage.
fn measure_cross(turn: &Turn, document_count: u64, group_threshold: u32) -> (usize, usize) {
    let create_document = |seed: u64| (seed.to_string(), words(0, 300, 5) + &words(seed, 120, 5));
    let documents = (1..=document_count).map(create_document);
    let (index, _) = Index::temporary(documents, &BuildOptions::default()).unwrap();
    let (options, mut source_count) =
        (QueryOptions { group_threshold, ..QueryOptions::default() }, 0);
    let peak = turn.peak_of(|| {
        let count_sources = |report: plagindex::Report| {
            source_count += report.sources.len();
            Ok(())
        };
        index.run_cross(&options).unwrap().for_each_report(true, count_sources).unwrap();
    });
    (peak, source_count)
}

#[test]
fn heap_of_a_group_is_linear() {
    let turn = Turn::take();
    let [small, large] = [600, 2400].map(|count| measure_cross(&turn, count, 10));
    assert_eq!((small.1, large.1), (1, 1));
    assert!(large.0 < 4 * small.0, "{small:?} {large:?}");
}

#[test]
fn pairs_are_streamed() {
    let (peak, pair_count) = measure_cross(&Turn::take(), 400, 400);
    assert_eq!(pair_count, 400 * 399 / 2);
    assert!(peak < 64 << 20, "{peak} bytes");
}
