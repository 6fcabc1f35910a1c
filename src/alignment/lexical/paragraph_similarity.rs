//! The most similar target paragraph of each query paragraph, by the cosine of IDF-weighted terms.

use super::exact_match::ExactMatch;
use super::pair::{Pair, Sequence, ln};
use super::ranges::Range;
use super::terms::{ABSENT, MASKED, Term};
use crate::analysis::sentences::find_paragraphs;

/// Terms with more occurrences in the target select no candidate paragraph.
const MAX_OCCURRENCES: usize = 16;
/// Number of candidates per query paragraph whose cosine is computed.
const CANDIDATE_COUNT: usize = 2;
/// A candidate's rare terms must give this fraction of the minimum cosine, at equal lengths.
const MIN_RARE_FRACTION: f32 = 0.4;

pub struct ParagraphMatch {
    pub query: Range,
    pub target: Range,
    /// A shared word.
    pub anchor: ExactMatch,
    target_index: usize,
    cosine: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Similarity {
    pub cosine: f32,
    /// The total weight of the distinct shared terms.
    shared_weight: f32,
}

pub struct ParagraphScorer<'a> {
    pair: &'a Pair<'a>,
    /// For each term, the last comparison in which each text had it.
    generations: Vec<[u32; 2]>,
    generation: u32,
}

impl<'a> ParagraphScorer<'a> {
    pub fn new(pair: &'a Pair) -> Self {
        Self { pair, generations: vec![[0; 2]; pair.get_term_count()], generation: 0 }
    }

    /// The matches of the query paragraphs in `windows`, in query order.
    pub fn find_matches(&mut self, windows: &[Range]) -> Vec<ParagraphMatch> {
        let (pair, params) = (self.pair, self.pair.params);
        let split = |text: Sequence, range| find_paragraphs(text.text, text.words, range);
        let targets: Vec<Range> =
            pair.excerpt.iter_windows().flat_map(|window| split(pair.target, window)).collect();
        let target_indexes: Vec<u32> = (0..)
            .zip(&targets)
            .flat_map(|(index, it)| std::iter::repeat_n(index, it.len()))
            .collect();
        let mut best_cosines = vec![0.0_f32; targets.len()];
        let mut scores = vec![0.0_f32; targets.len()];
        let mut matches = Vec::new();
        for query in windows.iter().flat_map(|window| split(pair.query, window.clone())) {
            let length = pair.query.get_length(&query);
            if !(params.min_rewritten_words..=params.max_rewritten_words).contains(&length) {
                continue;
            }
            let mut candidates = self.score_candidates(&query, &target_indexes, &mut scores);
            for (index, score, _) in &mut candidates {
                *score /= (query.len().max(targets[*index].len()) as f32).sqrt();
            }
            let mut best: Option<ParagraphMatch> = None;
            for _ in 0..CANDIDATE_COUNT.min(candidates.len()) {
                let compare = |&a: &usize, &b: &usize| candidates[a].1.total_cmp(&candidates[b].1);
                let top = (0..candidates.len()).max_by(compare).unwrap_or(0);
                let (target_index, _, anchor) = candidates.swap_remove(top);
                let target = targets[target_index].clone();
                let Similarity { cosine, shared_weight } =
                    self.compute_similarity(query.clone(), target.clone());
                let ratio = pair.target.get_length(&target) / length;
                best_cosines[target_index] = best_cosines[target_index].max(cosine);
                if cosine > best.as_ref().map_or(params.min_paragraph_cosine, |it| it.cosine)
                    && shared_weight >= params.min_shared_weight
                    && ratio.max(1.0 / ratio) <= params.max_paragraph_ratio
                {
                    best = Some(ParagraphMatch {
                        query: query.clone(),
                        target,
                        anchor,
                        target_index,
                        cosine,
                    });
                }
            }
            matches.extend(best);
        }
        matches
            .retain(|it| it.cosine >= params.min_reciprocal_ratio * best_cosines[it.target_index]);
        matches
    }

    /// The index, the score and a shared word of each target paragraph that shares rare terms with
    /// `query`. `scores` is a buffer of zeros.
    fn score_candidates(
        &mut self,
        query: &Range,
        target_indexes: &[u32],
        scores: &mut [f32],
    ) -> Vec<(usize, f32, ExactMatch)> {
        self.generation += 1;
        let (mut candidates, mut norm) = (Vec::new(), 0.0);
        for word in query.clone() {
            let (positions, term) = (self.pair.get_positions(word), self.pair.query.terms[word]);
            if positions.len() > MAX_OCCURRENCES || term == MASKED || !self.mark_term(term, 0) {
                continue;
            }
            let weight = self.get_weight(term).powi(2) + f32::EPSILON;
            norm += weight;
            let mut previous = usize::MAX;
            for position in positions.iter().map(|&position| position as usize) {
                let index = target_indexes[position] as usize;
                if scores[index] == 0.0 {
                    candidates.push((index, 0.0, ExactMatch::new(word, position, 1)));
                }
                scores[index] += if index == previous { 0.0 } else { weight };
                previous = index;
            }
        }
        let min_score = MIN_RARE_FRACTION * self.pair.params.min_paragraph_cosine * norm;
        candidates.retain_mut(|(index, score, _)| {
            *score = std::mem::take(&mut scores[*index]);
            *score >= min_score
        });
        candidates
    }

    /// Compares two sets of word positions. A repeated term counts once.
    pub fn compute_similarity(
        &mut self,
        query: impl Iterator<Item = usize>,
        target: impl Iterator<Item = usize>,
    ) -> Similarity {
        let pair = self.pair;
        self.generation += 1;
        let (mut query_norm, mut target_norm, mut product, mut shared_weight) =
            (0.0, 0.0, 0.0, 0.0);
        for term in query.map(|word| pair.query.terms[word]).filter(|&term| term != MASKED) {
            if self.mark_term(term, 0) {
                query_norm += self.get_weight(term).powi(2);
            }
        }
        for word in target {
            let term = pair.target.terms[word];
            if term == ABSENT {
                target_norm += pair.params.absent_term_weight.powi(2);
            } else if self.mark_term(term, 1) {
                let weight = self.get_weight(term);
                target_norm += weight * weight;
                if self.generations[term as usize][0] == self.generation {
                    product += weight * weight;
                    shared_weight += weight * pair.target.get_word_length(word);
                }
            }
        }
        let norm: f32 = query_norm * target_norm;
        Similarity { cosine: product / norm.sqrt().max(f32::EPSILON), shared_weight }
    }

    /// Returns whether `term` is new in this comparison for the query (`side` 0) or the target (1).
    #[inline]
    fn mark_term(&mut self, term: Term, side: usize) -> bool {
        std::mem::replace(&mut self.generations[term as usize][side], self.generation)
            != self.generation
    }

    /// The inverse document frequency of `term`, with paragraphs as the documents.
    #[inline]
    fn get_weight(&self, term: Term) -> f32 {
        ln(1.0 + 1.0 / (self.pair.get_frequency(term) * self.pair.params.typical_paragraph_words))
    }
}
