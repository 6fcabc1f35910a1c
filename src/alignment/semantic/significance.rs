//! Which chains between the query and one target are reported.

use super::WindowPair;
use super::chain::{Chain, compute_best_score};
use super::parameters::SemanticParameters;
use super::sentences::{Sentence, get_span};
use crate::alignment::types::{Alignment, Kind, Support, TargetText};
use crate::retrieval::query::AnalyzedQuery;

pub struct SignificanceTest<'a> {
    queries: &'a [Sentence],
    windows: &'a [&'a WindowPair],
    params: &'a SemanticParameters,
    min_paraphrase_score: f32,
}

impl<'a> SignificanceTest<'a> {
    pub fn new(
        query: &AnalyzedQuery,
        queries: &'a [Sentence],
        target: &dyn TargetText,
        windows: &'a [&'a WindowPair],
        params: &'a SemanticParameters,
    ) -> Self {
        let search_space = query.text.len() as f32 * target.get_byte_count() as f32;
        let penalty =
            params.search_space_penalty * (search_space / params.search_space_scale).ln_1p();
        // Only a cross restricts the search of its queries.
        let factor = if query.skips_excluded { params.cross_score_factor } else { 1.0 };
        let min_paraphrase_score = factor * (params.min_paraphrase_score + penalty);
        Self { queries, windows, params, min_paraphrase_score }
    }

    /// Two texts on one topic have weak chains by chance, so those count only in a pair whose other
    /// alignments establish reuse.
    pub fn retain_significant(&self, chains: &mut Vec<(Chain, Kind)>, lexical: &[&Alignment]) {
        let params = self.params;
        chains.retain(|(chain, _)| {
            chain.score >= params.min_score_if_related + self.compute_density_penalty(chain)
        });
        let counted = lexical.iter().filter(|alignment| alignment.support == Support::Counted);
        let lexical_score: f32 = counted.map(|alignment| alignment.score.max(0.0)).sum();
        let score: f32 =
            chains.iter().filter(|it| self.is_significant(it)).map(|it| it.0.score).sum();
        if lexical_score / params.min_related_lexical_score + score / params.min_related_score < 1.0
        {
            chains.retain(|chain| self.is_significant(chain));
        }
    }

    fn is_significant(&self, (chain, kind): &(Chain, Kind)) -> bool {
        let params = self.params;
        let (max_pair_score, min_score) = match kind {
            Kind::Translation => (f32::MAX, params.min_translation_score),
            _ => (params.max_paraphrase_pair_score, self.min_paraphrase_score),
        };
        compute_best_score(&chain.pairs, params.gap_penalty, max_pair_score)
            >= min_score + self.compute_density_penalty(chain)
    }

    /// Where many windows of the collection are near the query, such as summaries of one assigned
    /// text, independent documents make the same points in the same order.
    fn compute_density_penalty(&self, chain: &Chain) -> f32 {
        let span = get_span(self.queries, chain.get_ranges()[0].clone());
        let (mut total, mut total_overlap) = (0.0, f32::MIN_POSITIVE);
        for WindowPair { query_span, cutoff_distance, .. } in self.windows {
            let overlap =
                (span.start.max(query_span.start)..span.end.min(query_span.end)).len() as f32;
            total += overlap * (self.params.dense_distance - *cutoff_distance as f32).max(0.0);
            total_overlap += overlap;
        }
        (self.params.density_penalty * total / total_overlap).min(self.params.max_density_penalty)
    }
}
