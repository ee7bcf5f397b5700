//! Every kind of node, on the GPU against the CPU.

use std::sync::Arc;

use glam::Vec3;
use pomelo_field::{Evaluator, Program, Tape};
use pomelo_nodes::{UNPROVEN_SLOPE, Value, catalogue};
use pomelo_render::Way;
use pomelo_scene::{Group, Look, Node, Scene, Wire, random};

use crate::{TIME, assert_alike, host, shot, still};

fn assert_map_matches_cpu(scene: &Scene, what: &str) {
    let (shot, mut rng) = (shot(scene, [1, 1], Way::Plain), fastrand::Rng::with_seed(5));
    let points: Vec<_> = (0..300).map(|_| Vec3::from_array([(); 3].map(|()| 3.0 * rng.f32() - 1.5))).collect();
    let (frame, tape) = (shot.program.at(TIME).unwrap(), Tape::new(&shot.program));
    let cpu = Evaluator::<16>::new(&shot.program, &frame, &tape).unwrap().probe(&points);
    for ((point, [distance, id]), (expected, surface)) in points.iter().zip(host::map(&shot, &points)).zip(cpu) {
        assert!(
            (distance - expected).abs() <= 2e-4 * expected.abs().max(1.0),
            "{what} at {point}: {distance} against {expected}"
        );
        assert_eq!(id, f32::from(surface.material), "{what} at {point}");
    }
}

#[test]
fn the_exported_map_equals_the_cpu_for_every_kind() {
    for kind in catalogue() {
        random::showing(kind, 1).inspect(|scene| assert_map_matches_cpu(scene, &kind.name));
    }
}

#[test]
fn the_exported_map_equals_the_cpu_on_random_graphs() {
    (0..20).for_each(|seed| assert_map_matches_cpu(&random::scene(seed, 25), &format!("seed {seed}")));
}

#[test]
fn an_endless_loop_in_a_code_node_stops_where_it_does_on_the_cpu() {
    let code = "fn shape(p: vec3f) -> f32 { var x = p.x; loop { while true { x += 0.001; } } return x; }";
    let text =
        format!(r#"Scene(version: 1, output: "c", nodes: {{"c": (kind: "code", values: {{"code": {code:?}}})}})"#);
    assert_map_matches_cpu(&Scene::from_ron(&text).unwrap(), "an endless loop");
}

/// The scenes side by side, each as a group cut to a box.
fn side_by_side(scenes: &[Scene]) -> Scene {
    let mut all = Scene { output: Some("all".into()), parameters: scenes[0].parameters.clone(), ..Scene::default() };
    all.render.look = Look::Classic;
    let mut union = Node::new("union");
    for (index, scene) in scenes.iter().enumerate() {
        let name = |part: &str| format!("{part} {index}");
        let outputs = [("shape".into(), Wire::from_node(scene.output.clone().unwrap()))].into();
        all.groups.insert(name("group").into(), Group { outputs, nodes: scene.nodes.clone(), ..Group::default() });
        let place = Value::Vector(Vec3::new((index % 3) as f32, (index / 3) as f32, 0.0) * 2.5);
        let cut = ["shown", "box"].map(|part| Wire::from_node(name(part)));
        all.nodes.extend(
            [
                ("shown", Node { group: Some(name("group").into()), ..Node::new("group") }),
                ("box", Node::new("box").with_value("size", Value::Number(2.0))),
                ("cut", cut.into_iter().fold(Node::new("intersect"), |node, wire| node.with_wire("shapes", wire))),
                (
                    "placed",
                    Node::new("transform")
                        .with_value("translate", place)
                        .with_wire("shape", Wire::from_node(name("cut"))),
                ),
            ]
            .map(|(part, node)| (Arc::<str>::from(name(part)), Arc::new(node))),
        );
        union = union.with_wire("shapes", Wire::from_node(name("placed")));
    }
    all.nodes.insert("all".into(), Arc::new(union));
    all
}

#[test]
fn every_kind_draws_the_same_in_every_way() {
    let kinds: Vec<_> =
        catalogue().iter().filter_map(|kind| Some((kind.name.as_str(), random::showing(kind, 2)?))).collect();
    // A fractal has detail finer than any pixel, so which of it a ray meets is chance.
    let (cautious, proven): (Vec<_>, Vec<_>) = kinds.into_iter().partition(|(_, scene)| {
        let program = Program::lower(scene).unwrap();
        program.at(TIME).unwrap().facts(program.root.unwrap()).slope == UNPROVEN_SLOPE
    });
    let batches = proven.chunks(6).map(|batch| (batch, 0.1)).chain(cautious.chunks(6).map(|batch| (batch, 0.4)));
    for (batch, most_percent) in batches {
        let (names, scenes): (Vec<_>, Vec<_>) = batch.iter().cloned().unzip();
        let mut scene = side_by_side(&scenes);
        (scene.render.aa, scene.render.shadows) = (1, false);
        // Close enough for thin walls to be wider than a pixel.
        (scene.camera.eye, scene.camera.target) = (Some(Vec3::new(4.5, 3.0, 8.0)), Some(Vec3::new(2.5, 1.25, 0.0)));
        let plain = still(&shot(&scene, [384, 256], Way::Plain));
        for way in [Way::Written, Way::Pruned, Way::Unrolled] {
            assert_alike(
                &still(&shot(&scene, [384, 256], way)),
                &plain,
                most_percent,
                &format!("{} {way:?}", names.join(" ")),
            );
        }
    }
}
