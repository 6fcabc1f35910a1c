//! The current path of a content stream, reduced to its bounding box and, if simple, a polygon.

use hayro_font::kurbo::{CubicBez, ParamCurve, Point, Rect};

/// Enough for an ellipse or a rounded rectangle. A longer path keeps only its bounding box.
const MAX_VERTEX_COUNT: usize = 48;

/// All coordinates are in page space.
#[derive(Default)]
pub struct Path {
    /// Includes control points, so it contains the path.
    pub bounds: Option<Rect>,
    vertices: Vec<Point>,
    /// Whether it has several subpaths or more than `MAX_VERTEX_COUNT` vertices.
    is_complex: bool,
}

impl Path {
    pub fn clear(&mut self) {
        self.vertices.clear();
        (self.bounds, self.is_complex) = (None, false);
    }

    pub fn move_to(&mut self, point: Point) {
        self.is_complex |= self.bounds.is_some();
        self.line_to(point);
    }

    pub fn line_to(&mut self, point: Point) {
        self.extend_bounds(point);
        self.is_complex |= self.vertices.len() >= MAX_VERTEX_COUNT;
        if !self.is_complex && self.vertices.last() != Some(&point) {
            self.vertices.push(point);
        }
    }

    /// `first_control` defaults to the current point.
    pub fn curve_to(&mut self, first_control: Option<Point>, second_control: Point, end: Point) {
        first_control.into_iter().chain([second_control]).for_each(|it| self.extend_bounds(it));
        if let (false, Some(&start)) = (self.is_complex, self.vertices.last()) {
            let curve = CubicBez::new(start, first_control.unwrap_or(start), second_control, end);
            self.vertices.extend([0.25, 0.5, 0.75].map(|parameter| curve.eval(parameter)));
        }
        self.line_to(end);
    }

    fn extend_bounds(&mut self, point: Point) {
        self.bounds = Some(self.bounds.unwrap_or(Rect::from_points(point, point)).union_pt(point));
    }

    /// The vertices of a simple path, without a closing copy of the first.
    fn get_polygon(&self) -> Option<&[Point]> {
        match &self.vertices[..] {
            _ if self.is_complex => None,
            [first, .., last] if first == last => Some(&self.vertices[..self.vertices.len() - 1]),
            vertices => Some(vertices),
        }
    }

    /// Whether the path equals its bounding box.
    pub fn is_rectangle(&self) -> bool {
        let Some(&[a, b, c, d]) = self.get_polygon() else { return false };
        let is_near = |left: f64, right: f64| (left - right).abs() < 0.01;
        let is_aligned = |[a, b, c, d]: [Point; 4]| {
            is_near(a.y, b.y) && is_near(b.x, c.x) && is_near(c.y, d.y) && is_near(d.x, a.x)
        };
        is_aligned([a, b, c, d]) || is_aligned([b, c, d, a])
    }

    /// A polygon inscribed in the path, if the path is convex.
    pub fn to_convex_polygon(&self) -> Option<ConvexPolygon> {
        let vertices = self.get_polygon().filter(|vertices| vertices.len() >= 3)?;
        let get_edge = |index: usize| {
            vertices[(index + 1) % vertices.len()] - vertices[index % vertices.len()]
        };
        let (mut turns_left, mut turns_right, mut reversal_count) = (false, false, 0);
        for index in 0..vertices.len() {
            let (edge, next_edge) = (get_edge(index), get_edge(index + 1));
            turns_left |= edge.cross(next_edge) > 1e-3;
            turns_right |= edge.cross(next_edge) < -1e-3;
            reversal_count += usize::from((edge.x > 0.0) != (next_edge.x > 0.0));
        }
        // A star polygon also turns one way only, but reverses its direction more than twice.
        (turns_left != turns_right && reversal_count <= 2).then(|| {
            let mut vertices = vertices.to_vec();
            if turns_right {
                vertices.reverse();
            }
            vertices.push(vertices[0]);
            ConvexPolygon(vertices)
        })
    }
}

/// Counterclockwise vertices; the last equals the first.
pub struct ConvexPolygon(Vec<Point>);

impl ConvexPolygon {
    pub fn contains(&self, point: Point) -> bool {
        self.0.array_windows().all(|&[start, end]| (end - start).cross(point - start) >= 0.0)
    }
}
