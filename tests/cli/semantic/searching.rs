//! What a semantic search finds and reports, through each command.

use std::ops::Range;

use plagindex::{Document, Index, QueryOptions, ShardSearch};
use serde_json::{Value, json};

use super::tiny_model::{Wording, generate_text};
use super::{SOURCE_COUNT, create_sandbox, generate_passage, surround_passage};
use crate::support::{excerpt, get_similarity, items, passages, prose};

const BUILD: &str = "build sources -o index.plx --semantic --model model";

/// The sorted (source, kind) pairs of `report`.
fn list_kinds(report: &Value) -> Vec<(&str, &str)> {
    let mut kinds = Vec::new();
    for source in items(&report["sources"]) {
        let id = source["id"].as_str().unwrap().trim_start_matches("sources/");
        kinds
            .extend(items(&source["passages"]).iter().map(|it| (id, it["kind"].as_str().unwrap())));
    }
    kinds.sort_unstable();
    kinds
}

#[test]
fn reports_aligned_sentences_of_paraphrases_and_translations() {
    let sandbox = create_sandbox();
    let lexical = sandbox.report("query sources essay.txt");
    assert_eq!((get_similarity(&lexical), lexical.get("lexical_similarity")), (0.0, None));

    sandbox.ok(BUILD);
    let report = sandbox.report("query index.plx essay.txt");
    assert_eq!(list_kinds(&report), [("1.txt", "paraphrase"), ("2.txt", "translation")]);
    assert_eq!(
        (get_similarity(&report), &report["lexical_similarity"]),
        (12.0 / 32.0, &json!(0.0))
    );
    assert_eq!(report, sandbox.report("query sources essay.txt --semantic --model model"));

    let read = |name| String::from_utf8(sandbox.read(name)).unwrap();
    let (essay, source, passage) = (read("essay.txt"), read("sources/1.txt"), passages(&report)[0]);
    for (text, side, wording) in
        [(&essay, "", Wording::Paraphrase), (&source, "source_", Wording::Original)]
    {
        let expected = generate_passage(1, wording);
        assert_eq!(excerpt(text, passage, side), expected);
        let sentences = items(&passage["sentences"]).iter().map(|it| excerpt(text, it, side));
        let sentences = sentences.map(|it| it.trim_end_matches('.').to_owned());
        assert!(sentences.eq(expected.trim_end_matches('.').split(". ")));
    }
    assert_eq!(passage["stretches"], json!([]));

    let compared = sandbox.report("compare essay.txt sources/1.txt --semantic --model model");
    assert_eq!(passages(&compared), [passage]);
    assert_eq!(compared["sources"][0]["kernel"], report["sources"][0]["kernel"]);
}

#[test]
fn the_same_words_in_another_order_are_no_paraphrase() {
    let sandbox = create_sandbox();
    let passage = generate_passage(1, Wording::Paraphrase);
    let reverse_words = |sentence: &str| Vec::from_iter(sentence.rsplit(' ')).join(" ");
    let reversed = Vec::from_iter(passage.trim_end_matches('.').split(". ").map(reverse_words));
    sandbox.write("reversed.txt", reversed.join(". ")).write("ordered.txt", &passage);
    let get_result = |name: &str| {
        get_similarity(
            &sandbox.report(&format!("compare {name} sources/1.txt --semantic --model model")),
        )
    };
    assert_eq!([get_result("ordered.txt"), get_result("reversed.txt")], [1.0, 0.0]);
}

/// Every second word is replaced, so the source shares few n-grams and is a weak candidate.
#[test]
fn an_edited_passage_does_not_count_as_a_paraphrase_too() {
    let sandbox = create_sandbox();
    let [original, reworded] =
        [Wording::Original, Wording::Paraphrase].map(|wording| generate_passage(1, wording));
    let words = original.split(' ').zip(reworded.split(' ')).enumerate();
    let words = words.map(|(index, it)| if index % 2 == 0 && index > 4 { it.1 } else { it.0 });
    sandbox.write("edited.txt", surround_passage(&Vec::from_iter(words).join(" "), 100));
    let report = sandbox.report("query sources edited.txt --semantic --model model");
    assert_eq!(list_kinds(&report), [("1.txt", "edited")]);
    assert_eq!(report["similarity"], report["lexical_similarity"]);
}

