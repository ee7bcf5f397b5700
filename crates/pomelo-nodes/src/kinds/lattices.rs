//! Lattices and fractals.

use glam::Vec3;

use super::solids::{ball_bounds, box_bounds, box_size};
use crate::{Input, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![gyroid(), menger_sponge(), mandelbulb()]
}

fn gyroid() -> Kind {
    Kind::solid("gyroid", "A box filled with one winding wall. Intersect it with a shape to make that light and stiff.")
        .also(&["lattice", "infill", "minimal surface"])
        .placed()
        .with(box_size([1.0; 3]))
        .with(Input::size("period", 0.5, "The length after which it repeats.").unproven())
        .with(Input::size("thickness", 0.04, "The thickness of the wall where it is thinnest.").sensitivity(0.5))
        .bounds(box_bounds)
        .formula(
            "
            fn sd_gyroid(p: vec3f, size: vec3f, period: f32, thickness: f32) -> f32 {
                let per_radian = max(period, 1e-9) / TAU;
                let angles = TAU * fract(p / (TAU * per_radian));
                // The sum is never steeper than the square root of 3.
                let to_middle = abs(dot(sin(angles), cos(angles.yzx))) * per_radian / 1.73206;
                return max(to_middle - 0.5 * thickness, corner3(abs(p) - 0.5 * size));
            }",
        )
}

fn menger_sponge() -> Kind {
    Kind::solid("menger_sponge", "A cube with its middle thirds bored out, again and again.")
        .also(&["fractal"])
        .placed()
        .with(Input::size("size", 1.0, "The length of an edge.").unproven())
        .with(Input::whole("levels", 3, [0, 10], "How many sizes of hole it has."))
        .bounds(|known| known.around(Vec3::splat(known.largest("size") / 2.0)))
        .formula(
            "
            fn sd_menger_sponge(p: vec3f, size: f32, levels: f32) -> f32 {
                var side = max(size, 1e-9);
                var away = corner3(abs(p) - 0.5 * side);
                for (var left = whole_number(levels, 0.0, 10.0); left > 0.0; left -= 1.0) {
                    // A hole is where two coordinates lie in the middle third of their cube.
                    let from_middle = abs(fract(p / side + 0.5) - 0.5);
                    away = max(away, side * (1.0 / 6.0 - median(from_middle)));
                    side /= 3.0;
                }
                return away;
            }",
        )
}

fn mandelbulb() -> Kind {
    Kind::solid("mandelbulb", "The Mandelbrot set's cousin in three dimensions. Its distance is an estimate.")
        .also(&["fractal"])
        .placed()
        .with(Input::size("radius", 0.6, "The radius of a ball that holds it.").unproven())
        .with(Input::number("power", 8.0, "The exponent. More gives more lobes.").between(2.0, 32.0))
        .with(Input::whole("iterations", 5, [1, 64], "More gives finer detail."))
        .bounds(ball_bounds)
        .slope(|_| f32::INFINITY)
        .formula(
            "
            // Raising a point to a power raises its length and multiplies both its angles. The distance comes from
            // how fast the point escapes when that is done again and again.
            fn sd_mandelbulb(p: vec3f, radius: f32, power: f32, iterations: f32) -> f32 {
                let exponent = clamp(power, 2.0, 32.0);
                let unit = max(radius, 1e-9) / exp2(1.0 / (exponent - 1.0));
                let start = p / unit;
                var z = start;
                var growth = 1.0;
                for (var left = whole_number(iterations, 1.0, 64.0); left > 0.0 && dot(z, z) < 9.0; left -= 1.0) {
                    let raised = pow(max(length(z), 1e-6), exponent - 1.0);
                    let down = heading(exponent * bearing(vec2f(length(z.xz), z.y)));
                    growth = min(growth * exponent * raised + 1.0, 1e18);
                    z = start + raised * length(z) * vec3f(down.x * heading(exponent * bearing(z.xz)), down.y).xzy;
                }
                let escaped = clamp(length(z), 1e-6, 1e12);
                let estimate = clamp(0.5 * escaped * log(escaped) / growth, -0.3, 0.3);
                return max(unit * (estimate - 0.001), length(p) - max(radius, 0.0));
            }",
        )
}
