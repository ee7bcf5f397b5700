//! Working on the canvas.

use egui::{Event, Key, MouseWheelUnit, PointerButton, TouchPhase, Vec2, vec2};
use glam::vec3;
use pomelo_nodes::Value;
use pomelo_scene::Scene;

use crate::driver::{CTRL, Driver, NONE, SHIFT, graph};

pub const PAIR: &str = r#"output: "both", nodes: {
    "ball": (kind: "sphere", at: (0, 0)),
    "block": (kind: "box", at: (0, 160)),
    "clock": (kind: "time", at: (0, 360)),
    "both": (kind: "union", wires: {"shapes": ["ball", "block"]}, at: (600, 60)),
}"#;

fn wire_middle(editor: &Driver) -> egui::Pos2 {
    editor.outlet("ball", "shape").lerp(first_operand(editor), 0.5)
}

fn first_operand(editor: &Driver) -> egui::Pos2 {
    editor.card("both").left_top() + vec2(0.0, 40.0)
}

#[test]
fn search_opens_three_ways_and_knows_synonyms() {
    let mut editor = graph("");
    editor.add("cube", editor.spot(0.1, 0.1));
    editor.press(SHIFT, Key::A);
    editor.enter("difference");
    editor.click_with(PointerButton::Secondary, NONE, editor.spot(0.6, 0.1));
    editor.enter("blend");
    editor.add("cylndr", editor.spot(0.6, 0.6));
    let mut kinds: Vec<_> = editor.scene().nodes.values().map(|node| &*node.kind).collect();
    kinds.sort();
    assert_eq!(kinds, ["box", "cylinder", "smooth_union", "subtract"]);
    assert!(!editor.card("box").intersects(editor.card("subtract")));

    editor.press(NONE, Key::Space);
    editor.click("Sphere");
    assert_eq!(editor.selected(), ["sphere"]);
    editor.press(NONE, Key::Space);
    editor.press(NONE, Key::Escape);
    assert!(!editor.shows("Cylinder"));
}

#[test]
fn a_wire_dropped_on_nothing_offers_what_fits() {
    let mut editor = graph(PAIR);
    editor.drag(editor.outlet("both", "shape"), editor.spot(0.6, 0.6));
    assert!(editor.shows("Union") && !editor.shows("Sphere"));
    editor.enter("twist");
    assert_eq!((editor.sources("twist", "shape"), editor.scene().output.as_deref()), (vec!["both"], Some("twist")));
    editor.drag(editor.inlet("ball", "radius"), editor.spot(0.5, 0.85));
    assert!(!editor.shows("Sphere"));
    editor.enter("sin");
    assert_eq!(editor.sources("ball", "radius"), ["sin"]);
}

#[test]
fn wires_are_made_moved_reordered_and_cut() {
    let mut editor = graph(PAIR);
    editor.drag(editor.outlet("clock", "value"), editor.header("ball"));
    assert_eq!(editor.sources("ball", "radius"), ["clock"], "a drop on a node finds the input");
    editor.drag(editor.inlet("ball", "radius"), editor.inlet("block", "round"));
    assert_eq!((editor.sources("ball", "radius"), editor.sources("block", "round")), (vec![], vec!["clock"]));
    editor.drag(editor.inlet("block", "round"), editor.spot(0.6, 0.9));
    assert!(editor.scene().nodes["block"].wires.is_empty());

    editor.drag(first_operand(&editor), editor.inlet("both", "shapes"));
    assert_eq!(editor.sources("both", "shapes"), ["block", "ball"]);
    editor.select(&["both"]);
    editor.click("Shapes 2 Move up");
    assert_eq!(editor.sources("both", "shapes"), ["ball", "block"]);
    let middle = wire_middle(&editor);
    editor.stroke(
        PointerButton::Primary,
        CTRL,
        &[middle - vec2(0.0, 20.0), middle - vec2(0.0, 8.0), middle + vec2(0.0, 20.0)],
    );
    assert_eq!(editor.sources("both", "shapes"), ["block"]);
}

