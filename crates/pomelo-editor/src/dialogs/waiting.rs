//! Work that the user waits for, such as reading a large file. The window goes on drawing, but takes no edits.

use egui::{Color32, Context, Frame, Id, Modal};

use super::{Dialog, modal};
use crate::background::{Background, PATIENCE};
use crate::requests::Requests;
use crate::{Editor, Session};

/// A shorter wait shows nothing, which would only flicker.
const NOTICEABLE_SECONDS: f64 = 0.3;

type Then<T> = Box<dyn FnOnce(&mut Editor, T)>;

struct Waiting<T> {
    title: &'static str,
    since: f64,
    job: Background<T>,
    then: Option<Then<T>>,
}

impl Editor {
    pub(crate) fn wait_for<T: Send + 'static>(
        &mut self,
        title: &'static str,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Editor, T) + 'static,
    ) {
        let (mut job, since) = (Background::default(), self.context.input(|input| input.time));
        job.start(&self.context, work);
        // Quick work is done within its frame, so that no key is missed.
        match job.take_within(PATIENCE) {
            Some(result) => then(self, result),
            None => self.dialogs.open(Waiting { title, since, job, then: Some(Box::new(then)) }),
        }
    }
}

impl<T: Send + 'static> Dialog for Waiting<T> {
    fn show(&mut self, context: &Context, _: &Session, out: &mut Requests) -> bool {
        if let Some((result, then)) = self.job.take().and_then(|result| Some((result, self.then.take()?))) {
            out.run(|editor| then(editor, result));
        } else if context.input(|input| input.time) - self.since > NOTICEABLE_SECONDS {
            modal(context, self.title, 240.0, |ui| _ = ui.spinner());
        } else {
            Modal::new(Id::new("waiting"))
                .frame(Frame::NONE)
                .backdrop_color(Color32::TRANSPARENT)
                .show(context, |_| {});
            context.request_repaint_after_secs(NOTICEABLE_SECONDS as f32);
        }
        self.job.is_busy()
    }

    fn is_waiting(&self) -> bool {
        true
    }
}
