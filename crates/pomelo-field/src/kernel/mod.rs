//! Runs a WGSL function on the CPU. naga parses and validates it, `compile` turns it into scalar instructions with
//! masks in place of branches, and each instruction then works on a row of many points at once.

mod compile;
mod expression;
mod maths;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Vec4;
use pomelo_nodes::Function;
use rustc_hash::FxHashMap;

/// The most turns that all of a function's loops take in one call.
const MAX_TURNS: u32 = 1 << 20;

#[derive(Clone, Debug, thiserror::Error)]
pub enum KernelError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0} cannot be used in a formula")]
    Unsupported(String),
}

/// The place of a row. It holds floats, or the bits of integers, or masks of all ones for true.
type Row = u32;

#[derive(Clone, Copy, Debug)]
enum Operation {
    Copy,
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Min,
    Max,
    Sqrt,
    Floor,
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
    IntegerMultiply,
    ShiftRight,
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
    args: [Row; 3],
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
        static COMPILED: LazyLock<Mutex<FxHashMap<u64, Arc<Kernel>>>> = LazyLock::new(Mutex::default);
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = compiled.get(&function.id) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(compile::compile(function)?);
        compiled.insert(function.id, kernel.clone());
        Ok(kernel)
    }

    /// Makes room in `rows`, and gives the ones that the arguments go in, one after another.
    pub(crate) fn arguments<'a, const N: usize>(&self, rows: &'a mut Vec<[f32; N]>) -> &'a mut [[f32; N]] {
        if rows.len() < self.rows {
            rows.resize(self.rows, [0.0; N]);
        }
        rows
    }

    pub(crate) fn result<'a, const N: usize>(&self, rows: &'a [[f32; N]], component: usize) -> &'a [f32; N] {
        &rows[self.results[component.min(self.results.len() - 1)] as usize]
    }

    /// Runs it for one point. A number fills every component of the result.
    pub fn run_once(&self, args: impl Iterator<Item = Vec4>, table: &[Vec4], rows: &mut Vec<[f32; 1]>) -> Vec4 {
        let scalars = args.zip(&self.widths).flat_map(|(arg, &width)| arg.to_array().into_iter().take(width));
        self.arguments(rows).iter_mut().zip(scalars).for_each(|(row, scalar)| *row = [scalar]);
        self.run(rows, table);
        Vec4::from_array([0, 1, 2, 3].map(|component| self.result(rows, component)[0]))
    }

    #[inline(always)]
    pub(crate) fn run<const N: usize>(&self, rows: &mut [[f32; N]], table: &[Vec4]) {
        for &(row, bits) in &self.constants {
            rows[row as usize] = [f32::from_bits(bits); N];
        }
        let (mut next, mut turns) = (0, 0);
        while let Some(&Instruction { operation, out, args }) = self.code.get(next) {
            next += 1;
            let (a, b, c) = (&rows[args[0] as usize], &rows[args[1] as usize], &rows[args[2] as usize]);
            let mut result = [0.0; N];
            macro_rules! floats {
                (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
                    for lane in 0..N {
                        let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                        result[lane] = $value;
                    }
                };
            }
            macro_rules! bits {
                (|$a:ident, $b:ident| $value:expr) => {
                    floats!(|a, b, _| {
                        let ($a, $b) = (a.to_bits(), b.to_bits());
                        f32::from_bits($value)
                    })
                };
            }
            match operation {
                Operation::Copy => result = *a,
                Operation::Add => floats!(|a, b, _| a + b),
                Operation::Subtract => floats!(|a, b, _| a - b),
                Operation::Multiply => floats!(|a, b, _| a * b),
                Operation::MultiplyAdd => floats!(|a, b, c| a * b + c),
                Operation::Divide => floats!(|a, b, _| a / b),
                Operation::Min => floats!(|a, b, _| if a < b { a } else { b }),
                Operation::Max => floats!(|a, b, _| if a > b { a } else { b }),
                Operation::Sqrt => floats!(|a, _, _| a.sqrt()),
                Operation::Floor => floats!(|a, _, _| a.floor()),
                Operation::Less => floats!(|a, b, _| f32::from_bits(mask(a < b))),
                Operation::LessOrEqual => floats!(|a, b, _| f32::from_bits(mask(a <= b))),
                Operation::Equal => floats!(|a, b, _| f32::from_bits(mask(a == b))),
                Operation::And => bits!(|a, b| a & b),
                Operation::AndNot => bits!(|a, b| a & !b),
                Operation::Or => bits!(|a, b| a | b),
                Operation::Xor => bits!(|a, b| a ^ b),
                Operation::Select => floats!(|a, b, c| if a.to_bits() != 0 { b } else { c }),
                Operation::IntegerAdd => bits!(|a, b| a.wrapping_add(b)),
                Operation::IntegerMultiply => bits!(|a, b| a.wrapping_mul(b)),
                Operation::ShiftRight => bits!(|a, b| a.wrapping_shr(b)),
                Operation::Float(function) => floats!(|a, b, _| function(a, b)),
                Operation::Bits(function) => bits!(|a, b| function(a, b)),
                Operation::Table(component) => {
                    floats!(|a, _, _| table.get(a.to_bits() as usize).map_or(0.0, |row| row[component.into()]));
                }
                Operation::SkipIfNone => {
                    if a.iter().fold(0, |any, lane| any | lane.to_bits()) == 0 {
                        next = out as usize;
                    }
                    continue;
                }
                Operation::Repeat => {
                    turns += 1;
                    if turns < MAX_TURNS {
                        next = out as usize;
                    }
                    continue;
                }
            }
            rows[out as usize] = result;
        }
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
