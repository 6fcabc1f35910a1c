//! `--decisions`. `tools/browser/review.test.js` tests the page that saves them.

use plagindex::hash_text;
use serde_json::{Value, json};

use crate::support::{
    Sandbox, generate_sentence, get_similarity, ids, items, json_lines, list_reasons, passages,
};

const QUERY: &str = "query sources essay.txt";

/// Four paragraphs of 50 words. The first is in `a.txt`, and the third in `b.txt`.
fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let paragraphs = [1, 2, 3, 4].map(|seed| generate_sentence(seed, 50));
    sandbox.write("essay.txt", paragraphs.join("\n\n"));
    sandbox.write("sources/a.txt", &paragraphs[0]).write("sources/b.txt", &paragraphs[2]);
    sandbox
}

/// The decision file of the document at `path`, whose id is that path.
fn format_decisions(sandbox: &Sandbox, path: &str, decisions: Value) -> String {
    let sha256 = hash_text(str::from_utf8(&sandbox.read(path)).unwrap());
    json!({"plagindex_decisions": 1, "document": path, "sha256": sha256, "decisions": decisions})
        .to_string()
}

fn write_decisions(sandbox: &Sandbox, decisions: Value) {
    sandbox.write("d.json", format_decisions(sandbox, "essay.txt", decisions));
}

