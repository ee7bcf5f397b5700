//! Ways of looking.

use egui::{Key, vec2};
use glam::{Vec3, vec3};

use super::{assert_near, viewport};
use crate::driver::{CTRL, Driver, NONE};

const SCENE: &str = r#"output: "all", unit_mm: 25, nodes: {
    "ball": (kind: "sphere", values: {"center": (-1.5, 1, 0), "material": 1}),
    "block": (kind: "box", values: {"material": 2}),
    "all": (kind: "union", wires: {"shapes": ["ball", "block"]}),
}"#;

fn side(editor: &Driver) -> Vec3 {
    -editor.session().view.axes().z_axis
}

#[test]
fn axis_views_framing_and_the_measure() {
    let mut editor = viewport(SCENE);
    for (key, axis) in [(Key::Num7, Vec3::Y), (Key::Num3, Vec3::X), (Key::Num1, Vec3::Z), (Key::Num1, Vec3::NEG_Z)] {
        editor.press(NONE, key);
        assert_near(side(&editor), axis, 1e-6);
        assert!(editor.session().view.orthographic);
    }
    let middle = editor.rect("Viewport").center();
    editor.drag(middle, middle + vec2(30.0, 30.0));
    assert!(!editor.session().view.orthographic, "orbiting brings the perspective back");
    editor.click("Look from +Y");
    assert_near(side(&editor), Vec3::Y, 1e-6);
    editor.click("Orthographic");
    assert!(!editor.session().view.orthographic);

    editor.press(NONE, Key::Num1);
    editor.click("Measure");
    editor.click_on(vec3(-0.3, -0.4, 0.5));
    editor.click_on(vec3(0.3, 0.4, 0.5));
    assert!(editor.shows("1 = 25 mm\nX 0.6   Y 0.8   Z 0"));

    editor.press(NONE, Key::G);
    editor.click_on(vec3(-1.5, 1.0, 0.0));
    editor.press(NONE, Key::F);
    assert_near(editor.session().view.target, vec3(-1.5, 1.0, 0.0), 1e-5);
    assert!(!editor.session().is_unsaved());
}

#[test]
fn the_grid_solo_and_a_reference_image() {
    let mut editor = viewport(SCENE);
    let (on_axis, behind_block) = (vec3(1.5, 0.0, 0.0), vec3(0.0, 0.0, -0.3));
    let [red, green, _] = editor.color_at(on_axis);
    assert!(red > green + 25, "the X axis is red");
    let [red, _, blue] = editor.color_at(behind_block);
    assert_eq!(red, blue, "the block hides the Z axis");
    editor.click("Grid");
    assert_eq!(editor.color_at(on_axis), [0; 3]);

    let image = image::RgbImage::from_pixel(8, 4, image::Rgb([255, 0, 0]));
    image.save(editor.path("plan.png")).unwrap();
    editor.run("reference image");
    editor.enter_path("plan.png");
    assert_near(side(&editor), Vec3::Z, 1e-6);
    editor.window();
    editor.fill("Reference opacity", "1");
    assert_eq!(editor.color_at(vec3(1.0, 0.5, 0.0)), [255, 0, 0]);
    let [red, green, _] = editor.color_at(Vec3::ZERO);
    assert_eq!(red, green, "the block hides the image");
    editor.click("Remove the reference");
    assert_eq!(editor.color_at(vec3(1.0, 0.5, 0.0)), [0; 3]);
    editor.run("reference image");
    editor.enter_path("scene.ron");
    editor.wait_until(|editor| editor.shows("The image cannot be opened"));
    editor.press(NONE, Key::Enter);

    let view = editor.session().view;
    editor.click_on(vec3(-1.5, 1.0, 0.0));
    editor.press(NONE, Key::Slash);
    assert_eq!(editor.color_at(vec3(-0.45, 0.45, 0.0)), [0; 3], "the block is left out");
    assert_ne!(editor.color_at(vec3(-1.7, 0.8, 0.0)), [0; 3]);
    editor.click("Leave solo");
    assert!(editor.session().view == view && !editor.session().is_unsaved());
    assert_ne!(editor.color_at(vec3(-0.45, 0.45, 0.0)), [0; 3]);
}

