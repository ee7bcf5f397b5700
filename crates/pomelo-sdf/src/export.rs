//! `pomelo export`

use std::io::Write;
use std::path::PathBuf;

use crate::open::{SceneArguments, write_file};

/// Write a scene as shader source
#[derive(clap::Args)]
#[command(after_help = "Example: pomelo export scene.ron --target wgsl -o scene.wgsl")]
pub struct Export {
    #[command(flatten)]
    scene: SceneArguments,
    /// What the source is for
    #[arg(long, default_value = "wgsl")]
    target: Target,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The whole raymarcher, with vs_main, fs_main and map
    Wgsl,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let setup = opened.located(opened.program.setup())?;
        let text = match self.target {
            Target::Wgsl => opened.located(pomelo_codegen::wgsl(&opened.program, &setup))?.text,
        };
        match &self.output {
            Some(path) => write_file(path, |file| Ok(file.write_all(text.as_bytes())?)),
            None => Ok(std::io::stdout().write_all(text.as_bytes())?),
        }
    }
}
