//! The results of a cross: linking the clusters, and streaming the reports and the groups.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::collection::Collection;
use super::discovery::discover_matches;
use super::findings::{Findings, ReportPlan};
use super::schedule::iter_batches;
use super::store::Record;
use crate::analysis::ranges::union;
use crate::analysis::{WORD_SIZE, Words};
use crate::collector::clusters::ClusterSet;
use crate::collector::cross::{PairListing, has_pair, retain_evidence};
use crate::collector::groups::draft::{GroupCriteria, GroupDraft, find_groups};
use crate::collector::groups::table::GroupTable;
use crate::collector::matches::Matches;
use crate::collector::query_document::QueryDocument;
use crate::collector::results::{Group, Occurrence, Passage, Report, Stretch};
use crate::error::{Error, Parameter, Result};
use crate::search::method::Method;
use crate::search::searcher::Searcher;

/// The reports that link the clusters are kept up to this size. The others are built again.
const MAX_CACHE_BYTES: usize = 32 << 20;

/// The result of a cross, whose pairs are in a temporary file. Its heap grows with the number of
/// documents, and not with the number of pairs.
pub struct CrossResults<'a> {
    collection: Box<dyn Collection + 'a>,
    searcher: Searcher<'a>,
    findings: Findings,
    /// The groups of at most `group_threshold` documents, which are reported as pairs.
    small_groups: GroupTable,
    /// For each group of `findings`, the first document in whose report it counts.
    first_documents: Vec<Option<usize>>,
    /// For each of those groups, its number if it counts in any report.
    group_numbers: Vec<Option<u32>>,
    clusters: ClusterSet,
    /// Reports without their texts, by document.
    cache: foldhash::HashMap<usize, Report>,
    /// The reports of the inputs that are not in the collection, sorted by id.
    unreadable: Vec<Report>,
}

impl<'a> CrossResults<'a> {
    pub(crate) fn search_collection(
        collection: Box<dyn Collection + 'a>,
        searcher: Searcher<'a>,
        unreadable: Vec<Report>,
    ) -> Result<Self> {
        let findings = discover_matches(&*collection, &searcher)?;
        let mut results = Self::new(collection, searcher, findings, unreadable);
        let matched =
            (0..results.findings.entries.len()).filter(|&it| results.findings.has_matches(it));
        let mut cache_bytes = 0;
        for batch in
            Vec::from_iter(iter_batches(matched, |it| results.findings.estimate_report_size(it)))
        {
            let reports = results.build_reports(&batch)?;
            for (document, (report, drafts)) in batch.into_iter().zip(reports) {
                drafts
                    .into_iter()
                    .for_each(|draft| results.small_groups.insert_group(draft.occurrences));
                results.link_report(document, &report)?;
                cache_bytes += estimate_size(&report);
                if cache_bytes <= MAX_CACHE_BYTES {
                    results.cache.insert(document, Report { text: String::new(), ..report });
                }
            }
        }
        results.small_groups = std::mem::take(&mut results.small_groups).merge_fragments();
        results.link_groups();
        Ok(results)
    }

    /// The results of another method, from the `reports` of all the documents in id order.
    pub(crate) fn from_reports(
        collection: Box<dyn Collection + 'a>,
        searcher: Searcher<'a>,
        unreadable: Vec<Report>,
        reports: Vec<Report>,
    ) -> Result<Self> {
        let findings = Findings::new(collection.list_entries()?);
        let mut results = Self::new(collection, searcher, findings, unreadable);
        for (document, mut report) in reports.into_iter().enumerate() {
            retain_evidence(&mut report);
            results.link_report(document, &report)?;
            results.cache.insert(document, report);
        }
        Ok(results)
    }

    /// Passes each document's report to `sink`, in id order. With `pairs_once`, each pair and each
    /// group is listed in only one report, and the others name that one in
    /// [`listed_under`](Report::listed_under).
    pub fn for_each_report(
        &self,
        pairs_once: bool,
        mut sink: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        self.for_each_listing(pairs_once, |report, _| sink(report))
    }

    /// Passes each passage group to `sink`, by number: first the
    /// [large ones](Self::for_each_large_group), and then those that the reports list as pairs.
    pub fn for_each_group(&self, mut sink: impl FnMut(Group) -> Result<()>) -> Result<()> {
        if self.searcher.options.method != Method::Adaptive {
            let problem = "must be adaptive to list passage groups";
            return Err(Error::invalid_parameter(Parameter::Method, problem));
        }
        self.for_each_large_group(&mut sink)?;
        let first_number = self.group_numbers.iter().flatten().count() as u32 + 1;
        let mut small = (first_number..).zip(self.small_groups.sort_by_size());
        small.try_for_each(|(number, index)| {
            sink(self.load_group(&self.small_groups, index, number)?)
        })
    }

