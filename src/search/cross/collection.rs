//! The operations of a cross that read stored documents, and their implementation for one index.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::exclusive::find_exclusive_matches;
use crate::alignment::Alignment;
use crate::alignment::lexical::align_occurrence;
use crate::analysis::ranges::wide;
use crate::collector::matches::{GroupReference, LocatedAlignment, Matches, SourceMatch};
use crate::collector::overlap::{Overlap, OverlapQuery};
use crate::collector::query_document::QueryDocument;
use crate::error::Result;
use crate::extract::{Document, ReadAccess};
use crate::index::{DocAddress, Index, StoredDocument};
use crate::retrieval::candidate::{Candidate, CandidateConfidence, CandidateScore};
use crate::retrieval::ngram::frequencies::Frequencies;
use crate::retrieval::ngram::query_ngrams::QueryNgrams;
use crate::retrieval::ngram::retriever::NgramRetriever;
use crate::search::own_entries::OwnEntries;
use crate::search::searcher::Searcher;
use crate::search::verifier::IndexVerifier;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub byte_count: u64,
}

/// What the search of one document leaves out.
#[derive(Clone, Serialize, Deserialize)]
pub struct SearchScope {
    /// The ranges of its words that are in groups.
    pub grouped: Vec<Range<usize>>,
    /// The ascending words whose n-grams an earlier search followed without forming a group.
    pub exhausted_words: Vec<u32>,
    /// The sorted ids of the documents that have been aligned with it.
    pub aligned_ids: Vec<String>,
    /// The first id that has not been searched. `None` if each document aligns all its own pairs.
    pub first_pending_id: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SearchResult {
    pub matches: Matches,
    /// For each query word, the document frequency of the n-gram that starts at it, or 0.
    pub document_counts: Vec<u32>,
    /// The words whose common n-grams were searched as parts of short phrases.
    pub phrase_words: Vec<u32>,
    /// The ids of the strong candidates that were aligned, with or without a result.
    pub aligned_ids: Vec<String>,
    /// Each with the id of its source.
    pub exclusive_matches: Vec<(String, Alignment)>,
}

/// The passages of one source that a report needs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SourceRequest {
    pub id: String,
    pub alignments: Vec<Alignment>,
    /// Query words and source bytes that hold the same passage, and remain to be aligned.
    pub occurrences: Vec<(Range<usize>, Range<u32>, Option<GroupReference>)>,
}

/// Each operation takes a batch, and returns one result for each item, in order.
pub trait Collection: Sync {
    /// All documents, sorted by id, and who can read them all.
    fn list_entries(&self) -> Result<(Vec<Entry>, ReadAccess)>;

    fn load_documents(&self, ids: &[&str]) -> Result<Vec<Document>>;

    /// The text in each byte range of a document.
    fn read_spans(&self, spans: &[(&str, Range<u32>)]) -> Result<Vec<String>>;

    fn search_documents(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, &SearchScope)],
    ) -> Result<Vec<SearchResult>>;

    fn locate_sources(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, Vec<SourceRequest>)],
    ) -> Result<Vec<Matches>>;

    /// The overlap of each text with each of the documents that have its ids, as one list.
    fn measure_overlaps(
        &self,
        searcher: &Searcher,
        texts: &[(&str, Vec<&str>)],
    ) -> Result<Vec<Overlap>>;
}

impl Collection for Index {
    fn list_entries(&self) -> Result<(Vec<Entry>, ReadAccess)> {
        let mut entries = Vec::new();
        for (id, doc_address) in self.documents_by_id()? {
            entries.push(Entry {
                id: id.to_owned(),
                byte_count: doc_address.open()?.text_bytes() as u64,
            });
        }
        Ok((entries, self.get_access()))
    }

    fn load_documents(&self, ids: &[&str]) -> Result<Vec<Document>> {
        ids.par_iter().map(|id| self.document(id)).collect()
    }

    fn read_spans(&self, spans: &[(&str, Range<u32>)]) -> Result<Vec<String>> {
        spans
            .iter()
            .map(|(id, span)| Ok(self.open_document(id)?.window(wide(span))?.1.into_owned()))
            .collect()
    }

