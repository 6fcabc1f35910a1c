//! ZIP archives and compressed files.

use std::io::Write;

use super::{assert_not_read, fixture, found, refused, zip};
use crate::support::Sandbox;

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn compress_bzip2(content: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// Overwrites a field of the first entry in an archive's directory.
fn with_field(mut archive: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let entry = archive.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    archive[entry + offset..][..value.len()].copy_from_slice(value);
    archive
}

const FLAGS: usize = 8;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;

#[test]
fn members_are_named_after_their_archive() {
    let inner = zip(&[("essay.txt", "inner")]);
    let archive = zip(&[
        ("week 2\\b.md", &b"b"[..]),
        ("../a.txt", b"a"),
        ("__MACOSX/._a.txt", b"\0"),
        ("late.ZIP", &inner),
        ("more.jsonl", br#"{"id": "r", "text": "r"}"#),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("s/all.zip", archive).ok("extract s");
    let ids = ["s/all.zip/a.txt", "s/all.zip/late.ZIP/essay.txt", "r", "s/all.zip/week 2/b.md"];
    assert_eq!(found(&sandbox, "s"), ids);
    assert_eq!(found(&sandbox, "s --glob *.md"), ids[3..]);
    assert_eq!(found(&sandbox, "s --glob all.zip"), ids);
    assert_eq!(found(&sandbox, "s/all.zip --glob a.txt"), ["all.zip/a.txt"]);
}

#[test]
fn a_bad_member_costs_only_itself() {
    let archive = zip(&[("a.txt", "first text"), ("b.txt", "second text")]);
    let cases: [(usize, &[u8], &str); 4] = [
        (FLAGS, &[1], "encrypted"),
        (CHECKSUM, &[0; 4], "malformed"),
        (SIZE, &[2, 0, 0, 0], "malformed"),
        (SIZE, &[0, 0, 0, 0x7F], "oversized"),
    ];
    for (offset, value, cause) in cases {
        let damaged = with_field(archive.clone(), offset, value);
        let run = Sandbox::new().write("x.zip", damaged).run("extract x.zip");
        assert_eq!((run.status, run.stdout.as_str()), (Some(3), "second text"));
        assert!(run.stderr.contains(cause) && run.stderr.contains("x.zip/a.txt"), "{}", run.stderr);
    }
    refused("x.zip", &archive[..archive.len() / 2], "malformed");
}

#[test]
fn nesting_is_limited() {
    let nested = (0..5).fold(zip(&[("a.txt", "a")]), |inner, _| zip(&[("a.zip", inner)]));
    assert!(refused("a.zip", nested, "oversized").contains("nested"));
}

#[test]
fn compressed_records_are_read_to_the_last_frame() {
    let sandbox = Sandbox::new();
    let lines = [b"{\"id\":1,\"text\":\"a\"}\n", b"{\"id\":2,\"text\":\"b\"}\n"];
    for (name, bytes) in [
        ("a.jsonl.gz", lines.map(gzip).concat()),
        ("a.jsonl.bz2", lines.map(|line| compress_bzip2(line)).concat()),
        ("a.jsonl.xz", fixture("records.jsonl.xz")),
        ("a.jsonl.zst", fixture("records.jsonl.zst")),
    ] {
        sandbox.write(name, &bytes).ok(&format!("extract {name}"));
        assert_eq!(found(&sandbox, name), ["1", "2"]);
        let mut wrong_sum = bytes.clone();
        wrong_sum[bytes.len() - 2] ^= 1;
        for damaged in [&bytes[..bytes.len() - 9], &wrong_sum] {
            let run = sandbox.write(name, damaged).run(&format!("extract {name}"));
            assert!(run.status == Some(3) && run.stderr.contains("damaged"), "{}", run.stderr);
        }
    }
}

#[test]
fn inflation_is_limited() {
    // A Zstandard frame whose blocks each repeat one space 128 Ki times.
    let mut bomb = b"\x28\xB5\x2F\xFD\x00\x58".to_vec();
    bomb.extend(b"\x02\x00\x10 \x0A\x00\x00\n".repeat(4000));
    assert!(refused("a.jsonl.zst", bomb, "oversized").contains("inflates"));
}

#[test]
fn every_format_can_be_compressed() {
    let mut files = vec![
        ("a.txt", b"Tide mills".to_vec()),
        ("a.rtf", br"{\rtf1 Tide mills}".to_vec()),
        ("a.csv", b"id,text\n1,Tide mills".to_vec()),
        ("a.json", br#"[{"text": "Tide mills"}]"#.to_vec()),
        ("a.zip", zip(&[("b.txt.gz", gzip("Tide mills"))])),
    ];
    files.extend(cfg!(feature = "office").then(|| ("a.docx", fixture("pandoc.docx"))));
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        let expected = sandbox.write(name, &bytes).ok(&format!("extract {name}"));
        assert!(expected.starts_with("Tide mills"), "{name}");
        for (extension, compressed) in [
            (".gz", gzip(&bytes)),
            (".BZ2", compress_bzip2(&bytes)),
            (".zst", zstd::encode_all(&bytes[..], 1).unwrap()),
            ("", gzip(&bytes)),
        ] {
            let name = format!("{name}{extension}");
            assert_eq!(sandbox.write(&name, compressed).ok(&format!("extract {name}")), expected);
        }
    }
    assert_eq!(
        sandbox.write("a.txt", "BZh9 is a signature").ok("extract a.txt"),
        "BZh9 is a signature"
    );
}

#[test]
fn links_and_hidden_members_are_reported() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    archive.add_directory("empty", options).unwrap();
    archive.add_symlink("link.txt", "a.txt", options).unwrap();
    for name in ["a.txt", ".b.txt", ".drafts/c.txt", ".git/HEAD", ".DS_Store"] {
        archive.start_file(name, options).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("x.zip", archive.finish().unwrap().into_inner());
    assert_eq!(found(&sandbox, "x.zip"), ["x.zip/a.txt"]);
    assert_not_read(&sandbox, "x.zip", &["x.zip/.b.txt", "x.zip/.drafts/c.txt", "x.zip/link.txt"]);
    sandbox.ok("extract x.zip --exclude-glob .* --exclude-glob link.txt");
}

#[test]
fn empty_and_damaged_archives_are_reported_despite_globs() {
    let sandbox = Sandbox::new();
    sandbox.write("s/damaged.zip", "PK").write("s/empty.zip", zip(&[(".DS_Store", "")]));
    assert_not_read(&sandbox, "s --glob *.txt", &["s/damaged.zip", "s/empty.zip"]);
    sandbox.ok("extract s --exclude-glob *.zip");
}

#[test]
fn input_format_applies_to_members_or_identifies_an_archive() {
    let archive = zip(&[("a.rtf", r"{\rtf1 Rich}")]);
    let sandbox = Sandbox::new();
    sandbox.write("x.zip", &archive).write("download", &archive);
    assert_eq!(sandbox.ok("extract x.zip --input-format text"), r"{\rtf1 Rich}");
    assert_eq!(sandbox.ok("extract download --input-format zip"), "Rich\n");
}
