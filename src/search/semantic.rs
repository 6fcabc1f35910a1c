//! The semantic stages of a search: retrieving windows, and aligning the sentences around them.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use super::method::Method;
use super::options::QueryOptions;
use crate::alignment::semantic::{SemanticAligner, WindowPair};
use crate::alignment::{Alignment, TargetText};
use crate::collector::matches::SourceMatch;
use crate::collector::overlap::OverlapQuery;
use crate::collector::query_document::QueryDocument;
use crate::embedding::{Model, load_requested_model};
use crate::error::{Error, Parameter, Result};
use crate::format::embeddings::{WindowRecord, encode_windows, get_window_span};
use crate::index::{DocAddress, Index};
use crate::retrieval::candidate::CandidateScore;
use crate::retrieval::semantic::{NeighborDistances, WindowHit, WindowRetriever};
use crate::work::Progress;

/// The model for a search of `index`, or for a comparison if there is no index.
pub fn load_model(index: Option<&Index>, options: &QueryOptions) -> Result<Option<Arc<Model>>> {
    let QueryOptions { semantic, model, progress, .. } = options;
    let has_embeddings = index.is_some_and(Index::has_embeddings);
    if (*semantic || has_embeddings) && options.method != Method::Adaptive {
        let problem = "must be adaptive in a semantic search, and for an index with embeddings";
        return Err(Error::invalid_parameter(Parameter::Method, problem));
    }
    match index {
        Some(index) => index.load_model(*semantic, model.as_deref(), progress),
        None => load_requested_model(*semantic, model.as_deref(), progress),
    }
}

/// The semantic part of the first step of a search over shards. `text` is in reading order.
pub fn measure_distances(
    model: &Model,
    shard: &Index,
    text: &str,
    progress: &Progress,
) -> Result<NeighborDistances> {
    WindowRetriever::new(model, text).measure_distances(&list_windows(shard)?.1, progress)
}

/// One query, prepared for any number of indexes and targets.
pub struct SemanticQuery<'a> {
    query: &'a QueryDocument<'a>,
    model: &'a Model,
    progress: &'a Progress,
    retriever: WindowRetriever,
    aligner: SemanticAligner<'a>,
}

impl<'a> SemanticQuery<'a> {
    pub fn new(model: &'a Model, query: &'a QueryDocument, options: &'a QueryOptions) -> Self {
        let (analyzed, progress) = (&query.analyzed, &options.progress);
        Self {
            query,
            model,
            progress,
            retriever: WindowRetriever::new(model, &analyzed.text),
            aligner: SemanticAligner::new(analyzed, model, &options.scoring.semantic, progress),
        }
    }

    /// The alignments with a target that has no stored embeddings, besides its `lexical` ones.
    pub fn align_text(
        &self,
        target: &dyn TargetText,
        lexical: &[Alignment],
    ) -> Result<Vec<Alignment>> {
        let windows = encode_windows(self.model, &target.get_window(0..target.get_byte_count())?.1);
        let hits = self.retriever.retrieve(&[&windows], None, self.progress)?;
        self.aligner.align(target, &to_window_pairs(&hits, &windows, target), lexical.iter())
    }

    /// The matches in the documents of `index` that `includes` accepts, besides their `lexical`
    /// ones. `distances` are those of the whole collection, if `index` is one of its shards.
    ///
    /// A source can be in both lists, which the report merges.
    pub fn search_index(
        &self,
        index: &Index,
        distances: Option<&NeighborDistances>,
        includes: impl Fn(DocAddress) -> Result<bool> + Sync,
        lexical: &[SourceMatch],
        max_plot_points: usize,
    ) -> Result<Vec<SourceMatch>> {
        let (addresses, windows) = list_windows(index)?;
        let hits = self.retriever.retrieve(&windows, distances, self.progress)?;
        // Whether a weak candidate is kept depends on the other shards, so it is not relied on.
        let lexical = lexical.iter().filter(|source| source.score == CandidateScore::Strong);
        let lexical: HashMap<_, _> = lexical.map(|it| (&*it.identity.id, &it.alignments)).collect();
        let overlap_query =
            LazyLock::new(|| OverlapQuery::new(&self.query.document.text, index.grams()));
        let verify_hits = |hits: &[WindowHit]| {
            let document = hits[0].document;
            if !includes(addresses[document])? {
                return Ok(None);
            }
            let target = addresses[document].open()?;
            let located = lexical.get(target.id()?).into_iter().copied().flatten();
            let pairs = to_window_pairs(hits, windows[document], &target);
            let alignments =
                self.aligner.align(&target, &pairs, located.map(|it| &it.alignment))?;
            let Some(source) = SourceMatch::new(&target, alignments)? else { return Ok(None) };
            let overlap = overlap_query.measure_overlap(&target, max_plot_points)?;
            Ok(Some(SourceMatch { overlap, ..source }))
        };
        let groups = hits.par_chunk_by(|a, b| a.document == b.document);
        groups.filter_map(|hits| verify_hits(hits).transpose()).collect()
    }
}

fn list_windows(index: &Index) -> Result<(Vec<DocAddress<'_>>, Vec<&[WindowRecord]>)> {
    let documents = index.segments().flat_map(|segment| {
        let get_windows =
            move |number| Ok((DocAddress { segment, number }, segment.get_windows(number)?));
        segment.scan_embeddings().map(get_windows)
    });
    documents.collect()
}

fn to_window_pairs(
    hits: &[WindowHit],
    windows: &[WindowRecord],
    target: &dyn TargetText,
) -> Vec<WindowPair> {
    let get_span = |window| get_window_span(windows, window, target.get_byte_count());
    let convert_hit = |hit: &WindowHit| WindowPair {
        query_span: hit.query_span.clone(),
        target_span: get_span(hit.window),
        cutoff_distance: hit.cutoff_distance,
    };
    hits.iter().map(convert_hit).collect()
}
