//! Exact matches: consecutive terms that occur in both texts.
//!
//! Adjacent words are not independent, so only the rarest word of a match has its full score. A
//! word that always follows the same word, as in a name, adds almost nothing.

use super::pair::Pair;
use super::ranges::Range;
use super::seeds::{Seed, Seeds};
use super::terms::{Term, mix_hash};
use crate::analysis::filter_indexes;

/// A bigram is looked up if its rarer term has at most this many target occurrences.
const MAX_OCCURRENCES: usize = 16;
/// Maximum number of equally long matches kept per query word.
const MAX_TIES: usize = 3;
/// Maximum number of target occurrences sampled to detect a collocation.
const MAX_SAMPLE_SIZE: usize = 8;

/// `len` equal terms that start at the positions `query` and `target`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExactMatch {
    pub query: usize,
    pub target: usize,
    pub len: usize,
    /// The self-information of its rarest word.
    pub max_information: f32,
    /// The score of its other words.
    pub extension_score: f32,
    /// Whether it is all or part of a verbatim match of `min_words`, which must be reported.
    pub is_guaranteed: bool,
}

impl ExactMatch {
    /// Creates a match with zero scores.
    pub fn new(query: usize, target: usize, len: usize) -> Self {
        Self { query, target, len, ..Self::default() }
    }

    pub fn with_scores(self, pair: &Pair) -> Self {
        let (mut max_information, mut extension_score) = (pair.get_information(self.query), 0.0);
        for word in self.get_query_range().skip(1) {
            let information = pair.get_information(word);
            let score = pair.params.extension_score
                + pair.params.extension_weight * information.min(max_information);
            let factor = get_collocation_factor(pair, word, self.target + word - self.query);
            extension_score += pair.query.get_word_length(word) * score * factor;
            max_information = max_information.max(information);
        }
        let unspaced = 1.0 - pair.query.get_word_length(self.query);
        let penalty = pair.params.phrase_penalty + pair.params.unspaced_phrase_penalty * unspaced;
        Self { max_information, extension_score: (extension_score - penalty).max(0.0), ..self }
    }

    pub fn get_query_range(&self) -> Range {
        self.query..self.query + self.len
    }

    pub fn get_target_range(&self) -> Range {
        self.target..self.target + self.len
    }

    /// The distance between the diagonals of `self` and `other`.
    pub fn get_shift(&self, other: &ExactMatch) -> usize {
        (self.target + other.query).abs_diff(other.target + self.query)
    }
}

/// A factor in 0..=1 that discounts the word at `query` if it usually follows its predecessor at
/// target positions other than `target`. A name or a technical term then scores as one word.
#[inline]
fn get_collocation_factor(pair: &Pair, query: usize, target: usize) -> f32 {
    let positions = pair.get_positions(query - 1);
    if positions.len() < 3 || pair.get_positions(query).len() < 3 {
        return 1.0;
    }
    let positions = &positions[..positions.len().min(MAX_SAMPLE_SIZE)];
    let term = Some(&pair.query.terms[query]);
    let successors = positions.iter().map(|&position| position as usize + 1);
    let repeat_count =
        successors.filter(|&next| (next != target) & (pair.target.terms.get(next) == term)).count();
    1.0 - pair.params.collocation_discount * repeat_count as f32 / positions.len() as f32
}

/// Returns the scored matches of at least two terms in `windows`, and `guaranteed`, in query order.
pub fn find_matches(
    pair: &Pair,
    windows: &[Range],
    seeds: &Seeds,
    guaranteed: &[ExactMatch],
) -> Vec<ExactMatch> {
    let bigrams = BigramFilter::new(pair.target.terms);
    let mut finder = MatchFinder { pair, bigrams, matches: Vec::new() };
    let mut guaranteed = guaranteed.iter().peekable();
    let mut previous_end = 0;
    for window in windows {
        while let Some(exact) = guaranteed.next_if(|exact| exact.query < window.end) {
            finder.scan_range(window.start.max(previous_end)..exact.query, seeds);
            let skipped = previous_end.saturating_sub(exact.query);
            let (query, target) = (exact.query + skipped, exact.target + skipped);
            let trimmed = ExactMatch { query, target, len: exact.len - skipped, ..*exact };
            finder.matches.push(trimmed.with_scores(pair));
            previous_end = exact.get_query_range().end;
        }
        finder.scan_range(window.start.max(previous_end)..window.end, seeds);
    }
    finder.matches
}

