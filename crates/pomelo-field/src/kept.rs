//! What a program remembers, because the viewport, picking and gizmos all ask for it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pomelo_scene::Problem;

use crate::{Frame, Program, Tape};

#[derive(Debug, Default)]
pub(crate) struct Kept {
    tape: OnceLock<Tape>,
    gpu_tape: OnceLock<Tape>,
    frame: Mutex<Option<Arc<Frame>>>,
}

impl Clone for Kept {
    /// A program is copied in order to change it.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Program {
    pub fn tape(&self) -> &Tape {
        self.kept.tape.get_or_init(|| Tape::new(self))
    }

    pub fn gpu_tape(&self) -> &Tape {
        self.kept.gpu_tape.get_or_init(|| Tape::scheduled(self, true))
    }

    /// [`Program::at`], computed again only if time has changed something since the last call.
    pub fn kept_frame(&self, time: f32) -> Result<Arc<Frame>, Problem> {
        let mut kept = self.kept.frame.lock().unwrap_or_else(PoisonError::into_inner);
        match kept.as_ref().filter(|frame| frame.time == time || !self.is_animated()) {
            Some(frame) => Ok(frame.clone()),
            None => Ok(kept.insert(Arc::new(self.at(time)?)).clone()),
        }
    }
}
