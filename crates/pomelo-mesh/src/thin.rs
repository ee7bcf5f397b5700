//! Finding walls, wires and gaps that are thinner than a cell, which the mesh may have holes in or lack altogether.
//! A gap is a wall of the space around the solid, so one search finds both.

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

/// Shapes that touch leave a wedge of space, which is meant to close. A gap is at least this wide, in cells, and
/// would not close within this many.
const LEAST_GAP: f32 = 1.0 / 64.0;
const LEAST_GAP_LENGTH: f32 = 16.0;

/// A wall or a gap, in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thin {
    pub thickness: f32,
    /// A point on it.
    pub at: Vec3,
}

/// The thinnest of each that was found, if any is thinner than a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinnest {
    pub wall: Option<Thin>,
    pub gap: Option<Thin>,
}

/// A point of the surface, and the normal that points away from what may be thin.
type Site = (Vec3A, Vec3A);

#[derive(Clone, Copy, PartialEq)]
enum Sought {
    Wall,
    Gap,
}

fn thinner(a: Option<Thin>, b: Option<Thin>) -> Option<Thin> {
    a.into_iter().chain(b).min_by(|a, b| a.thickness.total_cmp(&b.thickness))
}

impl Thinnest {
    pub(crate) fn merge(self, other: Self) -> Self {
        Self { wall: thinner(self.wall, other.wall), gap: thinner(self.gap, other.gap) }
    }

    /// Looks to both sides of points of the surface, which are given with their normals.
    pub(crate) fn around(field: &mut Field, mut sites: Vec<Site>) -> Self {
        let wall = behind(field, &sites, Sought::Wall);
        sites.iter_mut().for_each(|(_, normal)| *normal = -*normal);
        Self { wall, gap: behind(field, &sites, Sought::Gap) }
    }

    /// Those that pass between grid points, and so leave no trace in the mesh.
    pub(crate) fn between_samples(solid: &Solid, grid: &Grid, signs: &Signs, watch: Watch) -> Result<Self, MeshError> {
        let meter = Meter::new(watch, "Looking for thin walls", signs.sampled().len());
        let found = signs.sampled().par_iter().map_init(
            || Field::new(solid, grid),
            |field, block| {
                let [wall, gap] = [Sought::Wall, Sought::Gap].map(|sought| in_block(field, signs, block, sought));
                meter.advance(1).map(|()| Self { wall, gap })
            },
        );
        found.try_reduce(Self::default, |a, b| Ok(a.merge(b)))
    }
}

/// Looks a cell behind each site for the other face.
fn behind(field: &mut Field, sites: &[Site], sought: Sought) -> Option<Thin> {
    let (mut thinnest, sign) = (None, if sought == Sought::Wall { 1.0 } else { -1.0 });
    for sites in sites.chunks(LANES) {
        let points = Points::new(sites.iter().map(|&(point, normal)| point - normal));
        let distances = field.distances(&points);
        if !distances.iter().any(|&distance| sign * distance > 0.0) {
            continue;
        }
        let gradients = field.gradients(&points, &distances);
        let measured = |(lane, &(point, normal)): (usize, &Site)| {
            let (other, slope) = (sign * gradients.at(lane)).normalize_and_length();
            let thickness = 1.0 - sign * distances[lane] / slope;
            let is_real = match sought {
                // A cut that is flush with a face leaves a sheet of no thickness, which is no wall.
                Sought::Wall => thickness > field.grid.clearance(),
                Sought::Gap => thickness > LEAST_GAP.max(LEAST_GAP_LENGTH * other.cross(normal).length()),
            };
            (is_real && thickness < 1.0 && other.dot(normal) < -OPPOSITE).then_some((point, normal, thickness))
        };
        let found: Vec<_> = sites.iter().enumerate().filter_map(measured).collect();
        if found.is_empty() {
            continue;
        }
        let middles = Points::new(found.iter().map(|&(point, normal, thickness)| point - normal * thickness / 2.0));
        for ((point, _, thickness), middle) in found.into_iter().zip(field.distances(&middles)) {
            let thin = Thin { thickness: thickness * field.grid.cell, at: field.in_scene(point) };
            thinnest = thinner(thinnest, (sign * middle < 0.0).then_some(thin));
        }
    }
    thinnest
}

/// The points of a block that are near some surface, though no point around them is in a wall, or in a gap.
fn suspects(signs: &Signs, block: &Block, sought: Sought) -> Vec<Vec3A> {
    let mut suspects = Vec::new();
    if block.likely_near == Bits::default() {
        return suspects;
    }
    let mut within = signs.window::<10>(block.base - 1);
    if sought == Sought::Gap {
        within.as_flattened_mut().iter_mut().for_each(|row| *row = !*row);
    }
    for (y, z) in (0..8).flat_map(|z| (0..8).map(move |y| (y, z))) {
        let near = block.likely_near[z][y];
        if near != 0 {
            let around = within[z..z + 3].iter().fold(0, |any, rows| any | rows[y] | rows[y + 1] | rows[y + 2]);
            let lonely = u16::from(near) & !(around | around >> 1 | around >> 2);
            suspects.extend(lanes_of(lonely.into()).map(|x| ivec3(x as i32, y as i32, z as i32).as_vec3a()));
        }
    }
    suspects
}

fn in_block(field: &mut Field, signs: &Signs, block: &Block, sought: Sought) -> Option<Thin> {
    let mut sites = Vec::new();
    for batch in suspects(signs, block, sought).chunks(LANES) {
        field.enter(block.base, BLOCK, block.list.as_deref().unwrap_or_default());
        let landed = field.project(batch, 1.0).into_iter().zip(batch);
        // The way back to the start is the normal even where the wall is thinner than a gradient's step.
        sites.extend(landed.filter_map(|(landed, &start)| Some((landed?, (start - landed?).try_normalize()?))));
    }
    behind(field, &sites, sought)
}
