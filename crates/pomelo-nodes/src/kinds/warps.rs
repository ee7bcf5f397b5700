//! Modifiers that move or bend the space that a shape lives in.

use glam::{Vec3, Vec3Swizzles};

use crate::{Aabb, Input, Kind, Known};

pub fn kinds() -> Vec<Kind> {
    vec![transform(), twist()]
}

/// A scale nearer to zero than this counts as this, as `transform`'s formula has it.
const LEAST_SCALE: f32 = 1e-12;

fn least_scale(known: &Known) -> f32 {
    known.span("scale").smallest().max(LEAST_SCALE)
}

fn transform() -> Kind {
    Kind::modifier("transform", "Scales a shape, then rotates it, then moves it.")
        .also(&["move", "translate", "rotate", "scale"])
        .with(Input::vector("translate", [0.0; 3], "How far to move it.").length())
        .with(Input::rotation())
        .with(Input::vector("scale", [1.0; 3], "The factor along each axis. A negative one mirrors."))
        .planar()
        .level(|known| known.level / least_scale(known))
        .growth(|known| least_scale(known) / known.largest("scale").max(LEAST_SCALE))
        .stretch(|known| 1.0 / least_scale(known))
        .bounds(|known| {
            let scaled = known.operands[0].scaled(known.span("scale").range());
            known.rotated(scaled, "rotation").moved(known.span("translate").range())
        })
        .formula(
            "
            fn transform_space(p: vec3f, translate: vec3f, rotation: vec4f, scale: vec3f) -> vec3f {
                return unrotate(p - translate, rotation) / select(scale, vec3f(1e-12), abs(scale) < vec3f(1e-12));
            }
            // Brings a distance measured in a scaled space back to this one.
            fn op_transform(a: f32, scale: vec3f) -> f32 {
                return a * max(min(abs(scale.x), min(abs(scale.y), abs(scale.z))), 1e-12);
            }",
        )
}

/// The most that a shear which moves points `rate` sideways per unit lengthens a step.
pub(super) fn shear_stretch(rate: f32) -> f32 {
    rate / 2.0 + (1.0 + rate * rate / 4.0).sqrt()
}

fn twist_stretch(known: &Known) -> f32 {
    shear_stretch(known.largest("degrees_per_unit").to_radians() * known.operands[0].extent().xz().length())
}

fn twist() -> Kind {
    Kind::modifier("twist", "Turns each slice of a shape about Y, more the higher it lies.")
        .also(&["spiral", "wring"])
        .with(Input::number("degrees_per_unit", 0.0, "The turn for each unit of height.").degrees())
        .slope(twist_stretch)
        .stretch(twist_stretch)
        .bounds(|known| {
            let heights = known.operands[0].scaled(known.span("degrees_per_unit").range());
            known.operands[0].turned(heights.scaled(Aabb::new(Vec3::Y, Vec3::Y)))
        })
        .formula(
            "
            fn twist_space(p: vec3f, degrees_per_unit: f32) -> vec3f {
                let turned = spin(p.xz, radians(degrees_per_unit) * p.y);
                return vec3f(turned.x, p.y, turned.y);
            }",
        )
}
