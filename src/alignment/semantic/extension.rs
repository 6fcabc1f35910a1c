//! Extending seeds with the exact scores of sentence pairs.

use std::collections::BTreeSet;

use super::chain::{Cell, Chain};
use super::scorer::PairScorer;
use crate::alignment::types::Kind;
use crate::analysis::ranges::{count_covered, union};
use crate::error::Result;
use crate::work::Progress;

/// A chain is extended at most this many times.
const MAX_EXTENSION_ROUNDS: usize = 12;

/// The numbers of query and target sentences that a pair can have.
const PAIR_SHAPES: [Cell; 4] = [(1, 1), (1, 2), (2, 1), (2, 2)];

/// The sentences on each side of a pair that are tried in its place.
const BAND_RADIUS: usize = 2;

/// Aligns the sentences around the `seeds` again, as passages of `kind`.
pub fn extend_seeds(
    scorer: &mut PairScorer,
    mut seeds: Vec<Chain>,
    kind: Kind,
    progress: &Progress,
) -> Result<Vec<Chain>> {
    let params = scorer.params;
    seeds.retain(|seed| {
        let scores = seed.pairs.iter().map(|it| scorer.score_pair(&it.ranges, kind).max(0.0));
        kind == Kind::Translation && seed.score >= params.strong_seed_score
            || scores.sum::<f32>() >= params.min_seed_token_score
    });
    let mut chains = extend_chains(scorer, seeds.clone(), kind, false, progress)?;
    if kind == Kind::Translation {
        // The model is a thousand times slower, so it gets only what the tokens leave uncertain.
        chains.retain(|chain| chain.score >= params.certain_translation_score);
        let certain = union(chains.iter().map(|chain| chain.get_ranges()[0].clone()).collect());
        seeds.retain(|seed| count_covered(&certain, seed.get_ranges()[0].clone()) == 0);
        chains.extend(extend_chains(scorer, seeds, kind, true, progress)?);
    }
    Ok(chains)
}

/// A chain is kept and extended while it has the score that a related pair needs.
fn extend_chains(
    scorer: &mut PairScorer,
    mut chains: Vec<Chain>,
    kind: Kind,
    uses_model: bool,
    progress: &Progress,
) -> Result<Vec<Chain>> {
    let (params, min_score) = (scorer.params, scorer.params.min_score_if_related);
    let bonus = if kind == Kind::Paraphrase { params.extension_bonus } else { 0.0 };
    let mut cells = BTreeSet::new();
    for round in 0..=MAX_EXTENSION_ROUNDS {
        // The model is too slow for the sentences around a seed that may be chance.
        let margin = if uses_model { round.min(1) } else { BAND_RADIUS };
        let band: Vec<_> = chains.iter().flat_map(|it| list_band(scorer, it, margin)).collect();
        if band.iter().all(|cell| cells.contains(cell)) {
            break;
        }
        progress.check()?;
        if uses_model {
            scorer.embed_cells(&band, progress)?;
        }
        cells.extend(band);
        let cells = Vec::from_iter(cells.iter().copied());
        chains = scorer.chain_cells(&cells, &PAIR_SHAPES, min_score, |scorer, ranges| {
            scorer.score_pair(ranges, kind) + bonus * scorer.get_length(ranges)
        });
        for chain in &mut chains {
            chain.subtract_bonuses(|ranges| bonus * scorer.get_length(ranges), params.gap_penalty);
        }
        chains.retain(|chain| chain.score >= min_score);
    }
    Ok(chains)
}

/// The cells near the pairs of `chain`, up to `margin` sentences beyond its ends.
fn list_band(scorer: &PairScorer, chain: &Chain, margin: usize) -> Vec<Cell> {
    let (bounds, mut cells) = (chain.get_ranges(), Vec::new());
    for pair in &chain.pairs {
        let [rows, columns] = [0, 1].map(|side| {
            let (range, bounds) = (&pair.ranges[side], &bounds[side]);
            let start =
                range.start.saturating_sub(BAND_RADIUS).max(bounds.start.saturating_sub(margin));
            let end = (range.end + BAND_RADIUS).min(bounds.end + margin);
            start..end.min(scorer.sentences[side].len())
        });
        cells.extend(rows.flat_map(|row| columns.clone().map(move |column| (row, column))));
    }
    cells
}
