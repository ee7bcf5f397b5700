//! Scenes that are too large to keep as files, each hard in its own way.

use fastrand::Rng;

const CLASSIC: &str = "look: Classic, background: (0.05, 0.05, 0.05)";
const FLOOR: &str = r#""floor": (kind: "plane", values: {"offset": 0.9, "material": 2}),"#;

pub fn all() -> Vec<(String, String)> {
    let sizes = [4, 32, 500, 5000, 50_000]
        .map(|count| (format!("spheres-{count}"), scene(CLASSIC, &spheres(count, 0.3, false), "spheres")));
    let on_floor =
        |nodes: &str, shape: &str| format!("{nodes}{FLOOR}{}", operator("all", "union", "", [shape, "floor"]));
    let others = [
        ("large-k", scene(CLASSIC, &spheres(500, 2.4, false), "spheres")),
        ("all-moving", scene(CLASSIC, &spheres(500, 0.3, true), "spheres")),
        ("studio", scene("look: Studio", &on_floor(&spheres(500, 0.3, false), "spheres"), "all")),
        ("placed", scene(CLASSIC, &placed(2500), "placed")),
        ("machined", scene(CLASSIC, &machined(), "part")),
        ("twisted-repeats", scene(CLASSIC, &on_floor(COLUMNS, "columns"), "all")),
        ("endless-heaps", scene("look: Studio", &on_floor(&(spheres(100, 0.3, false) + HEAPS), "heaps"), "all")),
    ];
    sizes.into_iter().chain(others.map(|(name, text)| (name.into(), text))).collect()
}

fn scene(render: &str, nodes: &str, output: &str) -> String {
    format!(
        r#"Scene(version: 1, output: "{output}", camera: (eye: (1.7, 1.3, 2.4), target: (0, 0, 0), fov: 45),
        light: (position: (10, 14, 3), shadow_start: 0.02, shadow_reach: 10), render: ({render}),
        materials: {{1: (color: (0.9, 0.55, 0.4)), 2: (color: (0.6, 0.62, 0.66))}}, nodes: {{{nodes}}})"#
    )
}

pub fn operator<S: std::fmt::Debug>(
    name: &str,
    kind: &str,
    values: &str,
    operands: impl IntoIterator<Item = S>,
) -> String {
    let operands: Vec<_> = operands.into_iter().collect();
    format!("\"{name}\": (kind: \"{kind}\", values: {{{values}}}, wires: {{\"shapes\": {operands:?}}}),\n")
}

/// Random spheres that fill about the same share of a cube, however many they are.
pub fn spheres(count: usize, blend: f32, are_moving: bool) -> String {
    let (mut rng, scale) = (Rng::with_seed(count as u64), (count as f32).cbrt().recip());
    let mut nodes = String::from(r#""clock": (kind: "time"), "wave": (kind: "sin", wires: {"x": "clock"}),"#);
    for index in 0..count {
        let [center, sway] = [1.5, 0.2].map(|size| <(f32, f32, f32)>::from([(); 3].map(|()| size * (rng.f32() - 0.5))));
        let wires = if are_moving { format!(r#""center": "at {index}""#) } else { String::new() };
        let radius = scale * (0.4 + 0.35 * rng.f32());
        nodes += &format!(
            r#""s{index}": (kind: "sphere", values: {{"center": {center:?}, "radius": {radius}}}, wires: {{{wires}}}),"#
        );
        if are_moving {
            nodes += &format!(
                r#""sway {index}": (kind: "multiply", values: {{"a": {sway:?}}}, wires: {{"b": "wave"}}),
                "at {index}": (kind: "add", values: {{"a": {center:?}}}, wires: {{"b": "sway {index}"}}),"#
            );
        }
    }
    let values = format!(r#""k": {}, "material": 1"#, blend * scale);
    nodes + &operator("spheres", "smooth_union", &values, (0..count).map(|index| format!("s{index}")))
}

/// Four kinds of primitive, each under a transform of its own, in one smooth union.
fn placed(count: usize) -> String {
    let (mut rng, scale, mut nodes) = (Rng::with_seed(1), (count as f32).cbrt().recip(), String::new());
    for (index, kind) in (0..count).zip(["box", "sphere", "cylinder", "torus"].iter().cycle()) {
        let [place, turn] =
            [1.5, 360.0].map(|size| <(f32, f32, f32)>::from([(); 3].map(|()| size * (rng.f32() - 0.5))));
        nodes += &format!(
            r#""p{index}": (kind: "{kind}"), "t{index}": (kind: "transform", wires: {{"shape": "p{index}"}},
            values: {{"translate": {place:?}, "rotation": {turn:?}, "scale": {scale}}}),"#
        );
    }
    let values = format!(r#""k": {}, "material": 1"#, 0.2 * scale);
    nodes + &operator("placed", "smooth_union", &values, (0..count).map(|index| format!("t{index}")))
}

/// A rounded block with 100 counterbored holes and 40 slanted slots, each under its own transform.
fn machined() -> String {
    let mut nodes = String::from(
        r#""block": (kind: "box", values: {"size": (2, 0.7, 2), "round": 0.02}), "lathe": (kind: "sphere", values: {"radius": 1.25}),
        "drill": (kind: "cylinder", values: {"radius": 0.035}), "slot": (kind: "box", values: {"size": (0.3, 0.4, 0.03)}),
        "bore": (kind: "cylinder", values: {"radius": 0.065, "height": 0.2, "center": (0, 0.35, 0)}),"#,
    );
    nodes +=
        &(operator("stock", "intersect", "", ["block", "lathe"]) + &operator("hole", "union", "", ["drill", "bore"]));
    for index in 0..140 {
        let (angle, grid) = (index as f32 * 9.0, [index % 10, index / 10].map(|place| place as f32 * 0.16 - 0.72));
        let (shape, place, turn) = match index {
            0..100 => ("hole", (grid[0], 0.0, grid[1]), (0.0, 0.0, 0.0)),
            _ => ("slot", (1.1 * angle.to_radians().cos(), 0.0, -1.1 * angle.to_radians().sin()), (20.0, angle, 0.0)),
        };
        nodes += &format!(
            r#""cut {index}": (kind: "transform", values: {{"translate": {place:?}, "rotation": {turn:?}}}, wires: {{"shape": "{shape}"}}),"#
        );
    }
    let operands = ["stock".into()].into_iter().chain((0..140).map(|index| format!("cut {index}")));
    nodes + &operator("part", "subtract", r#""material": 1"#, operands)
}

const COLUMNS: &str = r#""bar": (kind: "box", values: {"size": (0.25, 1, 0.12), "center": (0, -0.4, 0), "material": 1}),
    "column": (kind: "twist", values: {"degrees_per_unit": 300}, wires: {"shape": "bar"}),
    "columns": (kind: "repeat", values: {"spacing": 0.8, "count": (0, 1, 0)}, wires: {"shape": "column"}),"#;

const HEAPS: &str = r#""heap": (kind: "transform", values: {"scale": 0.35, "translate": (0, -0.6, 0)}, wires: {"shape": "spheres"}),
    "heaps": (kind: "repeat", values: {"spacing": 1.1, "count": (0, 1, 0)}, wires: {"shape": "heap"}),"#;
