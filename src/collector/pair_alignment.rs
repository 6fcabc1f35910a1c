//! An alignment in a form that serves both documents of a pair, so that it is computed once.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::alignment::{Alignment, Kind, MatchBlock, Support};
use crate::analysis::ranges::{narrow, wide};
use crate::retrieval::query::AnalyzedQuery;

/// Byte ranges in the original texts: first the query's, then the target's.
type SpanPair = [Range<u32>; 2];

#[derive(Clone, Serialize, Deserialize)]
pub struct PairAlignment {
    spans: SpanPair,
    blocks: Vec<SpanPair>,
    score: f32,
    kind: Kind,
    support: Support,
    /// Whether it is evidence for its pair even if it lies inside a passage group.
    pub is_exclusive: bool,
}

impl PairAlignment {
    pub fn new(query: &AnalyzedQuery, alignment: &Alignment, is_exclusive: bool) -> Self {
        let Alignment { query_span, target_span, score, kind, support, blocks } = alignment;
        let to_spans = |block: &MatchBlock| {
            let bytes = query.words.get_range_span(&wide(&block.query_words));
            [narrow(query.order.find_longest_part(bytes)), block.target_span.clone()]
        };
        Self {
            spans: [narrow(query.order.find_hull(wide(query_span))), target_span.clone()],
            blocks: blocks.iter().map(to_spans).collect(),
            score: *score,
            kind: *kind,
            support: *support,
            is_exclusive,
        }
    }

    /// The same alignment with the target as the query. A sentence has none, since it is
    /// significant only among the other matches of its own query.
    pub fn reverse(&self) -> Option<Self> {
        let swap = |[query, target]: &SpanPair| [target.clone(), query.clone()];
        (self.support == Support::Counted).then(|| Self {
            spans: swap(&self.spans),
            blocks: self.blocks.iter().map(swap).collect(),
            kind: if self.kind == Kind::Summary { Kind::Edited } else { self.kind },
            ..*self
        })
    }

    /// `None` if no block has a word of `query`.
    pub fn to_alignment(&self, query: &AnalyzedQuery) -> Option<Alignment> {
        let to_block = |[span, target_span]: &SpanPair| MatchBlock {
            query_words: narrow(query.find_original_words(wide(span))),
            target_span: target_span.clone(),
        };
        let mut blocks: Vec<_> = self.blocks.iter().map(to_block).collect();
        blocks.sort_by_key(|block| block.query_words.start);
        // Several blocks of the other document can match the same words of this one.
        let mut end = 0;
        blocks.retain_mut(|MatchBlock { query_words, .. }| {
            query_words.start = query_words.start.max(end);
            end = end.max(query_words.end);
            query_words.start < query_words.end
        });
        let [span, target_span] = &self.spans;
        let hull = query.words.get_range_span(&wide(&(blocks.first()?.query_words.start..end)));
        let reorder = |byte: u32| query.order.iter_reordered(wide(&(byte..byte + 1))).next();
        let start = reorder(span.start).map_or(hull.start, |byte| byte.start.min(hull.start));
        let end =
            reorder(span.end.saturating_sub(1)).map_or(hull.end, |byte| byte.end.max(hull.end));
        Some(Alignment {
            query_span: narrow(start..end),
            target_span: target_span.clone(),
            score: self.score,
            kind: self.kind,
            support: self.support,
            blocks,
        })
    }
}
