//! Time and keys.

use egui::{Key, PointerButton, Pos2};
use glam::Vec3;
use pomelo_nodes::Value;

use crate::driver::{CTRL, Driver, NONE};
use crate::viewport::viewport;

/// The place of a time in a row, while five seconds are shown.
fn moment(editor: &Driver, row: &str, time: f32) -> Pos2 {
    editor.rect(row).shrink2(egui::vec2(8.0, 0.0)).lerp_inside(egui::vec2(time / 5.0, 0.4))
}

#[test]
fn a_shape_is_keyed_retimed_and_played_in_a_loop() {
    let mut editor = viewport(r#"output: "ball", nodes: {"ball": (kind: "sphere")}"#);
    let has_keys = |editor: &Driver, rows: &[[f32; 2]]| {
        assert_eq!(*editor.value("ball center y", "keys"), Value::Rows(rows.iter().map(Vec::from).collect()));
    };
    editor.click_on(Vec3::ZERO);
    editor.press(NONE, Key::K);
    editor.drag(moment(&editor, "Timeline", 0.5), moment(&editor, "Timeline", 2.0));
    assert_eq!(editor.session().playback.time, 2.0);
    editor.pull(CTRL, Vec3::Y * 0.5, Vec3::Y * 1.5);
    has_keys(&editor, &[[0.0, 0.0], [2.0, 1.0]]);

    let row = "Keys of ball center";
    editor.drag(moment(&editor, row, 2.0), moment(&editor, row, 3.0));
    editor.fill("ball center key value 2", "0.8");
    editor.double_click(moment(&editor, row, 1.5));
    has_keys(&editor, &[[0.0, 0.0], [1.5, 0.4], [3.0, 0.8]]);
    editor.click_with(PointerButton::Secondary, NONE, editor.rect("ball center at 1.5 s").center());
    has_keys(&editor, &[[0.0, 0.0], [3.0, 0.8]]);
    editor.press(CTRL, Key::Z);
    editor.click("ball center at 1.5 s");
    editor.press(NONE, Key::Delete);
    has_keys(&editor, &[[0.0, 0.0], [3.0, 0.8]]);
    assert!(editor.scene().nodes.contains_key("ball"), "Delete takes the key under the pointer, and not the shape");

    editor.click("Loop");
    assert_eq!(editor.session().playback.range, Some([0.0, 3.0]));
    editor.drag(editor.rect("Loop start").center(), moment(&editor, "Timeline", 1.0));
    editor.drag(editor.rect("Loop end").center(), moment(&editor, "Timeline", 1.5));
    editor.click("Rewind");
    editor.click("Play");
    // A click stops the window's clock.
    editor.harness.input_mut().time = None;
    let play = |_| {
        editor.frames(1);
        editor.session().playback.time
    };
    let times: Vec<_> = (0..30).map(play).collect();
    assert!(times.iter().all(|time| (1.0..1.5).contains(time)) && !times.is_sorted(), "{times:?}");
}

#[test]
fn any_number_can_be_animated_from_the_inspector() {
    let mut editor = crate::driver::graph(r#"nodes: {"ball": (kind: "sphere")}"#);
    editor.select(&["ball"]);
    editor.click("Radius More");
    editor.click("Animate");
    assert_eq!(editor.sources("ball", "radius"), ["ball radius"]);
    assert_eq!(*editor.value("ball radius", "keys"), Value::Rows([vec![0.0, 0.5]].into()));
}

#[test]
fn a_whole_selection_is_keyed_in_one_step() {
    let mut editor = viewport(
        r#"output: "all", nodes: {
        "left": (kind: "sphere", values: {"center": (-1, 0, 0)}),
        "right": (kind: "sphere", values: {"center": (1, 0, 0)}),
        "lone": (kind: "union", wires: {"shapes": ["right"]}),
        "all": (kind: "union", wires: {"shapes": ["lone", "left"]}),
    }"#,
    );
    editor.click_on(Vec3::X);
    editor.press(NONE, Key::Q);
    editor.click_with(PointerButton::Primary, egui::Modifiers::SHIFT, editor.seen(Vec3::NEG_X));
    editor.press(NONE, Key::K);
    assert!(
        editor.sources("all", "shapes") == ["lone moved", "left"] && editor.sources("lone moved", "shape") == ["lone"]
    );
    assert_eq!(*editor.value("left center x", "keys"), Value::Rows([vec![0.0, -1.0]].into()));
    assert!(editor.scene().nodes.len() == 13 && editor.selected() == ["lone", "left"]);
    editor.press(CTRL, Key::Z);
    assert!(!editor.session().history().can_undo());
}