    /// Passes to `sink` the groups that replace pairs, and that [`Report::groups`] refers to. One
    /// can have fewer than `group_threshold` documents, if more than that have each of its phrases.
    pub fn for_each_large_group(&self, mut sink: impl FnMut(Group) -> Result<()>) -> Result<()> {
        let table = &self.findings.groups;
        let mut large =
            table.sort_by_size().into_iter().filter_map(|it| Some((self.group_numbers[it]?, it)));
        large.try_for_each(|(number, index)| sink(self.load_group(table, index, number)?))
    }

    pub(crate) fn for_each_listing(
        &self,
        pairs_once: bool,
        mut sink: impl FnMut(Report, PairListing) -> Result<()>,
    ) -> Result<()> {
        let (entries, mut unreadable) = (&self.findings.entries, self.unreadable.iter().peekable());
        let clusters = self.clusters.assign_numbers();
        for batch in iter_batches(0..entries.len(), |it| self.findings.estimate_report_size(it)) {
            let (mut reports, mut listings) = (self.load_reports(&batch)?, Vec::new());
            for (&document, report) in batch.iter().zip(&mut reports) {
                report.cluster = clusters[document];
                self.findings.add_groups(&self.searcher, document, &self.group_numbers, report);
                listings.push(self.get_listing(document)?);
                if pairs_once {
                    listings[listings.len() - 1].apply(report);
                }
            }
            self.add_overlaps(&mut reports)?;
            for (report, listing) in reports.into_iter().zip(listings) {
                while let Some(earlier) = unreadable.next_if(|it| it.document < report.document) {
                    sink(earlier.clone(), PairListing::default())?;
                }
                sink(report, listing)?;
            }
        }
        unreadable.try_for_each(|report| sink(report.clone(), PairListing::default()))
    }

    fn new(
        collection: Box<dyn Collection + 'a>,
        searcher: Searcher<'a>,
        findings: Findings,
        mut unreadable: Vec<Report>,
    ) -> Self {
        unreadable.sort_by(|a, b| a.document.cmp(&b.document));
        Self {
            small_groups: GroupTable::default(),
            first_documents: vec![None; findings.groups.groups.len()],
            group_numbers: vec![None; findings.groups.groups.len()],
            clusters: ClusterSet::new(findings.entries.len()),
            cache: foldhash::HashMap::default(),
            collection,
            searcher,
            findings,
            unreadable,
        }
    }

    /// The report of each document of `batch`, with its groups by index, and its small groups.
    fn build_reports(&self, batch: &[usize]) -> Result<Vec<(Report, Vec<GroupDraft>)>> {
        let (searcher, findings) = (&self.searcher, &self.findings);
        let documents = self.collection.load_documents(&findings.get_ids(batch))?;
        let analyze = |(&number, document)| {
            searcher.options.progress.check()?;
            let analysis = searcher.analyze_stored(document)?;
            let plan = match &analysis {
                ControlFlow::Continue(query) => findings.plan_report(searcher, number, query)?,
                ControlFlow::Break(_) => ReportPlan::default(),
            };
            Ok((analysis, plan))
        };
        let mut analyses: Vec<_> =
            batch.par_iter().zip(&documents).with_max_len(1).map(analyze).collect::<Result<_>>()?;
        let queries =
            Vec::from_iter(analyses.iter_mut().filter_map(|(analysis, plan)| match analysis {
                ControlFlow::Continue(query) => Some((&*query, std::mem::take(&mut plan.requests))),
                ControlFlow::Break(_) => None,
            }));
        let mut located = self.collection.locate_sources(searcher, &queries)?.into_iter();
        let add_matches = |(analysis, plan): (ControlFlow<_, _>, ReportPlan)| {
            analysis.map_continue(|query| {
                (
                    query,
                    Matches {
                        shared_excluded: plan.shared_excluded,
                        ..located.next().unwrap_or_default()
                    },
                )
            })
        };
        let matched: Vec<_> = analyses.into_iter().map(add_matches).collect();
        let collect = |matched| match matched {
            ControlFlow::Continue((query, matches)) => self.collect_report(&query, matches),
            ControlFlow::Break(unchecked) => (unchecked, Vec::new()),
        };
        Ok(matched.into_par_iter().map(collect).collect())
    }

    fn collect_report(
        &self,
        query: &QueryDocument,
        mut matches: Matches,
    ) -> (Report, Vec<GroupDraft>) {
        let mut report = self.searcher.collect(query, &matches);
        retain_evidence(&mut report);
        let paired = foldhash::HashSet::from_iter(
            report.sources.iter().filter(|it| has_pair(it)).map(|it| &it.id),
        );
        matches.sources.retain(|source| paired.contains(&source.identity.id));
        let grouped = self.findings.merge_grouped_words(&query.document.id, &query.analyzed);
        let skipped = union([grouped, query.analyzed.excluded.clone()].concat());
        let drafts = find_groups(
            query,
            &matches.sources,
            &GroupCriteria { min_source_count: 1, background: &[], skipped: &skipped },
        );
        (report, drafts)
    }

