//! The pictures in docs/viewport.md.

use egui::{Event, Key, vec2};
use glam::{Vec3, vec3};

use super::{open, save};
use crate::driver::{CTRL, Driver, Memory, NONE};

fn empty(height: f32, workspace: Key) -> Driver {
    let mut editor = open(vec2(900.0, height), Memory::default(), Some(""));
    [workspace, Key::U, Key::B].into_iter().for_each(|key| editor.press(CTRL, key));
    editor
}

fn drop_on(editor: &mut Driver, shape: &str, point: Vec3) {
    editor.drag(editor.rect(shape).center(), editor.seen(point));
}

fn finish(editor: &mut Driver, name: &str) {
    editor.send(Event::PointerGone);
    save(editor, &format!("viewport/{name}"));
}

#[test]
#[ignore = "it writes into assets/"]
fn a_snowman() {
    let mut editor = empty(520.0, Key::Num1);
    (0..3).for_each(|_| editor.click("Add a sphere"));
    editor.press(NONE, Key::F);
    drop_on(&mut editor, "Add a sphere", vec3(-0.085, 1.78, 0.22));
    drop_on(&mut editor, "Add a sphere", vec3(0.085, 1.78, 0.22));
    drop_on(&mut editor, "Add a cone", vec3(0.0, 1.7, 0.245));
    editor.press(NONE, Key::Home);
    editor.click_on(vec3(0.0, 0.5, 0.0));
    finish(&mut editor, "snowman");
}

#[test]
#[ignore = "it writes into assets/"]
fn a_bracket() {
    let scene = r#"output: "union", nodes: {
        "foot": (kind: "box", values: {"center": (0, 0.05, 0), "size": (1.6, 0.1, 1), "round": 0.02}),
        "upright": (kind: "box", values: {"center": (0, 0.5, -0.45), "size": (1.6, 1, 0.1), "round": 0.02}),
        "union": (kind: "smooth_union", values: {"k": 0.1}, wires: {"shapes": ["foot", "upright"]}),
    }"#;
    let mut editor = open(vec2(900.0, 520.0), Memory::default(), Some(scene));
    [Key::Num1, Key::U, Key::B].into_iter().for_each(|key| editor.press(CTRL, key));
    editor.click("Carve");
    for x in [-0.5, 0.5] {
        drop_on(&mut editor, "Carve a cylinder", vec3(x, 0.1, 0.15));
        drop_on(&mut editor, "Carve a cylinder", vec3(x, 0.65, -0.4));
    }
    editor.click_on(vec3(0.0, 0.85, -0.4));
    editor.press(NONE, Key::S);
    finish(&mut editor, "bracket");
}

#[test]
#[ignore = "it writes into assets/"]
fn a_section() {
    let mut editor = empty(520.0, Key::Num1);
    for label in ["Add a cylinder", "Carve", "Carve a cylinder", "Add", "Melt new shapes in", "Add a torus"] {
        editor.click(label);
    }
    editor.press(CTRL, Key::B);
    for (field, value) in [("Center x", "0.55"), ("Center y", "0.5"), ("Rotation x", "90"), ("Minor radius", "0.06")] {
        editor.fill(field, value);
    }
    editor.press(CTRL, Key::B);
    editor.click_at(editor.rect("Viewport").left_center() + vec2(20.0, 0.0));
    [Key::Home, Key::C, Key::D].into_iter().for_each(|key| editor.press(NONE, key));
    editor.click_on(vec3(-0.45, 0.9, 0.0));
    editor.click_on(vec3(0.45, 0.9, 0.0));
    finish(&mut editor, "section");
}

#[test]
#[ignore = "it writes into assets/"]
fn the_timeline() {
    let mut editor = empty(380.0, Key::Num1);
    editor.click("Add a sphere");
    editor.send(Event::Zoom(0.7));
    editor.press(NONE, Key::K);
    for (time, by) in [("1", -40.0), ("2.5", 40.0)] {
        editor.fill("Time", time);
        let grip = editor.rect("Move Y").center();
        editor.drag(grip, grip + vec2(0.0, by));
    }
    editor.click("Loop");
    editor.click("sphere center at 1 s");
    finish(&mut editor, "timeline");
}
