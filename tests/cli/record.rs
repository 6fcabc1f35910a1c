//! The record in each HTML report.

use crate::support::{Run, Sandbox, generate_sentence};

/// SHA-256 of "abc", from FIPS 180-2.
const ABC_SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let [first, second] = [1, 2].map(|seed| generate_sentence(seed, 50));
    sandbox.write("sources/a.txt", &first).write("sources/b.txt", &second);
    sandbox.write("class/essay.txt", format!("{first} {second}")).write("class/short.txt", "abc");
    sandbox.ok("build -o index.plx sources");
    sandbox
}

fn run_at_epoch(sandbox: &Sandbox, command: &str, epoch: &str) -> Run {
    sandbox.command(command).env("SOURCE_DATE_EPOCH", epoch).output().unwrap().into()
}

/// The text of the record, with " | " between its elements.
fn extract_record(page: &str) -> String {
    let (_, rest) = page.split_once("<section id=\"record\"").unwrap();
    let elements = rest.split("</section>").next().unwrap().split('<');
    let texts = elements.filter_map(|element| Some(element.split_once('>')?.1));
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" | ")
}

fn read_record(sandbox: &Sandbox, path: &str) -> String {
    extract_record(str::from_utf8(&sandbox.read(path)).unwrap())
}

#[test]
fn record_states_hash_index_version_options_and_date() {
    let sandbox = create_sandbox();
    let fingerprint = sandbox.report("info index.plx")["fingerprint"].as_str().unwrap().to_owned();
    sandbox.write("template.txt", "abc");
    let flags = "--min-words 25 --exclude-quotes --include-bibliography --exclude-common 7 \
                 --exclude-source x* --template template.txt --format html -o out";
    for (command, expected_count) in [
        ("query index.plx class", "2 documents |"),
        ("query sources class --among", "2 documents, and 2 of the batch |"),
        ("cross index.plx", "2 documents |"),
    ] {
        let run = run_at_epoch(&sandbox, &format!("{command} {flags}"), "1000000000");
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        let id = if command.starts_with("cross") { "sources/a.txt" } else { "class/essay.txt" };
        let sha256 = plagindex::hash_text(&sandbox.ok(&format!("extract {id}")));
        for name in ["index", &id.replace('/', "_")] {
            let record = read_record(&sandbox, &format!("out/{name}.html"));
            for expected in [
                "Date | 2001-09-09 (UTC)",
                concat!("Version | plagindex ", env!("CARGO_PKG_VERSION")),
                &format!("Sources searched | {expected_count} Index fingerprint | {fingerprint}"),
                "Shortest passage | 25 words |",
                "Quotations | not counted | Bibliography | counted",
                "more than 7 of the sources",
                "Excluded sources | x*",
                &format!("Templates | SHA-256 {ABC_SHA256}"),
                &sha256,
            ] {
                assert!(record.contains(expected), "{command}: no {expected} in {record}");
            }
        }
    }
    let record = read_record(&sandbox, "out/class_short.txt.html");
    assert!(record.contains(&format!("Document | SHA-256 | {ABC_SHA256}")), "{record}");
}

#[test]
fn record_states_method_settings_and_changed_scoring() {
    let sandbox = create_sandbox();
    sandbox.write("scoring.json", r#"{"alignment": {"min_sentence_weight": 0.1}}"#);
    for (flags, expected) in [
        ("--scoring scoring.json", "default, except alignment.min_sentence_weight=0.1 |"),
        ("--method encoplot --seed 77", "seed=77"),
    ] {
        let command = format!("compare class/essay.txt sources/a.txt --format html {flags}");
        let record = extract_record(&sandbox.ok(&command));
        assert!(record.contains(expected) && record.contains("1 document |"), "{record}");
    }
}

#[test]
fn only_html_depends_on_date() {
    let sandbox = create_sandbox();
    for format in ["json", "csv", "text", "html"] {
        let command = format!("query index.plx class/essay.txt --format {format}");
        let [first, repeated, later] =
            ["0", "0", "86400"].map(|epoch| run_at_epoch(&sandbox, &command, epoch).stdout);
        assert!(first == repeated && (first == later) == (format != "html"), "{format}");
    }
    for output in ["", "-o out/"] {
        let command = format!("query index.plx class/essay.txt --format html {output}");
        let run = run_at_epoch(&sandbox, &command, "yesterday");
        assert!(run.status == Some(2) && run.stderr.contains("SOURCE_DATE_EPOCH"), "{output}");
    }
}

#[test]
fn html_holds_no_local_path() {
    let sandbox = create_sandbox();
    sandbox.write("class/broken.pdf", "%PDF-1.7 broken").write("class/broken.zip", "PK\x03\x04");
    sandbox.write("class/broken.jsonl", "{\n").write("class/broken.docx", "PK\x03\x04");
    sandbox.write("pairs", "essay.txt a.txt\nbroken.pdf a.txt\nessay.txt ../class/broken.pdf");
    let root = sandbox.path("").to_str().unwrap().trim_end_matches('/').to_owned();
    let flags = "--template ROOT/sources/b.txt --exclude-source ROOT/sources/a.txt --format html";
    for (index, command) in [
        "query ROOT/index.plx ROOT/class",
        "query ROOT/sources ROOT/class/essay.txt ROOT/class/broken.pdf --among",
        "cross ROOT/class",
        "compare ROOT/class ROOT/sources --pairs ROOT/pairs",
    ]
    .into_iter()
    .enumerate()
    {
        let run = sandbox.run(&format!("{command} {flags} -o ROOT/{index}").replace("ROOT", &root));
        assert_eq!(run.status, Some(3), "{command}: {}", run.stderr);
        for entry in sandbox.path(&index.to_string()).read_dir().unwrap() {
            let page = std::fs::read_to_string(entry.unwrap().path()).unwrap();
            assert!(!page.contains(root.rsplit('/').next().unwrap()), "{command}: {page}");
        }
    }
}
