//! The shader dialog and the picture panel.

use egui::Key;
use pomelo_codegen::Target;

use crate::driver::{CTRL, Driver, graph};

const BALL: &str = r#"output: "ball", render: (look: Classic, aa: 1), nodes: {"ball": (kind: "sphere")}"#;

#[test]
fn every_target_is_previewed_and_copied() {
    let mut editor = graph(BALL);
    for target in Target::ALL {
        let session = editor.session();
        let text = pomelo_codegen::export(&session.program, &session.setup(), target, &Default::default()).unwrap();
        editor.press(CTRL, Key::E);
        editor.frames(2);
        editor.click(target.title());
        editor.wait_until(|editor| editor.shows(text.lines().next().unwrap()));
        editor.click("Copy");
        editor.wait_until(|editor| editor.clipboard == text);
    }
}

#[test]
fn a_library_is_saved_with_its_prefix_and_a_bad_one_is_explained() {
    let mut editor = graph(BALL);
    editor.press(CTRL, Key::E);
    editor.frames(2);
    editor.click("HLSL library");
    editor.fill("Target prefix", "3d");
    editor.wait_until(|editor| editor.shows("starts with a letter"));
    editor.fill("Target prefix", "rock");
    editor.click("Export…");
    editor.wait_until(|editor| editor.shows("Export the shader"));
    editor.enter_path("ball");
    assert!(std::fs::read_to_string(editor.path("ball.hlsl")).unwrap().contains("float rock_distance(float3 p"));
}

fn with_picture_panel() -> Driver {
    let mut editor = graph(BALL);
    editor.run("Export picture");
    editor.frames(2);
    editor.fill("Width", "48");
    editor.fill("Height", "31");
    editor
}

fn export(editor: &mut Driver, name: &str, written: &str) {
    editor.click("Export…");
    editor.enter_path(name);
    editor.wait_until(|editor| editor.notice().ends_with(written));
}

#[test]
fn pictures_passes_and_frames_are_exported_as_they_were_set() {
    let mut editor = with_picture_panel();
    let (preview, window) = (editor.rect("Preview").center(), editor.window());
    assert!(
        window[(preview.x as u32, preview.y as u32)][0] > window[(preview.x as u32 - 120, preview.y as u32)][0] + 60
    );
    editor.click("Transparent");
    export(&mut editor, "ball", "ball.png");
    let picture = image::open(editor.path("ball.png")).unwrap().into_rgba8();
    assert_eq!((picture.dimensions(), picture[(0, 0)][3], picture[(24, 15)][3]), ((48, 31), 0, 255));
    editor.click("Copy");
    editor.wait_until(|editor| editor.clipboard == "a picture of [48, 31]");

    editor.pick("Format", "MP4 video");
    assert!(editor.shows("must be even"));
    editor.pick("Format", "EXR frames");
    editor.pick("Pass", "Material id");
    editor.fill("First frame", "98");
    export(&mut editor, "id", "id.exr");
    assert_eq!(image::open(editor.path("id-0099.exr")).unwrap().into_rgb32f()[(0, 0)][0], -1.0);
    assert!(!editor.path("id-0097.exr").exists());
    editor.click("Export…");
    editor.enter_path("id");
    assert!(editor.shows("replace 2 existing frames"));
}

#[cfg(unix)]
#[test]
fn no_export_is_written_through_a_link_to_the_scene() {
    let mut editor = with_picture_panel();
    let (scene, before) = (editor.path("scene.ron"), std::fs::read(editor.path("scene.ron")).unwrap());
    let refused = |editor: &mut Driver, name: &str, link: &str| {
        std::fs::hard_link(&scene, editor.path(link)).unwrap();
        editor.click("Export…");
        editor.wait_until(|editor| editor.shows("Export the"));
        editor.enter_path(name);
        if name == link {
            editor.click("Replace");
        }
        assert!(editor.shows("it is the scene itself"), "{link}");
        editor.click("OK");
    };
    refused(&mut editor, "a.png", "a.png");
    editor.pick("Format", "PNG frames");
    refused(&mut editor, "b.png", "b-0007.png");
    editor.run("Export mesh");
    refused(&mut editor, "a.stl", "a.stl");
    editor.press(CTRL, Key::E);
    editor.frames(2);
    refused(&mut editor, "a.wgsl", "a.wgsl");
    assert_eq!(std::fs::read(scene).unwrap(), before);
}

#[test]
fn the_scene_can_be_edited_while_it_draws_and_cancel_keeps_the_old_file() {
    let mut editor = with_picture_panel();
    std::fs::write(editor.path("spin.gif"), "old").unwrap();
    editor.pick("Format", "GIF");
    editor.fill("Duration", "30000");
    editor.click("Export…");
    editor.enter_path("spin");
    editor.click("Replace");
    editor.fill("ball: radius", "2");
    assert!(editor.scene().nodes["ball"].values.contains_key("radius"));
    editor.click("Cancel");
    editor.wait_until(|editor| editor.notice() == "Cancelled");
    assert_eq!(std::fs::read(editor.path("spin.gif")).unwrap(), b"old");

    editor.click("Export…");
    editor.enter_path("missing/spin");
    editor.wait_until(|editor| editor.shows("Cannot write"));
}
