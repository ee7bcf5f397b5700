//! How much one ray may compute. A ray cannot be cut into submissions, so past this it would trip the GPU's watchdog.

use glam::Vec4;
use pomelo_codegen::{MOST_SEARCH_STEPS, STRIDES};
use pomelo_field::{Program, Step, Tape};

/// In nodes. Either takes one thread of a fast GPU up to about a second.
pub const MOST_INTERPRETED: f32 = 1e6;
pub const MOST_COMPILED: f32 = 4e6;

/// More than a ray takes for its normal, its penumbra, its occlusion and its material.
const OTHER_SAMPLES: u32 = 6 * MOST_SEARCH_STEPS + 128;

/// What work.wgsl charges a ray, in nodes.
#[derive(Clone, Copy, Default)]
pub struct Workload {
    heaviest_instruction: f32,
    whole_tape: f32,
    /// One turn of the heaviest loop, without the loops inside it.
    copy: f32,
}

impl Workload {
    pub fn of(program: &Program, tape: &Tape) -> Self {
        let (mut load, mut open_loops) = (Self::default(), Vec::new());
        for instruction in &tape.instructions {
            let op = instruction.leaf(program).map_or(instruction.op, |leaf| leaf.primitive);
            let weight = program.node(op).weight() as f32;
            load.heaviest_instruction = load.heaviest_instruction.max(weight);
            load.whole_tape += weight;
            open_loops.last_mut().into_iter().for_each(|body| *body += weight);
            match instruction.step {
                Step::Begin => open_loops.push(0.0),
                Step::End => load.copy = load.copy.max(open_loops.pop().unwrap_or(0.0)),
                _ => {}
            }
        }
        load
    }

    /// Whether a ray is sure to stay within any allowance. It marches to a surface, and from there to the light.
    pub fn is_light(self, max_steps: u32) -> bool {
        self.copy == 0.0 && self.whole_tape * (2 * (max_steps + STRIDES) + OTHER_SAMPLES) as f32 <= MOST_INTERPRETED
    }

    /// `frame.work`.
    pub fn packed(self, allowance: f32) -> Vec4 {
        Vec4::new(self.heaviest_instruction, self.whole_tape, self.copy, allowance)
    }
}
