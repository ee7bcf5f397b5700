//! Selecting, and the handles.

use egui::{Event, Key, PointerButton, vec2};
use glam::{Vec3, vec3};
use pomelo_nodes::{Value, catalogue, euler};

use super::{assert_near, viewport};
use crate::driver::{CTRL, Driver, NONE, SHIFT};

const PAIR: &str = r#"output: "both", nodes: {
    "ball": (kind: "sphere", values: {"center": (-1, 0, 0)}),
    "block": (kind: "box", values: {"center": (1, 0, 0)}),
    "both": (kind: "union", wires: {"shapes": ["ball", "block"]}),
}"#;

#[test]
fn a_click_selects_and_outlines_with_no_new_shader() {
    let mut editor = viewport(PAIR);
    editor.click("Grid");
    // The pixels in the outline's colour, as their distances from the middle of the ball.
    let outline = |editor: &mut Driver| {
        let (middle, top) = (editor.seen(Vec3::NEG_X), editor.rect("Viewport").top() + 50.0);
        let window = editor.window();
        let lit = window.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 150 && pixel[1] > 200 && pixel[2] < 110);
        let places = lit.map(|(x, y, _)| egui::pos2(x as f32, y as f32)).filter(|at| (top..400.0).contains(&at.y));
        places.map(|at| at.distance(middle)).collect::<Vec<_>>()
    };
    assert!(outline(&mut editor).is_empty());
    let compiled = editor.harness.state().compile_count();
    editor.click_on(Vec3::NEG_X);
    assert_eq!(editor.selected(), ["ball"]);
    let radius =
        editor.seen(Vec3::NEG_X).distance(editor.seen(Vec3::NEG_X + editor.session().view.axes().y_axis / 2.0));
    let distances = outline(&mut editor);
    assert!(
        distances.len() > 100 && distances.iter().all(|distance| (distance - radius).abs() < 3.0),
        "{radius} {distances:?}"
    );

    editor.click_with(PointerButton::Primary, SHIFT, editor.seen(Vec3::X));
    assert_eq!(editor.selected(), ["ball", "block"]);
    editor.pull(CTRL, vec3(1.0, 0.5, 0.0), vec3(1.0, 1.0, 0.0));
    assert_eq!(
        [editor.vector("ball", "center"), editor.vector("block", "center")],
        [vec3(-1.0, 0.5, 0.0), vec3(1.0, 0.5, 0.0)]
    );
    editor.click_on(vec3(0.0, -1.5, 0.0));
    assert!(editor.selected().is_empty() && outline(&mut editor).is_empty());
    assert_eq!(editor.harness.state().compile_count(), compiled);

    editor.click_with(PointerButton::Secondary, NONE, editor.seen(vec3(1.0, 0.5, 0.0)));
    editor.click("Mute");
    assert!(editor.scene().nodes["block"].muted);
    assert_eq!(editor.color_at(vec3(1.0, 0.7, 0.5)), [0; 3]);
    editor.frames(30);
    assert!(!editor.harness.ctx.has_requested_repaint(), "{:?}", editor.harness.ctx.repaint_causes());
}

#[test]
fn handles_follow_the_pointer_under_a_turned_stretched_and_mirrored_parent() {
    let mut editor = viewport(
        r#"output: "parent", nodes: {
        "block": (kind: "box", values: {"size": (0.5, 0.5, 0.5)}),
        "parent": (kind: "transform", values: {"translate": (0.3, 0, 0), "rotation": (0, 10, 30), "scale": (2, 1, -1)}, wires: {"shape": "block"}),
    }"#,
    );
    let world = |local: Vec3| vec3(0.3, 0.0, 0.0) + euler(vec3(0.0, 10.0, 30.0)) * (local * vec3(2.0, 1.0, -1.0));
    editor.click_on(world(Vec3::ZERO));
    editor.pull(NONE, world(Vec3::X * 0.3), world(Vec3::X * 0.67));
    assert_near(editor.vector("block", "center"), Vec3::X * 0.37, 0.006);
    editor.press(CTRL, Key::Z);
    assert!(!editor.session().history().can_undo(), "one drag is one step");

    editor.hover(editor.seen(world(Vec3::Y * 0.6)));
    editor.button(PointerButton::Primary, true, NONE);
    editor.hover(editor.seen(world(Vec3::Y)));
    assert!(editor.session().is_unsaved());
    editor.press(NONE, Key::Escape);
    editor.hover(editor.seen(world(Vec3::Y * 1.2)));
    editor.button(PointerButton::Primary, false, NONE);
    assert!(!editor.session().is_unsaved(), "Escape takes a drag back");

    // Whichever point of the ring is held, it is taken a sixth of a turn on.
    editor.press(NONE, Key::R);
    let grip = editor.rect("Rotate Z").center();
    let places = (0..720)
        .flat_map(|angle| (20..120).map(move |far| euler(Vec3::Z * angle as f32 / 2.0) * Vec3::X * far as f32 / 100.0));
    let screen = editor.projection();
    let held =
        places.min_by(|a, b| screen(world(*a)).distance(grip).total_cmp(&screen(world(*b)).distance(grip))).unwrap();
    editor.pull(CTRL, world(held), world(euler(Vec3::Z * 58.0) * held));
    assert_eq!(editor.vector("block", "rotation"), Vec3::Z * 60.0);

    editor.press(NONE, Key::S);
    let own = |local: Vec3| world(euler(Vec3::Z * 60.0) * local);
    editor.pull(NONE, own(Vec3::X * 0.25), own(Vec3::X * 0.75));
    assert_near(editor.vector("block", "size"), vec3(1.0, 0.5, 0.5), 0.011);
    assert_near(editor.vector("block", "center"), euler(Vec3::Z * 60.0) * Vec3::X * 0.25, 0.011);
}

