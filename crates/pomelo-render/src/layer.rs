//! What a picture's pixels hold.

use glam::{Vec2, Vec2Swizzles, Vec3};
use image::Rgba;

/// In the order of film.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    #[default]
    Color,
    /// The colour with no backdrop, and with coverage as alpha that is not premultiplied.
    Cutout,
    /// The distance in front of the camera's plane, or 1e10 where there is nothing.
    Depth,
    /// The unit normal in the scene's space, or 0 where there is nothing.
    Normal,
    /// The material id, or -1 where there is nothing.
    Material,
    /// A cutout that is premultiplied, to lay over something on the screen.
    Overlay,
}

/// What passes.wgsl writes where there is nothing. It is no depth, normal or id.
const MISSED: u32 = 0x8000_8000;

impl Layer {
    /// Whether its pixels are packed numbers from one ray each, which [`Layer::unpacked`] reads.
    pub fn is_pass(self) -> bool {
        !matches!(self, Self::Color | Self::Cutout | Self::Overlay)
    }

    /// A pixel as three numbers. A single number fills all three.
    pub fn unpacked(self, pixel: Rgba<u8>) -> Vec3 {
        match (self, u32::from_le_bytes(pixel.0)) {
            (Self::Color | Self::Cutout | Self::Overlay, _) => {
                Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel]) / 255.0))
            }
            (Self::Depth, MISSED) => Vec3::splat(pomelo_nodes::EMPTY_DISTANCE),
            (Self::Depth, bits) => Vec3::splat(f32::from_bits(bits)),
            (Self::Material, MISSED) => Vec3::NEG_ONE,
            (Self::Material, id) => Vec3::splat(id as f32),
            (Self::Normal, MISSED) => Vec3::ZERO,
            (Self::Normal, bits) => {
                let place = Vec2::from([bits, bits >> 16].map(|half| f32::from(half as i16) / f32::from(i16::MAX)));
                let z = 1.0 - place.abs().element_sum();
                if z < 0.0 { place.signum() * (1.0 - place.yx().abs()) } else { place }.extend(z).normalize()
            }
        }
    }
}
