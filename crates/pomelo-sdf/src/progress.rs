//! A long job's progress bar, which shows only on a terminal.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::interrupt;

/// Once there is one, Ctrl-C stops the job at its next report.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: f32 = 1000.0;

    pub fn start() -> anyhow::Result<Self> {
        interrupt::defer()?;
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {elapsed:>4}")?;
        Ok(Self(ProgressBar::new(Self::STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear)))
    }

    pub fn report(&self, stage: &'static str, done: f32) -> ControlFlow<()> {
        if self.0.position() != (done * Self::STEPS) as u64 {
            self.0.set_message(stage);
            self.0.set_position((done * Self::STEPS) as u64);
        }
        if interrupt::is_asked() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
