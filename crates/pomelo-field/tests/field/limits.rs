//! Graphs that are very deep, very shared or very repeated.

use glam::Vec3;
use pomelo_field::{MAX_NODE_USES, Program, Tape};

use crate::{probe, scene_of};

/// A unit sphere "n0", then `count` links, of which the last is the output.
fn chain(count: usize, link: impl Fn(&str, &str) -> String) -> pomelo_scene::Scene {
    let name = |index: usize| if index == count { "out".into() } else { format!("n{index}") };
    let links: String = (1..=count).map(|index| link(&name(index), &name(index - 1))).collect();
    scene_of(&format!(r#""n0": (kind: "sphere", values: {{"radius": 1}}), {links}"#))
}

#[test]
fn a_chain_of_100_000_nodes_is_evaluated() {
    let scene = chain(100_000, |name, last| format!(r#""{name}": (kind: "transform", wires: {{"shape": "{last}"}}),"#));
    assert_eq!(probe(&scene, 0.0, &[Vec3::X * 2.0]), [(1.0, 0)]);
}

#[test]
fn nested_turns_do_not_swell_the_bounds() {
    let values = r#"{"rotation": (20, 35, 10), "translate": (0.3, 0, 0)}"#;
    let scene = chain(300, |name, last| {
        format!(
            r#""{name} turned": (kind: "transform", values: {values}, wires: {{"shape": "{last}"}}),
            "{name}": (kind: "union", wires: {{"shapes": ["n0", "{name} turned"]}}),"#
        )
    });
    let bounds = Program::lower(&scene).unwrap().at(0.0).unwrap().extent.bounds;
    assert!(bounds.size().max_element() < 200.0, "{bounds:?}");
    let mut rng = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..2000).map(|_| bounds.center() + crate::random_point(&mut rng, bounds.size().x)).collect();
    for (point, (distance, _)) in points.iter().zip(probe(&scene, 0.0, &points)) {
        assert!(distance.max(0.0) + 0.01 >= point.distance(point.clamp(bounds.low, bounds.high)), "at {point}");
    }
}

#[test]
fn nesting_on_either_side_takes_one_instruction_a_shape() {
    let scene = chain(1000, |name, last| {
        format!(r#""{name}": (kind: "smooth_union", wires: {{"shapes": ["n0", "{last}"]}}),"#)
    });
    let tape = Tape::new(&Program::lower(&scene).unwrap());
    assert_eq!((tape.register_count, tape.instructions.len()), (0, 1001));
}

#[test]
fn a_node_used_twice_at_one_point_is_computed_once() {
    let scene =
        chain(40, |name, last| format!(r#""{name}": (kind: "union", wires: {{"shapes": ["{last}", "{last}"]}}),"#));
    assert!(Tape::new(&Program::lower(&scene).unwrap()).instructions.len() < 200);
    assert_eq!(probe(&scene, 0.0, &[Vec3::X * 2.0]), [(1.0, 0)]);
}

#[test]
fn sharing_that_multiplies_is_refused() {
    let scene = chain(40, |name, last| {
        format!(
            r#""{name} moved": (kind: "transform", wires: {{"shape": "{last}"}}),
            "{name}": (kind: "union", wires: {{"shapes": ["{last}", "{name} moved"]}}),"#
        )
    });
    assert!(Program::lower(&scene).unwrap_err().message.contains(&MAX_NODE_USES.to_string()));
}

#[test]
fn too_many_overlapping_copies_are_refused_on_the_repeat() {
    let repeats = |count, spacing: f32| {
        chain(count, move |name, last| {
            format!(
                r#""{name}": (kind: "repeat", values: {{"spacing": {spacing}, "count": 50}}, wires: {{"shape": "{last}"}}),"#
            )
        })
    };
    for scene in [repeats(1, 0.001), repeats(3, 0.5)] {
        let problem = Program::lower(&scene).unwrap().at(0.0).unwrap_err();
        assert!(problem.message.contains("copies") && problem.node.as_deref() != Some("n0"), "{problem}");
    }
}

/// `leaf` is "n0", and is used under two to the power `doublings` different transforms.
fn doubled(leaf: &str, others: &str, doublings: usize) -> pomelo_scene::Scene {
    let levels = (1..=doublings).map(|level| {
        let last = level - 1;
        format!(
            r#""m{level}": (kind: "transform", wires: {{"shape": "n{last}"}}),
            "n{level}": (kind: "union", wires: {{"shapes": ["n{last}", "m{level}"]}}),"#
        )
    });
    let levels: String = levels.collect();
    scene_of(&format!(
        r#""n0": {leaf}, {levels} "out": (kind: "union", wires: {{"shapes": "n{doublings}"}}), {others}"#
    ))
}

fn refusal(scene: &pomelo_scene::Scene) -> String {
    Program::lower(scene).and_then(|program| program.at(0.0)).map(|_| ()).unwrap_err().message
}

const ENDLESS_LOOP: &str = "var x = 0.0; loop { x += 1.0; } return x;";

#[test]
fn the_uses_of_an_outline_share_its_table() {
    let text = r#"(kind: "text", values: {"text": "Pomelo, pomelo, pomelo"})"#;
    let rows = |doublings| Program::lower(&doubled(text, "", doublings)).unwrap().table.len();
    assert_eq!(rows(8), rows(0));
}

#[test]
fn outlines_have_a_limit_in_all() {
    let text = "O".repeat(200);
    let scene = chain(400, |name, last| {
        format!(
            r#""{name} flat": (kind: "text", values: {{"text": "{text}"}}),
            "{name} raised": (kind: "extrude", wires: {{"shape": "{name} flat"}}),
            "{name}": (kind: "union", wires: {{"shapes": ["{last}", "{name} raised"]}}),"#
        )
    });
    assert!(refusal(&scene).contains("points in all"));
}

#[test]
fn wires_that_multiply_are_refused() {
    let wide = format!(r#"(kind: "union", wires: {{"shapes": [{}]}})"#, r#""nothing","#.repeat(5000));
    assert!(refusal(&doubled(&wide, r#""nothing": (kind: "union")"#, 10)).contains("wires"));
}

#[test]
fn code_with_a_loop_counts_as_many_nodes() {
    let code = |head: &str, wires: &str| {
        format!(r#"(kind: "code", values: {{"code": "fn {head} -> f32 {{ {ENDLESS_LOOP} }}"}}, wires: {{{wires}}})"#)
    };
    let shape = code("shape(p: vec3f)", "");
    Program::lower(&doubled(&shape, "", 9)).unwrap();
    assert!(refusal(&doubled(&shape, "", 10)).contains("count as many nodes"));
    let fold = code("combine(a: f32, b: f32)", &format!(r#""shapes": [{}]"#, r#""ball","#.repeat(2000)));
    assert!(refusal(&doubled(&fold, r#""ball": (kind: "sphere")"#, 0)).contains("count as many nodes"));
}

#[test]
fn code_and_values_count_for_each_copy() {
    let repeat = r#""out": (kind: "repeat", values: {"spacing": 0.001, "count": 10}, wires: {"shape": "ball"})"#;
    let ball = |radius: &str| {
        format!(
            r#"{repeat}, "ball": (kind: "sphere", wires: {{"radius": "{radius}"}}),
            "v0": (kind: "length", wires: {{"vector": "here"}}), "here": (kind: "position"),"#
        )
    };
    Program::lower(&scene_of(&ball("v0"))).unwrap().at(0.0).unwrap();
    let sines: String = (1..=240).map(|i| format!(r#""v{i}": (kind: "sin", wires: {{"x": "v{}"}}),"#, i - 1)).collect();
    let code =
        format!(r#""code": (kind: "code", values: {{"code": "fn value(p: vec3f) -> f32 {{ {ENDLESS_LOOP} }}"}})"#);
    for nodes in [ball("v240") + &sines, ball("code") + &code] {
        assert!(refusal(&scene_of(&nodes)).contains("too many copies"));
    }
}

#[test]
fn repeats_nest_32_deep() {
    let link = |name: &str, last: &str| {
        format!(r#""{name}": (kind: "repeat", values: {{"count": 1}}, wires: {{"shape": "{last}"}}),"#)
    };
    assert_eq!(probe(&chain(32, link), 0.0, &[Vec3::X * 2.0]), [(1.0, 0)]);
    assert!(refusal(&chain(33, link)).contains("32 deep"));
}
