//! Noticing that the open file has changed on disk, without drawing frames to find out.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(400);

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
struct State {
    known: Option<(PathBuf, Stamp)>,
    has_changed: bool,
    /// That of the last contents which were read, written or declined.
    acknowledged: Stamp,
}

pub struct Watch(Arc<Mutex<State>>);

impl Watch {
    pub fn new(context: &egui::Context) -> Self {
        let (state, context) = (Arc::<Mutex<State>>::default(), context.clone());
        let shared = Arc::downgrade(&state);
        std::thread::spawn(move || {
            let mut last_seen = None;
            while let Some(watch) = shared.upgrade().map(Watch) {
                let known = watch.state().known.clone();
                let seen = known.as_ref().map(|(path, _)| (path.clone(), stamp(path)));
                // A file counts as changed once it has stayed the same for a look, so that it is not read half written.
                if seen != known && seen == last_seen && watch.state().known == known {
                    let mut state = watch.state();
                    (state.known, state.has_changed) = (seen.clone(), true);
                    drop(state);
                    context.request_repaint();
                }
                last_seen = seen;
                drop(watch);
                std::thread::sleep(INTERVAL);
            }
        });
        Self(state)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Watches a file from how it is now.
    pub fn accept(&self, path: Option<&Path>) {
        let now = path.and_then(stamp);
        *self.state() = State { known: path.map(|path| (path.into(), now)), has_changed: false, acknowledged: now };
    }

    /// The last change that was noticed has been taken in or declined.
    pub fn acknowledge(&self) {
        let mut state = self.state();
        state.acknowledged = state.known.as_ref().and_then(|(_, stamp)| *stamp);
    }

    /// Whether the file holds something that was never acknowledged, such as an edit with an error in it.
    pub fn has_unseen_change(&self) -> bool {
        let state = self.state();
        state.known.as_ref().and_then(|(path, _)| stamp(path)).is_some_and(|now| Some(now) != state.acknowledged)
    }

    pub fn take_change(&self) -> bool {
        std::mem::take(&mut self.state().has_changed)
    }
}
