//! Algorithm 3.4: offsets and lengths, from shared bigrams extended both ways.

use std::borrow::Cow;
use std::ops::Range;

use super::profile::Bigrams;
use crate::analysis::{WORD_SIZE, Words};
use crate::baselines::describe::Extent;
use crate::baselines::table::Table;
use crate::search::method::fastdocode::FastDocodeOptions;

/// A bigram starts a search at no more than so many of its places, which keeps the time linear.
const MAX_POSITIONS_TRIED: usize = 8;

/// The sentinel for a source bigram that is already part of a passage.
const REMOVED: u32 = 0;

/// A source, prepared once for all the documents that it is related to.
pub struct Extender<'a> {
    options: &'a FastDocodeOptions,
    words: &'a Words,
    hashes: Vec<u32>,
    seeds: Table,
}

impl<'a> Extender<'a> {
    pub fn new(words: &'a Words, bigrams: Bigrams, options: &'a FastDocodeOptions) -> Self {
        Self { options, words, hashes: bigrams.hashes, seeds: Table::new(bigrams.seeds) }
    }

    /// The passages that a document, with its `words` and `bigrams`, shares with the source.
    pub fn extents(&self, words: &Words, bigrams: &Bigrams) -> Vec<Extent> {
        let (mut target_words, mut extents, mut done) = (Cow::from(&self.hashes), Vec::new(), 0);
        for &(seed, word) in &bigrams.seeds {
            let Some(start) = (word as usize).checked_sub(done) else { continue };
            let query_words = &bigrams.hashes[done..];
            let positions = self.seeds.get(seed).iter().take(MAX_POSITIONS_TRIED);
            let found = positions
                .map(|&(_, position)| position as usize)
                .filter(|&position| target_words[position] != REMOVED)
                .map(|position| self.extend(query_words, &target_words, (start, position)))
                .map(|(query, target)| (done + query.start..done + query.end, target))
                .min_by_key(|(query, _)| std::cmp::Reverse(query.len()));
            let Some((query, target)) = found else { continue };
            let size = words.size(query.clone()).max(self.words.size(target.clone()));
            if size > self.options.tau_min.saturating_mul(WORD_SIZE) {
                target_words.to_mut()[target.start..target.end - 1].fill(REMOVED);
                done = query.end;
                extents
                    .push(Extent { query: bytes(words, query), target: bytes(self.words, target) });
            }
        }
        extents
    }

    /// The words on both sides of the passage around one pair of equal bigrams.
    fn extend(
        &self,
        query_words: &[u32],
        target_words: &[u32],
        seed: (usize, usize),
    ) -> (Range<usize>, Range<usize>) {
        let steps = |from, forwards| {
            let step = move |&edge: &_| self.step(query_words, target_words, edge, forwards);
            std::iter::successors(Some(from), step).skip(1)
        };
        // Going back from the first step's edge drops a seed that lies near a passage by chance.
        let inner = steps(seed, true).next();
        let last = inner.map_or(seed, |inner| steps(inner, true).last().unwrap_or(inner));
        let first = steps(inner.unwrap_or(seed), false).last().unwrap_or(seed);
        // What is left of a textual copy may be too little for a step.
        let is_equal = |(a, b): &(&u32, &u32)| a == b;
        let before = query_words[..first.0].iter().rev().zip(target_words[..first.1].iter().rev());
        let after = query_words[last.0 + 1..].iter().zip(&target_words[last.1 + 1..]);
        let (before, after) =
            (before.take_while(is_equal).count(), after.take_while(is_equal).count());
        (
            first.0 - before..last.0 + after + 2,
            last.1.min(first.1 - before)..first.1.max(last.1 + after) + 2,
        )
    }

    /// XMATCH: the edge after one more step, if enough of the step's words lie in shared bigrams.
    fn step(
        &self,
        query_words: &[u32],
        target_words: &[u32],
        edge: (usize, usize),
        forwards: bool,
    ) -> Option<(usize, usize)> {
        let step = self.options.st as usize;
        let moved =
            |from: usize, by: isize| from.checked_add_signed(if forwards { by } else { -by });
        let needed = self.options.pe * step as f64;
        let (behind, ahead) = if forwards { (0, step) } else { (step, 0) };
        let near = |all: &[u32], at: usize, margin: usize| {
            at.saturating_sub(behind + margin)..all.len().min(at + ahead + margin + 1)
        };
        let (query, target) = (near(query_words, edge.0, 0), near(target_words, edge.1, step / 2));
        if ((2 * most_shared(&query_words[query], &target_words[target])) as f64) < needed {
            return None;
        }
        let (mut similar, mut last, mut shifts) = (0, 0, Vec::new());
        // The edge stops where the similar words most exceed Pe, short of any stray match.
        let (mut reach, mut most_excess) = (0, f64::MIN);
        for distance in 1..=step as isize {
            let Some(bigram) = moved(edge.0, distance).and_then(|at| query_words.get(at)) else {
                break;
            };
            let expected = moved(edge.1, distance).unwrap_or(0).min(target_words.len());
            let start = expected.saturating_sub(step / 2);
            let window = &target_words[start..target_words.len().min(expected + step / 2 + 1)];
            if window.contains(bigram) {
                let positions = window.iter().zip(start..).filter(|&(other, _)| other == bigram);
                let all = positions.map(|(_, position)| position as isize - expected as isize);
                shifts.extend(all.min_by_key(|shift| shift.abs()));
                similar += (distance - last).min(2);
                last = distance;
                let excess = similar as f64 - self.options.pe * distance as f64;
                if excess > most_excess {
                    (reach, most_excess) = (distance, excess);
                }
            }
        }
        if (similar as f64) < needed {
            return None;
        }
        // The median keeps a chance match from pulling the source's edge off the diagonal.
        let middle = shifts.len() / 2;
        let shift = *shifts.select_nth_unstable(middle).1;
        let target = moved(edge.1, reach).unwrap_or(0).saturating_add_signed(shift);
        Some((moved(edge.0, reach)?, target.min(target_words.len() - 1)))
    }
}

/// A quick upper bound on how many of `ours` are in `theirs`. It rules out nearly all chance seeds.
fn most_shared(query_words: &[u32], target_words: &[u32]) -> usize {
    let mut is_there = [false; 1 << 12];
    target_words.iter().for_each(|&bigram| is_there[bigram as usize >> 20] = true);
    query_words.iter().filter(|&&bigram| is_there[bigram as usize >> 20]).count()
}

fn bytes(words: &Words, range: Range<usize>) -> Range<usize> {
    words.span(range.start).start..words.span(range.end - 1).end
}
