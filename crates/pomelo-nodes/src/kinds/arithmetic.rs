//! Arithmetic. A formula written with the type `T` works on numbers, and on vectors per component.

use glam::Vec3;

use crate::{Aabb, Input, InputType, Kind, Known, Span, Type, ValueRule};

pub fn kinds() -> Vec<Kind> {
    vec![
        binary("add", 0.0, "a + b", "The sum of a and b.", |known| known.span("a") + known.span("b"))
            .also(&["plus", "sum"]),
        binary("minus", 0.0, "a - b", "a less b.", |known| known.span("a") - known.span("b")).also(&["take away"]),
        binary("multiply", 1.0, "a * b", "a times b.", |known| known.span("a") * known.span("b"))
            .also(&["times", "product"]),
        divide(),
        modulo(),
        binary("power", 2.0, POWER, "a to the power b. A negative a counts as positive.", power_span)
            .also(&["exponent"]),
        unary("sqrt", "sqrt(max(x, T(0.0)))", "The square root, or 0 below zero.", |known| {
            known.span("x").rising(|x| x.max(0.0).sqrt(), 0.5 / known.span("x").smallest().sqrt())
        })
        .also(&["square root"]),
        unary("abs", "abs(x)", "x without its sign.", |known| known.span("x").abs()).also(&["absolute"]),
        unary("floor", "floor(x)", "The nearest whole number that is not above x.", |known| {
            let x = known.span("x");
            Span { jump: x.jump + if x.varies() { 3f32.sqrt() } else { 0.0 }, ..x.rising(f32::floor, 1.0) }
        })
        .also(&["round down", "quantize"]),
        unary("fract", "fract(x)", "How far x lies above its floor.", |known| {
            wrapped(known.span("x"), Span::between(0.0, 1.0).range())
        })
        .also(&["sawtooth", "loop"]),
        binary("min", 0.0, "min(a, b)", "The lesser of a and b.", |known| known.span("a").min(known.span("b")))
            .also(&["minimum", "least"]),
        binary("max", 0.0, "max(a, b)", "The greater of a and b.", |known| known.span("a").max(known.span("b")))
            .also(&["maximum", "greatest"]),
        clamp(),
        mix(),
        remap(),
        smoothstep(),
    ]
}

const POWER: &str = "exp2(min(b * log2(max(abs(a), T(1e-30))), T(120.0)))";

/// A value node whose formula is one expression of its inputs. With no type, it gives a vector if it is given one.
pub(super) fn function<const N: usize>(
    name: &str,
    help: &str,
    inputs: [Input; N],
    gives: Option<Type>,
    expression: &str,
    rule: ValueRule,
) -> Kind {
    let declared = inputs.each_ref().map(|input| match input.ty {
        InputType::Components => format!("{}: T", input.name),
        InputType::Number => format!("{}: f32", input.name),
        _ => format!("{}: vec3f", input.name),
    });
    let result = gives.map_or("T", |ty| if ty == Type::Number { "f32" } else { "vec3f" });
    (inputs.into_iter().fold(Kind::value(name, help), Kind::with).gives("value", gives, rule))
        .formula(&format!("fn {name}_value({}) -> {result} {{\n    return {expression};\n}}", declared.join(", ")))
}

fn argument() -> Input {
    Input::components("x", 0.0, "The argument.")
}

pub(super) fn unary(name: &str, expression: &str, help: &str, rule: ValueRule) -> Kind {
    function(name, help, [argument()], None, expression, rule)
}

fn binary(name: &str, default: f32, expression: &str, help: &str, rule: ValueRule) -> Kind {
    let inputs = [
        Input::components("a", default, "The first argument."),
        Input::components("b", default, "The second argument."),
    ];
    function(name, help, inputs, None, expression, rule)
}

/// A value that wraps round within `range` as `argument` changes.
fn wrapped(argument: Span, range: Aabb) -> Span {
    Span { slope: argument.slope, ..argument.leaping(range) }
}

