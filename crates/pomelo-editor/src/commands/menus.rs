//! The menu bar's menus, and that of a node.

use egui::Ui;

use super::{Command, Item, MENUS, edit, node};
use crate::requests::Requests;
use crate::{Session, viewport, widgets};

fn show_items(ui: &mut Ui, items: &'static [Item], session: &Session, out: &mut Requests) {
    ui.set_min_width(widgets::MENU_WIDTH);
    for item in items {
        match *item {
            Item::Do(command) => command.menu_item(ui, session, out),
            Item::Gap => _ = ui.separator(),
            Item::More(title, icon, choices) => {
                let submenu = ui.menu_button(format!("{icon}   {title}"), |ui| {
                    let choices = choices(session);
                    if choices.is_empty() {
                        ui.weak("None yet");
                    }
                    for choice in choices {
                        if ui.button(&choice.title).on_hover_text(&choice.help).clicked() {
                            out.run(choice.run);
                        }
                    }
                });
                widgets::labelled(submenu.response, title);
            }
        }
    }
}

pub fn show_menus(ui: &mut Ui, session: &Session, out: &mut Requests) {
    for (title, items) in MENUS {
        ui.menu_button(title, |ui| show_items(ui, items, session, out));
    }
}

/// What a right click on a node offers.
pub fn show_node_menu(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let sections: [&[&Command]; 4] = [
        &[&node::MODIFY, &node::SHOW, &viewport::SOLO, &node::MUTE, &edit::RENAME],
        &[&node::UNITE, &node::BLEND, &node::SUBTRACT, &node::INTERSECT],
        &[&node::MAKE_GROUP, &node::ENTER, &node::UNGROUP, &node::FRAME],
        &[&edit::DUPLICATE, &edit::COPY, &edit::DISSOLVE, &edit::DELETE],
    ];
    ui.set_min_width(widgets::MENU_WIDTH);
    let offered =
        sections.map(|section| section.iter().filter(|command| (command.is_enabled)(session)).collect::<Vec<_>>());
    for (index, section) in offered.iter().filter(|section| !section.is_empty()).enumerate() {
        if index > 0 {
            ui.separator();
        }
        section.iter().for_each(|command| command.menu_item(ui, session, out));
    }
}
