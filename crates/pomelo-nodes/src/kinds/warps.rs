//! Modifiers that move or bend the space that a shape lives in.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec3, Vec3Swizzles, vec3};

use super::copies::visited;
use crate::{Aabb, Input, Kind, Known, Span, Unit};

pub fn kinds() -> Vec<Kind> {
    vec![transform(), twist(), bend(), taper(), elongate()]
}

/// A scale nearer to zero than this counts as this, as `transform`'s formula has it.
const LEAST_SCALE: f32 = 1e-12;

fn usable_scale(scale: f32) -> f32 {
    if scale.abs() < LEAST_SCALE { LEAST_SCALE } else { scale }
}

/// The size of the scale along each axis that the shape has.
fn scales(known: &Known) -> Aabb {
    let Span { low, high, .. } = known.span("scale").abs();
    if known.is_flat { Aabb::new(low.xyx(), high.xyx()) } else { Aabb::new(low, high) }
}

fn least_scale(known: &Known) -> f32 {
    scales(known).low.min_element().max(LEAST_SCALE)
}

/// Whether a scale of 0 leaves nothing of the shape.
fn is_flattened(known: &Known) -> bool {
    scales(known).high.min_element() == 0.0 && !known.span("scale").varies()
}

fn leaves_the_plane(known: &Known) -> Option<&'static str> {
    let is_typed = |input: &str, axis: usize| known.span(input).component(axis).smallest() > 0.0;
    (known.is_flat && (is_typed("translate", 2) || is_typed("rotation", 0) || is_typed("rotation", 1)))
        .then_some("a 2D shape stays in its plane, so it cannot move along Z or turn about X or Y. Extrude it first")
}

fn transform() -> Kind {
    let scale = "The factor along each axis. A negative one mirrors, and 0 leaves nothing.";
    Kind::modifier("transform", "Scales a shape, then rotates it, then moves it. A 2D shape stays in its plane.")
        .also(&["move", "translate", "rotate", "scale"])
        .with(Input::vector("translate", [0.0; 3], "How far to move it.").length())
        .with(Input::rotation())
        .with(Input { unit: Unit::Scale, ..Input::vector("scale", [1.0; 3], scale) })
        .planar()
        .has_sheets(|known| !is_flattened(known) && least_scale(known) < 1e-4 * known.largest("scale"))
        .rule(|rules| rules.warning = Some(leaves_the_plane))
        .level(|known| if is_flattened(known) { 0.0 } else { known.level / least_scale(known) })
        .growth(|known| least_scale(known) / known.largest("scale").max(LEAST_SCALE))
        .stretch(|known| 1.0 / least_scale(known))
        .bounds(|known| {
            let scaled = known.operands[0].scaled(known.span("scale").rising(usable_scale, 1.0).range());
            let moved = known.rotated(scaled, "rotation").moved(known.span("translate").range());
            if is_flattened(known) { Aabb::EMPTY } else { moved }
        })
        .formula(
            "
            fn transform_space(p: vec3f, translate: vec3f, rotation: vec4f, scale: vec3f) -> vec3f {
                return unrotate(p - translate, rotation) / select(scale, vec3f(1e-12), abs(scale) < vec3f(1e-12));
            }
            // Brings a distance measured in a scaled space back to this one.
            fn op_transform(a: f32, scale: vec3f) -> f32 {
                let least = min(abs(scale.x), min(abs(scale.y), abs(scale.z)));
                return select(a * max(least, 1e-12), EMPTY, least == 0.0);
            }
            fn transform_space_2d(p: vec3f, translate: vec3f, rotation: vec4f, scale: vec3f) -> vec3f {
                return vec3f(transform_space(p, translate, rotation, scale).xy, 0.0);
            }
            fn op_transform_2d(a: f32, scale: vec3f) -> f32 {
                return op_transform(a, scale.xyx);
            }
            fn transform_disc(a: vec3f, translate: vec3f, rotation: vec4f, scale: vec3f) -> vec3f {
                return moved_disc(turned_disc(a * vec3f(scale.xy, min(abs(scale.x), abs(scale.y))), rotation), translate);
            }",
        )
}

/// The most that a shear which moves points `rate` sideways per unit lengthens a step.
pub(super) fn shear_stretch(rate: f32) -> f32 {
    rate / 2.0 + (1.0 + rate * rate / 4.0).sqrt()
}

fn twist_stretch(known: &Known) -> f32 {
    let (extent, rate) = (known.operands[0].extent(), known.largest("degrees_per_unit").to_radians());
    if known.is_flat { 1.0 + rate * extent.xy().length() } else { shear_stretch(rate * extent.xz().length()) }
}

