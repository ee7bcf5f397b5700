//! A program as triangles, and mesh files.
//!
//! [`build`] finds the box to work in (`cut`), lays a `grid` over it, and finds which grid points are inside
//! (`signs`). From those alone `contour` knows the triangles, so the mesh is closed whatever the field does, and the
//! `field` then only says where the vertices go. `mend` moves apart any that would weld or make a sliver, `thin`
//! looks for walls and gaps that the grid may have missed, and `simplify` takes out what is not needed.

mod contour;
mod creases;
mod cut;
mod field;
mod formats;
mod grid;
mod memory;
mod mend;
mod mesh;
mod progress;
mod signs;
mod simplify;
mod summary;
mod thin;

use pomelo_field::{Evaluator, Program, Tape};
use pomelo_nodes::Aabb;
use pomelo_scene::Problem;

pub use cut::automatic_cut;
pub use formats::Format;
pub use mesh::{Mesh, Vertex};
pub use progress::{UNWATCHED, Watch};
pub use simplify::Simplify;
pub use summary::Summary;
pub use thin::{Thin, Thinnest};

use field::Solid;
use grid::Grid;
use memory::Budget;
use signs::Signs;

pub const RESOLUTIONS: std::ops::RangeInclusive<u32> = 2..=4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Cells along the longest side.
    pub resolution: u32,
    pub time: f32,
    /// Only what is in this box is meshed. With none, it is [`automatic_cut`].
    pub cut: Option<Aabb>,
    pub simplify: Option<Simplify>,
    /// Whether to find colours, and to keep them while simplifying.
    pub colors: bool,
    /// The most bytes to use. With none, it is all that are free.
    pub memory: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self { resolution: 256, time: 0.0, cut: None, simplify: None, colors: true, memory: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum MeshError {
    #[error(transparent)]
    Scene(#[from] Problem),
    #[error("the output is a 2D shape, which has no volume: extrude or revolve it first")]
    Flat,
    #[error("there is nothing to mesh: the scene is empty")]
    Empty,
    #[error("there is nothing to mesh inside the cut box, which goes from {} to {}", .0.low, .0.high)]
    NothingInCut(Aabb),
    #[error("nothing is as thick as a cell at resolution {0}, so there is no mesh: raise the resolution")]
    TooThin(u32),
    #[error("the resolution must be from {} to {}, and {} is not", RESOLUTIONS.start(), RESOLUTIONS.end(), .0)]
    Resolution(u32),
    #[error(
        "resolution {resolution} would take about {} MB of memory, which is more than is free: try {fitting}",
        bytes >> 20
    )]
    Memory { resolution: u32, bytes: u64, fitting: u32 },
    #[error(
        "the model is too small for its distance from the origin: 32-bit coordinates allow a resolution of {0} \
         there. Move it nearer"
    )]
    TooFar(u32),
    #[error("at {0} mm a unit, 32-bit numbers cannot hold the model's coordinates")]
    Unit(f32),
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

/// How many times steeper than stated the field is taken to be, on each try. Only a kind with no proven slope can
/// need a second.
const CAUTIONS: [f32; 3] = [1.0, 4.0, 16.0];

/// A closed, oriented 2-manifold on the surface of the program's output.
pub fn build(program: &Program, options: &Options, watch: Watch) -> Result<(Mesh, Summary), MeshError> {
    if !RESOLUTIONS.contains(&options.resolution) {
        return Err(MeshError::Resolution(options.resolution));
    } else if program.is_flat() {
        return Err(MeshError::Flat);
    }
    let (frame, tape) = (program.at(options.time)?, Tape::new(program));
    let jump = frame.facts(program.root.ok_or(MeshError::Empty)?).jump;
    let mut evaluator = Evaluator::new(program, &frame, &tape)?;
    let cut = options.cut.or_else(|| cut::around_detail(program, &frame, &tape, &mut evaluator));
    let mut solid = Solid { program, tape: &tape, evaluator, cut: cut.unwrap_or(Aabb::ENDLESS), jump, caution: 1.0 };

    let budget = Budget::new(options);
    let survey = cut::survey(&solid, frame.extent.bounds, options.resolution, &budget, watch)?;
    let survey = survey.ok_or(cut.map_or(MeshError::Empty, MeshError::NothingInCut))?;
    let grid = Grid::new(survey.bounds, options.resolution)?;
    budget.admit_vertices(survey.vertices_on(&grid))?;

    let (signs, sheets) = loop {
        let signs = Signs::sample(&solid, &grid, &budget, watch, "Sampling")?;
        let sheets = contour::Sheets::new(&signs);
        match CAUTIONS.into_iter().find(|&next| next > solid.caution && sheets.cross_skipped_blocks()) {
            Some(next) => solid.caution = next,
            None => break (signs, sheets),
        }
    };
    budget.admit_vertices(sheets.vertex_count() as u64)?;
    let (mut mesh, strays, on_mesh) = sheets.into_mesh(&solid, &grid, &signs, options.colors, watch)?;
    if mesh.triangles.is_empty() {
        return Err(MeshError::TooThin(options.resolution));
    }
    let thinnest = on_mesh.merge(Thinnest::between_samples(&solid, &grid, &signs, watch)?);
    drop(signs);
    mend::mend(&mut mesh, &grid, strays, watch)?;
    if let Some(goal) = options.simplify {
        mesh = simplify::simplify(mesh, goal, &grid, watch)?;
    }
    let summary = Summary::new(&mesh, options, grid.cell, cut, thinnest);
    Ok((mesh, summary))
}
