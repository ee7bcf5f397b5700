//! `pomelo bench`

use glam::UVec2;
use pomelo_render::{Gpu, Renderer, Shot, Way};
use serde_json::{Value, json};

use crate::arguments::{Time, size};
use crate::open::SceneArguments;
use crate::streams::print;

/// Time a scene from its own camera, at its own settings
#[derive(clap::Args)]
#[command(after_help = "Times are medians, in milliseconds. docs/performance.md says what each covers.")]
pub struct Bench {
    #[command(flatten)]
    scene: SceneArguments,
    /// In pixels, up to 4096 a side
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: UVec2,
    #[command(flatten)]
    time: Time,
    /// Time the exported shader's code, with no acceleration
    #[arg(long)]
    plain: bool,
    /// Also count the pixels that differ from the unpruned picture with every sample traced, and time an
    /// edit that needs a new shader
    #[arg(long)]
    compare: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let mut shot = opened.located(Shot::new(opened.program.clone(), self.time.seconds, self.size))?;
        shot.way = if self.plain { Way::Plain } else { Way::Automatic };
        let gpu = Gpu::open()?;
        let mut renderer = Renderer::new(&gpu)?;
        let timings = opened.located(renderer.bench(&shot))?;
        let percent_off = opened.located(self.compare.then(|| renderer.percent_off(&shot)).transpose())?;
        let rewire_ms = opened.located(if self.compare { renderer.rewire_ms(&shot) } else { Ok(None) })?;
        let rounded = |value: f64| (value * 1e3).round() / 1e3;
        let passes = timings.passes.iter().map(|(pass, time)| (pass.clone(), rounded(*time).into()));
        let report = json!({
            "adapter": gpu.info.name,
            "size": format!("{}x{}", self.size.x, self.size.y),
            "frame_ms": rounded(timings.frame_ms),
            "full_update_ms": rounded(timings.full_update_ms),
            "edit_ms": rounded(timings.edit_ms),
            "rewire_ms": rewire_ms.map(rounded),
            "first_picture_ms": rounded(timings.first_picture_ms),
            "gpu_memory_mb": rounded(timings.gpu_memory_mb),
            "percent_off": percent_off.map(rounded),
            "passes_ms": serde_json::Map::from_iter(passes),
        });
        let line = |(name, value): (&String, &Value)| match value {
            Value::Null => String::new(),
            Value::String(text) => format!("{name:18}{text}\n"),
            other => format!("{name:18}{other}\n"),
        };
        print(&match report.as_object().filter(|_| !self.json) {
            Some(fields) => fields.iter().map(line).collect(),
            None => format!("{report}\n"),
        })
    }
}
