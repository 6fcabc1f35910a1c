//! Property tests of the lexical aligner on seeded random text.

use std::collections::HashSet;

use fastrand::Rng;

use super::LexicalAligner;
use super::prefilter::SearchHints;
use super::ranges::Range;
use crate::alignment::merge::merge;
use crate::alignment::parameters::AlignmentParameters;
use crate::alignment::types::{Alignment, Kind};
use crate::analysis::ranges::wide;
use crate::analysis::{GramArray, Grams, WORD_SIZE, Words};
use crate::retrieval::candidate::CandidateConfidence;
use crate::retrieval::query::AnalyzedQuery;

/// The alphabet and word separator of generated text.
#[derive(Clone, Copy, Debug)]
struct Script {
    first_letter: char,
    alphabet_size: u32,
    space: &'static str,
}

const LATIN: Script = Script { first_letter: 'a', alphabet_size: 26, space: " " };
const SCRIPTS: [Script; 4] = [
    LATIN,
    Script { first_letter: 'а', alphabet_size: 32, space: " " },
    Script { first_letter: '一', alphabet_size: 3000, space: "" },
    Script { first_letter: 'ก', alphabet_size: 46, space: "" },
];

impl Script {
    /// Generates `count` Zipf-distributed words, each followed by the separator.
    fn generate_words(self, rng: &mut Rng, vocabulary_size: u32, count: usize) -> Vec<String> {
        let word = |_| {
            let rank = f64::from(vocabulary_size + 1).powf(rng.f64()) as u64;
            let mut spelling = Rng::with_seed(rank);
            let max_length = if self.alphabet_size > 100 { 2 } else { 9 };
            let length = (1 + rank.ilog(5) + spelling.u32(..3)).min(max_length);
            let code = |_| self.first_letter as u32 + spelling.u32(..self.alphabet_size);
            (0..length).map(code).filter_map(char::from_u32).collect::<String>() + self.space
        };
        (0..count).map(word).collect()
    }

    fn generate_text(self, rng: &mut Rng, count: usize) -> Vec<String> {
        self.generate_words(rng, 20_000, count)
    }
}

fn align_texts(query: &str, target: &str, min_words: u32) -> Vec<Alignment> {
    align_with_seeds(query, target, min_words, (query, target), &AlignmentParameters::default())
}

/// Also asserts the invariants of every result.
fn align_with_seeds(
    query: &str,
    target: &str,
    min_words: u32,
    seeds: (&str, &str),
    parameters: &AlignmentParameters,
) -> Vec<Alignment> {
    let words = Words::new(query);
    let arrays = [seeds.0, seeds.1].map(|text| GramArray::new(text, Grams::Words));
    let seed_hits = merge(&arrays[0], &arrays[1]).unwrap();
    let analyzed = AnalyzedQuery::new(query, &[], min_words);
    let aligner = LexicalAligner::new(&analyzed, parameters);
    let alignments = aligner.align(&target, Some(&seed_hits), SearchHints::default()).unwrap();
    assert!(alignments.is_sorted_by_key(|alignment| alignment.query_span.end));
    for alignment in &alignments {
        let span_words = Words::new(&query[wide(&alignment.query_span)]);
        assert!(span_words.size(0..span_words.len()) >= min_words * WORD_SIZE);
        assert!(alignment.score.is_finite());
        assert!(target.get(wide(&alignment.target_span)).is_some());
        assert_eq!(alignment.kind == Kind::Verbatim, alignment.blocks.len() == 1);
        assert!(alignment.blocks.is_sorted_by(|a, b| a.query_words.end <= b.query_words.start));
        for block in &alignment.blocks {
            let range = wide(&block.query_words);
            let bytes = words.span(range.start).start..words.span(range.end - 1).end;
            assert!(alignment.query_span.start as usize <= bytes.start);
            assert!(bytes.end <= alignment.query_span.end as usize);
            assert!(alignment.target_span.start <= block.target_span.start);
            assert!(block.target_span.end <= alignment.target_span.end);
            let expected = extract_letters(&target[wide(&block.target_span)]);
            assert_eq!(extract_letters(&query[bytes]), expected);
        }
    }
    alignments
}

fn collect_kinds(alignments: &[Alignment]) -> Vec<Kind> {
    alignments.iter().map(|alignment| alignment.kind).collect()
}

