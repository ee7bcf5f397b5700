//! Shortening a list, once it is known which side of each operator wins throughout a cell.

use crate::{Frame, Id, Program, Step, Tape};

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

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !(Self::COSMETIC | Self::ALONE)) as usize
    }

    #[inline]
    pub fn is_cosmetic(self) -> bool {
        self.0 & Self::COSMETIC != 0
    }

    #[inline]
    pub fn is_alone(self) -> bool {
        self.0 & Self::ALONE != 0
    }
}

/// Which operands of an operator matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    First,
    Second,
    Both,
}

/// For each operand of an operator, the cells in which it matters, at one bit a cell.
pub type Needs = [u64; 2];

/// The places of the bits that are set, from the lowest.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The cells that keep an entry, those that keep it alone, and those where it then only loads a register for the
/// last time.
#[derive(Clone, Copy, Default)]
struct Fate {
    kept: u64,
    alone: u64,
    last_load: u64,
}

impl Tape {
    /// For each of `cells`, from the lowest, the entries of `list` that the result still depends on, given the needs
    /// at each place.
    pub fn shorten(&self, program: &Program, list: &[Entry], needs: &[Needs], cells: u64) -> Vec<Vec<Entry>> {
        let fates = self.fates(program, list, needs, cells);
        let mut lists = vec![Vec::new(); cells.checked_ilog2().map_or(0, |last| last as usize + 1)];
        lanes_of(cells).for_each(|cell| lists[cell].reserve(list.len().min(16)));
        for (&entry, fate) in list.iter().zip(fates) {
            for cell in lanes_of(fate.kept & !fate.alone) {
                lists[cell].push(entry);
            }
            for cell in lanes_of(fate.alone) {
                let saves_it = |previous: &mut Entry| {
                    let previous = &self.instructions[previous.index()];
                    previous.step == Step::Save && Some(previous.writes) == self.saved_operand(program, entry)
                };
                if fate.last_load >> cell & 1 == 0 || lists[cell].pop_if(saves_it).is_none() {
                    lists[cell].push(Entry(entry.0 | Entry::ALONE));
                }
            }
        }
        lanes_of(cells).map(|cell| std::mem::take(&mut lists[cell])).collect()
    }

    /// The bit of the register that a combine reads its other side from.
    fn saved_operand(&self, program: &Program, entry: Entry) -> Option<u32> {
        let instruction = &self.instructions[entry.index()];
        let Step::Combine { saved } = instruction.step else { return None };
        Some(self.bit(program[instruction.op].shape()?.operands()[saved]))
    }

    /// Goes backward through the list, knowing for each register the cells that are yet to read it.
    fn fates(&self, program: &Program, list: &[Entry], needs: &[Needs], cells: u64) -> Vec<Fate> {
        let registers = |bits: u32| lanes_of(bits.into());
        let mut live = [0u64; 32];
        live[Self::ACCUMULATOR.ilog2() as usize] = cells;
        let mut fates = vec![Fate::default(); list.len()];
        for ((&entry, needs), fate) in list.iter().zip(needs).zip(&mut fates).rev() {
            let instruction = &self.instructions[entry.index()];
            let [accumulated, other] = match instruction.step {
                _ if entry.is_alone() => [0, !0],
                Step::Combine { saved: 0 } | Step::Fold { side: 0, .. } => [needs[1], needs[0]],
                Step::Combine { .. } | Step::Fold { .. } => *needs,
                _ => [!0; 2],
            };
            fate.kept = registers(instruction.writes).fold(0, |wanted, register| wanted | live[register]) & other;
            if fate.kept == 0 {
                continue;
            }
            fate.alone = fate.kept & !accumulated;
            let saved = self.saved_operand(program, entry);
            if let Some(saved) = saved.filter(|&saved| saved != Self::HIGH_REGISTERS) {
                fate.last_load = fate.alone & !live[saved.ilog2() as usize];
            }
            registers(instruction.writes & !Self::HIGH_REGISTERS).for_each(|register| live[register] &= !fate.kept);
            registers(instruction.reads).for_each(|register| live[register] |= fate.kept & !fate.alone);
            let reads_alone = saved.unwrap_or(instruction.reads & !Self::ACCUMULATOR);
            registers(reads_alone).for_each(|register| live[register] |= fate.alone);
        }
        fates
    }

    /// The list that gives the surface outside the frame's detail.
    pub fn outside(&self, program: &Program, frame: &Frame) -> Vec<Entry> {
        self.chosen(program, |operator| frame.facts(operator).outside)
    }

    /// The list that is left by one choice for each operator.
    pub(crate) fn chosen(&self, program: &Program, choice: impl Fn(Id) -> Choice) -> Vec<Entry> {
        let needs = self.instructions.iter().map(|instruction| {
            [Choice::Second, Choice::First].map(|without| u64::from(choice(instruction.op) != without))
        });
        self.shorten(program, &self.whole, &needs.collect::<Vec<_>>(), 1).remove(0)
    }
}
