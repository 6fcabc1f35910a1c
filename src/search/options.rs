//! The options of a search.

use globset::{Glob, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use super::method::Method;
use crate::alignment::AlignmentParameters;
use crate::alignment::semantic::SemanticParameters;
use crate::analysis::{GramArray, Grams, RegionKind};
use crate::collector::exclusions::rules::ExclusionRules;
use crate::collector::review::decisions::DecisionFile;
use crate::error::{Error, Parameter, Result};
use crate::retrieval::parameters::RetrievalParameters;
use crate::work::Progress;

const DEFAULT_MIN_WORDS: u32 = 20;
const DEFAULT_GROUP_THRESHOLD: u32 = 10;

/// Far above any practical value, and low enough that sizes in words cannot overflow.
const MAX_MIN_WORDS: u32 = 1_000_000;

/// Parts of a template can be as short as one question.
const MIN_TEMPLATE_WORDS: u32 = 6;

/// All the fitted constants of the default method. Their names may change in any release.
///
/// A field that a serialized value omits keeps its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScoringParameters {
    /// Which sources are verified.
    pub retrieval: RetrievalParameters,
    /// Which passages are found in them.
    pub alignment: AlignmentParameters,
    /// Which paraphrases and translations are found.
    pub semantic: SemanticParameters,
}

/// The settings of a query, a comparison or a cross. What is excluded stays in the result, marked.
#[derive(Clone, Debug)]
pub struct QueryOptions {
    /// How passages are found.
    pub method: Method,
    /// Whether a comparison also finds paraphrases and translations. A search of an index does
    /// whenever the index has embeddings, and with this set it fails if there are none.
    pub semantic: bool,
    /// The model of a semantic search: a directory or a Hugging Face id. The default is the
    /// index's model, or [`DEFAULT_MODEL`](crate::DEFAULT_MODEL) for a comparison.
    pub model: Option<String>,
    /// The shortest passage. A verbatim run of this many words is always found. The default is 20.
    pub min_words: u32,
    /// Whether the default `min_words` is a hard minimum, as any other value is. Otherwise, mosaics
    /// of shorter sentences are found, and a shorter document is checked as a whole.
    pub strict_min_words: bool,
    /// Whether text in quotation marks and block quotations are excluded.
    pub exclude_quotes: bool,
    /// Whether lists of references are excluded. The default is true.
    pub exclude_bibliography: bool,
    /// Whether running headers and footers, licence lines, declarations, title pages and the like
    /// are excluded. The default is true.
    pub exclude_boilerplate: bool,
    /// Texts, such as an assignment's wording, that are excluded even when lightly edited.
    pub templates: Vec<String>,
    /// Glob patterns for the ids of sources that are excluded.
    pub exclude_sources: Vec<String>,
    /// Metadata fields: a source that shares a value with the document in one of them is excluded.
    /// Lists are compared by overlap, and letter case and surrounding space are ignored.
    pub exclude_same: Vec<String>,
    /// Whether a source whose `date` is certainly after the document's is excluded.
    pub exclude_later: bool,
    /// Text that more than this many sources share is excluded.
    pub exclude_common: Option<u32>,
    /// The percentage, from 0 to 100, below which a source is not listed. Its passages still count
    /// in the document's similarity.
    pub min_source_similarity: f64,
    /// The maximum number of other sources that a passage lists. The default is 20.
    pub max_also_in: u32,
    /// In a cross and among a batch, text that more than this many documents share is reported as
    /// one group, and not as pairs. The default is 10.
    pub group_threshold: u32,
    /// Reviewers' decisions. Each file applies only to the document that it was saved for.
    pub decisions: Vec<DecisionFile>,
    /// The ids of the document's own index entries, which are skipped.
    pub own_ids: Vec<String>,
    /// Whether to skip the entry whose id is the document's id or a suffix of its path.
    pub skip_same_id: bool,
    /// The fitted constants of the default method.
    pub scoring: ScoringParameters,
    /// Counts the documents, and can cancel the work.
    pub progress: Progress,
}

impl Default for QueryOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            semantic: false,
            model: None,
            min_words: DEFAULT_MIN_WORDS,
            strict_min_words: false,
            exclude_quotes: false,
            exclude_bibliography: true,
            exclude_boilerplate: true,
            templates: Vec::new(),
            exclude_sources: Vec::new(),
            exclude_same: Vec::new(),
            exclude_later: false,
            exclude_common: None,
            min_source_similarity: 0.0,
            max_also_in: 20,
            group_threshold: DEFAULT_GROUP_THRESHOLD,
            decisions: Vec::new(),
            own_ids: Vec::new(),
            skip_same_id: false,
            scoring: ScoringParameters::default(),
            progress: Progress::default(),
        }
    }
}

impl QueryOptions {
    pub(super) fn validate(&self) -> Result<()> {
        if !(1..=MAX_MIN_WORDS).contains(&self.min_words) {
            let problem = format!("must be between 1 and {MAX_MIN_WORDS}");
            return Err(Error::invalid_parameter(Parameter::MinWords, problem));
        }
        if !(0.0..=100.0).contains(&self.min_source_similarity) {
            let problem = "must be a percentage between 0 and 100";
            return Err(Error::invalid_parameter(Parameter::MinSourceSimilarity, problem));
        }
        if self.group_threshold == 0 {
            return Err(Error::invalid_parameter(Parameter::GroupThreshold, "must be at least 1"));
        }
        self.method.validate()?;
        self.decisions.iter().try_for_each(DecisionFile::validate)?;
        self.scoring.retrieval.validate()?;
        self.scoring.alignment.validate()?;
        self.scoring.semantic.validate()?;
        self.templates.iter().try_for_each(|text| Error::check_length("a template", text.len()))
    }

    pub(super) fn allows_short_matches(&self) -> bool {
        self.method == Method::Adaptive
            && self.min_words == DEFAULT_MIN_WORDS
            && !self.strict_min_words
    }

    pub(super) fn compile_exclusions(&self) -> Result<ExclusionRules<'_>> {
        let to_error = |error| {
            Error::invalid_parameter(Parameter::ExcludeSources, format!("is invalid: {error}"))
        };
        let mut source_globs = GlobSetBuilder::new();
        for pattern in &self.exclude_sources {
            source_globs.add(Glob::new(pattern).map_err(to_error)?);
        }
        let templates =
            self.templates.iter().map(|text| (&**text, GramArray::new(text, Grams::Words)));
        Ok(ExclusionRules {
            excludes_quotes: self.exclude_quotes,
            excludes_boilerplate: self.exclude_boilerplate,
            region_kinds: self
                .exclude_boilerplate
                .then_some(RegionKind::HeaderFooter)
                .into_iter()
                .chain(self.exclude_bibliography.then_some(RegionKind::Bibliography))
                .collect(),
            templates: templates.collect(),
            min_template_words: MIN_TEMPLATE_WORDS.min(self.min_words),
            parameters: &self.scoring.alignment,
            source_patterns: &self.exclude_sources,
            source_globs: source_globs.build().map_err(to_error)?,
            same_fields: &self.exclude_same,
            excludes_later: self.exclude_later,
            max_source_count: self.exclude_common,
            min_source_similarity: self.min_source_similarity / 100.0,
            max_also_in: self.max_also_in as usize,
            decision_files: &self.decisions,
        })
    }
}