fn extract_letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn collect_matched_words(alignments: &[Alignment]) -> HashSet<usize> {
    let blocks = alignments.iter().flat_map(|alignment| &alignment.blocks);
    blocks.flat_map(|block| wide(&block.query_words)).collect()
}

/// Finds by brute force the query words inside an exact match of `min_words`.
fn find_verbatim_words(query: &str, target: &str, min_words: u32) -> HashSet<usize> {
    let shingles = |words: &Words| -> Vec<Range> {
        let has_min_size = |range: &Range| words.size(range.clone()) >= min_words * WORD_SIZE;
        let from = |start| (start..=words.len()).map(|end| start..end).find(has_min_size);
        (0..words.len()).filter_map(from).collect()
    };
    let (query_words, target_words) = (Words::new(query), Words::new(target));
    let target_shingles: HashSet<_> =
        shingles(&target_words).into_iter().map(|range| target_words.folded(range)).collect();
    let is_shared = |range: &Range| target_shingles.contains(query_words.folded(range.clone()));
    shingles(&query_words).into_iter().filter(is_shared).flatten().collect()
}

#[test]
fn matches_every_guaranteed_exact_match() {
    const SEED_COUNT: u64 = 300;
    let mut nonempty_count = 0;
    for seed in 0..SEED_COUNT {
        let rng = &mut Rng::with_seed(seed);
        let script = SCRIPTS[seed as usize % SCRIPTS.len()];
        let vocabulary_size = [1, 2, 3, 8, 100, 20_000][rng.usize(..6)];
        let min_words = [1, 4, 11, 12, 20, 20, 20, 70][rng.usize(..8)];
        // One target in five is long enough for the prefilter.
        let lengths = (rng.usize(..400), rng.usize(150..600) + usize::from(seed % 5 == 0) * 12_000);
        let target = script.generate_words(rng, vocabulary_size, lengths.1);
        let query_vocabulary_size = [vocabulary_size, 20_000][rng.usize(..2)];
        let mut query = script.generate_words(rng, query_vocabulary_size, lengths.0);
        for _ in 0..rng.usize(1..5) {
            let length = min_words as usize + rng.usize(..3) * rng.usize(..20);
            let (from, to) = (rng.usize(..=target.len() - length), rng.usize(..=query.len()));
            query.splice(to..to, target[from..from + length].iter().cloned());
        }
        let (query, target) = (query.concat(), target.concat());
        let expected = find_verbatim_words(&query, &target, min_words);
        let matched = collect_matched_words(&align_texts(&query, &target, min_words));
        assert!(expected.is_subset(&matched), "seed {seed}: {:?}", expected.difference(&matched));
        nonempty_count += u64::from(!expected.is_empty());
    }
    assert!(nonempty_count > SEED_COUNT / 2);
}

#[test]
fn applies_min_words_as_exact_threshold() {
    let rng = &mut Rng::with_seed(1);
    for target_word_count in [500, 20_000] {
        let target = LATIN.generate_text(rng, target_word_count);
        for length in [3, 8, 19, 20, 45] {
            let query = format!("x1 x2 x3 {} x4 x5 x6", target[200..200 + length].concat());
            let alignments = align_texts(&query, &target.concat(), length as u32);
            assert_eq!(collect_matched_words(&alignments).len(), length);
            assert_eq!(align_texts(&query, &target.concat(), length as u32 + 1), []);
        }
    }
}

#[test]
fn aligns_identical_texts_as_verbatim() {
    let rng = &mut Rng::with_seed(2);
    for script in SCRIPTS {
        for (vocabulary_size, count) in [(1, 500), (2, 9000), (20_000, 90), (20_000, 9000)] {
            let text = script.generate_words(rng, vocabulary_size, count).concat();
            let alignments = align_texts(&text, &text, 20);
            assert_eq!((alignments.len(), alignments[0].kind), (1, Kind::Verbatim));
            assert_eq!(collect_matched_words(&alignments).len(), Words::new(&text).len());
        }
    }
}

