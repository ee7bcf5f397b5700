//! Repeats against the union of all their copies.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec3, vec3};
use pomelo_field::Program;

use crate::{probe, random_point, scene_of};

const MOST: usize = 4096;

/// The field of balls of radius 0.25 at `centers`, at points near some of them.
#[track_caller]
fn assert_balls(copies: &str, center: Vec3, centers: &[Vec3], reach: f32) {
    let scene = scene_of(&format!(
        r#""ball": (kind: "sphere", values: {{"radius": 0.25, "center": {:?}}}), "out": (wires: {{"shape": "ball"}}, {copies})"#,
        <(f32, f32, f32)>::from(center)
    ));
    let mut rng = Rng::with_seed(1);
    let near = [0, centers.len() - 1].into_iter().chain((0..200).map(|index| index * 7919 % centers.len()));
    let points: Vec<_> = near.map(|index| centers[index] + random_point(&mut rng, reach)).collect();
    for (point, (found, _)) in points.iter().zip(probe(&scene, 0.0, &points)) {
        let exact = centers.iter().map(|center| center.distance(*point)).fold(f32::INFINITY, f32::min) - 0.25;
        assert!((found - exact).abs() < 2e-3, "{found} is not {exact} at {point}: {copies}");
    }
}

#[test]
fn every_kind_of_repeat_makes_4096_copies() {
    let each = |center: &dyn Fn(f32) -> Vec3| Vec::from_iter((0..MOST).map(|index| center(index as f32)));
    let row = each(&|index| Vec3::X * (index - 2047.5));
    let ring = each(&|index| 600.0 * vec3((TAU * index / 4096.0).cos(), 0.0, (TAU * index / 4096.0).sin()));
    for reach in [0.5, 40.0] {
        assert_balls(r#"kind: "radial_repeat", values: {"count": 4096}"#, Vec3::X * 600.0, &ring, reach);
        for copies in [
            r#"kind: "repeat", values: {"count": (4096, 1, 1), "spacing": 1}"#,
            r#"kind: "scatter", values: {"across": 4096, "deep": 1, "spacing": 1, "jitter": 0, "turn": 0}"#,
            r#"kind: "repeat_along", values: {"count": 4096, "points": [(-2047.5, 0, 0), (2047.5, 0, 0)]}"#,
        ] {
            assert_balls(copies, Vec3::ZERO, &row, reach);
        }
    }
}

#[test]
fn copies_along_a_closed_square_are_all_there() {
    // A point that is given twice is a corner.
    let corners = [(0.0, 0.0), (16.0, 0.0), (16.0, 16.0), (0.0, 16.0), (0.0, 0.0)].map(|(x, y)| vec3(x, y, 0.0));
    let points: Vec<_> = corners[..4].iter().flat_map(|&corner| [<(f32, f32, f32)>::from(corner); 2]).collect();
    for count in [1, 2, 4, 16, 64, 256] {
        let center = |index: usize| {
            let along = 4.0 * index as f32 / count as f32;
            corners[along as usize].lerp(corners[along as usize + 1], along.fract())
        };
        let copies =
            format!(r#"kind: "repeat_along", values: {{"count": {count}, "closed": true, "points": {points:?}}}"#);
        assert_balls(&copies, Vec3::ZERO, &Vec::from_iter((0..count).map(center)), 9.0);
    }
}

/// Balls of nine sizes, repeated or listed, and then what `rest` makes of "copies".
fn differing(is_listed: bool, rest: &str) -> pomelo_scene::Scene {
    let ball = |index: u8| {
        let (x, z, radius) = (f32::from(index % 3) - 1.0, f32::from(index / 3) - 1.0, 0.02 + 0.01 * f32::from(index));
        format!(r#""{index}": (kind: "sphere", values: {{"center": ({x}, 0, {z}), "radius": {radius}}}),"#)
    };
    let copies = match is_listed {
        true => format!(
            r#"(kind: "union", wires: {{"shapes": {:?}}})"#,
            Vec::from_iter((0..9).map(|index| index.to_string()))
        ),
        false => r#"(kind: "repeat", values: {"spacing": 1, "count": (3, 1, 3)}, wires: {"shape": "numbered"})"#.into(),
    };
    scene_of(&format!(
        r#"{} "index": (kind: "copy_index"), "growth": (kind: "multiply", values: {{"b": 0.01}}, wires: {{"a": "index"}}),
        "radius": (kind: "add", values: {{"b": 0.02}}, wires: {{"a": "growth"}}),
        "numbered": (kind: "sphere", wires: {{"radius": "radius"}}), "copies": {copies},
        "block": (kind: "box", values: {{"size": (3, 1.6, 3)}}), "slab": (kind: "box", values: {{"size": (3, 0.2, 3), "center": (0, -0.5, 0)}}),
        "holed": (kind: "subtract", wires: {{"shapes": ["block", "copies"]}}), {rest}"#,
        String::from_iter((0..9).map(ball))
    ))
}

#[test]
fn whatever_is_made_of_copies_that_differ_is_what_their_union_gives() {
    let points: Vec<_> = (0..20_000).map(|seed| random_point(&mut Rng::with_seed(seed), 2.0)).collect();
    for out in [
        r#"kind: "offset", values: {"amount": 0.62}, wires: {"shape": "copies"}"#,
        r#"kind: "smooth_union", values: {"k": 1.5}, wires: {"shapes": ["copies", "slab"]}"#,
        r#"kind: "smooth_union", values: {"k": 1.5}, wires: {"shapes": ["slab", "copies"]}"#,
        r#"kind: "smooth_subtract", values: {"k": 1}, wires: {"shapes": ["block", "copies"]}"#,
        r#"kind: "offset", values: {"amount": -0.58}, wires: {"shape": "holed"}"#,
        r#"kind: "shell", values: {"thickness": 0.58}, wires: {"shape": "holed"}"#,
        r#"kind: "groove", values: {"width": 1.2, "depth": 0.5}, wires: {"shapes": ["block", "copies"]}"#,
        r#"kind: "pipe", values: {"radius": 0.6}, wires: {"first": "copies", "second": "slab"}"#,
        r#"kind: "morph", values: {"amount": 0.6}, wires: {"first": "copies", "second": "block"}"#,
    ] {
        let [listed, repeated] =
            [true, false].map(|is_listed| probe(&differing(is_listed, &format!(r#""out": ({out})"#)), 0.0, &points));
        let wrong = listed
            .iter()
            .zip(repeated)
            .filter(|(exact, found)| exact.0.abs() > 1e-5 && (exact.0 < 0.0) != (found.0 < 0.0));
        assert_eq!(wrong.count(), 0, "{out}");
        assert!(listed.iter().any(|(distance, _)| *distance < 0.0), "{out}");
    }
}

#[test]
fn a_wire_beyond_a_range_is_reported() {
    let wired = |kind: &str, input: &str, value: f32| {
        let nodes = format!(
            r#""value": (kind: "add", values: {{"a": {value}}}), "ball": (kind: "sphere"),
            "out": (kind: "{kind}", wires: {{"shape": "ball", "{input}": "value"}})"#
        );
        Program::lower(&scene_of(&nodes)).unwrap()
    };
    let refusal = wired("radial_repeat", "count", 5000.0).at(0.0).unwrap_err().message;
    assert_eq!(refusal, "`count` is given 5000, and its range is from 1 to 4096");
    assert_eq!(
        wired("scatter", "jitter", 1.5).warnings()[0].message,
        "`jitter` is given 1.5, and its range is from 0 to 1"
    );
    assert_eq!(wired("scatter", "jitter", 1.0).warnings(), []);
}
