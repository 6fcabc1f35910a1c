//! Writers stay under the least `memory` that they accept, with collections far larger than it.

use std::ops::Range;

use plagindex::{BuildOptions, Changes, Grams, Index, Result, UpdateOptions};

use crate::Turn;

const MEMORY: u64 = 16 << 20;

/// Builds one half, adds the other, merges both, replaces some and removes one.
fn stays_within_memory(grams: Grams, threads: usize, count: u64, text: fn(u64) -> String) {
    let (turn, folder) = (Turn::take(), tempfile::tempdir().unwrap());
    let [a, b, merged] = ["a", "b", "merged"].map(|name| folder.path().join(name));
    let documents = |numbers: Range<u64>| numbers.map(|number| (number.to_string(), text(number)));
    let changed = (0..count / 8).map(|number| (number.to_string(), text(count + number)));
    let building = BuildOptions { grams, memory: MEMORY, ..BuildOptions::default() };
    let updating = UpdateOptions { memory: MEMORY, replace: true, ..UpdateOptions::default() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let check = |name: &str, write: &(dyn Fn() -> Result<Changes> + Sync)| {
        let peak = turn.peak_of(|| drop(pool.install(write).unwrap()));
        println!("{name}: {peak} bytes");
        assert!(peak as u64 <= MEMORY, "{name} took {peak} bytes");
    };
    check("build", &|| plagindex::build(&a, documents(0..count / 2), &building));
    std::fs::copy(&a, &b).unwrap();
    check("add", &|| plagindex::add(&a, documents(count / 2..count), &updating));
    check("replace", &|| plagindex::add(&a, changed.clone(), &updating));
    check("remove", &|| plagindex::remove(&a, &["0"], &updating));
    check("merge", &|| plagindex::merge(&[&b, &b], &merged, &building));
    assert_eq!([a, merged].map(|path| Index::open(path).unwrap().len()), [count - 1, count / 2]);
}

/// Words of `letters` random letters.
pub fn words(seed: u64, bytes: usize, letters: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (1..=bytes).map(|at| if at % (letters + 1) == 0 { ' ' } else { random.lowercase() }).collect()
}

#[test]
fn long_documents_on_many_threads() {
    stays_within_memory(Grams::Words, 64, 80, |seed| words(seed, 300_000, 5));
}

#[test]
fn an_anchor_at_every_other_byte() {
    stays_within_memory(Grams::Words, 16, 40, |seed| words(seed, 200_000, 1));
}

#[test]
fn an_n_gram_at_every_byte() {
    stays_within_memory(Grams::Bytes, 16, 40, |seed| words(seed, 100_000, 5));
}

#[test]
fn documents_of_one_repeated_line() {
    stays_within_memory(Grams::Words, 2, 400, |seed| words(seed, 40, 1).repeat(1500));
}

#[test]
fn very_many_documents_that_share_their_start() {
    stays_within_memory(Grams::Words, 8, 500_000, |seed| {
        format!("Handed in for marking under exam board rules, with none other than {seed}")
    });
}
