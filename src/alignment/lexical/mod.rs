//! The lexical aligner: seed with shared n-grams, chain exact matches, and extend word by word.
//!
//! `docs/method.md` gives the rationale. The stages, in order:
//!
//! 1. For each [`layer`] of the query, [`seeds`] and [`prefilter`] select the search windows in both texts.
//! 2. [`excerpt`] and [`pair`] map the windows to [`terms`] and estimate term frequencies.
//! 3. [`verbatim`] and [`exact_match`] find exact matches, and [`chain`] chains them.
//! 4. [`local_alignment`] extends each chain, using [`matching`] and [`boundaries`].
//! 5. [`select`] keeps the results of [`join`], [`unordered`] and [`summary`] that pass the
//!    [`significance`] test, and adds those of [`paragraph`].
//! 6. [`blocks`] computes the match blocks, using [`spelling`].
//!
//! A position is an index into [`Words`], an offset is in bytes, and a score is a log-likelihood
//! ratio in nats.

mod blocks;
mod boundaries;
mod chain;
mod exact_match;
mod excerpt;
mod interval_set;
mod join;
mod layer;
mod local_alignment;
mod low_complexity;
mod matching;
mod occurrence;
pub(super) mod pair;
mod paragraph;
mod paragraph_similarity;
mod prefilter;
mod ranges;
mod seeds;
mod select;
mod significance;
mod spelling;
mod summary;
mod terms;
#[cfg(test)]
mod tests;
mod unordered;
mod verbatim;

use std::sync::OnceLock;

use self::excerpt::Excerpt;
use self::layer::Layer;
pub use self::occurrence::align_occurrence;
use self::pair::{Pair, Sequence};
pub use self::prefilter::SearchHints;
use self::ranges::{Range, union};
use self::seeds::Seeds;
use super::merge::SeedHits;
use super::parameters::AlignmentParameters;
use super::types::{Alignment, Support, TargetText};
use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::{clip_ranges, count_covered, invert_ranges, wide};
use crate::error::Result;
use crate::retrieval::candidate::CandidateConfidence;
use crate::retrieval::query::AnalyzedQuery;

/// A query, preprocessed once for all of its targets.
pub struct LexicalAligner<'a> {
    query: &'a AnalyzedQuery<'a>,
    params: &'a AlignmentParameters,
    /// The [`Words::size`](crate::analysis::Words::size) of a guaranteed exact match.
    min_size: u32,
    /// The excluded and the low-complexity words, and all the others.
    masked: Vec<Range>,
    unmasked: Vec<Range>,
    masked_layer: OnceLock<Layer<'a>>,
    unmasked_layer: OnceLock<Layer<'a>>,
}

/// One target, with what retrieval knows about it.
#[derive(Clone, Copy)]
struct Target<'a> {
    text: &'a dyn TargetText,
    hints: SearchHints<'a>,
}

impl<'a> LexicalAligner<'a> {
    /// `parameters` must have passed [`AlignmentParameters::validate`].
    pub fn new(query: &'a AnalyzedQuery, parameters: &'a AlignmentParameters) -> Self {
        let masked = union(
            [low_complexity::find_predictable_numbers(&query.words), query.excluded.clone()]
                .concat(),
        );
        Self {
            query,
            params: parameters,
            min_size: query.min_words.max(1).saturating_mul(WORD_SIZE),
            unmasked: invert_ranges(&masked, query.words.len()),
            masked,
            masked_layer: OnceLock::new(),
            unmasked_layer: OnceLock::new(),
        }
    }

    /// Returns the alignments with `target`. `seed_hits` holds all or some of the shared word
    /// n-grams; if it is `None`, both texts are searched exhaustively.
    pub fn align(
        &self,
        target: &dyn TargetText,
        seed_hits: Option<&SeedHits>,
        hints: SearchHints,
    ) -> Result<Vec<Alignment>> {
        let words = &self.query.words;
        let seeds = match seed_hits {
            Some(hits) => Seeds::new(words, hits, target.get_byte_count(), self.min_size),
            None => Seeds::new_unseeded(words),
        };
        let target = Target { text: target, hints };
        let mut alignments = self.align_unmasked(target, &seeds)?;
        if !self.masked.is_empty() {
            alignments.extend(self.align_masked(target, &seeds, &alignments)?);
        }
        Ok(alignments)
    }