fn twist() -> Kind {
    Kind::modifier(
        "twist",
        "Turns each slice of a shape about Y, more the higher it lies. A 2D shape swirls about the origin.",
    )
    .also(&["spiral", "wring"])
    .with(Input::number("degrees_per_unit", 0.0, "The turn for each unit of height.").degrees())
    .slope(twist_stretch)
    .stretch(twist_stretch)
    .bounds(|known| {
        if known.is_flat {
            return known.operands[0].swept(Vec3::Z);
        }
        let heights = known.operands[0].scaled(known.span("degrees_per_unit").range());
        known.operands[0].turned(heights.scaled(Aabb::new(Vec3::Y, Vec3::Y)))
    })
    .formula(
        "
            fn twist_space(p: vec3f, degrees_per_unit: f32) -> vec3f {
                let turned = spin(p.xz, radians(degrees_per_unit) * p.y);
                return vec3f(turned.x, p.y, turned.y);
            }
            fn twist_space_2d(p: vec3f, degrees_per_unit: f32) -> vec3f {
                return vec3f(spin(p.xy, -radians(degrees_per_unit) * length(p.xy)), 0.0);
            }",
    )
}

/// The turn for each unit, in radians.
fn curvature(known: &Known) -> Span {
    known.span("degrees_per_unit") * Span::number(1f32.to_radians())
}

/// Lengths shrink toward the middle of the bend, and distances along an arc overstate its chord.
fn bend_stretch(known: &Known) -> f32 {
    let inmost = known.operands[0].scaled(curvature(known).range()).high.y;
    1.25 / (1.0 - inmost).clamp(0.1, 1.0)
}

/// Where a box lies in the XY plane once it is bent at `rate`. It reaches farthest at an end or at a quarter turn.
fn bent(Aabb { low, high }: Aabb, rate: f32) -> Aabb {
    let ends = [low.x * rate, high.x * rate];
    let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    let (first, last) = if last - first < TAU { (first, last) } else { (0.0, TAU) };
    Aabb::around((0..6).flat_map(|quarter| {
        let angle = (((first / FRAC_PI_2).floor() + quarter as f32) * FRAC_PI_2).clamp(first, last);
        let rise = 2.0 * (angle / 2.0).sin().powi(2) / rate;
        [low.y, high.y].map(|y| vec3((1.0 / rate - y) * angle.sin(), rise + y * angle.cos(), 0.0))
    }))
}

/// The same for any rate up to `most`, either way. No point of the axis moves farther than it would along a parabola,
/// or gets farther from the origin.
fn bent_at_most(straight: Aabb, most: f32) -> Aabb {
    let extent = straight.extent();
    let stray = most * extent.x * (extent.x + extent.y);
    let ball = Aabb::centred(vec3(extent.x + extent.y, extent.x + extent.y, f32::INFINITY));
    straight.grown(if stray.is_nan() { f32::INFINITY } else { stray }).intersection(ball)
}

fn bend_bounds(known: &Known) -> Aabb {
    let (curvature, straight) = (curvature(known), known.operands[0]);
    let (rate, extent) = (curvature.low.x, straight.extent());
    let is_slight = rate.abs() < 1e-4 / extent.x.min(1e6);
    let Aabb { low, high } = match curvature.low != curvature.high || extent.y.is_infinite() || is_slight {
        true => bent_at_most(straight, curvature.largest()),
        false => bent(straight, rate),
    };
    Aabb::new(low.with_z(straight.low.z), high.with_z(straight.high.z))
}

