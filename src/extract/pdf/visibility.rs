//! Decides which glyphs of a page are visible.

use hayro_font::kurbo::Rect;

use super::page_content::{Glyph, Occluder, PageContent, get_direction};
use super::page_text::{PageText, TextLine};
use super::state::TextRenderMode;
use crate::analysis::RegionKind;
use crate::extract::style::{TINY_POINTS, Visibility};

/// Glyphs are tested against occluders in chunks that share a bounding box.
const CHUNK_LENGTH: usize = 32;
/// Keeps the time linear. Glyphs that are untested when it is exhausted stay visible.
const MAX_TESTS_PER_ITEM: usize = 256;
/// Honest files have invisible labels in their figures and printer's marks outside the crop box. Up
/// to this many such glyphs on a page are discarded without being reported as hidden text.
const MAX_INCIDENTAL_GLYPH_COUNT: usize = 300;

/// Needs the whole page, since a scanned image may be drawn after its text layer.
pub fn resolve_visibility(page: &mut PageContent) {
    mark_occluded_glyphs(&mut page.glyphs, &page.occluders);
    let has_normal_text = page.glyphs.iter().any(|it| it.render_mode == TextRenderMode::Normal);
    // Invisible text on a logo or a figure is not the text layer of a scan.
    let is_scan = !has_normal_text || page.images.covered_share() > 0.25;
    // An image that was scaled into a small page has small text.
    let min_size = TINY_POINTS.min(page.media_box.height() as f32 / 200.0);
    let crop_box = page.crop_box;
    let is_incidental = |glyph: &Glyph| {
        glyph.is_in_figure
            || !crop_box.contains(glyph.center) && page.media_box.contains(glyph.center)
    };
    let mut incidental_count = 0;
    for glyph in &mut page.glyphs {
        let is_on_image = || page.images.covers(glyph.center);
        let is_shown = crop_box.contains(glyph.center)
            && match glyph.render_mode {
                TextRenderMode::Invisible => is_scan && is_on_image(),
                _ if glyph.is_occluded || glyph.size < min_size => false,
                TextRenderMode::White => is_on_image() || page.fills.covers(glyph.center),
                TextRenderMode::Normal => true,
            };
        if !is_shown {
            glyph.visibility = Visibility::Collapsed;
            incidental_count += usize::from(is_incidental(glyph));
        }
    }
    if (1..=MAX_INCIDENTAL_GLYPH_COUNT).contains(&incidental_count) {
        page.glyphs.retain(|glyph| glyph.is_shown() || !is_incidental(glyph));
    }
}

/// A figure or table that is drawn in the page's own content stream is known only after layout
/// analysis. Its invisible labels are as incidental as those of an embedded figure.
pub fn discard_hidden_labels(page: &mut PageText) {
    let is_figure = |line: &TextLine| line.region_kind == Some(RegionKind::Table);
    let figure_lines = page.lines.iter().filter(|line| is_figure(line));
    let labels = figure_lines.flat_map(|line| &line.hidden);
    if labels.map(|(_, text)| text.chars().count()).sum::<usize>() <= MAX_INCIDENTAL_GLYPH_COUNT {
        page.lines.iter_mut().filter(|line| is_figure(line)).for_each(|line| line.hidden.clear());
    }
}

fn mark_occluded_glyphs(glyphs: &mut [Glyph], occluders: &[Occluder]) {
    let Some(last) = occluders.last() else { return };
    let mut test_budget = MAX_TESTS_PER_ITEM * (glyphs.len() + occluders.len());
    for (index, chunk) in glyphs.chunks_mut(CHUNK_LENGTH).enumerate() {
        let start = index * CHUNK_LENGTH;
        if start >= last.glyph_count {
            return;
        }
        let origin = Rect::from_points(chunk[0].center, chunk[0].center);
        let bounds = chunk.iter().fold(origin, |bounds, glyph| bounds.union_pt(glyph.center));
        for occluder in &occluders[occluders.partition_point(|it| it.glyph_count <= start)..] {
            let candidate_count =
                if occluder.bounds.overlaps(bounds) { occluder.glyph_count - start } else { 0 };
            let Some(rest) = test_budget.checked_sub(1 + candidate_count.min(CHUNK_LENGTH)) else {
                return;
            };
            test_budget = rest;
            for glyph in chunk.iter_mut().take(candidate_count) {
                glyph.is_occluded = glyph.is_occluded || is_covered(glyph, occluder);
            }
        }
    }
}

/// Tests the box from the baseline to the height of a capital, so a strikeout bar covers nothing.
fn is_covered(glyph: &Glyph, occluder: &Occluder) -> bool {
    occluder.bounds.contains(glyph.center) && {
        let direction = get_direction(glyph.angle);
        let along = direction * f64::from(glyph.width) * 0.4;
        let across = direction.turn_90() * f64::from(glyph.size) * 0.33;
        [along + across, along - across, across - along, -along - across]
            .map(|offset| glyph.center + offset)
            .into_iter()
            .all(|corner| occluder.bounds.contains(corner) && occluder.polygon.contains(corner))
    }
}
