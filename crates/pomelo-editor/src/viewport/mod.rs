//! The live picture, and modelling in it.
//!
//! The GPU draws the `Subject`, with the grid and any view for inspecting it. All that depends on the selection is
//! worked out on the CPU and painted over the picture, so it costs no shader and no new picture.

mod camera;
mod commands;
mod compass;
mod gizmo;
mod lens;
mod measure;
mod outline;
mod overlay;
mod picking;
mod picture;
mod placing;
mod reference;
mod shelf;
mod subject;
mod toolbar;
mod viewing;

use std::sync::Arc;

use egui::{Color32, Pos2, Rect, Sense, Ui, vec2};
use pomelo_field::{Program, Setup};
use pomelo_render::{Aids, Ground, Layer, RenderError, Shot, Status, Way};

use crate::requests::Requests;
use crate::session::Lowered;
use crate::session::refusal;
use crate::theme::Palette;
use crate::timeline::Timeline;
use crate::{Session, widgets};
pub use commands::{MENU, MODEL_MENU, SOLO};
use gizmo::Gizmo;
pub use gizmo::{Rig, realise};
pub use lens::{Lens, round_step, rounded};
use outline::Outline;
use overlay::Bars;
use picture::Picture;
use reference::References;
use subject::Focus;
pub use subject::{Subject, showing};
pub use viewing::{Section, Tool, Viewing};

const AXES: [&str; 3] = ["X", "Y", "Z"];
/// They lie on the picture, so they are the same in both themes.
const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(245, 92, 104), Color32::from_rgb(112, 208, 96), Color32::from_rgb(88, 158, 255)];
const SELECTED: Color32 = Color32::from_rgb(214, 240, 88);

fn solo(session: &Session) -> Option<&Lowered> {
    session.viewing.solo.as_ref()?.lowered.as_ref()
}

/// The solo if it can be drawn, or else the whole scene, from the present view.
fn shown(session: &Session) -> (&Arc<Program>, Setup) {
    match solo(session) {
        Some(Ok((program, setup))) => (program, Setup { view: session.view, ..*setup }),
        _ => (&session.program, session.setup()),
    }
}

pub struct Viewport {
    /// On the screen. It is nothing while the viewport is hidden.
    pub rect: Rect,
    /// With its toolbar and the timeline.
    panel: Rect,
    pub picture: Picture,
    status: Result<Status, RenderError>,
    /// When the picture began to wait for a shader or a slow GPU, by the window's clock.
    waiting_since: Option<f64>,
    /// The anti-aliasing level that the toggle turns back on.
    samples: u32,
    /// The session's count of scenes when this last showed.
    opened: u64,
    focus: Option<Arc<Focus>>,
    outline: Outline,
    gizmo: Gizmo,
    references: References,
    timeline: Timeline,
    /// Where the selection's menu is open.
    menu: Option<Pos2>,
}

impl Viewport {
    pub fn new(graphics: eframe::egui_wgpu::RenderState, context: &egui::Context) -> Result<Self, RenderError> {
        let mut picture = Picture::default();
        picture.attach(graphics, context)?;
        Ok(Self {
            rect: Rect::NOTHING,
            panel: Rect::NOTHING,
            picture,
            status: Ok(Status::Drawing),
            waiting_since: None,
            samples: 2,
            opened: 0,
            focus: None,
            outline: Outline::default(),
            gizmo: Gizmo::default(),
            references: References::default(),
            timeline: Timeline::default(),
            menu: None,
        })
    }

    pub fn is_busy(&self) -> bool {
        let is_drawing = matches!(self.status, Ok(Status::Compiling | Status::Drawing));
        self.rect.is_positive() && (is_drawing || self.outline.is_busy() || self.references.is_busy())
    }

    pub fn panel(&self) -> Rect {
        if self.rect.is_positive() { self.panel } else { Rect::NOTHING }
    }

    /// The timeline, under the picture.
    pub fn timeline(&self) -> Rect {
        self.panel().with_min_y(self.rect.bottom())
    }

    /// Whether a drag or a menu has the keyboard.
    pub fn is_engaged(&self) -> bool {
        self.rect.is_positive() && (self.gizmo.is_dragging() || self.menu.is_some())
    }

    pub fn compile_count(&self) -> usize {
        self.picture.compile_count()
    }

    pub fn lens(&self, session: &Session) -> Lens {
        Lens::new(session.view, self.rect, shown(session).1.framing)
    }

    /// What is shown and selected. It stays the same `Arc` until either changes.
    fn focus(&mut self, session: &Session) -> Arc<Focus> {
        let program = shown(session).0.clone();
        let kept = self.focus.take().filter(|focus| focus.subject.is(&program, session.playback.time));
        let (group, names) = (session.group(), session.selection.names());
        let focus = match kept {
            Some(kept) if kept.group.as_ref() == group && kept.names == names => kept,
            _ => {
                let subject = kept.map_or_else(
                    || Arc::new(Subject::new(program, session.playback.time)),
                    |kept| kept.subject.clone(),
                );
                Arc::new(Focus { subject, group: group.cloned(), names: names.to_vec() })
            }
        };
        self.focus.insert(focus).clone()
    }

    /// The focus for a command to act on, which is never that of an earlier scene.
    fn present_focus(&mut self, session: &mut Session) -> Arc<Focus> {
        session.catch_up();
        self.focus(session)
    }