#[test]
fn a_node_inside_a_group_is_picked_moved_and_shown_alone() {
    let mut editor = viewport(
        r#"output: "far", groups: {"pair": (outputs: {"shape": "both"}, nodes: {
            "ball": (kind: "sphere", values: {"center": (-1, 0, 0)}),
            "block": (kind: "box"),
            "both": (kind: "union", wires: {"shapes": ["ball", "block"]}),
        })}, nodes: {
            "pair": (kind: "group", group: "pair"),
            "far": (kind: "transform", values: {"translate": (1, 0, 0)}, wires: {"shape": "pair"}),
        }"#,
    );
    editor.click_on(Vec3::ZERO);
    assert_eq!(editor.selected(), ["pair"]);
    editor.press(NONE, Key::Enter);
    editor.click_on(vec3(-0.2, 0.0, 0.3));
    editor.pull(CTRL, Vec3::Y * 0.5, Vec3::Y);
    assert_eq!(editor.vector("ball", "center"), vec3(-1.0, 0.5, 0.0));
    editor.press(NONE, Key::Slash);
    assert_near(editor.session().view.target, vec3(-1.0, 0.5, 0.0), 1e-5);
    assert!(editor.rect("Move freely").center().distance(editor.rect("Viewport").center()) < 1.0);
    editor.press(NONE, Key::Delete);
    editor.frames(2);
    assert!(!editor.shows("Leave solo"));
}

#[test]
fn normals_ids_steps_and_the_section_share_one_shader() {
    let mut editor = viewport(SCENE);
    let (front, top, ball) = (vec3(0.2, 0.2, 0.5), vec3(0.2, 0.5, 0.2), vec3(-1.5, 1.0, 0.0));
    editor.click("Grid");
    editor.click("What is shown");
    editor.click("Normals");
    for (point, expected) in [(front, [128, 128, 255]), (top, [128, 255, 128])] {
        assert!(editor.color_at(point).iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 3));
    }
    let compiled = editor.harness.state().compile_count();
    editor.run("material ids");
    let strongest = |color: [u8; 3]| (0..3).max_by_key(|&channel| color[channel]);
    assert_eq!(strongest(editor.color_at(front)), strongest(editor.color_at(top)));
    assert_ne!(strongest(editor.color_at(front)), strongest(editor.color_at(ball)));
    editor.run("step count");
    assert!(
        editor.color_at(front)[1] > editor.color_at(vec3(2.0, -1.0, 0.0))[1] + 10,
        "a ray that misses all takes none"
    );
    editor.click("Back to shading");

    editor.press(NONE, Key::C);
    let is_cut =
        |editor: &mut Driver, point| matches!(editor.color_at(point), [red, _, blue] if red > blue.saturating_add(60));
    assert!(is_cut(&mut editor, vec3(0.25, 0.15, 0.0)));
    let grip = editor.rect("Move section").center();
    editor.drag(grip, grip + (editor.seen(Vec3::Z) - editor.seen(Vec3::ZERO)) * 1.5);
    assert!(editor.session().viewing.section.unwrap().offset > 0.6 && !is_cut(&mut editor, front));
    // What is cut away cannot be clicked.
    editor.fill("Section offset", "-0.8");
    editor.click_on(front);
    assert!(editor.selected().is_empty());
    editor.window();
    assert!(editor.harness.state().compile_count() == compiled && !editor.session().is_unsaved());
}

#[test]
fn thumbnails_follow_edits_and_compile_nothing() {
    let scene = r#"nodes: {"ball": (kind: "sphere", values: {"color": (1, 0, 0)}, at: (0, 0))}"#;
    let mut editor = crate::driver::graph(scene);
    let compiled = editor.harness.state().compile_count();
    let reds = |editor: &mut Driver| {
        let corner = editor.card("ball").min;
        let window = editor.window();
        let near =
            window.enumerate_pixels().filter(|(x, y, _)| corner.distance(egui::pos2(*x as f32, *y as f32)) < 50.0);
        near.filter(|(_, _, pixel)| pixel[0] > 60 && pixel[1] < 10).count()
    };
    let ball = reds(&mut editor);
    assert!(ball > 300, "{ball}");
    editor.select(&["ball"]);
    editor.press(NONE, Key::M);
    assert_eq!(reds(&mut editor), 0);
    editor.press(NONE, Key::M);
    editor.click("Kind");
    editor.click("Torus");
    assert!((100..ball).contains(&reds(&mut editor)));
    editor.run("thumbnails");
    assert_eq!((reds(&mut editor), editor.harness.state().compile_count()), (0, compiled));
}
