//! Everything that can be asked for by name. A command that is listed in a menu also has its shortcut, its entry in
//! the palette and its line on the shortcut sheet.

pub mod edit;
pub mod file;
pub mod gestures;
mod menus;
pub mod node;
mod shortcuts;
pub mod window;

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Response, Ui};
use egui_phosphor::regular as icon;

use crate::requests::Requests;
use crate::{Editor, Session, viewport, widgets};
pub use menus::{show_menus, show_node_menu};
pub use shortcuts::{place_of_pointer, take_shortcuts, with_key_names};

pub static MENUS: [(&str, &[Item]); 6] = [
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Node", node::MENU),
    ("Model", viewport::MODEL_MENU),
    ("View", viewport::MENU),
    ("Window", window::MENU),
];

pub enum Item {
    Do(&'static Command),
    Gap,
    /// A submenu with its icon, and what fills it.
    More(&'static str, &'static str, fn(&Session) -> Vec<crate::dialogs::Choice>),
}

/// A part of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Graph,
    Viewport,
}

pub struct Command {
    pub title: &'static str,
    pub icon: &'static str,
    pub keys: &'static [KeyboardShortcut],
    /// Where the pointer must be for its keys to work, if anywhere.
    pub place: Option<Place>,
    pub is_enabled: fn(&Session) -> bool,
    pub is_on: fn(&Session) -> bool,
    pub run: fn(&mut Editor),
}

pub const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

pub const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

/// With Cmd on a Mac.
pub const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

pub fn has_selection(session: &Session) -> bool {
    session.selection.last().is_some()
}

impl Command {
    pub const fn new(title: &'static str, icon: &'static str, run: fn(&mut Editor)) -> Self {
        Self { title, icon, keys: &[], place: None, is_enabled: |_| true, is_on: |_| false, run }
    }

    pub const fn keys(self, keys: &'static [KeyboardShortcut]) -> Self {
        Self { keys, ..self }
    }

    pub const fn over(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub const fn when(self, is_enabled: fn(&Session) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Makes it a switch.
    pub const fn shows(self, is_on: fn(&Session) -> bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn shortcut(&self, context: &Context) -> String {
        self.keys.first().map(|keys| context.format_shortcut(keys)).unwrap_or_default()
    }

    pub fn all_shortcuts(&self, context: &Context) -> String {
        self.keys.iter().map(|keys| context.format_shortcut(keys)).collect::<Vec<_>>().join(", ")
    }

    /// Runs it if it is enabled, which an edit earlier in the frame may have changed.
    pub fn attempt(&self, editor: &mut Editor) {
        if (self.is_enabled)(&editor.session) {
            (self.run)(editor);
        }
    }

    fn button(
        &'static self,
        ui: &mut Ui,
        session: &Session,
        out: &mut Requests,
        add: impl FnOnce(&mut Ui) -> Response,
    ) {
        let response = widgets::labelled(ui.add_enabled_ui((self.is_enabled)(session), add).inner, self.title);
        let help = |ui: &mut Ui| {
            ui.horizontal(|ui| (ui.label(self.title), ui.weak(self.shortcut(ui.ctx()))));
        };
        if response.on_hover_ui(help).on_disabled_hover_ui(help).clicked() {
            out.run(|editor| self.attempt(editor));
        }
    }

    pub fn icon_button(&'static self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.button(ui, session, out, |ui| widgets::icon_button(ui, self.icon, self.title, (self.is_on)(session)));
    }

    pub fn text_button(&'static self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        let text = format!("{}  {}", self.icon, self.title.trim_end_matches('…'));
        self.button(ui, session, out, |ui| widgets::flat_button(ui, &text, (self.is_on)(session)));
    }

    pub fn menu_item(&'static self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        let mark = if (self.is_on)(session) { icon::CHECK } else { self.icon };
        let button = Button::new(format!("{mark}   {}", self.title)).shortcut_text(self.shortcut(ui.ctx()));
        if widgets::labelled(ui.add_enabled((self.is_enabled)(session), button), self.title).clicked() {
            out.run(|editor| self.attempt(editor));
        }
    }
}

pub fn in_menu(menu: &'static [Item]) -> impl Iterator<Item = &'static Command> {
    menu.iter().filter_map(|item| if let Item::Do(command) = item { Some(*command) } else { None })
}
