//! Solids with flat faces.

use super::flats::{corner_radius, sides};
use super::solids::{ball_bounds, height, upright_bounds};
use crate::{Input, Kind};

pub fn kinds() -> Vec<Kind> {
    let mut tetrahedron = platonic("tetrahedron", "Four triangles.", "vec3f(p.x, spin(p.yz, -2.52611))", [3, 3]);
    tetrahedron.formula = format!("{PLATONIC}{}", tetrahedron.formula).into();
    vec![
        prism(),
        pyramid(),
        tetrahedron.also(&["platonic", "d4"]),
        platonic("octahedron", "Eight triangles.", "vec3f(spin(p.yz, TAU / 8.0), p.x).xzy", [3, 4])
            .also(&["platonic", "diamond", "d8"]),
        platonic("dodecahedron", "Twelve pentagons.", "p", [5, 3]).also(&["platonic", "d12"]),
        platonic("icosahedron", "Twenty triangles.", "p", [3, 5]).also(&["platonic", "d20"]),
    ]
}

fn prism() -> Kind {
    Kind::solid("prism", "A regular polygon drawn out along its Y axis.")
        .also(&["hexagon", "hex", "n-gon", "wedge"])
        .placed()
        .with(sides(6))
        .with(corner_radius())
        .with(height())
        .with(Input::size("round", 0.0, "The radius of the edges. Rounding does not grow the prism."))
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_prism(p: vec3f, sides: f32, radius: f32, height: f32, round: f32) -> f32 {
                let beyond = vec2f(sd_regular_polygon(p.xz, sides, radius, round), abs(p.y) - 0.5 * height);
                return corner(beyond + max(round, 0.0)) - max(round, 0.0);
            }",
        )
}

fn pyramid() -> Kind {
    Kind::solid("pyramid", "A pyramid on a regular base, which points up its Y axis.")
        .also(&["spire", "roof"])
        .placed()
        .with(sides(4))
        .with(corner_radius())
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_pyramid(p: vec3f, sides: f32, radius: f32, height: f32) -> f32 {
                let count = whole_number(sides, 3.0, 256.0);
                let rim = max(radius, 1e-9) * heading(0.5 * TAU / count);
                let rise = max(height, 0.0);
                let q = fold_sectors(-p.xz, count);
                let above_base = p.y + 0.5 * rise;
                let to_base = length(vec2f(max(to_flat_side(q, rim), 0.0), above_base));
                // In the nearest face's frame: up its slope from its middle, and out of it.
                let slant = length(vec2f(rim.y, rise));
                let from_middle = vec2f(q.y - 0.5 * rim.y, p.y);
                let up = dot(from_middle, vec2f(-rim.y, rise)) / slant;
                let outward = dot(from_middle, vec2f(rise, rim.y)) / slant;
                let to_face = length(vec2f(max(to_trapezoid(vec2f(q.x, up), rim.x, 0.0, slant), 0.0), outward));
                return min(to_base, to_face) * select(1.0, -1.0, outward < 0.0 && above_base > 0.0);
            }",
        )
}

const PLATONIC: &str = "
            // The solid with `meeting` faces at each corner, and `sides` to each face. An edge along X crosses +Z.
            // Three of its mirror planes bring any point in front of one half of that edge.
            fn to_platonic(p: vec3f, radius: f32, sides: f32, meeting: f32) -> f32 {
                let tilt = cos(0.5 * TAU / vec2f(sides, meeting));
                let third_plane = vec3f(-tilt, sqrt(1.0 - dot(tilt, tilt)));
                var q = p;
                for (var i = 0; i < 5; i++) {
                    q = vec3f(abs(q.xy), q.z);
                    q -= 2.0 * min(dot(q, third_plane), 0.0) * third_plane;
                }
                let tip = max(radius, 0.0) * normalize(vec2f(third_plane.z, tilt.x));
                let normal = normalize(vec2f(third_plane.z, tilt.y));
                let from_edge = q - vec3f(min(q.x, tip.x), 0.0, tip.y);
                let is_over_face = from_edge.y * normal.y > from_edge.z * normal.x;
                return select(length(from_edge), dot(from_edge.yz, normal), is_over_face);
            }";

/// `posed` is the point in the frame of `to_platonic`.
fn platonic(name: &str, help: &str, posed: &str, [sides, meeting]: [u8; 2]) -> Kind {
    Kind::solid(name, help).placed().with(corner_radius()).bounds(ball_bounds).formula(&format!(
        "
            fn sd_{name}(p: vec3f, radius: f32) -> f32 {{
                return to_platonic({posed}, radius, {sides}.0, {meeting}.0);
            }}"
    ))
}
