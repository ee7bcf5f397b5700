//! Shapes whose right mesh is known.

use std::f64::consts::PI;

use glam::{Vec3, vec3};
use pomelo_field::Program;
use pomelo_mesh::{Options, Summary, UNWATCHED};
use pomelo_nodes::Aabb;

use crate::{at, build, distances, normal, program, soup, volume};

#[track_caller]
fn with_volume(program: &Program, options: Options, expected: f64, tolerance: f64) -> Summary {
    let (mesh, summary) = build(program, options).unwrap();
    for found in [volume(&soup(&mesh)), summary.volume] {
        assert!((found / expected - 1.0).abs() < tolerance, "the volume is {found}, and not {expected}");
    }
    summary
}

pub fn boxed(values: &str) -> Program {
    program(&format!(r#""out": (kind: "box", values: {{ {values} }})"#))
}

#[test]
fn a_turned_box_keeps_its_edges_and_corners() {
    for rotation in ["(20, 35, 50)", "(0, 45, 0)", "(45, 45, 0)", "(1, 2, 0.5)", "(0, 0, 0)"] {
        let program = boxed(&format!(r#""size": (1, 0.6, 0.8), "rotation": {rotation}"#));
        let summary = with_volume(&program, at(96), 0.48, 1e-4);
        assert_eq!((summary.parts, summary.cavities, summary.warnings(1.0), summary.cut), (1, 0, vec![], None));
        let triangles = soup(&build(&program, at(96)).unwrap().0);
        let middles: Vec<_> = triangles.iter().map(|[a, b, c]| (a + b + c) / 3.0).collect();
        let deepest = distances(&program, 0.0, &middles).into_iter().fold(0.0, f32::min) / summary.cell;
        assert!(deepest > -0.1, "{rotation}: an edge is chipped by {deepest} cells");
    }
}

#[test]
fn the_size_and_place_of_a_model_make_no_difference() {
    let unit = with_volume(&boxed(r#""size": 1"#), at(32), 1.0, 1e-4);
    assert_eq!(unit.cell, 1.0 / 32.0);
    for (values, volume) in [(r#""size": 400"#, 64e6), (r#""size": 0.001"#, 1e-9), (r#""center": (900, 0, -300)"#, 1.0)]
    {
        assert_eq!(with_volume(&boxed(values), at(32), volume, 1e-3).triangles, unit.triangles);
    }
}

#[test]
fn round_shapes_have_their_volume_and_normals() {
    let ball = program(r#""out": (kind: "sphere", values: {"radius": 1})"#);
    with_volume(&ball, at(96), 4.0 / 3.0 * PI, 1e-3);
    let (mesh, _) = build(&ball, at(40)).unwrap();
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal.distance(vertex.position) < 0.01 && !vertex.is_sharp));
    assert!(soup(&mesh).into_iter().all(|triangle| normal(triangle).normalize().dot(triangle[0].into()) > 0.9));
    with_volume(&program(r#""out": (kind: "cylinder")"#), at(96), PI / 4.0, 1e-3);
    with_volume(&program(r#""out": (kind: "torus")"#), at(96), PI * PI * 0.04, 3e-3);
}

#[test]
fn faces_that_touch_or_are_flush_leave_no_seam() {
    let pair = |kind: &str, second: &str| {
        program(&format!(
            r#""a": (kind: "box"), "b": (kind: "box", values: {{ {second} }}),
               "out": (kind: "{kind}", wires: {{"shapes": ["a", "b"]}})"#
        ))
    };
    for resolution in [16, 31, 32, 50] {
        let stacked = with_volume(&pair("union", r#""center": (0, 1, 0)"#), at(resolution), 2.0, 1e-3);
        let notched = with_volume(
            &pair("subtract", r#""center": (0.25, 0.25, 0), "size": (0.5, 0.5, 1)"#),
            at(resolution),
            0.75,
            2e-3,
        );
        for summary in [stacked, notched] {
            assert_eq!((summary.parts, summary.cavities, summary.warnings(1.0)), (1, 0, vec![]));
        }
        with_volume(&pair("union", r#""center": (1, 1, 0)"#), at(resolution), 2.0, 0.01);
        with_volume(&pair("union", r#""center": (1, 1, 1)"#), at(resolution), 2.0, 0.01);
    }
    let hollow = with_volume(&pair("subtract", r#""size": 0.5"#), at(20), 0.875, 1e-3);
    assert_eq!((hollow.parts, hollow.cavities), (1, 1));
    assert_eq!(with_volume(&pair("union", r#""center": (2, 0, 0)"#), at(30), 2.0, 1e-3).parts, 2);
}

#[test]
fn a_face_may_lie_exactly_on_the_grid() {
    // The grid's first plane along Y lies this far outside a cut box, in cells.
    let top = -1.0 + (20.0 - 0.538_219) / 16.0f32;
    for top in [top.next_down(), top, top.next_up()] {
        let floor = program(&format!(r#""out": (kind: "plane", values: {{"offset": {}}})"#, -top));
        let below = program(&format!(
            r#""floor": (kind: "plane", values: {{"offset": {}}}), "post": (kind: "box", values: {{"size": (0.5, 2, 0.5)}}),
               "out": (kind: "union", wires: {{"shapes": ["floor", "post"]}})"#,
            -top
        ));
        let options = Options { cut: Some(Aabb::centred(Vec3::ONE)), ..at(32) };
        with_volume(&floor, options, 4.0 * f64::from(top + 1.0), 1e-3);
        with_volume(&below, options, 3.75 * f64::from(top + 1.0) + 0.5, 1e-3);
    }
}

#[test]
fn a_squashed_and_twisted_box_has_no_holes() {
    let twisted = program(
        r#""b": (kind: "box"), "s": (kind: "transform", values: {"scale": (2, 2, 0.1)}, wires: {"shape": "b"}),
           "out": (kind: "twist", values: {"degrees_per_unit": 270}, wires: {"shape": "s"})"#,
    );
    let summary = with_volume(&twisted, at(128), 0.4, 5e-3);
    assert_eq!((summary.parts, summary.cavities), (1, 0));
    let (mesh, _) = build(&twisted, at(128)).unwrap();
    assert_eq!(mesh.triangles.len(), 2 * mesh.vertices.len() - 4, "it has a tunnel");
}

pub fn blend(count: usize, radius: f32, k: f32) -> Program {
    let mut rng = fastrand::Rng::with_seed(7);
    let spheres = (0..count).map(|index| {
        let center = vec3(rng.f32(), rng.f32(), rng.f32());
        format!(
            r#""{index}": (kind: "sphere", values: {{"center": {:?}, "radius": {radius}}}),"#,
            <(_, _, _)>::from(center)
        )
    });
    let (spheres, names): (String, Vec<_>) = (spheres.collect(), (0..count).map(|index| index.to_string()).collect());
    program(&format!(
        r#"{spheres} "out": (kind: "smooth_union", values: {{"k": {k}}}, wires: {{"shapes": {names:?}}})"#
    ))
}

#[test]
fn a_blend_of_1001_spheres_is_a_manifold_at_any_resolution() {
    for resolution in [12, 25, 64] {
        build(&blend(1001, 0.035, 0.02), at(resolution)).unwrap();
    }
}

#[test]
fn a_wide_blend_still_gets_its_cells() {
    let (_, summary) = build(&blend(3, 0.1, 3.0), at(100)).unwrap();
    assert!(summary.bounds.size().max_element() / summary.cell > 88.0, "{summary:?}");
}

#[test]
fn a_floor_becomes_a_slab_under_the_model() {
    for offset in [0.3, 0.5, 1.2] {
        let scene = program(&format!(
            r#""ball": (kind: "sphere"), "floor": (kind: "plane", values: {{"offset": {offset}}}),
               "out": (kind: "union", wires: {{"shapes": ["ball", "floor"]}})"#
        ));
        let (_, summary) = build(&scene, at(48)).unwrap();
        assert_eq!(summary.cut, pomelo_mesh::automatic_cut(&scene, 0.0).unwrap());
        assert!(summary.bounds.size().x < 1.2 && summary.bounds.high.y > 0.49, "{summary:?}");
        assert!((0.04..0.3).contains(&(-offset - summary.bounds.low.y)), "{summary:?}");
    }
    build(&program(r#""out": (kind: "plane", values: {"offset": 5})"#), at(32)).unwrap();
}

#[test]
fn endless_shapes_are_capped_at_the_cut_box() {
    let row = program(
        r#""s": (kind: "sphere", values: {"radius": 0.3, "center": (0.4, 0, 0)}),
           "out": (kind: "repeat", values: {"spacing": 1, "count": (0, 1, 1)}, wires: {"shape": "s"})"#,
    );
    let cut = Aabb::new(vec3(-2.6, -1.0, -1.0), vec3(0.4, 0.0, 1.0));
    let summary = with_volume(&row, Options { cut: Some(cut), ..at(160) }, 1.5 * 0.036 * PI, 5e-3);
    assert_eq!((summary.parts, summary.cut), (4, Some(cut)));
    assert!(summary.bounds.low.abs_diff_eq(vec3(-2.6, -0.3, -0.3), 1e-3) && summary.bounds.high.y.abs() < 1e-3);
    assert!(build(&row, at(48)).unwrap().1.cut.is_some());
}

#[test]
fn thin_walls_and_wires_are_reported_wherever_they_fall() {
    let beside_ball = |node: String| {
        program(&format!(
            r#""ball": (kind: "sphere", values: {{"center": (-1, 0, 0)}}), "thin": {node},
               "out": (kind: "union", wires: {{"shapes": ["ball", "thin"]}})"#
        ))
    };
    for step in 0..12 {
        let (y, turn) = (step as f32 * 0.011, step % 3 * step * 4);
        let place = format!(r#""center": (0.5, {y}, 0), "rotation": ({turn}, 0, {turn})"#);
        let wall = |thickness| format!(r#"(kind: "box", values: {{"size": (0.8, {thickness}, 0.8), {place}}})"#);
        let wire = format!(r#"(kind: "cylinder", values: {{"radius": 0.005, {place}}})"#);
        for (node, thickness) in [(wall(0.03), 0.03), (wall(0.002), 0.002), (wire, 0.01)] {
            let (_, summary) = pomelo_mesh::build(&beside_ball(node.clone()), &at(48), UNWATCHED).unwrap();
            let found = summary.thinnest.wall.unwrap_or_else(|| panic!("{node} went unreported"));
            assert!((found.thickness / thickness - 1.0).abs() < 0.3 && found.at.x > -0.1, "{node}: {found:?}");
            assert!(summary.warnings(1.0)[0].contains("thinner than a cell"));
        }
        assert_eq!(build(&beside_ball(wall(0.07)), at(48)).unwrap().1.thinnest.wall, None, "step {step}");
    }
}

#[test]
fn narrow_gaps_are_reported_wherever_they_fall() {
    let gap = |nodes: &str| pomelo_mesh::build(&program(nodes), &at(48), UNWATCHED).unwrap().1.thinnest.gap;
    for step in 0..24 {
        let (y, turn) = (step as f32 * 0.0019, step % 3 / 2 * step * 4);
        let slit = |width: f32| {
            gap(&format!(
                r#""block": (kind: "box"), "out": (kind: "subtract", wires: {{"shapes": ["block", "saw"]}}),
                   "saw": (kind: "box", values: {{"size": (2, {width}, 2), "center": (0, {y}, 0), "rotation": ({turn}, 0, {turn})}})"#
            ))
        };
        for width in [0.015, 0.002] {
            let found = slit(width).unwrap_or_else(|| panic!("{width} went unreported at step {step}"));
            assert!((found.thickness / width - 1.0).abs() < 0.3, "{width} at step {step}: {found:?}");
        }
        assert_eq!(slit(0.025), None, "step {step}");
    }
    let bearing = r#""axle": (kind: "cylinder", values: {"radius": 0.29}), "bore": (kind: "cylinder", values: {"radius": 0.3, "height": 2}),
        "block": (kind: "box"), "housing": (kind: "subtract", wires: {"shapes": ["block", "bore"]}),
        "out": (kind: "union", wires: {"shapes": ["axle", "housing"]})"#;
    assert!((gap(bearing).unwrap().thickness - 0.01).abs() < 0.001);
}

#[test]
fn shapes_that_touch_leave_no_gap() {
    for resting in
        [r#""sphere""#, r#""cylinder", values: {"rotation": (90, 20, 0)}"#, r#""torus", values: {"minor_radius": 0.5}"#]
    {
        let scene = program(&format!(
            r#""top": (kind: {resting}), "base": (kind: "box", values: {{"center": (0, -1, 0)}}),
               "out": (kind: "union", wires: {{"shapes": ["top", "base"]}})"#
        ));
        for resolution in [20, 64, 150, 300] {
            let (_, summary) = pomelo_mesh::build(&scene, &at(resolution), UNWATCHED).unwrap();
            assert_eq!(summary.thinnest.gap, None, "{resting} at {resolution}");
        }
    }
}

#[test]
fn a_field_that_breaks_its_promises_is_still_meshed() {
    for distance in [
        "return 3.5 * (length(p) - 0.5);",
        "return 12.0 * (length(p) - 0.5);",
        "return 0.01 * (length(p) - 0.5);",
        "return select(0.01, -0.01, length(p) < 0.5);",
    ] {
        let code = format!("// bounds = 0.7\n// slope = 1\nfn shape(p: vec3f) -> f32 {{ {distance} }}");
        let ball = program(&format!(r#""out": (kind: "code", values: {{"code": {code:?}}})"#));
        let summary = with_volume(&ball, at(64), PI / 6.0, 5e-3);
        assert_eq!((summary.parts, summary.cavities), (1, 0), "{distance}");
    }
}
