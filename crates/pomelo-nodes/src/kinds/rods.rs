//! Solids around a straight axis.

use glam::Vec3;

use super::solids::{height, upright_bounds};
use crate::{Aabb, Input, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![capsule(), cone(), capped_cone(), round_cone(), screw_thread()]
}

fn capsule() -> Kind {
    Kind::solid("capsule", "A rod with round ends, along its Y axis.")
        .also(&["pill", "stadium"])
        .placed()
        .with(Input::size("radius", 0.25, "From the axis to the side."))
        .with(height())
        .bounds(|known| {
            let radius = known.largest("radius");
            upright_bounds(known, radius).union(known.around(Vec3::splat(radius)))
        })
        .formula(
            "
            fn sd_capsule(p: vec3f, radius: f32, height: f32) -> f32 {
                let straight = max(0.5 * height - max(radius, 0.0), 0.0);
                return length(vec3f(p.xz, max(abs(p.y) - straight, 0.0))) - radius;
            }",
        )
}

fn cone() -> Kind {
    Kind::solid("cone", "A cone that points up its Y axis.")
        .also(&["spike"])
        .placed()
        .with(Input::size("radius", 0.5, "The radius of the base."))
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_cone(p: vec3f, radius: f32, height: f32) -> f32 {
                return sd_capped_cone(p, radius, 0.0, height);
            }",
        )
}

fn capped_cone() -> Kind {
    Kind::solid("capped_cone", "A cone with two flat ends, along its Y axis.")
        .also(&["frustum", "bucket", "truncated cone"])
        .placed()
        .with(Input::size("bottom_radius", 0.5, "The radius of the lower end."))
        .with(Input::size("top_radius", 0.25, "The radius of the upper end."))
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("bottom_radius").max(known.largest("top_radius"))))
        .formula(
            "
            fn sd_capped_cone(p: vec3f, bottom_radius: f32, top_radius: f32, height: f32) -> f32 {
                return to_trapezoid(vec2f(length(p.xz), p.y), max(bottom_radius, 0.0), max(top_radius, 0.0), max(height, 0.0));
            }",
        )
}

fn round_cone() -> Kind {
    Kind::solid("round_cone", "Two balls and the cone that joins them.")
        .also(&["limb", "bone", "line", "stick"])
        .with(Input::vector("start", [0.0, -0.3, 0.0], "The middle of the first ball.").length())
        .with(Input::vector("end", [0.0, 0.4, 0.0], "The middle of the second ball.").length())
        .with(Input::size("start_radius", 0.3, "The radius of the first ball."))
        .with(Input::size("end_radius", 0.15, "The radius of the second ball."))
        .bounds(|known| {
            let ball = |at, radius| -> Aabb { known.span(at).range().grown(known.largest(radius) + known.level) };
            ball("start", "start_radius").union(ball("end", "end_radius"))
        })
        .formula(
            "
            // The nearest of all the balls between the two. The side's normal through p leads to it.
            fn sd_round_cone(p: vec3f, start: vec3f, end: vec3f, start_radius: f32, end_radius: f32) -> f32 {
                let span = max(distance(start, end), 1e-12);
                let axis = (end - start) / span;
                let along = dot(p - start, axis);
                let lean = (end_radius - start_radius) / span;
                let shift = distance(p - start, along * axis) * lean * inverseSqrt(max(1.0 - lean * lean, 1e-12));
                let t = select(step(0.0, lean), saturate((along + shift) / span), abs(lean) < 1.0);
                return distance(p, mix(start, end, t)) - mix(start_radius, end_radius, t);
            }",
        )
}

fn screw_thread() -> Kind {
    Kind::solid("screw_thread", "A right-handed rod with the 60° metric thread, and chamfered ends.")
        .also(&["bolt", "screw", "nut", "tap"])
        .placed()
        .with(Input::size("radius", 0.3, "From the axis to the crests.").unproven())
        .with(Input::size("pitch", 0.12, "From one crest to the next.").unproven())
        .with(height())
        .bounds(|known| upright_bounds(known, known.largest("radius")))
        .formula(
            "
            fn sd_screw_thread(p: vec3f, radius: f32, pitch: f32, height: f32) -> f32 {
                let crest = max(radius, 1e-9);
                let lead = max(pitch, 1e-4 * crest);
                // The crest is an eighth of the pitch wide and the root a quarter.
                let depth = min(0.54127 * lead, crest / 3.0);
                let from_crest = lead * abs(fract(p.y / lead - bearing(p.xz) / TAU + 0.5) - 0.5);
                let sunk = clamp(1.73205 * (from_crest - lead / 16.0), 0.0, depth);
                let beyond = vec2f(length(p.xz) - crest, abs(p.y) - 0.5 * height);
                let climb = lead / (TAU * (crest - 2.0 * depth));
                let threaded = min((beyond.x + sunk) * inverseSqrt(4.0 + 3.0 * climb * climb), beyond.x + depth);
                return max(max(threaded, corner(beyond)), 0.70711 * (beyond.x + beyond.y + depth));
            }",
        )
}
