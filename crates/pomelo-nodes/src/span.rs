//! Arithmetic on what is known of a value: its range, and how fast it can change from place to place.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{Add, Mul, Neg, Sub};

use glam::Vec3;

use crate::Aabb;

/// A number (the same in all three components) or a vector, known only within limits.
///
/// Between two points a distance `r` apart, the value differs by at most `slope * r + jump`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: Vec3,
    pub high: Vec3,
    pub slope: f32,
    pub jump: f32,
}

/// A product in which zero beats infinity.
fn times(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

impl Span {
    pub fn exactly(value: Vec3) -> Self {
        Self::within(Aabb::new(value, value))
    }

    /// Anywhere in `range`, but the same at every point.
    pub fn within(range: Aabb) -> Self {
        Self { low: range.low, high: range.high, slope: 0.0, jump: 0.0 }
    }

    pub fn between(low: f32, high: f32) -> Self {
        Self::within(Aabb::new(Vec3::splat(low), Vec3::splat(high)))
    }

    pub fn number(value: f32) -> Self {
        Self::between(value, value)
    }

    pub fn range(self) -> Aabb {
        Aabb::new(self.low, self.high)
    }

    /// The largest absolute value of any component.
    pub fn largest(self) -> f32 {
        self.range().extent().max_element()
    }

    /// The smallest absolute value of any component.
    pub fn smallest(self) -> f32 {
        self.abs().low.min_element()
    }

    pub fn varies(self) -> bool {
        self.slope > 0.0 || self.jump > 0.0
    }

    /// The result of a function of this value that stays in `range` and is never steeper than `steepest`.
    pub fn through(self, range: Aabb, steepest: f32) -> Self {
        Self::within(range).moved_by(self, steepest)
    }

    /// Adds the change that comes from an argument on which the value depends no more steeply than `steepest`.
    pub fn moved_by(self, argument: Self, steepest: f32) -> Self {
        Self {
            slope: self.slope + times(argument.slope, steepest),
            jump: self.jump + times(argument.jump, steepest),
            ..self
        }
    }

    /// The result of a function of this value that stays in `range` but may leap anywhere within it.
    pub fn leaping(self, range: Aabb) -> Self {
        Self { jump: if self.varies() { range.size().length() } else { 0.0 }, ..Self::within(range) }
    }

    pub fn component(self, axis: usize) -> Self {
        Self { low: Vec3::splat(self.low[axis]), high: Vec3::splat(self.high[axis]), ..self }
    }

    /// Three numbers as one vector.
    pub fn vector(parts: [Self; 3]) -> Self {
        let each = |pick: fn(Self) -> f32| Vec3::from(parts.map(pick));
        Self {
            low: each(|part| part.low.x),
            high: each(|part| part.high.x),
            slope: each(|part| part.slope).length(),
            jump: each(|part| part.jump).length(),
        }
    }

    pub fn abs(self) -> Self {
        let nearest = self.low.max(-self.high).max(Vec3::ZERO);
        self.through(Aabb::new(nearest, self.range().extent()), 1.0)
    }

    /// Through a function that never falls, and is never steeper than `steepest`.
    pub fn rising(self, function: fn(f32) -> f32, steepest: f32) -> Self {
        self.through(Aabb::new(self.low.map(function), self.high.map(function)), steepest)
    }

    pub fn min(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.min(other.high));
        Self { low, high, slope: self.slope.hypot(other.slope), jump: self.jump.hypot(other.jump) }
    }

    pub fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }

    pub fn saturate(self) -> Self {
        self.rising(|x| x.clamp(0.0, 1.0), 1.0)
    }

    /// One over it, where one over zero is zero.
    pub fn inverse(self) -> Self {
        match self.smallest() {
            0.0 if self.largest() == 0.0 => self,
            0.0 => self.through(Aabb::ENDLESS, f32::INFINITY),
            least => self.through(Aabb::new(self.high.recip(), self.low.recip()), least.powi(-2)),
        }
    }

    pub fn length(self) -> Self {
        let Self { low, high, .. } = self.abs();
        Self::between(low.length(), high.length()).moved_by(self, 1.0)
    }

    /// From this at a `t` of 0 to `other` at 1, and on beyond both.
    pub fn mix(self, other: Self, t: Self) -> Self {
        let general = self + (other - self) * t;
        if t.low.min_element() < 0.0 || t.high.max_element() > 1.0 {
            return general;
        }
        let ends = self.range().union(other.range());
        let [low, high] = [general.low, general.high].map(|end| end.max(ends.low).min(ends.high));
        let range = Aabb::new(low, high);
        let between = Self::within(range).moved_by(self, 1.0 - t.low.min_element()).moved_by(other, t.largest());
        between.moved_by(t, (other - self).largest())
    }

    pub fn sin(self) -> Self {
        let mut range = Aabb::centred(Vec3::ONE);
        for axis in 0..3 {
            let (low, high) = (self.low[axis], self.high[axis]);
            let passes = |angle: f32| high - low >= TAU || ((low - angle) / TAU).ceil() <= (high - angle) / TAU;
            if !passes(-FRAC_PI_2) {
                range.low[axis] = low.sin().min(high.sin());
            }
            if !passes(FRAC_PI_2) {
                range.high[axis] = low.sin().max(high.sin());
            }
        }
        self.through(range, 1.0)
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.through(self.range().moved(other.range()), 1.0).moved_by(other, 1.0)
    }
}

impl Neg for Span {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Span {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.through(self.range().scaled(other.range()), other.largest()).moved_by(other, self.largest())
    }
}
