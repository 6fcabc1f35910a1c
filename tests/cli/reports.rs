//! The output formats and `-o`.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::support::{Sandbox, excerpt, items, passages, prose};

const FORMATS: [&str; 5] = ["text", "json", "csv", "pan", "html"];

/// A source, an essay that copies from it, and an honest essay.
fn class() -> Sandbox {
    let (sandbox, copied) = (Sandbox::new(), prose(1, 60));
    sandbox.write("library/book.txt", format!("{}\n{copied}\n", prose(2, 120)));
    sandbox.write("class/copy.txt", format!("\u{feff}Été.\r\n\r\n{copied}\r\n{}", prose(3, 60)));
    sandbox.write("class/honest.txt", prose(4, 100)).write("library/other.txt", prose(9, 100));
    sandbox
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A file's text, or the names and texts of a folder's files.
fn written(sandbox: &Sandbox, path: &str) -> String {
    let file = |name: String| text(sandbox, &format!("{path}/{name}")) + &name;
    match sandbox.path(path).is_dir() {
        true => names(sandbox, path).into_iter().map(file).collect(),
        false => text(sandbox, path),
    }
}

#[test]
fn the_sample_essay_has_a_verbatim_passage_an_edited_one_and_a_quotation() {
    let mut command = Sandbox::new().command("query samples/sources samples/essay.txt");
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).arg("--exclude-quotes").output();
    let output = String::from_utf8(output.unwrap().stdout).unwrap();
    for expected in [
        "sources/urban-heat.txt: verbatim, 46 of 46 words shared\n    document, line 5\n",
        "sources/street-trees.txt: edited",
        "sources/planting-guide.txt: verbatim, 25 of 25 words shared (not counted: quotation)",
        ", 3 sources\n",
    ] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(!output.contains('\x1b'));
}

#[test]
fn csv_and_pan_agree_with_json() {
    let sandbox = class();
    let report = &sandbox.reports("query library class")[0];
    let [passage] = passages(report)[..] else { panic!("{report}") };
    let copied = excerpt(&text(&sandbox, "class/copy.txt")[3..], passage, "");

    let csv = sandbox.ok("query library class --format csv");
    let rows: Vec<Vec<_>> = csv[3..].lines().map(|line| line.split(',').collect()).collect();
    let cell = |row: usize, name| rows[row][rows[0].iter().position(|&c| c == name).unwrap()];
    assert!(rows.len() == 3 && rows.iter().all(|row| row.len() == rows[0].len()));
    for column in ["kind", "offset", "length", "source_offset", "source_length", "words"] {
        assert_eq!(cell(1, column), passage[column].to_string());
    }
    assert_eq!(cell(1, "line"), "3");
    assert_eq!(cell(1, "text"), format!("\"{}\"", copied.replace('\n', " ")));
    assert_eq!([cell(2, "document"), cell(2, "source")], ["\"class/honest.txt\"", ""]);

    sandbox.write("pairs", "copy.txt book.txt\nhonest.txt book.txt\n");
    sandbox.ok("compare --pairs pairs class library --format pan -o pan");
    assert_eq!(names(&sandbox, "pan"), ["copy-book.xml", "honest-book.xml"]);
    let feature = format!(
        r#"this_offset="{}" this_length="{}" source_reference="book.txt" source_offset="{}""#,
        passage["offset"], passage["length"], passage["source_offset"]
    );
    assert!(text(&sandbox, "pan/copy-book.xml").contains(&feature));
    assert!(!text(&sandbox, "pan/honest-book.xml").contains("<feature"));
}

#[test]
fn a_rerun_gives_the_same_output_also_inside_the_folder_that_it_checks() {
    for format in FORMATS {
        let sandbox = class();
        let line = format!("query library class --format {format} -o class/out");
        assert_eq!(sandbox.ok(&line), "");
        let first = written(&sandbox, "class/out");
        sandbox.ok(&line);
        assert_eq!(written(&sandbox, "class/out"), first, "{format}");
    }
}

#[test]
fn no_format_overwrites_an_input_an_index_or_another_file() {
    let sandbox = class();
    sandbox.write("notes.txt", "Marks for the term.\n").ok("build library -o library.plx");
    for format in FORMATS {
        for name in ["class/copy.txt", "library/book.txt", "library.plx", "notes.txt"] {
            let before = sandbox.read(name);
            for command in ["query library class/copy.txt", "cross class"] {
                let error = sandbox.error(&format!("{command} --format {format} -o {name}"));
                assert!(error.contains(name) && error.contains("not overwritten"), "{error}");
                assert_eq!(sandbox.read(name), before);
            }
        }
    }
}

