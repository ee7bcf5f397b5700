//! Modifiers that move a shape's surface in or out.

use crate::{Input, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![offset(), shell(), displace()]
}

fn offset() -> Kind {
    Kind::modifier("offset", "Grows a shape evenly, which rounds its edges, or shrinks it.")
        .also(&["inflate", "grow", "shrink", "round"])
        .with(Input::number("amount", 0.1, "How far the surface moves outward.").length())
        .planar()
        .has_sheets(|known| known.span("amount").low.x < 0.0)
        .level(|known| known.level + known.span("amount").high.x)
        .influence(|known| known.level + known.largest("amount"))
        .formula(
            "
            fn op_offset(a: f32, amount: f32) -> f32 {
                return a - amount;
            }
            fn offset_disc(a: vec3f, amount: f32) -> vec3f {
                return a + vec3f(0.0, 0.0, amount);
            }",
        )
}

fn shell() -> Kind {
    Kind::modifier("shell", "Hollows a shape out, and leaves a wall just inside its surface.")
        .also(&["hollow", "onion", "outline", "wall"])
        .with(Input::size("thickness", 0.08, "The thickness of the wall."))
        .influence(|known| known.level + known.largest("thickness"))
        .has_sheets(|known| known.span("thickness").low.x <= 0.0)
        .growth(|_| 1.0)
        .formula(
            "
            fn op_shell(a: f32, thickness: f32) -> f32 {
                return max(a, -a - thickness);
            }
            fn shell_disc(a: vec3f, thickness: f32) -> vec3f {
                return vec3f(a.xy, min(a.z, 0.5 * thickness));
            }",
        )
}

fn displace() -> Kind {
    Kind::modifier("displace", "Raises and lowers a shape's surface by a pattern.")
        .also(&["bump", "roughen", "terrain", "texture"])
        .with(Input::number("pattern", 0.0, "Wire in noise, or any other value that depends on position."))
        .with(Input::number("amount", 0.1, "How far the surface moves outward where the pattern is 1.").length())
        .level(|known| known.level + (known.span("pattern") * known.span("amount")).high.x)
        .influence(|known| known.level + (known.span("pattern") * known.span("amount")).largest())
        .rule(|rules| {
            rules.sensitivity = |known, input| known.largest(if input.name == "amount" { "pattern" } else { "amount" })
        })
        .formula(
            "
            fn op_displace(a: f32, pattern: f32, amount: f32) -> f32 {
                return a - pattern * amount;
            }",
        )
}
