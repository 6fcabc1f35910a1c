//! Symbolic links, special files and permissions in directories.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use plagindex::{Inputs, ReadAccess, ReadOptions};

use super::{assert_not_read, found};
use crate::support::{Sandbox, prose};

fn create_tree(files: &[&str], links: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (seed, name) in (0..).zip(files) {
        sandbox.write(name, prose(seed, 100));
    }
    for (link, target) in links {
        symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox
}

#[test]
fn links_are_followed_or_reported() {
    let links = [
        ("s/directory", "../outside"),
        ("s/inside.txt", "a.txt"),
        ("s/loop", "."),
        ("s/outside.txt", "../outside/b.txt"),
        ("s/.#a.txt", "editor lock"),
    ];
    let sandbox = create_tree(&["s/a.txt", "outside/b.txt"], &links);
    assert_eq!(found(&sandbox, "s"), ["s/a.txt", "s/inside.txt"]);
    let message = assert_not_read(&sandbox, "s", &["s/directory", "s/loop", "s/outside.txt"]);
    assert!(message.contains("--follow-links"), "{message}");
    // A linked directory can contain matching files.
    assert_not_read(&sandbox, "s --glob *.pdf", &["s/directory", "s/loop"]);
    sandbox.ok("extract s --follow-links");
    let expected = ["s/a.txt", "s/directory/b.txt", "s/inside.txt", "s/outside.txt"];
    assert_eq!(found(&sandbox, "s --follow-links"), expected);
}

#[test]
fn a_linked_copy_does_not_pass_fail_at() {
    let sandbox =
        create_tree(&["sources/a.txt", "batch/a.txt"], &[("batch/copy.txt", "../sources/a.txt")]);
    let status = |flags| sandbox.run(&format!("query sources batch --fail-at 20 {flags}")).status;
    assert_eq!([status(""), status("--follow-links")], [Some(3), Some(1)]);
}

#[test]
fn dangling_and_cyclic_links_are_reported_when_followed() {
    let links = [("s/dangling.txt", "missing"), ("s/itself", "itself"), ("s/parent", "..")];
    let sandbox = create_tree(&["s/z.txt"], &links);
    assert_eq!(found(&sandbox, "s --follow-links"), ["s/z.txt"]);
    assert_not_read(&sandbox, "s --follow-links", &["s/dangling.txt", "s/itself", "s/parent"]);
}

#[test]
fn a_directory_is_read_through_one_link_at_most() {
    let sandbox = create_tree(&["s/a.txt"], &[]);
    let directory_count = 12;
    for index in 0..directory_count {
        sandbox.write(&format!("s/{index}/a.txt"), "text");
        for target in 0..directory_count {
            symlink(format!("../{target}"), sandbox.path(&format!("s/{index}/{target}"))).unwrap();
        }
    }
    let document_count = found(&sandbox, "s --follow-links").len();
    assert!((directory_count + 1..=2 * directory_count + 1).contains(&document_count));
}

#[test]
fn the_index_is_skipped_through_a_link() {
    let sandbox = create_tree(&["s/a.txt"], &[]);
    sandbox.ok("build s -o all.plx");
    symlink("../all.plx", sandbox.path("s/link.plx")).unwrap();
    sandbox.ok("build s -o all.plx --force --follow-links");
}

#[test]
fn a_pipe_is_reported_and_not_opened() {
    let sandbox = create_tree(&["s/a.txt"], &[]);
    let mut command = std::process::Command::new("mkfifo");
    assert!(command.arg(sandbox.path("s/pipe.jsonl")).status().unwrap().success());
    assert_not_read(&sandbox, "s", &["s/pipe.jsonl"]);
}

#[test]
fn access_is_intersected_from_the_input_down() {
    let files = ["s/a.txt", "s/group/b.txt", "s/private/c.txt", "s/y.txt"];
    let sandbox = create_tree(&files, &[("s/link.txt", "private/c.txt")]);
    sandbox.write("s/z.jsonl", r#"{"text": "record"}"#);
    let modes = [("s", 0o755), ("s/group", 0o750), ("s/private", 0o700), ("s/z.jsonl", 0o600)];
    for (name, mode) in files.map(|name| (name, 0o644)).into_iter().chain(modes) {
        fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    let list_access = |name| -> Vec<_> {
        let options = ReadOptions::default();
        let files = Inputs::files(&[sandbox.path(name)], &options).unwrap();
        let inputs = Inputs::of_files(&files, &options).unwrap();
        inputs.map(|input| input.read().unwrap().access).collect()
    };
    use ReadAccess::{Everyone, Group, Owner};
    let group = Group(fs::metadata(sandbox.path("s/group")).unwrap().gid());
    assert_eq!(list_access("s"), [Everyone, group, Owner, Owner, Everyone, Owner]);
    assert_eq!(list_access("s/private"), [Owner]);
    assert_eq!(list_access("s/private/c.txt"), [Everyone]);
}
