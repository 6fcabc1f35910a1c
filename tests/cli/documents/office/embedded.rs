//! Content outside the paragraphs of a DOCX or ODT body.

use plagindex::RegionKind::{HeaderFooter, Table};

use super::{DIAGRAM, docx, format_paragraph, format_relationships, list_regions, run};
use crate::documents::{hidden, read, refused, words, zip};

/// `parts` are the relationship type, the name and the content of each related part.
fn create_docx(body: &str, parts: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let main_part = format!("<w:document><w:body>{body}</w:body></w:document>");
    let targets: Vec<_> = parts.iter().map(|&(kind, name, _)| (kind, name)).collect();
    let relationships = format_relationships(&targets);
    let names: Vec<_> = parts.iter().map(|part| format!("word/{}", part.1)).collect();
    let mut members = vec![
        ("word/document.xml", main_part.as_bytes()),
        ("word/_rels/document.xml.rels", relationships.as_bytes()),
    ];
    members.extend(names.iter().zip(parts).map(|(name, part)| (name.as_str(), part.2)));
    zip(&members)
}

fn surround_with_text(content: &str) -> String {
    format!("{}{content}{}", format_paragraph("", "before"), format_paragraph("", "after"))
}

const CHUNK: &str = r#"<w:altChunk r:id="r0"/>"#;

#[test]
fn reads_chunks_in_each_format() {
    let mht = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\n\
        Content-Type: text/html; charset=windows-1252\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
        <meta charset=3Dwindows-1252><p>ca=\r\nf=E9</p>\r\n--b--\r\n";
    for (name, content) in [
        ("a.html", "<p>caf&eacute;</p>".into()),
        ("a.mht", mht.into()),
        ("a.dat", r"{\rtf1 caf\'e9}".into()),
        ("a.txt", "café".into()),
        ("a.docx", docx("", &format_paragraph("", "café"))),
    ] {
        let document =
            read("a.docx", create_docx(&surround_with_text(CHUNK), &[("aFChunk", name, &content)]));
        assert_eq!(document.text, "before\n\ncafé\n\nafter\n", "{name}");
    }
}

