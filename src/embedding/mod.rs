//! The embedding model: static embeddings of windows for retrieval, and sentence embeddings.

#[cfg(feature = "semantic")]
mod backend;
#[cfg(not(feature = "semantic"))]
#[path = "disabled.rs"]
mod backend;
pub mod windows;

use std::sync::Arc;

use wide::f32x8;

pub use self::backend::Model;
use crate::error::{Error, Result};
use crate::work::Progress;

/// The Hugging Face id of the model that `semantic` uses, unless `model` names another.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// The number of components of a static embedding.
pub const DIMENSIONS: usize = 256;

/// The sum of the token table's rows for some tokens. Integers make it independent of their order.
pub type StaticVector = [i32; DIMENSIONS];

/// What an index records about its model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelIdentity {
    /// `owner/name@commit`, or the absolute path of a directory.
    pub name: String,
    /// Of the model's files. It alone determines whether two models are equal.
    pub hash: u128,
}

impl std::fmt::Display for ModelIdentity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} (hash {:032x})", self.name, self.hash)
    }
}

/// The model that the options `semantic` and `model` select, where there is no index yet.
pub fn load_requested_model(
    semantic: bool,
    model: Option<&str>,
    progress: &Progress,
) -> Result<Option<Arc<Model>>> {
    match (semantic, model) {
        (true, _) => Model::load(model.unwrap_or(DEFAULT_MODEL), None, progress).map(Some),
        (false, None) => Ok(None),
        (false, Some(_)) => Err(Error::ModelWithoutSemantic),
    }
}

/// The model that an index was built with, read from `model` if that is given.
pub fn load_recorded_model(
    recorded: &ModelIdentity,
    model: Option<&str>,
    progress: &Progress,
) -> Result<Arc<Model>> {
    Model::load(model.unwrap_or(&recorded.name), Some(recorded.hash), progress).map_err(|error| {
        match error {
            Error::Model { model, problem, .. } => {
                Error::Model { model, problem, expected: Some(recorded.to_string()) }
            }
            other => other,
        }
    })
}

/// Approximates the inverse document frequency, since a vocabulary is sorted by frequency.
pub fn estimate_inverse_frequency(token: u32) -> f64 {
    ((f64::from(token) + 2.0).ln() - 3.0).max(0.1)
}

fn create_model_error(model: &str, problem: impl std::fmt::Display) -> Error {
    Error::Model { model: model.to_owned(), problem: problem.to_string(), expected: None }
}

/// The order of the additions is fixed, so the result is the same on every processor.
#[inline]
pub fn compute_dot_product(first: &[f32], second: &[f32]) -> f32 {
    let ((first, first_tail), (second, second_tail)) = (first.as_chunks(), second.as_chunks());
    let products =
        first.iter().zip(second).map(|(&a, &b)| f32x8::from_array(a) * f32x8::from_array(b));
    let [a, b, c, d, e, f, g, h] = products.fold(f32x8::ZERO, |sum, it| sum + it).to_array();
    let tail: f32 = first_tail.iter().zip(second_tail).map(|(a, b)| a * b).sum();
    ((a + e) + (c + g)) + ((b + f) + (d + h)) + tail
}
