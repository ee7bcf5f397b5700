//! Everything that can be asked for by name. A command that is listed in a menu also has its shortcut, its entry in
//! the palette and its line on the shortcut sheet.

pub mod edit;
pub mod file;
pub mod gestures;
pub mod node;
pub mod view;

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};
use egui_phosphor::regular as icon;

use crate::requests::Requests;
use crate::{Editor, Session, viewport, widgets};

pub static MENUS: [(&str, &[Item]); 6] = [
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Node", node::MENU),
    ("Model", viewport::MODEL_MENU),
    ("View", viewport::MENU),
    ("Window", view::MENU),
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

fn show_items(ui: &mut Ui, items: &'static [Item], session: &Session, out: &mut Requests) {
    ui.set_min_width(230.0);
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
    ui.set_min_width(230.0);
    let offered =
        sections.map(|section| section.iter().filter(|command| (command.is_enabled)(session)).collect::<Vec<_>>());
    for (index, section) in offered.iter().filter(|section| !section.is_empty()).enumerate() {
        if index > 0 {
            ui.separator();
        }
        section.iter().for_each(|command| command.menu_item(ui, session, out));
    }
}

pub fn place_of_pointer(editor: &Editor) -> Place {
    let is_over = |rect: egui::Rect| editor.context.pointer_latest_pos().is_some_and(|at| rect.contains(at));
    if is_over(editor.viewport.panel()) || !editor.canvas.rect.is_positive() { Place::Viewport } else { Place::Graph }
}

/// Takes this frame's shortcuts out of its input.
pub fn take_shortcuts(editor: &Editor) -> Requests {
    let (context, mut out) = (&editor.context, Requests::default());
    if editor.dialogs.is_open()
        || egui::Popup::is_any_open(context)
        || editor.canvas.is_engaged()
        || editor.viewport.is_engaged()
    {
        return out;
    }
    let (is_typing, place) = (context.text_edit_focused() || editor.was_typing, place_of_pointer(editor));
    let is_navigating = context.memory(|memory| memory.focused().is_some());
    // A text field keeps its own keys, and a button that was reached with Tab keeps Space and Enter.
    let is_free = |menu: &str, keys: &KeyboardShortcut| match () {
        _ if is_typing => keys.modifiers.command && matches!(menu, "File" | "Window"),
        _ => !(is_navigating && matches!(keys.logical_key, Key::Space | Key::Enter)),
    };
    let meant = |event: &Event| match *event {
        Event::Copy if !is_typing => Some(&edit::COPY),
        Event::Cut if !is_typing => Some(&edit::CUT),
        Event::Key { key, pressed: true, modifiers, .. } => MENUS.iter().find_map(|(menu, items)| {
            let is_pressed =
                |keys| is_free(menu, keys) && keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
            in_menu(items)
                .find(|command| command.place.is_none_or(|own| own == place) && command.keys.iter().any(is_pressed))
        }),
        _ => None,
    };
    let mut is_any = false;
    context.input_mut(|input| {
        input.events.retain(|event| {
            if let (Event::Paste(text), false) = (event, is_typing) {
                let text = text.clone();
                out.run(move |editor| edit::paste(editor, &text));
            }
            let Some(command) = meant(event) else { return true };
            out.run(|editor| command.attempt(editor));
            is_any = true;
            false
        });
    });
    if is_any {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    out
}
