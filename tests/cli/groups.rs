//! Passage groups, and the collection as the background of `cross` and `--among`.

use std::collections::{BTreeSet, HashMap};

use plagindex::{BuildOptions, Index, QueryOptions};
use serde_json::{Value, json};

use crate::support::{
    Sandbox, excerpt, generate_sentence, get_similarity, ids, items, passages, prose, replace_words,
};

/// Writes `texts` as `class/00`, `class/01` and so on.
fn write_class(texts: impl IntoIterator<Item = String>) -> Sandbox {
    let sandbox = Sandbox::new();
    for (index, text) in texts.into_iter().enumerate() {
        sandbox.write(&format!("class/{index:02}"), text);
    }
    sandbox
}

/// `passages` with 100 words that no other `seed` gives before, between and after them.
fn embed_passages(seed: u64, passages: &[&str]) -> String {
    let filler = |index: usize| prose(1000 + 10 * seed + index as u64, 100);
    let parts = passages.iter().enumerate().map(|(index, it)| format!("{} {it}", filler(index)));
    parts.chain([filler(9)]).collect::<Vec<_>>().join(" ")
}

/// The words beside a passage can match by chance.
#[track_caller]
fn assert_similarity(report: &Value, expected: f64) {
    assert!((expected..expected + 0.02).contains(&get_similarity(report)), "{report}");
}

fn parse_number(id: &str) -> usize {
    id.rsplit('/').next().unwrap().parse().unwrap()
}

/// The pairs that have a passage outside all groups. None may be listed twice.
fn list_pairs(reports: &[Value]) -> Vec<(usize, usize)> {
    let mut pairs = BTreeSet::new();
    for report in reports {
        let is_pair = |it: &&Value| items(&it["passages"]).iter().any(|it| it["group"].is_null());
        for source in items(&report["sources"]).iter().filter(is_pair) {
            let [a, b] =
                [&report["document"], &source["id"]].map(|it| parse_number(it.as_str().unwrap()));
            assert!(pairs.insert((a.min(b), a.max(b))), "{a} and {b} are listed twice");
        }
    }
    pairs.into_iter().collect()
}

/// The document of each occurrence, for each group.
fn list_groups(sandbox: &Sandbox, options: &str) -> Vec<Vec<usize>> {
    let list_documents = |group: &Value| {
        items(&group["occurrences"])
            .iter()
            .map(|it| parse_number(it["document"].as_str().unwrap()))
            .collect()
    };
    sandbox.reports(&format!("cross class --groups {options}")).iter().map(list_documents).collect()
}

#[test]
fn ring_is_one_group_and_each_member_has_its_similarity() {
    let (essay, mut rng) = (prose(1, 400), fastrand::Rng::with_seed(1));
    let ring = Vec::from_iter((0..15).map(|_| replace_words(&essay, 0.04, &mut rng)));
    let sandbox = write_class((0..3).map(|seed| embed_passages(seed, &[])).chain(ring));
    let reports = sandbox.reports("cross class");
    assert_eq!(list_pairs(&reports), []);
    assert_eq!(reports.iter().flat_map(passages).count(), 1);
    let listed = passages(&reports[3])[0];
    assert_eq!((&listed["group"], &listed["also_in_count"]), (&json!(1), &json!(13)));
    assert!(reports[..3].iter().all(|it| get_similarity(it) == 0.0 && it["cluster"].is_null()));
    for report in &reports[3..] {
        assert!(get_similarity(report) > 0.9, "{report}");
        assert_eq!(
            (&report["cluster"], &report["groups"][0]["document_count"]),
            (&json!(1), &json!(15))
        );
    }
    assert_eq!(reports[17]["listed_under"], json!(["class/03"]));
    assert_eq!(list_groups(&sandbox, ""), [Vec::from_iter(3..18)]);
}

#[test]
fn threshold_separates_pairs_from_groups() {
    let passage = prose(1, 60);
    let sandbox = write_class((0..11).map(|seed| embed_passages(seed, &[&passage])));
    let [grouped, paired] =
        ["", "--group-threshold 11"].map(|it| sandbox.reports(&format!("cross class {it}")));
    assert_eq!((list_pairs(&grouped).len(), list_pairs(&paired).len()), (0, 55));
    grouped.iter().chain(&paired).for_each(|report| assert_similarity(report, 60.0 / 260.0));
    assert_eq!(list_groups(&sandbox, "--group-threshold 11"), list_groups(&sandbox, ""));
    assert!(sandbox.error("cross class --group-threshold 0").contains("--group-threshold"));
}

