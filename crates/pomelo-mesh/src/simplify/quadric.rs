//! The sum of the squared distances from a point to the planes of some triangles, weighted by their areas.

use std::ops::AddAssign;

use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::mesh::precise_normal;

/// The coefficients of a quadratic in x, y and z.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    squares: DVec3,
    /// Of xy, yz and zx.
    products: DVec3,
    linear: DVec3,
    constant: f64,
    pub area: f64,
}

impl Quadric {
    pub fn of(corners: [Vec3; 3]) -> Self {
        let (normal, twice_area) = precise_normal(corners).normalize_and_length();
        let (area, offset) = (twice_area / 2.0, -normal.dot(corners[0].as_dvec3()));
        Self {
            squares: area * normal * normal,
            products: 2.0 * area * normal * normal.yzx(),
            linear: 2.0 * area * offset * normal,
            constant: area * offset * offset,
            area,
        }
    }

    pub fn error(&self, point: Vec3) -> f64 {
        let point = point.as_dvec3();
        (point.dot(self.squares * point + self.products * point.yzx() + self.linear) + self.constant).max(0.0)
    }
}

impl AddAssign<&Self> for Quadric {
    fn add_assign(&mut self, other: &Self) {
        self.squares += other.squares;
        self.products += other.products;
        self.linear += other.linear;
        self.constant += other.constant;
        self.area += other.area;
    }
}
