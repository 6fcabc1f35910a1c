//! The stages of a search as three steps, for a collection whose shards lie on several machines.

use std::ops::ControlFlow;

use super::method::Method;
use super::options::QueryOptions;
use super::own_entries::OwnEntries;
use super::searcher::Searcher;
use super::verifier::IndexVerifier;
use crate::analysis::structure::detect_regions;
use crate::collector::attribution::{BestSourceCollector, Collector};
use crate::collector::matches::Matches;
use crate::collector::results::Report;
use crate::error::{Error, Result};
use crate::extract::Document;
use crate::index::{DocAddress, Index};
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::retrieval::ngram::query_ngrams::QueryNgrams;
use crate::retrieval::ngram::retriever::NgramRetriever;
use crate::retrieval::query::AnalyzedQuery;

/// The first step.
pub fn count_frequencies(
    searcher: &Searcher,
    shard: &Index,
    document: &Document,
) -> Result<Frequencies> {
    let Document { text, pages, regions, .. } = check_length(document)?;
    let query = AnalyzedQuery::new(text, &detect_regions(text, pages, regions), 1);
    let ngrams = QueryNgrams::new(&query.text, &query.words, shard.grams());
    let mut frequencies = NgramRetriever::new(shard, &ngrams)?.count_frequencies();
    searcher.add_neighbor_distances(shard, &query, &mut frequencies)?;
    Ok(frequencies)
}

/// The steps of a search over shards that follow [`Index::frequencies`]. The result is that of one
/// index of all the shards' documents, provided that no id is in two shards.
///
/// No shard can tell that one of [`QueryOptions::own_ids`] is unknown: ask [`Index::contains`].
pub struct ShardSearch<'a> {
    searcher: Searcher<'a>,
}

impl<'a> ShardSearch<'a> {
    /// As [`Index::query_document`] searches.
    pub fn query(options: &'a QueryOptions) -> Result<Self> {
        Ok(Self { searcher: create_searcher(options, &BestSourceCollector)? })
    }

    /// The first step, like [`Index::frequencies`], but with the `model` of the options.
    pub fn count_frequencies(&self, shard: &Index, document: &Document) -> Result<Frequencies> {
        count_frequencies(&self.searcher, shard, document)
    }

    /// The second step: the matches of a document in one shard, given the sum of the first.
    pub fn matches(
        &self,
        shard: &Index,
        document: &Document,
        frequencies: &Frequencies,
    ) -> Result<Matches> {
        let (searcher, options) = (&self.searcher, self.searcher.options);
        let ControlFlow::Continue(query) = searcher.analyze_readable(check_length(document)?)?
        else {
            return Ok(Matches::default());
        };
        let own_entries = OwnEntries::find(shard, document, options)?;
        let ngrams = QueryNgrams::new(&query.analyzed.text, &query.analyzed.words, shard.grams());
        let retrieval = NgramRetriever::new(shard, &ngrams)?.retrieve(
            frequencies,
            &own_entries.skipped,
            &query.analyzed,
            &options.scoring.retrieval,
        )?;
        let verifier = IndexVerifier::new(&query, &retrieval, options, searcher.collector);
        let mut sources = verifier.verify_candidates()?;
        // Which sources will be listed depends on the other shards.
        let overlaps = verifier.measure_overlaps(sources.iter().map(|it| &*it.identity.id))?;
        sources.iter_mut().zip(overlaps).for_each(|(source, overlap)| source.overlap = overlap);
        let distances = Some(&frequencies.neighbor_distances);
        let includes = |address: DocAddress| Ok(!own_entries.skipped.contains(&address));
        searcher.add_semantic_matches(shard, &query, includes, distances, &mut sources)?;
        let context = searcher.get_index_context(shard, &own_entries)?;
        Ok(Matches { sources, weak_scores: retrieval.weak_scores, context, ..Matches::default() })
    }

    /// The last step: a document's report, from its matches in every shard.
    pub fn report(
        &self,
        document: &Document,
        shards: impl IntoIterator<Item = Matches>,
    ) -> Result<Report> {
        let query = match self.searcher.analyze_readable(check_length(document)?)? {
            ControlFlow::Continue(query) => query,
            ControlFlow::Break(unchecked) => return Ok(unchecked),
        };
        Ok(self.searcher.collect(&query, &self.searcher.merge_shards(&query, shards)))
    }
}

pub fn create_searcher<'a>(
    options: &'a QueryOptions,
    collector: &'a dyn Collector,
) -> Result<Searcher<'a>> {
    if options.method != Method::Adaptive {
        let message = "a search over shards works only with the adaptive method";
        return Err(Error::InvalidOption(message.into()));
    }
    Searcher::new(options, collector)
}

fn check_length(document: &Document) -> Result<&Document> {
    Error::check_length(&document.origin, document.text.len()).map(|()| document)
}
