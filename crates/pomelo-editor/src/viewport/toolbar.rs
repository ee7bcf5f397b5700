//! The strip above the picture.

use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, Look, Render};

use super::commands::{ANTI_ALIASING, FRAME_ALL, PLAY, REWIND, SHADOWS};
use crate::Session;
use crate::requests::Requests;
use crate::widgets::{self, Field, Scrub};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    widgets::strip(ui, |ui| {
        let is_roomy = ui.available_width() > 600.0;
        REWIND.icon_button(ui, session, out);
        let (sign, label) = if session.playback.is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
        if widgets::tool(ui, sign, label) {
            out.run(PLAY.run);
        }
        let shown = if session.playback.is_playing {
            (session.playback.time * 10.0).floor() / 10.0
        } else {
            session.playback.time
        };
        if let Some(time) =
            Field::sized(ui, "Time", 56.0).number(shown, Scrub { suffix: " s", ..Scrub::new(0.02) }, out)
        {
            out.run(move |editor| (editor.session.playback.time, editor.session.playback.is_playing) = (time, false));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut render = session.scene().render;
            FRAME_ALL.icon_button(ui, session, out);
            let steps = Scrub { suffix: " steps", speed: 2.0, ..Scrub::between(1.0, Render::MAX_STEPS as f32).whole() };
            if let Some(steps) = Field::sized(ui, "Steps", 74.0).number(render.max_steps as f32, steps, out) {
                render.max_steps = steps as u32;
            }
            let looks = [Look::Studio, Look::Classic].map(|look| (format!("{look:?}"), look));
            render.look =
                Field::sized(ui, "Look", 58.0).choice(&format!("{:?}", render.look), looks).unwrap_or(render.look);
            let level = |aa: u32| format!("{aa}×{aa}");
            let levels = (1..=Render::MAX_AA).map(|aa| (level(aa), aa));
            render.aa =
                Field::sized(ui, "Anti-aliasing level", 38.0).choice(&level(render.aa), levels).unwrap_or(render.aa);
            for toggle in [&ANTI_ALIASING, &SHADOWS] {
                if is_roomy { toggle.text_button(ui, session, out) } else { toggle.icon_button(ui, session, out) }
            }
            if render != session.scene().render {
                out.edit(Edit::SetRender(render));
            }
        });
    });
}
