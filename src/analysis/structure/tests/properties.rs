//! Invariants on seeded random input.

use super::support::{ENTRIES, SENTENCES, generate_lines};
use crate::analysis::region::{Region, RegionKind};
use crate::analysis::structure::{detect_regions, find_boilerplate};

const FRAGMENTS: &str = "\n|\n\n|\r\n|\x0c|    |\t| |. |, |References\n|[1] |12|3Note that |†|\
    __________|Figure 1: |1998|(2004).|A. |pp. 1–9|“|é|İ|ẞ|张三，|。|．|[J]|\u{feff}|\u{a0}|©|a@b.org|\
    All rights reserved|University|Page 2 of 3|-|?|𝑥";
const KINDS: [RegionKind; 6] = [
    RegionKind::Heading,
    RegionKind::HeaderFooter,
    RegionKind::Footnote,
    RegionKind::Table,
    RegionKind::BlockQuote,
    RegionKind::Bibliography,
];

fn assert_well_formed(text: &str, ranges: impl IntoIterator<Item = std::ops::Range<usize>>) {
    let mut previous_end = 0;
    for range in ranges {
        assert!(previous_end <= range.start && range.start < range.end, "{range:?} in {text:?}");
        assert!(text.get(range.clone()).is_some(), "{range:?} in {text:?}");
        previous_end = range.end;
    }
}

#[test]
fn returns_well_formed_ranges_for_arbitrary_input() {
    let mut random = fastrand::Rng::with_seed(1);
    let fragments: Vec<&str> = FRAGMENTS.split('|').chain(SENTENCES).chain([ENTRIES]).collect();
    for _ in 0..2000 {
        let text: String =
            (0..random.usize(..60)).map(|_| fragments[random.usize(..fragments.len())]).collect();
        let offsets = [(); 9].map(|()| random.u32(..text.len() as u32 + 20));
        let make_region =
            |&[start, end]: &[u32; 2]| Region { start, end, kind: KINDS[random.usize(..6)] };
        let marked: Vec<Region> = offsets[..6].as_chunks().0.iter().map(make_region).collect();
        for marked in [&marked[..], &[]] {
            let regions = detect_regions(&text, &offsets[6..], marked);
            assert_well_formed(&text, regions.iter().map(|region| region.to_range()));
            assert_well_formed(&text, find_boilerplate(&text, marked));
        }
    }
}

#[test]
fn is_idempotent_on_paginated_document() {
    let format_page = |number| {
        let body = generate_lines(number, 20);
        format!(
            "Canal Tolls\n\n{body}\n\n{number}The ledger of {} is lost.\n\n{number}\n\x0c",
            generate_lines(9 + number, 1)
        )
    };
    let text = (1..=4).map(format_page).collect::<String>() + "References\n" + ENTRIES;
    let regions = detect_regions(&text, &[], &[]);
    assert_eq!(regions.len(), 13);
    assert_eq!(detect_regions(&text, &[], &regions), regions);
}
