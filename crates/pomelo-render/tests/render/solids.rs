//! Only a solid is seen, casts a shadow or darkens a corner. Each scene whose field comes near 0 where there is none
//! is held to one of the same solid whose field does not.

use pomelo_render::Way;
use pomelo_scene::{Look, Scene};

use crate::{assert_alike, shot, still};

const SIZE: [u32; 2] = [160, 120];

/// `nodes` ends in "part", which is seen from above, over a floor and beside a ball.
fn staged(nodes: &str) -> Scene {
    let text = format!(
        r#"Scene(version: 2, output: "all", camera: (eye: (0.9, 3, 1.9), target: (0, -0.1, 0)),
        light: (position: (-5, 12, 8), shadow_start: 0.02, shadow_reach: 8), nodes: {{{nodes},
        "floor": (kind: "plane", values: {{"offset": 0.8}}),
        "ball": (kind: "sphere", values: {{"center": (0.9, -0.6, -0.3), "radius": 0.2}}),
        "all": (kind: "union", wires: {{"shapes": ["part", "ball", "floor"]}})}})"#
    );
    Scene::from_ron(&text).unwrap()
}

fn cut(shape: &str, cutter: &str) -> Scene {
    staged(&format!(r#""a": ({shape}), "b": ({cutter}), "part": (kind: "subtract", wires: {{"shapes": ["a", "b"]}})"#))
}

/// Each has a name, an empty sheet, and a twin with none.
pub fn with_and_without_sheets() -> Vec<(&'static str, Scene, Scene)> {
    let hole = |turn: &str, height: f32| {
        let cutter = format!(r#"kind: "cylinder", values: {{"radius": 0.3, "height": {height}, "rotation": {turn}}}"#);
        cut(&format!(r#"kind: "box", values: {{"rotation": {turn}}}"#), &cutter)
    };
    let tray = |depth: f32, clearance: f32| {
        let (middle, height) = (0.25 + (clearance - depth) / 2.0, depth + clearance);
        let pocket = format!(r#"kind: "box", values: {{"center": (0, {middle}, 0), "size": (1.3, {height}, 0.9)}}"#);
        cut(r#"kind: "box", values: {"size": (1.4, 0.5, 1)}"#, &pocket)
    };
    let notch = |clearance: f32| {
        let (middle, size) = (0.15 + clearance / 2.0, 0.7 + clearance);
        cut(
            r#"kind: "box""#,
            &format!(r#"kind: "box", values: {{"center": (-{middle}, {middle}, {middle}), "size": {size}}}"#),
        )
    };
    let washer = |height: f32| {
        let cutter = format!(r#"kind: "cylinder", values: {{"radius": 0.45, "height": {height}}}"#);
        cut(r#"kind: "cylinder", values: {"radius": 0.7, "height": 0.08}"#, &cutter)
    };
    let flattened = |scale: &str| {
        staged(&format!(
            r#""a": (kind: "sphere"), "b": (kind: "box", values: {{"size": 0.4}}),
            "flat": (kind: "transform", values: {{"scale": {scale}}}, wires: {{"shape": "a"}}),
            "part": (kind: "smooth_union", wires: {{"shapes": ["b", "flat"]}})"#
        ))
    };
    let block = r#"kind: "box", values: {"rotation": (10, 20, 30), "size": 0.7}"#;
    let nothing = |bounds: &str| cut(bounds, r#"kind: "sphere", values: {"radius": 9}"#);
    let sheet = r#"kind: "box", values: {"size": (1, 0, 1)}"#;
    vec![
        ("flush cut", hole("0", 1.0), hole("0", 3.0)),
        ("turned flush cut", hole("(17, 5, -11)", 1.0), hole("(17, 5, -11)", 3.0)),
        ("cutter that barely clears", tray(0.45, 0.02), tray(0.45, 2.0)),
        ("shallow flush pocket", tray(0.1, 0.0), tray(0.1, 2.0)),
        ("flush notch", notch(0.0), notch(3.0)),
        ("notch that barely clears", notch(0.03), notch(3.0)),
        ("thin washer", washer(0.08), washer(3.0)),
        ("shape minus itself", cut(block, block), nothing(block)),
        ("size of 0", staged(&format!(r#""part": ({sheet})"#)), nothing(sheet)),
        ("scale of 0", flattened("(1, 0, 1)"), staged(r#""part": (kind: "box", values: {"size": 0.4})"#)),
    ]
}

#[test]
fn an_empty_sheet_is_not_seen_and_darkens_nothing() {
    for (name, scene, twin) in with_and_without_sheets() {
        let expected = still(&shot(&twin, SIZE, Way::Written));
        for way in [Way::Written, Way::Pruned, Way::Plain] {
            assert_alike(&still(&shot(&scene, SIZE, way)), &expected, 0.5, &format!("{name} {way:?}"));
        }
    }
}

#[test]
fn classic_sees_no_empty_sheet_either() {
    for (name, mut scene, mut twin) in with_and_without_sheets() {
        for render in [&mut scene.render, &mut twin.render] {
            (render.look, render.shadows) = (Look::Classic, false);
        }
        let [found, expected] = [scene, twin].map(|scene| still(&shot(&scene, SIZE, Way::Automatic)));
        assert_alike(&found, &expected, 0.1, &format!("classic {name}"));
    }
}

#[test]
fn a_wall_a_hundredth_of_a_pixel_thick_is_seen_and_casts_its_shadow() {
    let wall = |thickness: f32| {
        staged(&format!(r#""part": (kind: "box", values: {{"size": (1, {thickness}, 1), "rotation": (20, 0, 10)}})"#))
    };
    let expected = still(&shot(&wall(0.002), SIZE, Way::Plain));
    for way in [Way::Written, Way::Pruned, Way::Plain] {
        assert_alike(&still(&shot(&wall(0.0002), SIZE, way)), &expected, 1.0, &format!("thin wall {way:?}"));
    }
}

#[test]
fn a_flush_notch_in_a_2d_shape_has_no_line_across_it() {
    let notched = |center: f32, height: f32| {
        let text = format!(
            r#"Scene(version: 2, output: "out", render: (background: 0), nodes: {{"plate": (kind: "rectangle"),
            "notch": (kind: "rectangle", values: {{"center": (0, {center}), "width": 0.4, "height": {height}}}),
            "out": (kind: "subtract", wires: {{"shapes": ["plate", "notch"]}})}})"#
        );
        let picture = still(&shot(&Scene::from_ron(&text).unwrap(), SIZE, Way::Automatic));
        // The outline's crossings of the middle column, where contours are much fainter.
        let is_white: Vec<_> = (0..SIZE[1]).map(|y| picture[(SIZE[0] / 2, y)][0] > 220).collect();
        is_white.windows(2).filter(|pair| !pair[0] && pair[1]).count()
    };
    assert_eq!([notched(0.1, 0.4), notched(0.4, 1.0)], [2, 2]);
}
