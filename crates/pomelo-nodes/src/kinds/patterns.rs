//! Noise and other patterns. Their random numbers come from integers, so that every CPU and GPU agrees.

use super::arithmetic::function;
use crate::{Input, Kind, Known, Span, Type};

pub fn kinds() -> Vec<Kind> {
    vec![noise(), fractal_noise(), checker(), random()]
}

/// The steepest that one layer of noise gets, over all choices of its corners' slopes, at a frequency of 1.
const NOISE_SLOPE: f32 = 2.4;

fn pattern(name: &str, frequency: f32, help: &str) -> Kind {
    Kind::value(name, help)
        .with(Input::vector(
            "frequency",
            [frequency; 3],
            "Cells for each unit. At 0 it is the same all along that axis.",
        ))
        .with(Input::vector("shift", [0.0; 3], "Moves the pattern, in cells. Wire in time, or other noise to warp it."))
}

/// The point in the pattern's own grid.
fn in_cells(known: &Known) -> Span {
    let frequency = known.span("frequency");
    let slope = if frequency.varies() { f32::INFINITY } else { frequency.largest() };
    Span { slope, ..Span::number(0.0) } + known.span("shift")
}

/// Noise from -1 to 1 that is never steeper than `steepest` in its own grid.
fn noisy(known: &Known, steepest: f32) -> Span {
    let smooth = Span::between(-1.0, 1.0).moved_by(in_cells(known), steepest);
    let others = known.kind.inputs.iter().filter(|input| !["frequency", "shift"].contains(&input.name.as_str()));
    let leaps = others.map(|input| known.span(&input.name)).any(Span::varies);
    Span { jump: if leaps { 2.0 } else { smooth.jump.min(2.0) }, ..smooth }
}

fn noise() -> Kind {
    pattern("noise", 3.0, "Smooth random hills between -1 and 1, which depend on position.")
        .also(&["perlin", "bumps", "clouds"])
        .with(Input::seed())
        .gives("value", Some(Type::Number), |known| noisy(known, NOISE_SLOPE))
        .formula(
            "
            // The four corners of one side of a cell each get a ramp that rises or falls along each axis.
            fn noise_side(key: u32, inside: vec3f, eased: vec2f) -> f32 {
                let bits = scramble(key + vec4u(0u, 0x3c6ef373u, 0x510e527fu, 0x8d7d45f2u));
                let x = inside.x - vec4f(0.0, 1.0, 0.0, 1.0);
                let y = inside.y - vec4f(0.0, 0.0, 1.0, 1.0);
                let z = vec4f(inside.z);
                let ramps = select(x, -x, (bits & vec4u(1u)) == vec4u(0u))
                    + select(y, -y, (bits & vec4u(2u)) == vec4u(0u))
                    + select(z, -z, (bits & vec4u(4u)) == vec4u(0u));
                let edges = mix(ramps.xy, ramps.zw, eased.y);
                return mix(edges.x, edges.y, eased.x);
            }
            // The numbers added to a key are those that `cell_key` gives for a step along each axis.
            fn noise_at(p: vec3f, seed: f32) -> f32 {
                let key = cell_key(p, seed);
                let inside = fract(p);
                let eased = inside * inside * (3.0 - 2.0 * inside);
                let back = noise_side(key, inside, eased.xy);
                let front = noise_side(key + 0x1f83d9abu, inside - vec3f(0.0, 0.0, 1.0), eased.xy);
                return mix(back, front, eased.z) / 1.5;
            }
            // Noise is zero at the corners of its grid, so the grid is moved off the origin.
            fn noise_value(p: vec3f, frequency: vec3f, shift: vec3f, seed: f32) -> f32 {
                return noise_at(p * frequency + shift + vec3f(0.31, 0.43, 0.59), seed);
            }",
        )
}

fn fractal_noise() -> Kind {
    pattern("fractal_noise", 1.5, "Layers of ever finer noise, between -1 and 1.")
        .also(&["fbm", "terrain", "turbulence", "rock"])
        .with(Input::whole("octaves", 3, [1, 16], "How many layers. Each is twice as fine as the last."))
        .with(Input::number("roughness", 0.5, "The strength of each layer beside the last.").between(0.0, 1.0))
        .with(Input::seed())
        .gives("value", Some(Type::Number), |known| {
            let [_, octaves] = known.whole("octaves");
            let roughness = known.span("roughness").high.x.clamp(0.0, 1.0);
            let sum = |ratio: f32| (0..octaves as i32).map(|layer| ratio.powi(layer)).sum::<f32>();
            noisy(known, NOISE_SLOPE * sum(2.0 * roughness) / sum(roughness))
        })
        .formula(
            "
            fn fractal_noise_value(p: vec3f, frequency: vec3f, shift: vec3f, octaves: f32, roughness: f32, seed: f32) -> f32 {
                var q = p * frequency + shift;
                var strength = 1.0;
                var sum = vec2f(0.0);
                for (var left = whole_number(octaves, 1.0, 16.0); left > 0.0; left -= 1.0) {
                    q += vec3f(0.31, 0.43, 0.59);
                    sum += strength * vec2f(noise_at(q, seed), 1.0);
                    // Each layer is turned, so that their grids do not line up.
                    q = 2.0 * vec3f(0.8 * q.y + 0.6 * q.z, 0.8 * q.z - 0.6 * q.y, q.x);
                    strength *= saturate(roughness);
                }
                return sum.x / sum.y;
            }",
        )
}

fn checker() -> Kind {
    pattern("checker", 2.0, "Cubes of 0 and 1 in turn, with a 0 around the origin.")
        .also(&["chequer", "tiles", "stripes", "chessboard"])
        .gives("value", Some(Type::Number), |known| Span {
            jump: f32::from(in_cells(known).varies()),
            ..Span::between(0.0, 1.0)
        })
        .formula(
            "
            fn checker_value(p: vec3f, frequency: vec3f, shift: vec3f) -> f32 {
                return 2.0 * fract(0.5 * dot(floor(p * frequency + shift + 0.5), vec3f(1.0)));
            }",
        )
}

fn random() -> Kind {
    let inputs = [
        Input::number("index", 0.0, "Each whole number gets its own result. Wire in `copy_index`."),
        Input::components("least", 0.0, "The least result."),
        Input::components("most", 1.0, "The greatest result."),
        Input::seed(),
    ];
    let expression = "mix(least, most, cell_randoms(vec3f(index + 0.5, 0.0, 0.0), seed).w)";
    function(
        "random",
        "A random number for each whole number, to make copies differ.",
        inputs,
        None,
        expression,
        |known| {
            let luck = (known.span("index") + known.span("seed")).leaping(Span::between(0.0, 1.0).range());
            known.span("least").mix(known.span("most"), luck)
        },
    )
    .also(&["hash", "vary"])
}
