//! Fits kernels to one way of using them. Arguments are read where they lie, and whatever is the same at every point
//! is computed once, ahead of the points.

use glam::Vec4;

use super::tighten::{TEMPORARY, tighten};
use super::{Instruction, Kernel, Operation, Row, UNIFORM, part, run};

#[derive(Debug, Default)]
pub struct Routine {
    /// The uniforms before `setup` has run: constants, and room for the rest.
    uniforms: Vec<f32>,
    /// The places among them of the arguments.
    arguments: Vec<Row>,
    setup: Vec<Instruction>,
    code: Vec<Instruction>,
    /// How many rows it runs on, its temporaries being last.
    pub rows: usize,
}

impl Routine {
    /// Adds to `all` the uniforms for a call with these uniform arguments.
    pub fn prepare(&self, arguments: &[f32], table: &[Vec4], all: &mut Vec<f32>) {
        let start = all.len();
        all.extend(&self.uniforms);
        self.arguments.iter().zip(arguments).for_each(|(&place, &value)| all[start + place as usize] = value);
        run::for_one_point(&self.setup, all[start..].as_chunks_mut().0, table);
    }

    #[inline(always)]
    pub fn run<const N: usize>(&self, rows: &mut [[f32; N]], uniforms: &[f32], table: &[Vec4]) {
        run::for_each_point(&self.code, rows, uniforms, table);
    }
}

#[derive(Default)]
pub struct Linker {
    routine: Routine,
    /// For each temporary, whether it is a variable, which is written more than once.
    is_variable: Vec<bool>,
}

impl Linker {
    /// The next of the arguments that [`Routine::prepare`] is given.
    pub fn uniform_argument(&mut self) -> Row {
        let uniform = self.uniform(0.0);
        self.routine.arguments.push(uniform ^ UNIFORM);
        uniform
    }

    fn uniform(&mut self, value: f32) -> Row {
        self.routine.uniforms.push(value);
        (self.routine.uniforms.len() as Row - 1) | UNIFORM
    }

    fn temporary(&mut self, is_variable: bool) -> Row {
        self.is_variable.push(is_variable);
        (self.is_variable.len() as Row - 1) | TEMPORARY
    }

    fn emit(&mut self, operation: Operation, args: [Row; 3]) -> Row {
        let is_variable = |row: Row| row & TEMPORARY != 0 && self.is_variable[(row ^ TEMPORARY) as usize];
        if matches!(operation, Operation::Copy) && !is_variable(args[0]) {
            args[0]
        } else if args.iter().all(|arg| arg & UNIFORM != 0) {
            let out = self.uniform(0.0);
            self.routine.setup.push(Instruction { operation, out: out ^ UNIFORM, args: args.map(|arg| arg ^ UNIFORM) });
            out
        } else {
            let out = self.temporary(false);
            self.routine.code.push(Instruction { operation, out, args });
            out
        }
    }

    pub fn subtract(&mut self, a: Row, b: Row) -> Row {
        self.emit(Operation::Subtract, [a, b, a])
    }

    /// Writes a call out in place, and gives its results.
    pub fn call(&mut self, kernel: &Kernel, args: &[Row]) -> Vec<Row> {
        let mut linked = vec![0; kernel.rows];
        linked[..args.len()].copy_from_slice(args);
        for &(row, bits) in &kernel.constants {
            linked[row as usize] = self.uniform(f32::from_bits(bits));
        }
        // With no jumps, each write can simply make a new value.
        let mut writes = vec![0; kernel.rows];
        if kernel.code.iter().any(Instruction::is_jump) {
            kernel.code.iter().filter(|it| !it.is_jump()).for_each(|it| writes[it.out as usize] += 1);
        }
        for row in (0..kernel.rows).filter(|&row| writes[row] > 1) {
            linked[row] = self.temporary(true);
        }
        let (start, mut places) = (self.routine.code.len(), Vec::new());
        for instruction in &kernel.code {
            places.push(self.routine.code.len() as Row);
            let (args, out) = (instruction.args.map(|arg| linked[arg as usize]), instruction.out as usize);
            if instruction.is_jump() {
                self.routine.code.push(Instruction { args, ..*instruction });
            } else if writes[out] > 1 {
                self.routine.code.push(Instruction { args, out: linked[out], ..*instruction });
            } else {
                linked[out] = self.emit(instruction.operation, args);
            }
        }
        places.push(self.routine.code.len() as Row);
        for jump in self.routine.code[start..].iter_mut().filter(|instruction| instruction.is_jump()) {
            jump.out = places[jump.out as usize];
        }
        kernel.results.iter().map(|&row| linked[row as usize]).collect()
    }

    /// The routine that leaves `results` in the rows `out`, with its temporaries from `first_free` on. Only a single
    /// result may replace an argument.
    pub fn finish(mut self, results: &[Row], out: std::ops::Range<Row>, first_free: Row) -> Routine {
        for (index, out) in out.enumerate() {
            let args = [part(results, index); 3];
            self.routine.code.push(Instruction { operation: Operation::Copy, out, args });
        }
        self.routine.rows = tighten(&mut self.routine.code, &self.is_variable, first_free) as usize;
        self.routine
    }
}
