//! The Edit menu.

use egui::{Key, ViewportCommand, vec2};
use egui_phosphor::regular as icon;
use pomelo_scene::{Edit, History, Name, Scene, layout};

use super::Item::{self, Do, Gap};
use super::{Command, ctrl, ctrl_shift, has_selection, key, shift};
use crate::canvas::Renaming;
use crate::diagram::to_scene;
use crate::{Editor, widgets};

pub const MENU: &[Item] = &[
    Do(&UNDO),
    Do(&REDO),
    Gap,
    Do(&CUT),
    Do(&COPY),
    Do(&PASTE),
    Do(&DUPLICATE),
    Do(&DELETE),
    Do(&DISSOLVE),
    Gap,
    Do(&RENAME),
    Do(&FIND),
    Do(&SELECT_ALL),
    Do(&SELECT_INPUTS),
];

static UNDO: Command =
    Command::new("Undo", icon::ARROW_U_UP_LEFT, |editor| editor.session.change_history(History::undo))
        .keys(&[ctrl(Key::Z)])
        .when(|session| session.history().can_undo());

static REDO: Command =
    Command::new("Redo", icon::ARROW_U_UP_RIGHT, |editor| editor.session.change_history(History::redo))
        .keys(&[ctrl_shift(Key::Z), ctrl(Key::Y)])
        .when(|session| session.history().can_redo());

pub static CUT: Command =
    Command::new("Cut", icon::SCISSORS, |editor| copy_then(editor, |editor| editor.edit_selection(Edit::Remove)))
        .keys(&[ctrl(Key::X)])
        .when(has_selection);

pub static COPY: Command =
    Command::new("Copy", icon::COPY, |editor| copy_then(editor, |_| {})).keys(&[ctrl(Key::C)]).when(has_selection);

fn copy_then(editor: &mut Editor, then: fn(&mut Editor)) {
    editor.pacing.has_copied = true;
    let session = &editor.session;
    let (mut scene, group, names) =
        (session.scene().clone(), session.group().cloned(), session.selection.names().to_vec());
    let places = Edit::Place(session.diagram.unplaced());
    let write = move || {
        // Refused places leave the nodes to be laid out where they are pasted.
        _ = scene.apply(group.as_ref(), places);
        let clip = scene.clip(group.as_ref(), &names);
        (clip.to_ron(), clip.nodes.len())
    };
    editor.wait_for("Copying…", write, move |editor, (text, count)| {
        editor.pacing.note_copied(&text);
        editor.context.copy_text(text);
        editor.session.say(format!("Copied {}", widgets::count(count, "node")));
        then(editor);
    });
}

static PASTE: Command =
    Command::new("Paste", icon::CLIPBOARD, |editor| editor.context.send_viewport_cmd(ViewportCommand::RequestPaste))
        .keys(&[ctrl(Key::V)]);

/// Takes a whole scene, or some lines of its nodes.
pub fn paste(editor: &mut Editor, text: &str) {
    if text.is_empty() {
        // The clipboard was empty at the press, and a copy may have filled it since.
        return (PASTE.run)(editor);
    }
    let (text, spot) = (text.to_owned(), editor.free_spot());
    editor.wait_for(
        "Pasting…",
        move || Scene::from_pasted(&text),
        move |editor, clip| match clip {
            Ok(clip) => {
                let corner = clip.nodes.values().filter_map(|node| node.at).reduce(glam::Vec2::min).unwrap_or_default();
                editor.edit_many(clip.node_count(), move |session| {
                    session.edit(Edit::Paste(Box::new(clip), spot - corner))
                });
            }
            Err(problems) => editor.session.warn(format!("That is not a scene's nodes: {}", problems[0])),
        },
    );
}

pub static DUPLICATE: Command = Command::new("Duplicate", icon::COPY_SIMPLE, |editor| {
    let (diagram, names) = (&editor.session.diagram, editor.session.selection.names());
    let Some(area) = diagram.around(names) else { return };
    let below = to_scene(area.left_bottom() + vec2(0.0, layout::GAP.y));
    let offset = layout::free_place(below, to_scene(area.size().to_pos2()), diagram.boxes()) - to_scene(area.min);
    editor.edit_selection(move |names| Edit::Duplicate(names, offset));
})
.keys(&[ctrl(Key::D), shift(Key::D)])
.when(has_selection);

/// Backspace is too near to typing to delete with, but a Mac's keyboard has no other such key.
pub const DELETE_KEY: Key = if cfg!(target_os = "macos") { Key::Backspace } else { Key::Delete };

pub static DELETE: Command = Command::new("Delete", icon::TRASH, |editor| delete(editor, Edit::Remove))
    .keys(&[key(DELETE_KEY)])
    .when(has_selection);

pub static DISSOLVE: Command =
    Command::new("Delete and reconnect", icon::LINE_SEGMENT, |editor| delete(editor, Edit::Dissolve))
        .keys(&[ctrl(DELETE_KEY)])
        .when(has_selection);

/// It says what went, since the selection may be out of sight.
fn delete(editor: &mut Editor, edit: fn(Vec<Name>) -> Edit) {
    let what = match editor.session.selection.names() {
        [name] => name.to_string(),
        names => widgets::count(names.len(), "node"),
    };
    editor.session.say(format!("Deleted {what}. {} undoes that", UNDO.shortcut(&editor.context)));
    editor.edit_selection(edit);
}

pub static RENAME: Command = Command::new("Rename", icon::PENCIL_SIMPLE, |editor| {
    editor.session.preferences.show_graph();
    if let Some(name) = editor.session.selection.last() {
        editor.canvas.rename(Renaming::Node(name.clone()));
    }
})
.keys(&[key(Key::F2)])
.when(has_selection);

static FIND: Command = Command::new("Find a node", icon::MAGNIFYING_GLASS, |editor| {
    (editor.session.preferences.shows_sidebar, editor.outliner.wants_focus) = (true, true);
})
.keys(&[ctrl(Key::F)]);

static SELECT_ALL: Command = Command::new("Select all", icon::SELECTION_ALL, |editor| {
    editor.session.selection.add(editor.session.diagram.analysis.nodes.iter().map(|node| node.name.clone()));
    editor.canvas.stay(&editor.session);
})
.keys(&[ctrl(Key::A)]);

static SELECT_INPUTS: Command = Command::new("Select all that feeds it", icon::SELECTION_PLUS, |editor| {
    let session = &mut editor.session;
    let feeding = session
        .diagram
        .analysis
        .nodes
        .iter()
        .zip(session.diagram.upstream(session.diagram.indices(session.selection.names())));
    session.selection.add(feeding.filter(|(_, feeds)| *feeds).map(|(node, _)| node.name.clone()));
    editor.canvas.stay(&editor.session);
})
.keys(&[ctrl(Key::L)])
.when(has_selection);
