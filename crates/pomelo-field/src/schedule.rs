//! Orders a program's operations into a tape, and shares out the registers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pomelo_nodes::Binding;

use crate::{Action, Call, Entry, Form, Id, Instruction, Program, Shape, Step, Tape};

enum Task {
    /// Get this shape into the accumulator.
    Shape(Id),
    /// Get this value into its register, if it needs one.
    Value(Id),
    Emit(Step, Id),
}

struct Scheduler<'a> {
    program: &'a Program,
    takes_any_leaf: bool,
    users: Vec<u32>,
    /// How many operands wait in registers while each shape is computed.
    pressure: Vec<u32>,
    is_stored: Vec<bool>,
    steps: Vec<(Step, Id)>,
}

impl Tape {
    /// The most numbers that an operator takes, besides its operands, to be part of a [`Step::Fold`].
    pub const FOLD_NUMBERS: usize = 2;

    pub fn new(program: &Program) -> Self {
        Self::scheduled(program, false)
    }

    pub(crate) fn scheduled(program: &Program, takes_any_leaf: bool) -> Self {
        Self::of_steps(program, Scheduler::new(program, takes_any_leaf).run(program.root))
    }

    /// For one shape, in its own space. All that varies in it must follow from the point of that space.
    pub(crate) fn of_shape(program: &Program, shape: Id) -> Self {
        let (mut scheduler, point) = (Scheduler::new(program, false), program.node(shape).point);
        scheduler.is_stored[point.index()] = true;
        Self { point: Some(point), ..Self::of_steps(program, scheduler.run(Some(shape))) }
    }

    fn of_steps(program: &Program, steps: Vec<(Step, Id)>) -> Self {
        let mut tape = Self { registers: vec![None; program.ops.len()], ..Self::default() };
        tape.allocate(program, &steps);
        let shapes_distance = program.needed(false);
        for (index, &(step, op)) in steps.iter().enumerate() {
            let (mut reads, mut writes) = (0, 0);
            touched(program, step, op, |id, is_write| {
                *(if is_write { &mut writes } else { &mut reads }) |= tape.bit(id)
            });
            if !matches!(step, Step::Value | Step::Primitive | Step::Load | Step::Begin) {
                reads |= Self::ACCUMULATOR;
            }
            if !matches!(step, Step::Value | Step::Save | Step::Begin) {
                writes |= Self::ACCUMULATOR;
            }
            tape.instructions.push(Instruction { step, op, reads, writes });
            tape.whole.push(Entry::new(index, step == Step::Paint || !shapes_distance[op.index()]));
        }
        tape
    }

    /// Gives each stored operation a register from its first write to its last read.
    fn allocate(&mut self, program: &Program, steps: &[(Step, Id)]) {
        let (mut first, mut last) = (vec![usize::MAX; program.ops.len()], vec![0; program.ops.len()]);
        let mut written = Vec::new();
        let mut loops: Vec<(usize, Vec<Id>)> = Vec::new();
        for (index, &(step, op)) in steps.iter().enumerate() {
            touched(program, step, op, |id, is_write| {
                if is_write && first[id.index()] == usize::MAX {
                    first[id.index()] = index;
                    written.push(id);
                }
                last[id.index()] = index;
                // What a loop reads from before its start is read again on every turn.
                if let Some((_, held)) = loops.iter_mut().find(|(start, _)| first[id.index()] < *start) {
                    held.push(id);
                }
            });
            match step {
                Step::Begin => loops.push((index, Vec::new())),
                Step::End => loops.pop().into_iter().flat_map(|(_, held)| held).for_each(|id| last[id.index()] = index),
                _ => {}
            }
        }
        let (mut busy, mut free) = (BinaryHeap::new(), BinaryHeap::new());
        for id in written {
            while let Some(&Reverse((_, register))) =
                busy.peek().filter(|Reverse((until, _))| *until < first[id.index()])
            {
                busy.pop();
                free.push(Reverse(register));
            }
            let register = free.pop().map_or(self.register_count as u32, |Reverse(register)| register);
            self.register_count = self.register_count.max(register as usize + 1);
            self.registers[id.index()] = Some(register);
            busy.push(Reverse((last[id.index()], register)));
        }
    }
}

/// The operation that reads all that varies for a leaf: itself, or its transform's space.
fn point_reader(program: &Program, leaf: Id) -> Id {
    let space = |operand: &Id| program[*operand].shape()?.call()?.point();
    program[leaf].shape().and_then(|shape| space(shape.operands().first()?)).unwrap_or(leaf)
}

/// Calls `visit` with each operation that a step may read from a register or write to one, and which of the two.
fn touched(program: &Program, step: Step, op: Id, mut visit: impl FnMut(Id, bool)) {
    let mut read_values = |id: Id, surfaces: bool| {
        program[id].each_source(surfaces, |source| {
            if program.varies(source) && program[source].shape().is_none() {
                visit(source, false);
            }
        });
    };
    let shape = program[op].shape();
    match (step, shape.map(|shape| &shape.form)) {
        (Step::Value, _) => {
            read_values(op, false);
            visit(op, true);
        }
        (Step::Primitive, _) => read_values(point_reader(program, op), false),
        (Step::Fold { primitive, .. }, _) => read_values(point_reader(program, primitive), false),
        (Step::Modify, _) => read_values(op, false),
        (Step::Combine { saved }, Some(Form::Combine { operands, .. })) => {
            read_values(op, true);
            visit(operands[saved], false);
        }
        (Step::Paint, _) => shape.and_then(|shape| shape.color).into_iter().for_each(|color| visit(color, false)),
        (Step::Save | Step::Load, _) => visit(op, step == Step::Save),
        (_, Some(&Form::Gather { cell, .. })) => {
            read_values(cell, false);
            [cell, op].into_iter().for_each(|id| visit(id, step == Step::Begin));
        }
        _ => {}
    }
}