/// Unrolled, a ring is an endless row with one copy for each time round, so this is a kind that makes copies.
fn bend() -> Kind {
    Kind::modifier("bend", "Curls a shape's X axis up into a circle about Z, as far round as the shape is long.")
        .also(&["curl", "wrap", "arch"])
        .with(Input::number("degrees_per_unit", 60.0, "The turn for each unit along X.").degrees())
        .slope(bend_stretch)
        .stretch(bend_stretch)
        .bounds(bend_bounds)
        .copies(|known| {
            visited(known.operands[0].size().x, Span::number(TAU / curvature(known).largest()), f32::INFINITY).max(2.0)
        })
        .formula(
            "
            fn bend_rate(degrees_per_unit: f32) -> f32 {
                return select(radians(degrees_per_unit), 1e-7, abs(degrees_per_unit) < 1e-5);
            }
            // `cell` counts whole times round.
            fn bend_space(p: vec3f, cell: vec3f, degrees_per_unit: f32) -> vec3f {
                let rate = bend_rate(degrees_per_unit);
                let from_middle = vec2f(rate * p.x, 1.0 - rate * p.y);
                let inward = (2.0 * p.y - rate * dot(p.xy, p.xy)) / (1.0 + length(from_middle));
                return vec3f(bearing(from_middle) / rate - cell.x * TAU / abs(rate), inward, p.z);
            }
            fn bend_first(p: vec3f, high: vec3f, degrees_per_unit: f32) -> vec3f {
                let once_round = vec3f(TAU / bend_rate(degrees_per_unit), 0.0, 0.0);
                return repeat_cell(bend_space(p, vec3f(0.0), degrees_per_unit), high, once_round, vec3f(0.0));
            }
            fn bend_last(p: vec3f, low: vec3f, degrees_per_unit: f32) -> vec3f {
                return bend_first(p, low, degrees_per_unit);
            }
            // Far from the shape, an arc is much longer than its chord, so beyond `level` the way to its bent box counts.
            fn op_bend(a: f32, p: vec3f, low: vec3f, high: vec3f, level: f32, degrees_per_unit: f32) -> f32 {
                let rate = bend_rate(degrees_per_unit);
                let q = bend_space(p, bend_first(p, 0.5 * (low + high), degrees_per_unit), degrees_per_unit);
                let past_end = rate * (q.x - clamp(q.x, low.x, high.x));
                let half_turn = heading(0.5 * past_end);
                let to_end = 2.0 * half_turn.x * half_turn.yx * (1.0 / rate - q.y);
                let across = vec2f(q.y + to_end.y, q.z);
                let to_box = length(vec3f(to_end.x, across - clamp(across, low.yz, high.yz)));
                return min(a, level + max(to_box, 0.3 * clamp(1.0 - max(rate * low.y, rate * high.y), 0.1, 1.0) / abs(rate)));
            }",
        )
}

/// The least and the greatest factor, as `taper`'s formula has them.
fn taper_factors(known: &Known) -> [f32; 2] {
    let both = known.span("bottom").range().union(known.span("top").range());
    [both.low.x, both.high.x].map(|factor| factor.max(0.02))
}

fn taper_slope(known: &Known) -> f32 {
    let [least, greatest] = taper_factors(known);
    let rate = (greatest - least) / known.span("height").low.x.max(1e-9);
    shear_stretch(rate * known.operands[0].extent().xz().length()).min(1e3)
}

fn taper() -> Kind {
    Kind::modifier("taper", "Makes a shape wider or narrower as it rises.")
        .also(&["pinch", "flare"])
        .with(Input::number("bottom", 1.0, "The factor on its width at the bottom.").at_least(0.02))
        .with(Input::number("top", 0.5, "The factor on its width at the top.").at_least(0.02))
        .with(Input::size("height", 1.0, "From the bottom to the top, evenly above and below the origin.").unproven())
        .level(|known| known.level / taper_factors(known)[0].min(1.0))
        .slope(taper_slope)
        .stretch(|known| taper_slope(known) / taper_factors(known)[0].min(1.0))
        .bounds(|known| {
            let [least, greatest] = taper_factors(known).map(|factor| vec3(factor, 1.0, factor));
            known.operands[0].scaled(Aabb::new(least, greatest))
        })
        .formula(
            "
            fn taper_factor(y: f32, bottom: f32, top: f32, height: f32) -> f32 {
                return mix(max(bottom, 0.02), max(top, 0.02), saturate(y / max(height, 1e-9) + 0.5));
            }
            fn taper_space(p: vec3f, bottom: f32, top: f32, height: f32) -> vec3f {
                return vec3f(p.xz / taper_factor(p.y, bottom, top, height), p.y).xzy;
            }
            fn op_taper(a: f32, p: vec3f, bottom: f32, top: f32, height: f32) -> f32 {
                return a * min(taper_factor(p.y, bottom, top, height), 1.0);
            }",
        )
}

fn elongate() -> Kind {
    Kind::modifier("elongate", "Cuts a shape through the origin and draws the halves apart, keeping their form.")
        .also(&["stretch", "lengthen"])
        .with(
            Input::vector("by", [0.5, 0.0, 0.0], "The length added along each axis.")
                .length()
                .at_least(0.0)
                .sensitivity(0.5),
        )
        .growth(|_| 1.0)
        .bounds(|known| known.operands[0].moved(Aabb::centred(known.span("by").high.max(Vec3::ZERO) / 2.0)))
        .formula(
            "
            fn elongate_space(p: vec3f, by: vec3f) -> vec3f {
                return sign(p) * max(abs(p) - 0.5 * max(by, vec3f(0.0)), vec3f(0.0));
            }",
        )
}
