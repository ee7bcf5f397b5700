//! Binary glTF 2.0: one primitive in metres, with vertex colours.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::Vec3;
use serde_json::json;

use super::{Encode, Records};
use crate::creases::Creases;
use crate::{Mesh, MeshError, Vertex, Watch};

/// A position, a normal, and four channels of 16 bits.
const STRIDE: usize = 32;

// glTF's numbers for types and uses.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// glTF's vertex colours are linear.
fn linear(channel: usize) -> u16 {
    let encoded = channel as f32 / 255.0;
    let linear = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
    (linear * 65535.0).round() as u16
}

/// A vertex has one normal here. Across one cell that looks sharp, but across a simplified face it would look
/// rounded, so there each side of a sharp edge gets its own vertex.
fn shaded(mesh: &Mesh) -> Cow<'_, Mesh> {
    if !mesh.is_simplified {
        return Cow::Borrowed(mesh);
    }
    let Creases { normals, triangles } = Creases::of(mesh);
    let extra = normals.iter().map(|&(vertex, normal)| Vertex { normal, ..mesh.vertices[vertex as usize] });
    let vertices = mesh.vertices.iter().copied().chain(extra).collect();
    Cow::Owned(Mesh { vertices, triangles, is_simplified: true }.without_unused_vertices())
}

pub fn write(mesh: &Mesh, unit_metres: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    let Mesh { vertices, triangles, .. } = &*shaded(mesh);
    let (count, vertex_bytes, index_bytes) = (vertices.len(), vertices.len() * STRIDE, size_of_val(&triangles[..]));
    let [low, high] = [Vec3::min, Vec3::max]
        .map(|end| vertices.iter().map(|it| it.position * unit_metres).reduce(end).map(<[f32; 3]>::from));
    let document = json!({
        "asset": { "version": "2.0", "generator": "Pomelo" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{
            "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "COLOR_0": 2 }, "indices": 3, "material": 0 }],
        }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.5 } }],
        "accessors": [
            { "bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": count, "min": low, "max": high },
            { "bufferView": 0, "byteOffset": 12, "componentType": FLOAT, "type": "VEC3", "count": count },
            {
                "bufferView": 0, "byteOffset": 24, "componentType": UNSIGNED_SHORT, "normalized": true,
                "type": "VEC4", "count": count,
            },
            { "bufferView": 1, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * triangles.len() },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": vertex_bytes, "byteStride": STRIDE, "target": ARRAY_BUFFER },
            { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": ELEMENT_ARRAY_BUFFER },
        ],
        "buffers": [{ "byteLength": vertex_bytes + index_bytes }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let too_large = |_| io::Error::other("a GLB file holds at most 4 GB: simplify the mesh, or use PLY");
    let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).map_err(too_large);
    let whole = length(12 + 8 + text.len() + 8 + vertex_bytes + index_bytes)?;
    out.write_all([*b"glTF", 2u32.to_le_bytes(), whole, length(text.len())?, *b"JSON"].as_flattened())?;
    out.write_all(&text)?;
    out.write_all([length(vertex_bytes + index_bytes)?, *b"BIN\0"].as_flattened())?;

    let channels: [[u8; 2]; 256] = std::array::from_fn(|channel| linear(channel).to_le_bytes());
    let mut records = Records::new(out, watch, count + triangles.len());
    records.list(vertices, |&Vertex { position, normal, color: [red, green, blue], .. }, bytes| {
        let color = [red, green, blue, 255].map(|channel| channels[usize::from(channel)]);
        bytes.vector(position * unit_metres).vector(normal).extend_from_slice(color.as_flattened());
    })?;
    records.list(triangles, |&triangle, bytes| _ = bytes.triangle(triangle))
}