fn divide() -> Kind {
    let expression = "select(a / select(b, T(1.0), b == T(0.0)), T(0.0), b == T(0.0))";
    binary("divide", 1.0, expression, "a divided by b, or 0 where b is 0.", |known| {
        known.span("a") * known.span("b").inverse()
    })
    .also(&["ratio", "over"])
}

fn modulo() -> Kind {
    let expression = "select(a - b * floor(a / select(b, T(1.0), b == T(0.0))), T(0.0), b == T(0.0))";
    let help = "What is left of a after whole steps of b. It has the sign of b, and is 0 where b is 0.";
    binary("modulo", 1.0, expression, help, |known| {
        let range = known.span("b").range().union(Aabb::centred(Vec3::ZERO));
        wrapped(known.span("a") + known.span("b"), range)
    })
    .also(&["remainder", "wrap"])
}

fn power_span(known: &Known) -> Span {
    let size = known.span("a").abs().rising(|a| a.max(1e-30), 1.0);
    let (exponent, logarithm) = (known.span("b"), size.rising(f32::log2, 0.0));
    let raised = |exponent: Span| (exponent * logarithm).rising(|x| x.min(120.0).exp2(), 0.0);
    let (result, by_base) = (raised(exponent), exponent * raised(exponent - Span::number(1.0)));
    let bounded = |steepest: f32| if steepest > 1e12 { f32::INFINITY } else { steepest };
    result.moved_by(size, bounded(by_base.largest())).moved_by(exponent, bounded((result * logarithm).largest()))
}

fn clamp() -> Kind {
    let inputs = [
        argument(),
        Input::components("least", 0.0, "The result is not below this."),
        Input::components("most", 1.0, "The result is not above this."),
    ];
    function("clamp", "x, held between two limits.", inputs, None, "min(max(x, least), most)", |known| {
        known.span("x").max(known.span("least")).min(known.span("most"))
    })
    .also(&["limit", "saturate"])
}

fn mix() -> Kind {
    let inputs = [
        Input::components("a", 0.0, "The result where t is 0."),
        Input::components("b", 1.0, "The result where t is 1."),
        Input::components("t", 0.5, "How far from a to b."),
    ];
    function("mix", "Part of the way from a to b.", inputs, None, "mix(a, b, t)", |known| {
        known.span("a").mix(known.span("b"), known.span("t"))
    })
    .also(&["lerp", "interpolate"])
}

/// How far `x` is from one input to another, from 0 to 1. Where those are equal it is a step.
fn progress(known: &Known, start: &str, end: &str) -> Span {
    let (along, width) = (known.span("x") - known.span(start), known.span(end) - known.span(start));
    match width.smallest() {
        0.0 => (along + width).leaping(Span::between(0.0, 1.0).range()),
        _ => (along * width.inverse()).saturate(),
    }
}

fn remap() -> Kind {
    let inputs = [
        argument(),
        Input::components("from_start", -1.0, "One end of the range of x."),
        Input::components("from_end", 1.0, "Its other end."),
        Input::components("to_start", 0.0, "The result at `from_start`, and beyond it."),
        Input::components("to_end", 1.0, "The result at `from_end`, and beyond it."),
    ];
    let expression = "mix(to_start, to_end, saturate((x - from_start) / select(from_end - from_start, T(1e-20), from_end == from_start)))";
    function("remap", "Carries x from one range to another.", inputs, None, expression, |known| {
        known.span("to_start").mix(known.span("to_end"), progress(known, "from_start", "from_end"))
    })
    .also(&["map range", "fit"])
}

fn smoothstep() -> Kind {
    let inputs = [
        argument(),
        Input::components("start", 0.0, "The result is 0 here, and beyond."),
        Input::components("end", 1.0, "The result is 1 here, and beyond."),
    ];
    let expression = "smoothstep(T(0.0), T(1.0), (x - start) / select(end - start, T(1e-20), end == start))";
    function("smoothstep", "Eases from 0 to 1 as x goes from start to end.", inputs, None, expression, |known| {
        progress(known, "start", "end").rising(|t| t * t * (3.0 - 2.0 * t), 1.5)
    })
    .also(&["ease", "step", "threshold"])
}
