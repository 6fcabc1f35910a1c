//! Selecting candidates: every document with a strong score, and the best of the others.

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::density::{estimate_confidence, score_hits, select_seed_keys};
use super::frequencies::Frequencies;
use super::plan::QueryPlan;
use super::query_ngrams::{Anchor, QueryNgrams};
use super::sentences::select_sentences;
use crate::analysis::{PREFETCH_DISTANCE, filter_indexes, radix};
use crate::error::Result;
use crate::format::bits;
use crate::index::{DocAddress, Hits, Index, Segment};
use crate::retrieval::candidate::{Candidate, CandidateConfidence, CandidateScore, Cutoffs};
use crate::retrieval::parameters::RetrievalParameters;
use crate::retrieval::query::AnalyzedQuery;

/// Fewer hits are scored in less time than it takes to start threads.
const MIN_PARALLEL_HITS: usize = 100_000;

/// The postings of one query in one index.
pub struct NgramRetriever<'a> {
    index: &'a Index,
    ngrams: &'a QueryNgrams<'a>,
    /// One entry for each segment.
    postings: Vec<Hits>,
}

/// The candidates of one query.
pub struct Retrieval<'a> {
    pub candidates: Vec<Candidate<'a>>,
    /// The best weak scores, from which shards derive a common cutoff.
    pub weak_scores: Vec<CandidateScore>,
    plan: QueryPlan<'a>,
    /// For each segment, sorted packed (document, term) pairs.
    hits: Vec<Vec<u64>>,
}

impl<'a> NgramRetriever<'a> {
    pub fn new(index: &'a Index, ngrams: &'a QueryNgrams) -> Result<Self> {
        let postings = index.segments().map(|segment| segment.skim(&ngrams.keys));
        Ok(Self { index, ngrams, postings: postings.collect::<Result<_>>()? })
    }

    pub fn count_frequencies(&self) -> Frequencies {
        Frequencies::from_hits(self.index.len(), self.ngrams.keys.len(), &self.postings)
    }

    /// The documents that have an n-gram of the query whose frequency is from 2 to `max_count`, each
    /// with the anchors of all such n-grams in order. Lists so short have been read already.
    pub fn list_holders(
        &self,
        frequencies: &Frequencies,
        max_count: u32,
    ) -> Vec<(DocAddress<'a>, Vec<Anchor>)> {
        let (anchors, mut holders) = (&self.ngrams.anchors, Vec::new());
        let selected = filter_indexes(0..anchors.len(), |index| {
            let count = frequencies.counts.get(anchors[index].key as usize);
            count.is_some_and(|&count| (count >= 2) & (count <= max_count))
        });
        for (segment, postings) in self.index.segments().zip(&self.postings) {
            let mut pairs = Vec::new();
            for &index in &selected {
                let documents = postings.of(anchors[index].key as usize).iter();
                pairs.extend(documents.map(|&document| radix::pack(document, index as u32)));
            }
            radix::sort(&mut pairs, bits::width(segment.number_limit().into()));
            holders.extend(radix::runs(&pairs).map(|run| {
                let doc_address = DocAddress { segment, number: radix::key(run[0]) };
                (
                    doc_address,
                    run.iter().map(|&pair| anchors[radix::value(pair) as usize]).collect(),
                )
            }));
        }
        holders
    }

