//! The error type of the parsers.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Cause, Parameter, Unreadable};

/// An [`Unreadable`] as a parser sees it, without the document's name.
#[derive(Clone, Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{reason}")]
pub(super) struct ExtractionError {
    pub cause: Cause,
    pub reason: String,
    pub parameter: Option<Parameter>,
}

impl ExtractionError {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), parameter: None }
    }

    /// Names the parameter that can make the document readable.
    pub fn with_parameter(self, parameter: Parameter) -> Self {
        Self { parameter: Some(parameter), ..self }
    }

    #[cfg(any(
        feature = "archives",
        feature = "email",
        feature = "office",
        feature = "parquet",
        feature = "pdf"
    ))]
    pub fn encrypted() -> Self {
        Self::new(Cause::Encrypted, "needs a password; save a copy without one")
    }

    pub fn damaged(detail: impl std::fmt::Display) -> Self {
        Self::new(Cause::Malformed, format!("damaged or cut short: {detail}"))
    }

    pub fn into_unreadable(self, id: String, origin: String) -> Unreadable {
        Unreadable { id, origin, cause: self.cause, reason: self.reason, parameter: self.parameter }
    }
}

/// A parser holds nothing that outlives its file, so a panic in it leaves no inconsistent state.
pub(super) fn catch_panic<T>(
    parse: impl FnOnce() -> Result<T, ExtractionError>,
) -> Result<T, ExtractionError> {
    catch_unwind(AssertUnwindSafe(parse))
        .unwrap_or_else(|_| Err(ExtractionError::damaged("the parser failed on it")))
}

impl From<io::Error> for ExtractionError {
    /// An error that does not come from the system comes from a decompressor or a limit.
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(error) => error,
            Err(error) if error.raw_os_error().is_some() => {
                Self::new(Cause::Inaccessible, error.to_string())
            }
            Err(error) => Self::damaged(error),
        }
    }
}
