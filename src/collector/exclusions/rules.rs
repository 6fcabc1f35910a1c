//! The exclusion options of a search, prepared once for all its documents.

use std::collections::BTreeMap;

use globset::GlobSet;

use super::fields::QueryFields;
use super::usage::ExclusionUsage;
use crate::alignment::AlignmentParameters;
use crate::analysis::{GramArray, RegionKind, WORD_SIZE, Words};
use crate::collector::matches::{DocIdentity, SourceMatch};
use crate::collector::notice::Notice;
use crate::collector::results::Exclusion;
use crate::collector::review::decisions::DecisionFile;
use crate::error::Result;
use crate::extract::Document;
use crate::index::Index;
use crate::metadata::date::describe_date_problem;
use crate::metadata::{DATE_FIELD, find_field};

pub struct ExclusionRules<'a> {
    pub excludes_quotes: bool,
    pub excludes_boilerplate: bool,
    /// The regions that do not count, in a query or in a source.
    pub region_kinds: Vec<RegionKind>,
    pub templates: Vec<(&'a str, GramArray<'a>)>,
    /// The shortest part of a template that is excluded, in words.
    pub min_template_words: u32,
    /// The parameters with which templates are aligned and mosaics are tested.
    pub parameters: &'a AlignmentParameters,
    pub source_patterns: &'a [String],
    /// `source_patterns`, compiled.
    pub source_globs: GlobSet,
    pub same_fields: &'a [String],
    pub excludes_later: bool,
    pub max_source_count: Option<u32>,
    /// The similarity, from 0 to 1, below which a source is not listed.
    pub min_source_similarity: f64,
    pub max_also_in: usize,
    pub decision_files: &'a [DecisionFile],
}

impl ExclusionRules<'_> {
    /// Why `source` does not count for `document`, whose entries in the index are `own_entries`.
    pub fn check_source(
        &self,
        source: &DocIdentity,
        document: &Document,
        own_entries: &[DocIdentity],
    ) -> Option<Exclusion> {
        if self.source_globs.is_match(&source.id) {
            return Some(Exclusion::Source);
        }
        let query = QueryFields { document, own_entries };
        if self.same_fields.iter().any(|field| query.shares_value(source, field)) {
            return Some(Exclusion::SameField);
        }
        (self.excludes_later && query.is_before(source)).then_some(Exclusion::Later)
    }

    /// Whether `usage` shows that every pattern and field can match some source.
    pub fn is_fully_used(&self, usage: &ExclusionUsage) -> bool {
        usage.matched_patterns.len() == self.source_patterns.len()
            && self.same_fields.iter().all(|field| usage.has_field(field))
            && (!self.excludes_later || usage.has_field(DATE_FIELD))
    }

    pub fn record_source(
        &self,
        usage: &mut ExclusionUsage,
        id: &str,
        metadata: &BTreeMap<String, String>,
    ) {
        usage.matched_patterns.extend(self.source_globs.matches(id));
        usage.fields.extend(metadata.keys().cloned());
    }

    /// Scans the documents of `index` until every pattern and field has been seen.
    pub fn measure_usage(&self, index: &Index) -> Result<ExclusionUsage> {
        let mut usage = ExclusionUsage::default();
        for (pattern_index, pattern) in self.source_patterns.iter().enumerate() {
            // Most patterns are ids, which need no scan.
            if index.contains(pattern)?
                && self.source_globs.matches(pattern).contains(&pattern_index)
            {
                usage.matched_patterns.insert(pattern_index);
            }
        }
        for segment in index.segments() {
            if self.is_fully_used(&usage) {
                break;
            }
            for number in segment.scan_catalog() {
                if self.is_fully_used(&usage) {
                    return Ok(usage);
                }
                let document = segment.document(number)?;
                self.record_source(&mut usage, document.id()?, &document.metadata()?);
            }
        }
        Ok(usage)
    }

    /// A notice for each exclusion that cannot match anything.
    pub fn find_notices(
        &self,
        usage: &ExclusionUsage,
        document: &Document,
        own_entries: &[DocIdentity],
    ) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (index, pattern) in self.source_patterns.iter().enumerate() {
            if !usage.matched_patterns.contains(&index) {
                notices.push(Notice::UnmatchedPattern { pattern: pattern.clone() });
            }
        }
        let query = QueryFields { document, own_entries };
        for field in self.same_fields.iter().cloned() {
            if !usage.has_field(&field) {
                let existing = usage.fields.iter().cloned().collect();
                notices.push(Notice::UnknownField { field, existing });
            } else if !query.has_value(&field) {
                let existing = document.metadata.keys().cloned().collect();
                notices.push(Notice::MissingField { field, existing });
            }
        }
        let date = query.find_value(DATE_FIELD);
        notices.extend(
            date.and_then(describe_date_problem).map(|it| Notice::DocumentDate { problem: it }),
        );
        if self.excludes_later && !usage.has_field(DATE_FIELD) {
            notices.push(Notice::UndatedSources);
        } else if self.excludes_later && date.is_none() {
            notices.push(Notice::UndatedDocument);
        }
        // A template with more n-grams than the minimum also has more words.
        let max_gram_count = 3 * self.min_template_words as usize;
        for (text, _) in self.templates.iter().filter(|(_, it)| it.pairs().len() < max_gram_count) {
            let words = Words::new(text);
            if words.size(0..words.len()) < self.min_template_words * WORD_SIZE {
                notices.push(Notice::ShortTemplate { text: text.trim().to_owned() });
            }
        }
        notices
    }
}

/// A notice about the first of `sources`, by id, whose date is ambiguous or not recognized.
pub fn find_source_date_notice(sources: &[SourceMatch]) -> Option<Notice> {
    let problems = sources.iter().filter_map(|SourceMatch { identity, .. }| {
        Some((&identity.id, describe_date_problem(find_field(&identity.metadata, DATE_FIELD)?)?))
    });
    problems.min().map(|(id, problem)| Notice::SourceDate { id: id.clone(), problem })
}
