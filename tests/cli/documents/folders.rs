//! Walking folders, and the ids that it gives.

use plagindex::{Document, Input, Inputs, ReadOptions};

use super::{assert_not_read, found};
use crate::support::{Run, Sandbox, json_lines, prose};

fn with_files(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (seed, name) in (0..).zip(names) {
        sandbox.write(name, prose(seed, 50));
    }
    sandbox
}

#[test]
fn ids_start_with_the_folders_own_name_in_byte_order() {
    let sandbox = with_files(&["set/b.txt", "set/a/z.txt", "set/é.txt", "set/Z.txt"]);
    let ids = ["set/Z.txt", "set/a/z.txt", "set/b.txt", "set/é.txt"];
    for spelling in ["set", "set/", "./set/.", "set/a/..", "set//"] {
        assert_eq!(found(&sandbox, spelling), ids, "{spelling}");
    }
    for (inside, spelling) in [("set", "."), ("set/a", "..")] {
        let mut command = sandbox.command(&format!("extract {spelling} --format json"));
        let run = Run::from(command.current_dir(sandbox.path(inside)).output().unwrap());
        assert_eq!(json_lines(&run.stdout)[0]["id"], ids[0]);
    }
    assert_eq!(found(&sandbox, "set/a/z.txt"), ["z.txt"]);
}

#[test]
fn clutter_and_the_index_itself_are_passed_over() {
    let clutter =
        ["s/._a.txt", "s/.env", "s/.git/a.txt", "s/~$a.docx", "s/__MACOSX/a.txt", "s/Thumbs.db"];
    let sandbox = with_files(&clutter);
    assert_eq!(sandbox.ok("extract s"), "");
    assert_eq!(found(&sandbox, "s/.env"), [".env"]);
    sandbox.write("s/a.txt", prose(9, 50)).ok("build s -o s/own.plx");
    sandbox.ok("build ./s/ -o s/../s/own.plx --force");
    assert_eq!(sandbox.reports("query s/own.plx s").len(), 1);
}

#[test]
fn globs_match_names_and_paths_in_any_case() {
    let sandbox = with_files(&["s/a.md", "s/b.TXT", "s/old/a.txt", "s/old/c.md"]);
    assert_eq!(found(&sandbox, "s --glob *.txt"), ["s/b.TXT", "s/old/a.txt"]);
    assert_eq!(found(&sandbox, "s --glob a.*"), ["s/a.md", "s/old/a.txt"]);
    assert_eq!(found(&sandbox, "s --glob old/*.md --glob b*"), ["s/b.TXT", "s/old/c.md"]);
    assert_eq!(found(&sandbox, "s/a.md --glob *.txt"), ["a.md"]);
    assert!(sandbox.error("extract s --glob [").contains("--glob"));
}

#[test]
fn hidden_documents_are_reported_and_not_read() {
    let sandbox = with_files(&["s/.a.txt", "s/.drafts/essay", "s/.drafts/.DS_Store", "s/b.txt"]);
    sandbox.write("s/~$long.txt", prose(7, 400));
    assert_eq!(found(&sandbox, "s"), ["s/b.txt", "s/~$long.txt"]);
    assert_not_read(&sandbox, "s", &["s/.a.txt", "s/.drafts/essay"]);
    assert_eq!(found(&sandbox, "s/.drafts"), [".drafts/essay"]);
    sandbox.ok("extract s --exclude-glob .*");
}

#[test]
fn exclude_globs_match_files_and_subdirectories() {
    let sandbox =
        with_files(&["set/a.txt", "set/ann/b.txt", "set/old/2019/c.txt", "set/seminar.TXT"]);
    let list_ids = |flags: &str| found(&sandbox, &format!("set --exclude-glob {flags}")).join(" ");
    for glob in ["old", "old/", "OLD/*", "set/old", "2019", "old/**/c.txt"] {
        assert_eq!(list_ids(glob), "set/a.txt set/ann/b.txt set/seminar.TXT", "{glob}");
    }
    // `*` stops at a slash, and the name of the input itself is not matched.
    assert_eq!(list_ids("a*.txt"), "set/ann/b.txt set/old/2019/c.txt set/seminar.TXT");
    assert_eq!(list_ids("se*"), "set/a.txt set/ann/b.txt set/old/2019/c.txt");
    assert_eq!(list_ids("ann --exclude-glob old --glob ?.txt"), "set/a.txt");
    assert_eq!(found(&sandbox, "set/a.txt --exclude-glob *.txt"), ["a.txt"]);
    assert!(sandbox.error("extract set --exclude-glob [").contains("--exclude-glob"));
}

#[test]
fn listed_files_give_the_same_documents_as_their_directory() {
    let sandbox = with_files(&["s/.a.txt", "s/b.txt", "s/c.md", "s/old/d.txt", "e.md"]);
    let paths = [sandbox.path("s"), sandbox.path("e.md")];
    let options = ReadOptions {
        globs: vec!["*.txt".into()],
        exclude_globs: vec!["old".into()],
        ..ReadOptions::default()
    };
    let read_all = |inputs: Inputs| -> Vec<_> {
        inputs.map(|input| input.read().map(|it| it.id).map_err(|error| error.id)).collect()
    };
    let expected = [Err("s/.a.txt".to_owned()), Ok("s/b.txt".to_owned()), Ok("e.md".to_owned())];
    let files = Inputs::files(&paths, &ReadOptions::default()).unwrap();
    assert_eq!(read_all(Inputs::of_files(&files, &options).unwrap()), expected);
    assert_eq!(read_all(Inputs::new(&paths, &options).unwrap()), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = with_files(&["s/a.txt"]);
    for name in [b"caf\xE8.txt", b"caf\xE9.txt"] {
        std::fs::write(sandbox.path("s").join(std::ffi::OsStr::from_bytes(name)), "text").unwrap();
    }
    assert_eq!(found(&sandbox, "s"), ["s/a.txt", "s/caf%E8.txt", "s/caf%E9.txt"]);
}

#[test]
fn the_library_reads_one_document_or_hands_many_to_threads() {
    let sandbox = with_files(&["s/a.txt", "s/b.txt"]);
    let options = ReadOptions::default();
    let error = Document::read(sandbox.path("s"), &options).unwrap_err();
    assert!(error.to_string().contains("several documents"));
    assert!(Inputs::new(&[sandbox.path("missing")], &options).is_err());
    let inputs = Inputs::new(&[sandbox.path("s")], &options).unwrap();
    let inputs: Vec<Input> = std::thread::spawn(|| inputs.collect()).join().unwrap();
    assert_eq!(plagindex::IntoDocument::size(&inputs[1]), sandbox.read("s/b.txt").len() as u64);
}
