//! PDF.

mod annotations;
mod builder;
mod regions;
mod visibility;

use std::io::Write;
use std::process::Stdio;

use super::*;
use builder::{IMAGE, build_pdf, read_page};

#[test]
fn columns_ligatures_pages_and_right_to_left_lines() {
    for name in ["layout.pdf", "owner-password.pdf"] {
        let document = read(name, fixture(name));
        let source = read("layout.txt", fixture("sources/layout.fodt")).text;
        let paragraphs = source.split("</text:p>").filter_map(|before| before.rsplit('>').next());
        let paragraphs: Vec<&str> = paragraphs.take(4).collect();
        assert_eq!(words(&document), paragraphs.join(" "));
        assert_eq!(document.pages, [0, document.text.find("The second page").unwrap() as u32]);
    }
}

#[test]
fn a_word_processors_file_keeps_its_scripts_and_loses_its_hidden_text() {
    let document = read("a.PDF", fixture("libreoffice.pdf"));
    assert!(words(&document).starts_with(&ESSAY.replace("gate", "gate1")));
    assert!(document.text.contains("Oak wheels outlast iron ones in brine."));
    assert_eq!(hidden(&document), ["whitened", "shrunken"]);
}

#[test]
fn words_are_put_together() {
    for (instructions, text) in [
        ("[(ti) 40 (de) -250 (mi) -30 (ll)] TJ", "tide mill"),
        ("(sea-) Tj (water and Anglo-) ' (Saxon) '", "seawater and Anglo- Saxon"),
        (r"[(caf\264) 440 (e)] TJ", "café"),
        ("(bold type) Tj 0.3 0 Td (bold type) Tj", "bold type"),
        ("2 Tc [(SPACED) -400 (TITLE)] TJ", "SPACED TITLE"),
        ("0 1 -1 0 300 300 Tm (turned on) Tj (its side) '", "turned on its side"),
        ("(o) Tj /Span <</ActualText (ffi)>> BDC (#) Tj EMC (ce) Tj", "office"),
        ("/Lost 1 Tf /SetFont gs (graphics state) Tj", "graphics state"),
        ("2 Tc (wide ) Tj 0 Tc (and ) Tj 1.5 Tc (less ) Tj 2.5 Tc (so) Tj", "wide and less so"),
        ("2 Tc (wider) Tj 0 Tc [-400 (and) -400] TJ 1.5 Tc (the) Tj", "wider and the"),
        ("[(plan) -250 (a) -250 (b) -250 (c) -250 (end)] TJ", "plan a b c end"),
        (r"/Bitmap 0.12 Tf [(\014ne) -28000 (ne)] TJ", "fine ne"),
    ] {
        assert_eq!(words(&read_page(instructions)), text, "{instructions}");
    }
}

#[test]
fn columns_that_are_drawn_row_by_row_are_read_one_by_one() {
    let line = |column, row| format!("this is column {column} and here is row {row}");
    let cell = |column: u32, row: u32, text: &str| {
        format!("1 0 0 1 {} {} Tm ({text}) Tj ", 20 + 190 * column, 700 - 12 * row)
    };
    let rows = || (0..5).flat_map(|row| (0..3).map(move |column| (column, row)));
    let drawn: String = rows().map(|(column, row)| cell(column, row, &line(column, row))).collect();
    let mut lines: Vec<String> = rows().map(|(column, row)| line(column, row)).collect();
    lines.sort();
    assert_eq!(words(&read_page(&drawn)), lines.join(" "));
    let table: String =
        rows().map(|(column, row)| cell(column, row, &format!("{row}{column}"))).collect();
    assert!(read_page(&table).text.starts_with("00 01 02\n10 11 12\n"));
}

