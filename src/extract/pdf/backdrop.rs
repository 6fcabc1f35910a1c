//! Which parts of a page are covered, on a coarse grid, so that each question takes constant time.

use hayro_font::kurbo::{Point, Rect};

const CELLS: usize = u128::BITS as usize;

pub struct Backdrop {
    page: Rect,
    rows: [u128; CELLS],
}

impl Backdrop {
    pub fn new(page: Rect) -> Self {
        Self { page, rows: [0; CELLS] }
    }

    fn cell(&self, point: Point) -> (usize, usize) {
        let index = |share: f64| ((share * CELLS as f64) as usize).min(CELLS - 1);
        let offset = point - self.page.origin();
        (index(offset.x / self.page.width()), index(offset.y / self.page.height()))
    }

    pub fn cover(&mut self, area: Rect) {
        /// Rules and underlines are no background.
        const THINNEST_POINTS: f64 = 3.0;
        let area = area.intersect(self.page);
        if area.width() >= THINNEST_POINTS && area.height() >= THINNEST_POINTS {
            let (left, bottom) = self.cell(area.origin());
            let (right, top) = self.cell(Point::new(area.x1, area.y1));
            let columns = u128::MAX << left & u128::MAX >> (CELLS - 1 - right);
            self.rows.iter_mut().take(top + 1).skip(bottom).for_each(|row| *row |= columns);
        }
    }

    pub fn covers(&self, point: Point) -> bool {
        let (column, row) = self.cell(point);
        self.rows[row] >> column & 1 == 1
    }

    pub fn covered_share(&self) -> f64 {
        let covered: u32 = self.rows.iter().map(|row| row.count_ones()).sum();
        f64::from(covered) / (CELLS * CELLS) as f64
    }
}
