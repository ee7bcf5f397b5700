//! The operations that each sort of node becomes.

use std::ops::Range;
use std::sync::Arc;

use glam::vec4;
use pomelo_nodes::{Binding, Function, Input, InputType, Kind, Makes, Typed, Unit, Value, helper};
use pomelo_scene::{Node, Problem, Wire};

use super::{Lowering, Origin, Progress, Request, Space, Stage, Visit};
use crate::{Action, Call, Form, Id, Purpose, Rate, Shape};

/// Shader compilers refuse loops that nest much deeper.
const MAX_NESTED_LOOPS: u8 = 32;
const MAX_TABLE_ROWS: usize = 2_000_000;

/// What a node's functions can be given besides its inputs.
#[derive(Clone, Copy)]
pub(super) struct Context {
    node_use: u32,
    point: Id,
    pub operands: [Id; 2],
    corners: [Id; 2],
    level: Id,
    cell: Id,
    is_flat: bool,
}

impl Context {
    fn of(visit: &Visit) -> Self {
        Self::new(visit.node_use, visit.space.point, visit.space.is_flat)
    }

    pub fn new(node_use: u32, point: Id, is_flat: bool) -> Self {
        let unused = Id::NOTHING;
        Self { node_use, point, operands: [unused; 2], corners: [unused; 2], level: unused, cell: unused, is_flat }
    }
}

/// A loop over copies that is being lowered.
pub struct Copies {
    context: Context,
    /// Whether anything inside asks for the index.
    differ: bool,
}

/// A shape node part-way through its operands.
pub struct Operands<'a> {
    wires: std::vec::IntoIter<Option<&'a Wire>>,
    taken: usize,
    space: Space,
    /// The point for the operands after the first.
    second_point: Id,
    /// The node's own loop, in [`Lowering::copies`].
    copies: Option<usize>,
    /// The fold so far, and whether this node made it.
    so_far: Option<(Id, bool)>,
}

impl<'a> Lowering<'a> {
    /// The value of an input, from its wire or else from what was typed, as wide as the input takes it.
    pub(super) fn input(
        &mut self,
        node_use: u32,
        input: &Input,
        wired: Option<Id>,
        typed: Option<&Value>,
    ) -> Result<Option<Id>, Problem> {
        let takes_vector = matches!(input.ty, InputType::Vector | InputType::Rotation | InputType::Color);
        let Some(id) = wired else {
            let width = if takes_vector || matches!(typed, Some(Value::Vector(_))) { 3 } else { 1 };
            return Ok(typed
                .and_then(Value::components)
                .map(|value| self.constant(node_use, value.extend(0.0), width)));
        };
        let op = &self.program[id];
        if op.shape().is_some() || op.width == 3 && !takes_vector && input.ty != InputType::Components {
            return Err(Problem::new(format!("`{}` takes a {}", input.name, input.ty.label())));
        }
        Ok(Some(if takes_vector { self.widened(node_use, id) } else { id }))
    }

    fn widened(&mut self, node_use: u32, id: Id) -> Id {
        if self.program[id].width == 1 { self.helper(node_use, "splat", id) } else { id }
    }

    fn helper(&mut self, node_use: u32, name: &str, argument: Id) -> Id {
        let call = Call { function: helper(name).clone(), args: smallvec::smallvec![argument] };
        self.push_call(node_use, call, Purpose::Helper, Rate::Constant)
    }

    pub(super) fn push_call(&mut self, node_use: u32, call: Call, purpose: Purpose, least: Rate) -> Id {
        let rate = call.args.iter().map(|&arg| self.program[arg].rate).fold(least, Rate::max);
        let width = call.function.width as u8;
        self.push(node_use, Action::Call(call, purpose), width, rate)
    }

