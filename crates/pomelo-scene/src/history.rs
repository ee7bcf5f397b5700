//! Undo and redo by snapshots, which share all that an edit leaves alone.

use crate::Scene;

/// Older steps are forgotten, so that memory stays level however long the work goes on.
const MOST_STEPS: usize = 1000;

#[derive(Clone, Debug)]
pub struct History {
    /// Each with its revision, oldest first.
    states: Vec<(Scene, u64)>,
    now: usize,
    revisions: u64,
    /// Whether the present state is the middle of a drag, which the next state replaces.
    is_open: bool,
}

impl History {
    pub fn new(scene: Scene) -> Self {
        Self { states: vec![(scene, 0)], now: 0, revisions: 0, is_open: false }
    }

    pub fn scene(&self) -> &Scene {
        &self.states[self.now].0
    }

    /// A number that differs between states, and that undo brings back.
    pub fn revision(&self) -> u64 {
        self.states[self.now].1
    }

    /// Makes `scene` the present. All that is recorded until [`Self::end_step`] is undone together.
    pub fn record(&mut self, scene: Scene) {
        if scene == *self.scene() {
            return;
        }
        self.now += usize::from(!self.is_open);
        self.revisions += 1;
        self.is_open = true;
        self.states.truncate(self.now);
        self.states.push((scene, self.revisions));
        if self.now > MOST_STEPS {
            self.states.remove(0);
            self.now -= 1;
        }
    }

    pub fn end_step(&mut self) {
        self.is_open = false;
    }

    pub fn can_undo(&self) -> bool {
        self.now > 0
    }

    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.states.len()
    }

    pub fn undo(&mut self) {
        self.end_step();
        self.now -= usize::from(self.can_undo());
    }

    pub fn redo(&mut self) {
        self.end_step();
        self.now += usize::from(self.can_redo());
    }
}
