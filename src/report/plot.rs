//! An encoplot as an SVG picture, whose size does not grow with the documents.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::escape::name;
use super::file::OutputFile;
use super::{Contiguity, EncoplotOptions, Point};
use crate::error::{Error, Result};

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- plagindex encoplot -->\n";

/// The pixels along each side of the plotting area, and around it.
const SIDE: usize = 720;
const MARGIN: usize = 100;

/// The height of a contiguity score of 1.
const SCORE_HEIGHT: usize = SIDE / 5;

/// A longer name keeps its end.
const LONGEST_NAME: usize = 70;

/// A scatter plot of [`encoplot`](crate::encoplot)'s points, with the contiguity score in red.
/// It displays as SVG.
#[derive(Clone, Copy, Debug)]
pub struct Plot<'a> {
    /// The name and the length in bytes of the first file, which runs from left to right.
    pub a: (&'a str, usize),
    /// Those of the second, which runs upwards.
    pub b: (&'a str, usize),
    /// The offsets in both.
    pub points: &'a [(u32, u32)],
}

impl Plot<'_> {
    /// Writes it to a file, which replaces only an earlier plot that is not among `inputs`, and
    /// is no more readable than they are.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        let mut file = OutputFile::create(path, inputs, |head| head.starts_with(START))?;
        write!(file, "{self}").map_err(Error::io(path))?;
        file.commit()
    }

    /// A pixel's shade tells a diagonal, which fills it, from a few chance points.
    fn write_dots(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut counts = vec![[0u32; SIDE]; SIDE];
        for &(a, b) in self.points {
            counts[SIDE - 1 - pixel(b as usize, self.b.1)][pixel(a as usize, self.a.1)] += 1;
        }
        let dense = (self.a.1.min(self.b.1) / SIDE / 16).max(1) as u32;
        for (shade, colour, width) in [(1..dense, "#9db4d0", 1), (dense..u32::MAX, "#0b2a55", 2)] {
            write!(f, r#"<path class="dots" stroke="{colour}" stroke-width="{width}" d=""#)?;
            for (y, row) in counts.iter().enumerate() {
                let mut x = 0;
                for run in row.chunk_by(|a, b| shade.contains(a) == shade.contains(b)) {
                    if shade.contains(&run[0]) {
                        write!(f, "M{x} {y}.5h{}", run.len())?;
                    }
                    x += run.len();
                }
            }
            writeln!(f, r#""/>"#)?;
        }
        Ok(())
    }

    /// Each column of pixels shows the mean score of its points.
    fn write_score(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let points = Point::sorted(self.points.iter().copied());
        let contiguity = Contiguity::new(&points, &EncoplotOptions::default());
        let before = |byte: usize| points.partition_point(|point| (point.source as usize) < byte);
        f.write_str(r#"<polyline class="score" fill="none" stroke="red" opacity="0.7" points=""#)?;
        for x in 0..SIDE {
            let [start, end] =
                [x, x + 1].map(|x| (x as u64 * self.a.1 as u64 / SIDE as u64) as usize);
            let column = before(start)..before(end.max(start + 1));
            let score = if column.is_empty() { 0.0 } else { contiguity.mean(column) };
            write!(f, "{x}.5,{:.1} ", SIDE as f64 - score * SCORE_HEIGHT as f64)?;
        }
        writeln!(f, r#""/>"#)?;
        for score in [0.0, 0.5, 1.0] {
            let y = SIDE as f64 - score * SCORE_HEIGHT as f64;
            writeln!(f, r#"<path stroke="red" d="M{SIDE} {y}h6"/>"#)?;
            writeln!(f, r#"<text fill="red" x="{}" y="{}">{score}</text>"#, SIDE + 10, y + 4.0)?;
        }
        let (x, y) = (SIDE + 52, SIDE - SCORE_HEIGHT / 2);
        writeln!(
            f,
            r#"<text fill="red" text-anchor="middle" transform="translate({x} {y}) rotate(-90)">contiguity score</text>"#
        )
    }

    fn write_axes(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, r#"<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="black"/>"#)?;
        for (offset, x) in ticks(self.a.1) {
            writeln!(f, r#"<path stroke="black" d="M{x} {SIDE}v6"/>"#)?;
            writeln!(f, r#"<text text-anchor="middle" x="{x}" y="{}">{offset}</text>"#, SIDE + 22)?;
        }
        for (offset, y) in ticks(self.b.1).map(|(offset, y)| (offset, SIDE - y)) {
            writeln!(f, r#"<path stroke="black" d="M0 {y}h-6"/>"#)?;
            writeln!(f, r#"<text text-anchor="end" x="-10" y="{}">{offset}</text>"#, y + 4)?;
        }
        let middle = SIDE / 2;
        let labels = [
            (format!("translate({middle} {})", SIDE + 50), self.a.0),
            (format!("translate(-82 {middle}) rotate(-90)"), self.b.0),
        ];
        for (place, file) in labels {
            let cut = file.char_indices().rev().nth(LONGEST_NAME).map_or(0, |(at, _)| at);
            let (dots, file) = (if cut > 0 { "…" } else { "" }, name(&file[cut..]));
            writeln!(
                f,
                r#"<text text-anchor="middle" transform="{place}">byte offset in {dots}{file}</text>"#
            )?;
        }
        Ok(())
    }
}

impl Display for Plot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (width, height, top) = (SIDE + 2 * MARGIN, SIDE + MARGIN + 20, MARGIN / 2);
        writeln!(
            f,
            r#"{START}<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="{width}" height="{height}" fill="white"/>
<g transform="translate({MARGIN} {top})">
<text text-anchor="middle" font-size="16" x="{}" y="-18">Encoplot: {} shared 16-byte n-grams</text>"#,
            SIDE / 2,
            self.points.len()
        )?;
        self.write_score(f)?;
        self.write_dots(f)?;
        self.write_axes(f)?;
        f.write_str("</g>\n</svg>\n")
    }
}

fn pixel(offset: usize, length: usize) -> usize {
    ((offset as u64 * SIDE as u64 / length.max(1) as u64) as usize).min(SIDE - 1)
}

/// At most nine round offsets, each with its pixel.
fn ticks(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    let step = steps.find(|&step| length / step <= 8).unwrap_or(1);
    (0..=length).step_by(step).map(move |offset| (offset, pixel(offset, length)))
}
