//! The basic shapes that `clip-path` may be given (CSS Shapes Level 1), as SVG elements.

use glam::{DVec2, dvec2};
use svgtypes::TransformOrigin;

use super::css::{Component, is_comma, joined, words};
use super::transform::pixels;

pub fn is_shape(value: &str) -> bool {
    value.contains('(') && !value.starts_with("url(")
}

/// The name of the box that a shape is measured in.
pub fn reference_box(value: &str) -> &str {
    value.split([' ', ')']).find(|word| word.ends_with("-box")).unwrap_or("stroke-box")
}

fn length(word: &Component, whole: f64) -> Option<f64> {
    pixels(word.text.parse().ok()?, whole)
}

/// What comes before a keyword, and what comes after it.
fn split_at<'a>(words: &'a [Component<'a>], keyword: &str) -> (&'a [Component<'a>], &'a [Component<'a>]) {
    let mut parts = words.splitn(2, |word| word.text == keyword);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

fn ellipse(arguments: &[Component], is_circle: bool, size: DVec2) -> Option<String> {
    let (radii, place) = split_at(arguments, "at");
    let place =
        if place.is_empty() { "center".into() } else { Vec::from_iter(place.iter().map(|word| word.text)).join(" ") };
    let place: TransformOrigin = place.parse().ok()?;
    let centre = dvec2(pixels(place.x_offset, size.x)?, pixels(place.y_offset, size.y)?);
    let closest = centre.abs().min((size - centre).abs());
    let radius = match radii {
        [] if is_circle => DVec2::splat(closest.min_element()),
        [] => closest,
        [radius] => DVec2::splat(length(radius, size.length() / 2f64.sqrt())?),
        [x, y] => dvec2(length(x, size.x)?, length(y, size.y)?),
        _ => return None,
    };
    Some(format!(r#"ellipse cx="{}" cy="{}" rx="{}" ry="{}""#, centre.x, centre.y, radius.x, radius.y))
}

fn inset(arguments: &[Component], size: DVec2) -> Option<String> {
    let (margins, rounding) = split_at(arguments, "round");
    let [top, right, bottom, left] = match margins {
        [all] => [all; 4],
        [y, x] => [y, x, y, x],
        [top, x, bottom] => [top, x, bottom, x],
        [top, right, bottom, left] => [top, right, bottom, left],
        _ => return None,
    };
    let point = |x, y| Some(dvec2(length(x, size.x)?, length(y, size.y)?));
    let radius = match rounding {
        [] => DVec2::ZERO,
        [radius] => point(radius, radius)?,
        _ => return None,
    };
    let (low, high) = (point(left, top)?, size - point(right, bottom)?);
    let (DVec2 { x, y }, DVec2 { x: width, y: height }) = (low, high - low);
    let radius = radius * ((high - low) / (2.0 * radius)).min_element().min(1.0);
    Some(format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{}" ry="{}""#, radius.x, radius.y))
}

/// None if it cannot be read.
pub fn element(value: &str, corner: DVec2, size: DVec2) -> Option<String> {
    let parts = words(value);
    let function = parts.iter().find(|part| part.text.contains('('))?;
    let arguments = words(function.inner);
    let (rule, rest) = match &arguments[..] {
        [rule, _, rest @ ..] if matches!(rule.text, "nonzero" | "evenodd") => (rule.text, rest),
        all => ("nonzero", all),
    };
    let shape = match function.text.split_once('(')?.0 {
        name @ ("circle" | "ellipse") => ellipse(rest, name == "circle", size)?,
        "inset" => inset(rest, size)?,
        "polygon" => {
            let point = |pair: &[Component]| {
                Some(format!("{} {} ", length(pair.first()?, size.x)?, length(pair.get(1)?, size.y)?))
            };
            format!(r#"polygon points="{}""#, rest.split(is_comma).map(point).collect::<Option<String>>()?)
        }
        "path" => format!(r#"path d="{}""#, joined(rest).replace(['"', '\'', '<', '&'], "")),
        _ => return None,
    };
    Some(format!(r#"<{shape} clip-rule="{rule}" transform="translate({} {})"/>"#, corner.x, corner.y))
}
