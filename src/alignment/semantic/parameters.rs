//! The fitted scoring parameters of the semantic aligner.

use crate::retrieval::parameter_macro::define_scoring_parameters;

define_scoring_parameters! {
    /// Scoring parameters of `semantic`, fitted for the default model. Scores are in nats.
    pub struct SemanticParameters {
        // Seeds, by the cosine of the sums of two sentences' static embeddings
        /// The cosine at which a pair of sentences scores 0.
        static_baseline = 0.2, 0.0..=1.0;
        /// Score per token of the shorter side, and per unit of cosine above the baseline.
        static_gain = 0.2, 0.0..=10.0;
        /// The tokens past this count add nothing to a score by cosine.
        max_cosine_tokens = 38.0, 1.0..=1e3;
        /// Minimum score of a seed.
        min_seed_score = 2.1, 0.0..=1e3;

        // Token alignment
        /// The cosine of two tokens' static embeddings from which they match in part.
        min_token_cosine = 0.2, 0.0..=1.0;
        /// The further increase of the cosine at which they match in full.
        token_cosine_range = 0.5, 0.01..=1.0;
        /// The weight that every token has.
        base_token_weight = 0.4, 0.0..=10.0;
        /// Further weight per unit of its inverse frequency, divided by its count in the query.
        rarity_weight = 0.06, 0.0..=10.0;
        /// Further weight per nat of its self-information in the query.
        information_weight = 0.0375, 0.0..=10.0;
        /// A sentence with more tokens per word has its weights and its length scaled down.
        max_tokens_per_word = 1.4, 0.1..=100.0;

        // Paraphrases
        /// Score per unit of aligned weight.
        paraphrase_gain = 0.205, 0.0..=10.0;
        /// Score per unit of weight, aligned or not. Rare words are harder to keep in a rewording.
        paraphrase_weight_bonus = 0.054, 0.0..=10.0;
        /// Penalty per token.
        paraphrase_length_penalty = 0.084, 0.0..=10.0;
        /// Bonus for each pair.
        pair_bonus = 0.2, 0.0..=100.0;
        /// Minimum score of a paraphrase.
        min_paraphrase_score = 3.5, 0.0..=1e3;
        /// Its increase per unit of `ln(1 + size / search_space_scale)`.
        search_space_penalty = 0.33, 0.0..=100.0;
        /// The product of both texts' lengths in bytes at which that increase becomes significant.
        search_space_scale = 1e7, 1.0..=1e15;
        /// The most that one pair adds to that score. A standard definition is one long sentence.
        max_paraphrase_pair_score = 2.0, 0.0..=1e3;
        /// Minimum total of the positive scores of a seed's own pairs for it to be extended.
        min_seed_token_score = 1.0, 0.0..=1e3;
        /// Factor of a paraphrase's minimum score in `cross`, which tests all pairs.
        cross_score_factor = 1.4, 0.0..=1e3;

        // Translations
        /// Score per unit of aligned weight.
        translation_gain = 0.25, 0.0..=10.0;
        /// Penalty per token.
        translation_length_penalty = 0.033, 0.0..=10.0;
        /// A seed with this score is run through the model even if its tokens do not align.
        strong_seed_score = 5.0, 0.0..=1e3;
        /// A chain whose tokens score at least this is not run through the model.
        certain_translation_score = 5.5, 0.0..=1e3;
        /// The cosine of the model's embeddings at which a pair scores 0.
        model_baseline = 0.52, 0.0..=1.0;
        /// Score per token of the shorter side, and per unit of that cosine above the baseline.
        model_gain = 0.315, 0.0..=10.0;
        /// Minimum score of a translation.
        min_translation_score = 5.0, 0.0..=1e3;

        // Chains of sentence pairs
        /// Penalty for each further sentence in a pair.
        merge_penalty = 0.1, 0.0..=100.0;
        /// Penalty for each sentence inside a chain that has no counterpart.
        gap_penalty = 0.2, 0.0..=100.0;
        /// Bonus per token that decides how far a paraphrase extends, but not whether it is reported.
        extension_bonus = 0.012, 0.0..=10.0;
        /// Minimum score of the first and the last pair of a reported chain.
        min_end_pair_score = 0.1, -1e3..=1e3;

        // Selection
        /// The collection is dense around a window whose last retrieved neighbour is nearer than this.
        dense_distance = 97.0, 0.0..=448.0;
        /// Increase of each minimum score per unit of distance below that.
        density_penalty = 0.4, 0.0..=100.0;
        /// The bound on that increase, so that a text with many copies can still be found.
        max_density_penalty = 6.0, 0.0..=1e3;
        /// Total score of a pair's lexical alignments from which the pair is related.
        min_related_lexical_score = 150.0, 0.01..=1e9;
        /// The same for its significant chains. The two fractions are added.
        min_related_score = 15.0, 0.01..=1e9;
        /// Minimum score of a reported chain in a related pair.
        min_score_if_related = 2.5, 0.0..=1e3;
        /// Minimum score of the part of a chain that no passage of shared words covers.
        min_uncovered_score = 1.0, 0.0..=1e3;
    }
}
