//! Scene to program. Walks the graph from the output with a stack of its own, and lowers a node once for each space
//! and group instance that it is used in.

mod discs;
mod emit;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use pomelo_nodes::{InputType, Kind, Role, Source};
use pomelo_scene::{Graph, Kinds, Name, Node, Problem, Scene, Wire};
use rustc_hash::FxHashMap;

use crate::{Action, Id, NodeUse, Op, Program, Rate};
use emit::{Copies, Operands};

/// The most nodes that a scene may have once shared nodes and groups are written out, each counting by its
/// [`NodeUse::weight`].
pub const MAX_NODE_USES: usize = 500_000;
/// The same for wires.
const MAX_WIRE_USES: usize = 2_000_000;

/// Where a node is evaluated: at which point, and inside which of [`Lowering::copies`].
#[derive(Clone, Copy)]
struct Space {
    point: Id,
    copies: Option<usize>,
    /// How many loops over copies lie around it.
    loops: u8,
    /// Whether shapes here are 2D.
    is_flat: bool,
}

/// The top graph, or one instance of a group.
#[derive(Clone, Copy)]
struct Scope<'a> {
    nodes: &'a Graph,
    group: Option<&'a Name>,
    instance: Option<Instance<'a>>,
}

#[derive(Clone, Copy)]
struct Instance<'a> {
    node: &'a Node,
    scope: usize,
    node_use: u32,
}

#[derive(Clone, Copy)]
struct Request<'a> {
    wire: &'a Wire,
    scope: usize,
    space: Space,
}

/// One output of a node in a scope. The node is known by the address of its name in the graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Origin {
    scope: usize,
    node: *const Name,
    output: usize,
}

/// A node that is waiting for what is wired into it.
struct Visit<'a> {
    origin: Origin,
    node: &'a Node,
    kind: Arc<Kind>,
    node_use: u32,
    space: Space,
    stage: Stage<'a>,
}

enum Stage<'a> {
    /// Gathering values, with this input next.
    Inputs(usize),
    Operands(Operands<'a>),
    /// Waiting for what a group's output, or an instance's input, is wired to.
    Forwarded,
}

enum Progress<'a> {
    Needs(Request<'a>),
    /// Nothing stands for an empty shape.
    Done(Option<Id>),
}

struct Lowering<'a> {
    scene: &'a Scene,
    program: Program,
    scopes: Vec<Scope<'a>>,
    scope_of_instance: FxHashMap<(usize, *const Name), usize>,
    copies: Vec<Copies>,
    /// By origin and point. What is the same at every point has no point.
    lowered: FxHashMap<(Origin, Option<Id>), Option<Id>>,
    kinds: Kinds,
    parameters: Vec<&'a Name>,
    /// The rows of each node that has a table, which all its uses share.
    tables: FxHashMap<*const Name, Range<usize>>,
    node_uses: usize,
    wire_uses: usize,
}

impl Program {
    pub fn lower(scene: &Scene) -> Result<Self, Problem> {
        // Modifiers must know beforehand whether they work in 2D, and only the result tells.
        let program = Self::lower_as(scene, false)?;
        if program.is_flat() { Self::lower_as(scene, true) } else { Ok(program) }
    }

    fn lower_as(scene: &Scene, is_flat: bool) -> Result<Self, Problem> {
        let mut ops = Vec::with_capacity(scene.nodes.len() * 5);
        ops.push(Op { action: Action::Constant(Vec4::ZERO), width: 1, rate: Rate::Constant, node: 0 });
        ops.push(Op { action: Action::Point, width: 3, rate: Rate::Point, node: 0 });
        let nodes = Vec::with_capacity(scene.nodes.len());
        let program =
            Self { scene: scene.clone(), ops, nodes, table: Vec::new(), root: None, kept: Default::default() };
        let Some(output) = &scene.output else { return Ok(program) };
        let output = Wire::from_node(output.clone());
        let mut lowering = Lowering {
            scene,
            program,
            scopes: vec![Scope { nodes: &scene.nodes, group: None, instance: None }],
            scope_of_instance: FxHashMap::default(),
            copies: Vec::new(),
            lowered: FxHashMap::with_capacity_and_hasher(scene.nodes.len(), Default::default()),
            kinds: Kinds::default(),
            parameters: scene.parameters.keys().collect(),
            tables: FxHashMap::default(),
            node_uses: 0,
            wire_uses: 0,
        };
        let root = lowering.run(Request {
            wire: &output,
            scope: 0,
            space: Space { point: Id::POINT, copies: None, loops: 0, is_flat },
        })?;
        match root.filter(|&root| lowering.program[root].shape().is_none()) {
            Some(_) => Err(Problem::new("the output must be a shape").on_node(None, &output.node)),
            None => Ok(Self { root, ..lowering.program }),
        }
    }
}

