//! Regions from geometry and repetition.

use plagindex::{Document, RegionKind};

use super::builder::{PdfBuilder, build_pdf};
use crate::documents::read;

const PARAGRAPH: &str = "A tide mill stores the flood behind a low dam and lets it out through a\n\
    narrow race when the sea has fallen far enough to turn the great wheel\n\
    that drives the stones, so that the miller works by the moon and not by";
const CONTINUATION: &str = "the sun, and his day begins almost an hour later each morning until\n\
    the fortnight comes round again and the cycle starts from its beginning.";
const QUOTATION: &str = "Few such mills survive, because steam could grind at any\n\
    hour and the ponds filled with silt as soon as nobody was\n\
    paid to keep them clear.";
const NOTE: &str = "The gate closes under its own weight when the tide begins to fall.";

/// Draws the lines of `text` downward from (`x`, `y`), with a line spacing of 1.2 ems.
fn draw_text(size: u32, x: u32, y: u32, text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /F {size} Tf {} TL {x} {y} Td {lines}ET ", size as f32 * 1.2)
}

fn read_pages(pages: &[String]) -> Document {
    read("a.pdf", build_pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn normalize_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn get_regions(document: &Document, kind: RegionKind) -> Vec<String> {
    let regions = document.regions.iter().filter(|region| region.kind == kind);
    regions.map(|region| normalize_spaces(&document.text[region.to_range()])).collect()
}

fn get_body(document: &Document) -> String {
    let mut body = document.text.clone();
    document.regions.iter().rev().for_each(|region| body.replace_range(region.to_range(), ""));
    normalize_spaces(&body)
}

/// Checks that `instructions`, drawn in the middle of a sentence, give one region of `kind`.
#[track_caller]
fn assert_interruption(instructions: &str, kind: RegionKind, expected: &str) {
    let mut builder = PdfBuilder::new();
    builder.add_form("Plot", "100 100 300 200", &draw_text(10, 120, 150, "Height"));
    builder.add_page(&(draw_text(10, 72, 300, PARAGRAPH) + instructions), "");
    builder.add_page(&draw_text(10, 72, 700, CONTINUATION), "");
    let document = read("a.pdf", builder.build(""));
    assert_eq!(get_regions(&document, kind), [expected], "{instructions}");
    assert_eq!(get_body(&document), normalize_spaces(&format!("{PARAGRAPH} {CONTINUATION}")));
}

#[test]
fn marks_running_headers_and_page_numbers() {
    let titles = ["Ponds", "Ponds", "Wheels", "Stones"];
    let pages: Vec<String> = (0..4)
        .map(|index| {
            draw_text(9, 72, 760, &format!("{} {}", titles[index], index + 11))
                + &draw_text(10, 72, 700 - index as u32 * 12, PARAGRAPH)
                + &draw_text(9, 72, 40, "Candidate 1043, second draft")
        })
        .collect();
    let document = read_pages(&pages);
    assert_eq!(get_body(&document), normalize_spaces(&[PARAGRAPH; 4].join(" ")));
    let marked = get_regions(&document, RegionKind::HeaderFooter);
    assert_eq!(marked[..2], ["Ponds 11", "Candidate 1043, second draft Ponds 12"]);
}

#[test]
fn does_not_mark_unique_prose_in_the_margin_as_a_header() {
    let pages: Vec<String> = (PARAGRAPH.lines().zip(0..))
        .map(|(line, index)| {
            draw_text(8, 72, 770, line) + &draw_text(10, 72, 700 - 12 * index, CONTINUATION)
        })
        .collect();
    assert_eq!(read_pages(&pages).regions, []);
}

#[test]
fn does_not_mark_the_paragraphs_of_a_duplicated_page() {
    let page = draw_text(10, 72, 750, &[PARAGRAPH; 20].join("\n"));
    assert_eq!(read_pages(&[page.clone(), page]).regions, []);
}

#[test]
fn does_not_mark_one_footnote_per_page_as_a_footer() {
    let pages: Vec<String> = (QUOTATION.lines().zip(1..))
        .map(|(line, number)| {
            draw_text(10, 72, 600, PARAGRAPH) + &draw_text(8, 72, 60, &format!("{number} {line}"))
        })
        .collect();
    let document = read_pages(&pages);
    assert_eq!(get_regions(&document, RegionKind::Footnote).len(), 3);
    assert_eq!(document.regions.len(), 3);
}

#[test]
fn marks_manuscript_line_numbers() {
    let lines = PARAGRAPH.lines().cycle().take(12).zip(0..);
    let page = lines.map(|(line, index)| {
        draw_text(8, 30, 600 - 12 * index, &(index + 1).to_string())
            + &draw_text(10, 72, 600 - 12 * index, line)
    });
    let document = read_pages(&[page.collect()]);
    assert_eq!(get_body(&document), normalize_spaces(&[PARAGRAPH; 4].join(" ")));
}

#[test]
fn marks_footnotes() {
    let rule = "72 112 m 172 112 l S ";
    let draw_marked_note =
        |size| format!("BT /F 6 Tf 72 100 Td 3 Ts (1) Tj 0 Ts /F {size} Tf ({NOTE}) Tj ET ");
    for (instructions, expected) in [
        (rule.to_owned() + &draw_text(8, 72, 100, NOTE), NOTE.to_owned()),
        (draw_marked_note(8), format!("1{NOTE}")),
        (rule.to_owned() + &draw_marked_note(10), format!("1{NOTE}")),
        (draw_text(8, 72, 100, NOTE), NOTE.to_owned()),
    ] {
        assert_interruption(&instructions, RegionKind::Footnote, &expected);
    }
}

#[test]
fn does_not_mark_a_small_reference_list_as_footnotes() {
    let page = draw_text(10, 72, 300, PARAGRAPH)
        + &draw_text(10, 72, 250, "References").replace("/F", "/Bold")
        + &draw_text(8, 72, 230, &format!("1. {NOTE}\n2. {NOTE}"));
    let document = read_pages(&[page]);
    assert_eq!(get_regions(&document, RegionKind::Heading), ["References"]);
    assert_eq!(document.regions.len(), 1);
}

#[test]
fn marks_figures_tables_and_algorithms() {
    let draw_rule = |y: u32| format!("72 {y} m 400 {y} l S ");
    let draw_row = |y, cells: &[&str]| -> String {
        (0..).zip(cells).map(|(index, cell)| draw_text(10, 80 + 100 * index, y, cell)).collect()
    };
    let step = "open the sluice until the pond has reached the level of the sea";
    for (instructions, expected) in [
        (
            "/Plot Do ".to_owned() + &draw_text(10, 72, 85, "Figure 1: The height of the tide."),
            "Height Figure 1: The height of the tide.".to_owned(),
        ),
        ("100 100 200 100 re S ".to_owned() + &draw_text(8, 120, 150, "Pond"), "Pond".to_owned()),
        (
            draw_text(10, 72, 220, "Table II. Mills")
                + &draw_rule(212)
                + &draw_row(200, &["Quay", "two"])
                + &draw_row(188, &["Creek", "one"])
                + &draw_rule(182),
            "Table II. Mills Quay two Creek one".to_owned(),
        ),
        ([200, 188, 176].map(|y| draw_row(y, &["a", "b", "c"])).concat(), ["a b c"; 3].join(" ")),
        (
            draw_rule(230)
                + &draw_text(10, 72, 220, "Algorithm 1 Filling")
                + &draw_rule(216)
                + &draw_text(10, 72, 204, step)
                + &draw_rule(198),
            format!("Algorithm 1 Filling {step}"),
        ),
        ("BT /F 10 Tf 0 1 -1 0 40 100 Tm (Rotated) Tj ET".to_owned(), "Rotated".to_owned()),
        (draw_text(40, 90, 280, "DRAFT"), "DRAFT".to_owned()),
    ] {
        assert_interruption(&instructions, RegionKind::Table, &expected);
    }
}

#[test]
fn flags_hidden_text_in_a_drawn_figure_only_if_it_is_longer_than_labels() {
    for (hidden_text, is_flagged) in [("label".to_owned(), false), ("filler ".repeat(50), true)] {
        let page = draw_text(10, 72, 300, PARAGRAPH)
            + "100 100 200 100 re S "
            + &draw_text(8, 120, 150, "Pond")
            + &draw_text(1, 120, 130, &hidden_text);
        let document = read_pages(&[page, draw_text(10, 72, 700, CONTINUATION)]);
        assert_eq!(get_regions(&document, RegionKind::Table), ["Pond"]);
        assert_eq!(!document.hidden.is_empty(), is_flagged);
    }
}

#[test]
fn does_not_mark_body_text_that_mentions_a_figure_or_has_a_background() {
    let page = ".9 g 60 560 480 60 re f 0 g ".to_owned()
        + &draw_text(10, 72, 600, &format!("{PARAGRAPH}\nFigure 2. It"))
        + &draw_text(10, 72, 540, &format!("Figure 3 shows {CONTINUATION}"));
    assert_eq!(read_pages(&[page]).regions, []);
}

#[test]
fn keeps_the_hyphen_of_a_word_that_a_region_interrupts() {
    let first_page =
        draw_text(10, 72, 300, &format!("{PARAGRAPH} un-")) + &draw_text(8, 72, 100, NOTE);
    let document = read_pages(&[first_page, draw_text(10, 72, 700, CONTINUATION)]);
    assert!(document.text.contains(&format!("un-\n{NOTE}")), "{}", document.text);

    let page = draw_text(10, 72, 300, &format!("{PARAGRAPH} un-"))
        + &draw_text(8, 72, 100, &NOTE.to_lowercase());
    assert!(read_pages(&[page]).text.contains("un-\nthe gate"));
}

#[test]
fn marks_headings() {
    let page = draw_text(18, 72, 640, "Tide Mills")
        + &draw_text(10, 72, 600, PARAGRAPH)
        + &draw_text(10, 72, 564, "The Emphasized Sun").replace("/F", "/Bold")
        + &draw_text(10, 72, 530, "2. Decline").replace("/F", "/Bold")
        + &draw_text(10, 72, 510, CONTINUATION);
    let document = read_pages(&[page]);
    assert_eq!(get_regions(&document, RegionKind::Heading), ["Tide Mills", "2. Decline"]);
}

#[test]
fn marks_only_introduced_indented_blocks_as_quotations() {
    let read_quotations = |introduction: &str, y: u32, block: &str| {
        let page = draw_text(10, 72, 600, &format!("{PARAGRAPH}\n{introduction}"))
            + &draw_text(10, 108, y, block)
            + &draw_text(10, 72, y - 6 - 12 * block.lines().count() as u32, CONTINUATION);
        get_regions(&read_pages(&[page]), RegionKind::BlockQuote)
    };
    let expected = [normalize_spaces(QUOTATION)];
    assert_eq!(read_quotations("the sun. One historian writes:", 552, QUOTATION), expected);
    assert_eq!(read_quotations("the sun. It did not last.", 544, QUOTATION), expected);
    for (introduction, y, block) in [
        ("the sun. The reasons are:", 544, format!("1. {QUOTATION}")),
        ("the sun. The reasons are:", 544, format!(r"\225 {QUOTATION}")),
        (NOTE, 552, QUOTATION.to_owned()),
        ("the sun. One historian writes:", 544, [QUOTATION; 5].join(" And so it was that the\n")),
    ] {
        assert_eq!(read_quotations(introduction, y, &block), [""; 0], "{introduction} {block}");
    }
}

#[test]
fn regions_of_random_layouts_are_valid_and_lose_no_text() {
    let texts = [PARAGRAPH, NOTE, "7", r"caf\351-", "Figure 1: Tides", "writes:", QUOTATION];
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..20 {
        let (mut pages, mut expected) = (vec![String::new(); 3], String::new());
        for page in &mut pages {
            let mut y = 780;
            while y > 100 {
                let (text, size) = (texts[random.usize(..texts.len())], random.u32(7..13));
                *page += &draw_text(size, 36 * random.u32(1..4), y, text);
                *page += if random.bool() { "" } else { "36 300 m 400 300 l S 72 90 99 99 re S " };
                expected += &text.replace(r"\351", "é");
                y -= 15 * text.lines().count() as u32 + random.u32(..30);
            }
        }
        let document = read_pages(&pages);
        let get_letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        assert_eq!(get_letters(&document.text), get_letters(&expected));
        assert!(document.regions.array_windows().all(|[a, b]| a.end <= b.start));
        assert!(document.regions.iter().all(|it| !document.text[it.to_range()].is_empty()));
    }
}
