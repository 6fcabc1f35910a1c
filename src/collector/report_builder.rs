//! From the matches in all sources to one document's report.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::attribution::{Collector, PrimaryMatch};
use super::exclusions::mask::{ExclusionMask, get_region_reason};
use super::exclusions::rules::{ExclusionRules, find_source_date_notice};
use super::matches::{Matches, SourceMatch, find_pages, get_last_byte, get_lines};
use super::mosaic::{create_explanation_test, retain_mosaics};
use super::notice::Notice;
use super::passage_match::PassageMatch;
use super::query_document::QueryDocument;
use super::results::{AlsoIn, Excluded, Exclusion, Passage, Report, Source, Stretch};
use super::review::counted_matches::CountedMatches;
use super::review::dismissal::apply_decisions;
use super::review::selection::SelectedDecisions;
use super::semantic_merge::merge_sources;
use crate::alignment::Support;
use crate::analysis::ranges::{narrow, union, wide};
use crate::analysis::{Offsets, WORD_SIZE};
use crate::metadata::date::Date;
use crate::retrieval::query::AnalyzedQuery;

pub fn build_report(
    query: &QueryDocument,
    Matches { sources, context, shared_excluded, .. }: &Matches,
    rules: &ExclusionRules,
    collector: &dyn Collector,
) -> Report {
    let AnalyzedQuery { words, min_words, sentences, .. } = &query.analyzed;
    let sources = if context.model_hash.is_some() {
        &merge_sources(sources, &query.analyzed)
    } else {
        sources
    };
    let mut matches = Vec::new();
    for (source_index, source) in sources.iter().enumerate() {
        let excluded = rules.check_source(&source.identity, query.document, &context.set_aside);
        let date_key = source.identity.parse_date().map_or(i64::MAX, Date::get_sort_key);
        matches.extend(source.alignments.iter().map(|located| {
            let blocks = located.alignment.blocks.iter();
            PassageMatch {
                source_index,
                date_key,
                id: &source.identity.id,
                excluded,
                located,
                words: query.analyzed.find_words(wide(&located.alignment.query_span)),
                matched_size: blocks.map(|it| words.size(wide(&it.query_words))).sum(),
            }
        }));
    }
    let explained =
        retain_mosaics(&mut matches, sentences, context.document_count, rules.parameters);
    let mut builder =
        ReportBuilder { query, mask: Cow::Borrowed(&query.mask), max_also_in: rules.max_also_in };
    if let Some(max_source_count) = rules.max_source_count {
        builder.mask.to_mut().mark_common(words, &matches, max_source_count);
    }
    for passage in &mut matches {
        passage.excluded = passage.excluded.or_else(|| builder.find_exclusion(passage));
    }
    let selected = SelectedDecisions::new(rules.decision_files, query.document, sources);
    let counted_matches = builder.review_matches(&mut matches, explained, sources, &selected);
    let mut primaries = collector.attribute(&matches, words, *min_words);
    primaries.sort_by_key(|primary| primary.passage.id);
    let mut listed: Vec<_> = primaries
        .chunk_by(|a, b| a.passage.source_index == b.passage.source_index)
        .map(|group| builder.build_source(&sources[group[0].passage.source_index], group))
        .collect();
    listed.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    // What a reviewer dismissed stays visible.
    let is_below_minimum = |source: &mut Source| {
        source.similarity < rules.min_source_similarity && !source.has_dismissed_passage()
    };
    let unlisted_source_count = listed.extract_if(.., is_below_minimum).count();

    let mut set_aside: Vec<_> = context.set_aside.iter().map(|own| own.id.clone()).collect();
    set_aside.sort();
    let mut notices =
        rules.find_notices(&context.exclusion_usage, query.document, &context.set_aside);
    notices.extend(context.identical_ids.iter().min().map(|id| Notice::SameId { id: id.clone() }));
    notices.extend(find_source_date_notice(sources));
    notices.extend(selected.notices);
    let all_blocks =
        matches.iter().flat_map(PassageMatch::iter_blocks).chain(shared_excluded.iter().cloned());
    Report {
        similarity: Some(builder.compute_similarity(matches.iter())),
        lexical_similarity: context
            .model_hash
            .map(|_| builder.compute_similarity(matches.iter().filter(|it| !it.is_semantic()))),
        similarity_without_exclusions: Some(
            builder.compute_fraction(all_blocks, |range| words.size(range)),
        ),
        sources: listed,
        unlisted_source_count: unlisted_source_count as u32,
        excluded: builder.list_excluded(),
        set_aside,
        decisions: selected.decisions,
        counted_matches,
        notices,
        access: query.document.access.intersect(context.access),
        ..query.build_empty_report()
    }
}

