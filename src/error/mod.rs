//! The one error type of the library.

mod parameter;
mod unreadable;

use std::io;
use std::path::{Path, PathBuf};

pub use self::parameter::Parameter;
pub use self::unreadable::{Cause, Unreadable};
use crate::analysis::{Grams, MAX_TEXT_BYTES};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of any operation. Each message is one line that names the file or document.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The operating system error.
        source: io::Error,
    },
    /// The output path has a file that must not be overwritten.
    #[error("{}", self.describe(Parameter::quote_name))]
    WouldOverwrite {
        /// The output path.
        path: PathBuf,
        /// A description of the existing file.
        reason: String,
    },
    /// A required document, such as a template, has no usable text.
    #[error(transparent)]
    Unreadable(Unreadable),
    /// The file is not an index.
    #[error("{}: not a plagindex index", path.display())]
    NotAnIndex {
        /// The file.
        path: PathBuf,
    },
    /// The index is truncated.
    #[error("{}: truncated at byte {found}: the index needs {expected} bytes", path.display())]
    Truncated {
        /// The file.
        path: PathBuf,
        /// Its length.
        found: u64,
        /// The expected minimum length.
        expected: u64,
    },
    /// A later release wrote the index.
    #[error("{}: format version {version} is newer than this plagindex reads ({supported}); upgrade it", path.display())]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// The index is corrupt.
    #[error("{}: damaged at byte {offset} ({part}): {problem}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where the damaged block or record starts.
        offset: u64,
        /// The section of the index at that offset.
        part: &'static str,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// Two indexes cannot be used as one.
    #[error("{}", self.describe(Parameter::quote_name))]
    DifferentGrams {
        /// One index.
        first: PathBuf,
        /// Its setting.
        first_grams: Grams,
        /// The other index.
        second: PathBuf,
        /// Its setting.
        second_grams: Grams,
    },
    /// Two indexes cannot be used as one, since their embeddings are of different models.
    #[error("{}", self.describe(Parameter::quote_name))]
    DifferentModels {
        /// The two indexes.
        paths: [PathBuf; 2],
        /// The name and hash of each one's model, if it has embeddings.
        models: Box<[Option<String>; 2]>,
    },
    /// The embedding model cannot be loaded, or is not the one that the index was built with.
    #[error("{}", self.describe(Parameter::quote_name))]
    Model {
        /// The directory or Hugging Face id that was tried.
        model: String,
        /// Why it cannot be used.
        problem: String,
        /// The name and hash of the model that the index records.
        expected: Option<String>,
    },
    /// A model was named where there is no index, and semantic search was not requested.
    #[error("{}", self.describe(Parameter::quote_name))]
    ModelWithoutSemantic,
    /// A model or semantic search was requested for an index that has no embeddings.
    #[error("{}", self.describe(Parameter::quote_name))]
    NoEmbeddings {
        /// The index.
        path: PathBuf,
    },
    /// Two documents have one id.
    #[error("two documents have the id \"{id}\": {first} and {second}")]
    DuplicateId {
        /// The id.
        id: String,
        /// The origin of the first.
        first: String,
        /// The origin of the second.
        second: String,
    },
    /// The index has a different document with this id.
    #[error("{}", self.describe(Parameter::quote_name))]
    ChangedDocument {
        /// The index.
        path: PathBuf,
        /// The id.
        id: String,
    },
    /// The index has no such document.
    #[error("{}: no document has the id \"{id}\"", path.display())]
    UnknownId {
        /// The index.
        path: PathBuf,
        /// The id.
        id: String,
    },
    /// There is nothing to index, and an empty index would find nothing in any document.
    #[error("{}", self.describe(Parameter::quote_name))]
    NoDocuments {
        /// The first document that could not be read, if there was any.
        first_unreadable: Option<Box<Unreadable>>,
    },
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("interrupted")]
    Cancelled,
    /// A parameter has a value that cannot be used.
    #[error("{}", self.describe(Parameter::quote_name))]
    InvalidParameter {
        /// The parameter.
        parameter: Parameter,
        /// The rest of a sentence that starts with the parameter's name.
        problem: String,
    },
    /// An argument cannot be used, and no single [`Parameter`] is the cause.
    #[error("{0}")]
    InvalidOption(String),
}

