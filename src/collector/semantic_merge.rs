//! Merging the lexical and the semantic match of each source.

use super::matches::SourceMatch;
use crate::alignment::{MatchBlock, Support};
use crate::analysis::WORD_SIZE;
use crate::analysis::ranges::{count_covered, union, wide};
use crate::retrieval::query::AnalyzedQuery;

/// A source's semantic match comes after its lexical one in `sources`, and has the pair's overlap.
pub fn merge_sources(sources: &[SourceMatch], query: &AnalyzedQuery) -> Vec<SourceMatch> {
    let mut merged = sources.to_vec();
    merged.sort_by(|a, b| a.identity.id.cmp(&b.identity.id));
    merged.dedup_by(|next, kept| {
        let is_same = next.identity.id == kept.identity.id;
        if is_same {
            remove_covered_sentences(next, kept, query);
            kept.alignments.append(&mut next.alignments);
            kept.overlap = std::mem::take(&mut next.overlap);
        }
        is_same
    });
    merged
}

/// The semantic aligner does not get the alignments of a weak candidate, since only the merge of
/// all shards decides whether that is kept. So the two matches can have the same sentences.
fn remove_covered_sentences(
    semantic: &mut SourceMatch,
    lexical: &SourceMatch,
    query: &AnalyzedQuery,
) {
    let lexical = lexical.alignments.iter().map(|located| &located.alignment);
    let lexical = lexical.filter(|alignment| alignment.support != Support::Sentence);
    let covered = union(lexical.map(|it| query.find_words(wide(&it.query_span))).collect());
    semantic.alignments.retain_mut(|located| {
        let blocks = &mut located.alignment.blocks;
        blocks.retain(|MatchBlock { query_words, .. }| {
            2 * count_covered(&covered, wide(query_words)) <= query_words.len()
        });
        let size: u32 = blocks.iter().map(|block| query.words.size(wide(&block.query_words))).sum();
        size >= query.min_words * WORD_SIZE
    });
}
