//! Where the vertex of each patch goes: on the surface, and on its sharp edge or corner if the patch has one.

use glam::{Mat3A, Vec3, Vec3A};
use pomelo_field::lanes_of;

use super::crossings::{Crossing, Crossings, key};
use super::patches::ends;
use super::{Cell, Sheet};
use crate::field::{Field, LANES, Points};
use crate::signs::ROAM;
use crate::{Thinnest, Vertex};

// A patch's agreement is the squared length of the mean of its normals.
/// Over this, its planes are too alike to say where they meet.
const SMOOTH: f32 = 0.996;
/// Under this, it has a sharp edge.
const SHARP: f32 = 0.96;

/// One vertex in so many is tested for being on a thin wall or gap.
const THIN_TEST_EVERY: usize = 3;

/// What each of a cell's edges adds to the [`key`] of the cell.
const EDGE_KEYS: [usize; 12] = {
    let (mut keys, mut edge) = ([0; 12], 0);
    while edge < 12 {
        let corner = ends(edge)[0];
        keys[edge] = key([corner & 1, corner >> 1 & 1, corner >> 2], edge / 4);
        edge += 1;
    }
    keys
};

#[derive(Clone, Copy)]
struct Patch {
    point: Vec3A,
    /// Of its crossings.
    middle: Vec3A,
    /// The sum of the squared distances of its normals from their mean.
    spread: f32,
    normal: Vec3A,
    slope: f32,
    /// Whether the field is about linear across it.
    is_even: bool,
    is_sharp: bool,
    cell: Cell,
    edges: u16,
}

/// Keeps its buffers from one block to the next.
pub struct Placer {
    crossings: Crossings,
    patches: Vec<Patch>,
    /// That of every vertex, if they do not differ.
    color: Option<Vec3>,
}

fn crossings_of(all: &Crossings, cell: Cell, edges: u16) -> impl Iterator<Item = &Crossing> {
    let first = key([cell.place[0].into(), cell.place[1].into(), cell.place[2].into()], 0);
    lanes_of(edges.into()).map(move |edge| all.on(first + EDGE_KEYS[edge]))
}

/// The point nearest to all the crossings' planes, or as near to it as a vertex may roam. Repeating a damped solution
/// goes all the way in the directions that the planes settle, and next to none of it along an edge. With `stiffness`,
/// only directions that they settle firmly count.
fn meeting<'a>(crossings: impl Iterator<Item = &'a Crossing>, middle: Vec3A, cell: Cell, stiffness: f32) -> Vec3A {
    let (mut matrix, mut pull) = (Mat3A::ZERO, Vec3A::ZERO);
    for &Crossing { point, normal, .. } in crossings {
        matrix += Mat3A::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
        pull += normal * normal.dot(point - middle);
    }
    let damping = stiffness.max(0.02);
    let inverse = (matrix + Mat3A::IDENTITY * damping).inverse();
    let solve = |pull: Vec3A| (0..4).fold(Vec3A::ZERO, |step, _| inverse * (pull + damping * step));
    let step = if stiffness > 0.0 { solve(matrix * solve(pull)) } else { solve(pull) };
    // A sharp edge often passes just outside a cell that both of its faces cross.
    let (point, low) = (middle + step, cell.place().as_vec3a());
    middle + step * (ROAM / point.distance(point.clamp(low, low + 1.0))).min(1.0)
}

impl Patch {
    fn new(all: &Crossings, cell: Cell, edges: u16) -> Self {
        let crossings = || crossings_of(all, cell, edges);
        let (mut points, mut normals, mut count) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
        let (mut slopes, mut least_slope) = (0.0, f32::INFINITY);
        for crossing in crossings() {
            (points, normals) = (points + crossing.point, normals + crossing.normal);
            (slopes, count) = (slopes + crossing.slope, count + 1.0);
            least_slope = if crossing.slope < least_slope { crossing.slope } else { least_slope };
        }
        let share = f32::recip(count);
        let (middle, agreement) = (points * share, (normals * share).length_squared());
        let point = if agreement < SMOOTH { meeting(crossings(), middle, cell, 0.0) } else { middle };
        // Shapes that meet can understate their distances very differently.
        let is_even = agreement >= SHARP && slopes * share < 1.3 * least_slope;
        let slope = if is_even { slopes * share } else { least_slope };
        let normal = normals.normalize_or(Vec3A::Y);
        Self {
            point,
            middle,
            spread: count * (1.0 - agreement),
            normal,
            slope,
            is_even,
            is_sharp: agreement < SHARP,
            cell,
            edges,
        }
    }

