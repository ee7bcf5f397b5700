//! Colours, how they are laid over one another (Compositing and Blending Level 1), and which of them are ink.

use std::ops::Mul;

use glam::{Vec3, Vec4, vec3};
use usvg::BlendMode;

/// A colour is white if each of its sRGB channels reaches this.
const WHITE: f32 = 0.9;
/// A half, as eight bits can give it.
pub const HALF: f32 = 0.498;

#[derive(Clone, Copy, PartialEq)]
pub struct Pixel {
    /// sRGB, premultiplied.
    pub color: Vec4,
    /// The part of the opacity that is owed to paints other than white. By colour alone, a faint shadow on a white page
    /// could not be told from grey ink.
    pub ink: f32,
}

impl Pixel {
    pub const CLEAR: Self = Self { color: Vec4::ZERO, ink: 0.0 };

    /// From a premultiplied colour.
    pub fn new(color: Vec4) -> Self {
        Self { color, ink: if color.truncate().min_element() < WHITE * color.w { color.w } else { 0.0 } }
    }

    pub fn from_straight(color: Vec4) -> Self {
        let color = color.max(Vec4::ZERO).min(Vec4::ONE);
        Self::new((color.truncate() * color.w).extend(color.w))
    }

    pub fn straight(self) -> Vec4 {
        if self.alpha() > 0.0 { (self.color.truncate() / self.alpha()).extend(self.alpha()) } else { Vec4::ZERO }
    }

    pub fn alpha(self) -> f32 {
        self.color.w
    }

    pub fn is_ink(self) -> bool {
        let on_paper = self.color.truncate() + (1.0 - self.alpha());
        self.ink >= HALF && on_paper.min_element() < WHITE
    }

    pub fn over(self, below: Self, mode: BlendMode) -> Self {
        let (alpha, under) = (self.alpha(), below.color * (1.0 - self.alpha()));
        if mode == BlendMode::Normal {
            // White erases ink only if it is nearly opaque. A highlight just lightens it.
            let hidden = if alpha >= WHITE { alpha } else { self.ink };
            return Self { color: self.color + under, ink: self.ink + below.ink * (1.0 - hidden) };
        }
        let mixed = blend(below.straight().truncate(), self.straight().truncate(), mode).clamp(Vec3::ZERO, Vec3::ONE);
        let color = self.color * (1.0 - below.alpha()) + under + mixed.extend(1.0) * alpha * below.alpha();
        let ink = self.ink + below.ink * (1.0 - self.ink);
        if ink == 0.0 { Self::new(color) } else { Self { color, ink } }
    }
}

impl Mul<f32> for Pixel {
    type Output = Self;

    fn mul(self, opacity: f32) -> Self {
        Self { color: self.color * opacity, ink: self.ink * opacity }
    }
}

pub fn straight(color: usvg::Color, opacity: usvg::Opacity) -> Vec4 {
    (vec3(color.red.into(), color.green.into(), color.blue.into()) / 255.0).extend(opacity.get())
}

pub fn to_linear(straight: Vec4) -> Vec4 {
    let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    straight.truncate().map(decode).extend(straight.w)
}

pub fn to_srgb(straight: Vec4) -> Vec4 {
    let encode = |x: f32| if x <= 0.003_130_8 { x * 12.92 } else { 1.055 * x.powf(2.4f32.recip()) - 0.055 };
    straight.truncate().map(encode).extend(straight.w)
}

pub fn luminance(color: Vec3) -> f32 {
    color.dot(vec3(0.2126, 0.7152, 0.0722))
}

fn blend(back: Vec3, source: Vec3, mode: BlendMode) -> Vec3 {
    let each =
        |mix: fn(f32, f32) -> f32| Vec3::from_array([0, 1, 2].map(|channel| mix(back[channel], source[channel])));
    let saturation = |color: Vec3| color.max_element() - color.min_element();
    let saturated = |color: Vec3, like| (color - color.min_element()) * saturation(like) / saturation(color).max(1e-9);
    match mode {
        BlendMode::Normal => source,
        BlendMode::Multiply => back * source,
        BlendMode::Screen => back + source - back * source,
        BlendMode::Overlay => blend(source, back, BlendMode::HardLight),
        BlendMode::Darken => back.min(source),
        BlendMode::Lighten => back.max(source),
        BlendMode::ColorDodge => back / (1.0 - source).max(Vec3::splat(1e-9)),
        BlendMode::ColorBurn => 1.0 - (1.0 - back) / source.max(Vec3::splat(1e-9)),
        BlendMode::HardLight => each(|b, s| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) }),
        BlendMode::SoftLight => each(|b, s| {
            let lifted = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
            b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lifted - b }
        }),
        BlendMode::Difference => (back - source).abs(),
        BlendMode::Exclusion => back + source - 2.0 * back * source,
        BlendMode::PlusLighter => back + source,
        BlendMode::Hue => with_luminosity(saturated(source, back), back),
        BlendMode::Saturation => with_luminosity(saturated(back, source), back),
        BlendMode::Color => with_luminosity(source, back),
        BlendMode::Luminosity => with_luminosity(back, source),
    }
}

/// The specification's `SetLum`.
fn with_luminosity(color: Vec3, like: Vec3) -> Vec3 {
    let weights = vec3(0.3, 0.59, 0.11);
    let (level, chroma) = (like.dot(weights), color - color.dot(weights));
    let room = (level / (-chroma.min_element()).max(1e-9)).min((1.0 - level) / chroma.max_element().max(1e-9));
    level + chroma * room.min(1.0)
}
