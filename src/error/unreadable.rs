//! A document without usable text.

use super::Parameter;

/// A document that has no usable text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{origin}: {}", self.describe_reason(Parameter::quote_name))]
pub struct Unreadable {
    /// The id that it would have had.
    pub id: String,
    /// Where it was read from.
    pub origin: String,
    /// The category of the failure.
    pub cause: Cause,
    /// A one-line description of the failure.
    pub reason: String,
    /// The parameter that can make it readable, if there is one.
    pub parameter: Option<Parameter>,
}

impl Unreadable {
    /// The reason, followed by its parameter as `format_parameter` names it.
    pub fn describe_reason(&self, format_parameter: fn(Parameter) -> String) -> String {
        match self.parameter {
            Some(parameter) => format!("{}; use {}", self.reason, format_parameter(parameter)),
            None => self.reason.clone(),
        }
    }
}

/// Why a document is unreadable.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// More than four pages in five, or most pages of a short file, are images without text.
    Scanned,
    /// It needs a password, or has DRM.
    Encrypted,
    /// The encoding is wrong, the text is mostly U+FFFD, or PDF fonts leave more than a tenth of
    /// the characters unmapped.
    Garbled,
    /// It is corrupt or truncated, an invalid record, or XML that is not well-formed. A PDF is also
    /// malformed if its parser crashed or timed out, or if more than one page in five is damaged
    /// and has no text.
    Malformed,
    /// Its format is not supported, or it is a hidden file, a pipe or an empty archive.
    Unsupported,
    /// It exceeds a size limit.
    Oversized,
    /// The operating system could not read it, or it is a link that is broken or not followed.
    Inaccessible,
}

impl Cause {
    /// One lower-case word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scanned => "scanned",
            Self::Encrypted => "encrypted",
            Self::Garbled => "garbled",
            Self::Malformed => "malformed",
            Self::Unsupported => "unsupported",
            Self::Oversized => "oversized",
            Self::Inaccessible => "inaccessible",
        }
    }
}
