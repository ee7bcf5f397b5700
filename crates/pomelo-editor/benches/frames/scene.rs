//! The scene that is worked on: a crowd of balls with no places on the canvas, and beside it a few nodes to act on.

use std::fmt::Write;

const BESIDE: &str = r#"
    "peg": (kind: "box", at: (-1500, 0), values: {"size": 2}),
    "knob": (kind: "sphere", at: (-1500, 200), wires: {"radius": "beat"}),
    "beat": (kind: "keyframes", at: (-1900, 200), values: {"keys": [(0, 0.5), (2, 0.7)]}),
    "pair": (kind: "union", at: (-1050, 0), wires: {"shapes": ["peg", "knob"]}),
    "spare": (kind: "sphere", at: (-1500, -200)),
    "turn": (kind: "twist", at: (-1900, -200)),
    "mine": (kind: "code", at: (-1900, 0)),
    "part": (kind: "group", group: "part", at: (-1050, -200)),
"#;

/// The fields of a scene after its version. It has a material and a parameter for every fifty nodes.
pub fn fields(nodes: usize, is_chain: bool) -> String {
    let (mut rng, side) = (fastrand::Rng::with_seed(1), 2.0 * (nodes as f32).cbrt());
    let (mut listed, mut operands) = (String::from(BESIDE), String::from(r#""pair""#));
    for index in 0..if is_chain { nodes / 2 } else { nodes } {
        let [x, y, z] = [(); 3].map(|()| -2.0 - rng.f32() * side);
        let values = format!(r#"{{"center": ({x}, {y}, {z}), "material": {}}}"#, 1 + index / 50);
        writeln!(listed, r#""ball {index}": (kind: "sphere", values: {values}),"#).unwrap();
        write!(operands, r#", "ball {index}""#).unwrap();
        if is_chain {
            writeln!(listed, r#""link {index}": (kind: "smooth_union", wires: {{"shapes": [{operands}]}}),"#).unwrap();
            operands = format!(r#""link {index}""#);
        }
    }
    let list = |entry: fn(usize) -> String| (1..=nodes / 50).map(entry).collect::<Vec<_>>().join(", ");
    format!(
        r#"output: "all", camera: (eye: (4, 3, 7), target: (0, 0, 0)), render: (look: Classic, shadows: false, aa: 1),
        materials: {{{}}}, parameters: {{{}}},
        groups: {{"part": (outputs: {{"shape": "ring"}}, nodes: {{"ring": (kind: "torus")}})}},
        frames: {{"note": (at: (-1930, -270), size: (280, 230))}},
        nodes: {{{listed} "all": (kind: "smooth_union", wires: {{"shapes": [{operands}]}})}}"#,
        list(|id| format!("{id}: (color: (0.8, 0.4, 0.2))")),
        list(|id| format!(r#""p{id}": (value: 0.5, min: 0, max: 1)"#)),
    )
}