#[test]
fn hidden_text_is_set_aside() {
    let document = read_page(
        "(a) Tj 3 Tr (one) Tj 0 Tr (b) Tj 1 g (two) Tj 0 g (c) Tj /F 1 Tf (x) Tj /F 10 Tf (d) Tj \
         0 900 Td (beyond the edge) Tj",
    );
    assert_eq!(words(&document), "a b cd");
    assert_eq!(hidden(&document), ["one", "two", "x", "beyond the edge"]);
    let on_navy = read_page("ET 0 0 .5 rg 90 490 99 30 re f BT 100 500 Td 1 g (seen) Tj");
    assert_eq!(on_navy.text, "seen\n");
}

#[test]
fn a_scan_is_readable_only_with_a_text_layer() {
    let layer = format!("BT 3 Tr /F 10 Tf 100 500 Td (recognised words) Tj ET {IMAGE}");
    let document = read("a.pdf", build_pdf(&[&layer]));
    assert_eq!((document.text.as_str(), document.hidden.len()), ("recognised words\n", 0));
    refused("scan.pdf", fixture("scan.pdf"), "scanned");
    let stamped = format!("{IMAGE} BT /F 8 Tf 20 9 Td (Downloaded from the town library) Tj ET");
    let cover = "BT /F 10 Tf 100 500 Td (A typed cover) Tj ET";
    refused("a.pdf", build_pdf(&[cover, &stamped, &stamped, &stamped]), "scanned");
    let with_plate = read("a.pdf", build_pdf(&[cover, IMAGE, "", cover]));
    assert_eq!(with_plate.pages, [0, 15, 15, 15]);
    assert_eq!(
        with_plate.warnings,
        ["page 2 of 4: mostly a picture, and text in a picture is not read"]
    );
}

#[test]
fn what_has_no_usable_text_says_why() {
    refused("a.pdf", fixture("user-password.pdf"), "encrypted");
    refused("a.pdf", build_pdf(&["BT /Lost 10 Tf 100 500 Td <002400450046> Tj ET"]), "garbled");
    refused("a.pdf", build_pdf(&["/Loop Do"]), "oversized");
    refused("a.pdf", "<html>Please log in</html>", "malformed");
    refused("a.pdf", &fixture("layout.pdf")[..3000], "malformed");
    let whole = String::from_utf8(build_pdf(&["BT /F 10 Tf 100 500 Td (one) Tj ET", ""])).unwrap();
    refused("a.pdf", &whole[..whole.rfind(" 0 obj").unwrap()], "malformed");
}

#[test]
fn separates_overlapping_text_and_drops_shadows() {
    for (instructions, expected) in [
        ("(still filling) Tj -1 1 Td (still filling) Tj", "still filling"),
        ("(all) Tj 1 1 Td (all) Tj 20 -1 Td (mills) Tj 1 1 Td (mills) Tj", "all mills"),
        ("(one line) Tj (two lines) ' -1 13 Td (one line) Tj (two lines) '", "one line two lines"),
        (".5 g (shaded) Tj -1 1 Td 1 g (shaded) Tj", "shaded"),
        ("1 g (outlined) Tj 0 0 Td 0 g (outlined) Tj", "outlined"),
        ("(the lower layer) Tj 3 0 Td (and another one) Tj", "the lower layer and another one"),
        ("60 0 Td (second half) Tj -60 0 Td (first half) Tj", "first half second half"),
    ] {
        let document = read_page(instructions);
        assert_eq!(words(&document), expected, "{instructions}");
        assert!(document.hidden.is_empty(), "{instructions}");
    }
}

#[test]
fn names_pages_that_are_pictures() {
    let text = "BT /F 10 Tf 100 500 Td (A page of typed text) Tj ET";
    let titled = format!("{IMAGE} BT /F 10 Tf 99 690 Td (Part two: the history of the mill) Tj ET");
    let document = read("a.pdf", build_pdf(&[text, &titled, IMAGE, text, &titled]));
    let expected = "pages 2-3, 5 of 5: mostly a picture, and text in a picture is not read";
    assert_eq!(document.warnings, [expected]);
}

