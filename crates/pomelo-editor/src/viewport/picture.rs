//! The renderer's texture, as egui sees it, on whichever device the window now has.

use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Context, Painter, Rect, TextureId, pos2};
use pomelo_field::Program;
use pomelo_render::{Gpu, RenderError, Renderer, Shot, Status};
use wgpu::FilterMode;

/// How long a frame may spend on the picture.
const BUDGET: Duration = Duration::from_millis(12);
/// A software GPU takes longer than that to draw the window itself, and more frames would only add to it.
const SOFTWARE_BUDGET: Duration = Duration::from_millis(60);

/// After this many devices were lost while drawing, with no picture finished between, the scene is taken as the cause.
const MOST_LOSSES: u32 = 3;

/// All that is lost with a device.
struct Resources {
    graphics: RenderState,
    gpu: Gpu,
    renderer: Renderer,
    /// The texture that `id` stands for.
    shown: wgpu::TextureView,
    id: TextureId,
}

#[derive(Default)]
pub struct Picture {
    resources: Option<Resources>,
    /// The program that is being drawn, until its picture is finished.
    unfinished: Option<Weak<Program>>,
    losses: u32,
    /// It is not drawn again, so that the window stays open to change it.
    suspect: Weak<Program>,
}

impl Picture {
    pub fn attach(&mut self, graphics: RenderState, context: &Context) -> Result<(), RenderError> {
        let (info, waker) = (graphics.adapter.get_info(), context.clone());
        let gpu = Gpu::new(graphics.device.clone(), graphics.queue.clone(), info, move || waker.request_repaint());
        let mut renderer = Renderer::new(&gpu)?;
        renderer.prepare_for_edits();
        let shown = renderer.texture().clone();
        let id = graphics.renderer.write().register_native_texture(&gpu.device, &shown, FilterMode::Linear);
        self.resources = Some(Resources { graphics, gpu, renderer, shown, id });
        Ok(())
    }

    /// Lets go of a device that was lost.
    pub fn detach(&mut self) {
        self.resources = None;
        if let Some(program) = self.unfinished.take() {
            self.losses += 1;
            if self.losses >= MOST_LOSSES {
                self.suspect = program;
            }
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.resources.as_ref().map(|own| &own.gpu)
    }

    pub fn compile_count(&self) -> usize {
        self.resources.as_ref().map_or(0, |own| own.renderer.compile_count())
    }

    pub fn advance(&mut self, shot: &Shot) -> Result<Status, RenderError> {
        let (own, program) = (self.resources.as_mut().ok_or(RenderError::NoGpu)?, Arc::downgrade(&shot.program));
        if program.ptr_eq(&self.suspect) {
            return Err(RenderError::Lost("each time that this scene was drawn: change it to try again".into()));
        }
        let status = own.renderer.advance(shot, if own.gpu.is_software() { SOFTWARE_BUDGET } else { BUDGET });
        match status {
            Ok(Status::Finished) => (self.unfinished, self.losses) = (None, 0),
            _ => self.unfinished = Some(program),
        }
        if *own.renderer.texture() != own.shown {
            own.shown = own.renderer.texture().clone();
            let RenderState { device, renderer, .. } = &own.graphics;
            renderer.write().update_egui_texture_from_wgpu_texture(device, &own.shown, FilterMode::Linear, own.id);
        }
        status
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        if let Some(Resources { id, .. }) = self.resources {
            painter.image(id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}