    /// An input as a formula receives it.
    fn argument(&mut self, Context { node_use, is_flat, .. }: Context, input: usize) -> Id {
        let node = &self.program.nodes[node_use as usize];
        let id = Id(node.inputs[input]);
        match node.kind.inputs[input].ty {
            InputType::Rotation => self.helper(node_use, if is_flat { "euler_z" } else { "euler" }, id),
            InputType::Turn => self.helper(node_use, "about_z", id),
            _ if node.kind.inputs[input].unit == Unit::Scale && self.program.varies(id) => {
                self.helper(node_use, "nonzero", id)
            }
            _ => id,
        }
    }

    pub(super) fn bind(&mut self, function: &Arc<Function>, context: Context) -> Call {
        let args = function.params.iter().map(|param| match param.binding {
            Binding::Input(input) => self.argument(context, input),
            Binding::Point => context.point,
            Binding::Operand(side) => context.operands[side],
            Binding::Corner(end) => context.corners[end],
            Binding::Level => context.level,
            Binding::Cell => context.cell,
            Binding::Time => self.push(context.node_use, Action::Time, 1, Rate::Frame),
            Binding::Table => {
                let rows = self.program.nodes[context.node_use as usize].table.clone();
                self.constant(context.node_use, vec4(rows.start as f32, rows.len() as f32, 0.0, 0.0), 2)
            }
        });
        Call { args: args.collect(), function: function.clone() }
    }

    fn per_point(&mut self, function: &Arc<Function>, context: Context, purpose: Purpose) -> Id {
        let call = self.bind(function, context);
        self.push_call(context.node_use, call, purpose, Rate::Point)
    }

    pub(super) fn table(&mut self, origin: Origin, node: &Node, kind: &Kind) -> Result<Range<usize>, String> {
        let Some(rule) = kind.table else { return Ok(0..0) };
        if !self.tables.contains_key(&origin.node) {
            let values: Vec<_> = kind.inputs.iter().map(|input| node.value(input)).collect();
            let start = self.program.table.len();
            self.program.table.extend_from_slice(&rule(&Typed { kind, values: &values })?);
            if self.program.table.len() > MAX_TABLE_ROWS {
                return Err(format!("the scene's outlines and curves have more than {MAX_TABLE_ROWS} points in all"));
            }
            self.tables.insert(origin.node, start..self.program.table.len());
        }
        Ok(self.tables[&origin.node].clone())
    }

    pub(super) fn value(&mut self, visit: &Visit) -> Id {
        let node_use = visit.node_use;
        let components =
            || (visit.kind.inputs.iter().enumerate()).filter(|(_, input)| input.ty == InputType::Components);
        let input = |lowering: &Self, index: usize| Id(lowering.program.nodes[node_use as usize].inputs[index]);
        let is_vector = components().any(|(index, _)| self.program[input(self, index)].width == 3);
        for (index, _) in components().filter(|_| is_vector) {
            self.program.nodes[node_use as usize].inputs[index] = self.widened(node_use, input(self, index)).0;
        }
        let function = &visit.kind.hooks().outputs[visit.origin.output][usize::from(is_vector)];
        let call = self.bind(function, Context::of(visit));
        self.push_call(node_use, call, Purpose::Output(visit.origin.output), Rate::Constant)
    }

    pub(super) fn copy_index(&mut self, visit: &Visit) -> Id {
        let Some(place) = visit.space.copies else {
            // It varies so that it is not taken for the same inside a repeat.
            let call = Call { function: helper("outside_any_repeat").clone(), args: smallvec::smallvec![Id::NOTHING] };
            return self.push_call(visit.node_use, call, Purpose::Helper, Rate::Point);
        };
        let context = self.copies[place].context;
        let kind = self.program.nodes[context.node_use as usize].kind.clone();
        let function = kind.hooks_for(context.is_flat).index.as_ref().expect("only numbered copies are in a space");
        self.copies[place].differ = true;
        self.per_point(function, context, Purpose::Index)
    }

    fn push_shape(&mut self, visit: &Visit, form: Form) -> Id {
        let mut shape = Shape { form, material: 0, color: None, is_flat: false };
        shape.is_flat = match visit.kind.rules().map(|rules| rules.makes).filter(|_| !visit.node.muted) {
            Some(Makes::Solid) => false,
            Some(Makes::Flat) => true,
            _ => self.program[shape.operands()[0]].shape().is_some_and(|operand| operand.is_flat),
        };
        self.push(visit.node_use, Action::Shape(shape), 1, Rate::Point)
    }

