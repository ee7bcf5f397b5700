//! Keeping the session's program up with its scene. That takes time in proportion to the scene, so it is done on
//! another thread, for the newest edit only, while the window goes on showing the last program.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use pomelo_field::{Program, Setup};
use pomelo_scene::{Problem, Scene};

use super::Session;
use crate::background::{Background, PATIENCE, discard};

pub type Lowered = Result<(Arc<Program>, Setup), Problem>;

pub fn lower(scene: &Scene, time: f32) -> Lowered {
    let program = Program::lower(scene)?;
    let setup = pomelo_render::prepare(&program, time)?;
    Ok((Arc::new(program), setup))
}

/// Of the whole scene, and of the solo if there is one.
type Outcome = (Lowered, Option<Lowered>);

#[derive(Default)]
pub struct Lowering {
    /// Whether the scene has changed since the last job started.
    is_due: bool,
    job: Background<Outcome>,
    started: Option<Instant>,
    /// Earlier programs that the panels still hold, so that none of those is the one to free them.
    outdated: Vec<Arc<Program>>,
}

impl Session {
    /// Whether `program` and `problem` are those of an earlier scene.
    pub fn is_behind(&self) -> bool {
        self.lowering.is_due || self.lowering.job.is_busy()
    }

    /// Whether another thread is lowering the scene at this moment.
    pub fn is_lowering(&self) -> bool {
        self.lowering.job.is_running()
    }

    pub(crate) fn scene_changed(&mut self) {
        self.drafts.forget_outdated(&self.scene().clone());
        self.lowering.is_due = true;
    }

    /// At the start of a frame. A job that ends soon is waited for, so that its edit shows no later than it could.
    pub(crate) fn take_lowered(&mut self) {
        let spent = self.lowering.started.map_or(PATIENCE, |started| started.elapsed());
        self.take_lowered_within(PATIENCE.saturating_sub(spent));
    }

    /// At the end of a frame, so that all its edits are lowered together.
    pub(crate) fn start_lowering(&mut self, context: &Context) {
        let own = &mut self.lowering;
        own.outdated.extract_if(.., |program| Arc::strong_count(program) == 1).for_each(discard);
        if !own.job.is_busy() && std::mem::take(&mut own.is_due) {
            own.started = Some(Instant::now());
            let work = self.work();
            self.lowering.job.start(context, work);
        }
    }

    fn work(&self) -> impl FnOnce() -> Outcome + Send + use<> {
        let (scene, time) = (self.scene().clone(), self.playback.time);
        let solo = self.viewing.solo.as_ref().and_then(|solo| solo.lowering(self));
        move || (lower(&scene, time), solo.map(|lower| lower()))
    }

    /// Waits until the program is that of the scene. It goes before all that acts on the program, such as an export.
    pub(crate) fn catch_up(&mut self) {
        if std::mem::take(&mut self.lowering.is_due) {
            self.lowering.job = Background::default();
            self.show_lowered(self.work()());
        }
        self.take_lowered_within(Duration::MAX);
    }

    fn take_lowered_within(&mut self, time: Duration) {
        let was_busy = self.lowering.job.is_busy();
        match self.lowering.job.take_within(time) {
            Some(lowered) => self.show_lowered(lowered),
            None => assert_eq!(was_busy, self.lowering.job.is_busy(), "lowering has panicked"),
        }
    }

    fn show_lowered(&mut self, (whole, alone): Outcome) {
        let shown = whole.map(|(program, fitted)| {
            self.fitted = fitted;
            self.lowering.outdated.push(std::mem::replace(&mut self.program, program));
            let earlier = self.viewing.solo.as_mut().and_then(|solo| std::mem::replace(&mut solo.lowered, alone));
            self.lowering.outdated.extend(earlier.and_then(Result::ok).map(|(program, _)| program));
        });
        self.problem = shown.err().or_else(|| self.drafts.problem().cloned());
    }
}
