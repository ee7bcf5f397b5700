//! A normal for each side of a sharp edge, for formats that can give a vertex several.

use glam::Vec3;

use crate::Mesh;
use crate::mesh::precise_normal;

/// The cosine of the widest angle between triangles that are shaded as one surface.
const SMOOTH: f64 = 0.85;

pub(crate) struct Creases {
    /// Normals that follow the vertices' own, each with the vertex that it is for.
    pub normals: Vec<(u32, Vec3)>,
    /// The mesh's triangles, with the place of a normal for each corner.
    pub triangles: Vec<[u32; 3]>,
}

impl Creases {
    pub fn of(mesh: &Mesh) -> Self {
        let (mut normals, mut triangles) = (Vec::<(u32, Vec3)>::new(), mesh.triangles.clone());
        let corners = mesh.triangles.as_flattened().iter().copied().zip(0..);
        let mut sharp: Vec<(u32, usize)> =
            corners.filter(|&(vertex, _)| mesh.vertices[vertex as usize].is_sharp).collect();
        sharp.sort_unstable();
        for fan in sharp.chunk_by(|a, b| a.0 == b.0) {
            let faces: Vec<_> =
                fan.iter().map(|(_, corner)| precise_normal(mesh.corners(mesh.triangles[corner / 3]))).collect();
            let first = normals.len();
            for (&(vertex, corner), face) in fan.iter().zip(&faces) {
                let alike = faces.iter().filter(|other| other.dot(*face) > SMOOTH * other.length() * face.length());
                let normal = (vertex, alike.sum::<glam::DVec3>().normalize().as_vec3());
                let place = normals[first..].iter().position(|&known| known == normal).map(|place| first + place);
                triangles.as_flattened_mut()[corner] = (mesh.vertices.len() + place.unwrap_or(normals.len())) as u32;
                normals.extend(place.is_none().then_some(normal));
            }
        }
        Self { normals, triangles }
    }
}
