//! The box around a turned box is larger, and under nested transforms that compounds. A ball turns without growing.

use glam::Vec3;
use pomelo_nodes::Aabb;

#[derive(Clone, Copy)]
pub struct Ball {
    center: Vec3,
    /// Infinite around what is endless or empty.
    radius: f32,
    /// How many transforms it has come through.
    depth: u32,
}

impl Ball {
    /// Under fewer transforms than this, boxes alone stay tight enough.
    pub const DEEP: u32 = 3;

    pub fn around(bounds: Aabb) -> Self {
        match bounds.is_empty() || bounds.is_endless() {
            true => Self { center: Vec3::ZERO, radius: f32::INFINITY, depth: 0 },
            false => Self { center: bounds.center(), radius: bounds.size().length() / 2.0, depth: 0 },
        }
    }

    pub fn union(self, other: Self) -> Self {
        let (small, large) = if self.radius < other.radius { (self, other) } else { (other, self) };
        let (apart, depth) = (large.center.distance(small.center), self.depth.max(other.depth));
        if apart + small.radius <= large.radius {
            return Self { depth, ..large };
        }
        let radius = (apart + small.radius + large.radius) / 2.0;
        Self { center: large.center.lerp(small.center, (radius - large.radius) / apart), radius, depth }
    }

    /// After a scale, turn and move, which `carry` does to boxes.
    pub fn carried(self, carry: impl Fn(Aabb) -> Aabb) -> Self {
        let scale = Vec3::AXES.map(|axis| carry(Aabb::new(Vec3::ZERO, axis * self.radius)).size().length());
        let middle = Self::around(carry(Aabb::new(self.center, self.center)));
        let radius = middle.radius + Vec3::from(scale).max_element() * 1.0001;
        Self { radius: if self.radius.is_finite() { radius } else { self.radius }, depth: self.depth + 1, ..middle }
    }

    pub fn confine(self, bounds: Aabb) -> Aabb {
        match self.depth >= Self::DEEP && self.radius.is_finite() {
            true => bounds.intersection(Aabb::new(self.center, self.center).grown(self.radius)),
            false => bounds,
        }
    }
}
