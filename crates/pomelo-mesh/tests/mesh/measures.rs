//! Sizes, volumes and parts against geometry's own, on models that a bound or a range could spoil.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use pomelo_mesh::{MeshError, Summary};
use pomelo_nodes::Aabb;

use crate::{at, build, program};

fn measured(nodes: &str, resolution: u32) -> (Vec3, Summary) {
    let (mesh, summary) = build(&program(nodes), at(resolution)).unwrap();
    assert_eq!(summary.cut, None, "{nodes}");
    (Aabb::around(mesh.vertices.iter().map(|vertex| vertex.position)).size(), summary)
}

#[track_caller]
fn assert_solid(nodes: &str, size: Vec3, volume: f32) {
    let (found, summary) = measured(nodes, 128);
    assert!((found - size).abs().max_element() < 0.004 * size.max_element(), "{found} is not {size}: {nodes}");
    assert!((summary.volume as f32 / volume - 1.0).abs() < 0.005, "{} is not {volume}: {nodes}", summary.volume);
    assert_eq!((summary.parts, summary.cavities), (1, 0), "{nodes}");
}

const GROWN: [&str; 2] = [
    r#"(kind: "offset", values: {"amount": 0.55}, wires: {"shape": "copies"})"#,
    r#"(kind: "displace", values: {"pattern": 1, "amount": 0.55}, wires: {"shape": "copies"})"#,
];

#[test]
fn copies_that_differ_grow_into_balls_and_not_into_a_slab() {
    let copies = [
        r#"(kind: "scatter", values: {"spacing": 1, "jitter": 0, "turn": 0}, wires: {"shape": "ball"})"#,
        r#"(kind: "scatter", values: {"spacing": 1, "jitter": 1e-6}, wires: {"shape": "ball"})"#,
        r#"(kind: "repeat", values: {"spacing": 1, "count": (3, 1, 3)}, wires: {"shape": "numbered"})"#,
    ];
    // Nine balls of radius 0.6, less the twelve lenses where neighbours overlap.
    let volume = 9.0 * 4.0 / 3.0 * PI * 0.6f32.powi(3) - 12.0 * PI * (4.0 * 0.6 + 1.0) * 0.2f32.powi(2) / 12.0;
    for (copies, grown) in copies.iter().flat_map(|copies| GROWN.map(|grown| (copies, grown))) {
        let nodes = format!(
            r#""ball": (kind: "sphere", values: {{"radius": 0.05}}), "index": (kind: "copy_index"),
            "radius": (kind: "random", values: {{"least": 0.05, "most": 0.05}}, wires: {{"index": "index"}}),
            "numbered": (kind: "sphere", wires: {{"radius": "radius"}}), "copies": {copies}, "out": {grown}"#
        );
        assert_solid(&nodes, vec3(3.2, 1.2, 3.2), volume);
    }
}

#[test]
fn a_displaced_bend_is_one_part() {
    let nodes = r#""noise": (kind: "noise"), "rod": (kind: "cylinder"),
        "bent": (kind: "bend", values: {"degrees_per_unit": 80}, wires: {"shape": "rod"}),
        "out": (kind: "displace", wires: {"pattern": "noise", "shape": "bent"})"#;
    assert_eq!(measured(nodes, 128).1.parts, 1);
}

#[test]
fn a_bar_bent_into_a_ring_and_grown_is_a_torus() {
    let nodes = r#""bar": (kind: "capsule", values: {"radius": 0.1, "height": 7, "rotation": (0, 0, 90)}),
        "bent": (kind: "bend", values: {"degrees_per_unit": 57.29578}, wires: {"shape": "bar"}),
        "out": (kind: "offset", values: {"amount": 0.5}, wires: {"shape": "bent"})"#;
    assert_solid(nodes, vec3(3.2, 3.2, 1.2), 2.0 * PI * PI * 0.36);
}

