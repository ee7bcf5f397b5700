//! Which instructions pruning can only keep or drop together.

use crate::{Step, Tape, lanes_of};

/// Who is yet to read a register, going backward through a tape.
#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// Only this company, and always.
    Company(usize),
    Several,
}

impl Readers {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, one) | (one, Self::None) => one,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

impl Tape {
    /// For each instruction, a number that it shares only with ones that are in just the same lists. None if there
    /// are so many registers that pruning does not tell them apart.
    pub fn companies(&self) -> Option<Vec<usize>> {
        if self.register_count > Self::HIGH_REGISTERS.ilog2() as usize {
            return None;
        }
        let mut readers = [Readers::None; 32];
        let (mut companies, mut open_loops) = (vec![0; self.instructions.len()], Vec::new());
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            let written = lanes_of(instruction.writes.into());
            let wanted = written.map(|register| std::mem::replace(&mut readers[register], Readers::None));
            let company = match (instruction.step, wanted.fold(Readers::None, Readers::and)) {
                (Step::Begin, _) => open_loops.pop()?,
                // An operator drops out where a side has lost, and so may the saving of that side.
                (Step::Fold { .. } | Step::Combine { .. } | Step::Save, _) => index,
                (_, Readers::Company(company)) => company,
                _ => index,
            };
            companies[index] = company;
            open_loops.extend((instruction.step == Step::End).then_some(company));
            for register in lanes_of(instruction.reads.into()) {
                let is_always_read = match instruction.step {
                    Step::Fold { .. } => 1 << register != Self::ACCUMULATOR,
                    Step::Combine { .. } | Step::Save => false,
                    _ => true,
                };
                let reader = if is_always_read { Readers::Company(company) } else { Readers::Several };
                readers[register] = readers[register].and(reader);
            }
        }
        Some(companies)
    }
}
