//! The manual's shell examples run, and its flags and links are valid.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The path and text of `README.md` and of each page in `docs/`.
fn read_pages() -> Vec<(PathBuf, String)> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension() == Some("md".as_ref()));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The contents of the code blocks that start with `opening`.
fn find_blocks<'a>(page: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(opening).skip(1).map(|rest| rest.split("```").next().unwrap())
}

fn find_flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
    words.filter(|word| word.starts_with("--") && !word.trim_matches('-').is_empty()).collect()
}

/// The URL fragment that GitHub generates for `heading`.
fn format_fragment(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

/// A page's `sh` blocks run in order, in a directory that has the samples. A `text` block directly
/// after one has lines of its output. Blocks that compile, install or benchmark are not run.
#[test]
fn runs_every_example() {
    let binary = Path::new(env!("CARGO_BIN_EXE_plagindex"));
    let search_path =
        format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut example_count, mut output_line_count) = (0, 0);
    for (path, page) in read_pages() {
        let blocks = find_blocks(&page, "```sh\n")
            .map(|block| block.replace("cargo run --release --", "plagindex"));
        let is_runnable = |block: &String| {
            !["cargo ", "pip ", "python3 ", "tools/"].iter().any(|tool| block.contains(tool))
        };
        let script: String = blocks.filter(is_runnable).inspect(|_| example_count += 1).collect();
        let sandbox = Sandbox::new();
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("cp -R \"$0/samples\" .\n{script}"), ROOT]);
        let run = Run::from(
            shell.env("PATH", &search_path).current_dir(sandbox.path("")).output().unwrap(),
        );
        assert_eq!(run.status, Some(0), "{}: {}", path.display(), run.stderr);
        for expected in find_blocks(&page, "```\n\n```text\n").flat_map(str::lines) {
            let is_printed = run.stdout.lines().any(|line| line == expected);
            assert!(is_printed, "{}: expected {expected:?} in\n{}", path.display(), run.stdout);
            output_line_count += 1;
        }
    }
    assert!(example_count >= 10 && output_line_count >= 10);
}

#[test]
fn lists_exactly_the_flags_of_the_binary() {
    let script = Sandbox::new().ok("completions bash");
    assert_eq!(find_flags(include_str!("../../docs/cli.md")), find_flags(&script));
}

#[test]
fn resolves_every_link() {
    let changelog =
        (Path::new(ROOT).join("CHANGELOG.md"), include_str!("../../CHANGELOG.md").into());
    for (path, page) in read_pages().into_iter().chain([changelog]) {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (name, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { path.clone() } else { path.with_file_name(name) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !fragment.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                let has_heading = headings.any(|heading| format_fragment(heading) == fragment);
                assert!(has_heading, "{}: {link}", path.display());
            }
        }
    }
}
