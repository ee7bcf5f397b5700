use insta::assert_snapshot;
use pomelo_nodes::{Type, Value};
use pomelo_scene::{Flow, Scene, Wire};

use crate::{refusal, scene};

#[test]
fn the_version_is_judged_first() {
    assert_snapshot!(refusal("Scene(stage: [1], version: 7, nodes: ???"));
    assert_snapshot!(refusal("Scene()"));
    assert_snapshot!(refusal(" \n"));
}

#[test]
fn every_problem_is_reported_at_its_line() {
    let text = r#"Scene(
        version: 1,
        output: "bal",
        camera: (fov: 200, eey: (0, 0, 1)),
        render: (look: classic, aa: 2, aa: 3),
        materials: {0: (), 1: (color: (255, 0, 0)), 1: (), 70000: ()},
        parameters: {"width": (value: 3, min: 0, max: 2)},
        nodes: {
            "ball": (kind: "sphere", values: {
                "raduis": 2,
                "center": (1, NaN, 0),
                "material": 1.5,
            }),
            "ball": (kind: "sphere"),
            "block": (kind: "cube", value: {}),
            "knob": (kind: "parameter", values: {"name": "widht"}),
            "parts": (kind: "split", values: {"vector": (1, 2)}),
            "move": (kind: "transform", wires: {"shape": "knob", "scale": "parts", "translate": "gone"}),
            "stray": (kind: "input"),
            "bare": (),
        },
    )"#;
    assert_snapshot!(refusal(text));
}

#[test]
fn broken_syntax_names_its_line() {
    assert_snapshot!(refusal("Scene(version: 1,\nnodes: {\n\"a\": (kind: \"box\")\n\"b\": (kind: \"box\")})"));
    assert_snapshot!(refusal(&format!("Scene(version: 1, output: {})", "[".repeat(100_000))));
}

#[test]
fn loops_name_their_members() {
    let text = r#"Scene(version: 1,
        groups: {"egg": (nodes: {"n": (kind: "group", group: "hen")}), "hen": (nodes: {"n": (kind: "group", group: "egg")})},
        nodes: {"ping": (kind: "sin", wires: {"x": "pong"}), "pong": (kind: "abs", wires: {"x": "ping"})})"#;
    assert_snapshot!(refusal(text));
}

#[test]
fn types_follow_wires_values_and_groups() {
    let scene = scene(
        r#"groups: {"leg": (
            inputs: {"profile": (type: Solid), "length": (type: Number, value: 2)},
            outputs: {"shape": "turned", "twice": "double"},
            nodes: {
                "profile": (kind: "input", values: {"name": "profile"}),
                "length": (kind: "input", values: {"name": "length"}),
                "turned": (kind: "twist", wires: {"shape": "profile"}),
                "double": (kind: "multiply", values: {"b": (2, 2, 2)}, wires: {"a": "length"}),
            },
        )},
        nodes: {
            "leg": (kind: "group", group: "leg"),
            "here": (kind: "position"),
            "plain": (kind: "sin"),
            "wide": (kind: "sin", wires: {"x": "here"}),
            "nothing": (kind: "union"),
        }"#,
    );
    let analysis = scene.analyse(None);
    let flows = ["plain", "wide", "nothing"].map(|name| analysis.flow(&Wire::from_node(name)));
    assert_eq!(flows, [Flow::Of(Type::Number), Flow::Of(Type::Vector), Flow::Empty]);
    let leg = analysis.get("leg").unwrap();
    assert_eq!(leg.outputs[..], [Flow::Of(Type::Solid), Flow::Of(Type::Vector)]);
    let inputs: Vec<_> = leg.kind.inputs.iter().map(|input| input.name.as_str()).collect();
    assert_eq!(inputs, ["length", "profile", "material", "color"]);
    assert_eq!(leg.kind.inputs[0].default, Some(Value::Number(2.0)));
}

#[test]
fn the_scenes_in_the_manual_open() {
    let blocks = include_str!("../../../../docs/scene-format.md").split("```ron").skip(1);
    let scenes: Vec<_> = blocks.map(|block| Scene::from_ron(block.split_once("```").unwrap().0).unwrap()).collect();
    assert_eq!(scenes.len(), 2);
}
