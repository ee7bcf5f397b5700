//! A tape for one frame, with its registers as rows and its calls as routines.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use pomelo_nodes::{Binding, Function, Join, helper};
use pomelo_scene::{Look, Problem};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ACCUMULATOR, CORNERS, FOLDED, POINT, REGISTER_ROWS, SHARE, TAPE_REGISTERS};
use crate::kernel::{Linker, Routine, Row};
use crate::{Action, Call, Facts, Form, Frame, Id, Instruction, Kernel, KernelError, Program, Step, Tape};

pub struct Plan {
    /// One for each of the tape's instructions.
    pub tasks: Vec<Task>,
    pub uniforms: Vec<f32>,
    pub rows: usize,
    pub empty: Paint,
    /// Whether colours blend where shapes do.
    pub fades: bool,
}

pub struct Invocation {
    pub routine: Arc<Routine>,
    /// Where its uniforms start.
    pub uniforms: usize,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub material: u16,
    pub color: Vec3,
}

pub struct Primitive {
    pub call: Invocation,
    pub id: Id,
    pub slope: f32,
    pub paint: Paint,
}

/// What it does to the slope of its operands: see [`Facts`].
#[derive(Clone, Copy)]
pub struct Steepening {
    pub gain: f32,
    pub extra: f32,
}

pub struct Operator {
    pub call: Invocation,
    pub share: Invocation,
    /// The registers of the two operands.
    pub sides: [usize; 2],
    /// A subtraction's `cut_material`.
    pub cut: Option<Paint>,
    pub join: Option<Join>,
    pub reach: f32,
    pub stretch: f32,
    pub steepening: Steepening,
}

/// The registers of a loop, and what is known of it.
pub struct Loop {
    /// Three rows for the current cell, then one for how many are left.
    pub cell: usize,
    pub first: usize,
    pub last: usize,
    /// The nearest copy so far, with the steepest slope.
    pub nearest: usize,
    pub facts: Facts,
}

pub enum Color {
    Fixed(Vec3),
    Register(usize),
}

pub enum Task {
    /// A call that takes the corners of a repeated shape has them here, since pruning pushes them out.
    Value(Invocation, Option<Box<([Vec3; 2], Facts)>>),
    Primitive(Primitive),
    Combine {
        folded: Option<Primitive>,
        operator: Operator,
        /// The register of the operand that is not in the accumulator.
        other: usize,
    },
    Modify(Option<Invocation>, Steepening),
    Paint(Paint, Option<Color>),
    Copy {
        from: usize,
        to: usize,
    },
    Begin(Box<Loop>),
    End(Box<Loop>, Steepening),
}

/// All that makes one routine differ from another.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Usage {
    function: u64,
    /// Whether a primitive's point is moved, and turned.
    placing: [bool; 2],
    /// The row of each number of the arguments, then the centre, then the rotation. A uniform has none.
    sources: SmallVec<[Option<Row>; 16]>,
    out: Row,
}

struct Planner<'a> {
    program: &'a Program,
    frame: &'a Frame,
    tape: &'a Tape,
    routines: FxHashMap<Usage, Arc<Routine>>,
    uniforms: Vec<f32>,
    first_free: usize,
}

impl Plan {
    pub fn new(program: &Program, frame: &Frame, tape: &Tape) -> Result<Self, Problem> {
        let first_free = TAPE_REGISTERS + tape.register_count * REGISTER_ROWS;
        let mut planner =
            Planner { program, frame, tape, routines: FxHashMap::default(), uniforms: vec![], first_free };
        Ok(Self {
            tasks: tape.instructions.iter().map(|instruction| planner.task(instruction)).collect::<Result<_, _>>()?,
            rows: planner.routines.values().map(|routine| routine.rows).fold(first_free, usize::max),
            empty: planner.paint(0),
            uniforms: planner.uniforms,
            fades: program.scene.render.look == Look::Studio,
        })
    }
}

