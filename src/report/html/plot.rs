//! The coordinates of `plot.html`, the encoplot of a document and a source.

use crate::report::Source;

/// The side of the grid that dots are rounded to, which bounds their number.
pub(super) const GRID_SIZE: u32 = 200;

pub(super) struct SourcePlot {
    /// The left, bottom, right and top edge of each passage.
    pub boxes: Vec<(u32, u32, u32, u32)>,
    pub dots: Vec<(u32, u32)>,
}

impl SourcePlot {
    pub fn new(source: &Source, document_length: u32) -> Self {
        let scale_share =
            |share: f64| (share.clamp(0.0, 1.0) * f64::from(GRID_SIZE)).round() as u32;
        let scale_span = |offset: u32, length: u32, text_length: u32| {
            [offset, offset.saturating_add(length)]
                .map(|offset| scale_share(f64::from(offset) / f64::from(text_length.max(1))))
        };
        let boxes = source.passages.iter().map(|passage| {
            let [left, right] = scale_span(passage.offset, passage.length, document_length);
            let [start, end] =
                scale_span(passage.source_offset, passage.source_length, source.length);
            (left, GRID_SIZE - start, right, GRID_SIZE - end)
        });
        let scale_point =
            |&(x, y): &(f32, f32)| (scale_share(x.into()), GRID_SIZE - scale_share(y.into()));
        let mut dots = Vec::from_iter(source.encoplot.iter().map(scale_point));
        dots.sort_unstable();
        dots.dedup();
        Self { boxes: boxes.collect(), dots }
    }
}