#[test]
fn ignores_hyphenation_differences() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let count = [40, 300, 8000][seed as usize % 3];
        let words = LATIN.generate_text(rng, count);
        let hyphen_period = rng.u32(6..60);
        let mut hyphenated = || -> String {
            let mark = |word: &String| {
                word.replace(' ', if rng.u32(..hyphen_period) == 0 { "-" } else { " " })
            };
            words.iter().map(mark).collect()
        };
        let (query, target) = (hyphenated(), hyphenated());
        let alignments = align_texts(&query, &target, 20);
        assert_eq!(collect_kinds(&alignments), [Kind::Verbatim], "seed {seed}");
        let expected = Words::new(&query).len();
        assert_eq!(collect_matched_words(&alignments).len(), expected, "seed {seed}");
    }
}

#[test]
fn reports_each_query_occurrence_once() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let length = rng.usize(50..200);
        let mut words = LATIN.generate_text(rng, length);
        let between = LATIN.generate_text(rng, [0, 5, 300, 6000][seed as usize % 4]).concat();
        let original = words.concat();
        if seed % 8 >= 4 {
            words.iter_mut().skip(5).step_by(7).for_each(|word| *word = "x9 ".into());
        }
        let copy = words.concat();
        let repeat_text = |text: &str| [text, &between, text].concat();
        assert_eq!(align_texts(&repeat_text(&copy), &original, 20).len(), 2, "seed {seed}");
        assert_eq!(align_texts(&copy, &repeat_text(&original), 20).len(), 1, "seed {seed}");
    }
}

#[test]
fn excludes_substituted_words_from_blocks() {
    let rng = &mut Rng::with_seed(3);
    let target = LATIN.generate_text(rng, 1000);
    let mut query = target[400..700].to_vec();
    let mut original = HashSet::new();
    for start in (20..280).step_by(25) {
        query.splice(start..start + 8, LATIN.generate_text(rng, 8));
        original.extend(start..start + 8);
    }
    let alignments = align_texts(&query.concat(), &target.concat(), 20);
    assert_eq!((alignments.len(), alignments[0].kind), (1, Kind::Edited));
    let matched = collect_matched_words(&alignments);
    assert!((0..query.len()).all(|word| original.contains(&word) || matched.contains(&word)));
    assert!(matched.intersection(&original).count() <= original.len() / 20);
}

#[test]
fn finds_edited_alignment_in_every_script() {
    type Edit = fn(&mut Rng, Script, &mut Vec<String>);
    let edits: [(&str, Edit); 4] = [
        ("replace", |rng, script, words| {
            let others = script.generate_text(rng, words.len());
            words.iter_mut().zip(others).filter(|_| rng.u32(..3) == 0).for_each(|(a, b)| *a = b);
        }),
        ("delete", |rng, _, words| words.retain(|_| rng.u32(..4) > 0)),
        ("reorder", |rng, _, words| {
            let mut clauses: Vec<_> = words.chunks(9).map(<[_]>::concat).collect();
            rng.shuffle(&mut clauses);
            *words = clauses;
        }),
        ("shuffle", |rng, _, words| words.chunks_mut(4).for_each(|chunk| rng.shuffle(chunk))),
    ];
    for (seed, script) in SCRIPTS.into_iter().enumerate() {
        for (name, edit) in edits {
            let rng = &mut Rng::with_seed(seed as u64);
            let target = script.generate_text(rng, 1500);
            let mut copy = target[600..900].to_vec();
            edit(rng, script, &mut copy);
            let [before, after] = [(); 2].map(|()| script.generate_text(rng, 500).concat());
            let alignments =
                align_texts(&[&*before, &copy.concat(), &after].concat(), &target.concat(), 20);
            assert_eq!(alignments.len(), 1, "{name} in {script:?}");
            let (span, length) = (wide(&alignments[0].query_span), copy.concat().len());
            let error =
                span.start.abs_diff(before.len()) + span.end.abs_diff(before.len() + length);
            assert!(error < length / 5, "{name} in {script:?}");
        }
    }
}

/// All its n-grams are repetitive, and each copy lies outside the windows of the others.
#[test]
fn finds_each_copy_of_repeated_edited_passage_in_weak_candidate() {
    const COPY_COUNT: usize = 3;
    let mut rng = Rng::with_seed(1);
    let original = LATIN.generate_text(&mut rng, 200);
    let mut edited = original.clone();
    edited.iter_mut().step_by(9).for_each(|word| *word = format!("x{word}"));
    let [query, target] = [edited, original].map(|passage| {
        let generate_part = |_| LATIN.generate_text(&mut rng, 5000).concat() + &passage.concat();
        (0..COPY_COUNT).map(generate_part).collect::<String>()
    });
    let arrays = [&query, &target].map(|text| GramArray::new(text, Grams::Words));
    let seed_hits = merge(&arrays[0], &arrays[1]).unwrap();
    let (analyzed, parameters) = (AnalyzedQuery::new(&query, &[], 20), Default::default());
    let hints = SearchHints { confidence: CandidateConfidence::Weak, ..SearchHints::default() };
    let aligner = LexicalAligner::new(&analyzed, &parameters);
    let alignments = aligner.align(&&*target, Some(&seed_hits), hints).unwrap();
    assert_eq!(alignments.len(), COPY_COUNT);
}

