//! Random graphs from the whole catalogue, and every example.

use glam::{Vec3, vec3};
use pomelo_field::Program;
use pomelo_mesh::{Mesh, MeshError, Options, Simplify, Summary};
use pomelo_nodes::{Aabb, UNPROVEN_SLOPE};
use pomelo_scene::random;

use crate::{at, build, distances, examples, normal, soup};

/// The field with the cut.
fn solid(program: &Program, time: f32, summary: &Summary, points: &[Vec3]) -> Vec<f32> {
    let Aabb { low, high } = summary.cut.unwrap_or(Aabb::ENDLESS);
    let beyond = points.iter().map(|&point| (low - point).max(point - high).max_element());
    distances(program, time, points).into_iter().zip(beyond).map(|(distance, beyond)| distance.max(beyond)).collect()
}

/// The vertices for which the field's values within `reach` neither have both signs, nor differ by as much as they
/// are from zero.
fn off_surface(program: &Program, time: f32, mesh: &Mesh, summary: &Summary, reach: f32) -> Vec<Vec3> {
    let cube = (0..27).map(|it| vec3((it % 3) as f32, (it / 3 % 3) as f32, (it / 9) as f32) - 1.0);
    let mut suspects: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    for steps in [Vec3::AXES.into_iter().chain([Vec3::ZERO]).collect(), cube.collect::<Vec<_>>()] {
        let around =
            suspects.iter().flat_map(|&point| steps.iter().map(move |step| point + step.normalize_or_zero() * reach));
        let values = solid(program, time, summary, &around.collect::<Vec<_>>());
        let mut values = values.chunks(steps.len());
        suspects.retain(|_| {
            let (low, high) = values
                .next()
                .unwrap()
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
            (low + high).abs() > 2.0 * (high - low)
        });
    }
    suspects
}

/// How much of the solid angle around a point the mesh covers: 1 inside, and 0 outside.
fn winding(triangles: &[[Vec3; 3]], point: Vec3) -> f32 {
    let angles = triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    angles.sum::<f32>() / std::f32::consts::TAU
}

fn check(name: &str, program: &Program, options: Options) -> bool {
    let (mesh, summary) = match build(program, options) {
        Err(MeshError::Empty | MeshError::NothingInCut(_) | MeshError::TooThin(_)) => return false,
        built => built.unwrap_or_else(|error| panic!("{name}: {error}")),
    };
    let off = off_surface(program, options.time, &mesh, &summary, 0.1 * summary.cell);
    // A fractal has specks that are too small for the check to find.
    let frame = program.at(options.time).unwrap();
    let is_estimated =
        program.shapes().any(|(id, shape)| shape.operands().is_empty() && frame.facts(id).slope == UNPROVEN_SLOPE);
    let strays = if is_estimated { mesh.vertices.len().div_ceil(1000) } else { 0 };
    assert!(off.len() <= strays, "{name}: {} vertices are off the surface, the first at {}", off.len(), off[0]);
    assert!(summary.volume > 0.0, "{name}");

    // Nothing is missing or made up: points that are well inside or outside the solid are so for the mesh.
    let (triangles, mut rng) = (soup(&mesh), fastrand::Rng::with_seed(1));
    let around = summary.bounds.grown(4.0 * summary.cell);
    for _ in 0..if options.simplify.is_none() { 12 } else { 0 } {
        let point = around.low + around.size() * vec3(rng.f32(), rng.f32(), rng.f32());
        let near = (0..729).map(|it| {
            point + (vec3((it % 9) as f32, (it / 9 % 9) as f32, (it / 81) as f32) - 4.0) * summary.cell / 2.0
        });
        let inside =
            solid(program, options.time, &summary, &near.collect::<Vec<_>>()).iter().filter(|&&it| it < 0.0).count();
        assert!(
            inside % 729 != 0 || (winding(&triangles, point) - inside as f32 / 729.0).abs() < 0.1,
            "{name}: at {point}"
        );
    }
    let area = |keep: &dyn Fn([u32; 3]) -> bool| {
        mesh.triangles.iter().filter(|&&it| keep(it)).map(|&it| normal(mesh.corners(it)).length()).sum::<f64>()
    };
    let is_turned = |triangle: [u32; 3]| {
        triangle.iter().all(|&it| normal(mesh.corners(triangle)).dot(mesh.vertices[it as usize].normal.into()) < 0.0)
    };
    assert!(
        summary.thinnest.wall.is_some() || area(&is_turned) < 0.05 * area(&|_| true),
        "{name}: much of it faces inward"
    );
    true
}

#[test]
fn random_graphs_give_closed_manifolds_on_the_surface() {
    let meshed = (0..160u32).filter(|&seed| {
        let program = Program::lower(&random::scene(seed.into(), 3 + seed as usize % 24)).unwrap();
        let simplify = [None, None, Some(Simplify::Tolerance(0.01)), Some(Simplify::Triangles(300))][seed as usize % 4];
        check(&format!("seed {seed}"), &program, Options { time: seed as f32 / 10.0, simplify, ..at(16 + seed % 31) })
    });
    assert!(meshed.count() > 130);
}

#[test]
fn every_example_gives_a_closed_manifold_on_the_surface() {
    for (name, program) in examples() {
        assert!(check(&name, &program, at(48)), "{name}");
    }
}

/// People type round numbers, so their shapes touch, share faces and have their axes in common.
#[test]
fn shapes_that_line_up_exactly_give_closed_manifolds_on_the_surface() {
    let meshed = (0..120).filter(|&seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut nodes = r#""all 0": (kind: "box"),"#.to_owned();
        for step in 1..6 {
            let mut three = |values: [f32; 3]| [(); 3].map(|()| values[rng.usize(..3)].to_string()).join(", ");
            let (center, rotation, size) = (three([-0.5, 0.0, 0.25]), three([0.0, 0.0, 45.0]), three([0.5, 1.0, 1.5]));
            let (kind, values) = match rng.u8(..4) {
                0 => ("sphere", String::new()),
                1 => ("cylinder", format!(r#""rotation": ({}, 0, 0)"#, 90 * rng.u8(..2))),
                2 => ("box", format!(r#""rotation": ({rotation})"#)),
                _ => ("box", format!(r#""size": ({size})"#)),
            };
            let (operator, before) = (["union", "union", "subtract"][rng.usize(..3)], step - 1);
            let name = if step == 5 { "out".into() } else { format!("all {step}") };
            nodes += &format!(
                r#""{step}": (kind: "{kind}", values: {{"center": ({center}), {values}}}),
                   "{name}": (kind: "{operator}", wires: {{"shapes": ["all {before}", "{step}"]}}),"#
            );
        }
        check(&format!("seed {seed}"), &crate::program(&nodes), at(8 << (seed % 3)))
    });
    assert!(meshed.count() > 110);
}
