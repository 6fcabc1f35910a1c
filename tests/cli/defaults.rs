//! Default settings give no wrong score, skip nothing silently and leak nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, ids, items, json_lines, passages, prose, replace_words};

/// The offsets of the words of `text`, which is ASCII, that the passages of `report` match.
fn find_matched_words(text: &str, report: &Value) -> BTreeSet<usize> {
    let stretches = passages(report).into_iter().flat_map(|passage| items(&passage["stretches"]));
    let offsets = stretches.flat_map(|stretch| {
        let [offset, length] =
            ["offset", "length"].map(|it| stretch[it].as_u64().unwrap() as usize);
        offset..offset + length
    });
    let is_space = |offset: usize| text.as_bytes()[offset].is_ascii_whitespace();
    offsets.filter(|&offset| !is_space(offset) && (offset == 0 || is_space(offset - 1))).collect()
}

#[test]
fn paraphrase_does_not_displace_verbatim_sources() {
    for margin_word_count in [0, 75] {
        let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
        let chapters: Vec<_> = (0..4).map(|seed| prose(seed, 200)).collect();
        for (index, chapter) in chapters.iter().enumerate() {
            sandbox.write(&format!("src/{index}.txt"), chapter);
        }
        let body = chapters.join(" ");
        sandbox.write("essay.txt", format!("{body} {}", prose(9, 2 * margin_word_count)));
        let expected = sandbox.report("query src essay.txt");
        sandbox.write("src/paraphrase.txt", replace_words(&body, 0.3, &mut rng));
        let actual = sandbox.report("query src essay.txt");
        assert_eq!(actual["similarity"], expected["similarity"]);
        assert_eq!(ids(&actual["sources"]), ids(&expected["sources"]));
        let lists_paraphrase = |passage: &&Value| {
            ids(&passage["also_in"]) == ["src/paraphrase.txt"]
                && passage["also_in"][0]["equal"] == false
        };
        assert!(passages(&actual).iter().all(lists_paraphrase), "{actual}");
    }
}

#[test]
fn similarity_is_the_union_over_sources() {
    for seed in 0..12 {
        let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
        let essay = prose(seed, 500);
        let words: Vec<_> = essay.split_whitespace().collect();
        sandbox.write("essay.txt", &essay);
        let mut expected = BTreeSet::new();
        for index in 0..rng.usize(2..7) {
            let start = rng.usize(..400);
            let copied = words[start..rng.usize(start + 60..=500)].join(" ");
            let probability = *rng.choice(&[0.0, 0.05, 0.15, 0.3]).unwrap();
            sandbox
                .write(&format!("src/{index}.txt"), replace_words(&copied, probability, &mut rng));
        }
        // Excluding the other sources isolates one, and leaves the collection's statistics alone.
        for index in 0..7 {
            let report =
                sandbox.report(&format!("query src essay.txt --exclude-source src/[!{index}].txt"));
            let own = items(&report["sources"])
                .iter()
                .filter(|it| it["id"] == format!("src/{index}.txt"));
            expected
                .extend(find_matched_words(&essay, &json!({"sources": own.collect::<Vec<_>>()})));
        }
        let report = sandbox.report("query src essay.txt");
        assert_eq!(report["similarity"], expected.len() as f64 / 500.0, "seed {seed}");
    }
}

#[test]
fn equal_id_sets_nothing_aside_unless_requested() {
    let (sandbox, essay) = (Sandbox::new(), prose(1, 100));
    let record = format!("{}\n", json!({"id": "task/2", "text": essay}));
    sandbox.write("train.jsonl", &record).write("test.jsonl", &record);
    sandbox.write("first/term/essay.txt", &essay).write("second/term/essay.txt", &essay);
    sandbox.ok("build train.jsonl -o records.plx");
    sandbox.ok("build first/term -o files.plx");
    for (line, id) in [
        ("query records.plx test.jsonl", "task/2"),
        ("query records.plx test.jsonl --among", "task/2"),
        ("query files.plx second/term/essay.txt", "term/essay.txt"),
        ("query files.plx first/term", "term/essay.txt"),
        ("query first/term second/term", "term/essay.txt"),
    ] {
        let run = sandbox.run(&format!("{line} --format json"));
        assert_eq!(json_lines(&run.stdout)[0]["similarity"], 1.0, "{line}");
        assert!(run.stderr.contains("--skip-same-id") && run.stderr.contains(id), "{line}");
        for option in ["--skip-same-id".to_owned(), format!("--self {id}")] {
            let report = sandbox.report(&format!("{line} {option}"));
            assert_eq!((&report["similarity"], &report["set_aside"]), (&json!(0.0), &json!([id])));
        }
    }
    assert!(sandbox.error("query files.plx test.jsonl --self unknown").contains("unknown"));
}

#[test]
fn directory_sets_aside_the_very_same_file() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a.txt", prose(1, 100));
    sandbox.write("class/all.jsonl", json!({"id": "b", "text": prose(2, 100)}).to_string());
    for (line, expected) in [
        ("query class class/a.txt", "class/a.txt"),
        ("query class class/../class/a.txt --among", "class/a.txt"),
        ("query ./class class/all.jsonl", "b"),
    ] {
        let report = sandbox.report(line);
        assert_eq!(
            (&report["similarity"], &report["set_aside"]),
            (&json!(0.0), &json!([expected]))
        );
    }
}

