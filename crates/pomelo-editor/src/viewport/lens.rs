//! Between the scene and the screen.

use egui::{Pos2, Rect, vec2};
use glam::Vec3;
use pomelo_field::{Ray, View};
use pomelo_nodes::Aabb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub view: View,
    pub screen: Rect,
}

impl Lens {
    /// An orthographic eye stands back until it is clear of `model`, so that zooming in cuts nothing off.
    pub fn new(view: View, screen: Rect, model: Aabb) -> Self {
        let mut view = view.in_picture(screen.aspect_ratio());
        let clear = view.target.distance(model.center()) + model.size().length();
        let factor = clear / view.eye.distance(view.target);
        if view.orthographic && factor > 1.0 {
            view.fov = 2.0 * (view.half_height() / factor).atan().to_degrees();
            view.eye = view.target.lerp(view.eye, factor);
        }
        Self { view, screen }
    }

    pub fn forward(&self) -> Vec3 {
        self.view.axes().z_axis
    }

    /// The direction in which a point is seen.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        if self.view.orthographic { self.forward() } else { (point - self.view.eye).normalize_or(self.forward()) }
    }

    /// The axis that it looks straight along, if any.
    pub fn axis(&self) -> Option<usize> {
        (0..3).find(|&axis| self.view.orthographic && self.forward()[axis].abs() > 0.999_999)
    }

    /// How far in front of the nearest that is drawn a point is.
    fn clearance(&self, point: Vec3) -> f32 {
        (point - self.view.eye).dot(self.forward()) - self.view.eye.distance(self.view.target) / 100.0
    }

    /// The length in the scene of one point of the screen, at a place.
    pub fn pitch(&self, place: Vec3) -> f32 {
        let depth = (if self.view.orthographic { self.view.target } else { place } - self.view.eye).dot(self.forward());
        2.0 * depth * self.view.half_height() / self.screen.height()
    }

    /// A round distance between a section's contours.
    pub fn contour_spacing(&self) -> f32 {
        round_step(5.0 * self.pitch(self.view.target)) as f32
    }

    /// Where a point would be, whether or not it is in front of the eye.
    pub fn place(&self, point: Vec3) -> Pos2 {
        let seen = self.view.axes().transpose() * (point - self.view.eye);
        self.screen.center() + vec2(seen.x, -seen.y) / self.pitch(point)
    }

    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        (self.clearance(point) > 0.0).then(|| self.place(point)).filter(|place| place.is_finite())
    }

    pub fn line(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let [a, b] = ends.map(|end| self.clearance(end));
        let cut = self.place(ends[0].lerp(ends[1], a / (a - b)));
        (a.max(b) > 0.0).then(|| ends.map(|end| self.point(end).unwrap_or(cut)))
    }

    /// The part of the screen that a box covers. It is everything unless all of the box is in front of the eye.
    pub fn cover(&self, bounds: Aabb) -> Rect {
        let corner = |index: u8| Vec3::select([1, 2, 4].map(|bit| index & bit != 0).into(), bounds.high, bounds.low);
        let corners: Option<Vec<_>> = (0..8).map(|index| self.point(corner(index))).collect();
        corners.map_or(Rect::EVERYTHING, |corners| Rect::from_points(&corners))
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        let offset = at - self.screen.center();
        self.view.ray(glam::vec2(offset.x, offset.y), self.screen.height())
    }
}

/// The nearest multiple of a step, as short in print as the step is.
pub fn rounded(value: f32, step: f64) -> f32 {
    ((f64::from(value) / step).round() * step) as f32 + 0.0
}

/// The greatest power of ten that is no more than `length`.
pub fn decade(length: f32) -> f64 {
    10f64.powf(f64::from(length).max(1e-30).log10().floor())
}

/// The least of 1, 5, 10, 50 and their like that is no less than `length`.
pub fn round_step(length: f32) -> f64 {
    let steps = [1.0, 5.0, 10.0].map(|factor| factor * decade(length));
    steps.into_iter().find(|step| *step >= f64::from(length)).unwrap_or(steps[2])
}
