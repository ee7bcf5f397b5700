//! Binary PLY.

use std::io::Write;

use super::{Encode, Records};
use crate::{Mesh, MeshError, Watch};

pub fn write(mesh: &Mesh, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Made with Pomelo")?;
    writeln!(out, "element vertex {}", mesh.vertices.len())?;
    ["x", "y", "z", "nx", "ny", "nz"].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    ["red", "green", "blue"].iter().try_for_each(|name| writeln!(out, "property uchar {name}"))?;
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices\nend_header", mesh.triangles.len())?;
    let mut records = Records::new(out, watch, mesh.vertices.len() + mesh.triangles.len());
    records.list(&mesh.vertices, |vertex, bytes| {
        bytes.vector(vertex.position).vector(vertex.normal).extend_from_slice(&vertex.color);
    })?;
    records.list(&mesh.triangles, |&triangle, bytes| {
        bytes.push(3);
        bytes.triangle(triangle);
    })
}
