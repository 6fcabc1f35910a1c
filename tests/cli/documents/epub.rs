//! EPUB.

use super::html::get_regions;
use super::*;

/// The spine lists `pages`. A page without content is absent from the package.
fn build_book(pages: &[(&str, &str)], resources: &[(&str, &str)]) -> Vec<u8> {
    let (mut manifest, mut spine) = (String::new(), String::new());
    for (name, _) in pages {
        let media_type =
            if name.ends_with("svg") { "image/svg+xml" } else { "application/xhtml+xml" };
        manifest += &format!("<item id='{name}' href='{name}' media-type='{media_type}'/>");
        spine += &format!("<itemref idref='{name}'/>");
    }
    let package =
        format!("<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>");
    let mut members =
        vec![("META-INF/container.xml", "<rootfile full-path='a.opf'/>"), ("a.opf", &package)];
    members.extend(pages.iter().chain(resources).filter(|(_, content)| !content.is_empty()));
    zip(&members)
}

#[test]
fn linked_and_imported_sheets_apply() {
    let page = "<link rel='stylesheet' href='css/a.css'/><p>one<i class='x'>filler</i></p>\
        <aside epub:type='footnote' class='x'>A note.</aside>";
    let sheets = [("css/a.css", "@import url(b.css);"), ("css/b.css", ".x { display: none }")];
    let document = read("a.epub", build_book(&[("a.xhtml", page)], &sheets));
    assert_eq!((words(&document).as_str(), hidden(&document)), ("one A note.", vec!["filler"]));
    assert_eq!(get_regions(&document), [(plagindex::RegionKind::Footnote, "A note.")]);
}

#[test]
fn cyclic_imports_terminate() {
    let sheet = "@import 'a.css';".repeat(50);
    let pages = [("a.xhtml", "<link rel='stylesheet' href='a.css'/><p>one</p>")];
    let document = read("a.epub", build_book(&pages, &[("a.css", &sheet)]));
    assert!(document.text == "one\n" && document.warnings[0].contains("style sheets"));
}

#[test]
fn svg_pages_are_read_and_unreadable_pages_are_named() {
    let pages = [
        ("cover.xhtml", "<img src='cover.png'/>"),
        ("a.svg", "<svg><title>no</title><text><![CDATA[a > b]]></text><text>c</text></svg>"),
        ("scan.xhtml", "<img src='scan.png'/>"),
        ("absent.xhtml", ""),
    ];
    let document = read("a.epub", build_book(&pages, &[]));
    assert_eq!(document.text, "a > b\nc\n");
    assert_eq!(
        document.warnings,
        [
            "pages missing from the package (1 in all): [\"absent.xhtml\"]",
            "pages with images and no text (1 in all): [\"scan.xhtml\"]",
        ]
    );
    refused("a.epub", build_book(&pages[3..], &[]), "malformed");
}
