//! Numbers and users' text as they are written in a shader.

use glam::Vec4;
use unicode_normalization::UnicodeNormalization;

/// The shortest text that reads back as the same `f32`, with a point or an exponent.
pub fn number(value: f32) -> String {
    let shortest = format!("{value:?}");
    // Compilers read a 64-bit float first, and rounding twice can land on a neighbour.
    if shortest.parse().is_ok_and(|wide: f64| wide as f32 == value) {
        shortest
    } else {
        format!("{:?}", f64::from(value))
    }
}

/// The first `width` components.
pub fn value(value: Vec4, width: usize) -> String {
    let mut parts: Vec<_> = value.to_array()[..width].iter().copied().map(number).collect();
    if parts.iter().all(|part| *part == parts[0]) {
        parts.truncate(1);
    }
    if width == 1 { parts.remove(0) } else { format!("vec{width}f({})", parts.join(", ")) }
}

/// Text that stays inside a line comment, in any language or page that the shader is put in.
pub fn comment(text: &str) -> String {
    let is_harmless = |letter: char| letter.is_alphanumeric() || " .,:;!()[]_+-='\"&%#".contains(letter);
    let safe: String = text.nfc().map(|letter| if is_harmless(letter) { letter } else { ' ' }).collect();
    safe.split_whitespace().collect::<Vec<_>>().join(" ")
}
