//! `cargo xtask`: the commands that set a machine up and then do one job.

mod bench;
mod bench_scenes;
mod commands;
mod deb;
mod notices;
mod packages;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask COMMAND [ARGUMENTS]

  run       Install what the editor needs, then open it
  test      Install what the tests need, then run them
  pictures  Draw the pictures of the editor in the README and docs/
  nodes     Write docs/nodes.md from the catalogue, and any of its pictures that are missing
  lint      Check formatting, and run clippy with warnings denied
  deb       Build a Debian package in target/deb
  bench     Time the suite of scenes, and any others that are named, and print the table of docs/performance.md
  commands  Time every command on scenes of up to 50,000 nodes, or on those that are named, and print a table

bench, commands and deb make a release build, unless POMELO names a binary.";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies two folders down")
}

fn run(command: &mut Command) -> Outcome {
    let status = command.status().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed with {status}").into()) }
}

fn output_of(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!("{command:?} failed with {}", output.status).into()),
    }
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

/// A fresh release build, unless `POMELO` names a binary.
fn release_binary() -> Outcome<PathBuf> {
    match std::env::var_os("POMELO") {
        Some(binary) => Ok(binary.into()),
        None => run(&mut cargo("build --release --locked --target-dir target"))
            .map(|()| root().join("target/release/pomelo").with_extension(std::env::consts::EXE_EXTENSION)),
    }
}

fn task(name: &str, arguments: &[String]) -> Option<Outcome> {
    Some(match name {
        "run" => packages::install(&[packages::LOADED, packages::TO_RUN].concat())
            .and_then(|()| run(cargo("run --release --locked --").args(arguments))),
        "test" => packages::install(&[packages::LOADED, packages::TO_RUN, packages::TO_TEST].concat())
            .and_then(|()| packages::install_from_npm())
            .and_then(|()| run(cargo("test --workspace --locked").args(arguments))),
        "pictures" => run(&mut cargo("test --workspace --locked --test editor -- --ignored pictures::")),
        "lint" => run(&mut cargo("fmt --all --check"))
            .and_then(|()| run(&mut cargo("clippy --workspace --all-targets --locked -- -D warnings"))),
        "deb" => deb::build(),
        "nodes" => run(&mut cargo("test --workspace --locked --test cli -- --ignored write_the_node_reference")),
        "bench" => bench::suite(arguments),
        "commands" => commands::table(arguments),
        _ => return None,
    })
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.split_first().and_then(|(name, rest)| task(name, rest)) {
        Some(Ok(())) => ExitCode::SUCCESS,
        Some(Err(error)) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        None => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}
