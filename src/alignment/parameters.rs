//! The fitted scoring parameters of alignment.

use crate::retrieval::parameter_macro::define_scoring_parameters;

define_scoring_parameters! {
    /// Scoring parameters of the aligner. Scores, penalties and bonuses are in nats.
    pub struct AlignmentParameters {
        // Term frequencies
        /// Prior frequency of a 1-byte stem. Short words are common in every language.
        prior_frequency_1_byte = 0.008, 1e-6..=1.0;
        /// Prior frequency of a 2-byte stem.
        prior_frequency_2_bytes = 0.008, 1e-6..=1.0;
        /// Prior frequency of a 3-byte stem.
        prior_frequency_3_bytes = 0.0017, 1e-6..=1.0;
        /// Prior frequency of a 4-byte stem.
        prior_frequency_4_bytes = 0.00084, 1e-6..=1.0;
        /// Prior frequency of a 5-byte stem, and of a stem in an unspaced script.
        prior_frequency_5_bytes = 0.00011, 1e-6..=1.0;
        /// Pseudo-count of the frequency prior, in words.
        prior_word_count = 870.0, 1.0..=1e6;

        // Prefilter
        /// Minimum score of the terms shared around a seed for it to open a search window.
        min_probe_score = 26.0, 0.0..=1e3;
        /// Minimum probe score for a weak candidate's seed to open a full-size window.
        strong_probe_score = 40.0, 0.0..=1e3;
        /// For a weak candidate, both grow by this for each nat of the search space size, as the
        /// significance threshold does.
        probe_search_space_penalty = 1.3, 0.0..=1e3;
        /// Term frequency at which a shared term near a seed has even odds of being copied.
        even_odds_frequency = 0.01, 1e-6..=1.0;

        // Exact matches
        /// Base score of each word of an exact match other than the rarest.
        extension_score = 1.1, 0.0..=20.0;
        /// Weight of such a word's self-information. Adjacent words are not independent.
        extension_weight = 0.26, 0.0..=2.0;
        /// Penalty of a multi-word exact match, which may be a fixed phrase.
        phrase_penalty = 0.55, 0.0..=20.0;
        /// Maximum additional penalty in an unspaced script, where the match may be one word.
        unspaced_phrase_penalty = 1.5, 0.0..=20.0;
        /// Fraction of its score that a word loses if it always follows its predecessor.
        collocation_discount = 1.0, 0.0..=1.0;

        // Chaining
        /// Maximum number of query words between consecutive exact matches of a chain.
        max_query_gap = 50.0, 0.0..=1e3;
        /// Maximum number of target words between consecutive exact matches of a chain.
        max_target_gap = 60.0, 0.0..=1e4;
        /// Penalty per query word in a gap.
        gap_extend_penalty = 0.18, 0.0..=10.0;
        /// Penalty per gap, in addition to the logarithm of the diagonal shift.
        gap_open_penalty = 4.2, 0.0..=100.0;
        /// Number of consecutive target words matched twice at which a chain is split.
        min_repeat_words = 6.0, 1.0..=1e3;
        /// Minimum score of a chain that is extended.
        min_chain_score = 16.0, 0.0..=1e3;

        // Greedy matching
        /// Minimum score of a candidate aligned pair.
        min_candidate_score = 0.3, 0.0..=100.0;
        /// Cap on the self-information of a word, since the rarest words are often topical.
        max_information = 7.8, 0.0..=30.0;
        /// Penalty of an aligned pair at exactly the position that its neighbour predicts.
        pair_penalty = 1.8, 0.0..=20.0;
        /// Penalty per unit of log distance from the predicted position.
        distance_penalty = 0.66, 0.0..=10.0;
        /// Distance per word of diagonal shift from the neighbour.
        shift_scale = 1.2, 0.0..=100.0;
        /// Distance per query word between an aligned pair and its neighbour.
        gap_scale = 2.0, 0.0..=100.0;
        /// Distance multiplier if the query and the target have the two in opposite orders.
        inversion_penalty = 1.2, 0.0..=100.0;
        /// Weight of the side, preceding or following, that predicts the position worse.
        far_neighbour_weight = 0.13, 0.0..=1.0;

        // Chain extension
        /// Number of words around a chain that each extension round adds to the search range.
        extension_margin = 35.0, 0.0..=1e3;
        /// Extension continues while a boundary is closer than this many words to the range end.
        min_clearance = 12.0, 0.0..=1e3;
        /// Minimum score of an aligned pair that anchors the next extension round.
        min_anchor_score = 5.8, 0.0..=100.0;
        /// Prior fraction of aligned words in a local alignment.
        prior_density = 0.5, 0.0..=1.0;
        /// Pseudo-count of `prior_density`, in words.
        prior_density_words = 49.0, 1.0..=1e4;
        /// Penalty per unaligned word, as a multiple of its negative log-likelihood.
        mismatch_scale = 0.83, 0.0..=10.0;
        /// Minimum penalty per unaligned query word. Stops extension over merely topical text.
        min_query_mismatch = 0.51, 0.0..=10.0;
        /// Minimum penalty per unaligned target word.
        min_target_mismatch = 0.26, 0.0..=10.0;

        // Boundaries
        /// Bonus for a boundary between paragraphs or at either end of the text.
        paragraph_bonus = 7.7, 0.0..=100.0;
        /// Bonus for a boundary between sentences.
        sentence_bonus = 5.7, 0.0..=100.0;
        /// Bonus for a boundary at a line break that no lowercase letter follows.
        line_bonus = 2.8, 0.0..=100.0;
        /// Bonus for a boundary at a sentence terminator that may belong to an abbreviation.
        ambiguous_stop_bonus = 2.8, 0.0..=100.0;

        // Joining
        /// Gap in words across which local alignments of any length are joined.
        min_join_gap = 7.2, 0.0..=1e3;
        /// Additional gap per word of their combined length.
        join_gap_ratio = 0.28, 0.0..=10.0;
        /// Maximum gap in words between joined local alignments.
        max_join_gap = 200.0, 0.0..=1e4;
        /// Minimum length in words of an exact match that is added inside a gap.
        min_gap_match_words = 3.0, 0.0..=100.0;

        // Selection
        /// Minimum net score of a local alignment before joining.
        min_local_score = 15.0, 0.0..=1e3;
        /// Minimum net score of a reported alignment, before the search space correction.
        min_net_score = 33.0, 0.0..=1e3;
        /// Increase of that threshold per unit of `ln(1 + size / search_space_scale)`.
        search_space_penalty = 3.3, 0.0..=100.0;
        /// Search space size, in word pairs, at which the correction becomes significant.
        search_space_scale = 490_000.0, 1.0..=1e12;
        /// Penalty per query word of an alignment.
        query_length_penalty = 0.68, 0.0..=10.0;
        /// Penalty per target word of an alignment.
        target_length_penalty = 0.16, 0.0..=10.0;
        /// Fraction of a phrase's score that it loses per unit of log document frequency.
        phrase_frequency_discount = 0.2, 0.0..=10.0;
        /// Number of phrases from which frequencies are relative to the alignment's rarest phrase.
        min_baseline_phrases = 4.0, 1.0..=1e6;
        /// Fraction of a short query that must be aligned for it to match as a whole.
        min_whole_fraction = 0.75, 0.0..=1.0;
        /// The same as a minimum number of words.
        min_whole_words = 7.0, 1.0..=1e3;

        // Related pairs
        /// Total net score of a pair's significant alignments from which the pair is related.
        min_related_score = 80.0, 0.0..=1e9;
        /// Minimum net score of a reported alignment in a related pair, whatever its size.
        min_related_net_score = 33.0, 0.0..=1e3;
        /// Minimum length in words of a query paragraph that is compared as a whole.
        min_rewritten_words = 12.0, 1.0..=1e4;
        /// Maximum length in words of such a paragraph.
        max_rewritten_words = 400.0, 1.0..=1e4;
        /// Paragraph length in words for the estimate of inverse paragraph frequencies.
        typical_paragraph_words = 80.0, 1.0..=1e4;
        /// Weight of a target word whose term the query does not have.
        absent_term_weight = 3.5, 0.0..=20.0;
        /// Minimum cosine of two aligned paragraphs.
        min_paragraph_cosine = 0.3, 0.0..=1.0;
        /// Minimum total weight of their shared terms.
        min_shared_weight = 15.0, 0.0..=1e3;
        /// Maximum ratio of their lengths.
        max_paragraph_ratio = 3.0, 1.0..=100.0;
        /// Minimum ratio of their cosine to the target paragraph's highest cosine.
        min_reciprocal_ratio = 0.6, 0.0..=1.0;
        /// Minimum cosine of the parts of two paragraphs that another alignment does not cover.
        min_remainder_cosine = 0.3, 0.0..=1.0;
        /// Diagonal shift in words between two aligned paragraphs that counts as a jump.
        min_jump_words = 200.0, 0.0..=1e6;
        /// Fraction of an alignment's paragraphs that must jump for it to be split into them.
        min_jump_fraction = 0.25, 0.0..=1.0;
        /// Weight of the score of the aligned pairs that a paragraph alignment must outscore.
        paragraph_conflict_weight = 3.0, 0.0..=10.0;

        // Mosaics
        /// Probability that a short sentence matches by chance, per unit of log collection size.
        sentence_match_rate = 0.0005, 1e-9..=1.0;
        /// Minimum weight of a sentence, which is otherwise 1 over its number of sources.
        min_sentence_weight = 0.5, 0.0..=1.0;
        /// The total weight of a mosaic's sentences must exceed this.
        min_mosaic_sentences = 2.5, 0.0..=1e3;
        /// Minimum log-likelihood ratio of a mosaic against chance.
        min_mosaic_score = 10.0, 0.0..=1e3;
        /// In a cross, an n-gram is background if more than this fraction of the documents have it.
        background_document_fraction = 0.01, 0.0..=1.0;
        /// The same as a document count, for a small collection.
        min_background_count = 10.0, 1.0..=1e9;
        /// An alignment is evidence for a pair if other n-grams cover this fraction of `min_words`.
        min_rare_fraction = 0.75, 0.0..=1e3;
        /// It is evidence too if at most this fraction of its matched words is background.
        max_background_fraction = 0.25, 0.0..=1.0;
        /// An n-gram in at most this many documents is exclusive: evidence even inside a group.
        max_exclusive_count = 3.0, 0.0..=32.0;
        /// The fraction of `min_words` that exclusive n-grams must cover in one match.
        min_exclusive_fraction = 0.6, 0.0..=1e3;
        /// Maximum distance in words between the exclusive n-grams of one match.
        max_exclusive_gap = 30.0, 0.0..=1e3;

        // Unordered alignments
        /// Width in words of a target bin. Adjacent bins overlap by half.
        bin_words = 400.0, 32.0..=1e4;
        /// Decrease of a bin's score per query word.
        bin_decay = 0.3, 0.0..=10.0;
        /// Score at which a bin is verified.
        min_bin_score = 22.0, 1.0..=1e3;
        /// Number of words on each side of a bin's last hit that are verified.
        unordered_margin = 600.0, 0.0..=5e3;
        /// Decrease of the score from its peak at which the extension of a range stops.
        max_unordered_drop = 20.0, 0.0..=1e9;
        /// Probability that a word of an unordered copy occurs in its target range.
        retention_probability = 0.75, 0.01..=0.99;
        /// Minimum probability of that in an independent text on the same topic.
        topical_probability = 0.17, 0.01..=0.99;
        /// Minimum net score in each text, as a multiple of the reporting threshold.
        unordered_score_ratio = 0.5, 0.0..=10.0;

        // Summaries
        /// Minimum ratio of target length to query length for `Kind::Summary`.
        min_summary_ratio = 2.5, 1.0..=100.0;
        /// Exclusive upper bound on the fraction of matched words for `Kind::Summary`.
        max_summary_identity = 0.85, 0.0..=1.0;
        /// Minimum ratio of target length to query length for a summary chain to be extended.
        min_summary_chain_ratio = 1.2, 0.0..=100.0;
        /// Minimum score of a summary chain that is extended.
        min_summary_chain_score = 38.0, 0.0..=1e3;
        /// Maximum number of target words between consecutive exact matches of a summary chain.
        max_summary_gap = 1200.0, 0.0..=1e5;
        /// Number of query words searched on each side of a summary chain.
        summary_query_margin = 38.0, 0.0..=1e3;
        /// Number of target words searched on each side of a summary chain.
        summary_target_margin = 380.0, 0.0..=5e3;
        /// Penalty per unaligned query word.
        summary_query_mismatch = 0.71, 0.0..=10.0;
        /// Penalty per unaligned target word. A summary omits most of its target.
        summary_target_mismatch = 0.027, 0.0..=10.0;
        /// Penalty per query word of a summary.
        summary_length_penalty = 0.79, 0.0..=10.0;
        /// Length past which that penalty doubles, since sparse chance matches can span pages.
        long_summary_words = 220.0, 0.0..=1e4;
        /// Maximum relative increase of that penalty in an unspaced script.
        unspaced_length_factor = 0.5, 0.0..=10.0;
        /// Increase of the reporting threshold for a summary, whose search space is larger.
        summary_threshold_offset = 22.0, 0.0..=1e3;
        /// Minimum excess of a summary's net score over that of the alignments that it replaces.
        min_summary_gain = 20.0, 0.0..=1e3;
        /// Weight of the second-best replaced alignment in that comparison. The best has weight 1.
        second_best_weight = 0.51, 0.0..=1.0;
        /// Exclusive upper bound on the query length of an alignment that a summary replaces.
        max_absorbed_words = 100.0, 0.0..=1e4;
        /// Minimum query length of an alignment that counts as a copied paragraph.
        min_paragraph_words = 35.0, 0.0..=1e4;
        /// Maximum fraction of a summary that consists of copied paragraphs.
        max_copied_fraction = 0.8, 0.0..=1.0;

        // Match blocks
        /// Minimum score of an aligned pair that starts a match block.
        min_block_score = 2.0, 0.0..=100.0;
        /// An alignment is trimmed to its longest block if the others total at most this many
        /// words.
        max_trimmed_words = 2.0, 0.0..=100.0;
    }
}