fn octahedron(name: &str) -> String {
    let plane = |index: u8| {
        let [x, y, z] = [1, 2, 4].map(|bit| if index & bit == 0 { 1 } else { -1 });
        format!(r#""{index}": (kind: "plane", values: {{"normal": ({x}, {y}, {z}), "offset": -5.773503}}),"#)
    };
    let shapes = Vec::from_iter((0..8).map(|index| index.to_string()));
    format!(
        r#"{} "{name}": (kind: "intersect", wires: {{"shapes": {shapes:?}}})"#,
        String::from_iter((0..8).map(plane))
    )
}

#[test]
fn a_finite_model_is_not_cut_though_no_rule_can_bound_it() {
    assert_solid(&octahedron("out"), Vec3::splat(20.0), 4000.0 / 3.0);

    let flared = r#""here": (kind: "position"), "rod": (kind: "cylinder", values: {"radius": 20, "height": 60}),
        "height": (kind: "dot", values: {"b": (0, 1, 0)}, wires: {"a": "here"}),
        "out": (kind: "displace", values: {"amount": 0.1}, wires: {"pattern": "height", "shape": "rod"})"#;
    let (size, summary) = measured(flared, 128);
    // The top is where y - 30 = y / 10, and the bottom where -y - 30 does.
    assert!((size.y - (30.0 / 0.9 + 30.0 / 1.1)).abs() < 0.05 && (summary.volume / 78_717.0 - 1.0).abs() < 0.005);

    let code = |body: &str| {
        let code = format!("fn shape(p: vec3f) -> f32 {{ return {body}; }}");
        format!(r#""out": (kind: "code", values: {{"code": {code:?}}})"#)
    };
    for ball in ["distance(p, vec3f(300.0, 40.0, 0.0)) - 7.0", "min(length(p) - 7.0, 1.0)", "2.0 - 98.0 / dot(p, p)"] {
        assert_solid(&code(ball), Vec3::splat(14.0), 4.0 / 3.0 * PI * 343.0);
    }
}

#[test]
fn only_the_endless_part_of_a_model_is_cut() {
    let nodes = format!(
        r#"{}, "floor": (kind: "plane", values: {{"offset": 9}}), "out": (kind: "union", wires: {{"shapes": ["gem", "floor"]}})"#,
        octahedron("gem")
    );
    let cut = build(&program(&nodes), at(32)).unwrap().1.cut.unwrap();
    assert!(cut.high.min_element() > 10.0 && cut.size().max_element() < 28.0, "{cut:?}");

    for endless in
        ["length(p.xz) - 0.1", "length(fract(p) - 0.5) - 0.1", "length(fract(300.0 * p) - 0.5) / 300.0 - 0.001"]
    {
        let code = format!("fn shape(p: vec3f) -> f32 {{ return {endless}; }}");
        let program = program(&format!(r#""out": (kind: "code", values: {{"code": {code:?}}})"#));
        assert!(program.at(0.0).unwrap().extent.bounds.is_endless(), "{endless}");
    }
}

#[test]
fn rounding_that_is_too_large_does_not_shrink_a_shape() {
    // The edges get a radius of 1.
    let slab = 18.0 * 18.0 * 2.0 + 2.0 * 18.0 * PI + 4.0 / 3.0 * PI;
    let shapes = [
        r#""out": (kind: "box", values: {"size": (20, 2, 20), "round": 3})"#,
        r#""out": (kind: "prism", values: {"sides": 4, "radius": 14.142136, "height": 2, "round": 3})"#,
        r#""thin": (kind: "rectangle", values: {"width": 20, "height": 2, "round": 3}),
        "out": (kind: "extrude", values: {"depth": 20, "round": 3}, wires: {"shape": "thin"})"#,
    ];
    shapes.into_iter().for_each(|nodes| assert_solid(nodes, vec3(20.0, 2.0, 20.0), slab));
}

#[test]
fn a_loft_joins_profiles_however_they_are_set_apart() {
    let square = |x: f32| {
        format!(
            r#"(kind: "polygon", values: {{"points": {:?}}})"#,
            [(x - 3.0, -3.0), (x + 3.0, -3.0), (x + 3.0, 3.0), (x - 3.0, 3.0)]
        )
    };
    let circle = |x: f32| format!(r#"(kind: "circle", values: {{"center": ({x}, 0), "radius": 3}})"#);
    let moved = r#"(kind: "transform", values: {"translate": (10, 0, 0)}, wires: {"shape": "left"})"#;
    for (left, right, area) in [
        (circle(-5.0), circle(5.0), 9.0 * PI),
        (circle(-5.0), moved.into(), 9.0 * PI),
        (square(-5.0), square(5.0), 36.0),
    ] {
        let loft = r#"(kind: "loft", values: {"depth": 20}, wires: {"back": "left", "front": "right"})"#;
        assert_solid(
            &format!(r#""left": {left}, "right": {right}, "out": {loft}"#),
            vec3(16.0, 6.0, 20.0),
            20.0 * area,
        );
    }
}

#[test]
fn faces_that_coincide_leave_no_specks_and_no_cracks() {
    let turned = |operator: &str, second: &str| {
        format!(
            r#""a": (kind: "box"), "b": ({second}), "both": (kind: "{operator}", wires: {{"shapes": ["a", "b"]}}),
            "out": (kind: "transform", values: {{"rotation": (17, 5, -11), "translate": (60, 0, 0)}}, wires: {{"shape": "both"}})"#
        )
    };
    let pocket = r#"kind: "box", values: {"size": (0.9, 0.7, 0.9), "center": (0, 0.15, 0)}"#;
    let annex = r#"kind: "box", values: {"size": (1, 0.3, 1), "center": (0, 0.65, 0)}"#;
    for (nodes, volume) in [(turned("subtract", pocket), 0.433), (turned("union", annex), 1.3)] {
        let summary = measured(&nodes, 200).1;
        assert_eq!((summary.parts, summary.cavities), (1, 0), "{nodes}");
        assert!((summary.volume / volume - 1.0).abs() < 0.002, "{}", summary.volume);
    }
    let flat = r#""a": (kind: "box"), "out": (kind: "transform", values: {"scale": (1, 0, 1)}, wires: {"shape": "a"})"#;
    assert!(matches!(build(&program(flat), at(32)), Err(MeshError::Empty)));
}
