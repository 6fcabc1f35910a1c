//! The parameters of the FastDocode paper, and the rows of its Table 1.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The order of a segment's n-grams, of which the last are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SortStrategy {
    /// By their words, as in SimVP.
    Alphabetical,
    /// By how often their words occur in the document, the rarest last, as in SimTF.
    TermFrequency,
    /// All are kept, as in SimParalell.
    Exhaustive,
}

/// The settings of [`Method::FastDocode`](crate::Method::FastDocode), with the paper's names. The
/// [presets](Self::preset) are the rows of its Table 1.
///
/// | Preset | `sort` | `n` | `sw` | `theta1` | `theta2` | `k` | `m` |
/// |---|---|---|---|---|---|---|---|
/// | `simvp0`, `alphabetical` (default) | `alphabetical` | 3 | 5 | 18 | 5 | 250 | 200 |
/// | `simvp1` | | 2 | 6 | 18 | 5 | 250 | 200 |
/// | `simvp2` | | 4 | 8 | 18 | 5 | 250 | 200 |
/// | `simtf0`, `term-frequency` | `term-frequency` | 3 | 5 | 7 | 2 | 150 | 120 |
/// | `simtf1` | | 2 | 6 | 7 | 2 | 50 | 40 |
/// | `simtf2` | | 4 | 8 | 7 | 2 | 150 | 120 |
/// | `simparalell0`, `exhaustive` | `exhaustive` | 3 | 5 | 1 | 3 | | |
/// | `simparalell1` | | 2 | 6 | 1 | 3 | | |
/// | `simparalell2` | | 4 | 8 | 1 | 3 | | |
///
/// The paper gives no value for four parameters. They were fitted on the labelled pairs of a part
/// of PAN-PC-09:
///
/// | Field | Default | Reason |
/// |---|---|---|
/// | `m` | 0.8 k | With θ1 = 18, a smaller sample misses pairs whose passages are short or reworded. |
/// | `st` | 100 | Shorter steps split a reworded passage more often. |
/// | `pe` | 0.3 | With a lower value, bigrams such as "of the" form passages in unrelated text. |
/// | `tau_min` | 30 | A higher value misses short and shuffled copies, and `pe` rejects chance matches better. |
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FastDocodeOptions {
    /// How each segment is sampled.
    pub sort: SortStrategy,
    /// The words in an n-gram, not counting stop words.
    pub n: u32,
    /// The n-grams in a segment.
    pub k: u32,
    /// How many of a segment's n-grams are kept.
    pub m: u32,
    /// θ1: how many kept n-grams two documents must share.
    pub theta1: u32,
    /// θ2, or SimParalell's K: how many shared n-grams must follow each other in the source.
    pub theta2: u32,
    /// The sliding window: how many n-grams ahead each of those may lie.
    pub sw: u32,
    /// τmin: a passage is longer than this many words.
    pub tau_min: u32,
    /// St: the words by which a passage is extended at a time.
    pub st: u32,
    /// Pe: the share of a step's words that must lie in shared bigrams.
    pub pe: f64,
}

impl Default for FastDocodeOptions {
    fn default() -> Self {
        Self {
            sort: SortStrategy::Alphabetical,
            n: 3,
            k: 250,
            m: 200,
            theta1: 18,
            theta2: 5,
            sw: 5,
            tau_min: 30,
            st: 100,
            pe: 0.3,
        }
    }
}

impl FastDocodeOptions {
    /// A row of the paper's Table 1: `simvp`, `simtf` or `simparalell`, followed by 0, 1 or 2.
    /// `alphabetical`, `term-frequency` and `exhaustive` name the three rows with a 0.
    pub fn preset(name: &str) -> Result<Self> {
        use SortStrategy::{Alphabetical, Exhaustive, TermFrequency};
        let (sort, n, sw, theta1, theta2, k) = match name.to_ascii_lowercase().as_str() {
            "simvp0" | "alphabetical" => return Ok(Self::default()),
            "simvp1" => (Alphabetical, 2, 6, 18, 5, 250),
            "simvp2" => (Alphabetical, 4, 8, 18, 5, 250),
            "simtf0" | "term-frequency" => (TermFrequency, 3, 5, 7, 2, 150),
            "simtf1" => (TermFrequency, 2, 6, 7, 2, 50),
            "simtf2" => (TermFrequency, 4, 8, 7, 2, 150),
            "simparalell0" | "exhaustive" => (Exhaustive, 3, 5, 1, 3, 250),
            "simparalell1" => (Exhaustive, 2, 6, 1, 3, 250),
            "simparalell2" => (Exhaustive, 4, 8, 1, 3, 250),
            _ => {
                return Err(Error::InvalidOption(format!(
                    "no preset is named \"{name}\"; there are alphabetical, term-frequency, \
                     exhaustive, and simvp, simtf or simparalell followed by 0, 1 or 2"
                )));
            }
        };
        let usual = Self::default();
        Ok(Self { sort, n, sw, theta1, theta2, k, m: k * usual.m / usual.k, ..usual })
    }

    /// Each bounded setting's name, value, and least and greatest values.
    pub(crate) fn bounds(&self) -> Vec<(&'static str, f64, f64, f64)> {
        let most = u32::MAX.into();
        vec![
            ("n", self.n.into(), 1.0, 100.0),
            ("k", self.k.into(), 1.0, most),
            ("m", self.m.into(), 1.0, most),
            ("theta2", self.theta2.into(), 1.0, most),
            ("sw", self.sw.into(), 1.0, most),
            ("st", self.st.into(), 2.0, 1000.0),
            ("pe", self.pe, 0.01, 1.0),
        ]
    }
}