    fn link_report(&mut self, document: usize, report: &Report) -> Result<()> {
        for source in &report.sources {
            let counted = source.passages.iter().filter(|passage| passage.excluded.is_none());
            for group in counted.filter_map(|passage| passage.group) {
                self.first_documents[group as usize].get_or_insert(document);
            }
            if let Some(other) =
                self.findings.find_document(&source.id).filter(|_| has_pair(source))
            {
                self.clusters.link_documents(document, other);
                self.findings.store.push_record(other, &Record::ListedBy(document))?;
            }
        }
        Ok(())
    }

    /// Numbers the groups that count in some report, and puts the members of each in one cluster.
    fn link_groups(&mut self) {
        let table = &self.findings.groups;
        let counted =
            table.sort_by_size().into_iter().filter_map(|it| Some((it, self.first_documents[it]?)));
        for (number, (group, first_document)) in (1..).zip(counted) {
            self.group_numbers[group] = Some(number);
            let ids = table.groups[group].occurrences.iter().map(|it| &table.get_identity(it).id);
            for member in ids.filter_map(|id| self.findings.find_document(id)) {
                self.clusters.link_documents(first_document, member);
            }
        }
    }

    fn load_reports(&self, batch: &[usize]) -> Result<Vec<Report>> {
        let (cached, uncached): (Vec<_>, Vec<_>) =
            batch.iter().partition(|it| self.cache.contains_key(it));
        let spans =
            Vec::from_iter(self.findings.get_ids(&cached).into_iter().map(|id| (id, 0..u32::MAX)));
        let (mut texts, mut built) = (
            self.collection.read_spans(&spans)?.into_iter(),
            self.build_reports(&uncached)?.into_iter(),
        );
        let get_report = |document| match self.cache.get(document) {
            Some(report) => Some(Report { text: texts.next()?, ..report.clone() }),
            None => Some(built.next()?.0),
        };
        Ok(batch.iter().filter_map(get_report).collect())
    }

    fn get_listing(&self, document: usize) -> Result<PairListing> {
        let (findings, mut listing) = (&self.findings, PairListing::default());
        for record in findings.store.read_records(document)? {
            if let Record::ListedBy(other) = record {
                listing.listed_by.insert(findings.entries[other].id.clone());
            }
        }
        for &(group, _) in findings.groups.get_addresses(&findings.entries[document].id) {
            if let (Some(number), Some(first)) =
                (self.group_numbers[group], self.first_documents[group])
                && first != document
            {
                listing.groups_listed_under.insert(number, findings.entries[first].id.clone());
            }
        }
        Ok(listing)
    }

    /// Only the sources that remain listed get a kernel and a plot. Other methods have their own.
    fn add_overlaps(&self, reports: &mut [Report]) -> Result<()> {
        if self.searcher.options.method != Method::Adaptive {
            return Ok(());
        }
        let texts = Vec::from_iter(reports.iter().map(|report| {
            (&*report.text, report.sources.iter().map(|source| &*source.id).collect())
        }));
        let overlaps = self.collection.measure_overlaps(&self.searcher, &texts)?;
        let sources = reports.iter_mut().flat_map(|report| &mut report.sources);
        overlaps.into_iter().zip(sources).for_each(|(overlap, source)| overlap.write_to(source));
        Ok(())
    }

    fn load_group(&self, table: &GroupTable, index: usize, number: u32) -> Result<Group> {
        self.searcher.options.progress.check()?;
        let entry = &table.groups[index];
        let mut occurrences =
            Vec::from_iter(entry.occurrences.iter().map(|it| (table.get_identity(it), &it.span)));
        occurrences.sort_by_key(|(identity, span)| (&identity.id, span.bytes.start));
        let spans =
            Vec::from_iter(occurrences.iter().map(|(it, span)| (&*it.id, span.bytes.clone())));
        let occurrences = occurrences.iter().zip(self.collection.read_spans(&spans)?).map(
            |((identity, span), text)| {
                let (offset, length) = span.characters;
                Occurrence {
                    document: identity.id.clone(),
                    offset,
                    length,
                    metadata: identity.metadata.clone(),
                    text,
                }
            },
        );
        let occurrences: Vec<_> = occurrences.collect();
        let mut texts = Vec::from_iter(occurrences.iter().map(|occurrence| &occurrence.text));
        texts.sort_by_key(|text| text.len());
        let words = Words::new(texts[texts.len() / 2]);
        let word_count = words.size(0..words.len()).div_ceil(WORD_SIZE);
        Ok(Group { group: number, word_count, occurrences, access: self.findings.access })
    }
}

/// The approximate heap size of `report` without its text.
fn estimate_size(report: &Report) -> usize {
    let passages = report.sources.iter().flat_map(|source| &source.passages);
    let get_size = |it: &Passage| {
        2 * size_of::<Passage>() + it.source_text.len() + size_of::<Stretch>() * it.stretches.len()
    };
    2 * size_of::<Report>()
        + size_of_val(&report.counted_matches.words[..])
        + size_of_val(&report.flags[..])
        + passages.map(get_size).sum::<usize>()
}
