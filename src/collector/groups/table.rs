//! The groups of a collection, merged from the drafts of its documents.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::draft::{DraftOccurrence, OccurrenceSpan};
use crate::analysis::ranges::{count_covered, union, wide};
use crate::collector::matches::DocIdentity;
use crate::metadata::date::Date;

/// Two spans of one document are adjacent if at most this many bytes lie between them.
const MAX_GAP_BYTES: u32 = 130;

/// The index of a group, and the index of one of its occurrences.
pub type OccurrenceAddress = (usize, usize);

#[derive(Default)]
pub struct GroupTable {
    pub groups: Vec<GroupEntry>,
    members: Vec<Member>,
    member_indexes: HashMap<String, usize>,
}

#[derive(Default)]
pub struct GroupEntry {
    pub document_count: u32,
    /// The date key and the index of the occurrence in the earliest dated document.
    pub earliest: Option<(i64, usize)>,
    /// The first is in the document that formed the group.
    pub occurrences: Vec<OccurrenceEntry>,
}

pub struct OccurrenceEntry {
    member: usize,
    pub span: OccurrenceSpan,
    /// Its bytes before any later draft extended it.
    core: Range<u32>,
    /// The indexes of the occurrences in other documents through which its parts were found.
    pub aligned_with: Vec<usize>,
}

/// A document that has an occurrence.
struct Member {
    identity: DocIdentity,
    addresses: Vec<OccurrenceAddress>,
}

impl GroupTable {
    /// Adds the `occurrences` of one passage as a group, or merges them into its group. The document
    /// that formed that group may lack a part of the passage, or be too different from some copies.
    pub fn insert_group(&mut self, occurrences: Vec<DraftOccurrence>) {
        let group = self.find_same_group(&occurrences).unwrap_or(self.groups.len());
        self.groups.resize_with(self.groups.len().max(group + 1), GroupEntry::default);
        // The index in the group of each of `occurrences`, and the links of the new or longer ones.
        let (mut indexes, mut links) = (Vec::new(), Vec::new());
        for DraftOccurrence { identity, span, aligned_with } in occurrences {
            let adjacent = self.iter_adjacent(&identity.id, &span).find(|it| it.0 == group);
            let (index, is_changed) = match adjacent {
                Some((_, index)) => {
                    (index, self.groups[group].occurrences[index].span.extend_with(span))
                }
                None => (self.push_occurrence(group, identity, span, Vec::new()), true),
            };
            indexes.push(index);
            links.extend(
                aligned_with.into_iter().filter(|_| is_changed).map(|other| (index, other)),
            );
        }
        for (index, other) in links {
            let aligned_with = &mut self.groups[group].occurrences[index].aligned_with;
            aligned_with.extend(Some(indexes[other]).filter(|it| !aligned_with.contains(it)));
        }
    }

    /// Inserts the groups again, largest first, which joins those that turned out to be parts of one.
    pub fn merge_fragments(mut self) -> Self {
        let mut merged = Self::default();
        for group in self.sort_by_size() {
            let entries = std::mem::take(&mut self.groups[group].occurrences).into_iter();
            let to_draft = |OccurrenceEntry { member, span, aligned_with, .. }| DraftOccurrence {
                identity: self.members[member].identity.clone(),
                span,
                aligned_with,
            };
            merged.insert_group(entries.map(to_draft).collect());
        }
        merged
    }

    /// Adds `span` of `identity` to a group, if the bytes that it matches in the document `other_id`
    /// lie mostly in that group. Its copy may be too different for the group's search to find it.
    pub fn join_group(
        &mut self,
        identity: &DocIdentity,
        span: OccurrenceSpan,
        other_id: &str,
        other_bytes: &Range<u32>,
    ) {
        let covers_match = |&&address: &&OccurrenceAddress| {
            let covered =
                union(self.get_occurrence(address).span.covered.iter().map(wide).collect());
            2 * count_covered(&covered, wide(other_bytes)) > other_bytes.len()
        };
        if let Some(&(group, other)) = self.get_addresses(other_id).iter().find(covers_match)
            && self.iter_adjacent(&identity.id, &span).all(|address| address.0 != group)
        {
            self.push_occurrence(group, identity.clone(), span, vec![other]);
        }
    }

