//! One search: its validated options, its collector, and the stages of each query.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::input::LoadedQuery;
use super::method::Method;
use super::options::QueryOptions;
use super::own_entries::OwnEntries;
use super::record::{describe_model, describe_options};
use super::semantic::{SemanticQuery, load_model, measure_distances};
use super::verifier::IndexVerifier;
use crate::analysis::Region;
use crate::analysis::structure::{detect_regions, sanitize_regions};
use crate::collector::attribution::Collector;
use crate::collector::exclusions::mask::ExclusionMask;
use crate::collector::exclusions::rules::ExclusionRules;
use crate::collector::exclusions::usage::ExclusionUsage;
use crate::collector::matches::{DocIdentity, Matches, QueryContext, SourceMatch, TargetDocument};
use crate::collector::query_document::QueryDocument;
use crate::collector::record::{Record, RecordedOption, SearchedCollection};
use crate::collector::report_builder::build_report;
use crate::collector::results::{Exclusion, Report, Source, Status};
use crate::embedding::Model;
use crate::error::{Error, Result, Unreadable};
use crate::extract::Document;
use crate::format::encoded_document::digest;
use crate::index::{DocAddress, Index, fingerprint_of};
use crate::retrieval::candidate::Cutoffs;
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::retrieval::ngram::query_ngrams::QueryNgrams;
use crate::retrieval::ngram::retriever::NgramRetriever;
use crate::retrieval::query::AnalyzedQuery;
use crate::retrieval::semantic::NeighborDistances;

pub struct Searcher<'a> {
    pub options: &'a QueryOptions,
    pub collector: &'a dyn Collector,
    rules: ExclusionRules<'a>,
    recorded_options: Arc<[RecordedOption]>,
    /// By index fingerprint, since a search over shards visits several indexes.
    usage_cache: Mutex<HashMap<String, ExclusionUsage>>,
    model: OnceLock<Arc<Model>>,
}

impl<'a> Searcher<'a> {
    pub fn new(options: &'a QueryOptions, collector: &'a dyn Collector) -> Result<Self> {
        options.validate()?;
        let rules = options.compile_exclusions()?;
        let recorded_options = describe_options(options).into();
        Ok(Self {
            options,
            collector,
            rules,
            recorded_options,
            usage_cache: Mutex::default(),
            model: OnceLock::new(),
        })
    }

    /// Checks one document against `index`: analyze, retrieve, align, collect.
    pub fn search(&self, index: &Index, input: &LoadedQuery) -> Result<Report> {
        let query = match self.analyze(&input.document)? {
            ControlFlow::Continue(query) => query,
            ControlFlow::Break(unchecked) => return Ok(unchecked),
        };
        let context = self.get_index_context(index, &input.own_entries)?;
        self.search_analyzed(
            index,
            &query,
            &input.own_entries.skipped,
            Matches { context, ..Matches::default() },
        )
    }

    /// The stages after the analysis. `matches` has the context, and any matches outside `index`.
    pub fn search_analyzed(
        &self,
        index: &Index,
        query: &QueryDocument,
        skipped: &[DocAddress],
        mut matches: Matches,
    ) -> Result<Report> {
        let ngrams = QueryNgrams::new(&query.analyzed.text, &query.analyzed.words, index.grams());

        let retriever = NgramRetriever::new(index, &ngrams)?;
        let frequencies = retriever.count_frequencies();
        let retrieval = retriever.retrieve(
            &frequencies,
            skipped,
            &query.analyzed,
            &self.options.scoring.retrieval,
        )?;

        let verifier = IndexVerifier::new(query, &retrieval, self.options, self.collector);
        matches.sources.extend(verifier.verify_candidates()?);
        let includes = |address: DocAddress| Ok(!skipped.contains(&address));
        self.add_semantic_matches(index, query, includes, None, &mut matches.sources)?;

        let mut report = self.collect(query, &matches);
        // Many candidates can share one passage, so only the listed ones get a kernel.
        let has_overlap = |source: &Source| source.passages.iter().any(|it| it.kind.is_semantic());
        let listed = Vec::from_iter(report.sources.iter_mut().filter(|it| !has_overlap(it)));
        let overlaps = verifier.measure_overlaps(listed.iter().map(|it| &*it.id))?;
        overlaps.into_iter().zip(listed).for_each(|(it, source)| it.write_to(source));
        Ok(report)
    }

