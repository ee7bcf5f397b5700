//! Runs a WGSL function on the CPU. naga parses and validates it, `compile` turns it into scalar instructions with
//! masks in place of branches, `link` fits those to one use of the function, and `run` has each instruction work on a
//! row of many points at once.

mod compile;
mod expression;
mod instruction;
mod link;
mod maths;
mod numbers;
mod run;
mod statement;
mod tighten;

use std::collections::hash_map::Entry;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use glam::Vec4;
use pomelo_nodes::Function;
use pomelo_nodes::wgsl::Item;
use rustc_hash::FxHashMap;

use instruction::{Instruction, Operation, UNIFORM, part};
pub(crate) use instruction::{Row, mask};
pub(crate) use link::{Linker, Routine};

#[derive(Clone, Debug, thiserror::Error)]
pub enum KernelError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0} cannot be used in a formula")]
    Unsupported(String),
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
        type Kept = (Arc<Kernel>, Weak<Item>);
        static COMPILED: LazyLock<Mutex<FxHashMap<u64, Kept>>> = LazyLock::new(Mutex::default);
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((kernel, _)) = compiled.get(&function.id) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(compile::compile(function)?);
        // Each version of a user's code is a new function, so a kernel is kept no longer than its text.
        compiled.retain(|_, (_, text)| text.strong_count() > 0);
        compiled.insert(function.id, (kernel.clone(), function.items.last().map(Arc::downgrade).unwrap_or_default()));
        Ok(kernel)
    }

    /// Runs it for one point. A number fills every component of the result.
    pub fn run_once(&self, args: impl Iterator<Item = Vec4>, table: &[Vec4], rows: &mut Vec<[f32; 1]>) -> Vec4 {
        rows.resize(self.rows.max(rows.len()), [0.0]);
        let scalars = args.zip(&self.widths).flat_map(|(arg, &width)| arg.to_array().into_iter().take(width));
        rows.iter_mut().zip(scalars).for_each(|(row, scalar)| *row = [scalar]);
        self.constants.iter().for_each(|&(row, bits)| rows[row as usize] = [f32::from_bits(bits)]);
        run::for_one_point(&self.code, rows, table);
        Vec4::from_array([0, 1, 2, 3].map(|component| rows[part(&self.results, component) as usize][0]))
    }
}

/// Kernels that are found without taking a lock.
#[derive(Default)]
pub(crate) struct Kernels(FxHashMap<u64, Arc<Kernel>>);

impl Kernels {
    pub fn get(&mut self, function: &Function) -> Result<&Arc<Kernel>, KernelError> {
        Ok(match self.0.entry(function.id) {
            Entry::Occupied(found) => found.into_mut(),
            Entry::Vacant(missing) => missing.insert(Kernel::of(function)?),
        })
    }
}
