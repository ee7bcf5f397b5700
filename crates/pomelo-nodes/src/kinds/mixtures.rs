//! Operators that are neither union, subtraction nor intersection.

use super::operators::{blend_width, cut_material, joining, with_equal_operands};
use crate::{Aabb, Category, Input, Join, Kind, Known, Makes};

pub fn kinds() -> Vec<Kind> {
    vec![paint(), groove(), pipe(), xor(), morph()]
}

fn unjoined(name: &str, help: &str) -> Kind {
    Kind::shape(name, Category::Operator, Makes::SameAsOperands, help)
}

fn either(known: &Known) -> Aabb {
    known.operands[0].union(known.operands[1])
}

/// How much two shapes' distances can differ at one point.
fn greatest_difference(known: &Known) -> f32 {
    either(known).size().length()
}

/// In a mix of two distances, one can be as far above 0 as the other's depth outweighs.
pub(super) fn mixed_influence(known: &Known) -> f32 {
    let depths = known.operands.map(|bounds| bounds.size().max_element());
    known.level + depths.into_iter().filter(|depth| depth.is_finite()).fold(0.0, f32::max)
}

fn paint() -> Kind {
    joining(
        "paint",
        Join::Marking,
        "The first shape, with the material of each other shape wherever it lies inside that.",
    )
    .also(&["decal", "stain", "inlay", "colour"])
    .with(Input::size("k", 0.0, "How far the paint fades to each side of its edge.").sensitivity(0.0))
    .reach(blend_width)
    .formula(
        "
            // Only the material changes.
            fn op_paint(a: f32, k: f32) -> f32 {
                return a;
            }
            fn paint_share(b: f32, k: f32) -> f32 {
                return fade(-b, k);
            }",
    )
}

fn groove() -> Kind {
    unjoined("groove", "Cuts a channel into the first shape wherever another's surface crosses it.")
        .also(&["engrave", "seam", "panel line"])
        .with(Input::shapes("The shape to cut, then the shapes that say where."))
        .with(Input::size("width", 0.08, "The width of the channel.").sensitivity(0.5))
        .with(Input::size("depth", 0.06, "The depth of the channel."))
        .with(cut_material())
        .influence(|known| known.level + known.largest("depth").max(known.largest("width") / 2.0))
        .formula(
            "
            fn op_groove(a: f32, b: f32, width: f32, depth: f32) -> f32 {
                return max(a, min(0.5 * width - abs(b), a + depth));
            }
            fn groove_share(a: f32, b: f32, width: f32, depth: f32) -> f32 {
                return f32(op_groove(a, b, width, depth) > a);
            }",
        )
}

fn pipe() -> Kind {
    unjoined("pipe", "A tube along the line where two surfaces cross.")
        .also(&["weld", "bead", "piping"])
        .with(Input::shape("first", "One surface."))
        .with(Input::shape("second", "The other."))
        .with(Input::size("radius", 0.08, "The radius of the tube, where they cross squarely."))
        .level(|known| known.level + known.span("radius").high.x)
        .bounds(|known| known.operands[0].intersection(known.operands[1]))
        .slope(|_| std::f32::consts::SQRT_2)
        .formula(
            "
            fn op_pipe(a: f32, b: f32, radius: f32) -> f32 {
                return length(vec2f(a, b)) - radius;
            }
            fn pipe_share() -> f32 {
                return 0.0;
            }",
        )
}

fn xor() -> Kind {
    with_equal_operands(unjoined("xor", "What is in one shape or the other, but not in both."))
        .also(&["exclusive or", "symmetric difference"])
        .bounds(either)
        .formula(
            "
            fn op_xor(a: f32, b: f32) -> f32 {
                return max(min(a, b), -max(a, b));
            }
            fn xor_share(a: f32, b: f32) -> f32 {
                return f32(abs(b) < abs(a));
            }",
        )
}

fn morph() -> Kind {
    unjoined("morph", "A shape part of the way from one to another.")
        .also(&["interpolate", "tween"])
        .with(Input::shape("first", "The shape at 0."))
        .with(Input::shape("second", "The shape at 1."))
        .with(Input::number("amount", 0.5, "How far it has gone.").between(0.0, 1.0))
        .influence(mixed_influence)
        .bounds(either)
        .rule(|rules| rules.sensitivity = |known, _| greatest_difference(known))
        .formula(
            "
            fn op_morph(a: f32, b: f32, amount: f32) -> f32 {
                return mix(a, b, saturate(amount));
            }
            fn morph_share(amount: f32) -> f32 {
                return saturate(amount);
            }",
        )
}
