//! Scoring one document by the local density of its hits in the query.
//!
//! `hits` are packed (document, term) pairs in query order.

use std::ops::Range;

use super::plan::{QueryPlan, WeightedTerm};
use crate::analysis::radix;
use crate::retrieval::candidate::{CandidateConfidence, CandidateScore};

/// All hits of a document with at most this many are seeds.
const MAX_UNFILTERED_HITS: usize = 8;

/// The low 24 bits of a rank key are left zero, for a tie-breaker.
pub fn score_hits(plan: &QueryPlan, hits: &[u64]) -> CandidateScore {
    let (mut peak, mut total, mut may_match_exactly) = (0.0f32, 0.0, false);
    let (mut expected, mut cluster_start) = (u64::MAX, 0);
    for (&hit, (term, density)) in hits.iter().zip(compute_densities(plan, hits)) {
        cluster_start =
            std::hint::select_unpredictable(hit == expected, cluster_start, term.gap_start);
        may_match_exactly |= plan.may_fit_exact_match(cluster_start, term.next_word);
        peak = if density > peak { density } else { peak };
        total += term.weight;
        expected = hit + 1;
    }
    if peak >= plan.parameters.strong_density
        || (may_match_exactly && find_exact_clusters(plan, hits).next().is_some())
    {
        return CandidateScore::Strong;
    }
    let (key, parameters) =
        (radix::pack(peak.to_bits(), (hits.len().min(255) as u32) << 24), plan.parameters);
    let min_density = (parameters.min_focused_fraction * total).max(parameters.min_focused_density);
    match peak >= min_density.min(parameters.focused_density) {
        true => CandidateScore::Focused(key),
        false => CandidateScore::Weak(key),
    }
}

/// The confidence in a strong candidate, from its hits on rare n-grams only.
pub fn estimate_confidence(plan: &QueryPlan, hits: &[u64]) -> CandidateConfidence {
    let is_rare = |&hit: &u64| {
        let term = plan.terms[radix::value(hit) as usize];
        term.weight > 0.0 && plan.document_counts[term.word as usize] <= plan.max_rare_count
    };
    match score_hits(plan, &hits.iter().copied().filter(is_rare).collect::<Vec<_>>()) {
        CandidateScore::Strong => CandidateConfidence::Strong,
        _ => CandidateConfidence::Weak,
    }
}

/// The key indexes of the dense regions and of the possible exact matches, ascending.
pub fn select_seed_keys(plan: &QueryPlan, hits: &[u64]) -> Vec<u32> {
    let scored: Vec<_> = hits.iter().zip(compute_densities(plan, hits)).collect();
    let get_peak = |region: &[(_, (_, f32))]| {
        region.iter().map(|&(_, (_, density))| density).fold(0.0, f32::max)
    };
    let parameters = plan.parameters;
    let min_density = match get_peak(&scored) {
        _ if hits.len() <= MAX_UNFILTERED_HITS => 0.0,
        peak if peak >= parameters.strong_density => parameters.min_seed_density_if_strong,
        peak => peak.min(parameters.min_seed_density),
    };
    // A region continues while each hit inherits some density from the previous one.
    let regions = scored.chunk_by(|_, (_, (term, density))| *density > term.weight);
    let regions =
        Vec::from_iter(regions.map(|region| (region, region[0].1.0.word, get_peak(region))));
    let strong = regions.iter().filter(|&&(_, _, peak)| peak >= parameters.strong_density);
    let strong_words = Vec::from_iter(strong.map(|&(_, word, _)| word));
    // In a query of many books, every source is strong somewhere, and has chance hits everywhere.
    let is_remote = |word: u32| {
        let max_distance = parameters.max_strong_distance as u32;
        let next = strong_words.partition_point(|&it| it < word.saturating_sub(max_distance));
        !strong_words.is_empty()
            && strong_words.get(next).is_none_or(|&it| it > word.saturating_add(max_distance))
    };
    let dense = regions.iter().filter(|&&(_, word, peak)| {
        peak >= min_density && (peak >= parameters.focused_density || !is_remote(word))
    });
    let dense = dense.flat_map(|&(region, ..)| region);
    let exact = find_exact_clusters(plan, hits).flat_map(|terms| plan.get_keys_around(terms));
    plan.ngrams.sort_keys(dense.map(|&(&hit, _)| plan.get_key(radix::value(hit))).chain(exact))
}

/// Each hit's term and density: its weight plus the decayed density of the previous hit.
#[inline]
fn compute_densities(plan: &QueryPlan, hits: &[u64]) -> impl Iterator<Item = (WeightedTerm, f32)> {
    let terms = hits.iter().map(|&hit| plan.terms[radix::value(hit) as usize]);
    let background =
        terms.clone().map(|term| term.weight).sum::<f32>() / plan.ngrams.words.len() as f32;
    let parameters = plan.parameters;
    let decay =
        (parameters.decay + parameters.background_decay * background).min(parameters.max_decay);
    let (mut last_word, mut density) = (0, 0.0f32);
    terms.map(move |term| {
        let sum = density + (term.weight - decay * (term.word - last_word) as f32);
        (last_word, density) = (term.word, if sum > term.weight { sum } else { term.weight });
        (term, density)
    })
}

/// The ranges of consecutive hit terms that could contain a guaranteed match.
fn find_exact_clusters(plan: &QueryPlan, hits: &[u64]) -> impl Iterator<Item = Range<u32>> {
    hits.chunk_by(|&a, &b| a + 1 == b)
        .map(|cluster| radix::value(cluster[0])..radix::value(cluster[cluster.len() - 1]) + 1)
        .filter(|terms| plan.fits_exact_match(terms.clone()))
}
