//! Takes vertices out, each by sliding it onto a neighbour. The rest stay where they are, and so on the surface and
//! apart, and a slide is refused if it would change how the mesh is joined or turn a triangle over.

mod quadric;
mod tolerance;

use glam::Vec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::grid::Grid;
use crate::mesh::Sides;
use crate::progress::Meter;
use crate::{Mesh, MeshError, Vertex, Watch};
use quadric::Quadric;
use tolerance::Tolerance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Simplify {
    /// As far as it can, with every vertex of the full mesh staying within this distance of the result.
    Tolerance(f32),
    /// To at most this many.
    Triangles(usize),
}

/// The most triangles around a vertex.
const MAX_FAN: usize = 48;
/// The cosine of the most that one slide may turn a triangle.
const LEAST_ALIGNMENT: f32 = 0.3;
/// What a change of colour from black to white costs, next to a move of the surface by the slide's own length.
const COLOR_COST: f64 = 0.02;
/// Has short slides go first where the surface is flat.
const LENGTH_COST: f64 = 1e-7;

type Places = SmallVec<[u32; 8]>;

struct Simplifier<'a> {
    mesh: Mesh,
    grid: &'a Grid,
    /// The triangles around each vertex. It has none once it is gone.
    fans: Vec<Places>,
    quadrics: Vec<Quadric>,
    tolerance: Option<Tolerance>,
    triangle_count: usize,
}

pub(crate) fn simplify(mesh: Mesh, goal: Simplify, grid: &Grid, watch: Watch) -> Result<Mesh, MeshError> {
    let (target, tolerance) = match goal {
        Simplify::Triangles(most) => (most, None),
        Simplify::Tolerance(distance) => (0, Some(Tolerance::new(&mesh, distance, grid.cell))),
    };
    let meter = Meter::new(watch, "Simplifying", mesh.triangles.len().saturating_sub(target));
    let mut simplifier = Simplifier::new(mesh, grid, tolerance);
    // For each vertex, what its cheapest allowed slide costs at least, unless its surroundings have changed since.
    let mut costs: Vec<Option<f32>> = vec![None; simplifier.fans.len()];
    while simplifier.triangle_count > target {
        costs.par_iter_mut().zip(0..simplifier.fans.len() as u32).for_each(|(cost, vertex)| {
            cost.get_or_insert_with(|| simplifier.slides(vertex).fold(f32::INFINITY, |least, it| least.min(it.0)));
        });
        let mut open: Vec<_> = costs.iter().flatten().copied().filter(|cost| cost.is_finite()).collect();
        if open.is_empty() {
            break;
        }
        let share = (open.len() / 3).min((simplifier.triangle_count - target) / 2);
        let limit = *open.select_nth_unstable_by(share, f32::total_cmp).1;
        let chosen: Vec<_> =
            (0..costs.len()).filter(|&vertex| costs[vertex].is_some_and(|cost| cost <= limit)).collect();
        for run in chosen.chunks(1024) {
            let before = simplifier.triangle_count;
            for &vertex in run {
                if simplifier.triangle_count > target {
                    simplifier.try_removing(vertex as u32, limit, &mut costs);
                }
            }
            meter.advance(before - simplifier.triangle_count)?;
        }
    }
    Ok(simplifier.finish())
}

