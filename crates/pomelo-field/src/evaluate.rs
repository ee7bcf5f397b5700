//! Runs a tape on the CPU, for `N` points at a time.

use std::array::from_fn;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use multiversion::multiversion;
use pomelo_nodes::{Binding, EMPTY_DISTANCE, MAX_COPIES};
use pomelo_scene::{Look, Problem};

use crate::kernel::Kernels;
use crate::{Action, Call, Choice, Entry, Form, Frame, Id, Kernel, Program, Step, Tape};

/// What a shape is made of at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub material: u16,
    /// sRGB, as the scene's look blends it.
    pub color: Vec3,
    /// The primitive that it belongs to.
    pub primitive: Option<Id>,
}

/// Up to four numbers for each point. A shape keeps its distance in the first and its slope in the second.
type Register<const N: usize> = [[f32; N]; 4];

/// What to find besides the distances.
enum Extra<'a, const N: usize> {
    Nothing,
    Surfaces,
    /// The choice at each place of the list, for cells of this radius around the points.
    Choices(f32, &'a mut Vec<[u8; N]>),
}

/// Cloning one is the cheap way to get another for each thread.
#[derive(Clone)]
pub struct Evaluator<'a, const N: usize = 64> {
    program: &'a Program,
    frame: &'a Frame,
    tape: &'a Tape,
    /// For each operation: the kernel of its call, and that of its share.
    kernels: Arc<[[Option<Arc<Kernel>>; 2]]>,
    point: Register<N>,
    distance: [f32; N],
    slope: [f32; N],
    surface: [Surface; N],
    registers: Vec<Register<N>>,
    saved_surfaces: Vec<[Surface; N]>,
    rows: Vec<[f32; N]>,
    /// For each open loop: where it starts, and whether it is too wide to prune inside.
    loops: Vec<(usize, bool)>,
    /// How far the corners of repeated shapes are pushed out, so that a loop visits every copy that a whole cell can.
    slack: f32,
}

impl<'a, const N: usize> Evaluator<'a, N> {
    pub fn new(program: &'a Program, frame: &'a Frame, tape: &'a Tape) -> Result<Self, Problem> {
        let mut cache = Kernels::default();
        let mut kernels = Vec::with_capacity(program.ops.len());
        for id in program.ids() {
            let calls = match &program[id].action {
                Action::Call(call, _) if program.varies(id) => [Some(call), None],
                Action::Shape(shape) => match &shape.form {
                    Form::Combine { call, share, .. } => [Some(call), Some(share)],
                    _ => [shape.call(), None],
                },
                _ => [None; 2],
            };
            let [call, share] = calls.map(|call| call.map(|call| cache.get(&call.function).cloned()).transpose());
            let refuse = |error: crate::KernelError| program.problem(id, error.to_string());
            kernels.push([call.map_err(refuse)?, share.map_err(refuse)?]);
        }
        let nothing = Surface { material: 0, color: program.material(0).color, primitive: None };
        Ok(Self {
            program,
            frame,
            tape,
            kernels: kernels.into(),
            point: [[0.0; N]; 4],
            distance: [0.0; N],
            slope: [1.0; N],
            surface: [nothing; N],
            registers: vec![[[0.0; N]; 4]; tape.register_count],
            saved_surfaces: vec![[nothing; N]; tape.register_count],
            rows: Vec::new(),
            loops: Vec::new(),
            slack: 0.0,
        })
    }

    /// The distance and surface at any number of points, from the whole tape.
    pub fn probe(&mut self, points: &[Vec3]) -> Vec<(f32, Surface)> {
        let mut results = Vec::with_capacity(points.len());
        for batch in points.chunks(N) {
            let lanes = from_fn(|axis| from_fn(|lane| batch[lane.min(batch.len() - 1)][axis]));
            let (distances, surfaces) = self.surfaces(&self.tape.whole, &lanes);
            results.extend(distances.into_iter().zip(surfaces).take(batch.len()));
        }
        results
    }

    /// `points` holds all the x, then all the y, then all the z.
    pub fn distances(&mut self, list: &[Entry], points: &[[f32; N]; 3]) -> [f32; N] {
        run(self, list, points, Extra::Nothing);
        self.distance
    }

    pub fn surfaces(&mut self, list: &[Entry], points: &[[f32; N]; 3]) -> ([f32; N], [Surface; N]) {
        run(self, list, points, Extra::Surfaces);
        (self.distance, self.surface)
    }

