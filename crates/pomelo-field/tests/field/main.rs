//! The field on the CPU.

mod casting;
mod catalogue;
mod code;
mod copies;
mod core;
mod distances;
mod frozen;
mod limits;
mod pruning;

use glam::Vec3;
use pomelo_field::{Evaluator, Program, Tape};
use pomelo_scene::Scene;

/// A scene of these nodes, whose output is the one named "out".
pub fn scene_of(nodes: &str) -> Scene {
    Scene::from_ron(&format!(r#"Scene(version: 1, output: "out", nodes: {{{nodes}}})"#)).unwrap()
}

/// The distance and material id at each point.
pub fn probe(scene: &Scene, time: f32, points: &[Vec3]) -> Vec<(f32, u16)> {
    let program = Program::lower(scene).unwrap();
    let (frame, tape) = (program.at(time).unwrap(), Tape::new(&program));
    let results = Evaluator::<16>::new(&program, &frame, &tape).unwrap().probe(points);
    results.into_iter().map(|(distance, surface)| (distance, surface.material)).collect()
}

pub fn random_point(rng: &mut fastrand::Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| reach * (2.0 * rng.f32() - 1.0)))
}
