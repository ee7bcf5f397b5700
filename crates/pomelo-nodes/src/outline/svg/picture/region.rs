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

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low.cmplt(high).all() && (high - low).is_finite()).then_some(Self { low, high })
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

/// Filled by the even-odd rule.
pub struct Region {
    pub sides: Vec<[DVec2; 2]>,
    pub bounds: Bounds,
    /// For each of some level strips of equal height, the sides that reach into it.
    strips: Vec<Vec<u32>>,
}

impl Region {
    pub fn new(contours: &[Contour]) -> Self {
        let [low, high] = around(contours).unwrap_or_default();
        let sides: Vec<_> = sides(contours).collect();
        let strips = vec![Vec::new(); (sides.len() / 8).clamp(1, 64)];
        let mut region = Self { sides, bounds: Bounds { low, high }, strips };
        for (index, [a, b]) in region.sides.iter().enumerate() {
            for strip in region.strip(a.y.min(b.y))..=region.strip(a.y.max(b.y)) {
                region.strips[strip].push(index as u32);
            }
        }
        region
    }

    fn strip(&self, y: f64) -> usize {
        let part = (y - self.bounds.low.y) / (self.bounds.high.y - self.bounds.low.y);
        ((part * self.strips.len() as f64) as usize).min(self.strips.len() - 1)
    }

    /// Each x at which the edge crosses a level line.
    pub fn crossings(&self, y: f64, work: &Work) -> impl Iterator<Item = f64> {
        let strip = &self.strips[self.strip(y)];
        work.add(strip.len());
        let sides = strip.iter().map(|&index| self.sides[index as usize]);
        sides
            .filter(move |[a, b]| (a.y <= y) != (b.y <= y))
            .map(move |[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, point: DVec2, work: &Work) -> bool {
        (point.cmpge(self.bounds.low) & point.cmplt(self.bounds.high)).all()
            && self.crossings(point.y, work).filter(|&x| x > point.x).count() % 2 == 1
    }
}
