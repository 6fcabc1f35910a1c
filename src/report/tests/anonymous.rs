use super::*;
use crate::error::Cause;
use crate::report::anonymous::Anonymizer;
use crate::report::html;

/// A report with one passage that spans both texts. A stretch is a pair of substrings.
fn build_report(text: &str, source_text: &str, stretches: &[(&str, &str)]) -> Report {
    let count_chars = |text: &str| text.chars().count() as u32;
    let find_offset = |text: &str, part| count_chars(&text[..text.find(part).unwrap()]);
    let mut passage = passage(0, count_chars(text), source_text, (0, 0));
    passage.stretches = Vec::from_iter(stretches.iter().map(|&(part, source_part)| Stretch {
        offset: find_offset(text, part),
        length: count_chars(part),
        source_offset: passage.source_offset + find_offset(source_text, source_part),
        source_length: count_chars(source_part),
    }));
    Report {
        text: text.to_owned(),
        length: count_chars(text),
        sources: vec![source("secret", 0.5, vec![passage])],
        ..Report::default()
    }
}

fn redact_excerpt(report: &Report) -> String {
    Anonymizer::default().anonymize_report(report).sources[0].passages[0].source_text.clone()
}

fn render_anonymous(format: Format, reports: &[Report]) -> String {
    render(WriteOptions { anonymous_sources: true, ..options(format) }, reports)
}

#[test]
fn replaces_unshared_source_text_with_gap_markers() {
    let assert_redaction = |text, source_text, stretches: &[_], expected: &str| {
        assert_eq!(redact_excerpt(&build_report(text, source_text, stretches)), expected);
    };
    let (first, second) = (("a b", "a b"), ("c d", "c d"));
    assert_redaction("a b.", "a b.", &[first], "a b.");
    assert_redaction("a b X c d", "Y a b Z c d W", &[first, second], "[…] a b […] c d […]");
    assert_redaction("a b X c d", "c d Z a b", &[first, second], "c d […] a b");
    assert_redaction("a b X c d", "a b c d", &[first, second], "a b […] c d");
    assert_redaction("a b X b c", "a b c", &[first, ("b c", "b c")], "a b […] b c");
    assert_redaction("A B X a b c", "a b c", &[("A B", "a b"), ("a b c", "a b c")], "a b c");
    assert_redaction("zoe o neil", "Zoë O’Neil", &[("zoe o neil", "Zoë O’Neil")], "zoe o neil");
    assert_redaction("a b", "Z", &[], "[…]");
}

#[test]
fn highlights_shared_words_and_keeps_real_offsets() {
    let stretches = [("thé vert", "THE VERT"), ("très chaud", "tres chaud")];
    let reports = [build_report("thé vert X très chaud", "Y THE VERT ZZZ tres chaud", &stretches)];
    let expected = ">[…] <mark>thé vert</mark> […] <mark>très chaud</mark></p></blockquote>";
    assert!(html(&reports[0], true).contains(expected));
    let named_json = render(options(Format::Json), &reports);
    assert_eq!(render_anonymous(Format::Json, &reports), named_json.replace("secret", "Source 1"));
}

/// The alphabets are disjoint, so any Cyrillic character in the output is a leak.
#[test]
fn outputs_only_document_text_for_random_stretches() {
    let mut random = fastrand::Rng::with_seed(11);
    let is_cyrillic = |c| ('\u{400}'..='\u{4ff}').contains(&c);
    for iteration in 0..500 {
        let mut generate_text = |alphabet: &[char]| {
            let length = random.usize(1..80);
            String::from_iter((0..length).map(|_| random.choice(alphabet).unwrap()))
        };
        let text = generate_text(&['a', 'é', '語', '𝔸', ' ', '.']);
        let source_text = generate_text(&['ж', 'Ю', ' ', '.']);
        let mut report = build_report(&text, &source_text, &[]);
        let passage = &mut report.sources[0].passages[0];
        // Stretches are unordered, overlap, and can extend past either end of the passage.
        passage.stretches = Vec::from_iter((0..random.usize(..6)).map(|_| Stretch {
            offset: random.u32(..90),
            length: random.u32(..30),
            source_offset: passage.source_offset - 5 + random.u32(..90),
            source_length: random.u32(..30),
        }));
        for segment in redact_excerpt(&report).split("[…]") {
            assert!(text.contains(segment.trim()), "{segment:?} is not in {text:?}");
        }
        assert!(!html(&report, true).contains(is_cyrillic));
        let reports = vec![report; 1 + iteration % 2];
        let format = ALL_FORMATS[iteration % ALL_FORMATS.len()];
        assert!(!render_anonymous(format, &reports).contains(is_cyrillic), "{format:?}");
    }
}

#[test]
fn omits_parser_message_of_unreadable_source() {
    let report = Report {
        reason: Some("its source is unreadable: secret.zip: entry secret/cv.pdf".to_owned()),
        unreadable_source: Some("secret.zip".to_owned()),
        cause: Some(Cause::Malformed),
        ..unreadable("a")
    };
    for format in ALL_FORMATS {
        let output = render_anonymous(format, &[report.clone(), report.clone()]);
        assert!(output.contains("its source is unreadable: Source 1: malformed"), "{format:?}");
        assert!(!output.contains("secret"), "{format:?}");
    }
}