    fn search_documents(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, &SearchScope)],
    ) -> Result<Vec<SearchResult>> {
        // The costs of the documents differ widely, and each batch waits for its last task.
        queries
            .par_iter()
            .with_max_len(1)
            .map(|(query, scope)| search_document(self, searcher, query, scope, None))
            .collect()
    }

    fn locate_sources(
        &self,
        searcher: &Searcher,
        queries: &[(&QueryDocument, Vec<SourceRequest>)],
    ) -> Result<Vec<Matches>> {
        let locate = |(query, requests): &(&QueryDocument, Vec<SourceRequest>)| {
            let own_entries = find_own_entries(self, searcher, query)?;
            let context = searcher.get_index_context(self, &own_entries)?;
            Ok(Matches {
                sources: locate_requests(self, query, requests)?,
                context,
                ..Matches::default()
            })
        };
        queries.par_iter().map(locate).collect()
    }

    fn measure_overlaps(
        &self,
        searcher: &Searcher,
        texts: &[(&str, Vec<&str>)],
    ) -> Result<Vec<Overlap>> {
        let measure = |(text, ids): &(&str, Vec<&str>)| {
            if ids.is_empty() {
                return Ok(Vec::new());
            }
            let (query, max_points) =
                (OverlapQuery::new(text, self.grams()), searcher.collector.get_max_plot_points());
            let measure_source =
                |id: &&str| query.measure_overlap(&self.open_document(id)?, max_points);
            ids.iter().map(measure_source).collect()
        };
        Ok(texts
            .par_iter()
            .with_max_len(1)
            .map(measure)
            .collect::<Result<Vec<Vec<_>>>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}

/// `frequencies` are those of the whole collection, if `index` is only a part of it.
pub fn search_document(
    index: &Index,
    searcher: &Searcher,
    query: &QueryDocument,
    scope: &SearchScope,
    frequencies: Option<Frequencies>,
) -> Result<SearchResult> {
    let options = searcher.options;
    options.progress.check()?;
    let ngrams = QueryNgrams::new(&query.analyzed.text, &query.analyzed.words, index.grams());
    let retriever = NgramRetriever::new(index, &ngrams)?;
    let is_shard = frequencies.is_some();
    let frequencies = frequencies.unwrap_or_else(|| retriever.count_frequencies());
    let skipped = find_own_entries(index, searcher, query)?.skipped;
    let own_id = query.document.id.as_str();
    let exclusive_matches =
        find_exclusive_matches(searcher, query, (&retriever, &ngrams, &frequencies), |id| {
            id > own_id && !scope.is_aligned(id) || id < own_id && scope.first_pending_id.is_none()
        })?;
    let mut retrieval =
        retriever.retrieve(&frequencies, &skipped, &query.analyzed, &options.scoring.retrieval)?;
    let mut aligned_ids = Vec::new();
    for mut candidate in std::mem::take(&mut retrieval.candidates) {
        let is_aligned = scope.includes_candidate(query, &candidate)?;
        if !is_aligned {
            // Without seeds, only its sentences are matched.
            (candidate.seed_keys, candidate.confidence) =
                (Some(Vec::new()), CandidateConfidence::Weak);
        } else if candidate.score == CandidateScore::Strong {
            aligned_ids.push(candidate.doc_address.open()?.id()?.to_owned());
        }
        if is_aligned || !candidate.sentence_keys.is_empty() {
            retrieval.candidates.push(candidate);
        }
    }
    let mut sources =
        IndexVerifier::new(query, &retrieval, options, searcher.collector).verify_candidates()?;
    let includes = |address: DocAddress| {
        let is_symmetric = scope.first_pending_id.is_some();
        Ok(!skipped.contains(&address)
            && (!is_symmetric || address.open()?.id()? > query.document.id.as_str()))
    };
    let distances = is_shard.then_some(&frequencies.neighbor_distances);
    searcher.add_semantic_matches(index, query, includes, distances, &mut sources)?;
    Ok(SearchResult {
        document_counts: retrieval.get_document_counts().0.to_vec(),
        aligned_ids,
        exclusive_matches,
        phrase_words: retrieval.get_phrase_words().to_vec(),
        matches: Matches { sources, weak_scores: retrieval.weak_scores, ..Matches::default() },
    })
}

impl SearchScope {
    fn is_aligned(&self, id: &str) -> bool {
        self.aligned_ids.binary_search_by(|aligned| aligned.as_str().cmp(id)).is_ok()
    }

    /// A pair is aligned by the document with the lower id. The other one aligns it only if that
    /// search has not, although it is a strong candidate or the query is matched as a whole.
    fn includes_candidate(&self, query: &QueryDocument, candidate: &Candidate) -> Result<bool> {
        let Some(first_pending_id) = self.first_pending_id.as_deref() else { return Ok(true) };
        let id = candidate.doc_address.open()?.id()?;
        Ok(!self.is_aligned(id)
            && (id > query.document.id.as_str()
                || query.analyzed.is_short
                || id < first_pending_id && candidate.score == CandidateScore::Strong))
    }
}

/// The matches of those `requests` whose sources `index` contains.
pub fn locate_requests(
    index: &Index,
    query: &QueryDocument,
    requests: &[SourceRequest],
) -> Result<Vec<SourceMatch>> {
    let mut sources = Vec::new();
    for request in requests {
        if let Some(target) = index.find(&request.id)? {
            sources.extend(locate_request(&target, query, request)?);
        }
    }
    Ok(sources)
}

fn locate_request(
    target: &StoredDocument,
    query: &QueryDocument,
    request: &SourceRequest,
) -> Result<Option<SourceMatch>> {
    let mut alignments = request.alignments.clone();
    let mut groups = vec![None; alignments.len()];
    for (words, span, group) in &request.occurrences {
        alignments.extend(align_occurrence(&query.analyzed, words.clone(), target, wide(span))?);
        groups.resize(alignments.len(), *group);
    }
    let mut source = SourceMatch::new(target, alignments)?;
    let located = source.iter_mut().flat_map(|source| &mut source.alignments);
    located.zip(groups).for_each(|(LocatedAlignment { group, .. }, reference)| *group = reference);
    Ok(source)
}

fn find_own_entries<'a>(
    index: &'a Index,
    searcher: &Searcher,
    query: &QueryDocument,
) -> Result<OwnEntries<'a>> {
    let doc_address = index.find(&query.document.id)?.map(|stored| stored.doc_address);
    Ok(OwnEntries::from_ids(index, &searcher.options.own_ids)?.skip_query(doc_address))
}