#[test]
fn names_unreadable_part_in_warning() {
    for (kind, content) in [("aFChunk", CHUNK), ("footnotes", ""), ("styles", "")] {
        let document =
            read("a.docx", create_docx(&surround_with_text(content), &[(kind, "bad.xml", b"<a>")]));
        assert_eq!(words(&document), "before after");
        assert!(document.warnings[0].contains("word/bad.xml"), "{:?}", document.warnings);
    }
    let object = surround_with_text(
        r#"<o:OLEObject ProgID="Excel.Sheet.12"/><o:OLEObject ProgID="Equation.3"/>"#,
    );
    assert_eq!(
        read("a.docx", docx("", &object)).warnings,
        [r#"an embedded object of type "Excel.Sheet.12" was not read"#]
    );
}

#[test]
fn limits_depth_of_embedded_documents() {
    let innermost = docx("", &format_paragraph("", "text"));
    let nested =
        (0..5).fold(innermost, |inner, _| create_docx(CHUNK, &[("aFChunk", "a.docx", &inner)]));
    refused("a.docx", nested, "oversized");
}

#[test]
fn reads_diagram_in_tree_order() {
    let body = surround_with_text(r#"<w:p><w:r><dgm:relIds r:dm="r0"/></w:r></w:p>"#);
    let document =
        read("a.docx", create_docx(&body, &[("diagramData", "data.xml", DIAGRAM.as_bytes())]));
    assert_eq!(words(&document), "before flood gate ebb after");
    assert_eq!(list_regions(&document), [(Table, "flood\n\ngate\n\nebb")]);
}

#[test]
fn reads_one_branch_of_alternate_content() {
    let format_box =
        |text| format!("<w:txbxContent>{}</w:txbxContent>", format_paragraph("", text));
    for (prefix, choice, expected) in [
        ("wps", format_box("new"), "new"),
        ("wps", String::new(), "old"),
        ("unknown", format_box("new"), "old"),
    ] {
        let body = format!(
            r#"<w:p><w:r><mc:AlternateContent><mc:Choice Requires="{prefix}">{choice}</mc:Choice>
            <mc:Fallback><v:shape>{}</v:shape></mc:Fallback></mc:AlternateContent></w:r></w:p>"#,
            format_box("old")
        );
        assert_eq!(words(&read("a.docx", docx("", &body))), expected);
    }
}

#[test]
fn reads_drop_cap_symbol_and_word_art() {
    let body = format!(
        r#"{}<w:p>{}<w:r><w:sym w:font="Symbol" w:char="F061"/><v:textpath string="Banner"/></w:r></w:p>"#,
        format_paragraph(r#"<w:framePr w:dropCap="drop"/>"#, "T"),
        run("", "ide "),
    );
    assert_eq!(words(&read("a.docx", docx("", &body))), "Tide α Banner");
}

#[test]
fn reads_displayed_headers_and_referenced_notes() {
    let body = surround_with_text(
        r#"<w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p><w:sectPr><w:headerReference w:type="default" r:id="r0"/>
        <w:headerReference w:type="first" r:id="r1"/><w:footerReference w:type="default" r:id="r2"/></w:sectPr>"#,
    );
    let [header, unused, footer] =
        ["Title", "Unused", "College"].map(|text| format_paragraph("", text));
    let notes = format!(
        r#"<a><w:footnote w:id="2">{}</w:footnote><w:footnote w:id="3">{}</w:footnote></a>"#,
        format_paragraph("", "note"),
        format_paragraph("", "orphan")
    );
    let parts = [
        ("header", "h1.xml", &header),
        ("header", "h2.xml", &unused),
        ("footer", "f.xml", &footer),
        ("footnotes", "n.xml", &notes),
    ];
    let document = read(
        "a.docx",
        create_docx(&body, &parts.map(|(kind, name, xml)| (kind, name, xml.as_bytes()))),
    );
    assert_eq!(words(&document), "Title before after __________ note College");
    assert_eq!(hidden(&document), ["orphan"]);
    let regions = list_regions(&document);
    assert_eq!([regions[0], regions[2]], [(HeaderFooter, "Title"), (HeaderFooter, "College")]);
}

#[test]
fn warns_of_pictures_that_may_hold_text() {
    let long_text = "word ".repeat(1000);
    for (text, [width, height], has_warning) in [
        ("Essay", [5, 4], true),
        ("Essay", [1, 1], false),
        (&long_text, [5, 4], false),
        (&long_text, [6, 9], true),
    ] {
        let picture = format!(
            r#"<w:p><wp:extent cx="{}" cy="{}"/><a:blip/></w:p>"#,
            width * 914_400,
            height * 914_400
        );
        let odt = format!(
            r#"<a><text:p>{text}</text:p><draw:frame svg:width="{width}in" svg:height="{height}in"><draw:image/></draw:frame></a>"#
        );
        let rtf = format!(
            r"{{\rtf1 {text}\par{{\pict\picwgoal{}\pichgoal{} 00}}}}",
            width * 1440,
            height * 1440
        );
        for (name, bytes) in [
            ("a.docx", docx("", &(format_paragraph("", text) + &picture))),
            ("a.fodt", odt.into()),
            ("a.rtf", rtf.into()),
        ] {
            let warnings = read(name, bytes).warnings;
            assert_eq!(warnings.len(), usize::from(has_warning), "{name}: {width} x {height}");
            assert!(warnings.iter().all(|warning| warning.contains("picture 1 (after \"")));
        }
    }
}

#[test]
fn finds_parts_by_normalized_name() {
    let bytes = zip(&[(r"Word\Document.xml", format_paragraph("", "text"))]);
    assert_eq!(read("a.docx", bytes).text, "text\n");
}

#[test]
fn reads_odt_objects_and_shapes() {
    let content = r#"<a><text:p>be<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame>fo<draw:polygon><svg:title>alternative</svg:title><text:p>label</text:p></draw:polygon>re</text:p></a>"#;
    let bytes = zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("content.xml", content),
        ("Object 1/content.xml", "<chart:title><text:p>Yield</text:p></chart:title>"),
    ]);
    assert_eq!(words(&read("a.odt", bytes)), "before Yield label");
}
