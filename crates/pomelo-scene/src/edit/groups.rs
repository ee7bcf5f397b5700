//! Making, unmaking, renaming and removing groups.

use std::sync::Arc;

use glam::{Vec2, vec2};
use pomelo_nodes::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interface::{INPUT, read_by, reader};
use super::nodes::renamed;
use super::wires::{MAIN_OUTPUT, map_wires};
use super::{Draft, Outcome};
use crate::check::is_reserved;
use crate::names::Namer;
use crate::{Analysis, Graph, Group, GroupInput, Name, Node, Problem, Wire, fresh_name};

/// The middle of the nodes that are placed.
fn middle(graph: &Graph) -> Option<Vec2> {
    let places: Vec<_> = graph.values().filter_map(|node| node.at).collect();
    (!places.is_empty()).then(|| (places.iter().sum::<Vec2>() / places.len() as f32).round())
}

/// A group being made, and how it meets the graph around it.
#[derive(Default)]
struct Cutting {
    group: Group,
    /// For each wire that comes in: the group's input, and the node inside that reads it.
    inlets: FxHashMap<Wire, (Name, Name)>,
    /// The group's output for each wire that leaves.
    outlets: FxHashMap<Wire, Name>,
    namers: [Namer; 3],
}

impl Cutting {
    fn inlet(&mut self, wire: &Wire, analysis: &Analysis) -> Wire {
        let Self { group, inlets, namers: [inputs, nodes, _], .. } = self;
        let (_, node) = inlets.entry(wire.clone()).or_insert_with(|| {
            let input = inputs.fresh(&wire.node, |name| group.inputs.contains_key(name) || is_reserved(name));
            let node = nodes.fresh(&input, |name| group.nodes.contains_key(name));
            group.inputs.insert(input.clone(), GroupInput { ty: analysis.flow(wire).ty(), value: None });
            group.nodes.insert(node.clone(), Arc::new(reader(INPUT, &input)));
            (input, node)
        });
        Wire::from_node(node.clone())
    }

    fn outlet(&mut self, wire: &Wire, analysis: &Analysis) {
        let Self { group, outlets, namers: [.., outputs], .. } = self;
        outlets.entry(wire.clone()).or_insert_with(|| {
            let wanted = if analysis.flow(wire).is_shape() { MAIN_OUTPUT } else { "value" };
            let output = outputs.fresh(wanted, |name| group.outputs.contains_key(name));
            group.outputs.insert(output.clone(), wire.clone());
            output
        });
    }
}

impl Draft {
    pub(super) fn make_group(&mut self, names: &[Name], wanted: &str) -> Outcome {
        let (analysis, all) = (self.scene.analyse(self.group.as_ref()), self.graph().clone());
        // The inputs of an enclosing group mean nothing in the new one, so they stay outside.
        let movable = names.iter().filter_map(|name| all.get_key_value(name)).filter(|(_, node)| *node.kind != *INPUT);
        let inside: Graph = movable.map(|(name, node)| (name.clone(), node.clone())).collect();
        if inside.is_empty() {
            return Err(Problem::new("select the nodes to make a group of"));
        }
        let mut cutting = Cutting::default();
        cutting.group.nodes = inside.clone();
        for (name, node) in &inside {
            let mut node = Node::clone(node);
            map_wires(&mut node, |wire| {
                Some(if inside.contains_key(&wire.node) { wire.clone() } else { cutting.inlet(wire, &analysis) })
            });
            cutting.group.nodes.insert(name.clone(), Arc::new(node));
        }
        for wire in self.wires_leaving(&inside) {
            cutting.outlet(&wire, &analysis);
        }

        let Cutting { group, inlets, outlets, .. } = cutting;
        let name = fresh_name(wanted, |name| self.scene.groups.contains_key(name));
        let instance = Node { at: middle(&inside), ..Node::instance_of(&name) };
        let instance = inlets.into_iter().fold(instance, |node, (wire, (input, _))| node.with_wire(&input, wire));
        self.scene.groups.insert(name.clone(), group);
        let instance = self.add(&name, instance);
        self.rewire(|wire| match outlets.get(wire) {
            Some(output) => Some(Wire { node: instance.clone(), output: (outlets.len() > 1).then(|| output.clone()) }),
            None => Some(wire.clone()),
        });
        for name in inside.keys() {
            self.graph_mut().remove(name);
        }
        Ok(())
    }

