//! Hard and smooth union, intersection and subtraction.

use crate::{Input, Join, Kind};

pub fn kinds() -> Vec<Kind> {
    vec![union(), subtract(), intersect(), smooth_union(), smooth_subtract(), smooth_intersect()]
}

pub(super) fn joining(name: &str, join: Join, help: &str) -> Kind {
    let kind = Kind::operator(name, join, help);
    match join {
        Join::Union | Join::Intersection => kind.with(Input::shapes("The operands, taken in order.")),
        Join::Subtraction => kind
            .with(Input::shapes("The shape to cut, then the cutters."))
            .with(Input::material("cut_material", "Other than 0, the material id of the cut faces.")),
    }
}

fn smooth(name: &str, join: Join, help: &str) -> Kind {
    joining(name, join, help)
        .with(Input::size("k", 0.25, "The width of the blend. At 0 the edge is sharp.").sensitivity(0.25))
        .reach(|known| known.span("k").high.x.max(0.0))
}

fn union() -> Kind {
    joining("union", Join::Union, "Everything that is in any of the shapes.")
        .also(&["join", "merge", "combine"])
        .formula(
            "
        fn op_union(a: f32, b: f32) -> f32 {
            return min(a, b);
        }
        fn union_share(a: f32, b: f32) -> f32 {
            return f32(b < a);
        }",
        )
}

fn subtract() -> Kind {
    joining("subtract", Join::Subtraction, "The first shape with the others cut out of it.")
        .also(&["difference", "cut", "carve"])
        .formula(
            "
            fn op_subtract(a: f32, b: f32) -> f32 {
                return max(a, -b);
            }
            fn subtract_share(a: f32, b: f32) -> f32 {
                return f32(-b > a);
            }",
        )
}

fn intersect() -> Kind {
    joining("intersect", Join::Intersection, "Only what is in all of the shapes.").also(&["common", "overlap"]).formula(
        "
        fn op_intersect(a: f32, b: f32) -> f32 {
            return max(a, b);
        }
        fn intersect_share(a: f32, b: f32) -> f32 {
            return f32(b > a);
        }",
    )
}

fn smooth_union() -> Kind {
    smooth("smooth_union", Join::Union, "A union that melts the shapes together.")
        .also(&["blend", "melt", "metaball", "fillet"])
        .formula(
            "
            fn op_smooth_union(a: f32, b: f32, k: f32) -> f32 {
                return smin(a, b, k);
            }
            fn smooth_union_share(a: f32, b: f32, k: f32) -> f32 {
                return fade(a - b, k);
            }",
        )
}

fn smooth_subtract() -> Kind {
    smooth("smooth_subtract", Join::Subtraction, "A subtraction with rounded rims.")
        .also(&["smooth difference", "scoop"])
        .formula(
            "
            fn op_smooth_subtract(a: f32, b: f32, k: f32) -> f32 {
                return -smin(-a, b, k);
            }
            fn smooth_subtract_share(a: f32, b: f32, k: f32) -> f32 {
                return fade(-b - a, k);
            }",
        )
}

fn smooth_intersect() -> Kind {
    smooth("smooth_intersect", Join::Intersection, "An intersection with rounded edges.").formula(
        "
        fn op_smooth_intersect(a: f32, b: f32, k: f32) -> f32 {
            return -smin(-a, -b, k);
        }
        fn smooth_intersect_share(a: f32, b: f32, k: f32) -> f32 {
            return fade(b - a, k);
        }",
    )
}
