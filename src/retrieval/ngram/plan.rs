//! The query plan: the n-grams whose postings are traversed, and their weights.
//!
//! Most hits come from a few phrases with a high document frequency. One such n-gram is no evidence,
//! so it is skipped and assumed to be in every document. A cluster of them may be a paragraph that
//! many documents share, so consecutive ones are all kept, and of nearby ones the rarest.

use std::ops::Range;

use super::frequencies::Frequencies;
use super::query_ngrams::{Anchor, QueryNgrams};
use crate::analysis::{GRAM_BYTES, WORD_SIZE, filter_indexes};
use crate::retrieval::parameters::RetrievalParameters;
use crate::retrieval::query::AnalyzedQuery;

/// A document that may hold an exact match of this many words is verified, even if `min_words` is
/// larger.
const MAX_GUARANTEED_WORDS: u32 = 20;

/// One of any `ANCHOR_INTERVAL` consecutive words starts an n-gram.
const ANCHOR_INTERVAL: u32 = 3;
const MAX_GRAM_WORDS: u32 = GRAM_BYTES as u32 / 2;

/// Common anchors at most this many words apart are in one phrase.
const MAX_PHRASE_STEP: u32 = 7;

/// Weights are precomputed up to this document frequency.
const CACHED_WEIGHT_COUNT: u32 = 64;

/// An n-gram of the query whose postings are traversed.
#[derive(Clone, Copy)]
pub struct WeightedTerm {
    pub word: u32,
    pub weight: f32,
    /// The word after the previous term's word.
    pub gap_start: u32,
    /// The next term's word.
    pub next_word: u32,
}

pub struct QueryPlan<'a> {
    pub ngrams: &'a QueryNgrams<'a>,
    pub parameters: &'a RetrievalParameters,
    pub terms: Vec<WeightedTerm>,
    /// Each term's index among the anchors.
    pub anchor_indexes: Vec<u32>,
    /// The key indexes of the skipped anchors, ascending.
    pub skipped_keys: Vec<u32>,
    /// For each word, the document frequency of the n-gram that starts at it, or 0 if none does.
    pub document_counts: Vec<u32>,
    /// The highest document frequency of an n-gram that is not common.
    pub max_rare_count: u32,
    /// In a cross, the words of the common terms that lie in short phrases.
    pub phrase_words: Vec<u32>,
    /// The number of excluded words that have no terms.
    pub unsearched_word_count: usize,
    guaranteed_words: u32,
}

impl<'a> QueryPlan<'a> {
    pub fn new(
        ngrams: &'a QueryNgrams,
        frequencies: &Frequencies,
        query: &AnalyzedQuery,
        parameters: &'a RetrievalParameters,
    ) -> Self {
        let (anchors, guaranteed_words) =
            (&ngrams.anchors, query.min_words.min(MAX_GUARANTEED_WORDS));
        let counts: Vec<_> =
            anchors.iter().map(|anchor| frequencies.counts[anchor.key as usize]).collect();
        let max_rare_count = parameters.get_max_rare_count(frequencies.document_count);
        let common = filter_indexes(0..anchors.len(), |index| counts[index] > max_rare_count);
        let mut is_skipped = select_skipped(&common, &counts, guaranteed_words);
        let mut document_counts = vec![0; ngrams.words.len()];
        anchors
            .iter()
            .zip(&counts)
            .for_each(|(anchor, &count)| document_counts[anchor.word as usize] = count);
        let phrase_words = match query.skips_excluded {
            true => skip_exhausted_phrases(query, anchors, &common, &mut is_skipped),
            false => Vec::new(),
        };
        let skipped = common.into_iter().filter(|&index| is_skipped[index]);
        let skipped_keys = ngrams.sort_keys(skipped.map(|index| anchors[index].key));
        for range in query.excluded.iter().filter(|_| query.skips_excluded) {
            let [start, end] = [range.start, range.end]
                .map(|word| anchors.partition_point(|it| (it.word as usize) < word));
            is_skipped[start..end].fill(true);
        }
        let searched = filter_indexes(0..anchors.len(), |index| !is_skipped[index]);
        let anchor_indexes = Vec::from_iter(searched.into_iter().map(|index| index as u32));

        let document_count = frequencies.document_count as f32 + parameters.prior_document_count;
        let compute_weight =
            |count: u32| (document_count / count as f32).ln().max(parameters.min_term_weight);
        let cached_weights: Vec<_> = (0..=CACHED_WEIGHT_COUNT).map(compute_weight).collect();
        let get_word = |term: usize| Some(anchors[*anchor_indexes.get(term)? as usize].word);
        let build_term = |(term, &index): (usize, &u32)| {
            let count = counts[index as usize];
            let cached_weight = cached_weights.get(count as usize).copied();
            WeightedTerm {
                word: anchors[index as usize].word,
                weight: cached_weight.unwrap_or_else(|| compute_weight(count)),
                gap_start: get_word(term.wrapping_sub(1)).map_or(0, |previous| previous + 1),
                next_word: get_word(term + 1).unwrap_or(ngrams.words.len() as u32),
            }
        };
        let mut terms: Vec<_> = anchor_indexes.iter().enumerate().map(build_term).collect();
        // Excluded text retrieves only the documents that may match it exactly.
        for range in &query.excluded {
            let [start, end] = [range.start, range.end]
                .map(|word| terms.partition_point(|it| (it.word as usize) < word));
            terms[start..end].iter_mut().for_each(|term| term.weight = 0.0);
            // A skipped n-gram is assumed to match, but text that is not searched must not be.
            if query.skips_excluded {
                if let Some(previous) = terms[..start].last_mut() {
                    previous.next_word = previous.next_word.min(range.start as u32);
                }
                if let Some(next) = terms.get_mut(end) {
                    next.gap_start = range.end as u32;
                }
            }
        }
        Self {
            ngrams,
            parameters,
            terms,
            anchor_indexes,
            skipped_keys,
            document_counts,
            max_rare_count,
            phrase_words,
            unsearched_word_count: if query.skips_excluded {
                query.excluded.iter().map(Range::len).sum()
            } else {
                0
            },
            guaranteed_words,
        }
    }

