//! The output of retrieval.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::index::DocAddress;

/// An indexed document to verify.
pub struct Candidate<'a> {
    pub doc_address: DocAddress<'a>,
    pub score: CandidateScore,
    pub confidence: CandidateConfidence,
    /// The query keys in its dense regions, as ascending key indexes. `None` for a near-duplicate,
    /// which is aligned whole.
    pub seed_keys: Option<Vec<u32>>,
    /// The key index of the first n-gram of each query sentence that it may contain.
    pub sentence_keys: Vec<u32>,
    /// The index of its segment, and the range of its hits among that segment's hits.
    pub(super) hits: (usize, Range<usize>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CandidateScore {
    /// Always verified.
    #[default]
    Strong,
    /// Verified only if this rank key is among the best of the query's weak candidates.
    Weak(u64),
    /// The same in a second, larger pool, for a document whose hits lie close together.
    Focused(u64),
}

impl CandidateScore {
    /// Its pool and its rank key, unless it is strong.
    fn get_rank_key(self) -> Option<(usize, u64)> {
        match self {
            Self::Strong => None,
            Self::Weak(key) => Some((0, key)),
            Self::Focused(key) => Some((1, key)),
        }
    }
}

/// For each pool, the best rank key that is not verified.
pub struct Cutoffs([Option<u64>; 2]);

impl Cutoffs {
    /// Truncates `scores` to those that can determine the cutoffs of a larger collection.
    pub fn select(scores: &mut Vec<CandidateScore>, pool_sizes: [usize; 2]) -> Self {
        let cutoffs = Self([0, 1].map(|pool| {
            let keys = scores.iter().filter_map(|score| score.get_rank_key());
            let mut keys: Vec<_> = keys.filter(|key| key.0 == pool).map(|key| key.1).collect();
            let size = pool_sizes[pool];
            (keys.len() > size).then(|| *keys.select_nth_unstable_by(size, |a, b| b.cmp(a)).1)
        }));
        scores.retain(|&score| score != CandidateScore::Strong && cutoffs.is_reached_by(score));
        cutoffs
    }

    pub fn is_reached_by(&self, score: CandidateScore) -> bool {
        score.get_rank_key().is_none_or(|(pool, key)| Some(key) >= self.0[pool])
    }

    pub fn is_exceeded_by(&self, score: CandidateScore) -> bool {
        score.get_rank_key().is_none_or(|(pool, key)| Some(key) > self.0[pool])
    }
}

/// How likely a target is to hold a passage, which determines how much of it is read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CandidateConfidence {
    /// The user named it, or it is a near-duplicate.
    #[default]
    Explicit,
    /// It shares many rare n-grams with the query.
    Strong,
    /// It shares few rare n-grams. Most such targets hold no passage.
    Weak,
}
