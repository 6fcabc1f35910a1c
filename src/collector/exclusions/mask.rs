//! For each word of a query, why it does not count, whichever source it matches.

use std::ops::Range;

use super::quotes;
use super::rules::ExclusionRules;
use crate::alignment::lexical::{LexicalAligner, SearchHints};
use crate::alignment::merge::merge;
use crate::analysis::ranges::{union, wide};
use crate::analysis::structure::find_boilerplate;
use crate::analysis::{GramArray, Region, RegionKind, WORD_SIZE, Words};
use crate::collector::passage_match::PassageMatch;
use crate::collector::results::Exclusion;
use crate::error::Result;
use crate::retrieval::query::AnalyzedQuery;

/// This many changed words between two blocks of a template are part of the template.
const MAX_TEMPLATE_GAP_WORDS: u32 = 3;

#[derive(Clone, Default)]
pub struct ExclusionMask {
    /// Empty until a word is excluded.
    reasons: Vec<Option<Exclusion>>,
}

/// The reason for which a region of `kind` is excluded, where it is.
pub fn get_region_reason(kind: RegionKind) -> Exclusion {
    match kind {
        RegionKind::Bibliography => Exclusion::Bibliography,
        RegionKind::BlockQuote => Exclusion::Quote,
        _ => Exclusion::HeaderFooter,
    }
}

impl ExclusionMask {
    /// The exclusions that are known before the search. `regions` refer to `original_text`.
    pub fn new(
        rules: &ExclusionRules,
        query: &AnalyzedQuery,
        original_text: &str,
        regions: &[Region],
    ) -> Result<Self> {
        let mut mask = Self::default();
        let mark_original = |mask: &mut Self, bytes, reason| {
            for part in query.order.iter_reordered(bytes) {
                mask.mark_words(&query.words, query.find_words(part), reason);
            }
        };
        for region in regions {
            if rules.region_kinds.contains(&region.kind)
                || rules.excludes_quotes && region.kind == RegionKind::BlockQuote
            {
                mark_original(&mut mask, region.to_range(), get_region_reason(region.kind));
            }
        }
        mask.mark_templates(rules, query)?;
        if rules.excludes_quotes {
            for bytes in quotes::find(&query.text) {
                mask.mark_words(&query.words, query.find_words(bytes), Exclusion::Quote);
            }
        }
        if rules.excludes_boilerplate {
            for bytes in find_boilerplate(original_text, regions) {
                mark_original(&mut mask, bytes, Exclusion::Boilerplate);
            }
        }
        Ok(mask)
    }

    /// The size of the words in `range` that count.
    pub fn get_counted_size(&self, words: &Words, range: Range<usize>) -> u32 {
        if self.reasons.is_empty() {
            return words.size(range);
        }
        let counted = range.filter(|&word| self.reasons[word].is_none());
        counted.map(|word| words.size(word..word + 1)).sum()
    }

    pub fn get_reason(&self, word: usize) -> Option<Exclusion> {
        *self.reasons.get(word)?
    }

    /// The reason of the first excluded word that `passage` matches.
    pub fn find_reason(&self, passage: &PassageMatch) -> Option<Exclusion> {
        passage.iter_blocks().flatten().find_map(|word| self.get_reason(word))
    }

    /// The maximal ranges of words that have one reason, in order.
    pub fn iter_ranges(&self) -> impl Iterator<Item = (Range<usize>, Exclusion)> {
        let mut end = 0;
        self.reasons.chunk_by(|a, b| a == b).filter_map(move |run| {
            end += run.len();
            Some((end - run.len()..end, run[0]?))
        })
    }

    /// The maximal ranges of excluded words, in order.
    pub fn merge_ranges(&self) -> Vec<Range<usize>> {
        union(self.iter_ranges().map(|(range, _)| range).collect())
    }

    /// A word keeps its first reason.
    pub fn mark_words(&mut self, words: &Words, range: Range<usize>, reason: Exclusion) {
        self.reasons.resize(words.len(), None);
        self.reasons[range].iter_mut().for_each(|first| *first = first.or(Some(reason)));
    }

    /// Marks blocks, not whole alignments, which may span the answers between two questions.
    fn mark_templates(&mut self, rules: &ExclusionRules, query: &AnalyzedQuery) -> Result<()> {
        if rules.templates.is_empty() {
            return Ok(());
        }
        let query = AnalyzedQuery::new(&query.text, &[], rules.min_template_words);
        let (array, words) = (GramArray::of_words(&query.text, &query.words), &query.words);
        let aligner = LexicalAligner::new(&query, rules.parameters);
        for (template, template_array) in &rules.templates {
            let hits = merge(&array, template_array)?;
            for alignment in aligner.align(template, Some(&hits), SearchHints::default())? {
                let mut previous_end = None;
                for block in alignment.blocks.iter().map(|block| wide(&block.query_words)) {
                    let is_near = |&end: &usize| {
                        words.size(end..block.start) <= MAX_TEMPLATE_GAP_WORDS * WORD_SIZE
                    };
                    let start = previous_end.filter(is_near).unwrap_or(block.start);
                    self.mark_words(words, start..block.end, Exclusion::Template);
                    previous_end = Some(block.end);
                }
            }
        }
        Ok(())
    }

    /// Marks the words that more than `max_source_count` sources match. The matches of one source
    /// are adjacent in `matches`.
    pub fn mark_common(&mut self, words: &Words, matches: &[PassageMatch], max_source_count: u32) {
        let mut counts = vec![(0u32, usize::MAX); words.len()];
        let mut group_counts = vec![0; words.len()];
        for passage in matches {
            let group_size = passage.located.group.map_or(0, |group| group.document_count);
            for word in passage.iter_blocks().flatten() {
                let (count, last_source) = &mut counts[word];
                let source = passage.source_index;
                *count += u32::from(std::mem::replace(last_source, source) != source);
                group_counts[word] = group_counts[word].max(group_size.saturating_sub(1));
            }
        }
        for word in (0..counts.len())
            .filter(|&word| counts[word].0.max(group_counts[word]) > max_source_count)
        {
            self.mark_words(words, word..word + 1, Exclusion::Common);
        }
    }
}
