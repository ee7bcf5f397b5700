//! A scene of each released version of the format, with the distances that it had. Every later release must agree,
//! except where the changelog tells of a wrong shape put right: here `loft`, `scatter`, and the rounded `segment`.

use glam::{Vec3, vec3};
use pomelo_scene::Scene;

use crate::probe;

const TIME: f32 = 0.6;
const POINTS: [Vec3; 3] = [vec3(0.1, 0.2, -0.3), vec3(-0.9, 0.4, 0.6), vec3(0.7, -1.3, -0.2)];

/// Each line of `recorded` is a node's name, then its distance and material at each point.
fn assert_unchanged(text: &str, recorded: &str) {
    let mut scene = Scene::from_ron(text).unwrap();
    assert_eq!(recorded.lines().count(), scene.nodes.len());
    for line in recorded.lines() {
        let fields: Vec<_> = line.split(' ').collect();
        scene.output = Some(fields[0].into());
        for ((distance, material), then) in probe(&scene, TIME, &POINTS).into_iter().zip(fields[1..].chunks(2)) {
            assert!((distance - then[0].parse::<f32>().unwrap()).abs() < 1e-4, "{distance} against {line}");
            assert_eq!(material.to_string(), then[1], "{line}");
        }
    }
}

#[test]
fn version_1_means_what_it_did() {
    assert_unchanged(include_str!("frozen/version-1.ron"), include_str!("frozen/version-1.txt"));
}
