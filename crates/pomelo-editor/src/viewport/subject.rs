//! What the picture is of, and what lies under the pointer.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use pomelo_field::{Caster, Frame, NodeUse, Program, Ray};
use pomelo_scene::{Name, Node, Scene, Wire, fresh_name};

use super::viewing::Solo;
use crate::Session;
use crate::session::{Lowered, lower};

/// A program at one time. What the CPU needs of it is worked out when it is first asked for.
pub struct Subject {
    pub program: Arc<Program>,
    pub time: f32,
    frame: OnceLock<Option<Arc<Frame>>>,
}

#[derive(Clone, Copy)]
pub struct Pick {
    pub point: Vec3,
    pub normal: Vec3,
    /// The primitive there, as a place in the program's nodes.
    pub node: Option<u32>,
}

impl Subject {
    pub fn new(program: Arc<Program>, time: f32) -> Self {
        Self { program, time, frame: OnceLock::new() }
    }

    pub fn is(&self, program: &Arc<Program>, time: f32) -> bool {
        Arc::ptr_eq(&self.program, program) && (self.time == time || !program.is_animated())
    }

    /// None where the picture has a problem, which the renderer reports.
    pub fn frame(&self) -> Option<&Frame> {
        self.frame.get_or_init(|| self.program.kept_frame(self.time).ok()).as_deref()
    }

    pub fn caster(&self) -> Option<Caster<'_>> {
        self.program.root?;
        Caster::new(&self.program, self.frame()?, self.program.tape()).ok()
    }

    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        // A finer ray finds the surface more exactly.
        let (mut caster, fine) = (self.caster()?, Ray { width: ray.width / 8.0, spread: ray.spread / 8.0, ..ray });
        let seen = caster.cast(&[fine]).pop().filter(|seen| seen.is_hit())?;
        let (surface, normal) = caster.describe(&[ray.at(seen.t)], ray.pixel(seen.t) / 2.0).pop()?;
        Some(Pick { point: ray.at(seen.t), normal, node: surface.primitive.map(|id| self.program[id].node) })
    }

    /// The node of the open graph that a use of a node is, or is inside. Failing that, the one in the top graph.
    pub fn owner(&self, mut node: u32, group: Option<&Name>) -> (u32, &NodeUse) {
        loop {
            let own = &self.program.nodes[node as usize];
            match own.instance.filter(|_| own.group.as_ref() != group) {
                Some(instance) => node = instance,
                None => return (node, own),
            }
        }
    }
}

/// The selection, in a subject.
pub struct Focus {
    pub subject: Arc<Subject>,
    pub group: Option<Name>,
    pub names: Vec<Name>,
}

impl Focus {
    /// The selected shapes by themselves, where they stand.
    pub fn isolated(&self) -> Subject {
        let names: rustc_hash::FxHashSet<_> = self.names.iter().collect();
        let program = self.subject.program.isolate(|node| node.group == self.group && names.contains(&node.name));
        Subject::new(Arc::new(program), self.subject.time)
    }
}

/// A copy of the scene whose output is some nodes of one graph. A value is shown as a colour on that graph's output.
pub fn showing(scene: &Scene, group: Option<&Name>, shapes: Vec<Wire>, color: Option<Wire>) -> Scene {
    let mut shown = scene.clone();
    let own = scene.output_in(group).filter(|_| shapes.is_empty()).map(|output| Wire::from_node(output.clone()));
    let kind = if shapes.is_empty() && own.is_none() { "sphere" } else { "union" };
    let all = shapes.into_iter().chain(own).fold(Node::new(kind), |all, wire| all.with_wire("shapes", wire));
    let mut end = color.into_iter().fold(all, |all, wire| all.with_wire("color", wire));
    let add = |graph: &mut pomelo_scene::Graph, node: Node| {
        let name = fresh_name("solo", |name| graph.contains_key(name));
        graph.insert(name.clone(), Arc::new(node));
        name
    };
    if let Some((name, inner)) = group.and_then(|name| Some((name, shown.groups.get_mut(name)?))) {
        // Instances keep their own group, since one of them may feed the instance that is shown.
        let (mut copy, copy_name) = (inner.clone(), fresh_name(name, |name| scene.groups.contains_key(name)));
        copy.outputs = [("shape".into(), Wire::from_node(add(&mut copy.nodes, end)))].into();
        let first = scene.nodes.values().find(|node| node.group.as_ref() == Some(name));
        let instance = first.map_or_else(|| Node::new("group"), |node| Node::clone(node));
        end = Node { group: Some(copy_name.clone()), muted: false, ..instance };
        shown.groups.insert(copy_name, copy);
    }
    shown.output = Some(add(&mut shown.nodes, end));
    shown
}

impl Solo {
    /// The work of lowering it, which any thread can do. None once its nodes are gone.
    pub fn lowering(&self, session: &Session) -> Option<impl FnOnce() -> Lowered + Send + use<>> {
        let (scene, group) = (session.scene(), self.group.as_ref());
        scene.graph(group)?;
        let elsewhere = (group != session.group()).then(|| scene.analyse(group));
        let analysis = elsewhere.as_ref().unwrap_or(&session.diagram.analysis);
        let nodes = self.nodes.iter().filter_map(|name| analysis.get(name)).filter(|node| !node.outputs.is_empty());
        let (shapes, values): (Vec<_>, Vec<_>) = nodes.partition(|node| node.outputs[0].is_shape());
        let last = shapes.last().or(values.last())?;
        let wire = |node: &&pomelo_scene::Resolved| Wire::from_output(&node.name, &node.kind, 0);
        // 2D and 3D shapes cannot be drawn together.
        let alike = shapes.iter().filter(|node| node.outputs[0] == last.outputs[0]).map(wire).collect();
        let (shown, scene, group) =
            (showing(scene, group, alike, values.last().map(wire)), scene.clone(), group.cloned());
        Some(move || {
            let (program, setup) = lower(&shown, 0.0)?;
            let mut program = Arc::unwrap_or_clone(program);
            for node in &mut program.nodes {
                if node.group.as_ref().is_some_and(|copy| !scene.groups.contains_key(copy)) {
                    node.group = group.clone();
                }
            }
            Ok((Arc::new(program), setup))
        })
    }
}
