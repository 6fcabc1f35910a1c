use serde_json::{Value, json};

use crate::support::{Sandbox, get_similarity, ids, items, list_reasons, passages, prose};

/// Writes `records` to `name`, each with the same text.
fn write_copies(sandbox: &Sandbox, name: &str, records: impl IntoIterator<Item = Value>) {
    let format_line = |mut record: Value| {
        record["text"] = prose(1, 80).into();
        format!("{record}\n")
    };
    sandbox.write(name, String::from_iter(records.into_iter().map(format_line)));
}

/// The standard output of `line`, or for the formats that need a directory, all names and files.
fn read_output(sandbox: &Sandbox, line: &str, format: &str) -> String {
    if !["pan", "html"].contains(&format) {
        return sandbox.ok(&format!("{line} --format {format}"));
    }
    sandbox.ok(&format!("{line} --format {format} -o output/"));
    let paths = sandbox.path("output").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.map(|it| format!("{it:?}{}", std::fs::read_to_string(&it).unwrap()));
    let output = files.collect();
    std::fs::remove_dir_all(sandbox.path("output")).unwrap();
    output
}

#[test]
fn co_author_is_excluded_and_shared_given_name_is_not() {
    let sandbox = Sandbox::new();
    write_copies(&sandbox, "old.jsonl", [json!({"Authors": "Familya, Given; Familyb, Given"})]);
    for (authors, expected) in [
        (json!(["Given Familyc", " given FAMILYB "]), "same_field"),
        (json!("Familyc, Given and Familyd, Given"), ""),
    ] {
        write_copies(&sandbox, "new.jsonl", [json!({"authors": authors})]);
        let report = sandbox.report("compare new.jsonl old.jsonl --exclude-same authors");
        assert_eq!(list_reasons(&report), [expected]);
    }
}

#[test]
fn earliest_of_equal_sources_is_primary() {
    let sandbox = Sandbox::new();
    let dated = (1..30).map(|age| json!({"id": format!("{age:02}"), "Date": 2020 - age}));
    write_copies(&sandbox, "old.jsonl", dated.chain([json!({"id": "00"})]));
    sandbox.write("essay.txt", prose(1, 80)).ok("build old.jsonl -o a.plx");
    let report = sandbox.report("query a.plx essay.txt --max-also-in 2");
    assert_eq!(ids(&report["sources"]), ["29"]);
    assert_eq!(ids(&passages(&report)[0]["also_in"]), ["28", "27"]);
    for (flag, expected) in [("", 20), ("--max-also-in 0", 0), ("--max-also-in 99", 29)] {
        let report = sandbox.report(&format!("query a.plx essay.txt {flag}"));
        let passage = passages(&report)[0];
        assert_eq!(
            (items(&passage["also_in"]).len(), &passage["also_in_count"]),
            (expected, &json!(29))
        );
    }

    // A date breaks ties only.
    sandbox.write(
        "part.jsonl",
        json!({"id": "part", "date": "1900", "text": prose(1, 50)}).to_string(),
    );
    sandbox.write("essay.txt", format!("{} {}", prose(1, 80), prose(2, 80)));
    sandbox.ok("add a.plx part.jsonl");
    assert_eq!(ids(&sandbox.report("query a.plx essay.txt")["sources"]), ["29"]);
}

#[test]
fn source_is_later_only_when_certain() {
    let sandbox = Sandbox::new();
    let dates =
        [json!("2021-03-16"), json!("2021-03-15"), json!("2021-03"), json!(2021), json!(null)];
    write_copies(&sandbox, "old.jsonl", dates.map(|date| json!({"date": date})));
    write_copies(&sandbox, "new.jsonl", [json!({"date": "15 March 2021"})]);
    sandbox.ok("build old.jsonl -o a.plx");
    let report = sandbox.report("query a.plx new.jsonl --exclude-later");
    let others = items(&passages(&report)[0]["also_in"]).iter();
    let excluded = others.filter(|it| it["excluded"] == "later").map(|it| &it["id"]);
    assert_eq!(Vec::from_iter(excluded), ["old.jsonl#1"]);

    write_copies(&sandbox, "old.jsonl", [json!({"date": "2022"})]);
    let report = sandbox.report("compare new.jsonl old.jsonl --exclude-later");
    assert_eq!((get_similarity(&report), list_reasons(&report)), (0.0, vec!["later"]));
    assert_eq!(report["similarity_without_exclusions"], 1.0);
    assert_eq!(get_similarity(&sandbox.report("compare new.jsonl old.jsonl")), 1.0);
}

#[test]
fn cross_counts_a_pair_for_the_later_document_only() {
    let sandbox = Sandbox::new();
    let records = [json!({"id": "a", "date": "2019"}), json!({"id": "b", "date": "2020"})];
    write_copies(&sandbox, "all.jsonl", records);
    sandbox.ok("build all.jsonl -o a.plx");
    let reports = sandbox.reports("cross a.plx --exclude-later");
    assert_eq!(Vec::from_iter(reports.iter().map(get_similarity)), [0.0, 1.0]);
}