impl<'a> Lowering<'a> {
    fn run(&mut self, first: Request<'a>) -> Result<Option<Id>, Problem> {
        let mut waiting: Vec<Visit> = Vec::new();
        let mut progress = Progress::Needs(first);
        loop {
            let arrived = match progress {
                Progress::Needs(request) => self.open(request, &mut waiting)?,
                Progress::Done(result) => {
                    let visit = waiting.pop().expect("only a waiting node finishes");
                    let varies = result.is_none_or(|id| self.program.varies(id));
                    self.lowered.insert((visit.origin, varies.then_some(visit.space.point)), result);
                    Some(result)
                }
            };
            let Some(visit) = waiting.last_mut() else { return Ok(arrived.flatten()) };
            progress = self.advance(visit, arrived).map_err(|problem| {
                let node = &self.program.nodes[visit.node_use as usize];
                problem.on_node(node.group.as_ref(), &node.name)
            })?;
        }
    }

    /// Answers a request at once if it can, and otherwise adds its node to those waiting.
    fn open(&mut self, request: Request<'a>, waiting: &mut Vec<Visit<'a>>) -> Result<Option<Option<Id>>, Problem> {
        let Request { wire, scope, space } = request;
        let Scope { nodes, group, instance } = self.scopes[scope];
        let refuse = |message: String| Problem::new(message).on_node(group, &wire.node);
        let (name, node) = nodes.get_key_value(&wire.node).ok_or_else(|| refuse("there is no such node".into()))?;
        let kind = self.kinds.of(self.scene, node).map_err(|problem| problem.on_node(group, name))?;
        let output = wire.output.as_ref().map_or(Some(0), |output| kind.output_index(output));
        let origin =
            Origin { scope, node: name, output: output.ok_or_else(|| refuse("it has no such output".into()))? };
        self.count_uses(0, 1).map_err(|problem| problem.on_node(group, name))?;
        if let Some(&result) = [Some(space.point), None].iter().find_map(|&point| self.lowered.get(&(origin, point))) {
            return Ok(Some(result));
        }
        let table = self.table(origin, node, &kind).map_err(refuse)?;
        let node_use = self.program.nodes.len() as u32;
        self.program.nodes.push(NodeUse {
            kind: kind.clone(),
            name: name.clone(),
            group: group.cloned(),
            instance: instance.map(|instance| instance.node_use),
            point: space.point,
            inputs: smallvec::smallvec![Id::NOTHING.0; kind.inputs.len()],
            table,
        });
        let weight = self.program.nodes[node_use as usize].weight();
        self.count_uses(weight, 0).map_err(|problem| problem.on_node(group, name))?;
        waiting.push(Visit { origin, node, kind, node_use, space, stage: Stage::Inputs(0) });
        Ok(None)
    }

    fn count_uses(&mut self, nodes: usize, wires: usize) -> Result<(), Problem> {
        (self.node_uses, self.wire_uses) = (self.node_uses + nodes, self.wire_uses + wires);
        if self.node_uses <= MAX_NODE_USES && self.wire_uses <= MAX_WIRE_USES {
            return Ok(());
        }
        Err(Problem::new(format!(
            "the scene comes to more than {MAX_NODE_USES} nodes or {MAX_WIRE_USES} wires, because each counts again \
             under each transform and in each group instance, and code and outlines count as many nodes. `repeat` \
             makes copies at no such cost"
        )))
    }

