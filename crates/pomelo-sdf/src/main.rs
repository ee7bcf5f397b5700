//! The `pomelo` command.

mod arguments;
mod bench;
mod check;
mod export;
mod interrupt;
mod manual;
mod mesh;
mod nodes;
mod open;
mod probe;
mod progress;
mod render;
mod streams;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

fn run(arguments: Arguments) -> anyhow::Result<()> {
    interrupt::survive_file_size_limit()?;
    match arguments.command {
        None => Ok(pomelo_editor::run(arguments.scene)?),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Probe(probe)) => probe.run(),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Mesh(mesh)) => mesh.run(),
        Some(Command::Bench(bench)) => bench.run(),
        Some(Command::Nodes(nodes)) => nodes.run(),
        Some(Command::Manual(manual)) => manual.run(),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_editor = arguments.command.is_none();
    let result = run(arguments).inspect_err(|error| {
        interrupt::obey();
        format!("{error:#}").lines().for_each(|line| streams::tell("error", line));
    });
    let status = u8::from(result.is_err());
    if is_editor {
        // A shader may still be compiling, and NVIDIA's driver crashes if its exit handlers run meanwhile.
        signal_hook::low_level::exit(status.into());
    }
    status.into()
}