#[test]
fn an_operator_is_moved_turned_and_scaled_by_one_new_transform() {
    let mut editor = viewport(&PAIR.replace("(-1, 0, 0)", "(0, 0, 0)").replace("(1, 0, 0)", "(1.5, 0, 0)"));
    editor.click_on(Vec3::ZERO);
    editor.press(NONE, Key::Q);
    editor.press(NONE, Key::Num1);
    editor.click("Snap");
    let before = editor.rect("Move X").center();
    editor.pull(NONE, Vec3::Y * 0.5, Vec3::Y);
    assert_eq!(editor.vector("both moved", "translate"), Vec3::Y * 0.5);
    assert!((editor.rect("Move X").center().x - before.x).abs() < 0.5, "the handles jumped");
    assert_eq!((editor.selected(), editor.scene().output.as_deref()), (vec!["both"], Some("both moved")));

    // From the front, the ring about X is a line.
    editor.click("Rotate");
    let grip = editor.rect("Rotate X").center();
    editor.drag(grip, grip + vec2(0.0, 72.0 * std::f32::consts::FRAC_PI_2));
    assert_eq!(editor.vector("both moved", "rotation"), Vec3::X * 90.0);

    editor.click("Resize");
    let (middle, grip) = (editor.seen(vec3(0.0, 0.5, 0.0)), editor.rect("Scale X").center());
    editor.drag(grip, grip + (grip - middle));
    assert_eq!(editor.vector("both moved", "scale"), vec3(2.0, 1.0, 1.0));
    let grip = editor.rect("Scale evenly").center();
    editor.drag(grip, grip + (grip - middle).normalized() * 70.0);
    assert_eq!(editor.vector("both moved", "scale"), vec3(4.0, 2.0, 2.0));
    assert_eq!(editor.scene().nodes.len(), 4);
}

#[test]
fn a_ring_is_resized_from_above_and_a_short_drag_is_no_click() {
    let mut editor = viewport(r#"output: "ring", nodes: {"ring": (kind: "torus", values: {"major_radius": 1})}"#);
    editor.click_on(Vec3::X);
    [Key::Num7, Key::S].into_iter().for_each(|key| editor.press(NONE, key));
    editor.pull(NONE, Vec3::X * 1.2, Vec3::X * 1.7);
    editor.pull(NONE, Vec3::X * 1.3, Vec3::X * 1.24);
    assert_eq!(["major_radius", "minor_radius"].map(|input| editor.vector("ring", input).x), [1.5, 0.26]);
    assert_eq!(editor.selected(), ["ring"]);
}

#[test]
fn polygon_points_are_moved_added_and_removed_under_an_extrusion() {
    let mut editor = viewport(
        r#"output: "up", nodes: {
        "outline": (kind: "polygon", values: {"points": [(-1, -1), (1, -1), (0, 1)], "center": (0.2, 0, 0)}),
        "solid": (kind: "extrude", wires: {"shape": "outline"}),
        "up": (kind: "transform", values: {"translate": (0, 0, 1)}, wires: {"shape": "solid"}),
    }"#,
    );
    let points = |rows: &[[f32; 2]]| Value::Rows(rows.iter().map(Vec::from).collect());
    editor.click_on(vec3(0.2, -0.5, 1.0));
    editor.pull(CTRL, vec3(1.2, -1.0, 1.0), vec3(1.7, -0.5, 1.0));
    assert_eq!(*editor.value("outline", "points"), points(&[[-1.0, -1.0], [1.5, -0.5], [0.0, 1.0]]));
    editor.pull(CTRL, vec3(-0.3, 0.0, 1.0), vec3(-0.8, 0.5, 1.0));
    assert_eq!(*editor.value("outline", "points"), points(&[[-1.0, -1.0], [1.5, -0.5], [0.0, 1.0], [-1.0, 0.5]]));
    editor.click_with(PointerButton::Secondary, NONE, editor.rect("Point 1").center());
    assert_eq!(*editor.value("outline", "points"), points(&[[1.5, -0.5], [0.0, 1.0], [-1.0, 0.5]]));
}

#[test]
fn primitives_of_all_sorts_are_moved_and_resized() {
    let mut editor = viewport("");
    let kinds = catalogue().iter().filter(|kind| kind.is_primitive() && kind.input("center").is_some());
    // Each kind costs a shader, so only some are tried.
    for kind in kinds.step_by(5) {
        editor.send(Event::Paste(format!(r#""it": (kind: "{}")"#, kind.name)));
        editor.press(NONE, Key::O);
        editor.press(NONE, Key::G);
        editor.pull(CTRL, Vec3::X * 0.8, Vec3::X * 0.3);
        assert_eq!(editor.vector("it", "center"), Vec3::X * -0.5, "{}", kind.name);
        editor.press(NONE, Key::S);
        let grip = editor.rect("Scale evenly").center();
        editor.drag(grip, grip + (grip - editor.seen(Vec3::X * -0.5)) * 2.0);
        assert!(editor.scene().nodes["it"].values.len() > 1, "{} did not grow", kind.name);
        editor.press(NONE, Key::Delete);
    }
}