struct ReportBuilder<'a> {
    query: &'a QueryDocument<'a>,
    mask: Cow<'a, ExclusionMask>,
    max_also_in: usize,
}

impl ReportBuilder<'_> {
    /// Why none of `passage` counts, if its source does.
    fn find_exclusion(&self, passage: &PassageMatch) -> Option<Exclusion> {
        let AnalyzedQuery { words, min_words, .. } = &self.query.analyzed;
        let get_size = |mask: &ExclusionMask| {
            passage.iter_blocks().map(|it| mask.get_counted_size(words, it)).sum::<u32>()
        };
        match passage.located.alignment.support {
            Support::MaskedTarget(kind) => Some(get_region_reason(kind)),
            Support::MaskedQuery => {
                self.mask.find_reason(passage).or(Some(Exclusion::LowComplexity))
            }
            Support::Counted | Support::Sentence => {
                let reason = self.mask.find_reason(passage)?;
                // Common text is known only after alignment, so it may have lent the rest its score.
                let min_size = get_size(&self.query.mask).clamp(1, min_words * WORD_SIZE);
                (get_size(&self.mask) < min_size).then_some(reason)
            }
        }
    }

    fn count_excluded_words(&self, passage: &PassageMatch) -> u32 {
        let words = &self.query.analyzed.words;
        let is_excluded =
            |&word: &usize| self.mask.get_reason(word).is_some_and(|it| it != Exclusion::Reviewer);
        let excluded = passage.iter_blocks().flatten().filter(is_excluded);
        excluded.map(|word| words.size(word..word + 1)).sum::<u32>().div_ceil(WORD_SIZE)
    }

    /// Applies the `selected` decisions to `matches`, and returns what counted before. A mosaic's
    /// `explained` sentences join `matches` where their passages are dismissed.
    fn review_matches<'m>(
        &mut self,
        matches: &mut Vec<PassageMatch<'m>>,
        mut explained: Vec<PassageMatch<'m>>,
        sources: &[SourceMatch],
        selected: &SelectedDecisions,
    ) -> CountedMatches {
        if !explained.is_empty() {
            // Without a decision they must add nothing, so their passages must count.
            let is_explained = create_explanation_test(matches);
            explained.retain(|it| is_explained(it) && self.find_exclusion(it).is_none());
        }
        let counted =
            CountedMatches::new(self.query, sources, matches.iter().chain(&explained), &self.mask);
        if !selected.decisions.is_empty() {
            let all_matches = matches.iter_mut().chain(&mut explained);
            apply_decisions(selected, self.query, all_matches, self.mask.to_mut());
            let is_explained = create_explanation_test(matches);
            explained.retain(|it| it.excluded.is_none() && !is_explained(it));
            matches.extend(explained);
            matches.sort_by_key(|passage| passage.source_index);
        }
        counted
    }

    fn list_excluded(&self) -> Vec<Excluded> {
        let mut excluded = Vec::new();
        for (words, reason) in self.mask.iter_ranges() {
            for bytes in self.query.analyzed.order.iter_original(self.query.get_span(words)) {
                let (offset, length) = self.query.offsets.characters(bytes);
                excluded.push(Excluded { offset, length, reason });
            }
        }
        excluded.sort_by_key(|range| range.offset);
        excluded
    }

    /// The fraction of the query that any counted one of `matches` matches.
    fn compute_similarity<'m>(&self, matches: impl Iterator<Item = &'m PassageMatch<'m>>) -> f64 {
        let counted = matches.filter(|passage| passage.excluded.is_none());
        let blocks = counted.flat_map(PassageMatch::iter_blocks);
        self.compute_fraction(blocks, |range| {
            self.mask.get_counted_size(&self.query.analyzed.words, range)
        })
    }

    fn compute_fraction(
        &self,
        blocks: impl Iterator<Item = Range<usize>>,
        get_size: impl Fn(Range<usize>) -> u32,
    ) -> f64 {
        let total: u32 = union(blocks.collect()).into_iter().map(get_size).sum();
        f64::from(total) / f64::from(self.query.analyzed.get_size())
    }

    fn build_source(&self, source: &SourceMatch, primaries: &[PrimaryMatch]) -> Source {
        let mut listed = Source {
            id: source.identity.id.clone(),
            similarity: self.compute_similarity(primaries.iter().map(|it| it.passage)),
            length: source.length,
            metadata: source.identity.metadata.clone(),
            passages: primaries.iter().map(|primary| self.build_passage(primary)).collect(),
            ..Source::default()
        };
        listed.passages.sort_by_key(|passage| (passage.offset, passage.source_offset));
        source.overlap.clone().write_to(&mut listed);
        listed
    }

    fn build_passage(&self, primary: &PrimaryMatch) -> Passage {
        let (query, passage, located) = (self.query, primary.passage, primary.passage.located);
        let (alignment, order) = (&located.alignment, &query.analyzed.order);
        let span = &narrow(order.find_hull(wide(&alignment.query_span)));
        let (offset, length) = query.offsets.characters(wide(span));
        let excerpt = Offsets::new(&located.source_text);
        let to_excerpt = |byte: u32| byte.saturating_sub(alignment.target_span.start) as usize;
        let stretches = alignment.blocks.iter().map(|block| {
            let bytes = order.find_longest_part(query.get_span(wide(&block.query_words)));
            let (offset, length) = query.offsets.characters(bytes);
            let (start, source_length) = excerpt
                .characters(to_excerpt(block.target_span.start)..to_excerpt(block.target_span.end));
            let source_offset = located.source_offset.saturating_add(start);
            Stretch { offset, length, source_offset, source_length }
        });
        let mut stretches: Vec<_> = stretches.collect();
        stretches.sort_by_key(|stretch| stretch.offset);
        let sentences =
            if passage.is_semantic() { std::mem::take(&mut stretches) } else { Vec::new() };
        let (also_in, also_in_count) = self.list_alternatives(primary);
        Passage {
            offset,
            length,
            source_offset: located.source_offset,
            source_length: located.source_length,
            kind: alignment.kind,
            words: query.analyzed.words.size(passage.words.clone()).div_ceil(WORD_SIZE),
            matched_words: passage.matched_size.div_ceil(WORD_SIZE),
            excluded_words: self.count_excluded_words(passage),
            lines: get_lines(
                query.offsets.before(span.start as usize),
                query.offsets.before(get_last_byte(span)),
            ),
            source_lines: located.source_lines,
            pages: find_pages(&query.document.pages, span),
            source_pages: located.source_pages,
            excluded: passage.excluded,
            stretches,
            sentences,
            also_in,
            also_in_count,
            group: located.group.map(|group| group.index),
            source_text: located.source_text.clone(),
        }
    }

    /// The best other sources of a passage, and the number of all of them.
    fn list_alternatives(&self, primary: &PrimaryMatch) -> (Vec<AlsoIn>, u32) {
        let PrimaryMatch { passage, alternatives } = primary;
        let get_quality = |other: &PassageMatch| {
            other.get_quality_within(&self.query.analyzed.words, passage.words.clone())
        };
        let mut ranked: Vec<_> =
            alternatives.iter().map(|other| (other, get_quality(other))).collect();
        ranked.sort_by_key(|&(other, quality)| {
            (other.excluded.is_some(), Reverse(quality), other.date_key, other.id)
        });
        let mut seen = HashSet::from([passage.source_index]);
        ranked.retain(|(other, _)| seen.insert(other.source_index));
        let also_in = ranked.iter().take(self.max_also_in).map(|&(other, quality)| {
            let span =
                self.query.analyzed.order.find_hull(wide(&other.located.alignment.query_span));
            let (offset, length) = self.query.offsets.characters(span);
            AlsoIn {
                id: other.id.to_owned(),
                offset,
                length,
                source_offset: other.located.source_offset,
                source_length: other.located.source_length,
                equal: quality >= passage.get_quality(),
                excluded: other.excluded,
            }
        });
        (also_in.collect(), ranked.len() as u32)
    }
}
