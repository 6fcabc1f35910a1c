use super::*;
use crate::report::html;

/// Each character of the page's document, and whether it is marked as shared. Fails if the
/// elements do not nest.
fn document_text(page: &str) -> Vec<(char, bool)> {
    let mut rest = page.split_once(r#"<div class="card text" lang="">"#).unwrap().1;
    let (mut open, mut text) = (vec!["div"], Vec::new());
    while !open.is_empty() {
        let (before, after) = rest.split_once('<').unwrap();
        text.extend(before.chars().map(|c| (c, open.contains(&"mark"))));
        let (tag, after) = after.split_once('>').unwrap();
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None => open.push(tag.split(' ').next().unwrap()),
        }
        rest = after;
    }
    text
}

#[test]
fn overlapping_marks_keep_the_text_whole_and_every_link_has_its_target() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let length = random.u32(1..30_000);
        let alphabet = &['語', 'a', 'é', ' ', '\n'][..random.usize(1..=5)];
        let chars: Vec<char> = (0..length).map(|_| *random.choice(alphabet).unwrap()).collect();
        let mut span = || (random.u32(..length), random.u32(..length / 4 + 1));
        let mut report = Report { text: String::from_iter(&chars), length, ..report("a") };
        let mut shared = vec![false; 2 * chars.len()];
        report.sources.clear();
        for _ in 0..12 {
            let (offset, length) = span();
            shared[offset as usize..][..length as usize / 2].fill(true);
            let passages = vec![passage(offset, length, "text", (0, length / 2))];
            report.sources.push(source("b", 0.1, passages));
            let (offset, length) = span();
            report.excluded.push(Excluded { offset, length, reason: Exclusion::Template });
            let (offset, length) = span();
            report.flags.push(Flag { kind: FlagKind::LookAlike, offset, length, text: None });
        }
        let page = html(&report, false);
        assert!(document_text(&page).into_iter().eq(chars.into_iter().zip(shared)));
        let markup = page.split_once("<script>").unwrap().0;
        for link in markup.split("href=\"#").skip(1) {
            let id = link.split_once('"').unwrap().0;
            assert_eq!(markup.matches(&format!(" id=\"{id}\"")).count(), 1, "{id}");
        }
    }
}

#[test]
fn a_page_holds_no_path_and_nothing_of_the_batch() {
    let failed = Report { reason: Some("/private/b is a scan".to_owned()), ..unreadable("b") };
    assert!(html(&failed, false).contains("b is a scan"));
    for report in [Report { cluster: Some(7), ..report("a") }, failed] {
        let page = html(&report, false);
        assert!(!page.contains("/private") && !page.contains("Cluster"));
        assert_eq!(page.matches("href=").count(), page.matches("href=\"#").count());
    }
}

#[test]
fn a_summary_does_not_reveal_its_whole_source() {
    let filler = "filler ".repeat(100);
    let mut report = report("a");
    report.sources[0].passages[0].source_text = format!("thé vert {filler} withheld {filler} end");
    let page = html(&report, false);
    assert!(page.contains("filler  end") && !page.contains("withheld"));
    let source_side = page.split("<blockquote").nth(2).unwrap();
    let omitted_count = 201 - source_side.matches("filler").count();
    assert!(source_side.contains(&format!("[… {omitted_count} words omitted]")));
}

#[test]
fn long_source_excerpt_is_limited_even_if_it_has_shared_words_throughout() {
    let mut report = report("a");
    let passage = &mut report.sources[0].passages[0];
    passage.source_text = "thé filler\n".repeat(5000);
    let create_stretch = |line: u32| Stretch {
        offset: 11,
        length: 3,
        source_offset: 100 + 11 * line,
        source_length: 3,
    };
    passage.stretches = (0..5000).map(create_stretch).collect();
    let page = html(&report, false);
    let source_side = page.split("<blockquote").nth(2).unwrap();
    let shown_count = source_side.matches("thé").count() + source_side.matches("filler").count();
    assert!(shown_count < 2300, "shown_count={shown_count}");
    let omitted_count = crate::report::wording::number(10_000 - shown_count);
    assert_eq!(source_side.matches(&format!("[… {omitted_count} words omitted]")).count(), 1);
}

#[test]
fn flag_list_has_all_hidden_text_and_counts_unlisted_characters() {
    let create_flag = |kind| Flag { kind, offset: 0, length: 1, text: Some("secret".to_owned()) };
    let flags = [FlagKind::HiddenText, FlagKind::Invisible].map(|it| vec![create_flag(it); 2005]);
    let page = html(&Report { flags: flags.concat(), ..report("a") }, false);
    assert_eq!(page.matches(">secret<").count(), 2005);
    assert_eq!(page.matches("<li>and 5 more").count(), 1);
}

#[test]
fn the_overview_lists_each_pair_once_with_both_shares() {
    let passages = || vec![passage(11, 8, "thé vert", (0, 8))];
    let member = |id: &str, partners: &[(&str, f64)]| Report {
        cluster: Some(1),
        sources: partners.iter().map(|&(id, share)| source(id, share, passages())).collect(),
        ..report(id)
    };
    let reports = [
        member("a #1", &[("b", 0.11), ("c", 0.21)]),
        member("b", &[("a #1", 0.12), ("c", 0.31)]),
        member("c", &[("a #1", 0.22), ("b", 0.32)]),
    ];
    let scratch = tempfile::tempdir().unwrap();
    write(scratch.path(), options(Format::Html), &reports).unwrap();
    let page = fs::read_to_string(scratch.path().join("index.html")).unwrap();
    let pairs = page.split_once("<section id=\"pairs\">").unwrap().1;
    let rows: Vec<_> = pairs.split("<tr><td>").skip(1).collect();
    assert_eq!(rows.len(), 3);
    let mut rest = rows[2];
    for part in ["\"b.html\"", ">12%<", "\"a%20%231.html\"", ">11%<"] {
        rest = rest.split_once(part).unwrap().1;
    }
}