#[test]
fn members_that_share_more_are_a_pair() {
    let (head, tail, private) = (prose(1, 100), prose(2, 100), prose(3, 40));
    for pair in [(0, 5), (4, 9)] {
        for layout in [[&head, &private, &tail], [&head, &tail, &private]] {
            let sandbox = write_class((0..14).map(|index| {
                let is_pair = index == pair.0 || index == pair.1;
                let parts = layout.iter().filter(|it| is_pair || **it != &private);
                embed_passages(
                    index as u64,
                    &[&Vec::from_iter(parts.map(|it| it.as_str())).join(" ")],
                )
            }));
            let reports = sandbox.reports("cross class");
            assert_eq!(list_pairs(&reports), [pair]);
            assert_similarity(&reports[pair.1], 240.0 / 440.0);
            assert_similarity(&reports[13], 0.5);
        }
    }
}

#[test]
fn groups_do_not_chain_through_adjacent_passages() {
    let (first, second) = (prose(1, 60), prose(2, 60));
    let both = format!("{first} {second}");
    for (copy_count, bridge) in [(1, 0), (1, 1), (12, 0), (12, 12), (12, 24)] {
        let mut texts = [vec![&first; copy_count], vec![&second; copy_count]].concat();
        texts.insert(bridge, &both);
        let documents =
            Vec::from_iter((0..).zip(&texts).map(|(seed, it)| embed_passages(seed, &[it])));
        let sandbox = write_class(documents.clone());
        let groups = sandbox.reports("cross class --groups");
        assert_eq!(groups.len(), 2, "{copy_count} {bridge}");
        for group in &groups {
            let get_text = |it: &Value| {
                excerpt(&documents[parse_number(it["document"].as_str().unwrap())], it, "")
            };
            let occurrences = Vec::from_iter(items(&group["occurrences"]).iter().map(get_text));
            assert!([&first, &second].contains(&&occurrences[0]), "{}", occurrences[0]);
            assert_eq!(occurrences, vec![occurrences[0].clone(); copy_count + 1]);
            assert_eq!(group["word_count"], 60);
        }
    }
}

#[test]
fn partial_and_edited_reprints_are_one_group() {
    let (article, mut rng) = (prose(1, 400), fastrand::Rng::with_seed(1));
    let words = Vec::from_iter(article.split_whitespace());
    let create_reprint = |seed| {
        let range = if seed == 0 { 150..250 } else { rng.usize(..120)..rng.usize(280..400) };
        let error_rate = 0.2 * rng.f64();
        embed_passages(seed, &[&replace_words(&words[range].join(" "), error_rate, &mut rng)])
    };
    let sandbox = write_class((0..60).map(create_reprint));
    let reports = sandbox.reports("cross class");
    assert!(reports.iter().all(|report| get_similarity(report) > 0.25));
    assert!(list_pairs(&reports).len() < 60);
    assert_eq!(list_groups(&sandbox, "")[0], Vec::from_iter(0..60));
    assert!(reports.iter().all(|report| items(&report["groups"]).len() == 1));
}

#[test]
fn excluded_text_forms_no_pair_group_or_cluster() {
    let prompt = prose(1, 50);
    let sandbox = write_class((0..12).map(|seed| embed_passages(seed, &[&prompt])));
    sandbox.write("prompt", &prompt);
    for options in [
        "--template prompt",
        "--template prompt --group-threshold 20",
        "--exclude-common 5",
        "--exclude-source *",
    ] {
        for report in sandbox.reports(&format!("cross class {options}")) {
            assert_eq!(
                (get_similarity(&report), &report["sources"]),
                (0.0, &json!([])),
                "{options}"
            );
            assert!(report["cluster"].is_null() && report["groups"].is_null(), "{options}");
            assert_eq!(report["similarity_without_exclusions"], 0.2, "{options}");
        }
        assert!(list_groups(&sandbox, options).is_empty(), "{options}");
    }
}

#[test]
fn group_continues_across_excluded_text() {
    let question = prose(1, 50);
    let essay = [prose(2, 50), question.clone(), prose(3, 50)].join(" ");
    let sandbox = write_class((0..12).map(|seed| embed_passages(seed, &[&essay])));
    sandbox.write("question", &question);
    assert_eq!(list_groups(&sandbox, "--template question"), [Vec::from_iter(0..12)]);
    let reports = sandbox.reports("cross class --template question");
    reports.iter().for_each(|report| assert_similarity(report, 100.0 / 350.0));
}