#[test]
fn reads_the_intact_streams_of_a_page() {
    let mut builder = builder::PdfBuilder::new();
    let first = builder.add_stream("", "BT /F 10 Tf 100 500 Td (one) Tj ET");
    let undecodable = builder.add_stream("/Filter/ASCII85Decode", "{|}{|}");
    let last = builder.add_stream("", "BT /F 10 Tf 100 488 Td (two) Tj ET");
    builder.add_page_entries(&format!("/Contents[{first} {undecodable} {last}]"));
    let document = read("a.pdf", builder.build(""));
    assert_eq!(document.text, "one\ntwo\n");
    assert_eq!(document.warnings, ["page 1 of 1: damaged content, text may be missing"]);
}

#[test]
fn resumes_after_a_syntax_error_and_names_the_page() {
    let intact = "BT /F 10 Tf 100 500 Td (one) Tj ET";
    for (damaged, expected) in [
        ("BT /F 10 Tf 100 500 Td (two) Tj (cut sh", "one two"),
        ("BT /F 10 Tf 100 500 Td (two) Tj ET <zz BT 100 400 Td (three) Tj ET", "one two three"),
    ] {
        let document = read("a.pdf", build_pdf(&[intact, damaged]));
        assert_eq!(words(&document), expected);
        assert_eq!(document.warnings, ["page 2 of 2: damaged content, text may be missing"]);
    }
    let message = refused("a.pdf", build_pdf(&[intact, "BT /F 10 Tf (cut sh"]), "malformed");
    assert!(message.contains("page 2 of 2"), "{message}");
    for sloppy in ["BT /F 10 Tf 100 500 Td (one) Tj\n", "BT /F 10 Tf 100 500 Td (one) Tj ET 0 0 ["]
    {
        let document = read("a.pdf", build_pdf(&[sloppy]));
        assert_eq!((document.text.as_str(), document.warnings.len()), ("one\n", 0));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_eats_memory_costs_one_document() {
    // Each run-length filter turns 8181 into 64 times that, and needs an end marker of its own.
    let ends =
        (1..6).fold("80".to_owned(), |inner, _| format!("{:02X}{inner}80", inner.len() / 2 - 1));
    let filters = format!("/Filter[/ASCIIHexDecode{}]/Length 27>>", "/RunLengthDecode".repeat(6));
    let bomb = String::from_utf8(build_pdf(&[&format!("8181{ends}>")])).unwrap();
    let bomb = bomb.replace("/Length 27>>", &filters);
    let sandbox = Sandbox::new();
    let run =
        sandbox.write("s/a.pdf", bomb).write("s/b.pdf", fixture("layout.pdf")).run("extract s");
    assert!(run.status == Some(3) && run.stderr.contains("out of memory"), "{}", run.stderr);
    assert!(run.stdout.contains("first flood"));
}

#[test]
fn a_worker_ends_when_its_parent_is_gone() {
    let mut command = Sandbox::new().command("extract-worker");
    command.current_dir(env!("CARGO_MANIFEST_DIR")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut worker = command.spawn().unwrap();
    // The answer is more than a pipe holds and nobody reads it, so the worker cannot just finish.
    let file = build_pdf(&[&format!("BT /F 10 Tf {} ET", "(some words) Tj ".repeat(50_000))]);
    let mut input = worker.stdin.take().unwrap();
    input.write_all(&[&(file.len() as u64).to_le_bytes()[..], &file].concat()).unwrap();
    drop(input);
    assert_eq!(worker.wait().unwrap().code(), Some(1));
}

#[test]
fn damage_is_survived() {
    let text =
        r"BT /F 10 Tf 100 500 Td [(caf\264) 440 (e-)] TJ 1 g (white) ' /Bitmap 1 Tf (ne) Tj ET";
    survives_damage("a.pdf", &build_pdf(&[text, IMAGE, text]));
}
