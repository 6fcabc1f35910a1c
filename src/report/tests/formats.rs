use super::*;
use crate::report::escape::format_csv_cell;
use crate::report::wording::percent;
use crate::report::{Row, rows};

#[test]
fn text_tells_everything_that_a_person_needs() {
    let reports = [Report { cluster: Some(1), ..report("a.txt") }, unreadable("scan.pdf")];
    let expected = "plagindex similarity report

a.txt: 20% similar (50% without exclusions), 10 words, 1 source
   20%  secret/tea.pdf (2 passages, 1 not counted)
        in part equally in secret/twin.txt
  Not counted: quotation (1 place)
  Set aside as the document's own entry: secret/own.txt
  Look-alike letters in 1 place, which may be innocent:
    page 1, line 3: cаfé (U+0430)

  secret/tea.pdf: edited, 2 of 3 words shared
    document, page 1, lines 2–3
      thé vert froid
    source, pages 4–5, line 7
      thé vert chaud
    Equally in: secret/twin.txt
    Also in: secret/cousin.txt
    And in 498 more (500 other sources in all)

  secret/tea.pdf: edited, 2 of 3 words shared (not counted: quotation)
    document, page 1, lines 2–3
      mot à mot
    source, pages 4–5, line 7
      mot à mot

scan.pdf: not checked, unreadable: it is a scan

Cluster 1: 1 document
  a.txt
";
    assert_eq!(render(options(Format::Text), &reports), expected);
}

#[test]
fn colour_marks_only_the_shared_words() {
    let text = render(WriteOptions { colour: true, ..options(Format::Text) }, &[report("a")]);
    assert!(text.contains("\x1b[33mthé vert\x1b[0m froid\n"), "{text}");
    assert!(text.contains("\x1b[33mthé vert\x1b[0m chaud\n"), "{text}");
}

#[test]
fn json_escapes_lose_nothing() {
    let reports = [report("é\u{9b}\u{202e}\u{2028}\x1b\"\x7f"), unreadable("b")];
    let json = render(options(Format::Json), &reports);
    let lines: Vec<serde_json::Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines, reports.map(|report| serde_json::to_value(report).unwrap()));
}

