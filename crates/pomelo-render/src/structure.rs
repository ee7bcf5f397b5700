//! What follows from a program alone, whatever the time, and which way of drawing suits it.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;
use pomelo_codegen::live::Written;
use pomelo_codegen::machine::{Code, Dialect, Palette, Unrolled};
use pomelo_field::{Action, Beyond, Entry, Frame, Lattice, Program, Purpose, Step, Tape};

use crate::grid::Contents;
use crate::work::Workload;
use crate::{RenderError, Way};

/// Beyond this, a shader written for the scene takes too long to compile.
const LONGEST_WRITTEN_TAPE: usize = 600;

/// Neighbouring rays share the interpreter's code, but among many primitives they would each run their own.
const MOST_UNROLLED_PRIMITIVES: usize = 32;

/// So many values that vary with position outweigh a grid's lookups, and slow the interpreter.
const MANY_VALUES: usize = 4;

/// Pruning keeps all that any copy needs, which under this many repeats is nearly everything.
const DEEP_LOOPS: usize = 3;

pub struct Structure {
    pub program: Arc<Program>,
    pub palette: Palette,
    pub only_material: Option<u32>,
    pub workload: Workload,
    pub dialect: Result<Arc<Dialect>, RenderError>,
    written: OnceCell<Option<Written>>,
    unrolled: OnceCell<Option<Unrolled>>,
}

impl Structure {
    pub fn of(program: &Arc<Program>) -> Self {
        let (palette, tape) = (Palette::of(program), program.gpu_tape());
        Self {
            only_material: palette.only(program),
            dialect: Dialect::of(program, tape).map(Arc::new).map_err(Into::into),
            workload: Workload::of(program, tape),
            written: OnceCell::new(),
            unrolled: OnceCell::new(),
            program: program.clone(),
            palette,
        }
    }

    pub fn tape(&self) -> &Tape {
        self.program.gpu_tape()
    }

    pub fn fastest_way(&self, frame: &Frame, is_software: bool) -> Way {
        let steps = || self.tape().instructions.iter().map(|instruction| instruction.step);
        let length = steps().len();
        if length > LONGEST_WRITTEN_TAPE {
            return Way::Pruned;
        }
        let has_many_values = self.varying_values() >= MANY_VALUES;
        // A union of bare primitives costs the interpreter little, and a rewire then needs no new shader.
        let is_mostly_folds = 2 * steps().filter(|step| matches!(step, Step::Fold { .. })).count() > length;
        let primitives = steps().filter(|step| matches!(step, Step::Fold { .. } | Step::Primitive)).count();
        let animation_factor = if self.program.is_animated() { 2 } else { 1 };
        let longest_written = match (is_software, is_mostly_folds) {
            _ if self.escapes_the_grid(frame) || self.loop_depth() >= DEEP_LOOPS => LONGEST_WRITTEN_TAPE,
            (false, _) if has_many_values => 0,
            (false, _) => 24,
            // A CPU is slow to interpret registers, and to build a grid for each frame of an animation.
            (true, _) if has_many_values => LONGEST_WRITTEN_TAPE,
            (true, true) => 24 * animation_factor,
            (true, false) => 120 * animation_factor,
        };
        match () {
            _ if length <= longest_written => Way::Written,
            // A CPU runs both sides of every test, so unrolled code skips nothing there.
            _ if is_mostly_folds || is_software || primitives > MOST_UNROLLED_PRIMITIVES => Way::Pruned,
            _ => Way::Unrolled,
        }
    }

    /// How many values vary with position. One that differs from copy to copy counts as many.
    fn varying_values(&self) -> usize {
        let shaping = self.tape().whole.iter().filter(|entry| !entry.is_cosmetic());
        let weight = |entry: &Entry| match self.program[self.tape().instructions[entry.index()].op].action {
            Action::Call(_, Purpose::Output(_)) => 1,
            Action::Call(_, Purpose::Index) => MANY_VALUES,
            _ => 0,
        };
        shaping.map(weight).sum()
    }

    fn loop_depth(&self) -> usize {
        let depths = self.tape().instructions.iter().scan(0, |open, instruction| {
            *open = *open + usize::from(instruction.step == Step::Begin) - usize::from(instruction.step == Step::End);
            Some(*open)
        });
        depths.max().unwrap_or(0)
    }

    /// Whether most of the work lies in endless shapes that no grid covers.
    fn escapes_the_grid(&self, frame: &Frame) -> bool {
        frame.extent.beyond == Beyond::Anything
            && self.program.lattice(frame, self.tape()).is_none()
            && 6 * self.outside(frame).len() > self.tape().whole.len()
    }

    fn outside(&self, frame: &Frame) -> Vec<Entry> {
        if frame.extent.beyond == Beyond::Nothing { Vec::new() } else { self.tape().outside(&self.program, frame) }
    }

    pub fn written(&self) -> Option<&Written> {
        self.written.get_or_init(|| Written::new(&self.program)).as_ref()
    }

    /// Any frame gives the same.
    pub fn unrolled(&self, frame: &Frame) -> Option<&Unrolled> {
        let (Self { program, palette, dialect, unrolled, .. }, tape) = (self, self.tape());
        let unroll = || {
            let (dialect, mut code) = (dialect.as_ref().ok()?, Code::new(program, palette));
            code.add_records(program, frame, tape, palette, dialect);
            Unrolled::new(program, tape, dialect, &code)
        };
        unrolled.get_or_init(unroll).as_ref()
    }

    pub fn contents(&self, frame: &Frame, code: &Code, is_pruned: bool) -> Contents {
        let slope = self.program.root.map_or(1.0, |root| frame.facts(root).slope.max(1.0));
        let (detail, period, outside, outside_slope) = match self.program.lattice(frame, self.tape()) {
            Some(Lattice { period, cell, outside }) => (cell, period, outside, 1.0),
            None => {
                let outside_slope = if frame.extent.beyond == Beyond::Anything { slope } else { 1.0 };
                (frame.extent.detail, Vec3::ZERO, self.outside(frame), outside_slope)
            }
        };
        let lists = code.list(&self.tape().whole).chain(code.list(&outside)).collect();
        Contents { lists, slope, outside_slope, detail: is_pruned.then_some(detail), period }
    }
}
