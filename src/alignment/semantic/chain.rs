//! Local monotone alignment of sentences, by dynamic programming over a sparse set of cells.

use std::ops::Range;

/// The index of a query sentence and of a target sentence.
pub type Cell = (usize, usize);

/// The maximum number of consecutive sentences on each side that have no counterpart.
const MAX_GAP: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct SentencePair {
    /// Its query sentences and its target sentences.
    pub ranges: [Range<usize>; 2],
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// In the order of both texts. Never empty.
    pub pairs: Vec<SentencePair>,
    pub score: f32,
}

impl Chain {
    /// The query sentences and the target sentences from its first pair to its last.
    pub fn get_ranges(&self) -> [Range<usize>; 2] {
        let (first, last) = (&self.pairs[0], &self.pairs[self.pairs.len() - 1]);
        [0, 1].map(|side| first.ranges[side].start..last.ranges[side].end)
    }

    /// Reduces the score of each pair. The chain keeps its extent, and gets its best part's score.
    pub fn subtract_bonuses(
        &mut self,
        get_bonus: impl Fn(&[Range<usize>; 2]) -> f32,
        gap_penalty: f32,
    ) {
        self.pairs.iter_mut().for_each(|pair| pair.score -= get_bonus(&pair.ranges));
        self.score = compute_best_score(&self.pairs, gap_penalty, f32::MAX);
    }
}

/// The highest score of any consecutive `pairs`, and at least 0. Each sentence on the shorter side
/// of a pair adds at most `max_pair_score`.
pub fn compute_best_score(pairs: &[SentencePair], gap_penalty: f32, max_pair_score: f32) -> f32 {
    let (mut best, mut current, mut previous_end) = (0.0_f32, 0.0_f32, usize::MAX);
    for SentencePair { ranges: [query, target], score } in pairs {
        let gap_count = (query.start + target.start).saturating_sub(previous_end);
        let score = score.min(max_pair_score * query.len().min(target.len()) as f32);
        current = (current - gap_penalty * gap_count as f32).max(0.0) + score;
        (best, previous_end) = (best.max(current), query.end + target.end);
    }
    best
}

/// The best chain that ends at a cell.
struct Node {
    pair: SentencePair,
    score: f32,
    previous: Option<usize>,
}

/// Returns the chains with at least `min_score`, best first and disjoint in the query.
///
/// Pairs end at the sorted, distinct `cells`, and have one of the `shapes`, which are numbers of
/// query and target sentences. `is_contiguous` says whether two cells can be in one
/// chain, and `score_pair` takes the query and the target sentences.
pub fn find_chains(
    cells: &[Cell],
    shapes: &[Cell],
    is_contiguous: impl Fn(Cell, Cell) -> bool,
    mut score_pair: impl FnMut(&[Range<usize>; 2]) -> f32,
    gap_penalty: f32,
    min_score: f32,
) -> Vec<Chain> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut node_indexes = foldhash::HashMap::<Cell, usize>::default();
    for &cell in cells {
        let mut best: Option<Node> = None;
        for shape in shapes {
            let Some(start) = subtract_cells(cell, (shape.0 - 1, shape.1 - 1)) else { continue };
            let ranges = [start.0..cell.0 + 1, start.1..cell.1 + 1];
            let score = if is_contiguous(start, cell) { score_pair(&ranges) } else { 0.0 };
            if score <= 0.0 {
                continue;
            }
            let pair = SentencePair { ranges, score };
            let mut node = Node { pair, score, previous: None };
            for gap in (0..=MAX_GAP).flat_map(|it| (0..=MAX_GAP).map(move |other| (it, other))) {
                let end = subtract_cells(start, (gap.0 + 1, gap.1 + 1));
                let end = end.filter(|&end| is_contiguous(end, cell));
                let Some(&index) = end.and_then(|end| node_indexes.get(&end)) else { continue };
                let total = nodes[index].score - gap_penalty * (gap.0 + gap.1) as f32 + score;
                if total > node.score {
                    (node.score, node.previous) = (total, Some(index));
                }
            }
            if best.as_ref().is_none_or(|best| node.score > best.score) {
                best = Some(node);
            }
        }
        if let Some(node) = best {
            node_indexes.insert(cell, nodes.len());
            nodes.push(node);
        }
    }
    trace_chains(&nodes, min_score)
}