#[test]
fn html_is_a_file_for_one_document_and_a_folder_for_a_batch() {
    let sandbox = class();
    sandbox.write("class/late/copy.txt", prose(5, 100));
    let page = sandbox.ok("query library class/copy.txt --format html");
    assert!(page.contains("library/book.txt") && !page.contains("class/"));

    let batch = sandbox.run("query library class --format html");
    assert_eq!((batch.status, batch.stdout.as_str()), (Some(2), ""));
    assert!(batch.stderr.contains("-o"), "{}", batch.stderr);

    sandbox.ok("query library class --format html -o out");
    let pages = ["class_copy.txt.html", "class_honest.txt.html", "class_late_copy.txt.html"];
    assert_eq!(names(&sandbox, "out"), [&pages[..], &["index.html"]].concat());
    let overview = text(&sandbox, "out/index.html");
    assert!(pages.iter().all(|page| overview.contains(&format!("href=\"{page}\""))));
}

#[test]
fn a_report_for_the_author_holds_no_metadata_and_only_matching_excerpts() {
    let sandbox = class();
    let source = format!("{} unrelatedsecret {}\n{}", prose(6, 80), prose(7, 80), prose(1, 60));
    let record = serde_json::json!({"id": "thesis-77", "text": source, "mark": "failed-twice"});
    sandbox.write("theses.jsonl", record.to_string()).ok("build theses.jsonl -o theses.plx");
    let line = "query theses.plx class/copy.txt --format html";
    let (named, anonymous) = (sandbox.ok(line), sandbox.ok(&format!("{line} --anonymous-sources")));
    assert!(named.contains("thesis-77"));
    assert!(!named.contains("failed-twice") && !named.contains("unrelatedsecret"));
    assert!(anonymous.contains("Source 1") && !anonymous.contains("thesis-77"));
}

#[test]
fn an_unreadable_source_stays_anonymous() {
    let sandbox = class();
    sandbox.write("library/secret.pdf", b"%PDF-\0\0\xff").write("pairs", "copy.txt secret.pdf");
    let page = sandbox.run("compare class/copy.txt library/secret.pdf --format html").stdout;
    assert!(page.contains("secret.pdf") && !page.contains("library/"));
    for format in FORMATS {
        let line = format!("compare --pairs pairs class library --format {format} -o {format}");
        assert_eq!(sandbox.run(&format!("{line} --anonymous-sources")).status, Some(3));
        let output = written(&sandbox, format);
        assert!(output.contains("Source 1") && !output.contains("secret"), "{output}");
    }
}

#[test]
fn cross_tells_both_documents_of_a_pair_and_ends_with_the_clusters() {
    let sandbox = class();
    sandbox.write("class/second.txt", format!("{} {}", prose(8, 40), prose(1, 60)));
    let output = sandbox.ok("cross class");
    assert_eq!(output.matches("words shared").count(), 1, "{output}");
    assert_eq!(output.matches("no matching passages").count(), 1, "{output}");
    assert!(output.contains("class/copy.txt (see its report for the passages)"), "{output}");
    assert!(output.ends_with("Cluster 1: 2 documents\n  class/copy.txt\n  class/second.txt\n"));
}

#[test]
fn the_manual_names_every_field_and_column() {
    fn check(value: &serde_json::Value, manual: &str) {
        for (key, value) in value.as_object().into_iter().flatten() {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
            if value.is_array() {
                items(value).iter().for_each(|item| check(item, manual));
            }
        }
    }
    let (json, csv) = include_str!("../../docs/reports.md").split_once("## CSV").unwrap();
    let sandbox = class();
    sandbox.write("class/second.txt", prose(1, 60)).write("library/again.txt", prose(1, 60));
    for line in ["query library class", "cross class"] {
        sandbox.reports(line).iter().for_each(|report| check(report, json));
    }
    for column in plagindex::report::Row::COLUMNS {
        assert!(csv.contains(&format!("`{column}`")), "{column}");
    }
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let sandbox = class();
    for n in 0..300 {
        sandbox.write(&format!("class/{n}.txt"), prose(1, 60));
    }
    let mut command = sandbox.command("query library class --format csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
