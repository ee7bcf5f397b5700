//! PNG and EXR files.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use image::RgbaImage;
use image::codecs::png::PngEncoder;
use pomelo_scene::scratch_for;

use super::{Frames, OutputError};
use crate::Layer;

fn encode(picture: &RgbaImage, layer: Layer, file: impl Write + Seek) -> io::Result<()> {
    if !layer.is_pass() {
        return picture.write_with_encoder(PngEncoder::new(file)).map_err(io::Error::other);
    }
    let channels =
        SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(layer.unpacked(picture[(x as u32, y as u32)])));
    let size = (picture.width() as usize, picture.height() as usize);
    let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    image.write().to_buffered(file).map_err(io::Error::other)
}

pub fn make(frames: &mut Frames, number: u32, path: &Path) -> Result<File, OutputError> {
    let mut file = BufWriter::new(scratch_for(path)?);
    encode(&frames.draw(number)?, frames.output.shot.layer, &mut file)?;
    Ok(file.into_inner().map_err(io::Error::from)?)
}