    /// The model, if the search is semantic. `index` is `None` for a comparison.
    pub fn load_model(&self, index: Option<&Index>) -> Result<Option<&Model>> {
        let recorded_hash = index.map(|index| index.get_model_identity().map(|it| it.hash));
        if let Some(model) = self.model.get()
            && recorded_hash.is_none_or(|hash| hash == Some(model.get_identity().hash))
        {
            return Ok(Some(model));
        }
        let Some(model) = load_model(index, self.options)? else { return Ok(None) };
        let kept = self.model.get_or_init(|| model.clone());
        if kept.get_identity().hash != model.get_identity().hash {
            return Err(Error::InvalidOption("the shards have different models".into()));
        }
        Ok(Some(kept))
    }

    /// Adds the semantic part of the first step over shards, if `shard` has embeddings.
    pub fn add_neighbor_distances(
        &self,
        shard: &Index,
        query: &AnalyzedQuery,
        frequencies: &mut Frequencies,
    ) -> Result<()> {
        if let Some(model) = self.load_model(Some(shard))? {
            frequencies.neighbor_distances =
                measure_distances(model, shard, &query.text, &self.options.progress)?;
        }
        Ok(())
    }

    /// Appends the paraphrases and translations in the sources that `includes` accepts, if `index`
    /// has embeddings. `distances` are those of the whole collection, if `index` is one of its shards.
    pub fn add_semantic_matches(
        &self,
        index: &Index,
        query: &QueryDocument,
        includes: impl Fn(DocAddress) -> Result<bool> + Sync,
        distances: Option<&NeighborDistances>,
        sources: &mut Vec<SourceMatch>,
    ) -> Result<()> {
        let Some(model) = self.load_model(Some(index))? else { return Ok(()) };
        let max_plot_points = self.collector.get_max_plot_points();
        let query = SemanticQuery::new(model, query, self.options);
        sources.extend(query.search_index(index, distances, includes, sources, max_plot_points)?);
        Ok(())
    }

