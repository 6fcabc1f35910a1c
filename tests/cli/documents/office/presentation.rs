//! PowerPoint presentations.

use plagindex::RegionKind::{Footnote, Heading, Table};

use super::{DIAGRAM, format_relationships, list_regions};
use crate::documents::{hidden, read, refused, words, zip};

fn format_shape(properties: &str, text: &str) -> String {
    format!("<p:sp>{properties}<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>")
}

/// The slides are stored in the reverse of their order. The first has a diagram and notes.
fn create_presentation(first_slide: &str, second_slide: &str) -> Vec<u8> {
    let slide_list = r#"<a><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/><p:sldSz cx="1000" cy="750"/></a>"#;
    let notes = format_shape(r#"<p:ph type="body"/>"#, "Speak slowly")
        + &format_shape(r#"<p:ph type="sldNum"/>"#, "1");
    zip(&[
        ("ppt/presentation.xml", slide_list.to_owned()),
        (
            "ppt/_rels/presentation.xml.rels",
            format_relationships(&[("slide", "slides/1.xml"), ("slide", "slides/2.xml")]),
        ),
        ("ppt/slides/1.xml", format!("<p:sld>{second_slide}</p:sld>")),
        ("ppt/slides/2.xml", format!("<p:sld>{first_slide}</p:sld>")),
        (
            "ppt/slides/_rels/2.xml.rels",
            format_relationships(&[("diagramData", "../data.xml"), ("notesSlide", "../notes.xml")]),
        ),
        ("ppt/data.xml", DIAGRAM.to_owned()),
        ("ppt/notes.xml", format!("<p:notes>{notes}</p:notes>")),
    ])
}

#[test]
fn reads_slides_in_order_as_pages() {
    let first_slide = [
        format_shape("", "Body"),
        format_shape(r#"<p:ph type="title"/>"#, "Tide mills"),
        format_shape(r#"<p:cNvPr hidden="1"/>"#, "filler"),
        r#"<p:graphicFrame><dgm:relIds r:dm="r0"/></p:graphicFrame>"#.to_owned(),
    ];
    let table = "<p:graphicFrame><a:tbl><a:tc><a:p><a:r><a:t>Cell</a:t></a:r></a:p></a:tc></a:tbl></p:graphicFrame>";
    let document = read("a.pptx", create_presentation(&first_slide.concat(), table));
    assert_eq!(words(&document), "Tide mills Body flood gate ebb Speak slowly Cell");
    assert_eq!(document.pages, [0, document.text.find("Cell").unwrap() as u32]);
    assert_eq!(hidden(&document), ["filler"]);
    let expected = [
        (Heading, "Tide mills"),
        (Table, "flood\n\ngate\n\nebb"),
        (Footnote, "Speak slowly"),
        (Table, "Cell"),
    ];
    assert_eq!(list_regions(&document), expected);
}

#[test]
fn names_unread_slides() {
    let text = format_shape("", "Body");
    let picture = r#"<p:pic><a:ext cx="900" cy="700"/></p:pic>"#;
    assert!(read("a.pptx", create_presentation(&text, picture)).warnings[0].contains("slide 2"));
    assert!(
        read("a.pptx", create_presentation(&text, "<a:p>")).warnings[0].contains("slides/1.xml")
    );
    refused("a.pptx", create_presentation("<a:p>", "<a:p>"), "malformed");
}
