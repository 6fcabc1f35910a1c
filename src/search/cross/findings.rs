//! The groups and pairs of a collection, and the part of them that one document's report needs.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::collection::{Entry, SourceRequest};
use super::schedule::PAIR_BYTES;
use super::store::{Record, RecordStore};
use crate::alignment::{Alignment, Support};
use crate::analysis::ranges::{clip_ranges, union, wide};
use crate::analysis::shingles::find_repeats;
use crate::collector::groups::table::{GroupTable, OccurrenceAddress, OccurrenceEntry};
use crate::collector::matches::{DocIdentity, GroupReference};
use crate::collector::query_document::QueryDocument;
use crate::collector::results::{AlsoIn, GroupMembership, Passage, Report};
use crate::error::Result;
use crate::extract::{Document, ReadAccess};
use crate::retrieval::query::AnalyzedQuery;
use crate::search::searcher::Searcher;

/// An occurrence is aligned with at least this many others. With one only, each edit of that one would
/// lower the similarity of all the others.
const MIN_REPRESENTATIVES: usize = 2;

/// Documents are identified by their index in `entries`.
pub struct Findings {
    pub entries: Vec<Entry>,
    pub access: ReadAccess,
    /// The groups that replace pairs.
    pub groups: GroupTable,
    pub(super) store: RecordStore,
    /// The keys of the common n-grams that were searched in short phrases, and formed no group.
    pub(super) exhausted_keys: foldhash::HashSet<u32>,
}

/// The matches of one document, before they are located in their sources.
#[derive(Default)]
pub struct ReportPlan {
    pub requests: Vec<SourceRequest>,
    pub shared_excluded: Vec<Range<usize>>,
}

impl Findings {
    pub fn new((entries, access): (Vec<Entry>, ReadAccess)) -> Self {
        Self {
            store: RecordStore::new(entries.len()),
            groups: GroupTable::default(),
            exhausted_keys: Default::default(),
            entries,
            access,
        }
    }

