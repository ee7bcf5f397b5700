//! `pomelo render`

use std::path::PathBuf;

use glam::UVec2;
use image::codecs::png::PngEncoder;
use pomelo_render::{Gpu, Renderer, Shot, Way};

use crate::arguments::{Time, size};
use crate::open::{SceneArguments, write_file};

/// Draw a scene to a PNG, with no window
#[derive(clap::Args)]
#[command(after_help = "Example: pomelo render scene.ron -o scene.png --size 1920x1080 --time 0.6")]
pub struct Render {
    #[command(flatten)]
    scene: SceneArguments,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// In pixels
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
    /// Run the exported shader's code, with no acceleration
    #[arg(long)]
    plain: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let mut shot = opened.located(Shot::new(opened.program.clone(), self.time.seconds, self.size))?;
        let settings = &mut shot.setup.render;
        settings.shadows = self.shadows.map_or(settings.shadows, |switch| switch == Switch::On);
        settings.aa = self.aa.unwrap_or(settings.aa);
        shot.way = if self.plain { Way::Plain } else { Way::Automatic };
        let picture = opened.located(Renderer::new(&Gpu::open()?)?.still(&shot))?;
        write_file(&self.output, |file| Ok(picture.write_with_encoder(PngEncoder::new(file))?))
    }
}
