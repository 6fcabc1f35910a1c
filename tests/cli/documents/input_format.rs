//! `--input-format`.

use std::fs::File;

use plagindex::{Inputs, ReadOptions};

use super::found;
use crate::support::{Run, Sandbox, prose};

#[test]
fn text_reads_markup_and_records_as_they_are() {
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("a.html", "<html><b>Tide</b> &amp; mills"),
        ("a", "<!doctype html><p>Tide"),
        ("a.rtf", r"{\rtf1 Tide}"),
        ("a.tex", r"\emph{Tide}"),
        ("a.csv", "id,text\n1,Tide\n"),
        ("a.eml", "Subject: Tide\n\nmills"),
    ] {
        let line = format!("extract {name} --input-format text");
        assert_eq!(sandbox.write(name, content).ok(&line), content);
    }
}

#[test]
fn it_overrides_the_name_in_directories_and_on_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("s/export.txt", "id,text\n1,Tide\n2,mills\n");
    assert_eq!(found(&sandbox, "s --input-format CSV"), ["1", "2"]);
    let mut command = sandbox.command("extract - --input-format csv");
    command.stdin(File::open(sandbox.path("s/export.txt")).unwrap());
    assert_eq!(Run::from(command.output().unwrap()).stdout, "Tide\n\u{c}\nmills");
}

#[test]
fn every_listed_name_is_valid() {
    for &name in ReadOptions::INPUT_FORMATS {
        let options = ReadOptions { input_format: Some(name.into()), ..ReadOptions::default() };
        assert!(Inputs::new(&["-"], &options).is_ok(), "{name}");
    }
    let message = Sandbox::new().write("a", "").error("extract a --input-format png");
    assert!(message.contains("--input-format") && message.contains("parquet"), "{message}");
}

#[test]
fn pairs_and_templates_are_not_read_as_records() {
    let (sandbox, text) = (Sandbox::new(), prose(1, 200));
    let record = serde_json::json!({"text": text}).to_string();
    sandbox.write("d/a", &record).write("s/b", &record);
    for name in ["pairs.tsv", "pairs.csv"] {
        sandbox.write(name, "a\tb\n");
        let line = format!("compare d s --pairs {name} --input-format jsonl");
        assert_eq!(sandbox.report(&line)["similarity"], 1.0);
    }
    for name in ["template.txt", "template.csv"] {
        sandbox.write(name, &text);
        let line = format!("compare d/a s/b --template {name} --input-format jsonl --format json");
        let reports = crate::support::json_lines(&sandbox.run(&line).stdout);
        assert_eq!(reports[0]["similarity"], 0.0);
    }
}
