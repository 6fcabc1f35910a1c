//! Passage groups in each output format, with and without `--groups`.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, excerpt, items, json_lines, prose};

const RING_SIZE: usize = 12;

fn format_ring_id(index: usize) -> String {
    format!("class/ring-{index:02}.txt")
}

/// A ring that shares one essay, a pair that shares a paragraph, and an independent essay.
fn create_class() -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 0..RING_SIZE {
        let introduction = prose(100 + index as u64, 30);
        sandbox.write(&format_ring_id(index), format!("é {introduction}\n\n{}", prose(1, 120)));
    }
    for (seed, name) in [(10, "pair-a"), (11, "pair-b")] {
        let text = format!("{}\n\n{}", prose(seed, 150), prose(2, 60));
        sandbox.write(&format!("class/{name}.txt"), text);
    }
    sandbox.write("class/independent.txt", prose(12, 150));
    sandbox.write("library/book.txt", prose(13, 150));
    sandbox
}

fn read_text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn parse_csv(output: &str) -> Vec<std::collections::HashMap<String, String>> {
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// The JSON that the script of a page reads.
fn read_page_data(page: &str) -> Value {
    let (_, data) = page.split_once(r#"id="page-data">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn lists_same_occurrences_in_every_format() {
    let sandbox = create_class();
    let command = r"cross class --groups --metadata-pattern ring-(?<seat>\d+)";
    let groups = sandbox.reports(command);
    let sizes = Vec::from_iter(groups.iter().map(|group| items(&group["occurrences"]).len()));
    assert_eq!(sizes, [RING_SIZE, 2]);
    assert_eq!(groups[0]["occurrences"][3]["metadata"]["seat"], "03");

    let text = sandbox.ok(command);
    assert!(text.starts_with("plagindex passage groups\n\nGroup 1: 12 documents share"), "{text}");
    assert!(text.contains("seat: 03") && !text.contains("independent"), "{text}");
    sandbox.ok(&format!("{command} --format html -o pages"));
    assert_eq!(fs::read_dir(sandbox.path("pages")).unwrap().count(), 3);
    let mut rows = parse_csv(&sandbox.ok(&format!("{command} --format csv"))).into_iter();
    for group in &groups {
        let page = read_text(&sandbox, &format!("pages/group-{}.html", group["group"]));
        for occurrence in items(&group["occurrences"]) {
            let (id, row) = (occurrence["document"].as_str().unwrap(), rows.next().unwrap());
            let expected_text = excerpt(&read_text(&sandbox, id), occurrence, "");
            assert_eq!(row["text"], expected_text.replace('\n', " "));
            assert_eq!([&row["document"], &row["group"]], [id, &group["group"].to_string()]);
            assert_eq!(row["metadata"].contains("seat"), id.contains("ring"));
            let (offset, length) = (&occurrence["offset"], &occurrence["length"]);
            assert_eq!(row["offset"], offset.to_string());
            assert!(text.contains(&format!("{id} ({length} characters at offset {offset})")));
            assert!(page.contains(id), "{id}");
        }
    }
    assert_eq!(rows.next(), None);
}

#[test]
fn states_that_there_are_no_groups() {
    let sandbox = create_class();
    assert!(sandbox.ok("cross library --groups").ends_with("No passage groups were found.\n"));
    assert_eq!(sandbox.ok("cross library --groups --format json"), "");
    assert_eq!(sandbox.ok("cross library --groups --format csv").lines().count(), 1);
}

#[test]
fn rejects_unsupported_options_before_opening_input() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("--format pan -o out", "--format must be text, json, csv or html"),
        ("--anonymous-sources -o out", "--anonymous-sources cannot apply to passage groups"),
        ("--method encoplot -o out", "--groups requires --method adaptive"),
        ("--format html", "--output must name a directory"),
    ] {
        let message = sandbox.error(&format!("cross missing --groups {flags}"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(sandbox.names().is_empty());
}

#[test]
fn replaces_only_earlier_output() {
    let sandbox = create_class();
    sandbox.write("notes.txt", "group,word_count\n");
    for format in ["text", "json", "csv", "html"] {
        for flag in ["--groups", "--groups", ""] {
            sandbox.ok(&format!("cross class {flag} --format {format} -o {format}"));
        }
        sandbox.error(&format!("cross class --groups --format {format} -o notes.txt"));
    }
    assert_eq!(sandbox.read("notes.txt"), b"group,word_count\n");
}

#[cfg(unix)]
#[test]
fn restricts_output_to_readers_of_members() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = create_class();
    fs::set_permissions(sandbox.path(&format_ring_id(7)), PermissionsExt::from_mode(0o600))
        .unwrap();
    sandbox.ok("cross class --groups --format csv -o groups.csv");
    sandbox.ok("cross class --groups --format html -o groups");
    sandbox.ok("query library class --among --format html -o among");
    for name in ["groups.csv", "groups/index.html", "groups/group-1.html", "among/group-1.html"] {
        let mode = sandbox.path(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn has_same_exit_status_and_messages_as_without_groups() {
    let sandbox = create_class();
    sandbox.write("class/broken.pdf", "%PDF-1.4 truncated");
    for (flags, expected_status) in [("", 3), ("--fail-at 50", 1), ("--fail-at 100", 3)] {
        let documents = sandbox.run(&format!("cross class --format json {flags}"));
        let groups = sandbox.run(&format!("cross class --format json {flags} --groups"));
        assert_eq!((groups.status, groups.stderr), (Some(expected_status), documents.stderr));
        assert!(json_lines(&groups.stdout).iter().all(|line| line["group"].is_u64()));
    }
    assert!(sandbox.run("cross class --groups").stdout.contains("broken.pdf: not checked"));
    sandbox.run("cross class --groups --format html -o pages");
    assert!(read_text(&sandbox, "pages/index.html").contains("broken.pdf"));
}

#[test]
fn keeps_ids_and_text_inert() {
    let sandbox = Sandbox::new();
    let text = format!("{} </script><b>\u{1b}[2J {}", prose(1, 12), prose(2, 12));
    let records = ["=1+1", "</script><b>\u{1b}[2J"]
        .map(|id| serde_json::json!({"id": id, "text": text, "note": id}).to_string());
    sandbox.write("records/all.jsonl", records.join("\n"));
    let csv = sandbox.ok("cross records --groups --format csv");
    assert!(csv.contains(r#","'=1+1","#) && !csv.contains('\u{1b}'), "{csv}");
    assert!(!sandbox.ok("cross records --groups").contains('\u{1b}'));
    sandbox.ok("cross records --groups --format html -o pages");
    for name in ["pages/index.html", "pages/group-1.html"] {
        assert_eq!(read_text(&sandbox, name).matches("</script>").count(), 2, "{name}");
    }
}

#[test]
fn shows_membership_in_document_output() {
    let sandbox = create_class();
    for (index, command) in ["cross class", "query library class --among"].iter().enumerate() {
        let text = sandbox.ok(command);
        let headlines = Vec::from_iter(text.lines().filter(|line| line.starts_with("class/ring")));
        assert_eq!(headlines.len(), RING_SIZE, "{text}");
        assert!(headlines.iter().all(|it| it.ends_with("words, in group 1 of 12 documents")));
        assert_eq!(text.matches("\nGroup ").count(), 1, "{text}");

        for row in parse_csv(&sandbox.ok(&format!("{command} --format csv"))) {
            let is_member = row["document"].contains("ring");
            let expected = if is_member { ["1", "12"] } else { ["", ""] };
            assert_eq!([&row["groups"], &row["group_document_counts"]], expected);
            assert_eq!(row["group"] == "1", is_member && !row["source"].is_empty());
        }

        sandbox.ok(&format!("{command} --format html -o {index}"));
        let page = read_text(&sandbox, &format!("{index}/class_ring-05.txt.html"));
        assert!(page.contains("belongs to group 1 of 12 documents. The source only represents"));
        let data = read_page_data(&read_text(&sandbox, &format!("{index}/index.html")));
        let [documents, pairs, groups] = [0, 1, 2].map(|field| items(&data[field]).len());
        assert_eq!((documents, pairs, groups), (RING_SIZE + 3, 1, 1), "{command}");
    }
}

#[test]
fn anonymous_pages_name_no_other_member_and_no_indexed_source() {
    let sandbox = create_class();
    sandbox.write("library/secret.txt", format!("Confidential {}", prose(1, 120)));
    sandbox.ok("query library class --among --anonymous-sources --format html -o pages");
    let page = read_text(&sandbox, "pages/class_ring-05.txt.html");
    assert_eq!(page.matches("ring-0").count(), page.matches("ring-05").count());
    for entry in fs::read_dir(sandbox.path("pages")).unwrap() {
        let page = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(!page.contains("secret") && !page.contains("Confidential"));
    }
}

#[test]
fn output_size_is_linear_in_group_size() {
    let measure_outputs = |document_count: usize| {
        let sandbox = Sandbox::new();
        for index in 0..document_count {
            let text = format!("{}\n\n{}", prose(1, 60), prose(100 + index as u64, 10));
            sandbox.write(&format!("class/{index:03}.txt"), text);
        }
        sandbox.ok("cross class --format html -o pages");
        let pages = ["pages/index.html", "pages/group-1.html"].map(|it| sandbox.read(it).len());
        [pages[0], pages[1], sandbox.ok("cross class").len()]
    };
    for (small, large) in measure_outputs(30).into_iter().zip(measure_outputs(150)) {
        assert!(large < 6 * small, "small={small}, large={large}");
    }
}
