//! The sidebar's tabs: the selected node, and all of the scene that is not a node.

mod groups;
mod lists;
mod materials;
mod node;
mod parameters;
mod settings;

pub use settings::unit_row;

use egui::{Frame, Margin, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use pomelo_scene::Name;

use crate::requests::Requests;
use crate::{Session, widgets};
pub use materials::new_material;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Node,
    Materials,
    Parameters,
    Groups,
    Scene,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Node, icon::CUBE),
    (Tab::Materials, icon::PALETTE),
    (Tab::Parameters, icon::SLIDERS_HORIZONTAL),
    (Tab::Groups, icon::PACKAGE),
    (Tab::Scene, icon::SUN),
];

#[derive(Default)]
pub struct Inspector {
    tab: Tab,
    /// Selecting another node than this brings up its tab.
    selected: Option<Name>,
    /// It flips with the selection, to tell one node's fields from the last one's. The node's name would too, but egui
    /// keeps something for every menu and tooltip that it has known.
    turn: bool,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        if self.selected.as_ref() != session.selection.last() {
            (self.selected, self.turn) = (session.selection.last().cloned(), !self.turn);
            self.tab = if self.selected.is_some() { Tab::Node } else { self.tab };
        }
        widgets::strip(ui, |ui| {
            for (tab, icon) in TABS {
                let name = format!("{tab:?}");
                if widgets::icon_button(ui, icon, &format!("{name} tab"), tab == self.tab).on_hover_text(name).clicked()
                {
                    self.tab = tab;
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                widgets::caption(ui, &format!("{:?}", self.tab))
            });
        });
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
                match (self.tab, session.active(), session.group()) {
                    (Tab::Node, Some(node), _) => _ = ui.push_id(self.turn, |ui| node::show(ui, node, session, out)),
                    (Tab::Node, None, Some(group)) => groups::show_interface(ui, group, session, out),
                    (Tab::Node, None, None) => show_overview(ui, session, out),
                    (Tab::Materials, ..) => materials::show(ui, session, out),
                    (Tab::Parameters, ..) => parameters::show(ui, session, out),
                    (Tab::Groups, ..) => groups::show(ui, session, out),
                    (Tab::Scene, ..) => settings::show(ui, session, out),
                }
            });
        });
    }
}

/// With nothing selected: what the scene says of itself, and its parameters to play with.
fn show_overview(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let scene = session.scene();
    if !scene.comment.is_empty() {
        ui.label(scene.comment.replace('\n', " "));
        ui.add_space(4.0);
    }
    widgets::alike(ui, &scene.parameters, |ui, (name, parameter)| {
        widgets::Field::row(ui, name, "").parameter(name, *parameter, out);
    });
    ui.weak("Select a node to see its inputs here.");
}
