//! Which grid points are inside. Space is split four ways along each axis, so that the parts of a cube make one batch.
//! A part that the field's slope shows to be all inside or all outside is skipped, and each of the others gets the
//! list of the shapes that matter in it.

mod cubes;

use std::array::from_fn;
use std::sync::Arc;

use glam::{IVec3, Vec3, ivec3};
use pomelo_field::{Entry, lanes_of};
use pomelo_nodes::Aabb;
use rayon::prelude::*;

use crate::field::{Field, LANES, Solid};
use crate::grid::Grid;
use crate::memory::Budget;
use crate::progress::Meter;
use crate::{MeshError, Watch};
use cubes::{Cube, sample_block, split};

/// The side of a block, which is the smallest cube to have a list.
pub const BLOCK: i32 = 8;
/// The side of the cube that splits into blocks.
const REGION: i32 = 4 * BLOCK;
/// How far outside its cell a vertex may go, and so how far outside its cube a list must hold.
pub const ROAM: f32 = 1.0;

/// One bit for each point of a block: the byte `[z][y]` has the point at `x` in that bit.
pub type Bits = [[u8; 8]; 8];

pub struct Block {
    pub base: IVec3,
    pub inside: Bits,
    /// The points that the surface may pass within half a cell of, along each axis.
    pub near: Bits,
    /// Those of them for which the field's change around them bears that out. A stated slope can be far too steep.
    pub likely_near: Bits,
    /// None if the surface was taken not to cross its cells.
    pub list: Option<Arc<[Entry]>>,
}

/// The first two blocks stand for all that are skipped, and the first two tables likewise for regions.
const OUTSIDE: u32 = 0;
const INSIDE: u32 = 1;

pub(crate) struct Signs {
    /// How many regions there are along each axis.
    size: IVec3,
    /// For each region, its place in `tables`.
    regions: Vec<u32>,
    /// For each block of a region, its place in `blocks`.
    tables: Vec<[u32; LANES]>,
    blocks: Vec<Block>,
}

/// Which of a cube's 64 parts this is, along each axis.
fn part(lane: usize) -> IVec3 {
    ivec3(lane as i32 & 3, lane as i32 >> 2 & 3, lane as i32 >> 4)
}

pub fn all_places(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec3(x, y, z))))
}

impl Signs {
    pub fn sample(
        solid: &Solid,
        grid: &Grid,
        budget: &Budget,
        watch: Watch,
        stage: &'static str,
    ) -> Result<Self, MeshError> {
        let size = (grid.points + REGION - 1) / REGION;
        let skipped = |byte| Block {
            base: IVec3::ZERO,
            inside: [[byte; 8]; 8],
            near: Bits::default(),
            likely_near: Bits::default(),
            list: None,
        };
        let mut signs = Self {
            size,
            regions: vec![OUTSIDE; size.element_product() as usize],
            tables: vec![[OUTSIDE; LANES], [INSIDE; LANES]],
            blocks: vec![skipped(0), skipped(!0)],
        };
        let regions = signs.crossed_regions(solid, grid, &Meter::new(watch, stage, 1))?;
        budget.admit((regions.len() * LANES * size_of::<Block>()) as u64)?;
        let meter = Meter::new(watch, stage, regions.len());
        let sampled = regions.par_iter().map_init(
            || Field::new(solid, grid),
            |field, region| {
                let (inside, parts) = split(field, region, REGION);
                let blocks =
                    parts.into_iter().map(|(lane, cube)| meter.advance(0).map(|()| (lane, sample_block(field, cube))));
                let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
                meter.advance(1).map(|()| (inside, blocks))
            },
        );
        for (region, (inside, blocks)) in regions.iter().zip(sampled.collect::<Result<Vec<_>, _>>()?) {
            let mut table = from_fn(|lane| (inside >> lane & 1) as u32);
            for (lane, block) in blocks {
                table[lane] = signs.blocks.len() as u32;
                signs.blocks.push(block);
            }
            signs.set_region(region.base / REGION, signs.tables.len() as u32);
            signs.tables.push(table);
        }
        Ok(signs)
    }

    /// Also marks those that are all inside.
    fn crossed_regions(&mut self, solid: &Solid, grid: &Grid, meter: &Meter) -> Result<Vec<Cube>, MeshError> {
        let mut cubes = vec![Cube { base: IVec3::ZERO, list: solid.tape.whole.as_slice().into() }];
        let mut side = REGION;
        while side < grid.points.max_element() {
            side *= 4;
        }
        while side > REGION {
            let split = |field: &mut _, cube| meter.advance(0).map(|()| split(field, cube, side));
            let splits: Vec<_> =
                cubes.par_iter().map_init(|| Field::new(solid, grid), split).collect::<Result<_, _>>()?;
            side /= 4;
            for (cube, (inside, _)) in cubes.iter().zip(&splits) {
                for first in lanes_of(*inside).map(|lane| (cube.base + part(lane) * side) / REGION) {
                    all_places(IVec3::splat(side / REGION)).for_each(|place| self.set_region(first + place, INSIDE));
                }
            }
            cubes = splits.into_iter().flat_map(|(_, parts)| parts).map(|(_, cube)| cube).collect();
        }
        Ok(cubes)
    }

