//! Text outside the content streams: form fields, annotations and portfolios.

use super::builder::{IMAGE, PdfBuilder, build_pdf};
use crate::documents::{hidden, read, refused, survives_damage, words};

const QUESTION: &str = "BT /F 10 Tf 100 700 Td (Question) Tj ET";

fn build_form(annotation_entries: &str) -> Vec<u8> {
    let mut builder = PdfBuilder::new();
    let drawn = builder.add_form("Drawn", "0 0 300 99", "BT /F 10 Tf 2 80 Td (drawn) Tj ET");
    let blank = builder.add_form("Blank", "0 0 300 99", "/Tx BMC EMC");
    let entries = annotation_entries.replace("DRAWN", &drawn).replace("BLANK", &blank);
    builder.add_page(QUESTION, &format!("/Annots[<</Rect[100 500 400 599]{entries}>>]"));
    builder.build("")
}

#[test]
fn reads_fields_and_annotations() {
    for (entries, expected) in [
        (r"/Subtype/Widget/V(first line\rthe miller\220s)", "first line the miller’s"),
        ("/Subtype/Widget/V<FEFF043C0435043B>/DA(/F 0 Tf 0 g)", "мел"),
        ("/Subtype/Widget/Parent<</V(inherited)>>", "inherited"),
        ("/Subtype/Widget/V[(oak)(elm)]", "oak elm"),
        ("/Subtype/Widget/V(value)/AP<</N DRAWN>>", "drawn"),
        ("/Subtype/Widget/V(value)/AP<</N BLANK>>", "value"),
        ("/Subtype/Widget/V(reversed)/DA(1 g)/MK<</BG[0]>>", "reversed"),
        ("/Subtype/FreeText/Contents(typed)", "typed"),
        ("/Subtype/Stamp/AP<</N DRAWN>>", "drawn"),
        ("/Subtype/Widget/V(password)/Ff 8192", ""),
        ("/Subtype/Widget/V(not displayed)/F 2", ""),
        ("/Subtype/Widget/V/Yes", ""),
        ("/Subtype/Text/Contents(comment)", ""),
    ] {
        let document = read("a.pdf", build_form(entries));
        assert_eq!(words(&document), format!("Question {expected}").trim_end(), "{entries}");
    }
}

#[test]
fn flags_invisible_field_values() {
    for style in ["/F 10 Tf 1 g", "/F 1 Tf"] {
        let document = read("a.pdf", build_form(&format!("/Subtype/Widget/V(filler)/DA({style})")));
        assert_eq!((words(&document).as_str(), hidden(&document)), ("Question", vec!["filler"]));
    }
}

fn build_portfolio(files: &[(&str, Vec<u8>)], catalog_entries: &str) -> Vec<u8> {
    let mut builder = PdfBuilder::new();
    builder.add_page("BT /F 10 Tf 100 700 Td (Cover) Tj ET", "");
    let mut leaves = String::new();
    for (name, content) in files {
        let hex: String = content.iter().map(|byte| format!("{byte:02X}")).collect();
        let stream = builder.add_stream("/Filter/ASCIIHexDecode", &format!("{hex}>"));
        leaves += &format!("<</Names[({name})<</F({name})/EF<</F {stream}>>>>]>>");
    }
    builder.build(&format!("{catalog_entries}/Names<</EmbeddedFiles<</Kids[{leaves}]>>>>"))
}

#[test]
fn reads_the_files_of_a_portfolio_and_names_the_unreadable_ones() {
    let files = [
        ("notes.png", b"other format".to_vec()),
        ("one.pdf", build_pdf(&[QUESTION, IMAGE])),
        ("two.pdf", build_pdf(&["BT /F 10 Tf 100 700 Td (Answer) Tj ET"])),
    ];
    let document = read("a.pdf", build_portfolio(&files, "/Collection<<>>"));
    assert_eq!(document.text, "Cover\n\nQuestion\n\n\nAnswer\n");
    assert_eq!(document.pages, [0, 7, 17, 18]);
    let [picture, format] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(picture.starts_with("portfolio file \"one.pdf\": page 2 of 2"), "{picture}");
    assert!(format.starts_with("portfolio file \"notes.png\" is not read"), "{format}");

    let message = refused("a.pdf", build_portfolio(&files[..1], "/Collection<<>>"), "unsupported");
    assert!(message.contains("notes.png"), "{message}");
    assert_eq!(read("a.pdf", build_portfolio(&files, "")).text, "Cover\n");
}

#[test]
fn reads_portfolio_files_of_other_formats() {
    let files = [
        ("essay.rtf", br"{\rtf1 Tide {\v filler}mills}".to_vec()),
        ("notes.txt", b"grind corn".to_vec()),
        ("renamed.pdf", b"not a PDF".to_vec()),
        ("two.pdf", build_pdf(&[QUESTION])),
    ];
    let document = read("a.pdf", build_portfolio(&files, "/Collection<<>>"));
    assert_eq!(words(&document), "Cover Tide mills grind corn Question");
    assert_eq!(hidden(&document), ["filler"]);
    let find_start = |word| document.text.find(word).unwrap() as u32;
    assert_eq!(document.pages, ["Cover", "Tide", "grind", "Question"].map(find_start));
    let [warning] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(warning.starts_with("portfolio file \"renamed.pdf\" is not read"), "{warning}");
}

#[test]
fn limits_the_nesting_of_portfolios() {
    let nest = |inner, _| build_portfolio(&[("inner.pdf", inner)], "/Collection<<>>");
    assert!(read("a.pdf", (0..4).fold(build_pdf(&[QUESTION]), nest)).text.ends_with("Question\n"));
    refused("a.pdf", (0..5).fold(build_pdf(&[QUESTION]), nest), "oversized");
}

#[test]
fn warns_of_a_dynamic_form() {
    let mut builder = PdfBuilder::new();
    builder.add_page(QUESTION, "");
    let document = read("a.pdf", builder.build("/NeedsRendering true"));
    assert_eq!(document.warnings, ["the content of its XFA form is not read; print it to PDF"]);
}

#[test]
fn survives_damaged_fields() {
    survives_damage("a.pdf", &build_form("/Subtype/Widget/V(value)/DA(/F 9 Tf)/AP<</N BLANK>>"));
}
