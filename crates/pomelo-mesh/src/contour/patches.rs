//! How the signs at a cell's corners divide its crossed edges into patches.
//!
//! Corner `x + 2y + 4z` lies at those coordinates. Edge `4a + u + 2v` runs along axis `a`, at `u` and `v` on the two
//! axes that follow it. On each face the surface joins crossed edges in pairs, and the rings that this makes are the
//! patches. Both cells at a face pair its edges alike, so the patches close up into a surface.

use std::array::from_fn;
use std::sync::LazyLock;

use glam::{IVec3, ivec3};

use crate::signs::Signs;

/// The signs of a cell, and above those a bit that says whether its doubled face is paired the other way.
#[derive(Clone, Copy)]
pub struct Case(u16);

#[derive(Clone, Copy, Default)]
struct Layout {
    /// The edges of each patch, as bits.
    patches: [u16; 4],
    count: usize,
    patch_of: [u8; 12],
    /// The step to the neighbour across a face that one patch crosses twice. Such a cell has no other face with
    /// four crossings.
    doubled: Option<IVec3>,
}

static LAYOUTS: LazyLock<[Layout; 512]> = LazyLock::new(|| from_fn(|case| Layout::new(case as u8, case >= 256)));

pub fn corner_place(corner: usize) -> IVec3 {
    ivec3(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2)
}

/// The lower end first.
pub const fn ends(edge: usize) -> [usize; 2] {
    let axis = edge / 4;
    let low = (edge & 1) << ((axis + 1) % 3) | (edge >> 1 & 1) << ((axis + 2) % 3);
    [low, low | 1 << axis]
}

impl Layout {
    /// A face with four crossings has its outside corners cut off, which keeps a thin slanting wall in one piece.
    fn new(inside: u8, cuts_off_inside: bool) -> Self {
        let is_inside = |corner: usize| inside >> corner & 1 == 1;
        let crossed = || (0..12).filter(|&edge| is_inside(ends(edge)[0]) != is_inside(ends(edge)[1]));
        let faces = || (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]);
        let on_face = |(axis, side): (usize, usize)| -> Vec<usize> {
            crossed().filter(|&edge| ends(edge).iter().all(|corner| corner >> axis & 1 == side)).collect()
        };
        // For each edge, those known to be in its ring.
        let mut rings: [u16; 12] = from_fn(|edge| 1 << edge);
        for edges in faces().map(on_face) {
            for (&a, &b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
                let shared = ends(a).into_iter().find(|corner| ends(b).contains(corner));
                if edges.len() == 2 || shared.is_some_and(|corner| is_inside(corner) == cuts_off_inside) {
                    let both = rings[a] | rings[b];
                    (0..12).filter(|edge| both >> edge & 1 == 1).for_each(|edge| rings[edge] = both);
                }
            }
        }
        let mut layout = Self::default();
        for first in crossed().filter(|&edge| rings[edge].trailing_zeros() as usize == edge) {
            crossed()
                .filter(|&edge| rings[edge] == rings[first])
                .for_each(|edge| layout.patch_of[edge] = layout.count as u8);
            layout.patches[layout.count] = rings[first];
            layout.count += 1;
        }
        let is_doubled =
            |edges: Vec<usize>| edges.len() == 4 && edges.iter().all(|&edge| rings[edge] == rings[edges[0]]);
        let doubled = faces().find(|&face| is_doubled(on_face(face)));
        Self { doubled: doubled.map(|(axis, side)| IVec3::AXES[axis] * (2 * side as i32 - 1)), ..layout }
    }
}

impl Case {
    /// Two patches that met twice across a face would put four triangles on the edge between their vertices. Pairing
    /// that face the other way, in both cells, splits each of them in two.
    #[inline]
    pub fn new(inside: u8, cell: IVec3, signs: &Signs) -> Self {
        let is_met_twice = LAYOUTS[usize::from(inside)].doubled.is_some_and(|step| {
            let beyond =
                (0..8).map(|corner| usize::from(signs.is_inside(cell + step + corner_place(corner))) << corner);
            LAYOUTS[beyond.sum::<usize>()].doubled == Some(-step)
        });
        Self(u16::from(inside) | u16::from(is_met_twice) << 8)
    }

    #[inline]
    pub fn patches(self) -> &'static [u16] {
        let layout = &LAYOUTS[usize::from(self.0)];
        &layout.patches[..layout.count]
    }

    #[inline]
    pub fn patch_of(self, edge: usize) -> u32 {
        LAYOUTS[usize::from(self.0)].patch_of[edge].into()
    }

    #[inline]
    pub fn is_inside(self, corner: usize) -> bool {
        self.0 >> corner & 1 == 1
    }

    /// The axes of the crossed edges that end in the cell's highest corner. A cell makes the quads of those.
    #[inline]
    pub fn quads(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |axis| self.is_inside(7 ^ 1 << axis) != self.is_inside(7))
    }
}
