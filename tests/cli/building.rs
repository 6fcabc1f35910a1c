//! `build`, `info` and `verify`, and what they do with bad input.

use crate::support::{Sandbox, excerpt, ids, passages, prose};

fn collection() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..12 {
        sandbox.write(&format!("src/{number:02}.txt"), prose(number, 400 + 300 * number as usize));
    }
    sandbox
}

#[test]
fn an_index_answers_alone() {
    for grams in ["words", "bytes"] {
        let (sandbox, copied) = (collection(), prose(50, 60));
        let source = format!("{} {copied} {}", prose(51, 3000), prose(52, 100));
        let essay = format!("{} {copied} {}", prose(53, 100), prose(54, 140));
        sandbox.write("src/deep/source.txt", &source).write("essay.txt", &essay);
        sandbox.ok(&format!("build src -o a.plx --grams {grams}"));
        std::fs::remove_dir_all(sandbox.path("src")).unwrap();

        let report = sandbox.report("query a.plx essay.txt");
        assert_eq!(ids(&report["sources"]), ["src/deep/source.txt"]);
        let [passage] = passages(&report)[..] else { panic!("{report}") };
        assert_eq!(
            excerpt(&essay, passage, "").trim_end_matches('.'),
            copied.trim_end_matches('.')
        );
        assert_eq!(excerpt(&source, passage, "source_"), excerpt(&essay, passage, ""));
        assert_eq!(report["similarity"], 0.2);
        assert_eq!(sandbox.ok("show a.plx src/deep/source.txt"), source);
        assert!(sandbox.ok("verify a.plx").contains("ok, 13 documents"));
        assert!(sandbox.ok("info a.plx").contains("holds the full text"));
    }
}

#[test]
fn threads_and_memory_change_no_byte() {
    let sandbox = collection();
    sandbox.ok("build src -o a.plx --threads 1");
    sandbox.ok("build ./src/ -o b.plx --threads 5 --memory 16M");
    assert!(sandbox.read("a.plx") == sandbox.read("b.plx"));
    let query =
        |threads| sandbox.ok(&format!("query a.plx src --among --format json --threads {threads}"));
    assert_eq!(query(1), query(5));
}

#[test]
fn only_an_index_is_replaced_and_only_by_force() {
    let sandbox = collection();
    sandbox.ok("build src/00.txt -o a.plx");
    let (index, text) = (sandbox.read("a.plx"), sandbox.read("src/01.txt"));
    assert!(sandbox.error("build src -o a.plx").contains("--force"));
    assert!(sandbox.error("build src a.plx -o a.plx --force").contains("it is an input"));
    assert!(sandbox.error("build src -o src/01.txt --force").contains("not a plagindex index"));
    assert!(sandbox.error("build missing -o a.plx --force").contains("missing"));
    assert!(sandbox.error("build src -o src --force").contains("not a regular file"));
    assert!(sandbox.read("a.plx") == index && sandbox.read("src/01.txt") == text);
    sandbox.ok("build src -o a.plx --force");
    assert_eq!(sandbox.ok("list a.plx").lines().count(), 12);
}

#[cfg(unix)]
#[test]
fn replacing_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = collection();
    sandbox.ok("build src/00.txt -o a.plx");
    std::fs::set_permissions(sandbox.path("a.plx"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("a.plx", sandbox.path("link.plx")).unwrap();
    sandbox.ok("build src -o link.plx --force");
    sandbox.ok("remove link.plx src/03.txt");
    assert_eq!(sandbox.path("a.plx").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.ok("list a.plx").lines().count(), 11);
}

#[test]
fn two_documents_with_one_id_are_both_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a/essay.txt", prose(1, 50)).write("b/essay.txt", prose(2, 50));
    let message = sandbox.error("build a/essay.txt b/essay.txt -o a.plx");
    assert!(message.contains("a/essay.txt") && message.contains("b/essay.txt"), "{message}");
    assert!(!sandbox.path("a.plx").exists());
}

#[test]
fn an_index_of_nothing_is_refused() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    assert!(sandbox.error("build empty -o a.plx").contains("no readable documents"));
    assert!(!sandbox.path("a.plx").exists());
}

#[test]
fn a_file_that_cannot_be_opened_gets_its_reason() {
    let sandbox = collection();
    sandbox.ok("build src -o a.plx");
    let index = sandbox.read("a.plx");
    let mut newer = index.clone();
    newer[8] = 3;
    let checksum = crc32fast::hash(&newer[..60]);
    newer[60..64].copy_from_slice(&checksum.to_le_bytes());
    sandbox
        .write("cut.plx", &index[..index.len() / 2])
        .write("newer.plx", newer)
        .write("empty.plx", "");
    for (file, reason) in [
        ("missing.plx", "os error 2"),
        ("src/00.txt", "not a plagindex index"),
        ("empty.plx", "not a plagindex index"),
        ("cut.plx", "truncated"),
        ("newer.plx", "format version 3 is newer"),
    ] {
        for command in ["query {} src/01.txt", "verify {}", "info {}", "add {} src/01.txt"] {
            let message = sandbox.error(&command.replace("{}", file));
            assert!(message.contains(file) && message.contains(reason), "{message}");
        }
    }
}

#[test]
fn listings_in_json_cannot_command_a_terminal() {
    let (sandbox, odd) = (Sandbox::new(), "a\u{9b}2J\u{202e}b");
    sandbox.write("a.jsonl", serde_json::json!({"id": odd, "text": odd}).to_string());
    sandbox.ok("build a.jsonl -o a.plx");
    for command in ["list a.plx", "extract a.jsonl"] {
        let line = sandbox.ok(&format!("{command} --format json"));
        assert!(line.is_ascii(), "{line:?}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&line).unwrap()["id"], odd);
    }
}
