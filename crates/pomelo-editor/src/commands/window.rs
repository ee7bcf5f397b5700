//! The Window menu.

use egui::{Key, Theme, gui_zoom};
use egui_phosphor::regular as icon;

use super::Item::{self, Do, Gap, More};
use super::{Command, MENUS, Place, ctrl, ctrl_shift, has_selection, in_menu, key};
use crate::Editor;
use crate::dialogs::{Choice, Picker, ShortcutSheet};
use crate::preferences::Workspace;

pub const MENU: &[Item] = &[
    Do(&FIT_GRAPH),
    Do(&FIT_SELECTION),
    Gap,
    Do(&ONLY_VIEWPORT),
    Do(&BOTH),
    Do(&ONLY_GRAPH),
    Gap,
    Do(&SHADER),
    Do(&SIDEBAR),
    Do(&THEME),
    Do(&LARGER),
    Do(&SMALLER),
    Do(&USUAL_SIZE),
    Gap,
    Do(&PALETTE),
    Do(&SHORTCUTS),
];

pub static FIT_GRAPH: Command =
    Command::new("Fit graph in view", icon::CORNERS_OUT, |editor| editor.canvas.fit(&editor.session, false))
        .keys(&[key(Key::Home)])
        .over(Place::Graph);

static FIT_SELECTION: Command = Command::new("Fit selected nodes in view", icon::CORNERS_IN, |editor| {
    editor.canvas.fit(&editor.session, has_selection(&editor.session))
})
.keys(&[key(Key::F)])
.over(Place::Graph);

pub static ONLY_VIEWPORT: Command =
    Command::new("Viewport only", icon::CUBE, |editor| editor.session.preferences.workspace = Workspace::Viewport)
        .keys(&[ctrl(Key::Num1)])
        .shows(|session| session.preferences.workspace == Workspace::Viewport);

pub static BOTH: Command = Command::new("Viewport and graph", icon::SQUARE_SPLIT_VERTICAL, |editor| {
    editor.session.preferences.workspace = Workspace::Both
})
.keys(&[ctrl(Key::Num2)])
.shows(|session| session.preferences.workspace == Workspace::Both);

pub static ONLY_GRAPH: Command =
    Command::new("Graph only", icon::GRAPH, |editor| editor.session.preferences.workspace = Workspace::Graph)
        .keys(&[ctrl(Key::Num3)])
        .shows(|session| session.preferences.workspace == Workspace::Graph);

pub static SHADER: Command =
    Command::new("Shader panel", icon::CODE, |editor| editor.session.preferences.shows_shader ^= true)
        .keys(&[ctrl(Key::U)])
        .shows(|session| session.preferences.shows_shader);

pub static SIDEBAR: Command =
    Command::new("Sidebar", icon::SIDEBAR_SIMPLE, |editor| editor.session.preferences.shows_sidebar ^= true)
        .keys(&[ctrl(Key::B)])
        .shows(|session| session.preferences.shows_sidebar);

static THEME: Command = Command::new("Switch light and dark theme", icon::CIRCLE_HALF, |editor| {
    editor.context.set_theme(if editor.context.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
});

static LARGER: Command =
    Command::new("Larger interface", icon::MAGNIFYING_GLASS_PLUS, |editor| gui_zoom::zoom_in(&editor.context))
        .keys(&[ctrl(Key::Plus), ctrl(Key::Equals)]);

static SMALLER: Command =
    Command::new("Smaller interface", icon::MAGNIFYING_GLASS_MINUS, |editor| gui_zoom::zoom_out(&editor.context))
        .keys(&[ctrl(Key::Minus)]);

static USUAL_SIZE: Command =
    Command::new("Interface at its usual size", icon::MAGNIFYING_GLASS, |editor| editor.context.set_zoom_factor(1.0))
        .keys(&[ctrl(Key::Num0)]);

pub static PALETTE: Command = Command::new("Command palette…", icon::COMMAND, open_palette).keys(&[
    ctrl(Key::K),
    ctrl_shift(Key::P),
    key(Key::F3),
]);

static SHORTCUTS: Command =
    Command::new("Shortcuts…", icon::KEYBOARD, |editor| editor.dialogs.open(ShortcutSheet)).keys(&[key(Key::F1)]);

fn open_palette(editor: &mut Editor) {
    let commands =
        MENUS.iter().flat_map(|(_, items)| in_menu(items)).filter(|command| (command.is_enabled)(&editor.session));
    let mut choices: Vec<_> = commands
        .map(|command| Choice {
            detail: command.shortcut(&editor.context),
            ..Choice::new(command.icon, command.title, |editor| command.attempt(editor))
        })
        .collect();
    for item in MENUS.iter().flat_map(|(_, items)| *items) {
        if let More(menu, _, entries) = item {
            choices.extend(
                entries(&editor.session)
                    .into_iter()
                    .map(|choice| Choice { title: format!("{menu}: {}", choice.title), ..choice }),
            );
        }
    }
    editor.dialogs.open(Picker::new("Run a command", choices, None));
}