    fn place_of(&self, region: IVec3) -> Option<usize> {
        let is_on_grid = region.as_uvec3().cmplt(self.size.as_uvec3()).all();
        is_on_grid.then(|| (region.x + self.size.x * (region.y + self.size.y * region.z)) as usize)
    }

    fn set_region(&mut self, region: IVec3, table: u32) {
        if let Some(place) = self.place_of(region) {
            self.regions[place] = table;
        }
    }

    fn table_of(&self, region: IVec3) -> u32 {
        self.place_of(region).map_or(OUTSIDE, |place| self.regions[place])
    }

    fn index_of(&self, point: IVec3) -> u32 {
        let part: IVec3 = point >> 3 & 3;
        self.tables[self.table_of(point >> 5) as usize][(part.x + 4 * part.y + 16 * part.z) as usize]
    }

    /// The block that holds a point, which may be off the grid.
    pub fn block(&self, point: IVec3) -> &Block {
        &self.blocks[self.index_of(point) as usize]
    }

    pub fn is_inside(&self, point: IVec3) -> bool {
        let IVec3 { x, y, z } = point & 7;
        self.block(point).inside[z as usize][y as usize] >> x & 1 == 1
    }

    /// The signs of a cube of points, as [`Bits`] has them.
    pub fn window<const SIDE: usize>(&self, first: IVec3) -> [[u16; SIDE]; SIDE] {
        let (mut rows, start) = ([[0; SIDE]; SIDE], first & 7);
        for place in all_places((start + SIDE as i32 + 7) / 8) {
            let (inside, offset) = (&self.block(first + 8 * place).inside, 8 * place - start);
            let within = |offset: i32| offset.max(0)..(offset + 8).min(SIDE as i32);
            for z in within(offset.z) {
                for y in within(offset.y) {
                    let byte = u32::from(inside[(z - offset.z) as usize][(y - offset.y) as usize]);
                    rows[z as usize][y as usize] |= (byte << (8 * place.x) >> start.x & ((1 << SIDE) - 1)) as u16;
                }
            }
        }
        rows
    }

    pub fn sampled(&self) -> &[Block] {
        &self.blocks[2..]
    }

    /// The bases of all blocks whose cells may have corners of both signs. It does not count on skipped blocks having
    /// been judged rightly.
    pub fn mixed_blocks(&self) -> Vec<IVec3> {
        fn is_mixed(index: impl Fn(IVec3) -> u32) -> bool {
            let first = index(IVec3::ZERO);
            first > INSIDE || (1..8).any(|corner| index(ivec3(corner & 1, corner >> 1 & 1, corner >> 2)) != first)
        }
        let regions: Vec<_> =
            all_places(self.size).filter(|&region| is_mixed(|step| self.table_of(region + step))).collect();
        let blocks =
            regions.par_iter().flat_map_iter(|region| (0..LANES).map(move |lane| region * REGION + part(lane) * BLOCK));
        blocks.filter(|&base| is_mixed(|step| self.index_of(base + step * BLOCK))).collect()
    }

    /// Holds all of the solid.
    pub fn occupied(&self) -> Aabb {
        let mut all = Aabb::EMPTY;
        for block in self.sampled() {
            for (y, z) in (0..8).flat_map(|z| (0..8).map(move |y| (y, z))) {
                let row = block.inside[z as usize][y as usize] | block.near[z as usize][y as usize];
                let at = |x: u32| (block.base + ivec3(x as i32, y, z)).as_vec3();
                all = row.checked_ilog2().map_or(all, |last| all.union(Aabb::new(at(row.trailing_zeros()), at(last))));
            }
        }
        all.moved(Aabb::centred(Vec3::splat(0.5)))
    }

    /// About how many grid edges cross the surface, from those along X, Y and Z within blocks.
    pub fn crossings(&self) -> u64 {
        let within = self.sampled().iter().map(|block| {
            let slices = block.inside.map(u64::from_le_bytes);
            let flat = slices
                .iter()
                .map(|s| ((s ^ s >> 1) & 0x7f7f_7f7f_7f7f_7f7f).count_ones() + ((s ^ s >> 8) << 8).count_ones());
            u64::from(flat.chain(slices.windows(2).map(|pair| (pair[0] ^ pair[1]).count_ones())).sum::<u32>())
        });
        within.sum()
    }
}
