//! The box that is meshed.

use std::array::from_fn;

use glam::{BVec3, Vec3};
use pomelo_field::{Beyond, Evaluator, Frame, Program, Tape};
use pomelo_nodes::Aabb;
use pomelo_scene::Problem;

use crate::field::{LANES, Solid};
use crate::grid::Grid;
use crate::memory::Budget;
use crate::signs::Signs;
use crate::{MeshError, Watch};

/// What an endless scene is cut by unless the user says otherwise. A scene that has an end needs none.
pub fn automatic_cut(program: &Program, time: f32) -> Result<Option<Aabb>, Problem> {
    let (frame, tape) = (program.at(time)?, Tape::new(program));
    Ok(around_detail(program, &frame, &tape, &mut Evaluator::new(program, &frame, &tape)?))
}

/// A little more than all that is not endless, stretched to take in a slab of a floor that is near.
pub(crate) fn around_detail(program: &Program, frame: &Frame, tape: &Tape, evaluator: &mut Evaluator) -> Option<Aabb> {
    let size = frame.extent.detail.size().max_element();
    let (margin, cut) = (size / 20.0, frame.extent.detail.grown(size / 20.0));
    if frame.extent.beyond != Beyond::Planes {
        return (frame.extent.beyond == Beyond::Anything).then_some(cut);
    }
    let corners: [Vec3; 8] =
        from_fn(|bits| Vec3::select(BVec3::from(from_fn(|axis| bits >> axis & 1 == 1)), cut.high, cut.low));
    let endless = tape.outside(program, frame);
    let mut distances = |points: [Vec3; 8]| {
        let lanes =
            evaluator.distances(&endless, &from_fn(|axis| from_fn::<_, LANES, _>(|lane| points[lane % 8][axis])));
        from_fn::<_, 8, _>(|lane| lanes[lane])
    };
    let (nearest, gap) = corners.into_iter().zip(distances(corners)).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let nudged = distances(from_fn(|lane| nearest + Vec3::AXES[lane % 3] * margin));
    let gradient = (Vec3::from_slice(&nudged) - gap) / margin;
    let step = -gradient * (gap + margin * gradient.length()).max(0.0) / gradient.length_squared();
    let stretched = cut.union(Aabb::new(nearest + step, nearest + step));
    let is_all_there_is = cut.intersection(frame.extent.bounds).is_empty();
    Some(if step.length() < size || is_all_there_is && step.is_finite() { stretched } else { cut })
}

/// What a coarse grid shows.
pub(crate) struct Survey {
    /// Holds the solid, tightly.
    pub bounds: Aabb,
    crossings: u64,
    cell: f32,
}

impl Survey {
    /// About how many vertices a finer grid gives.
    pub fn vertices_on(&self, grid: &Grid) -> u64 {
        (self.crossings as f32 * (self.cell / grid.cell).powi(2)) as u64
    }
}

/// The bounds that rules give can be far too large, as after a wide blend or a deep cut, which would waste cells.
/// Gives nothing if the solid is empty.
pub(crate) fn survey(
    solid: &Solid,
    bounds: Aabb,
    resolution: u32,
    budget: &Budget,
    watch: Watch,
) -> Result<Option<Survey>, MeshError> {
    let mut bounds = bounds.intersection(solid.cut);
    while !bounds.is_empty() && bounds.size().max_element() > 0.0 {
        let grid = Grid::new(bounds, (resolution / 4).clamp(resolution.min(24), 62))?;
        let signs = Signs::sample(solid, &grid, budget, watch, "Finding the bounds")?;
        let occupied = signs.occupied();
        let tight = bounds.intersection(Aabb::new(grid.in_scene(occupied.low), grid.in_scene(occupied.high)));
        if !tight.is_empty() && tight.size().max_element() > 0.6 * bounds.size().max_element() {
            return Ok(Some(Survey { bounds: tight, crossings: signs.crossings(), cell: grid.cell }));
        }
        bounds = tight;
    }
    Ok(None)
}
