//! Watching and stopping long work from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result};

/// A handle on running work. Clones share their state: give one to the work, and keep one.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    documents: AtomicU64,
    waiting: AtomicBool,
    cancelled: AtomicBool,
    preparation: Mutex<Option<Preparation>>,
}

/// The state of the one-time preparation of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preparation {
    /// The running step.
    pub step: PreparationStep,
    /// How many of the step's units are done.
    pub completed: u64,
    /// How many units the step has.
    pub total: u64,
}

/// The steps of a [`Preparation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PreparationStep {
    /// Downloading one of the model's files. Its units are bytes.
    Download,
    /// Computing the static embedding of each token. Its units are tokens.
    TokenTable,
}

impl PreparationStep {
    /// A message for the user.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Download => "downloading the model from Hugging Face; this is needed once",
            Self::TokenTable => {
                "computing the model's token table; this is needed once, takes minutes, and \
                 resumes if interrupted"
            }
        }
    }
}

impl Progress {
    /// How many documents are done.
    pub fn documents(&self) -> u64 {
        self.0.documents.load(Relaxed)
    }

    /// Whether the work is waiting for another writer of the same index.
    pub fn is_waiting(&self) -> bool {
        self.0.waiting.load(Relaxed)
    }

    /// The preparation of a model that the work is waiting for, if any.
    pub fn get_preparation(&self) -> Option<Preparation> {
        *self.0.preparation.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the work stop soon with [`Error::Cancelled`], leaving any index as it was.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn count_document(&self) {
        self.0.documents.fetch_add(1, Relaxed);
    }

    #[cfg(feature = "semantic")]
    pub(crate) fn set_preparation(&self, preparation: Option<Preparation>) {
        *self.0.preparation.lock().unwrap_or_else(PoisonError::into_inner) = preparation;
    }

    pub(crate) fn set_waiting(&self, waiting: bool) {
        self.0.waiting.store(waiting, Relaxed);
    }
}
