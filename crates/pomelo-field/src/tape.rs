//! A program's per-point work as instructions for a machine with an accumulator and registers.
//!
//! The latest distance, with its surface, is in the accumulator. A union of many primitives is therefore one
//! instruction for each, and touches no register. A *list* of [`Entry`]s picks instructions from the tape: the whole
//! list gives the field everywhere, and a pruned one gives the same field inside its cell.

use crate::{Entry, Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Computes a value or a point into its register.
    Value,
    /// Puts a primitive in the accumulator. Here and in a fold, a GPU's tape takes any [`Leaf`](crate::Leaf) for one.
    Primitive,
    /// Combines the accumulator with this primitive, which is the operand on this side.
    Fold {
        primitive: Id,
        side: usize,
    },
    /// Combines the accumulator with a saved operand, which is the one on this side.
    Combine {
        saved: usize,
    },
    /// Passes the accumulator through the shape's call, if it has one, and changes its slope.
    Modify,
    /// Gives the accumulator the shape's material and colour.
    Paint,
    /// Copies the accumulator to the shape's register.
    Save,
    Load,
    /// Starts the loop that this shape gathers.
    Begin,
    /// Keeps the nearest copy so far, and goes round again if there is another.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub step: Step,
    pub op: Id,
    /// What it reads and writes, as sets of the bits that [`Tape::bit`] gives.
    pub reads: u32,
    pub writes: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub instructions: Vec<Instruction>,
    /// The list of every instruction.
    pub whole: Vec<Entry>,
    /// For each operation that is kept in a register, which.
    pub registers: Vec<Option<u32>>,
    pub register_count: usize,
    /// The operation that stands for the point it is run at, where that is not [`Id::POINT`].
    pub(crate) point: Option<Id>,
}

impl Tape {
    pub const ACCUMULATOR: u32 = 1 << 31;
    /// Stands for all the registers that have no bit of their own. Writing one says nothing about the others.
    pub const HIGH_REGISTERS: u32 = 1 << 30;

    /// The bit for an operation's register, or none if it has no register.
    pub fn bit(&self, id: Id) -> u32 {
        self.registers[id.index()].map_or(0, |register| 1 << register.min(30))
    }

    /// # Panics
    /// If the operation is not kept in one.
    pub fn register(&self, id: Id) -> usize {
        self.registers[id.index()].expect("the operation has a register") as usize
    }
}