    /// The distance at the middle of each cell, and the slope of what survives there. `choices` gets, for each place
    /// of the list and each cell, a [`Choice`] as its number, for [`Tape::shorten`].
    pub fn prune(
        &mut self,
        list: &[Entry],
        middles: &[[f32; N]; 3],
        radius: f32,
        choices: &mut Vec<[u8; N]>,
    ) -> [[f32; N]; 2] {
        choices.clear();
        choices.resize(list.len(), [0; N]);
        run(self, list, middles, Extra::Choices(radius, choices));
        [self.distance, self.slope]
    }

    #[inline(always)]
    fn component(&self, id: Id, axis: usize) -> [f32; N] {
        match self.tape.registers[id.index()] {
            Some(register) => self.registers[register as usize][axis],
            None if id == Id::POINT => self.point[axis],
            None => [self.frame.value(id)[axis]; N],
        }
    }

    #[inline(always)]
    fn vector(&self, id: Id) -> [[f32; N]; 3] {
        [self.component(id, 0), self.component(id, 1), self.component(id, 2)]
    }

    /// Runs the call (0) or the share (1) of an operation, and gives the first `WIDTH` components.
    #[inline(always)]
    fn call<const WIDTH: usize>(&mut self, id: Id, which: usize, call: &Call, given: Given<N>) -> [[f32; N]; WIDTH] {
        let kernel = self.kernels[id.index()][which].as_deref().expect("every call has a kernel");
        kernel.arguments(&mut self.rows);
        let mut row = 0;
        for (param, &arg) in call.function.params.iter().zip(&call.args) {
            for axis in 0..param.width {
                self.rows[row] = match (param.binding, given) {
                    (Binding::Operand(side), Given::Operands(distances)) => *distances[side],
                    (Binding::Point, Given::Point(local)) => local[axis],
                    (Binding::Corner(end), _) => [self.frame.value(arg)[axis] + [-self.slack, self.slack][end]; N],
                    _ => self.component(arg, axis),
                };
                row += 1;
            }
        }
        kernel.run(&mut self.rows, &self.program.table);
        from_fn(|component| *kernel.result(&self.rows, component))
    }

    #[inline(always)]
    fn primitive(&mut self, id: Id) -> [f32; N] {
        let Some(Form::Primitive { call, center, rotation }) = self.form(id) else { unreachable!() };
        let place = call.function.params.iter().position(|param| param.binding == Binding::Point);
        let mut local = self.vector(place.map_or(Id::POINT, |place| call.args[place]));
        if let Some(center) = center {
            let center = self.vector(*center);
            for axis in 0..3 {
                for lane in 0..N {
                    local[axis][lane] -= center[axis][lane];
                }
            }
        }
        if let Some(rotation) = rotation.filter(|&turn| self.program.varies(turn) || self.frame.value(turn) != Vec4::W)
        {
            let (axis, w) = (self.vector(rotation), self.component(rotation, 3));
            for lane in 0..N {
                let at = |vector: &[[f32; N]; 3]| Vec3::new(vector[0][lane], vector[1][lane], vector[2][lane]);
                let across = 2.0 * at(&local).cross(at(&axis));
                let turned = at(&local) + w[lane] * across + across.cross(at(&axis));
                (local[0][lane], local[1][lane], local[2][lane]) = turned.into();
            }
        }
        let [distance] = self.call(id, 0, call, Given::Point(&local));
        distance
    }

