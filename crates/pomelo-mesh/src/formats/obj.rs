//! Wavefront OBJ, with each vertex's colour after its position.

use std::io::Write;

use glam::Vec3;

use super::{Encode, Records};
use crate::creases::Creases;
use crate::{Mesh, MeshError, Watch};

fn numbers(bytes: &mut Vec<u8>, vector: Vec3) -> &mut Vec<u8> {
    vector.to_array().into_iter().fold(bytes, |bytes, number| bytes.text(" ").decimal(number))
}

/// To four decimals, which is enough for a normal or a colour.
fn short(vector: Vec3) -> Vec3 {
    (vector * 1e4).round() / 1e4
}

pub fn write(mesh: &Mesh, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    let creases = Creases::of(mesh);
    writeln!(out, "# Made with Pomelo")?;
    let mut records = Records::new(out, watch, 2 * mesh.vertices.len() + creases.normals.len() + mesh.triangles.len());
    records.list(&mesh.vertices, |vertex, bytes| {
        let color = Vec3::from_array(vertex.color.map(f32::from)) / 255.0;
        numbers(numbers(bytes.text("v"), vertex.position), short(color)).push(b'\n');
    })?;
    let normal = |normal: Vec3, bytes: &mut Vec<u8>| numbers(bytes.text("vn"), short(normal)).push(b'\n');
    records.list(&mesh.vertices, |vertex, bytes| normal(vertex.normal, bytes))?;
    records.list(&creases.normals, |extra, bytes| normal(extra.1, bytes))?;
    records.list(&creases.triangles, |triangle, bytes| {
        bytes.push(b'f');
        for &normal in triangle {
            let extra = (normal as usize).checked_sub(mesh.vertices.len());
            let vertex = extra.map_or(normal, |extra| creases.normals[extra].0);
            bytes.text(" ").digits(vertex + 1).text("//").digits(normal + 1);
        }
        bytes.push(b'\n');
    })
}