struct MatchFinder<'a> {
    pair: &'a Pair<'a>,
    bigrams: BigramFilter,
    matches: Vec<ExactMatch>,
}

impl MatchFinder<'_> {
    /// Adds the longest match at each word, and resumes at its last word.
    fn scan_range(&mut self, range: Range, seeds: &Seeds) {
        if range.is_empty() {
            return;
        }
        let terms = &self.pair.query.terms[..range.end];
        let mut seeds = seeds.get_seeds_in(&range);
        // A frequent bigram is matched only at a seed.
        let mut is_seed = vec![false; range.len()];
        seeds.iter().for_each(|seed| is_seed[seed.word - range.start] = true);
        let is_candidate = |word: usize| {
            let count = self.pair.count_positions(word).min(self.pair.count_positions(word + 1));
            self.bigrams.may_contain(terms[word], terms[word + 1])
                & ((count <= MAX_OCCURRENCES) | is_seed[word - range.start])
        };
        let (mut next, mut lower_bound) = (range.start, range.start);
        for mut query in filter_indexes(range.start..range.end - 1, is_candidate) {
            if query < next {
                continue;
            }
            while seeds.first().is_some_and(|seed| seed.word < query) {
                seeds = &seeds[1..];
            }
            let seed = seeds.first().filter(|seed| seed.word == query);
            let first = self.matches.len();
            self.add_longest_matches(query, &(lower_bound..range.end), seed);
            for exact in &mut self.matches[first..] {
                *exact = exact.with_scores(self.pair);
                query = query.max(exact.get_query_range().end - 2);
                lower_bound = query + 1;
            }
            self.matches[first..].sort_by_key(|exact| exact.query);
            next = query + 1;
        }
    }

    /// Adds the longest matches within `bounds` that contain the bigram at `query`.
    fn add_longest_matches(&mut self, query: usize, bounds: &Range, seed: Option<&Seed>) {
        let (pair, matches) = (self.pair, &mut self.matches);
        let (query_terms, target_terms) = (pair.query.terms, pair.target.terms);
        let first = matches.len();
        let mut try_position = |target: usize| {
            if target_terms.get(target..target + 2) != Some(&query_terms[query..query + 2]) {
                return;
            }
            let window = pair.excerpt.find_window(target);
            let is_same = |&(i, j): &(usize, usize)| query_terms[i] == target_terms[j];
            let forward = (query..bounds.end).zip(target..window.end).take_while(is_same).count();
            let preceding = (bounds.start..query).rev().zip((window.start..target).rev());
            let backward = preceding.take_while(is_same).count();
            let len = backward + forward;
            let best = matches.get(first).map_or(2, |exact| exact.len);
            if len > best {
                matches.truncate(first);
            }
            if forward >= 2 && len >= best && matches.len() < first + MAX_TIES {
                matches.push(ExactMatch::new(query - backward, target - backward, len));
            }
        };
        let offset =
            usize::from(pair.get_positions(query + 1).len() < pair.get_positions(query).len());
        let positions = pair.get_positions(query + offset);
        if positions.len() <= MAX_OCCURRENCES {
            let starts = positions.iter().filter_map(|&word| (word as usize).checked_sub(offset));
            starts.for_each(try_position);
        } else if let Some(seed) = seed {
            let offsets = seed.get_target_offsets().iter();
            let starts = offsets.filter_map(|&byte| pair.excerpt.find_word(0, byte as usize));
            starts.for_each(&mut try_position);
        }
    }
}

/// A Bloom filter of the target's term bigrams, with one hash function.
struct BigramFilter(Vec<u64>);

impl BigramFilter {
    fn new(terms: &[Term]) -> Self {
        let mut bigrams = Self(vec![0; (terms.len() / 2).next_power_of_two()]);
        for &[first, second] in terms.array_windows() {
            let (slot, bit) = bigrams.locate_bit(first, second);
            bigrams.0[slot] |= bit;
        }
        bigrams
    }

    fn may_contain(&self, first: Term, second: Term) -> bool {
        let (slot, bit) = self.locate_bit(first, second);
        self.0[slot] & bit != 0
    }

    fn locate_bit(&self, first: Term, second: Term) -> (usize, u64) {
        let hash = mix_hash(first.into(), second.into());
        ((hash >> 32) as usize & (self.0.len() - 1), 1 << (hash >> 58))
    }
}
