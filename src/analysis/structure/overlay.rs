//! Set operations on sorted, disjoint regions.

use crate::analysis::region::Region;

/// Clamps `regions` to character boundaries of `text`, sorts them and removes overlaps.
pub fn sanitize_regions(text: &str, regions: &[Region]) -> Vec<Region> {
    let clamp = |offset: u32| text.floor_char_boundary(offset as usize) as u32;
    let mut regions = regions.to_vec();
    regions.sort_by_key(|region| (region.start, region.end, region.kind as u8));
    let mut previous_end = 0;
    regions.retain_mut(|region| {
        (region.start, region.end) = (clamp(region.start).max(previous_end), clamp(region.end));
        let is_kept = region.start < region.end;
        if is_kept {
            previous_end = region.end;
        }
        is_kept
    });
    regions
}

/// Returns `upper` and the parts of `lower` that it does not cover.
pub fn merge_layers(text: &str, mut upper: Vec<Region>, lower: &[Region]) -> Vec<Region> {
    upper.extend(subtract_regions(text, lower, &upper));
    upper.sort_by_key(|region| region.start);
    upper
}

/// Returns the parts of `regions` outside `removed`, without white space at their ends.
pub fn subtract_regions(text: &str, regions: &[Region], removed: &[Region]) -> Vec<Region> {
    let mut parts = Vec::new();
    for region in regions {
        let mut push_part = |start: u32, end: u32| {
            let part = text.get(start as usize..end as usize).unwrap_or_default().trim_start();
            if !part.is_empty() {
                let start = end - part.len() as u32;
                parts.push(Region { start, end: start + part.trim_end().len() as u32, ..*region });
            }
        };
        let first_index = removed.partition_point(|other| other.end <= region.start);
        let mut start = region.start;
        for other in removed[first_index..].iter().take_while(|other| other.start < region.end) {
            push_part(start, other.start);
            start = other.end;
        }
        push_part(start, region.end);
    }
    parts
}

/// Returns the region that contains the byte at `offset`.
pub fn find_region(regions: &[Region], offset: usize) -> Option<&Region> {
    let index = regions.partition_point(|region| region.end as usize <= offset);
    regions.get(index).filter(|region| region.start as usize <= offset)
}
