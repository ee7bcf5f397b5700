//! With the viewport: from an empty scene to a picture, a file and a shader.

use egui::{Event, Key, PointerButton, vec2};
use image::RgbaImage;
use pomelo_nodes::Value;
use pomelo_scene::Scene;

use crate::driver::{CTRL, Driver, NONE, SHIFT, Start};

#[track_caller]
fn assert_changes(editor: &mut Driver, picture: &mut RgbaImage) {
    let new = editor.picture();
    let changed = new
        .pixels()
        .zip(picture.pixels())
        .filter(|(new, old)| new.0.iter().zip(old.0).any(|(new, old)| new.abs_diff(old) > 8));
    assert!(changed.count() > 20, "the picture is as it was");
    *picture = new;
}

#[test]
fn a_scene_is_built_seen_saved_reopened_and_exported() {
    let mut editor = Start::default().open();
    assert!(editor.session().playback.is_playing && editor.scene().output.is_some(), "the welcome example plays");
    editor.press(CTRL, Key::N);
    assert!(editor.scene().nodes.is_empty());
    let picture = &mut editor.picture();

    editor.add("sphere", editor.spot(0.03, 0.12));
    assert_changes(&mut editor, picture);
    editor.add("ball", editor.spot(0.03, 0.58));
    editor.fill("sphere 2: center x", "0,4 * 2");
    editor.add("smooth union", editor.spot(0.36, 0.12));
    editor.wire(("sphere", "shape"), ("smooth union", "shapes"));
    editor.wire(("sphere 2", "shape"), ("smooth union", "shapes"));
    assert_changes(&mut editor, picture);
    editor.add("plane", editor.spot(0.36, 0.64));
    editor.fill("plane: offset", "0.5");
    editor.add("union", editor.spot(0.7, 0.3));
    editor.wire(("smooth union", "shape"), ("union", "shapes"));
    editor.wire(("plane", "shape"), ("union", "shapes"));
    assert_changes(&mut editor, picture);

    let (k, compiled) = (editor.rect("smooth union: k").center(), editor.harness.state().compile_count());
    editor.drag(k, k + vec2(120.0, 0.0));
    assert_changes(&mut editor, picture);
    assert_eq!(editor.harness.state().compile_count(), compiled, "dragging a value compiles nothing");
    assert!(matches!(editor.value("smooth union", "k"), Value::Number(k) if *k > 0.4));
    editor.press(CTRL, Key::Z);
    assert!(editor.scene().nodes["smooth union"].values.is_empty(), "one drag is one step");
    editor.press(CTRL | SHIFT, Key::Z);
    for toggle in ["Shadows", "Anti-aliasing"] {
        editor.click(toggle);
        assert_changes(&mut editor, picture);
    }

    editor.press(CTRL, Key::S);
    editor.enter_path("blobs");
    let saved = Scene::load(&editor.path("blobs.ron")).unwrap();
    assert_eq!(
        (&saved.nodes, saved.output.as_deref(), saved.render.shadows, saved.render.aa),
        (&editor.scene().nodes, Some("union"), false, 1)
    );
    editor.press(CTRL, Key::N);
    editor.press(CTRL, Key::O);
    editor.enter_path("blobs.ron");
    assert_eq!(*editor.scene(), saved);
    editor.press(CTRL, Key::E);
    editor.press(NONE, Key::Enter);
    editor.wait_until(|editor| editor.shows("Export the shader"));
    editor.enter_path("blobs");
    let shader = std::fs::read_to_string(editor.path("blobs.wgsl")).unwrap();
    assert!(shader.contains("fn map(p: vec3f) -> vec2f") && shader.contains("sphere_2"));
    editor.click("Copy shader");
    assert_eq!(editor.clipboard, shader);
}

#[test]
fn the_view_moves_without_being_an_edit_and_then_the_editor_rests() {
    let scene = r#"output: "b", nodes: {"b": (kind: "box")}"#;
    let mut editor = Start { scene: Some(scene.into()), size: vec2(900.0, 560.0), ..Start::default() }.open();
    let (picture, middle, start) = (&mut editor.picture(), editor.rect("Viewport").center(), editor.session().view);
    let distance = |editor: &Driver| editor.session().view.eye.distance(editor.session().view.target);
    let first_distance = distance(&editor);

    editor.drag(middle, middle + vec2(60.0, 20.0));
    assert_changes(&mut editor, picture);
    assert!(editor.session().view.target == start.target && (distance(&editor) - first_distance).abs() < 1e-4);
    editor.stroke(PointerButton::Secondary, NONE, &[middle, middle + vec2(20.0, 0.0), middle + vec2(40.0, 0.0)]);
    assert_ne!(editor.session().view.target, start.target);
    editor.send(Event::Zoom(2.0));
    assert!((distance(&editor) - first_distance / 2.0).abs() < 1e-4);
    editor.press(NONE, Key::Home);
    assert!(editor.session().view.target == start.target && (distance(&editor) - first_distance).abs() < 1e-4);

    assert!(!editor.session().is_unsaved() && !editor.session().history().can_undo());
    editor.picture();
    editor.frames(30);
    assert!(!editor.harness.ctx.has_requested_repaint(), "{:?}", editor.harness.ctx.repaint_causes());
    editor.press(CTRL, Key::S);
    assert_eq!(Scene::load(&editor.path("scene.ron")).unwrap().camera.eye, Some(editor.session().view.eye));
}
