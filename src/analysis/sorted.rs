//! A text's n-grams, sorted "virtually": the array holds positions, and the text holds the bytes.

use std::borrow::Cow;
use std::sync::OnceLock;

use prefetch_index::prefetch_index;

use super::{GRAM_BYTES, Gram, Grams, Words, key};
use crate::analysis::{PREFETCH_DISTANCE, radix};

/// A text this short stays in a core's cache.
const CACHED_BYTES: usize = 512 << 10;

/// A longer run of equal keys is checked for a collision once, not in each merge.
const MAX_SHORT_RUN: usize = 16;

/// The n-grams of a text in memory, ordered by key and then by position.
pub struct GramArray<'a> {
    text: &'a [u8],
    grams: Grams,
    pairs: Vec<u64>,
    /// The ascending keys of the long runs that have more than one n-gram.
    colliding_keys: OnceLock<Vec<u32>>,
}

impl<'a> GramArray<'a> {
    /// Sorts the n-grams of `text`.
    pub fn new(text: &'a str, grams: Grams) -> Self {
        if grams == Grams::Bytes {
            return Self::of_bytes(text.as_bytes());
        }
        let mut pairs = Vec::with_capacity(text.len() / 8);
        grams.for_each(text, |position, gram| pairs.push(radix::pack(key(gram), position)));
        radix::sort(&mut pairs, 32);
        Self::from_sorted(text, grams, pairs)
    }

    /// The same as [`new`](Self::new) with [`Grams::Words`], for a text that is folded already.
    pub(crate) fn of_words(text: &'a str, words: &Words) -> Self {
        let mut pairs = Vec::with_capacity(words.len());
        words.for_each_anchor(|word, gram| {
            pairs.push(radix::pack(key(gram), words.span(word).start as u32))
        });
        radix::sort(&mut pairs, 32);
        Self::from_sorted(text, Grams::Words, pairs)
    }

    /// Sorts the n-gram at every byte of `text`, which need not be UTF-8.
    pub(crate) fn of_bytes(text: &'a [u8]) -> Self {
        let pair =
            |(position, &bytes)| radix::pack(key(Gram::from_le_bytes(bytes)), position as u32);
        let mut pairs = text.array_windows().enumerate().map(pair).collect();
        radix::sort(&mut pairs, 32);
        Self { text, grams: Grams::Bytes, pairs, colliding_keys: OnceLock::new() }
    }

    pub(crate) fn from_sorted(text: &'a str, grams: Grams, pairs: Vec<u64>) -> Self {
        Self { text: text.as_bytes(), grams, pairs, colliding_keys: OnceLock::new() }
    }

    pub(crate) fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// Each n-gram's key and position, packed by [`radix::pack`].
    pub(crate) fn pairs(&self) -> &[u64] {
        &self.pairs
    }

    /// The n-gram at one of the array's positions.
    pub(crate) fn gram_at(&self, position: u32) -> Gram {
        self.grams.at(&self.text[position as usize..], true).unwrap_or_default()
    }

    /// Each distinct n-gram of one run of equal keys, with its pairs. Nearly always there is one.
    pub(crate) fn split_run<'r>(
        &self,
        run: &'r [u64],
    ) -> impl Iterator<Item = (Gram, Cow<'r, [u64]>)> {
        let gram = |pair: &u64| self.gram_at(radix::value(*pair));
        let first = gram(&run[0]);
        let mut colliding = Vec::new();
        let has_collision = match run.len() {
            1 => false,
            ..=MAX_SHORT_RUN => self.has_other_gram(&run[1..], first),
            _ => self.get_colliding_keys().binary_search(&radix::key(run[0])).is_ok(),
        };
        if has_collision {
            let mut run = run.to_vec();
            run.sort_by_cached_key(gram);
            colliding.extend(
                run.chunk_by(|a, b| gram(a) == gram(b))
                    .map(|same| (gram(&same[0]), same.to_vec().into())),
            );
        }
        colliding.is_empty().then_some((first, run.into())).into_iter().chain(colliding)
    }

    fn has_other_gram(&self, pairs: &[u64], gram: Gram) -> bool {
        pairs.iter().any(|&pair| self.gram_at(radix::value(pair)) != gram)
    }

    fn get_colliding_keys(&self) -> &[u32] {
        self.colliding_keys.get_or_init(|| {
            let long_runs = radix::runs(&self.pairs).filter(|run| run.len() > MAX_SHORT_RUN);
            let colliding = long_runs
                .filter(|run| self.has_other_gram(&run[1..], self.gram_at(radix::value(run[0]))));
            colliding.map(|run| radix::key(run[0])).collect()
        })
    }

    pub(crate) fn get_grams(&self) -> Grams {
        self.grams
    }

    /// How many distinct n-grams there are.
    pub(crate) fn distinct(&self) -> u32 {
        let mut repeats = radix::runs(&self.pairs).filter(|run| run.len() > 1);
        let (mut distinct, mut batch) = (self.pairs.len(), Vec::new());
        // Only repeated keys need their n-grams. A batch of them is prefetched, and then read.
        loop {
            batch.splice(.., repeats.by_ref().take(PREFETCH_DISTANCE));
            if batch.is_empty() {
                return distinct as u32;
            }
            for &pair in batch.iter().flat_map(|run| run.iter().take(PREFETCH_DISTANCE)) {
                prefetch_index(self.text, radix::value(pair) as usize);
                prefetch_index(self.text, radix::value(pair) as usize + GRAM_BYTES);
            }
            distinct -=
                batch.iter().map(|run| run.len() - self.split_run(run).count()).sum::<usize>();
        }
    }

    /// Starts loading the n-gram that comes a little after `index`, in a text too long for the cache.
    #[inline]
    pub(crate) fn prefetch_after(&self, index: usize) {
        if self.text.len() > CACHED_BYTES
            && let Some(&later) = self.pairs.get(index + PREFETCH_DISTANCE)
        {
            prefetch_index(self.text, radix::value(later) as usize);
            prefetch_index(self.text, radix::value(later) as usize + GRAM_BYTES);
        }
    }
}