impl AlignmentParameters {
    /// The pseudo-count of a stem, indexed by its byte length minus 1.
    pub(super) fn get_prior_counts(&self) -> [f32; 5] {
        let frequencies = [
            self.prior_frequency_1_byte,
            self.prior_frequency_2_bytes,
            self.prior_frequency_3_bytes,
            self.prior_frequency_4_bytes,
            self.prior_frequency_5_bytes,
        ];
        frequencies.map(|frequency| self.prior_word_count * frequency)
    }

    /// The upper bound of the boundary bonuses.
    #[inline]
    pub(super) fn get_max_bonus(&self) -> f32 {
        let others = [self.sentence_bonus, self.line_bonus, self.ambiguous_stop_bonus];
        others.into_iter().fold(self.paragraph_bonus, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_out_of_range_values_and_unknown_fields() {
        let parse_json = serde_json::from_str::<AlignmentParameters>;
        assert_eq!(parse_json("{}").unwrap(), AlignmentParameters::default());
        AlignmentParameters::default().validate().unwrap();
        assert!(parse_json(r#"{"gap_scael": 1}"#).is_err());
        for gap_scale in [-1.0, 101.0, f32::NAN] {
            let error = AlignmentParameters { gap_scale, ..Default::default() }.validate();
            let expected =
                format!("`scoring` has gap_scale={gap_scale}, outside the valid range 0..=100");
            assert_eq!(error.unwrap_err().to_string(), expected);
        }
    }
}
