//! Something on the screen that can be dragged: how it looks, and where it takes the pointer to be in the scene.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::{Affine3A, Vec3};

use crate::viewport::Lens;

/// How near the pointer has to come, in points.
const REACH: f32 = 8.0;
const SHADE: Color32 = Color32::from_black_alpha(110);

#[derive(Clone)]
pub enum Mark {
    /// From its tail to its tip.
    Arrow([Pos2; 2]),
    /// A square at the end of a thin line.
    Knob([Pos2; 2]),
    /// With its radius.
    Dot(Pos2, f32),
    Tile([Pos2; 4]),
    Arc(Vec<Pos2>),
}

fn to_line(point: Pos2, ends: &[Pos2]) -> f32 {
    let along = ends[1] - ends[0];
    point.distance(ends[0] + along * ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0))
}

impl Mark {
    /// A place to take hold of it.
    pub fn grip(&self) -> Pos2 {
        match self {
            Self::Arrow([_, end]) | Self::Knob([_, end]) | Self::Dot(end, _) => *end,
            Self::Tile(corners) => corners[0].lerp(corners[2], 0.5),
            Self::Arc(points) => points[points.len() / 3],
        }
    }

    /// How far the pointer is from it, if it is near enough. Small marks count as nearer, so that lines do not hide them.
    pub fn distance(&self, pointer: Pos2) -> Option<f32> {
        let distance = match self {
            Self::Knob(_) | Self::Dot(..) | Self::Tile(_) => self.grip().distance(pointer) - 3.0,
            Self::Arrow(ends) => to_line(pointer, ends),
            Self::Arc(points) => points.windows(2).map(|ends| to_line(pointer, ends)).fold(f32::INFINITY, f32::min),
        };
        (distance < REACH).then_some(distance)
    }

    pub fn paint(&self, painter: &Painter, color: Color32, is_lit: bool) {
        let (color, extra) = if is_lit { (color.lerp_to_gamma(Color32::WHITE, 0.45), 1.0) } else { (color, 0.0) };
        let line = |points: Vec<Pos2>| {
            painter.line(points.clone(), (3.5 + extra, SHADE));
            painter.line(points, (2.0 + extra, color));
        };
        match *self {
            Self::Arrow([tail, tip]) => {
                let along = (tip - tail).normalized();
                let (base, across) = (tip - along * 7.0, along.rot90() * (5.0 + extra));
                line(vec![tail, base]);
                painter.add(Shape::convex_polygon(
                    vec![tip + along * 7.0, base - across, base + across],
                    color,
                    (0.7, SHADE),
                ));
            }
            Self::Knob([from, at]) => {
                painter.line_segment([from, at], (1.0, color.gamma_multiply(0.6)));
                let square = Rect::from_center_size(at, Vec2::splat(9.0 + 2.0 * extra));
                painter.rect(square, 2.0, color, (1.0, SHADE), egui::StrokeKind::Outside);
            }
            Self::Dot(at, radius) => _ = painter.circle(at, radius + extra, color, (1.0, SHADE)),
            Self::Tile(corners) => {
                painter.add(Shape::convex_polygon(
                    corners.into(),
                    color.gamma_multiply(0.55 + 0.3 * extra),
                    Stroke::NONE,
                ));
            }
            Self::Arc(ref points) => line(points.clone()),
        }
    }

    pub fn guide(painter: &Painter, line: [Pos2; 2]) {
        painter.line_segment(line, (1.0, Color32::GOLD.gamma_multiply(0.6)));
    }

    pub fn circle(middle: Pos2, radius: f32) -> Self {
        let point = |step: u8| middle + radius * Vec2::angled(f32::from(step) * std::f32::consts::TAU / 64.0);
        Self::Arc((0..=64).map(point).collect())
    }
}

/// What a drag is held to. Each has a point, then a direction or a normal.
#[derive(Clone, Copy)]
pub enum Track {
    Line(Vec3, Vec3),
    Plane(Vec3, Vec3),
    /// The distance from a point of the screen.
    Radial(Pos2),
}

impl Track {
    /// The plane through a point that faces the eye.
    pub fn facing(lens: &Lens, world_from_space: Affine3A, point: Vec3) -> Self {
        Self::Plane(point, world_from_space.matrix3.transpose() * lens.forward())
    }

    /// Where on it the pointer is, in the space that it is given in.
    pub fn read(self, lens: &Lens, world_from_space: Affine3A, pointer: Pos2) -> Option<Vec3> {
        let ray = lens.ray(pointer);
        let (point, t) = match self {
            Self::Radial(middle) => (Vec3::X * middle.distance(pointer), 1.0),
            Self::Line(through, direction) => {
                let (start, along) =
                    (world_from_space.transform_point3(through), world_from_space.transform_vector3(direction));
                // The plane that holds the line and faces the eye best.
                let normal = lens.toward(start).reject_from(along);
                let t = (start - ray.origin).dot(normal) / ray.direction.dot(normal);
                (through + direction * (ray.at(t) - start).dot(along) / along.length_squared(), t)
            }
            Self::Plane(through, normal) => {
                let inverse = world_from_space.inverse();
                let (origin, direction) =
                    (inverse.transform_point3(ray.origin), inverse.transform_vector3(ray.direction));
                let t = (through - origin).dot(normal) / direction.dot(normal);
                (origin + t * direction, t)
            }
        };
        (t > 0.0 && point.is_finite()).then_some(point)
    }
}

/// What a drag does.
#[derive(Clone)]
pub enum Effect {
    /// Along the axes that are 1 in it.
    Move(Vec3),
    /// About an axis. A ring that is seen edge on is pulled along, by this much for each radian.
    Turn(usize, Option<Vec3>),
    /// Along one of the shape's own axes, or else evenly.
    Scale(Option<usize>),
    Resize(super::sizes::Size),
    /// An input that is a point, or one row of a list of them, which `is_new` between two others.
    Point {
        input: String,
        row: Option<usize>,
        is_new: bool,
        at: Vec3,
    },
    /// Moves the section from where it is.
    Slide(crate::viewport::Section),
}

#[derive(Clone)]
pub struct Handle {
    pub label: String,
    pub mark: Mark,
    pub color: Color32,
    pub world_from_space: Affine3A,
    pub track: Track,
    pub effect: Effect,
}
