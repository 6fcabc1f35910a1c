//! The alignment stage: merging and aligning one query with each of its targets.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;

use super::options::QueryOptions;
use super::semantic::SemanticQuery;
use crate::alignment::lexical::{LexicalAligner, SearchHints};
use crate::alignment::merge::{SeedHits, merge, merge_complete, merge_stored};
use crate::alignment::sentence::add_sentence_matches;
use crate::analysis::{GramArray, Grams};
use crate::collector::attribution::Collector;
use crate::collector::matches::{InMemoryTarget, SourceMatch};
use crate::collector::overlap::{DocumentSize, Overlap, OverlapQuery};
use crate::collector::query_document::QueryDocument;
use crate::error::Result;
use crate::extract::Document;
use crate::index::StoredDocument;
use crate::retrieval::candidate::Candidate;
use crate::retrieval::ngram::retriever::Retrieval;
use crate::retrieval::query::AnalyzedQuery;

/// With fewer hits in all candidates, starting threads costs more than it saves.
const MIN_PARALLEL_HITS: usize = 8000;

/// Verifies the candidates that retrieval found in an index.
pub struct IndexVerifier<'a> {
    query: &'a QueryDocument<'a>,
    retrieval: &'a Retrieval<'a>,
    options: &'a QueryOptions,
    max_plot_points: usize,
}

impl<'a> IndexVerifier<'a> {
    pub fn new(
        query: &'a QueryDocument,
        retrieval: &'a Retrieval,
        options: &'a QueryOptions,
        collector: &dyn Collector,
    ) -> Self {
        Self { query, retrieval, options, max_plot_points: collector.get_max_plot_points() }
    }

    /// The matches of the candidates that have alignments, without their overlaps.
    pub fn verify_candidates(&self) -> Result<Vec<SourceMatch>> {
        let aligner = LexicalAligner::new(&self.query.analyzed, &self.options.scoring.alignment);
        let matches = self.map_all(&self.retrieval.candidates, |candidate| {
            self.options.progress.check()?;
            let target = candidate.doc_address.open()?;
            let seed_keys = candidate.seed_keys.as_deref();
            let seed_hits = seed_keys.map(|keys| self.merge_keys(keys, &target)).transpose()?;
            let (document_counts, max_rare_count) = self.retrieval.get_document_counts();
            let hints =
                SearchHints { confidence: candidate.confidence, document_counts, max_rare_count };
            let mut alignments = aligner.align(&target, seed_hits.as_ref(), hints)?;
            if !candidate.sentence_keys.is_empty() {
                let hits = self.merge_keys(&candidate.sentence_keys, &target)?;
                add_sentence_matches(&self.query.analyzed, &target, &hits, &mut alignments)?;
            }
            let source = SourceMatch::new(&target, alignments)?;
            Ok(source.map(|source| SourceMatch { score: candidate.score, ..source }))
        })?;
        Ok(matches.into_iter().flatten().collect())
    }

    /// The overlap of each of the candidates with these `ids`. It is empty for any other id.
    pub fn measure_overlaps<'i>(
        &self,
        ids: impl ExactSizeIterator<Item = &'i str>,
    ) -> Result<Vec<Overlap>> {
        let Some(first) = self.retrieval.candidates.first().filter(|_| ids.len() > 0) else {
            return Ok(ids.map(|_| Overlap::default()).collect());
        };
        let by_id =
            self.retrieval.candidates.iter().map(|it| Ok((it.doc_address.open()?.id()?, it)));
        let by_id: HashMap<&str, &Candidate> = by_id.collect::<Result<_>>()?;
        let candidates: Vec<_> = ids.map(|id| by_id.get(id)).collect();
        // Retrieval has only the n-grams at anchors, in reading order.
        let grams = first.doc_address.segment.grams;
        let own_text = (grams == Grams::Bytes || !self.query.analyzed.order.is_identity())
            .then(|| OverlapQuery::new(&self.query.document.text, grams));
        let query_size =
            LazyLock::new(|| DocumentSize::from_array(&self.retrieval.get_ngrams().array));
        self.map_all(&candidates, |candidate| {
            let Some(candidate) = candidate else { return Ok(Overlap::default()) };
            let target = candidate.doc_address.open()?;
            if let Some(own_text) = &own_text {
                return own_text.measure_overlap(&target, self.max_plot_points);
            }
            let hits = merge_complete(&self.retrieval.get_ngrams().array, &target, || {
                self.merge_keys(&self.retrieval.get_possible_keys(candidate), &target)
            })?;
            let sizes = [*query_size, DocumentSize::from_stored(&target)];
            Ok(Overlap::new(&hits, sizes, self.max_plot_points))
        })
    }

    fn merge_keys(&self, keys: &[u32], target: &StoredDocument) -> Result<SeedHits> {
        let ngrams = self.retrieval.get_ngrams();
        merge_stored(&ngrams.array, keys.iter().map(|&key| ngrams.get_run(key)), target)
    }

    fn map_all<T: Sync, R: Send>(
        &self,
        items: &[T],
        map: impl Fn(&T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        if self.retrieval.count_hits() < MIN_PARALLEL_HITS {
            items.iter().map(map).collect()
        } else {
            items.par_iter().with_max_len(1).map(map).collect()
        }
    }
}

/// Verifies targets that the user names, with no index.
pub struct PairVerifier<'a> {
    query: &'a AnalyzedQuery<'a>,
    aligner: LexicalAligner<'a>,
    array: GramArray<'a>,
    /// The n-grams in the query's own order, if that is not its reading order.
    own_array: Option<GramArray<'a>>,
    query_size: OnceLock<DocumentSize>,
    max_plot_points: usize,
}

impl<'a> PairVerifier<'a> {
    pub fn new(
        query: &'a QueryDocument,
        options: &'a QueryOptions,
        collector: &dyn Collector,
    ) -> Self {
        Self {
            query: &query.analyzed,
            aligner: LexicalAligner::new(&query.analyzed, &options.scoring.alignment),
            array: GramArray::of_words(&query.analyzed.text, &query.analyzed.words),
            own_array: (!query.analyzed.order.is_identity())
                .then(|| GramArray::new(&query.document.text, Grams::Words)),
            query_size: OnceLock::new(),
            max_plot_points: collector.get_max_plot_points(),
        }
    }

    pub fn verify_target(
        &self,
        document: &Document,
        semantic: Option<&SemanticQuery>,
    ) -> Result<Option<SourceMatch>> {
        let (target, array) =
            (InMemoryTarget::new(document), GramArray::new(&document.text, Grams::Words));
        let hits = merge(&self.array, &array)?;
        let mut alignments = self.aligner.align(&target, Some(&hits), SearchHints::default())?;
        add_sentence_matches(self.query, &target, &hits, &mut alignments)?;
        if let Some(semantic) = semantic {
            alignments.extend(semantic.align_text(&target, &alignments)?);
        }
        let Some(source) = SourceMatch::new(&target, alignments)? else { return Ok(None) };
        let hits = self.own_array.as_ref().map_or(Ok(hits), |own| merge(own, &array))?;
        let query_array = self.own_array.as_ref().unwrap_or(&self.array);
        let query_size = *self.query_size.get_or_init(|| DocumentSize::from_array(query_array));
        let sizes = [query_size, DocumentSize::from_array(&array)];
        Ok(Some(SourceMatch {
            overlap: Overlap::new(&hits, sizes, self.max_plot_points),
            ..source
        }))
    }
}
