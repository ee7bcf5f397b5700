//! Numbers, vectors and colours: making them, and taking them apart.

use super::arithmetic::function;
use crate::{Aabb, Input, InputType, Kind, Known, Span, Type, Value};

pub fn kinds() -> Vec<Kind> {
    vec![number(), vector(), color(), hsv(), split(), length(), dot(), cross(), normalize()]
}

fn number() -> Kind {
    let value = Input::number("value", 1.0, "The number.");
    function("number", "One number that several inputs can share.", [value], Some(Type::Number), "value", |known| {
        known.span("value")
    })
    .also(&["constant", "value", "float"])
}

fn color() -> Kind {
    let value = Input::new("value", InputType::Color, Some(Value::Vector([0.96, 0.36, 0.4].into())), "The colour.");
    function("color", "One colour that several inputs can share.", [value], Some(Type::Color), "value", |known| {
        known.span("value")
    })
    .also(&["colour", "rgb"])
}

fn hsv() -> Kind {
    let inputs = [
        Input::number("hue", 0.0, "Red at 0, through green and blue, to red again at 1."),
        Input::number("saturation", 0.7, "From grey at 0 to pure at 1.").between(0.0, 1.0),
        Input::number("brightness", 0.9, "From black at 0 to full at 1.").between(0.0, 1.0),
    ];
    let formula = "saturate(brightness) * (1.0 - saturate(saturation) * saturate(2.0 - 6.0 * abs(fract(hue - vec3f(0.0, 1.0, 2.0) / 3.0) - 0.5)))";
    function("hsv", "A colour from its hue, saturation and brightness.", inputs, Some(Type::Color), formula, |known| {
        let colors = Span::between(0.0, 1.0).moved_by(known.span("hue"), 6.0);
        colors.moved_by(known.span("saturation"), 1.5).moved_by(known.span("brightness"), 1.8)
    })
    .also(&["hue", "rainbow"])
}

fn operand(name: &str, default: [f32; 3]) -> Input {
    Input::vector(name, default, "A vector.")
}

fn length() -> Kind {
    let inputs = [operand("vector", [0.0; 3])];
    function("length", "How long a vector is.", inputs, Some(Type::Number), "length(vector)", |known| {
        known.span("vector").length()
    })
    .also(&["magnitude", "distance"])
}

/// A product of `a` and `b` that stays in `range`, and is at most their lengths multiplied.
fn product(known: &Known, range: Aabb) -> Span {
    let (a, b) = (known.span("a"), known.span("b"));
    Span::within(range).moved_by(a, b.length().largest()).moved_by(b, a.length().largest())
}

fn dot() -> Kind {
    let inputs = [operand("a", [0.0; 3]), operand("b", [0.0, 1.0, 0.0])];
    let help = "The dot product: how far a reaches along b, times the length of b.";
    function("dot", help, inputs, Some(Type::Number), "dot(a, b)", |known| {
        let terms = known.span("a") * known.span("b");
        product(known, Span::between(terms.low.element_sum(), terms.high.element_sum()).range())
    })
}

fn cross() -> Kind {
    let inputs = [operand("a", [1.0, 0.0, 0.0]), operand("b", [0.0, 1.0, 0.0])];
    let help = "The cross product, which is square to both vectors.";
    function("cross", help, inputs, Some(Type::Vector), "cross(a, b)", |known| {
        product(known, Aabb::centred((known.span("a").length() * known.span("b").length()).high))
    })
}

fn normalize() -> Kind {
    let (inputs, formula) = ([operand("vector", [0.0, 1.0, 0.0])], "vector / max(length(vector), 1e-18)");
    function(
        "normalize",
        "A vector's direction, with length 1. Zero stays zero.",
        inputs,
        Some(Type::Vector),
        formula,
        |known| {
            Span::between(-1.0, 1.0).moved_by(known.span("vector"), known.span("vector").length().smallest().recip())
        },
    )
    .also(&["direction", "unit"])
}

fn vector() -> Kind {
    let inputs = [
        Input::number("x", 0.0, "The first component."),
        Input::number("y", 0.0, "The second component."),
        Input::number("z", 0.0, "The third component."),
    ];
    function("vector", "Makes a vector from three numbers.", inputs, Some(Type::Vector), "vec3f(x, y, z)", |known| {
        Span::vector(["x", "y", "z"].map(|input| known.span(input)))
    })
    .also(&["combine xyz", "vec3"])
}

fn split() -> Kind {
    Kind::value("split", "Takes a vector apart.")
        .also(&["separate xyz", "component"])
        .with(Input::vector("vector", [0.0; 3], "The vector."))
        .gives("x", Some(Type::Number), |known| known.span("vector").component(0))
        .gives("y", Some(Type::Number), |known| known.span("vector").component(1))
        .gives("z", Some(Type::Number), |known| known.span("vector").component(2))
        .formula(
            "
            fn split_x(vector: vec3f) -> f32 {
                return vector.x;
            }
            fn split_y(vector: vec3f) -> f32 {
                return vector.y;
            }
            fn split_z(vector: vec3f) -> f32 {
                return vector.z;
            }",
        )
}
