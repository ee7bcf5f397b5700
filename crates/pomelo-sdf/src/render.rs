//! `pomelo render`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PathBufValueParser, TypedValueParser};
use glam::UVec2;
use pomelo_render::output::{Animation, Format, Output, OutputError};
use pomelo_render::{Gpu, Layer, Renderer, Shot, Way};
use pomelo_scene::scratch_for;

use crate::arguments::{Time, finite, size};
use crate::open::SceneArguments;
use crate::progress::Progress;
use crate::streams::cannot_write;

/// Draw a picture or an animation, with no window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pomelo render scene.ron -o scene.png --size 1920x1080 --time 0.6
  pomelo render scene.ron -o depth.exr --pass depth
  pomelo render scene.ron -o spin.gif --size 480x480 --turntable
  pomelo render scene.ron -o 'frames/####.png' --duration 10 --frames 100-149")]
pub struct Render {
    #[command(flatten)]
    scene: SceneArguments,
    /// The file to write: .png, .exr, .gif or .mp4. In an animation's .png or .exr, #### stands for the frame number
    #[arg(short, long, value_name = "OUT.png", value_hint = clap::ValueHint::FilePath)]
    #[arg(value_parser = PathBufValueParser::new().try_map(output))]
    output: (PathBuf, Format),
    /// In pixels, up to 16384 a side
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
    #[command(flatten)]
    time: Time,
    /// In place of the scene's setting
    #[arg(long)]
    shadows: Option<Switch>,
    /// N x N samples for each pixel, in place of the scene's setting
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(pomelo_scene::Render::MAX_AA)))]
    aa: Option<u32>,
    /// Leave out the background
    #[arg(long, group = "layer")]
    transparent: bool,
    /// Write this to an .exr file, in place of the colour
    #[arg(long, group = "layer")]
    pass: Option<Pass>,
    /// Run the exported shader's code, with no acceleration
    #[arg(long, group = "layer")]
    plain: bool,
    #[command(flatten)]
    motion: Motion,
}

/// Any of these makes an animation, which starts at --time.
#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
struct Motion {
    /// Its length [default: 4]
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    duration: Option<f32>,
    /// Frames a second [default: 25]
    #[arg(long, value_name = "N", value_parser = finite)]
    fps: Option<f32>,
    /// Turn the model around once
    #[arg(long)]
    turntable: bool,
    /// Draw only this frame or these, counted from 0
    #[arg(long, value_name = "FIRST-LAST", value_parser = frames)]
    frames: Option<RangeInclusive<u32>>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pass {
    /// The distance in front of the camera, or 1e10
    Depth,
    /// The unit normal in the scene's space, or 0
    Normal,
    /// The material id, or -1
    Material,
}

fn output(path: PathBuf) -> Result<(PathBuf, Format), &'static str> {
    let format = Format::of_path(&path).ok_or("its name must end in .png, .exr, .gif or .mp4")?;
    Ok((path, format))
}

fn frames(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range.ok_or("write one frame's number, or a range such as 100-149")
}

impl Motion {
    fn animation(self, format: Format) -> Option<Animation> {
        let (Self { duration, fps, turntable, frames: part }, usual) = (self, Animation::default());
        let is_wanted = format.is_movie() || duration.or(fps).is_some() || turntable || part.is_some();
        let (duration, fps) = (duration.unwrap_or(usual.duration), fps.unwrap_or(usual.fps));
        is_wanted.then_some(Animation { duration, fps, turntable, part })
    }
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        let (opened, (path, format)) = (self.scene.open()?, self.output);
        opened.check_output(&path)?;
        let mut shot = opened.located(Shot::new(opened.program.clone(), self.time.seconds, self.size))?;
        let settings = &mut shot.setup.render;
        settings.shadows = self.shadows.map_or(settings.shadows, |switch| switch == Switch::On);
        settings.aa = self.aa.unwrap_or(settings.aa);
        shot.way = if self.plain { Way::Plain } else { Way::Automatic };
        shot.layer = match self.pass {
            Some(Pass::Depth) => Layer::Depth,
            Some(Pass::Normal) => Layer::Normal,
            Some(Pass::Material) => Layer::Material,
            None if self.transparent => Layer::Cutout,
            None => Layer::Color,
        };
        let output = Output { shot, format, animation: self.motion.animation(format) };
        output.check().map_err(OutputError::Refused)?;
        opened.check_overlap(output.frame_paths(&path))?;
        if output.frame_paths(&path).next().is_none() {
            // Before the driver opens files, one of which could get the number in a mistaken `/dev/fd/N`.
            scratch_for(&path).with_context(|| cannot_write(&path))?;
        }
        let (mut renderer, progress) = (Renderer::new(&Gpu::open()?)?, Progress::start()?);
        match output.write(&mut renderer, &path, &mut |done| progress.report("Drawing", done)) {
            Err(OutputError::Render(error)) => opened.located(Err(error)),
            other => Ok(other?),
        }
    }
}
