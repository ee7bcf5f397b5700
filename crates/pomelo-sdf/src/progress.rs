//! A long job's progress bar, and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

/// How long a job has to stop by itself.
const PATIENCE: Duration = Duration::from_secs(5);

/// Once there is one, Ctrl-C asks the job to stop, so that it can tidy up. A second Ctrl-C does not ask.
pub struct Progress {
    bar: ProgressBar,
    is_cancelled: Arc<AtomicBool>,
}

impl Progress {
    const STEPS: f32 = 1000.0;

    /// The bar shows only on a terminal.
    pub fn start() -> anyhow::Result<Self> {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_shutdown(signal, 1, is_cancelled.clone())?;
            signal_hook::flag::register(signal, is_cancelled.clone())?;
        }
        // A driver that is compiling a shader cannot be asked.
        let watched = is_cancelled.clone();
        std::thread::spawn(move || {
            while !watched.load(Ordering::Relaxed) {
                std::thread::sleep(PATIENCE / 20);
            }
            std::thread::sleep(PATIENCE);
            eprintln!("error: cancelled");
            std::process::exit(1);
        });
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {elapsed:>4}")?;
        let bar = ProgressBar::new(Self::STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, is_cancelled })
    }

    pub fn report(&self, stage: &'static str, done: f32) -> ControlFlow<()> {
        if self.bar.position() != (done * Self::STEPS) as u64 {
            self.bar.set_message(stage);
            self.bar.set_position((done * Self::STEPS) as u64);
        }
        if self.is_cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
