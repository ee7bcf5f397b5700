//! Keeps vertices apart and triangles wide, so that the mesh stays a manifold when a reader welds it by position.
//!
//! Several cells can find the same corner, or three points on one sharp edge. A nudge of a few thousandths of a cell
//! mends both, and leaves the triangles joined as they are.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::grid::Grid;
use crate::mesh::Sides;
use crate::progress::Meter;
use crate::signs::all_places;
use crate::{Mesh, MeshError, Watch};

/// The vertices that could be too near another, under each cell that they are in or nearly in. Any other vertex is
/// alone and well inside its cell.
struct Strays<'a> {
    grid: &'a Grid,
    by_cell: FxHashMap<IVec3, SmallVec<[u32; 2]>>,
    /// Whether any cell with this [`mark`] has some. It fits in the cache, and spares most vertices the map.
    marks: Vec<u64>,
}

const MARKS: usize = 1 << 16;

/// A word and a bit of it.
fn mark(cell: IVec3) -> (usize, u64) {
    ((cell.y + 251 * cell.z + 30_011 * (cell.x >> 6)) as usize % MARKS, 1 << (cell.x & 63))
}

impl Strays<'_> {
    fn cell_of(&self, position: Vec3, offset: f32) -> IVec3 {
        // Made positive, since truncating is quicker than rounding down.
        (self.grid.on_grid(position) + (8.0 + offset)).as_ivec3()
    }

    fn add(&mut self, vertex: u32, position: Vec3) {
        let [first, last] = [-2.0, 2.0].map(|side| self.cell_of(position, side * self.grid.clearance()));
        for cell in all_places(last - first + 1).map(|step| first + step) {
            let (word, bit) = mark(cell);
            self.marks[word] |= bit;
            self.by_cell.entry(cell).or_default().push(vertex);
        }
    }

    fn is_crowded(&self, mesh: &Mesh, vertex: u32) -> bool {
        let position = mesh.vertices[vertex as usize].position;
        let least = self.grid.clearance() * self.grid.cell;
        let is_near = |other: u32| (mesh.vertices[other as usize].position - position).abs().max_element() < least;
        let cell = self.cell_of(position, 0.0);
        let (word, bit) = mark(cell);
        self.marks[word] & bit != 0
            && self
                .by_cell
                .get(&cell)
                .is_some_and(|others| others.iter().any(|&other| other != vertex && is_near(other)))
    }

    /// Moves a vertex by up to `most`, if that leaves it fewer faults, and gives how many are left.
    fn nudge(&mut self, mesh: &mut Mesh, vertex: u32, fan: &[[u32; 3]], most: f32, rng: &mut fastrand::Rng) -> usize {
        const TRIES: usize = 24;
        let faults = |mesh: &Mesh| {
            usize::from(self.is_crowded(mesh, vertex))
                + fan.iter().filter(|&&it| is_sliver(mesh, it, self.grid)).count()
        };
        let start = mesh.vertices[vertex as usize];
        let (mut fewest, mut best) = (faults(mesh), start.position);
        for tries in 1..=TRIES {
            if fewest == 0 {
                break;
            }
            let direction = Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
            let direction = if start.is_sharp { direction } else { direction.reject_from_normalized(start.normal) };
            let position = start.position + direction * most * tries as f32 / TRIES as f32;
            mesh.vertices[vertex as usize].position = position;
            let found = faults(mesh);
            if found < fewest {
                (fewest, best) = (found, position);
            }
        }
        mesh.vertices[vertex as usize].position = best;
        if best != start.position {
            self.add(vertex, best);
        }
        fewest
    }
}

fn is_sliver(mesh: &Mesh, triangle: [u32; 3], grid: &Grid) -> bool {
    Sides::new(mesh.corners(triangle), grid.cell).height_squared() < grid.clearance().powi(2)
}

pub(crate) fn mend(mesh: &mut Mesh, grid: &Grid, first_strays: Vec<u32>, watch: Watch) -> Result<(), MeshError> {
    let mut strays = Strays { grid, by_cell: FxHashMap::default(), marks: vec![0; MARKS] };
    first_strays.into_iter().for_each(|vertex| strays.add(vertex, mesh.vertices[vertex as usize].position));
    let (meter, mut rng) = (Meter::new(watch, "Checking triangles", 1), fastrand::Rng::with_seed(0));
    let mut reach = 4.0 * grid.clearance();
    let mut faulty: Vec<u32> =
        mesh.triangles.par_iter().filter(|&&it| is_sliver(mesh, it, grid)).flat_map_iter(|&it| it).collect();
    loop {
        // Again each time round, since a nudge does not see the vertices that are not strays.
        faulty.par_extend((0..mesh.vertices.len() as u32).into_par_iter().filter(|&it| strays.is_crowded(mesh, it)));
        meter.advance(0)?;
        if faulty.is_empty() {
            return Ok(());
        }
        let mut open = fans(mesh, &std::mem::take(&mut faulty));
        for _ in 0..3 {
            open.retain(|&vertex, fan| strays.nudge(mesh, vertex, fan, reach * grid.cell, &mut rng) > 0);
            reach = if open.is_empty() { reach } else { (1.5 * reach).min(1.0) };
        }
        faulty.extend(open.values().flatten().filter(|&&it| is_sliver(mesh, it, grid)).flatten());
    }
}

/// The triangles around each of these vertices, in the order of the vertices.
fn fans(mesh: &Mesh, vertices: &[u32]) -> std::collections::BTreeMap<u32, Vec<[u32; 3]>> {
    let mut is_wanted = vec![false; mesh.vertices.len()];
    vertices.iter().for_each(|&vertex| is_wanted[vertex as usize] = true);
    let mut fans = std::collections::BTreeMap::<_, Vec<_>>::new();
    for &triangle in &mesh.triangles {
        for vertex in triangle.into_iter().filter(|&vertex| is_wanted[vertex as usize]) {
            fans.entry(vertex).or_default().push(triangle);
        }
    }
    fans
}
