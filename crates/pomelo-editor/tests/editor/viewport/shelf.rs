//! Add and Carve.

use egui::Key;
use glam::{Vec3, vec3};

use super::{assert_near, viewport};
use crate::driver::{CTRL, NONE};

#[test]
fn clicks_stack_shapes_and_hollow_them_out() {
    let mut editor = viewport("");
    editor.click("Carve");
    editor.click("Carve a box");
    assert!(editor.notice().contains("nothing to carve") && editor.scene().nodes.is_empty());
    editor.click("Add");
    editor.click("Add a cylinder");
    assert_eq!(editor.vector("cylinder", "center"), Vec3::Y * 0.5, "it stands on the ground");
    editor.click("Carve");
    editor.click("Carve a cylinder");
    assert_eq!(editor.sources("subtract", "shapes"), ["cylinder", "cylinder 2"]);
    assert_eq!((editor.vector("cylinder 2", "center").y, editor.vector("cylinder 2", "radius").x), (0.6, 0.4));

    // What is added stays out of the hollow.
    editor.click("Add");
    editor.click("Melt new shapes in");
    editor.click("Add a torus");
    editor.click("More shapes");
    editor.enter("pyramid");
    assert_eq!(editor.sources("subtract", "shapes"), ["smooth union", "cylinder 2"]);
    assert_eq!(editor.sources("smooth union", "shapes"), ["cylinder", "torus", "pyramid"]);
    assert!(editor.vector("pyramid", "center").y > editor.vector("torus", "center").y);
    assert_eq!((editor.selected(), editor.scene().output.as_deref()), (vec!["pyramid"], Some("subtract")));
    editor.press(CTRL, Key::Z);
    assert_eq!(editor.sources("smooth union", "shapes"), ["cylinder", "torus"]);
}

#[test]
fn a_dropped_shape_stands_on_the_surface_that_it_lands_on() {
    let mut editor = viewport(r#"output: "block", nodes: {"block": (kind: "box", values: {"size": (2, 2, 2)})}"#);
    editor.click("Carve");
    editor.drag(editor.rect("Carve a cylinder").center(), editor.seen(vec3(0.4, 0.3, 1.0)));
    assert_near(editor.vector("cylinder", "center"), vec3(0.4, 0.3, 1.0), 0.011);
    assert_eq!(editor.vector("cylinder", "rotation"), Vec3::X * 90.0);

    // On the floor of the hole, it is not cut away again.
    editor.click("Add");
    editor.press(NONE, Key::Num1);
    editor.drag(editor.rect("Add a sphere").center(), editor.seen(vec3(0.4, 0.3, 1.0)));
    assert_eq!(editor.sources("union", "shapes"), ["subtract", "sphere"]);
    assert!(editor.vector("sphere", "center").z < 0.5);
}

#[test]
fn a_hole_in_a_gentle_slope_follows_its_normal() {
    let block = r#"(kind: "box", values: {"size": (2, 2, 2), "rotation": (10, 0, 0)})"#;
    let mut editor = viewport(&format!(r#"output: "block", nodes: {{"block": {block}}}"#));
    editor.click("Carve");
    editor.drag(editor.rect("Carve a cylinder").center(), editor.seen(Vec3::Y));
    assert_eq!(editor.vector("cylinder", "rotation"), Vec3::X * 10.0);
}
