//! The result types. Serialised, a [`Report`] is one line of `--format json`.
//!
//! Offsets and lengths count Unicode scalar values from 0. Lines and pages count from 1.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::notice::Notice;
use super::record::Record;
use super::review::counted_matches::CountedMatches;
use super::review::decisions::Decision;
use crate::alignment::Kind;
use crate::error::{Cause, Parameter, Unreadable};
use crate::extract::ReadAccess;

/// Whether a document could be checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It was checked, whatever was found.
    #[default]
    Checked,
    /// It is shorter than the shortest passage.
    TooShort,
    /// It has no usable text.
    Unreadable,
}

/// The result for one document. Serialized, it is one line of `--format json`.
///
/// Offsets and lengths count Unicode scalar values from 0, and lines and pages count from 1. JSON
/// has the fields from `document` to `decisions`. It omits `reason`, `lexical_similarity`,
/// `cluster`, `listed_under`, `groups`, `warnings` and `decisions` when they are empty. Enum
/// variants are written in snake case.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The document's id.
    pub document: String,
    /// The path that it was read from, as the user gave it.
    pub path: String,
    /// Whether it could be checked.
    pub status: Status,
    /// Why it was not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The number of characters in its text.
    pub length: u32,
    /// The number of its words.
    pub words: u32,
    /// The fraction of its words, from 0 to 1, that a counted source matches inside a passage and
    /// that are not excluded. Each word counts once. `None` if it was not checked.
    pub similarity: Option<f64>,
    /// Only from a semantic search: `similarity` without paraphrases and translations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lexical_similarity: Option<f64>,
    /// The value of `similarity` with nothing excluded.
    pub similarity_without_exclusions: Option<f64>,
    /// The sources that passages are attributed to, by descending similarity and then by id.
    pub sources: Vec<Source>,
    /// The number of sources below
    /// [`min_source_similarity`](crate::QueryOptions::min_source_similarity), which are not listed
    /// but count in `similarity`.
    pub unlisted_source_count: u32,
    /// Look-alike letters, invisible characters and hidden text.
    pub flags: Vec<Flag>,
    /// The ranges that do not count, whether or not they match a source.
    pub excluded: Vec<Excluded>,
    /// The ids of the document's own index entries, which were skipped.
    pub set_aside: Vec<String>,
    /// Its own metadata fields.
    pub metadata: BTreeMap<String, String>,
    /// From `cross`: the number, from 1, of the set of documents that shared passages connect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<u32>,
    /// From [`Cross::pairs_once`](crate::Cross::pairs_once): the other documents that it shares
    /// passages with, in whose reports those passages are listed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listed_under: Vec<String>,
    /// From `cross` and `query_among`: its parts that more than
    /// [`group_threshold`](crate::QueryOptions::group_threshold) documents share.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupMembership>,
    /// Problems with the document's file, such as parts that were not read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The reviewer's decisions that were applied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    /// What an HTML report needs to compute the similarity under other decisions.
    #[serde(skip)]
    pub counted_matches: CountedMatches,
    /// What it was checked against, and with which options. `None` if it is unreadable.
    #[serde(skip)]
    pub record: Option<Record>,
    /// Warnings about the search's options, such as an exclusion that matches nothing.
    #[serde(skip)]
    pub notices: Vec<Notice>,
    /// The category of the failure that made it unreadable.
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// The parameter that can make it readable.
    #[serde(skip)]
    pub parameter: Option<Parameter>,
    /// Who can read all the inputs of this report. A file that holds it is no more readable.
    #[serde(skip)]
    pub access: ReadAccess,
    /// From `compare`: the id of the source, if that is what could not be read. The reason then
    /// names it, and the reports need to know this to keep it anonymous.
    #[serde(skip)]
    pub unreadable_source: Option<String>,
    /// From `query_among`: the id under which the other reports of the batch list it as a source.
    #[serde(skip)]
    pub batch_id: Option<String>,
    /// The document's text.
    #[serde(skip)]
    pub text: String,
    /// The offset at which each page starts. Empty if the format has no pages.
    #[serde(skip)]
    pub pages: Vec<u32>,
}

/// A document that passages were found in.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Source {
    /// Its id.
    pub id: String,
    /// The fraction of the document's words that are matched in these passages and not excluded.
    pub similarity: f64,
    /// The normalised linear kernel of the two documents' n-gram sets.
    pub kernel: f64,
    /// The length of its text.
    pub length: u32,
    /// Its metadata fields.
    pub metadata: BTreeMap<String, String>,
    /// The passages, in the document's order. Those of different sources may overlap.
    pub passages: Vec<Passage>,
    /// An even sample of the pair's encoplot, as shares of the document's and the source's length.
    #[serde(skip)]
    pub encoplot: Vec<(f32, f32)>,
}

