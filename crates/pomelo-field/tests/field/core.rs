//! Distances and ids worked out by hand.

use glam::{Vec3, vec3};
use pomelo_field::{Beyond, Program};
use pomelo_scene::Scene;

use crate::{probe, random_point, scene_of};

#[track_caller]
fn expect_in(scene: &Scene, expected: &[([f32; 3], f32, u16)]) {
    let points: Vec<_> = expected.iter().map(|case| Vec3::from(case.0)).collect();
    for (found, &(point, distance, material)) in probe(scene, 0.5, &points).into_iter().zip(expected) {
        assert!(
            (found.0 - distance).abs() < 2e-5 && found.1 == material,
            "at {point:?}: {found:?}, not ({distance}, {material})"
        );
    }
}

#[track_caller]
fn expect(nodes: &str, expected: &[([f32; 3], f32, u16)]) {
    expect_in(&scene_of(nodes), expected);
}

const BALLS: &str = r#""a": (kind: "sphere", values: {"radius": 1, "material": 1}),
    "b": (kind: "sphere", values: {"radius": 1, "center": (1, 0, 0), "material": 2}), "nothing": (kind: "union"),"#;

fn operator(kind: &str, values: &str, operands: &str) -> String {
    format!(r#"{BALLS} "out": (kind: "{kind}", values: {{{values}}}, wires: {{"shapes": [{operands}]}})"#)
}

#[test]
fn primitives() {
    expect(r#""out": (kind: "sphere", values: {"center": (1, 2, 3)})"#, &[([1.0, 5.0, 7.0], 4.5, 0)]);
    expect(r#""out": (kind: "plane", values: {"normal": (0, 3, 4), "offset": 2})"#, &[([9.0, 1.0, 1.0], 3.4, 0)]);
    expect(r#""out": (kind: "torus")"#, &[([0.0, 1.2, 0.0], 1.1, 0), ([0.0, 0.0, -0.5], -0.2, 0)]);
    expect(r#""out": (kind: "cylinder")"#, &[([0.8, -0.9, 0.0], 0.5, 0), ([0.0, 0.4, 0.0], -0.1, 0)]);
    let rounded = r#""out": (kind: "box", values: {"size": (2, 4, 6), "round": 0.5})"#;
    expect(rounded, &[([1.0, 0.0, 0.0], 0.0, 0), ([3.5, 5.5, 0.0], 4.5, 0), ([0.0; 3], -1.0, 0)]);
}

#[test]
fn rotation_turns_about_x_then_y_then_z() {
    let marker = r#""m": (kind: "sphere", values: {"center": (1, 2, 3), "radius": 0.1}),"#;
    let turned = |rotation| {
        format!(r#"{marker} "out": (kind: "transform", values: {{"rotation": {rotation}}}, wires: {{"shape": "m"}})"#)
    };
    expect(&turned("(90, 0, 0)"), &[([1.0, -3.0, 2.0], -0.1, 0)]);
    expect(&turned("(90, 90, 0)"), &[([2.0, -3.0, -1.0], -0.1, 0)]);
    expect(&turned("(90, 90, 90)"), &[([3.0, 2.0, -1.0], -0.1, 0)]);
    expect(
        r#""out": (kind: "cylinder", values: {"height": 4, "rotation": (90, 90, 0)})"#,
        &[([3.0, 0.0, 0.0], 1.0, 0)],
    );
}

#[test]
fn transform_scales_by_its_least_factor_and_twist_is_right_handed() {
    let moved =
        r#""out": (kind: "transform", values: {"scale": (4, -2, 3), "translate": (0, 0, 1)}, wires: {"shape": "a"})"#;
    expect(&format!("{BALLS} {moved}"), &[([8.0, 0.0, 1.0], 2.0, 1)]);
    let twisted = r#""m": (kind: "sphere", values: {"center": (2, 1, 0)}),
        "out": (kind: "twist", values: {"degrees_per_unit": 90}, wires: {"shape": "m"})"#;
    expect(twisted, &[([0.0, 1.0, -2.0], -0.5, 0)]);
}

#[test]
fn operators_pass_on_the_right_material() {
    let both = r#""a", "b""#;
    expect(&operator("union", "", both), &[([3.0, 0.0, 0.0], 1.0, 2), ([0.5, 0.0, 0.0], -0.5, 1)]);
    expect(&operator("union", r#""material": 9"#, both), &[([3.0, 0.0, 0.0], 1.0, 9)]);
    expect(&operator("intersect", "", both), &[([-2.0, 0.0, 0.0], 2.0, 2), ([0.5, 0.0, 0.0], -0.5, 1)]);
    expect(&operator("subtract", "", both), &[([0.5, 0.0, 0.0], 0.5, 1)]);
    expect(
        &operator("subtract", r#""cut_material": 5"#, both),
        &[([0.5, 0.0, 0.0], 0.5, 5), ([-2.0, 0.0, 0.0], 1.0, 1)],
    );
    expect(&operator("smooth_union", r#""k": 2"#, both), &[([3.0, 0.0, 0.0], 0.875, 2), ([0.5, 0.0, 0.0], -1.0, 1)]);
    expect(&operator("smooth_intersect", r#""k": 2"#, both), &[([3.0, 0.0, 0.0], 2.125, 1)]);
    expect(&operator("smooth_subtract", r#""k": 2"#, both), &[([0.5, 0.0, 0.0], 0.625, 1)]);
    for k in ["0", "-1"] {
        expect(&operator("smooth_union", &format!(r#""k": {k}"#), r#""a", "a""#), &[([2.0, 0.0, 0.0], 1.0, 1)]);
    }
}

#[test]
fn a_half_built_graph_still_draws() {
    let empty = [([0.0; 3], 1e10, 0)];
    expect_in(&Scene::default(), &empty);
    expect(&operator("subtract", r#""material": 3"#, r#""nothing", "a""#), &empty);
    expect(r#""out": (kind: "transform", values: {"scale": 0.5, "material": 3})"#, &empty);
    for (kind, operands) in
        [("intersect", r#""nothing", "a""#), ("xor", r#""nothing", "a""#), ("smooth_subtract", r#""a", "nothing""#)]
    {
        expect(&operator(kind, "", operands), &[([2.0, 0.0, 0.0], 1.0, 1)]);
    }
}

#[test]
fn repeat_is_the_union_of_all_its_copies() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let (center, spacing, radius) =
            (random_point(&mut rng, 4.0), random_point(&mut rng, 1.0) * 0.5 + 1.0, 0.05 + rng.f32());
        let spacing = if rng.bool() { spacing } else { -spacing };
        let count = Vec3::from_array([(); 3].map(|()| rng.u8(0..5).into()));
        let [center_text, spacing_text, count_text] =
            [center, spacing, count].map(|v| format!("({}, {}, {})", v.x, v.y, v.z));
        let scene = scene_of(&format!(
            r#""s": (kind: "sphere", values: {{"center": {center_text}, "radius": {radius}}}),
            "out": (kind: "repeat", values: {{"spacing": {spacing_text}, "count": {count_text}}}, wires: {{"shape": "s"}})"#
        ));
        let points: Vec<_> = (0..20).map(|_| random_point(&mut rng, 8.0)).collect();
        for (point, (found, _)) in points.iter().zip(probe(&scene, 0.0, &points)) {
            let nearest = |axis: usize| {
                let copies = if count[axis] == 0.0 { 101 } else { count[axis] as i32 };
                let places =
                    (0..copies).map(|copy| center[axis] + (copy as f32 - (copies - 1) as f32 / 2.0) * spacing[axis]);
                places.map(|place| (place - point[axis]).abs()).fold(f32::INFINITY, f32::min)
            };
            assert!(
                (found - (vec3(nearest(0), nearest(1), nearest(2)).length() - radius)).abs() < 1e-4,
                "{}",
                scene.to_ron()
            );
        }
    }
}

const CONE: &str = r#""here": (kind: "position"), "parts": (kind: "split", wires: {"vector": "here"}),
    "taper": (kind: "multiply", values: {"b": 0.25}, wires: {"a": (node: "parts", output: "y")}),
    "radius": (kind: "add", values: {"a": 1}, wires: {"b": "taper"}),
    "cone": (kind: "cylinder", values: {"height": 4, "center": (0, 1, 0)}, wires: {"radius": "radius"}),"#;

#[test]
fn position_is_in_the_space_of_the_shape_that_uses_it() {
    let scene = scene_of(&format!(
        r#"{CONE} "out": (kind: "transform", values: {{"translate": (0, 10, 0)}}, wires: {{"shape": "cone"}})"#
    ));
    expect_in(&scene, &[([3.0, 10.0, 0.0], 2.0, 0), ([3.0, 12.0, 0.0], 1.5, 0)]);
    let extent = Program::lower(&scene).unwrap().at(0.0).unwrap().extent;
    assert_eq!((extent.beyond, extent.bounds.high), (Beyond::Nothing, vec3(1.75, 13.0, 1.75)));
}

#[test]
fn maths_works_per_component_and_a_number_fills_a_vector() {
    let nodes = r#""clock": (kind: "time"), "grown": (kind: "multiply", values: {"a": (2, -4, 6)}, wires: {"b": "clock"}),
        "spot": (kind: "abs", wires: {"x": "grown"}), "out": (kind: "box", wires: {"center": "spot", "size": "clock"})"#;
    expect(nodes, &[([1.0, 2.0, 4.0], 0.75, 0)]);
}

#[test]
fn each_group_instance_has_its_own_inputs() {
    let scene = Scene::from_ron(
        r#"Scene(version: 1, output: "out", groups: {"lifted": (
            inputs: {"by": (type: Number, value: 1), "thing": (type: Solid)}, outputs: {"shape": "up"}, nodes: {
                "by": (kind: "input", values: {"name": "by"}), "thing": (kind: "input", values: {"name": "thing"}),
                "offset": (kind: "vector", wires: {"y": "by"}),
                "up": (kind: "transform", wires: {"shape": "thing", "translate": "offset"})})},
            nodes: {"ball": (kind: "sphere"), "once": (kind: "group", group: "lifted", wires: {"thing": "ball"}),
                "twice": (kind: "group", group: "lifted", values: {"by": 5, "material": 4}, wires: {"thing": "once"}),
                "out": (kind: "union", wires: {"shapes": ["once", "twice"]})})"#,
    );
    expect_in(&scene.unwrap(), &[([0.0, 1.0, 0.0], -0.5, 0), ([0.0, 6.0, 0.0], -0.5, 4)]);
}

#[test]
fn the_default_camera_and_light_scale_with_the_model() {
    let setup = |size: f32| {
        Program::lower(&scene_of(&format!(r#""out": (kind: "box", values: {{"size": {size}}})"#)))
            .unwrap()
            .setup()
            .unwrap()
    };
    let unit = setup(1.0);
    assert!(unit.view.eye.abs_diff_eq(vec3(1.4214, 1.1371, 2.4163), 1e-3), "{}", unit.view.eye);
    for size in [0.001, 400.0] {
        let scaled = setup(size);
        assert!((scaled.view.eye / size).abs_diff_eq(unit.view.eye, 1e-4));
        assert!((scaled.light.position / size).abs_diff_eq(unit.light.position, 1e-4));
        assert!((scaled.light.shadow_start / size - unit.light.shadow_start).abs() < 1e-6);
    }
}

#[test]
fn sine_is_right_for_large_angles() {
    let scene = scene_of(
        r#""p": (kind: "position"),
           "parts": (kind: "split", wires: {"vector": "p"}),
           "sine": (kind: "sin", wires: {"x": (node: "parts", output: "x")}),
           "out": (kind: "plane", wires: {"offset": "sine"})"#,
    );
    let points: Vec<_> = (-500..500).map(|step| Vec3::X * (step as f32 * 0.03).sinh()).collect();
    for (point, (distance, _)) in points.iter().zip(probe(&scene, 0.0, &points)) {
        assert!((f64::from(distance) - f64::from(point.x).sin()).abs() < 1e-7, "at {point}");
    }
}

fn scaled(operand: &str, fields: &str) -> Program {
    let nodes = format!(r#""a": (kind: "{operand}"), "t": (kind: "time"), "out": (kind: "transform", {fields})"#);
    Program::lower(&scene_of(&nodes)).unwrap()
}

fn scaled_by(operand: &str, scale: &str) -> Program {
    scaled(operand, &format!(r#"values: {{"scale": {scale}}}, wires: {{"shape": "a"}}"#))
}

#[test]
fn a_scale_of_0_leaves_nothing_unless_it_varies_with_position() {
    for (operand, scale) in [("sphere", "(1, 0, 1)"), ("sphere", "0"), ("circle", "(0, 1, 1)")] {
        let program = scaled_by(operand, scale);
        assert!(program.at(0.0).unwrap().extent.bounds.is_empty(), "{operand} by {scale}");
        assert_eq!(probe(&program.scene, 0.0, &[Vec3::ZERO])[0].0, 1e10);
    }
    assert_eq!(probe(&scaled_by("circle", "(1, 1, 0)").scene, 0.0, &[Vec3::ZERO])[0].0, -0.5);
    let by_position = scene_of(
        r#""a": (kind: "sphere"), "p": (kind: "position"), "out": (kind: "transform", wires: {"shape": "a", "scale": "p"})"#,
    );
    assert!(probe(&by_position, 0.0, &[Vec3::X])[0].0 < 1.0);
}

#[test]
fn moving_a_2d_shape_out_of_its_plane_gets_a_warning() {
    let warnings = |operand, values| {
        scaled(operand, &format!(r#"values: {{{values}}}, wires: {{"shape": "a"}}"#)).warnings().len()
    };
    for values in [r#""translate": (0, 0, 1)"#, r#""rotation": (30, 0, 0)"#] {
        assert_eq!([warnings("circle", values), warnings("sphere", values)], [1, 0]);
    }
    assert_eq!(warnings("circle", r#""translate": (1, 1, 0), "rotation": (0, 0, 30)"#), 0);
}

#[test]
fn a_shape_that_grows_from_nothing_is_framed_as_a_unit_cube_is() {
    let growing = scaled("sphere", r#"wires: {"shape": "a", "scale": "t"}"#);
    assert_eq!(growing.setup().unwrap(), scaled_by("box", "1").setup().unwrap());
}

#[test]
fn rounding_moves_the_corner_of_a_triangular_prism_no_faster_than_stated() {
    let beyond_corner = |round: f32| {
        let prism = scene_of(&format!(r#""out": (kind: "prism", values: {{"sides": 3, "round": {round}}})"#));
        probe(&prism, 0.0, &[vec3(0.0, 0.6, 0.7)])[0].0
    };
    let stated = pomelo_nodes::find("prism").unwrap().input("round").unwrap().sensitivity;
    assert!((1.2..=stated).contains(&((beyond_corner(0.1) - beyond_corner(0.0)) / 0.1)));
}
