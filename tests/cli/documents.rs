//! Reading documents: what is found, what text comes out, and what is refused.

#[cfg(feature = "archives")]
mod archives;
#[cfg(feature = "email")]
mod email;
#[cfg(feature = "office")]
mod epub;
mod folders;
#[cfg(feature = "html")]
mod html;
mod input_format;
#[cfg(unix)]
mod links;
#[cfg(feature = "markup")]
mod markup;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "pdf")]
mod pdf;
mod plain;
mod records;
mod rtf;
mod tables;

use std::path::Path;

use plagindex::{Document, Error, ReadOptions};

use crate::support::{Sandbox, json_lines};

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/documents");
    std::fs::read(folder.join(name)).unwrap()
}

/// Reads a file with the library, and checks that the binary prints the same text.
#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> Document {
    let sandbox = Sandbox::new();
    let printed = sandbox.write(name, content).ok(&format!("extract {name}"));
    let document = Document::read(sandbox.path(name), &ReadOptions::default()).unwrap();
    assert_eq!(printed, document.text);
    document
}

fn words(document: &Document) -> String {
    document.text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn hidden(document: &Document) -> Vec<&str> {
    document.hidden.iter().map(|span| span.text.as_str()).collect()
}

/// What the binary says about a file that it must refuse for `cause`.
#[track_caller]
fn refused(name: &str, content: impl AsRef<[u8]>, cause: &str) -> String {
    let run = Sandbox::new().write(name, content).run(&format!("extract {name}"));
    assert_eq!((run.status, run.stdout.as_str()), (Some(3), ""), "{name}: {}", run.stderr);
    assert!(run.stderr.contains(&format!("({cause})")), "{name}: {}", run.stderr);
    run.stderr
}

/// The ids of the documents that `extract` reads with these arguments, whatever else it refuses.
fn found(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let records = json_lines(&sandbox.run(&format!("extract {arguments} --format json")).stdout);
    records.iter().map(|record| record["id"].as_str().unwrap().to_owned()).collect()
}

/// Asserts status 3, and that exactly the `expected` origins are listed as not read, in any order.
#[track_caller]
fn assert_not_read(sandbox: &Sandbox, arguments: &str, expected: &[&str]) -> String {
    let run = sandbox.run(&format!("extract {arguments}"));
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    let lines = run.stderr.lines().filter_map(|line| line.strip_prefix("plagindex:   "));
    let mut origins: Vec<_> = lines.filter_map(|line| Some(line.split_once(": ")?.0)).collect();
    let mut expected = expected.to_vec();
    origins.sort_unstable();
    expected.sort_unstable();
    assert_eq!(origins, expected, "{}", run.stderr);
    run.stderr
}

#[cfg(any(feature = "archives", feature = "office"))]
pub fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    use std::io::{Cursor, Write};

    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Damages a file in many ways. It may be refused, but no parser may panic or misplace anything.
fn survives_damage(name: &str, original: &[u8]) {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(original.len() as u64);
    for round in 0..300 {
        let mut bytes = original.to_vec();
        for _ in 0..random.usize(1..6) {
            let (at, from) = (random.usize(..bytes.len()), random.usize(..original.len()));
            let length = random.usize(..40);
            match random.u8(..3) {
                0 => bytes[at] = random.u8(..),
                1 => drop(bytes.drain(at..bytes.len().min(at + length))),
                _ => drop(bytes.splice(at..at, original[from..].iter().take(length).copied())),
            }
        }
        match Document::read(sandbox.write(name, bytes).path(name), &ReadOptions::default()) {
            Ok(Document { text, pages, hidden, .. }) => {
                for positions in [pages, hidden.iter().map(|span| span.position).collect()] {
                    assert!(positions.is_sorted(), "{name}, round {round}");
                    assert!(positions.iter().all(|&at| text.is_char_boundary(at as usize)));
                }
            }
            Err(Error::Unreadable(why)) => {
                assert!(!why.reason.contains("parser failed"), "{name}, round {round}");
            }
            Err(error) => panic!("{name}, round {round}: {error}"),
        }
    }
}

/// The part that `sources/essay.md` and `sources/essay.fodt` share, without its footnote.
const ESSAY: &str = "Tide mills A tide mill stores the flood behind a gate and grinds on the ebb. \
    The miller’s day was unpredictable to strangers, because it moved with the moon: salt & flour, \
    3 < 4, a naïve café. Harbour Stones Westquay two pairs \
    Приливная мельница работает дважды в сутки. 潮汐磨坊每天运转两次。";
const FOOTNOTE: &str = "The gate closes under its own weight.";

#[track_caller]
fn reads_what_pandoc_wrote(extension: &str) {
    let name = format!("pandoc.{extension}");
    let document = read(&name, fixture(&name));
    // The notes of a web page are part of its text.
    let rule = if matches!(extension, "epub" | "html") { "" } else { "__________ " };
    assert_eq!(words(&document), format!("{ESSAY} {rule}{FOOTNOTE}"));
    assert!(document.hidden.is_empty() && document.warnings.is_empty());
}

/// With a tracked change, a comment, a text box, white text on a dark cell, and hidden text.
#[track_caller]
fn reads_what_libreoffice_wrote(name: &str) {
    let document = read(name, fixture(name));
    let rest = "The pond fills slowly through a narrow channel. Boxed remark on sluices. \
        Oak wheels outlast iron ones in brine.";
    assert_eq!(words(&document), format!("{ESSAY} {rest} __________ {FOOTNOTE}"));
    assert_eq!(hidden(&document), ["vanished", "styled", "whitened", "shrunken"]);
    assert!(document.text[..document.hidden[0].position as usize].ends_with("Oak wh"));
}
