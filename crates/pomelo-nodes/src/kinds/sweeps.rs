//! Solids made from 2D shapes.

use glam::{Vec3, vec3};

use super::mixtures::mixed_influence;
use super::warps::shear_stretch;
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

fn has_no_depth(known: &Known) -> bool {
    known.span("depth").low.x <= 0.0
}

fn profile_level(known: &Known) -> f32 {
    (known.level + steepest_taper(known).sin() * half_depth(known)) / steepest_taper(known).cos()
}

fn extrude() -> Kind {
    Kind::solid("extrude", "Gives a 2D shape depth along Z.")
        .also(&["pad", "emboss", "thicken"])
        .with(profile("shape", "The outline."))
        .with(depth(0.3).sensitivity(0.5))
        .with(Input::size(
            "round",
            0.0,
            "The radius of the front and back edges, as far as the depth and the profile hold it.",
        ))
        .with(
            Input::number("taper", 0.0, "Degrees by which the sides lean in toward the front.")
                .degrees()
                .between(-80.0, 80.0),
        )
        .level(profile_level)
        .has_sheets(has_no_depth)
        .influence(|known| profile_level(known) + known.largest("round"))
        .bounds(|known| drawn_out(known, known.operands[0]))
        .slope(|known| (1.0 + steepest_taper(known).sin()).sqrt())
        .formula(
            "
            fn extrude_space(p: vec3f) -> vec3f {
                return vec3f(p.xy, 0.0);
            }
            // `shape.z` is the greatest radius that fits in the profile.
            fn op_extrude(a: f32, p: vec3f, shape: vec3f, depth: f32, round: f32, taper: f32) -> f32 {
                let side = dot(vec2f(p.z, a), heading(radians(clamp(taper, -80.0, 80.0))));
                let rounding = max(min(round, min(0.5 * depth, shape.z)), 0.0);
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

/// From the middle of a loft's back to that of its front, seen along Z.
fn shift(known: &Known) -> Aabb {
    let ([back, front], plane) = (known.operands, Aabb::centred(vec3(f32::INFINITY, f32::INFINITY, 0.0)));
    let by_middles = (known.span("front") - known.span("back")).range();
    let by_middles = Aabb::new(by_middles.low.with_z(0.0), by_middles.high.with_z(0.0));
    // Where the middles move with time, they are known only to lie in the bounds.
    if by_middles.is_endless() { front.moved(reversed(back)).intersection(plane) } else { by_middles }
}

fn reversed(offsets: Aabb) -> Aabb {
    Aabb::new(-offsets.high, -offsets.low)
}

/// How far its axis leans for each unit along Z.
fn lean(known: &Known) -> f32 {
    (shift(known).extent().length() / known.span("depth").smallest().max(1e-12)).min(1e3)
}

fn loft() -> Kind {
    Kind::solid("loft", "A solid that turns from one 2D shape into another along Z, and leads from middle to middle.")
        .also(&["transition", "bridge", "adapter"])
        .with(profile("back", "The outline at the back."))
        .with(profile("front", "The outline at the front."))
        .with(depth(1.0).unproven())
        .influence(mixed_influence)
        .bounds(|known| {
            let ([back, front], shift) = (known.operands, shift(known));
            drawn_out(known, back.union(front).union(back.moved(shift)).union(front.moved(reversed(shift))))
        })
        .growth(|_| 0.0)
        .stretch(|known| shear_stretch(lean(known)))
        .slope(|known| {
            // How much the two distances can differ, with the middles brought together.
            let difference = known.operands[0].moved(shift(known)).union(known.operands[1]).size().length();
            (difference / known.span("depth").smallest() + lean(known)).hypot(1.0).min(1e3)
        })
        .formula(
            "
            // Each profile slides along the line between the two middles, so that they overlap in every slice.
            fn loft_space(p: vec3f, back: vec3f, front: vec3f, depth: f32) -> vec3f {
                return vec3f(p.xy - loft_share(p, depth) * (front.xy - back.xy), 0.0);
            }
            fn loft_second_space(p: vec3f, back: vec3f, front: vec3f, depth: f32) -> vec3f {
                return loft_space(p, back, front, depth) + vec3f(front.xy - back.xy, 0.0);
            }
            fn loft_share(p: vec3f, depth: f32) -> f32 {
                return saturate(p.z / max(depth, 1e-12) + 0.5);
            }
            fn op_loft(a: f32, b: f32, p: vec3f, depth: f32) -> f32 {
                return corner(vec2f(mix(a, b, loft_share(p, depth)), abs(p.z) - 0.5 * depth));
            }",
        )
}
