//! Standard output and standard error, either of which may be closed or full.

use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Context;

/// Gives `Break` if the reader has all that it wants, as after `| head`, which is no failure.
pub fn offer(text: &str) -> anyhow::Result<ControlFlow<()>> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        other => other.map(ControlFlow::Continue).context("cannot write to standard output"),
    }
}

pub fn print(text: &str) -> anyhow::Result<()> {
    offer(text).map(drop)
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub fn tell(label: &str, line: &str) {
    _ = writeln!(std::io::stderr(), "{label}: {line}");
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn is_standard_output(path: &Path) -> bool {
    pomelo_scene::is_stream(path) && pomelo_scene::is_same_file(path, Path::new("/dev/stdout"))
}