#[test]
fn skip_same_id_does_not_hide_another_document_of_the_batch() {
    let (sandbox, essay) = (Sandbox::new(), prose(1, 100));
    sandbox
        .write("src/a.txt", prose(2, 100))
        .write("x/essay.txt", &essay)
        .write("y/essay.txt", &essay);
    for report in sandbox.reports("query src x/essay.txt y/essay.txt --among --skip-same-id") {
        assert_eq!(report["similarity"], 1.0);
    }
}

#[test]
fn ineffective_exclusion_gives_a_warning() {
    let (sandbox, text) = (Sandbox::new(), prose(1, 100));
    sandbox.write("src/old.jsonl", json!({"id": "old", "author": "x", "text": text}).to_string());
    sandbox.write("new.jsonl", json!({"id": "new", "author": "x", "text": text}).to_string());
    sandbox.write("plain.txt", &text).write("short.txt", "Discuss this.");
    for command in ["query src new.jsonl", "compare new.jsonl src/old.jsonl", "cross src"] {
        let get_warning = |option: &str| sandbox.run(&format!("{command} {option}")).stderr;
        let warning = get_warning("--exclude-same auhtor");
        assert!(
            warning.contains("--exclude-same \"auhtor\"") && warning.contains("fields: author")
        );
        assert!(
            get_warning("--exclude-source missing.txt")
                .contains("--exclude-source \"missing.txt\"")
        );
        assert!(get_warning("--template short.txt").contains("Discuss this."));
        assert_eq!(
            get_warning("--exclude-same author --exclude-source o* --exclude-source old"),
            ""
        );
    }
    assert!(
        sandbox.run("query src plain.txt --exclude-same author").stderr.contains("has no value")
    );
}

#[test]
fn unchecked_document_does_not_pass_fail_at() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.txt", prose(1, 100)).write("src/short.txt", "See attachment.");
    for line in ["query src src/short.txt", "compare src/short.txt src/a.txt", "cross src"] {
        assert_eq!(sandbox.run(line).status, Some(0));
        let run = sandbox.run(&format!("{line} --fail-at 20"));
        assert!(run.status == Some(3) && run.stderr.contains("short.txt"), "{line}");
    }
}

#[test]
fn cross_lists_unreadable_files_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a.txt", prose(1, 100)).write("class/b.docx", [0, 1, 2]);
    sandbox.write("class/c.txt", prose(1, 100));
    let run = sandbox.run("cross class --format json");
    let statuses: Vec<_> = json_lines(&run.stdout).iter().map(|it| it["status"].clone()).collect();
    assert_eq!(statuses, ["checked", "unreadable", "checked"]);
    assert_eq!((run.status, run.stderr.matches("b.docx").count()), (Some(3), 1));
    for format in ["text", "csv"] {
        assert!(sandbox.run(&format!("cross class --format {format}")).stdout.contains("b.docx"));
    }
    sandbox.run("cross class --format html -o out");
    assert!(String::from_utf8(sandbox.read("out/index.html")).unwrap().contains("b.docx"));
}

#[cfg(unix)]
#[test]
fn index_is_no_more_readable_than_its_inputs() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let get_mode = |name: &str| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    sandbox.write("default", "");
    for (seed, (name, mode)) in (0..).zip([("public", 0o644), ("group", 0o640), ("private", 0o600)])
    {
        let path =
            sandbox.write(&format!("{name}.txt"), prose(seed, 50)).path(&format!("{name}.txt"));
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
        sandbox.ok(&format!("build {name}.txt -o {name}.plx"));
        assert_eq!(get_mode(&format!("{name}.plx")) & 0o644, mode & get_mode("default"));
    }
    sandbox.ok("merge public.plx private.plx -o merged.plx");
    sandbox.ok("build public.txt -o replaced.plx");
    sandbox.ok("build private.txt -o replaced.plx --force");
    sandbox.ok("query private.plx public.txt --format html -o report.html");
    sandbox.ok("add public.plx private.txt");
    for name in ["merged.plx", "replaced.plx", "report.html", "public.plx"] {
        assert_eq!(get_mode(name), 0o600, "{name}");
    }
}

#[test]
fn scoring_parameters_are_read_from_a_file_and_validated() {
    let (sandbox, source) = (Sandbox::new(), prose(1, 100));
    let edited = replace_words(&source, 0.3, &mut fastrand::Rng::with_seed(1));
    sandbox
        .write("a.txt", edited)
        .write("b.txt", source)
        .write("default.json", sandbox.ok("scoring"));
    let expected = sandbox.report("compare a.txt b.txt");
    assert!(expected["similarity"].as_f64() > Some(0.5));
    assert_eq!(sandbox.report("compare a.txt b.txt --scoring default.json"), expected);
    for (json, message) in
        [(r#"{"retrieval": {"decay": -1}}"#, "decay=-1"), (r#"{"unknown": 1}"#, "unknown")]
    {
        let error = sandbox.write("bad.json", json).error("compare a.txt b.txt --scoring bad.json");
        assert!(error.contains("--scoring") && error.contains(message), "{error}");
    }
}
