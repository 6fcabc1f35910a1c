//! The displayed size of a picture or shape.

use crate::extract::writer::builder::TWIPS_PER_INCH;

/// The control words of one picture or shape. Each array has a horizontal and a vertical value.
#[derive(Default)]
pub struct Extent {
    /// In twips.
    start: [f32; 2],
    end: [Option<f32>; 2],
    pixel_count: [f32; 2],
    scale_percent: [Option<f32>; 2],
}

impl Extent {
    pub fn read_word(&mut self, word: &[u8], number: Option<i32>) {
        let Some(value) = number.map(|number| number as f32) else { return };
        match word {
            b"shpleft" => self.start[0] = value,
            b"shptop" => self.start[1] = value,
            b"shpright" | b"picwgoal" => self.end[0] = Some(value),
            b"shpbottom" | b"pichgoal" => self.end[1] = Some(value),
            b"picw" => self.pixel_count[0] = value,
            b"pich" => self.pixel_count[1] = value,
            b"picscalex" => self.scale_percent[0] = Some(value),
            b"picscaley" => self.scale_percent[1] = Some(value),
            _ => {}
        }
    }

    pub fn to_inches(&self) -> [f32; 2] {
        const PIXELS_PER_INCH: f32 = 96.0;
        [0, 1].map(|axis| {
            let inches = match self.end[axis] {
                Some(end) => (end - self.start[axis]) / TWIPS_PER_INCH,
                None => self.pixel_count[axis] / PIXELS_PER_INCH,
            };
            inches * self.scale_percent[axis].unwrap_or(100.0) / 100.0
        })
    }
}
