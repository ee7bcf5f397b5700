//! The `pomelo` binary, run as users run it.

mod commands;
mod exports;
#[cfg(target_os = "linux")]
mod lost_gpu;
mod mesh;
#[cfg(target_os = "linux")]
mod mishaps;
mod reference;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Run {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

/// A folder to run in, with no display.
pub struct Folder(TempDir);

impl Folder {
    pub fn with_scene(text: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("柚子 folder").tempdir().unwrap());
        std::fs::write(folder.path("scene.ron"), text).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_pomelo"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: &str) -> Run {
        finish(&mut self.command(arguments), input)
    }
}

pub fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().expect("it was not killed"), out, errors }
}
