//! The strip above the picture: the shelf of shapes, and how the picture is drawn.

use egui::{Align, Layout, Pos2, Ui};
use pomelo_scene::{Edit, Look, Render};

use super::commands::{ANTI_ALIASING, SHADOWS};
use super::shelf;
use crate::Session;
use crate::requests::Requests;
use crate::widgets::{self, Field, Scrub};

/// Returns the kind of shape that is being dragged off the shelf, where it is, and whether it has been let go.
pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) -> Option<(&'static str, Pos2, bool)> {
    let mut carried = None;
    widgets::strip(ui, |ui| {
        carried = shelf::show(ui, session, out);
        let room = ui.available_width();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut render = session.scene().render;
            if room > 245.0 {
                let steps =
                    Scrub { suffix: " steps", speed: 2.0, ..Scrub::between(1.0, Render::MAX_STEPS as f32).whole() };
                if let Some(steps) = Field::sized(ui, "Steps", 74.0).number(render.max_steps as f32, steps, out) {
                    render.max_steps = steps as u32;
                }
            }
            if room > 165.0 {
                let looks = [Look::Studio, Look::Classic].map(|look| (format!("{look:?}"), look));
                render.look =
                    Field::sized(ui, "Look", 58.0).choice(&format!("{:?}", render.look), looks).unwrap_or(render.look);
                let level = |aa: u32| format!("{aa}×{aa}");
                let levels = (1..=Render::MAX_AA).map(|aa| (level(aa), aa));
                render.aa = Field::sized(ui, "Anti-aliasing level", 38.0)
                    .choice(&level(render.aa), levels)
                    .unwrap_or(render.aa);
            }
            for toggle in [&ANTI_ALIASING, &SHADOWS].into_iter().filter(|_| room > 55.0) {
                if room > 400.0 { toggle.text_button(ui, session, out) } else { toggle.icon_button(ui, session, out) }
            }
            if render != session.scene().render {
                out.edit(Edit::SetRender(render));
            }
        });
    });
    carried
}
