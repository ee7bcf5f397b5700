//! PNG and EXR files, alone or numbered.

use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use image::RgbaImage;
use image::codecs::png::PngEncoder;
use pomelo_scene::write_atomically;

use super::{Animation, Frames, OutputError, writing};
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

pub fn write(frames: &mut Frames, number: u32, path: &Path) -> Result<(), OutputError> {
    writing(path, || {
        write_atomically(path, |file| {
            let mut buffered = BufWriter::new(file);
            encode(&frames.draw(number)?, frames.output.shot.layer, &mut buffered)?;
            buffered.flush()?;
            frames.confirm()
        })
    })
}

/// `path` with the number in place of the last run of `#` in its name, or else before its extension.
pub fn numbered(path: &Path, number: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = match stem.rsplit_once('#') {
        Some((start, end)) => {
            let before = start.trim_end_matches('#');
            format!("{before}{number:0digits$}{end}", digits = start.len() - before.len() + 1)
        }
        None => format!("{stem}-{number:04}"),
    };
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}

/// A new frame appears as soon as it is drawn. Those that replace a file wait beside it until all are drawn.
pub fn write_sequence(frames: &mut Frames, animation: &Animation, pattern: &Path) -> Result<(), OutputError> {
    let folder = pattern.parent().unwrap_or(Path::new(""));
    let waiting = writing(pattern, || {
        std::fs::create_dir_all(folder)?;
        Ok(tempfile::Builder::new().prefix(".pomelo-").tempdir_in(folder)?)
    })?;
    let mut replacements = Vec::new();
    for number in animation.numbers() {
        let path = numbered(pattern, number);
        if path.exists() {
            let new = waiting.path().join(number.to_string());
            writing(&path, || {
                std::fs::File::options().write(true).open(&path)?;
                write(frames, number, &new)
            })?;
            replacements.push((new, path));
        } else {
            write(frames, number, &path)?;
        }
    }
    for (new, path) in replacements {
        writing(&path, || Ok(write_atomically(&path, |file| io::copy(&mut std::fs::File::open(new)?, file))?))?;
    }
    Ok(())
}