    /// Takes a step onto the surface if a short one will do, and tells whether it did.
    fn settle(&mut self, distance: f32, least: f32) -> bool {
        let height = distance / self.slope;
        let is_near = height.abs() < least.max(if self.is_even { 0.03 } else { 0.004 });
        if is_near && self.is_even {
            self.point -= self.normal * height;
        }
        is_near
    }

    fn is_alone_in_cell(&self, clearance: f32) -> bool {
        let from_middle = self.point - self.cell.place().as_vec3a() - 0.5;
        from_middle.abs().max_element() < 0.5 - 2.0 * clearance && self.cell.case.patches().len() == 1
    }
}

impl Placer {
    pub fn new(color: Option<Vec3>) -> Self {
        Self { crossings: Crossings::new(), patches: Vec::new(), color }
    }

    /// Gives the vertices that are not alone and well inside a cell, and the thinnest wall and gap that it met.
    pub fn place(&mut self, field: &mut Field, sheet: &Sheet, vertices: &mut [Vertex]) -> (Vec<u32>, Thinnest) {
        self.crossings.find(field, sheet);
        self.patches.clear();
        for &cell in &sheet.cells {
            self.patches.extend(cell.case.patches().iter().map(|&edges| Patch::new(&self.crossings, cell, edges)));
        }
        let (clearance, mut unsettled) = (field.grid.clearance(), Vec::new());
        for (batch, (patches, vertices)) in self.patches.chunks_mut(LANES).zip(vertices.chunks_mut(LANES)).enumerate() {
            let points = Points::new(patches.iter().map(|patch| patch.point));
            let bytes = |color: Vec3| (color * 255.0 + 0.5).as_u8vec3().to_array();
            let distances = if let Some(color) = self.color.map(bytes) {
                vertices.iter_mut().for_each(|vertex| vertex.color = color);
                field.distances(&points)
            } else {
                let (distances, surfaces) = field.surfaces(&points);
                vertices
                    .iter_mut()
                    .enumerate()
                    .for_each(|(lane, vertex)| vertex.color = bytes(surfaces.at(lane).color));
                distances
            };
            let settled = patches.iter_mut().zip(distances).map(|(patch, distance)| patch.settle(distance, clearance));
            unsettled.extend(
                settled.enumerate().filter(|(_, is_settled)| !is_settled).map(|(lane, _)| batch * LANES + lane),
            );
        }
        unsettled.chunks(LANES).for_each(|batch| self.project(field, batch));

        let mut strays = Vec::new();
        for ((patch, vertex), index) in self.patches.iter().zip(vertices).zip(sheet.first_vertex..) {
            (vertex.position, vertex.normal) = (field.in_scene(patch.point), patch.normal.into());
            vertex.is_sharp = patch.is_sharp;
            strays.extend((!patch.is_alone_in_cell(clearance)).then_some(index));
        }
        let sites = self.crossings.found.iter().step_by(THIN_TEST_EVERY).map(|site| (site.point, site.normal));
        (strays, Thinnest::around(field, sites.collect()))
    }

    /// For patches whose planes do not meet on the surface, since it is curved. Where they meet then says little, and
    /// following it along the curve would fold the mesh.
    fn project(&mut self, field: &mut Field, batch: &[usize]) {
        let start = |Patch { cell, edges, middle, spread, .. }| {
            meeting(crossings_of(&self.crossings, cell, edges), middle, cell, 0.25 * spread)
        };
        let starts: Vec<_> = batch.iter().map(|&index| start(self.patches[index])).collect();
        for (&index, landed) in batch.iter().zip(field.project(&starts, ROAM)) {
            let patch = &mut self.patches[index];
            let points = crossings_of(&self.crossings, patch.cell, patch.edges).map(|crossing| crossing.point);
            let nearest = || points.min_by(|a, b| a.distance(patch.point).total_cmp(&b.distance(patch.point)));
            patch.point = landed.or_else(nearest).expect("a patch has crossings");
        }
    }
}
