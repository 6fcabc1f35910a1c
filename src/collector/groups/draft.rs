//! The passages of one query that many sources match, with their occurrences in those sources.

use std::cmp::Reverse;
use std::ops::Range;

use super::partition::{Piece, partition_intervals};
use crate::alignment::Support;
use crate::analysis::ranges::{
    clip_ranges, count_covered, get_hull, invert_ranges, narrow, union, union_within, wide,
};
use crate::analysis::sentences::include_terminators;
use crate::analysis::{WORD_SIZE, Words};
use crate::collector::matches::{DocIdentity, LocatedAlignment, SourceMatch};
use crate::collector::query_document::QueryDocument;
use crate::retrieval::query::AnalyzedQuery;

/// A source covers a gap of this many query words between two of its blocks.
pub const MAX_GAP_WORDS: usize = 6;

/// The same in the bytes of a source.
const MAX_GAP_BYTES: usize = 48;

/// A passage continues across this many query words that few sources cover, and across
/// excluded ones.
const MAX_PASSAGE_GAP_WORDS: u32 = 20;

/// An occurrence ends where the source jumps this many bytes from the expected position.
const MAX_JUMP_BYTES: usize = 600;

/// A block can continue one of this many runs of its source, which keeps the time linear.
const MAX_OPEN_RUNS: usize = 16;

/// The percentage of matched words from which an occurrence is a close copy.
const MIN_CLOSE_COPY_PERCENT: usize = 90;

/// Occurrences that overlap by fewer words are of different passages.
const MIN_OVERLAP_WORDS: usize = 5;

/// A group as one query sees it.
pub struct GroupDraft {
    /// The ranges of the passage's words in the query.
    pub words: Vec<Range<usize>>,
    /// The query's own occurrence, and then the others, best first.
    pub occurrences: Vec<DraftOccurrence>,
}

pub struct DraftOccurrence {
    pub identity: DocIdentity,
    pub span: OccurrenceSpan,
    /// The indexes of the draft's occurrences that it was found through.
    pub aligned_with: Vec<usize>,
}

/// Where a passage lies in the original text of one document.
#[derive(Clone)]
pub struct OccurrenceSpan {
    pub bytes: Range<u32>,
    /// The offset and the length of `bytes` in characters.
    pub characters: (u32, u32),
    /// The parts of `bytes` that belong to the passage, and so without insertions.
    pub covered: Vec<Range<u32>>,
    /// Whether it has so few edits that no part of it can have been missed.
    pub is_close_copy: bool,
}

impl OccurrenceSpan {
    /// Returns whether that adds more than a gap to its bytes.
    pub fn extend_with(&mut self, other: Self) -> bool {
        let previous_length = self.bytes.len();
        self.bytes = narrow(get_hull(&wide(&self.bytes), &wide(&other.bytes)));
        let [a, b] =
            [self.characters, other.characters].map(|(offset, length)| offset..offset + length);
        let characters = narrow(get_hull(&wide(&a), &wide(&b)));
        self.characters = (characters.start, characters.end - characters.start);
        let covered = self.covered.iter().chain(&other.covered).map(wide).collect();
        self.covered = union_within(covered, MAX_GAP_BYTES).into_iter().map(narrow).collect();
        self.is_close_copy &= other.is_close_copy;
        self.bytes.len() > previous_length + MAX_GAP_BYTES
    }

    /// `words` are one or more sorted ranges.
    pub fn from_query(query: &QueryDocument, words: &[Range<usize>]) -> Self {
        let AnalyzedQuery { text, order, .. } = &query.analyzed;
        let hull = query.get_span(words[0].start..words[words.len() - 1].end);
        let bytes = order.find_hull(include_terminators(text, hull));
        let covered =
            words.iter().flat_map(|range| order.iter_original(query.get_span(range.clone())));
        Self {
            characters: query.offsets.characters(bytes.clone()),
            bytes: narrow(bytes),
            covered: covered.map(narrow).collect(),
            is_close_copy: true,
        }
    }
}

/// A match block, with the excerpt that its target span lies in.
#[derive(Clone)]
struct SourceBlock<'a> {
    words: Range<usize>,
    target: Range<usize>,
    located: &'a LocatedAlignment,
}

/// Which passages of a query form groups. The ranges of query words are sorted and disjoint.
pub struct GroupCriteria<'a> {
    /// The number of sources that must match a passage.
    pub min_source_count: usize,
    /// The words for which one source is enough, because many documents have each of their phrases.
    pub background: &'a [Range<usize>],
    /// The words that are in no group.
    pub skipped: &'a [Range<usize>],
}

