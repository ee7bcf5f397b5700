//! A graph with its names looked up and the type of every output worked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use pomelo_nodes::{Category, InputType, Kind, Role, Source, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::order::{dependencies_first, ring};
use crate::problem::Problems;
use crate::{Graph, Kinds, Name, Node, Problem, Scene, Wire, unknown};

/// What leaves an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Of(Type),
    /// A shape with no operands yet, which fits both 2D and 3D.
    Empty,
    /// From a node with a problem. It fits anything, so that one mistake gets one message.
    Unknown,
}

impl Flow {
    pub fn fits(self, input: InputType) -> bool {
        match self {
            Self::Of(ty) => input.accepts(ty),
            Self::Empty => input.is_shape(),
            Self::Unknown => input.takes_wire(),
        }
    }

    pub fn ty(self) -> Type {
        if let Self::Of(ty) = self { ty } else { Type::Solid }
    }

    pub fn is_shape(self) -> bool {
        self.ty().is_shape()
    }
}

/// A wire into a node, by indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Into the kind's inputs.
    pub input: usize,
    /// Its place among the wires of that input.
    pub slot: usize,
    /// Into [`Analysis::nodes`].
    pub from: usize,
    pub output: usize,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub name: Name,
    pub node: Arc<Node>,
    pub kind: Arc<Kind>,
    /// In the order of the kind's inputs.
    pub links: Vec<Link>,
    pub outputs: SmallVec<[Flow; 8]>,
    /// Whether its kind is unknown, so that nothing can be said of its inputs.
    pub(crate) is_broken: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// In the order of their names.
    pub nodes: Vec<Resolved>,
    /// Indices into `nodes`, each after those wired into it.
    pub order: Vec<usize>,
    indices: FxHashMap<Name, usize>,
}

/// What is known of the groups that have been analysed.
#[derive(Default)]
struct Groups {
    /// What leaves each output of each.
    flows: BTreeMap<Name, Vec<Flow>>,
    kinds: Kinds,
}

impl Analysis {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn get(&self, name: &str) -> Option<&Resolved> {
        Some(&self.nodes[self.index_of(name)?])
    }

    pub fn flow(&self, wire: &Wire) -> Flow {
        self.source(wire).map_or(Flow::Unknown, |(from, output)| self.nodes[from].outputs[output])
    }

    fn source(&self, wire: &Wire) -> Option<(usize, usize)> {
        let from = self.index_of(&wire.node)?;
        Some((from, wire.output_index(&self.nodes[from].kind)?))
    }

    /// Says what is wrong with a wire that has no source, unless its node has a problem of its own.
    fn report_loose(&self, wire: &Wire, problems: &mut Problems, place: impl FnOnce(Problem) -> Problem) {
        let from = self.get(&wire.node);
        if from.is_some_and(|from| from.is_broken) {
            return;
        }
        problems.add(|| {
            let outputs = from.iter().flat_map(|from| &from.kind.outputs).map(|output| &output.name);
            place(Problem::new(match (from, &wire.output) {
                (None, _) => unknown("node", &wire.node, self.nodes.iter().map(|other| &other.name)),
                (Some(_), Some(output)) => unknown("output", output, outputs),
                (Some(_), None) => {
                    let outputs: Vec<_> = outputs.collect();
                    format!("name one of the outputs {outputs:?}, as in (node: {:?}, output: \"…\")", wire.node)
                }
            }))
        });
    }

    fn new(scene: &Scene, group: Option<&Name>, graph: &Graph, groups: &mut Groups, problems: &mut Problems) -> Self {
        let mut analysis = Self::default();
        analysis.nodes.reserve(graph.len());
        analysis.indices.reserve(graph.len());
        for (name, node) in graph {
            let found =
                kind_or_report(scene, node, &mut groups.kinds, problems, |problem| problem.on_node(group, name));
            let is_broken = found.is_none();
            let kind = found.unwrap_or_else(|| Arc::new(Kind::new(&node.kind, Category::Value, Role::Value, "")));
            let outputs = SmallVec::from_elem(Flow::Unknown, kind.outputs.len());
            analysis.indices.insert(name.clone(), analysis.nodes.len());
            let (name, node) = (name.clone(), node.clone());
            analysis.nodes.push(Resolved { name, node, kind, links: Vec::new(), outputs, is_broken });
        }
        for index in 0..graph.len() {
            analysis.nodes[index].links = analysis.links_into(&analysis.nodes[index], group, problems);
        }
        let nodes = &analysis.nodes;
        let (order, loops) = dependencies_first(nodes.len(), |index| nodes[index].links.iter().map(|link| link.from));
        for members in loops {
            let names = members.iter().rev().map(|&index| &nodes[index].name);
            let message = || format!("the wires form a loop: {}", ring(names));
            problems.add(|| Problem::new(message()).on_node(group, &nodes[members[0]].name));
        }
        for &index in &order {
            analysis.infer(index, scene, group, groups, problems);
        }
        Self { order, ..analysis }
    }

