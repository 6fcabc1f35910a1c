//! Sample text and accessors.

use crate::analysis::region::{Region, RegionKind};
use crate::analysis::structure::detect_regions;

pub const SENTENCES: [&str; 6] = [
    "The canal reached our valley in the spring of a wet year, and the merchants expected to be rich",
    "They had not reckoned with the millers, who owned the water and saw no reason to lend it",
    "Tolls fell in every dry summer, long before the first train ran along the towpath",
    "A lock keeper earned less than a farm hand, but he had a cottage and a strip of garden",
    "Coal from the northern pits made up two thirds of the traffic on the upper reach",
    "By the end of the century the carriers had sold their boats for firewood",
];

pub const ENTRIES: &str = "\
Adler, P., Brook, Q., and Crane, R. Water rights and the decline of inland navigation. Journal of \
Transport History, 12(3):101-130, 1998.
Dunn, S. and Ellis, T. Millers against merchants in the upland valleys. Economic History Papers, \
44(1):1-29, 2004.";

pub fn join_sentences() -> String {
    SENTENCES.join(". ") + "."
}

/// Returns `line_count` distinct lines of one unfinished sentence.
pub fn generate_lines(seed: u64, line_count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let text = SENTENCES.join(" ").replace(',', "").to_lowercase();
    let words: Vec<&str> = text.split(' ').collect();
    let mut generate_line = || [(); 14].map(|()| words[random.usize(..words.len())]).join(" ");
    (0..line_count).map(|_| generate_line()).collect::<Vec<_>>().join("\n")
}

pub fn select_texts<'a>(text: &'a str, regions: &[Region], kind: RegionKind) -> Vec<&'a str> {
    let selected = regions.iter().filter(|region| region.kind == kind);
    selected.map(|region| &text[region.to_range()]).collect()
}

pub fn detect_texts(text: &str, kind: RegionKind) -> Vec<&str> {
    select_texts(text, &detect_regions(text, &[], &[]), kind)
}

/// Returns the region of the first occurrence of `part` in `text`.
pub fn mark_text(text: &str, part: &str, kind: RegionKind) -> Region {
    let start = text.find(part).unwrap();
    Region { start: start as u32, end: (start + part.len()) as u32, kind }
}