#[test]
fn ambiguous_and_missing_dates_get_a_message() {
    let sandbox = Sandbox::new();
    write_copies(&sandbox, "old.jsonl", ["01/02/2024", "03/04/2024"].map(|it| json!({"date": it})));
    write_copies(&sandbox, "new.jsonl", [json!({"date": "1/5/24"})]);
    sandbox.write("plain.txt", prose(1, 80));
    for (line, expected) in [
        ("build old.jsonl -o a.plx", "old.jsonl, line 1: the date \"01/02/2024\" is ambiguous"),
        ("build old.jsonl -o b.plx", "YYYY-MM-DD, YYYY-MM or YYYY (and 1 more like it)"),
        ("query a.plx plain.txt", "in the source \"old.jsonl#1\", the date \"01/02/2024\" is"),
        ("query a.plx new.jsonl --exclude-later", "line 1: the date \"1/5/24\" is ambiguous"),
        ("query a.plx plain.txt --exclude-later", "--exclude-later excludes nothing: the document"),
        ("compare new.jsonl plain.txt --exclude-later", "excludes nothing: no source has"),
    ] {
        let run = sandbox.run(line);
        assert!(run.status == Some(0) && run.stderr.contains(expected), "{line}: {}", run.stderr);
    }
}

#[test]
fn each_format_shows_only_its_share_of_the_metadata() {
    let sandbox = Sandbox::new();
    let fields = json!({"author": "Secretname", "date": "1987-06-05", "title": "<i>Secrettitle"});
    sandbox.write("old/Secretname_7_assignsubmission_file_/a.txt", prose(1, 80));
    sandbox.write("essay.txt", prose(1, 80));
    sandbox.write(
        "t.csv",
        "id,date,title\nSecretname_7_assignsubmission_file_/a.txt,1987-06-05,<i>Secrettitle",
    );
    sandbox.ok("build old -o a.plx --metadata t.csv");
    let line = "query a.plx essay.txt --metadata-pattern (?<kind>essay)";

    let report = sandbox.report(line);
    assert_eq!(report["metadata"], json!({"kind": "essay"}));
    assert_eq!(report["sources"][0]["metadata"], fields);
    let table = read_output(&sandbox, line, "csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let row: std::collections::HashMap<String, String> =
        reader.deserialize().next().unwrap().unwrap();
    assert_eq!(row["metadata"], r#"{"kind":"essay"}"#);
    assert_eq!(row["source_metadata"], fields.to_string());
    let page = read_output(&sandbox, line, "html");
    assert!(page.contains("Secrettitle, 1987-06-05") && !page.contains("<i>Secrettitle"));

    for format in ["text", "json", "csv", "pan", "html"] {
        let output = read_output(&sandbox, &format!("{line} --anonymous-sources"), format);
        assert!(output.contains("Source 1"), "{output}");
        assert!(!output.contains("Secret") && !output.contains("1987-06"), "{output}");
    }
}

#[test]
fn anonymous_cross_omits_the_metadata_of_linked_documents() {
    let sandbox = Sandbox::new();
    write_copies(&sandbox, "all.jsonl", ["Secret A", "Secret B"].map(|it| json!({"title": it})));
    sandbox.ok("build all.jsonl -o a.plx");
    for format in ["json", "csv", "html"] {
        assert!(read_output(&sandbox, "cross a.plx", format).contains("Secret B"));
        assert!(
            !read_output(&sandbox, "cross a.plx --anonymous-sources", format).contains("Secret")
        );
    }
}

#[test]
fn min_source_similarity_hides_listings_and_says_so() {
    let (sandbox, large, small) = (Sandbox::new(), prose(1, 100), prose(2, 58));
    sandbox.write("old/large.txt", &large).write("old/small.txt", &small);
    sandbox.write("essay.txt", format!("{large} {} {small}", prose(3, 42)));
    for (percent, expected) in
        [("29", &["old/large.txt", "old/small.txt"][..]), ("30%", &["old/large.txt"]), ("51", &[])]
    {
        let line = format!("query old essay.txt --min-source-similarity {percent}");
        let report = sandbox.report(&line);
        assert_eq!(ids(&report["sources"]), expected);
        assert_eq!(report["unlisted_source_count"], 2 - expected.len());
        assert_eq!(get_similarity(&report), 0.79);
        assert_eq!(sandbox.run(&format!("{line} --fail-at 75")).status, Some(1));
        for format in ["text", "html"] {
            let output = read_output(&sandbox, &line, format).to_lowercase();
            assert_eq!(output.contains("below the minimum source similarity"), expected.len() < 2);
            assert!(!output.contains("no matching passages"));
        }
    }
}

#[test]
fn cross_lists_a_pair_if_either_document_reaches_the_minimum() {
    let (sandbox, shared) = (Sandbox::new(), prose(1, 50));
    sandbox.write("class/a.txt", format!("{shared} {}", prose(2, 450)));
    sandbox.write("class/b.txt", format!("{shared} {}", prose(3, 50)));
    for (percent, expected) in [(20, 1), (60, 0)] {
        let reports = sandbox.reports(&format!("cross class --min-source-similarity {percent}"));
        assert_eq!(reports.iter().flat_map(|it| items(&it["sources"])).count(), expected);
        assert_eq!(Vec::from_iter(reports.iter().map(get_similarity)), [0.1, 0.5]);
    }
}

#[test]
fn csv_without_the_metadata_columns_is_an_earlier_output() {
    let sandbox = Sandbox::new();
    let line = "compare a.txt a.txt --format csv";
    let table = sandbox.write("a.txt", prose(1, 80)).ok(line);
    let (header, _) = table.split_once(",metadata").unwrap();
    sandbox.write("out.csv", format!("{header}\r\n")).ok(&format!("{line} -o out.csv"));
    sandbox.write("out.csv", format!("{header},notes\r\n")).error(&format!("{line} -o out.csv"));
}
