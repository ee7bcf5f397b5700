//! Long work in the background, with a progress bar and a Cancel button.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{Context, Ui};

use crate::background::Background;
use crate::theme::Palette;
use crate::widgets::{self, Field};

#[derive(Clone, Copy, Default)]
struct State {
    stage: &'static str,
    done: f32,
    is_cancelled: bool,
}

/// What the work and the window share.
#[derive(Default)]
pub struct Progress(Mutex<State>);

impl Progress {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the window the stage and how much of it is done, from 0 to 1. The work is to stop on `Break`.
    pub fn report(&self, stage: &'static str, done: f32) -> ControlFlow<()> {
        let mut state = self.state();
        (state.stage, state.done) = (stage, done);
        if state.is_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Dropping it cancels the work.
pub struct Job<T> {
    background: Background<T>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(context: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let mut job = Self { background: Background::default(), progress: Arc::default() };
        let progress = job.progress.clone();
        job.background.start(context, move || work(&progress));
        job
    }

    /// The result of a job that has ended, which also empties its place.
    pub fn take(place: &mut Option<Self>) -> Option<T> {
        let result = place.as_mut()?.background.take();
        place.take_if(|job| !job.background.is_busy());
        result
    }

    /// One line of a panel.
    pub fn show(&self, ui: &mut Ui) {
        let (State { stage, done, is_cancelled }, palette) = (*self.progress.state(), Palette::of(ui));
        let mut line = Field::line(ui, "Progress");
        let cancel = line.split_right(64.0, "cancel").rect;
        let text = if is_cancelled { "Stopping…".into() } else { format!("{stage}  {:.0}%", 100.0 * done) };
        let bar = egui::ProgressBar::new(done).desired_height(line.rect.height()).corner_radius(crate::theme::RADIUS);
        line.ui.place(line.rect, bar.fill(palette.selected()).text(text));
        if widgets::labelled(ui.place(cancel, egui::Button::new("Cancel")), "Cancel").clicked() {
            self.progress.state().is_cancelled = true;
        }
        ui.ctx().request_repaint_after_secs(0.1);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.state().is_cancelled = true;
    }
}
