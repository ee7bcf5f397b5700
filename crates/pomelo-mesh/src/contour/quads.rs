//! Two triangles for each crossed edge.

use glam::{IVec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::patches::corner_place;
use super::{Sheet, pieces};
use crate::grid::Grid;
use crate::progress::Meter;
use crate::signs::BLOCK;
use crate::{MeshError, Vertex, Watch};

pub fn triangles(sheets: &[Sheet], vertices: &[Vertex], grid: &Grid, watch: Watch) -> Result<Vec<[u32; 3]>, MeshError> {
    let by_base: FxHashMap<_, _> = sheets.iter().map(|sheet| (sheet.base, sheet)).collect();
    let counts = || sheets.iter().map(|sheet| 2 * sheet.quad_count);
    let mut triangles = vec![[0; 3]; counts().sum()];
    let meter = Meter::new(watch, "Joining vertices", sheets.len());
    sheets.par_iter().zip(pieces(&mut triangles, counts())).try_for_each(|(sheet, share)| {
        let around: [_; 8] = std::array::from_fn(|corner| by_base.get(&(sheet.base + BLOCK * corner_place(corner))));
        let vertex = |cell: IVec3, edge: usize| {
            let holder = around[(cell.x >> 3 | cell.y >> 3 << 1 | cell.z >> 3 << 2) as usize];
            holder.expect("a cell with a crossed edge is in a sheet").vertex(cell & 7, edge)
        };
        let mut pairs = share.as_chunks_mut().0.iter_mut();
        for cell in &sheet.cells {
            for (axis, pair) in cell.case.quads().zip(&mut pairs) {
                let (place, u, v) = (cell.place(), IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
                let own = sheet.first_vertex + u32::from(cell.first_vertex) + cell.case.patch_of(4 * axis + 3);
                let (b, c, d) =
                    (vertex(place + u, 4 * axis + 2), vertex(place + u + v, 4 * axis), vertex(place + v, 4 * axis + 1));
                *pair = halves(if cell.case.is_inside(7) { [own, d, c, b] } else { [own, b, c, d] }, vertices, grid);
            }
        }
        meter.advance(1)
    })?;
    Ok(triangles)
}

/// Splits a quad along the diagonal that leaves its worse half in the better shape. A half that is turned over, or
/// lies along a sharp edge, is the worst.
#[inline]
fn halves([a, b, c, d]: [u32; 4], vertices: &[Vertex], grid: &Grid) -> [[u32; 3]; 2] {
    let at = |vertex: u32| Vec3A::from(vertices[vertex as usize].position);
    let from_a = |vertex| (at(vertex) - at(a)) * grid.cell.recip();
    let (ab, ac, ad) = (from_a(b), from_a(c), from_a(d));
    let bd = ad - ab;
    let facing = ac.cross(bd);
    // The halves on either side of a diagonal add up to the same area.
    let (whole, abc, abd) = (facing.length_squared(), ab.cross(ac).dot(facing), ab.cross(ad).dot(facing));
    if abc.min(whole - abc) * bd.length_squared() >= abd.min(whole - abd) * ac.length_squared() {
        [[a, b, c], [a, c, d]]
    } else {
        [[a, b, d], [b, c, d]]
    }
}