fn subtract_cells(cell: Cell, offset: Cell) -> Option<Cell> {
    Some((cell.0.checked_sub(offset.0)?, cell.1.checked_sub(offset.1)?))
}

/// Traces back from the best end first. A chain is cut where it reaches a better one's sentences.
fn trace_chains(nodes: &[Node], min_score: f32) -> Vec<Chain> {
    let mut ends: Vec<_> = nodes.iter().filter(|node| node.score >= min_score).collect();
    ends.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut chains, mut used) = (Vec::new(), foldhash::HashSet::default());
    for end in ends {
        let (mut pairs, mut score, mut next) = (Vec::new(), 0.0, Some(end));
        let mut checked_start = end.pair.ranges[0].end;
        while let Some(node) = next {
            if (node.pair.ranges[0].start..checked_start).any(|sentence| used.contains(&sentence)) {
                break;
            }
            pairs.push(node.pair.clone());
            score = end.score - node.score + node.pair.score;
            (checked_start, next) = (node.pair.ranges[0].start, node.previous.map(|it| &nodes[it]));
        }
        if !pairs.is_empty() && score >= min_score {
            pairs.reverse();
            used.extend(checked_start..end.pair.ranges[0].end);
            chains.push(Chain { pairs, score });
        }
    }
    chains
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only single sentences at `matches` score, each with 1.
    fn find_matched_cells(matches: &[Cell], min_score: f32) -> Vec<(Vec<Cell>, f32)> {
        let cells: Vec<_> = (0..12).flat_map(|row| (0..12).map(move |it| (row, it))).collect();
        let score_pair = |[query, target]: &[Range<usize>; 2]| {
            let is_single = query.len() + target.len() == 2;
            if is_single && matches.contains(&(query.start, target.start)) { 1.0 } else { -1.0 }
        };
        let chains =
            find_chains(&cells, &[(1, 1), (1, 2)], |_, _| true, score_pair, 0.25, min_score)
                .into_iter();
        let get_cells = |chain: &Chain| {
            chain.pairs.iter().map(|pair| (pair.ranges[0].start, pair.ranges[1].start)).collect()
        };
        chains.map(|chain| (get_cells(&chain), chain.score)).collect()
    }

    #[test]
    fn chains_need_the_same_order_and_pay_for_gaps() {
        let ordered = [(1, 4), (2, 5), (4, 6)];
        assert_eq!(find_matched_cells(&ordered, 2.0), [(ordered.to_vec(), 2.75)]);
        assert_eq!(find_matched_cells(&[(1, 6), (2, 5), (3, 4)], 1.5), []);
        assert_eq!(find_matched_cells(&[(1, 1), (2, 5)], 1.1), []);
    }

    #[test]
    fn the_best_part_leaves_out_weak_ends_and_pays_for_gaps() {
        let pairs = [(0, -1.0), (1, 2.0), (2, -0.5), (4, 3.0), (5, -2.0)].map(|(start, score)| {
            SentencePair { ranges: [start..start + 1, start..start + 1], score }
        });
        assert_eq!(compute_best_score(&pairs, 0.25, f32::MAX), 4.0);
        assert_eq!(compute_best_score(&pairs, 0.25, 1.5), 2.0);
        assert_eq!(compute_best_score(&pairs, 2.0, f32::MAX), 3.0);
    }

    #[test]
    fn a_query_sentence_is_in_one_chain_only() {
        let matches = [(0, 7), (1, 8), (2, 9), (2, 0), (3, 1), (4, 2), (5, 3)];
        let expected = [(matches[3..].to_vec(), 4.0), (matches[..2].to_vec(), 2.0)];
        assert_eq!(find_matched_cells(&matches, 2.0), expected);
    }
}