    /// What the rest of the graph takes from some nodes, the output first. If it takes nothing, their loose ends.
    fn wires_leaving(&self, inside: &Graph) -> Vec<Wire> {
        let outside = self.graph().iter().filter(|(name, _)| !inside.contains_key(*name));
        let wanted = (self.output().and_then(|name| self.first_output_of(name).ok()).into_iter())
            .chain(self.group.iter().flat_map(|group| self.scene.groups[group].outputs.values().cloned()))
            .chain(outside.flat_map(|(_, node)| node.wires.values().flatten().cloned()));
        let leaving: Vec<_> = wanted.filter(|wire| inside.contains_key(&wire.node)).collect();
        if !leaving.is_empty() {
            return leaving;
        }
        let used: FxHashSet<_> =
            inside.values().flat_map(|node| node.wires.values().flatten()).map(|wire| &wire.node).collect();
        inside.keys().filter(|name| !used.contains(name)).filter_map(|name| self.first_output_of(name).ok()).collect()
    }

    pub(super) fn ungroup(&mut self, name: &Name) -> Outcome {
        let (instance, kind) = (self.node(name)?.clone(), self.kind(name)?);
        let group = instance.group.as_ref().ok_or_else(|| self.refusal(name, "it is not a group"))?;
        let group = self.scene.groups[group].clone();
        let input_of = |wire: &Wire| kind.input(read_by(&group.nodes[&wire.node], INPUT)?);
        let fed = |wire: &Wire| instance.wires_into(&input_of(wire)?.name).first().cloned();
        let mut inner: Graph = group.nodes.clone().into_iter().filter(|(_, node)| *node.kind != *INPUT).collect();
        for (name, node) in inner.clone() {
            for (input, wires) in &node.wires {
                let typed = input_of(&wires[0]).and_then(|outer| instance.value(outer));
                Arc::make_mut(&mut inner[&name]).values.extend(typed.map(|value| (input.clone(), value.clone())));
            }
        }
        let offset = instance.at.zip(middle(&inner)).map_or(Vec2::ZERO, |(here, there)| here - there);
        let copies = self.add_copies(&inner, offset, fed);

        // The instance's own material and colour need a node to carry them.
        let mut coat = Node { at: instance.at.map(|at| at + vec2(0.0, -160.0)), ..Node::new("union") };
        coat.values.extend(instance.values.clone().into_iter().filter(|(input, _)| is_reserved(input)));
        coat.values.retain(|input, value| **input != *"material" || *value != Value::Number(0.0));
        coat.wires.extend(instance.wires.clone().into_iter().filter(|(input, _)| is_reserved(input)));
        let mut results = Vec::new();
        for wire in group.outputs.values() {
            let result = renamed(wire, &copies).or_else(|| fed(wire));
            let needs_coat =
                |wire: &&Wire| !(coat.values.is_empty() && coat.wires.is_empty()) && self.gives_shape(&wire.node);
            results.push(match result.as_ref().filter(needs_coat) {
                Some(wire) => Some(Wire::from_node(self.add(name, coat.clone().with_wire("shapes", wire.clone())))),
                None => result,
            });
        }
        self.rewire(
            |wire| if wire.node == *name { results[wire.output_index(&kind)?].clone() } else { Some(wire.clone()) },
        );
        self.graph_mut().remove(name);
        Ok(())
    }

    pub(super) fn rename_group(&mut self, old: &Name, new: &Name) -> Outcome {
        super::interface::rename_key(&mut self.scene.groups, "group", old, new)?;
        if self.group.as_ref() == Some(old) {
            self.group = Some(new.clone());
        }
        self.update_instances(old, |node| node.group = Some(new.clone()));
        Ok(())
    }

    pub(super) fn update_instances(&mut self, group: &Name, change: impl Fn(&mut Node)) {
        self.in_every_graph(|draft| draft.update(|node| node.group.as_ref() == Some(group), &change));
    }

    pub(super) fn remove_group(&mut self, name: &Name) -> Outcome {
        let mut nodes = self.scene.graphs().flat_map(|(_, graph)| graph.values());
        if self.group.as_ref() == Some(name) || nodes.any(|node| node.group.as_ref() == Some(name)) {
            return Err(Problem::new("it is still in use").in_group(Some(name)));
        }
        drop(nodes);
        self.scene.groups.remove(name);
        Ok(())
    }
}
