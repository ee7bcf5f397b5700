//! The Export mesh panel.

use egui::vec2;

use crate::driver::{Driver, Start, graph};

const BRICK: &str = r#"output: "brick", nodes: {"brick": (kind: "box", values: {"size": (1, 2, 3)})}"#;

fn with_panel(mut editor: Driver) -> Driver {
    editor.run("export mesh");
    editor.fill("Resolution", "30");
    editor
}

fn check(editor: &mut Driver) {
    editor.click("Check");
    editor.wait_until(|editor| editor.shows("Check") && editor.shows("Result") && !editor.shows("before the last"));
}

#[test]
fn a_mesh_is_exported_as_it_was_set() {
    let mut editor = with_panel(graph(BRICK));
    editor.fill("One unit", "10");
    editor.pick("Simplify", "To a triangle count");
    editor.fill("At most", "12");
    editor.click("Export…");
    editor.enter_path("brick");
    editor.wait_until(|editor| editor.notice().starts_with("Exported"));
    editor.frames(2);
    assert_eq!(std::fs::read(editor.path("brick.stl")).unwrap().len(), 84 + 12 * 50);
    assert!(editor.shows("10 wide, 30 deep, 20 high") && editor.shows("6000 mm³") && editor.scene().unit_mm == 10.0);

    editor.pick("Format", "GLB");
    assert!(editor.shows("before the last change") && editor.shows("in metres"));
    editor.click("Export…");
    editor.enter_path("brick");
    editor.wait_until(|editor| editor.notice().ends_with("brick.glb"));
    let glb = String::from_utf8_lossy(&std::fs::read(editor.path("brick.glb")).unwrap()).into_owned();
    let half_depth: f32 = glb.split_once(r#""max":["#).unwrap().1.split([',', ']']).nth(2).unwrap().parse().unwrap();
    assert!((half_depth - 0.015).abs() < 1e-5, "{half_depth}");
}

#[test]
fn refusals_and_warnings_are_shown() {
    let mut editor = with_panel(graph(
        r#"output: "all", nodes: {
            "ball": (kind: "sphere"),
            "fin": (kind: "box", values: {"size": (2, 0.01, 1)}),
            "all": (kind: "union", wires: {"shapes": ["ball", "fin"]}),
        }"#,
    ));
    check(&mut editor);
    assert!(editor.shows("thinner than a cell"));
    editor.click("Export…");
    editor.enter_path("missing/fin.stl");
    editor.wait_until(|editor| editor.shows("Cannot write"));
    editor.pick("Cut box", "Custom");
    editor.fill("To y", "9");
    editor.fill("From y", "8");
    check(&mut editor);
    assert!(editor.shows("nothing to mesh inside the cut box"));
}

#[test]
fn the_scene_can_be_edited_while_it_works_and_cancel_keeps_the_old_file() {
    let mut editor = with_panel(graph(BRICK));
    std::fs::write(editor.path("brick.stl"), "old").unwrap();
    editor.fill("Resolution", "1200");
    editor.pick("Simplify", "To a tolerance");
    editor.click("Export…");
    editor.enter_path("brick.stl");
    editor.click("Replace");
    editor.fill("brick: round", "0.25");
    assert!(editor.scene().nodes["brick"].values.contains_key("round"));
    editor.click("Cancel");
    editor.wait_until(|editor| editor.notice() == "Cancelled");
    assert_eq!(std::fs::read(editor.path("brick.stl")).unwrap(), b"old");
}

#[test]
fn an_endless_scene_shows_its_box_whose_faces_can_be_dragged() {
    let scene = r#"output: "all", render: (look: Classic, shadows: false, aa: 1),
        camera: (eye: (0, 0.01, 4), target: (0, 0, 0)), nodes: {
            "ball": (kind: "sphere"),
            "floor": (kind: "plane", values: {"offset": 0.4}),
            "all": (kind: "union", wires: {"shapes": ["ball", "floor"]}),
        }"#;
    let mut editor = with_panel(Start { scene: Some(scene.into()), ..Start::default() }.open());
    editor.wait_until(|editor| editor.shows("Cut box to x"));
    check(&mut editor);
    assert!(editor.shows("1.1 wide"));
    let (view, handle) = (editor.session().view, editor.rect("Cut box to x").center());
    editor.drag(handle, handle + vec2(editor.rect("Viewport").center().x - handle.x, 0.0));
    assert_eq!(editor.session().view, view);
    check(&mut editor);
    assert!(editor.shows("0.55 wide"));
    editor.click("Close the mesh panel");
    editor.frames(2);
    assert!(!editor.shows("Cut box"));
}

#[test]
fn lengths_are_shown_and_typed_in_millimetres() {
    let mut editor = graph(&format!("unit_mm: 20, {BRICK}"));
    editor.fill("brick: size x", "2 * 5 mm");
    assert_eq!(*editor.value("brick", "size"), pomelo_nodes::Value::Vector(glam::vec3(0.5, 2.0, 3.0)));
    editor.hover(editor.rect("brick: size z").center());
    editor.frames(2);
    assert!(editor.shows("60 mm"));
}
