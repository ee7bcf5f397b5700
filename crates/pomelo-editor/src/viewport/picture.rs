//! The renderer's texture, as egui sees it.

use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Painter, Rect, TextureId, pos2};
use pomelo_render::{Gpu, RenderError, Renderer, Shot, Status};
use wgpu::FilterMode;

/// How long a frame may spend on the picture.
const BUDGET: Duration = Duration::from_millis(12);
/// A software GPU takes longer than that to draw the window itself, and more frames would only add to it.
const SOFTWARE_BUDGET: Duration = Duration::from_millis(60);

pub struct Picture {
    graphics: RenderState,
    renderer: Renderer,
    budget: Duration,
    /// The texture that `id` stands for.
    shown: wgpu::TextureView,
    id: TextureId,
}

impl Picture {
    pub fn new(graphics: RenderState) -> Result<Self, RenderError> {
        let gpu =
            Gpu { device: graphics.device.clone(), queue: graphics.queue.clone(), info: graphics.adapter.get_info() };
        let mut renderer = Renderer::new(&gpu)?;
        renderer.prepare_for_edits();
        let shown = renderer.texture().clone();
        let id = graphics.renderer.write().register_native_texture(&gpu.device, &shown, FilterMode::Linear);
        Ok(Self { graphics, renderer, budget: if gpu.is_software() { SOFTWARE_BUDGET } else { BUDGET }, shown, id })
    }

    pub fn compile_count(&self) -> usize {
        self.renderer.compile_count()
    }

    pub fn advance(&mut self, shot: &Shot) -> Result<Status, RenderError> {
        let status = self.renderer.advance(shot, self.budget);
        if *self.renderer.texture() != self.shown {
            self.shown = self.renderer.texture().clone();
            let RenderState { device, renderer, .. } = &self.graphics;
            renderer.write().update_egui_texture_from_wgpu_texture(device, &self.shown, FilterMode::Linear, self.id);
        }
        status
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        painter.image(self.id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}
