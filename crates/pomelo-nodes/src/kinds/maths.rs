//! Arithmetic. A formula written with the type `T` works on numbers, and on vectors per component.

use crate::{Input, Kind, Span, Type, ValueRule};

pub fn kinds() -> Vec<Kind> {
    vec![
        vector(),
        split(),
        binary("add", 0.0, "a + b", "The sum of a and b.", |known| known.span("a") + known.span("b"))
            .also(&["plus", "sum"]),
        binary("multiply", 1.0, "a * b", "a times b.", |known| known.span("a") * known.span("b"))
            .also(&["times", "product"]),
        unary("sin", "sin(x)", "The sine of an angle in radians.", |known| known.span("x").sin()).also(&["wave"]),
        unary("abs", "abs(x)", "x without its sign.", |known| known.span("x").abs()).also(&["absolute"]),
    ]
}

fn unary(name: &str, expression: &str, help: &str, rule: ValueRule) -> Kind {
    Kind::value(name, help)
        .with(Input::components("x", 0.0, "The argument."))
        .gives("value", None, rule)
        .formula(&format!("fn {name}_value(x: T) -> T {{\n    return {expression};\n}}"))
}

fn binary(name: &str, default: f32, expression: &str, help: &str, rule: ValueRule) -> Kind {
    Kind::value(name, help)
        .with(Input::components("a", default, "The first argument."))
        .with(Input::components("b", default, "The second argument."))
        .gives("value", None, rule)
        .formula(&format!("fn {name}_value(a: T, b: T) -> T {{\n    return {expression};\n}}"))
}

fn vector() -> Kind {
    Kind::value("vector", "Makes a vector from three numbers.")
        .also(&["combine xyz", "vec3"])
        .with(Input::number("x", 0.0, "The first component."))
        .with(Input::number("y", 0.0, "The second component."))
        .with(Input::number("z", 0.0, "The third component."))
        .gives("value", Some(Type::Vector), |known| Span::vector(["x", "y", "z"].map(|input| known.span(input))))
        .formula(
            "
            fn vector_value(x: f32, y: f32, z: f32) -> vec3f {
                return vec3f(x, y, z);
            }",
        )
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
