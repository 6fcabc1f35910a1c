//! `add`, `remove` and `merge`.

use plagindex::{BuildOptions, Grams, Index, Progress, UpdateOptions};

use crate::support::{Sandbox, ids, prose};

/// `a.plx` holds `src/00.txt` to `src/19.txt`.
pub fn indexed() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..20 {
        sandbox.write(&format!("src/{number:02}.txt"), prose(number, 300));
    }
    sandbox.ok("build src -o a.plx");
    sandbox
}

#[test]
fn an_unchanged_document_changes_nothing_and_a_changed_one_needs_replace() {
    let sandbox = indexed();
    let before = sandbox.read("a.plx");
    assert!(sandbox.run("add a.plx src").stderr.contains("0 added, 0 removed, 20 unchanged"));
    sandbox.write("src/new.txt", prose(50, 100)).write("src/07.txt", prose(51, 100));
    let message = sandbox.error("add a.plx src");
    assert!(message.contains("src/07.txt") && message.contains("--replace"), "{message}");
    assert!(sandbox.read("a.plx") == before);

    let message = sandbox.run("add a.plx src --replace").stderr;
    assert!(message.contains("2 added, 1 removed, 19 unchanged"), "{message}");
    assert_eq!(sandbox.ok("show a.plx src/07.txt"), prose(51, 100));
}

#[test]
fn a_refused_change_changes_nothing() {
    let sandbox = indexed();
    let before = sandbox.read("a.plx");
    sandbox.write("x/new.txt", prose(50, 100)).write("y/new.txt", prose(51, 100));
    assert!(sandbox.error("remove a.plx src/01.txt src/77.txt").contains("src/77.txt"));
    assert!(sandbox.error("add a.plx x/new.txt y/new.txt").contains("y/new.txt"));
    assert!(sandbox.error("add a.plx x missing").contains("missing"));
    assert!(sandbox.error("add a.plx x --memory 1K").contains("--memory"));
    assert!(sandbox.error("merge a.plx -o a.plx --force").contains("it is an input"));
    assert!(sandbox.read("a.plx") == before);
}

#[test]
fn indexes_that_disagree_are_refused_with_the_reason() {
    let sandbox = indexed();
    sandbox.ok("build src/00.txt -o bytes.plx --grams bytes");
    sandbox.write("src/07.txt", prose(51, 100)).ok("build src -o changed.plx");
    for (other, reason) in [("bytes.plx", "--grams bytes"), ("changed.plx", "src/07.txt")] {
        for line in ["query a.plx src/01.txt --index {}", "merge a.plx {} -o merged.plx"] {
            let message = sandbox.error(&line.replace("{}", other));
            assert!(
                ["a.plx", other, reason].iter().all(|part| message.contains(part)),
                "{message}"
            );
        }
    }
    assert!(!sandbox.path("merged.plx").exists());
}

/// A file that equals one which never saw the text can hold no trace of it.
#[test]
fn removed_and_replaced_text_leaves_no_trace() {
    for grams in ["words", "bytes"] {
        let sandbox = indexed();
        sandbox.ok(&format!("build src -o a.plx --force --grams {grams}"));
        let secret = prose(50, 60);
        sandbox.write("secret.txt", &secret).write("later.txt", prose(51, 60));
        sandbox.ok("add a.plx secret.txt");
        sandbox.ok("add a.plx later.txt");
        let file = sandbox.read("a.plx");
        let copies = file.windows(secret.len()).filter(|bytes| *bytes == secret.as_bytes());
        assert_eq!(copies.count(), 2, "one of them is in a superseded segment");
        // What a killed `add` leaves.
        let file = [&file, secret.as_bytes()].concat();
        sandbox.write("removed.plx", &file).write("replaced.plx", &file);

        sandbox.ok("remove removed.plx secret.txt");
        sandbox.ok(&format!("build src later.txt -o never.plx --grams {grams}"));
        assert!(sandbox.read("removed.plx") == sandbox.read("never.plx"));

        sandbox.write("secret.txt", prose(52, 60)).ok("add replaced.plx secret.txt --replace");
        sandbox.ok(&format!("build src later.txt secret.txt -o never.plx --force --grams {grams}"));
        assert!(sandbox.read("replaced.plx") == sandbox.read("never.plx"));
    }
}

#[test]
fn even_an_add_of_nothing_cuts_off_what_a_killed_add_left() {
    let sandbox = indexed();
    let before = sandbox.read("a.plx");
    sandbox.write("a.plx", [&before[..], b"uncommitted"].concat()).ok("verify a.plx");
    sandbox.ok("add a.plx src");
    assert!(sandbox.read("a.plx") == before);
}

