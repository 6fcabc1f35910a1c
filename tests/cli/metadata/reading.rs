use serde_json::{Value, json};

use crate::support::{Sandbox, get_similarity, json_lines, prose};

/// The metadata of each document that `extract` reads, and the warnings.
#[track_caller]
fn extract_metadata(sandbox: &Sandbox, arguments: &str) -> (Value, String) {
    let run = sandbox.run(&format!("extract {arguments} --format json"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let mut records = json_lines(&run.stdout);
    for record in &mut records {
        record.as_object_mut().unwrap().retain(|field, _| field != "id" && field != "text");
    }
    (records.into(), run.stderr)
}

#[test]
fn table_is_read_as_people_save_it() {
    let sandbox = Sandbox::new();
    sandbox.write("class/e\u{301}.txt", prose(1, 30));
    let utf16 = "\u{feff}id\tauthor\r\né.txt\tAuthor, É\r\n".encode_utf16();
    let utf16 = Vec::from_iter(utf16.flat_map(u16::to_le_bytes));
    for (name, content) in [
        ("a.csv", "id,author\nclass/é.txt,\"Author, É\"\n".as_bytes()),
        (
            "b.csv",
            "\u{feff}sep=;\r\nClass list;;\r\n ID ;author;x\r\né.txt ;Author, É;\r\n;;\r\n"
                .as_bytes(),
        ),
        ("c.csv --encoding windows-1252", b"id;author\r\n.\\class\\\xE9.txt;Author, \xC9\r\n"),
        ("d.txt", &utf16),
        ("e.jsonl", r#"{"id": "é.txt", "author": "Author, É", "date": null}"#.as_bytes()),
        ("f", r#"[{"id": "é.txt", "author": "Author, É"}]"#.as_bytes()),
    ] {
        sandbox.write(name.split(' ').next().unwrap(), content);
        let actual = extract_metadata(&sandbox, &format!("class --metadata {name}"));
        assert_eq!(actual, (json!([{"author": "Author, É"}]), String::new()), "{name}");
    }
}

#[test]
fn invalid_table_or_pattern_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", prose(1, 30));
    for (name, content, expected) in [
        ("t.csv", &b"file,author\na.txt,x\n"[..], "--metadata t.csv: no column \"id\""),
        ("t.csv", b"id,author\n,x\n", "record 1: no id"),
        ("t.csv", b"id,author\na.txt,x,y\n", "3 cells under 2 columns"),
        ("t.csv", b"id,author\na.txt,x\na.txt,y\n", "record 2: the id \"a.txt\" has two values"),
        ("t.csv", b"id,author\na.txt,Author \xC9\n", "--encoding"),
        ("t.jsonl", b"{\"id\": \"a.txt\"}\n{\n", "line 2: not a JSON object"),
        ("t.csv", b"id,author\n", "it has no rows"),
        ("t.xlsx", b"PK", "save it as CSV"),
    ] {
        let line = format!("build a.txt -o a.plx --metadata {name}");
        let message = sandbox.write(name, content).error(&line);
        assert!(message.contains(expected), "{message}");
    }
    assert!(sandbox.error("extract a.txt --metadata missing.csv").contains("missing.csv"));
    assert!(sandbox.error("extract a.txt --metadata-pattern (a)").contains("no named group"));
    assert!(sandbox.error("extract a.txt --metadata-pattern (?<a>").contains("unclosed group"));
}

#[test]
fn row_names_one_document_by_its_id_or_path() {
    let sandbox = Sandbox::new();
    for name in ["work/class/a.txt", "work/class/late/a.txt", "work/other/a.txt"] {
        sandbox.write(name, prose(1, 30));
    }
    // The table is in the input directory, and is not a document.
    sandbox.write("work/class/t.csv", "id,author\na.txt,x\nwork/other/a.txt,y\n");
    let extract = |path| extract_metadata(&sandbox, &format!("{path} --metadata work/class/t.csv"));
    let (metadata, warning) = extract("work/class");
    assert_eq!(metadata, json!([{"author": "x"}, {}]));
    assert!(warning.contains("1 of 2 rows matched no document"), "{warning}");
    assert!(warning.contains("\"work/other/a.txt\" (one id is \"class/a.txt\")"), "{warning}");
    assert_eq!(extract("work/other/a.txt").0, json!([{"author": "y"}]));

    let run =
        sandbox.run("compare work/class/a.txt work/class/late/a.txt --metadata work/class/t.csv");
    assert!(run.stderr.contains("matched several documents, such as \"a.txt\""), "{}", run.stderr);
}

#[test]
fn row_overrides_pattern_and_pattern_overrides_record() {
    let sandbox = Sandbox::new();
    let record = json!({"id": "p-q", "text": "Text.", "a": "record", "b": "record", "c": "record"});
    sandbox.write("r.jsonl", record.to_string()).write("t.csv", "id,A,b\np-q,row,\n");
    let arguments = "r.jsonl --metadata t.csv --metadata-pattern (?<a>.)-(?<b>.)(?<c>z)?";
    let expected = json!([{"A": "row", "b": "q", "c": "record"}]);
    assert_eq!(extract_metadata(&sandbox, arguments), (expected, String::new()));
}

#[test]
fn every_command_reports_unmatched_rows_and_patterns() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a.txt", prose(1, 30)).write("class/b.txt", prose(2, 30));
    sandbox
        .write("t.csv", "id,author\na.txt,x\ntypo.txt,y\n")
        .write("pairs", "a.txt b.txt\nb.txt a.txt");
    for command in [
        "build class -o a.plx",
        "add a.plx class",
        "query class class",
        "compare --pairs pairs class class",
        "cross class",
        "rank a.plx class",
        "extract class",
    ] {
        let run =
            sandbox.run(&format!("{command} --metadata t.csv --metadata-pattern (?<x>pairs)"));
        let [rows, pattern] =
            Vec::from_iter(run.stderr.lines().filter(|it| it.contains("warning")))[..]
        else {
            panic!("{command}: {}", run.stderr)
        };
        assert!(
            rows.contains("--metadata: 1 of 2 rows") && rows.contains("\"typo.txt\""),
            "{rows}"
        );
        assert!(pattern.contains("--metadata-pattern \"(?<x>pairs)\" matched no"), "{pattern}");
        assert_eq!(run.status, Some(0));
    }
    assert!(sandbox.run("cross a.plx --metadata t.csv").stderr.contains("an index file keeps"));
}

#[test]
fn pattern_excludes_pairs_within_one_submission() {
    let sandbox = Sandbox::new();
    for (name, seed) in [("s1/a", 1), ("s1/b", 1), ("s2/a", 2), ("s3/a", 2)] {
        sandbox.write(&format!("class/{name}.txt"), prose(seed, 60));
    }
    let line = "cross class --metadata-pattern /(?<submission>[^/]+)/ --exclude-same submission";
    let similarities = Vec::from_iter(sandbox.reports(line).iter().map(get_similarity));
    assert_eq!(similarities, [0.0, 0.0, 1.0, 1.0]);
}

#[cfg(unix)]
#[test]
fn index_is_no_more_readable_than_the_table() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("a.txt", prose(1, 30)).write("t.csv", "id,grade\na.txt,3\n");
    std::fs::set_permissions(sandbox.path("t.csv"), PermissionsExt::from_mode(0o600)).unwrap();
    sandbox.ok("build a.txt -o a.plx --metadata t.csv");
    assert_eq!(sandbox.path("a.plx").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(all(feature = "archives", feature = "html"))]
#[test]
fn moodle_export_excludes_only_the_same_student() {
    let sandbox = Sandbox::new();
    // Each line is a member, the seed of its text, and the similarity that it has.
    let drafts = [
        ("Student A_101_assignsubmission_onlinetext_/onlinetext.html", 1, 0.0),
        ("Participant_102_assignsubmission_file_/essay.txt", 2, 0.0),
    ];
    let finals = [
        ("Participant_205_assignsubmission_file_/essay.txt", 2, 1.0),
        ("Student A_201_assignsubmission_file/essay.txt", 1, 0.0),
        ("Student A_201_assignsubmission_onlinetext/onlinetext.html", 1, 0.0),
        ("Student B_202_assignsubmission_file_essay.txt", 3, 1.0),
        ("Student B_203_assignsubmission_file_essay.txt", 3, 1.0),
    ];
    for (export, members) in [("draft", &drafts[..]), ("final", &finals)] {
        let members =
            Vec::from_iter(members.iter().map(|&(name, seed, _)| (name, prose(seed, 60))));
        sandbox.write(&format!("{export}.zip"), crate::documents::zip(&members));
        for (name, text) in members {
            sandbox.write(&format!("{export}/{name}"), text);
        }
    }
    for extension in ["", ".zip"] {
        sandbox.ok(&format!("build draft{extension} -o a.plx --force"));
        let line = format!("query a.plx final{extension} --among --exclude-same author");
        let reports = sandbox.reports(&line);
        assert_eq!(Vec::from_iter(reports.iter().map(get_similarity)), finals.map(|it| it.2));
        assert_eq!(reports[1]["metadata"], json!({"author": "Student A"}));
    }
    let mut command = sandbox.command("query a.plx --exclude-same author --format json");
    let output = command.arg(format!("final/{}", finals[1].0)).output().unwrap();
    assert_eq!(get_similarity(&serde_json::from_slice(&output.stdout).unwrap()), 0.0);

    sandbox.write("t.csv", format!("id,author\n{},s1043\n", drafts[1].0));
    let (metadata, _) = extract_metadata(&sandbox, "draft.zip --metadata t.csv");
    assert_eq!(metadata, json!([{"author": "s1043"}, {"author": "Student A"}]));
}
