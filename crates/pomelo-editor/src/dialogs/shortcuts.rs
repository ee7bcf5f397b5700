//! The sheet of every shortcut and gesture.

use egui::{Align, Context, FontId, ScrollArea, Ui, vec2};

use super::{Dialog, modal};
use crate::commands::gestures::{FOCUS_KEYS, GESTURES};
use crate::commands::{MENUS, Place, in_menu, with_key_names};
use crate::requests::Requests;
use crate::theme::Palette;
use crate::{Session, widgets};

pub struct ShortcutSheet;

fn show_section(ui: &mut Ui, title: &str, lines: &[(&str, String)]) {
    let (palette, font) = (Palette::of(ui), FontId::proportional(12.0));
    widgets::section(ui, title);
    for (what, how) in lines {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 16.0, 17.0), egui::Sense::hover());
        let keys = widgets::paint_text(ui.painter(), rect, Align::Max, how, font.clone(), palette.accent);
        widgets::paint_text(ui.painter(), rect.with_max_x(keys.left()), Align::Min, what, font.clone(), palette.text);
        widgets::labelled(response, &format!("{what}: {how}"));
    }
}

impl Dialog for ShortcutSheet {
    fn show(&mut self, context: &Context, _: &Session, _: &mut Requests) -> bool {
        let keys = MENUS.iter().map(|(title, items)| {
            let keyed = in_menu(items).filter(|command| !command.keys.is_empty());
            (
                *title,
                keyed
                    .map(|command| (command.title.trim_end_matches('…'), command.all_shortcuts(context)))
                    .collect::<Vec<_>>(),
            )
        });
        let gestures = [("In the graph", Place::Graph), ("In the viewport", Place::Viewport)].map(|(title, place)| {
            let own = GESTURES.iter().filter(|gesture| gesture.place == place);
            (title, own.map(|gesture| (gesture.what, with_key_names(context, gesture.how))).collect())
        });
        let focused = FOCUS_KEYS.iter().map(|&(what, how)| (what, with_key_names(context, how)));
        let focused = ("In fields, lists and drags", focused.collect());
        modal(context, "Shortcuts", 1240.0, |ui| {
            ScrollArea::vertical().min_scrolled_height(context.content_rect().height() - 150.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.columns((ui.available_width() / 290.0).max(1.0) as usize, |columns| {
                    for (title, lines) in keys.chain(gestures).chain([focused]) {
                        if let Some(shortest) =
                            columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()))
                        {
                            show_section(shortest, title, &lines);
                        }
                    }
                });
            });
        })
    }
}
