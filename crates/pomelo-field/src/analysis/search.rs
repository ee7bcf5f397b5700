//! Bounds that the rules cannot prove, found by sampling: of planes that close around a solid, of a displacement that
//! grows with position, or of code that declares none.
//!
//! It is branch and bound. Space is split into bricks of 64 cells, and a cell is dropped if its distance is more than
//! the field changes across it. Only the outermost of the rest are split further.

use std::array::from_fn;

use glam::{Vec3, uvec3, vec3};
use pomelo_nodes::{Aabb, Join};
use rustc_hash::FxHashSet;

use super::Analysis;
use crate::{Action, Evaluator, Form, Frame, Id, Shape, Tape};

/// The instructions that all the searches of one analysis may run, each on a brick.
pub const BUDGET: usize = 4_000_000;
const MOST_BRICKS: usize = 8000;

/// A shape that reaches this far from its origin is endless.
const FAR: f32 = 1e5;
/// The cells of the first brick, and of the last around the origin. No round period divides them.
const COARSEST: f32 = 4.371 * FAR;
const FINEST: f32 = 1e-4;

/// The outermost cells end no larger than this share of the box.
const PRECISION: f32 = 1.0 / 40.0;

#[derive(Clone, Copy)]
struct Cell {
    middle: Vec3,
    side: f32,
    /// The steepest slope in its brick.
    slope: f32,
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    tape: &'a Tape,
    level: f32,
    origin: Vec3,
    /// 1 for each axis that the shape has.
    axes: Vec3,
    /// Those that may hold some of the shape.
    cells: Vec<Cell>,
    bricks: usize,
    is_endless: bool,
}

impl Search<'_> {
    fn bounds_of(&self, cell: &Cell) -> Aabb {
        Aabb::centred(self.axes * cell.side / 2.0).moved(Aabb::new(cell.middle, cell.middle))
    }

    /// Adds the cells of this side, in the brick around `middle`, that may hold some of the shape.
    fn split(&mut self, middle: Vec3, side: f32) {
        let places: [_; 64] = from_fn(|lane| uvec3(lane as u32, lane as u32 / 4, lane as u32 / 16) % 4);
        let middles = places.map(|place| middle + (place.as_vec3() - 1.5) * self.axes * side);
        let distances = self.evaluator.distances(&self.tape.whole, &from_fn(|axis| middles.map(|point| point[axis])));
        let steepest = |axis: usize| {
            let with_next = (0..64).filter(|&lane| places[lane][axis] < 3);
            with_next.map(|lane| (distances[lane + (1 << (2 * axis))] - distances[lane]).abs()).fold(0.0, f32::max)
        };
        let change = Vec3::from(from_fn(steepest)).length();
        for lane in 0..if self.axes.z == 0.0 { 16 } else { 64 } {
            let above = distances[lane] - self.level;
            self.is_endless |= above < 0.0 && (middles[lane] - self.origin).abs().max_element() > FAR;
            if above <= change {
                self.cells.push(Cell { middle: middles[lane], side, slope: change / side });
            }
        }
        self.bricks += 1;
    }

    fn run(&mut self, most_bricks: usize) -> Option<Aabb> {
        // Metaballs and clamped distances are level far away, and give no lead. So every scale around the origin is tried.
        let mut side = COARSEST;
        while side > FINEST && !self.is_endless {
            let origin = self.origin;
            self.cells.retain(|cell| (cell.middle - origin).abs().max_element() > 2.0 * side);
            self.split(origin, side);
            side /= 2.0;
        }
        while !self.is_endless && !self.cells.is_empty() {
            let all = self.cells.iter().map(|cell| self.bounds_of(cell)).fold(Aabb::EMPTY, Aabb::union);
            let is_outermost = |cell: &Cell| {
                let inner = self.bounds_of(cell).moved(Aabb::centred(self.axes * cell.side / 100.0));
                (inner.low.cmplt(all.low) | inner.high.cmpgt(all.high)).any()
            };
            let least = (PRECISION * all.size().max_element()).max(1e-5 * all.extent().max_element()).max(1e-9);
            let (coarse, rest): (Vec<_>, _) =
                self.cells.iter().partition(|cell| cell.side > least && is_outermost(cell));
            if coarse.is_empty() || self.bricks + coarse.len() > most_bricks {
                // Where the field hardly changes over a cell, it is an endless pattern that rounding has wiped out.
                let has_slope = self.cells.iter().all(|cell| cell.slope > 1e-4 || !is_outermost(cell));
                return (has_slope && all.size().max_element() < FAR).then_some(all);
            }
            self.cells = rest;
            coarse.into_iter().for_each(|cell: Cell| self.split(cell.middle, cell.side / 4.0));
        }
        None
    }
}

impl Analysis<'_> {
    /// Finite bounds for a shape whose proven ones are endless, if there are any.
    pub(super) fn searched(&mut self, id: Id, shape: &Shape, level: f32) -> Option<Aabb> {
        let program = self.program;
        (level.is_finite() && self.may_be_finite(id, shape, level)).then_some(())?;
        // Setting up goes over the whole program.
        self.search_budget = self.search_budget.checked_sub(program.ops.len() / 4)?;
        self.is_fixed_in_its_space(id).then_some(())?;
        let (tape, frame) = (Tape::of_shape(program, id), Frame::provisional(program, self.values, &self.facts));
        let origin = match shape.form {
            Form::Primitive { center: Some(center), .. } => frame.value(center).truncate(),
            _ => Vec3::ZERO,
        };
        let axes = vec3(1.0, 1.0, f32::from(!shape.is_flat));
        let evaluator = Evaluator::new(program, &frame, &tape).ok()?;
        let mut search = Search {
            evaluator,
            tape: &tape,
            level,
            origin: origin * axes,
            axes,
            cells: Vec::new(),
            bricks: 0,
            is_endless: false,
        };
        let weight: usize = tape.instructions.iter().map(|instruction| program.node(instruction.op).weight()).sum();
        let found = search.run(MOST_BRICKS.min(self.search_budget / weight));
        self.search_budget = self.search_budget.saturating_sub(search.bricks * weight);
        found
    }

    /// Whether it is more than a plane, or than what an operand that is truly endless makes of it.
    fn may_be_finite(&self, id: Id, shape: &Shape, level: f32) -> bool {
        let varies = self.varying_inputs(id).next().is_some();
        match shape.form {
            Form::Primitive { .. } => varies || !self.rules(id).planar,
            Form::Adjust { .. } => false,
            Form::Combine { operands: [_, second], .. } => match self.rules(id).join {
                Some(Join::Union | Join::Marking) => false,
                Some(Join::Subtraction) => self.is_endless(second),
                _ => true,
            },
            Form::Modify { operand, .. } => varies || !self.is_endless(operand),
            Form::Gather { operand, .. } => {
                self.is_endless(operand)
                    && !self.bounds_of(id, shape, level, [Aabb::centred(Vec3::ONE); 2]).is_endless()
            }
        }
    }

    /// Whether it is the same in every copy of the repeats around it and, where those are free, at any time and for
    /// any value of the parameters.
    fn is_fixed_in_its_space(&self, shape: Id) -> bool {
        let (program, point) = (self.program, self.program.node(shape).point);
        let (mut seen, mut open) = (FxHashSet::from_iter([point]), vec![shape]);
        while let Some(id) = open.pop() {
            let is_free = self.is_free && matches!(program[id].action, Action::Time | Action::Parameter(_));
            if is_free || program.varies(id) && id < point {
                return false;
            }
            program[id].each_source(true, |source| open.extend(seen.insert(source).then_some(source)));
        }
        true
    }
}