impl<'a> Scheduler<'a> {
    fn new(program: &'a Program, takes_any_leaf: bool) -> Self {
        let (mut users, mut pressure) = (vec![0; program.ops.len()], vec![0; program.ops.len()]);
        for (id, shape) in program.shapes() {
            shape.operands().iter().for_each(|operand| users[operand.index()] += 1);
            pressure[id.index()] = match *shape.operands() {
                [a, b] if pressure[a.index()] == pressure[b.index()] => pressure[a.index()] + 1,
                ref operands => operands.iter().map(|operand| pressure[operand.index()]).max().unwrap_or(0),
            };
        }
        Self { program, takes_any_leaf, users, pressure, is_stored: vec![false; program.ops.len()], steps: Vec::new() }
    }

    fn run(mut self, root: Option<Id>) -> Vec<(Step, Id)> {
        let mut tasks: Vec<_> = root.map(Task::Shape).into_iter().collect();
        while let Some(task) = tasks.pop() {
            let start = tasks.len();
            match task {
                Task::Emit(Step::Save | Step::Value, id) if self.is_stored[id.index()] => {}
                Task::Emit(step, id) => {
                    self.is_stored[id.index()] |= matches!(step, Step::Save | Step::Value);
                    self.steps.push((step, id));
                }
                Task::Value(id) if self.is_stored[id.index()] => {}
                Task::Value(id) => {
                    self.values_for(id, false, &mut tasks);
                    tasks.push(Task::Emit(Step::Value, id));
                }
                Task::Shape(id) if self.is_stored[id.index()] => self.steps.push((Step::Load, id)),
                Task::Shape(id) => self.plan(id, self.program[id].shape().expect("operands are shapes"), &mut tasks),
            }
            tasks[start..].reverse();
        }
        self.steps
    }

    fn want(&self, id: Id, tasks: &mut Vec<Task>) {
        if self.program.varies(id) && matches!(self.program[id].action, Action::Call(..)) {
            tasks.push(Task::Value(id));
        }
    }

    fn values_for(&self, id: Id, surfaces: bool, tasks: &mut Vec<Task>) {
        self.program[id].each_source(surfaces, |source| self.want(source, tasks));
    }

    /// Adds, in order, the tasks that compute a shape.
    fn plan(&self, id: Id, shape: &Shape, tasks: &mut Vec<Task>) {
        let program = self.program;
        let is_primitive = self.is_leaf(id);
        match shape.form {
            Form::Primitive { .. } | Form::Modify { .. } if is_primitive => {
                self.values_for(point_reader(program, id), false, tasks);
                tasks.push(Task::Emit(Step::Primitive, id));
            }
            Form::Primitive { .. } => unreachable!("it is a leaf"),
            Form::Combine { operands, ref call, ref share, .. }
                if let Some(side) = [1, 0]
                    .into_iter()
                    .find(|&side| self.folds(operands[side], call) && self.folds(operands[side], share)) =>
            {
                tasks.push(Task::Shape(operands[1 - side]));
                self.values_for(point_reader(program, operands[side]), false, tasks);
                tasks.push(Task::Emit(Step::Fold { primitive: operands[side], side }, id));
            }
            Form::Combine { operands, .. } => {
                let saved = usize::from(self.pressure[operands[1].index()] > self.pressure[operands[0].index()]);
                if !self.is_stored[operands[saved].index()] {
                    tasks.extend([Task::Shape(operands[saved]), Task::Emit(Step::Save, operands[saved])]);
                }
                tasks.push(Task::Shape(operands[1 - saved]));
                self.values_for(id, true, tasks);
                tasks.push(Task::Emit(Step::Combine { saved }, id));
            }
            Form::Adjust { operand, call: None } => tasks.push(Task::Shape(operand)),
            Form::Modify { operand, .. } | Form::Adjust { operand, .. } => {
                tasks.push(Task::Shape(operand));
                self.values_for(id, false, tasks);
                tasks.push(Task::Emit(Step::Modify, id));
            }
            Form::Gather { cell, operand, .. } => {
                // What the body takes from outside is computed before it.
                for inside in (cell.0..id.0).map(Id) {
                    program[inside].each_source(true, |source| {
                        if source < cell {
                            self.want(source, tasks);
                        }
                    });
                }
                tasks.extend([Task::Emit(Step::Begin, id), Task::Shape(operand), Task::Emit(Step::End, id)]);
            }
        }
        if shape.color.is_some() || shape.material != 0 && !is_primitive {
            shape.color.inspect(|&color| self.want(color, tasks));
            tasks.push(Task::Emit(Step::Paint, id));
        }
        if self.users[id.index()] > 1 && !is_primitive {
            tasks.push(Task::Emit(Step::Save, id));
        }
    }

    fn is_leaf(&self, id: Id) -> bool {
        self.program.leaf(id).is_some_and(|leaf| self.takes_any_leaf || leaf.transform.is_none())
    }

    fn folds(&self, operand: Id, call: &Call) -> bool {
        let is_plain = |shape: &Shape| shape.color.is_none() && self.is_leaf(operand);
        let inputs = || {
            call.function
                .params
                .iter()
                .zip(&call.args)
                .filter(|(param, _)| !matches!(param.binding, Binding::Operand(_)))
        };
        self.program[operand].shape().is_some_and(is_plain)
            && inputs().all(|(_, &arg)| !self.program.varies(arg))
            && inputs().map(|(param, _)| param.width).sum::<usize>() <= Tape::FOLD_NUMBERS
    }
}
