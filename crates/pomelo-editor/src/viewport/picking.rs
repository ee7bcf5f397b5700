//! What is under the pointer, and selecting it.

use egui::{Pos2, Response, Ui};
use glam::Vec3;

use super::Viewport;
use super::subject::{Focus, Pick};
use crate::requests::Requests;
use crate::{Session, widgets};

impl Viewport {
    pub(super) fn pick(&self, session: &Session, at: Pos2) -> Option<Pick> {
        let lens = self.lens(session);
        let ray = session.viewing.section.map_or(lens.ray(at), |section| section.clip(&lens.view, lens.ray(at)));
        self.focus.as_ref()?.subject.pick(ray)
    }

    /// The point and normal at a place on the screen: of a surface, the ground, or the plane through the target.
    pub(super) fn under(&self, session: &Session, at: Pos2) -> (Vec3, Vec3) {
        let lens = self.lens(session);
        let ray = lens.ray(at);
        let to_target = (lens.view.target - ray.origin).dot(lens.forward()) / ray.direction.dot(lens.forward());
        let to_ground = Some(-ray.origin.y / ray.direction.y).filter(|t| (0.0..3.0 * to_target).contains(t));
        self.pick(session, at)
            .map_or((ray.at(to_ground.unwrap_or(to_target)), Vec3::Y), |pick| (pick.point, pick.normal))
    }

    /// A click selects the node whose surface it is on. A right click also opens the selection's menu.
    pub(super) fn select(
        &mut self,
        ui: &Ui,
        response: &Response,
        session: &Session,
        focus: &Focus,
        out: &mut Requests,
    ) {
        let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked() || response.secondary_clicked())
        else {
            return;
        };
        let modifiers = ui.input(|input| input.modifiers);
        let Some((point, node)) = self.pick(session, at).and_then(|pick| Some((pick.point, pick.node?))) else {
            if response.clicked() && modifiers.is_none() {
                out.run(|editor| editor.session.selection.set([]));
            }
            return;
        };
        let (index, node) = focus.subject.owner(node, session.group());
        let (name, group) = (node.name.clone(), node.group.clone());
        self.gizmo.choose(Some(index), point);
        self.menu = response.secondary_clicked().then_some(at);
        if group != focus.group {
            out.run(move |editor| editor.session.reveal(group.as_ref(), &name));
        } else if session.diagram.card(&name).is_some() && (response.clicked() || !session.selection.contains(&name)) {
            out.click_node(&name, modifiers);
        }
    }

    pub(super) fn show_menu(&mut self, ui: &Ui, session: &Session, out: &mut Requests) {
        let Some(at) = self.menu else { return };
        // The click that opens it must not close it.
        if ui.input(|input| input.pointer.secondary_released()) {
            return ui.ctx().request_repaint();
        }
        let is_open = widgets::menu_at(ui, at, |ui| crate::commands::show_node_menu(ui, session, out));
        self.menu.take_if(|_| !is_open);
    }
}
