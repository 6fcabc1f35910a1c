//! Retrieval of the documents that may contain a short sentence of the query.

use super::plan::QueryPlan;
use crate::analysis::{GRAM_BYTES, radix};
use crate::retrieval::query::AnalyzedQuery;

/// The postings of a rarer n-gram are always stored inline, and so have been read already.
const MAX_DOCUMENT_FREQUENCY: u32 = 32;

/// A sentence all of whose n-grams occur in the collection.
pub struct SentenceTerms {
    /// The terms whose n-grams lie within the sentence.
    first_term: u32,
    term_count: usize,
    /// The key indexes of its rarest n-gram and of its first one.
    pub rarest_key: u32,
    pub first_key: u32,
}

impl SentenceTerms {
    /// Whether a document's sorted `hits` contain all the sentence's terms.
    pub fn is_contained_in(&self, hits: &[u64]) -> bool {
        let first = hits.partition_point(|&hit| radix::value(hit) < self.first_term);
        let last = hits.get(first + self.term_count - 1).map(|&hit| radix::value(hit));
        last == Some(self.first_term + self.term_count as u32 - 1)
    }
}

pub fn select_sentences(query: &AnalyzedQuery, plan: &QueryPlan) -> Vec<SentenceTerms> {
    let (mut selected, mut first_anchor) = (Vec::new(), 0);
    for sentence in &query.sentences {
        let anchors = &plan.ngrams.anchors;
        first_anchor += anchors[first_anchor..]
            .iter()
            .take_while(|it| (it.word as usize) < sentence.start)
            .count();
        let inside = anchors[first_anchor..].iter().take_while(|anchor| {
            let word = anchor.word as usize;
            word < sentence.end && query.words.folded(word..sentence.end).len() >= GRAM_BYTES
        });
        let counts = inside.map(|anchor| (plan.document_counts[anchor.word as usize], anchor.key));
        let Some((1..=MAX_DOCUMENT_FREQUENCY, rarest_key)) = counts.clone().min() else { continue };
        let count_terms_before =
            |anchor: usize| plan.anchor_indexes.partition_point(|&it| (it as usize) < anchor);
        let first_term = count_terms_before(first_anchor);
        selected.push(SentenceTerms {
            first_term: first_term as u32,
            term_count: count_terms_before(first_anchor + counts.count()) - first_term,
            rarest_key,
            first_key: anchors[first_anchor].key,
        });
    }
    selected.retain(|sentence| sentence.term_count > 0);
    selected
}
