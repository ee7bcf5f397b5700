//! The actions in the viewport and its timeline. The window is small, since a software GPU may have to draw it.

use egui::PointerButton::Secondary;
use egui::{Event, Key, vec2};

use crate::action::{Action, clicks, commands, edit, find, keys, look, nudge, select_the_parts, wait};
use crate::driver::{CTRL, Driver, NONE, SHIFT, Start};

pub fn start() -> Start {
    Start { size: vec2(860.0, 540.0), ..Start::default() }
}

pub fn settle(editor: &mut Driver) {
    crate::graph::settle(editor);
    [Key::Num1, Key::U].into_iter().for_each(|key| editor.press(CTRL, key));
}

fn on(node: &'static str, tool: Key) -> impl Fn(&mut Driver) {
    move |editor| {
        find(editor, node);
        editor.hover(middle(editor));
        editor.press(NONE, tool);
        wait(editor);
    }
}

/// The peg is there.
fn middle(editor: &Driver) -> egui::Pos2 {
    editor.rect("Viewport").center() + vec2(-20.0, 20.0)
}

pub fn actions() -> Vec<Action> {
    let with_peg = |tool| on("peg", tool);
    vec![
        look("Pick", |editor| {
            editor.click_at(middle(editor));
            assert_eq!(editor.selected(), ["peg"]);
        })
        .after(on("spare", Key::G)),
        edit("Gizmo: move", nudge("Move X")).after(with_peg(Key::G)),
        edit("Gizmo: rotate", nudge("Rotate Y")).after(with_peg(Key::R)),
        edit("Gizmo: resize", nudge("Size +X")).after(with_peg(Key::S)),
        edit("Gizmo: move a union", nudge("Move X")).after(on("pair", Key::G)),
        edit("Add a shape", clicks(&["Add a sphere"])).after(with_peg(Key::G)),
        edit("Drop a cutter", |editor| {
            editor.click("Carve");
            editor.drag(editor.rect("Carve a sphere").center(), middle(editor));
            editor.click("Add");
        })
        .after(with_peg(Key::G)),
        look("Measure", |editor| {
            [0.0, 15.0].into_iter().for_each(|by| editor.click_at(middle(editor) + vec2(by, 0.0)))
        })
        .after(with_peg(Key::D)),
        edit("Insert a key", keys(NONE, &[Key::K])).after(with_peg(Key::G)),
        look("Play, loop, rewind", |editor| {
            editor.press(SHIFT, Key::L);
            editor.press(NONE, Key::P);
            editor.frames(5);
            editor.press(NONE, Key::P);
            [Key::P, Key::L].into_iter().for_each(|key| editor.press(SHIFT, key));
        })
        .after(wait),
        look("Scrub", nudge("Timeline")).after(keys(SHIFT, &[Key::P])).after(wait),
        edit("Drag a key", nudge("beat at 2 s")).after(wait),
        edit("Shadows, anti-aliasing", commands(&["Shadows", "Anti-aliasing"])).after(wait),
        look("Grid, snap", keys(SHIFT, &[Key::G, Key::G, Key::S, Key::S])).after(wait),
        look("Normals, ids, steps", commands(&["Normals", "Material ids", "Step count", "Shaded"])).after(wait),
        look("Section", keys(NONE, &[Key::C, Key::C])).after(wait),
        look("Solo", keys(NONE, &[Key::Slash, Key::Slash])).after(with_peg(Key::G)),
        edit("Gizmo: move, in a solo of all", |editor| {
            editor.nudge("Move X", 25.0);
            editor.press(NONE, Key::Slash);
        })
        .after(with_peg(Key::G))
        .after(on("all", Key::Slash)),
        look("Orbit, pan, zoom", |editor| {
            let from = editor.rect("Viewport").lerp_inside(vec2(0.1, 0.6));
            editor.drag(from, from + vec2(12.0, 0.0));
            editor.stroke(Secondary, NONE, &[from, from + vec2(12.0, 0.0)]);
            editor.send(Event::Zoom(0.95));
        })
        .after(wait),
        look("Frame selection, frame all", keys(NONE, &[Key::F, Key::Home])).after(with_peg(Key::G)),
        look("Axis views, perspective", keys(NONE, &[Key::Num7, Key::Num3, Key::Num1, Key::Num5])).after(wait),
        edit("All: gizmo", nudge("Move X")).after(select_the_parts),
        edit("All: insert keys", keys(NONE, &[Key::K])).after(select_the_parts),
        look("Reference image", |editor| {
            editor.run("Reference image");
            editor.enter_path("photo.png");
            editor.wait_until(|editor| editor.shows("Remove the reference"));
            editor.nudge("Reference height", 25.0);
            editor.click("Remove the reference");
        })
        .after(|editor| image::RgbImage::new(4000, 3000).save(editor.path("photo.png")).unwrap())
        .after(wait),
    ]
}
