//! Files to text, one module a format.
//!
//! [`Inputs`] finds the documents under some paths, cheaply and in a fixed order, and
//! [`Input::read`] extracts the text of one. [`Document::read`] does both for a single file.

/// The value of `$work`, or a refusal if the Cargo feature that it needs is off.
macro_rules! with_feature {
    ($feature:literal, $work:expr) => {{
        #[cfg(feature = $feature)]
        let outcome: Result<_, $crate::extract::ExtractionError> = $work;
        #[cfg(not(feature = $feature))]
        let outcome = Err($crate::extract::ExtractionError::new(
            $crate::extract::Cause::Unsupported,
            concat!("this format needs a build with the Cargo feature `", $feature, "`"),
        ));
        outcome
    }};
}

mod access;
#[cfg(feature = "archives")]
mod archive;
#[cfg(any(feature = "email", feature = "pdf"))]
mod compound;
mod compression;
mod decode;
mod directory;
mod document;
#[cfg(feature = "email")]
mod email;
mod entry;
mod error;
mod format;
#[cfg(feature = "html")]
mod html;
mod input;
mod input_file;
mod inputs;
mod into_document;
mod limits;
mod markup;
mod metadata;
mod names;
#[cfg(feature = "office")]
mod office;
mod options;
#[cfg(feature = "pdf")]
mod pdf;
mod record;
mod records;
mod rtf;
mod style;
mod text_quality;
mod traversal;
mod visibility;
mod worker;
mod worker_process;
mod writer;
#[cfg(any(feature = "archives", feature = "office"))]
mod zip_member;

pub use access::ReadAccess;
pub use document::{Document, HiddenText};
pub use input::Input;
pub use input_file::InputFile;
pub use inputs::Inputs;
pub use into_document::IntoDocument;
pub use metadata::{MetadataRules, MetadataTable, MetadataUsage};
pub use options::ReadOptions;
pub use worker_process::serve_worker;

use crate::error::{Cause, Unreadable};
use error::ExtractionError;