    /// A term's index into the query's keys.
    pub fn get_key(&self, term: u32) -> u32 {
        self.ngrams.anchors[self.anchor_indexes[term as usize] as usize].key
    }

    /// The keys of consecutive `terms`, and of the skipped anchors between and beside them.
    pub fn get_keys_around(&self, terms: Range<u32>) -> impl Iterator<Item = u32> {
        let get_index = |term: u32| self.anchor_indexes.get(term as usize).map(|&it| it as usize);
        let start = terms.start.checked_sub(1).and_then(get_index).map_or(0, |index| index + 1);
        let end = get_index(terms.end).unwrap_or(self.ngrams.anchors.len());
        self.ngrams.anchors[start..end].iter().map(|anchor| anchor.key)
    }

    /// A fast necessary condition of [`fits_exact_match`](Self::fits_exact_match).
    #[inline]
    pub fn may_fit_exact_match(&self, gap_start: u32, next_word: u32) -> bool {
        next_word + MAX_GRAM_WORDS - gap_start >= self.guaranteed_words
    }

    /// Whether a guaranteed match fits between the misses on both sides of `terms`, which are hits.
    pub fn fits_exact_match(&self, terms: Range<u32>) -> bool {
        let words = self.ngrams.words;
        let start = self.terms[terms.start as usize].gap_start;
        let missed = self.terms[terms.end as usize - 1].next_word;
        self.may_fit_exact_match(start, missed) && {
            // The match may extend into the missed n-gram, but cannot contain all of it.
            let completes_gram =
                |&word: &usize| words.folded(missed as usize..word + 1).len() >= GRAM_BYTES;
            let end = (missed as usize..words.len()).find(completes_gram).unwrap_or(words.len());
            words.size(start as usize..end) >= self.guaranteed_words * WORD_SIZE
        }
    }
}

/// For each anchor, whether it is skipped. `common` are the indexes of the common anchors.
fn select_skipped(common: &[usize], counts: &[u32], guaranteed_words: u32) -> Vec<bool> {
    // A guaranteed match contains at least `min_grams` whole n-grams, so one of them is kept.
    let boundary_words = (ANCHOR_INTERVAL - 1) + (MAX_GRAM_WORDS - 1);
    let min_grams =
        guaranteed_words.saturating_sub(boundary_words).div_ceil(ANCHOR_INTERVAL).max(1) as usize;
    let mut is_skipped = vec![false; counts.len()];
    common.iter().for_each(|&index| is_skipped[index] = true);
    for window in common.windows(min_grams) {
        let anchor_count = window[min_grams - 1] - window[0] + 1;
        if anchor_count == min_grams {
            window.iter().for_each(|&index| is_skipped[index] = false);
        } else if anchor_count <= 2 * min_grams {
            // One hit is enough to retrieve an edited copy of a common paragraph.
            let rarest = window.iter().copied().min_by_key(|&index| counts[index]);
            is_skipped[rarest.unwrap_or(window[0])] = false;
        }
    }
    is_skipped
}

/// A phrase that every document has, and that is too short to become a group, would make a cross
/// quadratic. So it is searched once. Skips those `common` anchors of short phrases that have been
/// searched, and returns the words of the others.
fn skip_exhausted_phrases(
    query: &AnalyzedQuery,
    anchors: &[Anchor],
    common: &[usize],
    is_skipped: &mut [bool],
) -> Vec<u32> {
    let get_word = |index: usize| anchors[index].word as usize;
    let get_distance = |from: usize, to: usize| query.words.size(get_word(from)..get_word(to));
    let searched =
        common.iter().filter(|&&it| !query.overlaps_excluded(&(get_word(it)..get_word(it) + 1)));
    let (searched, mut phrase_words) = (Vec::from_iter(searched.copied()), Vec::new());
    for phrase in searched.chunk_by(|&a, &b| get_distance(a, b) <= MAX_PHRASE_STEP * WORD_SIZE) {
        if 2 * get_distance(phrase[0], phrase[phrase.len() - 1]) >= 3 * query.get_min_passage_size()
        {
            continue;
        }
        for &index in phrase {
            let word = anchors[index].word;
            is_skipped[index] |= query.exhausted_words.binary_search(&word).is_ok();
            phrase_words.extend((!is_skipped[index]).then_some(word));
        }
    }
    phrase_words
}
