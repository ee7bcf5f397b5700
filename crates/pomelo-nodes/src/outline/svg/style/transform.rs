//! CSS transforms as matrices (CSS Transforms Levels 1 and 2).

use cssparser::Token;
use glam::{DMat2, DMat3, DMat4, DVec2, DVec3, dvec2, dvec3};
use svgtypes::{Length, LengthUnit, TransformOrigin};

use super::Style;
use super::css::{Component, is_comma, words};
use super::value::Unusable::{self, Invalid, Unreadable};

/// None if it depends on a font.
pub fn pixels(length: Length, whole: f64) -> Option<f64> {
    let unit = match length.unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::Percent => whole / 100.0,
        LengthUnit::In => 96.0,
        LengthUnit::Cm => 96.0 / 2.54,
        LengthUnit::Mm => 96.0 / 25.4,
        LengthUnit::Pt => 96.0 / 72.0,
        LengthUnit::Pc => 16.0,
        _ => return None,
    };
    Some(length.number * unit)
}

fn number(word: &Component) -> Result<f64, Unusable> {
    match word.token {
        Token::Number { value, .. } | Token::Percentage { unit_value: value, .. } => Ok(value.into()),
        Token::Function(_) => Err(Unreadable),
        _ => Err(Invalid),
    }
}

fn length(word: &Component, whole: f64) -> Result<f64, Unusable> {
    match word.token {
        Token::Number { value, .. } if value != 0.0 => Err(Invalid),
        _ => word.text.parse().ok().and_then(|length| pixels(length, whole)).ok_or(Unreadable),
    }
}

fn radians(word: &Component) -> Result<f64, Unusable> {
    match word.token {
        Token::Number { value, .. } if value != 0.0 => Err(Invalid),
        _ => word.text.parse::<svgtypes::Angle>().map(|angle| angle.to_degrees().to_radians()).map_err(|_| Unreadable),
    }
}

fn function(name: &str, arguments: &str, size: DVec2) -> Result<DMat4, Unusable> {
    let mut arguments = words(arguments);
    arguments.retain(|word| !is_comma(word));
    let translate = |x, y| DMat4::from_translation(dvec3(x, y, 0.0));
    let scale = |x, y| DMat4::from_scale(dvec3(x, y, 1.0));
    let skew =
        |x: f64, y: f64| DMat4::from_mat3(DMat3::from_mat2(DMat2::from_cols(dvec2(1.0, y.tan()), dvec2(x.tan(), 1.0))));
    let numbers = || arguments.iter().map(number).collect::<Result<Vec<_>, _>>();
    Ok(match (&*name.to_ascii_lowercase(), &arguments[..]) {
        ("translate" | "translatex", [x]) => translate(length(x, size.x)?, 0.0),
        ("translatey", [y]) => translate(0.0, length(y, size.y)?),
        ("translate" | "translate3d", [x, y, ..]) => translate(length(x, size.x)?, length(y, size.y)?),
        ("translatez" | "scalez", [_]) => DMat4::IDENTITY,
        ("scale", [both]) => scale(number(both)?, number(both)?),
        ("scalex", [x]) => scale(number(x)?, 1.0),
        ("scaley", [y]) => scale(1.0, number(y)?),
        ("scale" | "scale3d", [x, y, ..]) => scale(number(x)?, number(y)?),
        ("rotate" | "rotatez", [angle]) => DMat4::from_rotation_z(radians(angle)?),
        ("rotatex", [angle]) => DMat4::from_rotation_x(radians(angle)?),
        ("rotatey", [angle]) => DMat4::from_rotation_y(radians(angle)?),
        ("rotate3d", [x, y, z, angle]) => {
            let axis = dvec3(number(x)?, number(y)?, number(z)?).try_normalize().ok_or(Invalid)?;
            DMat4::from_axis_angle(axis, radians(angle)?)
        }
        ("skew" | "skewx", [x]) => skew(radians(x)?, 0.0),
        ("skewy", [y]) => skew(0.0, radians(y)?),
        ("skew", [x, y]) => skew(radians(x)?, radians(y)?),
        ("matrix", _) if let [a, b, c, d, e, f] = numbers()?[..] => {
            translate(e, f) * DMat4::from_mat3(DMat3::from_cols(dvec3(a, b, 0.0), dvec3(c, d, 0.0), DVec3::Z))
        }
        ("matrix3d", _) if let all @ [_, _, _, 0.0, _, _, _, 0.0, _, _, _, 0.0, _, _, _, 1.0] = &numbers()?[..] => {
            DMat4::from_cols_slice(all)
        }
        _ => return Err(Unreadable),
    })
}

fn list(text: &str, size: DVec2) -> Result<DMat4, Unusable> {
    words(text).iter().try_fold(DMat4::IDENTITY, |so_far, word| match &word.token {
        Token::Function(name) => Ok(so_far * function(name, word.inner, size)?),
        _ => Err(Invalid),
    })
}

pub fn check(text: &str) -> Result<(), Unusable> {
    list(text, DVec2::ONE).map(drop)
}

/// The `transform` attribute has a syntax of its own.
pub fn from_attribute(text: &str) -> Option<String> {
    let svgtypes::Transform { a, b, c, d, e, f } = text.parse().ok()?;
    Some(format!("matrix({a:e},{b:e},{c:e},{d:e},{e:e},{f:e})"))
}

/// The properties that transform an element, in the order in which they are multiplied.
pub const PROPERTIES: [&str; 4] = ["translate", "rotate", "scale", "transform"];

/// An element's `transform` and `transform-origin` attributes, given the corner and size of its reference box.
pub fn attributes(style: &Style, corner: DVec2, size: DVec2) -> Result<String, String> {
    let mut matrix = DMat4::IDENTITY;
    for name in PROPERTIES {
        let Some(text) = style.own(name).filter(|&text| text != "none") else { continue };
        match if name == "transform" { list(text, size) } else { function(name, text, size) } {
            Ok(next) => matrix *= next,
            Err(Invalid) => {}
            Err(Unreadable) => return Err(format!("`{name}: {text:.80}`")),
        }
    }
    let [a, b, _, _, c, d, _, _, _, _, _, _, e, f, _, _] = matrix.to_cols_array();
    let mut written = format!(r#" transform="matrix({a:e} {b:e} {c:e} {d:e} {e:e} {f:e})""#);
    let origin = match style.own("transform-origin").map(|text| (text, text.parse::<TransformOrigin>())) {
        Some((text, Ok(origin))) => {
            let offset = pixels(origin.x_offset, size.x).zip(pixels(origin.y_offset, size.y));
            Some(corner + DVec2::from(offset.ok_or_else(|| format!("`transform-origin: {text:.80}`"))?))
        }
        _ => (corner != DVec2::ZERO).then_some(corner),
    };
    written.extend(origin.map(|DVec2 { x, y }| format!(r#" transform-origin="{x:e} {y:e}""#)));
    Ok(written)
}
