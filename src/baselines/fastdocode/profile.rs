//! Algorithm 3.2: a document's n-grams, the sample of them, and its bigrams.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::stop_words::is_stop_word;
use crate::analysis::Words;
use crate::baselines::table::hashes;
use crate::search::method::fastdocode::{FastDocodeOptions, SortStrategy};

/// What the approximate comparison looks at.
pub struct Profile {
    /// t: the n-grams of the words that are not stop words, in order.
    pub grams: Vec<u64>,
    /// κ: the last m of each sorted segment, each once.
    pub sample: Vec<u64>,
}

/// What the search for offsets looks at.
pub struct Bigrams {
    /// The bigram that starts at each word, stop words included. None is 0.
    pub hashes: Vec<u32>,
    /// (bigram, first word) for those without a stop word, in order.
    pub seeds: Vec<(u64, u32)>,
}

fn combine(words: &[u64]) -> u64 {
    words.iter().fold(0, |gram: u64, &word| {
        (gram.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

pub fn preprocess(words: &Words, options: &FastDocodeOptions) -> (Profile, Bigrams) {
    let all: Vec<_> = hashes(words, 1).collect();
    let content: Vec<_> = (0..words.len()).filter(|&word| !is_stop_word(all[word])).collect();
    let terms: Vec<_> = content.iter().map(|&word| all[word]).collect();
    let n = options.n as usize;
    let grams: Vec<_> = terms.windows(n).map(combine).collect();

    // The first eight letters nearly always decide, and compare as one number.
    let prefixes: Vec<_> = content.iter().map(|&word| words.prefix(word).swap_bytes()).collect();
    let spelling = |gram: usize| content[gram..gram + n].iter().map(|&word| words.word(word));
    let alphabetical = |a: usize, b: usize| {
        prefixes[a].cmp(&prefixes[b]).then_with(|| spelling(a).cmp(spelling(b)))
    };
    let mut sample = match options.sort {
        SortStrategy::Exhaustive => grams.clone(),
        SortStrategy::Alphabetical => last_of_segments(&grams, options, alphabetical),
        SortStrategy::TermFrequency => {
            let frequencies = frequencies(&terms, n);
            last_of_segments(&grams, options, |a, b| {
                Reverse(frequencies[a])
                    .cmp(&Reverse(frequencies[b]))
                    .then_with(|| alphabetical(a, b))
            })
        }
    };
    sample.sort_unstable();
    sample.dedup();

    let neighbours = content.array_windows().filter(|[a, b]| a + 1 == *b);
    let bigrams = Bigrams {
        hashes: all.windows(2).map(|pair| (combine(pair) >> 32) as u32 | 1).collect(),
        seeds: neighbours.map(|&[a, b]| (combine(&all[a..=b]), a as u32)).collect(),
    };
    (Profile { grams, sample }, bigrams)
}

/// For each n-gram, the sum of its words' counts in the document.
fn frequencies(terms: &[u64], n: usize) -> Vec<u64> {
    let mut counts = HashMap::new();
    terms.iter().for_each(|term| *counts.entry(term).or_insert(0) += 1);
    let counts: Vec<u64> = terms.iter().map(|term| counts[term]).collect();
    counts.windows(n).map(|gram| gram.iter().sum()).collect()
}

fn last_of_segments(
    grams: &[u64],
    options: &FastDocodeOptions,
    order: impl Fn(usize, usize) -> std::cmp::Ordering,
) -> Vec<u64> {
    let mut places: Vec<_> = (0..grams.len()).collect();
    let mut sample = Vec::new();
    for segment in places.chunks_mut(options.k as usize) {
        let dropped = segment.len().saturating_sub(options.m as usize);
        segment.select_nth_unstable_by(dropped, |&a, &b| order(a, b));
        sample.extend(segment[dropped..].iter().map(|&place| grams[place]));
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(text: &str, sort: SortStrategy) -> Profile {
        let options = FastDocodeOptions { sort, n: 2, k: 3, m: 1, ..FastDocodeOptions::default() };
        preprocess(&Words::new(text), &options).0
    }

    #[test]
    fn keeps_the_last_of_each_sorted_segment() {
        let text = "The pear, and a plum of figs: pear is APPLE pear";
        let sample = |bigrams: &[&str]| {
            let grams = bigrams.iter().map(|text| profile(text, SortStrategy::Exhaustive).grams[0]);
            std::collections::BTreeSet::from_iter(grams).into_iter().collect::<Vec<_>>()
        };
        assert_eq!(profile(text, SortStrategy::Exhaustive).sample.len(), 5);
        assert_eq!(
            profile(text, SortStrategy::Alphabetical).sample,
            sample(&["plum figs", "pear apple"])
        );
        assert_eq!(
            profile("yew yew ash elm", SortStrategy::TermFrequency).sample,
            sample(&["ash elm"])
        );
    }
}