    fn material(visit: &Visit, input: &str) -> u16 {
        visit.node.values.get(input).and_then(Value::components).map_or(0, |id| id.x as u16)
    }

    /// `shape` with the node's material and colour. Another node's shape may have other users, so it is wrapped.
    pub(super) fn painted(&mut self, visit: &Visit, shape: Id, is_own: bool) -> Id {
        let id = if is_own { shape } else { self.push_shape(visit, Form::Adjust { call: None, operand: shape }) };
        let color = visit.kind.input_index("color").map(|index| Id(self.program.node(id).inputs[index]));
        if let Action::Shape(shape) = &mut self.program.ops[id.index()].action {
            shape.material = Self::material(visit, "material");
            shape.color = color.filter(|&color| color != Id::NOTHING);
        }
        id
    }

    pub(super) fn start_shape(&mut self, visit: &mut Visit<'a>) -> Result<Progress<'a>, Problem> {
        let (node, hooks) = (visit.node, visit.kind.hooks_for(visit.space.is_flat));
        let mut context = Context::of(visit);
        if visit.kind.is_primitive() {
            let Some(function) = hooks.distance.as_ref().filter(|_| !node.muted) else {
                return Ok(Progress::Done(None));
            };
            let [center, rotation] = ["center", "rotation"]
                .map(|name| visit.kind.input_index(name).map(|input| self.argument(context, input)));
            let call = self.bind(function, context);
            let shape = self.push_shape(visit, Form::Primitive { call, center, rotation });
            return Ok(Progress::Done(Some(self.painted(visit, shape, true))));
        }
        let mut wires = Vec::new();
        for input in visit.kind.inputs.iter().filter(|input| input.ty.is_shape()) {
            let plugged = node.wires_into(&input.name);
            wires.extend(plugged.iter().map(Some).chain(plugged.is_empty().then_some(None)));
        }
        let (mut space, mut copies) = (visit.space, None);
        space.is_flat |= visit.kind.inputs.iter().any(|input| input.ty == InputType::Flat);
        if node.muted {
            // A 2D profile cannot stand in for the solid made of it.
            wires.truncate(usize::from(space.is_flat == visit.space.is_flat));
        } else {
            if let Some(ends) = &hooks.cells {
                space.loops += 1;
                if space.loops > MAX_NESTED_LOOPS {
                    return Err(Problem::new(format!(
                        "repeats may lie at most {MAX_NESTED_LOOPS} deep in one another"
                    )));
                }
                context.corners = [(); 2].map(|()| self.push(visit.node_use, Action::Bound, 3, Rate::Frame));
                context.level = self.push(visit.node_use, Action::Bound, 1, Rate::Frame);
                let [first, last] = [0, 1].map(|end| self.per_point(&ends[end], context, Purpose::Helper));
                context.cell = self.push(visit.node_use, Action::Cell { first, last }, 3, Rate::Point);
                copies = Some(self.copies.len());
                space.copies = hooks.index.as_ref().and(copies).or(space.copies);
                self.copies.push(Copies { context, differ: false });
            }
            if let Some(function) = &hooks.space {
                space.point = self.per_point(function, context, Purpose::Space);
            }
        }
        let second_space = hooks.second_space.as_ref().filter(|_| !node.muted);
        let second_point =
            second_space.map_or(space.point, |function| self.per_point(function, context, Purpose::Space));
        let wires = wires.into_iter();
        visit.stage = Stage::Operands(Operands { wires, taken: 0, space, second_point, copies, so_far: None });
        self.take_operand(visit, None)
    }

    /// Folds in the operand that has arrived, then asks for the next or finishes.
    pub(super) fn take_operand(
        &mut self,
        visit: &mut Visit<'a>,
        mut arrived: Option<Option<Id>>,
    ) -> Result<Progress<'a>, Problem> {
        let Stage::Operands(mut state) = std::mem::replace(&mut visit.stage, Stage::Forwarded) else { unreachable!() };
        let rules = visit.kind.rules().expect("only shapes have operands");
        loop {
            if let Some(Some(operand)) = arrived {
                self.program[operand].shape().ok_or_else(|| Problem::new("only a shape can be an operand"))?;
                self.measure_profile(visit, &state, operand);
            }
            match (arrived, state.so_far) {
                (Some(Some(operand)), None) => state.so_far = Some((operand, false)),
                (Some(Some(operand)), Some((so_far, _))) => {
                    self.count_uses(visit.kind.weight - 1, 0)?;
                    state.so_far = Some((self.combine(visit, [so_far, operand]), true));
                }
                (Some(None), _) => {
                    if !rules.skips_empty_first && state.taken == 1 || rules.makes != Makes::SameAsOperands {
                        return Ok(Progress::Done(None));
                    }
                }
                (None, _) => {}
            }
            state.taken += 1;
            match state.wires.next() {
                Some(Some(wire)) => {
                    let point = if state.taken == 1 { state.space.point } else { state.second_point };
                    let request = Request { wire, scope: visit.origin.scope, space: Space { point, ..state.space } };
                    visit.stage = Stage::Operands(state);
                    return Ok(Progress::Needs(request));
                }
                Some(None) => arrived = Some(None),
                None => return Ok(Progress::Done(state.so_far.map(|so_far| self.finish(visit, so_far, state.copies)))),
            }
        }
    }

