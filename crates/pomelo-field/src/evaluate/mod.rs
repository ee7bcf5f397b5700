//! Runs a tape on the CPU, for `N` points at a time. `plan` looks up all that each instruction needs, once, and
//! `machine` runs lists of them.

mod machine;
mod needs;
mod plan;

use std::array::from_fn;
use std::sync::Arc;

use glam::Vec3;
use pomelo_scene::Problem;

use crate::{Entry, Frame, Id, Needs, Program, Tape};
use machine::Extra;
use needs::Pruning;
use plan::Plan;

/// The rows of a register. A value keeps its components in the first four, and a shape uses them as follows.
const REGISTER_ROWS: usize = 7;
const DISTANCE: usize = 0;
const SLOPE: usize = 1;
/// Three rows.
const COLOR: usize = 2;
const MATERIAL: usize = 5;
/// The bits of an [`Id`].
const PRIMITIVE: usize = 6;

// The first row of each register that comes before the tape's own.
const ACCUMULATOR: usize = 0;
/// The primitive of a fold.
const FOLDED: usize = REGISTER_ROWS;
const POINT: usize = 2 * REGISTER_ROWS;
const SHARE: usize = POINT + 3;
/// Both corners of a repeated shape.
const CORNERS: usize = 3 * REGISTER_ROWS;
const TAPE_REGISTERS: usize = 4 * REGISTER_ROWS;

/// What a shape is made of at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub material: u16,
    /// sRGB, as the scene's look blends it.
    pub color: Vec3,
    /// The primitive that it belongs to.
    pub primitive: Option<Id>,
}

/// The surface at each point of a batch.
#[derive(Clone, Copy)]
pub struct Surfaces<const N: usize>([[f32; N]; REGISTER_ROWS]);

impl<const N: usize> Surfaces<N> {
    pub fn at(&self, lane: usize) -> Surface {
        Surface {
            material: self.0[MATERIAL][lane] as u16,
            color: Vec3::from_array(from_fn(|channel| self.0[COLOR + channel][lane])),
            primitive: Some(Id(self.0[PRIMITIVE][lane].to_bits())).filter(|&id| id != Id::NOTHING),
        }
    }
}

/// What is known of each cell of a batch.
pub struct Pruned<const N: usize> {
    /// At its middle.
    pub distances: [f32; N],
    /// Of the shapes that matter in it.
    pub slopes: [f32; N],
    /// For each place of the list, as [`Tape::shorten`] takes them.
    pub needs: Vec<Needs>,
}

/// `N` is at most 64. Cloning one is the cheap way to get another for each thread.
#[derive(Clone)]
pub struct Evaluator<'a, const N: usize = 64> {
    program: &'a Program,
    tape: &'a Tape,
    plan: Arc<Plan>,
    memory: Vec<f32>,
    /// Kept for its buffer.
    pruning: Pruning<N>,
}

/// The floats in a cache line. Rows that straddle lines take twice as long to read.
const LINE: usize = 16;

impl<'a, const N: usize> Evaluator<'a, N> {
    pub fn new(program: &'a Program, frame: &'a Frame, tape: &'a Tape) -> Result<Self, Problem> {
        const { assert!(N <= 64) };
        let plan = Arc::new(Plan::new(program, frame, tape)?);
        Ok(Self { program, tape, memory: vec![0.0; plan.rows * N + LINE], plan, pruning: Pruning::default() })
    }

    /// The distance and surface at any number of points, from the whole tape.
    pub fn probe(&mut self, points: &[Vec3]) -> Vec<(f32, Surface)> {
        let mut results = Vec::with_capacity(points.len());
        for batch in points.chunks(N) {
            let lanes = from_fn(|axis| from_fn(|lane| batch[lane.min(batch.len() - 1)][axis]));
            let (distances, surfaces) = self.surfaces(&self.tape.whole, &lanes);
            results.extend((0..batch.len()).map(|lane| (distances[lane], surfaces.at(lane))));
        }
        results
    }

    /// `points` holds all the x, then all the y, then all the z.
    pub fn distances(&mut self, list: &[Entry], points: &[[f32; N]; 3]) -> [f32; N] {
        self.run(list, points, Extra::Nothing)[DISTANCE]
    }

    pub fn surfaces(&mut self, list: &[Entry], points: &[[f32; N]; 3]) -> ([f32; N], Surfaces<N>) {
        let rows = self.run(list, points, Extra::Surfaces);
        (rows[DISTANCE], Surfaces(from_fn(|row| rows[row])))
    }

    /// Finds which operands matter within `radius` of each of `middles`.
    pub fn prune(&mut self, list: &[Entry], middles: &[[f32; N]; 3], radius: f32) -> Pruned<N> {
        let mut pruning = std::mem::take(&mut self.pruning);
        (pruning.radius, pruning.needs) = (radius, vec![[0; 2]; list.len()]);
        let rows = self.run(list, middles, Extra::Needs(&mut pruning));
        let pruned =
            Pruned { distances: rows[DISTANCE], slopes: rows[SLOPE], needs: std::mem::take(&mut pruning.needs) };
        self.pruning = pruning;
        pruned
    }

    /// Gives the accumulator.
    fn run(&mut self, list: &[Entry], points: &[[f32; N]; 3], extra: Extra<N>) -> &[[f32; N]] {
        let start = self.memory.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let rows = self.memory[start..].as_chunks_mut().0;
        rows[POINT..POINT + 3].copy_from_slice(points);
        machine::run(&self.plan, &self.program.table, rows, list, extra);
        &rows[ACCUMULATOR..]
    }
}
