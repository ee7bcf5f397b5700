//! The actions outside the viewport, which is hidden.

use egui::PointerButton::{Primary, Secondary};
use egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;
use pomelo_editor::Host;

use crate::action::{Action, clicks, commands, edit, find, keys, look, nudge};
use crate::driver::{CTRL, Driver, Memory, NONE, SHIFT, Start};

pub const RECOVERY: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/recovery");

/// Every edit is also handed over for recovery.
pub fn start() -> Start {
    _ = std::fs::remove_dir_all(RECOVERY);
    let host = Host { recovery_folder: Some(RECOVERY.into()), ..Host::default() };
    Start { memory: Memory::graph_only(), size: vec2(1920.0, 1080.0), host, ..Start::default() }
}

/// The first edit gives every node a place, which has a line of its own in the table.
pub fn settle(editor: &mut Driver) {
    std::fs::copy(editor.path("scene.ron"), editor.path("unplaced.ron")).unwrap();
    at_peg(editor);
    editor.press(NONE, Key::F2);
    editor.enter("peg 2");
    editor.press(NONE, Key::F2);
    editor.enter("peg");
    editor.press(CTRL, Key::S);
}

/// Selects it, with the nodes around it in view.
pub fn at_peg(editor: &mut Driver) {
    find(editor, "peg");
    editor.click("Node tab");
    editor.hover(editor.spot(0.5, 0.95));
    editor.press(NONE, Key::F);
}

fn on(nodes: &'static [&str]) -> impl Fn(&mut Driver) {
    move |editor| editor.select(nodes)
}

pub fn first(editor: &Driver, label: &str) -> egui::Pos2 {
    editor.harness.get_all_by_label(label).next().unwrap().rect().center()
}

fn select_all(editor: &mut Driver) {
    editor.press(CTRL, Key::A);
}

fn drag_node(node: &'static str) -> impl Fn(&mut Driver) {
    move |editor| editor.drag(editor.header(node), editor.header(node) + vec2(-30.0, 20.0))
}

/// From the whole graph to the nearest view.
fn pan_at_every_zoom(editor: &mut Driver) {
    editor.press(NONE, Key::Home);
    let from = editor.spot(0.5, 0.5);
    while editor.card("all").width() < 400.0 {
        editor.stroke(Secondary, NONE, &[from, from + vec2(9.0, 0.0)]);
        editor.send(Event::Zoom(1.3));
    }
}

fn copy(editor: &mut Driver) {
    editor.press(CTRL, Key::C);
}

fn paste(editor: &mut Driver) {
    editor.send(Event::Paste(editor.clipboard.clone()));
    editor.frames(1);
}

fn looking() -> Vec<Action> {
    vec![
        look("Idle, hover", |editor| editor.hover(editor.header("knob"))),
        look("Pan and zoom", pan_at_every_zoom),
        look("Pan and zoom, all selected", pan_at_every_zoom).after(select_all),
        look("Fit graph, fit selection", keys(NONE, &[Key::Home, Key::F])),
        look("Click, Shift+click", on(&["knob", "pair"])),
        look("Box select", |editor| editor.drag(editor.spot(0.001, 0.001), editor.spot(0.999, 0.999)))
            .after(keys(NONE, &[Key::Home])),
        look("Select all, select inputs", keys(CTRL, &[Key::A, Key::L])),
        look("Select parent", keys(NONE, &[Key::Q, Key::Q])),
        look("Find a node", |editor| find(editor, "ball 7")),
        look("Outliner: fold, select", |editor| {
            let caret = editor.rect("Outline all").left_center() + vec2(14.0, 0.0);
            (0..2).for_each(|_| editor.click_at(caret));
            editor.click("Outline all");
        })
        .after(|editor| {
            find(editor, "all");
            editor.press(CTRL, Key::F);
            editor.press(NONE, Key::Escape);
        }),
        look("Node menu", |editor| editor.click_with(Secondary, NONE, editor.header("peg"))),
        look("Menus", |editor| {
            for menu in ["File", "Edit", "Node", "Model", "View", "Window"] {
                editor.click_at(first(editor, menu));
                editor.press(NONE, Key::Escape);
            }
        }),
        look("Palette, theme", commands(&["Switch light and dark theme"; 2])),
        look("Shortcut sheet", keys(NONE, &[Key::F1, Key::Escape])),
        look(
            "Sidebar, thumbnails off and on",
            commands(&["Sidebar", "Sidebar", "Thumbnails on nodes", "Thumbnails on nodes"]),
        ),
        look("Inspector tabs", clicks(&["Materials tab", "Parameters tab", "Groups tab", "Scene tab", "Node tab"])),
        look("Material menu", clicks(&["peg: material"])),
        look("Enter and leave a group", keys(NONE, &[Key::Enter, Key::Escape])).after(on(&["part"])),
        look("Copy a node", copy),
        look("Copy all", copy).after(select_all),
    ]
}