/// The report with `--decisions d.json`, and standard error.
fn query_with_decisions(sandbox: &Sandbox, command: &str) -> (Value, String) {
    let run = sandbox.run(&format!("{command} --decisions d.json --format json"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    (json_lines(&run.stdout).remove(0), run.stderr)
}

fn get_first_range(sandbox: &Sandbox) -> Value {
    let report = sandbox.report(QUERY);
    json!({"offset": passages(&report)[0]["offset"], "length": passages(&report)[0]["length"]})
}

#[test]
fn dismissed_source_stays_visible_with_its_note() {
    let sandbox = create_sandbox();
    write_decisions(&sandbox, json!([{"source": "sources/a.txt", "note": "own draft"}]));
    let (report, stderr) = query_with_decisions(&sandbox, QUERY);
    assert_eq!((get_similarity(&report), &*stderr), (0.25, ""));
    assert_eq!(report["similarity_without_exclusions"], 0.5);
    assert_eq!(list_reasons(&report), ["", "reviewer"]);
    assert_eq!(report["decisions"][0]["note"], "own draft");
    let (listing, _) =
        query_with_decisions(&sandbox, &format!("{QUERY} --min-source-similarity 9"));
    assert_eq!(listing, report);
    for (format, expected) in [
        ("text", "Dismissed by a reviewer: sources/a.txt (\"own draft\")"),
        ("csv", "\"reviewer\""),
        ("html", "<q dir=\"auto\">own draft</q>"),
    ] {
        let output = sandbox.ok(&format!("{QUERY} --decisions d.json --format {format}"));
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn decisions_apply_after_index_has_grown() {
    let sandbox = create_sandbox();
    let (range, mut one_match) = (get_first_range(&sandbox), get_first_range(&sandbox));
    one_match["source"] = "sources/a.txt".into();
    // The new source is three words longer, so it takes the passage over.
    let essay = String::from_utf8(sandbox.read("essay.txt")).unwrap();
    sandbox.write("sources/new.txt", Vec::from_iter(essay.split_whitespace().take(53)).join(" "));
    assert_eq!(ids(&sandbox.report(QUERY)["sources"]), ["sources/new.txt", "sources/b.txt"]);

    for (decision, expected_similarity) in
        [(range, 0.25), (one_match, 0.515), (json!({"source": "sources/a.txt"}), 0.515)]
    {
        write_decisions(&sandbox, json!([decision]));
        let (report, _) = query_with_decisions(&sandbox, QUERY);
        assert_eq!(get_similarity(&report), expected_similarity, "{decision}");
        assert_eq!(passages(&report).iter().flat_map(|it| items(&it["also_in"])).count(), 1);
        assert!(report.to_string().contains(r#""excluded":"reviewer","id":"sources/a.txt""#));
    }
}

#[test]
fn dismissed_range_leaves_rest_of_longer_match() {
    let sandbox = create_sandbox();
    write_decisions(&sandbox, json!([get_first_range(&sandbox)]));
    sandbox.write("sources/whole.txt", sandbox.read("essay.txt"));
    let (report, _) = query_with_decisions(&sandbox, QUERY);
    assert_eq!(get_similarity(&report), 0.75);
    assert_eq!(report["excluded"][0]["reason"], "reviewer");
}

#[test]
fn dismissed_draft_reveals_mosaic() {
    let sandbox = Sandbox::new();
    let sentences = Vec::from_iter((0..12).map(|seed| generate_sentence(seed, 14)));
    for (sentence, seed) in sentences.iter().zip(100..) {
        let [before, after] = [seed, seed + 100].map(|seed| generate_sentence(seed, 40));
        sandbox.write(&format!("sources/{seed}.txt"), format!("{before} {sentence} {after}"));
    }
    let essay = format!("{} {}", sentences.join(" "), generate_sentence(50, 168));
    sandbox.write("essay.txt", &essay).write("sources/draft.txt", &essay);
    assert_eq!(ids(&sandbox.report(QUERY)["sources"]), ["sources/draft.txt"]);

    write_decisions(&sandbox, json!([{"source": "sources/draft.txt"}]));
    let (report, _) = query_with_decisions(&sandbox, QUERY);
    let expected = sandbox.report(&format!("{QUERY} --exclude-source sources/draft.txt"));
    assert_eq!([&report, &expected].map(get_similarity), [0.5; 2]);
    assert_eq!(ids(&report["sources"]), ids(&expected["sources"]));
}

#[test]
fn decisions_never_apply_silently_to_another_document() {
    let sandbox = create_sandbox();
    write_decisions(&sandbox, json!([{"source": "sources/a.txt"}]));
    let essay = sandbox.read("essay.txt");
    sandbox.write("copy.txt", &essay).write("batch/essay.txt", &essay);
    sandbox.write("edited/essay.txt", [&essay[..], b"\n"].concat());
    sandbox.write("other.txt", [&essay[..], b"\n"].concat());
    for (path, expected_similarity, expected_warning) in [
        ("edited/essay.txt", 0.5, "was saved for a different text"),
        ("other.txt", 0.5, "the file for \"essay.txt\" is not applied"),
        ("copy.txt", 0.5, "the file for this text was saved for \"essay.txt\""),
        ("batch", 0.25, "applies the file for \"essay.txt\""),
    ] {
        let (report, stderr) = query_with_decisions(&sandbox, &format!("query sources {path}"));
        assert_eq!(get_similarity(&report), expected_similarity, "{path}");
        assert!(stderr.contains(expected_warning) && stderr.lines().count() == 1, "{stderr}");
    }
    let page = sandbox.ok("query sources edited/essay.txt --decisions d.json --format html");
    assert!(page.contains("not applied: they were saved for a different text"));
}

#[test]
fn warns_about_unmatched_source_and_differing_files() {
    let sandbox = create_sandbox();
    write_decisions(&sandbox, json!([{"source": "sources/a.txt"}, {"source": "gone.txt"}]));
    let second_file = format_decisions(&sandbox, "essay.txt", json!([{"source": "sources/b.txt"}]));
    sandbox.write("e.json", second_file);
    let (report, stderr) = query_with_decisions(&sandbox, &format!("{QUERY} --decisions e.json"));
    assert_eq!(get_similarity(&report), 0.0);
    assert!(stderr.contains("has 2 files for this document"), "{stderr}");
    assert!(stderr.contains("names the source \"gone.txt\", which has no match"), "{stderr}");
}

#[test]
fn directory_of_decisions_applies_to_batch_and_cross() {
    let sandbox = create_sandbox();
    sandbox.write("sources/essay.txt", sandbox.read("essay.txt"));
    for (name, path, source) in [("1", "sources/essay.txt", "a"), ("2", "sources/b.txt", "essay")] {
        let decisions = json!([{"source": format!("sources/{source}.txt")}]);
        let file = format_decisions(&sandbox, path, decisions);
        sandbox.write(&format!("sources/review/{name}.json"), file);
    }
    sandbox.write("sources/review/late.txt", generate_sentence(9, 50));
    for command in ["cross sources", "query sources sources"] {
        let run = sandbox.run(&format!("{command} --decisions sources/review --format json"));
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        let similarities = Vec::from_iter(json_lines(&run.stdout).iter().map(get_similarity));
        assert_eq!(similarities, [1.0, 0.0, 0.25, 0.0], "{command}");
    }
}

#[test]
fn cross_lists_dismissed_pair_and_keeps_group() {
    let sandbox = Sandbox::new();
    let [grouped, paired] = [1, 2].map(|seed| generate_sentence(seed, 50));
    for number in 0..5 {
        let [middle, end] = [10, 20].map(|seed| generate_sentence(seed + number, 50));
        let end = if number < 2 { &paired } else { &end };
        sandbox.write(&format!("class/{number}.txt"), format!("{grouped} {middle} {middle} {end}"));
    }
    let sources = Vec::from_iter((1..4).map(|it| json!({"source": format!("class/{it}.txt")})));
    let range = json!({"offset": 0, "length": grouped.len()});
    for (decisions, expected_similarity) in
        [(sources.clone(), 0.25), ([sources, vec![range]].concat(), 0.0)]
    {
        sandbox.write("d.json", format_decisions(&sandbox, "class/0.txt", json!(decisions)));
        let (report, _) = query_with_decisions(&sandbox, "cross class --group-threshold 2");
        assert_eq!(get_similarity(&report), expected_similarity);
        assert!(list_reasons(&report).contains(&"reviewer"), "{report}");
    }
}

#[test]
fn decisions_apply_to_compare() {
    let sandbox = create_sandbox();
    write_decisions(&sandbox, json!([{"source": "a.txt"}]));
    sandbox.write("pairs", "essay.txt a.txt\nessay.txt b.txt");
    let run = sandbox.run("compare . sources --pairs pairs --decisions d.json --format json");
    assert_eq!(Vec::from_iter(json_lines(&run.stdout).iter().map(get_similarity)), [0.0, 0.25]);
    assert_eq!(run.stderr, "");
}

#[test]
fn anonymous_report_hides_ids_in_decisions() {
    let sandbox = create_sandbox();
    for number in 0..25 {
        sandbox.write(&format!("sources/copy-{number}.txt"), sandbox.read("sources/b.txt"));
    }
    let note = "a.txt is a draft, like sources/copy-9.txt; data.txt is not";
    write_decisions(
        &sandbox,
        json!([{"source": "sources/a.txt", "note": note}, {"source": "x/y"}]),
    );
    for format in ["text", "json", "csv", "html"] {
        let flags = format!("--decisions d.json --anonymous-sources --format {format}");
        let output = sandbox.ok(&format!("{QUERY} {flags} --exclude-source sources/copy-1.txt"));
        for id in ["sources/", " a.txt", "b.txt", "copy-", "x/y"] {
            assert!(!output.contains(id), "{format} has {id}");
        }
        let expected = "Source 2 is a draft, like an unlisted source; data.txt is not";
        assert!(format == "csv" || output.contains(expected), "{output}");
    }
}

#[test]
fn reads_decision_file_as_editors_save_it() {
    let sandbox = create_sandbox();
    let decisions = json!([{"source": "sources/a.txt", "note": "déjà vu", "offset": null}]);
    let file = format!("\u{feff}{}\r\n", format_decisions(&sandbox, "essay.txt", decisions));
    for bytes in [file.encode_utf16().flat_map(u16::to_le_bytes).collect(), file.into_bytes()] {
        let (report, _) = query_with_decisions(sandbox.write("d.json", bytes), QUERY);
        assert_eq!(report["decisions"][0]["note"], "déjà vu");
    }
}

#[test]
fn rejects_invalid_decision_file() {
    let sandbox = create_sandbox();
    let format_file = |decision| format_decisions(&sandbox, "essay.txt", json!([decision]));
    let valid_file = format_file(json!({"source": "a"}));
    for (content, expected) in [
        (sandbox.ok(&format!("{QUERY} --format json")), "missing field `plagindex_decisions`"),
        (String::new(), "EOF"),
        (valid_file.replace(":1,", ":2,"), "its version is 2"),
        (valid_file.replace("sha256\":\"", "sha256\":\"00"), "64 lowercase hexadecimal"),
        (format_file(json!({"sorce": "a", "offset": 0, "length": 9})), "unknown field `sorce`"),
        (format_file(json!({"note": "a"})), "decision 1 needs"),
        (format_file(json!({"source": "a", "offset": 3})), "decision 1 needs"),
    ] {
        let error = sandbox.write("d.json", content).error(&format!("{QUERY} --decisions d.json"));
        assert!(error.contains("--decisions d.json") && error.contains(expected), "{error}");
    }
    assert!(sandbox.error(&format!("{QUERY} --decisions missing.json")).contains("missing.json"));
}
