//! `pomelo export`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pomelo_codegen::{Prefix, Target};

use crate::interrupt;
use crate::open::SceneArguments;
use crate::streams::{cannot_write, is_standard_output, print};

/// Write a scene as shader source
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pomelo export scene.ron --target shadertoy
  pomelo export scene.ron -o scene.html
  pomelo export scene.ron --target hlsl --prefix rock -o rock.hlsl")]
pub struct Export {
    #[command(flatten)]
    scene: SceneArguments,
    /// What the source is for [default: by the file's ending, or else wgsl]
    #[arg(long, value_parser = target())]
    target: Option<Target>,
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

/// The first target that has the file's ending.
fn target_of(path: &Path) -> Option<Target> {
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    Target::ALL.into_iter().find(|target| target.extensions().contains(&&*ending))
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        self.output.iter().try_for_each(|path| opened.check_output(path))?;
        let target = self.target.or_else(|| target_of(self.output.as_deref()?)).unwrap_or_default();
        let setup = opened.located(opened.program.setup())?;
        let text = opened.located(pomelo_codegen::export(&opened.program, &setup, target, &self.prefix))?;
        let Some(path) = self.output.as_ref().filter(|path| !is_standard_output(path)) else { return print(&text) };
        interrupt::defer()?;
        pomelo_scene::write_atomically(path, |file| file.write_all(text.as_bytes())).with_context(|| cannot_write(path))
    }
}
