//! Solids with flat faces.

use super::flats::{corner_radius, sides};
use super::solids::{ball_bounds, height, upright_bounds};
use crate::{Input, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![
        prism(),
        pyramid(),
        platonic("tetrahedron", "Four triangles.", "vec3f(p.x, spin(p.yz, -2.52611))", [3, 3])
            .also(&["platonic", "d4"]),
        platonic("octahedron", "Eight triangles.", "vec3f(spin(p.yz, TAU / 8.0), p.x).xzy", [3, 4])
            .also(&["platonic", "diamond", "d8"]),
        platonic("dodecahedron", "Twelve pentagons.", "p", [5, 3]).also(&["platonic", "d12"]),
        platonic("icosahedron", "Twenty triangles.", "p", [3, 5]).also(&["platonic", "d20"]),
    ]
}

fn base_radius() -> Input {
    Input::size("radius", 0.5, "From the axis to a corner of the base.")
}

fn prism() -> Kind {
    Kind::solid("prism", "A regular polygon drawn out along its Y axis.")
        .also(&["hexagon", "hex", "n-gon", "wedge"])
        .placed()
        .with(sides(6))
        .with(base_radius())
        .with(height())
        .with(
            Input::size("round", 0.0, "The radius of the edges, as far as it fits. The faces stay where they are.")
                .sensitivity(1.25),
        )
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_prism(p: vec3f, sides: f32, radius: f32, height: f32, round: f32) -> f32 {
                let rounding = max(min(round, min(0.5 * height, regular_polygon_disc(sides, radius).z)), 0.0);
                let beyond = vec2f(sd_regular_polygon(p.xz, sides, radius, rounding), abs(p.y) - 0.5 * height);
                return corner(beyond + rounding) - rounding;
            }",
        )
}

fn pyramid() -> Kind {
    Kind::solid("pyramid", "A pyramid on a regular base, which points up its Y axis.")
        .also(&["spire", "roof"])
        .placed()
        .with(sides(4))
        .with(base_radius())
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_pyramid(p: vec3f, sides: f32, radius: f32, height: f32) -> f32 {
                let count = whole_number(sides, 3.0, 4096.0);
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

/// `posed` is the point in the frame of `to_platonic`.
fn platonic(name: &str, help: &str, posed: &str, [sides, meeting]: [u8; 2]) -> Kind {
    Kind::solid(name, help).placed().with(corner_radius()).bounds(ball_bounds).formula(&format!(
        "
            fn sd_{name}(p: vec3f, radius: f32) -> f32 {{
                return to_platonic({posed}, radius, {sides}.0, {meeting}.0);
            }}"
    ))
}
