//! Outliving the GPU. eframe cannot give a window a new device, so the window closes and the same editor, with the
//! same egui context, goes on in a new one.

use eframe::CreationContext;
use pomelo_render::RenderError;

use crate::{Editor, textures};

impl Editor {
    pub(crate) fn is_gpu_lost(&self) -> bool {
        self.viewport.picture.gpu().is_none_or(|gpu| gpu.status().is_err())
    }

    /// Once the window has closed. Returns whether that was for the loss of its GPU, and so another is wanted.
    pub(crate) fn release_lost_gpu(&mut self) -> bool {
        // Waiting brings a loss to light that has not been reported yet.
        _ = self.viewport.picture.gpu().map(|gpu| gpu.wait());
        let is_wanted = self.is_gpu_lost() && !self.files.is_quitting();
        if is_wanted {
            self.viewport.picture.detach();
        }
        is_wanted
    }

    pub(crate) fn move_to_window(&mut self, creation: &CreationContext) -> Result<(), RenderError> {
        self.viewport.picture.attach(creation.wgpu_render_state.clone().ok_or(RenderError::NoGpu)?, &self.context)?;
        textures::send_again(&self.context);
        // What was held down will not be let go in this window.
        self.context.input_mut(|input| (input.pointer, input.keys_down, input.modifiers) = Default::default());
        self.window_title.clear();
        self.pictures.restart_preview();
        self.session.say("The GPU was lost, and has been restarted. Your work is as you left it");
        Ok(())
    }
}
