//! 3MF: a ZIP archive of XML, with colours as the materials extension has them.

use std::io::{self, Cursor, Write};

use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Encode, Records, on_print_bed};
use crate::{Mesh, MeshError, Watch};

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"#;

const RELATIONSHIPS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"#;

const BEFORE_COLORS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xml:lang="en-US" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
 xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">
<metadata name="Application">Pomelo</metadata>
<resources>
<m:colorgroup id="1">
"#;

const BEFORE_VERTICES: &str = r#"</m:colorgroup>
<object id="2" type="model" pid="1" pindex="0">
<mesh>
<vertices>
"#;

const AFTER_TRIANGLES: &str = r#"</triangles>
</mesh>
</object>
</resources>
<build><item objectid="2"/></build>
</model>
"#;

/// The most that the text of a triangle and half a vertex takes.
const BYTES_PER_TRIANGLE: usize = 170;

pub fn write(mesh: &Mesh, unit_mm: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    // In memory, since a `ZipWriter` seeks, which a pipe cannot, and prints to standard error when its file fails.
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(1));
    for (name, text) in [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS)] {
        archive.start_file(name, options).map_err(io::Error::from)?;
        archive.write_all(text.as_bytes())?;
    }
    let is_large = u32::try_from(mesh.triangles.len() * BYTES_PER_TRIANGLE).is_err();
    archive.start_file("3D/3dmodel.model", options.large_file(is_large)).map_err(io::Error::from)?;
    model(mesh, unit_mm, &mut archive, watch)?;
    Ok(out.write_all(archive.finish().map_err(io::Error::from)?.get_ref())?)
}

fn model(mesh: &Mesh, unit_mm: f32, out: &mut dyn Write, watch: Watch) -> Result<(), MeshError> {
    let (mut palette, mut places) = (Vec::new(), FxHashMap::default());
    let colors: Vec<u32> = (mesh.vertices.iter())
        .map(|vertex| {
            *places.entry(vertex.color).or_insert_with(|| {
                palette.push(vertex.color);
                palette.len() as u32 - 1
            })
        })
        .collect();
    let mut records = Records::new(out, watch, palette.len() + mesh.vertices.len() + mesh.triangles.len());
    records.out.write_all(BEFORE_COLORS.as_bytes())?;
    records.list(&palette, |[red, green, blue], bytes| {
        bytes.text(&format!("<m:color color=\"#{red:02X}{green:02X}{blue:02X}\"/>\n"));
    })?;
    records.out.write_all(BEFORE_VERTICES.as_bytes())?;
    records.list(&mesh.vertices, |vertex, bytes| {
        let [x, y, z] = on_print_bed(vertex.position, unit_mm).to_array();
        bytes.text("<vertex x=\"").decimal(x).text("\" y=\"").decimal(y).text("\" z=\"").decimal(z).text("\"/>\n");
    })?;
    records.out.write_all(b"</vertices>\n<triangles>\n")?;
    records.list(&mesh.triangles, |&[a, b, c], bytes| {
        bytes.text("<triangle v1=\"").digits(a).text("\" v2=\"").digits(b).text("\" v3=\"").digits(c);
        // With none given, a triangle has the object's colour, and with one, that all over.
        let [a, b, c] = [a, b, c].map(|vertex| colors[vertex as usize]);
        if [a, b, c] != [0; 3] {
            bytes.text("\" pid=\"1\" p1=\"").digits(a);
        }
        if [b, c] != [a; 2] {
            bytes.text("\" p2=\"").digits(b).text("\" p3=\"").digits(c);
        }
        bytes.text("\"/>\n");
    })?;
    Ok(records.out.write_all(AFTER_TRIANGLES.as_bytes())?)
}
