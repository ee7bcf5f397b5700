//! Solids made from 2D shapes.

use glam::{Vec3, vec3};

use super::mixtures::greatest_difference;
use crate::{Aabb, Input, InputType, Kind, Known};

pub fn kinds() -> Vec<Kind> {
    vec![extrude(), revolve(), loft()]
}

fn profile(name: &str, help: &str) -> Input {
    Input::new(name, InputType::Flat, None, help)
}

fn depth(default: f32) -> Input {
    Input::size("depth", default, "From back to front, evenly to both sides of the XY plane.")
}

fn half_depth(known: &Known) -> f32 {
    known.largest("depth") / 2.0 + known.level
}

fn drawn_out(known: &Known, outline: Aabb) -> Aabb {
    outline.moved(Aabb::centred(Vec3::Z * half_depth(known)))
}

fn steepest_taper(known: &Known) -> f32 {
    known.largest("taper").min(80.0).to_radians()
}

fn extrude() -> Kind {
    Kind::solid("extrude", "Gives a 2D shape depth along Z.")
        .also(&["pad", "emboss", "thicken"])
        .with(profile("shape", "The outline."))
        .with(depth(0.3).sensitivity(0.5))
        .with(Input::size("round", 0.0, "The radius of the front and back edges."))
        .with(
            Input::number("taper", 0.0, "Degrees by which the sides lean in toward the front.")
                .degrees()
                .between(-80.0, 80.0),
        )
        .level(|known| (known.level + steepest_taper(known).sin() * half_depth(known)) / steepest_taper(known).cos())
        .bounds(|known| drawn_out(known, known.operands[0]))
        .slope(|known| (1.0 + steepest_taper(known).sin()).sqrt())
        .formula(
            "
            fn extrude_space(p: vec3f) -> vec3f {
                return vec3f(p.xy, 0.0);
            }
            fn op_extrude(a: f32, p: vec3f, depth: f32, round: f32, taper: f32) -> f32 {
                let side = dot(vec2f(p.z, a), heading(radians(clamp(taper, -80.0, 80.0))));
                let rounding = max(min(round, 0.5 * depth), 0.0);
                return corner(vec2f(side, abs(p.z) - 0.5 * depth) + rounding) - rounding;
            }",
        )
}

fn revolve() -> Kind {
    Kind::solid("revolve", "Spins the part of a 2D shape that lies right of the Y axis around that axis.")
        .also(&["lathe", "spin", "turn"])
        .with(profile("shape", "The profile. For a solid middle, let it cross the axis."))
        .with(Input::number("offset", 0.0, "Moves the profile away from the axis.").length())
        .bounds(|known| {
            let Aabb { low, high } = known.operands[0];
            let radius = (high.x + known.span("offset").high.x).max(0.0);
            Aabb::new(vec3(-radius, low.y, -radius), vec3(radius, high.y, radius))
        })
        .formula(
            "
            fn revolve_space(p: vec3f, offset: f32) -> vec3f {
                return vec3f(length(p.xz) - offset, p.y, 0.0);
            }",
        )
}

fn loft() -> Kind {
    Kind::solid("loft", "A solid that turns from one 2D shape into another along Z.")
        .also(&["transition", "bridge", "adapter"])
        .with(profile("back", "The outline at the back."))
        .with(profile("front", "The outline at the front."))
        .with(depth(1.0).unproven())
        .bounds(|known| drawn_out(known, known.operands[0].union(known.operands[1])))
        .slope(|known| (greatest_difference(known) / known.span("depth").smallest()).hypot(1.0).min(1e3))
        .formula(
            "
            fn loft_space(p: vec3f) -> vec3f {
                return vec3f(p.xy, 0.0);
            }
            fn loft_share(p: vec3f, depth: f32) -> f32 {
                return saturate(p.z / max(depth, 1e-12) + 0.5);
            }
            fn op_loft(a: f32, b: f32, p: vec3f, depth: f32) -> f32 {
                return corner(vec2f(mix(a, b, loft_share(p, depth)), abs(p.z) - 0.5 * depth));
            }",
        )
}
