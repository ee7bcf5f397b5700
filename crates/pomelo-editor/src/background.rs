//! Work that must not hold up a frame.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// Work that ends this soon is worth holding a frame for.
pub const PATIENCE: Duration = Duration::from_millis(8);

/// Frees something large, which takes a while too.
pub fn discard(value: impl Send + 'static) {
    std::thread::spawn(move || drop(value));
}

/// At most one job, on a thread of its own.
pub struct Background<T>(Option<(Receiver<T>, JoinHandle<()>)>);

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Background<T> {
    /// Starts a job, whose end wakes the window. The result of any earlier one is dropped.
    pub fn start(&mut self, context: &egui::Context, job: impl FnOnce() -> T + Send + 'static) {
        let ((sender, receiver), context) = (channel(), context.clone());
        let thread = std::thread::spawn(move || {
            _ = sender.send(job());
            context.request_repaint();
        });
        self.0 = Some((receiver, thread));
    }

    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Until its result is taken.
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    pub fn take(&mut self) -> Option<T> {
        self.take_within(Duration::ZERO)
    }

    pub fn take_within(&mut self, time: Duration) -> Option<T> {
        let result = self.0.as_ref()?.0.recv_timeout(time);
        if !matches!(result, Err(RecvTimeoutError::Timeout)) {
            self.0 = None;
        }
        result.ok()
    }
}
