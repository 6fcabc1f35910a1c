//! Structure detection from plain text: typed regions and boilerplate.

mod bibliography;
mod blocks;
mod boilerplate;
mod headers;
mod inserts;
mod lines;
mod overlay;
mod simd;
#[cfg(test)]
mod tests;

use super::region::{Region, RegionKind};
pub use boilerplate::find_boilerplate;
use lines::Lines;
use overlay::merge_layers;
pub use overlay::sanitize_regions;

/// Returns all regions of `text`: sorted, disjoint, non-empty and on character boundaries.
///
/// `page_starts` holds byte offsets. `marked` holds the regions that a reader found; they may be
/// unsorted, overlapping or out of range. Marked regions are kept, except that `Bibliography` and
/// `HeaderFooter` regions, which do not count in a score, must be confirmed by their text.
pub fn detect_regions(text: &str, page_starts: &[u32], marked: &[Region]) -> Vec<Region> {
    if u32::try_from(text.len()).is_err() {
        return Vec::new();
    }
    let marked = sanitize_regions(text, marked);
    let select_marked = |kinds: &[RegionKind]| -> Vec<Region> {
        marked.iter().copied().filter(|region| kinds.contains(&region.kind)).collect()
    };
    let mut lines = Lines::split(text, page_starts);
    let headers = merge_layers(
        text,
        headers::find_headers(&mut lines),
        &headers::validate_marked(text, select_marked(&[RegionKind::HeaderFooter])),
    );
    lines.remove_covered(&headers);

    // Each layer takes precedence over the later ones.
    let regions = merge_layers(text, headers, &select_marked(&[RegionKind::Footnote]));
    let (footnotes, other_inserts) = inserts::find_inserts(&lines);
    let marked_lists = select_marked(&[RegionKind::Bibliography]);
    let unmarked_footnotes = overlay::subtract_regions(text, &footnotes, &marked);
    let regions = merge_layers(text, regions, &unmarked_footnotes);
    let layers = [
        bibliography::find_lists(&lines, &regions, &marked_lists),
        select_marked(&[RegionKind::Heading, RegionKind::Table, RegionKind::BlockQuote]),
        other_inserts,
        blocks::find_block_quotes(&lines),
        blocks::find_headings(&lines),
    ];
    layers.iter().fold(regions, |regions, layer| merge_layers(text, regions, layer))
}
