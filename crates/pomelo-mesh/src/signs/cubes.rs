//! What one batch of points tells of one cube.

use std::array::from_fn;
use std::sync::Arc;

use glam::IVec3;
use pomelo_field::{Entry, Needs, Pruned, lanes_of};

use super::{BLOCK, Bits, Block, ROAM, part};
use crate::field::{Field, LANES, Points, numbers};

const ROOT_3: f32 = 1.732_051;

#[derive(Clone)]
pub struct Cube {
    pub base: IVec3,
    /// The shapes that matter in it.
    pub list: Arc<[Entry]>,
}

/// The point at `offset` in each part of this side.
fn in_each_part(side: i32, offset: f32) -> Points {
    Points::from_fn(|axis, lane| ((lane as i32 >> (2 * axis) & 3) * side) as f32 + offset)
}

fn mask(holds: impl Fn(usize) -> bool) -> u64 {
    (0..LANES).fold(0, |mask, lane| mask | u64::from(holds(lane)) << lane)
}

fn shorten(field: &Field, list: &Arc<[Entry]>, needs: &[Needs], cells: u64) -> impl Iterator<Item = Arc<[Entry]>> {
    field.solid.tape.shorten(field.solid.program, list, needs, cells).into_iter().map(|shorter| {
        // Where a wide blend defeats pruning, copies of a long list would take more memory than the mesh.
        let is_alike = shorter.len() > 100 && shorter.len() * 10 > list.len() * 9;
        if is_alike { list.clone() } else { shorter.into() }
    })
}

/// The parts that are all inside, and those that the surface may cross, each with its lane.
pub fn split(field: &mut Field, cube: &Cube, side: i32) -> (u64, Vec<(usize, Cube)>) {
    // A part answers for its cells, and for all that is nearer to one of its points than to any other.
    let (side, half) = (side / 4, (side as f32 / 4.0 + 0.5) / 2.0);
    field.enter(cube.base, 4 * side, &cube.list);
    let pruned = field.prune(&in_each_part(side, half - 0.5), half * ROOT_3 + ROAM);
    let change = |lane: usize| field.change(pruned.slopes[lane], half * ROOT_3);
    let is_on_grid = |lane| (cube.base + part(lane) * side).cmplt(field.grid.points).all();
    let inside = mask(|lane| pruned.distances[lane] < -change(lane));
    let crossed = mask(is_on_grid) & !inside & !mask(|lane| pruned.distances[lane] > change(lane));
    let lists = shorten(field, &cube.list, &pruned.needs, crossed);
    let parts =
        lanes_of(crossed).zip(lists).map(|(lane, list)| (lane, Cube { base: cube.base + part(lane) * side, list }));
    (inside, parts.collect())
}

/// Looks at the middle of each group of eight points, and at the points themselves only near the surface. The block
/// keeps just the shapes that matter to the groups there.
pub fn sample_block(field: &mut Field, Cube { base, list }: Cube) -> Block {
    /// From the middle of a group to the far corner of its cells.
    const REACH: f32 = 1.5 * ROOT_3;
    field.enter(base, BLOCK, &list);
    let Pruned { distances: middles, slopes, mut needs } = field.prune(&in_each_part(2, 0.5), REACH + ROAM);
    let [to_corner, to_far_corner, to_cells] =
        [ROOT_3 / 2.0, ROOT_3, REACH].map(|radius| numbers(|lane| field.change(slopes[lane], radius)));
    let far = mask(|lane| middles[lane].abs() > to_far_corner[lane]);
    let deep = far & mask(|lane| middles[lane] < 0.0);
    let crossed = !mask(|lane| middles[lane].abs() > to_cells[lane]);
    needs.as_flattened_mut().iter_mut().for_each(|cells| *cells = u64::from(*cells & crossed != 0));
    let list = shorten(field, &list, &needs, u64::from(crossed != 0)).next();
    field.enter(base, BLOCK, list.as_deref().unwrap_or_default());
    let mut block = Block { base, inside: Bits::default(), near: Bits::default(), likely_near: Bits::default(), list };
    let put = |bits: &mut Bits, group: usize, eight: u64| {
        let IVec3 { x, y, z } = 2 * part(group);
        (0..4).for_each(|row| {
            bits[z as usize + row / 2][y as usize + row % 2] |= (eight >> (2 * row) & 3) as u8 * (1 << x)
        });
    };
    lanes_of(deep).for_each(|group| put(&mut block.inside, group, !0));
    let mut open = lanes_of(!far).peekable();
    while let Some(&first) = open.peek() {
        let groups: [usize; 8] = from_fn(|_| open.next().unwrap_or(first));
        let points =
            Points::from_fn(|axis, lane| (2 * (groups[lane / 8] >> (2 * axis) & 3) + (lane >> axis & 1)) as i32 as f32);
        let distances = field.decisive_distances(&points);
        let (inside, near) =
            (mask(|lane| distances[lane] < 0.0), mask(|lane| distances[lane].abs() <= to_corner[groups[lane / 8]]));
        for (place, group) in groups.into_iter().enumerate() {
            put(&mut block.inside, group, inside >> (8 * place));
            put(&mut block.near, group, near >> (8 * place));
            let own = &distances[8 * place..][..8];
            let change = own.iter().fold(0.0, |most: f32, distance| most.max((distance - middles[group]).abs()));
            let likely =
                own.iter().rev().fold(0, |bits, &distance| bits << 1 | u64::from(distance.abs() <= 2.5 * change));
            put(&mut block.likely_near, group, near >> (8 * place) & likely);
        }
    }
    block
}
