//! Meshes, judged by code that shares nothing with the mesher.

mod catalogue;
mod files;
mod limits;
mod measures;
mod readers;
mod shapes;
mod simplifying;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{DVec3, Vec3};
use pomelo_field::{Evaluator, Program, Tape};
use pomelo_mesh::{Mesh, MeshError, Options, Summary, UNWATCHED};
use pomelo_scene::Scene;

/// The program whose output is the node "out" of these.
fn program(nodes: &str) -> Program {
    let text = format!(r#"Scene(version: 1, output: "out", nodes: {{ {nodes} }})"#);
    Program::lower(&Scene::from_ron(&text).unwrap()).unwrap()
}

fn examples() -> Vec<(String, Program)> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).unwrap();
    let scenes = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "ron"));
    let named = scenes.map(|path| (path.file_stem().unwrap().display().to_string(), Scene::load(&path).unwrap()));
    let all: Vec<_> = named.map(|(name, scene)| (name, Program::lower(&scene).unwrap())).collect();
    assert!(!all.is_empty());
    all.into_iter().filter(|(_, program)| !program.is_flat()).collect()
}

fn at(resolution: u32) -> Options {
    Options { resolution, ..Options::default() }
}

/// Whatever it gives is sound.
#[track_caller]
fn build(program: &Program, options: Options) -> Result<(Mesh, Summary), MeshError> {
    let (mesh, summary) = pomelo_mesh::build(program, &options, UNWATCHED)?;
    assert_eq!(weld(&soup(&mesh)), Ok(mesh.vertices.len()));
    assert!(mesh.vertices.iter().all(|vertex| (vertex.normal.length() - 1.0).abs() < 1e-4));
    Ok((mesh, summary))
}

fn soup(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)).collect()
}

fn normal(triangle: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}

fn volume(triangles: &[[Vec3; 3]]) -> f64 {
    triangles
        .iter()
        .map(|&triangle| normal(triangle).dot(triangle[0].as_dvec3() - triangles[0][0].as_dvec3()) / 6.0)
        .sum()
}

/// How many vertices there are after welding by position, if that makes a closed, oriented 2-manifold with no
/// degenerate triangle.
fn weld(triangles: &[[Vec3; 3]]) -> Result<usize, String> {
    let (mut numbers, mut after, mut fans) =
        (rustc_hash::FxHashMap::default(), rustc_hash::FxHashMap::default(), HashMap::new());
    for &triangle in triangles {
        let longest = (0..3).map(|side| triangle[side].distance(triangle[(side + 1) % 3])).fold(0.0, f32::max);
        if !(normal(triangle).length() / f64::from(longest).powi(2)).gt(&1e-6) {
            return Err(format!("{triangle:?} is degenerate"));
        }
        let [a, b, c] = triangle.map(|corner| {
            let next = numbers.len();
            *numbers.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert(next)
        });
        for (from, to, third) in [(a, b, c), (b, c, a), (c, a, b)] {
            if after.insert((from, to), third).is_some() {
                return Err(format!("an edge of {triangle:?} is used twice in one direction"));
            }
            fans.entry(from).or_insert((to, 0)).1 += 1;
        }
    }
    for (vertex, (first, count)) in fans {
        let walk = std::iter::successors(Some(first), |&to| after.get(&(vertex, to)).copied());
        let ring: Vec<_> = walk.take(count + 1).collect();
        if count < 3 || ring.get(count) != Some(&first) || ring.iter().collect::<HashSet<_>>().len() != count {
            return Err(format!("the triangles around vertex {vertex} are not one closed fan"));
        }
    }
    Ok(numbers.len())
}

fn distances(program: &Program, time: f32, points: &[Vec3]) -> Vec<f32> {
    let (frame, tape) = (program.at(time).unwrap(), Tape::new(program));
    let probed = Evaluator::<64>::new(program, &frame, &tape).unwrap().probe(points);
    probed.into_iter().map(|(distance, _)| distance).collect()
}

#[test]
fn the_judge_refuses_what_it_should() {
    let [o, x, y, z] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let whole = [[o, y, x], [o, x, z], [o, z, y], [x, y, z]];
    assert_eq!(weld(&whole), Ok(4));
    assert!(weld(&whole[1..]).is_err());
    assert!(weld(&[[o, x, y], whole[1], whole[2], whole[3]]).is_err());
    assert!(weld(&[whole, whole.map(|triangle| triangle.map(|corner| corner + x))].concat()).is_err());
    assert!(weld(&whole.map(|triangle| triangle.map(|corner| if corner == z { x / 2.0 } else { corner }))).is_err());
}
