//! A small picture of what will be exported.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Rect, Sense, TextureHandle, Ui, vec2};
use glam::{UVec2, Vec3};
use image::RgbaImage;
use pomelo_render::{Gpu, Layer, RenderError, Renderer, Shot};

use crate::job::Job;
use crate::widgets::{self, labelled};

const TALLEST: f32 = 200.0;
const CHECK: u32 = 8;

type Drawn = Result<(Renderer, ColorImage), RenderError>;

#[derive(Default)]
pub struct Preview {
    /// Between jobs. It is on a device of its own, so that the window never waits for it.
    renderer: Option<Renderer>,
    job: Option<Job<Drawn>>,
    asked: Option<Shot>,
    shown: Option<Result<TextureHandle, RenderError>>,
}

/// Colours for the eye: a chequerboard behind a cutout, and a pass's numbers brought into range.
fn visible(picture: &RgbaImage, layer: Layer) -> ColorImage {
    let nearest = picture.pixels().map(|pixel| layer.unpacked(*pixel).x).fold(f32::MAX, f32::min);
    let color = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
        let color = match (layer, layer.unpacked(*pixel)) {
            (Layer::Depth, depth) => (nearest / depth).powf(2.0),
            (Layer::Normal, Vec3::ZERO) | (Layer::Material, Vec3::NEG_ONE) => Vec3::ZERO,
            (Layer::Normal, normal) => 0.5 + 0.5 * normal,
            (Layer::Material, id) => 0.3 + 0.7 * (0.5 + id * Vec3::new(0.618, 0.414, 0.732)).fract(),
            (_, color) => Vec3::splat([0.35, 0.5][((x / CHECK + y / CHECK) % 2) as usize])
                .lerp(color, f32::from(pixel[3]) / 255.0),
        };
        (255.0 * color).round().to_array().map(|channel| channel as u8)
    };
    let bytes: Vec<_> = picture.enumerate_pixels().flat_map(color).collect();
    ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], &bytes)
}

impl Preview {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn refresh(&mut self, context: &Context, shot: Shot) {
        if let Some(drawn) = Job::take(&mut self.job) {
            self.shown = Some(drawn.map(|(renderer, image)| {
                self.renderer = Some(renderer);
                context.load_texture("picture preview", image, Default::default())
            }));
        }
        let is_same = |asked: &Shot| {
            let all = |shot: &Shot| (Arc::as_ptr(&shot.program), shot.setup, shot.time, shot.size, shot.layer);
            all(asked) == all(&shot)
        };
        if self.job.is_none() && !self.asked.as_ref().is_some_and(is_same) {
            let (renderer, shot) = (self.renderer.take(), self.asked.insert(shot).clone());
            self.job = Some(Job::start(context, move |progress| {
                let mut renderer = renderer.map_or_else(|| Renderer::new(&Gpu::open()?), Ok)?;
                let picture = renderer.still_with_progress(&shot, &mut |done| progress.report("", done))?;
                Ok((renderer, visible(&picture, shot.layer)))
            }));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shot: Shot) {
        let whole = vec2(shot.size.x as f32, shot.size.y as f32);
        let size = (whole * (ui.available_width() / whole.x).min(TALLEST / whole.y)).max(egui::Vec2::splat(1.0));
        let pixels = (size * ui.pixels_per_point()).round();
        self.refresh(
            ui.ctx(),
            Shot { size: UVec2::new(pixels.x as u32, pixels.y as u32).clamp(UVec2::ONE, shot.size), ..shot },
        );
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), size.y), Sense::hover());
        let rect = Rect::from_center_size(room.center(), size);
        labelled(response, "Preview");
        match &self.shown {
            Some(Ok(texture)) => egui::Image::new(texture).paint_at(ui, rect),
            Some(Err(error)) => widgets::problem(ui, &widgets::sentence(&error.to_string())),
            None => _ = ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(60)),
        }
    }
}
