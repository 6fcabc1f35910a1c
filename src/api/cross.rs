//! The entry points of a cross, for one index and for shards.

use super::index::{check_own_ids, search_each};
use crate::collector::attribution::PairCollector;
use crate::collector::cross::{Cross, restore_texts};
use crate::collector::results::Report;
use crate::error::Result;
use crate::index::Index;
use crate::search::cross::remote::{RemoteCollection, answer_request};
use crate::search::cross::results::CrossResults;
use crate::search::method::Method;
use crate::search::options::QueryOptions;
use crate::search::searcher::Searcher;
use crate::search::shards::create_searcher;

impl Index {
    /// Checks each document against all the others, on all cores, and returns results to stream.
    ///
    /// The result of a [`temporary`](Self::temporary) index lists its unreadable inputs too.
    pub fn run_cross<'a>(&self, options: &'a QueryOptions) -> Result<CrossResults<'a>> {
        check_own_ids(self, options)?;
        let (collection, searcher) =
            (Box::new(self.clone()), Searcher::new(options, &PairCollector)?);
        searcher.load_model(Some(self))?;
        let unreadable = self.iter_unreadable().cloned().map(Report::from).collect();
        if options.method == Method::Adaptive {
            return CrossResults::search_collection(collection, searcher, unreadable);
        }
        let inputs = self.documents_by_id()?.into_iter().map(|(_, doc_address)| doc_address);
        let mut reports = Vec::new();
        search_each(self, inputs, options, &PairCollector, |report| {
            reports.push(Report { text: String::new(), ..report });
            Ok(())
        })?;
        CrossResults::from_reports(collection, searcher, unreadable, reports)
    }

    /// All the results of [`run_cross`](Self::run_cross), in memory.
    pub fn cross(&self, options: &QueryOptions) -> Result<Cross> {
        let (results, mut cross) = (self.run_cross(options)?, Cross::default());
        results.for_each_listing(false, |report, listing| {
            cross.push_report(report, listing);
            Ok(())
        })?;
        if options.method == Method::Adaptive {
            results.for_each_group(|group| {
                cross.groups.push(group);
                Ok(())
            })?;
        }
        Ok(cross)
    }

    /// A report from this index's [`Cross`], with its text and its sources' excerpts loaded.
    pub fn with_texts(&self, report: Report) -> Result<Report> {
        restore_texts(self, report)
    }

    /// This shard's response to a request of [`cross_shards`], which has the same `options`.
    pub fn answer_cross_request(&self, request: &[u8], options: &QueryOptions) -> Result<Vec<u8>> {
        answer_request(self, &create_searcher(options, &PairCollector)?, request)
    }
}

/// The results of [`Index::run_cross`] for one index of the documents of all shards, provided that
/// no id is in two shards.
///
/// `broadcast` passes a request to [`Index::answer_cross_request`] of each shard,
/// and returns all the responses. A request changes nothing, so it can be sent again.
pub fn cross_shards<'a>(
    options: &'a QueryOptions,
    broadcast: impl Fn(Vec<u8>) -> Result<Vec<Vec<u8>>> + Sync + 'a,
) -> Result<CrossResults<'a>> {
    let searcher = create_searcher(options, &PairCollector)?;
    CrossResults::search_collection(Box::new(RemoteCollection(broadcast)), searcher, Vec::new())
}
