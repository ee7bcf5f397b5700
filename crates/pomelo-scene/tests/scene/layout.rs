use std::sync::Arc;

use glam::{Vec2, vec2};
use pomelo_scene::{Node, Scene, Wire, layout, random};

/// The size of the whole layout, in which no two nodes may overlap.
fn extent(scene: &Scene) -> Vec2 {
    let analysis = scene.analyse(None);
    let sizes: Vec<_> =
        analysis.nodes.iter().map(|node| vec2(200.0, 30.0 + 20.0 * node.kind.inputs.len() as f32)).collect();
    let boxes: Vec<_> =
        layout::positions(&analysis, &sizes).into_iter().zip(sizes).map(|(at, size)| (at, at + size)).collect();
    assert_eq!(boxes.len(), scene.nodes.len());
    for (index, a) in boxes.iter().enumerate() {
        assert!(boxes[..index].iter().all(|b| a.0.cmpge(b.1).any() || b.0.cmpge(a.1).any()), "{a:?} overlaps");
    }
    boxes.iter().fold(Vec2::MIN, |high, each| high.max(each.1))
        - boxes.iter().fold(Vec2::MAX, |low, each| low.min(each.0))
}

fn of_nodes(nodes: impl Iterator<Item = (String, Node)>) -> Scene {
    Scene { nodes: nodes.map(|(name, node)| (name, Arc::new(node))).collect(), ..Scene::default() }
}

#[test]
fn random_graphs_never_overlap() {
    for seed in 0..100 {
        extent(&random::scene(seed, 10 + 3 * seed as usize));
    }
}

#[test]
fn deep_chains_and_wide_unions_keep_the_shape_of_a_screen() {
    let balls = |count: usize| (0..count).map(|index| (format!("ball{index}"), Node::new("sphere")));
    let from = |stem: &str, index: usize| Wire::from_node(format!("{stem}{index}"));
    let links = (1..500).map(|index| {
        let previous = if index == 1 { from("ball", 0) } else { from("link", index - 1) };
        (
            format!("link{index}"),
            Node::new("union").with_wire("shapes", previous).with_wire("shapes", from("ball", index)),
        )
    });
    let all = (0..5000).fold(Node::new("union"), |all, index| all.with_wire("shapes", from("ball", index)));
    for scene in [of_nodes(balls(500).chain(links)), of_nodes(balls(5000).chain([("all".into(), all)]))] {
        let size = extent(&scene);
        assert!((1.0..3.0).contains(&(size.x / size.y)), "{size}");
        assert!(size.element_product() < 2.5 * 256.0 * 130.0 * scene.nodes.len() as f32, "{size}");
    }
}

#[test]
fn a_new_node_goes_beside_its_user() {
    let scene = crate::scene(
        r#"nodes: {"a": (kind: "box", at: (244, 0)), "b": (kind: "box"), "u": (kind: "union", wires: {"shapes": ["a", "b"]}, at: (500, 0))}"#,
    );
    assert_eq!(layout::positions(&scene.analyse(None), &[vec2(200.0, 100.0); 3])[1], vec2(244.0, 120.0));
}
