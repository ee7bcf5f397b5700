//! The points at which the field is sampled. Lengths on the grid are in cells.

use glam::{IVec3, Vec3, vec3};
use pomelo_nodes::Aabb;

use crate::MeshError;

/// How far the first point lies outside the bounds. These are far from any simple fraction, so that no face, axis or
/// diagonal of a model made of round numbers goes through grid points, where the sign would be rounding noise.
const MARGIN: Vec3 = vec3(0.471_937, 0.538_219, 0.562_743);

/// How far outside the bounds the walls stand that keep every outermost point outside the solid.
const WALL_MARGIN: f32 = 0.2;

/// The fewest distinct 32-bit numbers across a cell.
const LEAST_STEPS: f32 = 48.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub origin: Vec3,
    /// In the scene's units.
    pub cell: f32,
    /// How many there are along each axis.
    pub points: IVec3,
    pub walls: Aabb,
    /// The gap between 32-bit coordinates, where it is widest.
    pub precision: f32,
}

impl Grid {
    pub fn new(bounds: Aabb, resolution: u32) -> Result<Self, MeshError> {
        let longest = bounds.size().max_element();
        let cell = longest / resolution as f32;
        let farthest = bounds.extent().max_element() + 2.0 * cell;
        let gap = farthest.next_up() - farthest;
        if !(cell.is_normal() && cell >= LEAST_STEPS * gap) {
            return Err(MeshError::TooFar((longest / (LEAST_STEPS * gap)) as u32));
        }
        let points = (bounds.size() / cell + MARGIN + 2.0 * WALL_MARGIN).ceil().as_ivec3() + 1;
        let walls = bounds.grown(WALL_MARGIN * cell);
        Ok(Self { origin: bounds.low - MARGIN * cell, cell, points, walls, precision: gap / cell })
    }

    pub fn in_scene(&self, on_grid: Vec3) -> Vec3 {
        self.origin + on_grid * self.cell
    }

    pub fn on_grid(&self, in_scene: Vec3) -> Vec3 {
        (in_scene - self.origin) * self.cell.recip()
    }

    /// The least distance between two vertices, and the least height of a triangle. Both outlast rounding to another
    /// unit.
    pub fn clearance(&self) -> f32 {
        (4.0 * self.precision).max(1.0 / 512.0)
    }
}
