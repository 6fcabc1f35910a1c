//! Headers, footnotes, tables, block quotations and headings.

use super::support::{
    SENTENCES, detect_texts, generate_lines, join_sentences, mark_text, select_texts,
};
use crate::analysis::region::RegionKind::{BlockQuote, Footnote, HeaderFooter, Heading, Table};
use crate::analysis::structure::detect_regions;

fn generate_pages(format_page: impl Fn(u64, String) -> String) -> Vec<String> {
    (1..=4).map(|number| format_page(number, generate_lines(number, 20))).collect()
}

#[test]
fn detects_headers_at_form_feeds_and_page_starts() {
    let pages = generate_pages(|number, body| format!("Canal Tolls\n\n{body}\n\n- {number} -\n"));
    let expected: Vec<String> =
        (1..=4).flat_map(|number| ["Canal Tolls".to_owned(), format!("- {number} -")]).collect();
    assert_eq!(detect_texts(&pages.join("\x0c"), HeaderFooter), expected);

    let text = pages.concat();
    let page_starts: Vec<u32> =
        text.match_indices("Canal Tolls").map(|(at, _)| at as u32).collect();
    let regions = detect_regions(&text, &page_starts, &[]);
    assert_eq!(select_texts(&text, &regions, HeaderFooter), expected);
}

#[test]
fn detects_headers_by_running_numbers() {
    let formats: [fn(u64) -> String; 3] = [
        |number| number.to_string(),
        |number| format!("Page {number} of 4"),
        |number| format!("Adler {number}"),
    ];
    for format_header in formats {
        let text = generate_pages(|number, body| format!("{body}\n{}\n", format_header(number)));
        let expected: Vec<String> = (1..=4).map(format_header).collect();
        assert_eq!(detect_texts(&text.concat(), HeaderFooter), expected);
    }
}

#[test]
fn keeps_repeated_content() {
    let refrain = "And the barge goes down to the sea\n";
    let texts = [
        generate_pages(|_, body| format!("{refrain}{body}\n{refrain}{body}\n{refrain}")).concat(),
        generate_pages(|number, body| format!("Chapter {number}\n\nThe {body}.\n\n")).concat(),
        (1..200).map(|number| format!("opened the sluice of lock {number}\n")).collect(),
        format!("{}\x0c", refrain.repeat(30)).repeat(5),
        format!("{refrain}\x0c").repeat(5),
    ];
    for text in texts {
        assert_eq!(detect_texts(&text, HeaderFooter), [""; 0], "{text}");
    }
}

#[test]
fn unmarks_long_header_that_does_not_repeat() {
    let prose = join_sentences();
    let text = format!("Canal Tolls\n\n{prose}");
    let header = mark_text(&text, "Canal Tolls", HeaderFooter);
    let marked = [mark_text(&text, &prose, HeaderFooter), header];
    assert_eq!(detect_regions(&text, &[], &marked), [header]);
}

#[test]
fn detects_inserts_that_interrupt_sentence() {
    let inserts = [
        (Footnote, "3The ledgers for that year are lost."),
        (Footnote, "3\nThe ledgers for that year were lost in a flood."),
        (Footnote, "__________\n3. The ledgers for that year are lost."),
        (Table, "Figure 2: Tolls on the upper reach, by quarter."),
        (Table, "Year Coal Grain\n1801 120 45\n1802 131 40\n1803 98 52"),
    ];
    for (kind, insert) in inserts {
        let text = format!("The {}\n\n{insert}\n\n{}.", generate_lines(1, 3), generate_lines(2, 3));
        assert_eq!(detect_regions(&text, &[], &[]), [mark_text(&text, insert, kind)], "{insert}");
    }
}

#[test]
fn detects_footnote_at_page_end() {
    let (prose, note) = (join_sentences(), "† The ledgers for that year are lost.");
    assert_eq!(detect_texts(&format!("{prose}\n\n{note}\n\x0cA new page."), Footnote), [note]);
}

#[test]
fn keeps_formulas_and_list_items_in_body() {
    for insert in ["t = 2 c + g (1)", "1. Coal from the pits\n2. Grain from the farms"] {
        let text = format!("The {}\n\n{insert}\n\n{}.", generate_lines(1, 3), generate_lines(2, 3));
        assert_eq!(detect_regions(&text, &[], &[]), [], "{insert}");
    }
}

#[test]
fn detects_indented_quotation() {
    let body = format!("The {}.", generate_lines(1, 6));
    let wrapped = format!("The {}.", generate_lines(2, 3).replace('\n', "\n    "));
    for quote in [wrapped, join_sentences()] {
        let text = format!("{body} She wrote:\n\n    {quote}\n\n{body}");
        assert_eq!(detect_texts(&text, BlockQuote), [quote]);
    }
}

#[test]
fn ignores_uniform_and_first_line_indents() {
    let paragraph = format!("The {}.\n", generate_lines(1, 4));
    let texts = [
        format!("Title\n\n    {}", paragraph.replace('\n', "\n    ").repeat(5)),
        format!("    {paragraph}").repeat(5),
        format!("    {paragraph}    {}.\n    {}.\n", SENTENCES[0], SENTENCES[1]).repeat(3),
        format!("Title\n{}", format!("\t{}\n", join_sentences()).repeat(5)),
    ];
    for text in texts {
        assert_eq!(detect_texts(&text, BlockQuote), [""; 0], "{text}");
    }
}

#[test]
fn detects_numbered_and_capitalized_headings() {
    let prose = join_sentences();
    let text = format!("{prose}\n\n2.1 Water rights\n{prose}\n\nTHE RAILWAY\n\n{prose}");
    assert_eq!(detect_texts(&text, Heading), ["2.1 Water rights", "THE RAILWAY"]);
}
