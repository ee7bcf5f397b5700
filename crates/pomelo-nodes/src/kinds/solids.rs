//! The basic 3D primitives.

use glam::{Vec3, vec3};

use crate::{Aabb, Input, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![sphere(), cuboid(), cylinder(), torus(), plane()]
}

fn sphere() -> Kind {
    Kind::solid("sphere", "A ball.")
        .also(&["ball", "orb"])
        .centred()
        .with(Input::size("radius", 0.5, "From the middle to the surface."))
        .growth(|_| 1.0)
        .bounds(|known| known.around(Vec3::splat(known.largest("radius"))))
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
        .with(Input::vector("size", [1.0; 3], "The full edge lengths.").length().at_least(0.0).sensitivity(0.5))
        .with(Input::size("round", 0.0, "The radius of the edges. Rounding does not grow the box."))
        .growth(|known| f32::from(known.span("round").low.x >= 0.0))
        .bounds(|known| known.around(known.span("size").range().extent() / 2.0))
        .formula(
            "
            fn sd_box(p: vec3f, size: vec3f, round: f32) -> f32 {
                let beyond = abs(p) - 0.5 * size + round;
                return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - round;
            }",
        )
}

fn cylinder() -> Kind {
    Kind::solid("cylinder", "A cylinder along its Y axis.")
        .also(&["rod", "disc", "hole"])
        .placed()
        .with(Input::size("radius", 0.5, "From the axis to the side."))
        .with(Input::size("height", 1.0, "From end to end.").sensitivity(0.5))
        .growth(|_| 1.0)
        .bounds(|known| {
            known.around(vec3(known.largest("radius"), known.largest("height") / 2.0, known.largest("radius")))
        })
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
        .growth(|_| 1.0)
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