pub fn find_groups(
    query: &QueryDocument,
    sources: &[SourceMatch],
    criteria: &GroupCriteria,
) -> Vec<GroupDraft> {
    if sources.is_empty()
        || sources.len() < criteria.min_source_count && criteria.background.is_empty()
    {
        return Vec::new();
    }
    let words = &query.analyzed.words;
    // The boundaries of the alignments differ, so their common part is shorter than each.
    let min_size = query.analyzed.get_min_passage_size() * 3 / 4;
    let blocks: Vec<_> = sources.iter().map(collect_blocks).collect();
    let shared = find_shared_words(&blocks, words.len(), criteria);
    let mut drafts = Vec::new();
    let is_near = |a: &Range<usize>, b: &Range<usize>| {
        query.mask.get_counted_size(words, a.end..b.start) <= MAX_PASSAGE_GAP_WORDS * WORD_SIZE
    };
    for parts in shared.chunk_by(is_near) {
        let mut occurrences = Vec::new();
        for (source, blocks) in blocks.iter().enumerate() {
            let runs = split_runs(words, parts.iter().flat_map(|part| clip_blocks(blocks, part)));
            let significant =
                runs.into_iter().filter(|run| get_matched_size(words, run) >= min_size);
            occurrences.extend(significant.map(|run| (source, run)));
        }
        let intervals: Vec<_> = occurrences.iter().map(|(_, run)| get_word_hull(run)).collect();
        for pieces in partition_intervals(&intervals, MIN_OVERLAP_WORDS) {
            let clip = |Piece { index, range }: &Piece| {
                (occurrences[*index].0, clip_blocks(&occurrences[*index].1, range))
            };
            let mut members: Vec<_> =
                pieces.iter().map(clip).filter(|it| !it.1.is_empty()).collect();
            let hulls = members.iter().map(|(_, run)| get_word_hull(run));
            let Some(hull) = hulls.reduce(|a, b| get_hull(&a, &b)) else { continue };
            if members.chunk_by(|a, b| a.0 == b.0).count() >= criteria.min_source_count
                || 2 * count_covered(criteria.background, hull.clone()) > hull.len()
            {
                members.sort_by_cached_key(|(source, run)| {
                    (Reverse(get_matched_size(words, run)), &sources[*source].identity.id)
                });
                drafts.push(create_draft(
                    query,
                    clip_ranges(parts, hull).collect(),
                    sources,
                    &members,
                ));
            }
        }
    }
    drafts
}

/// The blocks of the counted alignments, disjoint and in query order.
fn collect_blocks(source: &SourceMatch) -> Vec<SourceBlock<'_>> {
    let counted = source.alignments.iter().filter(|it| it.alignment.support == Support::Counted);
    // Only shared words form a group.
    let counted = counted.filter(|it| !it.alignment.kind.is_semantic());
    let mut blocks = Vec::from_iter(counted.flat_map(|located| {
        located.alignment.blocks.iter().map(move |block| SourceBlock {
            words: wide(&block.query_words),
            target: wide(&block.target_span),
            located,
        })
    }));
    blocks.sort_by_key(|block| block.words.start);
    blocks.dedup_by(|next, kept| next.words.end <= kept.words.end);
    blocks
}

fn find_shared_words(
    blocks: &[Vec<SourceBlock>],
    word_count: usize,
    criteria: &GroupCriteria,
) -> Vec<Range<usize>> {
    let mut depth_changes = vec![0isize; word_count + 1];
    for blocks in blocks {
        for range in union_within(blocks.iter().map(|it| it.words.clone()).collect(), MAX_GAP_WORDS)
        {
            depth_changes[range.start] += 1;
            depth_changes[range.end] -= 1;
        }
    }
    let mut depth = 0;
    let is_shared = |&word: &usize| {
        depth += depth_changes[word];
        depth >= criteria.min_source_count as isize
            || depth > 0 && count_covered(criteria.background, word..word + 1) > 0
    };
    let shared = union((0..word_count).filter(is_shared).map(|word| word..word + 1).collect());
    let searched = invert_ranges(criteria.skipped, word_count);
    let clipped = shared.into_iter().flat_map(|range| clip_ranges(&searched, range));
    union_within(clipped.collect(), MAX_GAP_WORDS)
}

