//! Collectors, which decide under which source each passage is listed.

use std::cmp::Reverse;

use super::coverage::CoverageMap;
use super::passage_match::PassageMatch;
use crate::analysis::{WORD_SIZE, Words};

/// A match that spans at least this percentage of the query hides no shorter match.
const FULL_MATCH_PERCENT: usize = 90;

/// A listed passage, with the matches of the same words that are not listed.
pub struct PrimaryMatch<'a> {
    pub passage: &'a PassageMatch<'a>,
    pub alternatives: Vec<&'a PassageMatch<'a>>,
}

impl<'a> PrimaryMatch<'a> {
    fn new(passage: &'a PassageMatch<'a>) -> Self {
        Self { passage, alternatives: Vec::new() }
    }
}

pub trait Collector: Sync {
    /// The maximum number of points in a source's plot.
    fn get_max_plot_points(&self) -> usize;

    /// Selects the passages to list. The matches of one source are adjacent in `matches`.
    fn attribute<'a>(
        &self,
        matches: &'a [PassageMatch<'a>],
        words: &Words,
        min_words: u32,
    ) -> Vec<PrimaryMatch<'a>>;
}

/// Lists every match under its own source, as `cross` does, and a group's under the best one.
pub struct PairCollector;

impl Collector for PairCollector {
    /// A report of a cross can have a plot for each document of the collection.
    fn get_max_plot_points(&self) -> usize {
        150
    }

    fn attribute<'a>(
        &self,
        matches: &'a [PassageMatch],
        words: &Words,
        min_words: u32,
    ) -> Vec<PrimaryMatch<'a>> {
        let (grouped, paired): (Vec<_>, Vec<_>) =
            matches.iter().partition(|it| it.located.group.is_some());
        let mut primaries = select_best_matches(grouped, words, min_words);
        primaries.extend(paired.into_iter().map(PrimaryMatch::new));
        primaries
    }
}

/// Lists each part of the query under the source that matches that part best.
pub struct BestSourceCollector;

impl Collector for BestSourceCollector {
    fn get_max_plot_points(&self) -> usize {
        2000
    }

    fn attribute<'a>(
        &self,
        matches: &'a [PassageMatch],
        words: &Words,
        min_words: u32,
    ) -> Vec<PrimaryMatch<'a>> {
        select_best_matches(matches.iter().collect(), words, min_words)
    }
}

fn select_best_matches<'a>(
    mut ranked: Vec<&'a PassageMatch>,
    words: &Words,
    min_words: u32,
) -> Vec<PrimaryMatch<'a>> {
    if ranked.iter().all(|passage| passage.source_index == ranked[0].source_index) {
        return ranked.into_iter().map(PrimaryMatch::new).collect();
    }
    ranked.sort_by_key(|it| {
        (it.excluded.is_some(), Reverse(it.get_quality()), it.date_key, it.id, it.words.start)
    });
    let is_full = |it: &PassageMatch| it.words.len() * 100 >= words.len() * FULL_MATCH_PERCENT;

    // Partial matches compete with each other. Those that win can also displace a full match.
    let create_map = || CoverageMap::new(words, min_words * WORD_SIZE);
    let (mut full_map, mut partial_map) = (create_map(), create_map());
    let mut is_primary = vec![false; ranked.len()];
    for (index, passage) in ranked.iter().enumerate() {
        let map = if is_full(passage) { &mut full_map } else { &mut partial_map };
        is_primary[index] = map.insert(index as u32, passage);
    }
    let has_full_match = ranked.iter().any(|passage| is_full(passage));
    for (index, passage) in ranked.iter().enumerate().filter(|(_, it)| !is_full(it)) {
        is_primary[index] =
            is_primary[index] && partial_map.is_still_primary(index as u32, passage);
        if is_primary[index] && has_full_match {
            full_map.insert(index as u32, passage);
        }
    }
    for (index, passage) in ranked.iter().enumerate().filter(|(_, it)| is_full(it)) {
        is_primary[index] = is_primary[index] && full_map.is_still_primary(index as u32, passage);
    }

    let mut alternatives = vec![Vec::new(); ranked.len()];
    for (index, &passage) in ranked.iter().enumerate() {
        if is_primary[index] {
            continue;
        }
        let map = if is_full(passage) { &full_map } else { &partial_map };
        let owners = find_main_owners(map, passage, &is_primary);
        // Without a listed owner, its words would be counted and shown nowhere.
        is_primary[index] = owners.is_empty();
        owners.into_iter().for_each(|owner| alternatives[owner].push(passage));
    }
    let all = ranked.into_iter().zip(alternatives).zip(is_primary);
    all.filter(|&(_, is_primary)| is_primary)
        .map(|((passage, alternatives), _)| PrimaryMatch { passage, alternatives })
        .collect()
}

/// The primary matches that own a significant part of `passage`, or else the largest part.
fn find_main_owners(map: &CoverageMap, passage: &PassageMatch, is_primary: &[bool]) -> Vec<usize> {
    let mut owners: Vec<_> =
        map.iter_owners(passage.words.clone()).filter(|&(owner, _)| is_primary[owner]).collect();
    let max_size = owners.iter().map(|&(_, size)| size).max();
    owners.retain(|&(_, size)| Some(size) == max_size || map.is_significant(size, passage));
    owners.into_iter().map(|(owner, _)| owner).collect()
}