    /// Gives an input that takes a 2D shape that shape's disc, for the node's formulas to read.
    fn measure_profile(&mut self, visit: &Visit, state: &Operands, operand: Id) {
        let mut profiles = visit.kind.inputs.iter().enumerate().filter(|(_, input)| input.ty == InputType::Flat);
        let Some((input, _)) = profiles.nth(state.taken - 1) else { return };
        self.program.nodes[visit.node_use as usize].inputs[input] = self.disc(operand, state.space.point).0;
        // The spaces were made before the shapes in them.
        let hooks = visit.kind.hooks();
        for (function, point) in [(&hooks.space, state.space.point), (&hooks.second_space, state.second_point)] {
            if let Some(function) = function {
                let call = self.bind(function, Context::of(visit));
                self.program.ops[point.index()].action = Action::Call(call, Purpose::Space);
            }
        }
    }

    fn combine(&mut self, visit: &Visit, operands: [Id; 2]) -> Id {
        let hooks = visit.kind.hooks();
        let [call, share] = [&hooks.distance, &hooks.share].map(|function| {
            let function = function.as_ref().expect("an operator gives its distance and its share");
            self.bind(function, Context { operands, ..Context::of(visit) })
        });
        let cut = visit.kind.input("cut_material").map(|_| Self::material(visit, "cut_material"));
        self.push_shape(visit, Form::Combine { call, share, operands, cut })
    }

    fn finish(&mut self, visit: &Visit, (operand, is_own): (Id, bool), copies: Option<usize>) -> Id {
        let hooks = visit.kind.hooks_for(visit.space.is_flat);
        if hooks.share.is_some() || visit.node.muted {
            return self.painted(visit, operand, is_own);
        }
        let shape = match copies {
            Some(place) => {
                let Copies { context, differ } = self.copies[place];
                let Context { cell, corners, level, .. } = context;
                let all = self.push_shape(visit, Form::Gather { cell, corners, level, operand });
                match hooks.gap.as_ref().filter(|_| differ).or(hooks.distance.as_ref()) {
                    Some(gap) => {
                        let call = Some(self.bind(gap, Context { operands: [all; 2], ..context }));
                        self.push_shape(visit, Form::Adjust { call, operand: all })
                    }
                    None => all,
                }
            }
            None => {
                let context = Context { operands: [operand; 2], ..Context::of(visit) };
                let call = hooks.distance.as_ref().map(|function| self.bind(function, context));
                self.push_shape(visit, Form::Modify { call, operand })
            }
        };
        self.painted(visit, shape, true)
    }
}
