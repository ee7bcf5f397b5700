//! The basic 3D primitives.

use glam::{Vec3, vec3};

use crate::{Aabb, Input, Kind, Known};

pub fn kinds() -> Vec<Kind> {
    vec![sphere(), cuboid(), cylinder(), torus(), plane(), box_frame(), ellipsoid(), superellipsoid(), cut_sphere()]
}

/// The input `size` of a solid that fills a box.
pub(super) fn box_size(default: [f32; 3]) -> Input {
    Input::vector("size", default, "The full width, height and depth.").length().at_least(0.0).sensitivity(0.5)
}

pub(super) fn box_bounds(known: &Known) -> Aabb {
    known.around(known.span("size").range().extent() / 2.0)
}

pub(super) fn ball_bounds(known: &Known) -> Aabb {
    known.around(Vec3::splat(known.largest("radius")))
}

pub(super) fn height() -> Input {
    Input::size("height", 1.0, "From end to end.").sensitivity(0.5)
}

/// The bounds of a solid that stands `height` tall around its Y axis.
pub(super) fn upright_bounds(known: &Known, radius: f32) -> Aabb {
    known.around(vec3(radius, known.largest("height") / 2.0, radius))
}

fn sphere() -> Kind {
    Kind::solid("sphere", "A ball.")
        .also(&["ball", "orb"])
        .centred()
        .with(Input::size("radius", 0.5, "From the middle to the surface."))
        .bounds(ball_bounds)
        .formula(
            "
            fn sd_sphere(p: vec3f, radius: f32) -> f32 {
                return length(p) - radius;
            }",
        )
}

fn cuboid() -> Kind {
    Kind::solid("box", "A box, with edges that can be rounded.")
        .also(&["cube", "cuboid", "block"])
        .placed()
        .with(box_size([1.0; 3]))
        .with(Input::size("round", 0.0, "The radius of the edges, up to half the shortest. The box keeps its size."))
        .growth(|known| f32::from(known.span("round").low.x >= 0.0))
        .bounds(box_bounds)
        .formula(
            "
            fn sd_box(p: vec3f, size: vec3f, round: f32) -> f32 {
                let rounding = min(round, max(0.5 * min(size.x, min(size.y, size.z)), 0.0));
                let beyond = abs(p) - 0.5 * size + rounding;
                return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - rounding;
            }",
        )
}

fn cylinder() -> Kind {
    Kind::solid("cylinder", "A cylinder along its Y axis.")
        .also(&["rod", "disc", "hole"])
        .placed()
        .with(Input::size("radius", 0.5, "From the axis to the side."))
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_cylinder(p: vec3f, radius: f32, height: f32) -> f32 {
                return corner(vec2f(length(p.xz) - radius, abs(p.y) - 0.5 * height));
            }",
        )
}

fn torus() -> Kind {
    Kind::solid("torus", "A ring around its Y axis.")
        .also(&["ring", "donut", "doughnut"])
        .placed()
        .with(Input::size("major_radius", 0.5, "From the axis to the middle of the tube."))
        .with(Input::size("minor_radius", 0.2, "The radius of the tube."))
        .bounds(|known| {
            let (major, minor) = (known.largest("major_radius"), known.largest("minor_radius"));
            known.around(vec3(major + minor, minor, major + minor))
        })
        .formula(
            "
            fn sd_torus(p: vec3f, major_radius: f32, minor_radius: f32) -> f32 {
                return length(vec2f(length(p.xz) - major_radius, p.y)) - minor_radius;
            }",
        )
}

fn plane() -> Kind {
    Kind::solid("plane", "All of space on one side of a plane.")
        .also(&["floor", "ground", "wall", "half-space"])
        .with(Input::vector("normal", [0.0, 1.0, 0.0], "The direction that the surface faces. Zero means up."))
        .with(Input::number("offset", 0.0, "How far the surface lies behind the origin.").length())
        .planar()
        .bounds(|known| {
            let (normal, mut bounds) = (known.span("normal"), Aabb::ENDLESS);
            let top = known.level - known.span("offset").low.x;
            let facing = (normal.low == normal.high).then(|| normal.low.normalize_or(Vec3::Y));
            for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
                if facing == Some(direction) {
                    bounds.high[axis] = top;
                } else if facing == Some(-direction) {
                    bounds.low[axis] = -top;
                }
            }
            bounds
        })
        .formula(
            "
            fn sd_plane(p: vec3f, normal: vec3f, offset: f32) -> f32 {
                let facing = select(vec3f(0.0, 1.0, 0.0), normal, dot(normal, normal) > 1e-30);
                return dot(p, normalize(facing)) + offset;
            }",
        )
}