#[test]
fn csv_has_a_row_for_each_passage_and_for_each_other_document() {
    let csv = render(options(Format::Csv), &[report("a"), unreadable("b")]);
    let lines: Vec<_> = csv.strip_prefix('\u{feff}').unwrap().split_terminator("\r\n").collect();
    assert_eq!(lines.len(), 4);
    assert_eq!(lines[0], Row::COLUMNS.join(","));
    assert_eq!(
        lines[1],
        r#""a","checked",0.2,0.5,"secret/tea.pdf",0.2,"edited",3,2,,11,14,2,1,100,14,7,4,"secret/twin.txt","secret/cousin.txt",500,1,,,,"thé vert froid","thé vert chaud",,,0,,,,"#
    );
    assert_eq!(lines[3], r#""b","unreadable",,,,,,,,,,,,,,,,,,,,0,,,"it is a scan",,,,,0,,,,"#);
    assert_eq!(rows(&report("=a"))[1].document, "=a");
}

#[test]
fn long_metadata_value_is_shortened_in_csv() {
    let metadata = [("abstract".into(), "word ".repeat(10_000))].into();
    let cell = rows(&Report { metadata, ..report("a") }).remove(0).metadata.unwrap();
    let fields: serde_json::Value = serde_json::from_str(&cell).unwrap();
    assert!(cell.len() < 4100 && fields["abstract"].as_str().unwrap().contains("[…]"));
}

#[test]
fn no_cell_starts_a_formula() {
    for (text, cell) in [
        ("+1", "\"'+1\""),
        ("-1", "\"'-1\""),
        (" @SUM(A1)", "\"' @SUM(A1)\""),
        ("\t=1", "\"\\t=1\""),
        ("a;=1", "\"a;'=1\""),
        ("a; b-c", "\"a; b-c\""),
    ] {
        assert_eq!(format_csv_cell(text), cell);
    }
}

#[test]
fn pan_names_files_and_leaves_out_excluded_passages() {
    let scratch = tempfile::tempdir().unwrap();
    let mut writer = Writer::to_path(scratch.path(), options(Format::Pan), true).unwrap();
    writer.write(&report("susp/a&b.txt")).unwrap();
    writer
        .write_pair(&Report { sources: Vec::new(), ..report("susp/c.txt") }, "src/d.txt")
        .unwrap();
    writer.finish().unwrap();
    assert_eq!(names(scratch.path()), ["a&b.xml", "c-d.xml"]);
    let xml = fs::read_to_string(scratch.path().join("a&b.xml")).unwrap();
    assert_eq!(
        xml.lines().skip(2).collect::<Vec<_>>(),
        [
            r#"<document reference="a&amp;b.txt">"#,
            r#"<feature name="detected-plagiarism" this_offset="11" this_length="14" source_reference="tea.pdf" source_offset="100" source_length="14"/>"#,
            "</document>"
        ]
    );
}

#[test]
fn anonymous_sources_are_named_in_no_format() {
    for format in ALL_FORMATS {
        let reports =
            [report("a"), Report { listed_under: vec!["secret/a".to_owned()], ..report("b") }];
        assert!(render(options(format), &reports).contains("tea.pdf"));
        let output = render(WriteOptions { anonymous_sources: true, ..options(format) }, &reports);
        assert!(output.contains("Source 1"), "{format:?}");
        for part in ["secret", "tea.pdf", "twin.txt", "cousin.txt", "own.txt"] {
            assert!(!output.contains(part), "{format:?} has {part}");
        }
    }
}

#[test]
fn names_and_text_stay_text_in_every_format() {
    let odd = "<img src=x>\x1b[2J\u{9b}\x07\0";
    let mut report = Report { text: odd.repeat(4), cluster: Some(1), ..report(odd) };
    report.set_aside = vec![odd.to_owned()];
    report.flags[0] =
        Flag { kind: FlagKind::HiddenText, offset: 0, length: 0, text: Some(odd.to_owned()) };
    report.warnings = vec![odd.to_owned()];
    let source = &mut report.sources[0];
    source.id = format!("{odd}\u{202e}");
    source.passages[0].source_text = odd.to_owned();
    source.passages[0].also_in[0].id = odd.to_owned();
    let reports = [report, Report { reason: Some(odd.to_owned()), ..unreadable(odd) }];
    for format in ALL_FORMATS {
        let output = render(options(format), &reports);
        assert!(!output.contains(['\x1b', '\u{9b}', '\x07', '\0', '\u{202e}']), "{format:?}");
        if matches!(format, Format::Html | Format::Pan) {
            assert!(!output.contains("<img") && output.contains("&lt;img"), "{format:?}");
        }
    }
}

#[test]
fn a_formula_with_quotation_marks_stays_text() {
    assert_eq!(format_csv_cell(r#"=A1&"x""#), r#""'=A1&""x""""#);
}

#[test]
fn only_nothing_is_zero_percent_and_only_everything_a_hundred() {
    assert_eq!([0.0, 0.001, 0.314, 0.999, 1.0].map(percent), ["0%", "<1%", "31%", ">99%", "100%"]);
}

#[test]
fn lists_unreadable_document_of_cross_in_every_format() {
    let build_member = |id, source_id| Report {
        cluster: Some(1),
        sources: vec![source(source_id, 0.2, vec![passage(11, 8, "thé vert", (0, 8))])],
        ..report(id)
    };
    let reports = [build_member("a", "b"), unreadable("scan.pdf"), build_member("b", "a")];
    for (format, expected) in [
        (Format::Text, "scan.pdf: not checked, unreadable: it is a scan\n"),
        (Format::Json, r#""status":"unreadable","reason":"it is a scan""#),
        (Format::Csv, r#""scan.pdf","unreadable",,"#),
        (Format::Pan, r#"reference="scan.pdf" not_checked="unreadable" reason="it is a scan""#),
        (Format::Html, "<h2>Not checked: unreadable</h2>"),
        (Format::Html, "<bdi>scan.pdf</bdi></a><td>unreadable<td>it is a scan"),
        (Format::Html, "<h1>3 documents</h1>"),
        (Format::Html, "<dt>With matches</dt><dd>2</dd>"),
        (Format::Html, "<dt>Without matches</dt><dd>0</dd>"),
        (Format::Html, "<dt>Not checked</dt><dd>1</dd>"),
        (Format::Html, "<dt>Pairs</dt><dd>1</dd>"),
    ] {
        for anonymous_sources in [false, true] {
            let output = render(WriteOptions { anonymous_sources, ..options(format) }, &reports);
            assert!(output.contains(expected), "{format:?} lacks {expected}");
        }
    }
}

#[test]
fn shows_warnings_in_text_page_and_overview() {
    let warnings = vec!["page 3 is a scan".to_owned(), "footnotes.xml is malformed".to_owned()];
    for status in [Status::Checked, Status::TooShort] {
        let reports = [Report { status, warnings: warnings.clone(), ..report("a") }, report("b")];
        let text = render(options(Format::Text), &reports);
        let pages = render(options(Format::Html), &reports);
        for warning in &warnings {
            assert!(text.contains(&format!("\n  Warning: {warning}\n")), "{text}");
            assert!(pages.contains(&format!("<li>{warning}</li>")));
            assert!(pages.contains(&format!("<bdi>a</bdi></a><td>{warning}")));
        }
        assert!(pages.contains("<dt>With warnings</dt><dd>1</dd>"));
    }
    assert!(!render(options(Format::Html), &[report("a"), report("b")]).contains("Warning"));
}

#[test]
fn csv_quotes_numeric_ids() {
    let csv = render(options(Format::Csv), &[unreadable("007")]);
    assert!(csv.contains("\r\n\"007\",\"unreadable\",,"), "{csv}");
}

#[test]
fn escapes_every_character_that_xml_cannot_hold() {
    use askama::filters::Escaper;

    let text = String::from_iter('\0'..='\u{10000}');
    let mut escaped = String::new();
    crate::report::escape::MarkupEscaper.write_escaped_str(&mut escaped, &text).unwrap();
    let is_invalid = |c: char| c.is_control() || "<>\"\u{fffe}\u{ffff}".contains(c);
    assert!(!escaped.replace(['\t', '\n', '\r'], "").contains(is_invalid));
    assert!(escaped.contains("!&quot;#$%&amp;'") && escaped.contains(";&lt;=&gt;?"));
    assert!(escaped.contains(&String::from_iter('\u{a0}'..='\u{d7ff}')));
}