#[test]
fn a_wrong_wire_is_refused_with_its_reason() {
    let mut editor = graph(PAIR);
    editor.add("twist", editor.spot(0.6, 0.7));
    editor.wire(("both", "shape"), ("twist", "shape"));
    let before = editor.scene().clone();
    editor.wire(("clock", "value"), ("both", "shapes"));
    assert!(editor.notice().contains("takes a shape") && editor.shows("gives a number"));
    editor.wire(("twist", "shape"), ("both", "shapes"));
    assert!(editor.notice().contains("loop"));
    editor.drag(editor.outlet("ball", "shape"), editor.outlet("block", "shape"));
    assert!(editor.notice().contains("an output to an input"));
    assert_eq!(*editor.scene(), before);
}

#[test]
fn a_node_dropped_on_a_wire_goes_in_and_comes_out_again() {
    let mut editor = graph(PAIR);
    editor.add("transform", editor.spot(0.5, 0.7));
    editor.drag(editor.header("transform"), wire_middle(&editor) - vec2(0.0, 20.0));
    assert_eq!(
        (editor.sources("both", "shapes"), editor.sources("transform", "shape")),
        (vec!["transform", "block"], vec!["ball"])
    );
    editor.press(CTRL, Key::Delete);
    assert_eq!(editor.sources("both", "shapes"), ["ball", "block"]);
    editor.add("twist", wire_middle(&editor));
    assert_eq!(editor.sources("both", "shapes"), ["twist", "block"]);
    editor.press(SHIFT, Key::Space);
    editor.enter("repeat");
    assert_eq!(
        (editor.sources("both", "shapes"), editor.sources("repeat", "shape")),
        (vec!["repeat", "block"], vec!["twist"])
    );
    assert!(
        editor.card("twist").right() < editor.card("repeat").left()
            && editor.card("repeat").right() < editor.card("both").left()
    );
}

#[test]
fn nodes_are_selected_moved_duplicated_and_deleted() {
    let mut editor = graph(PAIR);
    editor.drag(editor.card("ball").min - vec2(20.0, 20.0), editor.header("block"));
    assert_eq!(editor.selected(), ["ball", "block"]);
    editor.drag(editor.header("ball"), editor.header("ball") + vec2(50.0, 10.0));
    assert_eq!(editor.scene().nodes["block"].at, Some(glam::vec2(50.0, 170.0)));
    editor.press(CTRL, Key::Z);
    assert!(!editor.session().is_unsaved());

    editor.select(&["ball"]);
    editor.press(CTRL, Key::D);
    assert_eq!(editor.sources("both", "shapes"), ["ball", "block", "ball 2"]);
    editor.press(NONE, Key::Delete);
    editor.select(&["both"]);
    editor.press(CTRL, Key::L);
    assert_eq!(editor.selected(), ["both", "ball", "block"]);
    editor.click_at(editor.spot(0.9, 0.9));
    assert!(editor.selected().is_empty());
    editor.press(CTRL, Key::A);
    editor.press(NONE, Key::Delete);
    assert!(editor.scene().nodes.is_empty() && editor.scene().output.is_none());
}

#[test]
fn the_output_is_chosen_and_shapes_are_combined_and_muted() {
    let mut editor = graph(PAIR);
    editor.click_at(editor.outlet("ball", "shape") - vec2(22.0, 0.0));
    assert_eq!(editor.scene().output.as_deref(), Some("ball"));
    editor.select(&["block", "ball"]);
    editor.press(NONE, Key::Minus);
    assert_eq!(
        (editor.sources("subtract", "shapes"), editor.sources("both", "shapes")),
        (vec!["block", "ball"], vec!["subtract"])
    );
    editor.click_with(PointerButton::Secondary, NONE, editor.header("ball"));
    editor.click("Mute");
    assert!(editor.scene().nodes["ball"].muted);
}