#[test]
fn other_holders_of_a_text_are_named() {
    let sandbox = indexed();
    let notices = |line: &str| {
        let run = sandbox.run(line);
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stderr.replace("plagindex: ", "")
    };
    sandbox.write("copy", prose(3, 300)).write("near", prose(3, 300) + "!");
    sandbox.write("twin1", prose(50, 40)).write("twin2", prose(50, 40));
    assert_eq!(
        notices("add a.plx twin2 near copy twin1"),
        "the text of copy is also held by src/03.txt\ntwin1, twin2 hold the same text\n"
    );
    assert_eq!(
        notices("remove a.plx src/03.txt twin1 twin2"),
        "the removed text of src/03.txt is still held by copy\n"
    );
    sandbox.write("copy", prose(51, 40)).write("moved", prose(3, 300));
    assert_eq!(
        notices("add a.plx copy moved --replace"),
        "the removed text of copy is still held by moved\n"
    );
    assert_eq!(notices("remove a.plx moved"), "");
}

#[test]
fn many_copies_get_one_notice_that_names_them_all() {
    let (sandbox, options) = (indexed(), UpdateOptions::default());
    let ids: Vec<_> = (0..3000).map(|number| format!("{number:04}")).collect();
    let copies = ids.iter().map(|id| (id, "One text, handed in by everybody."));
    let added = plagindex::add(sandbox.path("a.plx"), copies, &options).unwrap().same_text;
    assert!(added.len() == 1 && added[0].ids == ids);
    let removed =
        plagindex::remove(sandbox.path("a.plx"), &ids[..1000], &options).unwrap().same_text;
    assert!(
        removed.len() == 1 && removed[0].ids == ids[..1000] && removed[0].others == ids[1000..]
    );
}

#[test]
fn an_emptied_index_says_so_and_can_be_filled_again() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", prose(1, 100)).ok("build a.txt -o a.plx");
    let before = sandbox.read("a.plx");
    sandbox.ok("remove a.plx a.txt");
    assert!(sandbox.ok("verify a.plx").contains("ok, 0 documents"));
    assert!(sandbox.run("query a.plx a.txt").stderr.contains("holds no documents"));
    sandbox.ok("add a.plx a.txt");
    assert!(sandbox.read("a.plx") == before);
    assert_eq!(ids(&sandbox.report("query a.plx a.txt")["sources"]), ["a.txt"]);
}

#[test]
fn small_adds_keep_few_segments_and_cost_no_more_in_a_larger_index() {
    const ADDS: u64 = 150;
    let written_per_add = |documents: u64| {
        let sandbox = Sandbox::new();
        let path = sandbox.path("a.plx");
        let first = (0..documents).map(|number| (format!("old {number}"), prose(number, 8000)));
        let options = BuildOptions { grams: Grams::Bytes, ..BuildOptions::default() };
        plagindex::build(&path, first, &options).unwrap();
        let (mut before, mut written) = (Index::open(&path).unwrap().info(), 0);
        for number in 0..ADDS {
            let new = [(format!("new {number}"), prose(!number, 200))];
            plagindex::add(&path, new, &UpdateOptions::default()).unwrap();
            let info = Index::open(&path).unwrap().info();
            assert!(info.segments <= 4, "{info:?}");
            assert!(info.sizes.outside_segments <= info.bytes * 34 / 100, "{info:?}");
            assert_eq!(info.bytes, path.metadata().unwrap().len());
            written += if info.segments == 1 { info.bytes } else { info.bytes - before.bytes };
            before = info;
        }
        Index::open(&path).unwrap().verify(&Progress::default()).unwrap();
        written / ADDS
    };
    // About 3 and 15 MB, which both get rewritten on the way.
    let (small, large) = (written_per_add(10), written_per_add(50));
    assert!(large < 2 * small && large < 600_000, "{small} and {large} bytes for each add");
}

/// A limit on file sizes makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_gets_one_line_and_leaves_the_index_as_it_was() {
    let sandbox = indexed();
    sandbox.write("new.txt", prose(50, 300)).ok("build src -o b.plx");
    let before = sandbox.read("a.plx");
    let (half, just_over) = (before.len() / 1024, before.len() / 512 + 2);
    for (line, blocks) in [
        ("build src -o a.plx --force", half),
        ("merge b.plx -o a.plx --force", half),
        ("remove a.plx src/01.txt", half),
        ("add a.plx new.txt", 1),
        ("add a.plx new.txt", just_over),
    ] {
        let script = format!("set -o posix; trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_plagindex")]).current_dir(sandbox.path(""));
        let run = crate::support::Run::from(shell.output().unwrap());
        assert_eq!(
            (run.status, run.stderr.lines().count()),
            (Some(2), 1),
            "{line}: {}",
            run.stderr
        );
        assert!(run.stderr.contains("a.plx: File too large"), "{line}: {}", run.stderr);
        assert!(sandbox.read("a.plx") == before, "{line}");
        assert_eq!(sandbox.names(), ["a.plx", "b.plx", "new.txt", "src"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_not_written_through() {
    let sandbox = indexed();
    std::os::unix::fs::symlink("gone.plx", sandbox.path("link.plx")).unwrap();
    assert!(sandbox.error("build src -o link.plx --force").contains("leads nowhere"));
}
