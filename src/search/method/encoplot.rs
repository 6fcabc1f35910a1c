//! The constants of the ENCOPLOT paper.

use serde::{Deserialize, Serialize};

/// The settings of [`Method::Encoplot`](crate::Method::Encoplot). The defaults are the paper's,
/// and lengths count bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EncoplotOptions {
    /// The number of documents of a run that are aligned with each source, ranked by the normalised
    /// linear kernel: 51.
    pub top: u32,
    /// The seed of the random starting points: 0.
    pub seed: u64,
    /// Two points are contiguous if their jumps on both axes add up to less than this: 4.
    pub small_jump: u32,
    /// The number of points over which contiguity is smoothed and jumps are measured: 16.
    pub window: u32,
    /// The maximum number of groups that are searched for in one pair: 30.
    pub rounds: u32,
    /// How many random starts are tried for each group: 10.
    pub attempts: u32,
    /// A group grows while its mean contiguity stays above this: 0.5.
    pub grow_contiguity: f64,
    /// The maximum distance that a group advances in the source within one window: 512.
    pub max_jump: u32,
    /// A group is kept if its mean contiguity is above this: 0.75.
    pub keep_contiguity: f64,
    /// The minimum length of a group, and of its core: 256.
    pub min_length: u32,
    /// A skip of this length in the suspicious document ends the compact core: 256.
    pub core_skip: u32,
    /// The minimum length of a core, as a fraction of its group's length: 0.5.
    pub min_core_share: f64,
    /// The maximum difference between the two sides' lengths, as a fraction of their mean: 0.5.
    pub max_difference: f64,
    /// The number of consecutive failures that ends the search: 3.
    pub failures: u32,
}

impl Default for EncoplotOptions {
    fn default() -> Self {
        Self {
            top: 51,
            seed: 0,
            small_jump: 4,
            window: 16,
            rounds: 30,
            attempts: 10,
            grow_contiguity: 0.5,
            max_jump: 512,
            keep_contiguity: 0.75,
            min_length: 256,
            core_skip: 256,
            min_core_share: 0.5,
            max_difference: 0.5,
            failures: 3,
        }
    }
}

impl EncoplotOptions {
    /// Each bounded setting's name, value, and least and greatest values.
    pub(crate) fn bounds(&self) -> Vec<(&'static str, f64, f64, f64)> {
        vec![
            ("top", self.top.into(), 1.0, u32::MAX.into()),
            ("window", self.window.into(), 1.0, 1000.0),
            ("rounds", self.rounds.into(), 1.0, 100_000.0),
            ("attempts", self.attempts.into(), 1.0, 100_000.0),
            ("grow_contiguity", self.grow_contiguity, 0.0, 1.0),
            ("keep_contiguity", self.keep_contiguity, 0.0, 1.0),
            ("min_core_share", self.min_core_share, 0.0, 1.0),
            ("max_difference", self.max_difference, 0.0, 2.0),
            ("failures", self.failures.into(), 1.0, 100_000.0),
        ]
    }
}
