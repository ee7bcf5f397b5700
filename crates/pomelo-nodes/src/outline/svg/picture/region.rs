//! Boxes, and filled polygons that tell quickly whether they hold a point.

use glam::{DAffine2, DVec2, dvec2};

use crate::outline::svg::cost::Work;
use crate::outline::{Contour, around, sides};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: DVec2,
    pub high: DVec2,
}

impl Bounds {
    pub const EVERYWHERE: Self = Self { low: DVec2::NEG_INFINITY, high: DVec2::INFINITY };
    pub const NOWHERE: Self = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };

    pub fn at(x: f32, y: f32, width: f32, height: f32) -> Self {
        let low = dvec2(x.into(), y.into());
        Self { low, high: low + dvec2(width.into(), height.into()) }
    }

    /// The longer side.
    pub fn size(self) -> f64 {
        (self.high - self.low).max_element()
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn cut(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// None unless it has an area, and a finite one.
    pub fn intersection(self, other: Self) -> Option<Self> {
        Some(self.cut(other)).filter(|both| both.low.cmplt(both.high).all() && (both.high - both.low).is_finite())
    }

    pub fn contains(self, point: DVec2) -> bool {
        (point.cmpge(self.low) & point.cmplt(self.high)).all()
    }

    pub fn corners(self) -> [DVec2; 4] {
        [self.low, dvec2(self.high.x, self.low.y), self.high, dvec2(self.low.x, self.high.y)]
    }

    pub fn transformed(self, transform: DAffine2) -> Self {
        let [a, b, c, d] = self.corners().map(|corner| transform.transform_point2(corner));
        Self { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
    }
}

impl From<usvg::Rect> for Bounds {
    fn from(rect: usvg::Rect) -> Self {
        Self {
            low: dvec2(rect.left().into(), rect.top().into()),
            high: dvec2(rect.right().into(), rect.bottom().into()),
        }
    }
}

impl From<usvg::NonZeroRect> for Bounds {
    fn from(rect: usvg::NonZeroRect) -> Self {
        rect.to_rect().into()
    }
}

/// Level strips of equal height, each with the numbers of the things that reach into it.
#[derive(Clone)]
pub struct Strips {
    start: f64,
    per_unit: f64,
    lists: Vec<Vec<u32>>,
}

impl Strips {
    /// From each thing's least and greatest y.
    pub fn new(spans: &[[f64; 2]]) -> Self {
        let ends = spans.as_flattened().iter().filter(|y| y.is_finite());
        let (start, end) = ends.fold((f64::MAX, f64::MIN), |(start, end), &y| (start.min(y), end.max(y)));
        let count = (spans.len() / 8).clamp(1, 128);
        let mut strips = Self { start, per_unit: count as f64 / (end - start), lists: vec![Vec::new(); count] };
        for (number, &[low, high]) in spans.iter().enumerate() {
            (strips.index(low)..=strips.index(high)).for_each(|index| strips.lists[index].push(number as u32));
        }
        strips
    }

    fn index(&self, y: f64) -> usize {
        if y == f64::INFINITY { usize::MAX } else { ((y - self.start) * self.per_unit) as usize }
            .min(self.lists.len() - 1)
    }

    /// In order, those that may reach a level.
    pub fn at(&self, y: f64, work: &Work) -> impl DoubleEndedIterator<Item = usize> {
        let list = &self.lists[self.index(y)];
        work.add(list.len());
        list.iter().map(|&number| number as usize)
    }
}

/// Filled by the even-odd rule.
pub struct Region {
    pub sides: Vec<[DVec2; 2]>,
    pub bounds: Bounds,
    strips: Strips,
}

impl Region {
    pub fn new(contours: &[Contour]) -> Self {
        let sides: Vec<_> = sides(contours).collect();
        let spans: Vec<_> = sides.iter().map(|[a, b]| [a.y.min(b.y), a.y.max(b.y)]).collect();
        let bounds = around(contours).map_or(Bounds::NOWHERE, |[low, high]| Bounds { low, high });
        Self { sides, bounds, strips: Strips::new(&spans) }
    }

    /// Each x at which the edge crosses a level line.
    pub fn crossings(&self, y: f64, work: &Work) -> impl Iterator<Item = f64> {
        let sides = self.strips.at(y, work).map(|index| self.sides[index]);
        sides
            .filter(move |[a, b]| (a.y <= y) != (b.y <= y))
            .map(move |[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, point: DVec2, work: &Work) -> bool {
        self.bounds.contains(point) && self.crossings(point.y, work).filter(|&x| x > point.x).count() % 2 == 1
    }
}