fn box_frame() -> Kind {
    Kind::solid("box_frame", "The twelve edges of a box, as square bars.")
        .also(&["cage", "wireframe"])
        .placed()
        .with(box_size([1.0; 3]))
        .with(Input::size("thickness", 0.1, "The width of each bar.").sensitivity(1.5))
        .bounds(box_bounds)
        .formula(
            "
            // The nearest bar runs along the axis on which p is deepest inside the box.
            fn sd_box_frame(p: vec3f, size: vec3f, thickness: f32) -> f32 {
                let beyond = abs(p) - 0.5 * size;
                let deepest = min(beyond.x, min(beyond.y, beyond.z));
                let others = vec2f(median(beyond), max(beyond.x, max(beyond.y, beyond.z)));
                return corner3(vec3f(deepest, max(others, -others - thickness)));
            }",
        )
}

fn ellipsoid() -> Kind {
    Kind::solid("ellipsoid", "A ball with its own length along each axis. Unlike a scaled sphere, it blends evenly.")
        .also(&["egg", "oval"])
        .placed()
        .with(box_size([1.2, 0.6, 0.8]))
        .bounds(box_bounds)
        .formula(
            "
            // The normal at the nearest point is p / (s + spare), for the s that puts that point on the surface.
            // Newton's method finds s, and the distance is then that to the tangent plane.
            fn sd_ellipsoid(p: vec3f, size: vec3f) -> f32 {
                let unit = max(0.5 * max(size.x, max(size.y, size.z)), 1e-9);
                let radii = max(0.5 * size / unit, vec3f(1e-4));
                let q = max(abs(p) / unit, vec3f(1e-6));
                let least = min(radii.x, min(radii.y, radii.z));
                let spare = (radii - least) * (radii + least);
                let starts = radii * q - spare;
                var s = max(starts.x, max(starts.y, starts.z));
                for (var i = 0; i < 6; i++) {
                    let shrink = 1.0 / (s + spare);
                    let on_ball = radii * q * shrink;
                    let squared = dot(on_ball, on_ball);
                    s += max(sqrt(squared) - 1.0, 0.0) * squared / dot(on_ball * on_ball, shrink);
                }
                let normal = normalize(q / (s + spare));
                return max(unit * (dot(normal, q) - length(normal * radii)), corner3(abs(p) - 0.5 * size));
            }",
        )
}

fn superellipsoid() -> Kind {
    let exponent = |name: &str, help: &str| Input::number(name, 4.0, help).between(1.0, 100.0);
    Kind::solid("superellipsoid", "Between a diamond, a ball and a box.")
        .also(&["squircle", "superquadric", "cushion", "pebble"])
        .placed()
        .with(box_size([1.0; 3]).unproven())
        .with(exponent("around", "The outline seen from above: 1 is a diamond, 2 is round, and more is squarer."))
        .with(exponent("upright", "The same for the outline seen from the side."))
        .bounds(box_bounds)
        .formula(
            "
            // The length of v, with another exponent than 2.
            fn superellipsoid_norm(v: vec2f, exponent: f32) -> f32 {
                let most = max(max(v.x, v.y), 1e-20);
                return most * pow(1.0 + pow(max(min(v.x, v.y) / most, 1e-12), exponent), 1.0 / exponent);
            }
            fn sd_superellipsoid(p: vec3f, size: vec3f, around: f32, upright: f32) -> f32 {
                let radii = max(0.5 * size, vec3f(1e-9));
                let exponents = clamp(vec2f(around, upright), vec2f(1.0), vec2f(100.0));
                let q = abs(p) / radii;
                let norm = superellipsoid_norm(vec2f(superellipsoid_norm(q.xz, exponents.x), q.y), exponents.y);
                let steepness = exp2(max(1.0 / exponents - 0.5, vec2f(0.0)));
                let least = min(min(radii.x, radii.z) / steepness.x, radii.y) / steepness.y;
                return max((norm - 1.0) * least, corner3(abs(p) - radii));
            }",
        )
}

fn cut_sphere() -> Kind {
    Kind::solid("cut_sphere", "The part of a ball above a level cut.")
        .also(&["dome", "hemisphere", "cap"])
        .placed()
        .with(Input::size("radius", 0.5, "From the middle of the whole ball to its surface.").unproven())
        .with(Input::number("cut", 0.0, "The height of the flat face above the middle.").length().unproven())
        .bounds(|known| {
            let mut bounds = ball_bounds(known);
            let lowest = known.span("cut").low.x.min(known.span("radius").low.x.max(0.0));
            bounds.low.y = bounds.low.y.max(lowest - known.level);
            bounds
        })
        .formula(
            "
            fn sd_cut_sphere(p: vec3f, radius: f32, cut: f32) -> f32 {
                let ball = max(radius, 0.0);
                let base = clamp(cut, -ball, ball);
                let to_base = length(vec2f(max(length(p.xz) - sqrt((ball - base) * (ball + base)), 0.0), p.y - base));
                let to_ball = length(p) - ball;
                let away = select(to_base, min(to_base, abs(to_ball)), p.y * ball > base * length(p));
                return select(away, -away, to_ball < 0.0 && p.y > base);
            }",
        )
}
