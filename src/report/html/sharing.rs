//! Who shares text with whom in a batch: the pairs and the groups, for the overview.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::graph::{ClusterGraph, Link, LinkTarget, build_graphs};
use crate::collector::clusters::ClusterSet;
use crate::collector::cross::has_pair;
use crate::report::escape::printable;
use crate::report::excerpt::Excerpt;
use crate::report::{Group, Report, Status};

const MAX_EXCERPT_CHARS: usize = 120;

/// Its size is linear in the documents, the listed pairs and the occurrences of groups.
#[derive(Default)]
pub(super) struct Sharing {
    members: Vec<Member>,
    member_indexes: HashMap<String, usize>,
    /// Each pair once, with the lower index first.
    pairs: BTreeMap<[usize; 2], Pair>,
    groups: Vec<GroupSummary>,
}

#[derive(Default)]
pub(super) struct Member {
    pub id: String,
    /// False for a source outside the batch.
    is_document: bool,
    pub file_name: Option<String>,
    pub similarity: Option<f64>,
    pub word_count: Option<u32>,
    cluster: Option<u32>,
}

#[derive(Default)]
pub(super) struct Pair {
    /// The share of each document that is in the other, if its report lists the other as a source.
    shares: [Option<f64>; 2],
    pub passage_count: usize,
    pub evidence: Evidence,
}

/// The section of a document's page that shows the passages of a pair.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Evidence {
    /// If false, the section's source is a third document, and the other one is in `also_in`.
    pub is_direct: bool,
    pub share: f64,
    member: usize,
    source_number: usize,
}

pub(super) struct GroupSummary {
    pub number: u32,
    pub file_name: String,
    /// The document of each occurrence.
    occurrences: Vec<usize>,
    /// The distinct documents.
    pub members: Vec<usize>,
    pub word_count: usize,
    /// The median of the occurrences' shares of their documents.
    pub share: Option<f64>,
    pub excerpt: String,
}

pub(super) struct PairRow<'a> {
    /// Both documents with their shares, the larger share first.
    pub sides: [(&'a Member, Option<f64>); 2],
    members: [usize; 2],
    pub pair: &'a Pair,
    pub cluster: u32,
}

/// The data of `sharing.html` and `pairs.html`.
pub(super) struct SharingView<'a> {
    members: &'a [Member],
    pub clusters: Vec<ClusterGraph<'a>>,
    /// By descending share.
    pub groups: Vec<&'a GroupSummary>,
    /// By descending share, the direct ones first.
    pub pairs: Vec<PairRow<'a>>,
}

impl Sharing {
    pub fn get_member(&self, index: usize) -> &Member {
        &self.members[index]
    }

    /// Registers a document that other reports list as the source `id`, and returns its index.
    pub fn add_document(&mut self, id: &str, report: &Report, file_name: Option<&str>) -> usize {
        let index = self.intern_id(id);
        self.members[index] = Member {
            id: report.document.clone(),
            is_document: report.status == Status::Checked,
            file_name: file_name.map(str::to_owned),
            similarity: report.similarity,
            word_count: Some(report.words),
            cluster: report.cluster,
        };
        index
    }

    /// Records the pairs of the document `member`. `report` must have its real source ids. Only
    /// those of the batch's own documents are displayed.
    pub fn add_pairs(&mut self, member: usize, report: &Report) {
        for (source_number, source) in (1..).zip(&report.sources).filter(|it| has_pair(it.1)) {
            let passages = source.passages.iter().filter(|passage| passage.group.is_none());
            let evidence =
                Evidence { is_direct: true, share: source.similarity, member, source_number };
            self.add_evidence(&source.id, evidence, passages.clone().count());
            if report.batch_id.is_none() {
                continue;
            }
            // `--among` attributes a passage to one source only, so the others are in `also_in`.
            let mut other_sources = BTreeMap::<&str, (f64, usize)>::new();
            let counted = passages.filter(|it| it.excluded.is_none()).flat_map(|it| &it.also_in);
            for other in counted.filter(|other| other.excluded.is_none()) {
                let (share, passage_count) = other_sources.entry(&other.id).or_default();
                *share += f64::from(other.length) / f64::from(report.length.max(1));
                *passage_count += 1;
            }
            for (id, (share, passage_count)) in other_sources {
                let evidence = Evidence { is_direct: false, share, ..evidence };
                self.add_evidence(id, evidence, passage_count);
            }
        }
    }

    /// The index of the document of each occurrence of `group`.
    pub fn intern_occurrences(&mut self, group: &Group) -> Vec<usize> {
        let intern_document = |id: &String| {
            let index = self.intern_id(id);
            self.members[index].is_document = true;
            index
        };
        group.occurrences.iter().map(|it| &it.document).map(intern_document).collect()
    }

