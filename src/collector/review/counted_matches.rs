//! The input of the similarity before any decision, which an HTML report embeds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::{narrow, union, wide};
use crate::collector::exclusions::mask::ExclusionMask;
use crate::collector::matches::SourceMatch;
use crate::collector::passage_match::PassageMatch;
use crate::collector::query_document::QueryDocument;

/// All the matches that count without a reviewer's decisions, listed or not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountedMatches {
    /// The size of the whole document.
    pub(crate) total_size: u32,
    /// The size of the shortest passage.
    pub(crate) min_size: u32,
    /// The byte position and the counted size of each matched word, in reading order.
    pub(crate) words: Vec<(u32, u32)>,
    /// Sorted by id.
    pub(crate) sources: Vec<CountedSource>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountedSource {
    pub id: String,
    pub digest: u64,
    pub matches: Vec<CountedMatch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountedMatch {
    /// The `offset` and `source_offset` of its passage, if it is listed.
    pub offsets: [u32; 2],
    /// Whether its source represents a passage group.
    pub is_group: bool,
    /// Whether it is a paraphrase or a translation.
    pub is_semantic: bool,
    /// Ranges of [`CountedMatches::words`].
    pub blocks: Vec<Range<u32>>,
}

impl CountedMatches {
    pub(crate) fn new<'a>(
        query: &QueryDocument,
        sources: &[SourceMatch],
        matches: impl Iterator<Item = &'a PassageMatch<'a>>,
        mask: &ExclusionMask,
    ) -> Self {
        let analyzed = &query.analyzed;
        let mut matches = Vec::from_iter(matches.filter(|passage| passage.excluded.is_none()));
        matches.sort_by_key(|passage| passage.id);
        let matched = union(matches.iter().flat_map(|passage| passage.iter_blocks()).collect());

        let (mut words, mut first_indexes) = (Vec::new(), Vec::new());
        for range in &matched {
            first_indexes.push(words.len());
            words.extend(range.clone().map(|word| {
                let size = mask.get_counted_size(&analyzed.words, word..word + 1);
                (query.find_word_start(word) as u32, size)
            }));
        }
        let convert_block = |block: Range<usize>| {
            let index = matched.partition_point(|range| range.end < block.end);
            let start = first_indexes[index] + block.start - matched[index].start;
            narrow(start..start + block.len())
        };
        let convert_match = |passage: &&PassageMatch| {
            let span = analyzed.order.find_hull(wide(&passage.located.alignment.query_span));
            CountedMatch {
                offsets: [
                    query.offsets.before(span.start).characters,
                    passage.located.source_offset,
                ],
                is_group: passage.located.group.is_some(),
                is_semantic: passage.is_semantic(),
                blocks: passage.iter_blocks().map(convert_block).collect(),
            }
        };
        let groups = matches.chunk_by(|a, b| a.source_index == b.source_index);
        let sources = groups.map(|group| CountedSource {
            id: group[0].id.to_owned(),
            digest: sources[group[0].source_index].digest,
            matches: group.iter().map(convert_match).collect(),
        });
        let (total_size, min_size) = (analyzed.get_size(), analyzed.min_words * WORD_SIZE);
        Self { total_size, min_size, words, sources: sources.collect() }
    }
}