impl Planner<'_> {
    /// The first row of a value that differs from point to point, or of a saved shape.
    fn rows(&self, id: Id) -> Option<usize> {
        let register = self.tape.registers[id.index()];
        (id == self.tape.point.unwrap_or(Id::POINT))
            .then_some(POINT)
            .or(register.map(|it| TAPE_REGISTERS + it as usize * REGISTER_ROWS))
    }

    fn register(&self, id: Id) -> usize {
        self.rows(id).expect("the operation has a register")
    }

    fn paint(&self, material: u16) -> Paint {
        Paint { material, color: self.program.material(material).color }
    }

    fn task(&mut self, &Instruction { step, op, .. }: &Instruction) -> Result<Task, Problem> {
        let (program, facts) = (self.program, *self.frame.facts(op));
        let steepening = Steepening { gain: facts.gain, extra: facts.extra };
        let shape = match &program[op].action {
            Action::Shape(shape) => shape,
            Action::Call(call, _) => {
                let corner = |end| call.function.params.iter().position(|param| param.binding == Binding::Corner(end));
                let ends = [0, 1].map(|end| corner(end).map(|place| self.frame.value(call.args[place]).truncate()));
                let corners = (ends != [None; 2]).then(|| Box::new((ends.map(Option::unwrap_or_default), facts)));
                return Ok(Task::Value(self.invoke(op, call, [ACCUMULATOR; 2], self.register(op))?, corners));
            }
            _ => unreachable!("only calls and shapes take steps"),
        };
        Ok(match (step, &shape.form) {
            (Step::Primitive, _) => Task::Primitive(self.primitive(op, ACCUMULATOR)?),
            (Step::Fold { .. } | Step::Combine { .. }, Form::Combine { call, share, operands, cut }) => {
                let (folded, other, side) = match step {
                    Step::Combine { saved } => (None, self.register(operands[saved]), saved),
                    Step::Fold { primitive, side } => (Some(self.primitive(primitive, FOLDED)?), FOLDED, side),
                    _ => unreachable!(),
                };
                let sides = if side == 0 { [other, ACCUMULATOR] } else { [ACCUMULATOR, other] };
                let operator = Operator {
                    call: self.invoke(op, call, sides, ACCUMULATOR)?,
                    share: self.invoke(op, share, sides, SHARE)?,
                    sides,
                    cut: cut.map(|material| self.paint(material)),
                    join: program.node(op).kind.rules().and_then(|rules| rules.join),
                    reach: facts.reach,
                    stretch: facts.stretch,
                    steepening,
                };
                Task::Combine { folded, operator, other }
            }
            (Step::Modify, _) => {
                let call = shape.call().map(|call| self.invoke(op, call, [ACCUMULATOR; 2], ACCUMULATOR));
                Task::Modify(call.transpose()?, steepening)
            }
            (Step::Paint, _) => {
                let color = |id| self.rows(id).map_or(Color::Fixed(self.frame.value(id).truncate()), Color::Register);
                Task::Paint(self.paint(shape.material), shape.color.map(color))
            }
            (Step::Save, _) => Task::Copy { from: ACCUMULATOR, to: self.register(op) },
            (Step::Load, _) => Task::Copy { from: self.register(op), to: ACCUMULATOR },
            (Step::Begin | Step::End, &Form::Gather { cell, .. }) => {
                let Action::Cell { first, last } = program[cell].action else { unreachable!("a loop opens with one") };
                let [cell, first, last, nearest] = [cell, first, last, op].map(|id| self.register(id));
                let cells = Box::new(Loop { cell, first, last, nearest, facts });
                if step == Step::Begin { Task::Begin(cells) } else { Task::End(cells, steepening) }
            }
            _ => unreachable!("a step suits its operation"),
        })
    }

    fn primitive(&mut self, id: Id, out: usize) -> Result<Primitive, Problem> {
        let shape = self.program[id].shape().expect("a primitive is a shape");
        let call = self.invoke(id, shape.call().expect("a primitive has a formula"), [ACCUMULATOR; 2], out)?;
        Ok(Primitive { call, id, slope: self.frame.facts(id).slope, paint: self.paint(shape.material) })
    }

    /// One of an operation's calls, with its operands in the registers `sides`.
    fn invoke(&mut self, op: Id, call: &Call, sides: [usize; 2], out: usize) -> Result<Invocation, Problem> {
        let mut usage = Usage { function: call.function.id, out: out as Row, ..Usage::default() };
        let mut arguments = SmallVec::<[f32; 16]>::new();
        let mut pass = |rows: Option<usize>, id: Id, width: usize| {
            usage.sources.extend((0..width).map(|component| rows.map(|first| (first + component) as Row)));
            arguments.extend(self.frame.value(id).to_array().into_iter().take(if rows.is_none() { width } else { 0 }));
        };
        let form = self.program[op].shape().map(|shape| &shape.form);
        for (param, &arg) in call.function.params.iter().zip(&call.args) {
            let rows = match param.binding {
                Binding::Operand(side) => Some(sides[side]),
                Binding::Corner(end) if form.is_none() => Some(CORNERS + 3 * end),
                _ => self.rows(arg),
            };
            pass(rows, arg, param.width);
        }
        if let Some(&Form::Primitive { center, rotation, .. }) = form {
            let turn = rotation.filter(|&turn| self.program.varies(turn) || self.frame.value(turn) != Vec4::W);
            center.into_iter().for_each(|center| pass(self.rows(center), center, 3));
            turn.into_iter().for_each(|turn| pass(self.rows(turn), turn, 4));
            usage.placing = [center.is_some(), turn.is_some()];
        }
        if !self.routines.contains_key(&usage) {
            // A number fills three components, so that it can be read as a vector.
            let routine =
                self.link(&usage, &call.function, if form.is_none() { call.function.width.max(3) } else { 1 });
            let routine = routine.map_err(|error| self.program.problem(op, error.to_string()))?;
            self.routines.insert(usage.clone(), Arc::new(routine));
        }
        let invocation = Invocation { routine: self.routines[&usage].clone(), uniforms: self.uniforms.len() };
        invocation.routine.prepare(&arguments, &self.program.table, &mut self.uniforms);
        Ok(invocation)
    }

    /// The routine for a usage, which moves and turns a primitive's point before it calls `function`.
    fn link(&self, usage: &Usage, function: &Function, width: usize) -> Result<Routine, KernelError> {
        let mut linker = Linker::default();
        let mut args: Vec<_> =
            usage.sources.iter().map(|row| row.unwrap_or_else(|| linker.uniform_argument())).collect();
        let [is_moved, is_turned] = usage.placing;
        let rotation = is_turned.then(|| args.split_off(args.len() - 4));
        let center = is_moved.then(|| args.split_off(args.len() - 3));
        let before = function.params.iter().take_while(|param| param.binding != Binding::Point);
        let start = before.map(|param| param.width).sum();
        if let Some(param) = function.params.iter().find(|param| param.binding == Binding::Point) {
            let point = &mut args[start..start + param.width];
            for (coordinate, &center) in point.iter_mut().zip(center.iter().flatten()) {
                *coordinate = linker.subtract(*coordinate, center);
            }
            if let Some(rotation) = rotation {
                // A 2D point turns only about Z, so any number can stand in for its third.
                let whole = [point[0], point[1], point[point.len() - 1]];
                let turned = linker.call(&*Kernel::of(helper("unrotate"))?, &[&whole[..], &rotation].concat());
                point.copy_from_slice(&turned[..param.width]);
            }
        }
        let results = linker.call(&*Kernel::of(function)?, &args);
        Ok(linker.finish(&results, usage.out..usage.out + width as Row, self.first_free as Row))
    }
}
