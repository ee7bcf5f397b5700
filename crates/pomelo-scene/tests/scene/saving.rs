use std::sync::Arc;

use insta::assert_snapshot;
use pomelo_nodes::Value;
use pomelo_scene::{Node, Scene, Wire, random};
use proptest::prelude::*;

fn one_node(name: &str, node: Node) -> Scene {
    let mut scene = Scene::default();
    scene.nodes.insert(name.into(), Arc::new(node));
    scene
}

#[test]
fn random_scenes_survive_byte_for_byte() {
    for seed in 0..200 {
        let scene = random::scene(seed, 40);
        let reread = Scene::from_ron(&scene.to_ron()).unwrap();
        assert_eq!(reread, scene);
        assert_eq!(reread.to_ron(), scene.to_ron());
    }
}

#[test]
fn comments_survive_and_each_node_has_a_line() {
    let text = r#"/* A stool,
        for one. */
        Scene(version: 1, output: "all", unit_mm: 25.4, parameters: {"tall": (value: 2)},
        groups: {"leg": (inputs: {"r": (value: 0.1)}, outputs: {"shape": "rod"}, nodes: {
            // Thin.
            "rod": (kind: "cylinder")})},
        frames: {"Legs": (at: (0, 0))},
        nodes: {
            // Sat on.
            //
            // Round.
            "seat": (kind: "cylinder", values: {"center": (-0.0, 1e-7, 3e20)}, at: (10, 20)), // Oak.
            "leg": (kind: "group", group: "leg", muted: true),
            "all": (kind: "union", wires: {"shapes": "seat"}),
        })"#;
    let saved = Scene::from_ron(text).unwrap().to_ron();
    assert_eq!(Scene::from_ron(&saved).unwrap().to_ron(), saved);
    assert_snapshot!(saved);
}

#[test]
fn a_long_list_of_wires_has_a_line_for_each() {
    let mut scene = one_node("ball", Node::new("sphere"));
    let all = (0..40).fold(Node::new("union"), |all, _| all.with_wire("shapes", Wire::from_node("ball")));
    scene.nodes.insert("all".into(), Arc::new(all));
    assert!(scene.to_ron().lines().count() > 40);
    assert_eq!(Scene::from_ron(&scene.to_ron()).unwrap(), scene);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn numbers_read_back_exactly(number in any::<f32>().prop_filter("finite", |number| number.is_finite())) {
        let saved = one_node("a", Node::new("plane").with_value("offset", Value::Number(number))).to_ron();
        let read = Scene::from_ron(&saved).unwrap().nodes["a"].values["offset"].components().unwrap().x;
        prop_assert_eq!(read.to_bits(), number.to_bits());
    }

    #[test]
    fn any_text_stays_text(text in r##"(?s)(["#\\\n\r/*球]|.){0,12}"##) {
        let node = Node { comment: text.clone(), ..Node::new("parameter").with_value("name", Value::Text(text.as_str().into())) };
        let mut scene = one_node(&text, node);
        scene.parameters.insert(text.as_str().into(), pomelo_scene::Parameter::around(1.0));
        let reread = Scene::from_ron(&scene.to_ron()).unwrap();
        prop_assert_eq!(reread.nodes[text.as_str()].text("name"), &text);
        prop_assert_eq!(reread.to_ron(), scene.to_ron());
    }
}
