//! E-mail messages and mbox files.

use serde_json::json;

use super::{hidden, read, refused, survives_damage, words};
use crate::support::Sandbox;

const HEADER: &str = "From: Student <s1043@example.org>\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n\
    Date: Fri, 12 Apr 2019 09:30:00 +0000\r\n";
const COVER_LETTER: &[u8] = b"Content-Type: text/plain\r\n\r\nSee attachment.";

fn create_multipart(subtype: &str, parts: &[&[u8]]) -> Vec<u8> {
    let mut message =
        format!("{HEADER}Content-Type: multipart/{subtype}; boundary={subtype}\r\n").into_bytes();
    for part in parts {
        message.extend([format!("\r\n--{subtype}\r\n").as_bytes(), part].concat());
    }
    [message, format!("\r\n--{subtype}--\r\n").into()].concat()
}

fn create_attachment(name: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!(
        "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: binary\r\n\
         Content-Disposition: attachment; filename=\"{name}\"\r\n\r\n"
    );
    [header.as_bytes(), content.as_ref()].concat()
}

#[test]
fn bodies_are_decoded_and_headers_are_metadata() {
    let expected = json!({
        "id": "a.eml", "text": "Café mill", "subject": "Café",
        "from": "s1043@example.org", "date": "2019-04-12T09:30:00Z",
    });
    for (charset, encoding, body) in [
        ("utf-8", "base64", "Q2Fmw6kg\r\nbWlsbA=="),
        ("iso-8859-1", "quoted-printable", "Caf=E9 mi=\r\nll"),
        ("utf-8", "8bit", "Café mill"),
    ] {
        let message = format!(
            "{HEADER}Content-Type: text/plain; charset={charset}\r\n\
             Content-Transfer-Encoding: {encoding}\r\n\r\n{body}"
        );
        for line_end in ["\r\n", "\n", "\r"] {
            let content = message.replace("\r\n", line_end);
            assert_eq!(Sandbox::new().write("a.eml", content).report("extract a.eml"), expected);
        }
    }
}

#[test]
fn one_alternative_body_precedes_attachments_and_forwarded_messages() {
    let html = b"Content-Type: text/html\r\n\r\n<p>See <b>attachment</b>.";
    let forwarded = format!("Content-Type: message/rfc822\r\n\r\n{HEADER}\r\nForwarded.");
    let message = create_multipart(
        "mixed",
        &[
            &create_multipart("alternative", &[COVER_LETTER, html]),
            forwarded.as_bytes(),
            &create_attachment("essay.rtf", r"{\rtf1 Tide {\v filler}mills.}"),
            b"Content-Type: application/pgp-signature\r\n\r\nsignature",
        ],
    );
    let document = read("a.eml", &message);
    assert_eq!(words(&document), "See attachment. Forwarded. Tide mills.");
    assert_eq!(hidden(&document), ["filler"]);
    assert!(document.text[..document.hidden[0].position as usize].trim_end().ends_with("Tide"));
    assert!(document.warnings.is_empty());
    survives_damage("a.eml", &message);
}

#[test]
#[cfg(feature = "archives")]
fn attached_archives_are_opened() {
    let archive = super::zip(&[("a.txt", "First."), ("b.txt", "Second.")]);
    let message = create_multipart("mixed", &[COVER_LETTER, &create_attachment("x.zip", archive)]);
    assert_eq!(words(&read("a.eml", message)), "See attachment. First. Second.");
}

#[test]
fn an_unreadable_attachment_is_named() {
    let create_message =
        |attachments: &[&[u8]]| create_multipart("mixed", &[&[COVER_LETTER], attachments].concat());
    let essay = create_attachment("essay.txt", "Tide mills.");
    let binary = create_attachment("essay.pages", [0; 100]);
    let garbled = create_attachment("old.txt", [0xE0; 100]);
    let picture = create_attachment("logo.png", [0; 100]);
    assert!(refused("a.eml", create_message(&[&binary]), "unsupported").contains("essay.pages"));
    assert!(refused("a.eml", create_message(&[&essay, &garbled]), "garbled").contains("old.txt"));
    assert!(read("a.eml", create_message(&[&picture])).warnings[0].contains("logo.png"));
    assert!(read("a.eml", create_message(&[&binary, &essay])).warnings[0].contains("essay.pages"));
    let sandbox = Sandbox::new();
    sandbox.write("a.eml", create_message(&[&essay, &garbled]));
    assert_eq!(sandbox.ok("extract a.eml --exclude-glob old.*"), "See attachment.\n\nTide mills.");
}

#[test]
fn invalid_messages_have_a_cause() {
    let message = create_multipart("mixed", &[COVER_LETTER]);
    refused("a.eml", &message[..message.len() - 15], "malformed");
    refused("a.eml", "Tide mills: a history\n\nThe gate closes.", "malformed");
    refused("a.eml", create_multipart("encrypted", &[COVER_LETTER]), "encrypted");
    refused("a.mbox", "Tide mills", "malformed");
    let nested_header =
        format!("{HEADER}Content-Type: application/octet-stream; name=a.eml\r\n\r\n");
    assert!(refused("a.eml", nested_header.repeat(6), "oversized").contains("nested"));
}

#[test]
fn each_message_of_an_mbox_is_a_document() {
    let separator = "From s1043@example.org Fri Apr 12 09:30:00 2019\n";
    let mbox = format!("{separator}Subject: A\n\n>From the sea\n{separator}Subject: B\n\nSecond\n");
    let expected = [
        json!({"id": "a.mbox#1", "subject": "A", "text": "From the sea\n"}),
        json!({"id": "a.mbox#2", "subject": "B", "text": "Second\n"}),
    ];
    assert_eq!(Sandbox::new().write("a.mbox", mbox).reports("extract a.mbox"), expected);
}