    pub fn find_document(&self, id: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.id.as_str().cmp(id)).ok()
    }

    pub fn get_ids(&self, documents: &[usize]) -> Vec<&str> {
        documents.iter().map(|&document| &*self.entries[document].id).collect()
    }

    /// What `document` adds to the size of a batch of reports.
    pub fn estimate_report_size(&self, document: usize) -> u64 {
        self.entries[document].byte_count
            + PAIR_BYTES * u64::from(self.store.count_records(document))
    }

    pub fn has_matches(&self, document: usize) -> bool {
        self.store.count_records(document) > 0
            || !self.groups.get_addresses(&self.entries[document].id).is_empty()
    }

    /// The ranges of words of the document `id` that are in groups, each with its occurrence.
    pub fn iter_grouped_words(
        &self,
        id: &str,
        query: &AnalyzedQuery,
    ) -> impl Iterator<Item = (OccurrenceAddress, Range<usize>)> {
        self.groups.get_addresses(id).iter().flat_map(move |&address| {
            let covered = self.groups.get_occurrence(address).span.covered.iter();
            let parts = covered.flat_map(|bytes| query.order.iter_reordered(wide(bytes)));
            parts.map(move |bytes| (address, query.find_words(bytes)))
        })
    }

    /// The sorted, disjoint ranges of those words.
    pub fn merge_grouped_words(&self, id: &str, query: &AnalyzedQuery) -> Vec<Range<usize>> {
        union(self.iter_grouped_words(id, query).map(|(_, words)| words).collect())
    }

    /// `query` is the analysis of the text of `document`.
    pub fn plan_report(
        &self,
        searcher: &Searcher,
        document: usize,
        query: &QueryDocument,
    ) -> Result<ReportPlan> {
        let (id, analyzed) = (&self.entries[document].id, &query.analyzed);
        let grouped = self.merge_grouped_words(id, analyzed);
        let (mut plan, mut pairs) = (ReportPlan::default(), Vec::new());
        for record in self.store.read_records(document)? {
            match record {
                Record::Pair { other, alignments } => {
                    let ungrouped = alignments.iter().filter_map(|stored| {
                        let alignment = stored.to_alignment(analyzed);
                        alignment.filter(|it| {
                            stored.is_exclusive || exceeds_groups(analyzed, it, &grouped)
                        })
                    });
                    pairs.extend(ungrouped.map(|alignment| (&*self.entries[other].id, alignment)));
                }
                Record::SharedExcluded(ranges) => plan.shared_excluded = ranges,
                Record::ListedBy(_) => {}
            }
        }
        let mut requests = BTreeMap::<&str, SourceRequest>::new();
        // The other document of a pair aligns a passage with only one of its copies in this one.
        let passages =
            Vec::from_iter(pairs.iter().filter(|(_, it)| it.support == Support::Counted));
        let originals = Vec::from_iter(
            passages.iter().map(|(_, it)| analyzed.find_words(wide(&it.query_span))),
        );
        for (words, original) in
            find_repeats(&analyzed.words, &originals, analyzed.get_min_passage_size())
        {
            let (source_id, alignment) = passages[original];
            requests.entry(source_id).or_default().occurrences.push((
                words,
                alignment.target_span.clone(),
                None,
            ));
        }
        for (source_id, alignment) in pairs {
            requests.entry(source_id).or_default().alignments.push(alignment);
        }
        for &address in self.groups.get_addresses(id) {
            let words =
                analyzed.find_original_words(wide(&self.groups.get_occurrence(address).span.bytes));
            let document_count = self.groups.groups[address.0].document_count;
            let reference = GroupReference { index: address.0 as u32, document_count };
            for other in self.select_representatives(searcher, query.document, address) {
                let request = requests.entry(&self.groups.get_identity(other).id).or_default();
                request.occurrences.push((
                    words.clone(),
                    other.span.bytes.clone(),
                    Some(reference),
                ));
            }
        }
        requests.retain(|id, _| searcher.options.own_ids.iter().all(|own_id| own_id != id));
        let to_request = |(id, request): (&str, _)| SourceRequest { id: id.to_owned(), ..request };
        plan.requests = requests.into_iter().map(to_request).collect();
        Ok(plan)
    }

    /// Completes the groups in the `report` of `document`. `numbers` has each group's number, or
    /// `None` if the group is not reported.
    pub fn add_groups(
        &self,
        searcher: &Searcher,
        document: usize,
        numbers: &[Option<u32>],
        report: &mut Report,
    ) {
        let id = &self.entries[document].id;
        for &address in self.groups.get_addresses(id) {
            let (offset, length) = self.groups.get_occurrence(address).span.characters;
            let document_count = self.groups.groups[address.0].document_count;
            report.groups.extend(numbers[address.0].map(|group| GroupMembership {
                group,
                document_count,
                offset,
                length,
            }));
        }
        report.groups.sort_by_key(|membership| membership.offset);
        let fields =
            Document { metadata: report.metadata.clone(), ..Document::new(&report.document, "") };
        for source in &mut report.sources {
            for passage in &mut source.passages {
                let Some(group) = passage.group.map(|index| index as usize) else { continue };
                passage.group = numbers[group];
                self.list_members(searcher, &fields, group, [id, &source.id], passage);
            }
        }
    }

    /// The occurrences in other documents to align the one at `address` with. Those whose sources
    /// count come first, so that an excluded representative hides no other member.
    fn select_representatives(
        &self,
        searcher: &Searcher,
        document: &Document,
        address: OccurrenceAddress,
    ) -> Vec<&OccurrenceEntry> {
        let (own, group) = (self.groups.get_occurrence(address), &self.groups.groups[address.0]);
        let occurrences = &group.occurrences;
        let mut seen = HashSet::from([&self.groups.get_identity(own).id]);
        let preferred = group.earliest.iter().map(|it| &it.1).chain(&own.aligned_with);
        let count = preferred.clone().count().max(MIN_REPRESENTATIVES);
        let preferred = preferred.map(|&index| &occurrences[index]);
        let counted = preferred.clone().chain(occurrences).filter(|it| {
            let identity = self.groups.get_identity(it);
            searcher.check_source(identity, document).is_none()
                && !searcher.options.own_ids.contains(&identity.id)
                && seen.insert(&identity.id)
        });
        let selected = Vec::from_iter(counted.take(count));
        if selected.is_empty() {
            own.aligned_with.iter().map(|&index| &occurrences[index]).collect()
        } else {
            selected
        }
    }

    /// Adds the documents of `group` besides the two `pair_ids` to the other sources of `passage`.
    fn list_members(
        &self,
        searcher: &Searcher,
        document: &Document,
        group: usize,
        pair_ids: [&String; 2],
        passage: &mut Passage,
    ) {
        let entry = &self.groups.groups[group];
        passage.also_in_count = passage.also_in_count.max(entry.document_count.saturating_sub(2));
        for occurrence in &entry.occurrences {
            let identity @ DocIdentity { id, .. } = self.groups.get_identity(occurrence);
            if passage.also_in.len() >= searcher.options.max_also_in as usize {
                break;
            }
            if !pair_ids.contains(&id) && passage.also_in.iter().all(|listed| listed.id != *id) {
                let (source_offset, source_length) = occurrence.span.characters;
                passage.also_in.push(AlsoIn {
                    id: id.clone(),
                    offset: passage.offset,
                    length: passage.length,
                    source_offset,
                    source_length,
                    equal: false,
                    excluded: searcher.check_source(identity, document),
                });
            }
        }
    }
}

/// Whether `alignment` is a match besides the `grouped` words, which a later search may have found.
fn exceeds_groups(query: &AnalyzedQuery, alignment: &Alignment, grouped: &[Range<usize>]) -> bool {
    let blocks = || alignment.blocks.iter().map(|block| wide(&block.query_words));
    let matched_size: u32 = blocks().map(|block| query.words.size(block)).sum();
    let grouped_parts = blocks().flat_map(|block| clip_ranges(grouped, block));
    let grouped_size: u32 = grouped_parts.map(|part| query.words.size(part)).sum();
    matched_size - grouped_size >= query.get_min_passage_size().min(matched_size * 3 / 4)
}
