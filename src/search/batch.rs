//! A batch whose documents are also each other's sources.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use super::cross::collection::{Collection, locate_requests};
use super::cross::discovery::discover_matches;
use super::input::{LoadedQuery, QueryInput};
use super::options::QueryOptions;
use super::own_entries::OwnEntries;
use super::searcher::Searcher;
use crate::collector::matches::Matches;
use crate::collector::results::Report;
use crate::error::{Result, Unreadable};
use crate::extract::{Document, IntoDocument};
use crate::index::Index;
use crate::work::Pipeline;

pub struct Batch {
    pub queries: Vec<BatchQuery>,
    /// The index without the entries that are documents of the batch.
    pub outside: Index,
    /// An index of the batch's documents, unless none is readable.
    pub inside: Option<Index>,
}

/// A document of the batch. Its own entries are resolved before the batch joins the index, so
/// that another document of the batch is never taken for one.
pub struct BatchQuery {
    document: Result<Document, Unreadable>,
    /// Its id as a source. `None` if it is unreadable.
    source_id: Option<String>,
    /// Whether that is the id of its own entry in the index, which has the same text.
    is_indexed: bool,
    own_ids: Vec<String>,
    identical_ids: Vec<String>,
}

/// The index that it is loaded with holds both the inside and the outside of the batch.
impl<'a> QueryInput<'a> for BatchQuery {
    fn get_size(&self) -> u64 {
        self.document.size()
    }

    fn load(self, index: &'a Index, _: &QueryOptions) -> Result<LoadedQuery<'a>> {
        let source_id = self.source_id.filter(|_| !self.is_indexed);
        let stored = source_id.map(|id| index.find(&id)).transpose()?.flatten();
        let mut own_entries =
            OwnEntries::from_ids(index, &self.own_ids)?.skip_query(stored.map(|it| it.doc_address));
        own_entries.identical_ids = self.identical_ids;
        Ok(LoadedQuery { document: self.document, own_entries })
    }
}

impl Batch {
    pub fn read_documents(
        index: &Index,
        documents: impl IntoIterator<Item: IntoDocument>,
        options: &QueryOptions,
    ) -> Result<Self> {
        let (mut queries, mut source_ids, mut id_counts) =
            (Vec::new(), HashSet::new(), HashMap::new());
        let read = |item| BatchQuery::new(index, IntoDocument::into_document(item), options);
        Pipeline::new(&options.progress).run(
            documents,
            IntoDocument::size,
            read,
            |mut query| {
                if let (Ok(document), false) = (&query.document, query.is_indexed) {
                    let count = id_counts.entry(document.id.clone()).or_insert(0);
                    *count += 1;
                    let mut id = match *count {
                        1 => document.id.clone(),
                        count => format!("{} ({count})", document.id),
                    };
                    while index.contains(&id)? || !source_ids.insert(id.clone()) {
                        id += " (batch)";
                    }
                    query.source_id = Some(id);
                }
                queries.push(query);
                Ok(())
            },
        )?;
        let indexed = queries.iter().filter(|query| query.is_indexed);
        let mut indexed_ids: Vec<_> =
            indexed.filter_map(|query| query.source_id.as_deref()).collect();
        indexed_ids.sort_unstable();
        indexed_ids.dedup();
        let stored = indexed_ids.iter().map(|id| index.document(id)).collect::<Result<Vec<_>>>()?;
        let sources = queries.iter().filter(|query| !query.is_indexed).filter_map(|query| {
            Some(Document { id: query.source_id.clone()?, ..query.document.clone().ok()? })
        });
        let mut sources = sources.chain(stored).peekable();
        let build_options =
            index.create_matching_options(options.model.as_deref(), &options.progress)?;
        let inside = sources.peek().is_some().then(|| Index::temporary(sources, &build_options));
        let inside = inside.transpose()?.map(|(inside, _)| inside);
        Ok(Self { outside: index.hide_documents(&indexed_ids)?, inside, queries })
    }

    /// One index of the inside and the outside.
    pub fn join_indexes(&self) -> Result<Index> {
        self.inside.iter().cloned().try_fold(self.outside.clone(), Index::join)
    }

    /// Crosses the inside, and passes each document's report against both sides to `sink`.
    pub fn search_each(
        self,
        searcher: &Searcher,
        mut sink: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let (options, joined) = (searcher.options, self.join_indexes()?);
        let Some(inside) = &self.inside else {
            return self
                .queries
                .into_iter()
                .filter_map(|it| it.document.err())
                .try_for_each(|it| sink(it.into()));
        };
        let findings = discover_matches(inside, searcher)?;
        let mut group_numbers = vec![None; findings.groups.groups.len()];
        (1..)
            .zip(findings.groups.sort_by_size())
            .for_each(|(number, it)| group_numbers[it] = Some(number));
        let search = |input: BatchQuery| {
            let number = input.source_id.as_ref().and_then(|id| findings.find_document(id));
            let (own_ids, batch_id) = (input.own_ids.clone(), input.source_id.clone());
            let input = input.load(&joined, options)?;
            let query = match searcher.analyze(&input.document)? {
                ControlFlow::Continue(query) => query,
                ControlFlow::Break(unchecked) => return Ok(unchecked),
            };
            let number = number.unwrap_or_default();
            let mut plan = findings.plan_report(searcher, number, &query)?;
            plan.requests.retain(|request| !own_ids.contains(&request.id));
            let matches = Matches {
                sources: locate_requests(inside, &query, &plan.requests)?,
                context: searcher.get_index_context(&joined, &input.own_entries)?,
                shared_excluded: plan.shared_excluded,
                ..Matches::default()
            };
            let skipped = OwnEntries::from_ids(&self.outside, &own_ids)?.skipped;
            let mut report = searcher.search_analyzed(&self.outside, &query, &skipped, matches)?;
            findings.add_groups(searcher, number, &group_numbers, &mut report);
            let listed =
                report.sources.iter_mut().filter(|it| findings.find_document(&it.id).is_some());
            let listed: Vec<_> = listed.collect();
            let ids = listed.iter().map(|source| &*source.id).collect();
            let overlaps = inside.measure_overlaps(searcher, &[(&query.document.text, ids)])?;
            overlaps.into_iter().zip(listed).for_each(|(overlap, source)| overlap.write_to(source));
            Ok(Report { batch_id, ..report })
        };
        Pipeline::new(&options.progress).run(self.queries, BatchQuery::get_size, search, sink)
    }
}

impl BatchQuery {
    fn new(
        index: &Index,
        document: Result<Document, Unreadable>,
        options: &QueryOptions,
    ) -> Result<Self> {
        let (mut source_id, mut own_ids, mut identical_ids) = (None, Vec::new(), Vec::new());
        if let Ok(document) = &document {
            let own_entries = OwnEntries::find(index, document, options)?;
            for doc_address in own_entries.set_aside {
                let stored = doc_address.open()?;
                let id = stored.id()?.to_owned();
                // The entries in `own_ids` are hidden from the other documents too.
                if !options.own_ids.contains(&id) && stored.text()? == document.text {
                    source_id = Some(id.clone());
                }
                own_ids.push(id);
            }
            identical_ids = own_entries.identical_ids;
        }
        Ok(Self { document, is_indexed: source_id.is_some(), source_id, own_ids, identical_ids })
    }
}