/// A range of the document that matches a range of a source.
///
/// JSON omits `excluded_words` and `source_text`. It omits `pages`, `source_pages`, `excluded`,
/// `group` and `sentences` when they are empty.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Passage {
    /// Where it starts in the document.
    pub offset: u32,
    /// Its length in the document.
    pub length: u32,
    /// Where it starts in the source.
    pub source_offset: u32,
    /// Its length in the source.
    pub source_length: u32,
    /// The kind of reuse.
    pub kind: Kind,
    /// The number of its words.
    pub words: u32,
    /// How many of them are matched, excluded or not.
    pub matched_words: u32,
    /// How many of the matched words are in [`Report::excluded`], other than by a reviewer.
    #[serde(skip)]
    pub excluded_words: u32,
    /// Its first and last line in the document.
    pub lines: [u32; 2],
    /// Its first and last line in the source.
    pub source_lines: [u32; 2],
    /// Its first and last page in the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<[u32; 2]>,
    /// Its first and last page in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_pages: Option<[u32; 2]>,
    /// Why none of it counts. A passage that counts in part has `None`; see [`Report::excluded`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<Exclusion>,
    /// The number of its passage group, if it has one. Its source represents the other members.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<u32>,
    /// The runs of shared words, in the document's order.
    pub stretches: Vec<Stretch>,
    /// For a paraphrase or a translation, which has no `stretches`: its aligned sentences, in
    /// order. `matched_words` counts their words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Stretch>,
    /// The best of the other sources that contain it, up to
    /// [`max_also_in`](crate::QueryOptions::max_also_in).
    pub also_in: Vec<AlsoIn>,
    /// The number of other sources that contain it, listed or not.
    pub also_in_count: u32,
    /// The matched text of the source.
    #[serde(skip)]
    pub source_text: String,
}

/// One passage, and its occurrences in a collection. Serialised, it is one line of `--groups`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Group {
    /// Its number, from 1. The groups with the most documents come first.
    pub group: u32,
    /// The number of words in its occurrence of median length.
    pub word_count: u32,
    /// Two or more, by document id and then by offset.
    pub occurrences: Vec<Occurrence>,
    /// Who can read all the inputs of this group. A file that holds it is no more readable.
    #[serde(skip)]
    pub access: ReadAccess,
}

impl Group {
    /// The number of its documents. A document can have several occurrences.
    pub fn count_documents(&self) -> usize {
        self.occurrences.chunk_by(|a, b| a.document == b.document).count()
    }
}

/// The part of one document that belongs to a [`Group`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Occurrence {
    /// The document's id.
    pub document: String,
    /// Where it starts.
    pub offset: u32,
    /// Its length.
    pub length: u32,
    /// The document's metadata.
    pub metadata: BTreeMap<String, String>,
    /// Its text.
    #[serde(skip)]
    pub text: String,
}

/// An [`Occurrence`], as the report of its document lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupMembership {
    /// The number of the [`Group`].
    pub group: u32,
    /// The number of the group's documents, this one included.
    pub document_count: u32,
    /// Where the occurrence starts.
    pub offset: u32,
    /// Its length.
    pub length: u32,
}

/// Consecutive words that both sides of a passage have, or a pair of aligned sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    /// Where they start in the document.
    pub offset: u32,
    /// Their length in the document.
    pub length: u32,
    /// Where they start in the source.
    pub source_offset: u32,
    /// Their length in the source.
    pub source_length: u32,
}

/// Another source of a passage, or of a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AlsoIn {
    /// The source's id.
    pub id: String,
    /// Where the part that it matches starts in the document.
    pub offset: u32,
    /// The length of that part.
    pub length: u32,
    /// Where the match starts in the source.
    pub source_offset: u32,
    /// Its length in the source.
    pub source_length: u32,
    /// Whether it matches as well as the source that the passage is attributed to. False for a
    /// member of a group that was not compared.
    pub equal: bool,
    /// Why this source does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<Exclusion>,
}

/// Why matched text does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exclusion {
    /// It is in quotation marks, or in a block quotation.
    Quote,
    /// It is in the list of references.
    Bibliography,
    /// It is the assignment's own wording.
    Template,
    /// Its source's id matches an excluded pattern.
    Source,
    /// Its source shares a value with the document in a metadata field.
    SameField,
    /// Too many sources share it.
    Common,
    /// It is in a running header or footer.
    HeaderFooter,
    /// It is a licence line, a declaration, a title page or a similar standard text.
    Boilerplate,
    /// It is a sequence of numbers that independent tables share by chance.
    LowComplexity,
    /// Its source is dated after the document.
    Later,
    /// A reviewer dismissed it.
    Reviewer,
}

/// A part of the document that does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Excluded {
    /// Where it starts.
    pub offset: u32,
    /// Its length.
    pub length: u32,
    /// Why it does not count.
    pub reason: Exclusion,
}

/// Something unusual in the document's characters. It may well be innocent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Flag {
    /// What it is.
    pub kind: FlagKind,
    /// Where it starts.
    pub offset: u32,
    /// Its length, which is 0 for hidden text, since the document's text omits it.
    pub length: u32,
    /// The content of hidden text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// The kinds of [`Flag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    /// Cyrillic or Greek letters that imitate Latin ones. Greek symbols in formulas are not
    /// flagged.
    LookAlike,
    /// Characters that are not rendered.
    Invisible,
    /// Text that the file's formatting hides.
    HiddenText,
}

impl Source {
    pub(crate) fn has_dismissed_passage(&self) -> bool {
        self.passages.iter().any(|passage| passage.excluded == Some(Exclusion::Reviewer))
    }
}

impl From<Unreadable> for Report {
    fn from(Unreadable { id, origin, cause, reason, parameter }: Unreadable) -> Self {
        Self {
            document: id,
            path: origin,
            status: Status::Unreadable,
            reason: Some(reason),
            cause: Some(cause),
            parameter,
            ..Self::default()
        }
    }
}
