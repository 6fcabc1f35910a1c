//! Scoring detections against labelled cases: PAN's measures, and FastDocode's for whole documents.
//!
//! ```no_run
//! use plagindex::eval::{Annotations, EvalOptions, evaluate};
//!
//! let (truth, detections) = (Annotations::read("truth")?, Annotations::read("detections")?);
//! println!("{}", evaluate(&truth, &detections, &EvalOptions::default())?.overall.plagdet);
//! # Ok::<(), plagindex::Error>(())
//! ```

mod annotations;
mod documents;
mod passages;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use self::annotations::Annotation;
pub use self::annotations::Annotations;
pub use self::documents::DocumentScore;
pub use self::passages::Score;
use crate::error::{Error, Result};

/// How the measures are averaged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Average {
    /// Each passage weighs the same, and at document level each suspicious document.
    #[default]
    Macro,
    /// Each character weighs the same, and at document level each pair.
    Micro,
}

/// The options of an evaluation. The default is PAN's unmodified measure.
#[derive(Clone, Debug, Default)]
pub struct EvalOptions {
    /// How the measures are averaged.
    pub average: Average,
    /// The file names of the sources that were searched; cases from others are left out.
    /// By default they are all those that a case or a detection names.
    pub sources: Option<BTreeSet<String>>,
    /// The kinds of case that count for precision but not for recall.
    pub optional_kinds: Vec<String>,
    /// Whether the precision of passages counts only the pairs of documents that have a case.
    pub labelled_pairs: bool,
}

/// All the figures for one set of detections.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// How they are averaged.
    pub average: Average,
    /// For all passages.
    pub overall: Score,
    /// For the cases of each kind, and the detections in the pairs that have such a case.
    pub kinds: BTreeMap<String, Score>,
    /// For pairs of documents, regardless of their passages.
    pub documents: DocumentScore,
}

/// Scores `detections`. It is an error if no case is left to find.
pub fn evaluate(
    truth: &Annotations,
    detections: &Annotations,
    options: &EvalOptions,
) -> Result<Evaluation> {
    let was_searched =
        |case: &&Annotation| options.sources.as_ref().is_none_or(|all| all.contains(&case.source));
    let cases: Vec<_> = truth.passages.iter().filter(was_searched).collect();
    let found: Vec<_> = detections.passages.iter().collect();
    let of_kind = |is_wanted: &dyn Fn(&String) -> bool| -> Vec<_> {
        cases.iter().copied().filter(|case| is_wanted(&case.kind)).collect()
    };
    let in_pairs_of = |cases: &[&Annotation]| -> Vec<_> {
        let pairs: HashSet<_> = cases.iter().map(|case| case.pair()).collect();
        found.iter().copied().filter(|found| pairs.contains(&found.pair())).collect()
    };
    let wanted = of_kind(&|kind| !options.optional_kinds.contains(kind));
    if wanted.is_empty() {
        return Err(Error::InvalidOption("the truth has no case to be found".into()));
    }
    let judged = if options.labelled_pairs { in_pairs_of(&cases) } else { found.clone() };
    let score_kind = |kind: &String| {
        let wanted = of_kind(&|other| other == kind);
        (kind.clone(), Score::new(&wanted, &cases, &in_pairs_of(&wanted), options.average))
    };
    let kinds: BTreeSet<_> = cases.iter().map(|case| &case.kind).collect();

    let mut sources: HashSet<_> =
        cases.iter().chain(&found).map(|passage| &passage.source).collect();
    sources.extend(options.sources.iter().flatten());
    let documents = truth.documents.union(&detections.documents).map(String::as_str);
    Ok(Evaluation {
        average: options.average,
        overall: Score::new(&wanted, &cases, &judged, options.average),
        kinds: kinds.into_iter().map(score_kind).collect(),
        documents: DocumentScore::new(
            documents,
            sources.len(),
            [&wanted, &cases, &found],
            options.average,
        ),
    })
}

/// 0 when there is nothing to take a share of.
fn share(part: f64, whole: f64) -> f64 {
    if part > 0.0 && whole > 0.0 { part / whole } else { 0.0 }
}

fn harmonic_mean(a: f64, b: f64) -> f64 {
    share(2.0 * a * b, a + b)
}
