//! What each format holds, read back from its bytes.

use std::io::{Cursor, Read};

use glam::{Vec3, vec3};
use pomelo_mesh::{Format, Mesh, Options, Simplify, UNWATCHED};

use crate::{at, build, normal, program, soup, weld};

#[derive(Clone, Copy, Default)]
struct Corner {
    position: Vec3,
    normal: Option<Vec3>,
    color: Option<Vec3>,
}

fn word(bytes: &[u8]) -> usize {
    u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize
}

fn vector(bytes: &[u8]) -> Vec3 {
    [0, 4, 8].map(|start| f32::from_bits(word(&bytes[start..]) as u32)).into()
}

fn stl(bytes: &[u8]) -> Vec<[Corner; 3]> {
    assert_eq!(bytes.len(), 84 + 50 * word(&bytes[80..]));
    let corner = |facet: &[u8], start: usize| Corner {
        position: vector(&facet[start..]),
        normal: Some(vector(facet)),
        color: None,
    };
    bytes[84..].chunks(50).map(|facet| [12, 24, 36].map(|start| corner(facet, start))).collect()
}

fn ply(bytes: &[u8]) -> Vec<[Corner; 3]> {
    let start = bytes.windows(11).position(|it| it == b"end_header\n").unwrap() + 11;
    let count = str::from_utf8(&bytes[..start]).unwrap().lines().find_map(|line| line.strip_prefix("element vertex "));
    let (vertices, faces) = bytes[start..].split_at(27 * count.unwrap().parse::<usize>().unwrap());
    let corner = |it: &[u8]| Corner {
        position: vector(it),
        normal: Some(vector(&it[12..])),
        color: Some(Vec3::from([24, 25, 26].map(|channel| f32::from(it[channel]) / 255.0))),
    };
    faces.chunks(13).map(|face| [1, 5, 9].map(|start| corner(&vertices[27 * word(&face[start..])..]))).collect()
}

fn obj(bytes: &[u8]) -> Vec<[Corner; 3]> {
    let records = |tag: &str| -> Vec<Vec<f32>> {
        let lines = str::from_utf8(bytes).unwrap().lines().filter_map(|line| line.strip_prefix(tag));
        lines.map(|line| line.replace("//", " ").split(' ').map(|field| field.parse().unwrap()).collect()).collect()
    };
    let (vertices, normals) = (records("v "), records("vn "));
    let corner = |pair: &[f32]| Corner {
        position: Vec3::from_slice(&vertices[pair[0] as usize - 1]),
        normal: Some(Vec3::from_slice(&normals[pair[1] as usize - 1])),
        color: Some(Vec3::from_slice(&vertices[pair[0] as usize - 1][3..])),
    };
    records("f ").iter().map(|face| [0, 2, 4].map(|start| corner(&face[start..]))).collect()
}

fn glb(bytes: &[u8]) -> Vec<[Corner; 3]> {
    let (text, rest) = bytes[20..].split_at(word(&bytes[12..]));
    let document: serde_json::Value = serde_json::from_slice(text).unwrap();
    let (vertices, indices) = rest[8..].split_at(document["bufferViews"][1]["byteOffset"].as_u64().unwrap() as usize);
    let encoded = |it: &[u8]| 1.055 * (f32::from(u16::from_le_bytes([it[0], it[1]])) / 65535.0).powf(1.0 / 2.4) - 0.055;
    let corner = |it: &[u8]| Corner {
        position: vector(it),
        normal: Some(vector(&it[12..])),
        color: Some([24, 26, 28].map(|channel| encoded(&it[channel..])).into()),
    };
    indices.chunks(12).map(|face| [0, 4, 8].map(|start| corner(&vertices[32 * word(&face[start..])..]))).collect()
}