/// The parts of `blocks` that lie in the query words `bounds`.
fn clip_blocks<'a>(blocks: &[SourceBlock<'a>], bounds: &Range<usize>) -> Vec<SourceBlock<'a>> {
    let first = blocks.partition_point(|block| block.words.end <= bounds.start);
    let overlapping = blocks[first..].iter().take_while(|block| block.words.start < bounds.end);
    let clip = |block: &SourceBlock<'a>| {
        let words = block.words.start.max(bounds.start)..block.words.end.min(bounds.end);
        if words == block.words {
            return Some(block.clone());
        }
        let excerpt = block.to_excerpt(block.target.start)..block.to_excerpt(block.target.end);
        let target_words = Words::new(block.located.source_text.get(excerpt)?);
        let kept = words.start - block.words.start
            ..target_words.len().checked_sub(block.words.end - words.end)?;
        let span = (!kept.is_empty()).then(|| target_words.get_range_span(&kept))?;
        let target = block.target.start + span.start..block.target.start + span.end;
        Some(SourceBlock { words, target, located: block.located })
    };
    overlapping.filter_map(clip).collect()
}

/// Splits `blocks` into the runs that are continuous in the source. A run can resume after the
/// blocks of another one, such as a phrase that matches elsewhere in the source too.
fn split_runs<'a>(
    words: &Words,
    blocks: impl Iterator<Item = SourceBlock<'a>>,
) -> Vec<Vec<SourceBlock<'a>>> {
    let mut runs: Vec<Vec<SourceBlock>> = Vec::new();
    for block in blocks {
        let first_open = runs.len().saturating_sub(MAX_OPEN_RUNS);
        match runs[first_open..]
            .iter_mut()
            .find(|run| is_continuation(words, &run[run.len() - 1], &block))
        {
            Some(run) => run.push(block),
            None => runs.push(vec![block]),
        }
    }
    runs
}

fn is_continuation(words: &Words, previous: &SourceBlock, next: &SourceBlock) -> bool {
    let query_gap =
        words.span(next.words.start).start.saturating_sub(words.span(previous.words.end - 1).end);
    let expected = previous.target.end + query_gap;
    next.target.start.abs_diff(expected) <= MAX_JUMP_BYTES.max(query_gap)
}

fn get_word_hull(run: &[SourceBlock]) -> Range<usize> {
    run[0].words.start..run[run.len() - 1].words.end
}

fn get_matched_size(words: &Words, run: &[SourceBlock]) -> u32 {
    run.iter().map(|block| words.size(block.words.clone())).sum()
}

/// `members` are (source index, non-empty run of blocks) pairs.
fn create_draft(
    query: &QueryDocument,
    words: Vec<Range<usize>>,
    sources: &[SourceMatch],
    members: &[(usize, Vec<SourceBlock>)],
) -> GroupDraft {
    let to_occurrence = |(source, run): &(usize, Vec<_>)| DraftOccurrence {
        identity: sources[*source].identity.clone(),
        span: locate_run(&query.analyzed.words, run),
        aligned_with: vec![0],
    };
    let mut occurrences = Vec::from_iter(members.iter().map(to_occurrence));
    let is_close_copy = occurrences.iter().any(|other| other.span.is_close_copy);
    let span = OccurrenceSpan { is_close_copy, ..OccurrenceSpan::from_query(query, &words) };
    let identity = DocIdentity::from_document(query.document);
    occurrences.insert(0, DraftOccurrence { identity, span, aligned_with: vec![1] });
    GroupDraft { words, occurrences }
}

fn locate_run(words: &Words, run: &[SourceBlock]) -> OccurrenceSpan {
    let first = run.iter().min_by_key(|block| block.target.start).unwrap_or(&run[0]);
    let last = run.iter().max_by_key(|block| block.target.end).unwrap_or(&run[0]);
    let excerpt_end = last.to_excerpt(last.target.end);
    let terminated = include_terminators(&last.located.source_text, 0..excerpt_end);
    let bytes = first.target.start..last.target.end + terminated.end - excerpt_end;
    let (start, end) = (first.count_characters(bytes.start), last.count_characters(bytes.end));
    let covered = union_within(run.iter().map(|it| it.target.clone()).collect(), MAX_GAP_BYTES);
    OccurrenceSpan {
        bytes: narrow(bytes),
        characters: (start, end.saturating_sub(start)),
        covered: covered.into_iter().map(narrow).collect(),
        is_close_copy: 100 * get_matched_size(words, run) as usize
            >= MIN_CLOSE_COPY_PERCENT * words.size(get_word_hull(run)) as usize,
    }
}

impl SourceBlock<'_> {
    /// The position in its excerpt of the source's `byte`.
    fn to_excerpt(&self, byte: usize) -> usize {
        let start = self.located.alignment.target_span.start as usize;
        self.located.source_text.floor_char_boundary(byte.saturating_sub(start))
    }

    /// The number of the source's characters before `byte`.
    fn count_characters(&self, byte: usize) -> u32 {
        let count = self.located.source_text[..self.to_excerpt(byte)].chars().count();
        self.located.source_offset.saturating_add(count as u32)
    }
}
