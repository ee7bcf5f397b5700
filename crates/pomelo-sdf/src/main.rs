//! The `pomelo` command.

mod arguments;
mod bench;
mod check;
mod export;
mod manual;
mod mesh;
mod nodes;
mod open;
mod probe;
mod progress;
mod render;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

fn run(arguments: Arguments) -> anyhow::Result<()> {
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
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    // The reader has all that it wants, as after `| head`.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    for line in format!("{error:#}").lines() {
        _ = writeln!(std::io::stderr(), "error: {line}");
    }
    ExitCode::FAILURE
}
