//! Axis-aligned boxes, which may be empty or endless.

use glam::{Mat3, Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub low: Vec3,
    pub high: Vec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };
    pub const ENDLESS: Self = Self { low: Vec3::NEG_INFINITY, high: Vec3::INFINITY };

    pub fn new(low: Vec3, high: Vec3) -> Self {
        Self { low, high }
    }

    /// The box around the origin with these half extents.
    pub fn centred(half: Vec3) -> Self {
        Self::new(-half, half)
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(|point| Self::new(point, point)).fold(Self::EMPTY, Self::union)
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpgt(self.high).any()
    }

    pub fn is_endless(self) -> bool {
        !(self.is_empty() || self.low.is_finite() && self.high.is_finite())
    }

    pub fn center(self) -> Vec3 {
        (self.low + self.high) / 2.0
    }

    pub fn size(self) -> Vec3 {
        (self.high - self.low).max(Vec3::ZERO)
    }

    /// The greatest distance from the origin along each axis.
    pub fn extent(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.low.abs().max(self.high.abs()) }
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.low.cmple(point).all() && point.cmple(self.high).all()
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn grown(self, margin: f32) -> Self {
        self.moved(Self::centred(Vec3::splat(margin)))
    }

    /// Every place the box can be after a move by any offset in `offsets`.
    pub fn moved(self, offsets: Self) -> Self {
        if self.is_empty() { self } else { Self::new(self.low + offsets.low, self.high + offsets.high) }
    }

    /// Every product of a point of this box and one of `factors`, per axis. Zero times endless is zero.
    pub fn scaled(self, factors: Self) -> Self {
        if self.is_empty() {
            return self;
        }
        let product = |a: Vec3, b: Vec3| Vec3::select((a * b).is_nan_mask(), Vec3::ZERO, a * b);
        let [first, rest @ ..] = [
            product(self.low, factors.low),
            product(self.low, factors.high),
            product(self.high, factors.low),
            product(self.high, factors.high),
        ];
        rest.into_iter()
            .fold(Self::new(first, first), |all, corner| Self::new(all.low.min(corner), all.high.max(corner)))
    }

    pub fn rotated(self, rotation: Quat) -> Self {
        if self.is_empty() || rotation == Quat::IDENTITY {
            return self;
        }
        let matrix = Mat3::from_quat(rotation);
        (0..3).fold(Self::centred(Vec3::ZERO), |sum, axis| {
            // Rounding in a quarter turn must not make an endless axis leak into the other two.
            let column = matrix.col(axis).map(|entry| if entry.abs() < 1e-6 { 0.0 } else { entry });
            let along = Self::new(Vec3::splat(self.low[axis]), Vec3::splat(self.high[axis]));
            sum.moved(along.scaled(Self::new(column, column)))
        })
    }
}
