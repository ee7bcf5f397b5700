//! An interpreter for tapes, as a shader.
//!
//! A [`Dialect`] is the set of formulas and features that one interpreter knows. Any tape within it runs with no
//! compile, once [`Code`] has packed it into records of 16-byte words. A list entry points at a record's head:
//!
//! | Word | Holds |
//! |---|---|
//! | -6 to -4 | Only for a primitive under a transform: its translation, rotation and scale |
//! | -3 | For pruning: a primitive's slope or another shape's extra, then gain, reach and stretch |
//! | -2 | Registers read, registers written, material and cut material, flags |
//! | -1 | A primitive's rotation |
//! | 0 | Step and opcodes, register and wired inputs, then two numbers |
//! | 1.. | More numbers. A primitive's start with its centre |
//!
//! An input that varies from point to point is *wired*: its first number is replaced by that of a register.

mod code;
mod dialect;
mod layout;
mod unrolled;

pub use code::{Code, Palette};
pub use dialect::{Dialect, MAX_REGISTERS};
pub use unrolled::Unrolled;
