//! Soft masking. Each layer of a query is aligned separately, so no word of one gives a score to
//! a word of another.

use std::borrow::Cow;

use super::ranges::Range;
use super::terms::Vocabulary;
use crate::alignment::parameters::AlignmentParameters;
use crate::analysis::Words;
use crate::analysis::ranges::invert_ranges;

pub struct Layer<'a> {
    pub vocabulary: Vocabulary,
    /// The query's words, with a size of 0 for those that count toward no length.
    pub sizes: Cow<'a, Words>,
}

impl<'a> Layer<'a> {
    /// The words outside `masked`, as if the others were absent.
    pub fn new_unmasked(
        words: &'a Words,
        masked: &[Range],
        parameters: &AlignmentParameters,
    ) -> Self {
        let sizes = if masked.is_empty() {
            Cow::Borrowed(words)
        } else {
            Cow::Owned(words.without_sizes(masked))
        };
        Self {
            vocabulary: Vocabulary::new(words, &invert_ranges(masked, words.len()), parameters),
            sizes,
        }
    }

    /// The words in `masked`. An exact match that only partly lies in them keeps its length.
    pub fn new_masked(
        words: &'a Words,
        masked: &[Range],
        parameters: &AlignmentParameters,
    ) -> Self {
        Self { vocabulary: Vocabulary::new(words, masked, parameters), sizes: Cow::Borrowed(words) }
    }
}
