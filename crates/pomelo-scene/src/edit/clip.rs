//! Carrying nodes from one scene to another. A clip is itself a scene, so it travels as RON text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use pomelo_nodes::{InputType, Value};

use super::interface::{INPUT, PARAMETER, read_by, reader};
use super::wires::{MAIN_OUTPUT, map_wires};
use super::{Draft, Outcome};
use crate::problem::Problems;
use crate::{Graph, Group, Name, Node, Problem, Scene, Wire, fresh_name};

impl Scene {
    /// A scene of only these nodes, with the groups, materials and parameters that they use.
    pub fn clip(&self, group: Option<&Name>, names: &[Name]) -> Scene {
        let found = names.iter().filter_map(|name| self.graph(group)?.get_key_value(name));
        let chosen: BTreeMap<_, _> = found.filter(|(_, node)| *node.kind != *INPUT).collect();
        let nodes = chosen.iter().map(|(&name, &node)| {
            let mut node = Node::clone(node);
            map_wires(&mut node, |wire| chosen.contains_key(&wire.node).then(|| wire.clone()));
            (name.clone(), Arc::new(node))
        });
        let output = self.output_in(group).filter(|name| group.is_none() && chosen.contains_key(name)).cloned();
        Scene { output, ..self.around(nodes.collect()) }
    }

    /// This scene with its top graph turned into a group, whose name is returned too.
    pub fn with_top_as_group(mut self, wanted: &str) -> (Scene, Name) {
        let name = fresh_name(wanted, |name| self.groups.contains_key(name));
        let output = self.output.take().and_then(|name| Some((self.kind_of(self.nodes.get(&name)?).ok()?, name)));
        let outputs = output.map(|(kind, name)| (MAIN_OUTPUT.into(), Wire::from_output(&name, &kind, 0)));
        let (nodes, frames) = (std::mem::take(&mut self.nodes), std::mem::take(&mut self.frames));
        self.groups
            .insert(name.clone(), Group { outputs: outputs.into_iter().collect(), nodes, frames, ..Group::default() });
        (self, name)
    }

    /// A scene of `nodes` and all that they use of this one.
    fn around(&self, nodes: Graph) -> Scene {
        let mut clip = Scene { nodes: nodes.clone(), ..Scene::default() };
        let mut pending = vec![&nodes];
        while let Some(graph) = pending.pop() {
            for node in graph.values() {
                let parameter = read_by(node, PARAMETER).and_then(|name| self.parameters.get_key_value(name));
                clip.parameters.extend(parameter.map(|(name, parameter)| (name.clone(), *parameter)));
                let listed = self.materials_of(node).filter_map(|(_, id)| Some((id, self.materials.get(&id)?.clone())));
                clip.materials.extend(listed);
                if let Some((name, group)) = node.group.as_ref().and_then(|name| self.groups.get_key_value(name))
                    && clip.groups.insert(name.clone(), group.clone()).is_none()
                {
                    pending.push(&group.nodes);
                }
            }
        }
        clip
    }

    /// The inputs of a node that name a material, with its id.
    fn materials_of<'a>(&self, node: &'a Node) -> impl Iterator<Item = (&'a Name, u16)> + use<'a> {
        let kind = self.kind_of(node).ok();
        node.values.iter().filter_map(move |(input, value)| match (kind.as_ref()?.input(input)?.ty, value) {
            (InputType::Material, &Value::Number(id)) if id != 0.0 => Some((input, id as u16)),
            _ => None,
        })
    }

    /// The ids that are listed or used.
    fn material_ids(&self) -> BTreeSet<u16> {
        let used = self.graphs().flat_map(|(_, graph)| graph.values()).flat_map(|node| self.materials_of(node));
        used.map(|(_, id)| id).chain(self.materials.keys().copied()).collect()
    }

    /// The lowest material id that is neither listed nor used.
    pub fn free_material_id(&self) -> Option<u16> {
        let taken = self.material_ids();
        (1..=u16::MAX).find(|id| !taken.contains(id))
    }
}

/// What the materials, parameters and groups of a clip are called in their new scene.
#[derive(Default)]
struct Translation {
    materials: BTreeMap<u16, u16>,
    parameters: BTreeMap<Name, Name>,
    groups: BTreeMap<Name, Name>,
}

impl Translation {
    fn graph(&self, clip: &Scene, graph: &Graph) -> Graph {
        let translate = |old: &Node| {
            let mut node = old.clone();
            let renumbered = |(input, id): (&Name, u16)| (input.clone(), Value::Number(self.materials[&id].into()));
            node.values.extend(clip.materials_of(old).map(renumbered));
            if let Some(name) = read_by(old, PARAMETER).and_then(|name| self.parameters.get(name)) {
                node.values = reader(PARAMETER, name).values;
            }
            Node { group: old.group.as_ref().and_then(|name| self.groups.get(name)).cloned(), ..node }
        };
        graph.iter().map(|(name, node)| (name.clone(), Arc::new(translate(node)))).collect()
    }
}

impl Draft {
    /// Takes in what a clip's nodes use. What this scene has already is shared, and what clashes is renamed.
    fn adopt(&mut self, clip: &Scene) -> Translation {
        let (scene, mut translation) = (&mut self.scene, Translation::default());
        let (taken, incoming) = (scene.material_ids(), clip.material_ids());
        let mut free = (1..=u16::MAX).filter(|id| !taken.contains(id) && !incoming.contains(id));
        for &id in &incoming {
            let material = clip.materials.get(&id);
            let twin = || scene.materials.iter().find(|(_, own)| Some(*own) == material).map(|(id, _)| *id);
            let keeps_id = !taken.contains(&id) || scene.materials.get(&id) == material;
            let new = if keeps_id { id } else { twin().or_else(|| free.next()).unwrap_or(id) };
            if let Some(material) = material {
                scene.materials.entry(new).or_insert_with(|| material.clone());
            }
            translation.materials.insert(id, new);
        }
        for (name, parameter) in &clip.parameters {
            let range = (parameter.min, parameter.max);
            let new =
                fresh_name(name, |name| scene.parameters.get(name).is_some_and(|own| (own.min, own.max) != range));
            scene.parameters.entry(new.clone()).or_insert(*parameter);
            translation.parameters.insert(name.clone(), new);
        }
        for name in clip.groups_in_order(&mut Problems::default()) {
            let group = &clip.groups[name];
            let group = Group { nodes: translation.graph(clip, &group.nodes), ..group.clone() };
            let new = fresh_name(name, |name| scene.groups.get(name).is_some_and(|own| *own != group));
            scene.groups.insert(new.clone(), group);
            translation.groups.insert(name.clone(), new);
        }
        translation
    }

    pub(super) fn paste(&mut self, clip: Scene, offset: Vec2) {
        let nodes = self.adopt(&clip).graph(&clip, &clip.nodes);
        let names = self.add_copies(&nodes, offset, |_| None);
        if let Some(output) = clip.output.and_then(|name| names.get(&name)).filter(|_| self.output().is_none()) {
            self.set_output(Some(output.clone())).expect("an output node has an output");
        }
    }

    pub(super) fn import(&mut self, from: Scene, group: &Name, at: Vec2) -> Outcome {
        let clip = from.around(Graph::unit(group.clone(), Arc::new(Node::instance_of(group))));
        let name = self.adopt(&clip).groups.remove(group);
        let name = name.ok_or_else(|| Problem::new(format!("that scene has no group {group:?}")))?;
        self.add_first_as_output(&name, Node { at: Some(at), ..Node::instance_of(&name) })
    }
}
