//! Finding walls and wires that are thinner than a cell, which the mesh may have holes in or lack altogether.

use glam::{Vec3, Vec3A, ivec3};
use pomelo_field::lanes_of;
use rayon::prelude::*;

use crate::field::{Field, LANES, Points, Solid};
use crate::grid::Grid;
use crate::progress::Meter;
use crate::signs::{BLOCK, Bits, Block, Signs};
use crate::{MeshError, Watch};

/// The cosine of the widest angle between two faces that still make a wall. Any wedge is thin near its edge.
const OPPOSITE: f32 = 0.985;

/// In the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThinWall {
    pub thickness: f32,
    /// A point on it.
    pub at: Vec3,
}

impl ThinWall {
    /// The thinner.
    pub(crate) fn merge(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by(|a, b| a.thickness.total_cmp(&b.thickness))
    }
}

/// Looks a cell behind each point of the surface, given with its normal, for the other face of a wall.
pub(crate) fn behind(field: &mut Field, sites: &[(Vec3A, Vec3A)]) -> Option<ThinWall> {
    let mut thinnest = None;
    for sites in sites.chunks(LANES) {
        let points = Points::new(sites.iter().map(|&(point, normal)| point - normal));
        let distances = field.distances(&points);
        if !distances.iter().any(|&distance| distance > 0.0) {
            continue;
        }
        let gradients = field.gradients(&points, &distances);
        let walls: Vec<_> = (sites.iter().enumerate())
            .filter(|&(lane, site)| distances[lane] > 0.0 && gradients.at(lane).normalize().dot(site.1) < -OPPOSITE)
            .map(|(lane, &site)| (site, 1.0 - distances[lane] / gradients.at(lane).length()))
            // A cut that is flush with a face leaves a sheet of no thickness, which is no wall.
            .filter(|&(_, thickness)| thickness > field.grid.clearance())
            .collect();
        if walls.is_empty() {
            continue;
        }
        let middles = field.distances(&Points::new(
            walls.iter().map(|&((point, normal), thickness)| point - normal * thickness / 2.0),
        ));
        for (((point, _), thickness), _) in walls.into_iter().zip(middles).filter(|&(_, middle)| middle < 0.0) {
            let wall = ThinWall { thickness: thickness * field.grid.cell, at: field.in_scene(point) };
            thinnest = ThinWall::merge(thinnest, Some(wall));
        }
    }
    thinnest
}

/// The points of a block that are near some surface, though no point around them is inside.
fn suspects(signs: &Signs, block: &Block) -> Vec<Vec3A> {
    let mut suspects = Vec::new();
    if block.likely_near == Bits::default() {
        return suspects;
    }
    let inside = signs.window::<10>(block.base - 1);
    for (y, z) in (0..8).flat_map(|z| (0..8).map(move |y| (y, z))) {
        let near = block.likely_near[z][y] & !block.inside[z][y];
        if near != 0 {
            let around = inside[z..z + 3].iter().fold(0, |any, rows| any | rows[y] | rows[y + 1] | rows[y + 2]);
            let lonely = u16::from(near) & !(around | around >> 1 | around >> 2);
            suspects.extend(lanes_of(lonely.into()).map(|x| ivec3(x as i32, y as i32, z as i32).as_vec3a()));
        }
    }
    suspects
}

/// The thinnest wall that passes between grid points and so leaves no trace in the mesh.
pub(crate) fn between_samples(
    solid: &Solid,
    grid: &Grid,
    signs: &Signs,
    watch: Watch,
) -> Result<Option<ThinWall>, MeshError> {
    let meter = Meter::new(watch, "Looking for thin walls", signs.sampled().len());
    let walls = signs.sampled().par_iter().map_init(
        || Field::new(solid, grid),
        |field, block| {
            let mut sites = Vec::new();
            for batch in suspects(signs, block).chunks(LANES) {
                field.enter(block.base, BLOCK, block.list.as_deref().unwrap_or_default());
                let landed = field.project(batch, 1.0).into_iter().zip(batch);
                // The way back to the start is the normal even where the wall is thinner than a gradient's step.
                sites.extend(landed.filter_map(|(landed, &start)| Some((landed?, (start - landed?).try_normalize()?))));
            }
            meter.advance(1).map(|()| behind(field, &sites))
        },
    );
    walls.try_reduce(|| None, |a, b| Ok(ThinWall::merge(a, b)))
}