    /// The first stage. It breaks with the report of a document that cannot be checked.
    pub fn analyze<'d>(
        &self,
        document: &'d Result<Document, Unreadable>,
    ) -> Result<ControlFlow<Report, QueryDocument<'d>>> {
        match document {
            Ok(document) => self.analyze_readable(document),
            Err(unreadable) => Ok(ControlFlow::Break(unreadable.clone().into())),
        }
    }

    pub fn analyze_readable<'d>(
        &self,
        document: &'d Document,
    ) -> Result<ControlFlow<Report, QueryDocument<'d>>> {
        let regions = detect_regions(&document.text, &document.pages, &document.regions);
        self.analyze_with_regions(document, &regions)
    }

    /// Like [`analyze_readable`](Self::analyze_readable), for a document that was loaded from an
    /// index, and so has all its regions.
    pub fn analyze_stored<'d>(
        &self,
        document: &'d Document,
    ) -> Result<ControlFlow<Report, QueryDocument<'d>>> {
        // A shard receives its documents from another process.
        self.analyze_with_regions(document, &sanitize_regions(&document.text, &document.regions))
    }

    fn analyze_with_regions<'d>(
        &self,
        document: &'d Document,
        regions: &[Region],
    ) -> Result<ControlFlow<Report, QueryDocument<'d>>> {
        // The papers' methods read a text in its own order.
        let interruptions = if self.options.method == Method::Adaptive { regions } else { &[] };
        let mut analyzed =
            AnalyzedQuery::new(&document.text, interruptions, self.options.min_words);
        let mask = ExclusionMask::new(&self.rules, &analyzed, &document.text, regions)?;
        (analyzed.excluded, analyzed.excluded_kinds) =
            (mask.merge_ranges(), self.rules.region_kinds.clone());
        if self.options.allows_short_matches() {
            analyzed.allow_short_matches();
        }
        let query = QueryDocument::new(document, analyzed, mask);
        Ok(match query.check_length() {
            None => ControlFlow::Continue(query),
            reason => ControlFlow::Break(Report {
                status: Status::TooShort,
                reason,
                record: Some(self.create_record(None)),
                ..query.build_empty_report()
            }),
        })
    }

    /// The last stage.
    pub fn collect(&self, query: &QueryDocument, matches: &Matches) -> Report {
        let record = Some(self.create_record(Some(&matches.context)));
        Report { record, ..build_report(query, matches, &self.rules, self.collector) }
    }

    fn create_record(&self, context: Option<&QueryContext>) -> Record {
        let collection = context.map(|context| SearchedCollection {
            fingerprint: fingerprint_of(context.grams, context.model_hash, context.digest_sum),
            document_count: context.document_count,
            batch_count: 0,
        });
        let options = match context.and_then(|context| context.model_hash) {
            Some(hash) => {
                self.recorded_options.iter().cloned().chain([describe_model(hash)]).collect()
            }
            None => Arc::clone(&self.recorded_options),
        };
        Record { collection, options }
    }

    /// The matches that one index of all the documents of `shards` would give.
    pub fn merge_shards(
        &self,
        query: &QueryDocument,
        shards: impl IntoIterator<Item = Matches>,
    ) -> Matches {
        let mut matches = Matches::default();
        for shard in shards {
            matches.sources.extend(shard.sources);
            matches.weak_scores.extend(shard.weak_scores);
            matches.context.merge(shard.context);
        }
        let pool_sizes = self.options.scoring.retrieval.get_pool_sizes(&query.analyzed);
        let cutoffs = Cutoffs::select(&mut matches.weak_scores, pool_sizes);
        matches.sources.retain(|source| cutoffs.is_exceeded_by(source.score));
        matches
    }

    /// Why `source` does not count for `document`.
    pub fn check_source(&self, source: &DocIdentity, document: &Document) -> Option<Exclusion> {
        self.rules.check_source(source, document, &[])
    }

    pub fn get_index_context(
        &self,
        index: &Index,
        own_entries: &OwnEntries,
    ) -> Result<QueryContext> {
        let set_aside = own_entries.set_aside.iter();
        Ok(QueryContext {
            set_aside: set_aside.map(|it| it.open()?.get_identity()).collect::<Result<_>>()?,
            identical_ids: own_entries.identical_ids.clone(),
            exclusion_usage: self.get_exclusion_usage(index)?,
            document_count: index.len(),
            digest_sum: index.sum_digests(),
            grams: index.grams(),
            access: index.get_access(),
            model_hash: index.get_model_identity().map(|identity| identity.hash),
        })
    }

    /// The context of a search with one `source` and no index.
    pub fn get_pair_context(&self, source: &Document) -> QueryContext {
        let mut context =
            QueryContext { document_count: 1, access: source.access, ..QueryContext::default() };
        context.digest_sum = digest(source);
        context.model_hash = self.model.get().map(|model| model.get_identity().hash);
        self.rules.record_source(&mut context.exclusion_usage, &source.id, &source.metadata);
        context
    }

    fn get_exclusion_usage(&self, index: &Index) -> Result<ExclusionUsage> {
        if self.rules.is_fully_used(&ExclusionUsage::default()) {
            return Ok(ExclusionUsage::default());
        }
        let mut cache = self.usage_cache.lock().unwrap_or_else(PoisonError::into_inner);
        let fingerprint = index.info().fingerprint;
        if let Some(usage) = cache.get(&fingerprint) {
            return Ok(usage.clone());
        }
        let usage = self.rules.measure_usage(index)?;
        cache.insert(fingerprint, usage.clone());
        Ok(usage)
    }
}
