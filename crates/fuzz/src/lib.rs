//! What the targets share. A refusal is fine: a finding is a panic, a timeout, or running out of memory.

pub mod mutate;

use std::sync::Arc;

use glam::{Vec3, vec3};
use pomelo_codegen::{Prefix, Target};
use pomelo_field::{Evaluator, Program, Tape};
use pomelo_scene::{Node, Problem, Scene, Wire};

/// Saves a valid scene and reads it back, then lays it out, evaluates it and exports it.
pub fn exercise(scene: &Scene) {
    let saved = scene.to_ron();
    let reread = Scene::from_ron(&saved).expect("a saved scene opens");
    assert_eq!(reread.to_ron(), saved);
    for (group, nodes) in scene.graphs() {
        let places = pomelo_scene::layout::positions(&scene.analyse(group), &vec![[200.0, 90.0].into(); nodes.len()]);
        assert_eq!(places.len(), nodes.len());
    }
    _ = evaluate_and_export(scene, Target::ALL[saved.len() % Target::ALL.len()]);
}

pub fn evaluate(program: &Program) -> Result<(), Problem> {
    let (frame, tape) = (program.at(0.5)?, Tape::new(program));
    Evaluator::<4>::new(program, &frame, &tape)?.probe(&[Vec3::ZERO, Vec3::X, vec3(-0.3, 0.2, 0.7), Vec3::splat(1e6)]);
    Ok(())
}

pub fn evaluate_and_export(scene: &Scene, target: Target) -> Result<String, Problem> {
    let program = Program::lower(scene)?;
    evaluate(&program)?;
    pomelo_codegen::export(&program, &program.setup()?, target, &Prefix::default())
}

/// A scene whose output depends on `node`, whether that is a primitive, a modifier, an operator or a value.
pub fn scene_around(mut node: Node) -> Result<Scene, Problem> {
    let mut scene = Scene::default();
    let kind = scene.kind_of(&node)?;
    for input in kind.inputs.iter().filter(|input| input.ty.is_shape()) {
        node.wires.insert(input.name.as_str().into(), vec![Wire::from_node("ball"); 1 + usize::from(input.many)]);
    }
    let (user, input) = if kind.rules().is_some() { ("union", "shapes") } else { ("sphere", "center") };
    let output = Node::new(user).with_wire(input, Wire::from_node("node"));
    for (name, node) in [("ball", Node::new("sphere")), ("node", node), ("output", output)] {
        scene.nodes.insert(name.into(), Arc::new(node));
    }
    Ok(Scene { output: Some("output".into()), ..scene })
}