#[test]
fn finds_unordered_alignment() {
    let rng = &mut Rng::with_seed(4);
    let target = LATIN.generate_text(rng, 2000);
    let mut query = LATIN.generate_text(rng, 3000);
    query[1000..1600].clone_from_slice(&target[700..1300]);
    rng.shuffle(&mut query[1000..1600]);
    let alignments = align_texts(&query.concat(), &target.concat(), 20);
    assert_eq!(alignments.len(), 1);
    let words = Words::new(&query.concat());
    let boundaries = [alignments[0].query_span.start, alignments[0].query_span.end]
        .map(|byte| words.at(byte as usize));
    assert!(boundaries[0].abs_diff(1000) + boundaries[1].abs_diff(1600) < 60, "{boundaries:?}");
}

#[test]
fn classifies_scattered_phrases_as_summary() {
    let rng = &mut Rng::with_seed(5);
    let target = LATIN.generate_text(rng, 1200);
    let query: String = target.chunks(100).map(|chunk| chunk[..7].concat() + "x1 x2 ").collect();
    let alignments = align_texts(&query, &target.concat(), 20);
    assert_eq!(collect_kinds(&alignments), [Kind::Summary]);
}

#[test]
fn separates_paragraphs_distant_in_target() {
    let target = LATIN.generate_text(&mut Rng::with_seed(7), 1500);
    let query = [900, 100, 500].map(|start| target[start..start + 50].concat()).concat();
    let alignments = align_texts(&query, &target.concat(), 20);
    assert_eq!(collect_kinds(&alignments), [Kind::Verbatim; 3]);
}

#[test]
fn finds_no_alignment_in_unrelated_texts() {
    let rng = &mut Rng::with_seed(6);
    for script in SCRIPTS {
        for (vocabulary_size, count) in [(20_000, 300), (20_000, 30_000), (500, 300), (500, 5000)] {
            let [query, target] =
                [(); 2].map(|()| script.generate_words(rng, vocabulary_size, count).concat());
            let alignments = align_texts(&query, &target, 20);
            assert_eq!(alignments, [], "{count} of {vocabulary_size} in {script:?}");
        }
    }
}

#[test]
fn tolerates_mismatched_seed_hits() {
    let parameters = &AlignmentParameters::default();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = |vocabulary_size| {
            let count = [0, 30, 800, 9000][rng.usize(..4)];
            let script = SCRIPTS[seed as usize % SCRIPTS.len()];
            script.generate_words(rng, vocabulary_size, count).concat()
        };
        let (query, target, other) = (text(30), text(30), text(20_000));
        align_with_seeds(&query, &[&*target, &query].concat(), 20, (&other, &other), parameters);
        align_with_seeds(&query, &target, 20, (&target, &[&*other, &target].concat()), parameters);
    }
}

#[test]
fn finds_guaranteed_match_with_extreme_parameters() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut fields = serde_json::Map::new();
        for (name, range) in AlignmentParameters::VALID_RANGES {
            if let Some(&value) = [*range.start(), *range.end()].get(rng.usize(..4)) {
                fields.insert(name.to_string(), value.into());
            }
        }
        let parameters = serde_json::from_value(fields.into()).unwrap();
        let mut words = SCRIPTS[seed as usize % SCRIPTS.len()].generate_text(rng, 900);
        let target = words[..600].concat();
        words[..300].chunks_mut(rng.usize(2..200)).for_each(|chunk| rng.shuffle(chunk));
        let query = words[100..].concat();
        let alignments = align_with_seeds(&query, &target, 20, (&query, &target), &parameters);
        let expected = find_verbatim_words(&query, &target, 20);
        assert!(expected.is_subset(&collect_matched_words(&alignments)), "seed {seed}");
    }
}