    /// `occurrences` is the result of `intern_occurrences`, and `shares` has their known shares.
    pub fn add_group(
        &mut self,
        group: &Group,
        file_name: String,
        occurrences: Vec<usize>,
        mut shares: Vec<f64>,
    ) {
        shares.sort_by(f64::total_cmp);
        let mut members = occurrences.clone();
        members.dedup();
        let text = group.occurrences.first().map_or("", |it| &it.text);
        self.groups.push(GroupSummary {
            number: group.group,
            word_count: group.word_count as usize,
            share: shares.get(shares.len() / 2).copied(),
            excerpt: Excerpt::plain(text).line(MAX_EXCERPT_CHARS),
            file_name,
            occurrences,
            members,
        });
    }

    pub fn build_view(&self) -> SharingView<'_> {
        let is_internal =
            |members: &[usize]| members.iter().all(|&it| self.members[it].is_document);
        let pairs = Vec::from_iter(self.pairs.iter().filter(|(key, _)| is_internal(&key[..])));
        let mut groups = Vec::from_iter(&self.groups);
        groups.sort_by(|a, b| b.share.unwrap_or_default().total_cmp(&a.share.unwrap_or_default()));

        let pair_links = pairs.iter().map(|&(members, pair)| Link {
            members,
            share: pair.evidence.share,
            target: LinkTarget::Pair(pair),
        });
        let group_links = groups.iter().map(|&group| Link {
            members: &group.members,
            share: group.share.unwrap_or_default(),
            target: LinkTarget::Group(group),
        });
        let links = Vec::from_iter(group_links.chain(pair_links));
        let clusters = self.number_clusters(&links);

        let mut pairs = Vec::from_iter(pairs.into_iter().map(|(&members, pair)| {
            let mut sides = [0, 1].map(|side| (&self.members[members[side]], pair.shares[side]));
            if pair.shares[1] > pair.shares[0] {
                sides.reverse();
            }
            PairRow { sides, members, pair, cluster: clusters[members[0]].unwrap_or_default() }
        }));
        let get_max_share = |row: &PairRow| row.sides[0].1.unwrap_or(-1.0);
        pairs.sort_by(|a, b| get_max_share(b).total_cmp(&get_max_share(a)));
        let clusters = build_graphs(&self.members, &clusters, links);
        SharingView { members: &self.members, clusters, groups, pairs }
    }

    /// The cluster of each member: that of `cross`, or else the connected component of `links`.
    fn number_clusters(&self, links: &[Link]) -> Vec<Option<u32>> {
        if self.members.iter().any(|member| member.cluster.is_some()) {
            return self.members.iter().map(|member| member.cluster).collect();
        }
        let mut clusters = ClusterSet::new(self.members.len());
        for pair in links.iter().flat_map(|link| link.members.windows(2)) {
            clusters.link_documents(pair[0], pair[1]);
        }
        clusters.assign_numbers()
    }

    fn add_evidence(&mut self, other_id: &str, evidence: Evidence, passage_count: usize) {
        let (member, other) = (evidence.member, self.intern_id(other_id));
        if member == other {
            return;
        }
        let pair = self.pairs.entry([member.min(other), member.max(other)]).or_default();
        if evidence.is_direct {
            pair.shares[usize::from(member > other)] = Some(evidence.share);
        }
        if evidence > pair.evidence {
            (pair.evidence, pair.passage_count) = (evidence, passage_count);
        }
    }

    fn intern_id(&mut self, id: &str) -> usize {
        *self.member_indexes.entry(id.to_owned()).or_insert_with(|| {
            self.members.push(Member { id: id.to_owned(), ..Member::default() });
            self.members.len() - 1
        })
    }
}

impl SharingView<'_> {
    pub fn iter_members(&self, group: &GroupSummary) -> impl Iterator<Item = &Member> {
        group.members.iter().map(|&index| &self.members[index])
    }

    /// The file name and the source number of the section that shows `pair`.
    pub fn locate_pair(&self, pair: &Pair) -> (&str, usize) {
        let file_name = self.members[pair.evidence.member].file_name.as_deref();
        (file_name.unwrap_or_default(), pair.evidence.source_number)
    }

    /// The input of `compare.js`: the documents, the pairs and the groups.
    pub fn format_data(&self) -> String {
        let mut documents = Vec::from_iter(self.members.iter().enumerate());
        documents.retain(|(_, member)| member.is_document);
        documents.sort_by_key(|(_, member)| &member.id);
        let documents = documents.iter().map(|(index, member)| (index, printable(&member.id)));
        let pairs = self.pairs.iter().map(|PairRow { members, pair, .. }| {
            (members, self.locate_pair(pair), pair.passage_count, pair.evidence.is_direct)
        });
        let groups = self
            .groups
            .iter()
            .map(|group| (group.number, &group.file_name, group.members.len(), &group.occurrences));
        format_script_data(&(
            Vec::from_iter(documents),
            Vec::from_iter(pairs),
            Vec::from_iter(groups),
        ))
    }
}

/// JSON that cannot end its `<script>` element.
pub(super) fn format_script_data(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    // Serializing strings and numbers to memory cannot fail.
    let _ = crate::report::json::write_value(&mut json, value);
    String::from_utf8_lossy(&json).replace('<', "\\u003c")
}