#[test]
fn excluded_representative_hides_no_other_member() {
    let essay = prose(1, 100);
    let create_record = |index: usize| {
        let (author, date) = (format!("author-{}", index.max(2)), 2030 - index);
        json!({"id": format!("{index:02}"), "text": essay, "author": author, "date": date})
            .to_string()
            + "\n"
    };
    let sandbox = Sandbox::new();
    sandbox.write("class/all.jsonl", String::from_iter((0..13).map(create_record)));
    let get_similarities = |options: &str| {
        Vec::from_iter(
            sandbox.reports(&format!("cross class {options}")).iter().map(get_similarity),
        )
    };
    assert_eq!(get_similarities("--exclude-same author"), [1.0; 13]);
    assert_eq!(get_similarities("--exclude-source 0[0-5]"), [1.0; 13]);
    assert_eq!(get_similarities("--exclude-later"), [&[1.0; 12][..], &[0.0]].concat());
    assert_eq!(ids(&sandbox.reports("cross class")[0]["sources"]), ["12"]);
}

#[test]
fn quotation_in_one_document_does_not_hide_the_copy_in_the_other() {
    let passage = prose(1, 50);
    for quoting in 0..2 {
        let sandbox = write_class((0..2).map(|index| {
            let mark = if index == quoting { "\"" } else { "" };
            embed_passages(index as u64, &[&format!("{mark}{passage}{mark}")])
        }));
        let reports = sandbox.reports("cross class --exclude-quotes");
        assert_eq!([&reports[quoting], &reports[1 - quoting]].map(get_similarity), [0.0, 0.2]);
        assert_eq!(passages(&reports[1 - quoting]).len(), 1);
    }
}

#[test]
fn repeated_passage_counts_each_time() {
    let passage = prose(1, 50);
    for document_count in [2, 14] {
        let sandbox = write_class(
            (0..document_count).map(|seed| embed_passages(seed, &[&passage, &passage])),
        );
        let reports = sandbox.reports("cross class");
        assert!(reports.iter().all(|report| get_similarity(report) == 0.25), "{reports:?}");
        assert_eq!(list_groups(&sandbox, "").len(), 1);
    }
}

#[test]
fn short_identical_answers_form_a_group() {
    let sandbox = write_class(std::iter::repeat_n(prose(1, 14), 30));
    let reports = sandbox.reports("cross class");
    assert!(list_pairs(&reports).is_empty() && reports.iter().all(|it| get_similarity(it) == 1.0));
    assert_eq!(list_groups(&sandbox, ""), [Vec::from_iter(0..30)]);
}

#[test]
fn phrases_that_the_class_shares_are_no_evidence() {
    let (phrases, mut rng) =
        (Vec::from_iter((0..8).map(|seed| prose(seed, 12))), fastrand::Rng::with_seed(1));
    let copied = prose(99, 50);
    let mut texts = Vec::from_iter((0..30).map(|index| {
        let mut own = phrases.clone();
        rng.shuffle(&mut own);
        let parts = (0..)
            .zip(&own[..5])
            .map(|(it, phrase)| format!("{phrase} {}", prose(100 + 10 * index + it, 4)));
        embed_passages(index, &[&Vec::from_iter(parts).join(" ")])
    }));
    texts[7] += &format!(" {copied}");
    texts[21] += &format!(" {}", replace_words(&copied, 0.1, &mut rng));
    let sandbox = write_class(texts);
    assert_eq!(list_pairs(&sandbox.reports("cross class")), [(7, 21)]);
    assert!(list_pairs(&sandbox.reports("cross class --group-threshold 30")).len() > 20);
}

#[test]
fn copied_words_between_grouped_quotations_are_a_pair() {
    let [first, second, third] = [1, 2, 3].map(|seed| generate_sentence(seed, 25));
    let paragraph =
        [&*first, &generate_sentence(4, 7), &second, &generate_sentence(5, 7), &third].join(" ");
    let sandbox = write_class((0..16).map(|seed| match seed {
        9 | 12 => embed_passages(seed, &[&paragraph]),
        _ => embed_passages(seed, &[&first, &second, &third]),
    }));
    assert_eq!(list_pairs(&sandbox.reports("cross class")), [(9, 12)]);
}

#[test]
fn common_phrase_is_no_pair_and_does_not_hide_a_longer_group() {
    let sentence = generate_sentence(1, 27);
    let phrase = Vec::from_iter(sentence.split(' ').take(19)).join(" ");
    let sandbox = write_class(
        (0..90).map(|seed| embed_passages(seed, &[if seed < 20 { &phrase } else { &sentence }])),
    );
    let reports = sandbox.reports("cross class");
    assert_eq!(list_pairs(&reports), []);
    assert!(reports[20..].iter().all(|report| get_similarity(report) >= 27.0 / 227.0));
}