#[test]
fn one_key_brings_a_new_shape_into_the_picture() {
    let mut editor = graph(PAIR);
    editor.add("torus", editor.spot(0.4, 0.6));
    assert!(editor.shows("not in the picture"));
    editor.press(NONE, Key::U);
    assert_eq!(editor.sources("both", "shapes"), ["ball", "block", "torus"]);
    editor.add("cylinder", editor.spot(0.7, 0.7));
    editor.press(NONE, Key::Minus);
    assert_eq!((editor.sources("subtract", "shapes"), editor.selected()), (vec!["both", "cylinder"], vec!["cylinder"]));
    assert!(editor.scene().output.as_deref() == Some("subtract") && !editor.shows("not in the picture"));
}

#[test]
fn nodes_travel_between_windows_as_text() {
    let (mut first, mut second) = (graph(PAIR), graph(r#"nodes: {"ball": (kind: "torus")}"#));
    first.select(&["ball", "both"]);
    first.send(Event::Cut);
    assert_eq!((Scene::from_ron(&first.clipboard).unwrap().nodes.len(), first.scene().nodes.len()), (2, 2));
    second.send(Event::Paste(first.clipboard.clone()));
    assert_eq!(second.sources("both", "shapes"), ["ball 2"]);
    second.send(Event::Paste(r#""line": (kind: "plane"),"#.into()));
    assert_eq!(second.selected(), ["line"]);
    second.send(Event::Paste("Dear all".into()));
    assert!(second.notice().starts_with("That is not"));
}

#[test]
fn nodes_are_renamed_and_found() {
    let mut editor = graph(PAIR);
    editor.double_click(editor.header("ball"));
    editor.enter("球");
    assert_eq!(editor.sources("both", "shapes"), ["球", "block"]);
    editor.wait_until(|editor| editor.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::default(), '球')));
    editor.press(NONE, Key::F2);
    editor.enter("block");
    assert!(editor.notice().contains("another node"));

    editor.click("Outline clock");
    assert_eq!(editor.selected(), ["clock"]);
    editor.press(CTRL, Key::F);
    editor.enter("blk");
    assert!(editor.selected() == ["block"] && !editor.shows("Outline clock"));
}

#[test]
fn a_comment_frame_carries_its_nodes() {
    let mut editor = graph(PAIR);
    editor.select(&["ball"]);
    editor.press(CTRL, Key::J);
    editor.enter("Head");
    let (title, size) = (editor.header("ball") - vec2(0.0, 48.0), editor.scene().frames["Head"].size);
    editor.drag(title, title + vec2(40.0, 0.0));
    assert_eq!(
        (editor.scene().nodes["ball"].at, editor.scene().nodes["block"].at),
        (Some(glam::vec2(40.0, 0.0)), Some(glam::vec2(0.0, 160.0)))
    );
    let corner = editor.card("ball").max + vec2(16.0, 16.0);
    editor.drag(corner, corner + vec2(30.0, 0.0));
    assert_eq!(editor.scene().frames["Head"].size, size + glam::vec2(30.0, 0.0));
    editor.click_with(PointerButton::Secondary, NONE, title);
    editor.click("Delete frame");
    assert!(editor.scene().frames.is_empty());
}

#[test]
fn the_view_pans_zooms_and_fits_with_no_middle_button() {
    let mut editor = graph(PAIR);
    let (start, at) = (editor.card("ball"), editor.spot(0.8, 0.8));
    let wheel = |unit, delta: Vec2| Event::MouseWheel { unit, delta, phase: TouchPhase::Move, modifiers: NONE };
    editor.stroke(PointerButton::Secondary, NONE, &[at, at + vec2(10.0, 0.0), at + vec2(30.0, 0.0)]);
    editor.stroke(PointerButton::Primary, egui::Modifiers::ALT, &[at, at + vec2(0.0, 20.0)]);
    editor.send(wheel(MouseWheelUnit::Point, vec2(5.0, 5.0)));
    assert_eq!(editor.card("ball"), start.translate(vec2(35.0, 25.0)));
    editor.send(wheel(MouseWheelUnit::Line, vec2(0.0, -3.0)));
    assert!(editor.card("ball").width() < 0.7 * start.width());
    editor.press(NONE, Key::Home);
    assert_eq!(editor.card("ball"), start);
    editor.press(NONE, Key::L);
    assert!(editor.card("both").left() - editor.card("ball").right() < 100.0, "tidying closes the gap");
}

#[test]
fn nodes_are_placed_in_the_file_only_when_they_must_be() {
    let balls: String = (0..8).map(|index| format!(r#""ball{index}": (kind: "sphere"),"#)).collect();
    let mut editor = graph(&format!("nodes: {{{balls}}}"));
    let placed = |editor: &Driver| editor.scene().nodes.values().filter(|node| node.at.is_some()).count();
    let standing = editor.card("ball5");
    editor.fill("ball1: radius", "2");
    assert_eq!(placed(&editor), 0);
    editor.drag(editor.header("ball1"), editor.header("ball1") + vec2(300.0, 0.0));
    assert_eq!((placed(&editor), editor.card("ball5")), (1, standing));
    editor.press(NONE, Key::Delete);
    assert_eq!((placed(&editor), editor.card("ball5")), (7, standing));
}

#[test]
fn number_fields_take_arithmetic_and_refuse_the_rest() {
    let mut editor = graph(PAIR);
    for (typed, number) in [
        ("1,5", 1.5),
        ("2 * (3 + 4)", 14.0),
        ("-2^2 + 26/4", 2.5),
        ("-1", 2.5),
        ("sqrt(16) - 1e-1", 3.9),
        ("1/0", 3.9),
        ("2 apples", 3.9),
    ] {
        editor.fill("ball: radius", typed);
        assert_eq!(*editor.value("ball", "radius"), Value::Number(number), "{typed}");
    }
    assert!(editor.notice().contains("2 apples"));
    editor.click("ball: center x");
    for typed in ["1", "2", "3"] {
        editor.send(Event::Text(typed.into()));
        editor.press(NONE, Key::Tab);
    }
    editor.send(Event::Text("99".into()));
    editor.press(NONE, Key::Escape);
    assert_eq!(
        (editor.value("ball", "center"), editor.value("ball", "radius")),
        (&Value::Vector(vec3(1.0, 2.0, 3.0)), &Value::Number(3.9))
    );
    editor.click("ball: radius");
    editor.send(Event::Text("7".into()));
    editor.select(&["block"]);
    assert_eq!(*editor.value("ball", "radius"), Value::Number(7.0), "clicking elsewhere enters it");
}

#[test]
fn help_shows_on_hover() {
    let mut editor = graph(PAIR);
    editor.hover(editor.spot(0.5, 0.5));
    editor.hover(editor.header("clock"));
    editor.frames(40);
    assert!(editor.shows("Seconds since the start"));
    editor.hover(editor.inlet("ball", "radius") + vec2(30.0, 0.0));
    editor.frames(40);
    assert!(editor.shows("From the middle to the surface"));
}

#[test]
fn every_kind_is_found_by_its_name_and_shown() {
    let mut editor = graph("");
    for kind in pomelo_nodes::catalogue().iter().filter(|kind| kind.category != pomelo_nodes::Category::Group) {
        editor.add(&kind.name, editor.spot(0.3, 0.2));
        assert_eq!(editor.scene().nodes.values().map(|node| &*node.kind).collect::<Vec<_>>(), [&kind.name]);
        assert_eq!(editor.session().problem, None);
        editor.press(CTRL, Key::Z);
    }
}
