//! Seeds: sentences with similar static embeddings, which are cheap to compare.

use super::chain::Chain;
use super::scorer::{PairRanges, PairScorer};

/// The chains inside `blocks`, which are the sentences of retrieved pairs of windows.
pub fn find_seeds(scorer: &mut PairScorer, blocks: impl Iterator<Item = PairRanges>) -> Vec<Chain> {
    let mut cells = Vec::new();
    for [rows, columns] in blocks {
        cells.extend(rows.flat_map(|row| columns.clone().map(move |column| (row, column))));
    }
    cells.sort_unstable();
    cells.dedup();
    let (shapes, min_score) = ([(1, 1), (1, 2), (2, 1)], scorer.params.min_seed_score);
    scorer.chain_cells(&cells, &shapes, min_score, |scorer, ranges| scorer.score_static(ranges))
}