    fn align_unmasked(&self, target: Target, seeds: &Seeds) -> Result<Vec<Alignment>> {
        let layer = self
            .unmasked_layer
            .get_or_init(|| Layer::new_unmasked(&self.query.words, &self.masked, self.params));
        let is_guaranteed = |words: &Range| layer.sizes.size(words.clone()) >= self.min_size;
        let seeds = seeds.select_layer(&self.unmasked, is_guaranteed);
        if seeds.sorted.is_empty()
            && seeds.is_exhaustive
            && target.hints.confidence != CandidateConfidence::Explicit
        {
            return Ok(Vec::new());
        }
        self.align_layer(layer, &self.unmasked, target, &seeds, is_guaranteed)
    }

    /// Aligns the masked words that the `counted` alignments do not match, so that the report can
    /// show what it leaves out.
    fn align_masked(
        &self,
        target: Target,
        seeds: &Seeds,
        counted: &[Alignment],
    ) -> Result<Vec<Alignment>> {
        let words = &self.query.words;
        let blocks = counted.iter().flat_map(|it| &it.blocks).map(|it| wide(&it.query_words));
        let matched = union(blocks.collect());
        let skipped = if self.query.skips_excluded { &self.query.excluded[..] } else { &[] };
        let unmatched =
            invert_ranges(&union([&matched[..], &self.unmasked, skipped].concat()), words.len());
        let is_relevant = |range: &Range| count_covered(&unmatched, range.clone()) > 0;
        let seeds = seeds.select_layer(&unmatched, is_relevant);
        if seeds.sorted.is_empty() && seeds.clusters.is_empty() {
            return Ok(Vec::new());
        }
        let layer =
            self.masked_layer.get_or_init(|| Layer::new_masked(words, &self.masked, self.params));
        let mut alignments = self.align_layer(layer, &unmatched, target, &seeds, is_relevant)?;
        alignments.retain_mut(|alignment| {
            let blocks = || alignment.blocks.iter().map(|block| wide(&block.query_words));
            let count_words = |ranges: &[Range]| {
                blocks().map(|block| count_covered(ranges, block)).sum::<usize>()
            };
            let is_copied_table = count_words(&self.query.excluded) == 0
                && blocks().any(|block| {
                    words.size(block.clone()) >= self.min_size
                        && low_complexity::is_complex(words, block)
                });
            let is_new = count_words(&unmatched) > count_words(&matched);
            if !is_copied_table {
                alignment.support = Support::MaskedQuery;
            }
            is_new
        });
        Ok(alignments)
    }

    /// `ranges` are the query words to search. `is_guaranteed` selects among the exact matches of
    /// `min_words`.
    fn align_layer(
        &self,
        layer: &Layer,
        ranges: &[Range],
        target: Target,
        seeds: &Seeds,
        is_guaranteed: impl Fn(&Range) -> bool,
    ) -> Result<Vec<Alignment>> {
        let (AnalyzedQuery { text, words, is_short, .. }, params) = (self.query, self.params);
        let vocabulary = &layer.vocabulary;
        let query =
            Sequence { text, words, sizes: &layer.sizes, terms: vocabulary.get_terms(), params };
        let windows = prefilter::find_windows(
            query,
            vocabulary,
            target.text,
            seeds,
            target.hints,
            *is_short,
        )?;
        if windows.target.is_empty() {
            return Ok(Vec::new());
        }

        let excerpt = Excerpt::new(target.text, &windows.target, &self.query.excluded_kinds)?;
        let (text, words) = (excerpt.get_text(), excerpt.get_words());
        let mut terms = vocabulary.look_up_terms(words);
        excerpt.excluded.iter().for_each(|(range, _)| terms[range.clone()].fill(terms::ABSENT));
        let pair = Pair::new(
            query,
            Sequence { text, words, sizes: words, terms: &terms, params },
            vocabulary,
            &excerpt,
        );

        let windows: Vec<_> =
            windows.query.into_iter().flat_map(|it| clip_ranges(ranges, it)).collect();
        let mut guaranteed = verbatim::find_guaranteed_matches(&pair, seeds, self.min_size);
        guaranteed.retain(|exact| is_guaranteed(&exact.get_query_range()));
        let matches = exact_match::find_matches(&pair, &windows, seeds, &guaranteed);
        let test = significance::SignificanceTest::new(&pair, target.hints, *is_short);
        let alignments = select::select_alignments(&pair, &windows, &matches, &test);
        Ok(blocks::build_alignments(
            self.query,
            &pair,
            &alignments,
            test.get_min_size(self.min_size),
        ))
    }
}
