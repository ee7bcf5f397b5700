//! The sine and its kin, all in radians.

use std::f32::consts::{FRAC_PI_2, PI};

use super::arithmetic::{function, unary};
use crate::{Aabb, Input, Kind, Known, Span, Type};

pub fn kinds() -> Vec<Kind> {
    vec![
        unary("sin", "sin(x)", "The sine of an angle in radians.", |known| known.span("x").sin()).also(&["wave"]),
        unary("cos", "cos(x)", "The cosine of an angle in radians.", cosine),
        unary("tan", "tan(x)", "The tangent of an angle in radians.", |known| match cosine(known).smallest() {
            0.0 => known.span("x").through(Aabb::ENDLESS, f32::INFINITY),
            least => known.span("x").rising(f32::tan, least.powi(-2)),
        }),
        unary("asin", "asin(clamp(x, T(-1.0), T(1.0)))", "The angle, in radians, that has this sine.", arcsine),
        unary("acos", "acos(clamp(x, T(-1.0), T(1.0)))", "The angle, in radians, that has this cosine.", |known| {
            Span::number(FRAC_PI_2) - arcsine(known)
        }),
        atan2(),
    ]
}

fn cosine(known: &Known) -> Span {
    (known.span("x") + Span::number(FRAC_PI_2)).sin()
}

fn arcsine(known: &Known) -> Span {
    let x = known.span("x");
    x.rising(|x| x.clamp(-1.0, 1.0).asin(), (1.0 - x.largest().min(1.0).powi(2)).sqrt().recip())
}

fn atan2() -> Kind {
    let inputs =
        [Input::number("y", 0.0, "The point's height."), Input::number("x", 1.0, "Its distance to the right.")];
    let help = "The angle of the point (x, y), in radians anticlockwise from +X.";
    function("atan2", help, inputs, Some(Type::Number), "bearing(vec2f(y, x))", |known| {
        let (x, y, angles) = (known.span("x"), known.span("y"), Span::between(-PI, PI));
        match x.low.x > 0.0 || y.smallest() > 0.0 {
            true => [x, y]
                .into_iter()
                .fold(angles, |all, part| all.moved_by(part, x.smallest().hypot(y.smallest()).recip())),
            false => (x + y).leaping(angles.range()),
        }
    })
    .also(&["angle", "arctangent"])
}
