//! `pomelo export`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pomelo_codegen::{Prefix, Target};

use crate::interrupt;
use crate::open::SceneArguments;
use crate::streams::{cannot_write, print};

/// Write a scene as shader source
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pomelo export scene.ron --target shadertoy
  pomelo export scene.ron --target html -o scene.html
  pomelo export scene.ron --target hlsl --prefix rock -o rock.hlsl")]
pub struct Export {
    #[command(flatten)]
    scene: SceneArguments,
    /// What the source is for
    #[arg(long, default_value = "wgsl", value_parser = target())]
    target: Target,
    /// Starts every name in wgsl-lib, glsl and hlsl
    #[arg(long, value_name = "NAME", default_value_t)]
    prefix: Prefix,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(|target| PossibleValue::new(target.name()).help(target.summary())))
        .map(|name| Target::ALL.into_iter().find(|target| target.name() == name).unwrap_or_default())
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let setup = opened.located(opened.program.setup())?;
        let text = opened.located(pomelo_codegen::export(&opened.program, &setup, self.target, &self.prefix))?;
        let Some(path) = &self.output else { return print(&text) };
        opened.check_output(path)?;
        interrupt::defer()?;
        pomelo_scene::write_atomically(path, |file| file.write_all(text.as_bytes())).with_context(|| cannot_write(path))
    }
}