#[test]
fn among_groups_the_batch_and_searches_the_index() {
    let (shared, old) = (prose(1, 50), prose(2, 50));
    let sandbox = write_class(
        (0..12).map(|seed| embed_passages(seed, &[&shared, if seed == 4 { &old } else { "" }])),
    );
    sandbox.write("library/old", &old);
    for line in ["query library class --among", "query library class --index class --among"] {
        let reports = sandbox.reports(line);
        assert!(reports.iter().all(|it| it["groups"][0]["document_count"] == 12), "{line}");
        assert_eq!(ids(&reports[4]["sources"]), ["class/00", "library/old"], "{line}");
        assert_eq!(get_similarity(&reports[4]), 0.25);
        assert!(items(&reports[4]["sources"]).iter().all(|it| it["kernel"].as_f64() > Some(0.1)));
        assert_eq!(items(&passages(&reports[0])[0]["also_in"]).len(), 10);
    }
}

/// Documents that each hold some of a few passages, which between 1 and all documents have.
fn generate_collection(seed: u64) -> Vec<(String, String)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let passages = Vec::from_iter(
        [0.05, 0.1, 0.2, 0.3, 0.6, 1.0].map(|it| (prose(rng.u64(..), rng.usize(30..90)), it)),
    );
    let create_document = |index| {
        let mut own =
            Vec::from_iter(passages.iter().filter(|it| rng.f64() < it.1).map(|it| &*it.0));
        rng.shuffle(&mut own);
        (format!("{index:02}"), embed_passages(100 * seed + index, &own))
    };
    (0..40).map(create_document).collect()
}

fn create_index(documents: impl IntoIterator<Item = (String, String)>) -> Index {
    Index::temporary(documents, &BuildOptions::default()).unwrap().0
}

#[test]
fn every_shared_word_counts_and_is_in_a_group() {
    for seed in 0..3 {
        let documents = generate_collection(seed);
        let cross = create_index(documents.clone()).cross(&QueryOptions::default()).unwrap();
        let groups = cross.get_groups().to_vec();
        let texts = Vec::from_iter(
            documents.iter().map(|it| Vec::from_iter(it.1.split_inclusive([' ', '\n']))),
        );
        let mut sequence_counts = HashMap::<_, u32>::new();
        for sequence in texts.iter().flat_map(|words| words.windows(20)) {
            *sequence_counts.entry(sequence).or_default() += 1;
        }
        for (report, words) in cross.reports().iter().zip(&texts) {
            // The reference: the words of each sequence of 20 that another document has.
            let (id, mut is_shared) = (&report.document, vec![false; words.len()]);
            for (index, sequence) in words.windows(20).enumerate() {
                if sequence_counts[sequence] > 1 {
                    is_shared[index..index + 20].fill(true);
                }
            }
            let expected = is_shared.iter().filter(|&&it| it).count() as f64 / words.len() as f64;
            assert!((report.similarity.unwrap() - expected).abs() < 0.03, "{seed} {id}");
            let occurrences =
                groups.iter().flat_map(|it| &it.occurrences).filter(|it| it.document == *id);
            let ranges = Vec::from_iter(occurrences.map(|it| it.offset..it.offset + it.length));
            let (mut offset, mut ungrouped_count) = (0, 0);
            for (word, is_shared) in words.iter().zip(is_shared) {
                ungrouped_count +=
                    u32::from(is_shared && ranges.iter().all(|it| !it.contains(&offset)));
                offset += word.len() as u32;
            }
            // A word beside a passage can be shared by chance.
            assert!(ungrouped_count <= 2 * ranges.len() as u32, "{seed} {id}");
        }
    }
}

#[test]
fn shards_and_the_order_of_adding_change_nothing() {
    let collect_results = |results: plagindex::CrossResults| {
        let (mut reports, mut groups) = (Vec::new(), Vec::new());
        let push_report = |report| {
            reports.push(report);
            Ok(())
        };
        results.for_each_report(true, push_report).unwrap();
        let push_group = |group| {
            groups.push(group);
            Ok(())
        };
        results.for_each_group(push_group).unwrap();
        (reports, groups)
    };
    let (mut documents, options) = (generate_collection(7), QueryOptions::default());
    let index = create_index(documents.clone());
    let expected = collect_results(index.run_cross(&options).unwrap());
    assert!(expected.1.len() >= 4);
    fastrand::Rng::with_seed(1).shuffle(&mut documents);
    let shards = Vec::from_iter(documents.chunks(15).map(|chunk| create_index(chunk.to_vec())));
    let broadcast = |request: Vec<u8>| {
        shards.iter().map(|it| it.answer_cross_request(&request, &options)).collect()
    };
    assert_eq!(collect_results(plagindex::cross_shards(&options, broadcast).unwrap()), expected);
    let cross = index.cross(&options).unwrap();
    assert_eq!(cross.get_groups(), expected.1);
    let reports = cross.pairs_once().into_iter().map(|it| index.with_texts(it).unwrap());
    assert_eq!(Vec::from_iter(reports), expected.0);
    assert!(shards[0].answer_cross_request(b"\x010", &options).is_err());
}