    /// `frequencies` are those of the whole collection. `skipped` documents are no candidates.
    pub fn retrieve(
        self,
        frequencies: &Frequencies,
        skipped: &[DocAddress],
        query: &AnalyzedQuery,
        parameters: &'a RetrievalParameters,
    ) -> Result<Retrieval<'a>> {
        frequencies.check_key_count(self.ngrams.keys.len())?;
        let plan = QueryPlan::new(self.ngrams, frequencies, query, parameters);
        let sentences = select_sentences(query, &plan);
        let is_repeat = self.ngrams.find_repeats();
        let terms = (0..).zip(&plan.anchor_indexes).filter(|&(_, &it)| !is_repeat[it as usize]);
        let terms: Vec<_> = terms.map(|(term, _)| (term, plan.get_key(term))).collect();
        let (mut candidates, mut hits) = (Vec::new(), Vec::new());
        for (segment, postings) in self.index.segments().zip(self.postings) {
            let (segment_hits, mut end) =
                (invert_postings(self.ngrams, &terms, segment, &postings)?, 0);
            let first_candidate = candidates.len();
            for document_hits in radix::runs(&segment_hits) {
                let doc_address = DocAddress { segment, number: radix::key(document_hits[0]) };
                end += document_hits.len();
                if !skipped.contains(&doc_address) {
                    candidates.push(Candidate {
                        doc_address,
                        score: CandidateScore::Strong,
                        confidence: CandidateConfidence::Explicit,
                        seed_keys: None,
                        sentence_keys: Vec::new(),
                        hits: (hits.len(), end - document_hits.len()..end),
                    });
                }
            }
            let segment_candidates = &mut candidates[first_candidate..];
            for sentence in &sentences {
                for number in postings.of(sentence.rarest_key as usize) {
                    if let Ok(index) =
                        segment_candidates.binary_search_by_key(number, |it| it.doc_address.number)
                        && sentence.is_contained_in(
                            &segment_hits[segment_candidates[index].hits.1.clone()],
                        )
                    {
                        segment_candidates[index].sentence_keys.push(sentence.first_key);
                    }
                }
            }
            hits.push(segment_hits);
        }
        update_candidates(&mut candidates, &hits, |candidate, hits| {
            if candidate.sentence_keys.is_empty() {
                candidate.score = score_hits(&plan, hits);
            }
            Ok(())
        })?;
        let weak_scores = prune_weak(&mut candidates, parameters.get_pool_sizes(query))?;
        update_candidates(&mut candidates, &hits, |candidate, hits| {
            add_seeds(&plan, candidate, hits)
        })?;
        Ok(Retrieval { candidates, weak_scores, plan, hits })
    }
}

impl<'a> Retrieval<'a> {
    pub fn get_ngrams(&self) -> &'a QueryNgrams<'a> {
        self.plan.ngrams
    }

    pub fn count_hits(&self) -> usize {
        count_hits(&self.candidates)
    }

    /// For each query word, the document frequency of its n-gram, and the highest rare frequency.
    pub fn get_document_counts(&self) -> (&[u32], u32) {
        (&self.plan.document_counts, self.plan.max_rare_count)
    }

    /// In a cross, the words whose common n-grams were searched as parts of short phrases.
    pub fn get_phrase_words(&self) -> &[u32] {
        &self.plan.phrase_words
    }

    /// The indexes of all the query keys that `candidate` can contain, ascending.
    pub fn get_possible_keys(&self, candidate: &Candidate) -> Vec<u32> {
        let hits = get_hits(candidate, &self.hits).iter();
        let hit_keys = hits.map(|&hit| self.plan.get_key(radix::value(hit)));
        self.plan.ngrams.sort_keys(hit_keys.chain(self.plan.skipped_keys.iter().copied()))
    }
}

fn get_hits<'h>(candidate: &Candidate, hits: &'h [Vec<u64>]) -> &'h [u64] {
    &hits[candidate.hits.0][candidate.hits.1.clone()]
}

fn count_hits(candidates: &[Candidate]) -> usize {
    candidates.iter().map(|candidate| candidate.hits.1.len()).sum()
}

fn update_candidates(
    candidates: &mut [Candidate],
    hits: &[Vec<u64>],
    update: impl Fn(&mut Candidate, &[u64]) -> Result<()> + Sync,
) -> Result<()> {
    let update = |candidate: &mut Candidate| update(candidate, get_hits(candidate, hits));
    if count_hits(candidates) < MIN_PARALLEL_HITS {
        candidates.iter_mut().try_for_each(update)
    } else {
        candidates.par_iter_mut().try_for_each(update)
    }
}