    pub fn rig(&mut self, session: &mut Session) -> Option<Arc<Rig>> {
        let focus = self.present_focus(session);
        self.gizmo.rig(session, &focus)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        if std::mem::replace(&mut self.opened, session.opened) != session.opened {
            (self.references, self.gizmo, self.timeline) = Default::default();
        }
        self.panel = ui.max_rect();
        self.timeline.show(ui, session, out);
        let carried = toolbar::show(ui, session, out);
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::CLICK | Sense::DRAG);
        let (response, painter, focus) =
            (widgets::labelled(response, "Viewport"), ui.painter_at(rect), self.focus(session));
        self.rect = rect;
        if session.viewing.solo.is_some() && solo(session).is_none() {
            out.run(commands::SOLO.run);
        }
        let seen = session.view.in_picture(rect.aspect_ratio());
        let view = if self.gizmo.is_dragging() { seen } else { camera::navigate(ui, &response, seen) };
        if view != seen {
            out.run(move |editor| camera::follow(&mut editor.session, view));
        }
        let lens = Lens::new(view, rect, shown(session).1.framing);
        self.references.tend(out);
        self.show_picture(ui, &lens, session, &focus.subject);
        self.outline.follow(ui.ctx(), &focus, lens);
        self.outline.paint(&painter, &lens, SELECTED);

        let is_taken = self.gizmo.show(ui, &response, &lens, session, &focus, out);
        if session.viewing.tool == Tool::Measure {
            measure::show(ui, &response, &lens, session, |at| self.under(session, at).0, out);
        } else if !is_taken {
            self.select(ui, &response, session, &focus, out);
        }
        if let Some((kind, at, is_dropped)) = carried.filter(|carried| rect.contains(carried.1)) {
            painter.circle(at, shelf::DROPPED / 2.0, SELECTED.gamma_multiply(0.25), (1.5, SELECTED));
            let (kind, carves) = (pomelo_nodes::find(kind).filter(|_| is_dropped), session.viewing.carves);
            kind.inspect(|&kind| out.run(move |editor| editor.add_shape(kind, carves, Some(at))));
        }

        compass::show(ui, &lens, out);
        let mut bars = Bars::new(rect);
        bars.show_tools(ui, session, out);
        bars.show_modes(ui, &lens, session, out);
        self.references.show_bar(ui, &mut bars, &lens, out);
        if let Some((text, color)) = self.state(ui, session) {
            bars.notice(ui, &text, color);
        }
        self.show_menu(ui, session, out);
    }

    fn show_picture(&mut self, ui: &Ui, lens: &Lens, session: &Session, subject: &Subject) {
        let (viewing, painter, is_cut_out) =
            (&session.viewing, ui.painter_at(self.rect), self.references.is_shown(lens));
        let across = lens.axis().or(subject.program.is_flat().then_some(2));
        let pitch = lens.pitch(lens.view.target);
        let aids = Aids {
            ground: session.preferences.shows_grid.then_some(Ground {
                axis: across.unwrap_or(1),
                is_behind: across.is_some(),
                spacing: lens::decade(50.0 * pitch) as f32,
            }),
            inspection: viewing.inspection,
            section: viewing.section.map(|section| section.facing(&lens.view)),
            contour_spacing: lens.contour_spacing(),
        };
        let pixels = (self.rect.size() * ui.pixels_per_point()).round();
        self.status = self.picture.advance(&Shot {
            program: subject.program.clone(),
            setup: Setup { view: lens.view, ..shown(session).1 },
            time: subject.time,
            size: glam::vec2(pixels.x, pixels.y).as_uvec2(),
            way: Way::Automatic,
            layer: if is_cut_out { Layer::Overlay } else { Layer::Color },
            aids,
        });
        if is_cut_out {
            painter.rect_filled(self.rect, 0.0, Color32::from_rgb(42, 46, 55));
            self.references.paint(&painter, lens);
        }
        self.picture.paint(&painter, self.rect);
        if self.status == Ok(Status::Drawing) {
            ui.ctx().request_repaint();
        } else if self.status == Ok(Status::Compiling) || session.is_behind() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
    }

    /// Says so whenever the picture is not of the scene as it stands.
    fn state(&mut self, ui: &Ui, session: &Session) -> Option<(String, Color32)> {
        let is_compiling = self.status == Ok(Status::Compiling);
        let (wait, noticeable) = match () {
            _ if is_compiling => ("Compiling…", 0.2),
            _ if session.is_behind() => ("Updating…", 0.2),
            _ => ("Drawing…", 2.0),
        };
        let (palette, now) = (Palette::of(ui), ui.input(|input| input.time));
        // A picture that keeps changing is never finished, and nobody is waiting for it.
        let is_changing = session.playback.is_playing || ui.input(|input| input.pointer.any_down());
        let is_waiting = is_compiling || session.is_behind() || self.status == Ok(Status::Drawing) && !is_changing;
        self.waiting_since = is_waiting.then(|| self.waiting_since.unwrap_or(now));
        let hint = |text: &str| Some((text.into(), palette.text));
        match (&session.problem, solo(session), &self.status) {
            (Some(problem), ..) => Some((format!("Stale picture. {}", refusal(problem)), palette.error)),
            (_, Some(Err(problem)), _) => {
                Some((format!("It cannot be shown alone. {}", refusal(problem)), palette.error))
            }
            (.., Err(error)) => {
                Some((format!("Stale picture. {}", widgets::sentence(&error.to_string())), palette.error))
            }
            _ if self.waiting_since.is_some_and(|since| now - since > noticeable) => hint(wait),
            _ if session.scene().nodes.is_empty() => hint("Click a shape above to begin."),
            (_, None, _) if session.scene().output.is_none() => {
                hint("Nothing is drawn yet. Click the eye on a shape's node.")
            }
            _ if session.viewing.tool == Tool::Measure && session.viewing.measured.is_empty() => {
                hint("Click two points to measure between them.")
            }
            _ => None,
        }
    }
}
