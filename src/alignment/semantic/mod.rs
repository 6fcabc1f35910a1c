//! The semantic aligner: monotone alignment of sentences by their embeddings.
//!
//! 1. [`sentences`] splits the query, and the [`target`] around the retrieved windows.
//! 2. [`seeds`] finds each [`chain`] of sentences with similar static embeddings.
//! 3. [`language`] distinguishes translations from paraphrases, which need more evidence.
//! 4. [`extension`] aligns the sentences around each seed again. The [`scorer`] now aligns their
//!    [`tokens`], and runs the model on a translation that those leave uncertain.
//! 5. [`significance`] keeps the chains that chance and a shared topic do not explain.

mod chain;
mod extension;
mod language;
mod parameters;
mod scorer;
mod seeds;
mod sentences;
mod significance;
mod target;
mod tokens;

use std::ops::Range;

use self::chain::{Chain, SentencePair, compute_best_score};
use self::extension::extend_seeds;
use self::language::is_translation;
pub use self::parameters::SemanticParameters;
use self::scorer::PairScorer;
use self::seeds::find_seeds;
use self::sentences::{Sentence, SentenceReader, get_context_span, get_span};
use self::significance::SignificanceTest;
use self::target::read_sentences;
use super::types::{Alignment, Kind, MatchBlock, Support, TargetText};
use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::{count_covered, iter_gaps, narrow, union, wide};
use crate::embedding::Model;
use crate::error::Result;
use crate::retrieval::query::AnalyzedQuery;
use crate::work::Progress;

/// A window of the query and a window of the target that it retrieved.
pub struct WindowPair {
    pub query_span: Range<usize>,
    pub target_span: Range<usize>,
    /// The distance of the last window that the query window retrieved in the whole collection.
    pub cutoff_distance: u32,
}

/// A query, preprocessed once for all of its targets.
pub struct SemanticAligner<'a> {
    query: &'a AnalyzedQuery<'a>,
    params: &'a SemanticParameters,
    progress: &'a Progress,
    reader: SentenceReader<'a>,
    sentences: Vec<Sentence>,
}

/// The sorted byte ranges of the query that are aligned with one target already.
struct Coverage(Vec<Range<usize>>);

impl Coverage {
    fn new(alignments: &[&Alignment]) -> Self {
        Self(union(alignments.iter().map(|alignment| wide(&alignment.query_span)).collect()))
    }

    /// Whether it has most of each of `sentences`.
    fn contains(&self, sentences: &[Sentence]) -> bool {
        sentences.iter().all(|it| 2 * count_covered(&self.0, it.span.clone()) > it.span.len())
    }
}

impl<'a> SemanticAligner<'a> {
    pub fn new(
        query: &'a AnalyzedQuery,
        model: &'a Model,
        params: &'a SemanticParameters,
        progress: &'a Progress,
    ) -> Self {
        let (reader, mut sentences) = (SentenceReader::new(model, params, &query.text), Vec::new());
        for range in iter_gaps(&query.excluded, 0..query.words.len()) {
            reader.append_sentences((&query.text, 0), &query.words, range, &mut sentences);
        }
        Self { query, params, progress, reader, sentences }
    }

