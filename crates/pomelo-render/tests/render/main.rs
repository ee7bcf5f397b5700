//! Pictures, on whatever GPU there is.

mod aids;
mod cameras;
mod catalogue;
mod classic;
mod exports;
mod host;
mod live;
mod outputs;
mod solids;
mod ways;

use std::sync::{Arc, LazyLock};

use glam::UVec2;
use image::RgbaImage;
use pomelo_field::Program;
use pomelo_render::{Gpu, Renderer, Shot, Way};
use pomelo_scene::Scene;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

pub const TIME: f32 = 0.6;

pub fn shot(scene: &Scene, size: [u32; 2], way: Way) -> Shot {
    Shot { way, ..Shot::new(Arc::new(Program::lower(scene).unwrap()), TIME, UVec2::from(size)).unwrap() }
}

pub fn still(shot: &Shot) -> RgbaImage {
    Renderer::new(&GPU).unwrap().still(shot).unwrap()
}

/// The percentage of pixels that differ by more than 8/255.
pub fn percent_off(a: &RgbaImage, b: &RgbaImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let off = a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8));
    100.0 * off.count() as f32 / a.pixels().len() as f32
}

/// On failure, both pictures are left in the target folder.
#[track_caller]
pub fn assert_alike(found: &RgbaImage, expected: &RgbaImage, most_percent: f32, what: &str) {
    let off = percent_off(found, expected);
    if off > most_percent {
        let path = |which| format!("{}/{what} {which}.png", env!("CARGO_TARGET_TMPDIR"));
        found.save(path("found")).and_then(|()| expected.save(path("expected"))).unwrap();
        panic!("{what}: {off}% of pixels are off. See {}", path("found"));
    }
}
