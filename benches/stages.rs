//! The hot stages, one at a time, on generated text: `cargo bench`.

#[path = "../tools/corpus/prose.rs"]
mod prose;

use std::sync::LazyLock;

use divan::counter::BytesCount;
use divan::{Bencher, black_box};
use plagindex::stages::{AnalyzedQuery, GramArray, LexicalAligner, SearchHints, Words, merge};
use plagindex::{BuildOptions, Grams, Index, QueryOptions};
use prose::{Language, Script};

const BOOK_WORDS: usize = 50_000;
const ESSAY_WORDS: usize = 9_000;
const SOURCES: u64 = 200;

static LATIN: LazyLock<Language> = LazyLock::new(|| Language::new(Script::Latin));

fn main() {
    divan::main();
}

fn book(language: &Language, seed: u64) -> String {
    language.write(Language::ranks(seed).take(BOOK_WORDS))
}

/// A tenth of it is an edited copy from the book with seed 0.
fn essay() -> String {
    let copied = Language::edited(Language::ranks(0), 0.2, 1).take(ESSAY_WORDS / 10);
    LATIN.write(copied.chain(Language::ranks(SOURCES)).take(ESSAY_WORDS))
}

fn sources() -> Vec<(String, String)> {
    (0..SOURCES).map(|seed| (seed.to_string(), book(&LATIN, seed))).collect()
}

#[divan::bench(args = ["latin", "cyrillic", "han"])]
fn fold(bencher: Bencher, script: &str) {
    let text = book(&Language::new(clap::ValueEnum::from_str(script, false).unwrap()), 0);
    bencher.counter(BytesCount::of_str(&text)).bench(|| Words::new(black_box(&text)));
}

#[divan::bench(args = [Grams::Words, Grams::Bytes])]
fn fold_and_sort(bencher: Bencher, grams: Grams) {
    let text = book(&LATIN, 0);
    bencher.counter(BytesCount::of_str(&text)).bench(|| GramArray::new(black_box(&text), grams));
}

#[divan::bench(args = [Grams::Words, Grams::Bytes])]
fn encoplot_merge(bencher: Bencher, grams: Grams) {
    let (essay, book) = (essay(), book(&LATIN, 0));
    let (here, there) = (GramArray::new(&essay, grams), GramArray::new(&book, grams));
    bencher.counter(BytesCount::new(essay.len() + book.len())).bench(|| merge(&here, &there));
}

#[divan::bench]
fn align(bencher: Bencher) {
    let (essay, book) = (essay(), book(&LATIN, 0));
    let [here, there] = [&essay, &book].map(|text| GramArray::new(text, Grams::Words));
    let shared = merge(&here, &there).unwrap();
    let QueryOptions { min_words, scoring, .. } = QueryOptions::default();
    let query = AnalyzedQuery::new(&essay, &[], min_words);
    bencher.bench(|| {
        LexicalAligner::new(&query, &scoring.alignment).align(
            &book.as_str(),
            Some(&shared),
            SearchHints::default(),
        )
    });
}

#[divan::bench(sample_count = 5)]
fn build(bencher: Bencher) {
    let sources = sources();
    bencher
        .counter(BytesCount::new(sources.iter().map(|(_, text)| text.len()).sum::<usize>()))
        .with_inputs(|| sources.clone())
        .bench_values(|sources| Index::temporary(sources, &BuildOptions::default()));
}

#[divan::bench]
fn query(bencher: Bencher) {
    let (index, _) = Index::temporary(sources(), &BuildOptions::default()).unwrap();
    let essay = essay();
    bencher.counter(BytesCount::of_str(&essay)).bench(|| index.query(black_box(&essay)));
}
