//! What to draw.

use std::sync::{Arc, LazyLock};

use glam::UVec2;
use pomelo_codegen::Style;
use pomelo_field::{Program, Setup};
use pomelo_scene::Problem;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Aids, Layer};

/// How a scene is traced. All give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Way {
    /// Whichever of the next three suits the scene and the GPU.
    #[default]
    Automatic,
    /// A shader written for the scene, unless it is too large for one.
    Written,
    /// The interpreter, over the pruned grid.
    Pruned,
    /// A shader written for the scene, over the pruned grid, unless it is too large for one.
    Unrolled,
    /// Like `Pruned`, with the interpreter for every kind, which stands in while a rewired scene's shader compiles.
    General,
    /// The exported shader's code with every sample traced, and nothing to speed it up.
    Plain,
    /// The interpreter with nothing pruned and every sample traced five times as finely, to measure the others against.
    Unpruned,
}

#[derive(Clone, Debug)]
pub struct Shot {
    pub program: Arc<Program>,
    /// The camera, light and render settings, which are used in place of the scene's.
    pub setup: Setup,
    pub time: f32,
    pub size: UVec2,
    pub way: Way,
    pub layer: Layer,
    pub aids: Aids,
}

/// A smaller program is quicker to prepare than other threads are to wake.
const LEAST_SHARED_OPS: usize = 2000;

/// The program's own setup. Meanwhile, other threads make the tape and the frame that drawing it at `time` will need.
pub fn prepare(program: &Program, time: f32) -> Result<Setup, Problem> {
    // In the common pool, an edit would queue behind a mesh that is being built.
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().num_threads(2).build().ok());
    let Some(pool) = (program.ops.len() >= LEAST_SHARED_OPS).then(|| POOL.as_ref()).flatten() else {
        return program.setup();
    };
    pool.in_place_scope(|scope| {
        scope.spawn(|_| _ = program.kept_frame(time));
        scope.spawn(|_| _ = program.gpu_tape());
        program.setup()
    })
}

impl Shot {
    /// From the scene's own camera, at its own settings.
    pub fn new(program: Arc<Program>, time: f32, size: UVec2) -> Result<Self, Problem> {
        Ok(Self {
            setup: prepare(&program, time)?,
            program,
            time,
            size,
            way: Way::Automatic,
            layer: Layer::Color,
            aids: Aids::default(),
        })
    }

    pub(crate) fn style(&self) -> Style {
        match () {
            _ if self.layer.is_pass() => Style::Passes,
            _ if self.aids.inspect() && !self.program.is_flat() => Style::Inspect,
            _ => Style::of(&self.program, self.setup.render.look),
        }
    }

    pub(crate) fn has_same_shapes(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program) && (self.time == other.time || !self.program.is_animated())
    }

    pub(crate) fn looks_the_same(&self, other: &Self) -> bool {
        self.has_same_shapes(other)
            && (self.setup, self.size, self.way, self.layer) == (other.setup, other.size, other.way, other.layer)
            && self.aids == other.aids
    }
}
