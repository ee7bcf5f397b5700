//! Each primitive against a plain statement of what is inside it, and a distance worked out on paper.

use std::f32::consts::{FRAC_1_SQRT_2, PI, SQRT_2, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use pomelo_nodes::catalogue;

use crate::{probe, random_point, scene_of};

const GOLDEN: f32 = 1.618_034;

struct Reference {
    kind: &'static str,
    values: &'static str,
    /// Whether the formula is the true distance, and not just never more.
    is_exact: bool,
    holds: fn(Vec3) -> bool,
    known: ([f32; 3], f32),
}

fn exact(kind: &'static str, values: &'static str, holds: fn(Vec3) -> bool, at: [f32; 3], distance: f32) -> Reference {
    Reference { kind, values, is_exact: true, holds, known: (at, distance) }
}

fn bound(kind: &'static str, values: &'static str, holds: fn(Vec3) -> bool, at: [f32; 3], distance: f32) -> Reference {
    Reference { is_exact: false, ..exact(kind, values, holds, at, distance) }
}

/// Whether p is in any of the balls that `ball` gives from 0 to 1.
fn swept(p: Vec3, ball: impl Fn(f32) -> (Vec3, f32)) -> bool {
    (0..=1000).map(|step| ball(step as f32 / 1000.0)).any(|(middle, radius)| p.distance(middle) < radius)
}

/// Whether p is behind each face, for faces `inradius` from the origin, square to `normal` with any signs and shifts.
fn behind(p: Vec3, normal: Vec3, inradius: f32) -> bool {
    [normal, normal.yzx(), normal.zxy()].iter().all(|normal| p.abs().dot(normal.normalize()) < inradius)
}

/// For a regular polygon with a side facing -Y.
fn in_regular(p: Vec2, sides: u8, radius: f32) -> bool {
    let turn = TAU / f32::from(sides);
    (0..sides).all(|side| p.dot(Vec2::from_angle(turn * f32::from(side) - PI / 2.0)) < radius * (turn / 2.0).cos())
}

fn in_polygon(p: Vec2, corners: &[Vec2]) -> bool {
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    ends.map(|(a, b)| (a - p).angle_to(b - p)).sum::<f32>().abs() > PI
}

fn on_arc(t: f32) -> Vec2 {
    0.5 * Vec2::from_angle((240.0 * t - 30.0).to_radians())
}

fn in_thread(p: Vec3) -> bool {
    let along = (p.y - 0.12 * p.x.atan2(p.z) / TAU + 0.06).rem_euclid(0.12) - 0.06;
    let (radial, depth) = (p.xz().length(), 0.12 * 5.0 / 8.0 * 60f32.to_radians().sin());
    let flank = 0.3 - (along.abs() - 0.12 / 16.0) / 30f32.to_radians().tan();
    radial < flank.clamp(0.3 - depth, 0.3) && p.y.abs() < 0.5 && radial + p.y.abs() < 0.8 - depth
}

fn in_gear(p: Vec3) -> bool {
    let involute = |angle: f32| angle.tan() - angle;
    let (radial, pressure) = (p.length(), 20f32.to_radians());
    let half_tooth = PI / 20.0 + involute(pressure) - involute((0.5 * pressure.cos() / radial).min(1.0).acos());
    let from_tooth = (p.x.atan2(p.y) + PI / 10.0).rem_euclid(TAU / 10.0) - PI / 10.0;
    radial < 0.375 || radial < 0.6 && from_tooth.abs() < half_tooth
}

fn in_sponge(p: Vec3) -> bool {
    let middle_thirds = |cells: f32| ((p + 0.5) * cells).to_array().into_iter().filter(|x| *x as u32 % 3 == 1).count();
    p.abs().max_element() < 0.5 && [3.0, 9.0, 27.0].into_iter().all(|cells| middle_thirds(cells) < 2)
}

fn in_gyroid(p: Vec3) -> bool {
    let [x, y, z] = (p * TAU / 0.5).to_array();
    let sum = x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos();
    p.abs().max_element() < 0.5 && sum.abs() < 0.02 * 3f32.sqrt() * TAU / 0.5
}

/// After one round, the set is all whose first image, z^8 + z, stays in the unit ball.
fn in_bulb(p: Vec3) -> bool {
    let z = p / 0.6 * 2f32.powf(1.0 / 7.0);
    let (down, round) = (8.0 * (z.y / z.length()).acos(), 8.0 * z.x.atan2(z.z));
    let image = z + z.length().powi(8) * vec3(down.sin() * round.sin(), down.cos(), down.sin() * round.cos());
    let growth = 8.0 * z.length().powi(7) + 1.0;
    p.length() < 0.6 && image.length() * image.length().ln() < 0.002 * growth
}

#[rustfmt::skip]
fn solids() -> Vec<Reference> {
    vec![
        exact("sphere", "", |p| p.length() < 0.5, [0.0, 3.0, 4.0], 4.5),
        exact("box", "", |p| p.abs().max_element() < 0.5, [3.5, 4.5, 0.0], 5.0),
        exact("cylinder", "", |p| p.xz().length() < 0.5 && p.y.abs() < 0.5, [3.5, 4.5, 0.0], 5.0),
        exact("torus", "", |p| (p - 0.5 * p.with_y(0.0).normalize()).length() < 0.2, [0.0, 1.2, 0.0], 1.1),
        exact("plane", "", |p| p.y < 0.0, [7.0, 2.0, 1.0], 2.0),
        exact("box_frame", "", |p| p.abs().max_element() < 0.5 && p.abs().cmpgt(Vec3::splat(0.4)).bitmask().count_ones() > 1, [0.0; 3], 0.4 * SQRT_2),
        exact("ellipsoid", "", |p| (p / vec3(0.6, 0.3, 0.4)).length() < 1.0, [0.0; 3], -0.3),
        exact("ellipsoid", r#""size": (2, 0.1, 1)"#, |p| (p / vec3(1.0, 0.05, 0.5)).length() < 1.0, [3.0, 0.0, 0.0], 2.0),
        bound("superellipsoid", r#""upright": 1"#, |p| (p.x.powi(4) + p.z.powi(4)).powf(0.25) + p.y.abs() < 0.5, [1.0, 1.0, 0.0], 1.5 / SQRT_2),
        exact("cut_sphere", r#""cut": -0.3"#, |p| p.length() < 0.5 && p.y > -0.3, [0.7, -0.7, 0.0], 0.5),
        exact("capsule", "", |p| swept(p, |t| (Vec3::Y * (t - 0.5) / 2.0, 0.25)), [3.0, 4.25, 0.0], 4.75),
        exact("cone", "", |p| p.y > -0.5 && p.xz().length() < (0.5 - p.y) / 2.0, [0.0, 2.0, 0.0], 1.5),
        exact("capped_cone", "", |p| p.y.abs() < 0.5 && p.xz().length() < 0.375 - p.y / 4.0, [3.25, 4.5, 0.0], 5.0),
        exact("round_cone", "", |p| swept(p, |t| (Vec3::Y * (0.7 * t - 0.3), 0.3 - 0.15 * t)), [0.0, 1.0, 0.0], 0.45),
        bound("screw_thread", "", in_thread, [0.0, 0.0, 1.0], 0.7),
        exact("prism", "", |p| in_regular(p.xz(), 6, 0.5) && p.y.abs() < 0.5, [2.0, 0.0, 0.0], 1.5),
        exact("pyramid", "", |p| p.y > -0.5 && in_regular(p.xz(), 4, (0.5 - p.y) / 2.0), [1.0, -0.5, 1.0], SQRT_2 - 0.5),
        exact("tetrahedron", "", |p| p.y > -0.5 / 3.0 && in_regular(p.xz(), 3, (0.5 - p.y) * FRAC_1_SQRT_2), [0.0, 2.0, 0.0], 1.5),
        exact("octahedron", "", |p| p.abs().element_sum() < 0.5, [0.0; 3], -0.5 / 3f32.sqrt()),
        exact("dodecahedron", "", |p| behind(p, vec3(0.0, 1.0, GOLDEN), 0.397_327), [1.0; 3], 3f32.sqrt() - 0.5),
        exact("icosahedron", "", |p| behind(p, Vec3::ONE, 0.397_327) && behind(p, vec3(0.0, 1.0 / GOLDEN, GOLDEN), 0.397_327), [1.0, 0.0, GOLDEN], GOLDEN.hypot(1.0) - 0.5),
        exact("capped_torus", "", |p| swept(p, |t| (on_arc(t).extend(0.0).xzy(), 0.15)), [0.0, 0.0, -0.25], 0.75f32.sqrt() / 2.0 - 0.15),
        exact("link", "", |p| (vec2(p.x - p.x.clamp(-0.25, 0.25), p.z).length() - 0.25).hypot(p.y) < 0.1, [1.0, 0.0, 0.0], 0.4),
        exact("bezier_tube", "", |p| swept(p, |t| (vec3(1.2 * t - 0.6, 2.4 * t * (1.0 - t) - 0.3, 0.0), 0.15 - 0.07 * t)), [-0.6, -1.3, 0.0], 0.85),
        bound("helix", "", |p| p.y.abs() < 0.5 && swept(p, |t| (vec3(0.35 * (t * 6.0 * TAU).sin(), 1.5 * t - 0.75, 0.35 * (t * 6.0 * TAU).cos()), 0.07)), [0.0, 0.25, 0.4], -0.02),
        bound("gyroid", "", in_gyroid, [0.0; 3], -0.02),
        bound("menger_sponge", "", in_sponge, [0.0, 0.0, 0.5], 1.0 / 6.0),
        bound("mandelbulb", r#""iterations": 1"#, in_bulb, [0.0, 3.0, 0.0], 2.4),
    ]
}

#[rustfmt::skip]
fn flats() -> Vec<Reference> {
    const CROSS: &str = r#""source": "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 1h5v1h-5z'/><path d='M2 0h1v5h-1z'/></svg>""#;
    const RING: &str = r#""source": "<svg xmlns='http://www.w3.org/2000/svg'><circle r='4' fill='none' stroke='red' stroke-width='2'/></svg>""#;
    vec![
        exact("circle", "", |p| p.length() < 0.5, [3.0, 4.0, 0.0], 4.5),
        exact("rectangle", r#""rotation": 90"#, |p| p.x.abs() < 0.3 && p.y.abs() < 0.5, [3.3, 4.5, 0.0], 5.0),
        exact("ellipse", "", |p| (p.xy() / vec2(0.5, 0.3)).length() < 1.0, [0.2, 0.0, 0.0], -0.3 * 0.75f32.sqrt()),
        exact("regular_polygon", r#""sides": 3"#, |p| in_regular(p.xy(), 3, 0.5), [0.0, -1.0, 0.0], 0.75),
        exact("star", "", |p| in_polygon(p.xy(), &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|i| Vec2::from_angle(PI / 2.0 + i as f32 * PI / 5.0) * [0.6, 0.26][i % 2])), [0.0; 3], -0.26),
        exact("segment", "", |p| swept(p, |t| (vec3(0.8, 0.4, 0.0) * (t - 0.5), 0.1)), [3.4, 4.2, 0.0], 4.9),
        exact("arc", "", |p| swept(p, |t| (on_arc(t).extend(0.0), 0.1)), [0.0; 3], 0.4),
        exact("pie", "", |p| p.length() < 0.5 && p.y > -p.x.abs(), [0.0, -0.2, 0.0], 0.2 * FRAC_1_SQRT_2),
        bound("gear", r#""teeth": 10"#, in_gear, [0.0, 1.0, 0.0], 0.4),
        exact("polygon", "", |p| in_polygon(p.xy(), &[[-0.5, -0.4], [0.5, -0.4], [0.5, 0.5], [0.0, 0.1], [-0.5, 0.3]].map(Vec2::from)), [3.5, 4.5, 0.0], 5.0),
        // The font's I is a bar from 184 to 494 in a cell of 678, and its capitals are 1462 tall.
        exact("text", r#""text": "I", "size": 1.462"#, |p| p.x.abs() < 0.155 && p.y.abs() < 0.731, [0.0; 3], -0.155),
        exact("svg", CROSS, |p| p.abs().max_element() < 0.5 && (p.x.abs() < 0.1 || (p.y - 0.2).abs() < 0.1), [0.0, 0.2, 0.0], -0.1 * SQRT_2),
        exact("svg", RING, |p| (p.length() - 0.4).abs() < 0.1, [2.0, 0.0, 0.0], 1.5),
    ]
}

fn complaint(reference: &Reference, is_flat: bool) -> Option<String> {
    let scene = scene_of(&format!(r#""out": (kind: "{}", values: {{{}}})"#, reference.kind, reference.values));
    let at = |points: &[Vec3]| probe(&scene, 0.0, points).into_iter().map(|(distance, _)| distance).collect::<Vec<_>>();
    let (known, expected) = (at(&[reference.known.0.into()])[0], reference.known.1);
    if (known - expected).abs() > 1e-4 {
        return Some(format!("{known} where {expected} is right"));
    }
    let mut rng = fastrand::Rng::with_seed(6);
    let points: Vec<_> = (0..3000).map(|_| random_point(&mut rng, 0.8) * vec3(1.0, 1.0, f32::from(!is_flat))).collect();
    let distances = at(&points);
    let is_wrong =
        |(point, distance): &(&Vec3, &f32)| distance.abs() > 1e-3 && (reference.holds)(**point) != (**distance < 0.0);
    if let Some((point, distance)) = points.iter().zip(&distances).find(is_wrong) {
        return Some(format!("{distance} at {point} has the wrong sign"));
    }
    // No steeper than 1, it is exact if going down the gradient by the distance arrives at the surface.
    let moved = |by: Vec3| at(&points.iter().map(|point| point + by).collect::<Vec<_>>());
    let rises = Vec3::AXES.map(|axis| [moved(axis * 2e-4), moved(axis * -2e-4)]);
    let gradient =
        |index: usize| Vec3::from(rises.each_ref().map(|[up, down]| up[index] - down[index])).normalize_or_zero();
    let feet: Vec<_> = (0..points.len()).map(|index| points[index] - distances[index] * gradient(index)).collect();
    // A point that is as near to two places has no gradient.
    let strays = at(&feet).into_iter().filter(|distance| distance.abs() > 1e-3).count();
    (reference.is_exact && strays > 15).then(|| format!("{strays} points do not lead to the surface"))
}

#[test]
fn every_primitive_matches_its_reference() {
    let references: Vec<_> = [(solids(), false), (flats(), true)].into();
    let all =
        || references.iter().flat_map(|(group, is_flat)| group.iter().map(move |reference| (reference, *is_flat)));
    let complaints: Vec<_> =
        all().filter_map(|(reference, is_flat)| Some((reference.kind, complaint(reference, is_flat)?))).collect();
    assert!(complaints.is_empty(), "{complaints:#?}");
    for kind in catalogue().iter().filter(|kind| kind.is_primitive() && !kind.formula.is_empty()) {
        assert!(all().any(|(reference, _)| reference.kind == kind.name), "{} needs a reference", kind.name);
    }
}

#[track_caller]
fn expect(nodes: &str, expected: &[([f32; 3], f32)]) {
    for &(point, distance) in expected {
        let found = probe(&scene_of(nodes), 0.5, &[point.into()])[0].0;
        assert!((found - distance).abs() < 1e-3, "{found} at {point:?}, where {distance} is right");
    }
}

/// A node of this kind that takes a ball of radius 0.1, or a disc, at `center`.
fn around(kind: &str, values: &str, shape: &str, center: [f32; 3]) -> String {
    let [x, y, z] = center;
    format!(
        r#""in": (kind: "{shape}", values: {{"center": ({x}, {y}, {z}), "radius": 0.1}}),
        "out": (kind: "{kind}", values: {{{values}}}, wires: {{"shape": "in"}})"#
    )
}

#[test]
fn sweeps_make_the_solids_that_they_should() {
    expect(&around("extrude", r#""depth": 2"#, "circle", [0.0; 3]), &[([3.1, 0.0, 5.0], 5.0), ([0.0; 3], -0.1)]);
    expect(&around("extrude", r#""depth": 2, "taper": 45"#, "circle", [0.0; 3]), &[([0.6, 0.0, -0.5], 0.0)]);
    expect(&around("revolve", r#""offset": 0.5"#, "circle", [0.5, 1.0, 0.0]), &[([0.0, 1.0, -1.0], -0.1)]);
    let loft = r#""a": (kind: "circle"), "b": (kind: "circle", values: {"radius": 0.1}),
        "out": (kind: "loft", wires: {"back": "a", "front": "b"})"#;
    expect(loft, &[([0.3, 0.0, 0.0], 0.0), ([0.0, 0.4, -0.25], 0.0), ([0.0, 0.0, 1.0], 0.5)]);
}

#[test]
fn modifiers_put_shapes_where_they_say() {
    let ball = |kind, values, center| around(kind, values, "sphere", center);
    let disc = |kind, values, center| around(kind, values, "circle", center);
    expect(&ball("mirror", "", [-1.0, 0.0, 0.0]), &[([1.0, 0.0, 0.0], -0.1), ([-1.0, 0.0, 0.0], -0.1)]);
    expect(&ball("mirror", r#""z": true"#, [0.05, 0.0, 1.0]), &[([-0.05, 0.0, -1.0], -0.1)]);
    expect(&ball("radial_repeat", r#""count": 4"#, [0.6, 0.0, 0.8]), &[([0.8, 0.0, -0.6], -0.1), ([0.0; 3], 0.9)]);
    expect(&disc("radial_repeat", r#""count": 4"#, [0.6, 0.8, 0.0]), &[([-0.8, 0.6, 0.0], -0.1)]);
    expect(&ball("bend", r#""degrees_per_unit": 57.29578"#, [PI / 2.0, 0.0, 0.0]), &[([1.0, 1.0, 0.0], -0.1)]);
    expect(&ball("bend", r#""degrees_per_unit": -57.29578"#, [2.5 * PI, 0.0, 0.0]), &[([1.0, -1.0, 0.0], -0.1)]);
    expect(&ball("bend", r#""degrees_per_unit": 0"#, [1.0, 0.0, 0.0]), &[([1.0, 2.0, 0.0], 1.9)]);
    expect(&ball("taper", "", [1.0, 0.5, 0.0]), &[([0.55, 0.5, 0.0], 0.0)]);
    expect(&ball("elongate", "", [0.0; 3]), &[([1.0, 0.0, 0.0], 0.65)]);
    expect(&ball("shell", r#""thickness": 0.03"#, [0.0; 3]), &[([0.0; 3], 0.07), ([1.0, 0.0, 0.0], 0.9)]);
    let path = r#""points": [(0, 0, 0), (0, 3, 0)]"#;
    expect(&ball("repeat_along", path, [0.2, 0.0, 0.0]), &[([0.0, 2.2, 0.0], -0.1), ([0.0, 4.0, 0.0], 0.7)]);
    let tilted = r#""rotation": (60, 30, 90), "scale": (2, 2, 1)"#;
    expect(&disc("transform", tilted, [1.0, 0.0, 0.0]), &[([0.0, 2.0, 0.0], -0.2)]);
}

#[test]
fn copies_get_their_index_through_a_mirror() {
    let nodes = r#""i": (kind: "copy_index"), "r": (kind: "remap", values: {"from_start": 0, "from_end": 4, "to_start": 0.1, "to_end": 0.5}, wires: {"x": "i"}),
        "s": (kind: "sphere", values: {"center": (0, 1, 2)}, wires: {"radius": "r"}),
        "m": (kind: "mirror", values: {"x": false, "y": true}, wires: {"shape": "s"}),
        "out": (kind: "radial_repeat", values: {"count": 4}, wires: {"shape": "m"})"#;
    expect(nodes, &[([0.0, 1.0, 2.0], -0.1), ([2.0, -1.0, 0.0], -0.2), ([-2.0, 1.0, 0.0], -0.4)]);
}

#[test]
fn keyframes_pass_through_their_keys() {
    let at_half_a_second = |values: &str| {
        format!(r#""k": (kind: "keyframes", values: {{{values}}}), "out": (kind: "plane", wires: {{"offset": "k"}})"#)
    };
    for (values, expected) in [
        (r#""keys": [(2, 4), (0, 0)], "eased": false"#, 1.0),
        (r#""keys": [(0, 0), (2, 32)]"#, 5.0),
        (r#""keys": [(-2, 0), (0, 4)], "eased": false"#, 1.0),
        (r#""keys": [(-2, 0), (0, 4)], "cyclic": false"#, 4.0),
        (r#""keys": [(0, 0), (0.5, 3), (0.5, 7), (1, 0)]"#, 7.0),
        (r#""keys": [(9, 2)]"#, 2.0),
    ] {
        expect(&at_half_a_second(values), &[([0.0; 3], expected)]);
    }
}