/// Keeps the best candidates of each pool, and returns the scores that decided the cutoffs.
fn prune_weak(
    candidates: &mut Vec<Candidate>,
    pool_sizes: [usize; 2],
) -> Result<Vec<CandidateScore>> {
    let collect_scores = |candidates: &[Candidate]| candidates.iter().map(|it| it.score).collect();
    let cutoffs = Cutoffs::select(&mut collect_scores(candidates), pool_sizes);
    candidates.retain(|candidate| cutoffs.is_reached_by(candidate.score));
    // Ties are broken by content, which costs a read, so only for the few that remain.
    for candidate in candidates.iter_mut() {
        if let CandidateScore::Weak(key) | CandidateScore::Focused(key) = &mut candidate.score {
            *key |= candidate.doc_address.open()?.digest() >> 40;
        }
    }
    let mut scores = collect_scores(candidates);
    let cutoffs = Cutoffs::select(&mut scores, pool_sizes);
    candidates.retain(|candidate| cutoffs.is_exceeded_by(candidate.score));
    Ok(scores)
}

fn add_seeds(plan: &QueryPlan, candidate: &mut Candidate, hits: &[u64]) -> Result<()> {
    candidate.sentence_keys.sort_unstable();
    candidate.sentence_keys.dedup();
    let is_near_duplicate = 3 * hits.len() >= 2 * plan.terms.len() + plan.unsearched_word_count
        && candidate.doc_address.open()?.text_bytes() <= 2 * plan.ngrams.array.text_bytes();
    if !is_near_duplicate {
        candidate.seed_keys = Some(select_seed_keys(plan, hits));
        candidate.confidence = match candidate.score {
            CandidateScore::Strong => estimate_confidence(plan, hits),
            _ => CandidateConfidence::Weak,
        };
    }
    Ok(())
}

/// Sorted packed (document, term) pairs. `terms` are (term, key index) pairs.
fn invert_postings(
    ngrams: &QueryNgrams,
    terms: &[(u32, u32)],
    segment: &Segment,
    postings: &Hits,
) -> Result<Vec<u64>> {
    // A separate loop lets the random reads overlap.
    let mut lists: Vec<_> = terms.iter().map(|&(_, key)| postings.of(key as usize)).collect();
    let mut is_unread = vec![false; ngrams.keys.len()];
    postings.unread().for_each(|(key, _)| is_unread[key] = true);
    let unread: Vec<_> = (0..terms.len()).filter(|&it| is_unread[terms[it].1 as usize]).collect();
    let unread_keys = ngrams.sort_keys(unread.iter().map(|&index| terms[index].1));
    let keys: Vec<_> = unread_keys.iter().map(|&key| ngrams.keys[key as usize]).collect();
    let long_lists = segment.look_up(&keys)?;
    for index in unread {
        lists[index] = long_lists.of(unread_keys.partition_point(|&key| key < terms[index].1));
    }
    // The lengths are unpredictable, so each step writes a fixed number of pairs.
    const STEP: usize = 4;
    let pair_count = lists.iter().map(|list| list.len()).sum();
    let (mut pairs, mut end) = (vec![0; pair_count + STEP], 0);
    let nonempty = filter_indexes(0..lists.len(), |index| !lists[index].is_empty());
    for (rank, &index) in nonempty.iter().enumerate() {
        if let Some(&later) = nonempty.get(rank + PREFETCH_DISTANCE) {
            prefetch_index(lists[later], 0);
        }
        let (documents, (term, _)) = (lists[index], terms[index]);
        for first in (0..documents.len()).step_by(STEP) {
            for (offset, pair) in (first..).zip(&mut pairs[end + first..][..STEP]) {
                *pair = radix::pack(documents[offset.min(documents.len() - 1)], term);
            }
        }
        end += documents.len();
    }
    pairs.truncate(pair_count);
    radix::sort(&mut pairs, bits::width(segment.number_limit().into()));
    Ok(pairs)
}
