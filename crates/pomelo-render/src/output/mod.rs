//! Pictures and animations as files. A job that fails or is cancelled leaves every existing file as it was.
//!
//! Drawing can take hours, and a driver that is compiling cannot be asked to stop. So a file is made without a name,
//! which leaves nothing behind however the process ends, and only then copied into place.

mod animation;
mod gif;
mod pictures;
mod sequence;
mod video;

use std::fs::File;
use std::io::{self, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use pomelo_scene::write_atomically;

use crate::{Layer, RenderError, Renderer, Shot, Way};
pub use animation::Animation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Png,
    Exr,
    Gif,
    Mp4,
}

impl Format {
    const ALL: [Self; 4] = [Self::Png, Self::Exr, Self::Gif, Self::Mp4];

    pub fn extensions(self) -> &'static [&'static str] {
        [&["png"], &["exr"], &["gif"], &["mp4"]][self as usize]
    }

    /// A name with no extension is a PNG's.
    pub fn of_path(path: &Path) -> Option<Self> {
        let Some(extension) = path.extension() else { return Some(Self::Png) };
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extensions()[0]))
    }

    /// Whether one file holds all of an animation.
    pub fn is_movie(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error("cannot write {}: {reason}", path.display())]
    File { path: PathBuf, reason: String },
}

impl From<io::Error> for OutputError {
    fn from(error: io::Error) -> Self {
        Self::File { path: PathBuf::new(), reason: error.to_string() }
    }
}

/// Runs `write`, and blames `path` for what goes wrong with files.
fn writing<T>(path: &Path, write: impl FnOnce() -> Result<T, OutputError>) -> Result<T, OutputError> {
    write().map_err(|error| match error {
        OutputError::File { reason, .. } => OutputError::File { path: path.into(), reason },
        other => other,
    })
}

#[derive(Clone, Debug)]
pub struct Output {
    /// The picture, or frame 0.
    pub shot: Shot,
    pub format: Format,
    /// In a format that is not a movie's, this makes a numbered file for each frame.
    pub animation: Option<Animation>,
}

impl Output {
    /// Says why it cannot be written, if that can be told before starting.
    pub fn check(&self) -> Result<(), String> {
        let Shot { layer, size, way, .. } = self.shot;
        let refusal = match (self.format, &self.animation) {
            (Format::Exr, _) if !layer.is_pass() => "an EXR file holds a depth, normal or material pass. Choose one",
            (Format::Png | Format::Gif | Format::Mp4, _) if layer.is_pass() => "a pass is written as an .exr file",
            _ if layer.is_pass() && self.shot.program.is_flat() => "a 2D shape has no passes. Extrude it",
            _ if way == Way::Plain && layer != Layer::Color => "the exported shader draws only colour, on its backdrop",
            (Format::Gif | Format::Mp4, None) => "a GIF or an MP4 needs a duration",
            (Format::Mp4, _) if layer == Layer::Cutout => "an MP4 cannot be transparent. PNG frames and a GIF can",
            (Format::Mp4, _) if (size.x | size.y) % 2 == 1 => "an MP4's width and height must be even",
            (Format::Gif, Some(animation)) if animation.fps > 50.0 => "a GIF plays at most 50 frames a second",
            (_, animation) => return animation.as_ref().map_or(Ok(()), Animation::check),
        };
        Err(refusal.into())
    }

    /// The files of its numbered frames, if it has any.
    pub fn frame_paths(&self, pattern: &Path) -> impl Iterator<Item = PathBuf> {
        let numbers = self.animation.iter().filter(|_| !self.format.is_movie()).flat_map(Animation::numbers);
        numbers.map(|number| sequence::numbered(pattern, number))
    }

    /// `report` is told the fraction that is done, several times a second, and can cancel.
    pub fn write(
        &self,
        renderer: &mut Renderer,
        path: &Path,
        report: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<(), OutputError> {
        self.check().map_err(OutputError::Refused)?;
        // A PNG and a GIF are compressed in memory, beside the picture.
        renderer.check_memory(&self.shot, if matches!(self.format, Format::Png | Format::Gif) { 8 } else { 4 })?;
        let mut frames = Frames { output: self, renderer, report, done: 0 };
        let made = match (self.format, &self.animation) {
            (_, None) => pictures::make(&mut frames, 0, path),
            (Format::Gif, Some(animation)) => gif::make(&mut frames, animation, path),
            (Format::Mp4, Some(animation)) => video::make(&mut frames, animation, path),
            (_, Some(animation)) => return sequence::write(&mut frames, animation, path),
        };
        writing(path, || frames.deliver(made?, path))
    }
}

/// Draws an output's frames, and keeps count.
struct Frames<'a> {
    output: &'a Output,
    renderer: &'a mut Renderer,
    report: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
    done: u32,
}

impl Frames<'_> {
    fn shot(&self, number: u32) -> Shot {
        let Output { shot, animation, .. } = self.output;
        animation.as_ref().map_or_else(|| shot.clone(), |animation| animation.frame(shot, number))
    }

    fn draw(&mut self, number: u32) -> Result<RgbaImage, RenderError> {
        let picture = self.draw_shot(&self.shot(number), 1.0)?;
        self.done += 1;
        Ok(picture)
    }

    /// `weight` is how much of a frame the work counts as.
    fn draw_shot(&mut self, shot: &Shot, weight: f32) -> Result<RgbaImage, RenderError> {
        let (done, total) = (self.done as f32, self.total());
        self.renderer.still_with_progress(shot, &mut |part| (self.report)((done + weight * part) / total))
    }

    fn total(&self) -> f32 {
        self.output.animation.as_ref().map_or(1, |animation| animation.numbers().count()) as f32
    }

    /// The last chance to cancel, before a file is replaced.
    fn confirm(&mut self) -> Result<(), OutputError> {
        let done = self.done as f32 / self.total();
        if (self.report)(done).is_break() { Err(RenderError::Cancelled.into()) } else { Ok(()) }
    }

    /// Copies a finished file into place.
    fn deliver(&mut self, mut made: File, path: &Path) -> Result<(), OutputError> {
        made.rewind()?;
        write_atomically(path, |file| {
            io::copy(&mut made, file)?;
            self.confirm()
        })
    }
}