/// The reason of the one [`Error::WouldOverwrite`] that [`Parameter::Force`] overrides.
pub(crate) const INDEX_EXISTS: &str = "it exists";

impl Error {
    /// The message, with each parameter named by `format_parameter`, for example as a flag.
    pub fn describe(&self, format_parameter: fn(Parameter) -> String) -> String {
        let suggest = |parameter| format!("use {} to replace it", format_parameter(parameter));
        let describe_document = |document: &Unreadable| {
            format!("{}: {}", document.origin, document.describe_reason(format_parameter))
        };
        match self {
            Self::InvalidParameter { parameter, problem } => {
                format!("{} {problem}", format_parameter(*parameter))
            }
            Self::WouldOverwrite { path, reason } if reason == INDEX_EXISTS => {
                format!(
                    "{}: not overwritten: {reason}; {}",
                    path.display(),
                    suggest(Parameter::Force)
                )
            }
            Self::WouldOverwrite { path, reason } => {
                format!("{}: not overwritten: {reason}", path.display())
            }
            Self::ChangedDocument { path, id } => format!(
                "{}: holds a different document with the id \"{id}\"; {}",
                path.display(),
                suggest(Parameter::Replace)
            ),
            Self::DifferentGrams { first, first_grams, second, second_grams } => format!(
                "{} was built with {name} {}, but {} with {name} {}",
                first.display(),
                first_grams.name(),
                second.display(),
                second_grams.name(),
                name = format_parameter(Parameter::Grams)
            ),
            Self::DifferentModels { paths: [first, second], models } => {
                let [first_model, second_model] = models.each_ref().map(|model| match model {
                    Some(model) => format!("with the model {model}"),
                    None => format!("without {}", format_parameter(Parameter::Semantic)),
                });
                let (first, second) = (first.display(), second.display());
                format!("{first} was built {first_model}, but {second} {second_model}")
            }
            Self::Model { model, problem, expected } => {
                let name = format_parameter(Parameter::Model);
                let advice = match expected {
                    Some(expected) => format!(
                        "the index needs the model {expected}; use {name} to name its Hugging Face \
                         id or a directory with a copy"
                    ),
                    None => format!(
                        "{name} takes a Hugging Face id, or a directory with config.json, \
                         tokenizer.json and model.safetensors"
                    ),
                };
                format!("cannot use the model {model}: {problem}; {advice}")
            }
            Self::ModelWithoutSemantic => format!(
                "{} needs {}",
                format_parameter(Parameter::Model),
                format_parameter(Parameter::Semantic)
            ),
            Self::NoEmbeddings { path } => format!(
                "{}: has no embeddings; build it with {} to find paraphrases and translations",
                path.display(),
                format_parameter(Parameter::Semantic)
            ),
            Self::Unreadable(document) => describe_document(document),
            Self::NoDocuments { first_unreadable: None } => "no readable documents".to_owned(),
            Self::NoDocuments { first_unreadable: Some(document) } => {
                format!("no readable documents ({})", describe_document(document))
            }
            other => other.to_string(),
        }
    }

    pub(crate) fn invalid_parameter(parameter: Parameter, problem: impl Into<String>) -> Self {
        Self::InvalidParameter { parameter, problem: problem.into() }
    }

    pub(crate) fn would_overwrite(path: &Path, reason: &str) -> Self {
        Self::WouldOverwrite { path: path.to_owned(), reason: reason.to_owned() }
    }

    /// For a text that does not come through [`IntoDocument`](crate::IntoDocument).
    pub(crate) fn check_length(name: &str, bytes: usize) -> Result<()> {
        if bytes <= MAX_TEXT_BYTES {
            return Ok(());
        }
        Err(Self::InvalidOption(format!("{name}: past the limit of {} MiB", MAX_TEXT_BYTES >> 20)))
    }

    /// For `map_err`: attaches the file's name to an I/O error.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}
