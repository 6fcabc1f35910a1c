use std::ops::Range;

use super::*;
use crate::error::{Error, Parameter};
use crate::report::{Group, Occurrence};

fn build_group(number: u32, documents: Range<usize>) -> Group {
    let occurrences = documents.map(|index| Occurrence {
        document: format!("class/{index:04}"),
        text: "one two three".to_owned(),
        ..Occurrence::default()
    });
    Group { group: number, word_count: 3, occurrences: occurrences.collect(), ..Group::default() }
}

/// The overview of `groups`, which is written without any report.
fn render_overview(groups: impl Iterator<Item = Group>) -> String {
    let directory = tempfile::tempdir().unwrap();
    let options = WriteOptions { groups: true, ..options(Format::Html) };
    let mut writer = Writer::to_path(directory.path(), options, false).unwrap();
    groups.for_each(|group| writer.write_group(&group).unwrap());
    writer.finish().unwrap();
    fs::read_to_string(directory.path().join("index.html")).unwrap()
}

#[test]
fn rejects_group_in_output_of_documents() {
    let mut writer = Writer::to_stream(Vec::new(), options(Format::Csv)).unwrap();
    let error = writer.write_group(&build_group(1, 0..2)).unwrap_err();
    assert!(matches!(error, Error::InvalidParameter { parameter: Parameter::Groups, .. }));
}

#[test]
fn large_group_does_not_hide_small_group_of_its_cluster() {
    let page = render_overview([build_group(1, 0..300), build_group(2, 299..311)].into_iter());
    assert!(page.contains(">G1<") && page.contains(">G2<"));
    assert!(page.contains("Drawn, starting from the strongest links: 28 of 311 documents."));
}

#[test]
fn picture_is_bounded_and_states_omissions() {
    let chain = (0..50).map(|index| index..index + 2);
    let separate = (0..70).map(|index| 100 + 2 * index..102 + 2 * index);
    let page = render_overview((1..).zip(chain.chain(separate)).map(|(n, it)| build_group(n, it)));
    assert!(page.contains("9 of 51 documents, 8 of 50 groups."));
    assert_eq!(page.matches(r#"<div class="graph">"#).count(), 60);
    assert_eq!(page.matches("Only the first 60 clusters are drawn.").count(), 11);
}
