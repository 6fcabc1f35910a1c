//! DOCX, DOC, PPTX, ODT and EPUB.

mod embedded;
mod presentation;
mod regions;
mod word_binary;

use plagindex::RegionKind;

use super::*;

/// SmartArt data whose points are not stored in tree order.
const DIAGRAM: &str = r#"<dgm:dataModel><dgm:pt modelId="0" type="doc"/>
    <dgm:pt modelId="1"><dgm:t><a:p><a:r><a:t>ebb</a:t></a:r></a:p></dgm:t></dgm:pt>
    <dgm:pt modelId="2"><dgm:t><a:p><a:r><a:t>gate</a:t></a:r></a:p></dgm:t></dgm:pt>
    <dgm:pt modelId="3"><dgm:t><a:p><a:r><a:t>flood</a:t></a:r></a:p></dgm:t></dgm:pt>
    <dgm:cxn srcId="0" destId="1" srcOrd="1"/><dgm:cxn srcId="0" destId="3" srcOrd="0"/>
    <dgm:cxn srcId="3" destId="2" srcOrd="0"/></dgm:dataModel>"#;

fn list_regions(document: &Document) -> Vec<(RegionKind, &str)> {
    document.regions.iter().map(|region| (region.kind, &document.text[region.to_range()])).collect()
}

/// The relationships of these types and targets, with the ids `r0`, `r1` and so on.
fn format_relationships(targets: &[(&str, &str)]) -> String {
    let entries = targets.iter().enumerate().map(|(index, (kind, target))| {
        format!(r#"<Relationship Id="r{index}" Type="relationships/{kind}" Target="{target}"/>"#)
    });
    format!("<Relationships>{}</Relationships>", entries.collect::<String>())
}

fn format_paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run("", text))
}

fn docx(styles: &str, body: &str) -> Vec<u8> {
    zip(&[
        ("word/styles.xml", format!("<w:styles>{styles}</w:styles>")),
        ("word/document.xml", format!("<w:document><w:body>{body}</w:body></w:document>")),
    ])
}

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

#[test]
fn real_files_are_read() {
    for extension in ["docx", "odt", "epub"] {
        reads_what_pandoc_wrote(extension);
    }
    for name in ["libreoffice.docx", "libreoffice.odt", "sources/essay.fodt"] {
        reads_what_libreoffice_wrote(name);
    }
    let book = read("a.EPUB", fixture("libreoffice.epub"));
    assert!(book.text.contains("was unpredictable to strangers"));
    assert!(hidden(&book).contains(&"whitened"), "{book:?}");
    assert_eq!(
        read("unnamed", fixture("pandoc.odt")).text,
        read("a.odt", fixture("pandoc.odt")).text
    );
}

#[test]
fn styles_hide_text_through_their_ancestors() {
    let styles = r#"<w:style w:styleId="child"><w:basedOn w:val="parent"/></w:style>
        <w:style w:styleId="parent"><w:basedOn w:val="child"/><w:rPr><w:vanish/></w:rPr></w:style>"#;
    let body = format!(
        r#"<w:p>{}{}{}</w:p><w:p><w:pPr><w:pStyle w:val="child"/></w:pPr>{}{}</w:p>"#,
        run("", "ti"),
        run(r#"<w:rStyle w:val="child"/>"#, "one"),
        run("", "de"),
        run(r#"<w:vanish w:val="0"/>"#, "mill"),
        run("", "two"),
    );
    let document = read("a.docx", docx(styles, &body));
    assert_eq!((words(&document).as_str(), hidden(&document)), ("tide mill", vec!["one", "two"]));
}

#[test]
fn text_that_shows_is_kept() {
    let white = run(r#"<w:color w:val="FFFFFF"/>"#, "seen");
    let styles = r#"<w:style w:styleId="grid"><w:tblStylePr><w:tcPr>
        <w:shd w:val="clear" w:fill="4472C4"/></w:tcPr></w:tblStylePr></w:style>"#;
    for body in [
        format!(r#"<w:p><w:pPr><w:shd w:val="clear" w:fill="000080"/></w:pPr>{white}</w:p>"#),
        format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="grid"/></w:tblPr><w:tc><w:p>{white}</w:p></w:tc></w:tbl>"#
        ),
        format!(r#"<w:p><w:r><wp:anchor behindDoc="1"/></w:r>{white}</w:p>"#),
        format!(r#"<w:p><w:r><v:rect style="top:0;z-index:-1"/></w:r>{white}</w:p>"#),
        format_paragraph("", "seen")
            .replace("<w:r>", r#"<w:sdt><w:sdtPr><w15:color w:val="FFFFFF"/></w:sdtPr><w:r>"#)
            .replace("</w:r>", "</w:r></w:sdt>"),
        format!(
            "<w:p>{}</w:p>",
            run(
                r#"<w:color w:val="FFFFFF"/><w:highlight w:val="red"/><w:shd w:fill="FFFFFF"/>"#,
                "seen"
            )
        ),
        format!("<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{}</w:p>", run("", "seen")),
        format!(
            "<w:p>{}</w:p>",
            run("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", "s&#101;en")
        ),
        format!("<w:p><w:moveFrom>{0}</w:moveFrom><w:moveTo>{0}</w:moveTo></w:p>", run("", "seen")),
        format!(
            "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{}</w:p><w:p>{}</w:p>",
            run("", "se"),
            run("", "en")
        ),
    ] {
        assert_eq!(read("a.docx", docx(styles, &body)).text, "seen\n", "{body}");
    }
}

#[test]
fn what_has_no_usable_text_says_why() {
    let whole = fixture("pandoc.docx");
    refused("a.docx", &whole[..whole.len() / 2], "malformed");
    refused("a.docx", "", "malformed");
    refused("a.docx", docx("", "<w:p>"), "malformed");
    refused("a.docx", docx("", &"<w:p>".repeat(200_000)), "oversized");
    refused("a.docx", docx("", "<w:altChunk/>"), "unsupported");
    refused("a.xlsx", zip(&[("xl/workbook.xml", "<a/>")]), "unsupported");
    refused("a.docx", zip(&[("word/document.xml", "<a/>"), ("word/media/1.png", "")]), "scanned");
    let locked = [
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>"),
    ];
    refused("a.odt", zip(&locked), "encrypted");
}

#[test]
fn a_book_follows_its_spine() {
    let contents = r#"<package><item id="a" href="a%20b.html" media-type="text/html"/>
        <item id="z" href="../z.html" media-type="text/html"/><itemref idref="z"/><itemref idref="a"/></package>"#;
    let mut parts = vec![
        ("META-INF/container.xml", r#"<rootfile full-path="book/all.opf"/>"#),
        ("book/all.opf", contents),
        ("book/a b.html", "<title/>second"),
        ("z.html", "first"),
    ];
    assert_eq!(read("a.epub", zip(&parts)).text, "first\n\nsecond\n");
    parts.push(("META-INF/encryption.xml", r#"<CipherReference URI="z.html"/>"#));
    refused("a.epub", zip(&parts), "encrypted");
}

#[test]
fn damage_is_survived() {
    survives_damage("a.docx", &fixture("libreoffice.docx"));
    survives_damage("a.fodt", &fixture("sources/essay.fodt"));
}
