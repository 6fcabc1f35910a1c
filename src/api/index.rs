//! The search methods of [`Index`].

use crate::baselines::ranking::{KernelValue, RankOptions, rank_documents};
use crate::baselines::{encoplot, fastdocode};
use crate::collector::attribution::{BestSourceCollector, Collector};
use crate::collector::results::Report;
use crate::error::{Result, Unreadable};
use crate::extract::{Document, IntoDocument};
use crate::index::Index;
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::search::batch::Batch;
use crate::search::input::{ExternalQuery, QueryInput};
use crate::search::method::Method;
use crate::search::options::QueryOptions;
use crate::search::searcher::Searcher;
use crate::search::shards::ShardSearch;
use crate::work::Pipeline;

impl Index {
    /// Checks a text with the default options.
    pub fn query(&self, text: &str) -> Result<Report> {
        self.query_document(("", text), &QueryOptions::default())
    }

    /// Checks one document. If it is unreadable or too short, the report says so.
    pub fn query_document(
        &self,
        document: impl IntoDocument,
        options: &QueryOptions,
    ) -> Result<Report> {
        let mut result = Report::default();
        self.query_each([document], options, |report| {
            result = report;
            Ok(())
        })?;
        Ok(result)
    }

    /// Checks many documents on all cores, and passes their reports to `sink` in order.
    pub fn query_each(
        &self,
        documents: impl IntoIterator<Item: IntoDocument>,
        options: &QueryOptions,
        sink: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        search_each(
            self,
            documents.into_iter().map(ExternalQuery),
            options,
            &BestSourceCollector,
            sink,
        )
    }

    /// Like [`query_each`](Self::query_each), with the other documents of the batch as sources too.
    /// Among themselves they are matched as in a [`cross`](Self::cross).
    ///
    /// A document of the batch whose id the index also has is named with " (batch)" after it,
    /// and the second with one id with " (2)".
    pub fn query_among(
        &self,
        documents: impl IntoIterator<Item: IntoDocument>,
        options: &QueryOptions,
        mut sink: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        check_own_ids(self, options)?;
        let searcher = Searcher::new(options, &BestSourceCollector)?;
        let batch = Batch::read_documents(self, documents, options)?;
        let sink = |mut report: Report| {
            report.record.iter_mut().for_each(|record| record.separate_batch(self));
            sink(report)
        };
        match options.method {
            Method::Adaptive => batch.search_each(&searcher, sink),
            _ => search_each(
                &batch.join_indexes()?,
                batch.queries,
                options,
                &BestSourceCollector,
                sink,
            ),
        }
    }

    /// The first step of a query over shards. [Add](Frequencies::add) up all shards' results.
    pub fn frequencies(&self, document: &Document) -> Result<Frequencies> {
        ShardSearch::query(&QueryOptions::default())?.count_frequencies(self, document)
    }

    /// Gives `sink` the exact kernel values between documents and the index's sources, one ranking
    /// after another. The most similar come first, and ties are ordered by id.
    ///
    /// Returns the documents that could not be read, which have no values.
    pub fn rank(
        &self,
        documents: impl IntoIterator<Item: IntoDocument>,
        options: &RankOptions,
        sink: impl FnMut(KernelValue) -> Result<()>,
    ) -> Result<Vec<Unreadable>> {
        rank_documents(self, documents, options, sink)
    }
}

pub(super) fn check_own_ids(index: &Index, options: &QueryOptions) -> Result<()> {
    options.own_ids.iter().try_for_each(|id| index.open_document(id).map(drop))
}

pub(super) fn search_each<'a, Input: QueryInput<'a>>(
    index: &'a Index,
    inputs: impl IntoIterator<Item = Input>,
    options: &QueryOptions,
    collector: &dyn Collector,
    mut sink: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    check_own_ids(index, options)?;
    let searcher = Searcher::new(options, collector)?;
    searcher.load_model(Some(index))?;
    let sink = |report| {
        options.progress.count_document();
        sink(report)
    };
    match &options.method {
        Method::Adaptive => {
            let search = |input: Input| searcher.search(index, &input.load(index, options)?);
            Pipeline::new(&options.progress).run(inputs, Input::get_size, search, sink)
        }
        Method::Encoplot(settings) => {
            encoplot::search::search_each(&searcher, index, inputs, settings, sink)
        }
        Method::FastDocode(settings) => {
            fastdocode::search::search_each(&searcher, index, inputs, settings, sink)
        }
    }
}