    /// Takes a node as far as it can go, given the answer to its last request, if it made one.
    fn advance(&mut self, visit: &mut Visit<'a>, arrived: Option<Option<Id>>) -> Result<Progress<'a>, Problem> {
        match visit.stage {
            Stage::Inputs(next) => match self.gather_inputs(visit, next, arrived)? {
                Some(request) => Ok(Progress::Needs(request)),
                None => self.start(visit),
            },
            Stage::Operands(_) => self.take_operand(visit, arrived),
            Stage::Forwarded => Ok(Progress::Done(self.forwarded(visit, arrived.flatten()))),
        }
    }

    fn gather_inputs(
        &mut self,
        visit: &mut Visit<'a>,
        next: usize,
        mut arrived: Option<Option<Id>>,
    ) -> Result<Option<Request<'a>>, Problem> {
        let is_instance = matches!(visit.kind.role, Role::Group);
        for (index, input) in visit.kind.inputs.iter().enumerate().skip(next) {
            // An instance's own inputs are lowered where the group uses them.
            if input.ty.is_shape() || input.ty == InputType::Material || is_instance && input.name != "color" {
                continue;
            }
            let wired = match (arrived.take(), visit.node.wires_into(&input.name).first()) {
                (None, Some(wire)) => {
                    visit.stage = Stage::Inputs(index);
                    return Ok(Some(Request { wire, scope: visit.origin.scope, space: visit.space }));
                }
                (answer, _) => answer.flatten(),
            };
            if let Some(id) = self.input(visit.node_use, input, wired, visit.node.value(input))? {
                self.program.nodes[visit.node_use as usize].inputs[index] = id.0;
            }
        }
        Ok(None)
    }

    /// Goes on from a node whose values are all there.
    fn start(&mut self, visit: &mut Visit<'a>) -> Result<Progress<'a>, Problem> {
        let done = |id| Ok(Progress::Done(Some(id)));
        match visit.kind.role {
            Role::Shape(_) => self.start_shape(visit),
            _ if visit.node.muted => Ok(Progress::Done(None)),
            Role::Value => done(self.value(visit)),
            Role::Source(Source::Time) => done(self.push(visit.node_use, Action::Time, 1, Rate::Frame)),
            Role::Source(Source::Position) => done(visit.space.point),
            Role::Source(Source::CopyIndex) => done(self.copy_index(visit)),
            Role::Source(Source::Parameter) => {
                let name = visit.node.text("name");
                let place = self.parameters.binary_search_by_key(&name, |key| key).ok();
                let place = place.ok_or_else(|| Problem::new(format!("the scene has no parameter {name:?}")))?;
                done(self.push(visit.node_use, Action::Parameter(place), 1, Rate::Frame))
            }
            Role::Source(Source::GroupInput) => {
                let instance = self.scopes[visit.origin.scope].instance;
                let instance = instance.ok_or_else(|| Problem::new("an input node belongs inside a group"))?;
                visit.stage = Stage::Forwarded;
                Ok(match instance.node.wires_into(visit.node.text("name")).first() {
                    Some(wire) => Progress::Needs(Request { wire, scope: instance.scope, space: visit.space }),
                    None => Progress::Done(self.forwarded(visit, None)),
                })
            }
            Role::Group => self.enter_group(visit),
        }
    }

    fn enter_group(&mut self, visit: &mut Visit<'a>) -> Result<Progress<'a>, Problem> {
        let found = visit.node.group.as_ref().and_then(|name| self.scene.groups.get_key_value(name));
        let (name, group) = found.ok_or_else(|| Problem::new("there is no such group"))?;
        let Some(wire) = group.outputs.values().nth(visit.origin.output) else { return Ok(Progress::Done(None)) };
        let scope = *self.scope_of_instance.entry((visit.origin.scope, visit.origin.node)).or_insert_with(|| {
            let instance = Instance { node: visit.node, scope: visit.origin.scope, node_use: visit.node_use };
            self.scopes.push(Scope { nodes: &group.nodes, group: Some(name), instance: Some(instance) });
            self.scopes.len() - 1
        });
        visit.stage = Stage::Forwarded;
        Ok(Progress::Needs(Request { wire, scope, space: visit.space }))
    }

    /// What an instance or an input node yields, given what the wire behind it does.
    fn forwarded(&mut self, visit: &Visit<'a>, wired: Option<Id>) -> Option<Id> {
        if matches!(visit.kind.role, Role::Group) {
            return wired
                .map(|id| if self.program[id].shape().is_some() { self.painted(visit, id, false) } else { id });
        }
        let instance = self.scopes[visit.origin.scope].instance?;
        let kind = self.program.nodes[instance.node_use as usize].kind.clone();
        let input = kind.input(visit.node.text("name"))?;
        match input.ty.is_shape() {
            true => wired,
            false => self.input(visit.node_use, input, wired, instance.node.value(input)).ok()?,
        }
    }

    fn push(&mut self, node: u32, action: Action, width: u8, rate: Rate) -> Id {
        self.program.ops.push(Op { action, width, rate, node });
        Id(self.program.ops.len() as u32 - 1)
    }

    fn constant(&mut self, node: u32, value: Vec4, width: u8) -> Id {
        self.push(node, Action::Constant(value), width, Rate::Constant)
    }
}
