//! Binary STL.

use std::io::Write;

use super::{Encode, Records, on_print_bed};
use crate::mesh::precise_normal;
use crate::{Mesh, MeshError, Watch};

pub fn write(mesh: &Mesh, unit_mm: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    write!(out, "{:80}", "Made with Pomelo. Millimetres, Z up.")?;
    out.write_all(&(mesh.triangles.len() as u32).to_le_bytes())?;
    Records::new(out, watch, mesh.triangles.len()).list(&mesh.triangles, |&triangle, bytes| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| on_print_bed(corner, unit_mm));
        bytes.vector(precise_normal([a, b, c]).normalize().as_vec3()).vector(a).vector(b).vector(c).extend([0; 2]);
    })
}