    /// Returns the alignments with `target` near `windows`. Sentences that the `lexical`
    /// alignments with the same target span are left out.
    pub fn align<'l>(
        &self,
        target: &dyn TargetText,
        windows: &[WindowPair],
        lexical: impl Iterator<Item = &'l Alignment>,
    ) -> Result<Vec<Alignment>> {
        self.progress.check()?;
        let lexical = Vec::from_iter(lexical.filter(|it| it.support != Support::Sentence));
        let (coverage, queries) = (Coverage::new(&lexical), &self.sentences[..]);
        let mut windows = Vec::from_iter(windows);
        windows
            .retain(|it| !coverage.contains(&queries[find_overlapping(queries, &it.query_span)]));
        if windows.is_empty() {
            return Ok(Vec::new());
        }
        let spans = windows.iter().map(|window| window.target_span.clone());
        let targets = read_sentences(target, spans, &self.query.excluded_kinds, &self.reader)?;
        let mut scorer = PairScorer::new([queries, &targets], &self.reader);
        let blocks = windows.iter().map(|WindowPair { query_span, target_span, .. }| {
            [find_overlapping(queries, query_span), find_overlapping(&targets, target_span)]
        });
        let mut seeds = find_seeds(&mut scorer, blocks);
        seeds.retain(|seed| !coverage.contains(&queries[seed.get_ranges()[0].clone()]));

        let mut chains = Vec::new();
        for (kind, seeds) in self.classify_seeds(target, &scorer, seeds)? {
            let extended = extend_seeds(&mut scorer, seeds, kind, self.progress)?;
            chains.extend(extended.into_iter().map(|chain| (chain, kind)));
        }
        let test = SignificanceTest::new(self.query, queries, target, &windows, self.params);
        test.retain_significant(&mut chains, &lexical);
        let mut alignments = Vec::new();
        for (chain, kind) in chains {
            alignments.extend(self.build_alignments(&scorer, &chain, kind, &coverage));
        }
        alignments.sort_by_key(|alignment| alignment.query_span.start);
        // A paraphrase and a translation can overlap.
        alignments.dedup_by(|next, kept| next.query_span.start < kept.query_span.end);
        Ok(alignments)
    }

    fn classify_seeds(
        &self,
        target: &dyn TargetText,
        scorer: &PairScorer,
        seeds: Vec<Chain>,
    ) -> Result<[(Kind, Vec<Chain>); 2]> {
        let mut classes = [Kind::Paraphrase, Kind::Translation].map(|kind| (kind, Vec::new()));
        for seed in seeds {
            let [query_range, target_range] = seed.get_ranges();
            let index = usize::from(is_translation(
                &self.query.text[get_context_span(scorer.sentences[0], query_range)],
                &target.get_window(get_context_span(scorer.sentences[1], target_range))?.1,
            ));
            classes[index].1.push(seed);
        }
        Ok(classes)
    }

    /// The parts of `chain` outside `coverage`. Its covered pairs count only as evidence for them.
    fn build_alignments(
        &self,
        scorer: &PairScorer,
        chain: &Chain,
        kind: Kind,
        coverage: &Coverage,
    ) -> Vec<Alignment> {
        let ([queries, targets], params) = (scorer.sentences, self.params);
        let get_words = |SentencePair { ranges: [query, _], .. }: &SentencePair| {
            queries[query.start].words.start..queries[query.end - 1].words.end
        };
        let build_alignment = |pairs: &[SentencePair]| {
            let size: u32 = pairs.iter().map(|pair| self.query.words.size(get_words(pair))).sum();
            let score = compute_best_score(pairs, params.gap_penalty, f32::MAX);
            if size < self.query.min_words * WORD_SIZE || score < params.min_uncovered_score {
                return None;
            }
            let (first, last) = (pairs.first()?, pairs.last()?);
            let [query_span, target_span] = [0, 1].map(|side| {
                let range = first.ranges[side].start..last.ranges[side].end;
                narrow(get_span(scorer.sentences[side], range))
            });
            let blocks = pairs.iter().map(|pair| MatchBlock {
                query_words: narrow(get_words(pair)),
                target_span: narrow(get_span(targets, pair.ranges[1].clone())),
            });
            let (support, blocks) = (Support::Counted, blocks.collect());
            Some(Alignment { query_span, target_span, score, kind, support, blocks })
        };
        // A weak pair between strong ones is probably reworded too, but not one at an end.
        let is_strong = |pair: &SentencePair| pair.score >= params.min_end_pair_score;
        let start = chain.pairs.iter().position(is_strong).unwrap_or(0);
        let end = chain.pairs.iter().rposition(is_strong).map_or(0, |last| last + 1);
        let parts = chain.pairs[start..end]
            .split(|pair| coverage.contains(&queries[pair.ranges[0].clone()]));
        parts.filter_map(build_alignment).collect()
    }
}

fn find_overlapping(sentences: &[Sentence], span: &Range<usize>) -> Range<usize> {
    let start = sentences.partition_point(|sentence| sentence.span.end <= span.start);
    start..sentences.partition_point(|sentence| sentence.span.start < span.end).max(start)
}
