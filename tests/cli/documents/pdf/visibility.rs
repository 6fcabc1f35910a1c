//! Text that is covered, clipped or cropped.

use super::builder::{PdfBuilder, read_page};
use crate::documents::{hidden, read, words};

const FILLER: &str = "BT 100 400 Td (filler words) Tj ET";
const COVER: &str = "90 390 200 30 re f";

#[test]
fn flags_covered_and_clipped_text() {
    for instructions in [
        format!("{FILLER} 1 g {COVER}"),
        format!("{FILLER} 0 0 1 rg 90 390 m 290 390 l 290 420 l 90 420 l h f"),
        format!("{FILLER} 1 g 50 400 m 50 470 250 470 250 400 c 250 330 50 330 50 400 c f"),
        format!("q 0 450 600 300 re W n {FILLER} Q"),
        format!("q 120 400 0 0 re W n {FILLER} Q"),
    ] {
        let document = read_page(&format!("(visible) Tj ET {instructions} BT"));
        assert_eq!(words(&document), "visible", "{instructions}");
        assert_eq!(hidden(&document), ["filler words"], "{instructions}");
    }
}

#[test]
fn keeps_text_unless_it_is_certainly_covered() {
    for instructions in [
        format!(".8 g {COVER} 0 g {FILLER}"),
        format!("{FILLER} /Translucent gs {COVER}"),
        format!("{FILLER} /Multiply gs 1 1 0 rg {COVER}"),
        format!("{FILLER} /Masked gs {COVER}"),
        format!("{FILLER} /Pattern cs /Hatch scn {COVER}"),
        format!("{FILLER} /OC /Layer BDC {COVER} EMC"),
        format!("{FILLER} 90 401 200 3 re f"),
        format!("{FILLER} 90 390 200 30 re S"),
        format!("{FILLER} 80 380 220 50 re 90 390 200 30 re f*"),
        format!("{FILLER} 90 390 m 290 390 l 290 420 l f"),
        format!("{FILLER} 90 390 m 290 390 l 290 420 l W n {COVER}"),
        format!("{FILLER} 200 0 99 800 re W n {COVER}"),
        format!("{FILLER} q 200 0 0 30 90 390 cm /Image Do Q"),
        format!("{FILLER} 1 g {COVER} 0 g BT 0 9 Td ( ) Tj ET {FILLER}"),
        format!("q 0 0 1 1 re W n Q {FILLER}"),
        format!("0 404 600 300 re W n {FILLER}"),
    ] {
        let document = read_page(&format!("(visible) Tj ET {instructions} BT"));
        assert_eq!(words(&document), "visible filler words", "{instructions}");
        assert!(document.hidden.is_empty(), "{instructions}");
    }
}

#[test]
fn flags_text_in_a_layer_only_if_the_layer_is_certainly_hidden() {
    for (config, is_hidden) in [
        ("/OFF[LAYER]", true),
        ("/BaseState/OFF", true),
        ("", false),
        ("/BaseState/OFF/ON[LAYER]", false),
        ("/OFF[LAYER]/AS[<</Event/Print/OCGs[LAYER]/Category[/Print]>>]", false),
    ] {
        for instructions in [
            format!("/OC /Layer BDC /Span BMC {FILLER} EMC EMC"),
            "/OC /Layer BDC /Plain Do EMC".to_owned(),
            "/Optional Do".to_owned(),
        ] {
            let mut builder = PdfBuilder::new();
            let layer = builder.add_object("<</Type/OCG/Name(Layer)>>".to_owned());
            let form = "/Subtype/Form/BBox[0 0 600 800]";
            let plain = builder.add_stream(form, FILLER);
            let optional = builder.add_stream(&format!("{form}/OC {layer}"), FILLER);
            builder.add_page(
                &format!("/F 10 Tf {instructions} BT 100 300 Td (visible) Tj ET"),
                &format!(
                    "/Resources<</Font<</F 3 0 R>>/Properties<</Layer {layer}>>\
                     /XObject<</Plain {plain}/Optional {optional}>>>>"
                ),
            );
            let catalog = format!("/OCProperties<</OCGs[LAYER]/D<<{config}>>>>");
            let document = read("a.pdf", builder.build(&catalog.replace("LAYER", &layer)));
            let expected = match is_hidden {
                true => ("visible", vec!["filler words"]),
                false => ("filler words visible", vec![]),
            };
            let actual = (&*words(&document), hidden(&document));
            assert_eq!(actual, expected, "{config}: {instructions}");
        }
    }
}

#[test]
fn flags_cropped_text_only_if_it_is_longer_than_labels() {
    for (line_count, is_flagged) in [(2, false), (30, true)] {
        let filler = format!("BT 12 TL 100 400 Td {} ET", "(filler words) ' ".repeat(line_count));
        for (instructions, entries) in [("/Figure Do", ""), (&*filler, "/CropBox[0 450 600 800]")] {
            let mut builder = PdfBuilder::new();
            builder.add_form("Figure", "300 0 400 100", &filler);
            let page = format!("BT /F 10 Tf 100 500 Td (visible) Tj ET {instructions}");
            builder.add_page(&page, entries);
            let document = read("a.pdf", builder.build(""));
            assert_eq!(words(&document), "visible");
            assert_eq!(!document.hidden.is_empty(), is_flagged, "{line_count} lines, {entries}");
        }
    }
}
