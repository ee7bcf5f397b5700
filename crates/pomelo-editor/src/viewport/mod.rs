//! The live picture.

mod camera;
mod commands;
mod picture;
mod toolbar;

use egui::{Align, Color32, Rect, Sense, Ui, vec2};
use pomelo_render::{Layer, RenderError, Shot, Status, Way};

use crate::requests::Requests;
use crate::theme::{self, Palette};
use crate::{Session, widgets};
pub use commands::MENU;
use picture::Picture;

pub struct Viewport {
    /// On the screen. It is nothing while the viewport is hidden.
    pub rect: Rect,
    picture: Picture,
    status: Result<Status, RenderError>,
    /// When the picture began to wait for a shader, by the window's clock.
    waiting_since: Option<f64>,
    /// The window's clock at the last frame, while playing.
    played_at: Option<f64>,
    /// The anti-aliasing level that the toggle turns back on.
    samples: u32,
}

impl Viewport {
    pub fn new(graphics: eframe::egui_wgpu::RenderState) -> Result<Self, RenderError> {
        let picture = Picture::new(graphics)?;
        Ok(Self {
            rect: Rect::NOTHING,
            picture,
            status: Ok(Status::Drawing),
            waiting_since: None,
            played_at: None,
            samples: 2,
        })
    }

    pub fn is_busy(&self) -> bool {
        self.rect.is_positive() && matches!(self.status, Ok(Status::Compiling | Status::Drawing))
    }

    pub fn compile_count(&self) -> usize {
        self.picture.compile_count()
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        toolbar::show(ui, session, out);
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::CLICK | Sense::DRAG);
        self.rect = rect;
        let view = camera::navigate(ui, &widgets::labelled(response, "Viewport"), session.view);
        let time = self.play(ui, session);
        if (view, time) != (session.view, session.playback.time) {
            out.run(move |editor| (editor.session.view, editor.session.playback.time) = (view, time));
        }
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let setup = pomelo_field::Setup { view, ..session.setup() };
        let size = glam::vec2(pixels.x, pixels.y).as_uvec2();
        self.status = self.picture.advance(&Shot {
            program: session.program.clone(),
            setup,
            time,
            size,
            way: Way::Automatic,
            layer: Layer::Color,
        });
        self.picture.paint(ui.painter(), rect);
        match self.status {
            Ok(Status::Drawing) => ui.ctx().request_repaint(),
            Ok(Status::Compiling) => ui.ctx().request_repaint_after_secs(0.05),
            Ok(Status::Finished) | Err(_) => {}
        }
        self.show_state(ui, session);
    }

    /// The time to draw.
    fn play(&mut self, ui: &Ui, session: &Session) -> f32 {
        const LONGEST_STEP: f64 = 0.25;
        let now = (session.playback.is_playing && session.program.is_animated()).then(|| ui.input(|input| input.time));
        if now.is_some() {
            ui.ctx().request_repaint();
        }
        let step = std::mem::replace(&mut self.played_at, now).zip(now).map_or(0.0, |(before, now)| now - before);
        session.playback.time + step.min(LONGEST_STEP) as f32
    }

    /// Says so whenever the picture is not of the scene as it stands.
    fn show_state(&mut self, ui: &Ui, session: &Session) {
        const NOTICEABLE: f64 = 0.2;
        let (palette, now) = (Palette::of(ui), ui.input(|input| input.time));
        self.waiting_since = (self.status == Ok(Status::Compiling)).then(|| self.waiting_since.unwrap_or(now));
        let (text, color) = match (&session.problem, &self.status) {
            (Some(problem), _) => (format!("Stale picture. {}", crate::session::refusal(problem)), palette.error),
            (_, Err(error)) => (format!("Stale picture. {}", widgets::title(&error.to_string())), palette.error),
            _ if self.waiting_since.is_some_and(|since| now - since > NOTICEABLE) => {
                ("Compiling…".into(), palette.text)
            }
            _ if session.scene().output.is_none() && !session.scene().nodes.is_empty() => {
                ("Nothing is drawn yet. Click the eye on a shape's node.".into(), palette.text)
            }
            _ => return,
        };
        let (painter, backing) = (ui.painter_at(self.rect), ui.painter().add(egui::Shape::Noop));
        let line =
            Rect::from_min_size(self.rect.left_bottom() + vec2(18.0, -34.0), vec2(self.rect.width() - 36.0, 18.0));
        let taken =
            widgets::paint_text(&painter, line, Align::Min, &text, egui::FontId::proportional(theme::TEXT_SIZE), color);
        painter.set(
            backing,
            egui::Shape::rect_filled(
                taken.expand2(vec2(9.0, 5.0)),
                6.0,
                palette.panel.lerp_to_gamma(Color32::TRANSPARENT, 0.08),
            ),
        );
    }
}
