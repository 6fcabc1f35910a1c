//! The first pass of a cross: searching each document, for groups and pairs.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::collection::{Collection, SearchScope};
use super::evidence::{Outcome, PairOutcome, evaluate_matches};
use super::findings::Findings;
use super::schedule::{ConflictFilter, compute_signature, get_next_count, take_batch};
use super::store::Record;
use crate::analysis::key;
use crate::analysis::ranges::union;
use crate::analysis::shingles::find_repeats;
use crate::collector::groups::draft::OccurrenceSpan;
use crate::collector::groups::table::OccurrenceAddress;
use crate::collector::matches::DocIdentity;
use crate::collector::pair_alignment::PairAlignment;
use crate::collector::query_document::QueryDocument;
use crate::error::Result;
use crate::extract::Document;
use crate::search::searcher::Searcher;

/// A document that is ready to be searched.
struct Task<'a> {
    document: usize,
    query: QueryDocument<'a>,
    scope: SearchScope,
    signature: Vec<u64>,
    /// Further occurrences in it of the groups that it is in.
    repeats: Vec<(OccurrenceAddress, OccurrenceSpan)>,
}

pub fn discover_matches(collection: &dyn Collection, searcher: &Searcher) -> Result<Findings> {
    let mut findings = Findings::new(collection.list_entries()?);
    let mut queue = VecDeque::from_iter(0..findings.entries.len());
    let (mut conflict_filter, mut max_count) = (ConflictFilter::default(), 1usize);
    while !queue.is_empty() {
        let batch = take_batch(&mut queue, |it| findings.entries[it].byte_count, max_count);
        let documents = collection.load_documents(&findings.get_ids(&batch))?;
        let tasks = batch.par_iter().zip(&documents).with_max_len(1);
        let tasks =
            tasks.map(|(&number, it)| prepare_task(&findings, searcher, batch[0], number, it));
        let tasks = Vec::from_iter(tasks.collect::<Result<Vec<_>>>()?.into_iter().flatten());

        let signatures = Vec::from_iter(tasks.iter().map(|task| &task.signature[..]));
        let mut is_postponed = conflict_filter.select_postponed(&signatures).into_iter();
        let (postponed, tasks): (Vec<_>, Vec<_>) =
            tasks.into_iter().partition(|_| is_postponed.next() == Some(true));
        postponed.iter().rev().for_each(|task| queue.push_front(task.document));

        let queries: Vec<_> = tasks.iter().map(|task| (&task.query, &task.scope)).collect();
        let results = collection.search_documents(searcher, &queries)?;
        max_count =
            get_next_count(batch.len(), results.iter().map(|it| it.matches.sources.len()).sum());
        let collection_size = findings.entries.len() as u64;
        let outcomes: Vec<_> = (tasks.par_iter().zip(results))
            .map(|(task, result)| evaluate_matches(searcher, &task.query, &result, collection_size))
            .collect();
        for (task, outcome) in tasks.into_iter().zip(outcomes) {
            commit_outcome(&mut findings, task, outcome)?;
        }
        (postponed.len()..batch.len()).for_each(|_| searcher.options.progress.count_document());
    }
    Ok(Findings { groups: findings.groups.merge_fragments(), ..findings })
}

/// `None` if the document is too short to be checked.
fn prepare_task<'a>(
    findings: &Findings,
    searcher: &Searcher,
    first_pending: usize,
    number: usize,
    document: &'a Document,
) -> Result<Option<Task<'a>>> {
    searcher.options.progress.check()?;
    let Some(mut query) = searcher.analyze_stored(document)?.continue_value() else {
        return Ok(None);
    };
    let (addresses, mut grouped): (Vec<_>, Vec<_>) =
        findings.iter_grouped_words(&document.id, &query.analyzed).unzip();
    let mut repeats = Vec::new();
    for (words, original) in
        find_repeats(&query.analyzed.words, &grouped, query.analyzed.get_min_passage_size())
    {
        repeats.push((
            addresses[original],
            OccurrenceSpan::from_query(&query, std::slice::from_ref(&words)),
        ));
        grouped.push(words);
    }
    let mut aligned_ids = Vec::new();
    for record in findings.store.read_records(number)? {
        if let Record::Pair { other, .. } = record {
            aligned_ids.push(findings.entries[other].id.clone());
        }
    }
    aligned_ids.sort_unstable();
    // A quotation is excluded in only one document of a pair, so the two directions differ.
    let is_symmetric = !searcher.options.exclude_quotes;
    let first_pending_id = is_symmetric.then(|| findings.entries[first_pending].id.clone());
    let mut exhausted_words = Vec::new();
    if !findings.exhausted_keys.is_empty() {
        query.analyzed.words.for_each_anchor(|word, gram| {
            exhausted_words
                .extend(findings.exhausted_keys.contains(&key(gram)).then_some(word as u32));
        });
    }
    let scope =
        SearchScope { grouped: union(grouped), exhausted_words, aligned_ids, first_pending_id };
    query.analyzed.restrict_search(&scope.grouped, &scope.exhausted_words);
    let signature = compute_signature(&query.analyzed);
    Ok(Some(Task { document: number, query, scope, signature, repeats }))
}

fn commit_outcome(findings: &mut Findings, task: Task, outcome: Outcome) -> Result<()> {
    let Task { document, scope, repeats, .. } = task;
    repeats.into_iter().for_each(|(original, span)| findings.groups.insert_repeat(original, span));
    outcome.groups.into_iter().for_each(|draft| findings.groups.insert_group(draft.occurrences));
    findings.exhausted_keys.extend(outcome.exhausted_keys);
    if !outcome.shared_excluded.is_empty() {
        findings.store.push_record(document, &Record::SharedExcluded(outcome.shared_excluded))?;
    }
    let identity = DocIdentity::from_document(task.query.document);
    // Two short documents of one batch both align their pair, and the first result is kept.
    let mut aligned = foldhash::HashSet::default();
    if task.query.analyzed.is_short {
        for record in findings.store.read_records(document)? {
            if let Record::Pair { other, alignments } = record
                && !alignments.is_empty()
            {
                aligned.insert(other);
            }
        }
    }
    for (other_id, PairOutcome { alignments, is_aligned, passages }) in outcome.pairs {
        for (span, other_bytes) in passages {
            findings.groups.join_group(&identity, span, &other_id, &other_bytes);
        }
        let Some(other) = findings.find_document(&other_id).filter(|it| !aligned.contains(it))
        else {
            continue;
        };
        if is_aligned && scope.first_pending_id.is_some() {
            let alignments = alignments.iter().filter_map(PairAlignment::reverse).collect();
            findings.store.push_record(other, &Record::Pair { other: document, alignments })?;
        }
        if !alignments.is_empty() {
            findings.store.push_record(document, &Record::Pair { other, alignments })?;
        }
    }
    Ok(())
}