fn editing() -> Vec<Action> {
    vec![
        edit("Drag a value", nudge("peg: round")),
        edit("Type a value", |editor| editor.fill("peg: round", "1 / 8")),
        edit("Drag a material", |editor| {
            editor.drag(first(editor, "Roughness"), first(editor, "Roughness") + vec2(25.0, 0.0))
        })
        .after(clicks(&["Materials tab"])),
        edit("New material", |editor| editor.pick("Material", "New material")),
        edit("Drag the light", nudge("Ambient")).after(clicks(&["Scene tab"])),
        edit("Make a parameter", clicks(&["Round More", "Make a parameter"])),
        edit("Animate a number", clicks(&["Round More", "Animate"])),
        edit("Change a kind", |editor| editor.pick("Kind", "Sphere")),
        edit("Move a node", drag_node("peg")),
        edit("Move a frame", |editor| {
            let title = editor.card("turn").min - vec2(0.0, 55.0);
            editor.drag(title, title + vec2(20.0, 10.0));
        }),
        edit("Add a frame", keys(CTRL, &[Key::J])),
        edit("Add a node", |editor| editor.add("torus", editor.spot(0.5, 0.9))),
        edit("Add a node after it", |editor| {
            editor.press(SHIFT, Key::Space);
            editor.enter("twist");
        }),
        edit("Wire", |editor| editor.wire(("spare", "shape"), ("pair", "shapes"))),
        edit("Unwire", |editor| editor.drag(editor.inlet("knob", "radius"), editor.spot(0.5, 0.95))),
        edit("Cut wires", |editor| {
            let middle = editor.outlet("peg", "shape") + vec2(100.0, 0.0);
            editor.stroke(Primary, CTRL, &[middle - vec2(0.0, 50.0), middle, middle + vec2(0.0, 300.0)]);
        }),
        edit("Drop a node on a wire", |editor| {
            editor.drag(editor.header("turn"), editor.outlet("peg", "shape") + vec2(110.0, -20.0))
        }),
        edit("Reorder operands", clicks(&["Shapes 1 Move down"])).after(on(&["pair"])),
        edit("Rename", |editor| {
            editor.press(NONE, Key::F2);
            editor.enter("post");
        }),
        edit("Mute", keys(NONE, &[Key::M])),
        edit("Show as output", keys(NONE, &[Key::O])),
        edit("Unite, blend, subtract, intersect", |editor| {
            for key in [Key::U, Key::B, Key::Minus, Key::I] {
                editor.select(&["peg", "spare"]);
                editor.press(NONE, key);
                assert_eq!(editor.selected().len(), 1);
            }
        }),
        edit("Duplicate", keys(CTRL, &[Key::D])),
        edit("Paste", paste).after(copy),
        edit("Cut", keys(CTRL, &[Key::X])),
        edit("Delete", keys(NONE, &[Key::Delete])),
        edit("Delete and reconnect", keys(CTRL, &[Key::Delete])).after(on(&["pair"])),
        edit("Group", keys(CTRL, &[Key::G])),
        edit("Ungroup", keys(CTRL | SHIFT, &[Key::G])).after(on(&["part"])),
        edit("Undo, redo", keys(CTRL, &[Key::Z, Key::Y, Key::Z])).after(keys(CTRL, &[Key::D])),
        edit("Type code", |editor| editor.type_code("fn shape(p: vec3f) -> f32 { return length(p) - 1.0; }"))
            .after(on(&["mine"])),
    ]
}

fn editing_all() -> Vec<Action> {
    let on_all = [
        edit("All: move", drag_node("peg")),
        edit("All: mute", keys(NONE, &[Key::M])),
        edit("All: tidy", keys(NONE, &[Key::L])),
        edit("All: duplicate", keys(CTRL, &[Key::D])),
        edit("All: paste", paste).after(copy),
        edit("All: delete", keys(NONE, &[Key::Delete])),
        edit("All: delete and reconnect", keys(CTRL, &[Key::Delete])),
        edit("All: group", keys(CTRL, &[Key::G])),
        edit("All: ungroup", keys(CTRL | SHIFT, &[Key::G])).after(keys(CTRL, &[Key::G])),
    ];
    on_all.into_iter().map(|action| action.after(select_all)).collect()
}

pub fn actions() -> Vec<Action> {
    let near_peg = [looking(), editing(), editing_all()].into_iter().flatten().map(|action| action.after(at_peg));
    near_peg.chain(crate::files::actions()).collect()
}