    fn form(&self, id: Id) -> Option<&'a Form> {
        self.program[id].shape().map(|shape| &shape.form)
    }

    fn made_of(&self, material: u16, primitive: Option<Id>) -> Surface {
        Surface { material, color: self.program.material(material).color, primitive }
    }

    fn surface_of(&self, primitive: Id) -> [Surface; N] {
        [self.made_of(self.program[primitive].shape().map_or(0, |shape| shape.material), Some(primitive)); N]
    }

    fn blend(&mut self, id: Id, distances: [&[f32; N]; 2], [first, second]: [[Surface; N]; 2]) {
        let Some(Form::Combine { share, cut, .. }) = self.form(id) else { unreachable!() };
        let [shares] = self.call(id, 1, share, Given::Operands(distances));
        let fades = self.program.scene.render.look == Look::Studio;
        for lane in 0..N {
            let (a, share) = (first[lane], shares[lane]);
            let b = match *cut {
                None => second[lane],
                Some(0) => Surface { primitive: second[lane].primitive, ..a },
                Some(material) => self.made_of(material, second[lane].primitive),
            };
            let winner = if share > 0.5 { b } else { a };
            self.surface[lane] = if fades { Surface { color: a.color.lerp(b.color, share), ..winner } } else { winner };
        }
    }

    fn paint(&mut self, id: Id) {
        let Some(shape) = self.program[id].shape() else { unreachable!() };
        let (painted, color) = (self.made_of(shape.material, None), shape.color.map(|color| self.vector(color)));
        for (lane, surface) in self.surface.iter_mut().enumerate() {
            if shape.material != 0 {
                *surface = Surface { primitive: surface.primitive, ..painted };
            }
            if let Some(color) = &color {
                surface.color = Vec3::from(color.each_ref().map(|channel| channel[lane])).clamp(Vec3::ZERO, Vec3::ONE);
            }
        }
    }

    /// Notes the choice of each cell, and leaves the slope of the sides that survive.
    #[inline(always)]
    fn choose(&mut self, id: Id, distances: [&[f32; N]; 2], slopes: [[f32; N]; 2], radius: f32, choices: &mut [u8; N]) {
        let facts = self.frame.facts(id);
        let join = self.program.node(id).kind.rules().and_then(|rules| rules.join);
        let join = join.filter(|_| self.loops.iter().all(|&(_, is_too_wide)| !is_too_wide));
        for lane in 0..N {
            let (a, b) = (slopes[0][lane], slopes[1][lane]);
            let margin = facts.reach + (a + b) * radius * facts.stretch;
            let choice =
                join.map_or(Choice::Both, |join| Choice::between(join, distances[0][lane], distances[1][lane], margin));
            choices[lane] |= choice as u8;
            self.slope[lane] = match choice {
                Choice::First => a,
                Choice::Second => b,
                Choice::Both => a.max(b) * facts.gain + facts.extra,
            };
        }
    }

    /// Starts a loop. The cell's register holds the cell and how many are left, and the gather's holds the nearest
    /// distance and the steepest slope.
    fn begin(&mut self, id: Id) {
        let Some(&Form::Gather { cell, .. }) = self.form(id) else { unreachable!() };
        let [first, last] = self.cells(cell);
        let count = from_fn(|lane| {
            (0..3).map(|axis| (last[axis][lane] - first[axis][lane] + 1.0).max(1.0)).product::<f32>().min(MAX_COPIES)
        });
        self.registers[self.tape.register(cell)] = [first[0], first[1], first[2], count];
        self.registers[self.tape.register(id)] = [[EMPTY_DISTANCE; N], [0.0; N], [0.0; N], [0.0; N]];
    }

    fn cells(&self, cell: Id) -> [[[f32; N]; 3]; 2] {
        let Action::Cell { first, last } = self.program[cell].action else { unreachable!() };
        [self.vector(first), self.vector(last)]
    }

    /// Ends one turn of a loop, and tells whether there is another. A point with none left stays in its last cell.
    fn end(&mut self, id: Id, with_surfaces: bool) -> bool {
        let Some(&Form::Gather { cell, .. }) = self.form(id) else { unreachable!() };
        let [first, last] = self.cells(cell);
        let (cell, nearest) = (self.tape.register(cell), self.tape.register(id));
        let mut goes_on = false;
        for lane in 0..N {
            if self.distance[lane] < self.registers[nearest][0][lane] {
                self.registers[nearest][0][lane] = self.distance[lane];
                if with_surfaces {
                    self.saved_surfaces[nearest][lane] = self.surface[lane];
                }
            }
            self.registers[nearest][1][lane] = self.registers[nearest][1][lane].max(self.slope[lane]);
            let cell = &mut self.registers[cell];
            if cell[3][lane] > 1.0 {
                goes_on = true;
                cell[3][lane] -= 1.0;
                let axis = (0..2).find(|&axis| cell[axis][lane] < last[axis][lane]).unwrap_or(2);
                cell[axis][lane] += 1.0;
                (0..axis).for_each(|earlier| cell[earlier][lane] = first[earlier][lane]);
            }
        }
        goes_on
    }

    #[inline(always)]
    fn load(&mut self, register: usize, with_surfaces: bool) {
        (self.distance, self.slope) = (self.registers[register][0], self.registers[register][1]);
        if with_surfaces {
            self.surface = self.saved_surfaces[register];
        }
    }

    #[inline(always)]
    fn steepen(&mut self, id: Id) {
        let facts = self.frame.facts(id);
        self.slope.iter_mut().for_each(|slope| *slope = *slope * facts.gain + facts.extra);
    }
}

