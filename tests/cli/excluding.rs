//! What does not count, and that it stays visible.

use serde_json::{Value, json};

use crate::support::{Sandbox, excerpt, ids, items, passages, prose};

fn similarities(report: &Value) -> [f64; 2] {
    ["similarity", "similarity_without_exclusions"].map(|field| report[field].as_f64().unwrap())
}

#[test]
fn a_quotation_is_marked_and_the_same_words_unquoted_count() {
    let (sandbox, quoted, copied) = (Sandbox::new(), prose(1, 40), prose(2, 40));
    let essay = format!("{} “{quoted}” {}\n\n{copied}", prose(3, 60), prose(4, 60));
    sandbox.write("src/a.txt", &quoted).write("src/b.txt", &copied).write("essay.txt", &essay);
    assert_eq!(similarities(&sandbox.report("query src essay.txt")), [0.4, 0.4]);
    let report = sandbox.report("query src essay.txt --exclude-quotes");
    assert_eq!(similarities(&report), [0.2, 0.4]);
    assert_eq!(ids(&report["sources"]), ["src/b.txt", "src/a.txt"]);
    assert_eq!(passages(&report)[1]["excluded"], "quote");
    assert_eq!(excerpt(&essay, &report["excluded"][0], ""), quoted.trim_end_matches('.'));
}

#[test]
fn a_bibliography_ends_at_an_appendix() {
    let (sandbox, copied) = (Sandbox::new(), prose(1, 50));
    let entries: String =
        (0..5).map(|seed| format!("{} ({}).\n", prose(10 + seed, 9), 1990 + seed)).collect();
    let essay = format!("{}\n\nReferences\n\n{entries}\nAppendix A\n\n{copied}", prose(2, 97));
    sandbox.write("src/a.txt", &entries).write("src/b.txt", &copied).write("essay.txt", essay);
    let report = sandbox.report("query src essay.txt --exclude-bibliography");
    assert_eq!(similarities(&report), [0.25, 0.5]);
    assert_eq!(passages(&report)[1]["excluded"], "bibliography");
}

#[test]
fn footnotes_are_no_part_of_the_bibliography() {
    let (sandbox, copied) = (Sandbox::new(), prose(1, 49).replace('\n', " ") + " 1987");
    let body = prose(2, 40).replace('\n', " ");
    let entry = "Tide Office (1998). Tables of the estuary and harbour.";
    let essay = format!(r"{{\rtf1 {body}{{\footnote {copied}}}\par References\par {entry}\par}}");
    sandbox.write("src/a.txt", &copied).write("essay.rtf", essay);
    let report = sandbox.report("query src essay.rtf --exclude-bibliography");
    assert_eq!(similarities(&report), [0.5, 0.5]);
    assert_eq!(items(&report["excluded"]).len(), 1);
}

#[test]
fn an_edited_template_is_excluded_and_the_answers_between_its_questions_are_not() {
    let (sandbox, first, second, answer) =
        (Sandbox::new(), prose(1, 40), prose(2, 40), prose(3, 40));
    let edited: Vec<_> = first
        .split_whitespace()
        .enumerate()
        .map(|(at, word)| if at % 10 == 5 { "changed" } else { word })
        .collect();
    sandbox.write("task.txt", format!("{first}\n\n{second}"));
    for (name, own) in [("src/a.txt", prose(4, 80)), ("essay.txt", prose(5, 80))] {
        sandbox.write(name, format!("{}\n\n{answer}\n\n{second}\n\n{own}", edited.join(" ")));
    }
    let report = sandbox.report("query src essay.txt --template task.txt");
    assert_eq!(similarities(&report), [0.2, 0.6]);
    assert!(items(&report["excluded"]).iter().all(|range| range["reason"] == "template"));
}

#[test]
fn text_excluded_for_one_source_still_matches_another() {
    let (sandbox, own, shared) = (Sandbox::new(), prose(1, 50), prose(2, 50));
    let record =
        |id, author, text: &str| format!("{}\n", json!({"id": id, "author": author, "text": text}));
    let essay = format!("{own} {} {shared}", prose(3, 100));
    let sources = [
        record("draft-1", "x", &own),
        record("draft-2", "x", &shared),
        record("web", "y", &shared),
    ];
    sandbox.write("old.jsonl", sources.concat()).write("new.jsonl", record("final", "x", &essay));
    sandbox.ok("build old.jsonl -o a.plx");
    for (flag, reason) in
        [("--exclude-source draft-*", "source"), ("--exclude-same author", "same_field")]
    {
        let report = sandbox.report(&format!("query a.plx new.jsonl {flag}"));
        assert_eq!(similarities(&report), [0.25, 0.5]);
        assert_eq!(ids(&report["sources"]), ["web", "draft-1"]);
        assert_eq!(passages(&report)[0]["also_in"][0]["excluded"], reason);
        assert_eq!(passages(&report)[1]["excluded"], reason);
    }
    // A plain file has no fields, and takes those of its own entry.
    sandbox.write("final.txt", essay).ok("add a.plx new.jsonl");
    assert_eq!(
        similarities(&sandbox.report("query a.plx final.txt --self final --exclude-same author")),
        [0.25, 0.5]
    );
}

#[test]
fn text_that_more_than_n_sources_share_is_excluded() {
    let (sandbox, common, rare) = (Sandbox::new(), prose(1, 50), prose(2, 50));
    sandbox
        .write("src/a.txt", &common)
        .write("src/b.txt", &common)
        .write("src/c.txt", format!("{common} {rare}"));
    sandbox.write("essay.txt", format!("{common} {rare} {}", prose(3, 100)));
    assert_eq!(similarities(&sandbox.report("query src essay.txt --exclude-common 3")), [0.5, 0.5]);
    let report = sandbox.report("query src essay.txt --exclude-common 2");
    assert_eq!(similarities(&report), [0.25, 0.5]);
    assert_eq!(report["excluded"][0]["reason"], "common");
}