impl<'a> Simplifier<'a> {
    fn new(mesh: Mesh, grid: &'a Grid, tolerance: Option<Tolerance>) -> Self {
        let (mut fans, mut quadrics) =
            (vec![Places::new(); mesh.vertices.len()], vec![Quadric::default(); mesh.vertices.len()]);
        for (&triangle, place) in mesh.triangles.iter().zip(0..) {
            let quadric = Quadric::of(mesh.corners(triangle).map(|corner| grid.on_grid(corner)));
            for vertex in triangle {
                fans[vertex as usize].push(place);
                quadrics[vertex as usize] += &quadric;
            }
        }
        Self { triangle_count: mesh.triangles.len(), mesh, grid, fans, quadrics, tolerance }
    }

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.fans[vertex as usize].iter().map(move |&triangle| match self.mesh.triangles[triangle as usize] {
            [a, next, _] | [_, a, next] | [next, _, a] if a == vertex => next,
            _ => unreachable!("a fan's triangles have its vertex"),
        })
    }

    /// The cost of each slide from a vertex, and where it goes.
    fn slides(&self, from: u32) -> impl Iterator<Item = (f32, u32)> {
        let (own, quadric) = (self.mesh.vertices[from as usize], &self.quadrics[from as usize]);
        let color = |vertex: u32| Vec3::from_array(self.mesh.vertices[vertex as usize].color.map(f32::from)) / 255.0;
        let contrast =
            self.neighbours(from).map(|other| (color(other) - color(from)).abs().max_element()).fold(0.0, f32::max);
        let per_length = quadric.area * (LENGTH_COST + COLOR_COST * f64::from(contrast * contrast));
        self.neighbours(from).map(move |to| {
            let end = self.grid.on_grid(self.mesh.vertices[to as usize].position);
            let length_squared = end.distance_squared(self.grid.on_grid(own.position));
            ((quadric.error(end) + per_length * f64::from(length_squared)) as f32, to)
        })
    }

    /// Makes the cheapest allowed slide from a vertex, if it costs no more than `limit`.
    fn try_removing(&mut self, from: u32, limit: f32, costs: &mut [Option<f32>]) {
        let mut slides: SmallVec<[_; 16]> = self.slides(from).collect();
        slides.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // Those under a cost that still stands have been refused before.
        let least = costs[from as usize].replace(f32::INFINITY).unwrap_or(f32::NEG_INFINITY);
        for (cost, to) in slides.into_iter().filter(|&(cost, _)| cost >= least) {
            if cost > limit {
                costs[from as usize] = Some(cost);
                return;
            }
            if self.keeps_manifold(from, to) && self.keeps_shape(from, to) && self.keeps_tolerance(from, to) {
                self.neighbours(from).for_each(|neighbour| costs[neighbour as usize] = None);
                return self.slide(from, to);
            }
        }
    }

    /// The two may share no neighbour but those across their edge, and may not be half of a tetrahedron.
    fn keeps_manifold(&self, from: u32, to: u32) -> bool {
        let around: SmallVec<[u32; 16]> = self.neighbours(from).collect();
        (3..=MAX_FAN).contains(&(around.len() + self.fans[to as usize].len() - 4))
            && self.neighbours(to).filter(|neighbour| around.contains(neighbour)).count() == 2
    }

    /// The triangles around `from` that stay, each with its place and as it becomes.
    fn moved(&self, from: u32, to: u32) -> impl Iterator<Item = (u32, [u32; 3])> {
        let fan = self.fans[from as usize].iter().map(|&place| (place, self.mesh.triangles[place as usize]));
        let staying = fan.filter(move |(_, triangle)| !triangle.contains(&to));
        staying.map(move |(place, triangle)| (place, triangle.map(|vertex| if vertex == from { to } else { vertex })))
    }

    fn keeps_shape(&self, from: u32, to: u32) -> bool {
        self.moved(from, to).all(|(place, triangle)| {
            let [old, new] = [self.mesh.triangles[place as usize], triangle]
                .map(|it| Sides::new(self.mesh.corners(it), self.grid.cell));
            let least_height = (old.height_squared().sqrt() / 2.0).min(0.05).max(self.grid.clearance());
            let facing = new.normal().normalize();
            let corners = triangle.map(|vertex| &self.mesh.vertices[vertex as usize]);
            let agrees = |vertex: &&Vertex| facing.dot(vertex.normal.into()) > 0.0;
            new.height_squared() >= least_height * least_height
                && facing.dot(old.normal().normalize()) > LEAST_ALIGNMENT
                && corners.iter().any(agrees)
                && corners.iter().all(|vertex| vertex.is_sharp || agrees(vertex))
        })
    }

    fn keeps_tolerance(&mut self, from: u32, to: u32) -> bool {
        let moved: SmallVec<[_; 16]> =
            self.moved(from, to).take(if self.tolerance.is_some() { MAX_FAN } else { 0 }).collect();
        self.tolerance.as_mut().is_none_or(|it| it.take_out(&self.mesh, from, &self.fans[from as usize], &moved))
    }

    fn slide(&mut self, from: u32, to: u32) {
        for place in std::mem::take(&mut self.fans[from as usize]) {
            let triangle = &mut self.mesh.triangles[place as usize];
            if triangle.contains(&to) {
                triangle.iter().for_each(|&vertex| self.fans[vertex as usize].retain(|other| *other != place));
                self.triangle_count -= 1;
            } else {
                *triangle = triangle.map(|vertex| if vertex == from { to } else { vertex });
                self.fans[to as usize].push(place);
            }
        }
        let quadric = self.quadrics[from as usize];
        self.quadrics[to as usize] += &quadric;
    }

    fn finish(mut self) -> Mesh {
        // A triangle that has gone still names the vertex that went with it.
        self.mesh.triangles.retain(|triangle| triangle.iter().all(|&vertex| !self.fans[vertex as usize].is_empty()));
        Mesh { is_simplified: true, ..self.mesh }.without_unused_vertices()
    }
}
