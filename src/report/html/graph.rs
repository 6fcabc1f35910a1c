//! The layout of `graph.html`: an arc diagram for each cluster.
//!
//! Each document is a row, so no label can cover another. A pair is an arc between two rows, and a
//! group is a hub with a line to each of its rows. Horizontal coordinates are percentages.

use std::collections::{BTreeMap, HashMap};

use super::sharing::{GroupSummary, Member, Pair};
use crate::report::escape::printable;
use crate::report::wording::{count, number};

/// In pixels, as in `graph.css`.
pub(super) const ROW_HEIGHT: usize = 30;
const MAX_DRAWN_CLUSTERS: usize = 60;
const MAX_ROWS: usize = 40;
/// In a cluster of more than `MAX_ROWS` documents, so that one group does not hide the others.
const MAX_ROWS_PER_GROUP: usize = 16;
const MAX_HUBS: usize = 8;
const MAX_ARCS: usize = 120;
/// A label has two lines. A wide character takes two columns.
const MAX_LABEL_COLUMNS: usize = 36;

pub(super) struct Link<'a> {
    pub members: &'a [usize],
    pub share: f64,
    pub target: LinkTarget<'a>,
}

pub(super) enum LinkTarget<'a> {
    Pair(&'a Pair),
    Group(&'a GroupSummary),
}

#[derive(Default)]
pub(super) struct ClusterGraph<'a> {
    pub number: u32,
    /// The drawn documents, each with its label.
    pub rows: Vec<(&'a Member, String)>,
    pub undrawn_members: Vec<&'a Member>,
    pub arcs: Vec<PairArc<'a>>,
    pub hubs: Vec<Hub<'a>>,
    pair_count: usize,
    group_count: usize,
}

pub(super) struct PairArc<'a> {
    pub pair: &'a Pair,
    /// The upper row first.
    pub rows: [usize; 2],
}

pub(super) struct Hub<'a> {
    pub group: &'a GroupSummary,
    pub rows: Vec<usize>,
    /// The row at whose height it is drawn.
    pub position: usize,
}

/// One graph for each cluster, by descending share of its strongest link. `clusters` has the
/// cluster of each of `members`.
pub(super) fn build_graphs<'a>(
    members: &'a [Member],
    clusters: &[Option<u32>],
    mut links: Vec<Link<'a>>,
) -> Vec<ClusterGraph<'a>> {
    let mut contents = BTreeMap::<u32, (Vec<usize>, Vec<Link>)>::new();
    for (member, cluster) in clusters.iter().enumerate() {
        if let Some(cluster) = cluster {
            contents.entry(*cluster).or_default().0.push(member);
        }
    }
    links.sort_by(|a, b| b.share.total_cmp(&a.share));
    for link in links {
        if let Some(cluster) = link.members.first().and_then(|&member| clusters[member]) {
            contents.entry(cluster).or_default().1.push(link);
        }
    }
    let mut contents = Vec::from_iter(contents);
    let get_max_share = |links: &[Link]| links.first().map_or(0.0, |link| link.share);
    contents.sort_by(|(_, a), (_, b)| get_max_share(&b.1).total_cmp(&get_max_share(&a.1)));
    let graphs = contents.iter().enumerate().map(|(rank, (number, (indexes, links)))| {
        let max_rows = if rank < MAX_DRAWN_CLUSTERS { MAX_ROWS } else { 0 };
        ClusterGraph { number: *number, ..build_graph(members, indexes, links, max_rows) }
    });
    graphs.collect()
}

/// `links` are sorted by descending share, and connect the `members` at `indexes`.
fn build_graph<'a>(
    members: &'a [Member],
    indexes: &[usize],
    links: &[Link<'a>],
    max_rows: usize,
) -> ClusterGraph<'a> {
    let max_group_rows = if indexes.len() > max_rows { MAX_ROWS_PER_GROUP } else { max_rows };
    let order = order_rows(links, max_rows, max_group_rows);
    let row_indexes: HashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let mut graph = ClusterGraph::default();
    for link in links {
        let mut rows =
            Vec::from_iter(link.members.iter().filter_map(|it| row_indexes.get(it)).copied());
        rows.sort_unstable();
        match link.target {
            LinkTarget::Pair(pair) => {
                graph.pair_count += 1;
                if let (Ok(rows), true) = (rows.try_into(), graph.arcs.len() < MAX_ARCS) {
                    graph.arcs.push(PairArc { pair, rows });
                }
            }
            LinkTarget::Group(group) => {
                graph.group_count += 1;
                if rows.len() >= 2 && graph.hubs.len() < MAX_HUBS {
                    graph.add_hub(group, rows, order.len());
                }
            }
        }
    }
    // The strongest arcs are painted last.
    graph.arcs.reverse();
    let drawn = Vec::from_iter(order.iter().map(|&index| &members[index]));
    let prefix_length = measure_directory_prefix(&drawn);
    graph.rows = drawn.iter().map(|&it| (it, shorten_label(&it.id[prefix_length..]))).collect();
    let undrawn = indexes.iter().filter(|index| !row_indexes.contains_key(index));
    graph.undrawn_members = undrawn.map(|&index| &members[index]).collect();
    graph
}

