//! Shortening a list, once it is known which side of each operator wins throughout a cell.

use pomelo_nodes::Join;

use crate::{Form, Frame, Program, Step, Tape};

/// One instruction of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry(pub u32);

impl Entry {
    /// It matters only to surfaces.
    pub const COSMETIC: u32 = 1 << 31;
    /// The accumulator's side has lost: a fold gives just its primitive, and a combine just its saved operand.
    pub const ALONE: u32 = 1 << 30;

    pub(crate) fn new(index: usize, is_cosmetic: bool) -> Self {
        Self(index as u32 | if is_cosmetic { Self::COSMETIC } else { 0 })
    }

    pub fn index(self) -> usize {
        (self.0 & !(Self::COSMETIC | Self::ALONE)) as usize
    }

    pub fn is_cosmetic(self) -> bool {
        self.0 & Self::COSMETIC != 0
    }

    pub fn is_alone(self) -> bool {
        self.0 & Self::ALONE != 0
    }
}

/// Which operands of an operator matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Choice {
    First = 1,
    Second = 2,
    Both = 3,
}

impl Choice {
    /// From each side's distance at the middle of a cell, and how far apart they must be for one to win throughout.
    #[inline(always)]
    pub(crate) fn between(join: Join, a: f32, b: f32, margin: f32) -> Self {
        let lead_of_first = match join {
            Join::Union => b - a,
            Join::Intersection => a - b,
            // The cut faces take their material from the first side, so it never goes.
            Join::Subtraction => (a + b).max(0.0),
        };
        match lead_of_first {
            _ if lead_of_first > margin => Self::First,
            _ if -lead_of_first > margin => Self::Second,
            _ => Self::Both,
        }
    }
}

impl Tape {
    /// Puts in `shorter` the entries of `list` that the result still depends on, given the choice at each place.
    pub fn shorten(
        &self,
        program: &Program,
        list: &[Entry],
        choice: impl Fn(usize) -> Choice,
        shorter: &mut Vec<Entry>,
    ) {
        shorter.clear();
        let mut live = Self::ACCUMULATOR;
        // The register of the entry added last, if all that entry does is to load it for the last time.
        let mut reloaded = 0;
        for (place, &(mut entry)) in list.iter().enumerate().rev() {
            let instruction = &self.instructions[entry.index()];
            if live & instruction.writes == 0 {
                continue;
            }
            let mut reads = instruction.reads;
            if let Step::Fold { .. } | Step::Combine { .. } = instruction.step {
                let is_swapped = instruction.step == Step::Combine { saved: 0 };
                match (choice(place), is_swapped) {
                    _ if entry.is_alone() => {}
                    (Choice::Both, _) => {}
                    (Choice::First, false) | (Choice::Second, true) => continue,
                    _ => entry.0 |= Entry::ALONE,
                }
            }
            let mut loads = 0;
            if entry.is_alone() {
                reads &= !Self::ACCUMULATOR;
                if let (Step::Combine { saved }, Some(Form::Combine { operands, .. })) =
                    (instruction.step, program[instruction.op].shape().map(|shape| &shape.form))
                {
                    reads = self.bit(operands[saved]);
                    loads = reads & !live & !Self::HIGH_REGISTERS;
                }
            }
            live = live & !(instruction.writes & !Self::HIGH_REGISTERS) | reads;
            if instruction.step == Step::Save && instruction.writes == reloaded {
                shorter.pop();
            } else {
                shorter.push(entry);
            }
            reloaded = loads;
        }
        shorter.reverse();
    }

    /// The list that gives the surface outside the frame's detail.
    pub fn outside(&self, program: &Program, frame: &Frame) -> Vec<Entry> {
        let mut list = Vec::new();
        self.shorten(program, &self.whole, |place| frame.facts(self.instructions[place].op).outside, &mut list);
        list
    }
}
