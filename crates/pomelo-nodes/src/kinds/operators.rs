//! Hard, smooth, chamfered and stepped union, intersection and subtraction.

use crate::{Input, Join, Kind, Known};

pub fn kinds() -> Vec<Kind> {
    let hard_and_smooth = [union(), subtract(), intersect(), smooth_union(), smooth_subtract(), smooth_intersect()];
    [&hard_and_smooth[..], &chamfered(), &stepped()].concat()
}

pub(super) fn joining(name: &str, join: Join, help: &str) -> Kind {
    let kind = Kind::operator(name, join, help);
    match join {
        Join::Union | Join::Intersection => with_equal_operands(kind),
        Join::Marking => kind.with(Input::shapes("The shape to mark, then the shapes that say where.")),
        Join::Subtraction => kind.with(Input::shapes("The shape to cut, then the cutters.")).with(cut_material()),
    }
}

/// For an operator to which the first operand is no more than the others.
pub(super) fn with_equal_operands(kind: Kind) -> Kind {
    kind.with(Input::shapes("The operands, taken in order.")).rule(|rules| rules.skips_empty_first = true)
}

pub(super) fn cut_material() -> Input {
    Input::material("cut_material", "Other than 0, the material id of the cut faces.")
}

fn smooth(name: &str, join: Join, help: &str) -> Kind {
    let width = Input::size("k", 0.25, "The width of the blend. At 0 or less the edge is sharp.").sensitivity(0.25);
    joining(name, join, help).with(Input { takes_less: true, ..width }).reach(blend_width)
}

pub(super) fn blend_width(known: &Known) -> f32 {
    known.span("k").high.x.max(0.0)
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

/// A union, a subtraction and an intersection with the same kind of edge. `least` is the union's distance, as a
/// function of `a`, `b` and the `inputs`. It must equal `min(a, b)` where those are `k` apart, and be no steeper.
fn family(prefix: &str, edges: &str, inputs: &[Input], least: &str) -> [Kind; 3] {
    let declared: String = inputs.iter().map(|input| format!(", {}: f32", input.name)).collect();
    let passed: String = inputs.iter().map(|input| format!(", {}", input.name)).collect();
    [
        ("union", Join::Union, "A union", least.to_owned(), "b < a"),
        (
            "subtract",
            Join::Subtraction,
            "A subtraction",
            format!("return -op_{prefix}_union(-a, b{passed});"),
            "-b > a",
        ),
        (
            "intersect",
            Join::Intersection,
            "An intersection",
            format!("return -op_{prefix}_union(-a, -b{passed});"),
            "b > a",
        ),
    ]
    .map(|(operation, join, what, body, second_wins)| {
        let name = format!("{prefix}_{operation}");
        let kind = joining(&name, join, &format!("{what} with {edges}.")).reach(blend_width);
        inputs.iter().cloned().fold(kind, Kind::with).formula(&format!(
            "
            fn op_{name}(a: f32, b: f32{declared}) -> f32 {{
                {body}
            }}
            fn {name}_share(a: f32, b: f32) -> f32 {{
                return f32({second_wins});
            }}"
        ))
    })
}

fn chamfered() -> [Kind; 3] {
    let width = Input::size("k", 0.15, "How far the bevel reaches along each face.").sensitivity(0.5);
    family("chamfer", "bevelled edges", &[width], "return min(min(a, b), 0.5 * (a + b - k));")
        .map(|kind| kind.also(&["bevel"]))
}

fn stepped() -> [Kind; 3] {
    let inputs = [
        Input::size("k", 0.25, "How far the stairs reach along each face."),
        Input::whole("steps", 2, [1, 256], "How many steps."),
    ];
    let least = "// The nearest step's edge lies `rise` from the first face, and the rest of k from the second.
                let flights = whole_number(steps, 1.0, 256.0) + 1.0;
                let tread = max(k, 1e-20) / flights;
                let rise = tread * whole_number(0.5 * (a - b + k) / tread, 0.0, flights);
                return min(min(a, b), max(a - rise, b + rise - tread * flights));";
    family("stepped", "stairs along its edges", &inputs, least).map(|kind| kind.also(&["stairs", "terrace"]))
}