/// What a call gets in place of its arguments.
#[derive(Clone, Copy)]
enum Given<'a, const N: usize> {
    Nothing,
    Point(&'a [[f32; N]; 3]),
    Operands([&'a [f32; N]; 2]),
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2+fma"))]
fn run<const N: usize>(
    machine: &mut Evaluator<'_, N>,
    list: &[Entry],
    points: &[[f32; N]; 3],
    mut extra: Extra<'_, N>,
) {
    let with_surfaces = matches!(extra, Extra::Surfaces);
    let radius = if let Extra::Choices(radius, _) = extra { radius } else { 0.0 };
    machine.point[..3].copy_from_slice(points);
    machine.distance = [EMPTY_DISTANCE; N];
    let mut next = 0;
    while let Some(&entry) = list.get(next) {
        next += 1;
        if entry.is_cosmetic() && !with_surfaces {
            continue;
        }
        let crate::Instruction { step, op, .. } = machine.tape.instructions[entry.index()];
        match (step, machine.form(op)) {
            (Step::Value, _) => {
                let Action::Call(call, _) = &machine.program[op].action else { unreachable!() };
                machine.slack = machine.frame.facts(op).slack(radius).unwrap_or(0.0);
                machine.registers[machine.tape.register(op)] = machine.call(op, 0, call, Given::Nothing);
                machine.slack = 0.0;
            }
            (Step::Primitive | Step::Fold { .. }, _) if step == Step::Primitive || entry.is_alone() => {
                let primitive = if let Step::Fold { primitive } = step { primitive } else { op };
                machine.distance = machine.primitive(primitive);
                machine.slope = [machine.frame.facts(primitive).slope; N];
                if with_surfaces {
                    machine.surface = machine.surface_of(primitive);
                }
            }
            (Step::Combine { saved }, Some(Form::Combine { operands, .. })) if entry.is_alone() => {
                machine.load(machine.tape.register(operands[saved]), with_surfaces);
            }
            (Step::Fold { .. } | Step::Combine { .. }, Some(Form::Combine { call, operands, .. })) => {
                let (side, other, other_slope, other_surface) = match step {
                    Step::Combine { saved } => {
                        let register = machine.tape.register(operands[saved]);
                        let [distance, slope, ..] = machine.registers[register];
                        (saved, distance, slope, with_surfaces.then(|| machine.saved_surfaces[register]))
                    }
                    _ => {
                        let slope = [machine.frame.facts(operands[1]).slope; N];
                        (
                            1,
                            machine.primitive(operands[1]),
                            slope,
                            with_surfaces.then(|| machine.surface_of(operands[1])),
                        )
                    }
                };
                let own = machine.distance;
                let distances = in_order(side, &own, &other);
                if let Some(other_surface) = other_surface {
                    machine.blend(op, distances, in_order(side, machine.surface, other_surface));
                }
                if let Extra::Choices(_, choices) = &mut extra {
                    machine.choose(
                        op,
                        distances,
                        in_order(side, machine.slope, other_slope),
                        radius,
                        &mut choices[next - 1],
                    );
                }
                [machine.distance] = machine.call(op, 0, call, Given::Operands(distances));
            }
            (Step::Modify, _) => {
                if let Some(call) = machine.program[op].shape().and_then(|shape| shape.call()) {
                    let operand = machine.distance;
                    [machine.distance] = machine.call(op, 0, call, Given::Operands([&operand; 2]));
                }
                machine.steepen(op);
            }
            (Step::Paint, _) => machine.paint(op),
            (Step::Save, _) => {
                let register = machine.tape.register(op);
                (machine.registers[register][0], machine.registers[register][1]) = (machine.distance, machine.slope);
                if with_surfaces {
                    machine.saved_surfaces[register] = machine.surface;
                }
            }
            (Step::Load, _) => machine.load(machine.tape.register(op), with_surfaces),
            (Step::Begin, _) => {
                machine.begin(op);
                machine.loops.push((next, machine.frame.facts(op).slack(radius).is_none()));
            }
            (Step::End, _) if machine.end(op, with_surfaces) => next = machine.loops[machine.loops.len() - 1].0,
            (Step::End, _) => {
                machine.loops.pop();
                machine.load(machine.tape.register(op), with_surfaces);
                machine.steepen(op);
            }
            _ => unreachable!("a step suits its operation"),
        }
    }
}

/// An operator's two sides, of which `other` is on this one.
#[inline(always)]
fn in_order<T>(side_of_other: usize, own: T, other: T) -> [T; 2] {
    if side_of_other == 0 { [other, own] } else { [own, other] }
}
