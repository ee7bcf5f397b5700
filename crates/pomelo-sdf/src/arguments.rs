//! The command line, and the kinds of value that several commands take.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use glam::UVec2;

/// Pomelo, a node-graph SDF modelling editor. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "pomelo", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 done, 1 bad input or failure, 2 wrong usage.")]
pub struct Arguments {
    /// The scene to open in the editor
    pub scene: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    Check(crate::check::Check),
    Probe(crate::probe::Probe),
    Render(crate::render::Render),
    Export(crate::export::Export),
    Mesh(crate::mesh::Mesh),
    Bench(crate::bench::Bench),
    Nodes(crate::nodes::Nodes),
    #[command(hide = true)]
    Manual(crate::manual::Manual),
}

pub fn finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("{text:?} is not a finite number"))
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    let limit = pomelo_render::MAX_SIDE;
    match sides {
        Some(size) if size.min_element() > 0 && size.max_element() <= limit => Ok(size),
        Some(_) => Err(format!("each side must be from 1 to {limit} pixels")),
        None => Err("write it as WIDTHxHEIGHT, such as 1280x720".into()),
    }
}

#[derive(clap::Args)]
pub struct Time {
    /// The time, in seconds
    #[arg(long = "time", id = "time", value_name = "T", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    pub seconds: f32,
}
