//! Closing the window, once all that was typed has been taken in and asked about.

use egui::ViewportCommand;

use crate::Editor;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Closing {
    #[default]
    No,
    /// It waits for the input and the edits that came before it.
    Asked,
    Agreed,
}

impl Editor {
    pub(crate) fn quit(&mut self) {
        self.unless_work_is_lost(|editor| {
            editor.files.closing = Closing::Agreed;
            editor.context.send_viewport_cmd(ViewportCommand::Close);
        });
    }

    /// This runs while the window is minimised too.
    pub(crate) fn hold_close_request(&mut self) {
        if self.context.input(|input| input.viewport().close_requested())
            && self.files.closing != Closing::Agreed
            && (self.session.is_unsaved() || !self.is_settled())
        {
            self.files.closing = Closing::Asked;
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                self.context.send_viewport_cmd(command);
            }
        }
    }

    /// Before the panels, so that a field sees its focus go and hands in its text.
    pub(crate) fn answer_close_request(&mut self) {
        if self.files.closing != Closing::Asked {
            return;
        }
        self.context.request_repaint();
        let is_asking = self.dialogs.is_open() && !self.dialogs.is_waiting();
        if is_asking || self.is_settled() {
            self.files.closing = Closing::No;
            if !is_asking || !self.session.is_unsaved() {
                self.quit();
            }
        } else if self.pacing.is_idle() {
            self.context.memory_mut(egui::Memory::stop_text_input);
        }
    }

    fn is_settled(&self) -> bool {
        self.pacing.is_idle() && !self.was_typing && !self.dialogs.is_waiting()
    }
}
