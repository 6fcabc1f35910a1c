//! The fitted scoring parameters of retrieval.

use super::parameter_macro::define_scoring_parameters;
use super::query::AnalyzedQuery;

define_scoring_parameters! {
    /// Scoring parameters of retrieval. Weights and densities are in nats.
    pub struct RetrievalParameters {
        /// An n-gram is common if more than one in this many documents contain it.
        common_document_ratio = 256.0, 1.0..=1e9;
        /// An n-gram in at most this many documents is never common.
        min_common_count = 64.0, 1.0..=1e9;
        /// An n-gram in more documents is always common, which bounds the hits of a query.
        max_common_count = 256.0, 1.0..=1e9;
        /// Pseudo-count of documents, since a small collection cannot show that an n-gram is rare.
        prior_document_count = 200.0, 0.0..=1e9;
        /// Minimum weight of a hit, so that text which every document shares is still retrieved.
        min_term_weight = 2.0, 0.0..=1e3;
        /// Density that is lost with each query word.
        decay = 0.05, 0.0..=1e3;
        /// Additional decay for each unit of a document's mean hit weight per query word.
        background_decay = 6.0, 0.0..=1e3;
        /// Maximum total decay.
        max_decay = 0.5, 0.0..=1e3;
        /// Peak density at which a document is always verified.
        strong_density = 50.0, 0.0..=1e6;
        /// Peak density at which a region's hits are seeds. A document's best region always is.
        min_seed_density = 24.0, 0.0..=1e6;
        /// The same for a strong candidate, since a source that is copied once often is again.
        min_seed_density_if_strong = 10.0, 0.0..=1e6;
        /// Query words from a strong region beyond which a region needs `focused_density` instead.
        max_strong_distance = 200_000.0, 0.0..=1e9;
        /// Number of the best weak candidates that are verified.
        max_weak_candidates = 16.0, 0.0..=1e9;
        /// The same in a cross, which tests all pairs and so meets more chance matches.
        max_weak_cross_candidates = 6.0, 0.0..=1e9;
        /// Peak density from which a candidate is focused if the peak has most of its hits' weight.
        min_focused_density = 10.0, 0.0..=1e6;
        /// The fraction of that weight.
        min_focused_fraction = 0.6, 0.0..=1.0;
        /// Peak density from which a candidate is focused, whatever its other hits.
        focused_density = 30.0, 0.0..=1e6;
        /// One more focused candidate is verified for each this many query words.
        words_per_focused_candidate = 50.0, 1.0..=1e9;
    }
}

impl RetrievalParameters {
    /// The numbers of weak and of focused candidates that are verified.
    pub(crate) fn get_pool_sizes(&self, query: &AnalyzedQuery) -> [usize; 2] {
        let weak_count = if query.skips_excluded {
            self.max_weak_cross_candidates
        } else {
            self.max_weak_candidates
        };
        [0.0, query.words.len() as f32 / self.words_per_focused_candidate]
            .map(|it| (weak_count + it) as usize)
    }

    /// The highest document frequency of an n-gram that is not common.
    pub(super) fn get_max_rare_count(&self, document_count: u64) -> u32 {
        let count = document_count / self.common_document_ratio as u64;
        count.max(self.min_common_count as u64).min(self.max_common_count as u64) as u32
    }
}