fn three_mf(bytes: &[u8]) -> Vec<[Corner; 3]> {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_name("3D/3dmodel.model")
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    let elements = |tag: &str| -> Vec<Vec<&str>> {
        text.lines()
            .filter(|line| line.starts_with(tag))
            .map(|line| line.split('"').skip(1).step_by(2).collect())
            .collect()
    };
    let (vertices, colors) = (elements("<vertex "), elements("<m:color "));
    let corner = |triangle: &[&str], corner: usize| {
        let number = |place: usize| triangle.get(place).map(|it| it.parse::<usize>().unwrap());
        let color = colors[number(4 + corner).or(number(4)).unwrap_or(0)][0];
        Corner {
            position: [0, 1, 2].map(|axis| vertices[number(corner).unwrap()][axis].parse().unwrap()).into(),
            normal: None,
            color: Some(
                [1, 3, 5].map(|at| f32::from(u8::from_str_radix(&color[at..at + 2], 16).unwrap()) / 255.0).into(),
            ),
        }
    };
    elements("<triangle ").iter().map(|triangle| [0, 1, 2].map(|place| corner(triangle, place))).collect()
}

fn round_trip(mesh: &Mesh, format: Format, unit_mm: f32) -> Vec<[Corner; 3]> {
    let mut file = Cursor::new(Vec::new());
    format.write(mesh, unit_mm, &mut file, UNWATCHED).unwrap();
    let read = match format {
        Format::Stl => stl,
        Format::ThreeMf => three_mf,
        Format::Obj => obj,
        Format::Ply => ply,
        Format::Glb => glb,
    };
    read(file.get_ref())
}

#[test]
fn each_format_holds_the_same_closed_mesh_with_its_colours() {
    let [rind, leaf] = [vec3(0.9, 0.3, 0.2), vec3(0.2, 0.6, 0.4)];
    let scene = program(
        r#""a": (kind: "box", values: {"center": (100, 2, 3), "rotation": (20, 35, 50), "color": (0.9, 0.3, 0.2)}),
           "b": (kind: "sphere", values: {"center": (100, 2.9, 3), "color": (0.2, 0.6, 0.4)}),
           "out": (kind: "union", wires: {"shapes": ["a", "b"]})"#,
    );
    for simplify in [None, Some(Simplify::Tolerance(0.01))] {
        let (mesh, _) = build(&scene, Options { simplify, ..at(40) }).unwrap();
        for format in Format::ALL {
            let read = round_trip(&mesh, format, 25.4);
            let triangles: Vec<_> = read.iter().map(|triangle| triangle.map(|corner| corner.position)).collect();
            assert_eq!(weld(&triangles), Ok(mesh.vertices.len()), "{format:?}");
            let placed = |it: Vec3| match format {
                Format::Stl | Format::ThreeMf => vec3(it.x, -it.z, it.y) * 25.4,
                Format::Obj | Format::Ply => it,
                Format::Glb => it * 0.0254,
            };
            assert!(
                triangles == soup(&mesh).into_iter().map(|triangle| triangle.map(placed)).collect::<Vec<_>>(),
                "{format:?}"
            );
            for (corner, original) in read.as_flattened().iter().zip(soup(&mesh).as_flattened()) {
                let is_about = |expected| corner.color.is_some_and(|color| color.abs_diff_eq(expected, 0.004));
                let is_right = is_about(rind) && original.y < 2.9 || is_about(leaf) && original.y > 2.4;
                assert!(is_right || !format.has_colors(), "{format:?}: {:?} at {original}", corner.color);
            }
        }
    }
}

#[test]
fn a_simplified_box_is_shaded_flat_where_the_format_allows() {
    let (mesh, _) =
        build(&crate::shapes::boxed(""), Options { simplify: Some(Simplify::Triangles(12)), ..at(16) }).unwrap();
    for format in [Format::Stl, Format::Obj, Format::Glb] {
        for triangle in round_trip(&mesh, format, 1.0) {
            let facing = normal(triangle.map(|corner| corner.position)).normalize().as_vec3();
            assert!(triangle.iter().all(|corner| corner.normal.unwrap().dot(facing) > 0.999), "{format:?}");
        }
    }
}