#[test]
fn text_and_html_reports_state_the_weaker_evidence() {
    let sandbox = create_sandbox();
    sandbox.ok(BUILD);
    let source_words = &generate_passage(2, Wording::Original)[..15];
    for format in ["text", "html"] {
        let output = sandbox.ok(&format!("query index.plx essay.txt --format {format}"));
        for expected in ["weaker evidence", "translation", "6 sentence pairs", source_words] {
            assert!(output.contains(expected), "{format} lacks {expected}");
        }
    }
    let page = sandbox.ok("query index.plx essay.txt --format html");
    assert_eq!(page.matches(r#""isSemantic":true"#).count(), 2);
    let table = sandbox.ok("query index.plx essay.txt --format csv");
    let last_cells = table.lines().map(|line| line.rsplit(',').next().unwrap());
    assert_eq!(Vec::from_iter(last_cells), ["lexical_similarity", "0.0", "0.0"]);
    for format in ["text", "html", "csv", "json"] {
        let line = format!("query index.plx essay.txt --anonymous-sources --format {format}");
        assert!(!sandbox.ok(&line).contains(source_words), "{format}");
    }
}

#[test]
fn shared_words_take_precedence_and_exclusions_apply() {
    let sandbox = create_sandbox();
    sandbox.write("sources/translated.txt", generate_passage(3, Wording::Translation));
    sandbox.write(
        "copy.txt",
        format!("{}\n\n{}", generate_passage(3, Wording::Original), prose(1, 200)),
    );
    sandbox.ok(BUILD);
    let report = sandbox.report("query index.plx copy.txt");
    assert_eq!(list_kinds(&report), [("3.txt", "verbatim")]);
    assert_eq!(report["similarity"], report["lexical_similarity"]);
    let other = &passages(&report)[0]["also_in"][0];
    assert_eq!((&other["id"], &other["equal"]), (&json!("sources/translated.txt"), &json!(false)));

    sandbox.write("template.txt", generate_passage(1, Wording::Paraphrase));
    let report = sandbox
        .report("query index.plx essay.txt --template template.txt --exclude-source */2.txt");
    assert_eq!(get_similarity(&report), 0.0);
    let report = sandbox.report("query index.plx essay.txt --self sources/1.txt");
    assert_eq!(list_kinds(&report), [("2.txt", "translation")]);
    assert_eq!(list_kinds(&sandbox.report("query index.plx essay.txt --min-words 100")), []);
}

#[test]
fn results_do_not_depend_on_how_the_index_was_made() {
    let sandbox = create_sandbox();
    let list_paths = |numbers: Range<u64>| {
        Vec::from_iter(numbers.map(|it| format!("sources/{it}.txt"))).join(" ")
    };
    sandbox.ok(&format!(
        "build {} -o index.plx --semantic --model model",
        list_paths(0..SOURCE_COUNT)
    ));
    let get_state = |index: &str| {
        sandbox.ok(&format!("verify {index}"));
        let report = sandbox.report(&format!("query {index} essay.txt"));
        (report, sandbox.report(&format!("info {index}"))["fingerprint"].clone())
    };
    let expected = get_state("index.plx");

    sandbox.write("extra.txt", generate_passage(1, Wording::Paraphrase));
    sandbox.ok("build extra.txt -o added.plx --semantic --model model");
    for number in (0..SOURCE_COUNT).rev() {
        sandbox.ok(&format!("add added.plx sources/{number}.txt"));
    }
    sandbox.ok("remove added.plx extra.txt");
    assert_eq!(get_state("added.plx"), expected);

    sandbox.ok(&format!("build {} -o a.plx --semantic --model model", list_paths(0..3)));
    sandbox.ok(&format!("build {} -o b.plx --semantic --model model", list_paths(3..SOURCE_COUNT)));
    sandbox.ok("merge a.plx b.plx -o merged.plx");
    assert_eq!(sandbox.read("merged.plx"), sandbox.read("index.plx"));
    assert_eq!(sandbox.report("query b.plx essay.txt --index a.plx --threads 1"), expected.0);

    sandbox.ok(&format!("build {} -o lexical.plx", list_paths(0..SOURCE_COUNT)));
    assert_ne!(sandbox.report("info lexical.plx")["fingerprint"], expected.1);
}

#[test]
fn cross_and_among_find_translations() {
    let sandbox = create_sandbox();
    sandbox.write("sources/essay.txt", sandbox.read("essay.txt"));
    let reports = sandbox.reports("cross sources --semantic --model model");
    let mut kinds: Vec<_> = reports.iter().flat_map(list_kinds).map(|(_, kind)| kind).collect();
    kinds.sort_unstable();
    assert_eq!(kinds, ["paraphrase", "translation"]);
    let similarities = reports.iter().map(|it| (get_similarity(it) * 16.0).round() as u32);
    assert_eq!(Vec::from_iter(similarities), [0, 6, 6, 0, 0, 0, 6]);
    assert!(reports.iter().all(|report| report["lexical_similarity"] == 0.0));

    sandbox.ok("build sources/0.txt -o index.plx --semantic --model model");
    let reports = sandbox.reports("query index.plx essay.txt sources/2.txt --among");
    assert_eq!(list_kinds(&reports[0]), [("2.txt", "translation")]);
}

/// More sources have the passage than one window retrieves, so the cutoffs must be global. The
/// library reads the cache directory from the environment, so the test runs in a child process.
#[test]
fn shards_give_the_result_of_one_index() {
    const DIRECTORY_VARIABLE: &str = "PLAGINDEX_TEST_SHARD_DIRECTORY";
    let Some(directory) = std::env::var_os(DIRECTORY_VARIABLE) else {
        let sandbox = create_sandbox();
        for number in 0..30 {
            let prefix = generate_text(3000 + number, 1 + number as usize % 5, Wording::Original);
            let text = format!("{prefix} {}", generate_passage(2, Wording::Original));
            sandbox.write(&format!("part-{}/{number}.txt", number % 2), text);
        }
        sandbox.ok("build part-0 -o 0.plx --semantic --model model");
        sandbox.ok("build part-1 -o 1.plx --semantic --model model");
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "semantic::searching::shards_give_the_result_of_one_index"])
            .env(DIRECTORY_VARIABLE, sandbox.path(""))
            .env("PLAGINDEX_CACHE", sandbox.path("cache"))
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        return assert!(stdout.contains("1 passed"), "{stdout}");
    };
    let paths = ["0.plx", "1.plx"].map(|name| std::path::Path::new(&directory).join(name));
    let shards = paths.each_ref().map(|path| Index::open(path).unwrap());
    let document =
        Document::new("essay", surround_passage(&generate_passage(2, Wording::Translation), 100));
    let options = QueryOptions::default();
    let search = ShardSearch::query(&options).unwrap();
    let mut frequencies = shards[0].frequencies(&document).unwrap();
    frequencies.add(&search.count_frequencies(&shards[1], &document).unwrap()).unwrap();
    let matches =
        shards.iter().map(|shard| search.matches(shard, &document, &frequencies).unwrap());
    let report = search.report(&document, matches).unwrap();
    assert!(report.sources[0].passages[0].also_in_count >= 10);
    assert_eq!(report, Index::open_all(paths).unwrap().query_document(document, &options).unwrap());
}

#[test]
fn pan_xml_joins_a_translation_with_the_copied_rest_of_its_paragraph() {
    let sandbox = create_sandbox();
    let [copied, original] = [prose(1, 60), generate_passage(1, Wording::Original)];
    sandbox.write("source.txt", format!("{copied} {original}"));
    for (separator, expected_count) in [(" ", 1), ("\n\n", 2)] {
        sandbox.write(
            "essay.txt",
            format!("{copied}{separator}{}", generate_passage(1, Wording::Translation)),
        );
        let line = "compare essay.txt source.txt --semantic --model model";
        assert_eq!(passages(&sandbox.report(line)).len(), 2);
        sandbox.ok(&format!("{line} --format pan -o pan"));
        let xml = String::from_utf8(sandbox.read("pan/essay.xml")).unwrap();
        assert_eq!(xml.matches("<feature").count(), expected_count);
    }
}
