//! Parallel execution, progress and cancellation.

mod batches;
mod pipeline;
mod progress;

pub(crate) use batches::Batches;
pub(crate) use pipeline::Pipeline;
pub use progress::{Preparation, PreparationStep, Progress};
