//! A looping GIF. All frames share one palette and one dither pattern, so that what stands still does not flicker.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use color_quant::NeuQuant;
use glam::UVec2;
use image::RgbaImage;
use pomelo_scene::scratch_for;

use super::{Animation, Frames, OutputError};
use crate::{Layer, RenderError};

/// The palette is learnt from this many frames, drawn this small.
const PREVIEWS: usize = 12;
const PREVIEW_SIDE: f32 = 128.0;

/// The palette's last entry, which no colour has.
const CLEAR: u8 = 255;

fn palette(frames: &mut Frames, animation: &Animation) -> Result<NeuQuant, RenderError> {
    let mut colors = Vec::new();
    for number in animation.numbers().step_by(animation.numbers().count().div_ceil(PREVIEWS)) {
        let mut shot = frames.shot(number);
        let scale = (PREVIEW_SIDE / shot.size.max_element() as f32).min(1.0);
        shot.size = (shot.size.as_vec2() * scale).as_uvec2().max(UVec2::ONE);
        let picture = frames.draw_shot(&shot, 0.0)?;
        let shown = picture.pixels().filter(|pixel| pixel[3] >= 128);
        colors.extend(shown.map(|pixel| [pixel[0], pixel[1], pixel[2], 255]));
    }
    // Each shade counts once, or a large backdrop would take most of the palette.
    let shade = |color: &[u8; 4]| color.map(|channel| channel / 2);
    colors.sort_unstable_by_key(shade);
    colors.dedup_by_key(|color| shade(color));
    let colors = colors.as_flattened();
    // It learns too little from few pixels, so they are shown to it again.
    let colors = colors.repeat(400_000usize.div_ceil(colors.len().max(1)));
    Ok(NeuQuant::new(1, CLEAR.into(), &colors))
}

fn indexed(picture: &RgbaImage, palette: &NeuQuant) -> Vec<u8> {
    const DITHER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];
    let index = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
        let [r, g, b, _] = pixel.0.map(|channel| channel.saturating_add_signed(DITHER[y as usize % 4][x as usize % 4]));
        if pixel[3] < 128 { CLEAR } else { palette.index_of(&[r, g, b, 255]) as u8 }
    };
    picture.enumerate_pixels().map(index).collect()
}

pub fn make(frames: &mut Frames, animation: &Animation, path: &Path) -> Result<File, OutputError> {
    let [width, height] = frames.output.shot.size.to_array().map(|side| side as u16);
    let is_cutout = frames.output.shot.layer == Layer::Cutout;
    // Delays are whole hundredths of a second, so each makes up for the rounding of those before.
    let hundredths = |number: u32| (100.0 * f64::from(number) / f64::from(animation.fps)).round() as u64;
    let (file, palette) = (scratch_for(path)?, palette(frames, animation)?);
    let encoder = gif::Encoder::new(BufWriter::new(file), width, height, &palette.color_map_rgb());
    let mut encoder = encoder.map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let mut shown: Vec<u8> = Vec::new();
    for number in animation.numbers() {
        let mut pixels = indexed(&frames.draw(number)?, &palette);
        if !is_cutout {
            // What has not changed is left to show through, which packs far smaller.
            let last = std::mem::replace(&mut shown, pixels.clone());
            pixels.iter_mut().zip(last).filter(|(new, old)| **new == *old).for_each(|(new, _)| *new = CLEAR);
        }
        let frame = gif::Frame {
            delay: (hundredths(number + 1) - hundredths(number)) as u16,
            dispose: if is_cutout { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            ..gif::Frame::from_indexed_pixels(width, height, pixels, Some(CLEAR))
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    Ok(encoder.into_inner().map_err(io::Error::other)?.into_inner().map_err(io::Error::from)?)
}
