//! The properties that can change the ink, and their values in the terms of SVG 1.1, which usvg reads.

use color::{Srgb, parse_color};
use cssparser::Token;
use svgtypes::{FilterValueListParser, FontShorthand, FuncIRI, Length, LengthListParser, Paint};

use super::css::{Component, MAX_NESTING, is_comma, joined, words};
use super::{shape, transform};

/// Each with its initial value.
const INHERITED: [(&str, &str); 21] = [
    ("clip-rule", "nonzero"),
    ("color", "black"),
    ("color-interpolation", "sRGB"),
    ("color-interpolation-filters", "linearRGB"),
    ("fill", "black"),
    ("fill-opacity", "1"),
    ("fill-rule", "nonzero"),
    ("font-size", "medium"),
    ("marker-end", "none"),
    ("marker-mid", "none"),
    ("marker-start", "none"),
    ("paint-order", "normal"),
    ("stroke", "none"),
    ("stroke-dasharray", "none"),
    ("stroke-dashoffset", "0"),
    ("stroke-linecap", "butt"),
    ("stroke-linejoin", "miter"),
    ("stroke-miterlimit", "4"),
    ("stroke-opacity", "1"),
    ("stroke-width", "1"),
    ("visibility", "visible"),
];

/// Not inherited. Like all that are, an attribute of the same name sets them.
const PRESENTATION: &str = "clip-path display filter flood-color flood-opacity mask mask-type opacity overflow \
    stop-color stop-opacity transform transform-origin vector-effect";
/// These are properties of shapes only.
const GEOMETRY: &str = "x y width height cx cy r rx ry d";
const CSS_ONLY: &str = "transform-box translate rotate scale offset-path mix-blend-mode isolation background-color \
    mask-mode animation animation-fill-mode";

fn among(names: &'static str, name: &str) -> Option<&'static str> {
    names.split(' ').find(|&known| known == name)
}

fn inherited(name: &str) -> Option<(&'static str, &'static str)> {
    INHERITED.into_iter().find(|&(known, _)| known == name)
}

pub fn initial_if_inherited(name: &str) -> Option<&'static str> {
    inherited(name).map(|(_, initial)| initial)
}

/// The property that an attribute sets.
pub fn presentation(name: &str, on_shape: bool) -> Option<&'static str> {
    let known = inherited(name).map(|(known, _)| known).or_else(|| among(GEOMETRY, name).filter(|_| on_shape));
    known.or_else(|| among(PRESENTATION, name))
}

/// The properties that a declaration sets, of those that matter.
pub fn longhands(name: &str, on_shape: bool) -> Vec<&'static str> {
    match name {
        "marker" => vec!["marker-start", "marker-mid", "marker-end"],
        "mask-image" => vec!["mask"],
        "font" => vec!["font-size"],
        "background" => vec!["background-color"],
        _ => Vec::from_iter(presentation(name, on_shape).or_else(|| among(CSS_ONLY, name))),
    }
}

pub enum Unusable {
    /// A browser passes over it, as with `stroke="null"`.
    Invalid,
    /// A browser may well use it.
    Unreadable,
}

use Unusable::{Invalid, Unreadable};

fn color(text: &str, depth: u32) -> Result<String, Unusable> {
    if let Ok(color) = parse_color(text) {
        return Ok(format!("{:x}", color.to_alpha_color::<Srgb>().to_rgba8()));
    }
    match &words(text)[..] {
        [Component { token: Token::Ident(word), .. }] => match &*word.to_ascii_lowercase() {
            "currentcolor" => Ok("currentColor".into()),
            "canvas" | "field" | "window" => Ok("white".into()),
            word if word.ends_with("text") => Ok("black".into()),
            _ => Err(Invalid),
        },
        [Component { token: Token::Function(name), inner, .. }] if *name == "light-dark" && depth < MAX_NESTING => {
            color(&joined(words(inner).split(is_comma).next().unwrap_or_default()), depth + 1)
        }
        [srgb, profile] if profile.text.starts_with("icc-color(") => color(srgb.text, depth),
        _ if text.contains('(') => Err(Unreadable),
        _ => Err(Invalid),
    }
}

fn paint(text: &str) -> Result<String, Unusable> {
    match &*text.to_ascii_lowercase() {
        word @ ("none" | "context-fill" | "context-stroke") => Ok(word.into()),
        link if link.starts_with("url(") => match text.split_once(')') {
            _ if Paint::from_str(text).is_ok() => Ok(text.into()),
            Some((link, fallback)) if link.starts_with("url(#") => {
                Ok(format!("{link}) {}", color(fallback.trim(), 0)?))
            }
            _ => Err(Unreadable),
        },
        _ => color(text, 0),
    }
}

/// A value that has no variables left in it.
pub fn plain(name: &str, text: &str) -> Result<String, Unusable> {
    let checked = |is_readable: bool| if is_readable { Ok(text.into()) } else { Err(Unreadable) };
    let is_length = among(GEOMETRY, name).is_some() || matches!(name, "stroke-width" | "stroke-dashoffset");
    match name {
        "fill" | "stroke" => paint(text),
        "color" | "stop-color" | "flood-color" | "background-color" => color(text, 0),
        "font-size" => Ok(FontShorthand::from_str(text).map_or(text, |font| font.font_size).into()),
        "color-interpolation" | "color-interpolation-filters" => Ok(text.into()),
        _ if text.eq_ignore_ascii_case("none") => Ok("none".into()),
        "clip-path" if shape::is_shape(text) => Ok(text.into()),
        "mask-mode" => checked(text == "match-source"),
        "clip-path" | "mask" | "marker-start" | "marker-mid" | "marker-end" if text.contains('(') => {
            checked(FuncIRI::from_str(text).is_ok())
        }
        "filter" => checked(FilterValueListParser::from(text).all(|function| function.is_ok())),
        "transform" => transform::check(text).map(|()| text.into()),
        // What such an animation leaves on show is not in the drawing's own values.
        "animation" | "animation-fill-mode" => {
            checked(text.contains("infinite") || !text.contains("forwards") && !text.contains("both"))
        }
        "d" if let Some(quoted) = text.strip_prefix("path(") => Ok(quoted.replace(['"', '\'', ')', '\\'], "")),
        "d" => Ok(text.into()),
        _ if text.contains('(') => Err(Unreadable),
        "mix-blend-mode" if text.len() > 16 || text.contains([';', '/', '!']) => Err(Invalid),
        _ if is_length && text.parse::<Length>().is_err() => {
            // Such as `2rem`.
            let has_unit = matches!(words(text)[..], [Component { token: Token::Dimension { .. }, .. }]);
            Err(if has_unit { Unreadable } else { Invalid })
        }
        "stroke-dasharray" if LengthListParser::from(text).any(|length| length.is_err()) => Err(Invalid),
        "vector-effect" if !text.starts_with("non-scaling-stroke") => Err(Invalid),
        _ => Ok(text.to_ascii_lowercase()),
    }
}
