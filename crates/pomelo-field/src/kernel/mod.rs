//! Runs a WGSL function on the CPU. naga parses and validates it, `compile` turns it into scalar instructions with
//! masks in place of branches, `link` fits those to one use of the function, and `run` has each instruction work on a
//! row of many points at once.

mod compile;
mod expression;
mod link;
mod maths;
mod numbers;
mod run;
mod tighten;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Vec4;
use pomelo_nodes::Function;
use rustc_hash::FxHashMap;

pub(crate) use link::{Linker, Routine};

#[derive(Clone, Debug, thiserror::Error)]
pub enum KernelError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0} cannot be used in a formula")]
    Unsupported(String),
}

/// The place of a row. It holds floats, or the bits of integers, or masks of all ones for true.
pub(crate) type Row = u32;

/// Marks an argument that is no row, but the place of one number for all points.
const UNIFORM: Row = 1 << 31;

#[derive(Clone, Copy, Debug)]
enum Operation {
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Sqrt,
    /// Of the vector that its three arguments make.
    Length,
    Floor,
    Ceil,
    Round,
    Trunc,
    Sign,
    Remainder,
    Atan2,
    /// Of the first argument, in radians, plus the second, in whole turns.
    Sine,
    Less,
    LessOrEqual,
    Equal,
    And,
    AndNot,
    Or,
    Xor,
    /// The second where the first is true, and the third elsewhere.
    Select,
    IntegerAdd,
    IntegerSubtract,
    IntegerMultiply,
    IntegerMin,
    IntegerMax,
    IntegerDivide,
    IntegerLess,
    IntegerLessOrEqual,
    IntegerEqual,
    ShiftLeft,
    ShiftRight,
    ToInteger,
    FromInteger,
    FromUnsigned,
    // Two operations in one, where the third argument goes to the second.
    MultiplyAdd,
    MultiplyMultiply,
    SubtractAdd,
    SubtractAnd,
    SubtractMax,
    MaxMax,
    MinAdd,
    Float(fn(f32, f32) -> f32),
    Bits(fn(u32, u32) -> u32),
    /// This component of a row of the table.
    Table(u8),
    /// Goes to the instruction numbered `out` if no point's first argument is true.
    SkipIfNone,
    /// Goes back to the instruction numbered `out`.
    Repeat,
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    operation: Operation,
    out: Row,
    /// The first stands in for any that the operation does not take.
    args: [Row; 3],
}

impl Instruction {
    fn is_jump(&self) -> bool {
        matches!(self.operation, Operation::SkipIfNone | Operation::Repeat)
    }
}

#[derive(Debug)]
pub struct Kernel {
    /// How many rows each parameter fills, from the first row on.
    widths: Vec<usize>,
    constants: Vec<(Row, u32)>,
    code: Vec<Instruction>,
    results: Vec<Row>,
    rows: usize,
}

impl Kernel {
    pub fn of(function: &Function) -> Result<Arc<Self>, KernelError> {
        type Kept = (Arc<Kernel>, Option<std::sync::Weak<pomelo_nodes::wgsl::Item>>);
        static COMPILED: LazyLock<Mutex<FxHashMap<u64, Kept>>> = LazyLock::new(Mutex::default);
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((kernel, _)) = compiled.get(&function.id) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(compile::compile(function)?);
        // Each version of a user's code is a new function, so a kernel is kept no longer than its text.
        compiled.retain(|_, (_, text)| text.as_ref().is_some_and(|text| text.strong_count() > 0));
        compiled.insert(function.id, (kernel.clone(), function.items.last().map(Arc::downgrade)));
        Ok(kernel)
    }

    /// Runs it for one point. A number fills every component of the result.
    pub fn run_once(&self, args: impl Iterator<Item = Vec4>, table: &[Vec4], rows: &mut Vec<[f32; 1]>) -> Vec4 {
        rows.resize(self.rows.max(rows.len()), [0.0]);
        let scalars = args.zip(&self.widths).flat_map(|(arg, &width)| arg.to_array().into_iter().take(width));
        rows.iter_mut().zip(scalars).for_each(|(row, scalar)| *row = [scalar]);
        self.constants.iter().for_each(|&(row, bits)| rows[row as usize] = [f32::from_bits(bits)]);
        run::for_one_point(&self.code, rows, table);
        Vec4::from_array([0, 1, 2, 3].map(|component| rows[expression::part(&self.results, component) as usize][0]))
    }
}

#[inline(always)]
fn mask(truth: bool) -> u32 {
    u32::from(truth).wrapping_neg()
}

/// Kernels that are found without taking a lock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kernels(FxHashMap<u64, Arc<Kernel>>);

impl Kernels {
    pub fn get(&mut self, function: &Function) -> Result<&Arc<Kernel>, KernelError> {
        Ok(match self.0.entry(function.id) {
            std::collections::hash_map::Entry::Occupied(found) => found.into_mut(),
            std::collections::hash_map::Entry::Vacant(missing) => missing.insert(Kernel::of(function)?),
        })
    }
}
