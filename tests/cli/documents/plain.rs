//! Plain text and its encodings.

use std::fs::File;

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{fixture, read, refused};
use crate::support::{Run, Sandbox, prose};

const FRENCH: &str = "Le meunier lève la vanne dès que la marée a baissé, été comme hiver.";
const RUSSIAN: &str = "Приливная мельница работает дважды в сутки.";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn text_is_returned_as_it_is_under_any_name() {
    let text = "# Mills\r\n\r\n\\emph{Tide}  <b>mills</b> &amp; é\u{c}\r";
    for name in ["a.txt", "a.TXT", "README", "a.rst", "a.rtf"] {
        assert_eq!(read(name, text).text, text, "{name}");
    }
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_is_not_text() {
    let marked = format!("\u{feff}{RUSSIAN}");
    let little = utf16(&marked, u16::to_le_bytes);
    for bytes in [marked.clone().into_bytes(), little, utf16(&marked, u16::to_be_bytes)] {
        assert_eq!(read("a.txt", &bytes).text, RUSSIAN);
        assert_eq!(read("unnamed", &bytes).text, RUSSIAN);
    }
}

#[test]
fn windows_punctuation_only_warns_and_changes_no_match() {
    let text = format!("“It’s the miller’s turn” – he’d say… {}", prose(1, 40));
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", WINDOWS_1252.encode(&text).0).write("new.txt", &text);
    let run = sandbox.run("extract old.txt");
    assert_eq!((run.status, run.stdout.chars().count()), (Some(0), text.chars().count()));
    assert!(run.stderr.contains("old.txt") && run.stderr.contains("encoding"), "{}", run.stderr);
    assert_eq!(sandbox.report("compare old.txt new.txt")["similarity"], 1.0);
}

#[test]
fn lost_letters_are_refused_until_the_encoding_is_named() {
    let encoded = |text: &str, encoding: &'static Encoding| {
        (text.to_owned(), encoding.name(), encoding.encode(text).0.into_owned())
    };
    let wide = |text: &str| (text.to_owned(), "utf-16le", utf16(text, u16::to_le_bytes));
    let cases = [
        encoded(FRENCH, WINDOWS_1252),
        encoded(RUSSIAN, WINDOWS_1251),
        encoded(&format!("{} {RUSSIAN}", prose(2, 20_000)), WINDOWS_1251),
        encoded("潮汐磨坊每天运转两次。", GBK),
        encoded("水車は一日に二度まわる。", SHIFT_JIS),
        wide("The mill turns twice a day."),
        wide(RUSSIAN),
        wide("चक्की दिन में दो बार चलती है"),
        wide("潮汐磨坊每天运转两次。"),
    ];
    for (text, label, bytes) in cases {
        assert!(refused("a.txt", &bytes, "garbled").contains("--encoding"));
        let printed = Sandbox::new().write("a", bytes).ok(&format!("extract a --encoding {label}"));
        assert_eq!(printed, text);
    }
}

#[test]
fn naming_an_encoding_leaves_utf8_files_alone() {
    for label in ["windows-1251", "utf-16le", "gbk"] {
        let line = format!("extract a.txt --encoding {label}");
        assert_eq!(Sandbox::new().write("a.txt", RUSSIAN).ok(&line), RUSSIAN);
    }
    let error = Sandbox::new().write("a.txt", "").error("extract a.txt --encoding klingon");
    assert!(error.contains("klingon"));
}

#[test]
fn a_stray_letter_or_control_character_does_not_spoil_a_text() {
    let text = prose(3, 300);
    assert_eq!(read("a.txt", [text.as_bytes(), b" caf\xE9"].concat()).warnings.len(), 1);
    let sandbox = Sandbox::new();
    let run = sandbox.write("a.txt", [text.as_bytes(), b" caf\xE9"].concat()).run("extract a.txt");
    assert!(run.stderr.contains("(1 in all); --encoding reads them"), "{}", run.stderr);
    assert!(read("a.txt", format!("{text}\0\0\0\x01\x02")).warnings.is_empty());
}

#[test]
fn replacement_characters_are_garbled_in_any_format() {
    refused("a.txt", "\u{fffd}\u{fffd}\u{fffd}\u{fffd} ".repeat(50), "garbled");
    refused("a.rtf", format!(r"{{\rtf1 {}}}", r"\u-3?\u-3?\u-3?\u-3? ".repeat(50)), "garbled");
}

#[test]
fn other_formats_are_unsupported() {
    let mut random = fastrand::Rng::with_seed(4);
    let noise: Vec<u8> = (0..4000).map(|_| random.u8(..)).collect();
    refused("a.bin", &noise, "unsupported");
    refused("a.PNG", &noise, "unsupported");
    refused("a.txt", &noise, "garbled");
    refused("old.doc", fixture("old.doc"), "malformed");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("a.txt")).unwrap().set_len(257 << 20).unwrap();
    let run = sandbox.run("extract a.txt");
    assert!(run.status == Some(3) && run.stderr.contains("256 MiB"), "{}", run.stderr);
}

#[test]
fn standard_input_is_told_by_its_content() {
    let sandbox = Sandbox::new();
    for (content, text) in [("Plain\r\n", "Plain\r\n"), (r"{\rtf1 Rich}", "Rich\n")] {
        let input = File::open(sandbox.write("input", content).path("input")).unwrap();
        let run = Run::from(sandbox.command("extract -").stdin(input).output().unwrap());
        assert_eq!(run.stdout, text);
    }
}
