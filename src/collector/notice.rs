//! Warnings about a search's options.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Parameter;

/// A sign that the options of a search do not do what the user intended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// An indexed entry has the document's id and text, and counts as a source.
    SameId {
        /// The entry's id.
        id: String,
    },
    /// A pattern of `exclude_sources` matches the id of no source.
    UnmatchedPattern {
        /// The pattern.
        pattern: String,
    },
    /// No source has a field of `exclude_same`.
    UnknownField {
        /// The field.
        field: String,
        /// The fields that the sources have.
        existing: Vec<String>,
    },
    /// Sources have a field of `exclude_same`, but the document has no value for it.
    MissingField {
        /// The field.
        field: String,
        /// The fields that the document has.
        existing: Vec<String>,
    },
    /// A template is too short to match anything.
    ShortTemplate {
        /// Its text.
        text: String,
    },
    /// `exclude_later` is set, but no source has a date.
    UndatedSources,
    /// `exclude_later` is set, but the document has no date.
    UndatedDocument,
    /// The document's date is ambiguous or not recognized.
    DocumentDate {
        /// The value and its defect.
        problem: String,
    },
    /// The date of a matching source is ambiguous or not recognized.
    SourceDate {
        /// The first such source's id.
        id: String,
        /// The value and its defect.
        problem: String,
    },
    /// No file of `decisions` has the document's id or its text.
    NoDecisions,
    /// A file of `decisions` has the document's id but the hash of another text. It is not applied.
    DecisionsForOtherText,
    /// A file of `decisions` has the hash of the document's text, but another id.
    DecisionsForOtherId {
        /// The id in the file.
        id: String,
        /// Whether it is applied, which it is if one id is the end of the other's path.
        is_applied: bool,
    },
    /// Several files of `decisions` apply to the document, and they differ.
    CombinedDecisions {
        /// The number of files.
        file_count: usize,
    },
    /// A decision names a source that does not match the document.
    UnmatchedDecision {
        /// The source's id, unless the decision comes from an anonymous report.
        id: Option<String>,
    },
}

impl Notice {
    /// Whether it depends on the document, and not only on the options and the sources.
    pub fn is_about_document(&self) -> bool {
        matches!(
            self,
            Self::SameId { .. }
                | Self::MissingField { .. }
                | Self::UndatedDocument
                | Self::DocumentDate { .. }
                | Self::SourceDate { .. }
        ) || self.is_about_decisions()
    }

    /// Whether it says how `decisions` applied to the document.
    pub fn is_about_decisions(&self) -> bool {
        matches!(
            self,
            Self::NoDecisions
                | Self::DecisionsForOtherText
                | Self::DecisionsForOtherId { .. }
                | Self::CombinedDecisions { .. }
                | Self::UnmatchedDecision { .. }
        )
    }

    /// The message, with each parameter named by `format_parameter`, for example as a flag.
    pub fn describe(&self, format_parameter: fn(Parameter) -> String) -> String {
        let list_fields = |fields: &[String]| match fields {
            [] => "none".to_owned(),
            _ => fields.join(", "),
        };
        let exclude_same = format_parameter(Parameter::ExcludeSame);
        let exclude_later = format_parameter(Parameter::ExcludeLater);
        let decisions = format_parameter(Parameter::Decisions);
        match self {
            Self::SameId { id } => format!(
                "the source \"{id}\" has the document's own id and text; if it is the same \
                 submission, use {}",
                format_parameter(Parameter::SkipSameId)
            ),
            Self::UnmatchedPattern { pattern } => format!(
                "{} \"{pattern}\" excludes nothing: it matches the whole id of no source",
                format_parameter(Parameter::ExcludeSources)
            ),
            Self::UnknownField { field, existing } => format!(
                "{exclude_same} \"{field}\" excludes nothing: no source has that field (existing \
                 fields: {})",
                list_fields(existing)
            ),
            Self::MissingField { field, existing } => format!(
                "{exclude_same} \"{field}\" excludes nothing: the document has no value for that \
                 field (existing fields: {})",
                list_fields(existing)
            ),
            Self::ShortTemplate { text } => {
                format!("the template \"{text}\" excludes nothing: it has too few words")
            }
            Self::UndatedSources => {
                format!("{exclude_later} excludes nothing: no source has the field \"date\"")
            }
            Self::UndatedDocument => {
                format!("{exclude_later} excludes nothing: the document has no field \"date\"")
            }
            Self::DocumentDate { problem } => problem.clone(),
            Self::SourceDate { id, problem } => format!("in the source \"{id}\", {problem}"),
            Self::NoDecisions => {
                format!("{decisions} is not applied: it has no file for this document's text")
            }
            Self::DecisionsForOtherText => format!(
                "{decisions} is not applied: its file for this id was saved for a different text"
            ),
            Self::DecisionsForOtherId { id, is_applied: true } => {
                format!("{decisions} applies the file for \"{id}\", which has the same text")
            }
            Self::DecisionsForOtherId { id, is_applied: false } => format!(
                "{decisions} is not applied: the file for this text was saved for \"{id}\"; if \
                 that is the same submission, change `document` in the file"
            ),
            Self::CombinedDecisions { file_count } => format!(
                "{decisions} has {file_count} files for this document, which differ; the \
                 decisions of all are applied"
            ),
            Self::UnmatchedDecision { id: Some(id) } => {
                format!("{decisions} names the source \"{id}\", which has no match")
            }
            Self::UnmatchedDecision { id: None } => format!(
                "{decisions} names an anonymous source that has no match, or whose id, metadata \
                 or text has changed"
            ),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.describe(Parameter::quote_name))
    }
}