    /// Adds a second occurrence to the document that has the one at `original`.
    pub fn insert_repeat(&mut self, original: OccurrenceAddress, span: OccurrenceSpan) {
        let entry = self.get_occurrence(original);
        self.push_occurrence(
            original.0,
            self.get_identity(entry).clone(),
            span,
            entry.aligned_with.clone(),
        );
    }

    /// The occurrences in the document `id`.
    pub fn get_addresses(&self, id: &str) -> &[OccurrenceAddress] {
        self.member_indexes.get(id).map_or(&[], |&member| &self.members[member].addresses)
    }

    pub fn get_occurrence(&self, (group, occurrence): OccurrenceAddress) -> &OccurrenceEntry {
        &self.groups[group].occurrences[occurrence]
    }

    pub fn get_identity(&self, occurrence: &OccurrenceEntry) -> &DocIdentity {
        &self.members[occurrence.member].identity
    }

    /// The indexes of the groups, by descending document count and length.
    pub fn sort_by_size(&self) -> Vec<usize> {
        let mut indexes: Vec<_> = (0..self.groups.len()).collect();
        indexes.sort_by_key(|&index| {
            let group = &self.groups[index];
            Reverse((group.document_count, group.occurrences[0].span.bytes.len()))
        });
        indexes
    }

    /// The group whose passage most `occurrences` overlap, or whose passage they continue.
    fn find_same_group(&self, occurrences: &[DraftOccurrence]) -> Option<usize> {
        // For each group, the numbers of `occurrences` that are in its core and that are adjacent.
        let mut counts = BTreeMap::<usize, (usize, usize)>::new();
        for DraftOccurrence { identity, span, .. } in occurrences {
            for address in self.iter_adjacent(&identity.id, span) {
                let (core, bytes) = (&self.get_occurrence(address).core, &span.bytes);
                let overlap = (core.start.max(bytes.start)..core.end.min(bytes.end)).len();
                let (core_count, adjacent_count) = counts.entry(address.0).or_default();
                *core_count += usize::from(2 * overlap > core.len().min(bytes.len()));
                *adjacent_count += 1;
            }
        }
        let (group, (core_count, adjacent_count)) =
            counts.into_iter().max_by_key(|&(group, counts)| (counts, Reverse(group)))?;
        // A close copy that is not in the group lacks its passage, so joining it would chain two.
        let would_chain = |DraftOccurrence { identity, span, .. }: &DraftOccurrence| {
            span.is_close_copy && self.iter_adjacent(&identity.id, span).all(|it| it.0 != group)
        };
        let is_continuation =
            || 4 * adjacent_count >= 3 * occurrences.len() && !occurrences.iter().any(would_chain);
        (2 * core_count >= occurrences.len() || is_continuation()).then_some(group)
    }

    /// The occurrences in the document `id` that overlap `span` or are adjacent to it.
    fn iter_adjacent(
        &self,
        id: &str,
        span: &OccurrenceSpan,
    ) -> impl Iterator<Item = OccurrenceAddress> {
        self.get_addresses(id).iter().copied().filter(move |&address| {
            let (a, b) = (&self.get_occurrence(address).span.bytes, &span.bytes);
            a.start.max(b.start) <= a.end.min(b.end) + MAX_GAP_BYTES
        })
    }

    /// Returns the index of the new occurrence.
    fn push_occurrence(
        &mut self,
        group: usize,
        identity: DocIdentity,
        span: OccurrenceSpan,
        aligned_with: Vec<usize>,
    ) -> usize {
        let date_key = identity.parse_date().map(Date::get_sort_key);
        let member = *self.member_indexes.entry(identity.id.clone()).or_insert_with(|| {
            self.members.push(Member { identity, addresses: Vec::new() });
            self.members.len() - 1
        });
        let (entry, addresses) = (&mut self.groups[group], &mut self.members[member].addresses);
        let index = entry.occurrences.len();
        entry.document_count += u32::from(addresses.iter().all(|address| address.0 != group));
        entry.earliest = entry.earliest.into_iter().chain(date_key.map(|key| (key, index))).min();
        addresses.push((group, index));
        entry.occurrences.push(OccurrenceEntry {
            member,
            core: span.bytes.clone(),
            span,
            aligned_with,
        });
        index
    }
}
