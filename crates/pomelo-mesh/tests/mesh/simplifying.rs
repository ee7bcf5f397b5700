use glam::Vec3;
use pomelo_mesh::{Options, Simplify};

use crate::shapes::{blend, boxed};
use crate::{at, build, distances, program, soup};

fn simplified(goal: Simplify, resolution: u32) -> Options {
    Options { simplify: Some(goal), ..at(resolution) }
}

#[test]
fn a_box_comes_down_to_its_corners() {
    for rotation in ["0", "(20, 35, 50)"] {
        let cube = boxed(&format!(r#""rotation": {rotation}"#));
        for goal in [Simplify::Tolerance(0.002), Simplify::Triangles(24)] {
            let (_, summary) = build(&cube, simplified(goal, 48)).unwrap();
            assert!(summary.triangles <= 40 && (summary.volume - 1.0).abs() < 2e-3, "{summary:?}");
        }
    }
}

#[test]
fn the_tolerance_holds_and_is_used() {
    let ring = program(r#""out": (kind: "torus")"#);
    for tolerance in [0.002, 0.01] {
        let (mesh, _) = build(&ring, simplified(Simplify::Tolerance(tolerance), 96)).unwrap();
        let points: Vec<Vec3> =
            soup(&mesh).into_iter().flat_map(|[a, b, c]| [(a + b + c) / 3.0, (a + b) / 2.0]).collect();
        let worst = distances(&ring, 0.0, &points).into_iter().map(f32::abs).fold(0.0, f32::max);
        assert!((0.7..1.1).contains(&(worst / tolerance)), "{worst} off, with {tolerance} allowed");
    }
}

#[test]
fn a_count_is_met_or_else_reported() {
    let blobs = blend(60, 0.08, 0.05);
    let (_, full) = build(&blobs, at(64)).unwrap();
    let (_, some) = build(&blobs, simplified(Simplify::Triangles(6000), 64)).unwrap();
    assert_eq!((some.triangles, some.parts), (6000, full.parts));
    assert!((some.volume / full.volume - 1.0).abs() < 0.08 && some.warnings(1.0) == full.warnings(1.0));
    let (_, least) = build(&blobs, simplified(Simplify::Triangles(4), 64)).unwrap();
    assert_eq!(least.parts, full.parts);
    assert!(least.warnings(1.0).last().unwrap().contains("more than 4 triangles"));
}

#[test]
fn colours_on_a_flat_face_stay_where_they_are() {
    let halves = program(
        r#""a": (kind: "box", values: {"color": (1, 0, 0)}),
           "b": (kind: "box", values: {"center": (0.9, 0, 0), "color": (0, 0, 1)}),
           "out": (kind: "union", wires: {"shapes": ["a", "b"]})"#,
    );
    for goal in [Simplify::Tolerance(0.005), Simplify::Triangles(1500)] {
        let (mesh, summary) = build(&halves, simplified(goal, 48)).unwrap();
        assert!(summary.triangles <= 1500);
        for &triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| mesh.vertices[vertex as usize].color);
            assert!([b, c] == [a; 2] || mesh.corners(triangle).iter().all(|corner| (corner.x - 0.45).abs() < 0.15));
        }
    }
}
