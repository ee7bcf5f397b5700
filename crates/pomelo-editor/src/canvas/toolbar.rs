//! The strip above the canvas: where in the groups it is, and the commonest commands.

use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;

use crate::commands::{node, window};
use crate::requests::Requests;
use crate::{Session, widgets};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Requests) {
    widgets::strip(ui, |ui| {
        node::ADD.text_button(ui, session, out);
        node::MODIFY.icon_button(ui, session, out);
        ui.add_space(8.0);
        for command in [&node::UNITE, &node::BLEND, &node::SUBTRACT, &node::INTERSECT] {
            command.icon_button(ui, session, out);
        }
        ui.add_space(8.0);
        let trail = session.trail();
        for depth in (0..=trail.len()).filter(|_| !trail.is_empty()) {
            let name =
                depth.checked_sub(1).map_or("Scene".into(), |group| format!("{} {}", icon::PACKAGE, trail[group]));
            if depth > 0 {
                ui.weak(icon::CARET_RIGHT);
            }
            if widgets::flat_button(ui, &name, depth == trail.len()).clicked() {
                let trail = trail[..depth].to_vec();
                out.run(|editor| editor.session.go_to(trail));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for command in [&window::FIT_GRAPH, &node::TIDY, &node::FRAME, &node::MAKE_GROUP] {
                command.icon_button(ui, session, out);
            }
        });
    });
}
