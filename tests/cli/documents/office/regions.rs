//! The same structure gives the same regions in every word-processor format.

use plagindex::RegionKind::{Bibliography, BlockQuote, Footnote, Heading, Table};

use super::word_binary::{Paragraph, WordFile};
use super::{docx, format_paragraph, list_regions};
use crate::documents::{fixture, read};

const PROSE: &str = "The estuary drains twice a day, and the pond behind the dam keeps what the sea \
    has brought until the miller opens the gate.";
const QUOTATION: &str = "We ground barley by night for a week together, since the water would wait \
    for nobody and the carts came at dawn.";
const REFERENCE: &str = "Holt, R. (1988). The mills of medieval England. Blackwell.";

/// The name of a paragraph style, the indent in twips and the text.
type Block<'a> = (&'a str, u16, &'a str);

fn create_files(blocks: &[Block<'_>]) -> [(&'static str, Vec<u8>); 4] {
    let (mut styles, mut bodies) = (<[String; 3]>::default(), <[String; 3]>::default());
    let mut word_file = WordFile::default();
    for (index, &(name, indent, text)) in (1..).zip(blocks) {
        styles[0] +=
            &format!(r#"<w:style w:styleId="s{index}"><w:name w:val="{name}"/></w:style>"#);
        bodies[0] += &format_paragraph(
            &format!(r#"<w:pStyle w:val="s{index}"/><w:ind w:left="{indent}"/>"#),
            text,
        );
        styles[1] += &format!(
            r#"<style:style style:family="paragraph" style:name="s{index}" style:display-name="{name}">
            <style:paragraph-properties fo:margin-left="{}pt"/></style:style>"#,
            indent / 20
        );
        bodies[1] += &format!(r#"<text:p text:style-name="s{index}">{text}</text:p>"#);
        styles[2] += &format!(r"{{\s{index} {name};}}");
        bodies[2] += &format!(r"\pard\s{index}\li{indent} {text}\par");
        word_file.style_names.push(name.to_owned());
        let modifiers = [[0x0F, 0x84], indent.to_le_bytes()].concat();
        word_file.main.push(Paragraph {
            style_index: index,
            modifiers,
            ..Paragraph::new(&format!("{text}\r"))
        });
    }
    [
        ("a.docx", docx(&styles[0], &bodies[0])),
        ("a.fodt", format!("<office:document>{}{}</office:document>", styles[1], bodies[1]).into()),
        ("a.rtf", format!(r"{{\rtf1{{\stylesheet{}}}{}}}", styles[2], bodies[2]).into()),
        ("a.doc", word_file.to_bytes()),
    ]
}

#[track_caller]
fn assert_regions(blocks: &[Block<'_>], expected: &[(plagindex::RegionKind, &str)]) {
    for (name, bytes) in create_files(blocks) {
        assert_eq!(list_regions(&read(name, bytes)), expected, "{name}");
    }
}

#[test]
fn derives_regions_from_style_names() {
    assert_regions(
        &[
            ("heading 2", 0, "Tide mills"),
            ("Normal", 0, PROSE),
            ("Quote", 720, "Water waits."),
            ("caption", 0, "Figure 1: A sluice"),
            ("Bibliography", 0, REFERENCE),
        ],
        &[
            (Heading, "Tide mills"),
            (BlockQuote, "Water waits."),
            (Table, "Figure 1: A sluice"),
            (Bibliography, REFERENCE),
        ],
    );
}

#[test]
fn detects_quotation_by_indent_relative_to_body() {
    for indent in [0, 1000] {
        let body = ("Normal", indent, PROSE);
        assert_regions(
            &[body, ("Normal", indent + 720, QUOTATION), body],
            &[(BlockQuote, QUOTATION)],
        );
    }
}

#[test]
fn keeps_restyled_prose_in_body() {
    let long_prose = PROSE.repeat(30);
    assert_regions(&[("Normal", 0, PROSE), ("Quote", 0, QUOTATION)], &[]);
    assert_regions(&[("Quote", 720, PROSE), ("Quote", 720, QUOTATION)], &[]);
    assert_regions(&[("heading 1", 0, &long_prose), ("caption", 0, &long_prose)], &[]);
    assert_regions(&[("Normal", 0, &long_prose), ("Normal", 720, &long_prose)], &[]);
    let outline = [("Normal", 0, PROSE), ("Title", 0, "Gates"), ("Normal", 720, QUOTATION)];
    assert_regions(&outline, &[(Heading, "Gates")]);
}

#[test]
fn keeps_list_items_in_body() {
    for properties in [
        r#"<w:numPr><w:numId w:val="1"/></w:numPr><w:ind w:left="720"/>"#,
        r#"<w:ind w:left="720" w:hanging="360"/>"#,
    ] {
        let body = format_paragraph("", PROSE) + &format_paragraph(properties, QUOTATION);
        assert_eq!(list_regions(&read("a.docx", docx("", &body))), []);
    }
}

#[test]
fn derives_regions_from_exported_files() {
    for name in [
        "pandoc.docx",
        "pandoc.odt",
        "pandoc.rtf",
        "libreoffice.docx",
        "libreoffice.odt",
        "libreoffice.rtf",
    ] {
        let document = read(name, fixture(name));
        let regions: Vec<_> =
            list_regions(&document).into_iter().map(|(kind, text)| (kind, text.trim())).collect();
        let table = "Harbour\n\nStones\n\nWestquay\n\ntwo pairs";
        assert_eq!(
            regions,
            [(Heading, "Tide mills"), (Table, table), (Footnote, crate::documents::FOOTNOTE)],
            "{name}"
        );
    }
}

#[test]
fn keeps_layout_table_in_body() {
    let format_cell = |text: &str| format!("<w:tc>{}</w:tc>", format_paragraph("", text));
    for rows in [
        format!("<w:tr>{}</w:tr>", format_cell(PROSE)).repeat(2),
        format!("<w:tr>{}{}</w:tr>", format_cell("Answer"), format_cell(&PROSE.repeat(6))),
    ] {
        assert_eq!(list_regions(&read("a.docx", docx("", &format!("<w:tbl>{rows}</w:tbl>")))), []);
    }
}

#[test]
fn derives_bibliography_from_fields() {
    let format_mark = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let (entry, prose) = (format_paragraph("", REFERENCE), format_paragraph("", PROSE));
    let field = format!(
        "<w:p>{}<w:r><w:instrText> ADDIN ZOTERO</w:instrText><w:instrText>_BIBL</w:instrText></w:r>{}</w:p>{entry}<w:p>{}</w:p>{prose}",
        format_mark("begin"),
        format_mark("separate"),
        format_mark("end"),
    );
    let control = format!(
        "<w:sdt><w:sdtPr><w:bibliography/></w:sdtPr><w:sdtContent>{entry}</w:sdtContent></w:sdt>{prose}"
    );
    let index = format!(
        "<a><text:bibliography><text:p>{REFERENCE}</text:p></text:bibliography><text:p>{PROSE}</text:p></a>"
    );
    let rtf = format!(
        r"{{\rtf1{{\field{{\*\fldinst{{ADDIN EN.REFLIST}}}}{{\fldrslt {REFERENCE}\par}}}}{PROSE}}}"
    );
    let main = vec![
        Paragraph::new(&format!("\x13 BIBLIOGRAPHY \x14{REFERENCE}\r")),
        Paragraph::new(&format!("\x15{PROSE}\r")),
    ];
    for (name, bytes) in [
        ("a.docx", docx("", &field)),
        ("a.docx", docx("", &control)),
        ("a.fodt", index.into()),
        ("a.rtf", rtf.into()),
        ("a.doc", WordFile { main, ..WordFile::default() }.to_bytes()),
    ] {
        assert_eq!(list_regions(&read(name, bytes)), [(Bibliography, REFERENCE)], "{name}");
    }
}

#[test]
fn keeps_regions_valid_for_random_markup() {
    const WORDS: [&str; 18] = [
        r"\par ",
        r"\cell ",
        r"\row ",
        r"\pard ",
        r"\intbl ",
        r"\li720 ",
        r"\s1 ",
        r"\v ",
        r"\v0 ",
        r"\line ",
        r"\footnote ",
        r"\shptxt ",
        r"\header ",
        r"\footer ",
        r"\outlinelevel0 ",
        " ",
        r"caf\'e9",
        QUOTATION,
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let sandbox = crate::support::Sandbox::new();
    for _ in 0..300 {
        let mut body = String::new();
        for _ in 0..20 {
            let words: String =
                (0..random.usize(1..5)).map(|_| WORDS[random.usize(..WORDS.len())]).collect();
            body = if random.u8(..4) == 0 {
                format!("{{{words}{body}}}")
            } else {
                format!("{body}{{{words}}}")
            };
        }
        let path = sandbox
            .write("a.rtf", format!(r"{{\rtf1{{\stylesheet{{\s1 caption;}}}}{body}}}"))
            .path("a.rtf");
        let document = plagindex::Document::read(path, &Default::default()).unwrap();
        assert!(list_regions(&document).iter().all(|(_, text)| !text.is_empty()), "{body}");
        assert!(document.regions.array_windows().all(|[a, b]| a.end <= b.start), "{body}");
    }
}

#[test]
fn detects_quotation_that_is_longer_than_body() {
    let document = read("a.docx", fixture("pandoc-quotation.docx"));
    let [(BlockQuote, text)] = list_regions(&document)[..] else { panic!("{document:?}") };
    assert!(text.starts_with("The canal reached") && text.ends_with("4)"), "{text}");
}
