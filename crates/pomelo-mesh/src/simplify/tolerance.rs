//! Holds a simplified mesh to a tolerance. Each vertex that has gone belongs to a triangle that is near enough to it,
//! in place and in colour, and that triangle changes only if another can take the vertex over.

use glam::{Vec3A, vec3a};
use smallvec::SmallVec;

use crate::{Mesh, Vertex};

/// Out of 255, in any channel.
const COLOR_TOLERANCE: f32 = 24.0;

const NONE: u32 = u32::MAX;

pub struct Tolerance {
    /// In cells, as are all lengths here.
    distance: f32,
    cell: f32,
    /// For each triangle the first of its vertices that have gone, and for each of those the next.
    first: Vec<u32>,
    next: Vec<u32>,
    /// Each vertex that is being handed over, with its new triangle.
    handed: Vec<(u32, u32)>,
}

struct Triangle {
    place: u32,
    corners: [Vec3A; 3],
    colors: [Vec3A; 3],
    /// Their products with a step from the first corner are the weights of the other two.
    duals: [Vec3A; 2],
}

fn color(vertex: &Vertex) -> Vec3A {
    vec3a(vertex.color[0].into(), vertex.color[1].into(), vertex.color[2].into())
}

fn mix([a, b, c]: [Vec3A; 3], weights: Vec3A) -> Vec3A {
    a * weights.x + b * weights.y + c * weights.z
}

impl Triangle {
    fn new(place: u32, corners: [Vec3A; 3], colors: [Vec3A; 3]) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let normal = u.cross(v) / u.cross(v).length_squared();
        Self { place, corners, colors, duals: [v.cross(normal), normal.cross(u)] }
    }

    /// The weights of the corners at the foot of a point, if that is inside.
    fn under(&self, point: Vec3A) -> Option<Vec3A> {
        let (u, v) = (self.duals[0].dot(point - self.corners[0]), self.duals[1].dot(point - self.corners[0]));
        Some(vec3a(1.0 - u - v, u, v)).filter(|weights| weights.min_element() >= -1e-4)
    }

    /// The weights of the corners at the nearest point of each side.
    fn beside(&self, point: Vec3A) -> impl Iterator<Item = Vec3A> {
        [(0, 1), (1, 2), (2, 0)].into_iter().map(move |(a, b)| {
            let side = self.corners[b] - self.corners[a];
            let along = side.dot(point - self.corners[a]) / side.length_squared();
            Vec3A::AXES[a].lerp(Vec3A::AXES[b], along.clamp(0.0, 1.0))
        })
    }

    fn matches(&self, weights: Vec3A, point: Vec3A, color: Vec3A, distance: f32) -> bool {
        mix(self.corners, weights).distance_squared(point) <= distance * distance
            && (mix(self.colors, weights) - color).abs().max_element() <= COLOR_TOLERANCE
    }

    /// A side can sag between two vertices that are both near enough, so it must also be near their tangent planes.
    fn is_level_with(&self, point: Vec3A, normal: Vec3A, distance: f32) -> bool {
        let mut steps = self.beside(point).map(|weights| mix(self.corners, weights) - point);
        steps.all(|step| {
            step.dot(normal).abs() <= distance || step.reject_from_normalized(normal).length_squared() > 0.5
        })
    }
}

impl Tolerance {
    pub fn new(mesh: &Mesh, distance: f32, cell: f32) -> Self {
        let (first, next) = (vec![NONE; mesh.triangles.len()], vec![NONE; mesh.vertices.len()]);
        Self { distance: distance / cell, cell, first, next, handed: Vec::new() }
    }

    /// Hands `vertex`, and all that belong to the triangles `fan`, to the triangles that replace those. If one is near
    /// none of them, it changes nothing and tells so.
    pub fn take_out(&mut self, mesh: &Mesh, vertex: u32, fan: &[u32], replacements: &[(u32, [u32; 3])]) -> bool {
        let (origin, scale) = (Vec3A::from(mesh.vertices[vertex as usize].position), self.cell.recip());
        let place_of = |vertex: &Vertex| (Vec3A::from(vertex.position) - origin) * scale;
        let triangles: SmallVec<[_; 12]> = (replacements.iter())
            .map(|&(place, corners)| {
                let corners = corners.map(|corner| &mesh.vertices[corner as usize]);
                Triangle::new(place, corners.map(place_of), corners.map(color))
            })
            .collect();
        let listed = |next: u32| (next != NONE).then_some(next);
        let gone = fan.iter().flat_map(|&triangle| {
            std::iter::successors(listed(self.first[triangle as usize]), |&gone| listed(self.next[gone as usize]))
        });
        self.handed.clear();
        for gone in [vertex].into_iter().chain(gone) {
            let (point, color) = (place_of(&mesh.vertices[gone as usize]), color(&mesh.vertices[gone as usize]));
            let matches = |triangle: &Triangle, weights| triangle.matches(weights, point, color, self.distance);
            let taker = (triangles.iter().find(|it| it.under(point).is_some_and(|weights| matches(it, weights))))
                .or_else(|| triangles.iter().find(|it| it.beside(point).any(|weights| matches(it, weights))));
            let vertex = &mesh.vertices[gone as usize];
            let is_level =
                |it: &&Triangle| vertex.is_sharp || it.is_level_with(point, vertex.normal.into(), self.distance);
            let Some(taker) = taker.filter(is_level) else { return false };
            self.handed.push((gone, taker.place));
        }
        fan.iter().for_each(|&triangle| self.first[triangle as usize] = NONE);
        for &(gone, triangle) in &self.handed {
            self.next[gone as usize] = std::mem::replace(&mut self.first[triangle as usize], gone);
        }
        true
    }
}
