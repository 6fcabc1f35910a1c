//! JSON Lines and JSON arrays.

use std::fs::File;

use serde_json::json;

use super::{assert_not_read, found};
use crate::support::{Run, Sandbox, json_lines};

const CLEAN: &str = "{\"id\":\"a\",\"text\":\"één\"}\n{\"id\":\"b\",\"text\":\"two\"}\n";

#[test]
fn files_as_programs_save_them_read_like_clean_ones() {
    let sandbox = Sandbox::new();
    let expected = sandbox.write("a.jsonl", CLEAN).ok("extract a.jsonl --format json");
    assert_eq!(json_lines(&expected)[0], json!({"id": "a", "text": "één"}));
    let marked = format!("\u{feff}{CLEAN}");
    let variants = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace('\n', "\n\n \t\n").into_bytes(),
        CLEAN.replace('é', "\\u00e9").into_bytes(),
        CLEAN.trim_end().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
    ];
    for variant in variants {
        assert_eq!(
            sandbox.write("a.NDJSON", variant).ok("extract a.NDJSON --format json"),
            expected
        );
    }
}

#[test]
fn numbers_stay_as_written_and_other_fields_are_metadata() {
    let line = r#"{"key": 123456789012345678901, "body": "cut \ud83d", "year": 1790, "by": "A", "no": null}"#;
    let sandbox = Sandbox::new();
    let expected =
        json!({"id": "123456789012345678901", "text": "cut \u{fffd}", "year": "1790", "by": "A"});
    let fields = "--id-field key --text-field body";
    assert_eq!(
        sandbox.write("a.jsonl", line).report(&format!("extract a.jsonl {fields}")),
        expected
    );
    let mut piped = sandbox.command(&format!("extract - {fields} --format json"));
    let output = piped.stdin(File::open(sandbox.path("a.jsonl")).unwrap()).output().unwrap();
    assert_eq!(json_lines(&Run::from(output).stdout), [expected]);
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", format!("\r\n{{broken\r\n{{\"id\":1}}\n{{\"text\":\"\"}}\n{CLEAN}"));
    assert_eq!(found(&sandbox, "a.jsonl --id-field id"), ["a", "b"]);
    let run = sandbox.run("extract a.jsonl --id-field id");
    assert_eq!(run.status, Some(3));
    for (number, says) in [(2, "JSON"), (3, "--text-field"), (4, "--id-field")] {
        let place = format!("a.jsonl, line {number}:");
        let named = |line: &str| line.contains(&place) && line.contains(says);
        assert!(run.stderr.lines().any(named), "{}", run.stderr);
    }
}

#[test]
fn json_layouts_give_the_same_records() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet = ['"', '\\', '{', '}', '[', ']', ',', '\n', 'é', 'a'];
    // Several read buffers long, so that escapes and braces fall on their boundaries.
    let records: Vec<_> = (0..2000)
        .map(|id| {
            let text: String =
                (0..random.usize(..400)).filter_map(|_| random.choice(alphabet)).collect();
            json!({"id": id.to_string(), "text": text})
        })
        .collect();
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("a.json", json!(records).to_string()),
        ("a.json", format!("\u{feff} {:#}\r\n", json!(records))),
        ("a.json", records.iter().map(|record| format!("{record}\n")).collect()),
        ("a.json", records.iter().map(|record| format!("{record:#}")).collect()),
        ("a.jsonl", format!("{:#}", json!(records))),
    ] {
        assert!(sandbox.write(name, content).reports(&format!("extract {name}")) == records);
    }
}

#[test]
fn invalid_and_truncated_arrays_are_reported() {
    let sandbox = Sandbox::new();
    for tail in ["", r#", {"text": "b"#, ", 7]"] {
        sandbox.write("a.json", format!(r#"[{{"body": {{}}}}, {{"text": "a"}}{tail}"#));
        assert_eq!(found(&sandbox, "a.json"), ["a.json#2"]);
        let message =
            assert_not_read(&sandbox, "a.json", &["a.json, record 1", "a.json, record 3"]);
        assert!(message.contains(r#"(other fields: "body"); use --text-field"#), "{message}");
    }
}

#[test]
fn records_without_an_id_are_numbered() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s/a.jsonl",
        "{\"text\":\"a\"}\n\n{\"id\":\"b\",\"text\":\"b\"}\n{\"id\":null,\"text\":\"c\"}",
    );
    assert_eq!(found(&sandbox, "s"), ["s/a.jsonl#1", "b", "s/a.jsonl#3"]);
}

#[test]
fn repeated_text_fields_are_joined_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        r#"{"id": 1, "answer": "Twice.", "hint": null, "question": "How often?", "by": "A"}"#,
    );
    let flags = "--text-field question --text-field hint --text-field answer";
    let expected = json!({"id": "1", "text": "How often?\n\nTwice.", "by": "A"});
    assert_eq!(sandbox.report(&format!("extract a.jsonl {flags}")), expected);
    let run = sandbox.run("extract a.jsonl --text-field question --text-field anwser");
    assert!(run.stdout == "How often?" && run.stderr.contains("anwser"), "{}", run.stderr);

    let options = plagindex::ReadOptions {
        text_field: Some("answer".into()),
        text_fields: vec!["question".into()],
        ..Default::default()
    };
    let document = plagindex::Document::read(sandbox.path("a.jsonl"), &options).unwrap();
    assert_eq!(document.text, "Twice.\n\nHow often?");
}