    fn links_into(&self, to: &Resolved, group: Option<&Name>, problems: &mut Problems) -> Vec<Link> {
        let mut links = Vec::with_capacity(to.node.wires.values().map(Vec::len).sum());
        for (name, wires) in &to.node.wires {
            let Some(input) = to.kind.input_index(name) else { continue };
            for (slot, wire) in wires.iter().enumerate() {
                match self.source(wire) {
                    Some((from, output)) => links.push(Link { input, slot, from, output }),
                    None => {
                        self.report_loose(wire, problems, |problem| problem.on_node(group, &to.name).at_field(name))
                    }
                }
            }
        }
        links.sort_by_key(|link| link.input);
        links
    }

    fn infer(&mut self, index: usize, scene: &Scene, group: Option<&Name>, groups: &Groups, problems: &mut Problems) {
        let Resolved { name, node, kind, links, .. } = &self.nodes[index];
        let (mut shape, mut is_vector) = (Flow::Empty, false);
        for link in links {
            let (input, from) = (&kind.inputs[link.input], &self.nodes[link.from]);
            let flow = from.outputs[link.output];
            let mut report = |wanted: &str| {
                problems.add(|| {
                    let given = if flow == Flow::Empty { "shape" } else { flow.ty().label() };
                    let message = format!("`{}` takes {wanted}, but {:?} gives a {given}", input.name, from.name);
                    Problem::new(message).on_node(group, name).at_field(&input.name)
                });
            };
            match (input.ty, flow, shape) {
                (ty, ..) if !ty.takes_wire() => report("no wire"),
                (ty, ..) if !flow.fits(ty) => report(&format!("a {}", ty.label())),
                (InputType::Shape, Flow::Of(new), Flow::Of(old)) if new != old => {
                    report(&format!("a {}, like the other operands", old.label()));
                }
                (InputType::Shape, Flow::Of(_), _) => shape = flow,
                (InputType::Components, Flow::Of(ty), _) => is_vector |= ty != Type::Number,
                _ => {}
            }
        }
        is_vector |= kind.inputs.iter().any(|input| {
            input.ty == InputType::Components
                && node.wires_into(&input.name).is_empty()
                && matches!(node.value(input), Some(Value::Vector(_)))
        });
        let flow_of = |output: usize| match (kind.role, kind.outputs[output].ty) {
            (Role::Group, _) => groups.flows.get(node.group.as_ref()?)?.get(output).copied(),
            (Role::Source(Source::GroupInput), _) => {
                Some(Flow::Of(scene.groups[group?].inputs.get(node.text("name"))?.ty))
            }
            (_, Some(ty)) => Some(Flow::Of(ty)),
            (Role::Shape(_), None) => Some(shape),
            (_, None) => Some(Flow::Of(if is_vector { Type::Vector } else { Type::Number })),
        };
        self.nodes[index].outputs =
            (0..kind.outputs.len()).map(|output| flow_of(output).unwrap_or(Flow::Unknown)).collect();
    }
}

fn kind_or_report(
    scene: &Scene,
    node: &Node,
    kinds: &mut Kinds,
    problems: &mut Problems,
    place: impl FnOnce(Problem) -> Problem,
) -> Option<Arc<Kind>> {
    // The nearest name is slow to find, so it is looked for only if the problem will be listed.
    if pomelo_nodes::find(&node.kind).is_none()
        || node.group.as_ref().is_some_and(|name| !scene.groups.contains_key(name))
    {
        problems.add(|| place(scene.kind_of(node).expect_err("it names something unknown")));
        return None;
    }
    kinds.of(scene, node).map_err(|problem| problems.add(|| place(problem))).ok()
}

impl Scene {
    /// The top graph or a group's, resolved as far as its problems allow.
    pub fn analyse(&self, group: Option<&Name>) -> Analysis {
        let mut wanted = Analysis::default();
        self.analyse_all(&mut Problems::default(), |name, analysis, _| {
            if name == group {
                wanted = analysis;
            }
        });
        wanted
    }

    /// Visits each group after those that it uses, and last the top graph.
    pub(crate) fn analyse_all(
        &self,
        problems: &mut Problems,
        mut visit: impl FnMut(Option<&Name>, Analysis, &mut Problems),
    ) {
        let mut groups = Groups::default();
        for name in self.groups_in_order(problems) {
            let group = &self.groups[name];
            let analysis = Analysis::new(self, Some(name), &group.nodes, &mut groups, problems);
            for (output, wire) in group.outputs.iter().filter(|(_, wire)| analysis.source(wire).is_none()) {
                analysis.report_loose(wire, problems, |problem| problem.in_group(Some(name)).at_field(output));
            }
            groups.flows.insert(name.clone(), group.outputs.values().map(|wire| analysis.flow(wire)).collect());
            visit(Some(name), analysis, problems);
        }
        let analysis = Analysis::new(self, None, &self.nodes, &mut groups, problems);
        visit(None, analysis, problems);
    }
}
