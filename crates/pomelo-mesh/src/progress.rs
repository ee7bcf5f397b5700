//! Telling how far a long job has got, and stopping it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::MeshError;

/// Is told, often and from any thread, the name of the stage and how much of it is done. `Break` cancels.
pub type Watch<'a> = &'a (dyn Fn(&'static str, f32) -> ControlFlow<()> + Sync);

pub const UNWATCHED: Watch = &|_, _| ControlFlow::Continue(());

/// Counts the work of one stage.
pub(crate) struct Meter<'a> {
    watch: Watch<'a>,
    stage: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Meter<'a> {
    pub fn new(watch: Watch<'a>, stage: &'static str, total: usize) -> Self {
        Self { watch, stage, done: AtomicUsize::new(0), total: total.max(1) }
    }

    pub fn advance(&self, work: usize) -> Result<(), MeshError> {
        let done = self.done.fetch_add(work, Ordering::Relaxed) + work;
        (self.watch)(self.stage, (done as f32 / self.total as f32).min(1.0))
            .continue_value()
            .ok_or(MeshError::Cancelled)
    }
}