/// Selects the members of the strongest `links`, in the leaf order of single-linkage clustering,
/// which keeps the strongest links short.
fn order_rows(links: &[Link], max_rows: usize, max_group_rows: usize) -> Vec<usize> {
    let (mut sequences, mut row_count, mut hub_count) = (Vec::<Vec<usize>>::new(), 0, 0);
    for link in links {
        hub_count += usize::from(matches!(link.target, LinkTarget::Group(_)));
        if matches!(link.target, LinkTarget::Group(_)) && hub_count > MAX_HUBS {
            continue;
        }
        let is_selected = |member: &usize| sequences.iter().any(|it| it.contains(member));
        let (selected, mut added): (Vec<usize>, Vec<usize>) =
            link.members.iter().copied().partition(is_selected);
        added.truncate(max_group_rows.saturating_sub(selected.len()).min(max_rows - row_count));
        if selected.len() + added.len() < 2 {
            continue;
        }
        row_count += added.len();
        let is_linked = |sequence: &Vec<usize>| sequence.iter().any(|it| selected.contains(it));
        let position = sequences.iter().position(is_linked).unwrap_or(sequences.len());
        let linked = sequences.extract_if(.., |sequence| is_linked(sequence)).flatten();
        let merged = linked.chain(added).collect();
        sequences.insert(position, merged);
    }
    sequences.concat()
}

/// The length in bytes of the directories that all ids start with.
fn measure_directory_prefix(members: &[&Member]) -> usize {
    let Some(first) = members.first() else { return 0 };
    let lengths = first.id.rmatch_indices('/').map(|(position, _)| position + 1);
    let is_common = |&length: &usize| {
        members.iter().all(|it| it.id.len() > length && it.id.starts_with(&first.id[..length]))
    };
    lengths.into_iter().find(is_common).unwrap_or(0)
}

fn shorten_label(id: &str) -> String {
    let label = printable(id);
    // The East Asian scripts start here.
    let get_width = |c: char| if c < '\u{2e80}' { 1 } else { 2 };
    if label.chars().map(get_width).sum::<usize>() <= MAX_LABEL_COLUMNS {
        return label.into_owned();
    }
    let take_half = |chars: &mut dyn Iterator<Item = char>| {
        let mut width = 0;
        Vec::from_iter(chars.take_while(|&c| {
            width += get_width(c);
            width < MAX_LABEL_COLUMNS / 2
        }))
    };
    let (head, tail) = (take_half(&mut label.chars()), take_half(&mut label.chars().rev()));
    head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
}

impl<'a> ClusterGraph<'a> {
    pub fn count_documents(&self) -> usize {
        self.rows.len() + self.undrawn_members.len()
    }

    /// "15 documents, 1 group, 2 pairs".
    pub fn describe_contents(&self) -> String {
        let parts = self.list_counts().into_iter().filter(|&(_, total, _)| total > 0);
        Vec::from_iter(parts.map(|(_, total, noun)| count(total, noun))).join(", ")
    }

    pub fn describe_arc(&self, arc: &PairArc) -> String {
        arc.rows.map(|row| self.rows[row].0.id.as_str()).join(" and ")
    }

    /// States what the picture leaves out.
    pub fn describe_omissions(&self) -> Option<String> {
        if self.rows.is_empty() {
            return Some(format!("Only the first {MAX_DRAWN_CLUSTERS} clusters are drawn."));
        }
        let partial = self.list_counts().into_iter().filter(|(drawn, total, _)| drawn < total);
        let parts =
            Vec::from_iter(partial.map(|(drawn, total, noun)| {
                format!("{} of {}", number(drawn), count(total, noun))
            }));
        (!parts.is_empty())
            .then(|| format!("Drawn, starting from the strongest links: {}.", parts.join(", ")))
    }

    /// The drawn and the total number of each kind of element.
    fn list_counts(&self) -> [(usize, usize, &'static str); 3] {
        [
            (self.rows.len(), self.count_documents(), "document"),
            (self.hubs.len(), self.group_count, "group"),
            (self.arcs.len(), self.pair_count, "pair"),
        ]
    }

    /// Puts a hub at the free position that is nearest to the middle of its sorted `rows`.
    fn add_hub(&mut self, group: &'a GroupSummary, rows: Vec<usize>, row_count: usize) {
        let free = (0..row_count).filter(|&row| self.hubs.iter().all(|hub| hub.position != row));
        if let Some(position) = free.min_by_key(|row| row.abs_diff(rows[(rows.len() - 1) / 2])) {
            self.hubs.push(Hub { group, rows, position });
        }
    }
}

impl PairArc<'_> {
    /// A half ellipse to the left of the nodes, which is wider for rows that are further apart.
    pub fn format_path(&self) -> String {
        let [top, bottom] = self.rows.map(get_row_center);
        let distance = (self.rows[1] - self.rows[0]) as f64;
        let width = 80.0 * distance / (distance + 4.0);
        format!("M100 {top}A{width:.1} {} 0 0 0 100 {bottom}", (bottom - top) / 2)
    }
}

impl Hub<'_> {
    pub fn format_path(&self) -> String {
        let center = get_row_center(self.position);
        // A line ends horizontally, so that it cannot seem to touch the neighboring nodes.
        let ends = self.rows.iter().map(|&row| get_row_center(row));
        ends.map(|end| format!("M0 {center}Q25 {end} 100 {end}")).collect()
    }
}

pub(super) fn get_row_center(row: usize) -> usize {
    row * ROW_HEIGHT + ROW_HEIGHT / 2
}

/// In pixels.
pub(super) fn format_stroke_width(share: f64) -> String {
    format!("{:.1}", 0.8 + 3.2 * share.min(1.0))
}
